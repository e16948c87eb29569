/* A plan: the kernels that run a graph on one class of machine, with their loops, barriers and memory.
 *
 * A row kernel takes a tile of rows through sections. A section is a sweep over time, forwards or backwards, or runs
 * once between sweeps. A tile's values are laid out as [feature][row]; what a later section needs of every step is kept
 * as [step][feature][row]. Weight gradients are left for a last section, where each is one matmul over all the steps.
 * Between kernels, values are plain [row][step][feature] arrays.
 *
 * A tile's lanes are rows, at one step. When all its recurrences are elementwise they may instead run along time: the
 * tile is one segment, a sweep takes a chunk of steps at once, and only the recurrences themselves go step by step.
 * Such a sweep keeps nothing but the carries between chunks, and a later one computes again what it needs.
 *
 * A column kernel is such a kernel for one layer of a wide network. Its values are stripes of `period` features that
 * never mix columns, so a task takes only some columns of each stripe, and its tiles hold a panel of those.
 *
 * With environments on the host, a rollout's kernel pauses at each step, and the next launch goes on from there. What
 * a tile needs across the pause is in its slow memory, which is then its own.
 *
 * A tensor kernel does the math that has no rows. Its sections are independent jobs, and each task runs one of them,
 * or one piece of a job that is too large for a task.
 *
 * A section is a list of steps by rising level. Steps of one level are independent, and a barrier ends each level. */
#ifndef TABULA_PLAN_PLAN_H
#define TABULA_PLAN_PLAN_H

#include "ir/ir.h"

/* A class of devices that share a plan. */
typedef struct {
    TbTarget target;
    TbPrecision precision;
    int min_arch;
    size_t fast_bytes; /* the shared memory that a block may have */
    int ranks;         /* if more than 1, the plan is for exactly so many devices */
} TbMachine;

typedef enum {
    TB_IN_ARENA,
    TB_IN_FAST, /* a task's shared memory; on a CPU, the part of its workspace that stays in cache */
    TB_IN_SLOW, /* a task's workspace */
} TbSpace;

typedef struct {
    const char *label;
    TbSpace space;
    TbDtype dtype;
    const TbVar *var;   /* if it is a variable's row */
    const TbNode *node; /* if it is that node's array */
    int row;            /* of the plan, if it is scratch in the arena */
    int rank;           /* in the arena; a tile's buffer has only `features` */
    int64_t shape[TB_ROW_RANK];
    int features;
    int pitch;   /* its features, with padding */
    bool halved; /* it is an array of bf16, two to a word of `shape` */
    bool split;  /* it has bf16 features and then their low bits, so that a reader can take either precision */
    bool read_rounded, read_exactly;
    const TbDomain *domain; /* of an array with rows */
    bool flat;              /* it is a task's own, but not a tile: `bytes` is given */
    bool timed;             /* it takes a new value at each step of `section` */
    bool per_step;          /* and keeps them all */
    bool carries;           /* it passes a value from each step of one sweep to the next */
    int section;
    const void *job; /* the one section that touches it, or the plan if there are several */
    bool divided;    /* the arena has only this rank's share of it, among the machine's ranks */
    size_t bytes, offset;
    int first, last; /* when it is in use, counted from 1: in launches for the arena, and in levels for a tile */
} TbBuffer;

typedef TB_LIST(TbBuffer *) TbBuffers;

/* One line of a loop's body: `node` at the loop's index, computed from earlier terms or read from `buffer`. */
typedef struct TbTerm {
    const TbNode *node;
    struct TbTerm *args[4];
    TbBuffer *buffer;
    const TbView *view;      /* between the loop's index and the buffer's, or an IOTA's; NULL when they are the same */
    bool varies;             /* with the loop's index */
    const char *name, *quad; /* the printer's */
} TbTerm;

typedef struct {
    TbTerm *term;
    TbBuffer *buffer;
    const TbView *view;
    TbMap combine; /* COPY, or how it joins what the buffer holds */
} TbOutput;

