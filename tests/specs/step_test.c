/* The step's context: what the policy is given while it acts, and that training gives it the same. */
#include <string.h>

#include "support/harness.h"

enum { AGENTS = 3, SEATS = 6 * AGENTS, STEPS = 16 };

static const double *field(const char *run, const char *name) {
    return tb_test_tensor(run, tb_format("kept.%s", name)).values;
}

/* Goes through each seat's moves. Its first of an episode is also paid what it was shown as `prev_reward`. */
static void expect_contexts(TbTestDevice device, const char *words) {
    const char *run = tb_test_train(device, "tests/specs/inputs/step.lua", "%s --stop-after 4", words).folder;
    const double *action = field(run, "fields.action"), *reward = field(run, "fields.reward"),
                 *value = field(run, "fields.value"), *valid = field(run, "steps.valid"),
                 *starts = field(run, "steps.starts"), *terminated = field(run, "fields.terminated"),
                 *truncated = field(run, "fields.truncated");
    bool turns = strstr(words, "turns");
    int followed = 0, begun = 0;
    for (int seat = 0; seat < SEATS; seat++) {
        double known = -1;
        for (int at = seat * STEPS; at < (seat + 1) * STEPS; at++) {
            double rest = value[at] - 8 * (seat % AGENTS), paid_before = known < 0 ? 32 * (int)(rest / 32) : 0;
            if (!valid[at]) continue;
            if (known >= 0) tb_assert_near(rest, known, 0);
            if (known < 0) tb_assert_near(rest, starts[at] || (turns && rest == 4) ? 4 : paid_before, 0);
            followed += known >= 0, begun += rest == 4;
            known = terminated[at] || truncated[at] ? -1 : action[at] + 32 * reward[at] - paid_before;
        }
    }
    assert_true(followed > SEATS && begun > SEATS);
    static const char *const batches[] = {"minibatch", "archive", "replay"};
    for (int i = 0; i < TB_COUNT(batches); i++) {
        TbTestSeries errors = tb_test_metric(run, batches[i]);
        TB_EACH(error, errors) tb_assert_near(error, 0, 0);
    }
}

static void seats_see_their_last_action_and_reward(void **state) {
    if (tb_test_device(state) == TB_ON_CUDA) tb_test_need_full();
    expect_contexts(tb_test_device(state), "respawn=true banks=true");
}

static void with_turns_they_are_those_of_the_last_move(void **state) {
    (void)state;
    expect_contexts(TB_ON_CPU, "turns=true");
}

static TbTestRun generate(const char *policy, const char *loss) {
    const char *spec = tb_format("steps, env = 64, Env('cartpole') actor, optimizer = Actor(env), SGD{ lr = 1 }\n"
                                 "%s\n"
                                 "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 2 }\n"
                                 "function train() local b = rollout() optimizer:step(mean(%s)) end\n",
                                 policy, loss);
    return tb_test_tabula(TB_ON_CPU, "gen %s -o %s --dump state", tb_test_spec(spec, NULL), tb_test_path("out"));
}

static void only_what_is_read_is_state(void **state) {
    (void)state;
    const char *policy = "policy = Sequential{ tanh, actor }";
    TbTestRun unread = generate(policy, "policy(b.obs, b.step):entropy()");
    TbTestRun read = generate(policy, "policy(b.obs):entropy() * b.step.prev_reward");
    tb_assert_status(unread, 0);
    assert_null(strstr(unread.output, "rollout.step"));
    tb_assert_contains(read.output, "rollout.step.prev_reward");
    assert_null(strstr(read.output, "rollout.step.prev_action"));
}

static void mistakes_are_named(void **state) {
    (void)state;
    const char *policy = "function policy(obs, now) return actor(obs * now.first) end";
    tb_assert_contains(generate(policy, "policy(b.obs):entropy()").errors, "as in policy(b.obs, b.step)");
    tb_assert_contains(generate(policy, "b.step.prev_rewards").errors, "did you mean 'prev_reward'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(seats_see_their_last_action_and_reward),
        cmocka_unit_test(with_turns_they_are_those_of_the_last_move),
        cmocka_unit_test(only_what_is_read_is_state),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
