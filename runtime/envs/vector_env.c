/* Divides environments on the host into groups, and creates them. vector_env_play.c steps them. */
#include "vector_env.h"

#include <stdlib.h>

#include <tabula/plan.h>
#include <tabula/ranks.h>

/* Each rank's range of the seats begins a new task. */
static int first_seat_of(const TbKernel *kernel, int seats, int task) {
    int ranges = kernel->ranges > 1 ? kernel->ranges : 1, each = kernel->tasks / ranges;
    return task / each * (seats / ranges) + task % each * kernel->rows_per_task;
}

static int task_at(const TbKernel *kernel, int seats, int seat) {
    int ranges = kernel->ranges > 1 ? kernel->ranges : 1, each = seats / ranges;
    return seat / each * (kernel->tasks / ranges) + seat % each / kernel->rows_per_task;
}

typedef struct {
    const TbPlan *plan;
    TbLaunchList list;
} Rollouts;

/* The next kernel that steps the environments, from launch `*next` on; or NULL. */
static const TbKernel *next_rollout(Rollouts rollouts, int *next) {
    while (*next < rollouts.list.count) {
        int index = rollouts.list.launches[(*next)++].kernel;
        if (index >= 0 && rollouts.plan->kernels[index].host.steps) return &rollouts.plan->kernels[index];
    }
    return NULL;
}

static bool can_cut(const TbVectorEnv *vector, Rollouts rollouts, int env) {
    int seat = (vector->setup.first + env) * vector->program->agents, next = 0;
    for (const TbKernel *kernel = NULL; (kernel = next_rollout(rollouts, &next));)
        if (first_seat_of(kernel, vector->seats, task_at(kernel, vector->seats, seat)) != seat) return false;
    return true;
}

TbStatus tb_vector_env_plan(TbVectorEnv *vector, const TbProgram *program, const TbPlan *plan, TbEntry entry,
                            int groups, int threads, TbError *error) {
    Rollouts rollouts = {plan, plan->entries[entry]};
    TbRank rank = entry == TB_ENTRY_TRAIN ? tb_rank() : (TbRank){.count = 1};
    int seats = (int)tb_buffer_with_role(program, TB_ROLE_STAGED_OBS)->shape[0],
        count = seats / program->agents / rank.count;
    if (program->host_env->is_indivisible) groups = threads = 1;
    int *cuts = calloc((size_t)count + 1, sizeof *cuts), made = 0, next = 0;
    *vector = (TbVectorEnv){.program = program,
                            .activity = entry == TB_ENTRY_TRAIN ? "the run" : "the evaluation",
                            .setup = {.shape = program->host_env,
                                      .first = count * rank.index,
                                      .count = count,
                                      .threads = threads,
                                      .cuts = cuts},
                            .seats = seats};
    if (!cuts) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    if (rank.count > 1 && program->host_env->is_indivisible)
        return TB_ERROR(error, TB_BAD_INPUT,
                        "this vector environment may draw from one generator, so ranks cannot divide it; use 1, or "
                        "name one environment of it with gym:");
    for (const TbKernel *kernel = NULL; (kernel = next_rollout(rollouts, &next));)
        if (rank.count > 1 && !tb_is_divided(kernel))
            return TB_ERROR(error, TB_BAD_INPUT,
                            "these environments on the host are too few for %d ranks; use up to %d", rank.count,
                            kernel->ranges);
    for (int env = 1; env < count; env++)
        if ((!groups || (int64_t)env * groups >= (int64_t)count * (made + 1)) && can_cut(vector, rollouts, env))
            cuts[++made] = env;
    cuts[++made] = count;
    vector->setup.groups = made;
    return TB_OK;
}

