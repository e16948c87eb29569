/* The intermediate representation, how to build it, and the passes over it.
 *
 * An entry is a list of blocks, some inside counted loops. A block is a pure graph over the variables as they were when
 * it began, and a set of stores that take effect when it ends. A node may use nodes of earlier blocks whose loops are
 * still open. The only cycles pass through a SHIFT.
 *
 * Beside its feature shape a node may have two implicit axes: the rows of a domain, and, with rows, that domain's time
 * steps. An argument that lacks one has the same value all along it. */
#ifndef TABULA_IR_IR_H
#define TABULA_IR_IR_H

#include <tabula/limits.h>
#include <tabula/plan.h>

#include "base/dict.h"
#include "env/environment.h"
#include "ops.h"
#include "shape.h"

enum { TB_MAX_NODES = 200000, TB_MAX_CHAIN = 20000, TB_MAX_SHARDS = 64, TB_MAX_ENTRIES = 1 << 30 };

enum { TB_MOST_TOGETHER = 64 }; /* the rows that any target can keep in one tile */

typedef struct TbNode TbNode;
typedef TB_LIST(TbNode *) TbNodes;

/* Some of an environment's seats: `count` of them, from `first` on and `stride` apart. */
typedef struct {
    int first, count, stride;
} TbSeats;

/* A set of rows, each a segment of `steps` steps: a rollout's seats, or a minibatch of them. */
typedef struct TbDomain {
    int id, rows, steps;
    const char *name;
    struct TbDomain *parent; /* of a minibatch */
    TbNode *sampler;         /* of a minibatch: its SHUFFLE */
    int shards;              /* of a minibatch: equal ranges of the parent, which each give it equally many rows */
    struct TbLoop *parts;    /* of a part of a minibatch: the loop whose index says which part */
    int slots;               /* if not 0, so many neighbouring rows belong together, and the last may be empty */
    bool of_steps;           /* of a minibatch: each row is one step of the parent, whose steps are numbered through */
    int splits;              /* the most ranks that can each take an equal range of its rows: a power of two */
    int agents, spacing; /* a minibatch draws so many seats of an environment together, so far apart. 1 by default */
    TbSeats seats;       /* those of them that it has, as neighbouring rows */
} TbDomain;

/* What a table of TB_ROLE_DUMP is for, and how its buffer is described. */
typedef struct {
    TbNode *value; /* until the table has been written */
    struct TbLoop *loop;
    bool repeats;
    int rank;
    int64_t shape[TB_BUFFER_RANK];
} TbDump;

typedef struct TbVar {
    int id;
    const char *name;
    TbLocation location;
    TbDtype dtype;
    TbShape shape;
    int rows, steps; /* leading axes, before `shape`; 0 for each that it lacks */
    int entries;     /* of a table, which has this leading axis instead. It is read by TAKE and written by SCATTER */
    TbRole role;
    bool optional;  /* a table that is dropped if nothing needs what it holds */
    bool frozen;    /* a parameter that takes no gradient */
    bool temporary; /* the library or the compiler made it, and writes all of it before any read */
    TbDump *dump;
    const struct TbVar *rival_of;
    const struct TbVar *copy_of; /* the variable that is its initialiser */
    struct TbVar *loaded;        /* if not NULL, it starts from this instead, which comes from a file */
    const TbFileTensor *source;  /* as in TbBufferDesc */
    int64_t raw_place;           /* as in TbBufferDesc */
    double number;               /* likewise */
    TbKind kind;                 /* decided by tb_state_table, like the two below */
    int buffer;                  /* its index in the table */
    size_t offset;               /* in the arena */
} TbVar;

typedef struct TbLoop {
    int count, depth; /* the outermost has depth 0 */
    int every; /* of a phase, which is an outermost loop that runs once: the iterations from one run to the next */
    TbVar *condition; /* of a conditional, which is a loop that runs once if this is not 0 */
    TbVar *runs;      /* and how often it did so in an iteration */
    struct TbLoop *parent;
    TbLocation location;
    bool open;
} TbLoop;
typedef TB_LIST(const TbLoop *) TbLoopList;