/* X(NAME, name). `in` and `out` are the step's buffers, and `node` gives sizes. */
#define TB_STEPS(X)                                                                                                 \
    X(LOOP, loop)         /* terms and outputs, for each of `size` elements */                                      \
    X(REDUCE, reduce)     /* the same, and out = the node's reduction of the term in scalars[0] */                  \
    X(SCAN, scan)         /* the same, step by step along the lanes, for the time loop that `node` is in */         \
    X(EDGE, edge)         /* the first of the carries in out = tile in[0] */                                        \
    X(FETCH, fetch)       /* out, in fast memory = packed weights or the tile's environments, in[0] */              \
    X(RETURN, return )    /* the tile's environments in out = in[0] */                                              \
    X(FLUSH, flush)       /* the task's part of out = what CONTRACT steps have summed for it in registers */        \
    X(READ, read)         /* tile out = array in[0], at the rows in tile in[1] if there is one */                   \
    X(WRITE, write)       /* array out = tile in[0], likewise */                                                    \
    X(PACK, pack)         /* out = matrix in[0], arranged for the MATMUL of a row kernel */                         \
    X(MATMUL, matmul)     /* out = in[0] times in[1] */                                                             \
    X(CONTRACT, contract) /* the task's part of out gains the product of in[0] and in[1] over the tile's steps */   \
    X(LOOKUP, lookup)     /* out = the rows of matrix in[1] that tile in[0] names */                                \
    X(DEPOSIT, deposit)   /* the task's part of out gains in[1], in the rows that in[0] names */                    \
    X(STREAM, stream)     /* a column kernel's registers = its samples of array in[0] times its columns of in[1] */ \
    X(TAKE, take)         /* tile out = its panel of what STREAM left in registers */                               \
    X(GRADIENT, gradient) /* the parts in out = array in[0] times array in[1], over a piece of the samples each */  \
    X(ACROSS, across)     /* the task's part of out gains the reduction of in[0] over the tile's rows */            \
    X(COMBINE, combine)   /* out = the reduction of the tasks' parts in in[0], or what ranks left in in[1] */       \
    X(SUBTOTAL, subtotal) /* out, from `place` on = the same for this rank's tasks alone */                         \
    X(SHUFFLE, shuffle)   /* out = the minibatch's rows, by scalars and any priorities in[0] */                     \
    X(OBSERVE, observe)   /* out = what the node sees of environments in[0]; in[1] is its argument c */             \
    X(STEP, step)         /* out = the outcome of actions in[1] in environments in[0] */                            \
    X(SEND, send)         /* the first half of a STEP that pauses, which only the printer makes */                  \
    X(RESET, reset)       /* resets environments in[0] where in[1] is set; out = in[1] */

#define TB_STEP_ENUM(NAME, name) TB_STEP_##NAME,
typedef enum { TB_STEPS(TB_STEP_ENUM) } TbStepKind;

/* One shift of a SCAN. `slots` has its value at each boundary between chunks, and at both ends. */
typedef struct {
    TbTerm *shift, *source;
    TbBuffer *slots;
} TbCarry;

typedef struct {
    TbStepKind kind;
    const TbNode *node;
    int size, level;
    TB_LIST(TbTerm *) terms; /* each after its arguments */
    TB_LIST(TbOutput) outputs;
    TB_LIST(TbCarry) carries;
    TbTerm *scalars[3];
    bool turned;  /* of a MATMUL: in[1] was packed for the transposed product */
    bool rounded; /* it needs its arrays only in bf16 */
    TbBuffer *in[2], *out;
    TbBuffer *staging; /* fast memory that its operands pass through */
    TbBuffer *guard;   /* it is skipped in a tile where no row has this set */
    int piece;         /* in a tensor kernel: how much of `size` one task takes */
    int slice;   /* of a REDUCE over many tasks: the terms of each part in `out`. `piece` counts the parts' results */
    bool tiled;  /* of a GPU's tensor MATMUL: `size` counts the tiles of its result, not the rows */
    bool wanted; /* of a tensor MATMUL: a later stage reads its result */
    int shares, place;     /* of a sum that up to `shares` ranks exchange: where it is in their message, in floats */
    const TbNode *product; /* of a LOOP that finishes the tiles of this MATMUL, while they are in fast memory */
} TbStep;

