/* Plays a group's rollout: launches its tasks and steps its environments alternately, and fills the staging buffers. */
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "fault.h"
#include "program/values.h"
#include "vector_env.h"

/* Environments that one of a group's helpers takes at once. */
enum { PIECE_SEATS = 16 };

/* The launch that is being prepared. */
typedef struct {
    const TbPlay *play;
    const TbEnvShape *shape;
    const TbEnvArrays *arrays;
    TbStagingLayout layout;
    int index;      /* in the rollout */
    uint64_t count; /* of the step before it */
    atomic_bool with_final;
} Launch;

/* Seats count from the vector environment's first, as the arrays do. */
static size_t in_run(const Launch *launch, int seat) {
    return (size_t)launch->play->vector_env->setup.first * (size_t)launch->shape->agents + (size_t)seat;
}

static TbStatus blame(const Launch *launch, int seat, TbFaultCause cause, TbError *error) {
    const TbVectorEnv *vector = launch->play->vector_env;
    bool of_next = launch->index > 0 && (cause == TB_FAULT_NO_ACTION || cause == TB_FAULT_OBSERVATION);
    TbFault fault = {cause, (int)(in_run(launch, seat) / (size_t)launch->shape->agents), seat % launch->shape->agents,
                     launch->count + of_next};
    return tb_fault_explain(vector->program, fault, vector->activity, error);
}

/* False if a head of a seat that acts has no legal choice. That head, like all of a seat that waits, is left open. */
static bool write_rules(const Launch *launch, TbSighting from, int seat, float *rules) {
    const TbEnvShape *shape = launch->shape;
    bool acts = !shape->turns || from.acts[seat], playable = true;
    *rules++ = acts;
    const bool *legal = from.legal + (size_t)seat * (size_t)(launch->layout.obs - launch->layout.rules - 1);
    for (int head = 0; shape->masks && head < shape->head_count; legal += shape->heads[head++]) {
        bool any = acts && memchr(legal, true, (size_t)shape->heads[head]);
        for (int i = 0; i < shape->heads[head]; i++) *rules++ = any && !legal[i];
        playable &= any || !acts;
    }
    return playable;
}

/* Copies it, and says whether it is finite. Adding one to an exponent of all ones carries into the sign. */
static bool write_observation(const Launch *launch, TbSighting from, int seat, float *obs) {
    typedef uint32_t Words __attribute__((vector_size(16), aligned(4), may_alias));
    size_t bytes = tb_shape_obs_bytes(launch->shape), i = 0;
    memcpy(obs, (const char *)from.obs + bytes * (size_t)seat, bytes);
    if (launch->shape->byte_observations) return true;
    Words carries = {0};
    for (; i + 4 <= bytes / 4; i += 4) carries |= (*(const Words *)(obs + i) & 0x7f800000) + 0x00800000;
    return !((carries[0] | carries[1] | carries[2] | carries[3]) >> 31) && !tb_non_finite(obs + i, bytes / 4 - i);
}

static void write_result(const Launch *launch, int seat, float *result) {
    const TbEnvShape *shape = launch->shape;
    const TbEnvArrays *arrays = launch->arrays;
    int env = seat / shape->agents;
    float episodes = arrays->episodes[env];
    *result++ = arrays->rewards[seat];
    *result++ = arrays->outcomes[seat] == TB_TERMINATED;
    *result++ = arrays->outcomes[seat] == TB_TRUNCATED;
    for (int i = 0; i < shape->metric_count; i++)
        *result++ = episodes > 0 ? arrays->metrics[(size_t)env * (size_t)shape->metric_count + (size_t)i] : 0;
    if (shape->scores) {
        *result++ = arrays->games[env].score;
        *result++ = arrays->games[env].over;
    }
    *result = arrays->over[env];
    result[tb_shape_has_seats(shape) ? 2 : 0] = episodes;
}

/* Each seat's reward less the mean of the others'. They are summed as a fused environment's are, to the bit. */
static void write_leads(const Launch *launch, int env) {
    enum { FEW = 16 };
    int agents = launch->shape->agents, first = env * agents;
    const float *rewards = launch->arrays->rewards + first;
    float total = 0;
    for (int other = 0; other < agents; other++) total += rewards[other];
    for (int agent = 0; agent < agents; agent++) {
        float ahead = agents > FEW ? rewards[agent] * (float)agents - total : 0;
        for (int other = 0; other < agents && agents <= FEW; other++) ahead += rewards[agent] - rewards[other];
        float *record = launch->play->staging.obs + in_run(launch, first + agent) * (size_t)launch->layout.pitch;
        record[launch->layout.rules - 2] = ahead / (float)(agents > 1 ? agents - 1 : 1);
    }
}

