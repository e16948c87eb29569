/* Prints each instruction that is one call to a primitive of <tabula/cuda/fragment.h>. */
#include "fragments.h"

const char *tb_cell_name(TbPrinter *printer, const TbCell *cell) {
    if (!cell) return "TB_NONE";
    return cell->home == TB_IN_ARENA ? tb_buffer_name(printer, cell->buffer)
                                     : tb_owned_name(printer, cell, cell->label);
}

const char *tb_cell_type(const TbCell *operand) {
    return tb_format("TbOperandTile<%d, %d>", operand->slice_width, operand->slices);
}

const char *tb_integer_name(TbPrinter *printer, const TbNode *node) {
    return node->op == TB_OP_CONST ? tb_format("%.0fLL", node->number)
                                   : tb_owned_name(printer, node, tb_node_label(node));
}

/* What follows the value in tb_save and tb_restore. */
static const char *own_place(const TbCell *cell) {
    return cell->steps ? tb_format(", %zu, t", cell->bytes / sizeof(float) / (size_t)cell->steps) : "";
}

static int first_feature(const TbOperation *operation) { return operation->slice * operation->layout->slice_width; }

/* A function from a feature of the slice to `result`, in which `f` is the feature in memory. */
static const char *by_feature(const TbOperation *operation, const char *result) {
    TbText steps = {0};
    int first = first_feature(operation);
    if (operation->layout->kind == TB_BY_LANE) {
        TB_EACH(view, operation->views) first = tb_view_index(view, first);
        tb_print(&steps, "f = %d; ", first);
    } else {
        if (first) tb_print(&steps, "f += %d; ", first);
        TB_EACH(view, operation->views) tb_print(&steps, "f = %s; ", tb_index_text(view));
    }
    return tb_format("[=](int f) { %sreturn %s; }", tb_string(&steps), result);
}

static const char *samples_text(TbPrinter *printer, const TbCell *samples) {
    int tiles = printer->kernel->fragments->sampled_tiles;
    const char *name = tb_cell_name(printer, samples);
    return tiles > 1 ? tb_format("%s + nth %% %d * Block::ROWS", name, tiles) : name;
}

static const char *array_type(const TbBuffer *array, const TbNode *node, bool rounded) {
    const char *format = !tb_has_bf16(array->layout)                       ? "TB_AS_FP32"
                         : rounded || array->layout.kind == TB_LAYOUT_BF16 ? "TB_AS_BF16"
                                                                           : "TB_AS_SPLIT";
    return tb_format("TbArray<%s, %d, %d, %s>", format, tb_size(node), array->layout.pitch, tb_bool_text(node->timed));
}

const char *tb_array_text(TbPrinter *printer, const TbOperation *operation) {
    const TbCell *samples =
        operation->from[0] && operation->from[0]->kind == TB_CELL_SAMPLES ? operation->from[0] : NULL;
    return tb_format("%s(%s%s)", array_type(operation->buffer, operation->node, operation->rounded),
                     tb_buffer_name(printer, operation->buffer),
                     samples ? tb_format(", %s", samples_text(printer, samples)) : "");
}

const char *tb_stream_text(TbPrinter *printer, const TbOperation *stream, const char *at) {
    const char *array = array_type(stream->array, tb_arg(stream->node, 0), true);
    return tb_format("TbStream<%d, %d, %s, %d, %s, %s>(%s, %s, %s, %s, %s)", stream->terms, stream->stages,
                     tb_bool_text(stream->from[1]), stream->results.count, tb_register_layout_text(stream->layout),
                     array, at, tb_buffer_name(printer, stream->array), tb_buffer_name(printer, stream->buffer),
                     tb_cell_name(printer, stream->from[2]), tb_cell_name(printer, stream->from[1]));
}

static const char *all_environments(TbPrinter *printer, const TbCell *cell) {
    return tb_format("tb_env_of_lane(%s, tile.first)", tb_buffer_name(printer, cell->buffer));
}

