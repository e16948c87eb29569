/* The scheduler. A warp's lanes split into groups at a divergent branch; the group that is furthest behind always
 * runs next, and groups that meet become one again. Only an instruction that names lanes ever waits for them. */
#include "driver/driver.h"
#include "ops.h"
#include "trace.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A group gives way after this many branches, in case it is spinning on another. */
enum { QUANTUM = 1 << 16, MAX_SHARED = 256 * 1024, MAX_LOCAL = 512 * 1024 };

static Block machine;

void sim_fault(const Warp *warp, const Instr *instr, int lane, int code, const char *format, ...) {
    Block *block = warp->block;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sim_say("kernel %s, PTX line %u, block (%u,%u,%u), thread (%u,%u,%u): %s", block->launch->kernel->name, instr->line,
            block->index[0], block->index[1], block->index[2], warp->special[SPECIAL_TID_X][lane],
            warp->special[SPECIAL_TID_Y][lane], warp->special[SPECIAL_TID_Z][lane], cause);
    block->fault = code;
    longjmp(block->escape, 1);
}

/* ---- Groups ---- */

static Place *place_of(Group *group) { return &group->stack[group->depth]; }

static const Instr *instr_of(const Warp *warp, const Group *group) {
    return &warp->block->module->code.items[group->stack[group->depth].position];
}

static void copy_group(Group *target, const Group *source) {
    if (target == source) return;
    target->mask = source->mask;
    target->state = source->state;
    target->depth = source->depth;
    for (uint32_t level = 0; level <= source->depth; level++) target->stack[level] = source->stack[level];
}

static void remove_group(Warp *warp, Group *group) { copy_group(group, &warp->groups[--warp->group_count]); }

static bool same_place(const Group *left, const Group *right) {
    if (left->depth != right->depth) return false;
    for (uint32_t level = left->depth + 1; level-- > 0;)
        if (left->stack[level].position != right->stack[level].position) return false;
    return true;
}

static bool is_behind(const Group *left, const Group *right) {
    for (uint32_t level = 0; level <= left->depth && level <= right->depth; level++) {
        const Place *first = &left->stack[level];
        const Place *second = &right->stack[level];
        if (first->rank != second->rank) return first->rank < second->rank;
        if (first->position != second->position) return first->position < second->position;
    }
    return left->depth < right->depth;
}

/* Joins a group that has just moved with any other that is already there. */
static void settle(Warp *warp, Group *group) {
    for (Group *other = warp->groups; other < warp->groups + warp->group_count; other++) {
        if (other == group || !same_place(group, other)) continue;
        other->mask |= group->mask;
        other->state = GROUP_READY;
        remove_group(warp, group);
        return;
    }
}

static void follow(Place *place, const Edge *edge) {
    place->position = edge->target;
    place->rank = edge->rank;
}

/* Moves some of a group's lanes to a new group, the warp's last. */
static Group *split(Warp *warp, Group *group, uint32_t mask) {
    Group *part = &warp->groups[warp->group_count++];
    copy_group(part, group);
    part->mask = mask;
    group->mask &= ~mask;
    return part;
}

/* Sends some lanes along an edge, while the rest stay at the branch for now. */
static void divert(Warp *warp, Group *group, uint32_t mask, const Edge *edge) {
    Group *part = split(warp, group, mask);
    follow(place_of(part), edge);
    if (!same_place(part, group)) settle(warp, part);
}

ALWAYS_INLINE void enter(Warp *warp, Group *group) {
    const Place *place = place_of(group);
    set_mask(warp, group->mask);
    warp->bank[BANK_FRAME] = (uint8_t *)(warp->registers + place->first_slot);
    warp->frame = place->frame;
    warp->frame_end = place->frame + warp->block->module->functions.items[place->function].frame_size;
}

static uint32_t lanes_equal(const uint32_t *values, uint32_t value) {
    uint32_t mask = 0;
    EACH_LANE(lane) mask |= (uint32_t)(values[lane] == value) << lane;
    return mask;
}

/* ---- Calls ---- */

