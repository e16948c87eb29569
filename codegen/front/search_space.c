/* Maps a sweep's settings to the unit cube, and to JSON. */
#include "search_space.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double PLACE_TOLERANCE = 5e-4;

const char *tb_distribution_name(TbDistribution distribution) {
    static const char *const names[] = {[TB_UNIFORM] = "Uniform",
                                        [TB_LOG_UNIFORM] = "LogUniform",
                                        [TB_LOGIT_UNIFORM] = "LogitUniform",
                                        [TB_CHOICE] = "Choice"};
    return names[distribution];
}

static double warp(const TbDimension *dimension, double x) {
    if (dimension->distribution == TB_LOG_UNIFORM) return log(x);
    return dimension->distribution == TB_LOGIT_UNIFORM ? log(x / (1 - x)) : x;
}

static double unwarp(const TbDimension *dimension, double y) {
    if (dimension->distribution == TB_LOG_UNIFORM) return exp(y);
    return dimension->distribution == TB_LOGIT_UNIFORM ? 1 / (1 + exp(-y)) : y;
}

/* A whole number owns all that rounds to it, so those at the ends get their full share. */
static double start_of(const TbDimension *dimension) {
    return warp(dimension, dimension->low - dimension->whole / 2.0);
}
static double end_of(const TbDimension *dimension) { return warp(dimension, dimension->high + dimension->whole / 2.0); }

double tb_place_of(const TbDimension *dimension, double value) {
    return (warp(dimension, value) - start_of(dimension)) / (end_of(dimension) - start_of(dimension));
}

double tb_value_at(const TbDimension *dimension, double place) {
    double exact = unwarp(dimension, start_of(dimension) + place * (end_of(dimension) - start_of(dimension)));
    exact = fmin(fmax(exact, dimension->low), dimension->high);
    if (dimension->whole) return floor(exact + 0.5);
    for (int digits = 1; digits < 17; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, exact);
        double brief = strtod(text, NULL);
        bool inside = brief >= dimension->low && brief <= dimension->high;
        if (inside && fabs(tb_place_of(dimension, brief) - place) <= PLACE_TOLERANCE) return brief;
    }
    return exact;
}

double tb_space_size(TbSearchSpace space) {
    double size = 1;
    TB_EACH(dimension, space) size *= dimension.whole ? dimension.high - dimension.low + 1 : INFINITY;
    return size;
}

static json_t *value_json(const TbDimension *dimension, double value) {
    if (dimension->choices) return json_incref(json_array_get(dimension->choices, (size_t)value));
    return dimension->whole ? json_integer((json_int_t)value) : json_real(value);
}

json_t *tb_space_json(TbSearchSpace space) {
    json_t *all = json_object();
    TB_EACH(dimension, space) {
        const char *name = tb_distribution_name(dimension.distribution);
        json_object_set_new(all, dimension.name,
                            dimension.choices ? json_pack("{ss sO}", "distribution", name, "values", dimension.choices)
                                              : json_pack("{ss so so}", "distribution", name, "low",
                                                          value_json(&dimension, dimension.low), "high",
                                                          value_json(&dimension, dimension.high)));
    }
    return all;
}

TbSearchSpace tb_space_read(json_t *all) {
    TbSearchSpace space = {0};
    const char *name = NULL;
    json_t *range = NULL;
    json_object_foreach(all, name, range) {
        const char *kind = json_string_value(json_object_get(range, "distribution"));
        const json_t *low = json_object_get(range, "low"), *high = json_object_get(range, "high");
        TbDistribution distribution = TB_UNIFORM;
        while (kind && strcmp(kind, tb_distribution_name(distribution)) != 0)
            if (++distribution == TB_DISTRIBUTION_COUNT) kind = NULL;
        json_t *choices = distribution == TB_CHOICE ? json_object_get(range, "values") : NULL;
        if (!kind || !(choices ? json_array_size(choices) > 0 : json_is_number(low) && json_is_number(high)))
            return (TbSearchSpace){0};
        TB_PUSH(space, (TbDimension){.name = name,
                                     .distribution = distribution,
                                     .low = choices ? 0 : json_number_value(low),
                                     .high = choices ? (double)json_array_size(choices) - 1 : json_number_value(high),
                                     .whole = choices || (json_is_integer(low) && json_is_integer(high)),
                                     .choices = choices});
    }
    return space;
}

json_t *tb_point_json(TbSearchSpace space, const double *point) {
    json_t *settings = json_object();
    for (int i = 0; i < space.count; i++)
        json_object_set_new(settings, space.items[i].name, value_json(&space.items[i], point[i]));
    return settings;
}

static double read_value(const TbDimension *dimension, const json_t *value) {
    if (!dimension->choices) return json_is_number(value) ? json_number_value(value) : NAN;
    for (size_t i = 0; i < json_array_size(dimension->choices); i++)
        if (json_equal(json_array_get(dimension->choices, i), value)) return (double)i;
    return NAN;
}

const double *tb_point_read(TbSearchSpace space, const json_t *settings) {
    double *point = TB_NEW(double, space.count + 1);
    for (int i = 0; i < space.count; i++) {
        const TbDimension *dimension = &space.items[i];
        point[i] = read_value(dimension, json_object_get(settings, dimension->name));
        if (!(point[i] >= dimension->low && point[i] <= dimension->high)) return NULL;
    }
    return json_is_object(settings) ? point : NULL;
}
