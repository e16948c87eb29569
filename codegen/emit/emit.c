/* Prints kernels: their buffers, tiles, time passes, jobs and barriers. */
#include "fragments.h"

typedef struct {
    TbBuffers tested;
    const TbBuffer *open; /* whose branch this is */
} Guards;

static void branch_on(TbPrinter *printer, Guards *guards, TbBuffer *guard) {
    if (guard == guards->open) return;
    if (guards->open) tb_line(printer, "}");
    guards->open = guard;
    if (!guard) return;
    const char *name = tb_buffer_name(printer, guard);
    if (!tb_has_buffer(guards->tested, guard)) {
        tb_line(printer, "const bool any_%s = tb_any(tile, %s);", name, name);
        TB_PUSH(guards->tested, guard);
    }
    tb_line(printer, "if (any_%s) {", name);
}

/* A level with nothing but skipped steps needs no barrier, unless it is the one that reads the guard. */
static void emit_level(TbPrinter *printer, TbStep *const *steps, int count, Guards *guards) {
    bool skippable = tb_has_buffer(guards->tested, steps[0]->guard);
    for (int i = 0; i < count; i++)
        if (!tb_set_has(&printer->calls, steps[i])) tb_emit_fetch(printer, steps[i]);
    for (int i = 0; i < count; i++) {
        skippable &= steps[i]->guard == steps[0]->guard;
        branch_on(printer, guards, steps[i]->guard);
        if (!tb_emit_routine_call(printer, steps[i])) tb_emit_step(printer, steps[i], NULL);
    }
    if (!skippable) branch_on(printer, guards, NULL);
    tb_line(printer, "tb_barrier();");
}

static void emit_steps(TbPrinter *printer, TbSteps steps) {
    Guards guards = {0};
    for (int start = 0, end; start < steps.count; start = end) {
        for (end = start; end < steps.count && steps.items[end]->level == steps.items[start]->level;) end++;
        emit_level(printer, steps.items + start, end - start, &guards);
    }
    branch_on(printer, &guards, NULL);
}

static void emit_time_step(TbPrinter *printer, TbSteps steps) {
    int names = printer->names.count;
    TbSection *section = &(TbSection){.steps = steps};
    tb_name_step_parts(printer, tb_buffers_outside_routines(printer, (TbSections){&section, 1}));
    emit_steps(printer, steps);
    tb_forget_names(printer, names);
}

/* It ends the branch of the first launch, and begins that of the last. Between, a launch finishes one step, and takes
 * the next as far as its actions. */
static void emit_paused_pass(TbPrinter *printer, const TbSection *section) {
    const TbStep *pause = printer->kernel->pause;
    TbSteps before = {0}, after = {0};
    TB_EACH(step, section->steps) TB_PUSH(*(step->level < pause->level ? &before : &after), step);
    TbStep send = *pause;
    send.kind = TB_STEP_SEND;
    send.out = NULL;
    TB_PUSH(before, &send);
    tb_line(printer, "} else {");
    tb_line(printer, "const int t = launch - 1;");
    emit_time_step(printer, after);
    tb_line(printer, "}");
    tb_line(printer, "if (launch < %d) {", section->length);
    tb_line(printer, "const int t = launch;");
    emit_time_step(printer, before);
    tb_line(printer, "} else {");
}

static void emit_time_pass(TbPrinter *printer, const TbSection *section) {
    const TbKernelPlan *kernel = printer->kernel;
    int stride = kernel->along_time ? kernel->lanes : 1, span = tb_padded_span(kernel);
    tb_line(printer, "TB_ROLLED");
    if (section->direction > 0)
        tb_line(printer, "for (int t = start; t < start + %d; t += %d) {", section->length, stride);
    else
        tb_line(printer, "for (int t = start + %d; t >= start + %d; t -= %d) {", span - stride, span - section->length,
                stride);
    if (span > kernel->span) tb_line(printer, "const TbTile tile = tb_chunk(segment, %d - t);", kernel->span);
    printer->direction = section->direction;
    emit_time_step(printer, section->steps);
    printer->direction = 0;
    tb_line(printer, "}");
}

static void emit_sections(TbPrinter *printer, TbScope scope) {
    TB_EACH(section, printer->kernel->sections) {
        if (section->scope != scope) continue;
        if (TB_ANY(step, section->steps, step == printer->kernel->pause))
            emit_paused_pass(printer, section);
        else if (section->direction)
            emit_time_pass(printer, section);
        else
            emit_steps(printer, section->steps);
    }
}

