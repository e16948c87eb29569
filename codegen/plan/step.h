/* The steps that kernels are made of. */
#ifndef TABULA_PLAN_STEP_H
#define TABULA_PLAN_STEP_H

#include "buffer.h"

/* One line of a loop's body: `node` at the loop's index, computed from earlier expressions or read from `buffer`. */
typedef struct TbExpr {
    const TbNode *node;
    struct TbExpr *args[4];
    TbBuffer *buffer;
    const TbView *view;      /* between the loop's index and the buffer's, or an IOTA's; NULL when they are the same */
    struct TbExpr *twin;     /* what stands for it in a step that is being copied or merged */
    bool varies;             /* with the loop's index */
    const char *name, *quad; /* the printer's */
    int uses;                /* in its step, for a pass that counts them */
} TbExpr;

typedef struct {
    TbExpr *expr;
    TbBuffer *buffer;
    const TbView *view;
    TbMap combine; /* COPY, or how it joins what the buffer holds */
} TbOutput;

/* How a GPU's block takes a product of tensors, as in <tabula/cuda/product.h>. */
typedef struct {
    int down, across;  /* its warps, over a tile of the result */
    int tall, wide;    /* each warp's blocks of 16 x 8 */
    int chunk, stages; /* the terms that it takes at a time, and how many such chunks its staging holds */
} TbWarps;

/* X(NAME, name). `in` and `out` are the step's buffers, and `node` gives sizes. */
/* clang-format off */
#define TB_STEPS(X)                                                                                                    \
    X(LOOP, loop)                 /* `exprs` and outputs, for each of `size` elements */                               \
    X(REDUCE, reduce)             /* the same, and out = the node's reduction of scalars[0] */                         \
    X(SCAN, scan)                 /* the same, step by step along the lanes, for the time loop that `node` is in */    \
    X(WINDOW_REDUCE, window_reduce) /* tile out = each window of in[0] reduced, by any choices in in[1] */             \
    X(PREFIX_SUM, prefix_sum)     /* tile out = the running sums of in[0] */                                           \
    X(PICK, pick)                 /* out = the elements of in[1] that in[0] names, in tiles or without rows */         \
    X(UNPICK, unpick)             /* out = 0, plus in[1] at those places */                                            \
    X(AGENT_REDUCE, agent_reduce) /* tile out = the reduction over each environment of in[0], a tile or an array */    \
    X(EDGE, edge)                 /* the first of the carries in out = tile in[0] */                                   \
    X(PAST, past)                 /* the start of the tape out = array in[0], at the row in tile in[1] if any */       \
    X(FETCH, fetch)               /* out, in shared memory = packed weights or the tile's environments, in[0] */       \
    X(RETURN, return)             /* the tile's environments in out = in[0] */                                         \
    X(FLUSH, flush)               /* the task's part of out = what WEIGHT_GRAD steps have summed in registers */       \
    X(READ, read)                 /* tile out = array in[0], at the rows in tile in[1] if there is one */              \
    X(WRITE, write)               /* array out = tile in[0], likewise */                                               \
    X(PACK, pack)                 /* out = matrix in[0], arranged for the MATMUL of a row kernel */                    \
    X(MATMUL, matmul)             /* out = in[0] times in[1] */                                                        \
    X(WEIGHT_GRAD, weight_grad)   /* the task's part of out gains in[0] times in[1], over the tile's steps */          \
    X(LOOKUP, lookup)             /* out = the rows of matrix in[1] that tile in[0] names */                           \
    X(SCATTER_ADD, scatter_add)   /* the task's part of out gains in[1], in the rows that in[0] names */               \
    X(GRADIENT, gradient)         /* each part in out = array in[0] times array in[1], over a piece of the samples */  \
    X(BATCH_REDUCE, batch_reduce) /* the task's part of out gains the reduction of in[0] over the tile's rows */       \
    X(COMBINE, combine)           /* out = the reduction of the tasks' parts in in[0], or what ranks left in in[1] */  \
    X(PARTIAL_SUM, partial_sum)   /* out, from `place` on = the same for this rank's tasks alone */                    \
    X(AWAIT, await)               /* waits until `size` tasks of its launch have ended, by the counters in in[0] */    \
    X(SHUFFLE, shuffle)           /* out = the minibatch's rows, by scalars and any priorities in[0] */                \
    X(OBSERVE, observe)           /* out = what the node sees of environments in[0]; in[1] is its argument c */        \
    X(STEP, step)                 /* out = the outcome of actions in[1] in environments in[0] */                       \
    X(SEND, send)                 /* the first half of a STEP that pauses, which only the printer makes */             \
    X(RESET, reset)               /* resets environments in[0] where in[1] is set; out = in[1] */
