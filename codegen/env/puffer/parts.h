/* What the files that read a PufferLib environment share.
 *
 *     config.c   its checkout's .ini files
 *     probe.c    what running it tells, cached
 *     puffer.c   the checks, and the text that binds it to the backend */
#ifndef TABULA_ENV_PUFFER_PARTS_H
#define TABULA_ENV_PUFFER_PARTS_H

#include "puffer.h"

typedef struct {
    const char *path;           /* of the environment's own file, or of where it would be */
    const char *defaults;       /* the path of the file that all share, likewise */
    json_t *parameters, *sizes; /* [env] and [vec]: objects of numbers and strings, for the caller to release */
} TbPufferConfig;

/* CHECKOUT/config/default.ini, under `chosen` or, if that is NULL, under the file for `name`. */
TbPufferConfig tb_puffer_config(const char *checkout, const char *name, const char *chosen, TbLocation location);

typedef TB_LIST(const char *) TbPufferNames;

typedef struct {
    int obs_size, obs_item_bytes, mask_bytes;
    TB_LIST(int) action_sizes;
    int fewest_agents, most_agents;
    TbPufferNames read, fields; /* the parameters that it looked up, and its log's keys */
    bool mentions_masks;
} TbPufferFacts;

/* `code` lacks the backend. A failure to compile, link or run exits through tb_fail. */
TbPufferFacts tb_puffer_probe(const TbHostCode *code, const TbEnvRequest *request);

static inline const char *tb_puffer_file(const TbEnvRequest *request, const char *name) {
    return tb_format("%s/codegen/prelude/puffer/%s", request->root, name);
}

#endif
