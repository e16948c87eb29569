/* Several agents, turns and respawning: every field of every step, against a replay of the environment's script. */
#include <math.h>

#include "inputs/seats_script.h"
#include "oracle/oracle.h"
#include "support/harness.h"

enum { STEPS = 16, MEMBERS = 4 /* of Env */ };

typedef struct {
    int agents, envs;
    bool turns, respawn;
    int horizon;
} Game;

/* One step of one seat, before any folding. */
typedef struct {
    bool acts, acts_next, over;
    Outcome ending;
    double reward, value, next_value;
    int resets;
} Step;

typedef struct {
    Game game;
    const char *run;
    const int *states;
    const double *obs, *action, *reward, *terminated, *truncated, *value, *next_value, *lead, *valid, *illegal;
    double valid_steps, valid_reward, episodes, games, clocks; /* of the last rollout */
    double finished, returns, lengths;                         /* of each seat's latest episode */
    int resumed, blind, folded;
} Record;

static const double *field(const char *run, const char *name) {
    return tb_test_tensor(run, tb_format("kept.%s", name)).values;
}

static Record play(TbTestDevice device, Game game, const char *flags) {
    const char *run = tb_test_train(device, "tests/specs/inputs/seats.lua",
                                    "agents=%d envs=%d turns=%s respawn=%s horizon=%d --stop-after %d %s", game.agents,
                                    game.envs, game.turns ? "true" : "false", game.respawn ? "true" : "false",
                                    game.horizon, STEPS / game.horizon, flags)
                          .folder;
    assert_int_equal(tb_test_tensor(run, "env.state").shape[0], game.envs);
    return (Record){.game = game,
                    .run = run,
                    .states = tb_test_tensor(run, "env.state").data,
                    .obs = field(run, "fields.obs"),
                    .action = field(run, "fields.action"),
                    .reward = field(run, "fields.reward"),
                    .terminated = field(run, "fields.terminated"),
                    .truncated = field(run, "fields.truncated"),
                    .value = field(run, "fields.value"),
                    .next_value = field(run, "fields.next_value"),
                    .lead = game.agents > 1 ? field(run, "fields.lead") : NULL,
                    .valid = field(run, "steps.valid"),
                    .illegal = field(run, "steps.illegal")};
}

static int mark_of(const Record *record, int env) { return record->states[(ptrdiff_t)env * MEMBERS]; }

static bool acts(const Record *record, int env, int agent, int t) {
    return !record->game.turns || moves(mark_of(record, env), t, agent);
}

static double reward_of(const Record *record, int env, int agent, int t) {
    int agents = record->game.agents, next = (agent + 1) % agents;
    return pay(mark_of(record, env), t, agent) +
           8 * acts(record, env, next, t) * record->action[(env * agents + next) * STEPS + t];
}

static void foretell(const Record *record, int env, int agent, Step steps[STEPS]) {
    int mark = mark_of(record, env), resets = 1, age = 1;
    for (int t = 0; t < STEPS; t++) {
        Outcome whole = whole_ending(mark, t), own = record->game.respawn ? own_ending(mark, t, agent) : RUNNING;
        double value = age + 32 * t + 1024 * resets;
        steps[t] = (Step){.acts = acts(record, env, agent, t),
                          .acts_next = acts(record, env, agent, t + 1),
                          .over = whole != RUNNING,
                          .ending = own == TERMINATED || whole == RUNNING ? own : whole,
                          .reward = reward_of(record, env, agent, t),
                          .value = value,
                          .next_value = value + 1 + 32,
                          .resets = resets};
        age = steps[t].ending == RUNNING ? age + 1 : 1;
        resets += steps[t].over;
    }
}

