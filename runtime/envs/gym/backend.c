/* Divides Gymnasium environments among Python workers, and copies each one's part of the arrays to and from the memory
 * that it shares. runtime/python/tabula_rl/gym/worker.py is the other side, and lists the requests. */
#include <tabula/gym.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/host.h>
#include <tabula/staging.h>

#include "base/watch.h"
#include "python.h"

/* For the environments' own `close`. */
static const double SECONDS_TO_CLOSE = 10;

/* In the order of a worker's memory, where each is [its environments][bytes], from a multiple of ALIGN. */
enum { ACTIONS, OBS, LEGAL, ACTS, REWARDS, OUTCOMES, GAMES, METRICS, LAST_OBS, LAST_LEGAL, LAST_ACTS, ARRAYS };
enum { ALIGN = 64 };

/* Only the pages that a description fills are ever touched. */
enum { DESCRIPTION_BYTES = 1 << 26 };

/* After the arrays of a worker that is recorded. Only the pages that a picture fills are ever touched. */
typedef struct {
    TbPicture picture;
    uint32_t now[TB_MOST_PICTURE_SIDE * TB_MOST_PICTURE_SIDE], last[TB_MOST_PICTURE_SIDE * TB_MOST_PICTURE_SIDE];
} Frames;

typedef struct {
    char *ours;
    size_t bytes; /* of one environment */
} Array;

typedef struct {
    TbPython python;
    TbEnvRange range;
    size_t offsets[ARRAYS + 1];
} Worker;

typedef struct {
    const TbEnvSetup *setup;
    Array arrays[ARRAYS];
    TbPicture picture; /* for a recording */
    int count;
    Worker workers[];
} Crew;

static TbStatus ask_formatted(TbPython *python, TbError *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static TbStatus ask_formatted(TbPython *python, TbError *error, const char *format, ...) {
    char *request = NULL;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&request, format, arguments);
    va_end(arguments);
    if (size < 0) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    tb_python_ask(python, request);
    free(request);
    return TB_OK;
}

/* Only the compiler asks, which has no watchdog at other times. */
static TbStatus await_description(TbPython *python, TbError *error) {
    TbWatched watched;
    tb_watch_join(&watched);
    tb_watchdog_start();
    tb_call_begin(TB_CALL_CREATE, 0, 0, 0);
    TbStatus status = tb_call_result(tb_python_await(python, error));
    tb_watchdog_end();
    tb_watch_leave(&watched);
    return status;
}

TbStatus tb_gym_describe(const TbGym *gym, char **description, TbError *error) {
    TbPython python;
    TB_TRY(tb_python_start(&python, gym->worker, DESCRIPTION_BYTES, error));
    TbStatus status = ask_formatted(&python, error, "[\"describe\", %s, %d]", gym->task, TB_PYTHON_RESERVED);
    if (status == TB_OK) status = await_description(&python, error);
    if (status == TB_OK && !(*description = strdup(python.memory + TB_PYTHON_RESERVED)))
        status = TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    tb_python_dismiss(&python);
    tb_python_end(&python, tb_now() + SECONDS_TO_CLOSE);
    return status;
}

/* Hears every one, so that none is left a reply ahead, and reports the first failure. */
static TbStatus await_all(Worker *first, const Worker *end, TbError *error) {
    TbStatus status = TB_OK;
    TbError later;
    for (Worker *worker = first; worker < end; worker++) {
        TbStatus own = tb_python_await(&worker->python, status == TB_OK ? error : &later);
        if (status == TB_OK) status = own;
    }
    return status;
}