static void *enlarge(void *old, size_t old_bytes, size_t new_bytes) {
    void *larger = sim_allocate(new_bytes);
    if (old) memcpy(larger, old, old_bytes);
    free(old);
    return larger;
}

/* Makes room for a function's registers and local memory, and marks the latter unwritten. */
static void open_frame(Warp *warp, const Place *place, uint32_t mask) {
    const Function *function = &warp->block->module->functions.items[place->function];
    size_t slots = place->first_slot + function->slots + 1;
    if (slots > warp->register_capacity) {
        warp->registers = enlarge(warp->registers, warp->register_capacity * sizeof(Lanes), 2 * slots * sizeof(Lanes));
        free(warp->unwritten); /* no copy is under way at a call */
        warp->unwritten = sim_allocate(2 * slots * sizeof *warp->unwritten);
        warp->register_capacity = (uint32_t)(2 * slots);
    }
    size_t bytes = place->frame + function->frame_size;
    if (bytes > warp->local_capacity) {
        size_t old = warp->local_capacity;
        warp->local = enlarge(warp->local, old * LANES, 2 * bytes * LANES);
        warp->local_written = enlarge(warp->local_written, old * sizeof(uint32_t), 2 * bytes * sizeof(uint32_t));
        warp->local_capacity = (uint32_t)(2 * bytes);
    }
    uint32_t *written = warp->local_written;
    for (size_t byte = place->frame; byte < bytes; byte++) written[byte] &= ~mask;
}

static void copy_local(Warp *warp, uint32_t target, uint32_t source, uint32_t size) {
    for (uint32_t word = 0; 4 * word < size; word++) {
        uint32_t *into = warp->local[target / 4 + word];
        const uint32_t *from = warp->local[source / 4 + word];
        INDEPENDENT EACH_LANE(lane) into[lane] = blend(warp->active[lane], from[lane], into[lane]);
    }
    for (uint32_t byte = 0, mask = warp->mask; byte < size; byte += 4) {
        uint32_t *into = &warp->local_written[target + byte];
        const uint32_t *from = &warp->local_written[source + byte];
        INDEPENDENT for (int index = 0; index < 4; index++) into[index] = blend(mask, from[index], into[index]);
    }
}

static void call(Warp *warp, Group *group, const Instr *instr) {
    const Module *module = warp->block->module;
    int lane = __builtin_ctz(group->mask);
    const uint32_t *targets = lanes_of(warp, instr->operand[0]);
    uint32_t index = targets[lane];
    if (lanes_of(warp, instr->operand[1])[lane] != WINDOW_CODE || index >= module->functions.count ||
        module->functions.items[index].parameters.count + 1 != instr->count)
        sim_fault(warp, instr, lane, FAULT_ADDRESS, "call through a bad function pointer");
    uint32_t others = group->mask & ~lanes_equal(targets, index);
    if (others) split(warp, group, others);
    set_mask(warp, group->mask);

    const Function *callee = &module->functions.items[index];
    const Parameter *arguments = &module->arguments.items[instr->first];
    Place *caller = place_of(group);
    if (!callee->defined) {
        sim_call_builtin(warp, instr, callee, arguments);
        caller->position++;
        return;
    }
    Place place = {.position = callee->entry,
                   .function = index,
                   .first_slot = caller->first_slot + module->functions.items[caller->function].slots,
                   .frame = round_up(warp->frame_end, FRAME_ALIGNMENT)};
    if (group->depth + 1 == MAX_CALL_DEPTH || place.frame + callee->frame_size > MAX_LOCAL)
        sim_fault(warp, instr, lane, FAULT_ADDRESS, "stack overflow in a call to %s", callee->name);
    open_frame(warp, &place, group->mask);
    for (uint32_t argument = 0; argument < callee->parameters.count; argument++) {
        const Parameter *from = &arguments[argument + 1];
        const Parameter *into = &callee->parameters.items[argument];
        copy_local(warp, place.frame + into->offset, caller->frame + from->offset,
                   from->size < into->size ? from->size : into->size);
    }
    group->stack[++group->depth] = place;
}

