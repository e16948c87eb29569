/* Builders for operations on rows and time, for random numbers, and for calls to the environment. */
#include <string.h>

#include <tabula/staging.h>

#include "ir.h"

/* A priority means little among fewer rows than this. */
enum { FEWEST_TO_DRAW_FROM = 16 };

/* A draw is known by its scope, its name and how many of that name came before, never by its line. */
static uint32_t next_stream(TbGraph *graph, const char *name) {
    const char *key = tb_format("%s/%s", graph->draw_scope, name);
    TbDraws *draws = NULL;
    TB_EACH(known, graph->draws)
        if (strcmp(known->name, key) == 0) draws = known;
    if (!draws) TB_PUSH(graph->draws, draws = TB_MAKE(TbDraws, .name = key));
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (const char *letter = tb_format("%s/%u", key, draws->count++); *letter; letter++)
        hash = (hash ^ (unsigned char)*letter) * 16777619U;
    return hash;
}

/* How many times the body of `loop`, or the entry for NULL, has run before in the whole run. */
static TbNode *counter(TbGraph *graph, TbLoop *loop) {
    if (loop) {
        TbNode *index = tb_loop_index(graph, loop);
        return TB_MAP(graph, ADD, TB_MAP(graph, MUL, counter(graph, loop->parent), tb_integer(graph, loop->count)),
                      index);
    }
    if (graph->block->entry == TB_ENTRY_TRAIN) return tb_load(graph, graph->iteration, NULL);
    if (graph->block->entry == TB_ENTRY_EVALUATE) return tb_load(graph, graph->round, NULL);
    return tb_integer(graph, 0);
}

static TbNode *keyed(TbGraph *graph, TbNode node, const char *name, TbNode *third, TbNode *fourth) {
    node.stream = next_stream(graph, name);
    return tb_node(graph, node,
                   TB_ARGS(tb_load(graph, graph->seed, NULL), counter(graph, graph->block->loop), third, fourth));
}

void tb_keep_together(TbDomain *domain, int agents) {
    domain->agents = agents;
    domain->spacing = 1;
    domain->seats = (TbSeats){0, agents, 1};
    domain->splits = tb_halvings(domain->rows / agents, TB_MAX_SHARDS);
}

TbDomain *tb_domain(TbGraph *graph, const char *name, int rows, int steps) {
    TbDomain *domain = TB_MAKE(TbDomain, .id = graph->domains.count, .rows = rows, .steps = steps, .name = name);
    tb_keep_together(domain, 1);
    TB_PUSH(graph->domains, domain);
    return domain;
}

/* A shard has whole rows of the parent, and all the slots of each. */
TbDomain *tb_minibatch(TbGraph *graph, TbDraw draw) {
    TbDomain *parent = draw.parent,
             *domain = tb_domain(graph, "minibatch", draw.rows, draw.of_steps ? 1 : parent->steps);
    domain->parent = parent;
    domain->of_steps = draw.of_steps;
    tb_keep_together(domain, tb_larger(draw.agents, 1));
    if (draw.agents > 1) domain->spacing = graph->environment->agents / draw.agents;
    domain->shards = tb_halvings(parent->rows / domain->agents / tb_larger(parent->slots, 1), domain->splits);
    if ((int64_t)parent->rows * tb_slot_size(domain) > TB_MAX_SIZE)
        tb_fail(graph->location, "single steps can be drawn from at most %d", TB_MAX_SIZE);
    TbNode *priority = draw.priority;
    while (priority && domain->shards > 1 && tb_population(domain) < FEWEST_TO_DRAW_FROM) domain->shards /= 2;
    domain->splits = domain->shards;
    if (priority && (priority->domain != parent || priority->timed != draw.of_steps || tb_size(priority) != 1))
        tb_fail(graph->location, "a priority must be one number for each step of the batch");
    TbNode shuffle = {.op = TB_OP_SHUFFLE, .domain = domain, .stream = next_stream(graph, "shuffle")};
    TbNode *last = priority ? priority : draw.filled;
    if (last && !priority) shuffle.n = parent->slots;
    TbNode *args[] = {tb_load(graph, graph->seed, NULL), counter(graph, draw.index->loop->parent), draw.index, last};
    domain->sampler = tb_node(graph, shuffle, args, last ? 4 : 3);
    return domain;
}

TbNode *tb_sample_fact(TbGraph *graph, const TbDomain *minibatch, TbSampleFact fact) {
    TbNode asked = *tb_usable(graph, minibatch->sampler);
    asked.k = fact;
    return fact == TB_SAMPLE_INDEX ? minibatch->sampler : tb_node(graph, asked, asked.args.items, asked.args.count);
}

TbNode *tb_position(TbGraph *graph, TbOp row_or_time, TbDomain *domain) {
    return tb_node(graph, (TbNode){.op = row_or_time, .domain = domain, .timed = row_or_time == TB_OP_TIME}, NULL, 0);
}

