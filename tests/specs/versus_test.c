/* `eval --versus` between runs of different specs. */
#include "support/forge.h"

/* Six steps, in each of which a seat gains 1 on the other by saying how many came before. It sees only a 1. */
static const char GAME[] =
    "#include <tabula/env.h>\n"
    "#define OBS_SIZE 1\n"
    "#define ACTIONS { ENV_CHOICES }\n"
    "#define AGENTS 2\n"
    "typedef struct { int tick; } Env;\n"
    "static void env_reset(Env *env, Rng *rng) { env->tick = 0; }\n"
    "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 1; }\n"
    "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {\n"
    "    reward[0] = (action[0].discrete[0] == env->tick) - (action[1].discrete[0] == env->tick);\n"
    "    reward[1] = -reward[0];\n"
    "    return ++env->tick == 6 ? TERMINATED : RUNNING;\n"
    "}\n";

#define SAYING "function saying(count) return Categorical(-100 * abs(arange(env.choices) - count)), 0 end\n"

static const char COUNTS[] = "hp = Hyper{ slip = 0.0, drift = 0.0 }\n"
                             "steps, env, miss = 32, Env('env.h', { choices = 8 }), Var({})\n" SAYING
                             "memory = recurrent({ {} }, function(x, count) return count, count + x end)\n"
                             "function policy(obs) return saying(memory(obs:reshape{}) + hp.slip + miss) end\n"
                             "rollout = Rollout{ env = env, policy = policy, envs = 2, horizon = 4 }\n"
                             "function train()\n"
                             "  rollout()\n"
                             "  miss:set(miss + hp.drift)\n"
                             "end\n";

/* It counts as well, but only with its own memory, variable, counter and setting as they are after one iteration. */
static const char COUNTS_OTHERWISE[] =
    "hp = Hyper{ slip = 9.0, forgets = false, choices = 8 }\n"
    "steps, env, gain, rounds = 18, Env('env.h', { choices = hp.choices }), Var({}), Counter()\n" SAYING
    "memory = recurrent({ { 3 } }, function(x, count) return count, count - x * gain end)\n"
    "function policy(obs) return saying(sum(memory(obs), -1) / -6 + hp.slip - rounds) end\n"
    "rollout = Rollout{ env = env, policy = policy, envs = 3, horizon = 3, reset_memory = hp.forgets }\n"
    "function train()\n"
    "  rollout()\n"
    "  gain:set(2)\n"
    "  rounds:set(rounds + 1)\n"
    "end\n";

static const char *train(const char *spec, const char *words) {
    return tb_test_train(TB_ON_CPU, tb_test_spec(spec, GAME), "%s", words).folder;
}

static TbTestRun play(TbTestDevice device, const char *run, const char *other) {
    return tb_test_tabula(device, "eval %s --versus %s --episodes 8", run, other);
}

static void expect_return(TbTestRun match, double expected) {
    tb_assert_status(match, 0);
    tb_assert_near(tb_test_number(match.json, "mean_return"), expected, 0);
}

static void each_side_plays_by_its_own_spec(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *plain = train(COUNTS, ""), *other = train(COUNTS_OTHERWISE, "slip=1");
    expect_return(play(device, plain, other), 0);
    expect_return(play(device, train(COUNTS, "slip=1"), other), -6);
    if (device == TB_ON_CUDA) return;
    expect_return(play(device, other, plain), 0);
    expect_return(play(device, plain, train(COUNTS_OTHERWISE, "slip=1 forgets=true")), 3);
    TbTestRun refused = play(device, plain, train(COUNTS_OTHERWISE, "choices=9 --stop-after 0"));
    tb_assert_status(refused, 2);
    tb_assert_contains(refused.errors, "is from another game: its seats have observations [1], action heads [9]");
}

static void a_binary_refuses_a_rival_of_another_spec(void **state) {
    (void)state;
    const char *binary = tb_test_path("binary"), *plain = train(COUNTS, "");
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "build %s/spec.lua -o %s", plain, binary), 0);
    const char *words = tb_format("%s eval %s --device cpu --json --versus", binary, plain);
    expect_return(tb_test_run(TB_ON_CPU, "%s %s", words, train(COUNTS, "slip=1")), 6);
    TbTestRun refused = tb_test_run(TB_ON_CPU, "%s %s", words, train(tb_format("%s-- edited\n", COUNTS), ""));
    tb_assert_status(refused, 2);
    tb_assert_contains(refused.errors, "it was made by another spec.lua");
}

/* Its `miss` was not 0, and is now missing. The run's own is not 0 either. */
static void a_rival_of_the_first_format_starts_missing_buffers_afresh(void **state) {
    (void)state;
    const char *rival = tb_format("%s/latest.safetensors", train(COUNTS, "drift=1"));
    tb_test_forge_header(rival, "\"miss\":", "\"gone\":");
    tb_assert_status(play(TB_ON_CPU, train(COUNTS, ""), rival), 2);
    tb_test_forge_header(rival, "\"format_version\":\"2\"", "\"format_version\":\"1\"");
    expect_return(play(TB_ON_CPU, train(COUNTS, "drift=1"), rival), -6);
}

/* Against itself, each checkpoint scores 0. */
static void the_best_in_a_game_is_the_one_that_beats_random_play(void **state) {
    (void)state;
    const char *run = train(COUNTS, "slip=-1 drift=1 --checkpoint-every 1");
    tb_assert_near(tb_test_tensor(tb_format("%s/best.safetensors", run), "run.iteration").values[0], 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(each_side_plays_by_its_own_spec),
                                       cmocka_unit_test(a_binary_refuses_a_rival_of_another_spec),
                                       cmocka_unit_test(a_rival_of_the_first_format_starts_missing_buffers_afresh),
                                       cmocka_unit_test(the_best_in_a_game_is_the_one_that_beats_random_play)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