static void return_to_caller(Warp *warp, Group *group) {
    const Module *module = warp->block->module;
    const Place *callee = &group->stack[group->depth--];
    const Parameter *from = &module->functions.items[callee->function].result;
    const Parameter *into = &module->arguments.items[instr_of(warp, group)->first];
    copy_local(warp, place_of(group)->frame + into->offset, callee->frame + from->offset,
               from->size < into->size ? from->size : into->size);
    place_of(group)->position++;
}

/* ---- Running a warp ---- */

static void wake(Warp *warp, GroupState state) {
    for (uint32_t index = 0; index < warp->group_count; index++)
        if (warp->groups[index].state == state) warp->groups[index].state = GROUP_READY;
}

/* The lanes that must be at a collective before the running ones may pass it. */
static uint32_t lanes_needed(const Warp *warp, const Instr *instr) {
    if (instr->control == CONTROL_ALIGNED) return ALL_LANES;
    const uint32_t *members = lanes_of(warp, instr->operand[OPERAND_MEMBERS]);
    uint32_t strangers = warp->mask & ~mask_of(members);
    if (strangers)
        sim_fault(warp, instr, __builtin_ctz(strangers), FAULT_ILLEGAL, "the lane is not in its own member mask 0x%08x",
                  members[__builtin_ctz(strangers)]);
    if (warp->mask == warp->alive) return warp->mask;
    uint32_t needed = 0;
    EACH_LANE(lane) needed |= members[lane] & warp->active[lane];
    return needed & warp->alive;
}

static void take_branch(Warp *warp, Group *group, const Instr *instr, const Edge *edges) {
    uint32_t taken = mask_of(lanes_of(warp, instr->operand[0])) & group->mask;
    bool all = taken == group->mask;
    if (taken && !all) divert(warp, group, taken, &edges[0]);
    follow(place_of(group), &edges[!all]);
}

static void take_switch(Warp *warp, Group *group, const Instr *instr, const Edge *edges) {
    const uint32_t *choices = lanes_of(warp, instr->operand[0]);
    for (;;) {
        int lane = __builtin_ctz(group->mask);
        if (choices[lane] >= instr->count) sim_fault(warp, instr, lane, FAULT_ILLEGAL, "brx.idx is out of its table");
        uint32_t same = lanes_equal(choices, choices[lane]) & group->mask;
        if (same == group->mask) {
            follow(place_of(group), &edges[choices[lane]]);
            return;
        }
        divert(warp, group, same, &edges[choices[lane]]);
    }
}

/* Runs a group until another might have a better claim. */
static void run_group(Warp *warp, Group *group, int *quantum) {
    const Instr *code = warp->block->module->code.items;
    const Edge *edges = warp->block->module->edges.items;
    Counters *counters = warp->block->counters;
    Trace *trace = warp->block->trace;
    enter(warp, group);
    for (;;) {
        Place *place = place_of(group);
        const Instr *instr = &code[place->position];
        counters->warp_instructions += instr->weight;
        if (trace && sim_starts_stretch(code, instr)) sim_trace_step(trace, warp, instr->line);
        for (; instr->run; instr++) instr->run(warp, instr);
        place->position = (uint32_t)(instr - code);
        switch (instr->control) {
        case CONTROL_JUMP: follow(place, &edges[instr->first]); break;
        case CONTROL_BRANCH: take_branch(warp, group, instr, &edges[instr->first]); break;
        case CONTROL_SWITCH: take_switch(warp, group, instr, &edges[instr->first]); break;
        case CONTROL_CALL: call(warp, group, instr); break;
        case CONTROL_RETURN: return_to_caller(warp, group); break;
        case CONTROL_EXIT:
            warp->alive &= ~group->mask;
            remove_group(warp, group);
            wake(warp, GROUP_WAITING);
            return;
        case CONTROL_BARRIER:
            group->state = GROUP_AT_BARRIER;
            settle(warp, group);
            return;
        default:
            if (lanes_needed(warp, instr) & ~group->mask) {
                group->state = GROUP_WAITING;
                settle(warp, group);
                return;
            }
            instr->inner(warp, instr);
            place->position++;
            continue;
        }
        if (--*quantum < 0) group->state = GROUP_YIELDED;
        if (warp->group_count > 1 || *quantum < 0) {
            settle(warp, group);
            return;
        }
        enter(warp, group);
    }
}