static void declare_all(TbPrinter *printer, TbMemorySpace space) {
    TbBuffers buffers = tb_buffers_outside_routines(printer, printer->kernel->sections);
    TB_EACH(buffer, buffers)
        if (buffer->space == space) tb_declare(printer, buffer);
}

static void open_launch(TbPrinter *printer, const TbKernelPlan *kernel) {
    if (kernel->workspace)
        tb_line(printer, "char *const workspace = arena + %zu + (size_t)index * %zu;", kernel->workspace->offset,
                kernel->workspace_bytes);
    declare_all(printer, TB_IN_WORKSPACE);
    const TbVar *staged = printer->graph->staged_obs;
    if (kernel->large_envs)
        tb_line(printer, "const int launch = loops.launch / 2;");
    else
        tb_line(printer, "const int launch = tb_launch_index(tile, %s, %d);", tb_staging_text(staged, 0),
                staged->shape.size[0]);
    tb_line(printer, "if (launch == 0) {");
}

/* It leaves open the branch of the launches that have tiles. */
static void emit_large_step(TbPrinter *printer, const TbKernelPlan *kernel) {
    tb_line(printer, "char *const records = arena + %zu;",
            kernel->workspace->offset + (size_t)kernel->tiles * kernel->workspace_bytes);
    tb_line(printer, "if (loops.launch %% 2) {");
    tb_line(printer, "const int t = loops.launch / 2;");
    tb_line(printer, "%s;", tb_large_step_call(printer, kernel->pause));
    tb_line(printer, "} else {");
}

static void declare_rows(TbPrinter *printer, const TbKernelPlan *kernel) {
    tb_line(printer, "enum { LANES = %d };", kernel->lanes);
    size_t workspace = kernel->workspace ? kernel->workspace->offset : 0;
    const char *width = !kernel->workspace ? "" : printer->plan->arena_bytes > UINT32_MAX ? "ull" : "u";
    tb_line(printer, "TB_TASK_MEMORY(%zu, %s, %zu%s);", kernel->shared_bytes,
            tb_launch_number(printer, workspace, tb_format("%zu", workspace)), kernel->workspace_bytes, width);
    declare_all(printer, TB_IN_ARENA);
    if (kernel->fragments) return;
    declare_all(printer, TB_IN_SHARED);
    if (!kernel->pause) declare_all(printer, TB_IN_WORKSPACE);
    TB_EACH_STEP(step, kernel)
        if (step->kind == TB_STEP_SCATTER_ADD)
            tb_line(printer, "bool %s_begun = !%s;", tb_buffer_name(printer, step->out), tb_opens_text(kernel->domain));
        else if (step->kind == TB_STEP_FLUSH)
            tb_line(printer, "TB_SUMS(%s_sums, %s, %d, %d);", tb_buffer_name(printer, step->out),
                    tb_part_text(printer, step->out), step->node->m, step->node->n);
}

/* Opens the loop over the task's tiles. The last task of a rank's range may have fewer than the others. */
static void open_tiles(TbPrinter *printer, const TbKernelPlan *kernel) {
    int each = kernel->tiles_per_task, tiles = kernel->tiles / kernel->ranges, tasks = (int)tb_ceil_div(tiles, each);
    const char *first = tb_format("%s * %d", tb_row_task_text(kernel), each), *last = tb_format("%d", kernel->tiles);
    if (kernel->ranges > 1 && tiles % each) {
        const char *task = tb_row_task_text(kernel);
        first = tb_format("%s / %d * %d + %s %% %d * %d", task, tasks, tiles, task, tasks, each);
        last = tb_format("(%s / %d + 1) * %d", task, tasks, tiles);
    }
    const char *count = tiles % each ? tb_format("tb_least(%d, %s - first)", each, last) : tb_format("%d", each);
    tb_line(printer, "TB_ROLLED");
    tb_line(printer, "for (int first = %s, tiles = %s, nth = 0; nth < tiles; nth++) {", first, count);
    tb_line(printer, "const int index = first + nth;");
}

