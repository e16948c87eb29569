/* Finds each value and cell a home: registers while a thread has them, then shared memory, then the workspace. */
#include "fragments.h"

enum {
    SPARE_REGISTERS = 24, /* for addresses, counters and what ptxas keeps in flight */
    CALL_REGISTERS = 64,  /* a guess at an environment's */
    LOADED = 6,           /* for each tile of weights that is on its way to a product */
};

typedef TB_LIST(TbCell *) Cells;

typedef struct {
    TbFragments *fragments;
    TbFragmentKernel *kernel;
    TbInstructions instructions; /* by place */
    int *pressure;               /* by place: the registers that values take */
    TB_LIST(int) peaks;          /* the places at which that counts */
    int budget;
    TB_LIST(const TbPass *) pass_of; /* by phase */
} Homes;

/* ---- Lifetimes ---- */

static void touch(TbCell *cell, int first, int last) {
    cell->first = cell->first ? tb_smaller(cell->first, first) : first;
    cell->last = tb_larger(cell->last, last);
}

static int first_phase(const TbPass *pass) { return pass->phases.items[0]->number; }
static int last_phase(const TbPass *pass) { return pass->phases.items[pass->phases.count - 1]->number; }

/* A cell that outlives a step is in use for all of any pass that touches it, or even for the whole kernel. */
static void use_cell(TbCell *cell, const TbPass *pass, int phase) {
    if (!cell || cell->kind == TB_CELL_WEIGHTS) return;
    cell->visits++;
    if (cell->kind == TB_CELL_TILE || cell->kind == TB_CELL_OPERAND || cell->kind == TB_CELL_STAGING)
        touch(cell, phase, phase);
    else if (pass->scope != TB_FOR_EACH_TILE || cell->kind == TB_CELL_SAMPLES || cell->kind == TB_CELL_COLUMNS)
        touch(cell, 1, INT32_MAX);
    else
        touch(cell, first_phase(pass), last_phase(pass));
}

static void number_instructions(Homes *homes) {
    TB_PUSH(homes->pass_of, NULL);
    TB_EACH(pass, homes->kernel->passes) {
        TB_EACH(phase, pass->phases) {
            /* With no barrier before it, other warps may still be in the last one, so the two share a number. */
            if (!phase->same_warp) TB_PUSH(homes->pass_of, pass);
            phase->number = homes->pass_of.count - 1;
            TB_EACH(region, phase->regions) region->phase = phase->number;
        }
        TbInstructions instructions = tb_pass_instructions(pass);
        TB_EACH(instruction, instructions) {
            const TbOperation *operation = instruction->operation;
            instruction->place = homes->instructions.count;
            TB_PUSH(homes->instructions, instruction);
            for (int i = 0; i < TB_COUNT(operation->from); i++)
                use_cell(operation->from[i], pass, instruction->region->phase);
            use_cell(operation->to, pass, instruction->region->phase);
        }
    }
}

/* Whether later regions only scale gradients by it. Those are on their way to a product in bf16, so it can wait so. */
static bool only_scales_gradients(const TbInstruction *value) {
    TB_EACH(user, value->users)
        if (user->region != value->region && (user->operation->kind != TB_DO_MAP ||
                                              user->operation->map != TB_MAP_MUL || !user->operation->node->adjoint))
            return false;
    return value->region->layout->kind == TB_BY_FRAGMENT && !value->operation->node->adjoint;
}

static void add_waiting_cells(Homes *homes) {
    TB_EACH(value, homes->instructions) {
        if (!value->users.count) continue;
        TB_SORT(user, value->users, user->place);
        const TbRegion *last = value->users.items[value->users.count - 1]->region;
        if (last == value->region) continue;
        value->cell = tb_own_cell(homes->fragments, value->operation->node, value->region->layout);
        value->cell->bf16 = only_scales_gradients(value);
        if (value->cell->bf16) value->cell->bytes /= 2;
        touch(value->cell, value->region->phase, last->phase);
    }
}

