/* Scores a run's checkpoints by playing them as `eval` does, and keeps the best as best.safetensors.
 *
 * The logged mean return cannot choose: its episodes were played by earlier weights, and short ones end first. It is
 * all for the lead rank alone, and changes nothing that training reads. */
#ifndef TABULA_RUNTIME_RUN_JUDGE_H
#define TABULA_RUNTIME_RUN_JUDGE_H

#include <tabula/options.h>

#include "session/session.h"

typedef struct {
    TbSession *session;
    TbHeldFolder *folder;
    bool is_exact;  /* a sweep reads its scores, so they depend on no clock */
    double seconds; /* that it has taken */
    int64_t steps;  /* for TbEvaluationOptions, while it considers a checkpoint */
    bool was_interrupted;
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

#endif