void tb_env_arrays_make(TbEnvSetup *setup, TbMakeArray *make, void *context) {
    const TbEnvShape *shape = setup->shape;
    TbEnvArrays *arrays = &setup->arrays;
    size_t envs = (size_t)setup->count, agents = (size_t)shape->agents, seats = envs * agents;
    size_t actions = (size_t)shape->head_count + (size_t)shape->continuous;
    arrays->actions = make(context, "the actions", seats, actions, sizeof(float));
    for (int i = 0; i < 2; i++) {
        TbSighting *sighting = i ? &arrays->last : &arrays->now;
        sighting->obs = make(context, "the observation", seats, (size_t)shape->obs_size,
                             shape->byte_observations ? 1 : sizeof(float));
        sighting->acts = make(context, "the turns", envs, agents, sizeof(bool));
        sighting->legal =
            make(context, "the mask", seats, shape->masks ? (size_t)tb_shape_choices(shape) : 0, sizeof(bool));
    }
    arrays->rewards = make(context, "the rewards", envs, agents, sizeof(float));
    arrays->outcomes = make(context, "the outcomes", envs, agents, 1);
    arrays->games = make(context, "the scores", envs, 1, sizeof(TbGameStep));
    arrays->over = make(context, "the endings", envs, 1, sizeof(bool));
    arrays->episodes = make(context, "the counts of episodes", envs, 1, sizeof(float));
    arrays->metrics = make(context, "the metrics", envs, (size_t)shape->metric_count, sizeof(float));
}

/* With no memory yet, it only counts. */
static void *next_array(void *context, const char *name, size_t calls, size_t each, size_t element) {
    (void)name;
    TbVectorEnv *vector = context;
    char *array = vector->memory ? vector->memory + vector->bytes : NULL;
    vector->bytes += (calls * each * element + TB_ALIGN - 1) / TB_ALIGN * TB_ALIGN;
    return array;
}

static size_t place_arrays(TbVectorEnv *vector) {
    vector->bytes = 0;
    tb_env_arrays_make(&vector->setup, next_array, vector);
    return vector->bytes;
}

TbStatus tb_vector_env_open(TbVectorEnv *vector, TbError *error) {
    vector->memory = calloc(1, place_arrays(vector));
    if (!vector->memory) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the environments");
    place_arrays(vector);
    vector->is_open = true;
    tb_vector_env_call(vector, TB_CALL_CREATE);
    return tb_call_result(vector->program->backend->open(&vector->setup, &vector->self, error));
}

TbStatus tb_vector_env_begin(TbVectorEnv *vector, TbEntry entry, uint64_t step, TbError *error) {
    tb_vector_env_close(vector);
    TB_TRY(tb_vector_env_open(vector, error));
    TbEnvKey key = {vector->seed, vector->setup.shape->start_streams[entry], step};
    tb_vector_env_call(vector, TB_CALL_RESET);
    return tb_call_result(vector->program->backend->reset(vector->self, key, error));
}

void tb_vector_env_close(TbVectorEnv *vector) {
    if (vector->is_open) {
        tb_vector_env_call(vector, TB_CALL_CLOSE);
        vector->program->backend->close(vector->self);
        tb_call_end();
    }
    free(vector->memory);
    vector->self = vector->memory = NULL;
    vector->is_open = false;
}

void tb_vector_env_free(TbVectorEnv *vector) {
    tb_vector_env_close(vector);
    free((void *)vector->setup.cuts);
    vector->setup.cuts = NULL;
}

TbGroupRange tb_group_range(const TbVectorEnv *vector, const TbKernel *kernel, int group) {
    const TbEnvSetup *setup = &vector->setup;
    int first = (setup->first + setup->cuts[group]) * setup->shape->agents;
    int end = (setup->first + setup->cuts[group + 1]) * setup->shape->agents;
    int first_task = task_at(kernel, vector->seats, first);
    return (TbGroupRange){first_task, task_at(kernel, vector->seats, end) - first_task, first, end - first};
}

int tb_groups_for(const TbVectorEnv *vector, int64_t seats) {
    const TbEnvSetup *setup = &vector->setup;
    int count = 0;
    while (count < setup->groups && (seats < 0 || (int64_t)setup->cuts[count] * setup->shape->agents < seats)) count++;
    return count;
}

int64_t tb_seats_of_groups_for(const TbVectorEnv *vector, int64_t seats) {
    return (int64_t)vector->setup.cuts[tb_groups_for(vector, seats)] * vector->setup.shape->agents;
}
