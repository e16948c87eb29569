/* Orders the instructions of a region, so that few values are live at once. The result that is nearest to done goes
 * first, and with it any work that frees registers. Meanwhile `place` is 0 for what has not been placed. */
#include "fragments.h"

enum { WHOLE = 16 };

typedef struct {
    const TbRegion *region;
    TbInstructions sorted;
    int search;
} Sort;

static bool is_pending(const Sort *sort, const TbInstruction *instruction) {
    return instruction && instruction->region == sort->region && instruction->place <= 0;
}

/* Whether it is ready, and the last use here of a value that is in registers. */
static bool frees_registers(const Sort *sort, const TbInstruction *instruction) {
    if (!is_pending(sort, instruction) || instruction->operation->kind != TB_DO_MAP) return false;
    bool frees = false;
    TB_EACH(arg, instruction->args) {
        if (!arg) continue;
        bool present = arg->region == sort->region, last = true;
        TB_EACH(user, arg->users) {
            present |= user->region == sort->region && user->place > 0;
            last &= user == instruction || !is_pending(sort, user);
        }
        if (is_pending(sort, arg) || !present) return false;
        frees |= last;
    }
    return frees;
}

/* What remains to be done for it. A product or a scan needs whole values at once, so it counts for much. */
static int distance(Sort *sort, TbInstruction *instruction) {
    if (!is_pending(sort, instruction) || instruction->place == -sort->search) return 0;
    instruction->place = -sort->search;
    int total = tb_is_product(instruction->operation) || instruction->operation->kind == TB_DO_SCAN ? WHOLE : 1;
    TB_EACH(earlier, instruction->after) total += distance(sort, earlier);
    TB_EACH(arg, instruction->args) total += distance(sort, arg);
    return total;
}

/* Of the arguments, the one with the most to do goes first, so that the others need not wait in registers. */
static TbInstruction *furthest(Sort *sort, const TbInstruction *instruction) {
    TbInstruction *found = NULL;
    int most = WHOLE - 1;
    TB_EACH(arg, instruction->args) {
        sort->search++;
        int remaining = distance(sort, arg);
        if (remaining > most) most = remaining, found = arg;
    }
    return found;
}

static void place(Sort *sort, TbInstruction *instruction) {
    if (!is_pending(sort, instruction)) return;
    TB_EACH(earlier, instruction->after) place(sort, earlier);
    if (sort->region->layout->across) place(sort, furthest(sort, instruction));
    TB_EACH(arg, instruction->args) place(sort, arg);
    if (!is_pending(sort, instruction)) return;
    instruction->place = 1;
    TB_PUSH(sort->sorted, instruction);
    for (int i = 0; i < instruction->users.count && tb_is_product(instruction->operation); i++) {
        instruction->users.items[i]->place = 1;
        TB_PUSH(sort->sorted, instruction->users.items[i]);
    }
    TB_EACH(user, instruction->users)
        if (frees_registers(sort, user)) place(sort, user);
    TB_EACH(arg, instruction->args)
        for (int i = 0; arg && i < arg->users.count; i++)
            if (frees_registers(sort, arg->users.items[i])) place(sort, arg->users.items[i]);
}

/* It needs most of the registers, and its copies are on their way. */
static TbInstruction *widest_stream(const TbRegion *region) {
    TbInstruction *widest = NULL;
    TB_EACH(instruction, region->instructions)
        if (instruction->operation->kind == TB_DO_STREAM &&
            (!widest || instruction->operation->results.count > widest->operation->results.count))
            widest = instruction;
    return widest;
}

void tb_sort_region(TbRegion *region) {
    Sort sort = {.region = region};
    TbInstructions results = {0};
    place(&sort, widest_stream(region));
    TB_EACH(instruction, region->instructions) {
        if (instruction->operation->kind == TB_DO_DEMAND && region->layout->kind == TB_BY_LANE &&
            instruction->args.items[0]->operation->kind == TB_DO_READ)
            place(&sort, instruction);
        if (!TB_ANY(user, instruction->users, user->region == region)) TB_PUSH(results, instruction);
    }
    while (sort.sorted.count < region->instructions.count) {
        TbInstruction *nearest = NULL;
        int least = INT32_MAX;
        TB_EACH(result, results) {
            sort.search++;
            int remaining = distance(&sort, result);
            if (!remaining || remaining >= least) continue;
            least = remaining;
            nearest = result;
        }
        place(&sort, nearest);
    }
    region->instructions = sort.sorted;
}
