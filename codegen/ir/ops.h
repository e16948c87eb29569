/* The operations of the IR, and the facts about each that passes ask for. <tabula/maps.h> has the same for maps. */
#ifndef TABULA_IR_OPS_H
#define TABULA_IR_OPS_H

#include <stdbool.h>

#include <tabula/maps.h>

/* How a row kernel has an argument. */
typedef enum {
    TB_IN_LOOP,  /* as an expression, an element at a time */
    TB_AS_TILE,  /* whole, for the tile's rows, in the task's own memory */
    TB_AS_ARRAY, /* from the arena, as another kernel left it */
} TbArgReading;

enum { TB_MOST_READINGS = 4 };
typedef enum { TB_NO_GRADIENT, TB_TO_ALL, TB_TO_SECOND } TbGradientFlow; /* the arguments that are owed one */

typedef struct {
    const char *name;
    TbGradientFlow gradient;
    TbArgReading reads[TB_MOST_READINGS]; /* by argument. Any more are read in a loop */
    bool crosses_rows;                    /* its arguments have rows, and it has none */
    bool sets_axes;                       /* in some other way, its rows and steps are not those of its arguments */
    bool calls_environment;
    bool in_loops;    /* a fused loop can compute it from its arguments, as an expression */
    bool elementwise; /* element i needs only element i of any argument of its size */
    bool moves;       /* each element is an element of an argument, or 0 */
    bool multiplies;  /* matrices */
    bool needs_tiles; /* no kernel in registers has it */
} TbOpFacts;

/* X(NAME, name, STEP, facts...). STEP is the kind of step that computes it in a row kernel: see plan/step.h. In the
 * comments, the arguments are a, b, c... in order, and other words are fields of TbNode. */