/* Whether another thread may be at the cell in the pass's last phase while this one is in the next step's first. */
static bool meets_across_steps(const Homes *homes, const TbPass *pass, const TbCell *cell) {
    if (cell->kind != TB_CELL_TILE && cell->kind != TB_CELL_OPERAND && cell->kind != TB_CELL_ENVIRONMENTS) return false;
    bool at_start = false, at_end = false, shared = false;
    TB_EACH(instruction, homes->instructions) {
        const TbOperation *operation = instruction->operation;
        if (operation->from[0] != cell && operation->from[1] != cell && operation->to != cell) continue;
        bool starts = instruction->region->phase == first_phase(pass),
             ends = instruction->region->phase == last_phase(pass);
        at_start |= starts;
        at_end |= ends;
        shared |= (starts || ends) && !tb_is_private(homes->fragments, operation);
    }
    return at_start && at_end && shared;
}

static void find_wraps(const Homes *homes) {
    TB_EACH(pass, homes->kernel->passes)
        TB_EACH(cell, homes->kernel->cells)
            if (pass->steps > 1 && pass->phases.count && cell->first <= first_phase(pass) &&
                cell->last >= last_phase(pass))
                pass->wraps |= meets_across_steps(homes, pass, cell);
}

/* ---- Registers ---- */

static bool is_spread(const TbOperation *operation) {
    bool still = operation->views.count > 0 && !operation->terms;
    for (int axis = 0; still && axis < operation->views.items[0]->shape.rank; axis++)
        still = operation->views.items[0]->stride[axis] == 0;
    return still;
}

/* A value that is the same for all of a thread's lanes, or all its features, takes fewer than its layout's slots. */
static int registers_of(const Homes *homes, const TbOperation *operation) {
    const TbRegisterLayout *layout = operation->layout;
    if (tb_has_effect(operation) || operation->kind == TB_DO_CONST || tb_is_product(operation)) return 0;
    if (layout->kind != TB_BY_FRAGMENT) return layout->slots;
    if (homes->kernel->half_empty) return is_spread(operation) ? 1 : layout->slots / 2;
    bool one_row = homes->kernel->block.along_time && operation->kind == TB_DO_READ && !operation->node->timed;
    if (operation->kind == TB_DO_PARAMETER || one_row) return 2 * layout->width;
    return operation->kind == TB_DO_LOAD && is_spread(operation) ? layout->slots / (2 * layout->width) : layout->slots;
}

/* What an instruction needs only while it runs. */
static int working_registers(const TbOperation *operation) {
    const TbRegisterLayout *layout = operation->layout;
    if (tb_is_product(operation))
        return operation->results.count * (layout->slots + LOADED * layout->width) +
               (operation->kind == TB_DO_STREAM ? 24 : 8);
    if (operation->kind == TB_DO_OUTER) return layout->slots + 2 * layout->width + 8;
    return operation->kind == TB_DO_CALL ? CALL_REGISTERS : 0;
}

static void press(Homes *homes, int from, int until, int registers) {
    for (int place = from; place < until; place++) homes->pressure[place] += registers;
}

/* Adds a value's registers within each region that has it, or else in the gaps between those. */
static void press_value(Homes *homes, const TbInstruction *value, bool gaps, int sign) {
    int registers = sign * registers_of(homes, value->operation), from = value->place;
    const TbRegion *region = value->region;
    TB_EACH(user, value->users) {
        if ((user->region != region) == gaps) press(homes, from, user->place, registers);
        from = user->place;
        region = user->region;
    }
}

static bool goes_slot_by_slot(const TbInstruction *instruction) {
    TbOperationKind kind = instruction->operation->kind;
    return instruction->region->layout->kind == TB_BY_FRAGMENT && !tb_is_product(instruction->operation) &&
           kind != TB_DO_SCAN && kind != TB_DO_READ;
}

/* Within a run of work that goes a slot at a time, results take the registers of their arguments. */
static void find_peaks(Homes *homes) {
    TB_EACH(instruction, homes->instructions) {
        const TbInstruction *next =
            homes->instructions.items[tb_smaller(instruction_at + 1, homes->instructions.count - 1)];
        if (!goes_slot_by_slot(instruction) || !goes_slot_by_slot(next) || next->region != instruction->region)
            TB_PUSH(homes->peaks, instruction_at);
    }
}

static int most_pressure(const Homes *homes) {
    int most = 0;
    TB_EACH(place, homes->peaks) most = tb_larger(most, homes->pressure[place]);
    return most;
}

