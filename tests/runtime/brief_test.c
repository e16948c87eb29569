/* Iterations that are brief: the lines of the log that they share, and the launches on a GPU. */
#include <math.h>

#include "run/line_stats.h"
#include "support/events.h"
#include "support/toy.h"

static TbError error;

/* Iteration n of a made-up run logs n everywhere. Its `rare` is in every third, and the mean of n terms. */
enum { RETURN, EPISODES, RARE, METRICS };
static const TbMetric NAMED[METRICS] = {{.name = "mean_return"}, {.name = "episodes"}, {.name = "rare"}};

/* Checks each line of such a run, and gives their number. */
static int lines_of(int64_t iterations, double seconds_each) {
    TbProgram program = {.metrics = NAMED, .metric_count = METRICS};
    TbSession session = {.program = &program, .metrics = (double[METRICS]){0}, .terms = (double[METRICS]){1, 2}};
    TbLineStats stats;
    tb_assert_ok(tb_line_stats_open(&stats, &program, 0, &error));
    int lines = 0;
    double episodes = 0, sum = 0, terms = 0;
    while (session.iteration++ < iterations) {
        double n = (double)session.iteration;
        session.metrics[RETURN] = session.iteration % 20 ? n : NAN;
        episodes += session.metrics[EPISODES] = n;
        terms += session.terms[RARE] = session.iteration % 3 ? 0 : n;
        sum += n * session.terms[RARE];
        session.metrics[RARE] = session.iteration % 3 ? NAN : n;
        tb_line_stats_add(&stats, &session, n * seconds_each);
        if (!tb_line_stats_is_due(&stats)) continue;
        const TbSample *line = tb_line_stats_end(&stats);
        assert_int_equal(line->iteration, session.iteration);
        assert_true(line->metrics[EPISODES] == episodes);
        assert_true(session.iteration % 20 ? line->metrics[RETURN] == n : isnan(line->metrics[RETURN]));
        assert_true(terms ? line->metrics[RARE] == sum / terms : isnan(line->metrics[RARE]));
        episodes = sum = terms = 0;
        lines++;
    }
    tb_line_stats_free(&stats);
    return lines;
}

static void a_line_stands_for_all_its_iterations(void **state) {
    (void)state;
    assert_int_equal(lines_of(5000, 1e-6), 5000);
    assert_int_equal(lines_of(1000000, 1e-4), 5000 + 4500 + 4500 + 500);
    assert_int_equal(lines_of(60000, 1.0 / 128), 5000 + 4500 + 4 * 100); /* 32 of them take a quarter of a second */
    assert_int_equal(lines_of(60000, 0.011), 60000);
}

/* Wherever the lines end, each has the mean of its own iterations, and its event. */
static TbTestSeries expect_lines_to_cover(const char *folder, int last, int of) {
    TbTestSeries ends = tb_test_metric(folder, "iteration"), losses = tb_test_metric(folder, "loss"),
                 returns = tb_test_metric(folder, "mean_return"), events = tb_test_events(folder);
    assert_int_equal(events.count, ends.count);
    double before = 0;
    TB_EACH(end, ends) {
        tb_assert_near(losses.items[end_at] * of, (before + 1 + end) / 2, 0.01);
        if (end > 1) tb_assert_near(returns.items[end_at], end, 0);
        before = end;
    }
    TB_EACH(step, events) tb_assert_near(step, ends.items[step_at] * TB_TOY_STEPS_PER_ITERATION, 0);
    tb_assert_near(before, last, 0);
    return ends;
}

static TbTestRun train(TbTestDevice device, const char *variables, const char *folder, int iterations,
                       const char *words) {
    TbTestRun run = tb_toy_run(device, variables, "train --out %s --steps %d %s", folder,
                               iterations * TB_TOY_STEPS_PER_ITERATION, words);
    tb_assert_status(run, 0);
    return run;
}

static void a_resumed_log_covers_each_iteration_once(void **state) {
    (void)state;
    const char *folder = tb_test_path("run");
    train(TB_ON_CPU, "", folder, 20003, "--checkpoint-every 6007 --stop-after 15555");
    expect_lines_to_cover(folder, 15555, 20003);
    tb_assert_status(tb_test_run(TB_ON_CPU, "sh -c 'cd %s && rm latest* checkpoints/00015555* events*'", folder), 0);
    TbTestRun resumed = train(TB_ON_CPU, "", folder, 20003, "--resume");
    tb_assert_contains(resumed.output, "resuming after iteration 12014");
    assert_string_equal(resumed.errors, "");
    assert_in_range(expect_lines_to_cover(folder, 20003, 20003).count, 6500, 10000);
}

static void a_trial_has_a_line_each_before_its_rungs(void **state) {
    (void)state;
    const char *folder = tb_test_path("run");
    train(TB_ON_CPU, "", folder, 30001, "--score log");
    TbTestSeries ends = expect_lines_to_cover(folder, 30001, 30001);
    assert_in_range(ends.count, 10000, 15000);
    int marks = 0;
    TB_EACH(end, ends)
        marks += (end == 7501 || end == 15001 || end == 30001) && ends.items[end_at - 1000] == end - 1000;
    assert_int_equal(marks, 3);
}