/* The kernel reads a whole tile of the final observations if any seat needs it, so the first launch leaves none
 * unwritten. A seat may look at those of its whole environment. */
static TbStatus deliver(Launch *launch, int seat, bool seen, TbError *error) {
    const TbEnvArrays *arrays = launch->arrays;
    TbStagingLayout layout = launch->layout;
    size_t at = in_run(launch, seat) * (size_t)layout.pitch;
    float *record = launch->play->staging.obs + at, *final = launch->play->staging.final_obs + at;
    record[0] = (float)launch->index;
    if (launch->index > 0) write_result(launch, seat, record + layout.result);
    if (launch->index > 0 && !isfinite(arrays->rewards[seat])) return blame(launch, seat, TB_FAULT_REWARD, error);
    bool truncated = launch->index > 0 && arrays->outcomes[seat] == TB_TRUNCATED;
    bool ended = seen && arrays->over[seat / launch->shape->agents];
    if (ended) write_rules(launch, arrays->last, seat, final + layout.rules);
    if (ended && !write_observation(launch, arrays->last, seat, final + layout.obs) && truncated)
        return blame(launch, seat, TB_FAULT_FINAL_OBSERVATION, error);
    if (!write_rules(launch, arrays->now, seat, record + layout.rules))
        return blame(launch, seat, TB_FAULT_NO_ACTION, error);
    if (!write_observation(launch, arrays->now, seat, record + layout.obs))
        return blame(launch, seat, TB_FAULT_OBSERVATION, error);
    if (!seen && launch->index > 0 && launch->index < launch->play->kernel->host.steps) return TB_OK;
    if (!ended)
        memcpy(final + layout.rules, record + layout.rules, sizeof(float) * (size_t)(layout.pitch - layout.rules));
    atomic_store_explicit(&launch->with_final, true, memory_order_relaxed);
    return TB_OK;
}

void tb_set_action(const TbEnvSetup *setup, size_t seat, const float *chosen) {
    const TbEnvShape *shape = setup->shape;
    int count = shape->head_count + shape->continuous;
    float *action = setup->arrays.actions + seat * (size_t)count;
    for (int i = 0; i < count; i++) {
        float most = i < shape->head_count ? (float)(shape->heads[i] - 1) : 1, least = i < shape->head_count ? 0 : -1;
        action[i] = chosen[i] > most ? most : chosen[i] >= least ? chosen[i] : chosen[i] < least ? least : 0;
    }
}

static void take_action(const Launch *launch, int seat) {
    const float *row = launch->play->staging.actions + in_run(launch, seat) * (size_t)launch->layout.out_pitch;
    tb_set_action(&launch->play->vector_env->setup, (size_t)seat, row + launch->layout.action);
}

/* The first launch has no step before it. The environments only look again, as a fused rollout's do. */
static TbStatus call_backend(const Launch *launch, TbEnvRange range, TbError *error) {
    const TbVectorEnv *vector = launch->play->vector_env;
    TbHostCalls calls = launch->play->kernel->host;
    if (launch->index == 0) return vector->program->backend->look(vector->self, range), TB_OK;
    return vector->program->backend->step(vector->self, range,
                                          (TbEnvKey){vector->seed, calls.step_stream, launch->count},
                                          (TbEnvKey){vector->seed, calls.reset_stream, launch->count}, error);
}

static TbStatus step(const Launch *launch, TbEnvRange range, TbError *error) {
    static pthread_mutex_t alone = PTHREAD_MUTEX_INITIALIZER;
    const TbVectorEnv *vector = launch->play->vector_env;
    const TbEnvBackend *backend = vector->program->backend;
    if (backend->not_thread_safe) pthread_mutex_lock(&alone);
    tb_call_begin(TB_CALL_STEP, vector->setup.first + range.first, range.count, launch->count);
    TbStatus status = call_backend(launch, range, error);
    tb_call_end();
    if (backend->not_thread_safe) pthread_mutex_unlock(&alone);
    if (status != TB_BAD_INPUT) return status;
    return TB_ERROR(error, status, "at step %" PRIu64 " of %s: %s", launch->count, vector->activity, error->message);
}

