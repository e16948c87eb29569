/* The operations of the IR, and the facts about each. */
#ifndef TABULA_IR_OPS_H
#define TABULA_IR_OPS_H

#include <tabula/maps.h>

/* X(NAME, name). Arguments are a, b, c... in order; other words are fields of TbNode. */
#define TB_OPS(X)                                                                                                      \
    X(CONST, const)   /* `number` in every element */                                                                  \
    X(IOTA, iota)     /* each element's own flat index */                                                              \
    X(ROW, row)       /* the row's index in its domain */                                                              \
    X(TIME, time)     /* the step's index in its segment */                                                            \
    X(INDEX, index)   /* the index of `loop`; I64 */                                                                   \
    X(LOAD, load)     /* `var` as it was when the block began */                                                       \
    X(MAP, map)       /* `map` of arguments with the node's own shape */                                               \
    X(RANDOM, random) /* uniform in (0, 1): Philox of seed a, `stream`, counter b and time, row c, element d */        \
    X(VIEW, view)     /* element i is element views[0](i) of a */                                                      \
    X(JOIN, join)     /* element i of argument k goes to views[k](i); parts are disjoint, and the rest is 0 */         \
    X(REDUCE, reduce) /* `map` (ADD or MAX) over the middle axis of a, seen as [m, k, n] */                            \
    X(MATMUL, matmul) /* [m, k] a times [k, n] b, each stored transposed if `transposed`; b has no rows */             \
    X(BATCH_REDUCE, batch_reduce) /* `map` (ADD or MAX) of a over all rows and steps */                                \
    X(WEIGHT_GRAD, weight_grad)   /* [m, n]: the sum over rows, steps and k of [k, m] a times [k, n] b */              \
    X(LOOKUP, lookup)             /* [m, n]: row a(i) of [k, n] b, which has no rows; zeros if it has no such row */   \
    X(SCATTER_ADD, scatter_add)   /* [m, n]: over rows, steps and k, row i of [k, n] b is added to any row a(i) */     \
    X(TOTAL, total)     /* a, one of the three that cross rows, over all the parts of a minibatch, after their loop */ \
    X(SHIFT, shift)     /* b at the step before (`direction` 1) or after (-1); the edge a where there is none */       \
    X(LAST, last)       /* a at the last step */                                                                       \
    X(SHUFFLE, shuffle) /* the parent's row for each row of minibatch c, by seed a, `stream` and counter b */          \
    /* and, if given, the priorities d of the parent's rows, or without rows how many of each `n` are filled. `k` may  \
     * ask for another fact */                                                                                         \
    X(SCATTER, scatter) /* a, to be stored in row b of a variable, or nowhere if b is negative */                      \
    X(GATHER, gather)   /* row b of a, which lives in the parent domain */                                             \
    X(GUARD, guard)     /* b where a is set, else 0; nodes guarded by a need not run where it is clear */              \
    X(OBSERVE, observe) /* the TbSight `k` of the environment in `var`, after b, at counter a. With c, the */          \
                        /* episode may be over, and c says where the observation is used */                            \
    X(STEP, step)       /* steps it with action c, after d, and gives tb_env_step's result. a, b as RANDOM */          \
    X(RESET, reset)     /* resets it where c is set, after d, and gives c. a, b as RANDOM */

#define TB_OP_ENUM(NAME, name) TB_OP_##NAME,
typedef enum { TB_OPS(TB_OP_ENUM) TB_OP_COUNT } TbOp;

extern const char *const tb_op_names[TB_OP_COUNT];

#endif
