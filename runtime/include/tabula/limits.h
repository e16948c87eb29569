/* The ranges to which a spec holds its options, where those are formulas of float settings. They are checked whenever a
 * setting is given a value, which compiles nothing. */
#ifndef TABULA_LIMITS_H
#define TABULA_LIMITS_H

#include <tabula/program.h>
#include <tabula/status.h>

enum { TB_MOST_LIMIT_EXPRS = 256 };

typedef enum {
    TB_LIMIT_NUMBER,
    TB_LIMIT_SETTING,
    TB_LIMIT_ITERATION,
    TB_LIMIT_ITERATIONS,
    TB_LIMIT_MAP
} TbLimitExprKind;

typedef struct {
    TbLimitExprKind kind;
    double number;
    int index;        /* of the setting, or the TbMap */
    int arguments[3]; /* of a map: earlier expressions */
} TbLimitExpr;

typedef struct TbLimit {
    const char *rule; /* in words: whose option it is, and its range */
    int line;
    const char *module; /* as in TbBufferDesc */
    double low, high;
    bool holds_low, holds_high;
    const TbLimitExpr *exprs; /* the last is the option's value */
    int expr_count;
} TbLimit;

/* `values` has a number for each of `settings`. A schedule is tried at points all along the run. The message names the
 * value, and the settings that gave it. */
TbStatus tb_limit_check(const TbLimit *limit, const TbSetting *settings, const double *values, TbError *error);

#endif