static const char *tile_text(const TbKernelPlan *kernel) {
    const TbDomain *domain = kernel->domain;
    const char *opens = tb_opens_text(domain);
    if (kernel->along_time) return tb_format("tb_segment_tile(LANES, THREADS, index, %s)", opens);
    int spans = domain->steps / kernel->span, rows = domain->rows / kernel->ranges;
    const char *index = spans > 1 ? tb_format("index / %d", spans) : "index";
    opens = domain->parts ? tb_format("nth == 0 && %s", opens) : "nth == 0";
    if (kernel->rows == kernel->lanes && (kernel->ranges == 1 || rows % kernel->rows == 0))
        return tb_format("tb_row_tile(LANES, THREADS, %s * LANES, %d, %s)", index, domain->rows, opens);
    return tb_format("tb_short_tile(LANES, THREADS, %s, %d, %d, %s)", index, kernel->rows, rows, opens);
}

/* The loop makes each tile afresh. If it changed one, NVRTC would lose sight of the constants in it. */
static void emit_rows(TbPrinter *printer, const TbKernelPlan *kernel) {
    int spans = kernel->domain->steps / kernel->span;
    declare_rows(printer, kernel);
    if (kernel->fragments) {
        tb_emit_fragments(printer, open_tiles);
        return;
    }
    tb_line(printer, "%s", "");
    if (kernel->along_time)
        tb_line(printer, "const TbTile tile = tb_segment_tile(LANES, THREADS, 0, %s);", tb_opens_text(kernel->domain));
    if (kernel->large_envs) emit_large_step(printer, kernel);
    emit_sections(printer, TB_BEFORE_TILES);
    open_tiles(printer, kernel);
    tb_line(printer, "const TbTile tile = %s%s;", tile_text(kernel),
            tb_padded_span(kernel) > kernel->span ? ", segment = tile" : "");
    tb_line(printer, "const int start = %s;", spans > 1 ? tb_format("index %% %d * %d", spans, kernel->span) : "0");
    if (kernel->pause) open_launch(printer, kernel);
    emit_sections(printer, TB_FOR_EACH_TILE);
    if (kernel->pause) tb_line(printer, "}");
    tb_line(printer, "}");
    emit_sections(printer, TB_AFTER_TILES);
    if (kernel->large_envs) tb_line(printer, "}");
}

static void print_row_site(TbPrinter *printer, TbSite site) {
    if (site.section->direction) tb_name_step_parts(printer, tb_step_buffers(site.step));
    tb_emit_step(printer, site.step, NULL);
}

/* Some steps use variables that only the kernel has. */
static bool needs_kernel(const TbKernelPlan *kernel, const TbStep *step) {
    return tb_calls_environment(step->node) || step->kind == TB_STEP_SCATTER_ADD || step->kind == TB_STEP_FLUSH ||
           (step->kind == TB_STEP_WEIGHT_GRAD && kernel->along_time);
}

static void define_row_routines(TbPrinter *printer, const TbKernelPlan *kernel) {
    TbSites sites = {0};
    TB_EACH_STEP(step, kernel)
        if (!kernel->fragments && !needs_kernel(kernel, step)) TB_PUSH(sites, (TbSite){step_section, step, 0, 0});
    tb_define_routines(printer, sites, print_row_site);
}

static bool is_long(const TbLaunch *launch) { return launch->kernel < 0 && tb_unrolled_trips(launch) < launch->count; }

static bool has_long_loop(const TbMachinePlan *plan) {
    for (TbEntry entry = 0; entry < TB_ENTRY_COUNT; entry++)
        for (int i = 0; i < plan->launches[entry].count; i++)
            if (is_long(&plan->launches[entry].items[i])) return true;
    return false;
}

/* A graph that is replayed cannot have the whole index of its loop as an argument. */
static void add_first_trips(TbPrinter *printer) {
    const TbMachinePlan *plan = printer->plan;
    const TbLaunch *launch = plan->launches[printer->kernel->block->entry].items, *own = launch;
    while (own->kernel < 0 || plan->kernels.items[own->kernel] != printer->kernel) own++;
    for (int depth = 0; launch < own; launch++) {
        if (launch->kernel >= 0 || launch + launch->length < own) continue;
        if (is_long(launch)) tb_line(printer, "loops.index[%d] += " TB_FIRST_TRIPS "[%d];", depth, depth);
        depth++;
    }
}

