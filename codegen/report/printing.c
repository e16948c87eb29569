/* Prints a report's estimates on the terminal. */
#include <ctype.h>
#include <string.h>

#include "report.h"
#include "sweep/statistics.h"

/* The folders may be someone else's, whose names must not steer the terminal. */
static const char *plain_text_at(const json_t *record, const char *key) {
    char *text = tb_format("%s", tb_json_text_at(record, key));
    for (char *letter = text; *letter; letter++)
        if (iscntrl((unsigned char)*letter)) *letter = '?';
    return text;
}

static const char *estimate_text(const json_t *record, const char *key) {
    return tb_estimate_text((TbEstimate){tb_json_number_at(record, key), tb_json_number_at(record, "low"),
                                         tb_json_number_at(record, "high")});
}

static const char *title_of(const json_t *table, const json_t *data) {
    const json_t *tasks = json_object_get(table, "tasks");
    const char *metric = plain_text_at(data, "metric");
    size_t count = json_array_size(tasks);
    if (json_is_true(json_object_get(table, "normalized")))
        return tb_format("normalised %s over %zu task%s", metric, count, count == 1 ? "" : "s");
    return tb_format("%s%s%s%s", metric, count ? " on " : "",
                     count ? plain_text_at(json_array_get(tasks, 0), "name") : "",
                     json_is_true(json_object_get(data, "minimize")) ? ", of which lower is better" : "");
}

static const char *name_at(const json_t *contenders, const json_t *comparison, const char *side) {
    return plain_text_at(json_array_get(contenders, (size_t)tb_json_integer_at(comparison, side)), "name");
}

static void print_table(const json_t *table, const json_t *data) {
    const json_t *contenders = json_object_get(table, "contenders"), *item = NULL;
    int width = 0;
    for (size_t i = 0; (item = json_array_get(contenders, i)); i++)
        width = tb_larger(width, (int)strlen(tb_json_text_at(item, "name")));
    printf("Interquartile mean of %s, with its 95%% interval:\n", title_of(table, data));
    for (size_t i = 0; (item = json_array_get(contenders, i)); i++) {
        int runs = (int)tb_json_integer_at(item, "runs"), left_out = (int)tb_json_integer_at(item, "left_out");
        printf("  %-*s  %s from %d run%s%s\n", width, plain_text_at(item, "name"), estimate_text(item, "iqm"), runs,
               runs == 1 ? "" : "s",
               left_out ? tb_format(", without %d failed, unfinished or unscored", left_out) : "");
    }
    for (size_t i = 0; (item = json_array_get(json_object_get(table, "comparisons"), i)); i++)
        printf("  P(%s beats %s) = %s\n", name_at(contenders, item, "first"), name_at(contenders, item, "second"),
               estimate_text(item, "probability"));
    printf("\n");
}

void tb_print_estimates(const json_t *data) {
    const json_t *table = NULL;
    for (size_t i = 0; (table = json_array_get(json_object_get(data, "estimates"), i)); i++) print_table(table, data);
}