static const char *environment_call(TbPrinter *printer, const TbOperation *operation) {
    const TbNode *node = operation->node;
    const TbCell *cell = operation->from[1];
    const char *envs = cell->home == TB_IN_ARENA ? all_environments(printer, cell) : tb_cell_name(printer, cell);
    TbEnvironmentCall call = {.operands = tb_format("%s, %s, %s", tb_cell_name(printer, operation->to), envs,
                                                    tb_cell_name(printer, operation->from[0])),
                              .seed = node->op == TB_OP_OBSERVE ? NULL : tb_integer_name(printer, tb_arg(node, 0)),
                              .counter = tb_integer_name(printer, tb_arg(node, node->op != TB_OP_OBSERVE)),
                              .staging = operation->from[2] ? tb_cell_name(printer, operation->from[2]) : NULL};
    if (operation->to->kind != TB_CELL_OPERAND) return tb_environment_call(printer, node, call);
    return tb_format("tb_observe_operand<%d>(at, %s, %s, %s)", operation->stages, call.operands, tb_fault_text(printer),
                     tb_count_text(node, call.counter));
}

static const char *copy_call(TbPrinter *printer, const TbOperation *operation) {
    bool fetches = operation->kind == TB_DO_FETCH;
    const TbCell *cell = fetches ? operation->to : operation->from[0];
    const char *near = tb_cell_name(printer, cell);
    if (cell->kind == TB_CELL_ENVIRONMENTS) {
        const char *far = all_environments(printer, cell);
        return tb_format("tb_copy_environments(tile, %s, %s)", fetches ? near : far, fetches ? far : near);
    }
    return fetches ? tb_format("tb_fetch_operand(at, %s, %s)", near, tb_array_text(printer, operation))
                   : tb_format("tb_write_operand(at, %s, %s)", tb_array_text(printer, operation), near);
}

static const char *parameter_call(TbPrinter *printer, const TbOperation *operation, const char *name) {
    const char *element =
        operation->buffer ? tb_format("%s[f]", tb_buffer_name(printer, operation->buffer)) : "(float)f";
    if (operation->from[0])
        return tb_format("tb_by_feature(at, %s, [=](int) { return *%s; })", name,
                         tb_cell_name(printer, operation->from[0]));
    return tb_format("tb_by_feature(at, %s, %s)", name, by_feature(operation, element));
}

static const char *reading_place(const TbPrinter *printer, const TbOperation *read) {
    if (!read->ahead) return "at";
    if (printer->kernel->fragments->passes.items[read->pass]->direction)
        return tb_format("tb_at_step(at, t %c 1)", read->ahead > 0 ? '+' : '-');
    return tb_format("tb_at_step(at, %d)", read->ahead > 0 ? 0 : printer->kernel->domain->steps - 1);
}

