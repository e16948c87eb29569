/* The spec's settings at run time: overriding the floats, and the length of the run. */
#ifndef TABULA_SETTINGS_H
#define TABULA_SETTINGS_H

#include <tabula/json.h>
#include <tabula/program.h>
#include <tabula/status.h>

/* The setting that "key=value" names, or NULL. */
const TbSetting *tb_setting_for(const TbProgram *program, const char *override);

/* Applies "key=value" overrides to `values`, which has a number for each setting. It refuses what the build fixed, and
 * what takes an option out of its range. */
TbStatus tb_settings_override(const TbProgram *program, const char *const *overrides, int count, double *values,
                              TbError *error);

/* Holds every option to its range. */
TbStatus tb_settings_check(const TbProgram *program, const double *values, TbError *error);

/* The whole iterations that cover `steps`, or the spec's steps if that is 0. */
TbStatus tb_settings_iterations(const TbProgram *program, const double *values, int64_t steps, int64_t *iterations,
                                TbError *error);

/* An object with the value of each setting; `values` has the numbers. */
json_t *tb_json_settings(const TbProgram *program, const double *values);

/* What kernels read besides the state. */
typedef struct {
    int64_t seed;
    int64_t iterations; /* in the whole run */
    double *settings;   /* for each of program->settings */
} TbInputs;

#endif
