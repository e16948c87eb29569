/* `tabula explain`: the plan that a device would run, with its kernels, their costs and the arena. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/json.h>
#include <tabula/number.h>
#include <tabula/nvrtc.h>
#include <tabula/plan.h>

#include "command.h"
#include "plan/cost.h"
#include "schedule/plan_file.h"

/* What ptxas made of a kernel, and what that comes to on the card. `registers` is 0, and an estimate is NaN, when it
 * is not known. */
typedef struct {
    long registers, spill_bytes, stack_bytes, static_shared_bytes;
    double occupancy, floor_seconds, seconds;
    TbLoopList conditionals;
    const char *choice; /* the words of its schedule, if it had a choice */
} Usage;

/* A tuned plan is explained for its own device. */
static TbTarget target_for(const TbOptions *options, const TbCompileOptions *wanted) {
    if (options->device == TB_DEVICE_CPU && options->arch)
        tb_give_up(TB_BAD_INPUT, "--arch does not apply to --device cpu");
    if (wanted->plan && wanted->plan->device) return tb_target_in_hand(tb_plan_file_target(wanted->plan), options);
    if (options->device == TB_DEVICE_CPU) return tb_target_in_hand(tb_class_target(TB_FP32_CPUS), options);
    TbTarget card = tb_card(options->arch ? options->arch : "sm_90");
    card.ranks = tb_larger(wanted->ranks, 1);
    return card;
}

/* The number just before `label`, or 0. */
static long number_before(const char *text, const char *label) {
    const char *start = strstr(text, label);
    if (!start) return 0;
    while (start > text && start[-1] >= '0' && start[-1] <= '9') start--;
    return strtol(start, NULL, 10);
}

static Usage usage_in_log(const char *log, const char *kernel) {
    const char *start = strstr(log, tb_format("Function properties for %s\n", kernel));
    if (!start) return (Usage){0};
    const char *end = strstr(start, "Compiling entry function");
    const char *part = end ? tb_format("%.*s", (int)(end - start), start) : start;
    return (Usage){.registers = number_before(part, " registers"),
                   .spill_bytes = number_before(part, " bytes spill stores"),
                   .stack_bytes = number_before(part, " bytes stack frame"),
                   .static_shared_bytes = number_before(part, " bytes smem")};
}

static Usage *measure_usage(const TbProgram *program, const TbPlan *plan, const TbTarget *target) {
    Usage *usage = TB_NEW(Usage, plan->kernel_count);
    if (plan->processor != TB_CUDA) return usage;
    TbNvrtcOrder order = {target->arch, target->members > 1 ? tb_member_pitch(plan) : 0,
                          .wanted = TB_FOR_TRAINING | TB_FOR_EVALUATION};
    TbModules modules;
    TbError error;
    TbStatus status = tb_nvrtc_make_modules(program, plan, order, &modules, &error);
    if (status == TB_BAD_INPUT) tb_bug("%s", error.message);
    if (status != TB_OK) fprintf(stderr, "tabula: registers and spills are not known: %s\n", error.message);
    for (int i = 0; status == TB_OK && i < plan->kernel_count; i++)
        if (modules.of_kernel[i] >= 0)
            usage[i] = usage_in_log(tb_nvrtc_output_of(&modules.items[modules.of_kernel[i]]).log,
                                    tb_function_of(&plan->kernels[i]));
    tb_modules_free(&modules);
    return usage;
}

static size_t shared_bytes(const TbKernel *kernel, Usage usage) {
    return kernel->shared_bytes + (size_t)usage.static_shared_bytes;
}

static void estimate(const TbTarget *target, const TbPlan *plan, const TbMachinePlan *planned, Usage *usage) {
    for (int i = 0; i < plan->kernel_count; i++) {
        const TbKernel *kernel = &plan->kernels[i];
        usage[i].seconds = tb_kernel_seconds(planned->kernels.items[i], target);
        usage[i].choice = planned->kernels.items[i]->choice;
        usage[i].conditionals = tb_conditionals(planned->kernels.items[i]->block->loop);
        usage[i].floor_seconds = plan->processor == TB_CUDA ? tb_floor_seconds(target, kernel) : NAN;
        usage[i].occupancy = usage[i].registers ? tb_occupancy(target, kernel->threads, (int)usage[i].registers,
                                                               shared_bytes(kernel, usage[i]))
                                                : NAN;
    }
}

