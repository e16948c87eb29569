/* The planner's pipeline. */
#include "schedule.h"

typedef TB_LIST(const TbDomain *) Domains;

static void add_domain(Domains *domains, const TbDomain *domain) {
    if (domain && !TB_ANY(known, *domains, known == domain)) TB_PUSH(*domains, domain);
}

static void lower_row_stage(TbPlanner *planner, const TbBlock *block, int stage, TbStages *stages) {
    const TbStageContents *contents = tb_contents(planner, block, stage);
    Domains domains = {0};
    TB_LIST(int) slice_widths = {0};
    TB_PUSH(slice_widths, 0);
    TB_EACH(node, contents->nodes) {
        int slice_width = planner->slice_width[node->id];
        if (!TB_ANY(known, slice_widths, known == slice_width)) TB_PUSH(slice_widths, slice_width);
        add_domain(&domains, tb_rows_of(node));
    }
    TB_EACH(store, contents->stores) add_domain(&domains, store.value->domain);
    TB_SORT(domain, domains, domain->id);
    TB_PUSH(*stages, (TbStage){block, tb_choose_gradients(planner, block, stage), {0}});
    TB_EACH(domain, domains)
        TB_EACH(slice_width, slice_widths)
            TB_PUSH(*stages, (TbStage){block, tb_lower_rows(planner, block, stage, domain, slice_width), {0}});
}

/* Later stages go first, so each knows what it has to write for the others. */
static TbStages lower_backwards(TbPlanner *planner) {
    TbStages stages = {0};
    for (int index = planner->graph->blocks.count - 1; index >= 0; index--) {
        const TbBlock *block = planner->graph->blocks.items[index];
        for (int stage = planner->last_stage[index]; stage >= 0; stage--) {
            if (tb_is_row_stage(stage))
                lower_row_stage(planner, block, stage, &stages);
            else
                TB_PUSH(stages, (TbStage){block, NULL, tb_lower_parameters(planner, block, stage)});
        }
    }
    return stages;
}

/* Adds the launches of the kernels from `*next` on that lie inside `loop`. */
static void add_launches(TbMachinePlan *plan, TbEntry entry, const TbLoop *loop, int *next) {
    while (*next < plan->kernels.count && plan->kernels.items[*next]->block->entry == entry) {
        const TbLoop *inner = plan->kernels.items[*next]->block->loop;
        if (inner == loop) {
            TB_PUSH(plan->launches[entry], (TbLaunch){.kernel = (*next)++});
            continue;
        }
        while (inner && inner->parent != loop) inner = inner->parent;
        if (!inner) return;
        int header = plan->launches[entry].count;
        TB_PUSH(plan->launches[entry], (TbLaunch){.kernel = -1, .count = inner->count});
        add_launches(plan, entry, inner, next);
        plan->launches[entry].items[header].length = plan->launches[entry].count - header - 1;
    }
}

static void name_kernels(const TbMachinePlan *plan) {
    int counts[TB_ENTRY_COUNT] = {0};
    TB_EACH(kernel, plan->kernels) {
        TbEntry entry = kernel->block->entry;
        const char *what = kernel->domain ? kernel->domain->name : "tensors";
        if (kernel->partial_sums) {
            kernel->name = tb_format("tb_%s_%d_subtotals_%d", tb_entry_name(entry), counts[entry], kernel->ranges);
            continue;
        }
        if (kernel->slice_width) what = "columns";
        if (tb_sums_gradients(kernel)) what = "gradients";
        kernel->name = tb_format("tb_%s_%d_%s", tb_entry_name(entry), ++counts[entry], what);
    }
}

TbMachinePlan *tb_plan_with_cuts(const TbGraph *graph, TbTarget target, bool fuse, const TbCuts *cuts,
                                 const TbSchedule *wanted) {
    int nodes = graph->nodes.count;
    TbMachinePlan *plan = TB_MAKE(TbMachinePlan, .target = target);
    plan->target.ranks = tb_larger(target.ranks, 1);
    TbPlanner planner = {
        .graph = graph,
        .plan = plan,
        .fuse = fuse,
        .cuts = cuts,
        .wanted = wanted,
        .most_ranks = tb_most_ranks(graph),
        .stage = TB_NEW(int, nodes),
        .delay = TB_NEW(int, nodes),
        .slice_width = TB_NEW(int, nodes),
        .large_gradient = TB_NEW(bool, nodes),
        .apart = TB_NEW(bool, nodes),
        .kept = TB_NEW(bool, nodes),
        .remade = TB_NEW(bool, nodes),
        .long_formula = TB_NEW(bool, nodes),
        .last_stage = TB_NEW(int, graph->blocks.count),
        .contents = TB_NEW(TbStageContents *, graph->blocks.count),
        .group_order = TB_NEW(int, nodes),
        .last_pack = TB_NEW(int, nodes),
        .arrays = TB_NEW(TbBuffer *, nodes),
        .partials = TB_NEW(TbBuffer *, nodes),
        .variables = TB_NEW(TbBuffer *, graph->vars.count),
        .needs_fp32 = tb_find_fp32_uses(graph, target.precision),
        .positions = TB_NEW(int, nodes),
        .clusters = TB_NEW(int, nodes),
        .facts = TB_NEW(TbFacts, nodes),
    };
    tb_assign_stages(&planner);
    TbStages stages = lower_backwards(&planner);
    tb_rotate_loops(&planner, stages);
    for (int index = stages.count - 1; index >= 0; index--) {
        TbStage stage = stages.items[index];
        if (stage.kernel)
            TB_PUSH(plan->kernels, stage.kernel);
        else
            tb_split_into_jobs(&planner, stage.block, stage.steps);
    }
    tb_choose_array_formats(&planner);
    tb_add_exchanges(plan);
    name_kernels(plan);
    tb_explain_cuts(&planner);
    for (int next = 0; next < plan->kernels.count;)
        add_launches(plan, plan->kernels.items[next]->block->entry, NULL, &next);

    tb_place_arena_buffers(plan, graph->shared_bytes);
    TB_EACH(kernel, plan->kernels) {
        tb_count_cost(kernel, &target);
        size_t workspace = kernel->shared_bytes + (kernel->workspace ? 0 : kernel->workspace_bytes);
        if (kernel->along_time) workspace += TB_ALIGN; /* a fold's last vector may read past its buffer */
        if (!target.scratchpad && workspace > plan->workspace_bytes) plan->workspace_bytes = workspace;
    }
    return plan;
}
