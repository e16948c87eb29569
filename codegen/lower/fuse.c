/* Decides what is materialised, and gives each piece of work a level and a loop.
 *
 * Elementwise nodes are not work of their own: each loop that needs one computes it from materialised values. So a
 * backward time pass recomputes activations from the matmul results that the forward time pass kept. The pieces of
 * work, or items, are the materialised elementwise nodes and the writes into joins, carries and sums. Items of one size
 * and level share a loop. */
#include <string.h>

#include "lower.h"

void tb_add_member(TbLowering *lowering, TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    if (facts->member) return;
    facts->member = true;
    lowering->planner->clusters[node->id] = node->id;
    TB_PUSH(lowering->members, node);
}

void tb_end_lowering(TbLowering *lowering) {
    TB_EACH(node, lowering->members) memset(tb_facts(lowering, node), 0, sizeof(TbFacts));
}

/* Skipping is optional, so it is done only where it is simple: within the condition's own time loop. A later
 * kernel reads a guarded result for every step, since it is zero where the guard did not hold. */
const TbNode *tb_guard_of(const TbLowering *lowering, const TbNode *node) {
    bool skips = lowering->planner->fuse && node->guard && node->guard->group == node->group;
    return skips && !tb_facts(lowering, node)->outside ? node->guard : NULL;
}

static bool is_leaf(const TbLowering *lowering, const TbNode *node) {
    return tb_facts(lowering, node)->source ||
           (!node->args.count && node->op != TB_OP_LOAD && !tb_facts(lowering, node)->outside);
}

/* Whether a loop can have it as an expression. */
bool tb_is_elementwise(const TbLowering *lowering, const TbNode *node) {
    if (is_leaf(lowering, node)) return true;
    if (tb_facts(lowering, node)->outside) return false;
    return tb_ops[node->op].in_loops || (node->op == TB_OP_GUARD && !tb_guard_of(lowering, node));
}

/* Whether any loop can have it, at any index, without waiting for a loop that stores it. In parameter math that
 * includes scalar formulas, which would otherwise tie every job that needs a norm or a rate to the one that computed
 * it. */
bool tb_is_free(const TbLowering *lowering, const TbNode *node) {
    if (node->op == TB_OP_SHIFT || tb_slides(node) || !tb_is_elementwise(lowering, node)) return false;
    return is_leaf(lowering, node) || node->dtype == TB_I64 ||
           (!lowering->domain && tb_size(node) == 1 && !lowering->planner->long_formula[node->id]);
}

/* Whether loops that share it can stay apart. A spread scalar that is materialised comes from one loop, as any tensor
 * does. */
static bool ties_no_loops(const TbLowering *lowering, const TbNode *node) {
    if (node->op == TB_OP_CONST || tb_size(node) == 1) return true;
    bool has_own_loop = tb_facts(lowering, node)->materialised && !tb_is_free(lowering, node);
    return node->op == TB_OP_VIEW && tb_size(tb_arg(node, 0)) == 1 && !has_own_loop;
}

static void find_clusters(TbLowering *lowering) {
    int *clusters = lowering->planner->clusters;
    TB_EACH(node, lowering->members) {
        if (node->op == TB_OP_VIEW || tb_facts(lowering, node)->source || !tb_is_elementwise(lowering, node)) continue;
        TB_EACH(arg, node->args)
            if (tb_facts(lowering, arg)->member && !ties_no_loops(lowering, arg))
                clusters[tb_set_of(clusters, arg->id)] = tb_set_of(clusters, node->id);
    }
}

static bool is_recomputed(const TbLowering *lowering, const TbNode *node) {
    const TbFacts *facts = tb_facts(lowering, node);
    return facts->member && node->op == TB_OP_MAP && node->domain && !facts->materialised && !facts->outside;
}

static bool is_link(const TbNode *node) {
    enum { NARROW = 8 };
    int values = 0;
    TB_EACH(arg, node->args) values += arg->domain != NULL;
    return values > 1 && tb_size(node) > NARROW;
}

/* A residual stream is a chain of sums, and each layer's loops would add up all the layers before it. A *link* joins
 * two wide values. In a chain with many, those that have several users are materialised. */
