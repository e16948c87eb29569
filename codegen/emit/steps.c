/* Prints each step that is a call to a primitive. <tabula/tile.h> describes them. */
#include <tabula/staging.h>

#include "plan/gradients.h"
#include "printer.h"

/* A step, with the names of its buffers. */
typedef struct {
    TbPrinter *printer;
    const TbStep *step;
    const TbNode *node;
    const char *out, *a, *b;
    int size;
} Call;

static const char *part_of(Call call) { return tb_part_text(call.printer, call.step->out); }

static const char *sizes(const TbNode *node) { return tb_format("%d, %d, %d", node->m, node->k, node->n); }

/* An array's features and their pitch, which of its steps is meant, and how many each row has. */
static const char *array_layout(Call call, const TbBuffer *array) {
    return tb_format("%d, %d, %s", call.size, array->layout.pitch,
                     call.node->timed ? tb_format("t, %d", call.node->domain->steps) : "0, 1");
}

static const char *format_of(const TbBuffer *array) {
    if (array->layout.kind == TB_LAYOUT_BYTES) return "_bytes";
    return array->layout.kind == TB_LAYOUT_SPLIT ? "_split" : tb_has_bf16(array->layout) ? "_bf16" : "";
}

const char *tb_count_text(const TbNode *node, const char *counter) {
    return node->timed ? tb_format("%s * %d + t", counter, node->domain->steps) : counter;
}

/* The seed, stream and count of a step's random numbers. */
static const char *key_text(const TbNode *node, const char *seed, const char *counter) {
    return tb_format("%s, 0x%08xu, %s", seed, node->stream, tb_count_text(node, counter));
}

static const char *scalar(Call call, int index) { return tb_integer_text(call.printer, call.step->scalars[index]); }

const char *tb_fault_text(const TbPrinter *printer) {
    return tb_format("(int64_t *)(arena + %zu)", printer->graph->fault->offset);
}

const char *tb_environment_call(const TbPrinter *printer, const TbNode *node, TbEnvironmentCall call) {
    if (node->op == TB_OP_OBSERVE)
        return tb_format("tb_%s(tile, %s, %s, %s%s)", tb_sees_rules(node) ? "rules" : "observe", call.operands,
                         tb_fault_text(printer), tb_count_text(node, call.counter),
                         call.staging ? tb_format(", %s", call.staging) : "");
    const char *key = key_text(node, call.seed, call.counter);
    if (node->op == TB_OP_RESET) return tb_format("tb_reset(tile, %s, %s)", call.operands, key);
    return tb_format("tb_step(tile, %s, %s, %s)", call.operands, tb_fault_text(printer), key);
}

/* Where the tile's environments begin. */
static const char *environments(const TbBuffer *buffer, const char *name) {
    return buffer->var ? tb_format("tb_env_of_lane(%s, tile.first)", name) : name;
}

const char *tb_staging_text(const TbVar *staged, int word) {
    return tb_format("(float *)(arena + %zu)%s", staged->offset, word ? tb_format(" + %d", word) : "");
}

static const char *staging_call(Call call) {
    const TbGraph *graph = call.printer->graph;
    TbEnvShape shape = tb_env_shape(graph->environment);
    TbStagingLayout layout = tb_staging_layout(&shape);
    if (call.step->kind == TB_STEP_RESET) return tb_format("tb_note_reset(tile, %s, %s)", call.out, call.b);
    if (call.step->kind == TB_STEP_SEND)
        return tb_format("tb_send(tile, %s, %s, %d, %s)", tb_staging_text(graph->staged_actions, 0), call.b,
                         layout.out_pitch, tb_count_text(call.node, scalar(call, 1)));
    bool observes = call.step->kind == TB_STEP_OBSERVE;
    int word = !observes ? layout.result : tb_sees_rules(call.node) ? layout.rules : layout.obs;
    const char *from =
        tb_staging_text(observes && call.step->in[1] ? graph->staged_final_obs : graph->staged_obs, word);
    const char *format = word == layout.obs && shape.byte_observations ? "_bytes" : "";
    return tb_format("tb_read%s(tile, %s, %s, TB_NONE, %d, %d, 0, 1)", format, call.out, from, call.size, layout.pitch);
}

