/* Steps a backend for another program, which has loaded it as a shared library. <tabula/main.h> has the contract. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/main.h>

#include "vector_env.h"

enum { START_STREAM = 1, STEP_STREAM, RESET_STREAM };

struct TbEnvLibrary {
    const TbEnvBackend *backend;
    TbEnvShape shape;
    TbEnvSetup setup;
    TbCallersArrays callers;
    int cuts[2];
    int *waiting, waiting_count; /* in order, those whose next step only shows their new episode */
    bool waits, is_open;
    void *self;
    uint64_t seed, step;
    TbError error;
};

TbEnvLibrary *tb_env_library_open(const TbEnvShape *shape, const TbEnvBackend *backend, int count, bool waits,
                                  const TbCallersArrays *callers) {
    size_t envs = (size_t)count;
    TbEnvLibrary *library = calloc(1, sizeof *library + (envs + 1) * sizeof(int) + envs * (sizeof(float) + 4));
    if (!library) return NULL;
    *library = (TbEnvLibrary){backend, *shape, .callers = *callers, .cuts = {0, count}, .waits = waits};
    library->shape.sees_endings = true;
    library->waiting = (int *)(library + 1);
    float *episodes = (float *)(library->waiting + envs + 1);
    bool *flags = (bool *)(episodes + envs);
    TbEnvArrays arrays = {.actions = callers->actions,
                          .now = {callers->obs, flags, callers->legal},
                          .last = {callers->last_obs, flags + envs, callers->last_legal},
                          .rewards = callers->rewards,
                          .over = flags + 2 * envs,
                          .outcomes = (uint8_t *)flags + 3 * envs,
                          .episodes = episodes,
                          .metrics = callers->metrics};
    library->setup = (TbEnvSetup){&library->shape, arrays, 0, count, 1, library->cuts, 1, .recording = NULL};
    return library;
}

const char *tb_env_library_reset(TbEnvLibrary *library, uint64_t seed) {
    const TbEnvBackend *backend = library->backend;
    if (library->is_open) backend->close(library->self);
    library->is_open = true;
    library->seed = seed;
    library->step = 0;
    library->waiting_count = 0;
    memset(library->setup.arrays.outcomes, TB_RUNNING, (size_t)library->setup.count);
    TbStatus status = backend->open(&library->setup, &library->self, &library->error);
    if (status == TB_OK) status = backend->reset(library->self, (TbEnvKey){seed, START_STREAM, 0}, &library->error);
    return status == TB_OK ? NULL : library->error.message;
}

static bool is_waiting(const TbEnvLibrary *library, int env) {
    return library->waits && library->setup.arrays.outcomes[env] != TB_RUNNING;
}

static TbStatus check_actions(TbEnvLibrary *library) {
    const TbEnvShape *shape = &library->shape;
    int width = shape->head_count + shape->continuous, count = library->setup.count;
    for (int i = 0; i < width; i++) {
        bool is_head = i < shape->head_count;
        float *action = library->callers.actions + i, end = is_head ? (float)shape->heads[i] : 0;
        for (int env = 0; env < count; env++, action += width) {
            float value = *action;
            if (is_head ? value >= 0 && value < end && value == (float)(int)value : !isnan(value)) {
                if (!is_head) *action = value < -1 ? -1 : value > 1 ? 1 : value;
            } else if (!is_waiting(library, env)) {
                return TB_ERROR(&library->error, TB_BAD_INPUT, "the action %g of environment %d is not in its space",
                                (double)value, env);
            }
        }
    }
    return TB_OK;
}

static void swap_rows(void *a, void *b, int row, size_t bytes) {
    char *first = (char *)a + bytes * (size_t)row, *second = (char *)b + bytes * (size_t)row, kept[256];
    for (size_t at = 0; at < bytes; at += sizeof kept) {
        size_t size = bytes - at < sizeof kept ? bytes - at : sizeof kept;
        memmove(kept, first + at, size);
        memmove(first + at, second + at, size);
        memmove(second + at, kept, size);
    }
}

/* The backend has already begun the next episode, whose first state waits in the place of this one's last. */
static void swap_states(const TbEnvLibrary *library, int env) {
    const TbCallersArrays *callers = &library->callers;
    swap_rows(callers->obs, callers->last_obs, env, tb_shape_obs_bytes(&library->shape));
    if (library->shape.masks)
        swap_rows(callers->legal, callers->last_legal, env, (size_t)tb_shape_choices(&library->shape));
}

static TbStatus step(TbEnvLibrary *library) {
    TB_TRY(check_actions(library));
    uint8_t *outcomes = library->setup.arrays.outcomes;
    int count = library->setup.count;
    TbEnvKey key = {library->seed, STEP_STREAM, library->step}, reset_key = {key.seed, RESET_STREAM, library->step++};
    int *waiting = library->waiting, ended = 0;
    waiting[library->waiting_count] = count;
    for (int first = 0, end; first <= count; first = end + 1) {
        if ((end = waiting[ended++]) > first)
            TB_TRY(library->backend->step(library->self, (TbEnvRange){first, end - first}, key, reset_key,
                                          &library->error));
        if (end == count) break;
        swap_states(library, end);
        library->callers.rewards[end] = 0;
        outcomes[end] = TB_RUNNING;
    }
    bool *terminated = library->callers.terminated, *truncated = library->callers.truncated;
    ended = 0;
    for (int env = 0; env < count; env++) {
        uint8_t outcome = outcomes[env];
        terminated[env] = outcome == TB_TERMINATED;
        truncated[env] = outcome == TB_TRUNCATED;
        waiting[ended] = env; /* no branch, since endings cannot be predicted */
        ended += outcome != TB_RUNNING;
    }
    library->waiting_count = library->waits ? ended : 0;
    for (int i = 0; i < library->waiting_count; i++) swap_states(library, waiting[i]);
    return TB_OK;
}

const char *tb_env_library_step(TbEnvLibrary *library) {
    return step(library) == TB_OK ? NULL : library->error.message;
}

void tb_env_library_close(TbEnvLibrary *library) {
    if (library->is_open) library->backend->close(library->self);
    free(library);
}
