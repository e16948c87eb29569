/* What the files of the planner share. plan.c has the order in which they run. */
#ifndef TABULA_PLAN_PLANNER_H
#define TABULA_PLAN_PLANNER_H

#include "plan.h"

enum {
    TB_GPU_THREADS = 256,
    TB_MOST_SUMS = 144 * TB_GPU_THREADS, /* weight gradients that a block can keep in registers */
    TB_SHALLOW = 32,                     /* a matmul with no more terms than this is not worth streaming */
    TB_FEWEST_COLUMNS = 32,              /* of each stripe, in a column kernel's task */
    TB_MOST_SAMPLES = 256,               /* in that task */
    TB_SQUARE = 128,                     /* the side of a task's part of a large weight gradient */
    TB_ALL_ROWS = -1,                    /* the period of such a gradient */
};

/* A matrix that a row kernel wants arranged by the tensor stage before it. */
typedef struct {
    const TbNode *matmul;
    int stage;
    TbBuffer *buffer;
} TbPack;

/* One way to lay out a row kernel. */
typedef struct {
    int lanes;
    bool along_time;
    bool resident; /* a task copies its weights to fast memory */
    bool frugal;   /* loops compute activations again, even when a loop just before had them */
    int panel;     /* of a column kernel */
} TbTiling;
typedef TB_LIST(TbTiling) TbTilings;

/* What the kernel being lowered knows about a node. */
typedef struct {
    bool member;
    bool outside; /* computed by another kernel */
    bool held;    /* computed once, in section `position`. Any other node is computed again by each loop that uses it */
    bool may_round; /* to bf16, if it is read from an array */
    int position;
    int needed_until; /* the last section that uses it */
    TbBuffer *source; /* where a leaf is read from: a variable, another kernel's result, or a shift's carry */
    TbBuffer *buffer; /* where it is written, once some other step needs it */
    TbStep *step;     /* the step that computes it in section `computed_in` */
    TbTerm *term;
    int computed_in;
    const TbStep *memo_step; /* its term in the step being built */
    TbTerm *memo;
    int levels_in;     /* 1 + the section that the next two are for */
    int joined, apart; /* the first level at which its own loop, and any other step, can have it */
    int cluster;       /* a union-find link between tensors that meet elementwise */
} TbFacts;

typedef struct {
    const TbGraph *graph;
    TbMachinePlan *plan;
    bool fuse;
    int most_ranks;
    int *stage;          /* by node id. Even stages are tensor math and odd ones are row kernels */
    int *period;         /* by node id: of its column kernel, or 0 in any other */
    bool *kept;          /* by node id: other column kernels read it, and do not compute it again */
    int *last_stage;     /* by block id: the even stage that makes its stores */
    TbBuffer **arrays;   /* by node id: where it goes for other kernels, once one has asked */
    TbBuffer **partials; /* by node id: the tasks' parts of a result that crosses rows */
    TbBuffer **variables;
    const bool *needs_fp32; /* by node id: some use of it is not a bf16 matmul, which would round it anyway */
    TB_LIST(TbPack) packs;
    int *positions; /* by node id; room for tb_place to work in */
    TbFacts *facts; /* by node id; all zero between kernels */
} TbPlanner;

/* place.c: puts each group at the latest place that delays nothing, so that what a result needs is computed with it */
typedef struct {
    TbNodes nodes;
    int modulus, residue; /* the places that suit it */
    bool eager;           /* it takes its earliest place instead */
    int least;            /* a place that it may not come before */
} TbUnit;
typedef TB_LIST(TbUnit) TbUnits;

/* How many places argument `index` must come before `node`, or -1 if it does not matter. */
typedef int TbGap(const TbPlanner *planner, const TbNode *node, int index);

/* `units` are in order of dependence. Fills `places` by node id, and gives the first even place that none exceeds. */
int tb_place(const TbPlanner *planner, TbUnits units, TbGap *gap, int *places);

