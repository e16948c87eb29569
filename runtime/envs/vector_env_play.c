/* Plays a buffer's rollout: launches its tasks and steps its environments by turns, and carries the mail between. */
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "fault.h"
#include "program/values.h"
#include "vector_env.h"

/* Environments that one of a buffer's helpers takes at once. */
enum { PIECE_SEATS = 16 };

typedef struct {
    const TbPlay *play;
    const TbEnvShape *shape;
    const TbEnvArrays *arrays;
    TbStagingLayout layout;
    int turn;       /* of the launch that is being prepared */
    uint64_t count; /* of the step before it */
    atomic_bool with_last;
} Turn;

/* Seats count from the vector_env's first, as the arrays do. */
static size_t in_run(const Turn *turn, int seat) {
    return (size_t)turn->play->vector_env->setup.first * (size_t)turn->shape->agents + (size_t)seat;
}

static TbStatus blame(const Turn *turn, int seat, TbFaultCause cause, TbError *error) {
    const TbVectorEnv *vector_env = turn->play->vector_env;
    bool of_next = turn->turn > 0 && (cause == TB_FAULT_NO_ACTION || cause == TB_FAULT_OBSERVATION);
    TbFault fault = {cause, (int)(in_run(turn, seat) / (size_t)turn->shape->agents), seat % turn->shape->agents,
                     turn->count + of_next};
    return tb_fault_explain(vector_env->program, fault, vector_env->activity, error);
}

/* False if a head of a seat that acts has no legal choice. That head, like all of a seat that waits, is left open. */
static bool write_rules(const Turn *turn, TbSighting from, int seat, float *rules) {
    const TbEnvShape *shape = turn->shape;
    bool acts = !shape->turns || from.acts[seat], playable = true;
    *rules++ = acts;
    const bool *legal = from.legal + (size_t)seat * (size_t)(turn->layout.obs - turn->layout.rules - 1);
    for (int head = 0; shape->masks && head < shape->head_count; legal += shape->heads[head++]) {
        bool any = acts && memchr(legal, true, (size_t)shape->heads[head]);
        for (int i = 0; i < shape->heads[head]; i++) *rules++ = any && !legal[i];
        playable &= any || !acts;
    }
    return playable;
}

/* Copies it, and says whether it is finite. Adding one to an exponent of all ones carries into the sign. */
static bool write_observation(const Turn *turn, TbSighting from, int seat, float *obs) {
    typedef uint32_t Words __attribute__((vector_size(16), aligned(4), may_alias));
    size_t bytes = tb_shape_obs_bytes(turn->shape), i = 0;
    memcpy(obs, (const char *)from.obs + bytes * (size_t)seat, bytes);
    if (turn->shape->byte_observations) return true;
    Words carries = {0};
    for (; i + 4 <= bytes / 4; i += 4) carries |= (*(const Words *)(obs + i) & 0x7f800000) + 0x00800000;
    return !((carries[0] | carries[1] | carries[2] | carries[3]) >> 31) && !tb_non_finite(obs + i, bytes / 4 - i);
}

