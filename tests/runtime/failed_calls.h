/* What the tests that fail each call of the driver share. */
#ifndef TABULA_TEST_FAILED_CALLS_H
#define TABULA_TEST_FAILED_CALLS_H

#include <string.h>

#include "device/cuda/driver.h"
#include "support/harness.h"

#define NAME(name, version, parameters) "cu" #name,
static const char *const CALLS[] = {TB_DRIVER_FUNCTIONS(NAME)};

static inline bool is_for_ranks(const char *call) { return strstr(call, "Query") || strstr(call, "GetCount"); }

/* What the driver will not take back must leak, but nothing else. */
static inline bool releases(const char *call) {
    return strstr(call, "Destroy") || strstr(call, "Free") || strstr(call, "Unload") || strstr(call, "Release");
}

/* Says whether the run made the call that was to fail. If so, it must exit with 3 and name the call. */
static inline bool expect_named_if_reached(TbTestRun run, const char *call) {
    bool reached = strstr(run.errors, "failing as GPUSIM_FAIL asks");
    tb_assert_status(run, reached ? 3 : 0);
    if (reached) tb_assert_contains(run.errors, tb_format("%s failed", call));
    return reached;
}

#endif
