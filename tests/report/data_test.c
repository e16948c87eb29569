/* `tabula report`, as far as the data in its page. browser_test.c tests what the page makes of that. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include <tabula/json.h>

#include "folders.h"

/* It ends where a browser would end it. */
static const json_t *data_in(const char *page) {
    static const char opening[] = "<script id=\"data\" type=\"application/json\">";
    static json_t *kept;
    const char *start = strstr(tb_test_read(page), opening);
    assert_non_null(start);
    start += strlen(opening);
    json_t *data = json_loadb(start, strcspn(start, "<"), 0, NULL);
    assert_int_equal(json_array_append_new(kept = kept ? kept : json_array(), data), 0);
    return data;
}

/* The seeds of each group, as in "1 2|1". */
static const char *seeds_in(const json_t *data) {
    TbText text = {0};
    const json_t *group = NULL, *run = NULL;
    for (size_t i = 0; (group = json_array_get(at(data, "groups"), i)); i++)
        for (size_t j = 0; (run = json_array_get(at(group, "runs"), j)); j++)
            tb_print(&text, "%s%s", j ? " " : i ? "|" : "", tb_test_string(run, "seed"));
    return tb_string(&text);
}

static void a_short_log_is_kept_whole(void **state) {
    (void)state;
    const char *folder = "tests/fixtures/format1";
    const json_t *run = at(data_in(report_on(folder)), "groups/0/runs/0"), *metric = NULL;
    assert_string_equal(shown(run, "steps"), "[128,256,384,512,640]");
    assert_string_equal(shown(run, "status"), "'unfinished'");
    assert_int_equal(json_array_size(at(run, "metrics")), 9);
    for (size_t i = 0; (metric = json_array_get(at(run, "metrics"), i)); i++) {
        TbTestSeries logged = tb_test_metric(folder, tb_test_string(metric, "name"));
        TB_EACH(value, logged) {
            const json_t *point = json_array_get(at(metric, "mean"), (size_t)value_at);
            assert_int_equal(json_is_null(point), isnan(value) != 0);
            if (!isnan(value)) tb_assert_near(json_number_value(point), value, 5e-6 * fabs(value));
        }
    }
}

static void a_long_log_is_thinned_and_keeps_its_spikes(void **state) {
    (void)state;
    enum { LINES = 50001, UP = 12345, DOWN = 40001 };
    TbText log = {0};
    for (int i = 1; i <= LINES; i++)
        tb_print(&log, "%s",
                 line_of(i, tb_format("\"ramp\": %d, \"flat\": %d, \"rare\": %s", i,
                                      i == UP     ? 900
                                      : i == DOWN ? -70
                                                  : 1,
                                      i == UP ? "3" : "null")));
    const char *page = report_on(run_in(tb_test_folder(), "long", 1, "", log.data));
    assert_in_range(strlen(tb_test_read(page)), 1, 80000);
    const json_t *run = at(data_in(page), "groups/0/runs/0");
    int stride = (int)tb_test_number(run, "stride"), count = (int)json_array_size(at(run, "steps"));
    assert_in_range(count, 200, 400);
    assert_int_equal(count, tb_ceil_div(LINES, stride));
    for (int i = 0; i < count; i++) {
        int first = i * stride + 1, last = tb_smaller(first + stride - 1, LINES);
        bool up = first <= UP && UP <= last, down = first <= DOWN && DOWN <= last;
        assert_int_equal(json_integer_value(at(run, tb_format("steps/%d", i))), 10 * last);
        tb_assert_near(json_number_value(at(run, tb_format("metrics/0/mean/%d", i))), (first + last) / 2.0, 0.01);
        assert_string_equal(shown(run, tb_format("metrics/1/high/%d", i)), up ? "900" : "1");
        assert_string_equal(shown(run, tb_format("metrics/1/low/%d", i)), down ? "-70" : "1");
        assert_string_equal(shown(run, tb_format("metrics/2/mean/%d", i)), up ? "3" : "null");
    }
    tb_assert_near(tb_test_number(at(run, "metrics/0"), "last"), LINES, 0);
}

/* Its first 500 lines are of one iteration, and the rest of 100. */
static void a_line_weighs_as_much_as_its_iterations(void **state) {
    (void)state;
    TbText log = {0};
    for (int i = 1; i <= 400000; i += i < 500 ? 1 : 100)
        tb_print(&log, "%s", line_of(i, i <= 500 ? "\"a\": 0, \"episodes\": 2" : "\"a\": 1, \"episodes\": 200"));
    const json_t *run = at(data_in(report_on(run_in(tb_test_folder(), "run", 1, "", log.data))), "groups/0/runs/0");
    assert_int_equal(tb_test_number(run, "stride"), 1024);
    assert_int_equal(json_array_size(at(run, "steps")), tb_ceil_div(400000, 1024));
    assert_string_equal(shown(run, "steps/1"), "20000");
    assert_string_equal(shown(run, "metrics/0/mean/0"), "0.5");
    assert_string_equal(shown(run, "metrics/1/mean/0"), "2");
    assert_string_equal(shown(run, "metrics/1/high/300"), "2");
}