const char *tb_large_step_call(TbPrinter *printer, const TbStep *step) {
    const char *key =
        key_text(step->node, tb_integer_text(printer, step->scalars[0]), tb_integer_text(printer, step->scalars[1]));
    return tb_format("tb_step_large(%s, records, task, %s, 0x%08xu)", tb_buffer_name(printer, step->in[0]), key,
                     tb_reset_stream(step->node));
}

/* What a tile does in place of stepping or resetting them. */
static const char *large_call(Call call, const char *envs) {
    if (call.step->kind == TB_STEP_RESET) return tb_format("tb_note_reset(tile, %s, %s)", call.out, call.b);
    if (call.step->kind == TB_STEP_SEND) return tb_format("tb_submit(tile, %s, %s)", envs, call.b);
    return tb_format("tb_collect(tile, %s, %s, %s, %s)", call.out, envs, tb_fault_text(call.printer),
                     tb_count_text(call.node, scalar(call, 1)));
}

static const char *environment_call(Call call) {
    const TbStep *step = call.step;
    if (tb_is_hosted(call.printer->graph)) return staging_call(call);
    bool large = call.printer->kernel->large_envs;
    const char *envs =
        large ? tb_format("tb_envs_from(%s, records, tile.first)", call.a) : environments(step->in[0], call.a);
    if (large && step->kind != TB_STEP_OBSERVE) return large_call(call, envs);
    if (step->kind != tb_step_kind(call.node))
        return tb_format("tb_copy_environments(tile, %s, %s)", environments(step->out, call.out), envs);
    TbEnvironmentCall texts = {tb_format("%s, %s, %s", call.out, envs, call.b), scalar(call, 0),
                               scalar(call, step->kind != TB_STEP_OBSERVE),
                               step->staging ? tb_buffer_name(call.printer, step->staging) : NULL};
    return tb_environment_call(call.printer, call.node, texts);
}

/* The fields of a TbSampler. */
const char *tb_sampler_text(const TbNode *shuffle, const char *array, const char *key, const char *minibatch) {
    const TbDomain *domain = shuffle->domain;
    const char *slots =
        shuffle->n ? tb_format("%d, (int)%s[0] * %d", shuffle->n * tb_slot_size(domain), array, tb_slot_size(domain))
                   : "1, 1";
    TbSeats seats = domain->seats;
    int apart = domain->agents > 1 ? tb_drawn_apart(domain) : 1;
    return tb_format("%s, %s, %s, %d, %d, %s, tb_seating(%d, %d, %d, %d, %d)", shuffle->n ? "TB_NONE" : array, key,
                     minibatch, tb_taken(domain), tb_population(domain), slots, domain->agents, apart, seats.first,
                     seats.count, seats.stride);
}

const char *tb_sample_fact_text(const TbNode *shuffle) {
    static const char *const facts[] = {"TB_SAMPLE_INDEX", "TB_SAMPLE_ODDS", "TB_SAMPLE_IS_FIRST"};
    return facts[shuffle->k];
}

static const char *shuffle_call(Call call) {
    const TbDomain *domain = call.node->domain;
    const TbLoop *parts = domain->parts;
    const char *part =
        parts ? tb_format("%d, %d, loops.index[%d]", domain->rows / domain->splits, parts->count, parts->depth)
              : "1, 1, 0";
    const char *key = key_text(call.node, scalar(call, 0), scalar(call, 1));
    const char *sampler = tb_sampler_text(call.node, call.a, key, scalar(call, 2));
    if (tb_permutes(call.step) && call.printer->target->processor == TB_CPU)
        return tb_format("tb_permute_rows(tile, %s, (TbSampler){%s}, (TbPart){%s})", call.out, sampler, part);
    return tb_format("tb_shuffle(tile, %s, %s, %s, %s)", call.out, sampler, part, tb_sample_fact_text(call.node));
}