static void write_result(const Turn *turn, int seat, float *result) {
    const TbEnvShape *shape = turn->shape;
    const TbEnvArrays *arrays = turn->arrays;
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

/* Each seat's reward less the mean of the others'. A few are summed as a fused environment's are, to the bit. */
static void write_leads(const Turn *turn, int env) {
    enum { FEW = 16 };
    int agents = turn->shape->agents, first = env * agents;
    const float *rewards = turn->arrays->rewards + first;
    float total = 0;
    for (int other = 0; other < agents; other++) total += rewards[other];
    for (int agent = 0; agent < agents; agent++) {
        float ahead = agents > FEW ? rewards[agent] * (float)agents - total : 0;
        for (int other = 0; other < agents && agents <= FEW; other++) ahead += rewards[agent] - rewards[other];
        float *record = turn->play->mail.inbox + in_run(turn, first + agent) * (size_t)turn->layout.pitch;
        record[turn->layout.rules - 2] = ahead / (float)(agents > 1 ? agents - 1 : 1);
    }
}

/* The kernel reads a whole tile of the last box if any seat needs it, so the first turn leaves none unwritten. */
static TbStatus deliver(Turn *turn, int seat, TbError *error) {
    const TbEnvArrays *arrays = turn->arrays;
    TbStagingLayout layout = turn->layout;
    size_t at = in_run(turn, seat) * (size_t)layout.pitch;
    float *record = turn->play->mail.inbox + at, *last = turn->play->mail.last + at;
    record[0] = (float)turn->turn;
    if (turn->turn > 0) write_result(turn, seat, record + layout.result);
    if (turn->turn > 0 && !isfinite(arrays->rewards[seat])) return blame(turn, seat, TB_FAULT_REWARD, error);
    bool truncated = turn->turn > 0 && arrays->outcomes[seat] == TB_TRUNCATED;
    bool ended = truncated && arrays->over[seat / turn->shape->agents];
    if (ended) write_rules(turn, arrays->last, seat, last + layout.rules);
    if (ended && !write_observation(turn, arrays->last, seat, last + layout.obs))
        return blame(turn, seat, TB_FAULT_FINAL_OBSERVATION, error);
    if (!write_rules(turn, arrays->now, seat, record + layout.rules))
        return blame(turn, seat, TB_FAULT_NO_ACTION, error);
    if (!write_observation(turn, arrays->now, seat, record + layout.obs))
        return blame(turn, seat, TB_FAULT_OBSERVATION, error);
    if (!truncated && turn->turn > 0 && turn->turn < turn->play->kernel->host.steps) return TB_OK;
    if (!ended)
        memcpy(last + layout.rules, record + layout.rules, sizeof(float) * (size_t)(layout.pitch - layout.rules));
    atomic_store_explicit(&turn->with_last, true, memory_order_relaxed);
    return TB_OK;
}

/* Values are clamped in a way that makes NaN 0. */
static void take_action(const Turn *turn, int seat) {
    const TbEnvShape *shape = turn->shape;
    int count = shape->head_count + shape->continuous;
    const float *chosen =
        turn->play->mail.outbox + in_run(turn, seat) * (size_t)turn->layout.out_pitch + turn->layout.action;
    float *action = turn->arrays->actions + (size_t)seat * (size_t)count;
    for (int i = 0; i < count; i++) {
        float most = i < shape->head_count ? (float)(shape->heads[i] - 1) : 1, least = i < shape->head_count ? 0 : -1;
        action[i] = chosen[i] > most ? most : chosen[i] >= least ? chosen[i] : chosen[i] < least ? least : 0;
    }
}

static TbStatus step(const Turn *turn, TbEnvRange range, TbError *error) {
    static pthread_mutex_t alone = PTHREAD_MUTEX_INITIALIZER;
    const TbVectorEnv *vector_env = turn->play->vector_env;
    const TbEnvBackend *backend = vector_env->program->backend;
    TbHostCalls calls = turn->play->kernel->host;
    if (backend->not_thread_safe) pthread_mutex_lock(&alone);
    tb_call_begin(TB_CALL_STEP, vector_env->setup.first + range.first, range.count, turn->count);
    TbStatus status =
        backend->step(vector_env->self, range, (TbEnvKey){vector_env->seed, calls.step_stream, turn->count},
                      (TbEnvKey){vector_env->seed, calls.reset_stream, turn->count}, error);
    tb_call_end();
    if (backend->not_thread_safe) pthread_mutex_unlock(&alone);
    if (status != TB_BAD_INPUT) return status;
    return TB_ERROR(error, status, "at step %" PRIu64 " of %s: %s", turn->count, vector_env->activity, error->message);
}

static TbStatus prepare_range(Turn *turn, TbEnvRange range, TbError *error) {
    int agents = turn->shape->agents, first = range.first * agents, end = first + range.count * agents;
    if (turn->turn > 0) {
        for (int seat = first; seat < end; seat++) take_action(turn, seat);
        TB_TRY(step(turn, range, error));
    }
    for (int seat = first; seat < end; seat++) TB_TRY(deliver(turn, seat, error));
    for (int i = 0; i < range.count && turn->turn > 0 && tb_shape_has_seats(turn->shape); i++)
        write_leads(turn, range.first + i);
    return TB_OK;
}

static TbEnvRange range_of(const TbPlay *play) {
    int agents = play->vector_env->setup.shape->agents;
    return (TbEnvRange){play->share.first_seat / agents - play->vector_env->setup.first, play->share.seats / agents};
}

static int piece_of(const Turn *turn) { return (PIECE_SEATS + turn->shape->agents - 1) / turn->shape->agents; }

static TbStatus prepare_piece(void *context, int index, int thread, TbError *error) {
    (void)thread;
    Turn *turn = context;
    TbEnvRange whole = range_of(turn->play);
    int piece = piece_of(turn), left = whole.count - index * piece;
    return prepare_range(turn, (TbEnvRange){whole.first + index * piece, left < piece ? left : piece}, error);
}

static void prepare_idly(Turn *turn) {
    const TbPlay *play = turn->play;
    size_t pitch = (size_t)turn->layout.pitch, first = (size_t)play->share.first_seat * pitch;
    for (size_t at = first; at < first + (size_t)play->share.seats * pitch; at += pitch) {
        memset(play->mail.inbox + at, 0, sizeof(float) * pitch);
        play->mail.inbox[at] = (float)turn->turn;
        play->mail.inbox[at + (size_t)turn->layout.rules] = 1;
        memcpy(play->mail.last + at, play->mail.inbox + at, sizeof(float) * pitch);
    }
    turn->with_last = true;
}

static TbStatus prepare(Turn *turn, TbError *error) {
    const TbPlay *play = turn->play;
    TbEnvRange range = range_of(play);
    turn->with_last = false;
    if (!play->vector_env->is_open) return prepare_idly(turn), TB_OK;
    if (!play->helpers) return prepare_range(turn, range, error);
    return tb_each_buffer(play->helpers, (range.count + piece_of(turn) - 1) / piece_of(turn), prepare_piece, turn,
                          error);
}

TbStatus tb_vector_env_play(const TbPlay *play, TbError *error) {
    const TbEnvSetup *setup = &play->vector_env->setup;
    Turn turn = {
        .play = play, .shape = setup->shape, .arrays = &setup->arrays, .layout = tb_staging_layout(setup->shape)};
    for (; turn.turn <= play->kernel->host.steps; turn.turn++) {
        TB_TRY(prepare(&turn, error));
        TB_TRY(play->launch(play, turn.with_last, error));
        memcpy(&turn.count, play->mail.outbox + (size_t)play->share.first_seat * (size_t)turn.layout.out_pitch,
               sizeof turn.count);
    }
    return TB_OK;
}

typedef struct {
    TbPlayBuffer *play;
    void *context;
    pthread_mutex_t lock;
    int failed; /* the earliest buffer that has */
    TbStatus status;
    TbError *error;
} Each;

static void play_one(void *context, int buffer, int thread) {
    Each *each = context;
    TbError error;
    TbStatus status = each->play(each->context, buffer, thread, &error);
    if (status == TB_OK) return;
    pthread_mutex_lock(&each->lock);
    if (buffer < each->failed) {
        each->failed = buffer;
        each->status = status;
        *each->error = error;
    }
    pthread_mutex_unlock(&each->lock);
}

TbStatus tb_each_buffer(TbThreadPool *pool, int count, TbPlayBuffer *play, void *context, TbError *error) {
    Each each = {play, context, PTHREAD_MUTEX_INITIALIZER, count, TB_OK, error};
    tb_thread_pool_run(pool, play_one, &each, count);
    return each.status;
}