static void awkward_logs_give_what_they_have(void **state) {
    (void)state;
    const char *first = line_of(1, "\"a\": 1, \"never\": null"), *second = line_of(2, "\"a\": 2, \"never\": null");
    const struct {
        const char *log, *steps, *values, *status;
        int damaged;
    } cases[] = {
        {NULL, "[]", "missing", "unfinished", 0},
        {"", "[]", "missing", "unfinished", 0},
        {tb_format("%s%.52s", first, line_of(2, "\"a\": 2222")), "[10]", "[1]", "unfinished", 0},
        {tb_format("%s%.*s", first, (int)strlen(second) - 1, second), "[10,20]", "[1,2]", "unfinished", 0},
        {tb_format("%s\xff{\n[1]\n%s%s", first, second, second), "[10,20]", "[1,2]", "unfinished", 3},
        {tb_format("%s%s", first, line_of(4, "\"new\": 7, \"a\": null")), "[10,40]", "[1,null]", "ok", 0},
        {tb_format("%s%s", first, line_of(2, "\"a\": 1e999, \"never\": null")), "[10,20]", "[1,null]", "unfinished", 0},
    };
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const json_t *data = data_in(report_on(run_in(tb_test_folder(), "run", 1, "", cases[i].log)));
        const json_t *run = at(data, "groups/0/runs/0");
        assert_string_equal(shown(run, "steps"), cases[i].steps);
        assert_string_equal(shown(run, "metrics/0/mean"), cases[i].values);
        assert_string_equal(tb_test_string(run, "status"), cases[i].status);
        assert_int_equal(tb_test_number(run, "damaged"), cases[i].damaged);
        assert_null(strstr(shown(run, "metrics"), "never"));
    }
}

static void runs_that_differ_only_in_seed_form_a_group(void **state) {
    (void)state;
    static const struct {
        int seed;
        const char *config, *spec, *groups, *setting;
    } cases[] = {
        {1, "", NULL, "1 2", "['lr','0.1']"},
        {3, "\"threads\": 4", NULL, "2 3", "['--threads','various']"},
        {3, "\"resumes\": [{\"iteration\": 2, \"changes\": {}}]", NULL, "2 3", "['lr','0.1']"},
        {2, "\"threads\": 4", NULL, "2|2", "['--threads','4']"},
        {3, "\"settings\": {\"lr\": 0.100000001}", NULL, "2|3", "['lr','0.100000001']"},
        {3, "\"steps\": 9007199254740993", NULL, "2|3", "['--steps','9007199254740993']"},
        {3, "\"device\": \"cuda\"", NULL, "2|3", "['--device','cuda']"},
        {3, "", "error('a report runs no spec')", "2|3", "['spec.lua','#"},
        {3, "\"resumes\": [{\"iteration\": 2, \"changes\": {\"lr\": [0.5, 0.1]}}]", NULL, "2|3",
         "['lr until iteration 2','0.5']"},
    };
    const char *plain = run_in(tb_test_folder(), "plain", 2, "", "");
    for (int i = 0; i < TB_COUNT(cases); i++) {
        const char *other = run_in(tb_test_folder(), "other", cases[i].seed, cases[i].config, "");
        if (cases[i].spec) tb_test_write(other, "spec.lua", cases[i].spec);
        const json_t *data = data_in(report_on(tb_format("%s %s %s/../plain/", plain, other, plain)));
        assert_string_equal(seeds_in(data), cases[i].groups);
        tb_assert_contains(shown(data, "groups"), cases[i].setting);
    }
}

#define RATE "\"rate\": {\"distribution\": \"Uniform\", \"low\": 0.0, \"high\": 1.0}"

