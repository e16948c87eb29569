/* Scores a run's checkpoints by playing them as `eval` does, and keeps the best as best.safetensors.
 *
 * The logged mean return cannot choose: its episodes were played by earlier weights, and short ones end first. It is
 * all for the lead rank alone, and changes nothing that training reads.
 *
 * If the spec has an Evaluate, that chooses instead, among all the states that it plays. */
#ifndef TABULA_RUNTIME_RUN_JUDGE_H
#define TABULA_RUNTIME_RUN_JUDGE_H

#include <tabula/options.h>

#include "session/session.h"

/* The state that Evaluate has scored highest. It waits in memory until the run next saves, so that a run of better
 * scores costs one write. A resume from before it meets it again. */
typedef struct {
    bool is_known; /* the score of any best.safetensors has been taken into account */
    double score;  /* NaN if there is none */
    char *state;   /* this and the rest are set while it has not been written */
    json_t *record;
    double mean_return;
} TbChampion;

typedef struct {
    TbSession *session;
    TbHeldFolder *folder;
    bool is_exact;            /* a sweep reads its scores, so they depend on no clock */
    int64_t seed;             /* of the episodes, or TB_UNSET for the run's own */
    double seconds;           /* that it has taken */
    double seconds_compiling; /* the part of those that evaluation's kernels took, which is not held against it */
    int64_t steps;            /* for TbEvaluationOptions, while it considers a checkpoint */
    bool was_interrupted;
    TbChampion champion;
} TbJudge;

typedef enum {
    TB_IF_TIME,   /* passed over while scoring has had its share of the run's time */
    TB_IF_CHOICE, /* scored unless there is no other to compare it with */
    TB_AT_RUNG,   /* always scored, over fewer episodes if all would be much of the run */
    TB_ALWAYS,
} TbUrgency;

/* Considers the file in checkpoints/ of that iteration. `run_seconds` is the run's training time so far. */
TbStatus tb_judge_checkpoint(TbJudge *judge, int64_t iteration, TbUrgency urgency, double run_seconds, TbError *error);

/* Considers each earlier one than the session's, newest first, as time allows. */
TbStatus tb_judge_earlier(TbJudge *judge, double run_seconds, TbError *error);

/* Collective: plays the session's state as the spec's Evaluate says, and perhaps makes it the champion. On the lead
 * rank, `figures` gets each metric from its `first_metric` on. */
TbStatus tb_judge_evaluate(TbJudge *judge, double *figures, TbError *error);

/* Writes a champion that waits as best.safetensors, and releases it whatever the status. */
TbStatus tb_judge_crown(TbJudge *judge, TbError *error);

#endif