typedef struct {
    TbVar *var;
    TbNode *value;
} TbStore;
typedef TB_LIST(TbStore) TbStores;

/* Nodes that depend on each other through time, or one node in no cycle. */
typedef struct {
    TbNodes nodes; /* in order of id, which is an order for computing one step */
    int direction; /* 1 if it must run from the first step to the last, -1 for the reverse, 0 for either */
} TbGroup;

typedef struct {
    int id;
    TbEntry entry;
    TbLoop *loop; /* the innermost around it */
    TbNodes nodes;
    TbStores stores;
    TbDict store_places;       /* by variable: its index in `stores` */
    TB_LIST(TbGroup *) groups; /* from tb_find_loops: each after those that it reads */
} TbBlock;

struct TbNode {
    /* What it computes. Two nodes that agree in all of these are one node, unless they are shifts. */
    TbOp op;
    TbMap map;
    TbDtype dtype; /* I64 only for scalars without rows, and I32 only for scalars with rows or constants */
    TbShape shape;
    TbDomain *domain; /* NULL without rows */
    bool timed;
    TbNodes args;
    TbBlock *block; /* NULL for a constant, and for a formula written outside any entry */
    TbNode *guard;
    double number;
    TbVar *var;
    TbLoop *loop;
    const TbView *views;
    const TbWindows *windows; /* as which it reads its first argument, if not as that lies */
    int m, k, n;
    bool transposed[2];
    int direction;
    uint32_t stream;

    int id;    /* greater than its arguments', but for a shift's source */
    int chain; /* the operations on the longest path to it */
    TbLocation location;
    const char *name;      /* of the Lua local that first held it */
    const TbNode *adjoint; /* the node in whose gradient it takes part */
    TbGroup *group;
    TbNode *next_in_bucket;
};

typedef struct {
    TbVar *var;             /* NULL if an evaluation gives it */
    const char *name, *tag; /* see TbMetric */
    int64_t count;          /* the values summed into `var` in one iteration */
    TbVar *counts;          /* counts instead the values that only some iterations add */
} TbMetricSum;

typedef struct {
    TbSetting setting;
    TbVar *var;    /* of a run-time float */
    double chosen; /* its value in this run, which `setting` holds only if the build bakes or fixes it */
} TbHyper;

typedef struct {
    const char *name;
    uint32_t count;
} TbDraws;

/* `result` has equally many elements for each of `index`, which must be from 0 to `count` - 1. */
typedef struct {
    TbNode *index, *result;
    TbNode *valid; /* unless NULL, 0 on the steps that do not count */
    int count;
    const char *user; /* of the index, in words */
    TbLocation location;
} TbIndexCheck;

/* An input or an output of the policy, when it is exported. */
typedef struct {
    const char *name;
    const TbVar *state; /* or else the rollout's memory that it stands for */
    TbShape shape;
    TbNode *node;
    bool optional; /* an input that is left out if no output needs it */
} TbPort;
typedef TB_LIST(TbPort) TbPorts;

/* `sum` is a + b only so that `wanted`, from which b comes, is computed before it. It is a if nothing needs that. */
typedef struct {
    TbNode *sum, *wanted;
} TbOrdering;

