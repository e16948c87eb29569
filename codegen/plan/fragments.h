/* A row kernel whose values are in registers.
 *
 * A tensor is cut into slices: one feature each if it is narrow, and otherwise the equal parts that meet elementwise,
 * as a cell's gates do. A slice is a value in a register layout, so slicing and joining move nothing.
 *
 * A task takes each tile through passes, and a pass takes a step, or a chunk of steps, at a time. A pass is a list of
 * phases with a barrier between them, a phase has a region for each layout that works in it, and a region is a list
 * of instructions. Values pass from thread to thread only through cells of shared memory, and only across a barrier. */
#ifndef TABULA_PLAN_FRAGMENTS_H
#define TABULA_PLAN_FRAGMENTS_H

#include "plan.h"
#include "target/fragment.h"

/* The choices that such a kernel has, beside its lanes, their axis and whether its weights are resident. */
typedef struct {
    int warps;      /* 0 for a kernel of tiles: see tb_is_in_registers */
    int groups;     /* the warps lie so many across the lanes, and the rest down the features */
    int width;      /* the most tiles of 8 features that a warp has of a slice at once */
    int rows;       /* of a tile, if they are fewer than its lanes so that there are more tiles; otherwise 0 */
    int recomputed; /* the quarters of the forward pass whose activations the backward pass computes again */
    bool ahead;     /* a step reads the next one's arrays */
} TbFragmentTiling;

typedef struct TbInstruction TbInstruction;
typedef struct TbOperation TbOperation;
typedef TB_LIST(TbOperation *) TbOperations;

typedef enum {
    TB_CELL_OWN,     /* a value that each thread keeps for itself */
    TB_CELL_TILE,    /* floats, as [feature][lane] */
    TB_CELL_OPERAND, /* bf16, as [lane][feature], for products */
    TB_CELL_SCALAR,
    TB_CELL_SUMS,    /* of a reduction over samples */
    TB_CELL_CARRIES, /* a recurrence's state between chunks */
    TB_CELL_SAMPLES, /* what a minibatch's draw says of the rows of the next few tiles */
    TB_CELL_WEIGHTS,
    TB_CELL_STATIONARY, /* a warp's part of them, for one pass */
    TB_CELL_COLUMNS,    /* a task's part of them, for a stream */
    TB_CELL_ENVIRONMENTS,
    TB_CELL_STAGING, /* that one instruction passes its data through */
    TB_CELL_RING,    /* that streams do */
} TbCellKind;

enum { TB_CELL_ALIGN = 16 };

/* Memory that a task uses. */
typedef struct {
    TbCellKind kind;
    TbMemorySpace home;
    const char *label;
    const TbNode *node;
    const TbRegisterLayout *layout; /* of a thread's own, or of what is summed */
    int slice_width, slices;        /* of an operand; sums have slices too */
    int steps;                      /* that it keeps a value of each of, or 0 */
    int slots;                      /* that it takes, if it is in registers */
    bool bf16;                      /* in memory, a thread's own is bf16 */
    bool summed;                    /* a weight gradient sums over its lanes */
    bool changes;                   /* it is written again after it is read */
    TbBuffer *buffer;               /* what it is a copy of, or the priorities of a draw */
    TbOperations writers;           /* or of weights, the product that they are arranged for */
    size_t bytes, offset;
    int first, last; /* the phases that use it, counted through the kernel from 1 */
    int visits;      /* the instructions that use it */
} TbCell;

/* X(NAME, name, whether it is done for its effect). Arguments are values in the operation's own layout. */
#define TB_OPERATIONS(X)                                                                                          \
    X(CONST, const, false)         /* `number` */                                                                 \
    X(MAP, map, false)             /* `map` of the arguments */                                                   \
    X(POSITION, position, false)   /* the row or the step, as `node` says */                                      \
    X(RANDOM, random, false)       /* `node`, from the step, the row and the element */                           \
    X(PARAMETER, parameter, false) /* elements of `buffer` or the scalar from[0], or their indices */             \
    X(SAMPLE, sample, false)       /* the row's entry in from[0] */                                               \
    X(READ, read, false)           /* array `buffer`, at the rows in from[0] if there is one */                   \
    X(LOAD, load, false)           /* features of tile from[0]; each a reduction of `terms`, if there are any */  \
    X(RESTORE, restore, false)     /* own cell from[0] */                                                         \
    X(MULTIPLY, multiply, false)   /* any arguments + operand from[0] times weights from[1], by slice */          \
    X(STREAM, stream, false)       /* the same for `array`, through from[2]; so is `buffer`, unless in from[1] */ \
    X(TAKE, take, false)           /* a slice of that */                                                          \
    X(SCAN, scan, false)           /* shift `node`, from its edge and its loop's `inputs`, with carries `to` */   \
    X(DEMAND, demand, true)        /* nothing, but that its argument is computed as early as it can be */         \
    X(STORE, store, true)          /* features of a tile, or a scalar */                                          \
    X(REDUCE, reduce, true)        /* a feature of a tile for each warp */                                        \
    X(PACK, pack, true)            /* a slice of an operand, or all the features of a narrow one */               \
    X(SAVE, save, true)            /* an own cell */                                                              \
    X(WRITE, write, true)          /* array `buffer` */                                                           \
    X(SUM, sum, true)              /* adds the samples to sums */                                                 \
    X(OUTER, outer, true)          /* adds the product of operands from[0] and from[1] to an own cell */          \
    X(FLUSH, flush, true)          /* the task's part of `buffer`, from sums or such a cell */                    \
    X(FILL, fill, true)            /* with `number` */                                                            \
    X(FETCH, fetch, true)          /* an operand or the environments, from `buffer` */                            \
    X(RETURN, return, true)        /* the reverse */                                                              \
    X(CALL, call, true)            /* `node`, on environments from[1] with tile from[0], through any from[2] */   \
    X(VOTE, vote, true)            /* whether any lane meets the condition `node` */

