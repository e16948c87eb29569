/* Chooses the blocks that stand for a grid. Blocks that do one job lie together, so bisection finds each job's range.
 */
#include "ops.h"
#include "trace.h"

typedef struct {
    Block *block;
    RunBlock *run;
    uint64_t *costs; /* of each block, or 0 if it has not run */
} Survey;

static bool are_alike(uint64_t left, uint64_t right) { return 4 * left <= 5 * right && 4 * right <= 5 * left; }

static void bisect(const Survey *survey, uint64_t low, uint64_t high, bool regardless) {
    if (high - low < 2 || (!regardless && are_alike(survey->costs[low], survey->costs[high]))) return;
    uint64_t middle = low + (high - low) / 2;
    survey->costs[middle] = survey->run(survey->block, middle);
    bisect(survey, low, middle, false);
    bisect(survey, middle, high, false);
}

static uint64_t expected_total(const Survey *survey, uint64_t blocks) {
    uint64_t total = 0, latest = 0;
    for (uint64_t number = 0; number < blocks; number++) {
        if (survey->costs[number]) latest = survey->costs[number];
        total += latest;
    }
    return total;
}

bool sim_may_sample(const Function *kernel) {
    const Instr *code = kernel->module->code.items;
    for (const Instr *instr = code + kernel->entry; instr < code + kernel->end; instr++)
        if (instr->run == sim_op_load && instr->space == SPACE_GLOBAL && (instr->flags & FLAG_STRONG)) return false;
    return true;
}

void sim_sample_grid(Block *block, uint64_t blocks, uint64_t budget, RunBlock *run) {
    static LIST(uint64_t) costs; /* static, since a fault leaves by longjmp */
    for (costs.count = 0; costs.count < blocks;) *PUSH(costs) = 0;
    Survey survey = {block, run, costs.items};
    survey.costs[0] = run(block, 0);
    if (blocks > 1) survey.costs[blocks - 1] = run(block, blocks - 1);
    bisect(&survey, 0, blocks - 1, true);
    if (expected_total(&survey, blocks) >= budget) return;
    for (uint64_t number = 0; number < blocks; number++)
        if (!survey.costs[number]) run(block, number);
}
