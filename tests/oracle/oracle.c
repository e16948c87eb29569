/* The oracle's memory and inputs, its environment, and comparing it with a run. */
#include "oracle.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "front/trace.h"
#include "support/harness.h"

static const char EXPORTS[] = "#include \"environment.h\"\n"
                              "void *const calls[] = {tb_env_reset, tb_env_observe, tb_env_step, tb_env_rules};\n";

TbOracleEnvironment tb_oracle_environment(const TbEnvironment *environment) {
    static const char *latest = "";
    static void *const *calls;
    if (!calls || strcmp(latest, environment->wrapped) != 0) {
        const char *folder = tb_test_folder(), *library = tb_format("%s/environment.so", folder);
        tb_test_write(folder, "environment.h", environment->wrapped);
        tb_assert_status(tb_test_run(TB_ON_CPU,
                                     "%s -std=gnu11 -ffp-contract=off -fPIC -shared -Icodegen/prelude '%s' -o '%s' -lm",
                                     TB_CC, tb_test_write(folder, "exports.c", EXPORTS), library),
                         0);
        void *handle = dlopen(library, RTLD_NOW);
        assert_non_null(handle);
        calls = dlsym(handle, "calls");
        latest = environment->wrapped;
    }
    return (TbOracleEnvironment){calls[0], calls[1], calls[2], calls[3]};
}

static TbOracleVar new_var(const TbVar *var) {
    TbOracleVar made = {.var = var};
    made.count = (size_t)tb_larger(var->rows + var->entries, 1) * tb_larger(var->steps, 1) * tb_shape_size(var->shape);
    if (var->dtype == TB_U8 && !var->entries)
        made.bytes = tb_alloc(made.count);
    else
        made.values = TB_NEW(double, made.count);
    return made;
}

static void write_inputs(TbOracle *oracle, int64_t seed) {
    const TbGraph *graph = oracle->graph;
    *oracle->vars[graph->seed->id].values = (double)seed;
    *oracle->vars[graph->iterations->id].values = ceil(graph->steps / fmax(1, (double)graph->steps_per_iteration));
    TB_EACH(hyper, graph->hypers)
        if (hyper->var) *oracle->vars[hyper->var->id].values = hyper->chosen;
}

TbOracle *tb_oracle_open(const char *path, const char *overrides, int64_t seed) {
    TbWords words = {0};
    tb_split_words(&words, overrides);
    TbGraph *graph = tb_trace(&(TbTraceOptions){
        .spec = path, .root = ".", .overrides = words.items, .override_count = words.count, .bake_floats = true});
    tb_check(graph);
    tb_state_table(graph);

    TbOracle *oracle = TB_NEW(TbOracle, 1);
    *oracle = (TbOracle){.graph = graph,
                         .vars = TB_NEW(TbOracleVar, graph->vars.count),
                         .nodes = TB_NEW(TbOracleNode, graph->nodes.count)};
    oracle->observed = tb_find_observed(graph);
    if (graph->environment) oracle->environment = tb_oracle_environment(graph->environment);
    TB_EACH(var, graph->vars) oracle->vars[var->id] = new_var(var);
    TB_EACH(node, graph->nodes) {
        size_t cells = node->domain ? (size_t)node->domain->rows * (node->timed ? node->domain->steps : 1) : 1;
        TbOracleNode *memory = &oracle->nodes[node->id];
        *memory = (TbOracleNode){calloc(cells * tb_size(node), sizeof(double)), calloc(cells, sizeof(bool))};
        assert_true(memory->values && memory->known);
    }
    write_inputs(oracle, seed);
    tb_oracle_run(oracle, TB_ENTRY_INIT);
    return oracle;
}

void tb_oracle_close(TbOracle *oracle) {
    TB_EACH(node, oracle->graph->nodes) {
        free(oracle->nodes[node->id].values);
        free(oracle->nodes[node->id].known);
    }
    oracle->nodes = NULL;
}

TbOracleVar *tb_oracle_var(const TbOracle *oracle, const char *name) {
    TB_EACH(var, oracle->graph->vars)
        if (strcmp(var->name, name) == 0) return &oracle->vars[var->id];
    fail_msg("the spec has no variable '%s'", name);
    abort();
}

static void copy_var(TbOracleVar *to, const TbOracleVar *from) {
    if (to->bytes) memcpy(to->bytes, from->bytes, from->count);
    if (to->values) memcpy(to->values, from->values, sizeof(double) * from->count);
}

TbOracleVar *tb_oracle_save(const TbOracle *oracle) {
    TbOracleVar *saved = TB_NEW(TbOracleVar, oracle->graph->vars.count);
    TB_EACH(var, oracle->graph->vars) {
        saved[var->id] = new_var(var);
        copy_var(&saved[var->id], &oracle->vars[var->id]);
    }
    return saved;
}

void tb_oracle_restore(TbOracle *oracle, const TbOracleVar *saved) {
    TB_EACH(var, oracle->graph->vars) copy_var(&oracle->vars[var->id], &saved[var->id]);
}

static void compare_buffer(TbText *report, const TbOracleVar *buffer, const double *got, double relative,
                           double absolute) {
    double largest = 0;
    for (size_t i = 0; buffer->values && i < buffer->count; i++) largest = fmax(largest, fabs(buffer->values[i]));
    double tolerance = buffer->var->dtype == TB_F32 ? relative * largest + absolute : 0;
    size_t wrong = 0;
    for (size_t i = 0; i < buffer->count; i++) {
        double expected = buffer->values ? buffer->values[i] : buffer->bytes[i];
        if (fabs(got[i] - expected) <= tolerance) continue;
        if (!wrong++)
            tb_print(report, "%s[%zu], made at line %d, is %.9g, not %.9g", buffer->var->name, i,
                     buffer->var->location.line, got[i], expected);
    }
    if (wrong) tb_print(report, " (%zu of %zu differ)\n", wrong, buffer->count);
}

const char *tb_oracle_differences(const TbOracle *oracle, const char *run, double relative, double absolute) {
    TbText report = {0};
    int buffers = 0;
    TB_EACH(var, oracle->graph->vars) {
        if (var->kind != TB_STATE) continue;
        TbTestTensor tensor = tb_test_tensor(run, var->name);
        assert_int_equal(tensor.count, oracle->vars[var->id].count);
        compare_buffer(&report, &oracle->vars[var->id], tensor.values, relative, absolute);
        buffers++;
    }
    assert_int_equal(tb_test_tensor_names(run).count, buffers);
    TB_EACH(metric, oracle->graph->metrics) {
        TbTestSeries logged = tb_test_metric(run, metric->name);
        double got = logged.items[logged.count - 1];
        double terms = (double)metric->count + (metric->counts ? *oracle->vars[metric->counts->id].values : 0);
        double expected = *oracle->vars[metric->var->id].values / terms;
        if (isnan(got) ? isfinite(expected) : !(fabs(got - expected) <= relative * fabs(expected) + absolute))
            tb_print(&report, "the metric %s is %.9g, not %.9g\n", metric->name, got, expected);
    }
    return tb_string(&report);
}