static void cut_long_chains(TbLowering *lowering) {
    enum { MOST_LINKS = 10 };
    TB_EACH(node, lowering->members) {
        TbFacts *facts = tb_facts(lowering, node);
        TB_EACH(arg, node->args) {
            if (facts->outside || !is_recomputed(lowering, arg)) continue;
            tb_facts(lowering, arg)->users++;
            facts->links = tb_larger(facts->links, tb_facts(lowering, arg)->links);
        }
        facts->links += is_link(node) && !node->adjoint;
    }
    for (int at = lowering->members.count - 1; at >= 0; at--) {
        const TbNode *node = lowering->members.items[at];
        TbFacts *facts = tb_facts(lowering, node);
        if (!is_recomputed(lowering, node) || node->adjoint || (!facts->in_long_chain && facts->links <= MOST_LINKS))
            continue;
        TB_EACH(arg, node->args)
            if (is_recomputed(lowering, arg))
                tb_facts(lowering, arg)->in_long_chain |=
                    tb_facts(lowering, arg)->links == facts->links - is_link(node);
        facts->materialised = is_link(node) && facts->users > 1;
    }
}

void tb_choose_materialised(TbLowering *lowering) {
    TB_EACH(node, lowering->members) {
        TbFacts *facts = tb_facts(lowering, node);
        bool costly = node->op == TB_OP_RANDOM || lowering->planner->long_formula[node->id] ||
                      (!lowering->planner->fuse && node->op == TB_OP_MAP);
        facts->materialised |= !tb_is_elementwise(lowering, node) || (costly && !tb_is_free(lowering, node));
        if (facts->outside || facts->source) continue;
        TB_EACH(arg, node->args) {
            if (!tb_facts(lowering, arg)->member || tb_views_tape(lowering, node)) continue;
            if (node->op != TB_OP_VIEW && tb_views_tape(lowering, arg)) continue;
            bool hoisted = node->timed && !arg->timed && arg->op == TB_OP_MAP;
            bool enters_guard = tb_guard_of(lowering, node) != tb_guard_of(lowering, arg) && arg->timed;
            if ((node->op == TB_OP_VIEW || hoisted || enters_guard) && !tb_is_free(lowering, arg))
                tb_facts(lowering, arg)->materialised = true;
        }
    }
    if (lowering->domain) cut_long_chains(lowering);
    find_clusters(lowering);
}

void tb_begin_section(TbLowering *lowering, int position) {
    lowering->position = position;
    lowering->steps = (TbSteps){0};
    lowering->items.count = 0;
    lowering->loops = lowering->readers = (TbDict){0};
}

typedef struct {
    int joined, apart;
} Levels;

static Levels levels_to_compute(TbLowering *lowering, const TbNode *node);

/* The first level at which a loop of the node's own size, and any other step, can have its value. */
static Levels levels_to_use(TbLowering *lowering, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    if (tb_is_free(lowering, node)) return levels_to_compute(lowering, node);
    if (facts->materialised && facts->position != lowering->position) return (Levels){0, 0};
    if (facts->levels_in != lowering->position + 1) {
        if (facts->materialised) tb_bug("%%%d is used before it is scheduled", node->id);
        return levels_to_compute(lowering, node);
    }
    return (Levels){facts->joined, facts->apart};
}

static void set_levels(TbLowering *lowering, const TbNode *node, Levels levels) {
    TbFacts *facts = tb_facts(lowering, node);
    facts->levels_in = lowering->position + 1;
    facts->joined = levels.joined;
    facts->apart = levels.apart;
}

static Levels levels_to_compute(TbLowering *lowering, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    if (facts->levels_in == lowering->position + 1) return (Levels){facts->joined, facts->apart};
    Levels levels = {0, 0};
    for (int i = 0; i < node->args.count && !is_leaf(lowering, node); i++) {
        const TbNode *arg = tb_arg(node, i);
        Levels use = levels_to_use(lowering, arg);
        bool same_loop = lowering->planner->fuse && node->op != TB_OP_VIEW &&
                         tb_guard_of(lowering, arg) == tb_guard_of(lowering, node);
        levels.joined = tb_larger(levels.joined, same_loop ? use.joined : use.apart);
        levels.apart = tb_larger(levels.apart, use.apart);
    }
    set_levels(lowering, node, levels);
    return levels;
}

/* Says that any step can read the node's buffer from `level` on. */
void tb_set_ready(TbLowering *lowering, const TbNode *node, int level) {
    set_levels(lowering, node, (Levels){level, level});
}

