/* Checks a finished plan: scratch is written before it is read, and nothing that runs side by side conflicts. */
#include <string.h>

#include "plan.h"

static bool overlap(const TbBuffer *a, const TbBuffer *b) {
    return a->space == b->space && a->offset < b->offset + b->bytes && b->offset < a->offset + a->bytes;
}

static bool is_scratch(const TbBuffer *buffer) {
    /* Evaluation's own variables last from one of its entries to the next. */
    return !buffer->var || (tb_is_read_back(buffer->var->role) && buffer->var->role != TB_ROLE_FAULT);
}

/* The scratch that has been written, and not written over through another buffer. None overlap, and those of each
 * space are in order. */
typedef struct {
    TbBuffers in[TB_IN_ARENA + 1];
} Intact;

static int first_after(TbBuffers buffers, size_t offset) {
    int low = 0, high = buffers.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (buffers.items[middle]->offset + buffers.items[middle]->bytes <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_intact(const Intact *intact, const TbBuffer *buffer) {
    TbBuffers others = intact->in[buffer->space];
    int at = first_after(others, buffer->offset);
    return at < others.count && others.items[at] == buffer;
}

static void write_over(Intact *intact, TbBuffer *buffer) {
    TbBuffers *others = &intact->in[buffer->space];
    int count = others->count, first = first_after(*others, buffer->offset), after = first;
    while (after < count && overlap(others->items[after], buffer)) after++;
    if (after == first) TB_PUSH(*others, buffer);
    if (after != first + 1)
        memmove((void *)(others->items + first + 1), (void *)(others->items + after),
                sizeof(TbBuffer *) * (size_t)(count - after));
    others->items[first] = buffer;
    others->count = count + first + 1 - after;
}

static void follow(const TbKernelPlan *kernel, TbAccess access, Intact *intact) {
    TB_EACH(buffer, access.reads)
        if (is_scratch(buffer) && !is_intact(intact, buffer))
            tb_bug("%s reads %s before it is written", kernel->name, buffer->label);
    TB_EACH(buffer, access.writes) write_over(intact, buffer);
}

/* `owner` is the step or the job that reads or writes the buffer. */
typedef struct {
    const TbBuffer *buffer;
    const void *owner;
    bool writes;
} Use;
typedef TB_LIST(Use) Uses;

static void add_uses(Uses *uses, const TbStep *step, const void *owner, bool only_arena) {
    TbAccess access = tb_step_access(step);
    for (int writes = 0; writes < 2; writes++)
        TB_EACH(buffer, *(writes ? &access.writes : &access.reads))
            if (!only_arena || buffer->space == TB_IN_ARENA) TB_PUSH(*uses, (Use){buffer, owner, writes});
}

/* The parts of a join go to one buffer, but to different elements. */
static void check_pair(const TbKernelPlan *kernel, Use writer, Use other) {
    if (!writer.writes || writer.owner == other.owner || !overlap(writer.buffer, other.buffer)) return;
    if (!other.writes)
        tb_bug("%s writes %s while it reads %s", kernel->name, writer.buffer->label, other.buffer->label);
    if (writer.buffer != other.buffer)
        tb_bug("%s writes %s over %s", kernel->name, writer.buffer->label, other.buffer->label);
}

/* Goes up through memory, with the uses that reach so far. Two owners of one use stand for any number. */
static void check_apart(const TbKernelPlan *kernel, Uses uses) {
    TB_SORT(use, uses, use.buffer->offset);
    Uses open = {0};
    TB_EACH(use, uses) {
        int kept = 0, owners = 0;
        TB_EACH(other, open) {
            if (other.buffer->offset + other.buffer->bytes <= use.buffer->offset) continue;
            open.items[kept++] = other;
            check_pair(kernel, use, other);
            check_pair(kernel, other, use);
            if (other.buffer == use.buffer && other.writes == use.writes) owners += other.owner == use.owner ? 2 : 1;
        }
        open.count = kept;
        if (owners < 2) TB_PUSH(open, use);
    }
}

static void check_levels(const TbKernelPlan *kernel, const TbSection *section) {
    TbSteps steps = section->steps;
    for (int start = 0, end; start < steps.count; start = end) {
        Uses uses = {0};
        for (end = start; end < steps.count && steps.items[end]->level == steps.items[start]->level; end++)
            add_uses(&uses, steps.items[end], steps.items[end], false);
        check_apart(kernel, uses);
    }
}

/* A wave of jobs waits for those before it. Different tasks have only the arena in common. */
static void check_waves(const TbKernelPlan *kernel) {
    Uses uses = {0};
    TB_EACH_STEP(step, kernel) {
        if (step->kind == TB_STEP_AWAIT) {
            check_apart(kernel, uses);
            uses.count = 0;
        }
        add_uses(&uses, step, step_section, true);
    }
    check_apart(kernel, uses);
}

/* What a time pass writes at each step and does not keep has only one step's value for any other section. */
static void check_steps_meant(const TbKernelPlan *kernel) {
    TbDict first_pass = {0}; /* by buffer: to write it */
    TB_EACH_STEP(step, kernel) {
        TbAccess access = tb_step_access(step);
        TB_EACH(buffer, access.reads) {
            bool fleeting = (buffer->timed || buffer->carries) && !buffer->per_step;
            TbSection **writer = fleeting ? TB_GET(first_pass, TbSection *, buffer) : NULL;
            if (writer && *writer != step_section)
                tb_bug("%s reads %s after its time pass", kernel->name, buffer->label);
        }
        TB_EACH(buffer, access.writes)
            if (step_section->direction && !tb_set_has(&first_pass, buffer))
                *TB_AT(first_pass, TbSection *, buffer) = step_section;
    }
}

static void check_kernel(const TbKernelPlan *kernel) {
    TbMark mark = tb_mark();
    check_steps_meant(kernel);
    TB_EACH(section, kernel->sections) check_levels(kernel, section);
    if (!kernel->domain) check_waves(kernel);
    tb_release(mark);
}

/* Second passes find what one tile, or one step of a time pass, destroys for the next. */
static void follow_kernel(const TbKernelPlan *kernel, Intact *intact) {
    static const TbScope order[] = {TB_FOR_EACH_TILE, TB_BEFORE_TILES, TB_FOR_EACH_TILE, TB_FOR_EACH_TILE,
                                    TB_AFTER_TILES};
    if (kernel->workspace) write_over(intact, kernel->workspace);
    for (int i = kernel->domain != NULL; i < (kernel->domain ? TB_COUNT(order) : 1); i++)
        TB_EACH(section, kernel->sections)
            for (int pass = 0; section->scope == order[i] && pass < (section->direction ? 2 : 1); pass++)
                TB_EACH(step, section->steps) follow(kernel, tb_step_access(step), intact);
}

static void follow_launches(const TbMachinePlan *plan, const TbLaunch *launches, int count, Intact *intact) {
    for (int i = 0; i < count; i += 1 + launches[i].length) {
        if (launches[i].kernel >= 0) follow_kernel(plan->kernels.items[launches[i].kernel], intact);
        for (int trip = 0; trip < tb_smaller(launches[i].count, 2); trip++)
            follow_launches(plan, launches + i + 1, launches[i].length, intact);
    }
}

void tb_check_plan(const TbMachinePlan *plan) {
    for (int entry = 0; entry < TB_ENTRY_COUNT; entry++) {
        TbMark mark = tb_mark();
        follow_launches(plan, plan->launches[entry].items, plan->launches[entry].count, TB_NEW(Intact, 1));
        tb_release(mark);
    }
    TB_EACH(kernel, plan->kernels) check_kernel(kernel);
}
