/* Puts each node in a kernel, and holds what the later stages of planning share. schedule/plan.c runs them all. */
#ifndef TABULA_PARTITION_PARTITION_H
#define TABULA_PARTITION_PARTITION_H

#include "plan/cost.h"

/* A matrix that a row kernel wants arranged by the parameter stage before it. */
typedef struct {
    const TbNode *matmul;
    int stage;
    TbBuffer *buffer;
    int previous; /* 1 + the index of the pack before it of the same matrix, or 0 */
} TbPack;
typedef TB_LIST(TbPack) TbPacks;

/* How a block is cut into kernels, beside the cuts that it cannot do without. */
typedef enum {
    TB_CUTS_WHOLE,
    TB_CUTS_ACTING,    /* a rollout's kernel leaves the products that acting does not need to a later one */
    TB_CUTS_GRADIENTS, /* its large weight gradients have a kernel of their own */
    TB_CUTS_LAYERS,    /* and so has each layer */
    TB_CUTS_PRODUCTS,  /* and the product that gives its input's gradient */
    TB_CUTS_COUNT,
} TbCuts;

/* One of the planner's buffers as it was before a trial asked for it. `buffer` is NULL if there was none. */
typedef struct {
    TbBuffer **slot, *buffer, was;
} TbUndo;

typedef struct {
    TbMark mark;
    TbPacks packs;
    TB_LIST(TbUndo) undos;
} TbTrial;

/* What happens in one stage of a block. */
typedef struct {
    TbNodes nodes; /* by rising id: those that it computes, and the sums over rows that it finishes */
    TbStores stores;
} TbStageContents;

typedef struct {
    const TbGraph *graph;
    TbMachinePlan *plan;
    bool fuse;
    const TbCuts *cuts; /* by block id */
    const TbSchedule *wanted;
    int most_ranks;
    int *stage;           /* by node id */
    int *delay;           /* by node id: the stages that a sum over rows waits before it is finished */
    int *slice_width;     /* by node id: of its column kernel, or 0 in any other */
    bool *large_gradient; /* by node id: it is summed in the kernel for those */
    bool *apart;          /* by node id: what uses it goes to a later kernel, unless that is apart too */
    bool *kept;           /* by node id: other column kernels read it, and do not compute it again */
    bool *remade;         /* by node id: a row kernel of its block that needs it computes it again */
    bool *long_formula;   /* by node id: a scalar that is computed once, though most are by each loop that needs them */
    int *last_stage;      /* by block id: the stage of parameter math that ends it */
    TbStageContents **contents; /* by block id, and then by stage */
    int *group_order;           /* by node id: the index of its group in its block */
    TbBuffer **arrays;          /* by node id: where it goes for other kernels, once one has asked */
    TbBuffer **partials;        /* by node id: the tasks' parts of a result that crosses rows */
    TbBuffer **variables;
    const bool *needs_fp32; /* by node id: some use of it is not a bf16 matmul, which would round it anyway */
    TbPacks packs;
    int *last_pack;        /* by node id, as TbPack.previous */
    TbTrial *trial;        /* that is under way, or NULL */
    int *positions;        /* by node id; room for tb_place to work in */
    int *clusters;         /* by node id; likewise, for tb_set_of among tensors that meet elementwise */
    struct TbFacts *facts; /* by node id; all zero between kernels */
} TbPlanner;

/* Places are numbers along a line, and their kinds repeat.
 *
 *     place                       0           1          2           3           4
 *     a block's stages            parameters  rows       parameters  rows        parameters
 *     a row kernel's positions    once        forwards   once        backwards   once */
typedef struct {
    int modulus, residue;
} TbPlaces;

static inline bool tb_is_row_stage(int stage) { return stage % 2; }
static inline TbPlaces tb_stages_for(bool rows) { return (TbPlaces){2, rows}; }

/* That of the time pass at a position, or 0 if it runs once. */
static inline int tb_direction_at(int position) { return position > 0 && position % 2 ? 2 - position % 4 : 0; }
static inline TbPlaces tb_positions_for(bool timed, int direction) {
    return (TbPlaces){direction ? 4 : 2, direction < 0 ? 3 : timed};
}

/* The rows that its kernel works on, or NULL. */
static inline const TbDomain *tb_rows_of(const TbNode *node) {
    return tb_crosses_rows(node) ? tb_arg(node, 0)->domain : node->domain;
}

/* Whether it is arithmetic on single numbers, which any kernel of its block may do again. */
static inline bool tb_is_short_formula(const TbPlanner *planner, const TbNode *node) {
    return planner->fuse && node->op == TB_OP_MAP && tb_size(node) == 1 && !planner->long_formula[node->id];
}

/* The first stage that can read it. A sum over rows is finished in a stage after its own. */
static inline int tb_ready_stage(const TbPlanner *planner, const TbNode *node) {
    return planner->stage[node->id] + tb_crosses_rows(node) + planner->delay[node->id];
}

/* place.c: puts each group at the latest place that delays nothing, so that what a result needs is computed with it */
typedef struct {
    TbNodes nodes;
    TbPlaces suits;
    bool eager; /* it takes its earliest place instead */
    int least;  /* a place that it may not come before */
} TbUnit;
typedef TB_LIST(TbUnit) TbUnits;

/* How many places argument `index` must come before `node`, or -1 if it does not matter. */
typedef int TbGap(const TbPlanner *planner, const TbNode *node, int index);

/* `units` are in order of dependence. Fills `places` by node id, and gives the first even place that none exceeds. */
int tb_place(const TbPlanner *planner, TbUnits units, TbGap *gap, int *places);

int tb_earliest_place(const TbPlanner *planner, TbUnit unit, TbGap *gap, const int *places);

/* stages.c: cuts each block into stages, only where rows read a result that crosses rows */
void tb_assign_stages(TbPlanner *planner);

static inline TbStageContents *tb_contents(const TbPlanner *planner, const TbBlock *block, int stage) {
    return &planner->contents[block->id][stage];
}

/* acting.c: a *spare* product is one of a rollout that no action, and so no environment, waits for */
bool tb_has_spare_products(const TbBlock *block);
void tb_put_off_spare_products(TbPlanner *planner, const TbBlock *block, TbUnits units, TbGap *gap);

/* wide.c: gives a block's large weight gradients a kernel, and perhaps each of its layers */
bool tb_has_large_gradient(const TbBlock *block);
void tb_find_wide_kernels(TbPlanner *planner, const TbBlock *block, TbUnits units, TbGap *gap);
bool tb_recurs_through_matmul(const TbGroup *group);               /* and not through the environment */
bool tb_is_streamed(const TbPlanner *planner, const TbNode *node); /* its operands come straight from arrays */
bool tb_keeps_columns(const TbNode *view, int slice_width);

static inline int tb_most_ranges(const TbPlanner *planner, const TbBlock *block) {
    return block->entry == TB_ENTRY_TRAIN ? planner->most_ranks : 1;
}

#endif
