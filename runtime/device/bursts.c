/* Decides which iterations share a launch. */
#include "bursts.h"

#include <tabula/plan.h>

#include "large_envs.h"

/* Roughly a recent card's. A launch and a wait cost the host some 20 microseconds. */
static const double KERNEL_SECONDS = 2e-6, STEP_SECONDS = 2e-6, FLOPS = 1e14, BYTES_A_SECOND = 2e12;
static const double BRIEF_SECONDS = 500e-6;

typedef struct {
    const TbPlan *plan;
    double seconds;
} Estimate;

static TbStatus add_launch(void *context, int index, TbLoops loops) {
    (void)loops;
    Estimate *estimate = context;
    const TbKernel *kernel = &estimate->plan->kernels[index];
    double seconds =
        KERNEL_SECONDS * tb_large_launches(kernel) + kernel->flops / FLOPS + kernel->bytes / BYTES_A_SECOND;
    estimate->seconds += seconds / (kernel->every ? kernel->every : 1);
    return TB_OK;
}

/* Then one burst can follow another. */
static bool holds_whole_periods(const TbPlan *plan, int length) {
    for (const TbKernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++)
        if (kernel->every <= TB_LONGEST_BURST && !tb_is_due(kernel->every, length)) return false;
    return true;
}

int tb_burst_length(const TbProgram *program, const TbPlan *plan) {
    if (program->host_env) return 0;
    const TbBufferDesc *rewards = tb_buffer_with_role(program, TB_ROLE_EVAL_REWARD);
    int64_t steps_in_turn = rewards ? program->steps_per_iteration / rewards->shape[0] : 0;
    Estimate estimate = {plan, STEP_SECONDS * (double)steps_in_turn};
    tb_plan_walk(plan, TB_ENTRY_TRAIN, TB_ALL_PHASES, add_launch, &estimate);
    if (estimate.seconds > BRIEF_SECONDS) return 0;
    for (int length = TB_LONGEST_BURST; length > 1; length--)
        if (holds_whole_periods(plan, length)) return length;
    return 0;
}

bool tb_burst_fits(const TbPlan *plan, int length, int64_t done) {
    for (const TbKernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++)
        if (!tb_is_due(kernel->every, done) && done % kernel->every + length >= kernel->every) return false;
    return true;
}
