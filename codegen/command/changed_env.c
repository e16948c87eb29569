/* Decides whether a run's policy can play in the environment that `eval` was asked to change. */
#include <string.h>
#include <xxhash.h>

#include "command.h"
#include "front/trace.h"

const char *tb_seat_text(const TbEnvironment *environment) {
    if (!environment) return "none";
    TbShape observation = {.rank = environment->obs_rank};
    memcpy(observation.size, environment->obs_shape, sizeof observation.size);
    TbText heads = {0};
    TB_EACH(size, environment->heads) tb_print(&heads, "%s%d", size_at ? ", " : "", size);
    return tb_format("observations %s, action heads [%s], %d continuous and %s mask", tb_shape_text(observation),
                     tb_string(&heads), environment->continuous, environment->masks ? "a" : "no");
}

bool tb_is_fixed_alike(const TbHyper *a, const TbHyper *b) {
    if (a->var || b->var) return a->var && b->var;
    return a->setting.type == b->setting.type && a->chosen == b->chosen &&
           (a->setting.type != TB_SETTING_STRING || strcmp(a->setting.text, b->setting.text) == 0);
}

static const TbHyper *hyper_named(const TbGraph *graph, const char *name) {
    TB_EACH(hyper, graph->hypers)
        if (strcmp(hyper->setting.name, name) == 0) return hyper;
    return NULL;
}

static const TbHyper *hyper_for(const TbGraph *graph, const char *override) {
    return hyper_named(graph, tb_format("%.*s", (int)strcspn(override, "="), override));
}

/* By id, what `root` is computed from, at this step or another, since the environment last gave something. */
static const bool *sources_of(const TbGraph *graph, TbNode *root) {
    bool *needed = TB_NEW(bool, graph->nodes.count);
    TbNodes reached = {0};
    TB_PUSH(reached, root);
    TB_EACH(node, reached) {
        if (needed[node->id]) continue;
        needed[node->id] = true;
        if (!tb_calls_environment(node))
            TB_EACH(arg, node->args) TB_PUSH(reached, arg);
    }
    return needed;
}

static uint64_t mixed(uint64_t hash, const void *bytes, size_t size) { return XXH3_64bits_withSeed(bytes, size, hash); }

/* Of how `root` is computed, for any number of rows. The source of a shift comes later, and is hashed by itself. */
static uint64_t hash_of(const TbGraph *graph, TbNode *root) {
    const bool *needed = sources_of(graph, root);
    uint64_t *hashes = TB_NEW(uint64_t, graph->nodes.count), sum = 0;
    TB_EACH(node, graph->nodes) {
        if (!needed[node->id]) continue;
        const char *name = node->var && !node->var->temporary ? node->var->name : "";
        int size = node->op == TB_OP_STEP ? 0 : tb_size(node); /* which grows with the environment's metrics */
        double facts[] = {node->op,
                          node->map,
                          node->m,
                          node->k,
                          node->n,
                          size,
                          node->transposed[0],
                          node->transposed[1],
                          node->var ? node->var->number : node->number};
        uint64_t hash = mixed(mixed(0, facts, sizeof facts), name, strlen(name));
        TB_EACH(arg, node->args) {
            hash = mixed(hash, &hashes[arg->id], sizeof hash);
            if (node->views) hash = mixed(hash, &node->views[arg_at], sizeof(TbView));
        }
        sum += hashes[node->id] = hash;
    }
    return sum;
}

/* Evaluation is the last entry to step the environment. */
static TbNode *evaluated_action(const TbGraph *graph) { return graph->actions.items[graph->actions.count - 1]; }

static uint64_t hash_of_inputs(const TbGraph *graph) {
    TB_EACH(block, graph->blocks)
        TB_EACH(store, block->stores)
            if (block->entry == TB_ENTRY_EVALUATE_START && store.var->role == TB_ROLE_ENV_INPUTS)
                return hash_of(graph, store.value);
    return 0;
}

typedef TB_LIST(const TbVar *) Vars;

/* Every parameter, and the statistics that the policy reads. */
static Vars policy_vars(const TbGraph *graph) {
    const bool *needed = sources_of(graph, evaluated_action(graph));
    bool *read = TB_NEW(bool, graph->vars.count);
    TB_EACH(node, graph->nodes)
        if (needed[node->id] && node->op == TB_OP_LOAD) read[node->var->id] = true;
    Vars vars = {0};
    TB_EACH(var, graph->vars) {
        bool is_statistic = read[var->id] && var->role == TB_ROLE_NONE && !var->temporary && !var->rows;
        if (var->role == TB_ROLE_PARAMETER || is_statistic) TB_PUSH(vars, var);
    }
    return vars;
}

static const TbVar *var_named(Vars vars, const char *name) {
    TB_EACH(var, vars)
        if (strcmp(var->name, name) == 0) return var;
    return NULL;
}

static const char *seen_text(const TbEnvironment *environment) {
    return tb_format("%s%s", environment->byte_observations ? "byte " : "", tb_seat_text(environment));
}