static void press_cell(Homes *homes, const TbCell *cell, int sign) {
    bool halves = homes->kernel->half_empty && cell->kind == TB_CELL_OWN && cell->layout->kind == TB_BY_FRAGMENT;
    TB_EACH(instruction, homes->instructions) {
        const TbOperation *operation = instruction->operation;
        int phase = instruction->region->phase;
        if (operation->from[2] == cell)
            homes->pressure[instruction_at] -= sign * operation->results.count * LOADED * cell->layout->width;
        if (phase >= cell->first && phase <= cell->last && (operation->kind != TB_DO_OUTER || operation->to != cell))
            homes->pressure[instruction_at] += sign * (halves ? cell->slots / 2 : cell->slots);
    }
}

/* A narrow value costs little in shared memory, so it takes registers only where there are plenty. So does any value
 * that waits through narrow work, where ptxas runs many short chains side by side. */
static bool has_room(const Homes *homes, bool narrow, int from, int until) {
    TB_EACH(place, homes->peaks) {
        bool plenty = narrow || homes->instructions.items[place]->region->layout->kind == TB_BY_LANE;
        if (place >= from && place < until && homes->pressure[place] > homes->budget - (plenty ? SPARE_REGISTERS : 0))
            return false;
    }
    return true;
}

/* Weight gradients and carries come first, since memory would have them read and written at every step. */
static void assign_registers(Homes *homes) {
    for (int narrow = 0; narrow < 2; narrow++)
        TB_EACH(cell, homes->kernel->cells) {
            if (cell->kind != TB_CELL_OWN || !cell->visits || cell->steps || cell->layout->rounds > 1) continue;
            if ((cell->layout->kind == TB_BY_LANE) != narrow) continue;
            press_cell(homes, cell, 1);
            if (has_room(homes, narrow, 0, homes->instructions.count))
                cell->home = TB_IN_REGISTERS;
            else
                press_cell(homes, cell, -1);
        }
    TbInstructions waiting = {0};
    TB_EACH(value, homes->instructions)
        if (value->cell && value->region->layout->rounds == 1) TB_PUSH(waiting, value);
    TB_SORT(value, waiting, value->cell->last - value->cell->first);
    TB_SORT(value, waiting, value->cell->bf16);
    for (int narrow = 0; narrow < 2; narrow++)
        TB_EACH(value, waiting) {
            if ((value->region->layout->kind == TB_BY_LANE) != narrow) continue;
            press_value(homes, value, true, 1);
            if (has_room(homes, narrow, value->place, value->users.items[value->users.count - 1]->place))
                value->cell->home = TB_IN_REGISTERS;
            else
                press_value(homes, value, true, -1);
        }
}

/* ptxas starts all of a step's reads at once. Beside stationary weights, a weight gradient's sums give way to those. */
static void leave_room_for_reads(Homes *homes) {
    TB_EACH(cell, homes->kernel->cells) {
        if (most_pressure(homes) <= homes->budget - SPARE_REGISTERS) return;
        if (cell->kind != TB_CELL_OWN || cell->home != TB_IN_REGISTERS || cell->layout->kind != TB_BY_PATCH) continue;
        press_cell(homes, cell, -1);
        cell->home = TB_IN_SHARED;
    }
}

/* The weights that no registers hold are needed in memory, for the whole kernel. */
static void load_stationary_weights(Homes *homes) {
    TB_EACH(cell, homes->kernel->cells) {
        if (cell->kind != TB_CELL_STATIONARY) continue;
        press_cell(homes, cell, 1);
        if (most_pressure(homes) > homes->budget) {
            press_cell(homes, cell, -1);
            continue;
        }
        cell->home = TB_IN_REGISTERS;
        leave_room_for_reads(homes);
    }
    TB_EACH(pass, homes->kernel->passes)
        TB_EACH(product, pass->operations) {
            if (product->kind != TB_DO_MULTIPLY || !product->latest) continue;
            if (product->from[2] && product->from[2]->home == TB_IN_REGISTERS)
                product->from[1] = product->from[2];
            else
                touch(product->from[1], 1, INT32_MAX);
            product->from[2] = NULL;
        }
}

/* ---- Memory ---- */

/* Without a barrier between steps, a pass's first phase overlaps its last. */
static TbExtent extent_of(const Homes *homes, const TbCell *cell) {
    const TbPass *pass = homes->pass_of.items[cell->first];
    bool overlaps = pass->steps > 1 && !pass->wraps && cell->first == first_phase(pass);
    size_t bytes = (size_t)tb_round_up((int64_t)cell->bytes, TB_CELL_ALIGN);
    return (TbExtent){0, bytes, cell->first, cell->last, overlaps ? last_phase(pass) : 0};
}

