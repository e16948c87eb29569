/* The lines come in order of worth, since a short terminal loses the last:
 *
 *     ━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━━──────────────────────  62%  1.2s left
 *     return  ▁▁▂▃▅▆▇▇████████                                  487.3  best 490.1
 *     steps   1.24M of 2.01M   829k a second   1.5s so far
 *     cpu     9.1 MiB   2 threads   fp32   the device's name
 *     group   a metric      0.25   another     -1.5
 *
 * A metric's group is its tag up to the first slash. */
#include "dashboard.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/number.h>
#include <tabula/plan.h>

enum { WIDEST = 120, LABEL = 8, LEAST_FOR_LABELS = 36, GAP = 3, LONGEST_NAME = 24, VALUE = 10, LEAST_GRAPH = 6 };
enum { AFTER_GRAPH = 24 }; /* room for the numbers beside the bar and the sparkline */

/* Select Graphic Rendition's numbers. */
typedef enum { PLAIN = 0, BOLD = 1, FAINT = 2, GREEN = 32, CYAN = 36 } Style;

/* Text that is cut to a width and a height as it is written. */
typedef struct {
    FILE *stream;
    TbTerminal terminal;
    int width, margin; /* the margin holds labels */
    int column, lines_left;
} Page;

void tb_trend_add(TbTrend *trend, double value) {
    trend->latest = value;
    if (!isfinite(value)) return;
    if (trend->count >> trend->halvings == TB_TREND_POINTS) {
        for (int i = 0; i < TB_TREND_POINTS; i++)
            trend->sums[i] = i < TB_TREND_POINTS / 2 ? trend->sums[2 * i] + trend->sums[2 * i + 1] : 0;
        trend->halvings++;
    }
    trend->best = trend->count && trend->best > value ? trend->best : value;
    trend->sums[trend->count++ >> trend->halvings] += value;
}

/* Fills up to `most` means, and gives their number. */
static int trend_means(const TbTrend *trend, double *means, int most) {
    int64_t stretch = INT64_C(1) << trend->halvings;
    int points = (int)((trend->count + stretch - 1) / stretch), count = points < most ? points : most;
    for (int i = 0; i < count; i++) {
        int first = i * points / count, end = (i + 1) * points / count;
        double sum = 0;
        for (int point = first; point < end; point++) sum += trend->sums[point];
        means[i] = sum / (double)((end == points ? trend->count : end * stretch) - first * stretch);
    }
    return count;
}

double tb_share_done(const TbDashboard *dashboard) {
    int64_t done = dashboard->session->iteration;
    return done < dashboard->last_iteration ? (double)done / (double)dashboard->last_iteration : 1;
}

double tb_seconds_left(const TbDashboard *dashboard) {
    const TbSession *session = dashboard->session;
    return (double)((dashboard->last_iteration - session->iteration) * session->program->steps_per_iteration) /
           dashboard->rate;
}

static void set_style(Page *page, Style style) {
    if (page->terminal.colour && page->lines_left > 0) fprintf(page->stream, "\033[%dm", style);
}

/* One column. */
static void put_glyph(Page *page, const char *unicode, char ascii) {
    if (page->lines_left <= 0 || page->column >= page->width) return;
    if (unicode && page->terminal.unicode)
        fputs(unicode, page->stream);
    else
        fputc(tb_one_column(ascii), page->stream);
    page->column++;
}

