/* Scores are sorted once. A resample only counts how often each is drawn, so its statistic is one pass over them. */
#include "statistics.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "random.h"

static const double TAIL = 0.025;

typedef struct {
    double score;
    double weight; /* 1 if all tasks have as many seeds */
    int drawn;
} Seed;

typedef TB_LIST(Seed *) Seeds; /* by rising score */

typedef struct {
    TB_LIST(Seeds) strata; /* each is resampled from itself */
    Seeds pooled;
} Sample;

static int count_scores(TbTaskScores tasks) {
    int count = 0;
    TB_EACH(scores, tasks) count += scores.count;
    return count;
}

static void add_strata(Sample *sample, TbTaskScores tasks) {
    double mean_count = (double)count_scores(tasks) / tasks.count;
    TB_EACH(scores, tasks) {
        Seeds seeds = {0};
        TB_EACH(score, scores) TB_PUSH(seeds, TB_MAKE(Seed, score, mean_count / scores.count, 1));
        TB_SORT(seed, seeds, seed->score);
        TB_PUSH(sample->strata, seeds);
    }
}

static void resample(const Sample *sample, uint64_t *state) {
    TB_EACH(seeds, sample->strata) {
        for (int i = 0; i < seeds.count; i++) seeds.items[i]->drawn = 0;
        for (int i = 0; i < seeds.count; i++) seeds.items[tb_random_below(state, seeds.count)]->drawn++;
    }
}

static int by_value(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Between its neighbours, as in NumPy. `share` is below 1. */
static double quantile(const double *sorted, int count, double share) {
    double place = share * (count - 1);
    int below = (int)place;
    return sorted[below] + (place - below) * (sorted[below + 1] - sorted[below]);
}

static TbEstimate bootstrap(const Sample *sample, double (*statistic)(const Sample *), int resamples) {
    int fewest = INT_MAX;
    TB_EACH(seeds, sample->strata) fewest = tb_smaller(fewest, seeds.count);
    TbEstimate estimate = {fewest > 0 ? statistic(sample) : NAN, NAN, NAN};
    if (fewest < 2) return estimate;
    double *values = TB_NEW(double, resamples);
    uint64_t state = 0;
    for (int i = 0; i < resamples; i++) {
        resample(sample, &state);
        values[i] = statistic(sample);
    }
    qsort(values, (size_t)resamples, sizeof *values, by_value);
    estimate.low = quantile(values, resamples, TAIL);
    estimate.high = quantile(values, resamples, 1 - TAIL);
    return estimate;
}

/* The seeds' weights, laid end to end, come to their count. Each seed takes part by as much as lies in the middle. */
static double interquartile_mean(const Sample *sample) {
    int count = sample->pooled.count, cut = count / 4;
    double sum = 0, start = 0;
    TB_EACH(seed, sample->pooled) {
        double end = start + seed->weight * seed->drawn;
        double inside = (end < count - cut ? end : count - cut) - (start > cut ? start : cut);
        if (inside > 0) sum += inside * seed->score;
        start = end;
    }
    return sum / (count - 2 * cut);
}

TbEstimate tb_iqm(TbTaskScores tasks, int resamples) {
    TbMark mark = tb_mark();
    Sample sample = {0};
    add_strata(&sample, tasks);
    TB_EACH(seeds, sample.strata)
        TB_EACH(seed, seeds) TB_PUSH(sample.pooled, seed);
    TB_SORT(seed, sample.pooled, seed->score);
    TbEstimate estimate = bootstrap(&sample, interquartile_mean, resamples);
    tb_release(mark);
    return estimate;
}

/* Mann and Whitney's U, over the number of pairs. */
static double share_of_pairs_won(Seeds first, Seeds second) {
    int64_t half_wins = 0, below = 0, not_above = 0;
    int next_below = 0, next_not_above = 0;
    TB_EACH(seed, first) {
        while (next_below < second.count && second.items[next_below]->score < seed->score)
            below += second.items[next_below++]->drawn;
        while (next_not_above < second.count && second.items[next_not_above]->score <= seed->score)
            not_above += second.items[next_not_above++]->drawn;
        half_wins += seed->drawn * (below + not_above);
    }
    return (double)half_wins / (2.0 * first.count * second.count);
}

/* The strata are one side's tasks, and then the other's. */
static double probability_above(const Sample *sample) {
    int tasks = sample->strata.count / 2;
    double sum = 0;
    for (int i = 0; i < tasks; i++) sum += share_of_pairs_won(sample->strata.items[i], sample->strata.items[tasks + i]);
    return sum / tasks;
}

TbEstimate tb_probability_above(TbTaskScores first, TbTaskScores second, int resamples) {
    if (first.count != second.count) tb_bug("%d tasks are compared with %d", first.count, second.count);
    TbMark mark = tb_mark();
    Sample sample = {0};
    add_strata(&sample, first);
    add_strata(&sample, second);
    TbEstimate estimate = bootstrap(&sample, probability_above, resamples);
    tb_release(mark);
    return estimate;
}

const char *tb_estimate_text(TbEstimate estimate) {
    if (isnan(estimate.value)) return "none";
    if (isnan(estimate.low)) return tb_format("%.6g", estimate.value);
    return tb_format("%.6g [%.6g, %.6g]", estimate.value, estimate.low, estimate.high);
}
