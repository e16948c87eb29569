/* Prints a plan for people to read. */
#include "cost.h"

const char *tb_step_name(TbStepKind kind) {
#define STEP_NAME(NAME, name) #name,
    static const char *const names[] = {TB_STEPS(STEP_NAME)};
    return names[kind];
}

typedef TB_LIST(TbLocation) Locations;

static Locations locations_of(const TbKernelPlan *kernel) {
    Locations locations = {0};
    TB_EACH_STEP(step, kernel)
        for (int i = -1; i < step->exprs.count; i++) {
            const TbNode *node = i < 0 ? step->node : step->exprs.items[i]->node;
            TbLocation at = node->location;
            if (node->op == TB_OP_CONST || !at.line) continue;
            if (!TB_ANY(known, locations, known.file == at.file && known.line == at.line)) TB_PUSH(locations, at);
        }
    return locations;
}

static int next_line(Locations locations, const char *file, int after) {
    int next = 0;
    TB_EACH(at, locations)
        if (at.file == file && at.line > after && (!next || at.line < next)) next = at.line;
    return next;
}

static const char *spec_lines(const TbKernelPlan *kernel) {
    Locations locations = locations_of(kernel);
    TbText text = {0};
    TB_EACH(at, locations) {
        if (at.line != next_line(locations, at.file, 0)) continue; /* so each file comes once */
        if (text.size) tb_print(&text, "; ");
        for (int first = at.line, last; first; first = next_line(locations, at.file, last)) {
            for (last = first; next_line(locations, at.file, last) == last + 1;) last++;
            tb_print(&text, "%s%d%s", first > at.line ? ", " : "", first, last > first ? tb_format("-%d", last) : "");
        }
        if (tb_module_of(at)) tb_print(&text, " of %s", tb_module_of(at));
    }
    return text.size ? tb_string(&text) : "none";
}

static const char *amount(double value, const char *unit) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    int power = 0;
    for (; value >= 999.5 && power + 1 < TB_COUNT(prefixes); power++) value /= 1000;
    return tb_format("%.3g %s%s", value, prefixes[power], unit);
}

static const char *segments_text(const TbKernelPlan *kernel) {
    const char *segments = kernel->rows > 1 ? tb_format("%d segments", kernel->rows) : "a segment";
    return tb_format("%s in chunks of %d steps", segments, kernel->lanes / kernel->rows);
}

void tb_describe_kernel(TbText *out, const TbKernelPlan *kernel, const TbTarget *target, const char *prefix) {
    tb_print(out, "%sSpec lines: %s\n", prefix, spec_lines(kernel));
    tb_print(out, "%sCut: %s\n", prefix, kernel->reason);
    const TbLoop *phase = tb_phase_of(kernel->block->loop);
    if (phase) tb_print(out, "%sPhase: every %d iterations\n", prefix, phase->every);
    TbLoopList conditionals = tb_conditionals(kernel->block->loop);
    TB_EACH(loop, conditionals)
        tb_print(out, "%sRuns: if the condition of %s holds\n", prefix, tb_line_text(loop->location));
    if (kernel->large_envs)
        tb_print(out, "%sPauses: at each step, for a launch with a task for each of %d environments\n", prefix,
                 kernel->large_envs);
    else if (kernel->pause)
        tb_print(out, "%sPauses: at each step, for the host, so a buffer launches it %d times\n", prefix,
                 kernel->span + 1);
    tb_print(out, "%sTasks: %d", prefix, kernel->tasks);
    if (target->block_threads > 1) tb_print(out, ", each a block of %d threads", kernel->threads);
    if (kernel->ranges > 1)
        tb_print(out, ", %s up to %d ranks", kernel->partial_sums ? "run by each of" : "divided among", kernel->ranges);
    if (kernel->choice) tb_print(out, "\n%sSchedule: %s", prefix, kernel->choice);
    if (kernel->domain) {
        tb_print(out, "\n%sTiles: %d, each %s of a %s of %d by %d", prefix, kernel->tiles,
                 kernel->along_time ? segments_text(kernel)
                                    : tb_format("%d rows by %d steps", kernel->rows, kernel->span),
                 kernel->domain->name, kernel->domain->rows, kernel->domain->steps);
        if (kernel->slice_width)
            tb_print(out, "\n%sColumns: %d of every %d in a task", prefix, kernel->columns, kernel->slice_width);
        tb_print(out, "\n%sA task's memory: %s shared, %s of workspace", prefix,
                 amount((double)kernel->shared_bytes, "B"), amount((double)kernel->workspace_bytes, "B"));
    }
    tb_print(out, "\n%sCost: %s, %s, an estimated %.3g us\n", prefix, amount(kernel->flops, "FLOP"),
             amount(kernel->bytes, "B"), 1e6 * tb_kernel_seconds(kernel, target));
}