typedef struct TbGraph {
    TbNodes nodes; /* by id */
    TB_LIST(TbVar *) vars;
    TB_LIST(TbBlock *) blocks; /* each entry's are adjacent, and in order */
    TB_LIST(TbDomain *) domains;
    TB_LIST(TbMetricSum *) metrics;
    TbLoopList conditionals;
    TbEvaluating evaluating;
    TB_LIST(TbHyper *) hypers;
    TB_LIST(TbLimit) limits;
    TbVar *iteration, *iterations, *seed, *greedy, *round, *fault;
    const TbEnvironment *environment;
    const char *origin; /* the text of origin.json, if the environment is on the host */
    const char *files;  /* that of files.json, if the spec reads any beside it */
    TbVar *staged_obs, *staged_final_obs, *staged_actions; /* with environments on the host: see <tabula/staging.h> */
    bool sees_endings;                                     /* from tb_prune, as in TbEnvShape */
    TbPorts inputs, outputs;
    double steps;
    TbHyper *steps_hyper;
    int64_t steps_per_iteration;
    TB_LIST(TbBufferDesc) table; /* from tb_state_table, like the two sizes */
    size_t state_bytes, bulk_bytes, shared_bytes;
    struct TbGraph *for_bf16; /* from tb_simplify: what bf16 plans are made from, if not this */

    /* Where building is. */
    TbBlock *block;
    TbNode *guard;
    TbLocation location;
    const TbNode *adjoint;
    const char *draw_scope; /* joins each draw's name: the variable being initialised, or the entry */
    TB_LIST(TbDraws *) draws;
    TbVar *(*stand_in)(void *context, TbVar *var); /* if set, gives the variable to read in place of `var` */
    void *stand_in_context;
    TbNode **buckets;
    TbDict metrics_by_name;
    TB_LIST(TbIndexCheck) index_checks; /* of this block */
    TbNodes actions;                    /* that environments were given */
    TB_LIST(TbOrdering) orderings;
} TbGraph;

/* What a SHUFFLE gives, by its `k`, as in <tabula/draws.h>. */
typedef enum { TB_SAMPLE_INDEX, TB_SAMPLE_ODDS, TB_SAMPLE_IS_FIRST } TbSampleFact;

/* The `k` of a LOAD from tb_peek. */
enum { TB_PEEK = 1 };

/* What an OBSERVE gives, by its `k`: the result of tb_env_observe or of tb_env_rules. */
typedef enum { TB_SEE_OBSERVATION, TB_SEE_RULES } TbSight;

/* The largest power of two, up to `most`, that divides `count`. */
static inline int tb_halvings(int count, int most) { return count % most ? count & -count : most; }

/* A part of a minibatch takes equally many rows from each of its `splits`, so that every rank has work in it. */
static inline int tb_whole_rows(const TbDomain *domain) {
    return domain->rows * (domain->parts ? domain->parts->count : 1);
}

/* How many of what a minibatch draws make one slot, and how many of them one shard has. */
static inline int tb_slot_size(const TbDomain *minibatch) { return minibatch->of_steps ? minibatch->parent->steps : 1; }
static inline int tb_population(const TbDomain *minibatch) {
    return minibatch->parent->rows / minibatch->shards / minibatch->agents * tb_slot_size(minibatch);
}
static inline int tb_drawn_apart(const TbDomain *minibatch) { /* the seats that it draws together */
    return minibatch->spacing * tb_larger(minibatch->parent->slots, 1) * tb_slot_size(minibatch);
}
static inline int tb_taken(const TbDomain *minibatch) { /* from each shard */
    return tb_whole_rows(minibatch) / minibatch->shards / minibatch->seats.count;
}

static inline int tb_size(const TbNode *node) { return (int)tb_shape_size(node->shape); }
static inline TbNode *tb_arg(const TbNode *node, int index) { return node->args.items[index]; }
static inline int tb_picks(const TbNode *node) { return tb_size(tb_arg(node, 0)) / (node->m * node->n); } /* PICK's p */
static inline bool tb_is_const(const TbNode *node, double number) {
    return node->op == TB_OP_CONST && node->number == number;
}
static inline bool tb_is_map(const TbNode *node, TbMap map) { return node->op == TB_OP_MAP && node->map == map; }
static inline bool tb_is_map_of_kind(const TbNode *node, TbMapKind kind) {
    return node->op == TB_OP_MAP && tb_maps[node->map].kind == kind;
}
static inline bool tb_crosses_rows(const TbNode *node) { return tb_ops[node->op].crosses_rows; }
static inline bool tb_calls_environment(const TbNode *node) { return tb_ops[node->op].calls_environment; }
static inline bool tb_slides(const TbNode *node) { return node->op == TB_OP_HISTORY || node->op == TB_OP_FOLD; }
static inline bool tb_spans_tiles(const TbNode *node) {
    return node->op == TB_OP_AGENT_REDUCE && node->k * node->m > TB_MOST_TOGETHER;
}
static inline bool tb_sees_rules(const TbNode *node) { return node->op == TB_OP_OBSERVE && node->k == TB_SEE_RULES; }
static inline const TbGraph *tb_graph_for(const TbGraph *graph, TbPrecision precision) {
    return precision == TB_PRECISION_BF16 && graph->for_bf16 ? graph->for_bf16 : graph;
}
static inline bool tb_is_hosted(const TbGraph *graph) { return graph->environment && graph->environment->host; }

