/* Divides environments on the host into buffers, and creates them. vector_env_play.c steps them. */
#include "vector_env.h"

#include <stdlib.h>

#include <tabula/plan.h>
#include <tabula/ranks.h>

/* A share of the seats begins a new task. */
static int first_seat_of(const TbKernel *kernel, int seats, int task) {
    int shares = kernel->ranges > 1 ? kernel->ranges : 1, each = kernel->tasks / shares;
    return task / each * (seats / shares) + task % each * kernel->rows_per_task;
}

static int task_at(const TbKernel *kernel, int seats, int seat) {
    int shares = kernel->ranges > 1 ? kernel->ranges : 1, each = seats / shares;
    return seat / each * (kernel->tasks / shares) + seat % each / kernel->rows_per_task;
}

typedef struct {
    const TbPlan *plan;
    TbLaunchList schedule;
} Rollouts;

/* The next kernel that steps the environments, from launch `*next` on; or NULL. */
static const TbKernel *next_rollout(Rollouts rollouts, int *next) {
    while (*next < rollouts.schedule.count) {
        int index = rollouts.schedule.launches[(*next)++].kernel;
        if (index >= 0 && rollouts.plan->kernels[index].host.steps) return &rollouts.plan->kernels[index];
    }
    return NULL;
}

static bool can_cut(const TbVectorEnv *vector_env, Rollouts rollouts, int env) {
    int seat = (vector_env->setup.first + env) * vector_env->program->agents, next = 0;
    for (const TbKernel *kernel = NULL; (kernel = next_rollout(rollouts, &next));)
        if (first_seat_of(kernel, vector_env->seats, task_at(kernel, vector_env->seats, seat)) != seat) return false;
    return true;
}

TbStatus tb_vector_env_plan(TbVectorEnv *vector_env, const TbProgram *program, const TbPlan *plan, TbEntry entry,
                            int buffers, int threads, TbError *error) {
    Rollouts rollouts = {plan, plan->entries[entry]};
    TbRank rank = entry == TB_ENTRY_TRAIN ? tb_rank() : (TbRank){.count = 1};
    int seats = (int)tb_buffer_with_role(program, TB_ROLE_STAGED_OBS)->shape[0],
        count = seats / program->agents / rank.count;
    int *cuts = calloc((size_t)count + 1, sizeof *cuts), made = 0, next = 0;
    *vector_env = (TbVectorEnv){.program = program,
                                .activity = entry == TB_ENTRY_TRAIN ? "the run" : "the evaluation",
                                .setup = {.shape = program->host_env,
                                          .first = count * rank.index,
                                          .count = count,
                                          .threads = threads,
                                          .cuts = cuts},
                                .seats = seats};
    if (!cuts) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (const TbKernel *kernel = NULL; (kernel = next_rollout(rollouts, &next));)
        if (rank.count > 1 && !tb_is_divided(kernel))
            return TB_ERROR(error, TB_BAD_INPUT,
                            "these environments on the host are too few for %d ranks; use up to %d", rank.count,
                            kernel->ranges);
    for (int env = 1; env < count; env++)
        if ((!buffers || (int64_t)env * buffers >= (int64_t)count * (made + 1)) && can_cut(vector_env, rollouts, env))
            cuts[++made] = env;
    cuts[++made] = count;
    vector_env->setup.buffers = made;
    return TB_OK;
}

/* With no memory yet, it only counts. */
static size_t place_arrays(TbEnvSetup *setup, char *memory) {
    const TbEnvShape *shape = setup->shape;
    TbEnvArrays *arrays = &setup->arrays;
    size_t envs = (size_t)setup->count, seats = envs * (size_t)shape->agents, used = 0;
#define PLACE(array, bytes) \
    ((array) = memory ? (void *)(memory + used) : NULL, used += ((bytes) + TB_ALIGN - 1) / TB_ALIGN * TB_ALIGN)
    PLACE(arrays->actions, seats * sizeof(float) * (size_t)(shape->head_count + shape->continuous));
    for (int i = 0; i < 2; i++) {
        TbSighting *sighting = i ? &arrays->last : &arrays->now;
        PLACE(sighting->obs, seats * tb_shape_obs_bytes(shape));
        PLACE(sighting->acts, seats);
        PLACE(sighting->legal, shape->masks ? seats * (size_t)tb_shape_choices(shape) : 0);
    }
    PLACE(arrays->rewards, seats * sizeof(float));
    PLACE(arrays->outcomes, seats);
    PLACE(arrays->games, shape->scores ? envs * sizeof(TbGameStep) : 0);
    PLACE(arrays->over, envs);
    PLACE(arrays->episodes, envs * sizeof(float));
    PLACE(arrays->metrics, envs * sizeof(float) * (size_t)shape->metric_count);
#undef PLACE
    return used;
}

TbStatus tb_vector_env_open(TbVectorEnv *vector_env, TbError *error) {
    vector_env->memory = calloc(1, place_arrays(&vector_env->setup, NULL));
    if (!vector_env->memory) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the environments");
    place_arrays(&vector_env->setup, vector_env->memory);
    vector_env->is_open = true;
    tb_vector_env_call(vector_env, TB_CALL_CREATE);
    return tb_call_result(vector_env->program->backend->open(&vector_env->setup, &vector_env->self, error));
}

TbStatus tb_vector_env_begin(TbVectorEnv *vector_env, TbEntry entry, uint64_t step, TbError *error) {
    tb_vector_env_close(vector_env);
    TB_TRY(tb_vector_env_open(vector_env, error));
    TbEnvKey key = {vector_env->seed, vector_env->setup.shape->start_streams[entry], step};
    tb_vector_env_call(vector_env, TB_CALL_RESET);
    return tb_call_result(vector_env->program->backend->reset(vector_env->self, key, error));
}

void tb_vector_env_close(TbVectorEnv *vector_env) {
    if (vector_env->is_open) {
        tb_vector_env_call(vector_env, TB_CALL_CLOSE);
        vector_env->program->backend->close(vector_env->self);
        tb_call_end();
    }
    free(vector_env->memory);
    vector_env->self = vector_env->memory = NULL;
    vector_env->is_open = false;
}

void tb_vector_env_free(TbVectorEnv *vector_env) {
    tb_vector_env_close(vector_env);
    free((void *)vector_env->setup.cuts);
    vector_env->setup.cuts = NULL;
}

TbShare tb_buffer_share(const TbVectorEnv *vector_env, const TbKernel *kernel, int buffer) {
    const TbEnvSetup *setup = &vector_env->setup;
    int first = (setup->first + setup->cuts[buffer]) * setup->shape->agents;
    int end = (setup->first + setup->cuts[buffer + 1]) * setup->shape->agents;
    int first_task = task_at(kernel, vector_env->seats, first);
    return (TbShare){first_task, task_at(kernel, vector_env->seats, end) - first_task, first, end - first};
}

int tb_buffers_for(const TbVectorEnv *vector_env, int64_t seats) {
    const TbEnvSetup *setup = &vector_env->setup;
    int count = 0;
    while (count < setup->buffers && (seats < 0 || (int64_t)setup->cuts[count] * setup->shape->agents < seats)) count++;
    return count;
}

int64_t tb_seats_of_buffers_for(const TbVectorEnv *vector_env, int64_t seats) {
    return (int64_t)vector_env->setup.cuts[tb_buffers_for(vector_env, seats)] * vector_env->setup.shape->agents;
}