/* Iterations end 1 and 2 episodes in turn, and every one logs how many ended with it. */
static void an_environments_metric_is_a_mean_over_episodes(void **state) {
    (void)state;
    const char *spec = tb_test_spec("steps = 2 * 5200\n"
                                    "function policy(obs) return Categorical(concat{ 0 * obs, 0 * obs }) end\n"
                                    "rollout = Rollout{ env = Env('env.h'), policy = policy, envs = 1, horizon = 2 }\n"
                                    "function train() rollout() end\n",
                                    "#include <tabula/env.h>\n#define OBS_SIZE 1\n#define ACTIONS { 2 }\n"
                                    "#define METRICS { \"ended\" }\ntypedef struct { int tick; } Env;\n"
                                    "static void env_reset(Env *env, Rng *rng) {}\n"
                                    "static void env_observe(const Env *env, int agent, float *obs) { obs[0] = 0; }\n"
                                    "static Outcome env_step(Env *env, const Action *a, float *reward, Rng *rng) {\n"
                                    "    return ++env->tick % 4 == 1 ? RUNNING : TERMINATED;\n}\n"
                                    "static void env_metrics(const Env *env, float *values) {\n"
                                    "    values[0] = env->tick % 4 == 2 ? 1 : 2;\n}\n");
    const char *folder = tb_test_train(TB_ON_CPU, spec, "%s", "").folder;
    TbTestSeries means = tb_test_metric(folder, "env/ended"), episodes = tb_test_metric(folder, "episodes");
    double sum = 0;
    TB_EACH(mean, means) sum += mean * episodes.items[mean_at];
    assert_true(means.count < 5200);
    tb_assert_near(sum, 2600 * (1 + 2 * 2), 1e-3);
}

static void many_iterations_share_a_launch_and_a_wait(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *folder = tb_test_path("run"), *report = tb_test_path("report.json");
    TbTestRun run =
        train(TB_ON_CUDA, tb_format("GPUSIM_REPORT=%s GPUSIM_FAIL=cuEventSynchronize:50", report), folder, 200, "");
    assert_in_range(tb_test_number(tb_test_json_file(report), "graph_launches"), 200 / 16, 49);
    assert_int_equal(expect_lines_to_cover(folder, 200, 200).count, 200);
    TbTestRun plain = train(TB_ON_CUDA, "", tb_test_path("run"), 200, "--no-graphs");
    assert_string_equal(tb_test_string(run.json, "state_hash"), tb_test_string(plain.json, "state_hash"));
}

/* Gives the hash after 70 iterations, and counts their launches. */
static uint64_t run_with_phase(int every, bool no_graphs, int *launches) {
    enum { UPDATE = 2, ITERATIONS = 70 };
    TbProgram program = tb_toy_program();
    TbPlan plan = program.plans[1];
    TbKernel *kernels = memcpy(TB_NEW(TbKernel, plan.kernel_count), plan.kernels, sizeof(TbKernel) * plan.kernel_count);
    kernels[UPDATE].every = every;
    plan.kernels = kernels;
    program.plans = &plan;
    program.plan_count = 1;
    TbSessionOptions options = tb_toy_options(TB_ON_CUDA);
    options.no_graphs = no_graphs;
    TbSession session = tb_toy_open(&program, options);
    for (*launches = 0; session.iteration < ITERATIONS; ++*launches) {
        tb_assert_ok(tb_session_launch(&session, session.iteration ? ITERATIONS - session.iteration : 1, &error));
        tb_assert_ok(tb_session_iterate(&session, 0, &error));
    }
    uint64_t hash = 0;
    tb_assert_ok(tb_session_hash(&session, &hash, &error));
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
    return hash;
}

static void phases_fall_due_inside_a_launch_and_between_two(void **state) {
    (void)state;
    tb_test_need_simulator();
    static const int cases[][2] = {{3, 3 + 4 + 7}, {16, 16 + 3 + 6}, {33, 1 + 1 + 16 + 2 + 1 + 4}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        int launches = 0;
        uint64_t hash = run_with_phase(cases[i][0], true, &launches);
        assert_int_equal(launches, 70);
        assert_int_equal(run_with_phase(cases[i][0], false, &launches), hash);
        assert_int_equal(launches, cases[i][1]);
    }
}

/* Only iteration 9 has the bad index or loss, and those after it in the launch are sound. */
static void one_bad_iteration_in_a_launch_is_found(void **state) {
    (void)state;
    const char *spec = tb_test_spec("hp = Hyper{ index = 0.0, loss = 0.0 }\n"
                                    "steps = 100\n"
                                    "w, count, optimizer = Param({ 2 }, 1), Var({}), SGD{ lr = 0.1 }\n"
                                    "function train()\n"
                                    "  count:set(count + 1)\n"
                                    "  local bad = count:eq(9)\n"
                                    "  optimizer:step(gather(w, bad * hp.index):sum() + log(1 - bad * hp.loss))\n"
                                    "end\n",
                                    NULL);
    static const struct {
        const char *words, *message;
        int status;
    } cases[] = {{"index=5", "the index 5 is out of range in iteration 9", 2},
                 {"loss=1", "diverged in iteration 9: the loss of spec line 7", 4}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *folder = tb_test_path("run");
        TbTestRun run = tb_test_tabula(TB_ON_CUDA, "train %s %s --out %s", spec, cases[i].words, folder);
        tb_assert_status(run, cases[i].status);
        tb_assert_contains(run.errors, cases[i].message);
        assert_int_equal(tb_test_metric(folder, "iteration").count, 8);
    }
}

int main(int count, char **arguments) {
    tb_toy_serve(count, arguments);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_stands_for_all_its_iterations),
        cmocka_unit_test(a_resumed_log_covers_each_iteration_once),
        cmocka_unit_test(a_trial_has_a_line_each_before_its_rungs),
        cmocka_unit_test(an_environments_metric_is_a_mean_over_episodes),
        cmocka_unit_test(many_iterations_share_a_launch_and_a_wait),
        cmocka_unit_test(phases_fall_due_inside_a_launch_and_between_two),
        cmocka_unit_test(one_bad_iteration_in_a_launch_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
