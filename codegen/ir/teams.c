/* Spares each seat the networks of other teams. A *team* is seats on which every choice by `step.seat` agrees.
 *
 * A minibatch that draws seats together becomes one domain for each team, in which those choices are made, so that the
 * other branches and their gradients fall away. A sum over its rows is then that of the teams' sums.
 *
 * A rollout's seats must step together. There what only some teams need gets a guard, which tiles of the others skip.
 */
#include <string.h>

#include "ir.h"

enum {
    MOST_TEAMS = 8,
    FEWEST_TO_SKIP = 16, /* neighbouring seats, without which no tile is one team's */
};

/* Each team's domain has kernels of its own, so a split must save this share of the products. */
static const double LEAST_SAVING = 0.2;

typedef unsigned Set; /* of teams */

typedef struct {
    const TbGraph *graph;
    int agents;
    const float **by_seat; /* by id: its value for each seat, if it depends on nothing else */
    TB_LIST(TbSeats) teams;
    Set all;
    Set *zero, *need; /* by id: the teams for whose rows it is 0, and those that use it */
} Teams;

/* Finding the teams */

static const float *values_by_seat(const Teams *teams, const TbNode *node) {
    if (node->op == TB_OP_VIEW || node->op == TB_OP_GATHER) return teams->by_seat[tb_arg(node, 0)->id];
    if (node->op != TB_OP_MAP || !node->domain || node->dtype != TB_F32) return NULL;
    bool is_seat =
        node->map == TB_MAP_FMOD && tb_arg(node, 0)->op == TB_OP_ROW && tb_is_const(tb_arg(node, 1), teams->agents);
    if (!is_seat && TB_ANY(arg, node->args, arg->op != TB_OP_CONST && !teams->by_seat[arg->id])) return NULL;
    float *values = TB_NEW(float, teams->agents);
    for (int seat = 0; seat < teams->agents; seat++) {
        double terms[3] = {0};
        TB_EACH(arg, node->args)
            terms[arg_at] = teams->by_seat[arg->id] ? teams->by_seat[arg->id][seat] : (float)arg->number;
        values[seat] = (float)(is_seat ? seat : tb_map_fold(node->map, terms));
    }
    return values;
}

static const float *condition_of(const Teams *teams, const TbNode *node) {
    return tb_is_map(node, TB_MAP_WHERE) ? teams->by_seat[tb_arg(node, 0)->id] : NULL;
}

/* For each seat, the first that makes all the same choices. */
static int *find_leaders(const Teams *teams) {
    int *leaders = TB_NEW(int, teams->agents), *others = TB_NEW(int, teams->agents);
    TB_EACH(node, teams->graph->nodes) {
        const float *condition = condition_of(teams, node);
        if (condition) memset(others, 0, sizeof *others * (size_t)teams->agents);
        for (int seat = 0; condition && seat < teams->agents; seat++) {
            int leader = leaders[seat];
            if ((condition[seat] != 0) == (condition[leader] != 0)) continue;
            if (!others[leader]) others[leader] = seat;
            leaders[seat] = others[leader];
        }
    }
    return leaders;
}

/* A team's seats are evenly spaced, so seats that choose alike may have to make several. */
static void find_teams(Teams *teams) {
    int *leaders = find_leaders(teams);
    for (int first = 0; first < teams->agents; first++) {
        int leader = leaders[first], next = first + 1;
        if (leader < 0) continue;
        while (next < teams->agents && leaders[next] != leader) next++;
        TbSeats team = {first, 0, next - first};
        for (int seat = first; seat < teams->agents && leaders[seat] == leader; seat += team.stride, team.count++)
            leaders[seat] = -1;
        TB_PUSH(teams->teams, team);
    }
}

/* The teams that take argument `index` of a node. */
static Set takers(const Teams *teams, const TbNode *node, int index) {
    const float *condition = index ? condition_of(teams, node) : NULL;
    Set set = condition ? 0 : teams->all;
    TB_EACH(team, teams->teams)
        if (condition && (condition[team.first] != 0) == (index == 1)) set |= 1U << team_at;
    return set;
}

/* What each team needs */

static Set zero_arg(const Teams *teams, const TbNode *node, int index) {
    const TbNode *arg = tb_arg(node, index);
    return arg->domain ? teams->zero[arg->id] : tb_is_const(arg, 0) ? teams->all : 0;
}