static void print_estimate(const TbTarget *target, const TbProgram *program, double sps) {
    TbText machine = {0};
    tb_print_target(&machine, target);
    printf("Times are estimates, for the %s.\n", machine.data);
    if (target->members > 1)
        printf("They are for a population of %d, and the other figures for one member.\n", target->members);
    printf("That comes to an estimated %s steps a second%s.\n", tb_show_count(sps).text,
           program->host_env ? ", if the environment takes no time" : "");
}

static json_t *card_json(const TbTarget *card) {
    if (card->processor == TB_CPU) return json_null();
    return json_pack("{ss si sf sf}", "name", card->name, "multiprocessors", card->multiprocessors, "flops",
                     tb_peak_flops(card), "bandwidth", card->memory_bandwidth);
}

static void print_kernel(const TbPlan *plan, int index, int64_t launches, Usage usage, int width) {
    const TbKernel *kernel = &plan->kernels[index];
    printf("  %-*s %8" PRId64 " %7d %8s %10s %10s %14.1f", width, kernel->name, launches, kernel->tasks,
           tb_show_count(kernel->flops).text, tb_show_bytes(kernel->bytes).text,
           tb_show_bytes(kernel->sample_bytes).text, usage.seconds * 1e6);
    if (plan->processor == TB_CUDA)
        printf(" %7d %10s %9s %7s %7s %9s", kernel->threads, tb_show_bytes((double)shared_bytes(kernel, usage)).text,
               usage.registers ? tb_format("%ld", usage.registers) : "?",
               usage.registers ? tb_show_bytes((double)usage.spill_bytes).text : "?",
               usage.registers ? tb_show_bytes((double)usage.stack_bytes).text : "?",
               usage.registers ? tb_format("%.0f%%", 100 * usage.occupancy) : "?");
    printf("\n      %s", kernel->every ? tb_format("every %d iterations; ", kernel->every) : "");
    TB_EACH(loop, usage.conditionals) printf("if the condition of %s holds; ", tb_line_text(loop->location));
    printf("cut: %s\n", kernel->reason);
    if (usage.choice) printf("      schedule: %s\n", usage.choice);
}

static void print_entry(const TbPlan *plan, TbEntry entry, const Usage *usage) {
    bool on_gpu = plan->processor == TB_CUDA;
    int width = (int)strlen(tb_entry_name(TB_ENTRY_EVALUATE_START));
    for (int i = 0; i < plan->kernel_count; i++) width = tb_larger(width, (int)strlen(plan->kernels[i].name));
    printf("\n%-*s %8s %7s %8s %10s %10s %14s%s\n", width + 2, tb_entry_name(entry), "launches",
           on_gpu ? "blocks" : "tasks", "FLOPs", "traffic", "a sample", "estimated (us)",
           on_gpu ? " threads     shared registers  spills   stack occupancy" : "");
    double flops = 0, bytes = 0, seconds = 0;
    for (int i = 0; i < plan->kernel_count; i++) {
        int64_t launches = tb_plan_launches(plan, entry, i);
        if (launches) print_kernel(plan, i, launches, usage[i], width);
        if (!tb_is_due(plan->kernels[i].every, 1)) continue;
        flops += (double)launches * plan->kernels[i].flops;
        bytes += (double)launches * plan->kernels[i].bytes;
        seconds += (double)launches * usage[i].seconds;
    }
    printf("  %-*s %8" PRId64 " %7s %8s %10s %25.1f\n", width, "in all", tb_plan_launches(plan, entry, -1), "",
           tb_show_count(flops).text, tb_show_bytes(bytes).text, seconds * 1e6);
}

