/* Population-based training, as docs/pbt.md describes it. The *members* are a study's trials, which train a *round* at
 * a time. After each, the worst take the run folders of the best, and settings near theirs. */
#ifndef TABULA_SWEEP_PBT_H
#define TABULA_SWEEP_PBT_H

#include "sweep.h"

/* A member at the end of a round. */
typedef struct {
    TbTrial trial;      /* with the settings that it had in the round. It is ok, or has failed */
    int source;         /* the place of the member whose state it goes on from: its own, unless it is replaced */
    const double *next; /* its settings from here on */
} TbStanding;

typedef struct {
    int64_t iteration, steps; /* of each member, by its end */
    TB_LIST(TbStanding) members;
} TbRound;

typedef TB_LIST(TbRound) TbRounds;

/* selection.c */

/* The place of the member with the best score, or of the first among equals; -1 if all have failed. */
int tb_round_leader(const TbStudy *study, TbRound round);

/* Sets each member's `source` and `next`, from the scores and the two numbers alone. The round must have a leader. */
void tb_round_select(const TbStudy *study, TbRound round, uint64_t seed, int number);

/* For each round, the place of the member that trained the state which leads after the last. */
const int *tb_leaders_lineage(const TbStudy *study, TbRounds rounds);

/* rounds.c: rounds.jsonl, which has a line for each round that is over */

/* Unless the study is only being looked at, it drops a last line that was cut short. */
TbRounds tb_rounds_read(const TbStudy *study);
void tb_round_record(const TbStudy *study, TbRound round, int number); /* on the disk before it returns */

/* cloning.c. A member is replaced in two steps, between which its round is recorded. So after a kill, either the
 * round is run again and no member has changed, or the second step can be repeated. */
void tb_clones_prepare(const TbStudy *study, TbRound round, int number);
void tb_clones_install(const TbStudy *study, TbRound round, int number);

/* pbt.c */

/* Refuses a setting that cannot change while a member trains. */
void tb_pbt_check(const TbGraph *graph, TbSearchSpace space);

/* Runs the rounds that are left of an open study, and gives the exit status. */
int tb_pbt_run(TbStudy *study);

/* pbt_report.c */
void tb_report_round(const TbStudy *study, TbRound round, int number, int count);

/* Once the last round is over, it also writes the script that repeats the winner's settings. */
void tb_report_pbt(const TbStudy *study, TbRounds rounds, bool is_over);

#endif
