/* Takes the spec's Evaluate, once all that it will play has been traced. */
#include <string.h>

#include "tracer.h"

static void add_metric(TbGraph *graph, const char *played) {
    const char *name = tb_format(TB_EVAL_PREFIX "%s", played);
    if (TB_ANY(sum, graph->metrics, strcmp(sum->name, name) == 0))
        tb_fail(graph->location, "Evaluate logs '%s', so the spec's own metric needs another name", name);
    TB_PUSH(graph->metrics, TB_MAKE(TbMetricSum, .name = name, .tag = name));
}

int tb_lua_evaluate(lua_State *lua) {
    TbGraph *graph = tb_graph_of(lua);
    graph->evaluating = (TbEvaluating){.every = tb_to_int(lua, 1),
                                       .episodes = tb_to_int(lua, 2),
                                       .greedy = lua_toboolean(lua, 3),
                                       .first_metric = graph->metrics.count,
                                       .module = tb_module_of(graph->location),
                                       .line = graph->location.line};
    if (!TB_ANY(var, graph->vars, var->role == TB_ROLE_EVAL_REWARD))
        tb_fail(graph->location, "Evaluate plays the policy of a Rollout, and this spec runs none");
    if (graph->evaluating.greedy && !TB_ANY(node, graph->nodes, node->var == graph->greedy && node->block))
        tb_fail(graph->location,
                "greedy takes the likeliest action, but the policy's distribution has no `mode` method");
    add_metric(graph, TB_MEAN_RETURN);
    add_metric(graph, "mean_length");
    TB_EACH(name, graph->environment->metrics) add_metric(graph, tb_format("env/%s", name));
    return 0;
}