static json_t *kernels_json(const TbPlan *plan, const Usage *usage) {
    json_t *kernels = json_array();
    for (int i = 0; i < plan->kernel_count; i++) {
        const TbKernel *kernel = &plan->kernels[i];
        if (kernel->partial_sums) continue;
        json_t *item = json_object();
        tb_json_set(item, "name", tb_json_text(kernel->name));
        tb_json_set(item, "launches", json_integer(tb_plan_launches(plan, TB_ENTRY_TRAIN, i)));
        tb_json_set(item, "every", json_integer(tb_larger(kernel->every, 1)));
        json_t *lines = json_array();
        TB_EACH(loop, usage[i].conditionals) json_array_append_new(lines, json_integer(loop->location.line));
        tb_json_set(item, "conditions", lines);
        tb_json_set(item, "blocks", json_integer(kernel->tasks));
        tb_json_set(item, "threads", json_integer(kernel->threads));
        tb_json_set(item, "registers", usage[i].registers ? json_integer(usage[i].registers) : json_null());
        tb_json_set(item, "spill_bytes", usage[i].registers ? json_integer(usage[i].spill_bytes) : json_null());
        tb_json_set(item, "stack_bytes", usage[i].registers ? json_integer(usage[i].stack_bytes) : json_null());
        tb_json_set(item, "shared_bytes", json_integer((json_int_t)shared_bytes(kernel, usage[i])));
        tb_json_set(item, "flops", tb_json_number(kernel->flops));
        tb_json_set(item, "bytes", tb_json_number(kernel->bytes));
        tb_json_set(item, "sample_bytes", tb_json_number(kernel->sample_bytes));
        tb_json_set(item, "occupancy", tb_json_number(usage[i].occupancy));
        tb_json_set(item, "floor_seconds", tb_json_number(usage[i].floor_seconds));
        tb_json_set(item, "estimated_seconds", tb_json_number(usage[i].seconds));
        tb_json_set(item, "schedule", usage[i].choice ? json_string(usage[i].choice) : json_null());
        tb_json_set(item, "reason", tb_json_text(kernel->reason));
        json_array_append_new(kernels, item);
    }
    return kernels;
}

static void print_phases(TbPhases phases) {
    TB_EACH(phase, phases) {
        if (phase.is_conditional)
            printf("The work under the condition of %s updates", tb_line_text(phase.location));
        else if (phase.location.line)
            printf("The phase of %s, every %d iterations, updates", tb_line_text(phase.location), phase.every);
        else
            printf("Every iteration updates");
        TB_EACH(name, phase.parameters) printf("%s %s", name_at ? "," : "", name);
        puts(phase.parameters.count ? "" : " no parameter");
    }
}

static json_t *phases_json(TbPhases phases) {
    json_t *list = json_array();
    TB_EACH(phase, phases) {
        int line = phase.location.line;
        json_t *names = json_array();
        TB_EACH(name, phase.parameters) json_array_append_new(names, tb_json_text(name));
        json_array_append_new(list,
                              json_pack("{si sb so so}", "every", phase.every, "conditional", phase.is_conditional,
                                        "line", line ? json_integer(line) : json_null(), "parameters", names));
    }
    return list;
}

/* What the first iteration's graphs hold, and how often those of long loops are replayed. */
typedef struct {
    const TbPlan *plan;
    int64_t nodes, replays;
    int64_t times[TB_LOOP_DEPTH + 1]; /* that each open repeat runs in all, after a 1 */
    int open;
} Graphs;

/* Each step of a rollout on the host is a graph of a copy in, the kernel and a copy out. Each step of large
 * environments is two launches. */
static TbStatus count_nodes(void *context, int index, TbLoops loops) {
    (void)loops;
    enum { STEP_NODES = 3 };
    Graphs *graphs = context;
    const TbKernel *kernel = &graphs->plan->kernels[index];
    graphs->nodes +=
        kernel->host.steps ? STEP_NODES * ((int64_t)kernel->host.steps + 1) : 2 * (int64_t)kernel->large.steps + 1;
    return TB_OK;
}

static TbStatus open_repeat(void *context, TbRepeat repeat) {
    Graphs *graphs = context;
    int64_t times = graphs->times[graphs->open] * repeat.times;
    graphs->times[++graphs->open] = times;
    graphs->replays += times;
    return TB_OK;
}

static TbStatus close_repeat(void *context) {
    ((Graphs *)context)->open--;
    return TB_OK;
}

