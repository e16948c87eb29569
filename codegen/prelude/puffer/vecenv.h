/* PufferLib's 4.0 interface, as an environment's binding.c includes it. */
#ifndef TABULA_VECENV_H
#define TABULA_VECENV_H

#include "puffer_dict.h"

#define TB_PUFFER_VERSION 4

typedef struct {
    float *data;
} FloatTensor;

typedef struct {
    unsigned char *data;
} ByteTensor;

static inline DictItem *dict_get(Dict *dict, const char *key) { return tb_puffer_need(dict, key, false); }
static inline DictItem *dict_get_unsafe(Dict *dict, const char *key) { return tb_puffer_find(dict, key); }

void my_init(Env *env, Dict *kwargs);
void my_log(Log *log, Dict *out);

#endif