static bool shows_an_ending(const Launch *launch, int first_seat) {
    for (int seat = first_seat; seat < first_seat + launch->shape->agents; seat++) {
        int outcome = launch->arrays->outcomes[seat];
        if (outcome == TB_TRUNCATED || (launch->shape->sees_endings && outcome != TB_RUNNING)) return true;
    }
    return false;
}

static TbStatus prepare_range(Launch *launch, TbEnvRange range, TbError *error) {
    int agents = launch->shape->agents, first = range.first * agents, end = first + range.count * agents;
    for (int seat = first; launch->index > 0 && seat < end; seat++) take_action(launch, seat);
    if (launch->index > 0 || launch->play->vector_env->program->env_input_count) TB_TRY(step(launch, range, error));
    for (; first < end; first += agents) {
        bool seen = launch->index > 0 && shows_an_ending(launch, first);
        for (int seat = first; seat < first + agents; seat++) TB_TRY(deliver(launch, seat, seen, error));
    }
    for (int i = 0; i < range.count && launch->index > 0 && tb_shape_has_seats(launch->shape); i++)
        write_leads(launch, range.first + i);
    return TB_OK;
}

static TbEnvRange range_of(const TbPlay *play) {
    int agents = play->vector_env->setup.shape->agents;
    return (TbEnvRange){play->range.first_seat / agents - play->vector_env->setup.first, play->range.seats / agents};
}

static int piece_of(const Launch *launch) { return (PIECE_SEATS + launch->shape->agents - 1) / launch->shape->agents; }

static TbStatus prepare_piece(void *context, int index, int thread, TbError *error) {
    (void)thread;
    Launch *launch = context;
    TbEnvRange whole = range_of(launch->play);
    int piece = piece_of(launch), left = whole.count - index * piece;
    return prepare_range(launch, (TbEnvRange){whole.first + index * piece, left < piece ? left : piece}, error);
}

static void prepare_idly(Launch *launch) {
    const TbPlay *play = launch->play;
    size_t pitch = (size_t)launch->layout.pitch, first = (size_t)play->range.first_seat * pitch;
    for (size_t at = first; at < first + (size_t)play->range.seats * pitch; at += pitch) {
        memset(play->staging.obs + at, 0, sizeof(float) * pitch);
        play->staging.obs[at] = (float)launch->index;
        play->staging.obs[at + (size_t)launch->layout.rules] = 1;
        memcpy(play->staging.final_obs + at, play->staging.obs + at, sizeof(float) * pitch);
    }
    launch->with_final = true;
}

static TbStatus prepare(Launch *launch, TbError *error) {
    const TbPlay *play = launch->play;
    TbEnvRange range = range_of(play);
    launch->with_final = false;
    if (!play->vector_env->is_open) return prepare_idly(launch), TB_OK;
    if (!play->helpers) return prepare_range(launch, range, error);
    return tb_each_group(play->helpers, (range.count + piece_of(launch) - 1) / piece_of(launch), prepare_piece, launch,
                         error);
}

TbStatus tb_vector_env_play(const TbPlay *play, TbError *error) {
    const TbEnvSetup *setup = &play->vector_env->setup;
    Launch launch = {
        .play = play, .shape = setup->shape, .arrays = &setup->arrays, .layout = tb_staging_layout(setup->shape)};
    for (; launch.index <= play->kernel->host.steps; launch.index++) {
        TB_TRY(prepare(&launch, error));
        TB_TRY(play->launch(play, launch.with_final, error));
        memcpy(&launch.count, play->staging.actions + (size_t)play->range.first_seat * (size_t)launch.layout.out_pitch,
               sizeof launch.count);
    }
    return TB_OK;
}

typedef struct {
    TbPlayGroup *play;
    void *context;
    pthread_mutex_t lock;
    int failed; /* the earliest group that has */
    TbStatus status;
    TbError *error;
} Each;

static void play_one(void *context, int group, int thread) {
    Each *each = context;
    TbError error;
    TbStatus status = each->play(each->context, group, thread, &error);
    if (status == TB_OK) return;
    pthread_mutex_lock(&each->lock);
    if (group < each->failed) {
        each->failed = group;
        each->status = status;
        *each->error = error;
    }
    pthread_mutex_unlock(&each->lock);
}

TbStatus tb_each_group(TbThreadPool *pool, int count, TbPlayGroup *play, void *context, TbError *error) {
    Each each = {play, context, PTHREAD_MUTEX_INITIALIZER, count, TB_OK, error};
    tb_thread_pool_run(pool, play_one, &each, count);
    return each.status;
}