/* A branch that is not taken gives no gradient, even if it holds NaN. So only a gradient is 0 wherever a factor is. */
static Set zero_for(const Teams *teams, const TbNode *node) {
    Set every = teams->all, first = node->args.count ? zero_arg(teams, node, 0) : 0;
    for (int i = 0; i < node->args.count; i++) every &= zero_arg(teams, node, i);
    if (node->dtype != TB_F32) return 0;
    if (tb_is_map(node, TB_MAP_WHERE))
        return teams->all & (zero_arg(teams, node, 1) | first | ~takers(teams, node, 1)) &
               (zero_arg(teams, node, 2) | ~takers(teams, node, 2));
    if (tb_is_map(node, TB_MAP_DIV)) return node->adjoint ? first : 0;
    if (tb_is_map(node, TB_MAP_MUL) || tb_ops[node->op].multiplies)
        return node->adjoint ? first | zero_arg(teams, node, 1) : 0;
    switch (node->op) {
    case TB_OP_MAP: return tb_is_map_of_kind(node, TB_LINEAR_MAP) ? every : 0;
    case TB_OP_BATCH_REDUCE: return node->map == TB_MAP_ADD ? first : 0;
    case TB_OP_WINDOW_REDUCE: return node->adjoint ? first : 0;
    case TB_OP_PICK:
    case TB_OP_UNPICK:
    case TB_OP_SCATTER_ADD: return zero_arg(teams, node, 1);
    case TB_OP_VIEW:
    case TB_OP_JOIN:
    case TB_OP_REDUCE:
    case TB_OP_PREFIX_SUM:
    case TB_OP_SHIFT:
    case TB_OP_HISTORY:
    case TB_OP_FOLD: return every;
    default: return 0;
    }
}

/* A recurrence that only zeros enter stays 0, so each node is taken to be 0 until that is shown false. */
static void find_zeros(Teams *teams) {
    TB_EACH(node, teams->graph->nodes) teams->zero[node->id] = teams->all;
    for (bool again = true; again;) {
        again = false;
        TB_EACH(node, teams->graph->nodes) {
            Set zero = teams->zero[node->id] & zero_for(teams, node);
            again |= zero != teams->zero[node->id];
            teams->zero[node->id] = zero;
        }
    }
}

static bool add_need(const Teams *teams, const TbNode *node, Set set) {
    Set before = teams->need[node->id];
    teams->need[node->id] |= set && !node->domain ? teams->all : set;
    return teams->need[node->id] != before;
}

/* The teams for whose rows it must be computed. */
static Set computed_for(const Teams *teams, const TbNode *node) {
    return teams->need[node->id] & (node->domain || tb_crosses_rows(node) ? ~teams->zero[node->id] : teams->all);
}

static bool pass_needs(const Teams *teams, const TbNode *node) {
    Set set = computed_for(teams, node);
    bool mixes_seats = tb_calls_environment(node) || node->op == TB_OP_AGENT_REDUCE || node->op == TB_OP_SHUFFLE;
    bool grew = set && node->guard && add_need(teams, node->guard, teams->all);
    TB_EACH(arg, node->args)
        grew |= add_need(teams, arg, set && mixes_seats ? teams->all : set & takers(teams, node, arg_at));
    return grew;
}

/* A seat's recurrent state matters only if the seat reads it again. Evaluation has states of its own. */
static void find_needs(const Teams *teams) {
    const TbGraph *graph = teams->graph;
    Set(*readers)[TB_ENTRY_COUNT] = tb_alloc(sizeof *readers * (size_t)graph->vars.count);
    for (int settled = 0; settled < 2; settled++)
        for (bool again = true; again;) {
            again = false;
            TB_EACH(block, graph->blocks)
                TB_EACH(store, block->stores) {
                    Set set = readers[store.var->id][block->entry];
                    bool always = store.var->role != TB_ROLE_EPISODE || (settled && !set);
                    again |= add_need(teams, store.value, always ? teams->all : set);
                }
            for (int id = graph->nodes.count - 1; id >= 0; id--) {
                const TbNode *node = graph->nodes.items[id];
                again |= pass_needs(teams, node);
                if (node->op == TB_OP_LOAD && node->block)
                    readers[node->var->id][node->block->entry] |= teams->need[id];
            }
        }
}