#define TB_OPERATION_ENUM(NAME, name, effect) TB_DO_##NAME,
typedef enum { TB_OPERATIONS(TB_OPERATION_ENUM) } TbOperationKind;

/* As in <tabula/cuda/fragment_scan.h>. */
typedef enum { TB_FORGETS, TB_AFFINE, TB_GENERAL } TbRecurrence;

/* A node of a pass's graph. One without an effect becomes an instruction only where it is needed, perhaps again. */
struct TbOperation {
    TbOperationKind kind;
    const TbNode *node, *guard;
    const TbRegisterLayout *layout;
    int pass, slice;
    TbOperations args, after, results;
    TbCell *from[3], *to;
    TbBuffer *buffer, *array;
    TB_LIST(const TbView *) views; /* that lead from a feature of `node` to one of memory, in order */
    TbMap map;
    double number;
    int terms, stride; /* of a reduction; a stream has `terms` in a stage */
    int stages;        /* of a stream; or the parts that an observation is made in */
    bool rounded;      /* it needs its array only in bf16 */
    TbNodes inputs;
    TbRecurrence recurrence;
    bool passes_on;  /* a scan writes its carries */
    bool noise;      /* it depends on random numbers alone */
    bool scanned;    /* it depends on a scan */
    bool anchor;     /* it is never computed again */
    bool transposed; /* its weights were packed for the transposed product */
    TbCell *saved;
    int ahead; /* a read is for the next step in this direction, or for the first if its pass has no steps */

    int uses, due;           /* the first phase with an effect that needs it */
    bool tested;             /* it is compared with a constant */
    int visit, major, minor; /* its earliest phase; guarded ones come after phase `major`, and count by `minor` */
    TbInstruction *latest;
};

typedef struct TbRegion TbRegion;

struct TbInstruction {
    const TbOperation *operation;
    TB_LIST(TbInstruction *) args;  /* NULL for a constant that is written in place */
    TB_LIST(TbInstruction *) after; /* what else must come first */
    TbRegion *region;
    int place;                      /* counted through the kernel */
    TB_LIST(TbInstruction *) users; /* in order */
    TbCell *cell;                   /* where it waits, if another region uses it */
    const char *name;               /* the printer's */
};
typedef TB_LIST(TbInstruction *) TbInstructions;

struct TbRegion {
    const TbRegisterLayout *layout;
    const TbNode *guard;
    int phase;
    TbInstructions instructions;
};

typedef struct {
    const TbNode *guard; /* it is skipped in a tile where no lane has this set */
    int number;
    bool same_warp; /* only the first warp works in it and in the phase before, so the others need not wait between */
    TB_LIST(TbRegion *) regions;
} TbBarrierPhase;

typedef struct {
    TbScope scope;
    int direction, steps; /* 0 and 1 to run once */
    TbOperations operations;
    TB_LIST(TbBarrierPhase *) phases;
    bool wraps;                 /* a barrier must come between its steps */
    const TbInstruction *opens; /* its first stream, whose copies start before its phases */
} TbPass;

/* What one task does in one tile, or once for all its tiles. Counts are of warp instructions, over all its warps. */
typedef struct {
    double instructions;    /* all of them */
    double products;        /* mma.m16n8k16 */
    double special;         /* on the special function units */
    double wavefronts;      /* of shared memory */
    double cached_bytes;    /* through the second-level cache */
    double workspace_bytes; /* the part of those that is for values kept in the workspace */
    double barriers;
    double cycles; /* that the task takes with a multiprocessor to itself, latencies included */
} TbWork;

typedef struct TbFragmentKernel {
    TbBlockShape block;
    TB_LIST(const TbRegisterLayout *) layouts;
    TB_LIST(TbCell *) cells;
    TB_LIST(TbPass *) passes;
    TB_LIST(TbExpr) integers; /* that it needs, each after its arguments */
    bool half_empty;          /* a fragment's lower eight rows never have a sample, so they take no registers */
    int sampled_tiles;        /* that one draw serves */
    TbWork each_tile, once;
    int registers; /* of a thread, by estimate */
} TbFragmentKernel;

static inline bool tb_is_product(const TbOperation *operation) {
    return operation->kind == TB_DO_MULTIPLY || operation->kind == TB_DO_STREAM;
}

/* As in <tabula/cuda/fragment_stream.h>. */
static inline int tb_streamed_columns(const TbOperation *stream) {
    return stream->results.count * tb_own_features(stream->layout);
}
static inline int tb_stage_bytes(TbBlockShape block, const TbOperation *stream) {
    int weights = stream->from[1] ? 0 : 2 * tb_streamed_columns(stream) * stream->terms;
    return block.groups * block.chunk * (2 * stream->terms + 16) + weights;
}

bool tb_has_effect(const TbOperation *operation);

/* The instructions of a pass, in order. */
TbInstructions tb_pass_instructions(const TbPass *pass);

/* fragment_cost.c: fills in the work */
void tb_count_fragment_work(TbKernelPlan *plan, const TbTarget *target);

void tb_print_fragments(TbText *out, const TbFragmentKernel *kernel);

#endif
