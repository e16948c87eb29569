/* An episode is a seat's, and ends with its flag. Some environments set no flag, and only log that an episode is over,
 * with no word of whose. So until some seat's episode ends, the logs are counted too, and may finish the evaluation. */
#include "episode_stats.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/plan.h>

struct TbTallySeat {
    int64_t episodes_left, length;
    int64_t logged_at;            /* its length when its environment last logged an episode that no flag ended */
    int64_t logs_left;            /* in an environment's first seat: the episodes of all its seats, less those logged */
    double reward, others_reward; /* the second is summed over the other seats */
};

TbStatus tb_tally_open(TbTally *tally, const TbProgram *program, TbEvaluationOptions options, TbError *error) {
    const TbRow *rewards = tb_row_with_role(program, TB_ROLE_EVAL_REWARD);
    int64_t agents = program->agents ? program->agents : 1, side = options.versus == TB_VERSUS_ITSELF ? 1 : agents;
    int64_t counted = rewards->shape[0] / side, used = options.episodes < counted ? options.episodes : counted;
    *tally = (TbTally){.options = options,
                       .agents = agents,
                       .horizon = rewards->shape[1],
                       .metric_count = program->env_metric_count,
                       .side = side,
                       .playing = (used * side + agents - 1) / agents * agents};
    size_t steps = (size_t)(tally->playing * tally->horizon), log_floats = (size_t)tally->metric_count + 1;
    bool has_logs = tb_row_with_role(program, TB_ROLE_EVAL_LOG);
    tally->seats = calloc((size_t)tally->playing, sizeof(TbTallySeat));
    tally->rewards = calloc(steps, sizeof(float));
    tally->dones = calloc(steps, sizeof(float));
    tally->logs = has_logs ? calloc(steps * log_floats, sizeof(float)) : NULL;
    tally->sums = calloc(log_floats, sizeof(double));
    if (!tally->seats || !tally->rewards || !tally->dones || (has_logs && !tally->logs) || !tally->sums)
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while evaluating");
    for (int64_t i = 0; i < used; i++) {
        int64_t seat = i * side + i % side, share = options.episodes / counted + (i < options.episodes % counted);
        tally->seats[seat].episodes_left = share;
        tally->seats[seat - seat % agents].logs_left += share;
    }
    return TB_OK;
}

static const float *log_at(const TbTally *tally, int64_t seat, int64_t step) {
    return tally->logs + (seat * tally->horizon + step) * (tally->metric_count + 1);
}

static int64_t episodes_logged(const TbTally *tally, int64_t seat, int64_t step) {
    return tally->logs ? (int64_t)ceilf(log_at(tally, seat, step)[tally->metric_count]) : 0;
}

/* Has that step's log stand for so many episodes. */
static void count_log(TbTally *tally, int64_t seat, int64_t step, int64_t episodes) {
    const float *log = log_at(tally, seat, step);
    for (int64_t i = 0; i < tally->metric_count; i++)
        tally->sums[i] += (double)log[i] / log[tally->metric_count] * (double)episodes;
    tally->logged += episodes;
}

static void count_unflagged_logs(TbTally *tally) {
    for (int64_t first = 0; first < tally->playing; first += tally->agents) {
        TbTallySeat *seats = &tally->seats[first];
        for (int64_t step = 0; step < tally->horizon; step++) {
            int64_t episodes = episodes_logged(tally, first, step);
            if (episodes < 1) continue;
            if (episodes > seats->logs_left) episodes = seats->logs_left;
            if (episodes) count_log(tally, first, step, episodes);
            seats->logs_left -= episodes;
            for (TbTallySeat *seat = seats; seat < seats + tally->agents; seat++)
                seat->logged_at = seat->length + step + 1;
        }
    }
}

/* The first end forgets the logs that were counted without one. */
static void look_for_ends(TbTally *tally) {
    for (int64_t i = 0; i < tally->playing * tally->horizon; i++) tally->any_ended |= tally->dones[i] != 0;
    if (!tally->any_ended) return;
    tally->logged = 0;
    memset(tally->sums, 0, sizeof *tally->sums * (size_t)tally->metric_count);
}

