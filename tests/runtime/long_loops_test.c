/* A long loop's graph is replayed, so graphs do not grow with its count, and no result changes. */
#include <tabula/plan.h>

#include "support/harness.h"

/* Each trip adds a term that depends on its indices, and on all that came before. */
static const char LOOPS[] = "hp = Hyper{ count = 333 }\n"
                            "steps, total = 4, Var({})\n"
                            "rollout = Rollout{ env = Env('cartpole'), envs = 2, horizon = 1,\n"
                            "  policy = function(obs) return Categorical(obs:slice(1, 2)), 0 end }\n"
                            "local function draw(r, count, inside)\n"
                            "  for b in r:minibatches{ size = 1, count = count } do\n"
                            "    total:set(0.99 * total + mean(b.obs) + rand())\n"
                            "    if inside then inside() end\n"
                            "  end\n"
                            "end\n"
                            "function train()\n"
                            "  local r = rollout()\n"
                            "  when(total:lt(1e9), function() draw(r, hp.count) end)\n"
                            "  every(2, function() draw(r, 2, function() draw(r, 130) end) end)\n"
                            "  draw(r, 50, function() draw(r, 3) end)\n"
                            "end\n";

static void only_long_loops_are_replayed(void **state) {
    (void)state;
    static const struct {
        int outer, inner, kernels, outer_trips, inner_trips;
    } cases[] = {{1, 128, 6, 1, 128}, {1, 129, 6, 1, 16},  {4, 32, 6, 4, 32}, {40, 4, 6, 4, 4},
                 {2, 320, 6, 1, 16},  {1, 13, 150, 1, 13}, {1, 14, 150, 1, 1}};
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbLaunch list[152] = {{-1, cases[i].outer, 1 + cases[i].kernels}, {-1, cases[i].inner, cases[i].kernels}};
        assert_int_equal(tb_unrolled_trips(&list[0]), cases[i].outer_trips);
        assert_int_equal(tb_unrolled_trips(&list[1]), cases[i].inner_trips);
    }
}

typedef struct {
    const char *hash;
    const json_t *counts;
} Run;

static Run train(const char *spec, const char *words) {
    const char *report = tb_test_path("report.json");
    TbTestRun run = tb_test_train(TB_ON_CUDA, spec, "GPUSIM_REPORT=%s %s", report, words);
    return (Run){tb_test_string(run.json, "state_hash"), tb_test_json_file(report)};
}

static void replays_give_the_hash_of_single_launches(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *spec = tb_test_spec(LOOPS, NULL);
    Run replayed = train(spec, "--steps 4"), single = train(spec, "--steps 4 --no-graphs --warmup 1");
    assert_string_equal(replayed.hash, single.hash);
    assert_in_range((int)tb_test_number(replayed.counts, "graph_nodes"), 1, 333 + 2 * 130 + 50 * 3); /* the trips */
    tb_assert_near(tb_test_number(replayed.counts, "kernel_launches"), tb_test_number(single.counts, "kernel_launches"),
                   0);
    tb_assert_near(tb_test_number(replayed.counts, "leaked_handles"), 0, 0);

    static const char *const calls[] = {"cuModuleGetGlobal", "cuMemsetD32Async"};
    for (int i = 0; i < TB_COUNT(calls); i++) {
        const char *report = tb_test_path("report.json");
        TbTestRun failed = tb_test_tabula(TB_ON_CUDA, "GPUSIM_REPORT=%s GPUSIM_FAIL=%s:%d train %s --out %s", report,
                                          calls[i], i + 1, spec, tb_test_path("run"));
        tb_assert_status(failed, 3);
        tb_assert_contains(failed.errors, tb_format("%s failed", calls[i]));
        tb_assert_near(tb_test_number(tb_test_json_file(report), "leaked_handles"), 0, 0);
    }
}

/* The rollout is on the host, and in the loop. */
static const char HOSTED[] = "hp = Hyper{ count = 144 }\n"
                             "steps, total = 1, Var({})\n"
                             "rollout = Rollout{ env = Env('cartpole', {}, { host = true }), envs = 2, horizon = 1,\n"
                             "  policy = function(obs) return Categorical(obs:slice(1, 2)), 0 end }\n"
                             "function train()\n"
                             "  local first = rollout()\n"
                             "  for _ in first:minibatches{ size = 2, count = hp.count } do\n"
                             "    total:set(0.99 * total + mean(rollout().obs))\n"
                             "  end\n"
                             "end\n";

static void a_rollout_on_the_host_is_replayed(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *spec = tb_test_spec(HOSTED, NULL);
    Run replayed = train(spec, "--buffers 1");
    assert_string_equal(replayed.hash, train(spec, "--buffers 1 --no-graphs").hash);
    assert_in_range((int)tb_test_number(replayed.counts, "graph_nodes"), 1, 143 * 3);
}

static const char PLAIN[] = "hp = Hyper{ count = 1, envs = 2 }\n"
                            "steps, total = 1, Var({})\n"
                            "rollout = Rollout{ env = Env('cartpole'), envs = hp.envs, horizon = 1,\n"
                            "  policy = function(obs) return Categorical(obs:slice(1, 2)), 0 end }\n"
                            "function train()\n"
                            "  for b in rollout():minibatches{ size = hp.envs, count = hp.count } do\n"
                            "    total:set(0.99 * total + mean(b.obs * rand(b.obs)))\n"
                            "  end\n"
                            "end\n";

static void ranks_replay_their_exchanges(void **state) {
    (void)state;
    tb_test_need_full();
    tb_test_need_ranks(TB_ON_CUDA, 2);
    const char *spec = tb_test_spec(PLAIN, NULL), *words = "count=131 envs=64 --ranks 2";
    assert_string_equal(tb_test_string(tb_test_train(TB_ON_CUDA, spec, "%s", words).json, "state_hash"),
                        tb_test_string(tb_test_train(TB_ON_CUDA, spec, "%s --no-graphs", words).json, "state_hash"));
}

static void explain_counts_what_the_driver_gets(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *spec = tb_test_spec(PLAIN, NULL);
    double nodes[3];
    static const int counts[] = {192, 320, 325};
    for (int i = 0; i < TB_COUNT(counts); i++) {
        const json_t *explained = tb_test_tabula(TB_ON_CUDA, "explain %s count=%d", spec, counts[i]).json;
        const json_t *driver = train(spec, tb_format("count=%d", counts[i])).counts;
        nodes[i] = tb_test_number(explained, "graph_nodes");
        tb_assert_near(tb_test_number(driver, "graph_nodes"), nodes[i], 0);
        /* One graph comes before the loop, and one after. */
        tb_assert_near(tb_test_number(driver, "graph_launches"), tb_test_number(explained, "graph_replays") + 2, 0);
    }
    tb_assert_near(nodes[1], nodes[0], 0);
    tb_assert_near(nodes[2], nodes[0] + 2, 0); /* one more trip, which is replayed for the five left over */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_long_loops_are_replayed), cmocka_unit_test(replays_give_the_hash_of_single_launches),
        cmocka_unit_test(a_rollout_on_the_host_is_replayed), cmocka_unit_test(ranks_replay_their_exchanges),
        cmocka_unit_test(explain_counts_what_the_driver_gets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