/* What to do about it */

static bool is_worth_splitting(const Teams *teams, const TbDomain *domain) {
    if (domain->agents == 1 || domain->parts) return false;
    TB_EACH(team, teams->teams) /* each seat that is drawn stands for a run, which must be of one team */
        if (domain->spacing > 1 && (team.stride > 1 || team.first % domain->spacing || team.count % domain->spacing))
            return false;
    TB_EACH(block, teams->graph->blocks)
        if (TB_ANY(store, block->stores, store.value->domain == domain)) return false;
    double whole = 0, saved = 0;
    TB_EACH(node, teams->graph->nodes) {
        if (node->domain != domain || !teams->need[node->id]) continue;
        if (node->op == TB_OP_AGENT_REDUCE) return false;
        TB_EACH(team, teams->teams) {
            double products = node->op == TB_OP_MATMUL ? (double)team.count * node->m * node->k * node->n : 0;
            whole += products;
            saved += computed_for(teams, node) >> team_at & 1 ? 0 : products;
        }
    }
    return saved > LEAST_SAVING * whole;
}

/* By id: whether it both follows an observation and comes before a reset. Guards skip work only in that time loop. */
static const bool *find_acting(const TbGraph *graph) {
    bool *follows = TB_NEW(bool, graph->nodes.count), *acting = TB_NEW(bool, graph->nodes.count);
    for (bool again = true; again;) {
        again = false;
        TB_EACH(node, graph->nodes) {
            if (follows[node->id]) continue;
            follows[node->id] = node->op == TB_OP_OBSERVE || TB_ANY(arg, node->args, follows[arg->id]);
            again |= follows[node->id];
        }
    }
    TbNodes reached = {0};
    TB_EACH(node, graph->nodes)
        if (node->op == TB_OP_RESET) TB_PUSH(reached, node);
    TB_EACH(node, reached)
        TB_EACH(arg, node->args) {
            if (acting[arg->id] || !follows[arg->id] || arg->block != node->block) continue;
            acting[arg->id] = true;
            TB_PUSH(reached, arg);
        }
    return acting;
}

/* By id: the teams that a node is to be guarded for, or 0. */
static const Set *choose_guards(const Teams *teams) {
    const bool *acting = find_acting(teams->graph);
    Set *guards = TB_NEW(Set, teams->graph->nodes.count), large = 0;
    bool worthwhile[1 << MOST_TEAMS] = {0};
    TB_EACH(team, teams->teams)
        if (team.stride == 1 && team.count >= FEWEST_TO_SKIP) large |= 1U << team_at;
    const TbBlock *observed = NULL; /* a guard's condition is made after the block's first observation */
    TB_EACH(node, teams->graph->nodes) {
        if (node->op == TB_OP_OBSERVE) observed = node->block;
        if (node->block != observed) continue;
        bool is_plain =
            node->timed && node->dtype == TB_F32 && !node->guard && !node->direction && !tb_calls_environment(node);
        if (acting[node->id] && is_plain && (large & ~teams->need[node->id])) guards[node->id] = teams->need[node->id];
        worthwhile[guards[node->id]] |= node->op == TB_OP_MATMUL;
    }
    /* A value leaves its guard through a GUARD, which is in the time loop only if something there reads it. */
    int count = teams->graph->nodes.count;
    bool *is_read_outside = TB_NEW(bool, count), *leaves_inside = TB_NEW(bool, count);
    TB_EACH(node, teams->graph->nodes)
        if (node->op == TB_OP_SHIFT && node->args.count > 1)
            (acting[node->id] ? leaves_inside : is_read_outside)[tb_arg(node, 1)->id] = true;
    for (int id = count - 1; id >= 0; id--) {
        if (!worthwhile[guards[id]] || (is_read_outside[id] && !leaves_inside[id])) guards[id] = 0;
        TB_EACH(arg, teams->graph->nodes.items[id]->args) {
            is_read_outside[arg->id] |= teams->need[id] && !acting[id];
            leaves_inside[arg->id] |= teams->need[id] && acting[id] && guards[id] != guards[arg->id];
        }
    }
    return guards;
}

/* Doing it, in a copy of the graph */

