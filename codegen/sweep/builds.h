/* Which trials can share a binary. Only a build shows which floats it has fixed, so until then that is a guess. */
#ifndef TABULA_SWEEP_BUILDS_H
#define TABULA_SWEEP_BUILDS_H

#include "sweep.h"

typedef struct TbBuild {
    const double *point; /* of the trial for which it was made */
    bool has_plan;       /* which that trial's folder kept */
    bool *is_float;      /* for each dimension of the space: whether the binary reads it at run time */
    const char *binary;  /* NULL until it is built */

    /* As its `population` command says: see <tabula/main.h>. All are 0 until it has. */
    int places, threads;
    bool on_gpu, serves_once;
    double bytes;
} TbBuild;

/* Plans the GPU's kernels for so many members, if no trial has begun and there is no --plan. A plan sets the order of
 * sums, so the study keeps it, however its trials are later split or resumed. */
void tb_study_choose_plan(const TbStudy *study, int members);

/* Whether the trial's folder keeps a plan that neither the command line nor the study gives. */
bool tb_trial_has_own_plan(const TbStudy *study, const TbTrial *trial);

/* One that the study has made for such a trial, or else a new one. */
TbBuild tb_build_for(const TbStudy *study, const TbTrial *trial, bool has_plan);

bool tb_build_serves(const TbStudy *study, const TbBuild *build, const TbTrial *trial, bool has_plan);

/* Takes the message by which a population says that it is ready. The study then remembers the build. */
void tb_build_learn(TbStudy *study, TbBuild *build, const json_t *readiness);

#endif