static void list_arrays(Crew *crew) {
    const TbEnvShape *shape = crew->setup->shape;
    const TbEnvArrays *ours = &crew->setup->arrays;
    size_t agents = (size_t)shape->agents, obs = agents * tb_shape_obs_bytes(shape), acts = shape->turns ? agents : 0;
    size_t legal = shape->masks ? agents * (size_t)tb_shape_choices(shape) : 0, floats = agents * sizeof(float);
    Array *arrays = crew->arrays;
    arrays[ACTIONS] = (Array){(char *)ours->actions, floats * (size_t)(shape->head_count + shape->continuous)};
    arrays[OBS] = (Array){ours->now.obs, obs};
    arrays[LEGAL] = (Array){(char *)ours->now.legal, legal};
    arrays[ACTS] = (Array){(char *)ours->now.acts, acts};
    arrays[REWARDS] = (Array){(char *)ours->rewards, floats};
    arrays[OUTCOMES] = (Array){(char *)ours->outcomes, agents};
    arrays[GAMES] = (Array){(char *)ours->games, shape->scores ? sizeof(TbGameStep) : 0};
    arrays[METRICS] = (Array){(char *)ours->metrics, sizeof(float) * (size_t)shape->metric_count};
    arrays[LAST_OBS] = (Array){ours->last.obs, obs};
    arrays[LAST_LEGAL] = (Array){(char *)ours->last.legal, legal};
    arrays[LAST_ACTS] = (Array){(char *)ours->last.acts, acts};
}

static TbStatus hire(Crew *crew, const TbGym *gym, TbEnvRange range, TbError *error) {
    Worker *worker = &crew->workers[crew->count++];
    char offsets[ARRAYS * 24] = "";
    worker->range = range;
    worker->offsets[0] = TB_PYTHON_RESERVED;
    for (int i = 0, used = 0; i < ARRAYS; i++) {
        size_t end = worker->offsets[i] + crew->arrays[i].bytes * (size_t)range.count;
        worker->offsets[i + 1] = (end + ALIGN - 1) / ALIGN * ALIGN;
        used += snprintf(offsets + used, sizeof offsets - (size_t)used, "%s%zu", i ? ", " : "", worker->offsets[i]);
    }
    bool recorded = crew->setup->recording && range.first == 0;
    size_t end = worker->offsets[ARRAYS];
    TB_TRY(tb_python_start(&worker->python, gym->worker, end + (recorded ? sizeof(Frames) : 0), error));
    return ask_formatted(&worker->python, error, "[\"open\", %s, %s, %d, %d, [%s], %zu, %d]", gym->task, gym->built,
                         crew->setup->first + range.first, range.count, offsets, recorded ? end : 0,
                         crew->setup->shape->sees_endings);
}

/* A group has its part of the threads as workers, and at least one. */
TbStatus tb_gym_open(const TbGym *gym, const TbEnvSetup *setup, void **self, TbError *error) {
    Crew *crew = *self = calloc(1, sizeof *crew + sizeof(Worker) * (size_t)(setup->threads + setup->groups));
    if (!crew) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the environments");
    crew->setup = setup;
    list_arrays(crew);
    for (int group = 0; group < setup->groups; group++) {
        int64_t first = setup->cuts[group], end = setup->cuts[group + 1], envs = end - first;
        int64_t threads = end * setup->threads / setup->count - first * setup->threads / setup->count;
        int64_t workers = threads < 1 ? 1 : threads < envs ? threads : envs;
        for (int64_t i = 0; i < workers; i++) {
            int from = (int)(first + envs * i / workers), to = (int)(first + envs * (i + 1) / workers);
            TB_TRY(hire(crew, gym, (TbEnvRange){from, to - from}, error));
        }
    }
    return await_all(crew->workers, crew->workers + crew->count, error);
}

/* Copies between our array and the worker's, in the direction that the array goes. */
static void copy(const Crew *crew, const Worker *worker, int which, TbEnvRange range) {
    Array array = crew->arrays[which];
    if (!array.bytes) return;
    char *ours = array.ours + array.bytes * (size_t)range.first;
    char *its =
        worker->python.memory + worker->offsets[which] + array.bytes * (size_t)(range.first - worker->range.first);
    memcpy(which == ACTIONS ? its : ours, which == ACTIONS ? ours : its, array.bytes * (size_t)range.count);
}