typedef struct {
    const Teams *teams;
    TbGraph *graph;
    const Set *guards;
    TbDomain *(*domains)[MOST_TEAMS]; /* by the id of each that is split */
    TbNode *(*nodes)[MOST_TEAMS];     /* by id. One that is not split has only the first */
    TbNode *running;                  /* what the block's first observation follows */
    TbNode *conditions[1 << MOST_TEAMS];
} Copy;

#define MAP(NAME, ...) TB_MAP(graph, NAME, __VA_ARGS__)
#define NUMBER(value) tb_const(graph, value, TB_SCALAR)

static bool is_split(const Copy *copy, const TbDomain *domain) { return domain && copy->domains[domain->id][0]; }

/* 1 in the seats of these teams. It is a choice by `running` only so as to be in the environment's time loop. */
static TbNode *condition_for(Copy *copy, Set set) {
    TbGraph *graph = copy->graph;
    if (copy->conditions[set]) return copy->conditions[set];
    if (!copy->running) tb_bug("a team's guard comes before the observation");
    TbNode *seat = MAP(FMOD, tb_position(graph, TB_OP_ROW, copy->running->domain), NUMBER(copy->teams->agents));
    TbNode *member = NUMBER(0);
    TB_EACH(team, copy->teams->teams) {
        if (!(set >> team_at & 1)) continue;
        TbNode *past = MAP(SUB, seat, NUMBER(team.first));
        TbNode *within = MAP(MUL, MAP(LE, NUMBER(0), past), MAP(LT, past, NUMBER(team.count * team.stride)));
        member = MAP(ADD, member, MAP(MUL, within, MAP(EQ, MAP(FMOD, past, NUMBER(team.stride)), NUMBER(0))));
    }
    TbNode *running = tb_view(graph, copy->running, (TbView){0});
    copy->conditions[set] = MAP(WHERE, running, member, member);
    copy->conditions[set]->name = "team";
    return copy->conditions[set];
}

/* The copy of `node` that a node with this guard, of this team, reads. */
static TbNode *copy_of(Copy *copy, const TbNode *node, int team, Set guard) {
    TbGraph *graph = copy->graph;
    TbNode *own = copy->nodes[node->id][is_split(copy, node->domain) ? team : 0];
    if (is_split(copy, node->domain) && !own)
        return tb_spread(graph, tb_const(graph, 0, node->shape), copy->domains[node->domain->id][team], node->timed);
    if (!copy->guards[node->id] || copy->guards[node->id] == guard) return own;
    TbBlock *block = graph->block;
    TbNode *outer = graph->guard;
    graph->block = own->block, graph->guard = own->guard;
    own = tb_guard(graph, own->guard, own);
    graph->block = block, graph->guard = outer;
    return own;
}

/* Which row of the whole minibatch a team's row is. */
static TbNode *whole_row(TbGraph *graph, TbDomain *domain) {
    TbNode *row = tb_position(graph, TB_OP_ROW, domain), *nth = MAP(FMOD, row, NUMBER(domain->seats.count));
    TbNode *environment = MAP(FLOOR, MAP(DIV, MAP(ADD, row, NUMBER(0.5)), NUMBER(domain->seats.count)));
    TbNode *seat = MAP(ADD, MAP(MUL, nth, NUMBER(domain->seats.stride)), NUMBER(domain->seats.first));
    return MAP(ADD, MAP(MUL, environment, NUMBER(domain->agents)), seat);
}

static TbNode *copy_for_team(Copy *copy, const TbNode *node, int team) {
    TbGraph *graph = copy->graph;
    TbNode own = *node;
    Set guard = copy->guards[node->id];
    graph->guard = NULL;
    graph->adjoint = node->adjoint ? copy_of(copy, node->adjoint, team, copy->guards[node->adjoint->id]) : NULL;
    graph->guard = guard ? condition_for(copy, guard) : node->guard ? copy_of(copy, node->guard, team, 0) : NULL;
    if (is_split(copy, node->domain)) {
        own.domain = copy->domains[node->domain->id][team];
        const float *condition = condition_of(copy->teams, node);
        if (node->op == TB_OP_ROW) return whole_row(graph, own.domain);
        if (condition) {
            TbNode *taken =
                copy_of(copy, tb_arg(node, condition[copy->teams->teams.items[team].first] != 0 ? 1 : 2), team, 0);
            return tb_spread(graph, taken, own.domain, node->timed);
        }
    }
    TbNodes args = {0};
    for (int i = 0; i < (node->op == TB_OP_SHIFT ? 1 : node->args.count); i++)
        TB_PUSH(args, copy_of(copy, tb_arg(node, i), team, guard));
    return tb_node(graph, own, args.items, args.count);
}