/* ops.c */
bool tb_passes_gradient(const TbNode *node, int index);
bool tb_is_linear_in(TbMap map, int index); /* while its other arguments stay the same */

/* Builders exit through tb_fail, at graph->location, on what a spec can get wrong. */

/* graph.c: nodes and variables */
TbGraph *tb_graph_new(void);
TbGraph *tb_graph_without_nodes(const TbGraph *graph); /* its blocks are empty, and it shares all else */
TbNode *tb_node(TbGraph *graph, TbNode node, TbNode *const *args, int arg_count);
#define TB_ARGS(...) (TbNode *[]){__VA_ARGS__}, TB_COUNT(((TbNode *[]){__VA_ARGS__}))
TbNode *tb_usable(TbGraph *graph, TbNode *node); /* copies a formula into the block; refuses what left its loop */
TbVar *tb_var(TbGraph *graph, TbDtype dtype, TbShape shape, TbRole role);
void tb_set_environment(TbGraph *graph, const TbEnvironment *environment);
TbVar *tb_temporary(TbGraph *graph, TbShape shape);
void tb_check_chain(const TbNode *node);                     /* refuses one that ends too long a path */
int64_t tb_trip_count(const TbLoop *loop);                   /* how often its body runs in one entry; 1 for NULL */
bool tb_is_within(const TbLoop *inner, const TbLoop *outer); /* or is it. All are within NULL */
TbNode *tb_loop_index(TbGraph *graph, TbLoop *loop);
void tb_sort_by_id(TbNodes nodes);
TbNode *tb_load(TbGraph *graph, TbVar *var, TbDomain *domain);
TbStore *tb_store_of(TbBlock *block, const TbVar *var); /* or NULL */
void tb_set_store(TbBlock *block, TbVar *var, TbNode *value);
TbStores tb_take_stores(TbBlock *block); /* and leaves it none */

/* stores.c */
void tb_store(TbGraph *graph, TbVar *var, TbNode *value);
void tb_scatter(TbGraph *graph, TbVar *var, TbNode *value, TbNode *row); /* ends with the block, as a store does */
TbVar *tb_readback_var(TbGraph *graph, const char *name, TbRole role, double start); /* a scalar of one iteration */
/* Its tag is its name, at first. Unless `counts` is NULL, the value is left out where that is 0. */
TbMetricSum *tb_metric(TbGraph *graph, const char *name, TbNode *value, TbNode *counts);

/* tables.c. An index is I32, and one that is out of range reads zeros and writes nothing. */
TbVar *tb_table(TbGraph *graph, TbDtype dtype, int entries, TbShape shape);
TbNode *tb_take_entries(TbGraph *graph, TbVar *table, TbNode *index, int run); /* `index` counts runs of so many */
/* Rows that name one entry must agree, unless `combine` is MAX: it then keeps the largest, of floats that are not
 * negative. Every rank writes the whole table. */
void tb_put(TbGraph *graph, TbVar *table, TbNode *index, TbNode *value, TbMap combine);

/* dumps.c */
void tb_dump(TbGraph *graph, const char *name, TbNode *x);
TbNode *tb_peek(TbGraph *graph, TbVar *var);        /* a read that does not make the variable scratch */
void tb_settle_dumps(TbGraph *graph, bool may_cut); /* before a loop or an entry ends */

