/* What both of PufferLib's interfaces share: named numbers, which carry parameters in and log fields out. */
#ifndef TABULA_PUFFER_DICT_H
#define TABULA_PUFFER_DICT_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct DictItem {
    const char *key;
    double value;
    void *ptr;
    const char *str; /* of a parameter that is not a number */
    bool tb_was_read;
} DictItem;

typedef struct Dict {
    DictItem *items;
    int size, capacity;
    bool tb_is_fixed; /* it takes no new key */
} Dict;

Dict *tb_puffer_dict(int capacity);
void tb_puffer_set(Dict *dict, const char *key, double value);

/* NULL if the key is missing. */
DictItem *tb_puffer_find(Dict *dict, const char *key);

/* Ends the environment's call with an error, if the key is missing or its value is of the other kind. */
DictItem *tb_puffer_need(Dict *dict, const char *key, bool as_text);

#define create_dict tb_puffer_dict
#define dict_set tb_puffer_set

#endif
