/* Works out an option from the settings, and holds it to its range. */
#include <tabula/limits.h>

#include <stdio.h>
#include <string.h>

#include <tabula/maps.h>
#include <tabula/number.h>

enum { POINTS = 64 };

/* Kernels get a setting as a 32-bit float, in which 0.99999999 is 1. */
static double value_at(const TbLimit *limit, const double *values, int point) {
    double results[TB_MOST_LIMIT_EXPRS] = {0}, result = 0;
    for (int i = 0; i < limit->expr_count; i++) {
        const TbLimitExpr *expr = &limit->exprs[i];
        double arguments[] = {results[expr->arguments[0]], results[expr->arguments[1]], results[expr->arguments[2]]};
        switch (expr->kind) {
        case TB_LIMIT_NUMBER: result = expr->number; break;
        case TB_LIMIT_SETTING: result = (float)values[expr->index]; break;
        case TB_LIMIT_ITERATION: result = point; break;
        case TB_LIMIT_ITERATIONS: result = POINTS; break;
        case TB_LIMIT_MAP: result = (float)tb_map_fold((TbMap)expr->index, arguments); break;
        }
        results[i] = result;
    }
    return result;
}

static bool holds(const TbLimit *limit, double value) {
    return (limit->holds_low ? value >= limit->low : value > limit->low) &&
           (limit->holds_high ? value <= limit->high : value < limit->high);
}

TbStatus tb_limit_check(const TbLimit *limit, const TbSetting *settings, const double *values, TbError *error) {
    int point = 0;
    while (point < POINTS && holds(limit, value_at(limit, values, point))) point++;
    if (point == POINTS) return TB_OK;
    char causes[256] = "";
    for (const TbLimitExpr *expr = limit->exprs; expr < limit->exprs + limit->expr_count; expr++) {
        size_t used = strlen(causes);
        if (expr->kind == TB_LIMIT_SETTING)
            snprintf(causes + used, sizeof causes - used, "%s %s=%s", used ? "" : ", with", settings[expr->index].name,
                     tb_show_exact(values[expr->index]).text);
    }
    return TB_ERROR(error, TB_BAD_INPUT, "%s, not %g%s%s", limit->rule, value_at(limit, values, point),
                    point ? " later in the run" : "", causes);
}