/* prune.c: once all is traced, drops the optional tables and orderings that no result needs */
TbNode *tb_after(TbGraph *graph, TbNode *x, TbNode *wanted); /* x, as a TbOrdering */
void tb_prune(TbGraph *graph);

/* blocks.c */
void tb_entry_begin(TbGraph *graph, TbEntry entry);
void tb_entry_end(TbGraph *graph);
void tb_block_cut(TbGraph *graph);
TbNode *tb_loop_begin(TbGraph *graph, int count);                /* gives its INDEX */
TbNode *tb_phase_begin(TbGraph *graph, int every);               /* likewise; tb_loop_end ends it */
TbNode *tb_conditional_begin(TbGraph *graph, TbNode *condition); /* likewise */
void tb_loop_end(TbGraph *graph, TbLoop *loop);
const TbLoop *tb_skippable(const TbLoop *loop); /* the innermost phase or conditional that it is or is in, or NULL */
TbLoopList tb_conditionals(const TbLoop *loop); /* all those, outermost first */
const char *tb_loop_noun(const TbLoop *loop);

/* math.c: operations on features */
TbNode *tb_const(TbGraph *graph, double number, TbShape shape);
TbNode *tb_integer(TbGraph *graph, int64_t number);
TbNode *tb_iota(TbGraph *graph, TbShape shape);
TbNode *tb_float(TbGraph *graph, TbNode *x);
TbNode *tb_to_i32(TbGraph *graph, TbNode *x,
                  TbDomain *domain); /* of a whole number. It gains the rows if it has none */
TbNode *tb_map(TbGraph *graph, TbMap map, TbNode *const *args, int arg_count);
#define TB_MAP(graph, NAME, ...) tb_map(graph, TB_MAP_##NAME, TB_ARGS(__VA_ARGS__))
TbNode *tb_view(TbGraph *graph, TbNode *x, TbView view);
TbNode *tb_reshape(TbGraph *graph, TbNode *x, TbShape shape);
TbNode *tb_broadcast(TbGraph *graph, TbNode *x, TbShape shape);
TbNode *tb_join(TbGraph *graph, TbShape shape, TbNode *const *parts, const TbView *views, int count);
bool tb_has_gaps(const TbNode *join);
TbNode *tb_reduce(TbGraph *graph, TbMap map, TbNode *x, int m, int k, TbShape shape);
TbNode *tb_unreduce(TbGraph *graph, const TbNode *reduce, TbNode *x); /* repeats `x` along the reduced axis */
TbNode *tb_prefix_sum(TbGraph *graph, TbNode *x, int m, int k, bool reversed);
TbNode *tb_matmul(TbGraph *graph, TbNode *a, TbNode *b, bool a_transposed, bool b_transposed);
bool tb_views_constant(const TbNode *x); /* or is one */

/* Likewise for integers and whole constants, of which at least one is an integer */
bool tb_are_integers(const TbNode *a, const TbNode *b);
TbNode *tb_integer_quotient(TbGraph *graph, TbNode *a, TbNode *b); /* rounded down */

/* indices.c */
TbNode *tb_lookup(TbGraph *graph, TbNode *index, TbNode *table);
TbNode *tb_pick(TbGraph *graph, TbNode *index, TbNode *x, int m, int k); /* one number may serve as every index */
TbNode *tb_unpick(TbGraph *graph, const TbNode *pick, TbNode *x);
void tb_check_index(TbGraph *graph, TbIndexCheck check);
void tb_settle_index_checks(TbGraph *graph); /* before the block ends */
bool tb_is_action(const TbGraph *graph, const TbNode *node);

/* ranges.c: by id, the bounds of a value where it is finite, and whether it may not be */
typedef struct {
    double low, high;
    bool unsafe;
} TbRange;
const TbRange *tb_find_ranges(const TbGraph *graph);

/* infinities.c: by id, the floats that are not finite and that each may hold on purpose, as in TbBufferDesc.meant */
typedef struct {
    unsigned *nodes, *vars;
} TbMeant;
TbMeant tb_find_meant(const TbGraph *graph);