static const Frames *frames_of(const Crew *crew) {
    return (const Frames *)(crew->workers->python.memory + crew->workers->offsets[ARRAYS]);
}

static void show(const Crew *crew, bool is_last) {
    uint32_t *pixels = tb_recording_frame(crew->setup->recording, crew->picture, is_last);
    if (!pixels) return;
    memcpy(pixels, is_last ? frames_of(crew)->last : frames_of(crew)->now,
           sizeof *pixels * (size_t)crew->picture.width * (size_t)crew->picture.height);
    tb_recording_take(crew->setup->recording);
}

TbStatus tb_gym_reset(void *self, TbEnvKey key, TbError *error) {
    Crew *crew = self;
    Worker *end = crew->workers + crew->count;
    char request[96];
    snprintf(request, sizeof request, "[\"reset\", %" PRIu64 ", %" PRIu32 ", %" PRIu64 "]", key.seed, key.stream,
             key.step);
    for (Worker *worker = crew->workers; worker < end; worker++) tb_python_ask(&worker->python, request);
    TB_TRY(await_all(crew->workers, end, error));
    for (const Worker *worker = crew->workers; worker < end; worker++)
        for (int which = OBS; which <= ACTS; which++) copy(crew, worker, which, worker->range);
    if (!crew->setup->recording) return TB_OK;
    crew->picture = frames_of(crew)->picture;
    show(crew, false);
    return TB_OK;
}

static void collect(const Crew *crew, const Worker *worker) {
    const TbEnvShape *shape = crew->setup->shape;
    const TbEnvArrays *ours = &crew->setup->arrays;
    for (int which = OBS; which <= METRICS; which++) copy(crew, worker, which, worker->range);
    for (int env = worker->range.first; env < worker->range.first + worker->range.count; env++) {
        const uint8_t *outcomes = ours->outcomes + (size_t)env * (size_t)shape->agents;
        ours->over[env] = *outcomes != TB_RUNNING;
        ours->episodes[env] = shape->scores ? ours->games[env].over : (float)ours->over[env];
        if (shape->sees_endings ? !ours->over[env] : !memchr(outcomes, TB_TRUNCATED, (size_t)shape->agents)) continue;
        for (int which = LAST_OBS; which <= LAST_ACTS; which++) copy(crew, worker, which, (TbEnvRange){env, 1});
    }
}

/* As is Gymnasium's custom, later episodes go on with the generator that the first reset seeded, so no key is used. */
TbStatus tb_gym_step(void *self, TbEnvRange range, TbEnvKey key, TbEnvKey reset_key, TbError *error) {
    (void)key, (void)reset_key;
    Crew *crew = self;
    Worker *first = crew->workers, *last = crew->workers + crew->count - 1;
    while (first < last && first->range.first < range.first) first++;
    while (last > first && last->range.first >= range.first + range.count) last--;
    if (first->range.first != range.first || last->range.first + last->range.count != range.first + range.count)
        return TB_ERROR(error, TB_BAD_INPUT, "Gymnasium's environments step in whole buffers");
    for (Worker *worker = first; worker <= last; worker++) {
        copy(crew, worker, ACTIONS, worker->range);
        tb_python_ask(&worker->python, "s");
    }
    TB_TRY(await_all(first, last + 1, error));
    for (const Worker *worker = first; worker <= last; worker++) collect(crew, worker);
    if (!crew->setup->recording || range.first > 0) return TB_OK;
    if (crew->setup->arrays.over[0]) show(crew, true);
    show(crew, false);
    return TB_OK;
}

void tb_gym_close(void *self) {
    Crew *crew = self;
    if (!crew) return;
    double deadline = tb_now() + SECONDS_TO_CLOSE;
    for (int i = 0; i < crew->count; i++) tb_python_dismiss(&crew->workers[i].python);
    for (int i = 0; i < crew->count; i++) tb_python_end(&crew->workers[i].python, deadline);
    free(crew);
}
