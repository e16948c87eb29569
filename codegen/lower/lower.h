/* Builds one row kernel for a given tiling. Nothing here chooses between tilings. */
#ifndef TABULA_LOWER_LOWER_H
#define TABULA_LOWER_LOWER_H

#include "partition/partition.h"
#include "plan/gradients.h"

/* One way to lay out a row kernel. */
typedef struct {
    int lanes;
    bool along_time;
    bool resident;      /* a task copies its weights to shared memory */
    bool unpacked;      /* it reads them as they lie */
    bool rematerialise; /* loops compute activations again, even when a loop just before had them */

    int span; /* the steps of a tile whose lanes are rows; 0 for all */
    TbFragmentTiling fragments;
} TbTiling;
typedef TB_LIST(TbTiling) TbTilings;

static inline bool tb_is_in_registers(TbTiling tiling) { return tiling.fragments.warps > 0; }

/* Union-find: the member that stands for the set of `member`. Each begins as its own parent. */
static inline int tb_set_of(int *parents, int member) {
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
}

/* What the kernel being lowered knows about a node. */
typedef struct TbFacts {
    bool member;
    bool outside;      /* computed by another kernel */
    bool materialised; /* computed once, in section `position`. Any other node is computed again by each loop that uses
                          it */
    bool exported;
    bool may_round;   /* to bf16, if it is read from an array */
    int links, users; /* as in cut_long_chains */
    bool in_long_chain;
    int position;
    int needed_until; /* the last section that uses it */
    TbBuffer *source; /* where a leaf is read from: a variable, another kernel's result, or a shift's carry */
    TbBuffer *buffer; /* where it is written, once some other step needs it */
    TbStep *step;     /* the step that computes it in section `computed_in` */
    TbExpr *expr;
    int computed_in;
    const TbStep *memo_step; /* its expression in the step being built */
    TbExpr *memo;
    int levels_in;     /* 1 + the section that the next two are for */
    int joined, apart; /* the first level at which its own loop, and any other step, can have it */
    int home;          /* along time: the position that it would have with rows in the lanes */
    TbBuffer *slots;   /* along time: a shift's carries */
} TbFacts;

/* arrays.c: the arena's buffers, made when a kernel first asks for them */
const bool *tb_find_fp32_uses(const TbGraph *graph, TbPrecision precision);
TbBuffer *tb_array_of(TbPlanner *planner, const TbNode *node);
TbBuffer *tb_exact_array_of(TbPlanner *planner, const TbNode *node);
TbBuffer *tb_rounded_array_of(TbPlanner *planner, const TbNode *node);
void tb_choose_array_formats(TbPlanner *planner);
bool tb_stays_plain(const TbPlanner *planner, const TbBuffer *array); /* whether that will leave a CPU rows of floats */
TbBuffer *tb_partials_of(TbPlanner *planner, const TbNode *node);
TbBuffer *tb_variable_buffer(TbPlanner *planner, const TbVar *var);
TbBuffer *tb_parameter_source(TbPlanner *planner, const TbNode *node, const TbBlock *reader);

/* The buffers that are asked for between these two are forgotten, and all that is allocated is released. */
void tb_begin_trial(TbPlanner *planner);
void tb_undo_trial(TbPlanner *planner);

/* fuse.c and expressions.c: turn the nodes of one section into fused loops */
typedef struct {
    TbStep *step;
    const TbNode *root;
    TbOutput output; /* with no buffer, the item only computes `root` */
} TbItem;

/* A value that a row kernel writes out. */
typedef struct {
    const TbNode *node;
    TbBuffer *array;
} TbExport;
typedef TB_LIST(TbExport) TbExports;

/* Weights or environments that a task keeps a copy of. `node` is the first to use them. */
typedef struct {
    const TbNode *node;
    TbBuffer *original, *copy;
} TbFetch;
typedef TB_LIST(TbFetch) TbFetches;

typedef struct {
    TbPlanner *planner;
    const TbBlock *block;
    int stage;
    const TbDomain *domain;           /* NULL for parameter math */
    int slice_width, repeated_slices; /* of a column kernel; the slices of other kernels' matmuls that it does again */
    TbNodes members;                  /* by rising id */
    TbTiling tiling;
    TbExports exports;
    TbUnits units; /* the members again, by group and in order of dependence */
    TbFetches fetches;
    TbDict fetches_of; /* the same, by the weights' node or the environments' variable */

    /* The section being built. */
    int position;
    TbSteps steps;
    TB_LIST(TbItem) items;
    TbDict loops;   /* by what the items of each have in common */
    TbDict readers; /* by buffer, from tb_find_readers */
} TbLowering;

static inline TbFacts *tb_facts(const TbLowering *lowering, const TbNode *node) {
    return &lowering->planner->facts[node->id];
}

static inline const TbStageContents *tb_stage_of(const TbLowering *lowering) {
    return tb_contents(lowering->planner, lowering->block, lowering->stage);
}

void tb_add_member(TbLowering *lowering, TbNode *node);
void tb_end_lowering(TbLowering *lowering);
const TbNode *tb_guard_of(const TbLowering *lowering, const TbNode *node);
bool tb_is_elementwise(const TbLowering *lowering, const TbNode *node);
bool tb_is_free(const TbLowering *lowering, const TbNode *node);
void tb_choose_materialised(TbLowering *lowering);
void tb_begin_section(TbLowering *lowering, int position);
bool tb_schedule_features(TbLowering *lowering, const TbNode *node);
void tb_add_item(TbLowering *lowering, const TbNode *root, TbOutput output, const TbNode *guard, int least_level);
int tb_add_fill(TbLowering *lowering, const TbNode *like, TbBuffer *buffer, double number, const TbNode *guard);
TbStep *tb_add_step(TbLowering *lowering, TbStepKind kind, const TbNode *node, int level);
TbStep *tb_add_primitive(TbLowering *lowering, TbStepKind kind, const TbNode *node, int level);
int tb_level_within(TbLowering *lowering, const TbNode *node);
void tb_set_ready(TbLowering *lowering, const TbNode *node, int level);
int tb_level_after(TbLowering *lowering, const TbNode *node);