/* Step `now` of the record shows the seat's step t. */
static void check_step(const Record *record, int env, int agent, int now, int t, const Step *steps) {
    int agents = record->game.agents, at = (env * agents + agent) * STEPS + now, mark = mark_of(record, env);
    Step step = steps[t];
    const double seen[] = {mark, agent, t, step.resets};
    for (int i = 0; i < 4; i++) tb_assert_near(record->obs[4 * at + i], seen[i], 0);
    for (int i = 0; i < 3; i++)
        tb_assert_near(record->illegal[3 * at + i], step.acts && i == forbidden(mark, t, agent), 0);
    assert_false(step.acts && record->action[at] == forbidden(mark, t, agent));
    tb_assert_near(record->value[at], step.value, 0);
    double others = 0;
    for (int other = 0; other < agents; other++) others += other == agent ? 0 : reward_of(record, env, other, now);
    if (record->lead) tb_assert_near(record->lead[at], steps[now].reward - others / (agents - 1), 1e-5);
}

/* Gives the step that ends the move which began at t, or STEPS if it is still open. */
static int closing_step(const Step *steps, int t) {
    while (t < STEPS && steps[t].ending == RUNNING && !steps[t].acts_next) t++;
    return t;
}

/* What was paid from the start of its episode, if this is the seat's first move in it, or else from t. */
static double paid_for(const Step *steps, int t, int last) {
    int first = t;
    while (first > 0 && steps[first - 1].ending == RUNNING && !steps[first - 1].acts) first--;
    if (first > 0 && steps[first - 1].ending == RUNNING) first = t;
    double reward = 0;
    for (int step = first; step <= last; step++) reward += steps[step].reward;
    return reward;
}

/* Each move is valid once: where it was made, or at the start of the segment in which it ends. */
static void check_moves(Record *record, int row, const Step *steps) {
    int horizon = record->game.horizon, agents = record->game.agents, made[STEPS];
    bool valid[STEPS] = {0};
    for (int t = 0; t < STEPS; t++) made[t] = t;
    for (int t = 0; t < STEPS; t++) {
        if (!steps[t].acts) continue;
        int last = closing_step(steps, t);
        for (int start = (t / horizon + 1) * horizon; start <= last && start < STEPS; start += horizon) made[start] = t;
        if (last == STEPS) continue;
        int place = tb_larger(t, last / horizon * horizon), at = row * STEPS + place;
        Step end = steps[last];
        bool blind = end.ending == TRUNCATED && !end.acts_next;
        valid[place] = true;
        tb_assert_near(record->terminated[at], end.ending == TERMINATED, 0);
        tb_assert_near(record->truncated[at], end.ending == TRUNCATED, 0);
        tb_assert_near(record->reward[at], paid_for(steps, t, last), 0);
        tb_assert_near(record->next_value[at],
                       end.ending == TERMINATED ? 0
                       : blind                  ? steps[t].value
                                                : end.next_value,
                       0);
        record->resumed += place > t, record->blind += blind, record->folded += last > t + 1;
        if (place >= STEPS - horizon) record->valid_steps++, record->valid_reward += record->reward[at];
    }
    for (int t = 0; t < STEPS; t++) {
        tb_assert_near(record->valid[row * STEPS + t], valid[t], 0);
        check_step(record, row / agents, row % agents, t, made[t], steps);
    }
}

static void count_episodes(Record *record, const Step *steps) {
    double so_far = 0, length = 0, latest = 0, latest_length = 0;
    for (int t = 0; t < STEPS; t++) {
        so_far += steps[t].reward, length++;
        if (steps[t].ending != RUNNING) latest = so_far, latest_length = length, so_far = length = 0;
        if (t < STEPS - record->game.horizon) continue;
        record->episodes += steps[t].ending != RUNNING;
        record->games += steps[t].over, record->clocks += steps[t].over * (t + 1);
    }
    record->finished += latest_length > 0, record->returns += latest, record->lengths += latest_length;
}

static double logged(const Record *record, const char *name) {
    return tb_test_metric(record->run, name).items[STEPS / record->game.horizon - 1];
}

