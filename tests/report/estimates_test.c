/* Interquartile means and probabilities of improvement, against what record_rliable.py recorded from rliable. */
#include <math.h>
#include <stdlib.h>

#include <tabula/json.h>

#include "folders.h"

static TbTestRun report(const char *words) {
    return tb_test_tabula(TB_ON_CPU, "report %s -o %s", words, tb_test_path("report.html"));
}

static const json_t *estimates_of(const char *words) {
    TbTestRun run = report(words);
    tb_assert_status(run, 0);
    return at(run.json, "estimates");
}

/* A folder as `train --seeds` leaves it. Each seed is a list of its returns, or null if it diverged after a good one.
 */
static const char *seeds_with(const char *parent, const char *name, const json_t *seeds, bool minimize) {
    const char *folder = folder_in(parent, name);
    tb_test_write(
        folder, "sweep.json",
        tb_format("{\"kind\": \"seeds\", \"metric\": \"mean_return\", \"minimize\": %s}", minimize ? "true" : "false"));
    TbText records = {0};
    const json_t *returns = NULL, *value = NULL;
    for (int seed = 0; (returns = json_array_get(seeds, (size_t)seed)); seed++) {
        TbText log = {0};
        if (json_is_null(returns)) tb_print(&log, "%s", line_of(1, "\"mean_return\": 1000"));
        for (int i = 0; (value = json_array_get(returns, (size_t)i)); i++)
            tb_print(&log, "%s", line_of(i + 1, tb_format("\"mean_return\": %s", shown(value, ""))));
        run_in(folder, tb_format("seed-%d", seed), seed, tb_format("\"settings\": {\"in\": \"%s\"}", folder), log.data);
        tb_print(&records, "%s",
                 record_of(seed, "", json_is_null(returns) ? "\"status\": \"failed\"" : "\"status\": \"ok\""));
    }
    tb_test_write(folder, "trials.jsonl", records.data);
    return folder;
}

static const char *seeds_of(const char *parent, const char *name, const char *seeds) {
    json_t *list = json_loads(seeds, 0, NULL);
    const char *folder = seeds_with(parent, name, list, false);
    json_decref(list);
    return folder;
}

static void expect_between(const char *what, double value, const json_t *recorded, size_t low, size_t high) {
    double least = json_number_value(json_array_get(recorded, low)),
           most = json_number_value(json_array_get(recorded, high));
    if (!(value >= least - 1e-10 && value <= most + 1e-10))
        fail_msg("%s: %.12g is not in [%.12g, %.12g]", what, value, least, most);
}

static void expect_estimate(const char *name, const json_t *own, const char *key, const json_t *recorded) {
    assert_int_equal(json_array_size(recorded), 5);
    expect_between(tb_format("%s: %s", name, key), tb_test_number(own, key), recorded, 0, 0);
    expect_between(tb_format("%s: the low end of %s", name, key), tb_test_number(own, "low"), recorded, 1, 2);
    expect_between(tb_format("%s: the high end of %s", name, key), tb_test_number(own, "high"), recorded, 3, 4);
}

/* One task is given as its folders of seeds, and several as methods. */
static const char *words_for(const json_t *recorded) {
    const char *parent = tb_test_folder();
    bool minimize = json_is_true(at(recorded, "minimize")), is_one = json_object_size(at(recorded, "scales")) == 1;
    TbText words = {0};
    for (int method = 0; method < 2; method++) {
        const char *folder = folder_in(parent, tb_format("method%d", method));
        const json_t *seeds = NULL;
        for (int task = 0; (seeds = at(recorded, tb_format("methods/%d/scores/%d", method, task))); task++)
            seeds_with(folder, tb_format("task%d", task), seeds, minimize);
        tb_print(&words, "%s%s ", folder, is_one ? "/task0" : "");
    }
    const char *scales = tb_format("%s/scales.json", parent);
    assert_int_equal(json_dump_file(at(recorded, "scales"), scales, 0), 0);
    if (!is_one) tb_print(&words, "--normalize %s", scales);
    return words.data;
}