/* The order in which cells may claim shared memory. Those of rank 0 can be nowhere else. */
static int rank_of(const TbCell *cell) {
    if (cell->kind == TB_CELL_WEIGHTS) return 2;
    if (cell->kind != TB_CELL_OWN) return 0;
    return cell->steps ? 4 + (cell->layout->kind != TB_BY_LANE) : cell->layout->kind == TB_BY_LANE ? 1 : 3;
}

/* Gives offsets to the cells that have this home, and their extent. The longest-lived go first, as on a stack. */
static size_t lay_out(const Homes *homes, Cells cells, TbMemorySpace home) {
    TbMark mark = tb_mark();
    Cells chosen = {0};
    TbHeap heap = tb_heap(0, homes->pass_of.count);
    TB_EACH(cell, cells)
        if (cell->home == home) TB_PUSH(chosen, cell);
    TB_SORT(cell, chosen, cell->first - cell->last);
    TB_EACH(cell, chosen) cell->offset = tb_take(&heap, tb_first_fit(&heap, extent_of(homes, cell)));
    tb_release(mark);
    return heap.end;
}

static void evict(TbCell *cell) { cell->home = cell->kind == TB_CELL_WEIGHTS ? TB_IN_ARENA : TB_IN_WORKSPACE; }

/* Cells claim shared memory while every phase has room. If gaps then make it too much, the last to claim give way. */
static bool assign_memory(Homes *homes, TbKernelPlan *plan) {
    const TbLowering *lowering = homes->fragments->lowering;
    size_t limit = lowering->planner->plan->target.shared_bytes, *taken = TB_NEW(size_t, homes->pass_of.count);
    Cells cells = {0};
    TB_EACH(cell, homes->kernel->cells) {
        cell->last = tb_smaller(cell->last, homes->pass_of.count - 1);
        if (cell->first && cell->home == TB_IN_SHARED) TB_PUSH(cells, cell);
    }
    TB_SORT(cell, cells, -(double)cell->bytes);
    TB_SORT(cell, cells, rank_of(cell));
    TB_EACH(cell, cells) {
        bool fits = cell->kind != TB_CELL_WEIGHTS || lowering->tiling.resident;
        for (int phase = cell->first; phase <= cell->last; phase++) fits &= taken[phase] + cell->bytes <= limit;
        if (!fits && rank_of(cell) == 0) return false;
        if (!fits) evict(cell);
        for (int phase = cell->first; fits && phase <= cell->last; phase++) taken[phase] += cell->bytes;
    }
    plan->shared_bytes = lay_out(homes, cells, TB_IN_SHARED);
    for (int last = cells.count - 1; last >= 0 && plan->shared_bytes > limit; last--) {
        if (cells.items[last]->home != TB_IN_SHARED) continue;
        if (rank_of(cells.items[last]) == 0) return false;
        evict(cells.items[last]);
        plan->shared_bytes = lay_out(homes, cells, TB_IN_SHARED);
    }
    plan->workspace_bytes = (size_t)tb_round_up((int64_t)lay_out(homes, cells, TB_IN_WORKSPACE), TB_ALIGN);
    return true;
}

bool tb_find_homes(TbFragments *fragments, TbKernelPlan *plan) {
    const TbTarget *target = &fragments->lowering->planner->plan->target;
    Homes homes = {.fragments = fragments, .kernel = fragments->kernel};
    homes.budget = tb_smaller(target->thread_registers, target->registers / plan->threads) - SPARE_REGISTERS;
    number_instructions(&homes);
    add_waiting_cells(&homes);
    find_wraps(&homes);
    find_peaks(&homes);
    homes.pressure = TB_NEW(int, homes.instructions.count);
    TB_EACH(value, homes.instructions) {
        press_value(&homes, value, false, 1);
        homes.pressure[value_at] += working_registers(value->operation);
    }
    if (most_pressure(&homes) > homes.budget) return false;
    assign_registers(&homes);
    load_stationary_weights(&homes);
    fragments->kernel->registers = most_pressure(&homes) + SPARE_REGISTERS;
    return assign_memory(&homes, plan);
}
