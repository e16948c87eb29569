/* Prints each step that is a call to a primitive. <tabula/tile.h> describes them. */
#include "printer.h"

/* A step, with the names of its buffers. */
typedef struct {
    TbPrinter *printer;
    const TbStep *step;
    const TbNode *node;
    const char *out, *a, *b;
} Call;

const char *tb_reduction_text(const TbNode *node) {
    return node->op != TB_OP_CONTRACT && node->map == TB_MAP_MAX ? "TB_LARGEST" : "TB_SUM";
}

static const char *sizes(const TbNode *node) { return tb_format("%d, %d, %d", node->m, node->k, node->n); }

/* An array's features and their pitch, which of its steps is meant, and how many each row has. */
static const char *array_layout(const TbNode *node, const TbBuffer *array) {
    return tb_format("%d, %d, %s", tb_size(node), array->pitch,
                     node->timed ? tb_format("t, %d", node->domain->steps) : "0, 1");
}

/* The seed, stream and count of a step's random numbers. */
static const char *key(Call call) {
    const char *turn = tb_integer_text(call.printer, call.step->scalars[1]);
    if (call.node->timed) turn = tb_format("%s * %d + t", turn, call.node->domain->steps);
    return tb_format("%s, 0x%08xu, %s", tb_integer_text(call.printer, call.step->scalars[0]), call.node->stream, turn);
}

/* Where the tile's environments begin. */
static const char *environments(const TbBuffer *buffer, const char *name) {
    return buffer->var ? tb_format("%s + (size_t)tile.first * TB_ENV_BYTES", name) : name;
}

static const char *environment_call(Call call) {
    const TbStep *step = call.step;
    const char *envs = environments(step->in[0], call.a);
    switch (step->kind) {
    case TB_STEP_OBSERVE: return tb_format("TB_OBSERVE(tile, %s, %s, %d)", call.out, envs, step->size);
    case TB_STEP_STEP:
        return tb_format("TB_STEP(tile, %s, %s, %s, %d, %d, %s)", call.out, envs, call.b, tb_size(tb_arg(call.node, 2)),
                         step->size, key(call));
    case TB_STEP_RESET: return tb_format("tb_reset(tile, %s, %s, %s, %s)", call.out, envs, call.b, key(call));
    default: return tb_format("tb_copy_environments(tile, %s, %s)", environments(step->out, call.out), envs);
    }
}

static const char *tile_call(Call call) {
    const TbStep *step = call.step;
    const TbNode *node = call.node;
    const TbKernelPlan *kernel = call.printer->kernel;
    const char *part = tb_part_text(call.printer, step->out);
    switch (step->kind) {
    case TB_STEP_READ:
        return tb_format("tb_read%s(tile, %s, %s, %s, %s)", step->in[0]->halved ? "_bf16" : "", call.out, call.a,
                         call.b, array_layout(node, step->in[0]));
    case TB_STEP_WRITE:
        return tb_format("tb_write%s(tile, %s, %s, %s)", step->out->halved ? "_bf16" : "", call.out, call.a,
                         array_layout(node, step->out));
    case TB_STEP_FETCH: return tb_format("tb_fetch(%s, %s, %d)", call.out, call.a, step->size);
    case TB_STEP_EDGE:
        return tb_format("tb_first_lanes(tile, %s + %d, %s, %d)", call.out,
                         node->direction > 0 ? 0 : kernel->span / kernel->lanes * step->size, call.a, step->size);
    case TB_STEP_MATMUL:
        return tb_format("tb_matmul(tile, %s, %s, %s, %s, %s)", call.out, call.a, call.b, sizes(node),
                         step->turned        ? "TB_FETCHED_TURNED"
                         : step->in[1]->flat ? "TB_FETCHED"
                                             : "TB_IN_PLACE");
    case TB_STEP_CONTRACT:
        if (kernel->along_time)
            return tb_format("tb_accumulate(tile, %s_sums, %s, %s, %s)", call.out, call.a, call.b, sizes(node));
        return tb_format("tb_contract(tile, %s, %s, %s, %s, %d)", part, call.a, call.b, sizes(node),
                         tb_arg(node, 0)->timed ? kernel->span : 1);
    case TB_STEP_FLUSH: return tb_format("tb_flush(tile, %s, %s_sums, %d, %d)", part, call.out, node->m, node->n);
    case TB_STEP_ACROSS:
        return tb_format("tb_across(tile, %s, %s, %d, %s)", part, call.a, step->size, tb_reduction_text(node));
    case TB_STEP_SHUFFLE:
        return tb_format("tb_shuffle(tile, %s, %s, %s, %d, %d)", call.out, key(call),
                         tb_integer_text(call.printer, step->scalars[2]), node->domain->rows / node->domain->shards,
                         node->domain->parent->rows / node->domain->shards);
    default: tb_bug("a row kernel has a step of kind %d", step->kind);
    }
}

static const char *name_or_none(TbPrinter *printer, const TbBuffer *buffer) {
    return buffer ? tb_buffer_name(printer, buffer) : "TB_NONE";
}

static const char *call_text(TbPrinter *printer, const TbStep *step, const char *range) {
    if (!printer->kernel->domain) return tb_tensor_call(printer, step, range);
    Call call = {printer,
                 step,
                 step->node,
                 name_or_none(printer, step->out),
                 name_or_none(printer, step->in[0]),
                 name_or_none(printer, step->in[1])};
    bool moves_values = step->kind == TB_STEP_READ || step->kind == TB_STEP_WRITE;
    return tb_calls_environment(step->node) && !moves_values ? environment_call(call) : tile_call(call);
}

void tb_emit_step(TbPrinter *printer, const TbStep *step, const char *range) {
    int names = printer->names.count;
    if (step->kind == TB_STEP_LOOP)
        tb_emit_loop(printer, step, range);
    else if (step->kind == TB_STEP_REDUCE)
        tb_emit_reduce(printer, step);
    else if (step->kind == TB_STEP_SCAN)
        tb_emit_scan(printer, step);
    else
        tb_line(printer, "%s;", call_text(printer, step, range));
    printer->names.count = names;
}