/* The first level at which a loop of the node's size can have it. */
int tb_level_within(TbLowering *lowering, const TbNode *node) { return levels_to_use(lowering, node).joined; }

/* The first level at which a step can read the node's buffer. */
int tb_level_after(TbLowering *lowering, const TbNode *node) {
    const TbFacts *facts = tb_facts(lowering, node);
    if (facts->materialised && facts->position == lowering->position && tb_is_free(lowering, node))
        return facts->step->level + 1;
    return levels_to_use(lowering, node).apart;
}

static int guarded_level(TbLowering *lowering, const TbNode *guard, int level) {
    return guard ? tb_larger(level, tb_level_after(lowering, guard)) : level;
}

TbStep *tb_add_step(TbLowering *lowering, TbStepKind kind, const TbNode *node, int level) {
    TbStep *step = TB_MAKE(TbStep, .kind = kind, .node = node, .size = tb_size(node), .level = level);
    TB_PUSH(lowering->steps, step);
    return step;
}

static void set_guard(TbLowering *lowering, TbStep *step, const TbNode *guard) {
    if (guard) step->guard = tb_result(lowering, guard);
}

/* A step that is not a loop, and that computes `node` into a buffer. */
TbStep *tb_add_primitive(TbLowering *lowering, TbStepKind kind, const TbNode *node, int level) {
    const TbNode *guard = tb_guard_of(lowering, node);
    TbStep *step = tb_add_step(lowering, kind, node, guarded_level(lowering, guard, level));
    set_guard(lowering, step, guard);
    step->out = tb_new_buffer(lowering, node);
    tb_set_ready(lowering, node, step->level + 1);
    return step;
}

/* A compiler takes far longer over one long loop than over many short ones. */
enum { MOST_ITEMS = 64 };

typedef struct {
    TbStep *step, *for_fills; /* the second is beside the first, once that is full */
    int items, next_level;    /* which had room when it was last asked */
} OpenLoop;

static OpenLoop *open_loop(TbLowering *lowering, const TbNode *root, const TbNode *guard, int level) {
    int cluster = !lowering->planner->fuse ? root->id
                  : lowering->domain       ? 0
                                           : tb_set_of(lowering->planner->clusters, root->id);
    int key[] = {level, tb_size(root), guard ? guard->id : -1, cluster};
    return tb_dict_at(&lowering->loops, key, sizeof key, sizeof(OpenLoop));
}

static TbStep *new_loop(TbLowering *lowering, const TbNode *root, const TbNode *guard, int level) {
    TbStep *step = tb_add_step(lowering, TB_STEP_LOOP, root, level);
    set_guard(lowering, step, guard);
    return step;
}

/* An item may need one that is in its loop, so if that is full it goes to a later level. */
static TbStep *loop_for(TbLowering *lowering, const TbNode *root, const TbNode *guard, int level) {
    level = guarded_level(lowering, guard, level);
    OpenLoop *first = open_loop(lowering, root, guard, level), *loop = first;
    while (loop->items >= MOST_ITEMS)
        loop = open_loop(lowering, root, guard, first->next_level = level = tb_larger(level + 1, loop->next_level));
    if (!loop->items++) loop->step = new_loop(lowering, root, guard, level);
    return loop->step;
}

/* A fill needs nothing. */
static TbStep *loop_for_fill(TbLowering *lowering, const TbNode *like, const TbNode *guard) {
    int level = guarded_level(lowering, guard, 0);
    OpenLoop *loop = open_loop(lowering, like, guard, level);
    if (loop->items < MOST_ITEMS) return loop_for(lowering, like, guard, level);
    if (!loop->for_fills || loop->for_fills->outputs.count == MOST_ITEMS)
        loop->for_fills = new_loop(lowering, like, guard, level);
    return loop->for_fills;
}

void tb_add_item(TbLowering *lowering, const TbNode *root, TbOutput output, const TbNode *guard, int least_level) {
    Levels levels = levels_to_use(lowering, root);
    int level = tb_guard_of(lowering, root) == guard ? levels.joined : levels.apart;
    TbStep *step = loop_for(lowering, root, guard, tb_larger(level, least_level));
    TB_PUSH(lowering->items, (TbItem){step, root, output});
}

static int newest_level(const TbLowering *lowering) {
    return lowering->items.items[lowering->items.count - 1].step->level;
}