static const char *slide_text(TbSlide slide) {
    return tb_format("tb_slide(%d, %d, %d, %d, %d, %d, %d)", slide.pixels, slide.pitch, slide.windows, slide.taps,
                     slide.stride, slide.dilation, slide.padding);
}

/* The first operand, and any windows as which it is read. */
static const char *first_operand(Call call) {
    const TbWindows *of = call.node->windows;
    if (!of) return call.a;
    return tb_format("%s, tb_windows(%d, %d, %d, %d, %d, %d, %s, %s, %s)", call.a, tb_size(tb_arg(call.node, 0)),
                     of->offset, of->images, of->image_pitch, of->channels, of->channel_pitch,
                     tb_bool_text(of->transposed), slide_text(of->down), slide_text(of->across));
}

static const char *window_result_text(const TbNode *node) {
    if (node->op == TB_OP_WINDOW_ARGMAX) return "TB_WINDOW_ARGMAX";
    return node->map == TB_MAP_MAX ? "TB_WINDOW_MAX" : node->args.count > 1 ? "TB_WINDOW_CHOSEN" : "TB_WINDOW_SUM";
}

/* The steps that a sum over rows takes at once. */
static int kept_steps(Call call) {
    const TbKernelPlan *kernel = call.printer->kernel;
    return tb_arg(call.node, 0)->timed && !kernel->along_time ? kernel->span : 1;
}

static const char *weight_grad_call(Call call) {
    const TbNode *node = call.node;
    const char *kind = node->windows ? "_windows" : "", *a = first_operand(call), *b = call.b;
    if (call.printer->kernel->along_time)
        return tb_format("tb_accumulate%s(tile, %s_sums, %s, %s, %s)", kind, call.out, a, b, sizes(node));
    return tb_format("tb_weight_grad%s(tile, %s, %s, %s, %s, %d)", kind, part_of(call), a, b, sizes(node),
                     kept_steps(call));
}

static const char *weights_text(const TbStep *matmul) {
    if (matmul->unpacked) return matmul->node->transposed[1] ? "TB_UNPACKED_TRANSPOSED" : "TB_UNPACKED";
    if (matmul->transposed) return "TB_FETCHED_TRANSPOSED";
    return tb_is_flat(matmul->in[1]->layout) ? "TB_FETCHED" : "TB_IN_PLACE";
}

static const char *table_call(Call call, const TbVar *table) {
    int parts = (int)(table->entries * tb_shape_size(table->shape) / call.size);
    const char *how = table->dtype == TB_U8          ? "TB_BYTES"
                      : call.node->map == TB_MAP_MAX ? "TB_LARGEST_WORDS"
                                                     : "TB_WORDS";
    return tb_format("tb_%s(tile, %s, %s, %s, %d, %d, %s)", call.step->kind == TB_STEP_READ ? "take" : "put", call.out,
                     call.a, call.b, call.size, parts, how);
}

static const char *agent_reduce_call(Call call) {
    const TbNode *node = call.node;
    if (!tb_spans_tiles(node))
        return tb_format("tb_agent_reduce(tile, %s, %s, %d, %d, %d, %s)", call.out, call.a, call.size, node->k, node->m,
                         tb_reduction_text(node));
    return tb_format("tb_agent_reduce_array(tile, %s, %s, %s, %d, %d, %d, %s)", call.out, call.a,
                     array_layout(call, call.step->in[0]), node->k, node->m, node->n, tb_reduction_text(node));
}

/* The carries with which a scan begins. */
static const char *edge_text(Call call) {
    const TbKernelPlan *kernel = call.printer->kernel;
    return tb_format("%s + %d", call.out,
                     call.node->direction > 0 ? 0 : tb_padded_span(kernel) / kernel->lanes * call.size);
}