TbBuffer *tb_new_buffer(TbLowering *lowering, const TbNode *node);
TbBuffer *tb_operand(TbLowering *lowering, const TbNode *node);
TbBuffer *tb_result(TbLowering *lowering, const TbNode *node);
TbExpr *tb_expr(TbLowering *lowering, TbStep *step, const TbNode *node);
void tb_build_exprs(TbLowering *lowering, void (*connect)(TbLowering *, TbStep *));
void tb_find_readers(TbLowering *lowering); /* once the expressions are built, for the next two */
void tb_keep_carry(TbLowering *lowering, const TbNode *shift, int final_level);
void tb_overwrite(TbLowering *lowering, TbBuffer *target, const TbNode *value, int final_level);
int tb_final_level(const TbLowering *lowering);

/* packs.c: a matmul's weights, whose outputs are slices of `n_slice` and whose terms are slices of `k_slice`. Only a
 * GPU in bf16 may ask for several, and pads each with zeros to a multiple of 16. */
TbBuffer *tb_packed(const TbLowering *lowering, const TbNode *matmul, int n_slice, int k_slice);
TbBuffer *tb_packed_in_strips(const TbLowering *lowering, const TbNode *matmul);
static inline bool tb_can_be_unpacked(const TbNode *matmul) {
    return !matmul->windows && tb_arg(matmul, 1)->op != TB_OP_CONST;
}
int tb_padded_slices(int size, int slice_width);

/* members.c: what a row kernel computes, and in which section. Gives the last position, or -1 if there is nothing */
int tb_find_row_members(TbLowering *lowering);
TbArgReading tb_reading(const TbPlanner *planner, const TbNode *node, int index);
static inline bool tb_reads_arena(const TbPlanner *planner, const TbNode *node, int index) {
    return tb_reading(planner, node, index) == TB_AS_ARRAY;
}
static inline bool tb_is_own(const TbLowering *lowering, const TbNode *node, TbOp op) {
    return node->op == op && !tb_facts(lowering, node)->outside;
}

/* row_steps.c: the steps and sections that both layouts of a tile have */
void tb_schedule_rows(TbLowering *lowering, const TbNode *node);
void tb_connect_rows(TbLowering *lowering, TbStep *step);
TbBuffer *tb_drawn_by(const TbLowering *lowering, const TbNode *shuffle); /* its priorities, or its filled slots */
TbStep *tb_schedule_write(TbLowering *lowering, TbExport export);
void tb_start_sums(TbLowering *lowering);
TbSection *tb_end_section(const TbLowering *lowering, TbKernelPlan *kernel, TbScope scope);
void tb_connect_weights(TbLowering *lowering, const TbKernelPlan *kernel); /* once buffers have their layouts */
void tb_add_fetches(TbLowering *lowering, TbKernelPlan *kernel);

/* row_major.c and merge.c: on a CPU, lays out by rows all the buffers that can be, and then joins the loops that only a
 * scan kept apart */
void tb_make_row_major(const TbLowering *lowering, const TbKernelPlan *kernel);
void tb_merge_scans(const TbKernelPlan *kernel);

/* shallow.c: has row-major loops compute a product of a few terms where they would read it */
void tb_inline_shallow_products(const TbLowering *lowering, const TbKernelPlan *kernel);

/* tapes.c: the steps that a HISTORY reads, and the sums of a FOLD */
void tb_add_tape(TbLowering *lowering, const TbNode *node); /* as it becomes a member */
bool tb_views_tape(const TbLowering *lowering, const TbNode *node);
bool tb_has_tapes(const TbLowering *lowering);
bool tb_has_past_in_arena(const TbNode *history);
void tb_start_tape(TbLowering *lowering, const TbNode *node); /* in the section before its own */
void tb_connect_past(TbLowering *lowering, TbStep *step);
void tb_schedule_tape(TbLowering *lowering, const TbNode *node); /* if it has one */
const TbView *tb_tape_part(const TbNode *node, int first, int count);

/* time_passes.c and segments.c: a kernel's sections, with rows in the lanes or with steps in them */
void tb_lower_time_passes(TbLowering *lowering, TbKernelPlan *kernel, int last);
bool tb_steps_are_independent(const TbLowering *lowering);
void tb_lower_segments(TbLowering *lowering, TbKernelPlan *kernel, int last);
bool tb_can_run_along_time(const TbLowering *lowering, bool in_registers);

/* gradients.c: the kernel for a stage's large weight gradients, each summed in about so many parts on each rank */
TbNodes tb_large_gradients(const TbPlanner *planner, const TbBlock *block, int stage);
TbKernelPlan *tb_lower_gradients(TbPlanner *planner, TbNodes nodes, TbGradientSplit split);

/* fragments.c: a kernel whose values are in registers. It lists the tilings that could hold the members, lowers one of
 * them in place of all the above and tb_place_tile_buffers, or gives false if that does not fit the target */
TbTilings tb_fragment_tilings(const TbLowering *survey);
bool tb_lower_fragments(TbLowering *lowering, TbKernelPlan *kernel, int last);

#endif
