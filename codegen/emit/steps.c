/* Prints each step that is a call to a primitive. <tabula/tile.h> describes them. */
#include "printer.h"

static const char *yes_no(bool value) { return value ? "true" : "false"; }

static const char *reduction(const TbNode *node) {
    return node->op == TB_OP_ACROSS && node->map == TB_MAP_MAX ? "TB_LARGEST" : "TB_SUM";
}

/* Which step of an array's rows, and how many each has. */
static const char *array_step(const TbNode *node) {
    return node->timed ? tb_format("t, %d", node->domain->steps) : "0, 1";
}

/* The seed, stream and count of a step's random numbers. */
static const char *key(TbPrinter *printer, const TbStep *step) {
    const TbNode *node = step->node;
    const char *turn = tb_integer_text(printer, step->scalars[1]);
    if (node->timed) turn = tb_format("%s * %d + t", turn, node->domain->steps);
    return tb_format("%s, 0x%08xu, %s", tb_integer_text(printer, step->scalars[0]), node->stream, turn);
}

static void emit_combine(TbPrinter *printer, const TbStep *step, const char *range) {
    const TbBuffer *parts = step->in[0];
    tb_line(printer, "tb_combine(%s, %s, %s, %d, %d, %s);", tb_buffer_name(printer, step->out),
            tb_buffer_name(printer, parts), range, (int)parts->shape[0], parts->features, reduction(step->node));
}

static void emit_call(TbPrinter *printer, const TbStep *step, const char *range) {
    const TbNode *node = step->node;
    const char *out = tb_buffer_name(printer, step->out), *sizes = tb_format("%d, %d, %d", node->m, node->k, node->n);
    const char *a = step->in[0] ? tb_buffer_name(printer, step->in[0]) : "TB_NONE";
    const char *b = step->in[1] ? tb_buffer_name(printer, step->in[1]) : "TB_NONE";
    const char *part = tb_format("%s + (size_t)task * %d", out, step->out->features);
    switch (step->kind) {
    case TB_STEP_READ:
        tb_line(printer, "tb_read(tile, %s, %s, %s, %d, %s);", out, a, b, step->size, array_step(node));
        break;
    case TB_STEP_WRITE:
        tb_line(printer, "tb_write(tile, %s, %s, %d, %s);", out, a, step->size, array_step(node));
        break;
    case TB_STEP_PACK:
        tb_line(printer, "tb_pack(%s, %s, %s, %d, %d, %s);", out, a, range, node->k, node->n,
                yes_no(node->transposed[1]));
        break;
    case TB_STEP_MATMUL:
        if (node->domain)
            tb_line(printer, "tb_matmul(tile, %s, %s, %s, %s);", out, a, b, sizes);
        else
            tb_line(printer, "tb_product(%s, %s, %s, %s, %s, %s, %s);", out, a, b, range, sizes,
                    yes_no(node->transposed[0]), yes_no(node->transposed[1]));
        break;
    case TB_STEP_CONTRACT:
        tb_line(printer, "tb_contract(tile, %s, %s, %s, %d, %d, %d);", part, a, b, node->m,
                node->k * (tb_arg(node, 0)->timed ? printer->kernel->span : 1), node->n);
        break;
    case TB_STEP_ACROSS:
        tb_line(printer, "tb_across(tile, %s, %s, %d, %s);", part, a, step->size, reduction(node));
        break;
    case TB_STEP_SHUFFLE:
        tb_line(printer, "tb_shuffle(tile, %s, %s, %s, %d, %d);", out, key(printer, step),
                tb_integer_text(printer, step->scalars[2]), node->domain->rows / node->domain->shards,
                node->domain->parent->rows / node->domain->shards);
        break;
    case TB_STEP_OBSERVE: tb_line(printer, "tb_observe(tile, %s, %s, %d);", out, a, step->size); break;
    case TB_STEP_STEP:
        tb_line(printer, "tb_step(tile, %s, %s, %s, %d, %s);", out, a, b, step->size, key(printer, step));
        break;
    case TB_STEP_RESET: tb_line(printer, "tb_reset(tile, %s, %s, %s, %s);", out, a, b, key(printer, step)); break;
    case TB_STEP_COMBINE:
    case TB_STEP_LOOP:
    case TB_STEP_REDUCE: break;
    }
}

void tb_emit_step(TbPrinter *printer, const TbStep *step, const char *range) {
    int names = printer->names.count;
    if (step->kind == TB_STEP_LOOP)
        tb_emit_loop(printer, step, range);
    else if (step->kind == TB_STEP_REDUCE)
        tb_emit_reduce(printer, step);
    else if (step->kind == TB_STEP_COMBINE)
        emit_combine(printer, step, range);
    else
        emit_call(printer, step, range);
    printer->names.count = names;
}