void tb_emit_body(TbPrinter *printer) {
    const TbKernelPlan *kernel = printer->kernel;
    tb_line(printer, "TB_KERNEL_BEGIN(%d);", kernel->threads);
    TbLoopList conditionals = tb_conditionals(printer->target->processor == TB_CUDA ? kernel->block->loop : NULL);
    TB_EACH(loop, conditionals)
        tb_line(printer, "if (*(const float *)(arena + %zu) == 0) return; /* when */", loop->condition->offset);
    if (printer->target->processor == TB_CUDA && kernel->block->loop) add_first_trips(printer);
    if (kernel->domain)
        emit_rows(printer, kernel);
    else
        tb_emit_jobs(printer, kernel);
    tb_line(printer, "TB_KERNEL_END();");
}

static void emit_kernel(TbPrinter *printer) {
    const TbKernelPlan *kernel = printer->kernel, *twin = kernel->first_twin;
    if (twin && twin != kernel) {
        tb_line(printer, "\n/* %s runs the code of %s. */", kernel->name, twin->name);
        return;
    }
    if (!twin && kernel->domain) define_row_routines(printer, kernel);
    if (!twin && !kernel->domain) tb_define_job_routines(printer);
    tb_line(printer, "\n/*");
    tb_describe_kernel(&printer->out, kernel, printer->target, " * ");
    if (twin)
        tb_line(printer, " */\nTB_KERNEL_OF_TWINS(%s, %d, %d) {", kernel->name, kernel->threads, kernel->numbers.count);
    else
        tb_line(printer, " */\nTB_KERNEL(%s, %d) {", kernel->name, kernel->threads);
    printer->numbers = twin ? TB_NEW(TbNumbers, 1) : NULL;
    tb_emit_body(printer);
    tb_line(printer, "}");
}

TbPrinter tb_printer_for(const TbGraph *graph, const TbMachinePlan *plan) {
    enum { MANY_STEPS = 1500 };
    int steps = 0;
    TB_EACH(kernel, plan->kernels)
        TB_EACH(section, kernel->sections) steps += kernel->fragments ? 0 : section->steps.count;
    TbPrinter printer = {.graph = graph, .plan = plan, .target = &plan->target, .in_large_plan = steps > MANY_STEPS};
    if (tb_has_tensor_cores(&plan->target))
        printer.activations = tb_find_activations(tb_graph_for(graph, plan->target.precision));
    return printer;
}

/* Printing takes many times the memory of its result. */
static void add_kernel(TbText *out, TbPrinter printer, const TbKernelPlan *kernel) {
    TbMark from = tb_mark();
    printer.kernel = kernel;
    emit_kernel(&printer);
    TbMark to = tb_mark();
    tb_append(out, printer.out.data, printer.out.size);
    tb_release_between(from, to);
}

const char *tb_emit(const TbGraph *graph, TbMachinePlans plans, TbProcessor processor, const char *spec_name) {
    TbPrinter printer = {.graph = graph};
    bool cpu = processor == TB_CPU;
    tb_line(&printer, "/* The %s kernels that Tabula generated for the spec \"%s\". Edit the spec, not this file. */",
            cpu ? "CPU" : "CUDA", tb_identifier(spec_name));
    TB_EACH(plan, plans)
        if (cpu && plan->target.processor == processor && plan->target.precision == TB_PRECISION_BF16)
            tb_line(&printer, "#define TB_BF16 1");
    tb_line(&printer, "#include <tabula/%s>", cpu ? "cpu/cpu.h" : "cuda/cuda.h");
    if (tb_is_hosted(graph))
        tb_line(&printer, "\n#include <tabula/tile_staging.h>");
    else if (graph->environment)
        tb_line(&printer, "\n#include \"environment.h\"\n\n#include <tabula/tile_env.h>");
    TB_EACH(plan, plans) {
        if (plan->target.processor != processor) continue;
        if (!cpu) tb_line(&printer, "\n#if TB_PLAN == %d /* %s */", plan_at, tb_class_name(&plan->target));
        if (!cpu && has_long_loop(plan)) tb_line(&printer, "__device__ int32_t " TB_FIRST_TRIPS "[%d];", TB_LOOP_DEPTH);
        TbPrinter fresh = tb_printer_for(graph, plan);
        if (fresh.activations) tb_line(&printer, "#include <tabula/cuda/fragment.h>");
        TB_EACH(kernel, plan->kernels) add_kernel(&printer.out, fresh, kernel);
        if (!cpu) tb_line(&printer, "\n#endif");
    }
    return tb_string(&printer.out);
}
