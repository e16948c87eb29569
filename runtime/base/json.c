/* Builds and prints JSON. Jansson's setters accept NULL, so running out of memory loses a value and nothing worse. */
#include <tabula/json.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

double tb_json_number_at(const json_t *object, const char *key) { return tb_json_value(json_object_get(object, key)); }
int64_t tb_json_integer_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}
const char *tb_json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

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

/* Writes the real at `*from` to `to` in fewer digits, if they give the same number. Gives the new end. */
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

/* With a newline in place of the closing zero. */
static char *dump_line(json_t *value, size_t flags, size_t *size, TbError *error) {
    char *text = tb_json_dump(value, flags);
    if (!text) return tb_error_set(error, "out of memory"), NULL;
    *size = strlen(text) + 1;
    text[*size - 1] = '\n';
    return text;
}

TbStatus tb_json_write(const char *path, json_t *value, size_t flags, TbError *error) {
    size_t size = 0;
    char *text = dump_line(value, flags, &size, error);
    TbStatus status = text ? tb_file_write(path, text, size, TB_WRITE_DURABLE, error) : TB_NO_RESOURCE;
    free(text);
    return status;
}

TbStatus tb_json_append(TbGrowingFile *file, json_t *value, TbError *error) {
    size_t size = 0;
    char *text = dump_line(value, 0, &size, error), last = '\n';
    TbStatus status = text ? TB_OK : TB_NO_RESOURCE;
    if (text && file->bytes > 0 && pread(file->descriptor, &last, 1, file->bytes - 1) == 1 && last != '\n')
        status = tb_growing_append(file, "\n", 1, error);
    if (status == TB_OK) status = tb_growing_append(file, text, size, error);
    free(text);
    return status;
}

void tb_json_print(json_t *value) {
    char *text = tb_json_dump(value, 0);
    if (text) puts(text);
    free(text);
}
