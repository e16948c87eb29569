/* Hash tables, so that no pass has to search a list that grows with the program. */
#ifndef TABULA_BASE_DICT_H
#define TABULA_BASE_DICT_H

#include <string.h>

#include "base.h"

/* Empty when zeroed. It copies its keys, and its values never move. It cannot be listed, so no output can come to
 * depend on an address. */
typedef struct {
    struct TbDictEntry **buckets;
    int count;
} TbDict;

/* The value of a key. The first gives NULL for a new key, and the second adds it with a value of zeros. */
void *tb_dict_get(const TbDict *dict, const void *key, size_t key_bytes);
void *tb_dict_at(TbDict *dict, const void *key, size_t key_bytes, size_t value_bytes);

/* The same where the key is an address, or a string. */
#define TB_GET(dict, type, address) ((type *)tb_dict_get(&(dict), &(const void *){address}, sizeof(void *)))
#define TB_AT(dict, type, address) ((type *)tb_dict_at(&(dict), &(const void *){address}, sizeof(void *), sizeof(type)))
#define TB_AT_TEXT(dict, type, text) ((type *)tb_dict_at_text(&(dict), text, sizeof(type)))
static inline void *tb_dict_at_text(TbDict *dict, const char *text, size_t value_bytes) {
    return tb_dict_at(dict, text, strlen(text), value_bytes);
}

/* As a set of addresses. tb_set_add says whether the address is new. */
static inline bool tb_set_has(const TbDict *set, const void *address) { return TB_GET(*set, char, address) != NULL; }
static inline bool tb_set_add(TbDict *set, const void *address) {
    int count = set->count;
    tb_dict_at(set, (const void *)&address, sizeof address, 0);
    return set->count > count;
}

#endif
