/* Orders a pass. Each effect goes in the earliest phase that its cells allow, and draws in the values that it needs.
 * One that an earlier phase has computed is either kept or computed again. */
#include "fragments.h"

enum { UNSEEN, OPEN, TIMED };

bool tb_is_private(const TbFragments *fragments, const TbOperation *operation) {
    const TbEnvironment *environment = fragments->lowering->planner->graph->environment;
    return operation->layout == fragments->lanes && (operation->kind != TB_DO_CALL || environment->agents == 1);
}

/* An operation that must come first, and whether a barrier must come between. */
typedef struct {
    TbOperation *operation;
    bool barrier;
} Need;
typedef TB_LIST(Need) Needs;

/* Skipped work sits between phase `major` and the next. */
typedef struct {
    const TbNode *condition;
    int visit, major;
} Guard;

typedef struct {
    TbFragments *fragments;
    TbPass *pass;
    TB_LIST(Guard *) guards;
    int recomputed_until; /* the activations of earlier phases than this are not kept */
    TbBarrierPhase *phase;
} Order;

static void add_need(const Order *order, Needs *needs, const TbOperation *operation, TbOperation *earlier) {
    if (earlier->pass != operation->pass) return;
    bool own = (earlier->to && earlier->to->kind == TB_CELL_OWN) || earlier->kind == TB_DO_RESTORE;
    bool same_thread = tb_is_private(order->fragments, operation) && tb_is_private(order->fragments, earlier);
    TB_PUSH(*needs, (Need){earlier, !own && !same_thread});
}

static Needs needs_of(const Order *order, const TbOperation *operation) {
    Needs needs = {0};
    TB_EACH(earlier, operation->after) add_need(order, &needs, operation, earlier);
    for (int i = 0; i < TB_COUNT(operation->from); i++)
        if (operation->from[i])
            TB_EACH(writer, operation->from[i]->writers) add_need(order, &needs, operation, writer);
    return needs;
}

static Guard *guard_of(Order *order, const TbNode *condition) {
    TB_EACH(guard, order->guards)
        if (guard->condition == condition) return guard;
    Guard *guard = TB_MAKE(Guard, .condition = condition);
    TB_PUSH(order->guards, guard);
    return guard;
}

static void find_time(Order *order, TbOperation *operation);

static int guard_major(Order *order, const TbNode *condition);

/* The first phase, outside any guard, that can follow it. */
static int major_after(Order *order, Need need) {
    if (need.operation->guard) return guard_major(order, need.operation->guard) + 1;
    find_time(order, need.operation);
    return need.operation->major + need.barrier;
}

/* The vote is a barrier, so guarded work can follow at once whatever it needs from outside. */
static int guard_major(Order *order, const TbNode *condition) {
    Guard *guard = guard_of(order, condition);
    order->fragments->refused |= guard->visit == OPEN;
    if (guard->visit != UNSEEN) return guard->major;
    guard->visit = OPEN;
    TB_EACH(operation, order->pass->operations) {
        if (operation->kind == TB_DO_VOTE && operation->node == condition)
            guard->major = tb_larger(guard->major, major_after(order, (Need){operation, false}));
        if (operation->guard != condition) continue;
        Needs needs = needs_of(order, operation);
        TB_EACH(arg, operation->args) TB_PUSH(needs, (Need){arg, false});
        TB_EACH(need, needs)
            if (need.operation->guard != condition)
                guard->major = tb_larger(guard->major, major_after(order, (Need){need.operation, false}));
    }
    guard->visit = TIMED;
    return guard->major;
}

static void wait_for(Order *order, TbOperation *operation, Need need) {
    if (!operation->guard) {
        operation->major = tb_larger(operation->major, major_after(order, need));
    } else if (need.operation->guard == operation->guard) {
        find_time(order, need.operation);
        operation->minor = tb_larger(operation->minor, need.operation->minor + need.barrier);
    }
}

static void find_time(Order *order, TbOperation *operation) {
    order->fragments->refused |= operation->visit == OPEN;
    if (operation->visit != UNSEEN) return;
    operation->visit = OPEN;
    if (operation->guard) operation->major = guard_major(order, operation->guard);
    Needs needs = needs_of(order, operation);
    TB_EACH(need, needs) wait_for(order, operation, need);
    TB_EACH(arg, operation->args) wait_for(order, operation, (Need){arg, false});
    operation->visit = TIMED;
}