static Record check(TbTestDevice device, Game game, const char *flags) {
    if (!game.horizon) game.horizon = STEPS / 2;
    Record record = play(device, game, flags);
    for (int row = 0; row < game.envs * game.agents; row++) {
        Step steps[STEPS];
        foretell(&record, row / game.agents, row % game.agents, steps);
        check_moves(&record, row, steps);
        count_episodes(&record, steps);
    }
    tb_assert_near(logged(&record, "steps"), game.envs * game.agents * STEPS, 0);
    tb_assert_near(logged(&record, "episodes"), record.episodes, 0);
    if (record.finished < game.envs * game.agents) {
        assert_true(isnan(logged(&record, "mean_return")));
    } else {
        tb_assert_near(logged(&record, "mean_return"), record.returns / record.finished, 1e-4);
        tb_assert_near(logged(&record, "mean_length"), record.lengths / record.finished, 1e-4);
    }
    tb_assert_near(logged(&record, "replay_error"), 0, 0);
    if (record.games) tb_assert_near(logged(&record, "env/clock"), record.clocks / record.games, 1e-4);
    tb_assert_near(logged(&record, "reward"), record.valid_reward / record.valid_steps, 1e-4);
    double entropy = logged(&record, "entropy"); /* of two legal choices, in the replay too */
    assert_true(entropy > 0 && entropy < 0.69315);
    return record;
}

/* Three agents leave lanes empty in every tile, and eleven need a wider one on a GPU. */
static void seats_share_an_environment_whose_draws_go_by_its_index(void **state) {
    Record two = check(tb_test_device(state), (Game){.agents = 2, .envs = 11}, "");
    Record three = check(tb_test_device(state), (Game){.agents = 3, .envs = 11}, "");
    Record eleven = check(tb_test_device(state), (Game){.agents = 11, .envs = 3}, "");
    assert_memory_equal(two.states, three.states, sizeof(int[11][MEMBERS]));
    assert_memory_equal(two.states, eleven.states, sizeof(int[3][MEMBERS]));
    assert_int_not_equal(mark_of(&two, 0), mark_of(&two, 1));
}

static void an_agent_that_respawns_ends_alone(void **state) {
    Record record = check(tb_test_device(state), (Game){.agents = 3, .envs = 11, .respawn = true}, "");
    assert_true(record.episodes > record.games);
}

static void a_move_covers_the_steps_that_its_seat_waits(void **state) {
    Record record = check(tb_test_device(state), (Game){.agents = 2, .envs = 11, .turns = true}, "");
    assert_true(record.resumed > 0 && record.blind > 0 && record.folded > 0);
}

/* Each seed gives other orders of turns, and other endings. */
static void every_move_reaches_the_learner_at_any_horizon(void **state) {
    (void)state;
    for (int horizon = 1; horizon <= 2; horizon++)
        for (int seed = 1; seed <= 5; seed++) {
            Game game = {.agents = 1 + horizon, .envs = 16, .turns = true, .respawn = horizon == 2, .horizon = horizon};
            assert_true(check(TB_ON_CPU, game, tb_format("--seed %d", seed)).resumed > 0);
        }
}

static void turns_and_respawning_work_together_unfused_as_in_the_oracle(void **state) {
    Record record = check(tb_test_device(state), (Game){.agents = 3, .envs = 7, .turns = true, .respawn = true},
                          "--no-fuse --precision fp32");
    TbOracle *oracle = tb_oracle_open("tests/specs/inputs/seats.lua", "agents=3 envs=7 turns=true respawn=true", 1);
    for (int i = 0; i < 2; i++) tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    assert_string_equal(tb_oracle_differences(oracle, record.run, 1e-5, 1e-6), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(seats_share_an_environment_whose_draws_go_by_its_index),
                                       TB_TEST_ON_BOTH(an_agent_that_respawns_ends_alone),
                                       TB_TEST_ON_BOTH(a_move_covers_the_steps_that_its_seat_waits),
                                       cmocka_unit_test(every_move_reaches_the_learner_at_any_horizon),
                                       TB_TEST_ON_BOTH(turns_and_respawning_work_together_unfused_as_in_the_oracle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
