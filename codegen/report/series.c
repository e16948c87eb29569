/* Thins a log in one pass: whenever the points run out, neighbours merge, and each then covers twice as many
 * iterations. A line stands for all those since the line before. */
#include "report.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tabula/json.h>
#include <tabula/program.h>

#include "base/base.h"

typedef struct {
    double mean, low, high, last;
    double iterations;
} Point;

typedef struct {
    const char *name;
    const char *label; /* the name as a line has it, in quotes and with a colon */
    size_t label_size;
    bool is_summed; /* over a line's iterations */
    double value;   /* on the line being read, or NaN */
    double last;    /* that was not null */
    double current; /* on the latest line */
    Point *points;
} Column;

/* The first columns, with which every line begins. The rest are metrics. */
enum { ITERATION, STEPS, SECONDS, FIRST_METRIC };

typedef struct {
    TB_LIST(Column *) columns;
    int most_points;
    int64_t lines, stride, damaged;
    double first; /* the iteration of the first line */
} Series;

static Column *column_named(Series *series, const char *name) {
    TB_EACH(column, series->columns)
        if (strcmp(column->name, name) == 0) return column;
    char *quoted = tb_json_dump(json_string(name), JSON_ENCODE_ANY);
    if (!quoted) tb_give_up(TB_NO_RESOURCE, "out of memory");
    Column *column = TB_NEW(Column, 1);
    *column = (Column){.name = tb_format("%s", name),
                       .label = tb_format("%s%s: ", series->columns.count ? ", " : "{", quoted),
                       .is_summed = strcmp(name, "episodes") == 0,
                       .value = NAN,
                       .last = NAN,
                       .points = TB_NEW(Point, series->most_points)};
    column->label_size = strlen(column->label);
    free(quoted);
    TB_PUSH(series->columns, column);
    return column;
}

/* Nearly every line has the known columns in order, and matching those is several times faster than parsing. */
static bool match_line(Series *series, char *text) {
    TB_EACH(column, series->columns) {
        if (strncmp(text, column->label, column->label_size) != 0) return false;
        text += column->label_size;
        if (isdigit((unsigned char)text[*text == '-'])) {
            column->value = strtod(text, &text);
        } else if (strncmp(text, "null", 4) == 0) {
            column->value = NAN;
            text += 4;
        } else {
            return false;
        }
    }
    return strcmp(text, "}\n") == 0;
}

static void parse_line(Series *series, const char *text, size_t size) {
    TB_EACH(column, series->columns) column->value = NAN;
    json_t *line = json_loadb(text, size, JSON_DECODE_INT_AS_REAL, NULL), *value = NULL;
    const char *name = NULL;
    json_object_foreach(line, name, value) { column_named(series, name)->value = tb_json_value(value); }
    json_decref(line);
}

static bool follows_on(const Series *series) {
    Column *const *columns = series->columns.items;
    for (int i = 0; i < FIRST_METRIC; i++)
        if (!(columns[i]->value >= 0 && columns[i]->value < 0x1p63)) return false;
    return series->lines == 0 || columns[ITERATION]->value > columns[ITERATION]->last;
}

static Point merged(Point a, Point b) {
    if (!a.iterations || !b.iterations) return a.iterations ? a : b;
    double share = b.iterations / (a.iterations + b.iterations);
    return (Point){a.mean * (1 - share) + b.mean * share, a.low < b.low ? a.low : b.low,
                   a.high > b.high ? a.high : b.high, b.last, a.iterations + b.iterations};
}

static void halve(Series *series) {
    int half = series->most_points / 2;
    TB_EACH(column, series->columns) {
        for (int i = 0; i < half; i++) column->points[i] = merged(column->points[2 * i], column->points[2 * i + 1]);
        memset(column->points + half, 0, (size_t)half * sizeof(Point));
    }
    series->stride *= 2;
}

static void add_line(Series *series) {
    const Column *iteration = series->columns.items[ITERATION];
    if (series->lines++ == 0) series->first = iteration->value;
    double iterations = series->lines > 1 ? iteration->value - iteration->last : 1;
    int64_t offset = (int64_t)(iteration->value - series->first);
    while (offset / series->stride >= series->most_points) halve(series);
    int64_t at = offset / series->stride;
    TB_EACH(column, series->columns) {
        double value = column->is_summed ? column->value / iterations : column->value;
        column->current = value;
        if (!isfinite(value)) continue;
        column->points[at] = merged(column->points[at], (Point){value, value, value, value, iterations});
        column->last = value;
    }
}

static void read_lines(Series *series, const char *path) {
    struct stat facts;
    bool found = stat(path, &facts) == 0;
    if (!found && errno == ENOENT) return;
    if (found && !S_ISREG(facts.st_mode)) tb_give_up(TB_BAD_INPUT, "%s is not a regular file", path);
    FILE *log = fopen(path, "re");
    if (!log) tb_give_up(TB_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    TbRecords records = {.stream = log};
    while (tb_records_next(&records)) {
        if (!match_line(series, records.text)) parse_line(series, records.text, records.size);
        if (follows_on(series))
            add_line(series);
        else if (!records.is_last) /* the run may be writing that one now */
            series->damaged++;
        if (records.is_last) break;
    }
    if (ferror(log)) tb_give_up(TB_NO_RESOURCE, "cannot read %s: %s", path, strerror(errno));
    tb_records_close(&records);
}

/* One member of each point that has a line. Whole numbers are written as integers, which keep all their digits. */
static json_t *list_of(const Series *series, const Column *column, size_t member) {
    json_t *list = json_array();
    for (int i = 0; i < series->most_points; i++) {
        if (!series->columns.items[ITERATION]->points[i].iterations) continue;
        const Point *point = &column->points[i];
        double value = point->iterations ? *(const double *)((const char *)point + member) : NAN;
        bool whole = value == floor(value) && fabs(value) < 0x1p63;
        json_array_append_new(list, whole ? json_integer((json_int_t)value) : tb_json_number(value));
    }
    return list;
}

/* The means over episodes are null when they would mislead, so no earlier one stands in. Other nulls are mere gaps. */
static json_t *metric_json(const Series *series, const Column *column) {
    bool of_episodes = strcmp(column->name, TB_MEAN_RETURN) == 0 || strcmp(column->name, "mean_length") == 0;
    json_t *metric = json_pack("{ss so so}", "name", column->name, "last",
                               tb_json_number(of_episodes ? column->current : column->last), "mean",
                               list_of(series, column, offsetof(Point, mean)));
    if (series->stride == 1) return metric;
    tb_json_set(metric, "low", list_of(series, column, offsetof(Point, low)));
    tb_json_set(metric, "high", list_of(series, column, offsetof(Point, high)));
    return metric;
}

json_t *tb_series_read(const char *path, int most_points) {
    Series series = {.most_points = most_points, .stride = 1};
    const Column *iteration = column_named(&series, "iteration");
    const Column *steps = column_named(&series, "steps");
    const Column *seconds = column_named(&series, "seconds");
    read_lines(&series, path);
    json_t *metrics = json_array();
    TB_EACH(column, series.columns)
        if (column_at >= FIRST_METRIC && !isnan(column->last))
            json_array_append_new(metrics, metric_json(&series, column));
    return json_pack("{sI sI sI so so so}", "iteration", (json_int_t)(series.lines ? iteration->last : 0), "stride",
                     (json_int_t)series.stride, "damaged", (json_int_t)series.damaged, "steps",
                     list_of(&series, steps, offsetof(Point, last)), "seconds",
                     list_of(&series, seconds, offsetof(Point, last)), "metrics", metrics);
}