static void estimates_agree_with_rliable(void **state) {
    (void)state;
    json_t *cases = tb_test_json_file("tests/report/rliable.json"), *recorded = NULL;
    const char *name = NULL;
    assert_int_equal(json_object_size(cases), 5);
    json_object_foreach(cases, name, recorded) {
        const json_t *table = at(estimates_of(words_for(recorded)), "0");
        expect_estimate(name, at(table, "comparisons/0"), "probability", at(recorded, "probability"));
        for (int i = 0; i < 2; i++) {
            const json_t *own = at(table, tb_format("contenders/%d", i)),
                         *method = at(recorded, tb_format("methods/%d", i));
            expect_estimate(name, own, "iqm", at(method, "iqm"));
            assert_int_equal(tb_test_number(own, "left_out"), count_of(shown(method, "scores"), "null"));
            for (int point = 0; point < 4; point++) {
                const char *place = tb_format("curve/%d", point);
                assert_int_equal(tb_test_number(at(own, place), "steps"), 10 * (point + 1));
                expect_estimate(tb_format("%s, %s", name, place), at(own, place), "iqm", at(method, place));
            }
        }
    }
}

static void the_same_scores_give_the_same_figures(void **state) {
    (void)state;
    const char *parent = tb_test_folder();
    const char *first =
        seeds_of(parent, "first", "[[1.1], [2.3], [3.7], [5.3], [7.9], [11.3], [13.1], [17.7], [20.2]]");
    const char *second =
        seeds_of(parent, "second", "[[20.2], [3.7], [13.1], [1.1], [7.9], [2.3], [17.7], [5.3], [11.3]]");
    const json_t *alone = at(estimates_of(first), "0"),
                 *both = at(estimates_of(tb_format("%s %s", second, first)), "0");
    static const char *const keys[] = {"iqm", "low", "high", "curve"};
    for (int i = 0; i < 2 * TB_COUNT(keys); i++)
        assert_string_equal(shown(at(alone, "contenders/0"), keys[i / 2]),
                            shown(both, tb_format("contenders/%d/%s", i % 2, keys[i / 2])));
    assert_string_equal(shown(both, "comparisons/0/probability"), "0.5");
}

static void too_few_seeds_give_no_interval(void **state) {
    (void)state;
    const char *parent = tb_test_folder(), *one = seeds_of(parent, "one", "[[1, 5], null, [2, null]]");
    TbTestRun run = report(tb_format("%s %s %s", one, seeds_of(parent, "two", "[[null, 4], [0, 6]]"),
                                     seeds_of(parent, "none", "[null, null]")));
    tb_assert_contains(run.output, "/one   5 from 1 run, without 2 failed, unfinished or unscored\n");
    tb_assert_contains(run.output, "/two   5 [4, 6] from 2 runs\n");
    tb_assert_contains(run.output, "/none  none from 0 runs, without 2 ");
    tb_assert_contains(run.output, "/two) = 0.5\n");
    tb_assert_contains(run.output, "/none) = none\n");
    assert_string_equal(shown(run.json, "estimates/0/contenders/0/low"), "null");
    assert_string_equal(shown(run.json, "estimates/0/contenders/1/curve"),
                        "[{'iqm':5.0,'low':4.0,'high':6.0,'share':1.0,'steps':20}]");
    assert_string_equal(shown(estimates_of(tb_format("%s/seed-0 tests/fixtures/format1", one)), ""), "[]");
}