__attribute__((format(printf, 3, 4))) static void put(Page *page, Style style, const char *format, ...) {
    char text[WIDEST + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (style != PLAIN) set_style(page, style);
    for (const char *letter = text; *letter; letter++) put_glyph(page, NULL, *letter);
    if (style != PLAIN) set_style(page, PLAIN);
}

static void pad_to(Page *page, int column) {
    if (column > page->column) put(page, PLAIN, "%*s", column - page->column, "");
}

static void end_line(Page *page) {
    if (page->lines_left-- > 0) fputc('\n', page->stream);
    page->column = 0;
}

static void put_label(Page *page, const char *label, int length) {
    if (page->margin) put(page, CYAN, "%.*s", length < LABEL ? length : LABEL - 1, label);
    pad_to(page, page->margin);
}

/* Moves to where an item of that width fits, which may be the next line. */
static void make_room(Page *page, int width) {
    if (page->column > page->margin && page->column + GAP + width > page->width) end_line(page);
    pad_to(page, page->column > page->margin ? page->column + GAP : page->margin);
}

static void put_fact(Page *page, const char *value, const char *meaning) {
    make_room(page, (int)(strlen(value) + strlen(meaning)));
    put(page, PLAIN, "%s", value);
    put(page, FAINT, "%s", meaning);
}

/* The column at which the bar and the sparkline end, or 0 if there is no room for them. */
static int graph_end(const Page *page) {
    int end = page->width - (page->margin ? AFTER_GRAPH : AFTER_GRAPH * 3 / 4);
    return end - page->margin >= LEAST_GRAPH ? end : 0;
}

static void put_progress(Page *page, const TbDashboard *dashboard) {
    double done = tb_share_done(dashboard);
    int length = graph_end(page), filled = (int)(done * length);
    set_style(page, GREEN);
    for (int i = 0; i < filled; i++) put_glyph(page, "━", '#');
    set_style(page, PLAIN);
    set_style(page, FAINT);
    for (int i = filled; i < length; i++) put_glyph(page, "─", '.');
    set_style(page, PLAIN);
    put(page, BOLD, "%s%d%%", length ? "  " : "", (int)(done * 100));
    if (done < 1 && dashboard->rate > 0)
        put(page, PLAIN, "  %s left", tb_show_seconds(tb_seconds_left(dashboard)).text);
    end_line(page);
}

static void put_sparkline(Page *page, const TbTrend *trend, int width) {
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}, marks[] = "_.-:=+*#";
    double means[WIDEST], low = INFINITY, high = -INFINITY;
    int count = trend_means(trend, means, width);
    for (int i = 0; i < count; i++) low = fmin(low, means[i]), high = fmax(high, means[i]);
    bool flat = high - low <= 1e-9 * fabs(high); /* but for the rounding of the means */
    set_style(page, GREEN);
    for (int i = 0; i < count; i++) {
        int level = flat ? 0 : (int)lround((means[i] - low) / (high - low) * 7);
        put_glyph(page, blocks[level], marks[level]);
    }
    set_style(page, PLAIN);
}

static void put_return(Page *page, const TbTrend *returns) {
    int end = graph_end(page);
    put_label(page, "return", (int)strlen("return"));
    if (!returns->count) {
        put(page, FAINT, "waiting for episodes to end");
    } else {
        if (end) put_sparkline(page, returns, end - page->margin);
        pad_to(page, end ? end + 2 : 0);
        if (isfinite(returns->latest))
            put(page, BOLD, "%s%.5g", page->margin ? "" : "return ", returns->latest);
        else
            put(page, BOLD, "%s-", page->margin ? "" : "return ");
        char best[32];
        int length = snprintf(best, sizeof best, "  best %.5g", returns->best);
        if (page->column + length <= page->width) put(page, FAINT, "%s", best);
    }
    end_line(page);
}

static void put_pace(Page *page, const TbDashboard *dashboard) {
    const TbSession *session = dashboard->session;
    double each = (double)session->program->steps_per_iteration;
    char steps[80];
    snprintf(steps, sizeof steps, "%s of %s", tb_show_count((double)session->iteration * each).text,
             tb_show_count((double)session->inputs.iterations * each).text);
    put_label(page, "steps", (int)strlen("steps"));
    put_fact(page, steps, page->margin ? "" : " steps");
    if (dashboard->rate > 0) put_fact(page, tb_show_count(dashboard->rate).text, " a second");
    put_fact(page, tb_show_seconds(dashboard->seconds).text, " so far");
    end_line(page);
}