/* Lanes may meet at different instructions of one kind, as in the two arms of an `if`. Their operands are gathered
 * into one frame for the occasion. Returns false if the lanes that `leader` needs are not all waiting so. */
static bool meet_apart(Warp *warp, Group *leader) {
    Instr joint = *instr_of(warp, leader);
    if (joint.control != CONTROL_COLLECTIVE) return false;
    enter(warp, leader);
    uint32_t needed = lanes_needed(warp, &joint);
    uint32_t present = 0;
    Lanes frame[OPERAND_MEMBERS + 1] = {{0}};
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        const Instr *instr = instr_of(warp, group);
        if (!(group->mask & needed)) continue;
        if (group->state != GROUP_WAITING || instr->inner != joint.inner || instr->mode != joint.mode) return false;
        enter(warp, group);
        for (int index = 2; index <= OPERAND_MEMBERS; index++)
            EACH_LANE_IN(lane, group->mask) frame[index][lane] = lanes_of(warp, instr->operand[index])[lane];
        present |= group->mask;
    }
    for (int index = 0; index <= OPERAND_MEMBERS; index++) joint.operand[index] = OPERAND(BANK_FRAME, index);
    set_mask(warp, present);
    warp->bank[BANK_FRAME] = (uint8_t *)frame;
    joint.inner(warp, &joint);
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        const Instr *instr = instr_of(warp, group);
        if (!(group->mask & needed)) continue;
        enter(warp, group);
        for (int index = 0; index < instr->results; index++) put_result(warp, instr->operand[index], frame[index]);
        place_of(group)->position++;
        group->state = GROUP_READY;
    }
    return true;
}

/* With nothing ready, lets some waiting lanes go on. Returns false if there are none; faults if they never can. */
static bool release_waiting(Warp *warp) {
    Group *stuck = NULL;
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->state != GROUP_WAITING) continue;
        if (meet_apart(warp, group)) return true;
        stuck = group;
    }
    if (!stuck) return false;
    enter(warp, stuck);
    sim_fault(warp, instr_of(warp, stuck), __builtin_ctz(stuck->mask), FAULT_FAILED,
              "divergent warp: this instruction needs lanes 0x%08x, but only 0x%08x reach it",
              lanes_needed(warp, instr_of(warp, stuck)), stuck->mask);
}

/* Returns true once every lane has exited or is at a barrier, and false if the warp has only given way. */
static bool run_warp(Warp *warp) {
    int quantum = QUANTUM;
    for (;;) {
        Group *next = NULL;
        bool yielded = false;
        for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
            if (group->state == GROUP_READY && (!next || is_behind(group, next))) next = group;
            yielded |= group->state == GROUP_YIELDED;
        }
        if (next) {
            if (quantum < 0) quantum = QUANTUM;
            run_group(warp, next, &quantum);
        } else if (yielded) {
            wake(warp, GROUP_YIELDED);
            return false;
        } else if (!release_waiting(warp)) {
            return true;
        }
    }
}

/* ---- Running a block ---- */

/* Checks that a whole warp is at the same barrier as `model`, and returns how many of its predicates hold. */
static uint32_t arrive(Warp *warp, const Warp *model_warp, const Instr *model, uint32_t number) {
    uint32_t gone = warp->launched & ~warp->alive;
    if (gone)
        sim_fault(model_warp, model, __builtin_ctz(model_warp->groups[0].mask), FAULT_FAILED,
                  "divergent barrier: thread %u exited without reaching it",
                  warp->first_thread + (uint32_t)__builtin_ctz(gone));
    uint32_t votes = 0;
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        const Instr *instr = instr_of(warp, group);
        int lane = __builtin_ctz(group->mask);
        enter(warp, group);
        /* The calls that led there count too, or a barrier in a function that was not inlined would match anywhere. */
        bool matches = same_place(group, model_warp->groups) ||
                       ((instr->flags & model->flags & FLAG_ANY_PLACE) && instr->mode == model->mode);
        if (!matches || lanes_of(warp, instr->operand[1])[lane] != number)
            sim_fault(warp, instr, lane, FAULT_FAILED, "divergent barrier: other threads wait at the one on line %u",
                      model->line);
        if (instr->mode != BARRIER_PLAIN)
            votes += (uint32_t)__builtin_popcount(mask_of(lanes_of(warp, instr->operand[2])) & group->mask);
    }
    return votes;
}