/* observed.c: by id, the values that are still observations, neither centred nor through a layer */
const bool *tb_find_observed(const TbGraph *graph);
int tb_observed_operand(const TbNode *node, const bool *observed); /* of a product, or -1 */
TbGraph *tb_split_observed(const TbGraph *graph);                  /* NULL if there is no such product */

/* windows.c. Only a value with rows has windows. It is [images, height, width, channels] at first, and each result has
 * a row for each window. */
const TbWindows *tb_windows_of(TbGraph *graph, const TbNode *images, TbSlide down, TbSlide across); /* less pixels */
const TbWindows *tb_transposed_windows(const TbWindows *windows, int channels); /* of such a result */
TbNode *tb_window_matmul(TbGraph *graph, TbNode *x, const TbWindows *windows, TbNode *matrix);
TbNode *tb_window_input_grad(TbGraph *graph, TbNode *dy, const TbWindows *windows, TbNode *matrix);
TbNode *tb_window_weight_grad(TbGraph *graph, TbNode *x, const TbWindows *windows, TbNode *dy);
TbNode *tb_window_reduce(TbGraph *graph, TbMap map, TbNode *x, const TbWindows *windows, TbNode *chosen);
TbNode *tb_window_argmax(TbGraph *graph, TbNode *x, const TbWindows *windows);
bool tb_windows_fit(const TbWindows *windows, int size);
void tb_absorb_view(TbNode *node); /* if its windows are of a view, it takes them from what that views instead */
/* If an argument puts the axes of such a result in another order, maps what lies under that view, so that no copy is
 * made in the new order. Otherwise NULL. */
TbNode *tb_map_in_place(TbGraph *graph, TbMap map, TbNode *const *args, int count);

/* chains.c: a times b, but reordered if `a` is itself a product and that saves much */
TbNode *tb_chained_matmul(TbGraph *graph, TbNode *a, TbNode *b, bool b_transposed);

/* axes.c: operations on rows and time, random numbers, and the environment */
TbDomain *tb_domain(TbGraph *graph, const char *name, int rows, int steps);
typedef struct {
    TbDomain *parent;
    int rows;
    bool of_steps;
    TbNode *index;    /* a loop's. The order is drawn anew each time that loop starts */
    TbNode *priority; /* if not NULL, one for each that may be drawn, and they are drawn with replacement */
    TbNode *filled;   /* or else, if the parent has slots, how many of each */
    int agents;       /* if above 1, it draws so many evenly spaced seats of an environment together */
} TbDraw;
void tb_keep_together(TbDomain *domain, int agents); /* its rows are whole environments, which no rank splits */
TbDomain *tb_minibatch(TbGraph *graph, TbDraw draw);
TbNode *tb_sample_fact(TbGraph *graph, const TbDomain *minibatch, TbSampleFact fact);
TbNode *tb_position(TbGraph *graph, TbOp row_or_time, TbDomain *domain);
TbNode *tb_spread(TbGraph *graph, TbNode *x, TbDomain *domain, bool timed);
TbNode *tb_batch_reduce(TbGraph *graph, TbMap map, TbNode *x);
TbNode *tb_agent_reduce(TbGraph *graph, TbMap map, TbNode *x, int agents, int apart);
TbNode *tb_weight_grad(TbGraph *graph, TbNode *a, TbNode *b, int k);
TbNode *tb_scatter_add(TbGraph *graph, TbNode *index, TbNode *x, int count);
TbNode *tb_shift_open(TbGraph *graph, TbNode *edge, TbDomain *domain, int direction);
void tb_shift_close(TbGraph *graph, TbNode *shift, TbNode *source);
TbNode *tb_history(TbGraph *graph, TbNode *edge, TbNode *x);
TbNode *tb_fold(TbGraph *graph, TbNode *windows, int k);
TbNode *tb_last(TbGraph *graph, TbNode *x);
TbNode *tb_gather(TbGraph *graph, TbNode *x, TbDomain *minibatch);
TbNode *tb_guard(TbGraph *graph, TbNode *condition, TbNode *x);
TbNode *tb_random(TbGraph *graph, const char *name, TbShape shape, TbDomain *domain);
/* The seats of an environment that was drawn whole get the same number. */
TbNode *tb_random_by_row(TbGraph *graph, const char *name, TbDomain *domain, TbNode *count); /* I32 unless NULL */
TbVar *tb_make_environments(TbGraph *graph, int count); /* gives the `state` of the next three */
TbNode *tb_observe(TbGraph *graph, TbVar *state, TbSight sight, TbNode *after, TbNode *used); /* `used` may be NULL */
TbNode *tb_step(TbGraph *graph, TbVar *state, TbNode *action, TbNode *after);
TbNode *tb_reset(TbGraph *graph, TbVar *state, TbNode *where, TbNode *after);