static void put_device(Page *page, const TbDashboard *dashboard) {
    const TbSession *session = dashboard->session;
    const char *processor = tb_processor_name(session->plan->processor);
    put_label(page, processor, (int)strlen(processor));
    if (session->plan->processor == TB_CUDA)
        put_fact(page, tb_show_bytes((double)session->plan->arena_bytes).text, " on the GPU");
    put_fact(page, tb_show_bytes(dashboard->host_bytes).text, " of RAM");
    if (session->threads)
        put_fact(page, tb_show_count(session->threads).text, session->threads == 1 ? " thread" : " threads");
    put_fact(page, tb_precision_name(session->plan->precision), "");
    put_fact(page, session->device_name, "");
    end_line(page);
}

static int group_length(const TbMetric *metric) {
    const char *slash = strchr(metric->tag, '/');
    return slash ? (int)(slash - metric->tag) : 0;
}

static bool same_group(const TbMetric *one, const TbMetric *other) {
    return group_length(one) == group_length(other) && strncmp(one->tag, other->tag, (size_t)group_length(one)) == 0;
}

/* Without what its label says already. */
static const char *short_name(const Page *page, const TbMetric *metric) {
    int length = group_length(metric);
    bool labelled = page->margin && length && length < LABEL;
    return labelled && strncmp(metric->name, metric->tag, (size_t)length + 1) == 0 ? metric->name + length + 1
                                                                                   : metric->name;
}

static bool is_listed(const TbMetric *metric) { return strcmp(metric->name, TB_MEAN_RETURN) != 0; }

static bool opens_group(const TbProgram *program, const TbMetric *metric) {
    for (const TbMetric *earlier = program->metrics; earlier < metric; earlier++)
        if (is_listed(earlier) && same_group(earlier, metric)) return false;
    return is_listed(metric);
}

static void put_metric(Page *page, const char *name, int name_width, double value) {
    make_room(page, name_width + 1 + VALUE);
    bool cut = (int)strlen(name) > name_width;
    put(page, FAINT, "%-*.*s", name_width - cut, name_width - cut, name);
    if (cut) put_glyph(page, "…", '~');
    if (isnan(value))
        put(page, FAINT, " %*s", VALUE, "-");
    else
        put(page, PLAIN, " %*.*g", VALUE, fabs(value) >= 1 ? 5 : 4, value);
}

static void put_metrics(Page *page, const TbDashboard *dashboard) {
    const TbProgram *program = dashboard->session->program;
    const TbMetric *metrics = program->metrics, *end = metrics + program->metric_count;
    int widest = page->width - page->margin - 1 - VALUE, name_width = 1;
    if (widest < 2) return; /* a number that is cut short would mislead */
    for (const TbMetric *metric = metrics; metric < end; metric++)
        name_width = (int)fmax(name_width, (double)strlen(short_name(page, metric)));
    name_width = (int)fmin(name_width, fmin(widest, LONGEST_NAME));
    for (const TbMetric *first = metrics; first < end && page->lines_left > 0; first++) {
        if (!opens_group(program, first)) continue;
        put_label(page, first->tag, group_length(first));
        for (const TbMetric *metric = first; metric < end && page->lines_left > 0; metric++)
            if (is_listed(metric) && same_group(first, metric))
                put_metric(page, short_name(page, metric), name_width, dashboard->metrics[metric - metrics]);
        end_line(page);
    }
}

char *tb_dashboard_lines(const TbDashboard *dashboard, TbTerminal terminal) {
    char *text = NULL;
    size_t size = 0;
    Page page = {.stream = open_memstream(&text, &size),
                 .terminal = terminal,
                 .width = terminal.columns <= WIDEST ? terminal.columns - 1 : WIDEST,
                 .margin = terminal.columns > LEAST_FOR_LABELS ? LABEL : 0,
                 .lines_left = terminal.rows - 1};
    if (!page.stream) return NULL;
    put_progress(&page, dashboard);
    if (tb_metric_index(dashboard->session->program, TB_MEAN_RETURN) >= 0) put_return(&page, &dashboard->returns);
    put_pace(&page, dashboard);
    put_device(&page, dashboard);
    put_metrics(&page, dashboard);
    if (fclose(page.stream) == 0) return text;
    free(text);
    return NULL;
}
