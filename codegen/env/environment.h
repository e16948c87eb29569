/* An environment as the compiler knows it. codegen/env/header/, gym/ and puffer/ each read one kind. */
#ifndef TABULA_ENV_ENVIRONMENT_H
#define TABULA_ENV_ENVIRONMENT_H

#include <jansson.h>
#include <tabula/program.h>

#include "base/base.h"

typedef struct {
    const char *name;  /* as the spec wrote it: "limit" defines ENV_LIMIT */
    const char *value; /* a C literal */
} TbEnvParameter;

/* What a training binary links to step environments on the host. Of all its names, only tb_env_backend is seen outside.
 */
typedef struct {
    const char *text;                /* C that defines tb_env_backend. It may include "environment.h" */
    TB_LIST(const char *) sources;   /* the paths of more C or C++ files */
    TB_LIST(const char *) flags;     /* to compile them all with, after the usual ones */
    TB_LIST(const char *) libraries; /* words for the linker */
    TbLocation location;             /* that named the libraries, if any did */
} TbHostCode;

typedef struct {
    size_t state_bytes; /* sizeof(Env); on the host, what one saves of itself, which may be nothing */
    int obs_rank, obs_shape[4];
    bool byte_observations;
    bool says_bf16;     /* its header says that observations may be rounded to that */
    TB_LIST(int) heads; /* sizes of the discrete action heads */
    int continuous, agents;
    int passes; /* of env_agent_step, before each env_step */
    bool masks, turns, respawns;
    bool scores, waits_for_resets, is_indivisible; /* as in TbEnvShape */
    TB_LIST(const char *) metrics;
    TB_LIST(const char *) inputs;
    TB_LIST(double) input_defaults; /* for all of those, or for none */
    bool is_fed;                    /* it reads them at run time. Otherwise the defaults are compiled in */
    TbPicture picture;              /* all 0 unless it is a header that has one */

    const char *call;                  /* the name and parameters that the spec gave it, as one text */
    const TbHostCode *host;            /* NULL if the kernels call it themselves */
    bool is_in_python;                 /* so `host` only waits for other processes */
    TB_LIST(const char *) other_files; /* the paths of the user's that it reads, and that `host` does not lead to */
    const char *modules;               /* NULL, or the text of the modules.json that a run folder keeps */

    json_t *more_facts;         /* NULL, or an object of further fields for specs/lib/rl/environment.lua */
    const char *not_for_export; /* if not NULL, why floats cannot stand for its own observations or actions */

    /* If it has a cause, only a CPU's kernels may call it. */
    struct {
        TbLocation location;
        const char *cause;
    } not_for_gpu;

    /* The next two are NULL unless it is a header of Tabula's kind.
     *
     * The header with its own includes pasted in and no parameter applied. Reading it again gives the same result. */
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
     *              the environment's episode ended. With `scores` there follows a TbGameStep. With tb_env_has_seats
     *              there follow 1 if that episode ended, and the reward less the mean of the others'. On the host there
     *              follows the count of episodes that the metrics are summed over
     *
     * A step does not reset. With HOST_ONLY the text is only for <tabula/env/backend.h>, and names the user's files. */
    const char *wrapped;
} TbEnvironment;

/* A tile holds whole environments of up to so many agents, which are the lanes of a CPU's narrowest. */
enum { TB_MOST_AGENTS_IN_TILE = 16 };

/* Of a header without HOST_ONLY. */
enum { TB_MOST_AGENTS = 1024 };

/* Whether it is fused, and its seats span tiles: see <tabula/env/large.h>. It may be NULL. */
static inline bool tb_env_is_large(const TbEnvironment *environment) {
    return environment && !environment->host && environment->agents > TB_MOST_AGENTS_IN_TILE;
}

/* The room for each large environment's TbEnvRecord. */
size_t tb_env_record_bytes(const TbEnvironment *environment);

static inline bool tb_env_has_seats(const TbEnvironment *environment) {
    return environment->agents > 1 || environment->respawns;
}

/* An agent's elements of `rules` and of `result`. */
int tb_env_rule_count(const TbEnvironment *environment);
int tb_env_result_count(const TbEnvironment *environment);

int tb_env_obs_size(const TbEnvironment *environment);

/* On a GPU, an agent's `rules` or its observation may be too long for registers. Then these are the bytes that each
 * lane needs of the staging buffer of <tabula/env/staged.h>, and otherwise 0. */
int tb_env_staged_pitch(const TbEnvironment *environment, bool rules);

/* For stepping it on the host, without its `start_streams`. */
TbEnvShape tb_env_shape(const TbEnvironment *environment);

/* A spec's call of Env. */
typedef struct {
    const char *name;                /* a header's path, or what follows a prefix such as "gym:" */
    const char *kind;                /* that prefix, without its colon */
    const char *given;               /* NULL, or the text of a Python module that says what to use instead */
    const char *folder;              /* the spec's, from the root of the file system: its paths are relative to this */
    TB_LIST(TbEnvParameter) defines; /* a header's parameters */
    json_t *parameters, *options;    /* objects, of the second and third arguments */
    const char *root;
    const char
        *modules;       /* NULL, or the path of a modules.json, if there is one, which stands in for the user's files */
    bool adds_modules;  /* to that file, as a sweep does. Otherwise it is a run's, and no more are kept */
    bool first_edition; /* as in TbTraceOptions */
    TbLocation location;
} TbEnvRequest;

static inline const char *tb_env_path(const TbEnvRequest *request, const char *path) {
    return *path == '/' ? path : tb_format("%s/%s", request->folder, path);
}

/* Exits through tb_fail, at the header's own line where there is one and otherwise at the spec's. */
const TbEnvironment *tb_header_environment(const TbEnvRequest *request);

/* Whether a source is C++, by its name. */
bool tb_is_cpp(const char *path);

/* Appends what the options `sources`, `includes`, `libraries` and `flags` name. */
void tb_env_add_host_options(TbHostCode *host, const TbEnvRequest *request);

/* What steps an ordinary header on the host. */
TbHostCode *tb_header_host_code(void);

#endif