int tb_earliest_place(const TbPlanner *planner, TbUnit unit, TbGap *gap, const int *places);

/* stages.c: cuts each block into stages, only where rows read a result that crosses rows */
void tb_assign_stages(TbPlanner *planner);

/* wide.c: cuts a block with many weights into a kernel for each layer */
bool tb_is_wide(const TbPlanner *planner, const TbBlock *block);
void tb_find_wide_kernels(TbPlanner *planner, const TbBlock *block, TbUnits units, TbGap *gap);
bool tb_is_streamed(const TbPlanner *planner, const TbNode *node); /* its operands come straight from arrays */
bool tb_keeps_columns(const TbNode *view, int period);
int tb_stripes_at(const TbPlanner *planner, const TbBlock *block, int stage, const TbDomain *domain, int period);

/* buffers.c */
TbBuffer *tb_arena_buffer(const char *label, TbDtype dtype, int rank, const int64_t *shape);
TbBuffer *tb_flat_buffer(const char *label, TbDtype dtype, size_t bytes);
const bool *tb_find_fp32_uses(const TbGraph *graph, TbPrecision precision);
TbBuffer *tb_array_of(TbPlanner *planner, const TbNode *node);
TbBuffer *tb_exact_array_of(TbPlanner *planner, const TbNode *node);
TbBuffer *tb_rounded_array_of(TbPlanner *planner, const TbNode *node);
void tb_choose_array_formats(TbPlanner *planner);
TbBuffer *tb_staging_buffer(int rows);
TbBuffer *tb_partials_of(TbPlanner *planner, const TbNode *node);
TbBuffer *tb_variable_buffer(TbPlanner *planner, const TbVar *var);
TbBuffer *tb_tensor_source(TbPlanner *planner, const TbNode *node, const TbBlock *reader);

/* packs.c */
TbBuffer *tb_packed(TbPlanner *planner, const TbNode *matmul, int stage);

/* fuse.c and terms.c: turn the nodes of one section into fused loops */
typedef struct {
    TbStep *step;
    const TbNode *root;
    TbOutput output; /* with no buffer, the item only computes `root` */
} TbItem;

typedef struct {
    TbStep *step;
    const TbNode *guard;
    int cluster;
} TbOpenLoop;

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

typedef struct {
    TbPlanner *planner;
    const TbBlock *block;
    int stage;
    const TbDomain *domain;       /* NULL for tensor math */
    int period, repeated_stripes; /* of a column kernel; the stripes of other kernels' matmuls that it does again */
    TbNodes members;              /* by rising id */
    TbTiling tiling;
    TbExports exports;
    TbUnits units; /* the members again, by group and in order of dependence */
    TB_LIST(TbFetch) fetches;

    /* The section being built. */
    int position;
    TbSteps steps;
    TB_LIST(TbItem) items;
    TB_LIST(TbOpenLoop) loops;
} TbLowering;

static inline TbFacts *tb_facts(const TbLowering *lowering, const TbNode *node) {
    return &lowering->planner->facts[node->id];
}

void tb_add_member(TbLowering *lowering, TbNode *node);
void tb_sort_members(TbLowering *lowering);
void tb_end_lowering(TbLowering *lowering);
const TbNode *tb_guard_of(const TbLowering *lowering, const TbNode *node);
bool tb_is_elementwise(const TbLowering *lowering, const TbNode *node);
bool tb_is_free(const TbLowering *lowering, const TbNode *node);
void tb_hold_shared(TbLowering *lowering);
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
TbTerm *tb_term(TbLowering *lowering, TbStep *step, const TbNode *node);
void tb_build_terms(TbLowering *lowering, void (*connect)(TbLowering *, TbStep *));
void tb_keep_carry(TbLowering *lowering, const TbNode *shift, int final_level);
void tb_overwrite(TbLowering *lowering, TbBuffer *target, const TbNode *value, int final_level);
int tb_final_level(const TbLowering *lowering);