/* ---- Instructions ---- */

static TbRegion *region_for(Order *order, const TbRegisterLayout *layout) {
    TB_EACH(region, order->phase->regions)
        if (region->layout == layout) return region;
    TbRegion *region =
        TB_MAKE(TbRegion, .layout = layout, .guard = order->phase->guard, .phase = order->pass->phases.count);
    TB_PUSH(order->phase->regions, region);
    return region;
}

static bool compares(const TbOperation *operation) {
    return operation->kind == TB_DO_MAP && tb_maps[operation->map].kind == TB_COMPARISON_MAP;
}

/* The one argument of a map that is not a constant, or NULL. */
static TbOperation *only_argument(const TbOperation *operation) {
    TbOperation *only = NULL;
    TB_EACH(arg, operation->args) {
        if (arg->kind == TB_DO_CONST) continue;
        if (only || operation->kind != TB_DO_MAP) return NULL;
        only = arg;
    }
    return only;
}

/* A function with branches keeps only its argument, and not each branch and the test that chose. */
static bool is_branch(const TbOperation *operation) {
    const TbOperation *only = only_argument(operation);
    return only && only->tested;
}

/* What is in memory anyway is read again. */
static bool is_kept(const Order *order, const TbOperation *operation) {
    switch (operation->kind) {
    case TB_DO_CONST:
    case TB_DO_POSITION:
    case TB_DO_PARAMETER:
    case TB_DO_SAMPLE:
    case TB_DO_MULTIPLY:
    case TB_DO_STREAM: return false;
    case TB_DO_RESTORE: return operation->anchor;
    case TB_DO_LOAD: return operation->terms > 0;
    default:
        if (operation->anchor || operation->layout->kind == TB_BY_LANE || operation->kind == TB_DO_RANDOM) return true;
        return operation->latest->region->phase >= order->recomputed_until && !is_branch(operation);
    }
}

static bool is_at_hand(const Order *order, const TbOperation *operation) {
    if (!operation->latest) return false;
    const TbRegion *region = operation->latest->region;
    if (tb_has_effect(operation) || region->phase == order->pass->phases.count) return true;
    return (!region->guard || region->guard == order->phase->guard) && is_kept(order, operation);
}

/* A map that is the last use of several values of one earlier region joins it, so that fewer wait. */
static TbRegion *best_region(Order *order, const TbInstruction *instruction) {
    const TbOperation *operation = instruction->operation;
    TbRegion *earlier = NULL;
    int freed = 0;
    TB_EACH(arg, instruction->args) {
        if (!arg) continue;
        if (operation->kind != TB_DO_MAP || (earlier && arg->region != earlier))
            return region_for(order, operation->layout);
        earlier = arg->region;
        bool waits_anyway = arg->users.count + 1 < arg->operation->uses;
        TB_EACH(user, arg->users) waits_anyway |= user->region != earlier;
        freed += !waits_anyway;
    }
    bool moves = freed > 1 && earlier->guard == order->phase->guard && earlier->phase >= order->recomputed_until;
    return moves ? earlier : region_for(order, operation->layout);
}

static TbInstruction *obtain(Order *order, TbOperation *operation) {
    if (is_at_hand(order, operation)) return operation->latest;
    if (operation->kind == TB_DO_TAKE && !is_at_hand(order, operation->args.items[0])) {
        obtain(order, operation->args.items[0]);
        TB_EACH(result, operation->args.items[0]->results) obtain(order, result);
        return operation->latest;
    }
    Needs needs = needs_of(order, operation);
    TbInstruction *instruction = TB_NEW(TbInstruction, 1);
    TB_EACH(need, needs) TB_PUSH(instruction->after, obtain(order, need.operation));
    bool takes_numbers = operation->kind == TB_DO_MAP || operation->kind == TB_DO_RANDOM;
    TB_EACH(arg, operation->args)
        TB_PUSH(instruction->args, takes_numbers && arg->kind == TB_DO_CONST ? NULL : obtain(order, arg));
    instruction->operation = operation;
    instruction->region = best_region(order, instruction);
    TB_PUSH(instruction->region->instructions, instruction);
    TB_EACH(arg, instruction->args)
        if (arg) TB_PUSH(arg->users, instruction);
    return operation->latest = instruction;
}