/* accumulate.c: makes the current block, which began `minibatch`, take its rows in `parts` */
void tb_accumulate(TbGraph *graph, const TbDomain *minibatch, int parts);

/* grad.c: reverse-mode differentiation */
typedef TbStores TbGradients;
TbGradients tb_gradients(TbGraph *graph, TbNode *loss); /* one for each parameter reached, oldest first */
bool *tb_active_nodes(TbGraph *graph, TbNode *loss);    /* by id: on a differentiable path from a parameter to it */

/* non_finite.c. Parameters get theirs once they have names. The candidate sources of a NaN, by id, are the values that
 * lead to a flag and are not infinite by design. */
void tb_flag_loss(TbGraph *graph, TbNode *loss);
void tb_flag_parameters(TbGraph *graph);
typedef struct {
    bool *nodes, *vars;
} TbNanSources;
TbNanSources tb_find_nan_sources(const TbGraph *graph);

/* probe.c: adds to a graph the measurements that <tabula/probe.h> describes */
void tb_probe_gradients(TbGraph *graph, TbNode *loss, TbGradients gradients); /* those of `loss`, just taken */
void tb_probe_claim(TbGraph *graph, const char *claim, TbNode *error); /* one number, 0 but for rounding if it holds */
void tb_probe_finish(TbGraph *graph);                                  /* once the variables have their names */

/* Passes, in their order. */
void tb_state_table(TbGraph *graph); /* state.c */
void tb_split_teams(TbGraph *graph); /* teams.c, as the first part of the next */
void tb_simplify(TbGraph *graph);    /* simplify.c: drops dead nodes, and those that only rename. Shapes then agree in
                                        size alone, and nothing more may be built */
void tb_find_loops(TbGraph *graph);  /* loops.c */
void tb_check(const TbGraph *graph); /* check.c: exits through tb_bug */

/* A part of `train` that runs in iterations every, 2 * every and so on, or in those of them that meet a condition. */
typedef struct {
    int every;
    bool is_conditional;
    TbLocation location;
    TB_LIST(const char *) parameters; /* those that it changes */
} TbPhase;
typedef TB_LIST(TbPhase) TbPhases;

/* phases.c. The first phase is what every iteration does. With `warn`, it names the parameters that none changes. */
TbPhases tb_find_phases(const TbGraph *graph, bool warn);
const TbLoop *tb_phase_of(const TbLoop *loop); /* the phase around it, or NULL */

int tb_most_ranks(const TbGraph *graph);          /* that can share a run */
size_t tb_buffer_bytes(const TbBufferDesc *desc); /* from its type and shape */

/* print.c */
const char *tb_identifier(const char *name);
const char *tb_node_label(const TbNode *node);             /* a C identifier made of the user's names */
typedef enum { TB_PRINT_FORWARD, TB_PRINT_ALL } TbPrinted; /* the first leaves out what differentiation added */
void tb_print_graph(TbText *out, const TbGraph *graph, TbPrinted printed);
void tb_describe_buffers(TbText *out, const TbBufferDesc *buffers, int count);

#endif
