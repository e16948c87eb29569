/* An episode is a seat's, and ends with its flag. Some environments set no flag, and only log that an episode is over,
 * with no word of whose. So until some seat's episode ends, the logs are counted too, and may finish the evaluation. */
#include "episode_stats.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/plan.h>

#include "transitions.h"

struct TbSeatStats {
    int64_t episodes_left, length;
    int64_t logged_at;            /* its length when its environment last logged an episode that no flag ended */
    int64_t logs_left;            /* in an environment's first seat: the episodes of all its seats, less those logged */
    double reward, others_reward; /* the second is summed over the other seats */
};

/* One of `count` seats, which fill whole environments and are then evenly spaced in one more, so as to favour no team.
 */
static int64_t spread_seat(int64_t index, int64_t count, int64_t agents) {
    int64_t rest = count % agents, first = count - rest;
    return index < first ? index : first + (index - first) * agents / rest;
}

TbStatus tb_episode_stats_open(TbEpisodeStats *stats, const TbProgram *program, TbEvaluationOptions options,
                               TbError *error) {
    const TbBufferDesc *rewards = tb_buffer_with_role(program, TB_ROLE_EVAL_REWARD);
    int64_t agents = program->agents ? program->agents : 1, side = options.versus == TB_VERSUS_ITSELF ? 1 : agents;
    int64_t counted = rewards->shape[0] / side, used = options.episodes < counted ? options.episodes : counted;
    *stats = (TbEpisodeStats){.options = options,
                              .agents = agents,
                              .horizon = rewards->shape[1],
                              .metric_count = program->env_metric_count,
                              .waits_for_resets = program->host_env && program->host_env->waits_for_resets,
                              .side = side,
                              .playing = (used * side + agents - 1) / agents * agents};
    size_t steps = (size_t)(stats->playing * stats->horizon), log_floats = (size_t)stats->metric_count + 1;
    bool has_logs = tb_buffer_with_role(program, TB_ROLE_EVAL_LOG);
    stats->seats = calloc((size_t)stats->playing, sizeof(TbSeatStats));
    stats->rewards = calloc(steps, sizeof(float));
    stats->dones = calloc(steps, sizeof(float));
    stats->logs = has_logs ? calloc(steps * log_floats, sizeof(float)) : NULL;
    stats->sums = calloc(log_floats, sizeof(double));
    if (!stats->seats || !stats->rewards || !stats->dones || (has_logs && !stats->logs) || !stats->sums)
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while evaluating");
    for (int64_t i = 0; i < used; i++) {
        int64_t seat = side > 1 ? i * side + i % side : spread_seat(i, used, agents);
        int64_t share = options.episodes / counted + (i < options.episodes % counted);
        stats->seats[seat].episodes_left = share;
        stats->seats[seat - seat % agents].logs_left += share;
    }
    return TB_OK;
}

static const float *log_at(const TbEpisodeStats *stats, int64_t seat, int64_t step) {
    return stats->logs + (seat * stats->horizon + step) * (stats->metric_count + 1);
}

static int64_t episodes_logged(const TbEpisodeStats *stats, int64_t seat, int64_t step) {
    return stats->logs ? (int64_t)ceilf(log_at(stats, seat, step)[stats->metric_count]) : 0;
}

/* Has that step's log stand for so many episodes. */
static void count_log(TbEpisodeStats *stats, int64_t seat, int64_t step, int64_t episodes) {
    const float *log = log_at(stats, seat, step);
    for (int64_t i = 0; i < stats->metric_count; i++)
        stats->sums[i] += (double)log[i] / log[stats->metric_count] * (double)episodes;
    stats->logged += episodes;
}

static void count_unflagged_logs(TbEpisodeStats *stats) {
    for (int64_t first = 0; first < stats->playing; first += stats->agents) {
        TbSeatStats *seats = &stats->seats[first];
        for (int64_t step = 0; step < stats->horizon; step++) {
            int64_t episodes = episodes_logged(stats, first, step);
            if (episodes < 1) continue;
            if (episodes > seats->logs_left) episodes = seats->logs_left;
            if (episodes) count_log(stats, first, step, episodes);
            seats->logs_left -= episodes;
            for (TbSeatStats *seat = seats; seat < seats + stats->agents; seat++)
                seat->logged_at = seat->length + step + 1;
        }
    }
}

/* The first end forgets the logs that were counted without one. */
static void look_for_ends(TbEpisodeStats *stats) {
    for (int64_t i = 0; i < stats->playing * stats->horizon; i++) stats->any_ended |= stats->dones[i] != 0;
    if (!stats->any_ended) return;
    stats->logged = 0;
    memset(stats->sums, 0, sizeof *stats->sums * (size_t)stats->metric_count);
}

