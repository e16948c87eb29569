/* Prints each call to a primitive in a parameter kernel. <tabula/tile.h> describes them. */
#include "printer.h"

static const char *yes_no(bool value) { return value ? "true" : "false"; }

const char *tb_parameter_call(TbPrinter *printer, const TbStep *step, const char *range) {
    const TbNode *node = step->node;
    const char *out = tb_buffer_name(printer, step->out), *a = tb_buffer_name(printer, step->in[0]);
    if (step->kind == TB_STEP_PACK && (step->out->n_slice < node->n || step->out->k_slice < node->k))
        return tb_format("tb_pack_slices(%s, %s, %s, %d, %d, %s, %d, %d)", out, a, range, node->k, node->n,
                         yes_no(node->transposed[1]), step->out->k_slice, step->out->n_slice);
    if (step->kind == TB_STEP_PACK)
        return tb_format("tb_pack(%s, %s, %s, %d, %d, %s)", out, a, range, node->k, node->n,
                         yes_no(node->transposed[1]));
    if (step->kind == TB_STEP_MATMUL)
        return tb_format("tb_product(%s, %s, %s, %s, %d, %d, %d, %s, %s)", out, a, tb_buffer_name(printer, step->in[1]),
                         range, node->m, node->k, node->n, yes_no(node->transposed[0]), yes_no(node->transposed[1]));
    const char *parts = tb_format("%s, %s, %d, %d, %s", a, range, (int)step->in[0]->shape[0], step->in[0]->features,
                                  tb_reduction_text(node));
    if (step->kind == TB_STEP_PARTIAL_SUM)
        return tb_format("tb_partial_sum(%s + %d, %s, loops.rank, loops.ranks)", out, step->place, parts);
    if (!step->in[1]) return tb_format("tb_combine(%s, %s)", out, parts);
    return tb_format("tb_combine_ranks(%s, %s, %s + %d, loops.ranks, %d)", out, parts,
                     tb_buffer_name(printer, step->in[1]), step->place, step->ranges);
}