static void print_buffers(TbText *out, TbBuffers buffers) {
    TB_EACH(buffer, buffers)
        tb_print(out, " %s%s", buffer->var ? buffer->var->name : buffer->label, buffer->per_step ? "[t]" : "");
}

static void print_step(TbText *out, const TbStep *step, bool new_level, int level) {
    TbAccess access = tb_step_access(step);
    const TbNode *node = step->node;
    bool product = tb_multiplies(step);
    tb_print(out, "    %3s  %s%s %s:", new_level ? tb_format("%d", level) : "", step->guard ? "guarded " : "",
             tb_step_name(step->kind),
             product ? tb_format("%dx%dx%d", node->m, node->k, node->n) : tb_format("%d", step->size));
    print_buffers(out, access.writes);
    if (access.reads.count) tb_print(out, " <-");
    print_buffers(out, access.reads);
    tb_print(out, "\n");
}

const char *tb_scope_text(TbScope scope) {
    return scope == TB_FOR_EACH_TILE  ? "once"
           : scope == TB_BEFORE_TILES ? "before the task's tiles"
                                      : "after the task's tiles";
}

static void print_section(TbText *out, const TbKernelPlan *kernel, const TbSection *section) {
    if (!kernel->domain && !section->tasks)
        tb_print(out, "  first, in each task of the jobs that follow\n");
    else if (!kernel->domain)
        tb_print(out, "  job of %d task%s\n", section->tasks, section->tasks > 1 ? "s" : "");
    else if (!section->direction)
        tb_print(out, "  %s\n", tb_scope_text(section->scope));
    else
        tb_print(out, "  time pass %s over %d steps\n", section->direction > 0 ? "forwards" : "backwards",
                 section->length);
    int level = INT32_MIN, shown = 0;
    TB_EACH(step, section->steps) {
        shown += step->level != level;
        print_step(out, step, step->level != level, shown);
        level = step->level;
    }
}

static void print_launches(TbText *out, const TbMachinePlan *plan, const TbLaunch *launches, int count, int indent) {
    for (int i = 0; i < count; i += 1 + launches[i].length) {
        if (launches[i].kernel >= 0)
            tb_print(out, "%*s%s\n", indent, "", plan->kernels.items[launches[i].kernel]->name);
        else
            tb_print(out, "%*s%d times\n", indent, "", launches[i].count);
        print_launches(out, plan, launches + i + 1, launches[i].length, indent + 2);
    }
}

/* With the best few of those that it was chosen over. */
static void print_choice(TbText *out, TbChoice choice) {
    enum { SHOWN = 3 };
    tb_print(out, "%s\n  %10.1f us  %s\n", choice.name, 1e6 * choice.seconds, choice.words);
    TbCandidates others = tb_cheapest_first(choice.others);
    for (int i = 0; i < tb_smaller(others.count, SHOWN); i++)
        tb_print(out, "  %10.1f us  not %s\n", 1e6 * others.items[i].seconds, others.items[i].words);
}

void tb_print_plan(TbText *out, const TbMachinePlan *plan) {
    tb_print(out, "== The plan for %s ==\n\nChosen for the ", tb_class_name(&plan->target));
    tb_print_target(out, &plan->target);
    tb_print(out, "\n\n");
    for (int at = plan->schedule.choices.count - 1; at >= 0; at--) print_choice(out, plan->schedule.choices.items[at]);
    tb_print(out, "\n");
    for (int entry = 0; entry < TB_ENTRY_COUNT; entry++) {
        tb_print(out, "%s\n", tb_entry_name((TbEntry)entry));
        print_launches(out, plan, plan->launches[entry].items, plan->launches[entry].count, 2);
    }
    TB_EACH(kernel, plan->kernels) {
        tb_print(out, "\n%s\n", kernel->name);
        tb_describe_kernel(out, kernel, &plan->target, "  ");
        if (kernel->fragments)
            tb_print_fragments(out, kernel->fragments);
        else
            TB_EACH(section, kernel->sections) print_section(out, kernel, section);
    }
    tb_print(out, "\nScratch, in an arena of %s\n", amount((double)plan->arena_bytes, "B"));
    tb_describe_buffers(out, plan->buffers.items, plan->buffers.count);
}
