/* The planner takes the cheapest schedule, has one for every size, and any that it lists gives the right results. */
#include <string.h>

#include "oracle/oracle.h"
#include "plan/cost.h"
#include "schedule/schedule.h"
#include "support/graph.h"
#include "support/harness.h"

static const char BREAKOUT[] = "specs/breakout.lua", LSTM[] = "tests/bench/lstm.lua",
                  RANDOM[] = "tests/compiler/random_program.lua";

static const TbMachinePlan *plan_of(const TbGraph *graph, TbClass machines, const char *words) {
    const TbMachinePlan *plan = tb_plan_as(graph, tb_class_target(machines), true, &(TbSchedule){.preferred = words});
    tb_check_plan(plan);
    return plan;
}

static double seconds_of(const TbGraph *graph, TbClass machines, const char *words) {
    const TbMachinePlan *plan = plan_of(graph, machines, words);
    return tb_plan_seconds(plan, NULL, &plan->target);
}

typedef struct {
    int hidden, horizon, envs;
} Sizes;

static const char *settings_of(Sizes sizes) {
    return tb_format("hidden=%d horizon=%d envs=%d minibatch=%d", sizes.hidden, sizes.horizon, sizes.envs,
                     sizes.envs / 4 * sizes.horizon);
}

static int roll(uint64_t *state, int least, int most) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return least + (int)((*state >> 33) % (uint64_t)(most - least + 1));
}

/* Each size in turn is as drawn, and the other two are multiples of 32. Then all three are. */
static int count_cliffs(const char *spec, Sizes drawn, int which) {
    static const TbClass classes[] = {TB_LARGE_CARDS, TB_SMALL_CARDS, TB_FP32_CARDS, TB_FP32_CPUS};
    Sizes round = {(int)tb_round_up(drawn.hidden, 32), (int)tb_round_up(drawn.horizon, 32),
                   (int)tb_round_up(drawn.envs, 32)};
    Sizes odd = {which % 3 ? round.hidden : drawn.hidden, which % 2 ? drawn.horizon : round.horizon,
                 which >= 2 ? drawn.envs : round.envs};
    const TbGraph *odd_graph = tb_test_graph(spec, settings_of(odd)),
                  *round_graph = tb_test_graph(spec, settings_of(round));
    int cliffs = 0;
    for (int i = 0; i < TB_COUNT(classes); i++) {
        double ratio = seconds_of(odd_graph, classes[i], NULL) / seconds_of(round_graph, classes[i], NULL);
        TbTarget target = tb_class_target(classes[i]);
        if (ratio > 1.3)
            fprintf(stderr, "%s %s: %.2f times on %s\n", spec, settings_of(odd), ratio, tb_class_name(&target));
        cliffs += ratio > 1.3;
    }
    return cliffs;
}

static int count_cliffs_of_seed(const void *argument) {
    int seed = *(const int *)argument;
    uint64_t state = (uint64_t)seed * 0x9e3779b97f4a7c15U;
    Sizes drawn = {.hidden = roll(&state, 16, 600)};
    drawn.horizon = roll(&state, 8, 256);
    drawn.envs = 4 * roll(&state, 8, 1 << roll(&state, 5, 11));
    return count_cliffs(seed % 3 ? BREAKOUT : LSTM, drawn, seed % 4);
}

/* Each in a process of its own, since the compiler keeps most of its memory. */
static void assert_no_cliffs(int first, int last) {
    int wrong = 0;
    for (int seed = first; seed <= last; seed++) wrong += tb_call_in_child(count_cliffs_of_seed, &seed) != 0;
    assert_int_equal(wrong, 0);
}

static void no_size_costs_much_more_than_the_next_multiple_of_32(void **state) {
    (void)state;
    assert_int_equal(
        count_cliffs(BREAKOUT, (Sizes){64, 60, 4096}, 1) + count_cliffs(BREAKOUT, (Sizes){500, 64, 4096}, 0), 0);
    assert_no_cliffs(1, 12);
}

/* Its encoder is just short of doubling the observation, where the next round width would fold it into the gates. */
static void nor_does_a_width_below_a_reordered_chain(void **state) {
    (void)state;
    assert_int_equal(count_cliffs(BREAKOUT, (Sizes){230, 192, 3360}, 0), 0);
}

static void nor_do_many_more(void **state) {
    (void)state;
    tb_test_need_full();
    assert_no_cliffs(13, 72);
}

