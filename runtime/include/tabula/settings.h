/* The spec's settings at run time: overriding the floats, and the length of the run. */
#ifndef TABULA_SETTINGS_H
#define TABULA_SETTINGS_H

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

#endif