static const char *operand_text(const TbBuffer *buffer, const char *name) {
    return tb_format("tb_%s_major(tile, %s, %d)", tb_is_row_major(buffer) ? "row" : "lane", name, buffer->features);
}

/* Of a step that has a row-major buffer. */
static const char *row_major_call(Call call) {
    const TbStep *step = call.step;
    const TbNode *node = call.node;
    switch (step->kind) {
    case TB_STEP_READ:
        return tb_format("tb_read_rows(tile, %s, %s, %s, %s, %s)", call.out,
                         step->out->layout.lane_pitch > 1 ? "tile.valid" : "1", call.a, call.b,
                         array_layout(call, step->in[0]));
    case TB_STEP_WRITE:
        return tb_format("tb_write_rows(tile, %s, %s, %s)", call.out, call.a, array_layout(call, step->out));
    case TB_STEP_EDGE: return tb_format("tb_copy_runs(%s, %s, %d)", edge_text(call), call.a, step->size);
    case TB_STEP_BATCH_REDUCE:
        return tb_format("tb_batch_reduce_rows(%s, %s, %s, %d, %s)", step->in[0]->lanes ? "tb_strip_of(tile)" : "tile",
                         part_of(call), call.a, call.size, tb_reduction_text(node));
    case TB_STEP_MATMUL:
        if (tb_is_row_major(step->out))
            return tb_format("tb_matmul_to_rows(tile.valid, %s, %s, %s, %s, %s)", call.out,
                             operand_text(step->in[0], call.a), call.b, sizes(node), weights_text(step));
        return tb_format("tb_matmul_from_rows(LANES, tile.valid, %s, %s, %s, %s, %s)", call.out, call.a, call.b,
                         sizes(node), weights_text(step));
    default: break;
    }
    const char *a = operand_text(step->in[0], call.a), *b = operand_text(step->in[1], call.b);
    if (call.printer->kernel->along_time)
        return tb_format("tb_accumulate_of(tile, %s_sums, %s, %s, %s)", call.out, a, b, sizes(node));
    return tb_format("tb_weight_grad_of(tile, %s, %s, %s, %s, %d)", part_of(call), a, b, sizes(node), kept_steps(call));
}