/* A line for each, or "". */
static const char *differences(const TbGraph *own, const TbGraph *changed) {
    enum { MOST_LISTED = 12 };
    TbWords lines = {0};
    const char *was = seen_text(own->environment), *is = seen_text(changed->environment);
    if (strcmp(was, is) != 0) TB_PUSH(lines, tb_format("it has %s, and would have %s", was, is));
    Vars before = policy_vars(own), after = policy_vars(changed);
    TB_EACH(var, before) {
        const TbVar *other = var_named(after, var->name);
        if (!other)
            TB_PUSH(lines, tb_format("%s would be gone", var->name));
        else if (!tb_shape_equal(var->shape, other->shape))
            TB_PUSH(lines, tb_format("%s is %s, and would be %s", var->name, tb_shape_text(var->shape),
                                     tb_shape_text(other->shape)));
    }
    TB_EACH(var, after)
        if (!var_named(before, var->name)) TB_PUSH(lines, tb_format("%s would be new", var->name));
    TbText text = {0};
    for (int i = 0; i < lines.count && i < MOST_LISTED; i++) tb_print(&text, "\n  %s", lines.items[i]);
    if (lines.count > MOST_LISTED) tb_print(&text, "\n  and %d more", lines.count - MOST_LISTED);
    return tb_string(&text);
}

/* Evaluation seats the agents by their number, so where that differs, it is a step of one seat that is compared. */
static uint64_t hash_of_policy(TbTraceOptions trace, const TbGraph *graph, bool of_one_seat) {
    if (!of_one_seat) return hash_of(graph, evaluated_action(graph));
    trace.is_rival = true;
    graph = tb_trace(&trace);
    uint64_t sum = 0;
    TB_EACH(output, graph->outputs) sum += hash_of(graph, output.node);
    return sum;
}

typedef struct {
    TbTraceOptions trace;
    const TbGraph *graph;
} Traced;

static void require_only_environment_reads(Traced was, Traced is, const char *settings) {
    const TbGraph *own = was.graph, *changed = is.graph;
    bool reseats = own->environment->agents != changed->environment->agents;
    if (hash_of_policy(was.trace, own, reseats) != hash_of_policy(is.trace, changed, reseats))
        tb_give_up(TB_BAD_INPUT,
                   "%s would change how the policy computes its action; `eval` can change a fixed setting only if the "
                   "environment alone reads it",
                   settings);
    if (strcmp(own->environment->call, changed->environment->call) == 0 &&
        hash_of_inputs(own) == hash_of_inputs(changed))
        tb_give_up(TB_BAD_INPUT,
                   "%s would change nothing: it was fixed when the run began, and the environment does not read it",
                   settings);
}

static bool plays(const TbGraph *graph) { return graph->environment && graph->actions.count; }

void tb_change_environment(const TbOptions *options, TbCompileOptions *wanted) {
    if (!options->environment && !options->override_count) return;
    const TbGraph *own = tb_trace(&wanted->trace);
    if (!plays(own)) return; /* the binary says that there is nothing to evaluate */
    if (options->environment && !own->environment->source)
        tb_give_up(TB_BAD_INPUT, "--env replaces a C header, and the environment of %s is of another kind",
                   options->operand);
    if (options->environment && (strchr(options->environment, ':') || tb_has_extension(options->environment, ".py")) &&
        !tb_has_extension(options->environment, ".h"))
        tb_give_up(TB_BAD_INPUT, "for eval, --env takes a C header, not %s", options->environment);
    TbTraceOptions trace = wanted->trace;
    TbWords overrides = {0};
    tb_add_words(&overrides, trace.overrides, trace.override_count);
    for (int i = 0; i < options->override_count; i++) {
        const TbHyper *hyper = hyper_for(own, options->overrides[i]);
        if (hyper && !hyper->var) TB_PUSH(overrides, options->overrides[i]);
    }
    if (!options->environment && overrides.count == trace.override_count) return;
    trace.overrides = overrides.items;
    trace.override_count = overrides.count;
    if (options->environment) trace.environment = options->environment;
    const TbGraph *changed = tb_trace(&trace);

    TbText settings = {0};
    for (int i = wanted->trace.override_count; i < overrides.count; i++) {
        const TbHyper *is = hyper_for(changed, overrides.items[i]);
        if (!is || !tb_is_fixed_alike(hyper_for(own, overrides.items[i]), is))
            tb_print(&settings, "%s%s", settings.size ? " " : "", overrides.items[i]);
    }
    if (!options->environment && !settings.size) return;
    const char *found = plays(changed) ? differences(own, changed) : "\n  it would have no rollout";
    const char *header =
        options->environment ? tb_format("--env %s%s", options->environment, settings.size ? " " : "") : "";
    if (*found)
        tb_give_up(TB_BAD_INPUT, "%s%s would change the policy of %s:%s", header, tb_string(&settings),
                   options->operand, found);
    if (settings.size)
        require_only_environment_reads((Traced){wanted->trace, own}, (Traced){trace, changed}, settings.data);
    wanted->trace = trace;
    wanted->trace.changes_environment = true;
    wanted->plan = NULL; /* it was tuned for another graph */
}