static const char *value_call(TbPrinter *printer, const TbOperation *operation, const char *name) {
    const char *from = tb_cell_name(printer, operation->from[0]);
    switch (operation->kind) {
    case TB_DO_POSITION: return tb_format("tb_%s(at, %s)", operation->node->op == TB_OP_ROW ? "rows" : "steps", name);
    case TB_DO_PARAMETER: return parameter_call(printer, operation, name);
    case TB_DO_SAMPLE: return tb_format("tb_sampled(at, %s, %s)", name, samples_text(printer, operation->from[0]));
    case TB_DO_READ:
        return tb_format("tb_read(%s, %s, %s, %d)", reading_place(printer, operation), name,
                         tb_array_text(printer, operation), first_feature(operation));
    case TB_DO_RESTORE: return tb_format("tb_restore(at, %s, %s%s)", name, from, own_place(operation->from[0]));
    case TB_DO_MULTIPLY: {
        bool fetched = operation->from[1]->home == TB_IN_SHARED;
        if (operation->from[1]->kind == TB_CELL_STATIONARY)
            return tb_format("tb_multiply_stationary(at, %s, %s, %s)", name, from,
                             tb_cell_name(printer, operation->from[1]));
        return tb_format("tb_multiply<%s>(at, %s, %s, %s)",
                         !fetched                ? "TB_IN_PLACE"
                         : operation->transposed ? "TB_FETCHED_TRANSPOSED"
                                                 : "TB_FETCHED",
                         name, from,
                         fetched ? tb_cell_name(printer, operation->from[1])
                                 : tb_buffer_name(printer, operation->buffer));
    }
    case TB_DO_STREAM: return tb_format("%s.multiply(%s)", tb_stream_text(printer, operation, "at"), name);
    case TB_DO_LOAD:
        if (!operation->terms) return tb_format("tb_load(at, %s, %s, %s)", name, from, by_feature(operation, "f"));
        return tb_format("tb_load_reduced(at, %s, %s, %d, %d, %s, %s)", name, from, operation->terms, operation->stride,
                         tb_reduction_text(operation->node), by_feature(operation, "f"));
    default: return NULL;
    }
}

static const char *effect_call(TbPrinter *printer, const TbOperation *operation, const char *value) {
    const TbNode *node = operation->node;
    const char *to = tb_cell_name(printer, operation->to);
    switch (operation->kind) {
    case TB_DO_STORE:
        if (operation->to->kind == TB_CELL_SCALAR) return tb_format("if (at.thread == 0) *%s = %s[0]", to, value);
        return tb_format("tb_store(at, %s, %s, %s)", to, value, by_feature(operation, "f"));
    case TB_DO_REDUCE: return tb_format("tb_store_reduced(at, %s, %s, %s)", to, value, tb_reduction_text(node));
    case TB_DO_PACK:
        if (operation->layout->kind == TB_BY_LANE) return NULL;
        return tb_format("tb_pack_fragment<%s>(at, %s, %d, %s)",
                         tb_bool_text(operation->to->summed || printer->kernel->fragments->half_empty), to,
                         operation->slice, value);
    case TB_DO_SAVE: return tb_format("tb_save(at, %s, %s%s)", to, value, own_place(operation->to));
    case TB_DO_WRITE:
        return tb_format("tb_write(at, %s, %d, %s)", tb_array_text(printer, operation), first_feature(operation),
                         value);
    case TB_DO_SUM:
        return tb_format("tb_add_samples(at, %s, %d, %s, %s)", to, operation->slice, value, tb_reduction_text(node));
    case TB_DO_FILL:
        return tb_format("tb_fill(at, %s, %zu, %s)", to, operation->to->bytes / sizeof(float),
                         tb_literal(operation->number));
    case TB_DO_FETCH:
    case TB_DO_RETURN: return copy_call(printer, operation);
    case TB_DO_CALL: return environment_call(printer, operation);
    case TB_DO_VOTE:
        return tb_format("%s = at.valid(at.lane(0)) && %s[0] != 0", tb_owned_name(printer, node, "vote"), value);
    case TB_DO_FLUSH:
        if (operation->from[0]->kind != TB_CELL_SUMS) return NULL;
        return tb_format(
            "tb_flush_samples<%s, %d>(at, %d, %s, %s, %s, %s)", tb_register_layout_text(operation->from[0]->layout),
            operation->from[0]->slices, operation->slice, tb_part_text(printer, operation->buffer),
            tb_cell_name(printer, operation->from[0]), tb_reduction_text(node), tb_opens_text(printer->kernel->domain));
    default: return NULL;
    }
}

const char *tb_fragment_call(TbPrinter *printer, const TbInstruction *instruction) {
    const TbOperation *operation = instruction->operation;
    if (!tb_has_effect(operation)) return value_call(printer, operation, instruction->name);
    return effect_call(printer, operation, instruction->args.count ? instruction->args.items[0]->name : NULL);
}