static void end_episode(TbEpisodeStats *stats, TbSeatStats *seat) {
    double surprise = seat->reward - stats->mean;
    stats->episodes++;
    stats->mean += surprise / (double)stats->episodes;
    stats->squares += surprise * (seat->reward - stats->mean);
    stats->steps += (double)seat->length;
    if (seat->length > stats->longest) stats->longest = seat->length;
    double lead = seat->reward * (double)(stats->side - 1) - seat->others_reward;
    stats->wins += lead > 0;
    stats->draws += lead == 0;
    *seat = (TbSeatStats){.episodes_left = seat->episodes_left - 1};
}

static TbStatus follow_seat(TbEpisodeStats *stats, int64_t index, TbError *error) {
    TbSeatStats *seat = &stats->seats[index];
    int64_t first = index - index % stats->side;
    for (int64_t step = 0; step < stats->horizon && seat->episodes_left > 0; step++) {
        seat->reward += stats->rewards[index * stats->horizon + step];
        for (int64_t other = first; other < first + stats->side; other++)
            if (other != index) seat->others_reward += stats->rewards[other * stats->horizon + step];
        seat->length++;
        bool ends = stats->dones[index * stats->horizon + step] != 0;
        if (stats->options.transitions)
            TB_TRY(tb_transitions_keep(stats->options.transitions, index, step, ends, error));
        if (ends) {
            seat->length -= stats->waits_for_resets;
            end_episode(stats, seat);
            if (episodes_logged(stats, index, step) > 0) count_log(stats, index, step, 1);
        }
        if (seat->length - seat->logged_at < stats->options.max_length) continue;
        if (!stats->options.cuts)
            return TB_ERROR(error, TB_BAD_INPUT,
                            "an episode of environment %" PRId64 " did not end within %" PRId64 " steps: give the "
                            "environment a time limit, or raise --max-length",
                            index / stats->agents, stats->options.max_length);
        end_episode(stats, seat);
        seat->episodes_left = 0;
        stats->cut++;
    }
    return TB_OK;
}

static void begin_no_more(TbEpisodeStats *stats) {
    for (TbSeatStats *seat = stats->seats; seat < stats->seats + stats->playing; seat++)
        if (seat->episodes_left > 1) seat->episodes_left = 1;
}

void tb_episode_stats_hurry(TbEpisodeStats *stats) {
    int64_t length = stats->played > stats->options.least_length ? stats->played : stats->options.least_length;
    if (length < stats->options.max_length) stats->options.max_length = length + 1;
    begin_no_more(stats);
    stats->hurried = true;
}

TbStatus tb_episode_stats_add(TbEpisodeStats *stats, TbError *error) {
    if (stats->options.steps && stats->played * stats->playing >= stats->options.steps) begin_no_more(stats);
    stats->played += stats->horizon;
    if (!stats->any_ended) look_for_ends(stats);
    if (!stats->any_ended) count_unflagged_logs(stats);
    if (!stats->any_ended && (stats->logged == stats->options.episodes || (stats->hurried && stats->logged))) {
        stats->playing = 0;
        if (stats->options.versus == TB_VERSUS_ITSELF) return TB_OK;
        return TB_ERROR(error, TB_BAD_INPUT,
                        "--versus compares the returns of whole games, and this environment logs its episodes without "
                        "setting a terminal flag");
    }
    int64_t playing = 0;
    for (int64_t seat = 0; seat < stats->playing; seat++) {
        TB_TRY(follow_seat(stats, seat, error));
        if (stats->seats[seat].episodes_left > 0) playing = seat - seat % stats->agents + stats->agents;
    }
    stats->playing = playing;
    return TB_OK;
}

TbEvaluation tb_episode_stats_result(const TbEpisodeStats *stats) {
    for (int64_t i = 0; stats->options.env_metrics && i < stats->metric_count; i++)
        stats->options.env_metrics[i] = stats->logged ? stats->sums[i] / (double)stats->logged : NAN;
    if (!stats->any_ended && stats->logged)
        return (TbEvaluation){stats->logged, NAN, NAN, NAN, NAN, NAN, .only_logged = true};
    double episodes = (double)stats->episodes;
    return (TbEvaluation){.episodes = stats->episodes,
                          .mean_return = stats->mean,
                          .std_return = sqrt(stats->squares / episodes),
                          .mean_length = stats->steps / episodes,
                          .win_rate = (double)stats->wins / episodes,
                          .draw_rate = (double)stats->draws / episodes,
                          .cut = stats->cut,
                          .longest = stats->longest};
}

void tb_episode_stats_free(TbEpisodeStats *stats) {
    free(stats->seats);
    free(stats->rewards);
    free(stats->dones);
    free(stats->logs);
    free(stats->sums);
}
