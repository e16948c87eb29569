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
    int continuous, agents;
    bool masks, turns, respawns;
    TB_LIST(const char *) metrics;

    /* The header with its own includes pasted in and no parameter applied. Reading it again gives the same result. */
    const char *source;

    /* The text of "environment.h", valid as C11 and under NVRTC, and the same on any host and from any folder. It
     * applies the parameters, holds the source, leaves none of the user's macros defined, and ends by defining:
     *
     *     TB_ENV_BYTES                                  sizeof(Env)
     *     tb_env_reset(void *env, Rng *rng)
     *     bool tb_env_rules(const void *env, int agent, float *rules, int stride)
     *     tb_env_observe(const void *env, int agent, float *obs, int stride)
     *     tb_env_step(void *env, const float *action, float *result, int stride, Rng *rng)
     *
     * Element i of each array is at [i * stride].
     *
     *     rules    1 if the agent acts; then, with masks, 1 for each illegal choice of each head. A head is all legal
     *              if the agent waits. So is one with no legal choice, and then the call gives false
     *     action   for each agent: a whole number for each head, then the continuous values. All are clamped
     *     result   for each agent: its reward, terminated and truncated as 0 or 1, and the metrics, which are 0 unless
     *              the environment's episode ended. With tb_env_has_seats there follow 1 if that episode ended, and the
     *              reward less the mean of the others'
     *
     * A step does not reset. */
    const char *wrapped;
} TbEnvironment;

/* A tile holds whole environments, and the narrowest on a CPU has this many lanes. */
enum { TB_MOST_AGENTS = 16 };

static inline bool tb_env_has_seats(const TbEnvironment *environment) {
    return environment->agents > 1 || environment->respawns;
}

/* An agent's elements of `rules` and of `result`. */
int tb_env_rule_count(const TbEnvironment *environment);
int tb_env_result_count(const TbEnvironment *environment);

/* Exits through tb_fail, at the header's own line where there is one and otherwise at `place`, the spec's Env(). */
const TbEnvironment *tb_environment_read(const char *path, const TbEnvParameter *parameters, int parameter_count,
                                         const char *root, TbPlace place);

#endif
