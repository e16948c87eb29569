/* Overrides of run-time floats, and the length of a run. */
#include <tabula/settings.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <tabula/limits.h>
#include <tabula/number.h>
#include <tabula/suggest.h>

#include "values.h"

/* Half of what an int64_t holds, which leaves room to round up to whole iterations. */
static const double MOST_STEPS = 0x1p62;

const TbSetting *tb_setting_for(const TbProgram *program, const char *override) {
    size_t length = strcspn(override, "=");
    for (int i = 0; i < program->setting_count; i++) {
        const TbSetting *setting = &program->settings[i];
        if (strlen(setting->name) == length && strncmp(setting->name, override, length) == 0) return setting;
    }
    return NULL;
}

static TbStatus refuse_unknown(const TbProgram *program, const char *override, TbError *error) {
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(override, "="), override);
    TbSuggestion suggestion = {.name = name};
    for (int i = 0; i < program->setting_count; i++) tb_suggestion_offer(&suggestion, program->settings[i].name);
    return TB_ERROR(error, TB_BAD_INPUT, "the spec has no setting '%s'%s", name, suggestion.hint);
}

static TbStatus check_limit(const TbProgram *program, const TbLimit *limit, const double *values, TbError *error) {
    TbError breach;
    if (tb_limit_check(limit, program->settings, values, &breach) == TB_OK) return TB_OK;
    return TB_ERROR(error, TB_BAD_INPUT, "%s:%d: %s", tb_file_of_line(program, limit->module).text, limit->line,
                    breach.message);
}

TbStatus tb_settings_check(const TbProgram *program, const double *values, TbError *error) {
    for (int i = 0; i < program->limit_count; i++) TB_TRY(check_limit(program, &program->limits[i], values, error));
    return TB_OK;
}

static bool reads_override(const TbProgram *program, const TbLimit *limit, const char *const *overrides, int count) {
    for (const TbLimitExpr *expr = limit->exprs; expr < limit->exprs + limit->expr_count; expr++)
        for (int i = 0; expr->kind == TB_LIMIT_SETTING && i < count; i++)
            if (tb_setting_for(program, overrides[i]) == &program->settings[expr->index]) return true;
    return false;
}

TbStatus tb_settings_override(const TbProgram *program, const char *const *overrides, int count, double *values,
                              TbError *error) {
    for (int i = 0; i < count; i++) {
        const TbSetting *setting = tb_setting_for(program, overrides[i]);
        if (!setting) return refuse_unknown(program, overrides[i], error);
        if (setting->buffer < 0)
            return TB_ERROR(error, TB_BAD_INPUT, "'%s' was fixed when this binary was built: build again with %s",
                            setting->name, overrides[i]);
        const char *text = strchr(overrides[i], '=');
        double value = 0;
        if (!text || !tb_parse_number(text + 1, &value) || fabs(value) > FLT_MAX)
            return TB_ERROR(error, TB_BAD_INPUT, "%s: '%s' must be a number that fits a 32-bit float", overrides[i],
                            setting->name);
        values[setting - program->settings] = value;
    }
    for (const TbLimit *limit = program->limits; limit < program->limits + program->limit_count; limit++)
        if (reads_override(program, limit, overrides, count)) TB_TRY(check_limit(program, limit, values, error));
    return TB_OK;
}

TbStatus tb_settings_iterations(const TbProgram *program, const double *values, int64_t steps, int64_t *iterations,
                                TbError *error) {
    double wanted = (double)steps;
    if (steps == 0) wanted = program->steps_setting >= 0 ? values[program->steps_setting] : program->steps;
    if (!(wanted > 0 && wanted <= MOST_STEPS))
        return TB_ERROR(error, TB_BAD_INPUT, "a run takes from 1 to 2^62 steps, not %g", wanted);
    if (steps == 0) steps = (int64_t)ceil(wanted);
    *iterations = (steps - 1) / program->steps_per_iteration + 1;
    return TB_OK;
}

static json_t *setting_value(const TbSetting *setting, double number) {
    if (setting->type == TB_SETTING_STRING) return tb_json_text(setting->text);
    if (setting->type == TB_SETTING_BOOLEAN) return json_boolean(number != 0);
    if (setting->type == TB_SETTING_INTEGER && fabs(number) < 0x1p63) return json_integer((json_int_t)number);
    return tb_json_number(number);
}

json_t *tb_json_settings(const TbProgram *program, const double *values) {
    json_t *settings = json_object();
    for (int i = 0; i < program->setting_count; i++)
        tb_json_set(settings, program->settings[i].name, setting_value(&program->settings[i], values[i]));
    return settings;
}