TbNode *tb_spread(TbGraph *graph, TbNode *x, TbDomain *domain, bool timed) {
    if (x->domain == domain && x->timed == timed) return x;
    TbNode copy = {.op = TB_OP_MAP, .map = TB_MAP_COPY, .shape = x->shape, .domain = domain, .timed = timed};
    if (x->dtype != TB_I32) x = tb_float(graph, x);
    copy.dtype = x->dtype;
    return tb_node(graph, copy, TB_ARGS(x));
}

TbNode *tb_batch_reduce(TbGraph *graph, TbMap map, TbNode *x) {
    return tb_node(graph, (TbNode){.op = TB_OP_BATCH_REDUCE, .map = map, .shape = x->shape}, TB_ARGS(x));
}

/* Where environments span tiles, each tile first reduces runs of its own lanes. Nothing else reads the array between
 * the two, so it is always in fp32. */
TbNode *tb_agent_reduce(TbGraph *graph, TbMap map, TbNode *x, int agents, int apart) {
    enum { LONGEST_RUN = 16 };
    x = tb_float(graph, x);
    if (agents == 1) return x;
    TbNode reduce = {.op = TB_OP_AGENT_REDUCE, .map = map, .shape = x->shape, .m = apart, .k = agents, .n = 1};
    if (tb_spans_tiles(&reduce)) {
        TbNode run = reduce;
        run.m = 1;
        run.k = reduce.n = apart == 1 ? tb_halvings(agents, LONGEST_RUN) : 1;
        x = tb_node(graph, run, TB_ARGS(x));
    }
    return tb_node(graph, reduce, TB_ARGS(x));
}

TbNode *tb_weight_grad(TbGraph *graph, TbNode *a, TbNode *b, int k) {
    TbNode node = {.op = TB_OP_WEIGHT_GRAD, .m = tb_size(a) / k, .k = k, .n = tb_size(b) / k};
    node.shape = (TbShape){2, {node.m, node.n}};
    return tb_node(graph, node, TB_ARGS(a, b));
}

TbNode *tb_scatter_add(TbGraph *graph, TbNode *index, TbNode *x, int count) {
    TbNode node = {.op = TB_OP_SCATTER_ADD, .m = count, .k = tb_size(index), .n = tb_size(x) / tb_size(index)};
    node.shape = (TbShape){2, {node.m, node.n}};
    return tb_node(graph, node, TB_ARGS(index, x));
}

TbNode *tb_shift_open(TbGraph *graph, TbNode *edge, TbDomain *domain, int direction) {
    if (domain->of_steps)
        tb_fail(graph->location,
                "this needs whole segments, and the minibatch holds single steps; give it a size that is a multiple of "
                "the horizon, %d",
                domain->parent->steps);
    if (edge->timed)
        tb_fail(graph->location, "an edge stands for the step beyond the segment, so it cannot vary with the step");
    TbNode shift = {.op = TB_OP_SHIFT, .shape = edge->shape, .domain = domain, .timed = true, .direction = direction};
    return tb_node(graph, shift, TB_ARGS(tb_float(graph, edge)));
}

void tb_shift_close(TbGraph *graph, TbNode *shift, TbNode *source) {
    if (shift->block != graph->block)
        tb_fail(graph->location, "a loop or a rollout cannot begin inside the recurrence of %s",
                tb_line_text(shift->location));
    if (!tb_shape_equal(source->shape, shift->shape))
        tb_fail(graph->location, "a recurrence takes a state of shape %s and gives back one of shape %s",
                tb_shape_text(shift->shape), tb_shape_text(source->shape));
    TB_PUSH(shift->args, tb_spread(graph, source, shift->domain, true));
}

TbNode *tb_history(TbGraph *graph, TbNode *edge, TbNode *x) {
    TbNode history = {
        .op = TB_OP_HISTORY, .m = 1, .k = tb_size(edge) / tb_size(x) + 1, .n = tb_size(x), .direction = 1};
    history.shape = (TbShape){2, {history.k, history.n}};
    return tb_node(graph, history, TB_ARGS(edge, tb_float(graph, x)));
}

TbNode *tb_fold(TbGraph *graph, TbNode *windows, int k) {
    TbNode fold = {.op = TB_OP_FOLD, .map = TB_MAP_ADD, .m = 1, .k = k, .n = tb_size(windows) / k, .direction = -1};
    fold.shape = (TbShape){1, {fold.n}};
    return tb_node(graph, fold, TB_ARGS(windows));
}

TbNode *tb_last(TbGraph *graph, TbNode *x) {
    return tb_node(graph, (TbNode){.op = TB_OP_LAST, .shape = x->shape, .domain = x->domain}, TB_ARGS(x));
}

TbNode *tb_gather(TbGraph *graph, TbNode *x, TbDomain *minibatch) {
    if (!x->domain) return x;
    if (x->domain != minibatch->parent)
        tb_fail(graph->location, "this field holds a value of another %s than the minibatch comes from",
                x->domain->name);
    if (minibatch->of_steps) x = tb_spread(graph, x, x->domain, true);
    TbNode gather = {.op = TB_OP_GATHER, .shape = x->shape, .domain = minibatch, .timed = x->timed};
    return tb_node(graph, gather, TB_ARGS(x, tb_usable(graph, minibatch->sampler)));
}

