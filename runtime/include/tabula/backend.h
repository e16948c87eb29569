/* Environments that run on the host. A *backend* steps them, and the runtime carries what they give to the kernels.
 *
 * A training binary for such an environment links one object that defines tb_env_backend. The runtime opens it once to
 * train, for this rank's environments, and once more for each evaluation. Warmup never calls it. A fused header
 * with a picture has a backend too, which only records. */
#ifndef TABULA_BACKEND_H
#define TABULA_BACKEND_H

#include <tabula/program.h>
#include <tabula/recording.h>
#include <tabula/status.h>

/* The values of Outcome in <tabula/env.h>. */
enum { TB_RUNNING, TB_TERMINATED, TB_TRUNCATED };

/* What the seats see of one state, each array by seat. */
typedef struct {
    void *obs;   /* [obs_size] of float, or of uint8_t */
    bool *acts;  /* with turns */
    bool *legal; /* with masks: the choices of all the heads, end to end */
} TbSighting;

/* A *game* is what an environment is scored on, where that is not its episodes and rewards as the learner gets them. */
typedef struct {
    float score; /* what the step added */
    float over;  /* 1 if it ended the game */
} TbGameStep;

/* All that passes to and from a backend. Environments, and their seats, count from the first that it opened. The arrays
 * start as zeros and keep their addresses, and the runtime writes only `actions`. */
typedef struct {
    float *actions; /* by seat: a whole number within each head, then the continuous values, in [-1, 1] */

    TbSighting now;    /* the state to act on next, which after the end of an episode is the new one's first */
    TbSighting last;   /* the state that ended an episode, if a seat was truncated or the shape `sees_endings` */
    float *rewards;    /* by seat */
    uint8_t *outcomes; /* by seat: TB_RUNNING, TB_TERMINATED or TB_TRUNCATED */

    bool *over;      /* by environment: its episode ended, and so did every seat's. Others end only with respawns */
    float *episodes; /* by environment: how many episodes this step's metrics stand for, usually 0 or 1 */
    float *metrics;  /* by environment: each metric's sum over those. It is not read when there are none */

    TbGameStep *games; /* by environment, if the shape has `scores`. Metrics are then of games */
} TbEnvArrays;

typedef struct {
    const TbEnvShape *shape;
    TbEnvArrays arrays;
    int first, count; /* these environments, among all the run's */
    int threads;      /* the CPUs that it may keep busy */

    /* Group i is environments [cuts[i], cuts[i + 1]), counted as in `arrays`. */
    const int *cuts;
    int groups;

    /* For `tabula check`. A backend may then watch memory of its own, and fail with TB_CHECK_FAILED when an environment
     * writes out of bounds. One that clears an observation before it is written fills it with `blank`. */
    bool checking;
    unsigned char blank;
    bool seeks_races; /* in a backend that `may_race`. Finding one is TB_CHECK_FAILED too */

    /* If not NULL, the backend `draws`, and shows this every state of its first environment. */
    TbRecording *recording;
} TbEnvSetup;

/* Environment e of the run draws from tb_rng(seed, stream, step, e), as in <tabula/random.h>. */
typedef struct {
    uint64_t seed;
    uint32_t stream;
    uint64_t step;
} TbEnvKey;

/* A range of the environments that a backend opened. */
typedef struct {
    int first, count;
} TbEnvRange;

struct TbEnvBackend {
    /* Creates the environments, and resets none. `setup` lasts until `close`, which follows whatever the status. */
    TbStatus (*open)(const TbEnvSetup *setup, void **self, TbError *error);

    /* Begins a new episode in every environment, and writes `now`. It, or `load`, comes before the first step. */
    TbStatus (*reset)(void *self, TbEnvKey key, TbError *error);

    /* Plays `actions`, resets the environments whose episodes end, and writes all the rest for that range. Several
     * threads call it at once, with ranges that do not overlap. */
    TbStatus (*step)(void *self, TbEnvRange range, TbEnvKey key, TbEnvKey reset_key, TbError *error);

    /* If the environment has inputs: writes `now` again, since they may have changed. It is called as `step` is. */
    void (*look)(void *self, TbEnvRange range);

    /* If the shape has saved_bytes: [count][saved_bytes], which arrive zeroed for `save`. `load` writes `now` too. */
    TbStatus (*save)(void *self, char *bytes, TbError *error);
    TbStatus (*load)(void *self, const char *bytes, TbError *error);

    void (*close)(void *self);

    /* Whether `step` only waits for other processes. Its range is then always one whole group. */
    bool waits;

    bool draws;           /* whether it may have a picture. If it finds none for a recording, `open` or `reset` fails */
    bool not_thread_safe; /* calls of `step` then take turns */
    bool may_race;        /* fused, its agents would step at the same time */
    bool has_hooks;       /* those of <tabula/env.h>, which a fault's message then names */
};

extern const TbEnvBackend tb_env_backend;

#endif
