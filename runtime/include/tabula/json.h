/* JSON: values that Jansson would refuse or spoil, and files that hold one value, or one on each line. */
#ifndef TABULA_JSON_H
#define TABULA_JSON_H

#include <jansson.h>
#include <math.h>

#include <tabula/files.h>

/* NaN unless it is a number. */
static inline double tb_json_value(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* An object's member, or NaN, 0 or NULL if it has none of that type. */
double tb_json_number_at(const json_t *object, const char *key);
int64_t tb_json_integer_at(const json_t *object, const char *key);
const char *tb_json_text_at(const json_t *object, const char *key);

/* null unless it is finite. */
json_t *tb_json_number(double value);

/* A string. If the text is not UTF-8, its bytes beyond ASCII become '?'. */
json_t *tb_json_text(const char *text);

/* Like json_object_set_new, with the key treated as tb_json_text treats text. */
void tb_json_set(json_t *object, const char *key, json_t *value);

/* A hash as 16 hexadecimal digits. */
json_t *tb_json_hash(uint64_t hash);

/* The value in a file that an editor may have saved, or NULL. */
json_t *tb_json_load(const char *path);

/* Text to be freed, or NULL, with no more digits than it takes to read every number back. It releases `value`. */
char *tb_json_dump(json_t *value, size_t flags);

/* Prints `value` as one line of stdout, and releases it. */
void tb_json_print(json_t *value);

/* Both release `value`. The first writes a file durably. The second adds a line, even after one that a kill has cut. */
TbStatus tb_json_write(const char *path, json_t *value, size_t flags, TbError *error);
TbStatus tb_json_append(TbGrowingFile *file, json_t *value, TbError *error);

/* Reads a file of JSON lines as Tabula wrote it, or as an editor or `jq` saved it: with a byte-order mark, CRLF, blank
 * lines, or each record spread over several lines. It starts zeroed, but for the stream. */
typedef struct {
    FILE *stream;
    char *text; /* the record as one line, with a newline and then a zero. It need not be JSON */
    size_t size;
    bool is_last;    /* the file ends here without a newline, so the record may be cut short */
    bool was_tidy;   /* the file has exactly `text` here, right after the record before */
    int line, lines; /* the number of its first line, and of its last */
    char *more;      /* a further line of it */
    size_t capacity, more_capacity;
} TbRecords;

/* False at the end, or if reading failed, which feof tells apart. */
bool tb_records_next(TbRecords *records);

/* It closes the stream, which may be NULL. */
void tb_records_close(TbRecords *records);

#endif