static void copy_node(Copy *copy, const TbNode *node) {
    TbGraph *graph = copy->graph;
    TbNode **copies = copy->nodes[node->id];
    Set set = copy->teams->all & ~copy->teams->zero[node->id];
    graph->block = node->block ? graph->blocks.items[node->block->id] : NULL;
    graph->location = node->location;
    if (node->op == TB_OP_OBSERVE && (!copy->running || copy->running->block != graph->block)) {
        copy->running = copy->nodes[tb_arg(node, 1)->id][0];
        memset(copy->conditions, 0, sizeof copy->conditions);
    }
    if (is_split(copy, node->domain)) {
        for (int team = 0; set >> team; team++)
            if (set >> team & 1) copies[team] = copy_for_team(copy, node, team);
    } else if (tb_crosses_rows(node) && is_split(copy, tb_arg(node, 0)->domain)) {
        for (int team = 0; set >> team; team++) {
            if (!(set >> team & 1)) continue;
            TbNode *part = copy_for_team(copy, node, team);
            copies[0] = !copies[0]                ? part
                        : node->map == TB_MAP_MAX ? MAP(MAX, copies[0], part)
                                                  : MAP(ADD, copies[0], part);
        }
        if (!copies[0]) copies[0] = tb_const(graph, 0, node->shape);
    } else {
        copies[0] = copy_for_team(copy, node, 0);
    }
}

static void close_shift(Copy *copy, const TbNode *shift) {
    copy->graph->guard = NULL;
    for (int team = 0; team < MOST_TEAMS; team++) {
        TbNode *own = copy->nodes[shift->id][team];
        if (!own) continue;
        copy->graph->block = own->block;
        TB_PUSH(own->args, copy_of(copy, tb_arg(shift, 1), team, 0));
    }
}

static bool split_domains(Copy *copy) {
    TbGraph *graph = copy->graph;
    int count = graph->domains.count;
    for (int id = 0; id < count; id++) {
        const TbDomain *whole = graph->domains.items[id];
        if (!is_worth_splitting(copy->teams, whole)) continue;
        TB_EACH(team, copy->teams->teams) {
            TbDomain *domain = copy->domains[id][team_at] = TB_COPY(*whole);
            domain->id = graph->domains.count;
            domain->name = "team";
            domain->seats = (TbSeats){team.first / whole->spacing, team.count / whole->spacing, team.stride};
            domain->rows = whole->rows / whole->agents * domain->seats.count;
            TB_PUSH(graph->domains, domain);
        }
    }
    return graph->domains.count > count;
}

void tb_split_teams(TbGraph *graph) {
    if (!graph->environment || graph->environment->agents == 1) return;
    int count = graph->nodes.count;
    Teams teams = {graph, graph->environment->agents, TB_NEW(const float *, count), .zero = TB_NEW(Set, count),
                   .need = TB_NEW(Set, count)};
    TB_EACH(node, graph->nodes) teams.by_seat[node->id] = values_by_seat(&teams, node);
    find_teams(&teams);
    if (teams.teams.count == 1 || teams.teams.count > MOST_TEAMS) return;
    teams.all = (1U << teams.teams.count) - 1;
    find_zeros(&teams);
    find_needs(&teams);

    Copy copy = {.teams = &teams, .graph = tb_graph_without_nodes(graph), .guards = choose_guards(&teams)};
    copy.domains = tb_alloc(sizeof *copy.domains * (size_t)graph->domains.count);
    copy.nodes = tb_alloc(sizeof *copy.nodes * (size_t)count);
    if (!split_domains(&copy) && !TB_ANY(node, graph->nodes, copy.guards[node->id])) return;
    TB_EACH(node, graph->nodes) copy_node(&copy, node);
    TB_EACH(node, graph->nodes)
        if (node->op == TB_OP_SHIFT && node->args.count > 1) close_shift(&copy, node);
    TB_EACH(block, graph->blocks)
        TB_EACH(store, block->stores)
            tb_set_store(copy.graph->blocks.items[block->id], store.var, copy_of(&copy, store.value, 0, 0));
    *graph = *copy.graph;
}