static const char *tile_call(Call call) {
    const TbStep *step = call.step;
    const TbNode *node = call.node;
    if (tb_is_row_major(step->out) || tb_is_row_major(step->in[0]) || tb_is_row_major(step->in[1]))
        return row_major_call(call);
    if (tb_is_table(step->in[0])) return table_call(call, step->in[0]->var);
    if (tb_is_table(step->out)) return table_call(call, step->out->var);
    switch (step->kind) {
    case TB_STEP_READ:
        return tb_format("tb_read%s(tile, %s, %s, %s, %s)", format_of(step->in[0]), call.out, call.a, call.b,
                         array_layout(call, step->in[0]));
    case TB_STEP_WRITE:
        if (step->all_steps)
            return tb_format("tb_write(tile, %s + start * %d, %s, %d, %d, 0, 1)", call.out, call.size, call.a,
                             call.printer->kernel->span * call.size, node->domain->steps * call.size);
        if (step->in[1])
            return tb_format("tb_scatter(tile, %s, %s, %s, %s)", call.out, call.a, call.b,
                             array_layout(call, step->out));
        return tb_format("tb_write%s(tile, %s, %s, %s)", format_of(step->out), call.out, call.a,
                         array_layout(call, step->out));
    case TB_STEP_FETCH: return tb_format("tb_fetch(%s, %s, %d)", call.out, call.a, step->size);
    case TB_STEP_EDGE: return tb_format("tb_first_lanes(tile, %s, %s, %d)", edge_text(call), call.a, step->size);
    case TB_STEP_PAST:
        return tb_format("tb_read_past(tile, %s, %s, %s, %d, %d, %d, %d)", call.out, call.a, call.b, node->k - 1,
                         node->n, step->in[0]->layout.pitch, step->out->layout.lane_pitch);
    case TB_STEP_MATMUL:
        return tb_format("tb_matmul%s(tile, %s, %s, %s, %d, %d, %d, %s)", node->windows ? "_windows" : "", call.out,
                         first_operand(call), call.b, node->m, node->k, call.size / node->m, weights_text(step));
    case TB_STEP_WEIGHT_GRAD: return weight_grad_call(call);
    case TB_STEP_WINDOW_REDUCE:
        return tb_format("tb_reduce_windows(tile, %s, %s, %s, %s)", call.out, first_operand(call), call.b,
                         window_result_text(node));
    case TB_STEP_PREFIX_SUM:
        return tb_format("tb_prefix_sum(tile, %s, %s, %s, %s)", call.out, call.a, sizes(node),
                         tb_bool_text(node->transposed[0]));
    case TB_STEP_PICK:
    case TB_STEP_UNPICK:
        return tb_format("tb_%s(tile, %s, %s, %s, %s, %d)", tb_ops[node->op].name, call.out, call.a, call.b,
                         sizes(node), tb_picks(node));
    case TB_STEP_LOOKUP: return tb_format("tb_lookup(tile, %s, %s, %s, %s)", call.out, call.a, call.b, sizes(node));
    case TB_STEP_SCATTER_ADD:
        return tb_format("tb_scatter_add(tile, %s, &%s_begun, %s, %s, %s, %d)", part_of(call), call.out, call.a, call.b,
                         sizes(node), kept_steps(call));
    case TB_STEP_FLUSH:
        return tb_format("tb_flush(tile, %s, %s_sums, %d, %d)", part_of(call), call.out, node->m, node->n);
    case TB_STEP_BATCH_REDUCE:
        return tb_format("tb_batch_reduce(%s, %s, %s, %d, %s)", step->in[0]->lanes ? "tb_strip_of(tile)" : "tile",
                         part_of(call), call.a, call.size, tb_reduction_text(node));
    case TB_STEP_AGENT_REDUCE: return agent_reduce_call(call);
    case TB_STEP_SHUFFLE: return shuffle_call(call);
    default: tb_bug("a row kernel has a step of kind %d", step->kind);
    }
}

static const char *gradient_call(Call call, const char *range) {
    const TbStep *step = call.step;
    size_t stages = step->staging->bytes / tb_gradient_stage_bytes(step->tall, step->wide);
    return tb_format("tb_gradient<%d, %d, %zu>(%s, %d, %s, %s, %d, %s, %d, %d, %d, %s, %s)", step->tall, step->wide,
                     stages, call.out, step->out->features, tb_buffer_name(call.printer, step->staging), call.a,
                     step->in[0]->layout.pitch, call.b, step->in[1]->layout.pitch, call.node->m, call.node->n, range,
                     tb_opens_text(tb_arg(call.node, 0)->domain));
}

static const char *place_text(TbPrinter *printer, const TbStep *step) {
    return tb_hole(printer, "int", "place", tb_format("%d", step->place));
}