/* Returns false when every thread has exited instead. */
static bool pass_barrier(Block *block, uint32_t threads) {
    Warp *first = NULL;
    for (uint32_t index = 0; index < block->warp_count && !first; index++)
        if (block->warps[index]->group_count) first = block->warps[index];
    sim_note_barrier(block);
    if (!first) return false;
    const Instr *model = instr_of(first, first->groups);
    enter(first, first->groups);
    uint32_t number = lanes_of(first, model->operand[1])[__builtin_ctz(first->mask)];
    uint32_t votes = 0;
    for (uint32_t index = 0; index < block->warp_count; index++)
        votes += arrive(block->warps[index], first, model, number);
    uint32_t verdict = truth(model->mode == BARRIER_AND ? votes == threads : votes > 0);
    Lanes result;
    EACH_LANE(lane) result[lane] = model->mode == BARRIER_COUNT ? votes : verdict;
    for (uint32_t index = 0; index < block->warp_count; index++) {
        Warp *warp = block->warps[index];
        if (block->trace) sim_trace_step(block->trace, warp, TRACE_BARRIER);
        for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
            enter(warp, group);
            if (model->mode != BARRIER_PLAIN) put_result(warp, instr_of(warp, group)->operand[0], result);
            place_of(group)->position++;
            group->state = GROUP_READY;
        }
    }
    return true;
}

static void run_block(Block *block, uint32_t threads) {
    const Function *kernel = block->launch->kernel;
    sim_note_block(block);
    block->polls = 0;
    for (uint32_t index = 0; index < block->warp_count; index++) {
        Warp *warp = block->warps[index];
        for (int axis = 0; axis < 3; axis++)
            EACH_LANE(lane) warp->special[SPECIAL_CTAID_X + axis][lane] = block->index[axis];
        warp->alive = warp->launched;
        warp->copies.count = 0;
        warp->group_count = 1;
        Group *group = warp->groups;
        group->mask = warp->launched;
        group->state = GROUP_READY;
        group->depth = 0;
        group->stack[0] =
            (Place){.position = kernel->entry, .function = (uint32_t)(kernel - block->module->functions.items)};
        open_frame(warp, group->stack, ALL_LANES);
    }
    for (bool running = true; running;) {
        bool settled = true;
        for (uint32_t index = 0; index < block->warp_count; index++) settled &= run_warp(block->warps[index]);
        running = !settled || pass_barrier(block, threads);
    }
}

