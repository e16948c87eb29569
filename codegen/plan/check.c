/* Checks a finished plan: scratch is written before it is read, and nothing that runs side by side conflicts. */
#include "plan.h"

static bool overlap(const TbBuffer *a, const TbBuffer *b) {
    return a->space == b->space && a->offset < b->offset + b->bytes && b->offset < a->offset + a->bytes;
}

static bool is_scratch(const TbBuffer *buffer) {
    /* Evaluation's own variables last from one of its entries to the next. */
    return !buffer->var || (tb_is_read_back(buffer->var->role) && buffer->var->role != TB_ROLE_FAULT);
}

/* `intact` holds the scratch that has been written, and not written over through another buffer. */
static void follow(const TbKernelPlan *kernel, TbAccess access, TbBuffers *intact) {
    TB_EACH(buffer, access.reads)
        if (is_scratch(buffer) && !tb_has_buffer(*intact, buffer))
            tb_bug("%s reads %s before it is written", kernel->name, buffer->label);
    TB_EACH(buffer, access.writes) {
        int kept = 0;
        TB_EACH(other, *intact)
            if (other != buffer && !overlap(other, buffer)) intact->items[kept++] = other;
        intact->count = kept;
        TB_PUSH(*intact, buffer);
    }
}

/* Different tasks have only the arena in common. */
static void check_apart(const TbKernelPlan *kernel, TbAccess writer, TbAccess other, bool same_task) {
    TB_EACH(written, writer.writes) {
        if (!same_task && written->space != TB_IN_ARENA) continue;
        TB_EACH(buffer, other.reads)
            if (overlap(written, buffer))
                tb_bug("%s writes %s while it reads %s", kernel->name, written->label, buffer->label);
        /* The parts of a join go to one buffer, but to different elements. */
        TB_EACH(buffer, other.writes)
            if (buffer != written && overlap(written, buffer))
                tb_bug("%s writes %s over %s", kernel->name, written->label, buffer->label);
    }
}

typedef struct {
    const TbSection *section;
    int wave, level; /* a wave of a parameter kernel waits for those before it */
    TbAccess access;
} Use;

typedef TB_LIST(Use) Uses;

/* What a time pass writes at each step and does not keep has only one step's value for any other section. */
static void check_steps_meant(const TbKernelPlan *kernel, const TbSection *section, const TbStep *step, Uses uses) {
    TbAccess access = tb_step_access(step);
    TB_EACH(buffer, access.reads)
        TB_EACH(use, uses) {
            bool fleeting = (buffer->timed || buffer->carries) && !buffer->per_step;
            if (fleeting && use.section != section && use.section->direction &&
                tb_has_buffer(use.access.writes, buffer))
                tb_bug("%s reads %s after its time pass", kernel->name, buffer->label);
        }
}

static void check_kernel(const TbKernelPlan *kernel, TbBuffers *intact) {
    Uses uses = {0};
    int wave = 0;
    TB_EACH(section, kernel->sections) {
        wave += section->steps.count && section->steps.items[0]->kind == TB_STEP_AWAIT;
        TB_EACH(step, section->steps) TB_PUSH(uses, (Use){section, wave, step->level, tb_step_access(step)});
        TB_EACH(step, section->steps) check_steps_meant(kernel, section, step, uses);
    }
    /* Second passes find what one tile, or one step of a time pass, destroys for the next. */
    static const TbScope order[] = {TB_FOR_EACH_TILE, TB_BEFORE_TILES, TB_FOR_EACH_TILE, TB_FOR_EACH_TILE,
                                    TB_AFTER_TILES};
    for (int i = kernel->domain != NULL; i < (kernel->domain ? TB_COUNT(order) : 1); i++)
        TB_EACH(section, kernel->sections)
            for (int pass = 0; section->scope == order[i] && pass < (section->direction ? 2 : 1); pass++)
                TB_EACH(use, uses)
                    if (use.section == section) follow(kernel, use.access, intact);
    for (int i = 0; i < uses.count; i++)
        for (int j = 0; j < uses.count; j++) {
            Use a = uses.items[i], b = uses.items[j];
            bool side_by_side = a.section == b.section ? a.level == b.level : !kernel->domain && a.wave == b.wave;
            if (i != j && side_by_side) check_apart(kernel, a.access, b.access, a.section == b.section);
        }
}

static void check_launches(const TbMachinePlan *plan, const TbLaunch *launches, int count, TbBuffers *intact) {
    for (int i = 0; i < count; i += 1 + launches[i].length) {
        if (launches[i].kernel >= 0) {
            const TbKernelPlan *kernel = plan->kernels.items[launches[i].kernel];
            TbAccess workspace = {0};
            if (kernel->workspace) TB_PUSH(workspace.writes, kernel->workspace);
            follow(kernel, workspace, intact);
            check_kernel(kernel, intact);
        }
        for (int trip = 0; trip < tb_smaller(launches[i].count, 2); trip++)
            check_launches(plan, launches + i + 1, launches[i].length, intact);
    }
}

void tb_check_plan(const TbMachinePlan *plan) {
    for (int entry = 0; entry < TB_ENTRY_COUNT; entry++) {
        TbBuffers intact = {0};
        check_launches(plan, plan->launches[entry].items, plan->launches[entry].count, &intact);
    }
}
