/* The compiler's pipeline. */
#include "compiler.h"

#include <stdio.h>
#include <string.h>

#include <tabula/ranks.h>

#include "emit/emit.h"
#include "schedule/plan_file.h"
#include "schedule/schedule.h"

static const char *const stages[] = {"all", "trace", "grad", "state", "simplify", "loops", "plan", "emit"};

static bool names_stage(const char *list, const char *stage) {
    return list && strstr(tb_format(",%s,", list), tb_format(",%s,", stage));
}

static void check_stages(const char *list) {
    for (const char *rest = list; rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL) {
        const char *name = tb_format("%.*s", (int)strcspn(rest, ","), rest);
        TbText known = {0};
        for (int i = 0; i < TB_COUNT(stages); i++) tb_print(&known, "%s%s", i ? "," : "", stages[i]);
        if (!names_stage(known.data, name))
            tb_fail((TbLocation){0}, "there is no stage '%s' to dump%s; choose from %s", name,
                    tb_suggest(name, stages, TB_COUNT(stages)), known.data);
    }
}

static bool dumps(const TbCompileOptions *options, const char *stage) {
    bool wanted = names_stage(options->dump, stage) || names_stage(options->dump, "all");
    if (wanted) printf("==== %s ====\n", stage);
    return wanted;
}

static void after_stage(const TbCompileOptions *options, const char *stage, const TbGraph *graph, TbPrinted printed) {
    tb_check(graph);
    if (!dumps(options, stage)) return;
    TbText text = {0};
    tb_print_graph(&text, graph, printed);
    fputs(tb_string(&text), stdout);
}

static const char *options_difference(const TbCompileOptions *options, TbTarget tuned) {
    const char *precision = tb_precision_name(tuned.precision);
    bool gpu = tuned.processor == TB_CUDA, bf16 = tuned.precision == TB_PRECISION_BF16;
    if (options->no_fuse) return "it is for fused kernels, and this has --no-fuse";
    if (gpu ? options->precision != TB_PRECISION_AUTO && options->precision != tuned.precision
            : options->cpu_bf16 != bf16)
        return tb_format("it is for %s, and this is in %s", precision, bf16 ? "fp32" : "bf16");
    if (gpu && tuned.ranks != tb_larger(options->ranks, 1))
        return tb_format("it is for --ranks %d, and this has %d", tuned.ranks, tb_larger(options->ranks, 1));
    return NULL;
}

/* The plan that a file has for one device, or NULL. Probes add to the graph, so with them it is followed where it can
 * be, as is a schedule that `tune` is trying. */
static const TbMachinePlan *follow_plan_file(const TbCompileOptions *options, const TbGraph *graph) {
    const TbPlanFile *file = options->plan;
    if (!file || !file->device) return NULL;
    TbTarget target = tb_plan_file_target(file);
    bool exact = file->graph && !options->trace.probe;
    const char *difference = options_difference(options, target);
    if (!difference && exact) difference = tb_spec_difference(file, graph);
    const TbMachinePlan *plan = difference ? NULL : tb_plan_as(graph, target, true, &file->schedule);
    if (!difference && exact) difference = tb_schedule_difference(file, plan);
    if (!difference) return plan;
    if (!options->plan_is_kept)
        tb_fail((TbLocation){file->path, 0}, "this plan does not apply: %s. `tabula tune` makes another", difference);
    fprintf(stderr, "tabula: %s is set aside, so sums may now round differently: %s\n", file->path, difference);
    return NULL;
}

static bool is_wanted(const TbCompileOptions *options, TbTarget target) {
    if (!options->dump && (target.processor == TB_CPU ? options->needs_gpu : options->needs_cpu)) return false;
    if (target.processor == TB_CPU) return options->cpu_bf16 == (target.precision == TB_PRECISION_BF16);
    return options->precision == TB_PRECISION_AUTO || options->precision == target.precision;
}

/* Members that the card has no memory for would not be there to fill it. */
static const TbMachinePlan *plan_for_members(const TbGraph *graph, TbTarget target, bool fuse,
                                             const TbSchedule *wanted) {
    const TbMachinePlan *plan = tb_plan_as(graph, target, fuse, wanted);
    int planned = target.members;
    while (target.members > 1 && target.members * (double)plan->arena_bytes > target.memory_bytes) target.members /= 2;
    return target.members == planned ? plan : tb_plan_as(graph, target, fuse, wanted);
}