typedef TB_LIST(TbStep *) TbSteps;

typedef enum { TB_FOR_EACH_TILE, TB_BEFORE_TILES, TB_AFTER_TILES, TB_BEFORE_PANELS } TbScope;

typedef struct {
    TbScope scope;
    int direction; /* 1 or -1 for a sweep, and 0 to run once */
    int length;    /* the steps that a sweep covers, from its own end of the tile */
    TbSteps steps;
    int tasks; /* of a job */
} TbSection;

/* A TbExchange, before buffers have their places. A gather is of the whole buffer. */
typedef struct {
    TbExchangeKind kind;
    TbBuffer *buffer;
    size_t offset, bytes;
    int fewest_ranks;
} TbPassed;

typedef struct {
    const char *name;
    const char *reason; /* why it is not part of the kernel before it */
    const TbBlock *block;
    const TbDomain *domain; /* NULL for a tensor kernel */
    TB_LIST(TbSection *) sections;
    int tasks, threads;
    bool along_time;
    int rows;        /* of a tile: 1 along time, and otherwise its lanes, or as many as hold whole environments */
    int lanes, span; /* a tile is `span` steps of those rows */
    int tiles, tiles_per_task;   /* a task takes its tiles in order, and sums across them */
    int period;                  /* of a column kernel, and otherwise 0 */
    int samples, columns, panel; /* that its task has registers for, and the columns of a stripe in a tile */
    int shares;                  /* as in TbKernel. Each share of the rows begins a new tile, and a new task */
    bool subtotals;
    TB_LIST(TbPassed) exchanges;
    size_t fast_bytes, slow_bytes;
    const TbStep *pause; /* the STEP of environments on the host, at which one launch ends and the next goes on */
    TbBuffer *workspace; /* the slow memory: of each block on a GPU, or with a pause of each tile on any machine */
    double flops, bytes;
    double sample_bytes; /* the part of `bytes` that grows with the batch, for each row and step */
} TbKernelPlan;

typedef struct {
    TbMachine machine;
    TB_LIST(TbKernelPlan *) kernels; /* in the order of their first launch */
    TB_LIST(TbLaunch) launches[TB_ENTRY_COUNT];
    TB_LIST(TbRow) rows;
    size_t arena_bytes, workspace_bytes;
} TbMachinePlan;

/* The graph has been through tb_find_loops. Without `fuse`, each node or time loop gets a kernel of its own. */
TbMachinePlan *tb_plan(const TbGraph *graph, TbMachine machine, bool fuse);

/* The most ranks that can share a run. */
int tb_most_ranks(const TbGraph *graph);

const char *tb_machine_name(TbMachine machine);
size_t tb_most_fast_bytes(const TbMachinePlan *plan);

typedef TB_LIST(const TbMachinePlan *) TbMachinePlans;

typedef struct {
    TbBuffers reads, writes;
} TbAccess;

static inline bool tb_multiplies(const TbStep *step) {
    return step->kind == TB_STEP_MATMUL || step->kind == TB_STEP_CONTRACT || step->kind == TB_STEP_STREAM ||
           step->kind == TB_STEP_GRADIENT;
}

TbAccess tb_step_access(const TbStep *step);
TbBuffers tb_step_buffers(const TbStep *step);
bool tb_has_buffer(TbBuffers buffers, const TbBuffer *buffer);
bool tb_conflict(TbAccess a, TbAccess b);                /* whether their order matters */
TbBuffers tb_kernel_buffers(const TbKernelPlan *kernel); /* each once, in order of first use */

/* Exits through tb_bug if a step reads scratch that nothing wrote, or two steps of one level conflict. */
void tb_check_plan(const TbMachinePlan *plan);

/* A kernel's spec lines, shape and cost, a fact a line, each line begun by `prefix`. */
void tb_describe_kernel(TbText *out, const TbKernelPlan *kernel, TbTarget target, const char *prefix);
void tb_print_plan(TbText *out, const TbMachinePlan *plan);

#endif