static void a_sweep_under_way_is_read_and_left_alone(void **state) {
    (void)state;
    const char *sweep = sweep_in(tb_test_folder(), "sweep", "loss", RATE), *rate = "\"rate\": 0.5";
    TbText records = {0};
    tb_print(&records, "%s", record_of(2, "\"rate\": 0.25", "\"status\": \"ok\", \"score\": 3, \"seconds\": 5"));
    tb_print(&records, "%s", record_of(1, rate, "\"status\": \"ok\", \"score\": 7, \"seconds\": 2"));
    tb_print(&records, "%s", record_of(3, rate, "\"status\": \"pruned\", \"score\": 1, \"seconds\": 1"));
    tb_print(&records, "%s", record_of(4, rate, "\"status\": \"failed\", \"reason\": \"it broke\""));
    for (int i = 5; i < 1000; i++)
        tb_print(&records, "%s", record_of(i, rate, "\"status\": \"ok\", \"score\": 8, \"seconds\": 3"));
    tb_print(&records, "{\"trial\": 1000, \"se");
    const char *path = tb_test_write(sweep, "trials.jsonl", records.data);
    for (int i = 1; i < 10; i++) run_in(sweep, tb_format("trial-%03d", i), i, "", line_of(1, "\"loss\": 1"));
    tb_test_write(folder_in(sweep, "trial-1000"), "trial.json", record_of(1000, rate, "\"x\": 0"));

    const char *page = report_on(sweep);
    assert_string_equal(tb_test_read(path), records.data);
    assert_in_range(strlen(tb_test_read(page)), 1, 200000);
    const json_t *data = data_in(page), *study = at(data, "studies/0");
    assert_string_equal(shown(study, "front"), "['1','2']");
    assert_string_equal(shown(study, "best/settings"), "'rate=0.25'");
    assert_string_equal(shown(study, "trials/3/reason"), "'it broke'");
    assert_string_equal(shown(study, "trials/999/status"), "'unfinished'");
    assert_string_equal(seeds_in(data), "2|1|5|6|7");
}

static void a_population_under_way_shows_its_lineage(void **state) {
    (void)state;
    const char *folder = population_in(tb_test_folder()), *path = tb_format("%s/rounds.jsonl", folder);
    const char *rounds = tb_test_read(path);
    const json_t *study = at(data_in(report_on(folder)), "studies/0");
    assert_string_equal(tb_test_read(path), rounds);
    assert_string_equal(shown(study, "lineage"), "[0,1]");
    assert_string_equal(shown(study, "best/settings"), "'rate=0.25'");
    assert_string_equal(shown(study, "rounds/1/members/0/source"), "1");

    char *damaged = tb_format("%s", rounds);
    strstr(damaged, "by\": 2")[5] = '3';
    tb_test_write(folder, "rounds.jsonl", damaged);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "report %s -o %s", folder, tb_test_path("report.html"));
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "rounds.jsonl:2 is damaged");
}

/* One build serves both, and shows that the folders above are like real ones. */
static void real_seeds_and_sweeps_agree_with_what_they_printed(void **state) {
    (void)state;
    const char *spec = tb_test_spec("hp = Hyper{ rate = 0.5 }\nsweep = { rate = LogUniform(0.1, 1) }\nsteps = 8\n"
                                    "height = Var({}, rand)\n"
                                    "function train() height:set(height + hp.rate); metric('height', height) end\n",
                                    NULL);
    const char *sweep = tb_test_path("sweep"), *seeds = tb_test_path("seeds");
    TbTestRun searched = tb_test_tabula(TB_ON_CPU, "sweep %s --metric height --trials 3 --out %s", spec, sweep);
    TbTestRun repeated = tb_test_tabula(TB_ON_CPU, "train %s --metric height --seeds 9-11 --out %s", spec, seeds);
    tb_assert_status(searched, 0);
    tb_assert_status(repeated, 0);
    const json_t *data = data_in(report_on(tb_format("%s %s %s/seed-9", seeds, sweep, seeds))), *record = NULL;
    assert_string_equal(seeds_in(data), "9 10 11|1|1|1");
    assert_int_equal(json_array_size(at(data, "studies/1/front")), json_array_size(at(searched.json, "front")));
    assert_string_equal(json_string_value(at(data, "groups/1/runs/0/folder")),
                        tb_format("%s/%s", sweep, json_string_value(at(searched.json, "best/run"))));
    for (size_t i = 0; (record = json_array_get(at(repeated.json, "seeds"), i)); i++)
        tb_assert_near(json_number_value(at(data, tb_format("groups/0/runs/%zu/metrics/1/last", i))),
                       tb_test_number(record, "score"), 1e-5);
    static const char *const keys[][2] = {{"iqm", "iqm"}, {"low", "iqm_low"}, {"high", "iqm_high"}};
    for (int i = 0; i < TB_COUNT(keys); i++)
        tb_assert_near(tb_test_number(at(data, "estimates/0/contenders/0"), keys[i][0]),
                       tb_test_number(repeated.json, keys[i][1]), 1e-5);
}

