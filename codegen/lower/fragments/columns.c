/* What is particular to column kernels. A task takes a few segments and a few columns of each slice, and streams its
 * products' operands from the arena. */
#include "fragments.h"

enum {
    FEWEST_STAGES = 3,
    MOST_STAGES = 4,
    MOST_TERMS = 4 * TB_MMA_TERMS, /* in a stage */
};

/* Whether a small error in the argument can only make a small one in the result. */
static bool is_linear_in(const TbNode *node, int index) {
    if (node->op == TB_OP_MAP) return tb_is_linear_in(node->map, index);
    return node->op != TB_OP_GATHER && (node->op != TB_OP_BATCH_REDUCE || node->map == TB_MAP_ADD);
}

static void need_exactly(TbLowering *lowering, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    if (!facts->member || !facts->may_round) return;
    facts->may_round = false;
    if (!facts->outside && node->op != TB_OP_MATMUL)
        TB_EACH(arg, node->args) need_exactly(lowering, arg);
}

/* What only scales or adds to a gradient may be read in bf16. The forward pass stays as the rollout computes it. */
void tb_find_rounded_reads(TbLowering *lowering) {
    TB_EACH(node, lowering->members) tb_facts(lowering, node)->may_round = tb_size(node) % lowering->slice_width == 0;
    TB_EACH(export, lowering->exports)
        if (!export.node->adjoint) need_exactly(lowering, export.node);
    TB_EACH(node, lowering->members) {
        if (tb_facts(lowering, node)->outside) continue;
        for (int i = 0; i < node->args.count; i++)
            if (!is_linear_in(node, i) || (node->op == TB_OP_BATCH_REDUCE && !node->adjoint))
                need_exactly(lowering, tb_arg(node, i));
    }
}

void tb_stream_product(TbFragments *fragments, TbOperation *product) {
    TbLowering *lowering = fragments->lowering;
    const TbNode *node = product->node;
    product->kind = TB_DO_STREAM;
    product->array = tb_rounded_array_of(lowering->planner, tb_arg(node, 0));
    product->buffer = tb_packed(lowering, node, lowering->slice_width, node->k);
    if (!fragments->ring) fragments->ring = tb_add_cell(fragments, TB_CELL_RING, node, 0);
    fragments->ring->label = "ring";
    product->from[2] = fragments->ring;
    if (!lowering->tiling.resident) return;
    TbSlicing *slicing = tb_slicing(fragments, node);
    size_t bytes = 2 * (size_t)tb_streamed_columns(product) * (size_t)tb_round_up(node->k, MOST_TERMS);
    if (!slicing->cell) slicing->cell = tb_add_cell(fragments, TB_CELL_COLUMNS, tb_arg(node, 1), bytes);
    product->from[1] = slicing->cell;
}

/* What the cells that must be in shared memory leave. Beside streamed weights, an eighth is for values too. */
static int64_t ring_room(const TbFragments *fragments) {
    int64_t all = (int64_t)fragments->lowering->planner->plan->target.shared_bytes, room = all;
    TB_EACH(cell, fragments->kernel->cells)
        if (cell->kind != TB_CELL_OWN) room -= tb_round_up((int64_t)cell->bytes, TB_CELL_ALIGN);
    return fragments->lowering->tiling.resident || room < all / 8 * 7 ? room : all / 8 * 7;
}

/* Longer stages mean fewer barriers, and copies of whole cache lines. A matrix has the same stages in every pass. */
void tb_size_ring(TbFragments *fragments) {
    TbBlockShape block = fragments->kernel->block;
    int64_t room = ring_room(fragments);
    TB_EACH(pass, fragments->kernel->passes) {
        TbInstructions instructions = tb_pass_instructions(pass);
        TB_EACH(instruction, instructions)
            if (!pass->opens && instruction->operation->kind == TB_DO_STREAM) pass->opens = instruction;
        TB_EACH(stream, pass->operations) {
            if (stream->kind != TB_DO_STREAM || !stream->latest) continue;
            stream->terms = MOST_TERMS;
            if (FEWEST_STAGES * tb_stage_bytes(block, stream) > room || stream->node->k <= MOST_TERMS / 2)
                stream->terms /= 2;
            int bytes = tb_stage_bytes(block, stream);
            stream->stages = tb_larger(2, tb_smaller((int)(room / bytes), MOST_STAGES));
            fragments->ring->bytes = (size_t)tb_larger((int)fragments->ring->bytes, stream->stages * bytes);
        }
    }
}
