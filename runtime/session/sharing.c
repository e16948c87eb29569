/* Ranks never exchange parameters: each applies the same update to its own copy. These checks keep that honest. */
#include "sharing.h"

#include <stdio.h>

#include <tabula/cache.h>
#include <tabula/kernels/cc.h>
#include <tabula/plan.h>
#include <tabula/ranks.h>

static const double MOST_REPEATED = 0.25;

static uint64_t identify_build(const TbSession *session) {
    const TbProgram *program = session->program;
    TbKey key = {0};
    for (int i = 0; i < program->cuda_file_count; i++) tb_key_add_text(&key, program->cuda_files[i].text);
    if (program->cpu_recipe) tb_key_add_text(&key, program->cpu_recipe->files[0].text);
    tb_key_add(&key, &program->shared_bytes, sizeof program->shared_bytes);
    return key.low;
}

static uint64_t identify_device(const TbSession *session) {
    const TbPlan *plan = session->plan;
    TbKey key = {0};
    int64_t facts[] = {plan - session->program->plans, plan->precision};
    tb_key_add(&key, facts, sizeof facts);
    if (plan->processor == TB_CPU) tb_key_add_text(&key, session->program->cpu_features);
    return key.low;
}

static uint64_t identify_inputs(const TbSession *session) {
    const TbInputs *inputs = &session->inputs;
    TbKey key = {0};
    int64_t facts[] = {inputs->seed, inputs->iterations, session->warmup};
    tb_key_add(&key, facts, sizeof facts);
    tb_key_add(&key, inputs->settings, sizeof(double) * (size_t)session->program->setting_count);
    return key.low;
}

TbStatus tb_check_sharing(const TbSession *session, TbError *error) {
    int built_for = session->plan->ranks, count = tb_rank().count;
    if (count > 1 && !tb_ranks_match(identify_build(session)))
        return TB_ERROR(error, TB_BAD_INPUT, "the ranks run different programs; give them all one binary");
    if (count > 1 && !tb_ranks_match(identify_device(session)))
        return TB_ERROR(error, TB_BAD_INPUT,
                        "the ranks have different kinds of device, so their weights would drift apart; give them one "
                        "--device, and one binary from `tabula build --cpu LEVEL`");
    if (count > 1 && !tb_ranks_match(identify_inputs(session)))
        return TB_ERROR(error, TB_BAD_INPUT, "the ranks have different seeds, steps, warmups or settings");
    if (built_for > 1 && built_for != count)
        return TB_ERROR(
            error, TB_BAD_INPUT,
            "this binary was built to train on %d GPUs, not %d; without --ranks, one is built for any number",
            built_for, count);
    return TB_OK;
}

TbStatus tb_gather_state(const TbProgram *program, char *state, TbError *error) {
    if (tb_rank().count == 1) return TB_OK;
    TB_EACH_BUFFER(buffer, program)
        if (buffer->kind == TB_STATE && buffer->per_env) tb_ranks_gather(state + buffer->offset, buffer->bytes);
    if (tb_ranks_match(tb_state_hash(program, state))) return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "the ranks' weights have drifted apart, so their devices must differ");
}

void tb_mention_repeated_work(const TbSession *session) {
    const TbPlan *plan = session->plan;
    double repeated = 0, all = 0;
    for (int i = 0; i < plan->kernel_count && tb_rank().count > 1; i++) {
        const TbKernel *kernel = &plan->kernels[i];
        double flops = kernel->flops * (double)tb_plan_launches(plan, TB_ENTRY_TRAIN, i);
        all += flops;
        repeated += kernel->ranges > 0 && !tb_is_divided(kernel) ? flops : 0;
    }
    if (repeated > MOST_REPEATED * all)
        fprintf(stderr, "tabula: %.0f%% of the arithmetic has too few tiles for %d ranks, so each does all of it%s\n",
                100 * repeated / all, tb_rank().count,
                plan->processor == TB_CUDA && plan->ranks <= 1 ? "; build with --ranks to plan for them" : "");
}