TbNode *tb_guard(TbGraph *graph, TbNode *condition, TbNode *x) {
    return tb_node(graph, (TbNode){.op = TB_OP_GUARD, .shape = x->shape},
                   TB_ARGS(tb_broadcast(graph, condition, x->shape), tb_float(graph, x)));
}

TbNode *tb_random(TbGraph *graph, const char *name, TbShape shape, TbDomain *domain) {
    if (!graph->block)
        tb_fail(graph->location,
                "random numbers can be drawn only inside `train` or an initialiser, which is a function "
                "such as `randn` or `uniform(-1, 1)`");
    TbNode *row = tb_const(graph, 0, TB_SCALAR);
    if (domain) row = domain->sampler ? tb_usable(graph, domain->sampler) : tb_position(graph, TB_OP_ROW, domain);
    TbNode random = {.op = TB_OP_RANDOM, .shape = shape, .domain = domain, .timed = domain != NULL};
    return keyed(graph, random, name, tb_broadcast(graph, row, shape), tb_iota(graph, shape));
}

TbNode *tb_random_by_row(TbGraph *graph, const char *name, TbDomain *domain, TbNode *count) {
    TbNode random = {.op = TB_OP_RANDOM, .dtype = count ? TB_I32 : TB_F32, .domain = domain};
    TbNode *row = tb_position(graph, TB_OP_ROW, domain);
    if (domain->agents > 1)
        row = TB_MAP(graph, SUB, row, TB_MAP(graph, FMOD, row, tb_const(graph, domain->agents, TB_SCALAR)));
    return keyed(graph, random, name, row, count ? tb_to_i32(graph, count, domain) : tb_const(graph, 0, TB_SCALAR));
}

static TbVar *make_staging(TbGraph *graph, const char *name, TbRole role, int seats, int pitch) {
    TbVar *var = tb_var(graph, TB_F32, (TbShape){1, {pitch}}, role);
    var->name = name;
    var->rows = seats;
    return var;
}

/* Environments on the host that cannot save themselves have nothing in a checkpoint. */
TbVar *tb_make_environments(TbGraph *graph, int count) {
    const TbEnvironment *environment = graph->environment;
    int bytes = (int)environment->state_bytes, seats = count * environment->agents;
    TbRole role = environment->host && bytes ? TB_ROLE_SAVED_ENVS : TB_ROLE_NONE;
    TbVar *state = tb_var(graph, TB_U8, (TbShape){1, {tb_larger(bytes, 1)}}, role);
    state->rows = count;
    state->temporary = !bytes;
    if (!environment->host) return state;
    TbEnvShape shape = tb_env_shape(environment);
    TbStagingLayout layout = tb_staging_layout(&shape);
    graph->staged_obs = make_staging(graph, "run.staged_obs", TB_ROLE_STAGED_OBS, seats, layout.pitch);
    graph->staged_final_obs =
        make_staging(graph, "run.staged_final_obs", TB_ROLE_STAGED_FINAL_OBS, seats, layout.pitch);
    graph->staged_actions = make_staging(graph, "run.staged_actions", TB_ROLE_STAGED_ACTIONS, seats, layout.out_pitch);
    return state;
}

TbNode *tb_observe(TbGraph *graph, TbVar *state, TbSight sight, TbNode *after, TbNode *used) {
    TbNode observe = {.op = TB_OP_OBSERVE, .shape.rank = graph->environment->obs_rank, .var = state, .k = sight};
    memcpy(observe.shape.size, graph->environment->obs_shape, sizeof observe.shape.size);
    if (sight == TB_SEE_RULES) observe.shape = (TbShape){1, {tb_env_rule_count(graph->environment)}};
    TbNode *args[] = {counter(graph, graph->block->loop), after, used};
    return tb_node(graph, observe, args, used ? 3 : 2);
}

TbNode *tb_step(TbGraph *graph, TbVar *state, TbNode *action, TbNode *after) {
    const TbDomain *domain = after->domain;
    const TbLoop *skippable = tb_skippable(graph->block->loop);
    if (skippable)
        tb_fail(graph->location, "a rollout cannot run inside `%s`, since all iterations take equally many steps",
                skippable->every ? "every" : "when");
    if (graph->block->entry == TB_ENTRY_TRAIN)
        graph->steps_per_iteration += tb_trip_count(graph->block->loop) * domain->rows * domain->steps;
    TbNode step = {.op = TB_OP_STEP, .shape = {1, {tb_env_result_count(graph->environment)}}, .var = state};
    action = tb_spread(graph, action, after->domain, true);
    TB_PUSH(graph->actions, action);
    return keyed(graph, step, "env.step", action, after);
}

TbNode *tb_reset(TbGraph *graph, TbVar *state, TbNode *where, TbNode *after) {
    return keyed(graph, (TbNode){.op = TB_OP_RESET, .var = state}, "env.reset", where, after);
}
