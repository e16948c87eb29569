/* Each row of TB_MAPS has its name in the spec language, and a function in both preludes that gives the row's value. A
 * new map is tested with no change here. */
#include <math.h>

#include <tabula/maps.h>

#include "support/harness.h"

/* The arguments are positive, so % is fmod. */
static const char SPEC[] =
    "steps = 1\n"
    "a, b, c = Var({ 19 }, uniform(0.1, 0.9)), Var({ 19 }, uniform(0.1, 0.9)), Var({ 19 }, uniform(0.1, 0.9))\n"
    "local operators = {\n"
    "  neg = function(x) return -x end, add = function(x, y) return x + y end, sub = function(x, y) return x - y end,\n"
    "  mul = function(x, y) return x * y end, div = function(x, y) return x / y end,\n"
    "  fmod = function(x, y) return x %% y end, pow = function(x, y) return x ^ y end,\n"
    "}\n"
    "local arities = { %s}\n"
    "results = {}\n"
    "for name in pairs(arities) do results[name] = Var({ 19 }) end\n"
    "function train()\n"
    "  for name, arity in pairs(arities) do\n"
    "    local map = operators[name] or _ENV[name]\n"
    "    results[name]:set(map(table.unpack({ a, b, c }, 1, arity)))\n"
    "  end\n"
    "end\n";

static bool only_the_compiler_makes(TbMap map) {
    return map == TB_MAP_COPY || map == TB_MAP_CAST || map == TB_MAP_FMA || map == TB_MAP_FNMA;
}

static void each_map_gives_its_value(void **state) {
    TbText arities = {0};
    for (TbMap map = 0; map < TB_MAP_COUNT; map++)
        if (!only_the_compiler_makes(map)) tb_print(&arities, "%s = %d, ", tb_maps[map].name, tb_maps[map].arity);
    const char *run = tb_test_train(tb_test_device(state), tb_format(SPEC, arities.data), "%s", "").folder;
    TbTestTensor a = tb_test_tensor(run, "a"), b = tb_test_tensor(run, "b"), c = tb_test_tensor(run, "c");
    for (TbMap map = 0; map < TB_MAP_COUNT; map++) {
        if (only_the_compiler_makes(map)) continue;
        const double *got = tb_test_tensor(run, tb_format("results.%s", tb_maps[map].name)).values;
        for (size_t i = 0; i < a.count; i++) {
            double expected = tb_map_fold(map, (double[]){a.values[i], b.values[i], c.values[i]});
            if (!(fabs(got[i] - expected) <= 1e-5 * fmax(1, fabs(expected))))
                fail_msg("tb_%s gives %.9g at %.9g, and its row of TB_MAPS gives %.9g", tb_maps[map].name, got[i],
                         a.values[i], expected);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TB_TEST_ON_BOTH(each_map_gives_its_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
