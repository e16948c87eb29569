/* What the files that lower a kernel to registers share. fragments.c has the order in which they run. */
#ifndef TABULA_LOWER_FRAGMENTS_FRAGMENTS_H
#define TABULA_LOWER_FRAGMENTS_FRAGMENTS_H

#include "lower/lower.h"

/* How a member of the kernel is laid out. */
typedef struct {
    int slice_width; /* of its slices; 0 if it is narrow */
    bool in_place;   /* a view or a join that only names slices anew */
    int uses;
    const TbNode *guard; /* under which it is skipped */
    TbCell *cell;        /* that serves all passes: its sample indices, its scalar or its columns of weights */
    TbCell **carries;    /* by slice: a shift's */
} TbSlicing;

/* What one pass has of a member. */
typedef struct {
    TbOperation **slices;
    TbCell *tile, *operand;
} TbBuilt;

typedef struct {
    TbLowering *lowering;
    TbFragmentKernel *kernel;
    const TbRegisterLayout *whole, *lanes;
    TbSlicing *slicings; /* by place among the members */
    TbBuilt **built;     /* by pass, and then likewise */
    int pass;            /* being built */
    TbOperation *last_call;
    TbCell *ring; /* that streamed products share */
    bool refused;
} TbFragments;

/* A section's pass follows the one that comes before the task's tiles. */
enum { TB_OPENING_PASS = 0 };
static inline int tb_pass_at(int position) { return position + 1; }

static inline int tb_member_index(const TbFragments *fragments, const TbNode *node) {
    return fragments->lowering->planner->positions[node->id];
}
static inline TbSlicing *tb_slicing(const TbFragments *fragments, const TbNode *node) {
    return &fragments->slicings[tb_member_index(fragments, node)];
}

/* slices.c */
bool tb_suits_fragments(const TbLowering *lowering);
void tb_find_slices(TbFragments *fragments);
int tb_slice_count(const TbFragments *fragments, const TbNode *node);
const TbRegisterLayout *tb_layout_of(TbFragments *fragments, const TbNode *node);
const TbRegisterLayout *tb_slice_layout(TbFragments *fragments, int slice_width);
const TbRegisterLayout *tb_narrow_product_layout(TbFragments *fragments, const TbNode *matmul);
const TbRegisterLayout *tb_add_layout(TbFragments *fragments, TbRegisterLayout layout);

/* values.c: each gives what the current pass has of a node, and builds it when it is first asked for */
TbOperation *tb_value(TbFragments *fragments, const TbNode *node, int slice, const TbRegisterLayout *layout);
TbCell *tb_tile_of(TbFragments *fragments, const TbNode *node);
TbCell *tb_operand_of(TbFragments *fragments, const TbNode *node);

/* operations.c */
TbBuilt *tb_built(TbFragments *fragments, const TbNode *node);
TbOperation *tb_add_operation(TbFragments *fragments, TbOperation operation, TbOperation *arg);
TbOperation *tb_constant(TbFragments *fragments, const TbNode *node, const TbRegisterLayout *layout, double number);
TbCell *tb_add_cell(TbFragments *fragments, TbCellKind kind, const TbNode *node, size_t bytes);
TbCell *tb_own_cell(TbFragments *fragments, const TbNode *node, const TbRegisterLayout *layout);
TbCell *tb_new_tile(TbFragments *fragments, const TbNode *node, int features);
TbCell *tb_new_operand(TbFragments *fragments, const TbNode *node);
TbOperation *tb_save(TbFragments *fragments, TbCell *cell, TbOperation *value);
TbOperation *tb_restore(TbFragments *fragments, TbCell *cell);

/* time.c: what passes from step to step, and from pass to pass */
TbOperation *tb_shifted(TbFragments *fragments, const TbNode *shift, int slice);
TbOperation *tb_last_value(TbFragments *fragments, const TbNode *last, int slice);
TbOperation *tb_from_earlier_pass(TbFragments *fragments, const TbNode *node, int slice); /* NULL to compute it */
void tb_advance_shift(TbFragments *fragments, const TbNode *shift);
TbOperation *tb_read_ahead(TbFragments *fragments, TbOperation read); /* NULL to read it now */
bool tb_can_scan(const TbLowering *lowering);

/* columns.c */
void tb_find_rounded_reads(TbLowering *lowering);
void tb_stream_product(TbFragments *fragments, TbOperation *product);
void tb_size_ring(TbFragments *fragments); /* once the passes are ordered */

/* effects.c: builds the passes from what the kernel must leave behind */
void tb_build_passes(TbFragments *fragments, int last);

/* order.c: makes a pass's phases, regions and instructions */
void tb_order_pass(TbFragments *fragments, TbPass *pass);
bool tb_is_private(const TbFragments *fragments, const TbOperation *operation); /* it keeps to its own lane */

/* sort.c: orders a region's instructions so that few values are live at once */
void tb_sort_region(TbRegion *region);
/* memory.c: gives each value and cell a home. False if the kernel does not fit */
bool tb_find_homes(TbFragments *fragments, TbKernelPlan *plan);

#endif
