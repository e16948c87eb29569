/* Builds and prints JSON. Jansson's setters accept NULL, so running out of memory loses a value and nothing worse. */
#include <tabula/json.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>
#include <tabula/plan.h>

json_t *tb_json_number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *tb_json_text(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii) return string;
    for (char *letter = ascii; *letter; letter++)
        if ((unsigned char)*letter > 127) *letter = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

void tb_json_set(json_t *object, const char *key, json_t *value) {
    json_t *valid = tb_json_text(key);
    json_object_set_new(object, json_string_value(valid), value);
    json_decref(valid);
}

json_t *tb_json_load(const char *path) {
    size_t size = 0;
    char *text = tb_file_load(path, &size);
    json_t *value = text ? json_loadb(text + tb_mark_bytes(text), size - tb_mark_bytes(text), 0, NULL) : NULL;
    free(text);
    return value;
}

json_t *tb_json_hash(uint64_t hash) { return json_sprintf("%016" PRIx64, hash); }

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

json_t *tb_json_rows(const TbProgram *program, const TbPlan *plan) {
    json_t *rows = json_array();
    const TbRow *row = NULL;
    for (int i = 0; (row = tb_row_at(program, plan, i)); i++) {
        json_t *shape = json_array();
        for (int axis = 0; axis < row->rank; axis++) json_array_append_new(shape, json_integer(row->shape[axis]));
        json_array_append_new(rows, json_pack("{so ss ss so sI sI sb sb}", "name", tb_json_text(row->name), "kind",
                                              tb_kind_name(row->kind), "dtype", tb_dtype_name(row->dtype), "shape",
                                              shape, "offset", (json_int_t)row->offset, "bytes", (json_int_t)row->bytes,
                                              "parameter", row->role == TB_ROLE_PARAMETER, "per_env", row->per_env));
    }
    return rows;
}

/* Writes the real at `*from` to `to` in fewer digits, if they give the same number. Returns the end of what it wrote.
 */
static char *shorten_number(char *to, char **from) {
    char *start = *from, brief[32];
    double number = strtod(start, from);
    size_t size = (size_t)(*from - start);
    json_t *real = strcspn(start, ".e") < size ? json_real(number) : NULL;
    for (size_t digits = 15; real && digits < 17 && start != brief; digits++) {
        size_t length = json_dumpb(real, brief, sizeof brief - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
        if (length == 0 || length >= size) continue;
        brief[length] = '\0';
        if (strtod(brief, NULL) == number) start = brief, size = length;
    }
    json_decref(real);
    return (char *)memmove(to, start, size) + size;
}

/* Jansson has one precision for all the reals of a text. */
char *tb_json_dump(json_t *value, size_t flags) {
    char *text = json_dumps(value, flags), *to = text;
    json_decref(value);
    if (!text) return NULL;
    bool quoted = false;
    for (char *from = text; *from;) {
        if (!quoted && *from >= '0' && *from <= '9') {
            to = shorten_number(to, &from);
            continue;
        }
        quoted ^= *from == '"';
        if (*from == '\\') *to++ = *from++;
        *to++ = *from++;
    }
    *to = '\0';
    return text;
}

void tb_json_print(json_t *value) {
    char *text = tb_json_dump(value, 0);
    if (text) puts(text);
    free(text);
}