static void only_runs_of_one_environment_are_compared(void **state) {
    (void)state;
    const char *parent = tb_test_folder(), *apart = seeds_of(parent, "apart", "[[1], [2]]");
    for (int seed = 0; seed < 2; seed++) tb_test_write(tb_format("%s/seed-%d", apart, seed), "env.h", "other");
    const char *words =
        tb_format("%s %s %s", seeds_of(parent, "low", "[[1], [3]]"), apart, seeds_of(parent, "high", "[[2], [4]]"));
    const json_t *tables = estimates_of(words);
    assert_string_equal(shown(tables, "0/contenders/1/group"), "2");
    assert_string_equal(shown(tables, "0/comparisons/0/probability"), "0.25");
    assert_string_equal(tb_test_string(at(tables, "1/contenders/0"), "name"), apart);
    assert_string_equal(shown(tables, "1/comparisons"), "[]");
    assert_string_equal(shown(estimates_of(tb_format("%s --minimize", words)), "0/comparisons/0/probability"), "0.75");
}

/* Normalised, the short task has 0 and 1, each of weight 2, and the long one 0, 0.1, 0.2, 0.3, 0.4 and 1, each of 2/3.
 * Without a weight of 2 at either end, that leaves one of each of the long task's. */
static void every_task_weighs_the_same(void **state) {
    (void)state;
    const char *method = tb_test_folder();
    seeds_of(method, "long", "[[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 10]]");
    seeds_of(method, "short", "[[100], null, [200, 300]]");
    const json_t *tables = estimates_of(method);
    assert_string_equal(shown(tables, "0/tasks/1"), "{'name':'short','worst':100.0,'best':300.0}");
    tb_assert_near(tb_test_number(at(tables, "0/contenders/0"), "iqm"), 2.0 / 6, 1e-12);
    assert_string_equal(shown(tables, "0/contenders/0/curve/0/steps"), "null");
    assert_string_equal(shown(tables, "1/contenders/0/iqm"), "2.5");
    assert_string_equal(shown(tables, "2/contenders/0/iqm"), "200.0");
    const char *other = tb_test_folder();
    seeds_of(other, "long", "[[-5, 1]]");
    seeds_of(other, "short", "[[200]]");
    assert_string_equal(shown(estimates_of(tb_format("%s %s", method, other)), "0/tasks/0/worst"), "-5.0");
    tb_assert_near(tb_test_number(at(estimates_of(tb_format("%s --minimize", method)), "0/contenders/0"), "iqm"),
                   4.0 / 6, 1e-12);
}

static void what_cannot_be_compared_is_refused(void **state) {
    (void)state;
    const char *parent = tb_test_folder(), *both = folder_in(parent, "both"), *one = folder_in(parent, "one"),
               *mixed = folder_in(parent, "mixed"), *seeds = seeds_of(one, "a", "[[1], [2]]");
    seeds_of(both, "a", "[[1]]");
    seeds_of(both, "b", "[[1]]");
    seeds_of(mixed, "a", "[[1]]");
    run_in(mixed, "run", 1, "", "");
    const char *scales = tb_test_write(parent, "scales.json", "{\"a\": [0, 1], \"b\": [1, 1]}");
    const char *cases[][2] = {
        {tb_format("%s %s", one, both), "/both has the task b, and "},
        {tb_format("%s %s", both, one), "/both has the task b, and "},
        {mixed, "/mixed/run is not from `train --seeds`"},
        {tb_format("%s --normalize %s", both, scales), "scales.json needs \"b\": [A, B]"},
        {tb_format("%s --normalize %s --minimize", one, scales), "and B is a lower one"},
        {tb_format("%s --normalize %s/absent", one, parent), "/absent as a JSON object"},
        {tb_format("%s --normalize %s", seeds, scales), "--normalize needs a method"},
        {tb_format("%s --metric loss", seeds), "has logged a value of 'loss'"},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        TbTestRun run = report(cases[i][0]);
        tb_assert_status(run, 2);
        tb_assert_contains(run.errors, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(estimates_agree_with_rliable),   cmocka_unit_test(the_same_scores_give_the_same_figures),
        cmocka_unit_test(too_few_seeds_give_no_interval), cmocka_unit_test(only_runs_of_one_environment_are_compared),
        cmocka_unit_test(every_task_weighs_the_same),     cmocka_unit_test(what_cannot_be_compared_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
