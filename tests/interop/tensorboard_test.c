/* The real tensorboard package reads a run's events. */
#include <math.h>
#include <time.h>

#include "support/events.h"

static json_t *scalars_in(const char *folder) {
    TbTestRun run =
        tb_test_run(TB_ON_CPU, "%s -B tests/interop/read_events.py %s", tb_test_python("tensorboard"), folder);
    tb_assert_status(run, 0);
    return run.json;
}

/* The tag has each value that the log has under that key, at its step, and no more. */
static void expect_the_log(const json_t *scalars, const char *tag, const char *folder, const char *key) {
    const json_t *points = json_object_get(scalars, tag);
    TbTestSeries steps = tb_test_metric(folder, "steps"), values = tb_test_metric(folder, key);
    size_t count = 0;
    for (int i = 0; i < steps.count; i++) {
        if (isnan(values.items[i])) continue;
        const json_t *point = json_array_get(points, count++);
        if (!point) fail_msg("%s lacks iteration %d", tag, i + 1);
        tb_assert_near(json_number_value(json_array_get(point, 0)), steps.items[i], 0);
        tb_assert_near(json_number_value(json_array_get(point, 1)), values.items[i], 2e-7 * fabs(values.items[i]));
        tb_assert_near(json_number_value(json_array_get(point, 2)), (double)time(NULL), 3600);
    }
    assert_true(count > 0);
    assert_int_equal(json_array_size(points), count);
}

/* The fixture is from before there were events. Its second resume follows a kill, which leaves events and lines beyond
 * the checkpoint. */
static void a_resumed_run_has_each_point_once_under_cleanrls_names(void **state) {
    (void)state;
    tb_test_python("tensorboard");
    const char *ahead = tb_test_path("ahead"), *folder = tb_test_path("run");
    const char *resume = "train tests/fixtures/format1/spec.lua --resume --out";
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r tests/fixtures/format1 %s", ahead), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s --stop-after 7", resume, ahead), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -r %s %s", ahead, folder), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s --stop-after 10", resume, ahead), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s/metrics.jsonl %s/" TB_EVENTS_FILE " %s", ahead, ahead, folder), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "%s %s", resume, folder), 0);

    static const char *const tags[][2] = {{"charts/episodic_return", "mean_return"},
                                          {"charts/episodic_length", "mean_length"},
                                          {"charts/SPS", "sps"},
                                          {"charts/episodes", "episodes"},
                                          {"losses/value_loss", "value_loss"},
                                          {"losses/policy_loss", "policy_loss"},
                                          {"losses/entropy", "entropy"},
                                          {"losses/approx_kl", "approx_kl"},
                                          {"losses/clipfrac", "clip_fraction"}};
    json_t *scalars = scalars_in(folder);
    for (int i = 0; i < TB_COUNT(tags); i++) expect_the_log(scalars, tags[i][0], folder, tags[i][1]);
    assert_int_equal(json_array_size(json_object_get(scalars, "charts/SPS")), 12);
    assert_int_equal(json_array_size(json_object_get(scalars, "charts/learning_rate")), 7);
    assert_int_equal(json_array_size(json_object_get(scalars, "losses/explained_variance")), 7);
    assert_int_equal(json_object_size(scalars), TB_COUNT(tags) + 2);
}

static void each_of_a_users_metrics_has_a_tag_of_its_own(void **state) {
    (void)state;
    tb_test_python("tensorboard");
    const char *spec =
        "steps = 3 function train()\n"
        "  for i, name in ipairs{ 'q_loss', 'noise', 'pool/elo', 'charts/SPS', 'charts/noise', ('x'):rep(200) } do\n"
        "    metric(name, i + progress)\n"
        "  end\n"
        "end";
    const char *folder = tb_test_train(TB_ON_CPU, spec, "%s", "").folder;
    static const char *const tags[][2] = {{"losses/q_loss", "q_loss"},   {"charts/noise", "noise"},
                                          {"pool/elo", "pool/elo"},      {"charts/SPS", "sps"},
                                          {"charts/SPS_", "charts/SPS"}, {"charts/noise_", "charts/noise"}};
    json_t *scalars = scalars_in(folder);
    for (int i = 0; i < TB_COUNT(tags); i++) expect_the_log(scalars, tags[i][0], folder, tags[i][1]);
    assert_int_equal(json_object_size(scalars), TB_COUNT(tags) + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resumed_run_has_each_point_once_under_cleanrls_names),
        cmocka_unit_test(each_of_a_users_metrics_has_a_tag_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