const char *tb_parameter_call(TbPrinter *printer, const TbStep *step, const char *range) {
    const TbNode *node = step->node;
    const char *out = tb_buffer_name(printer, step->out), *a = tb_buffer_name(printer, step->in[0]);
    if (step->kind == TB_STEP_PACK && (step->out->n_slice < node->n || step->out->k_slice < node->k))
        return tb_format("tb_pack_slices(%s, %s, %s, %d, %d, %s, %d, %d)", out, a, range, node->k, node->n,
                         tb_bool_text(node->transposed[1]), step->out->k_slice, step->out->n_slice);
    if (step->kind == TB_STEP_PACK)
        return tb_format("tb_pack%s(%s, %s, %s, %d, %d, %s)", step->out->in_strips ? "_strips" : "", out, a, range,
                         node->k, node->n, tb_bool_text(node->transposed[1]));
    if (step->kind == TB_STEP_MATMUL)
        return tb_format("tb_product(%s, %s, %s, %s, %d, %d, %d, %s, %s)", out, a, tb_buffer_name(printer, step->in[1]),
                         range, node->m, node->k, node->n, tb_bool_text(node->transposed[0]),
                         tb_bool_text(node->transposed[1]));
    if (step->kind == TB_STEP_PICK)
        return tb_format("tb_pick_tensor(%s, %s, %s, %s, %d, %d, %d)", out, a, tb_buffer_name(printer, step->in[1]),
                         range, node->k, node->n, tb_picks(node));
    if (step->kind == TB_STEP_UNPICK)
        return tb_format("tb_unpick_tensor(%s, %s, %s, %s, %d)", out, a, tb_buffer_name(printer, step->in[1]),
                         sizes(node), tb_picks(node));
    const char *parts = tb_format("%s, %s, %d, %d, %s", a, range, (int)step->in[0]->shape[0], step->in[0]->features,
                                  tb_reduction_text(node));
    if (step->kind == TB_STEP_PARTIAL_SUM)
        return tb_format("tb_partial_sum(%s + %s, %s, loops.rank, loops.ranks)", out, place_text(printer, step), parts);
    if (!step->in[1]) return tb_format("tb_combine(%s, %s)", out, parts);
    return tb_format("tb_combine_ranks(%s, %s, %s + %s, loops.ranks, %d)", out, parts,
                     tb_buffer_name(printer, step->in[1]), place_text(printer, step), step->ranges);
}

static void emit_call(TbPrinter *printer, const TbStep *step, const char *range) {
    const TbKernelPlan *kernel = printer->kernel;
    Call call = {printer,
                 step,
                 step->node,
                 tb_buffer_name(printer, step->out),
                 tb_buffer_name(printer, step->in[0]),
                 tb_buffer_name(printer, step->in[1]),
                 step->size};
    bool moves_values = step->kind == TB_STEP_READ || step->kind == TB_STEP_WRITE;
    if (step->kind == TB_STEP_GRADIENT)
        tb_line(printer, "%s;", gradient_call(call, range));
    else if (!kernel->domain)
        tb_line(printer, "%s;", tb_parameter_call(printer, step, range));
    else
        tb_line(printer, "%s;",
                tb_calls_environment(step->node) && !moves_values ? environment_call(call) : tile_call(call));
}

void tb_emit_fetch(TbPrinter *printer, const TbStep *step) {
    const TbKernelPlan *kernel = printer->kernel;
    if (printer->target->scratchpad || !kernel->along_time || step->kind != TB_STEP_READ || !step->node->timed) return;
    if (step->guard || tb_is_table(step->in[0]) || *format_of(step->in[0]) || step->size >= printer->target->lane_unit)
        return;
    Call call = {.node = step->node, .size = step->size};
    tb_line(printer, "tb_fetch_lanes(tile, %s, %s, 0, LANES, %s);", tb_buffer_name(printer, step->in[0]),
            tb_buffer_name(printer, step->in[1]), array_layout(call, step->in[0]));
}

void tb_emit_step(TbPrinter *printer, const TbStep *step, const char *range) {
    int names = printer->names.count;
    if (step->at_end) tb_line(printer, "if (t == %d) {", printer->kernel->span - 1);
    if (step->row_major)
        tb_emit_rows(printer, step);
    else if (step->kind == TB_STEP_LOOP)
        tb_emit_loop(printer, step, range);
    else if (step->kind == TB_STEP_REDUCE)
        tb_emit_reduce(printer, step);
    else if (step->kind == TB_STEP_SCAN)
        tb_emit_scan(printer, step);
    else
        emit_call(printer, step, range);
    if (step->at_end) tb_line(printer, "}");
    tb_forget_names(printer, names);
}