static Graphs count_graphs(const TbPlan *plan) {
    Graphs graphs = {.plan = plan, .times = {1}};
    if (plan->processor == TB_CUDA)
        tb_plan_walk_graphs(plan, TB_ENTRY_TRAIN, 1, (TbGraphVisitor){count_nodes, open_repeat, close_repeat}, &graphs);
    else
        graphs.nodes = tb_plan_launches(plan, TB_ENTRY_TRAIN, -1);
    return graphs;
}

static int explain(const TbOptions *options) {
    TbCompileOptions wanted = tb_compile_options(options);
    TbTarget machine = target_for(options, &wanted);
    TbCapability device = {machine.processor, machine.arch, machine.shared_bytes};
    wanted.needs_gpu = machine.processor == TB_CUDA;
    TbCompiled compiled = tb_compile_to_run(&wanted);
    TbProgram program = compiled.program;
    const TbPlan *plan = NULL;
    TB_REQUIRE(tb_plan_choose, &program, device, wanted.precision, &plan);
    const TbMachinePlan *planned = compiled.plans[plan - program.plans];
    machine.precision = plan->precision;
    machine.members = planned->target.members;
    Usage *usage = measure_usage(&program, plan, &machine);
    estimate(&machine, plan, planned, usage);
    Graphs graphs = count_graphs(plan);
    /* A replay sets its loop's index and starts its graph, and each is taken to cost as much as a launch. */
    double seconds = tb_plan_seconds(planned, NULL, &machine) + 2 * machine.launch_seconds * (double)graphs.replays;
    double sps = (double)program.steps_per_iteration * machine.members / seconds;

    const char *target = device.processor == TB_CPU ? "cpu" : tb_format("sm_%d", device.arch);
    printf("%s for %s in %s: an iteration is %" PRId64 " steps and %" PRId64 " %s\n", program.name, target,
           tb_precision_name(plan->precision), program.steps_per_iteration, graphs.nodes,
           device.processor == TB_CPU ? "launches" : "graph nodes");
    if (graphs.replays)
        printf("The graphs of long loops are counted once, and are replayed %" PRId64 " times.\n", graphs.replays);
    printf("A kernel's FLOPs and traffic are for one launch, by the plan's own count.\n");
    if (device.processor == TB_CUDA && program.host_env)
        printf("A rollout on the host is one launch below. The nodes count each of its steps, for one buffer.\n");
    if (program.condition_count) printf("Counts and estimates are for an iteration in which every condition holds.\n");
    if (device.processor == TB_CUDA && tb_env_is_large(compiled.environment))
        printf("A rollout of large environments is one launch below. The nodes count two for each of its steps.\n");
    print_estimate(&machine, &program, sps);
    for (TbEntry entry = 0; entry < TB_ENTRY_COUNT; entry++)
        if (plan->entries[entry].count) print_entry(plan, entry, usage);
    putchar('\n');
    print_phases(compiled.phases);
    putchar('\n');
    tb_print_buffers(stdout, &program, plan);
    if (options->json)
        tb_json_print(json_pack("{ss si ss sI sI sI sI so so so so so}", "arch", target, "members", machine.members,
                                "precision", tb_precision_name(plan->precision), "graph_nodes",
                                (json_int_t)graphs.nodes, "graph_replays", (json_int_t)graphs.replays,
                                "steps_per_iteration", (json_int_t)program.steps_per_iteration, "arena_bytes",
                                (json_int_t)plan->arena_bytes, "estimated_sps", tb_json_number(sps), "card",
                                card_json(&machine), "kernels", kernels_json(plan, usage), "buffers",
                                tb_json_buffers(&program, plan), "phases", phases_json(compiled.phases)));
    return TB_OK;
}

const TbCommand tb_explain_command = {.name = "explain",
                                      .usage = "SPEC [key=value...]",
                                      .summary = "show kernels, costs, memory and the state table",
                                      .options = {TB_SPEC_OPTIONS, "--device", "--arch", "--ranks"},
                                      .examples = {"cartpole --arch sm_89", "breakout hidden=128 --device cpu --json"},
                                      .run = explain};