static void schedule_elementwise(TbLowering *lowering, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    TbStep *step = loop_for(lowering, node, tb_guard_of(lowering, node), levels_to_compute(lowering, node).joined);
    TB_PUSH(lowering->items, (TbItem){step, node, {0}});
    facts->step = step;
    facts->computed_in = lowering->position;
    /* A scalar ties no loops together, so even those of its size must wait for it. */
    int joined = step->level + lowering->planner->long_formula[node->id];
    if (!tb_is_free(lowering, node)) set_levels(lowering, node, (Levels){joined, step->level + 1});
}

/* Gives the first level after the fill. */
int tb_add_fill(TbLowering *lowering, const TbNode *like, TbBuffer *buffer, double number, const TbNode *guard) {
    TbStep *step = loop_for_fill(lowering, like, guard);
    TbNode *constant =
        TB_MAKE(TbNode, .op = TB_OP_CONST, .shape = like->shape, .number = number, .location = like->location);
    TbExpr *expr = tb_add_expr(step, (TbExpr){.node = constant});
    TB_PUSH(step->outputs, (TbOutput){expr, buffer, NULL, TB_MAP_COPY});
    return step->level + 1;
}

/* The parts wait for each other, so that they share a loop and the buffer is not taken early. */
static void schedule_join(TbLowering *lowering, const TbNode *node) {
    TbBuffer *buffer = tb_new_buffer(lowering, node);
    const TbNode *guard = tb_guard_of(lowering, node);
    int done = 0, start = tb_has_gaps(node) ? tb_add_fill(lowering, node, buffer, 0, guard) : 0;
    TB_EACH(part, node->args) start = tb_larger(start, tb_level_within(lowering, part));
    for (int i = 0; i < node->args.count; i++) {
        tb_add_item(lowering, tb_arg(node, i), (TbOutput){NULL, buffer, &node->views[i], TB_MAP_COPY}, guard, start);
        done = tb_larger(done, newest_level(lowering) + 1);
    }
    tb_set_ready(lowering, node, done);
}

/* The result is zero in a tile that skips the guarded steps. */
static void schedule_guard(TbLowering *lowering, const TbNode *node) {
    TbBuffer *buffer = tb_new_buffer(lowering, node);
    int level = tb_larger(tb_add_fill(lowering, node, buffer, 0, NULL), levels_to_compute(lowering, node).apart);
    TbStep *step = loop_for(lowering, node, tb_guard_of(lowering, node), level);
    TB_PUSH(lowering->items, (TbItem){step, node, {NULL, buffer, NULL, TB_MAP_COPY}});
    tb_set_ready(lowering, node, step->level + 1);
}

/* Schedules a materialised node that is the same for rows and for parameter math. False for any other. */
bool tb_schedule_features(TbLowering *lowering, const TbNode *node) {
    if (tb_is_elementwise(lowering, node))
        schedule_elementwise(lowering, node);
    else if (tb_facts(lowering, node)->outside)
        return false;
    else if (node->op == TB_OP_JOIN)
        schedule_join(lowering, node);
    else if (node->op == TB_OP_GUARD)
        schedule_guard(lowering, node);
    else if (tb_step_kind(node) != TB_STEP_REDUCE)
        return false;
    else {
        TbStep *step = tb_add_primitive(lowering, TB_STEP_REDUCE, node, levels_to_use(lowering, tb_arg(node, 0)).apart);
        step->size = tb_size(tb_arg(node, 0));
    }
    return true;
}

TbBuffer *tb_new_buffer(TbLowering *lowering, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    if (!lowering->domain) return facts->buffer = tb_array_of(lowering->planner, node);
    return facts->buffer =
               TB_MAKE(TbBuffer, .label = tb_node_label(node), .space = TB_IN_SHARED, .features = tb_size(node),
                       .timed = node->timed, .section = facts->materialised ? facts->position : lowering->position);
}

/* The buffer that has `node`, which is made an output of its loop if it was not one. */
TbBuffer *tb_result(TbLowering *lowering, const TbNode *node) {
    TbFacts *facts = tb_facts(lowering, node);
    TbBuffer *buffer = facts->buffer;
    if (!buffer) {
        buffer = tb_new_buffer(lowering, node);
        if (facts->expr) TB_PUSH(facts->step->outputs, (TbOutput){facts->expr, buffer, NULL, TB_MAP_COPY});
    }
    if (lowering->domain) buffer->per_step |= buffer->timed && buffer->section != lowering->position;
    return buffer;
}
