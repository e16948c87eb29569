/* The copies of weights that are arranged for a row kernel's matmuls. */
#include "lower.h"

/* Both preludes pad a packed matrix to whole panels, of at most PANEL outputs and terms. */
enum { PANEL = 16 };

int tb_padded_slices(int size, int slice_width) { return size / slice_width * (int)tb_round_up(slice_width, PANEL); }

/* Where several kernels multiply, weights are packed as soon as they are known, so that one launch serves them all.
 * So are a population's: packs that begin a loop are written by its update, which saves reading every weight again. */
static int packing_stage(const TbLowering *lowering, const TbNode *matmul) {
    const TbNode *weights = tb_arg(matmul, 1);
    TbCuts cuts = lowering->planner->cuts[lowering->block->id];
    bool has_one_kernel = cuts == TB_CUTS_WHOLE || cuts == TB_CUTS_GRADIENTS;
    if (has_one_kernel && lowering->planner->plan->target.members == 1) return lowering->stage - 1;
    if (weights->op == TB_OP_LOAD || weights->block != lowering->block) return 0;
    return tb_ready_stage(lowering->planner, weights);
}

static TbBuffer *find_pack(const TbLowering *lowering, const TbNode *matmul, int n_slice, int k_slice, bool in_strips) {
    TbPlanner *planner = lowering->planner;
    int stage = packing_stage(lowering, matmul);
    if (matmul->n % n_slice || matmul->k % k_slice) tb_bug("a pack of %%%d has a partial slice", matmul->id);
    if (n_slice % PANEL == 0) n_slice = matmul->n;
    if (k_slice % PANEL == 0) k_slice = matmul->k;
    int *last = &planner->last_pack[tb_arg(matmul, 1)->id];
    for (int at = *last; at; at = planner->packs.items[at - 1].previous) {
        TbPack pack = planner->packs.items[at - 1];
        const TbNode *other = pack.matmul;
        if (pack.stage == stage && other->block == matmul->block && other->transposed[1] == matmul->transposed[1] &&
            other->k == matmul->k && pack.buffer->n_slice == n_slice && pack.buffer->k_slice == k_slice &&
            pack.buffer->in_strips == in_strips)
            return pack.buffer;
    }
    TbTarget target = planner->plan->target;
    int64_t shape[] = {target.processor == TB_CPU ? matmul->n + PANEL : tb_padded_slices(matmul->n, n_slice),
                       tb_padded_slices(matmul->k, k_slice)};
    if (target.precision == TB_PRECISION_BF16) shape[1] /= 2; /* two to a word */
    TbBuffer *buffer = tb_arena_buffer(tb_format("%s_packed", tb_node_label(tb_arg(matmul, 1))), TB_F32, 2, shape);
    buffer->packs = matmul;
    buffer->n_slice = n_slice;
    buffer->k_slice = k_slice;
    buffer->in_strips = in_strips;
    buffer->lasting = true;
    TB_PUSH(planner->packs, (TbPack){matmul, stage, buffer, *last});
    *last = planner->packs.count;
    return buffer;
}

TbBuffer *tb_packed(const TbLowering *lowering, const TbNode *matmul, int n_slice, int k_slice) {
    return find_pack(lowering, matmul, n_slice, k_slice, false);
}

TbBuffer *tb_packed_in_strips(const TbLowering *lowering, const TbNode *matmul) {
    return find_pack(lowering, matmul, matmul->n, matmul->k, true);
}
