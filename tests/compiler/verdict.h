/* What the compiler says of a spec, from a copy of this process and with no C compiler. */
#ifndef TABULA_TEST_VERDICT_H
#define TABULA_TEST_VERDICT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "compiler.h"
#include "support/harness.h"

typedef struct {
    int status;          /* -1 after a signal */
    int line;            /* that a refusal blames; 0 for the whole spec, and -1 if it does not name the spec */
    const char *message; /* the first line of the errors that is no warning */
} TbVerdict;

typedef struct {
    TbCompileOptions options;
    const char *errors;
    bool plans;
} TbTrialOfSpec;

static inline int tb_try_spec(const void *argument) {
    const TbTrialOfSpec *trial = argument;
    if (!freopen(trial->errors, "w", stderr) || !freopen("/dev/null", "w", stdout)) return 1;
    if (trial->plans) tb_compile(&trial->options);
    if (!trial->plans) tb_trace(&trial->options.trace);
    return 0;
}

/* `settings` are overrides, with spaces between. Unless it `plans`, it only traces. */
static inline TbVerdict tb_test_verdict(const char *text, const char *settings, bool plans) {
    static const char *folder;
    if (!folder) folder = tb_test_folder();
    TbWords overrides = {0};
    tb_split_words(&overrides, settings);
    const char *spec = tb_test_write(folder, "spec.lua", text);
    TbTrialOfSpec trial = {
        {.trace = {.spec = spec, .root = ".", .overrides = overrides.items, .override_count = overrides.count}},
        tb_test_write(folder, "errors", ""),
        plans};
    TbVerdict verdict = {.status = tb_call_in_child(tb_try_spec, &trial), .line = -1};
    char *rest = tb_format("%s", tb_test_read(trial.errors));
    do verdict.message = strsep(&rest, "\n");
    while (rest && strstr(verdict.message, ": warning: "));
    if (strncmp(verdict.message, spec, strlen(spec)) == 0)
        verdict.line = (int)strtol(verdict.message + strlen(spec) + 1, NULL, 10);
    return verdict;
}

#endif
