/* The files that a spec reads beside itself, and files.json, in which a run folder keeps all that it takes to trace the
 * spec again without them:
 *
 *     {"modules":  {"nets.lua": ["local nets = {}", ...]},
 *      "weights":  {"teacher.safetensors": FILE},
 *      "datasets": {"pole.safetensors": FILE}}
 *
 * Each is under the name that the spec gave it. A FILE says where it was and what it held:
 *
 *     {"path": "/home/me/pole.safetensors", "tensors": {"obs": {"dtype": "F32", "shape": [9, 4], "checksum": "..."}}}
 *
 * That of a checkpoint also has "is_checkpoint", and the "policy" of its metadata.
 *
 * These functions exit through tb_fail, at `location`, on a file that cannot be used. */
#ifndef TABULA_FRONT_BESIDE_H
#define TABULA_FRONT_BESIDE_H

#include <tabula/json.h>

#include "trace.h"

typedef struct {
    const TbTraceOptions *options;
    const char *kept_path; /* of the files.json of a run that this trace goes on with or repeats, or NULL */
    json_t *kept, *read;   /* what that has, and what this trace has read so far */
} TbBeside;

TbBeside tb_beside_open(const TbTraceOptions *options);

/* Gives the text of files.json, or NULL if the spec read nothing. */
const char *tb_beside_close(TbBeside *beside);

/* The text of a module, whose name is relative to the spec's folder. `*path` is what errors should call it. */
const char *tb_module_text(TbBeside *beside, const char *name, TbLocation location, const char **path);

typedef enum { TB_FILE_OF_WEIGHTS, TB_FILE_OF_DATA } TbFileUse;

typedef struct {
    const char *path;              /* NULL if there is no such file, and no run needs it */
    json_t *facts;                 /* a FILE, which lasts as long as the TbBeside */
    const struct TbArrays *arrays; /* NULL if the facts are a run's, and the file itself is not needed */
} TbTensorsBeside;

TbTensorsBeside tb_tensors_beside(TbBeside *beside, const char *name, TbFileUse use, TbLocation location);

/* arrays.c: a safetensors file, which stays open and is hashed only once */
const struct TbArrays *tb_open_arrays(const char *path, TbLocation location);
json_t *tb_arrays_facts(const struct TbArrays *arrays); /* a new FILE */

typedef struct {
    double low, high;
    bool whole;
} TbBounds;

/* The index of the first element that is out of its bounds, or -1. The bounds repeat along the tensor. */
int64_t tb_first_outside(const struct TbArrays *arrays, const char *name, const TbBounds *bounds, int count,
                         double *value);

#endif
