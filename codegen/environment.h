/* Reads a user's environment header: checks it, measures it, and wraps it for the generated kernels. */
#ifndef TABULA_ENVIRONMENT_H
#define TABULA_ENVIRONMENT_H

#include "base.h"

typedef struct {
    const char *name;  /* as the spec wrote it: "limit" defines ENV_LIMIT */
    const char *value; /* a C literal */
} TbEnvParameter;

typedef struct {
    size_t state_bytes; /* sizeof(Env) */
    int obs_rank, obs_shape[4];
    TB_LIST(int) heads; /* sizes of the discrete action heads */
    TB_LIST(const char *) metrics;

    /* The header with its own includes pasted in and no parameter applied. Reading it again gives the same result. */
    const char *source;

    /* The text of "environment.h", valid as C11 and under NVRTC, and the same on any host and from any folder. It
     * applies the parameters, holds the source, leaves none of the user's macros defined, and ends by defining:
     *
     *     TB_ENV_BYTES                                  sizeof(Env)
     *     tb_env_reset(void *env, Rng *rng)
     *     tb_env_observe(const void *env, float *obs, int stride)
     *     tb_env_step(void *env, const float *action, float *result, int stride, Rng *rng)
     *
     * Element i of `obs`, `action` and `result` is at [i * stride]. `action` has a whole number for each head, which
     * is clamped to the head's range. `result` gets the reward, terminated and truncated as 0 or 1, and then the
     * metrics, which are 0 unless the episode ended. A step does not reset. */
    const char *wrapped;
} TbEnvironment;

/* Exits through tb_fail, at the header's own line where there is one and otherwise at `place`, the spec's Env(). */
const TbEnvironment *tb_environment_read(const char *path, const TbEnvParameter *parameters, int parameter_count,
                                         const char *root, TbPlace place);

#endif