static void users_text_stays_text(void **state) {
    (void)state;
    const char *path = report_on(hostile_operands()), *page = tb_test_read(path);
    const char *plain = tb_test_read(report_on("tests/fixtures/format1"));
    assert_int_equal(count_of(page, "<"), count_of(plain, "<"));
    const json_t *data = data_in(path);
    static const char *const places[] = {"groups/0/runs/0/command", "groups/0/runs/0/metrics/0/name",
                                         "groups/0/settings/1/0",   "groups/0/settings/1/1",
                                         "studies/0/command",       "studies/0/metric",
                                         "studies/0/space/0/name",  "studies/0/trials/1/reason"};
    for (int i = 0; i < TB_COUNT(places); i++) assert_string_equal(shown(data, places[i]), "'" HOSTILE "'");
    tb_assert_contains(shown(data, "groups/0/runs/0/folder"),
                       "</script><img src=x onerror=document.title=1234567>?\?'");

    /* The scripts have no way to turn text into markup or code, and the page none to fetch anything. */
    static const char *const banned[] = {"HTML", "document.write", "eval(", "Function(",
                                         "src=", "href",           "url(",  "@import"};
    for (int i = 0; i < TB_COUNT(banned); i++) assert_int_equal(count_of(plain, banned[i]), 0);
    tb_assert_contains(plain, "default-src 'none'");
}

static void expect_refusal(const char *words, const char *out, const char *message) {
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "report %s -o %s", words, out);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, message);
}

static void what_is_not_a_run_is_refused_by_name(void **state) {
    (void)state;
    const char *parent = tb_test_folder(), *out = tb_test_path("report.html"),
               *good = run_in(parent, "good", 1, "", "");
    tb_test_write(folder_in(parent, "foreign"), "config.json", "{\"layers\": 12}");
    tb_test_write(folder_in(parent, "terms"), "sweep.json", "{\"kind\": \"sweep\", \"metric\": \"m\"}");
    tb_test_write(sweep_in(parent, "records", "m", RATE), "trials.jsonl", "nonsense\n");
    sweep_in(parent, "unrecorded", "m", RATE);
    folder_in(parent, "empty");
    assert_int_equal(mkfifo(tb_format("%s/metrics.jsonl", run_in(parent, "pipe", 1, "", NULL)), 0666), 0);
    static const char *const names[] = {"absent", "empty",   "foreign",    "good/config.json",
                                        "terms",  "records", "unrecorded", "pipe"};
    for (int i = 0; i < TB_COUNT(names); i++) {
        const char *bad = tb_format("%s/%s", parent, names[i]);
        expect_refusal(tb_format("%s %s", good, bad), out, bad);
    }
    expect_refusal("", out, "usage: tabula report RUN... -o FILE.html");
    assert_false(tb_test_exists(out));
}

static void no_file_of_a_run_is_replaced(void **state) {
    (void)state;
    const char *parent = tb_test_folder(), *run = run_in(parent, "run", 1, "", "");
    const char *sweep = sweep_in(parent, "sweep", "m", RATE);
    tb_test_write(folder_in(run, "checkpoints"), "00000001.safetensors", "weights");
    tb_test_write(folder_in(sweep, "source"), "spec.lua", "steps = 1");
    run_in(parent, "unlogged", 1, "", NULL);
    assert_int_equal(symlink(run, tb_format("%s/link", parent)), 0);
    static const char *const names[] = {"run/metrics.jsonl",     "run/checkpoints/00000001.safetensors",
                                        "link/config.json",      "new/../run/config.json",
                                        "sweep/source/spec.lua", "sweep/sweep.json",
                                        "unlogged/config.json"};
    for (int i = 0; i < TB_COUNT(names); i++) {
        const char *out = tb_format("%s/%s", parent, names[i]);
        expect_refusal("tests/fixtures/format1", out, "would replace part of a run");
        assert_null(strstr(tb_test_read(out), "<html"));
    }
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "report %s -o %s/report.html", run, run), 0);
    tb_assert_status(tb_test_tabula(TB_ON_CPU, "report %s -o %s/any.name", run, parent), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_log_is_kept_whole),
        cmocka_unit_test(a_long_log_is_thinned_and_keeps_its_spikes),
        cmocka_unit_test(a_line_weighs_as_much_as_its_iterations),
        cmocka_unit_test(awkward_logs_give_what_they_have),
        cmocka_unit_test(runs_that_differ_only_in_seed_form_a_group),
        cmocka_unit_test(a_sweep_under_way_is_read_and_left_alone),
        cmocka_unit_test(a_population_under_way_shows_its_lineage),
        cmocka_unit_test(real_seeds_and_sweeps_agree_with_what_they_printed),
        cmocka_unit_test(users_text_stays_text),
        cmocka_unit_test(what_is_not_a_run_is_refused_by_name),
        cmocka_unit_test(no_file_of_a_run_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
