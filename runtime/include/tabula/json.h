/* JSON values that Jansson would refuse or spoil. */
#ifndef TABULA_JSON_H
#define TABULA_JSON_H

#include <jansson.h>
#include <stdint.h>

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

#endif