/* A kernel is chosen with a guess at what its partial sums cost the next one, so a whole plan may be a little off. */
static void no_preference_beats_the_choice(void **state) {
    (void)state;
    static const char *const preferences[] = {"cuts=whole",    "cuts=gradients", "cuts=layers",
                                              "cuts=products", "axis=rows",      "axis=time",
                                              "values=tiles",  "lanes=16",       "weights=resident"};
    const TbGraph *graph = tb_test_graph(BREAKOUT, settings_of((Sizes){128, 64, 4096}));
    double own = seconds_of(graph, TB_LARGE_CARDS, NULL);
    int worse = 0;
    for (int i = 0; i < TB_COUNT(preferences); i++) {
        double preferred = seconds_of(graph, TB_LARGE_CARDS, preferences[i]);
        assert_true(own < 1.03 * preferred);
        worse += preferred > 1.1 * own;
    }
    assert_true(worse >= 3);
}

static void a_schedule_that_is_followed_gives_itself(void **state) {
    (void)state;
    const TbGraph *graph = tb_test_graph(LSTM, "");
    const TbMachinePlan *first = plan_of(graph, TB_SMALL_CARDS, "cuts=gradients values=tiles lanes=32 parts=4");
    const TbMachinePlan *again = tb_plan_as(graph, first->target, true, &first->schedule);
    assert_int_equal(again->kernels.count, first->kernels.count);
    TB_EACH(kernel, first->kernels) {
        const TbKernelPlan *other = again->kernels.items[kernel_at];
        assert_string_equal(other->choice ? other->choice : "", kernel->choice ? kernel->choice : "");
        assert_int_equal(other->tasks, kernel->tasks);
    }
    assert_true(tb_plan_seconds(again, NULL, &again->target) > seconds_of(graph, TB_SMALL_CARDS, NULL));
}

static const char *rollout_cuts(const char *spec, const char *settings, TbClass machines) {
    const TbChoice *choice =
        tb_find_choice(&plan_of(tb_test_graph(spec, settings), machines, NULL)->schedule, "train 2");
    return choice ? choice->words : "no choice";
}

static void a_separate_critic_leaves_a_rollout_of_few_environments(void **state) {
    (void)state;
    static const char FEW[] = "envs=4 horizon=128 hidden=64 minibatch=128";
    assert_string_equal(rollout_cuts("specs/pendulum.lua", FEW, TB_FP32_CPUS), "cuts=acting");
    assert_string_equal(rollout_cuts("specs/pendulum.lua", FEW, TB_LARGE_CARDS), "cuts=acting");
    assert_string_equal(rollout_cuts("specs/pendulum.lua", "envs=65536 hidden=8", TB_FP32_CPUS), "cuts=whole");
    assert_string_equal(rollout_cuts("specs/cartpole.lua", FEW, TB_FP32_CPUS), "no choice"); /* they share a body */
}

static int padded_scans(const TbMachinePlan *plan, int direction) {
    int count = 0;
    TB_EACH(kernel, plan->kernels)
        TB_EACH(section, kernel->sections)
            TB_EACH(step, section->steps)
                count += step->kind == TB_STEP_SCAN && step->node->group->direction == direction &&
                         tb_padded_span(kernel) > kernel->span;
    return count;
}

/* The tolerances are those of program_test.c. */
static void assert_padded_agreement(TbTestDevice device, const char *settings, const char *words, bool bf16) {
    TbClass machines = device == TB_ON_CPU ? TB_FP32_CPUS : bf16 ? TB_LARGE_CARDS : TB_FP32_CARDS;
    const TbMachinePlan *plan = plan_of(tb_test_graph(RANDOM, settings), machines, words);
    assert_true(padded_scans(plan, 1) && padded_scans(plan, -1));
    TbOracle *oracle = tb_oracle_open(RANDOM, settings, 11);
    oracle->bf16 = bf16;
    tb_oracle_run(oracle, TB_ENTRY_TRAIN);
    tb_oracle_close(oracle);
    TbTestRun run = tb_test_train(device, RANDOM, "%s %s --precision %s --seed 11 --warmup 0 --stop-after 1", settings,
                                  tb_test_prefer(words), bf16 ? "bf16" : "fp32");
    double room = bf16 ? 80 : 1;
    assert_string_equal(tb_oracle_differences(oracle, run.folder, room * 1e-4, room * 3e-6), "");
}

static void a_padded_chunk_changes_no_result(void **state) {
    TbTestDevice device = tb_test_device(state);
    assert_padded_agreement(device, "program=18 scans=true horizon=21", "values=tiles axis=time lanes=16", false);
    assert_padded_agreement(device, "program=2 scans=true layers=true horizon=7", "values=tiles axis=time", true);
}

int main(int count, char **arguments) {
    if (count > 1) cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_size_costs_much_more_than_the_next_multiple_of_32),
        cmocka_unit_test(nor_does_a_width_below_a_reordered_chain),
        cmocka_unit_test(nor_do_many_more),
        cmocka_unit_test(no_preference_beats_the_choice),
        cmocka_unit_test(a_schedule_that_is_followed_gives_itself),
        cmocka_unit_test(a_separate_critic_leaves_a_rollout_of_few_environments),
        TB_TEST_ON_BOTH(a_padded_chunk_changes_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