/* clang-format off */
#define TB_OPS(X)                                                                                                      \
    X(CONST, const, LOOP)   /* `number` in every element */                                                            \
    X(IOTA, iota, LOOP)     /* each element's own flat index */                                                        \
    X(ROW, row, LOOP)       /* the row's index in its domain */                                                        \
    X(TIME, time, LOOP)     /* the step's index in its segment */                                                      \
    X(INDEX, index, LOOP)   /* the index of `loop`; I64 */                                                             \
    X(LOAD, load, READ)     /* `var` as it was when the block began */                                                 \
    /* `map` of arguments with the node's own shape */                                                                 \
    X(MAP, map, LOOP, .gradient = TB_TO_ALL, .in_loops = true, .elementwise = true)                                    \
    /* uniform in (0, 1): Philox of seed a, `stream`, counter b and time, row c, element d. As I32, from 0 to d - 1 */ \
    X(RANDOM, random, LOOP, .in_loops = true, .elementwise = true)                                                     \
    /* element i is element views[0](i) of a */                                                                        \
    X(VIEW, view, LOOP, .gradient = TB_TO_ALL, .in_loops = true, .moves = true)                                        \
    /* element i of argument k goes to views[k](i); parts are disjoint, and the rest is 0 */                           \
    X(JOIN, join, LOOP, .gradient = TB_TO_ALL, .moves = true)                                                          \
    /* `map` (ADD or MAX) over the middle axis of a, seen as [m, k, n] */                                              \
    X(REDUCE, reduce, REDUCE, .gradient = TB_TO_ALL)                                                                   \
    /* [m, n]: `map` (ADD or MAX) over the k taps of the `windows` of a. With b, over only the tap that b names for    \
     * each result, or for each pixel if they are transposed */                                                        \
    X(WINDOW_REDUCE, window_reduce, WINDOW_REDUCE, .gradient = TB_TO_ALL, .reads = {TB_AS_TILE, TB_AS_TILE},           \
      .needs_tiles = true)                                                                                             \
    /* [m, n]: the first of those taps that has the maximum */                                                         \
    X(WINDOW_ARGMAX, window_argmax, WINDOW_REDUCE, .reads = {TB_AS_TILE}, .needs_tiles = true)                         \
    /* running sums along the middle axis of a, seen as [m, k, n], from its end if `transposed[0]` */                  \
    X(PREFIX_SUM, prefix_sum, PREFIX_SUM, .gradient = TB_TO_ALL, .reads = {TB_AS_TILE}, .needs_tiles = true)           \
    /* [m, p, n]: along the middle axis of b, seen as [m, k, n], what the [m, p, n] a name; 0 if one names none */     \
    X(PICK, pick, PICK, .gradient = TB_TO_SECOND, .reads = {TB_AS_TILE, TB_AS_TILE}, .needs_tiles = true)              \
    /* [m, k, n]: zeros, to which each element of b is added where PICK would have taken it from */                    \
    X(UNPICK, unpick, UNPICK, .gradient = TB_TO_SECOND, .reads = {TB_AS_TILE, TB_AS_TILE}, .needs_tiles = true)        \
    /* [m, k] a, or its `windows`, times [k, n] b, each stored transposed if `transposed`; b has no rows */            \
    X(MATMUL, matmul, MATMUL, .gradient = TB_TO_ALL, .reads = {TB_AS_TILE, TB_AS_ARRAY}, .multiplies = true)           \
    /* `map` (ADD or MAX) of a over all rows and steps */                                                              \
    X(BATCH_REDUCE, batch_reduce, BATCH_REDUCE, .gradient = TB_TO_ALL, .crosses_rows = true)                           \
    /* `map` (ADD or MAX) of a over the k rows, m apart, of this one's environment. If n is above 1, a is the same in  \
     * each n of them, and counts once. It reads an array instead if tb_spans_tiles */                                 \
    X(AGENT_REDUCE, agent_reduce, AGENT_REDUCE, .gradient = TB_TO_ALL, .reads = {TB_AS_TILE}, .needs_tiles = true)     \
    /* [m, n]: the sum over rows, steps and k of [k, m] a, or its `windows`, times [k, n] b */                         \
    X(WEIGHT_GRAD, weight_grad, WEIGHT_GRAD, .gradient = TB_TO_ALL, .reads = {TB_AS_TILE, TB_AS_TILE},                 \
      .crosses_rows = true, .multiplies = true)                                                                        \
    /* [m, n]: row a(i) of [k, n] b, which has no rows; zeros if it has no such row */                                 \
    X(LOOKUP, lookup, LOOKUP, .gradient = TB_TO_SECOND, .reads = {TB_AS_TILE, TB_AS_ARRAY}, .needs_tiles = true)       \
    /* [m, n]: over rows, steps and k, row i of [k, n] b is added to any row a(i) */                                   \
    X(SCATTER_ADD, scatter_add, SCATTER_ADD, .gradient = TB_TO_SECOND, .reads = {TB_AS_TILE, TB_AS_TILE},              \
      .crosses_rows = true, .needs_tiles = true)                                                                       \
    X(TOTAL, total, COMBINE) /* a, which crosses rows, over all the parts of a minibatch, after their loop */          \
    /* b at the step before (`direction` 1) or after (-1); the edge a where there is none */                           \
    X(SHIFT, shift, SCAN, .gradient = TB_TO_ALL, .elementwise = true, .moves = true)                                   \
    /* [k, n]: b at the last k steps, the oldest first. The edge a, [k - 1, n], has those before the first step */    \
    X(HISTORY, history, LOOP, .gradient = TB_TO_SECOND, .moves = true, .needs_tiles = true)                            \
    /* [n]: the sum of the parts of [k, n] a, at this step and later ones, in which a HISTORY would have this step */  \
    X(FOLD, fold, REDUCE, .gradient = TB_TO_ALL, .needs_tiles = true)                                                  \
    /* a at the last step */                                                                                           \
    X(LAST, last, LOOP, .sets_axes = true, .elementwise = true, .moves = true)                                         \
    /* the parent's row for each row of minibatch c, or another TbSampleFact, by seed a, `stream` and counter b; and   \
     * if given, by the priorities d of the parent's rows, or without rows by how many of each `n` are filled */       \
    X(SHUFFLE, shuffle, SHUFFLE, .reads = {[3] = TB_AS_ARRAY}, .sets_axes = true)                                      \
    /* a, to be stored in row b of a variable or in entry b of a table, by `map`; or nowhere if b is negative */       \
    X(SCATTER, scatter, WRITE, .reads = {TB_AS_TILE, TB_AS_TILE}, .moves = true, .needs_tiles = true)                  \
    /* part a of the table `var`, which is cut into parts of the node's size; zeros if it has no such part */          \
    X(TAKE, take, READ, .reads = {TB_AS_TILE}, .needs_tiles = true)                                                    \
    /* row b of a, which lives in the parent domain */                                                                 \
    X(GATHER, gather, READ, .reads = {TB_AS_ARRAY, TB_AS_TILE}, .sets_axes = true, .moves = true)                      \
    /* b where a is set, else 0; nodes guarded by a need not run where it is clear */                                  \
    X(GUARD, guard, LOOP, .elementwise = true)                                                                         \
    /* a TbSight of the environment in `var`, after b, at counter a. With c, the episode may be over, and c says where \
     * the observation is used */                                                                                      \
    X(OBSERVE, observe, OBSERVE, .reads = {[1] = TB_AS_TILE, TB_AS_TILE}, .calls_environment = true)                   \
    /* steps it with action c, after d, and gives tb_env_step's result. a and b are as in RANDOM */                    \
    X(STEP, step, STEP, .reads = {[2] = TB_AS_TILE, TB_AS_TILE}, .calls_environment = true)                            \
    /* resets it where c is set, after d, and gives c. Likewise */                                                     \
    X(RESET, reset, RESET, .reads = {[2] = TB_AS_TILE, TB_AS_TILE}, .calls_environment = true)
/* clang-format on */

#define TB_OP_ENUM(NAME, ...) TB_OP_##NAME,
typedef enum { TB_OPS(TB_OP_ENUM) TB_OP_COUNT } TbOp;

extern const TbOpFacts tb_ops[TB_OP_COUNT];

#endif
