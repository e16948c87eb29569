/* Counts an evaluation's episodes, from what its rollouts gave each seat. */
#ifndef TABULA_RUNTIME_SESSION_EPISODE_STATS_H
#define TABULA_RUNTIME_SESSION_EPISODE_STATS_H

#include "session.h"

typedef struct TbSeatStats TbSeatStats;

typedef struct {
    TbEvaluationOptions options;
    int64_t agents, horizon, metric_count;
    int64_t side;    /* seats for each that counts: 1, or a game's against another side */
    int64_t playing; /* seats, in whole environments. None from this index on has an episode left */
    TbSeatStats *seats;

    /* The caller fills these for the seats that are playing, from the buffers of <tabula/program.h>. */
    float *rewards, *dones, *logs; /* the last is NULL if the program has no such buffer */

    int64_t played; /* steps, by a seat that still plays */
    bool hurried;
    int64_t episodes, wins, draws, cut, longest;
    double mean, squares, steps; /* by Welford's method, `squares` being about the mean */
    bool any_ended;              /* for any seat, whether or not it counts */
    int64_t logged;              /* the episodes that are in `sums` */
    double *sums;                /* of each of the environment's metrics */
    bool waits_for_resets;       /* as in TbEnvShape */
} TbEpisodeStats;

/* Shares the episodes among the seats. Free it whatever the status. */
TbStatus tb_episode_stats_open(TbEpisodeStats *stats, const TbProgram *program, TbEvaluationOptions options,
                               TbError *error);

/* Counts one rollout, and lowers `playing`. */
TbStatus tb_episode_stats_add(TbEpisodeStats *stats, TbError *error);

/* Makes the episodes under way the last, as TbEvaluationOptions.seconds describes. */
void tb_episode_stats_hurry(TbEpisodeStats *stats);

/* It fills the options' `env_metrics` too. */
TbEvaluation tb_episode_stats_result(const TbEpisodeStats *stats);

void tb_episode_stats_free(TbEpisodeStats *stats);

#endif
