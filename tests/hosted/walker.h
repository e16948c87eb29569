/* Specs made from walker.lua, which all have the same kernels for environments of one shape. */
#ifndef TABULA_TEST_WALKER_H
#define TABULA_TEST_WALKER_H

#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>

#include "support/harness.h"

enum { WALKER_ENV_LINE = 3, WALKER_ENVS = 64 };

static inline const char *replace(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    tb_assert_contains(text, old);
    return tb_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

/* Writes FOLDER/spec.lua, with `call` for its environment. */
static inline const char *walker_in(const char *folder, const char *call) {
    return tb_test_write(folder, "spec.lua",
                         replace(tb_test_read("tests/hosted/walker.lua"), "Env(\"ledger.h\")", call));
}

/* A spec for a header of tests/hosted/. `rest` is what follows the first argument of Env. */
static inline const char *walker(const char *header, const char *rest) {
    TbPath path;
    assert_non_null(realpath(tb_format("tests/hosted/%s", header), path.text));
    return walker_in(tb_test_folder(), tb_format("Env('%s', %s)", path.text, rest));
}

static inline const char *hash(TbTestRun run) {
    tb_assert_status(run, 0);
    return tb_test_string(run.json, "state_hash");
}

#endif