static void end_episode(TbTally *tally, TbTallySeat *seat) {
    double surprise = seat->reward - tally->mean;
    tally->episodes++;
    tally->mean += surprise / (double)tally->episodes;
    tally->squares += surprise * (seat->reward - tally->mean);
    tally->steps += (double)seat->length;
    if (seat->length > tally->longest) tally->longest = seat->length;
    double lead = seat->reward * (double)(tally->side - 1) - seat->others_reward;
    tally->wins += lead > 0;
    tally->draws += lead == 0;
    *seat = (TbTallySeat){.episodes_left = seat->episodes_left - 1};
}

static TbStatus follow_seat(TbTally *tally, int64_t index, TbError *error) {
    TbTallySeat *seat = &tally->seats[index];
    int64_t first = index - index % tally->side;
    for (int64_t step = 0; step < tally->horizon && seat->episodes_left > 0; step++) {
        seat->reward += tally->rewards[index * tally->horizon + step];
        for (int64_t other = first; other < first + tally->side; other++)
            if (other != index) seat->others_reward += tally->rewards[other * tally->horizon + step];
        seat->length++;
        if (tally->dones[index * tally->horizon + step] != 0) {
            end_episode(tally, seat);
            if (episodes_logged(tally, index, step) > 0) count_log(tally, index, step, 1);
        }
        if (seat->length - seat->logged_at < tally->options.max_length) continue;
        if (!tally->options.cuts)
            return TB_ERROR(error, TB_BAD_INPUT,
                            "an episode of environment %" PRId64 " did not end within %" PRId64 " steps: give the "
                            "environment a time limit, or raise --max-length",
                            index / tally->agents, tally->options.max_length);
        end_episode(tally, seat);
        seat->episodes_left = 0;
        tally->cut++;
    }
    return TB_OK;
}

static void begin_no_more(TbTally *tally) {
    for (TbTallySeat *seat = tally->seats; seat < tally->seats + tally->playing; seat++)
        if (seat->episodes_left > 1) seat->episodes_left = 1;
}

void tb_tally_hurry(TbTally *tally) {
    int64_t length = tally->played > tally->options.least_length ? tally->played : tally->options.least_length;
    if (length < tally->options.max_length) tally->options.max_length = length + 1;
    begin_no_more(tally);
    tally->hurried = true;
}

TbStatus tb_tally_add(TbTally *tally, TbError *error) {
    if (tally->options.steps && tally->played * tally->playing >= tally->options.steps) begin_no_more(tally);
    tally->played += tally->horizon;
    if (!tally->any_ended) look_for_ends(tally);
    if (!tally->any_ended) count_unflagged_logs(tally);
    if (!tally->any_ended && (tally->logged == tally->options.episodes || (tally->hurried && tally->logged))) {
        tally->playing = 0;
        if (tally->options.versus == TB_VERSUS_ITSELF) return TB_OK;
        return TB_ERROR(error, TB_BAD_INPUT,
                        "--versus compares the returns of whole games, and this environment logs its episodes without "
                        "setting a terminal flag");
    }
    int64_t playing = 0;
    for (int64_t seat = 0; seat < tally->playing; seat++) {
        TB_TRY(follow_seat(tally, seat, error));
        if (tally->seats[seat].episodes_left > 0) playing = seat - seat % tally->agents + tally->agents;
    }
    tally->playing = playing;
    return TB_OK;
}

TbEvaluation tb_tally_result(const TbTally *tally) {
    for (int64_t i = 0; tally->options.env_metrics && i < tally->metric_count; i++)
        tally->options.env_metrics[i] = tally->logged ? tally->sums[i] / (double)tally->logged : NAN;
    if (!tally->any_ended && tally->logged)
        return (TbEvaluation){tally->logged, NAN, NAN, NAN, NAN, NAN, .only_logged = true};
    double episodes = (double)tally->episodes;
    return (TbEvaluation){.episodes = tally->episodes,
                          .mean_return = tally->mean,
                          .std_return = sqrt(tally->squares / episodes),
                          .mean_length = tally->steps / episodes,
                          .win_rate = (double)tally->wins / episodes,
                          .draw_rate = (double)tally->draws / episodes,
                          .cut = tally->cut,
                          .longest = tally->longest};
}

void tb_tally_free(TbTally *tally) {
    free(tally->seats);
    free(tally->rewards);
    free(tally->dones);
    free(tally->logs);
    free(tally->sums);
}
