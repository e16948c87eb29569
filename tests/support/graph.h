/* A spec's graph, as the planner takes it. */
#ifndef TABULA_TEST_GRAPH_H
#define TABULA_TEST_GRAPH_H

#include "base/process.h"
#include "front/trace.h"

/* `settings` are overrides, with spaces between. */
static inline TbGraph *tb_test_graph(const char *spec, const char *settings) {
    TbWords overrides = {0};
    tb_split_words(&overrides, settings);
    TbGraph *graph = tb_trace(
        &(TbTraceOptions){.spec = spec, .root = ".", .overrides = overrides.items, .override_count = overrides.count});
    tb_state_table(graph);
    tb_simplify(graph);
    tb_find_loops(graph);
    return graph;
}

#endif
