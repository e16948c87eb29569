/* Sums the metrics of the iterations that share a line. */
#include "line_stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Lines hold one iteration up to this one, 10 up to ten times as far, and so on. */
enum { LAST_WITH_OWN_LINE = 5000 };

static const double BRIEF_SECONDS = 0.01, MOST_SECONDS_IN_LINE = 0.25;

typedef enum { MEAN, SUM, LATEST } Summary;

struct TbTotal {
    Summary summary;
    double sum, terms;
};

/* The means over episodes are of each seat's latest, and so already stand for many iterations. */
static Summary summary_of(const char *name) {
    if (strcmp(name, TB_MEAN_RETURN) == 0 || strcmp(name, "mean_length") == 0) return LATEST;
    return strcmp(name, "episodes") == 0 ? SUM : MEAN;
}

TbStatus tb_line_stats_open(TbLineStats *stats, const TbProgram *program, double seconds, TbError *error) {
    size_t count = (size_t)program->metric_count + 1;
    *stats = (TbLineStats){.metric_count = program->metric_count,
                           .totals = calloc(count, sizeof(TbTotal)),
                           .line = {.seconds = seconds, .metrics = calloc(count, sizeof(double))}};
    if (!stats->totals || !stats->line.metrics) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    for (int i = 0; i < program->metric_count; i++) stats->totals[i].summary = summary_of(program->metrics[i].name);
    return TB_OK;
}

static int64_t end_of_line(int64_t first) {
    int64_t length = 1;
    while (length < TB_MOST_IN_LINE && first > length * LAST_WITH_OWN_LINE) length *= 10;
    return first + (length - first % length) % length;
}

void tb_line_stats_add(TbLineStats *stats, const TbSession *session, double seconds) {
    if (stats->iterations++ == 0) {
        stats->began = stats->line.seconds;
        stats->end = end_of_line(session->iteration);
    }
    stats->line.iteration = session->iteration;
    stats->line.seconds = seconds;
    for (int i = 0; i < stats->metric_count; i++) {
        TbTotal *total = &stats->totals[i];
        double value = session->metrics[i], terms = total->summary == MEAN ? session->terms[i] : 1;
        if (total->summary == LATEST) total->sum = total->terms = 0;
        if (!isfinite(value)) continue;
        total->sum = total->terms ? total->sum + value * terms : value * terms;
        total->terms += terms;
    }
}

void tb_line_stats_set(TbLineStats *stats, int metric, double value) {
    stats->totals[metric].sum = value;
    stats->totals[metric].terms = 1;
}

bool tb_line_stats_is_due(const TbLineStats *stats) {
    double seconds = stats->line.seconds - stats->began;
    return stats->line.iteration >= stats->end || seconds >= MOST_SECONDS_IN_LINE ||
           seconds >= BRIEF_SECONDS * (double)stats->iterations;
}

TbSample *tb_line_stats_end(TbLineStats *stats) {
    for (int i = 0; i < stats->metric_count; i++) {
        TbTotal *total = &stats->totals[i];
        stats->line.metrics[i] = !total->terms ? NAN : total->summary == MEAN ? total->sum / total->terms : total->sum;
        total->terms = 0;
    }
    stats->iterations = 0;
    return &stats->line;
}

void tb_line_stats_free(TbLineStats *stats) {
    free(stats->totals);
    free(stats->line.metrics);
    *stats = (TbLineStats){0};
}
