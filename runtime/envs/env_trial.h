/* Plays environments at random through their backend, and watches what they write. */
#ifndef TABULA_RUNTIME_ENVS_ENV_TRIAL_H
#define TABULA_RUNTIME_ENVS_ENV_TRIAL_H

#include <tabula/backend.h>
#include <tabula/env_call.h>

/* A hash of each thing that one step gave. */
enum { TB_GAVE_OBSERVATION, TB_GAVE_RULES, TB_GAVE_REWARD, TB_GAVE_OUTCOME, TB_GAVE_METRICS, TB_GAVE_COUNT };
typedef struct {
    uint64_t of[TB_GAVE_COUNT];
} TbStepDigest;

/* What one element of the observation has been, in any seat. */
typedef struct {
    uint32_t first; /* its bits */
    bool seen, varied;
} TbElementUse;

/* Where a trial is, for whoever outlives a crash. */
typedef struct {
    TbCallKind stage;
    int step;
} TbTrialPlace;

typedef struct {
    const TbEnvShape *shape;
    const TbEnvBackend *backend;
    uint64_t seed;
    int envs;
    int most_steps;
    double most_seconds;
    bool timing;           /* nothing then comes between the steps that would slow them */
    bool seeks_races;      /* as in TbEnvSetup */
    unsigned char garbage; /* fills new heap memory, and the stack */
    unsigned char blank;   /* fills an observation before it is written */

    TbTrialPlace *place;
    TbStepDigest *digests; /* [1 + most_steps], the first being the reset's; or NULL */
    TbElementUse *uses;    /* [obs_size], or NULL */

    /* Filled in. */
    int steps, episodes;
    double seconds_stepping;
    bool unusable; /* what failed is a number or a mask, and not a bound */
} TbEnvTrial;

/* TB_CHECK_FAILED if an environment wrote out of bounds, or gave what no rollout could use. */
TbStatus tb_env_trial(TbEnvTrial *trial, TbError *error);

#endif
