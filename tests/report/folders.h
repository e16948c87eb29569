/* What the tests of reports share: folders written by hand, and the data in a page. */
#ifndef TABULA_TEST_FOLDERS_H
#define TABULA_TEST_FOLDERS_H

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tabula/json.h>

#include "support/harness.h"

/* Were any of it read as markup or as the template, the page would gain an element, or its title a mark. */
#define HOSTILE "</script><img src=x onerror=document.title=1234567><!--<script>{{page.js}}&amp;"

static inline const char *folder_in(const char *parent, const char *name) {
    const char *folder = tb_format("%s/%s", parent, name);
    assert_int_equal(mkdir(folder, 0777), 0);
    return folder;
}

/* A run of four iterations. `more` goes at the end of its config.json, where it overrides. `log` may be NULL. */
static inline const char *run_in(const char *parent, const char *name, int seed, const char *more, const char *log) {
    const char *folder = folder_in(parent, name);
    tb_test_write(folder, "config.json",
                  tb_format("{\"spec\": \"toy\", \"settings\": {\"lr\": 0.1}, \"seed\": %d, \"iterations\": 4%s%s}",
                            seed, *more ? ", " : "", more));
    if (log) tb_test_write(folder, "metrics.jsonl", log);
    return folder;
}

static inline const char *line_of(int iteration, const char *metrics) {
    return tb_format("{\"iteration\": %d, \"steps\": %d, \"seconds\": %d.5, %s}\n", iteration, 10 * iteration,
                     iteration, metrics);
}

static inline const char *sweep_in(const char *parent, const char *name, const char *metric, const char *space) {
    const char *folder = folder_in(parent, name);
    tb_test_write(folder, "sweep.json",
                  tb_format("{\"kind\": \"sweep\", \"metric\": \"%s\", \"minimize\": true, \"command\": \"%s\", "
                            "\"space\": {%s}}",
                            metric, metric, space));
    return folder;
}

static inline const char *record_of(int trial, const char *params, const char *rest) {
    return tb_format("{\"trial\": %d, \"seed\": 1, \"params\": {%s}, %s}\n", trial, params, rest);
}

/* Two members, after two rounds of three. The second leads, from the state of the first, which has since failed. */
static inline const char *population_in(const char *parent) {
    const char *folder = folder_in(parent, "pbt");
    tb_test_write(folder, "sweep.json",
                  "{\"kind\": \"pbt\", \"members\": 2, \"metric\": \"loss\", \"minimize\": true, \"space\": "
                  "{\"rate\": {\"distribution\": \"LogUniform\", \"low\": 0.01, \"high\": 1.0}}}");
    static const char *const members[][2] = {
        {"0.5", "\"ok\", \"score\": 7"},
        {"0.9", "\"ok\", \"score\": 8, \"replaced_by\": 1, \"next_params\": {\"rate\": 0.25}"},
        {"0.5", "\"failed\", \"reason\": \"it broke\", \"replaced_by\": 2, \"next_params\": {\"rate\": 0.1}"},
        {"0.25", "\"ok\", \"score\": 3"}};
    TbText rounds = {0};
    for (int i = 0; i < TB_COUNT(members); i++) {
        if (i % 2 == 0) tb_print(&rounds, "{\"round\": %d, \"steps\": %d, \"members\": [", i / 2 + 1, 10 * i + 20);
        tb_print(&rounds, "{\"trial\": %d, \"seed\": 1, \"params\": {\"rate\": %s}, \"status\": %s}%s", i % 2 + 1,
                 members[i][0], members[i][1], i % 2 ? "]}\n" : ", ");
    }
    tb_test_write(folder, "rounds.jsonl", tb_format("%s{\"round\": 3, \"st", rounds.data));
    tb_test_write(folder, "trials.jsonl", "");
    return folder;
}

/* Operands for a run and a sweep that have HOSTILE wherever a user's text can be; in the run's path, bad UTF-8 too. */
static inline const char *hostile_operands(void) {
    const char *parent = folder_in(tb_test_folder(), "<"), *named = "script><img src=x onerror=document.title=1234567>";
    const char *log = line_of(1, "\"" HOSTILE "\": 1, \"__proto__\": 2, \"constructor\": 3");
    const char *config = "\"spec\": \"" HOSTILE "\", \"command\": \"" HOSTILE "\", \"settings\": {\"" HOSTILE
                         "\": \"" HOSTILE "\", \"__proto__\": \"x\"}";
    const char *run = run_in(parent, tb_format("%s\xff\xc0", named), 1, config, log);
    const char *sweep = sweep_in(parent, named, HOSTILE,
                                 "\"" HOSTILE "\": {\"distribution\": \"Choice\", \"values\": [\"" HOSTILE "\"]}");
    const char *params = "\"" HOSTILE "\": \"" HOSTILE "\"";
    tb_test_write(sweep, "trials.jsonl",
                  tb_format("%s%s", record_of(1, params, "\"status\": \"ok\", \"score\": 1, \"seconds\": 1"),
                            record_of(2, params, "\"status\": \"failed\", \"reason\": \"" HOSTILE "\"")));
    run_in(sweep, "trial-001", 1, "", log);
    return tb_format("'%s' '%s'", run, sweep);
}

/* The path of a report on these operands. */
static inline const char *report_on(const char *operands) {
    const char *page = tb_test_path("report.html");
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "CC=false report %s -o %s", operands, page);
    tb_assert_status(run, 0);
    assert_string_equal(tb_test_string(run.json, "out"), page);
    return page;
}

/* Follows a path such as "groups/0/runs". */
static inline const json_t *at(const json_t *value, const char *path) {
    char *rest = tb_format("%s", path);
    for (const char *part = NULL; (part = strsep(&rest, "/")) && *part;)
        value = json_is_array(value) ? json_array_get(value, strtoul(part, NULL, 10)) : json_object_get(value, part);
    return value;
}

/* As compact JSON, with single quotes. */
static inline const char *shown(const json_t *value, const char *path) {
    char *dumped = tb_json_dump(json_deep_copy(at(value, path)), JSON_COMPACT | JSON_ENCODE_ANY);
    char *text = tb_format("%s", dumped ? dumped : "missing");
    free(dumped);
    for (char *quote = text; (quote = strchr(quote, '"'));) *quote = '\'';
    return text;
}

static inline int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

#endif