/* Copies start first, since nothing waits for them. Weight gradients come before values, so that the other warps of a
 * scheduler have products to issue while the first computes elementwise. */
static void sort_regions(TbBarrierPhase *phase) {
    static const int ranks[] = {[TB_WHOLE_BLOCK] = 0, [TB_BY_LANE] = 1, [TB_BY_PATCH] = 2, [TB_BY_FRAGMENT] = 3};
    TB_SORT(region, phase->regions, ranks[region->layout->kind]);
}

static bool is_first_warps(const Order *order, const TbBarrierPhase *phase) {
    TbBlockShape block = order->fragments->kernel->block;
    return !TB_ANY(region, phase->regions, tb_working_warps(block, region->layout) > 1 || region->layout->rotation);
}

/* A vote is idle if nothing under its guard has an effect. */
static bool is_needed(const TbPass *pass, const TbOperation *operation) {
    if (operation->kind != TB_DO_VOTE) return tb_has_effect(operation);
    return TB_ANY(other, pass->operations, other->guard == operation->node && tb_has_effect(other));
}

static void add_phase(Order *order, const TbNode *guard, int major, int minor) {
    order->phase = TB_MAKE(TbBarrierPhase, .guard = guard);
    TB_EACH(operation, order->pass->operations)
        if (operation->guard == guard && operation->major == major && operation->minor == minor &&
            is_needed(order->pass, operation))
            obtain(order, operation);
    sort_regions(order->phase);
    if (!order->phase->regions.count) return;
    const TbBarrierPhase *before =
        order->pass->phases.count ? order->pass->phases.items[order->pass->phases.count - 1] : NULL;
    order->phase->same_warp =
        before && before->guard == guard && is_first_warps(order, before) && is_first_warps(order, order->phase);
    TB_PUSH(order->pass->phases, order->phase);
}

/* A narrow array is read in the phase before its first use, which hides the wait. The next step's are read in the
 * phase that uses this one's. Arguments precede their users. */
static void delay_reads(const TbPass *pass) {
    TB_EACH(operation, pass->operations)
        operation->due = tb_has_effect(operation) && operation->kind != TB_DO_DEMAND && !operation->ahead
                             ? operation->major
                             : INT32_MAX;
    for (int at = pass->operations.count - 1; at >= 0; at--)
        TB_EACH(arg, pass->operations.items[at]->args) arg->due = tb_smaller(arg->due, pass->operations.items[at]->due);
    TB_EACH(demand, pass->operations) {
        const TbOperation *read = demand->kind == TB_DO_DEMAND && !demand->guard ? demand->args.items[0] : NULL;
        if (read && read->kind == TB_DO_READ && read->due < INT32_MAX) demand->major = tb_larger(read->due - 1, 0);
    }
    TB_EACH(refill, pass->operations)
        if (refill->kind == TB_DO_SAVE && refill->ahead && refill->after.items[0]->due < INT32_MAX)
            refill->major = refill->after.items[0]->due;
}

void tb_order_pass(TbFragments *fragments, TbPass *pass) {
    Order order = {.fragments = fragments, .pass = pass};
    int majors = 0, minors = 0, backward = INT32_MAX;
    TB_EACH(operation, pass->operations) {
        find_time(&order, operation);
        TB_EACH(arg, operation->args) arg->uses++;
        if (compares(operation) && only_argument(operation)) only_argument(operation)->tested = true;
        majors = tb_larger(majors, operation->major + 1);
        minors = tb_larger(minors, operation->minor + 1);
        if (operation->kind == TB_DO_PACK && operation->node->adjoint)
            backward = tb_smaller(backward, operation->major);
    }
    if (fragments->refused) return;
    TB_EACH(operation, pass->operations) /* nothing waits for a task's columns, so none need wait for a barrier */
        if (operation->layout->across && tb_has_effect(operation)) operation->major = majors - 1;
    delay_reads(pass);
    if (backward < majors)
        order.recomputed_until = (backward * fragments->lowering->tiling.fragments.recomputed + 3) / 4;
    for (int major = 0; major < majors; major++) {
        add_phase(&order, NULL, major, 0);
        TB_EACH(guard, order.guards)
            for (int minor = 0; minor < minors && guard->major == major; minor++)
                add_phase(&order, guard->condition, major, minor);
    }
    TB_EACH(phase, pass->phases)
        TB_EACH(region, phase->regions) tb_sort_region(region);
}