/* members.c: what a row kernel computes, and in which section. Gives the last position, or -1 if there is nothing */
int tb_find_row_members(TbLowering *lowering);
bool tb_reads_arena(const TbPlanner *planner, const TbNode *node, int index);
bool tb_reads_tile(const TbNode *node, int index);
static inline bool tb_is_own(const TbLowering *lowering, const TbNode *node, TbOp op) {
    return node->op == op && !tb_facts(lowering, node)->outside;
}

/* row_steps.c: the steps and sections that both layouts of a tile have */
static inline TbStepKind tb_summing_step(const TbNode *node) {
    return node->op == TB_OP_ACROSS ? TB_STEP_ACROSS : node->op == TB_OP_DEPOSIT ? TB_STEP_DEPOSIT : TB_STEP_CONTRACT;
}
void tb_schedule_rows(TbLowering *lowering, const TbNode *node);
void tb_connect_rows(TbLowering *lowering, TbStep *step);
int tb_packing_stage(const TbLowering *lowering, const TbNode *matmul);
void tb_schedule_write(TbLowering *lowering, TbExport export);
void tb_start_sums(TbLowering *lowering);
TbSection *tb_end_section(const TbLowering *lowering, TbKernelPlan *kernel, TbScope scope);
void tb_add_fetches(TbLowering *lowering, TbKernelPlan *kernel);

/* sweeps.c and segments.c: a kernel's sections, with rows in the lanes or with steps in them */
void tb_lower_sweeps(TbLowering *lowering, TbKernelPlan *kernel, int last);
bool tb_steps_are_independent(const TbLowering *lowering);
void tb_lower_segments(TbLowering *lowering, TbKernelPlan *kernel, int last);
bool tb_can_run_along_time(const TbLowering *lowering);

/* columns.c: the same for a column kernel */
bool tb_repeats_in_columns(TbLowering *lowering, const TbNode *node);
TbTilings tb_column_tilings(const TbLowering *lowering);
void tb_lower_columns(TbLowering *lowering, TbKernelPlan *kernel, int last);

/* cpu_tiles.c: the tilings to try, best first, and how many tasks may each have `task_bytes` of partial sums */
TbTilings tb_cpu_tilings(const TbLowering *lowering, bool along_time);
int tb_cpu_most_tasks(const TbKernelPlan *kernel, double task_bytes);

/* tiles.c, gradients.c and tensors.c: lower one stage. NULL, or no steps, when it has nothing to do */
TbKernelPlan *tb_lower_rows(TbPlanner *planner, const TbBlock *block, int stage, const TbDomain *domain, int period);
int64_t tb_padded_sums(const TbNode *contract);
TbKernelPlan *tb_lower_gradients(TbPlanner *planner, const TbBlock *block, int stage);
TbSteps tb_lower_tensors(TbPlanner *planner, const TbBlock *block, int stage);

/* jobs.c: tensor steps become jobs, in as few kernels as can be */
void tb_split_into_jobs(TbPlanner *planner, const TbBlock *block, TbSteps steps);
int tb_choose_slice(const TbNode *reduce); /* 0 if one task is enough */

/* ranks.c: adds what ranks exchange, once the plan has its kernels, and finds the scratch that they can divide */
void tb_add_exchanges(TbMachinePlan *plan);
static inline int tb_most_shares(const TbPlanner *planner, const TbBlock *block) {
    return block->entry == TB_ENTRY_TRAIN ? planner->most_ranks : 1;
}

/* memory.c, cost.c and reasons.c */
void tb_explain_cuts(const TbMachinePlan *plan, bool fuse);
bool tb_place_tile_buffers(TbKernelPlan *kernel, TbMachine machine); /* false if some did not fit in fast memory */
void tb_keep_job_buffers_on_chip(TbMachinePlan *plan);
void tb_place_arena_buffers(TbMachinePlan *plan, size_t start);
double tb_step_flops(const TbStep *step);
void tb_count_cost(TbKernelPlan *kernel, TbTarget target);

#endif