/* A tuned plan comes first, and a CPU needs no other. A class of cards needs no plan of its own if the one before it
 * fits there too. */
static TbMachinePlans choose_plans(const TbCompileOptions *options, const TbGraph *graph) {
    TbMachinePlans plans = {0};
    const TbMachinePlan *tuned = follow_plan_file(options, graph), *plan = NULL;
    TbSchedule wanted = {.preferred = options->plan ? options->plan->schedule.preferred : NULL};
    if (tuned) TB_PUSH(plans, tuned);
    for (TbClass machines = 0; machines < TB_CLASS_COUNT; machines++) {
        TbTarget target = tb_class_target(machines);
        bool gpu = target.processor == TB_CUDA;
        if (!is_wanted(options, target) || (!gpu && tuned && tuned->target.processor == TB_CPU)) continue;
        if (gpu && plan && plan->target.precision == target.precision &&
            tb_most_shared_bytes(plan) < target.shared_bytes - target.reserved_bytes)
            continue;
        if (gpu) target.ranks = options->ranks;
        if (gpu && options->plan && options->ranks <= 1) target.members = tb_larger(options->plan->members, 1);
        plan = plan_for_members(graph, target, !options->no_fuse, &wanted);
        TB_PUSH(plans, plan);
    }
    return plans;
}

static TbMachinePlans make_plans(const TbCompileOptions *options, const TbGraph *graph, TbText *description) {
    TbMachinePlans plans = options->like ? (TbMachinePlans){0} : choose_plans(options, graph);
    for (int i = 0; options->like && i < options->like->program.plan_count; i++) {
        const TbMachinePlan *model = options->like->plans[i];
        TB_PUSH(plans, tb_plan_as(graph, model->target, !options->no_fuse, &model->schedule));
    }
    TB_EACH(made, plans) {
        tb_check_plan(made);
        tb_find_twins(graph, made);
        tb_print(description, "\n");
        tb_print_plan(description, made);
    }
    return plans;
}

static TbCompiled compile_graph(const TbCompileOptions *options, TbGraph *graph) {
    const TbEnvironment *environment = graph->environment;
    if (options->needs_gpu && environment && environment->not_for_gpu.cause)
        tb_fail(environment->not_for_gpu.location, "%s", environment->not_for_gpu.cause);
    if (options->trace.probe) tb_probe_finish(graph);
    after_stage(options, "trace", graph, TB_PRINT_FORWARD);
    after_stage(options, "grad", graph, TB_PRINT_ALL);

    tb_state_table(graph);
    TbText description = {0};
    tb_print(&description, "== The buffers of every plan ==\n\n");
    tb_describe_buffers(&description, graph->table.items, graph->table.count);
    if (dumps(options, "state")) fputs(description.data, stdout);

    tb_simplify(graph);
    after_stage(options, "simplify", graph, TB_PRINT_ALL);
    tb_find_loops(graph);
    after_stage(options, "loops", graph, TB_PRINT_ALL);

    TbError error;
    if (options->ranks > 1 && tb_check_ranks(options->ranks, tb_most_ranks(graph), &error) != TB_OK)
        tb_fail((TbLocation){0}, "%s", error.message);
    TbMachinePlans plans = make_plans(options, graph, &description);
    if (dumps(options, "plan")) fputs(description.data, stdout);

    TbCompiled compiled = {.program = tb_make_program(options->trace.spec, graph, plans), .plan_txt = description.data};
    compiled.graph = graph;
    compiled.plans = plans.items;
    if (options->plan && options->plan->text) tb_keep_plan_file(&compiled.program, options->plan->text);
    if (options->plan && !options->plan_is_kept) compiled.program.tuned_for = options->plan->device;
    compiled.phases = tb_find_phases(graph, !options->trace.probe && !options->like);
    compiled.kernels_c = tb_emit(graph, plans, TB_CPU, compiled.program.name);
    compiled.kernels_cu = tb_emit(graph, plans, TB_CUDA, compiled.program.name);
    compiled.environment_h = graph->environment ? graph->environment->wrapped : NULL;
    compiled.environment = graph->environment;
    compiled.host = tb_is_hosted(graph) ? graph->environment->host : NULL;
    if (dumps(options, "emit")) printf("%s\n%s", compiled.kernels_cu, compiled.kernels_c);
    return compiled;
}

TbCompiled tb_compile(const TbCompileOptions *options) {
    check_stages(options->dump);
    return compile_graph(options, tb_trace(&options->trace));
}
