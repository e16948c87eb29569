/* PufferLib's 5.0 interface, as an environment's header includes it, after its typedef of obs_t. */
#ifndef TABULA_PUFFERENV_H
#define TABULA_PUFFERENV_H

#include "puffer_dict.h"
#include "raylib.h"

#define TB_PUFFER_VERSION 5

typedef struct Env Env;
typedef struct Log Log;

typedef struct Agent {
    obs_t *observations;
    float *actions, *rewards, *terminals;
    unsigned char *action_mask;
    int policy;
} Agent;

static inline double dict_get(Dict *dict, const char *key) { return tb_puffer_need(dict, key, false)->value; }
static inline const char *dict_get_str(Dict *dict, const char *key) { return tb_puffer_need(dict, key, true)->str; }
static inline DictItem *dict_find(Dict *dict, const char *key) { return tb_puffer_find(dict, key); }

void puf_init(Env *env, Dict *kwargs);
void puf_reset(Env *env);
void puf_step(Env *env);
void puf_render(Env *env);
void puf_close(Env *env);
void puf_log(Log *log, Dict *out);

#endif