/* clang-format on */

#define TB_STEP_ENUM(NAME, name) TB_STEP_##NAME,
typedef enum { TB_STEPS(TB_STEP_ENUM) } TbStepKind;

/* What computes the node in a row kernel. */
static inline TbStepKind tb_step_kind(const TbNode *node) {
#define TB_STEP_OF_OP(NAME, name, STEP, ...) TB_STEP_##STEP,
    static const TbStepKind kinds[] = {TB_OPS(TB_STEP_OF_OP)};
    return kinds[node->op];
}

/* One shift of a SCAN. `slots` has its value at each boundary between chunks, and at both ends. */
typedef struct {
    TbExpr *shift, *source;
    TbBuffer *slots;
} TbCarry;

typedef struct {
    TbStepKind kind;
    const TbNode *node;
    int size, level;
    TB_LIST(TbExpr *) exprs; /* each after its arguments */
    TB_LIST(TbOutput) outputs;
    TB_LIST(TbCarry) carries;
    TbExpr *scalars[3];
    bool transposed; /* of a MATMUL: in[1] was packed for the transposed product */
    bool unpacked;   /* or it is the matrix itself */
    bool rounded;    /* it needs its arrays only in bf16 */
    TbBuffer *in[2], *out;
    TbBuffer *staging; /* shared memory that its operands pass through */
    TbBuffer *guard;   /* it is skipped in a tile where no row has this set */
    bool row_major;    /* of a LOOP or a SCAN: it takes the lanes one by one, with features in a vector */
    bool all_steps;    /* of a WRITE after the time passes: in[0] has kept every step */
    bool at_end;       /* it is skipped at all steps but the last */
    int piece;         /* in a parameter kernel: how much of `size` one task takes */
    int part_terms;    /* of a REDUCE over many tasks, in each part in `out`. Several results go by `piece` */
    int tall, wide;    /* of a GRADIENT: the tile of its result that a task sums */
    int ranges, place; /* of a sum that up to `ranges` ranks exchange: where it is in their message, in floats */

    /* A GPU's parameter MATMUL has `exprs` and outputs in place of `out`, one of them the product itself. Its `size`
     * and `piece` count tiles. */
    TbWarps warps;
} TbStep;

typedef TB_LIST(TbStep *) TbSteps;

/* Whether all of a task's threads reduce a tensor, or their piece of it, to one number. */
static inline bool tb_is_total(const TbStep *step) { return step->kind == TB_STEP_REDUCE && tb_size(step->node) == 1; }

/* Whether all that a row-major loop writes is the same in every lane. */
static inline bool tb_takes_one_lane(const TbStep *step) {
    return !step->carries.count && !TB_ANY(output, step->outputs, output.buffer->layout.lane_pitch > 1);
}

static inline bool tb_folds(const TbStep *step) { return step->kind == TB_STEP_REDUCE && step->node->op == TB_OP_FOLD; }

/* Whether it finds a minibatch's rows by a permutation, which a CPU does for a vector of rows at once. */
static inline bool tb_permutes(const TbStep *step) {
    return step->kind == TB_STEP_SHUFFLE && step->node->k == TB_SAMPLE_INDEX && (!step->in[0] || step->node->n);
}

/* Whether it finishes a sum over rows, and not a long reduction of parameter math. */
static inline bool tb_combines_rows(const TbStep *step) {
    return step->kind == TB_STEP_COMBINE && step->node->op != TB_OP_REDUCE;
}

static inline TbExpr *tb_add_expr(TbStep *step, TbExpr expr) {
    TB_PUSH(step->exprs, TB_COPY(expr));
    return step->exprs.items[step->exprs.count - 1];
}

/* Whether a loop meets the buffer's elements in their own order. */
static inline bool tb_in_order(const TbView *view, const TbBuffer *buffer) {
    return !view || (buffer && tb_view_is_identity(view, buffer->features));
}

#endif