static void prepare_warp(Block *block, uint32_t index, uint32_t threads) {
    const Launch *launch = block->launch;
    if (!block->warps[index]) block->warps[index] = sim_allocate(sizeof(Warp));
    Warp *warp = block->warps[index];
    warp->block = block;
    warp->first_thread = index * LANES;
    warp->launched = threads - warp->first_thread >= LANES ? ALL_LANES : (1U << (threads - warp->first_thread)) - 1;
    warp->bank[BANK_CONSTANT] = (uint8_t *)block->module->constants.items;
    warp->bank[BANK_SPECIAL] = (uint8_t *)warp->special;
    warp->bank[BANK_SYMBOL] = (uint8_t *)launch->kernel->symbols;
    EACH_LANE(lane) {
        uint32_t position = warp->first_thread + (uint32_t)lane;
        for (int axis = 0; axis < 3; axis++) {
            warp->special[SPECIAL_TID_X + axis][lane] = position % launch->block[axis];
            position /= launch->block[axis];
            warp->special[SPECIAL_NTID_X + axis][lane] = launch->block[axis];
            warp->special[SPECIAL_NCTAID_X + axis][lane] = launch->grid[axis];
        }
        uint32_t self = 1U << lane;
        warp->special[SPECIAL_LANEID][lane] = (uint32_t)lane;
        warp->special[SPECIAL_WARPID][lane] = index;
        warp->special[SPECIAL_LANEMASK_EQ][lane] = self;
        warp->special[SPECIAL_LANEMASK_LT][lane] = self - 1;
        warp->special[SPECIAL_LANEMASK_LE][lane] = 2 * self - 1;
        warp->special[SPECIAL_LANEMASK_GT][lane] = ~(2 * self - 1);
        warp->special[SPECIAL_LANEMASK_GE][lane] = ~(self - 1);
        warp->special[SPECIAL_DYNAMIC_SHARED][lane] = launch->dynamic_shared;
    }
}

static uint64_t run_numbered_block(Block *block, uint64_t number) {
    const uint32_t *grid = block->launch->grid, *shape = block->launch->block;
    block->index[0] = (uint32_t)(number % grid[0]);
    block->index[1] = (uint32_t)(number / grid[0] % grid[1]);
    block->index[2] = (uint32_t)(number / grid[0] / grid[1]);
    Counters before = *block->counters;
    if (block->trace) sim_trace_begin_block(block->trace);
    run_block(block, shape[0] * shape[1] * shape[2]);
    uint64_t instructions = block->counters->warp_instructions - before.warp_instructions;
    uint64_t mma = block->counters->mma_instructions - before.mma_instructions;
    if (block->trace) sim_trace_end_block(block->trace, block, number, instructions, mma);
    return instructions;
}

static void run_grid(Block *block) {
    const Launch *launch = block->launch;
    uint32_t threads = launch->block[0] * launch->block[1] * launch->block[2];
    block->warp_count = round_up(threads, LANES) / LANES;
    for (uint32_t index = 0; index < block->warp_count; index++) prepare_warp(block, index, threads);
    sim_note_launch(block);
    uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    if (sim_settings.sample && sim_may_sample(launch->kernel))
        sim_sample_grid(block, blocks, sim_settings.sample, run_numbered_block);
    else
        for (uint64_t number = 0; number < blocks; number++) run_numbered_block(block, number);
}

int sim_run(const Launch *launch, const Actor *actor, Counters *counters, bool count_traffic) {
    static uint32_t launches;
    counters->kernel_launches++;
    if (sim_skips(launch->kernel)) return 0;
    if (!machine.shared) machine.shared = sim_region_create(MAX_SHARED, false);
    if (!machine.shared) return FAULT_FAILED;
    machine.shared->size = launch->kernel->static_shared + launch->dynamic_shared;
    machine.parameters = (Region){.data = launch->parameters, .size = launch->kernel->parameter_size};
    machine.launch = launch;
    machine.module = launch->kernel->module;
    machine.counters = counters;
    machine.actor = actor;
    machine.trace = sim_trace_open(launch);
    machine.count_traffic = count_traffic;
    machine.observed = actor || count_traffic;
    machine.launch_number = ++launches;
    machine.fault = 0;

    /* The caller may flush denormals or round its own way. */
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    if (setjmp(machine.escape) == 0)
        run_grid(&machine);
    else
        sim_note_barrier(&machine);
    fesetenv(&environment);
    sim_trace_close(machine.trace);
    machine.launch = NULL;
    return machine.fault;
}

void sim_release_machine(void) {
    for (int index = 0; index < MAX_WARPS; index++) {
        Warp *warp = machine.warps[index];
        if (!warp) continue;
        free(warp->registers);
        free(warp->unwritten);
        free(warp->local);
        free(warp->local_written);
        free(warp->copies.items);
        free(warp);
    }
    sim_region_destroy(machine.shared);
    free(machine.releases.items);
    memset(&machine, 0, sizeof machine);
}
