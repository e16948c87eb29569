/* The settings that a sweep varies. A point has a number for each: its value, or for a Choice, its index. */
#ifndef TABULA_FRONT_SEARCH_SPACE_H
#define TABULA_FRONT_SEARCH_SPACE_H

#include <jansson.h>

#include "base/base.h"

typedef enum { TB_UNIFORM, TB_LOG_UNIFORM, TB_LOGIT_UNIFORM, TB_CHOICE, TB_DISTRIBUTION_COUNT } TbDistribution;

/* As a spec writes it. */
const char *tb_distribution_name(TbDistribution distribution);

typedef struct {
    const char *name;
    TbDistribution distribution;
    double low, high; /* both included; of a Choice, the first and last index */
    bool whole;       /* true of any Choice */
    json_t *choices;
} TbDimension;

typedef struct TbSearchSpace {
    TbDimension *items;
    int count;
} TbSearchSpace;

/* Between a value and its place in [0, 1], along which the distribution is even. A float gets as few digits as keep it
 * within 0.0005 of its place, so that it can be read and typed. */
double tb_place_of(const TbDimension *dimension, double value);
double tb_value_at(const TbDimension *dimension, double place);

/* How many points there are: infinity with any range of floats. */
double tb_space_size(TbSearchSpace space);

/* An object with each dimension's `distribution`, and its `low` and `high` or its `values`. */
json_t *tb_space_json(TbSearchSpace space);

/* The reverse, which points into `all`. Empty if that is not a space. */
TbSearchSpace tb_space_read(json_t *all);

/* Between a point and an object of settings. The point is NULL if the object is not one of this space. */
json_t *tb_point_json(TbSearchSpace space, const double *point);
const double *tb_point_read(TbSearchSpace space, const json_t *settings);

#endif
