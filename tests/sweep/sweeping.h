/* What the tests of sweeps share. */
#ifndef TABULA_TEST_SWEEPING_H
#define TABULA_TEST_SWEEPING_H

#include <string.h>

#include "base/toolchain.h"
#include "support/harness.h"

/* Builds in a moment. Its `height` after iteration n is n * (rate + 0.01 * noise), for a draw of `noise` in [0, 1). */
#define CLIMB_WITH(ranges)                                                                     \
    "hp = Hyper{ rate = 0.5, drift = 0.0, count = 1, name = 'a', length = 8.0 }\n" ranges "\n" \
    "steps = hp.length\n"                                                                      \
    "noise, height = Var({}, rand), Var({}, 0)\n"                                              \
    "function train() height:set(height + hp.rate + hp.drift + 0.01 * noise); metric('height', height) end\n"
#define CLIMB CLIMB_WITH("sweep = { rate = Uniform(0, 1) }")

/* The records of a file of JSON lines, in their order. */
static inline json_t *lines_of(const char *path) {
    static json_t *kept;
    json_t *records = json_array();
    json_array_append_new(kept = kept ? kept : json_array(), records);
    const char *text = tb_test_read(path);
    for (const char *end = NULL; (end = strchr(text, '\n')); text = end + 1)
        assert_int_equal(json_array_append_new(records, json_loadb(text, (size_t)(end - text), 0, NULL)), 0);
    assert_string_equal(text, "");
    return records;
}

static inline json_t *records_of(const char *folder) { return lines_of(tb_format("%s/trials.jsonl", folder)); }

#define EACH_RECORD(record, records)                                                                  \
    for (const json_t *(record) = NULL, *record##_all = (records); record##_all; record##_all = NULL) \
        for (size_t record##_at = 0; ((record) = json_array_get(record##_all, record##_at)); record##_at++)

static inline const json_t *params_of(const json_t *record) { return json_object_get(record, "params"); }
static inline bool has_status(const json_t *record, const char *status) {
    return strcmp(tb_test_string(record, "status"), status) == 0;
}

/* A word that sets CC to the usual compiler, with some lines of shell run before each use. */
static inline const char *compiler_after(const char *script) {
    TbText word = {0};
    tb_print(&word, "'CC=sh %s", tb_test_write(tb_test_folder(), "cc", tb_format("%s\nexec \"$@\"\n", script)));
    TbWords usual = tb_host_compiler();
    TB_EACH(part, usual) tb_print(&word, " \"%s\"", part);
    return tb_format("%s'", word.data);
}

/* Runs the command that a sweep ended with, which must give the best trial's state. */
static inline void expect_best_to_reproduce(TbTestDevice device, TbTestRun sweep) {
    const json_t *best = json_object_get(sweep.json, "best");
    const char *command = tb_test_string(best, "command");
    tb_assert_contains(sweep.output, tb_format("\n  build/bin/%s\n", command));
    TbTestRun alone = tb_test_run(device, "build/bin/%s --out %s --json", command, tb_test_path("alone"));
    tb_assert_status(alone, 0);
    assert_string_equal(tb_test_string(alone.json, "state_hash"), tb_test_string(best, "state_hash"));
}

#endif
