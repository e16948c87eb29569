/* Writes a trained policy for other programs. Every format comes from one traced step of it, on one seat. */
#ifndef TABULA_EXPORT_EXPORT_H
#define TABULA_EXPORT_EXPORT_H

#include <math.h>

#include <tabula/checkpoint.h>

#include "ir/ir.h"

/* What the policy knows of a node that its outputs need. */
typedef struct {
    int uses;
    bool varies; /* with the inputs. Any other node is computed here and now, into `numbers` */
    double *numbers;
    int input;      /* of a LOAD or a RANDOM that varies: its index among the inputs */
    int noise_from; /* of a RANDOM: where its draws are in that input */
} TbPolicyNode;

typedef struct {
    const TbGraph *graph;
    const TbCheckpoint *checkpoint;
    const char *path;        /* of the checkpoint */
    TbPorts inputs, outputs; /* with their names. The states come last, and in the same order in both */
    int states;
    TbNodes steps;                    /* the nodes that vary, each after its arguments */
    TbPolicyNode *nodes;              /* by id */
    TB_LIST(const TbVar *) variables; /* those of the checkpoint that it reads */
} TbPolicy;

/* The graph was traced with `exports` set. Exits through tb_fail if the checkpoint does not fit it. */
TbPolicy tb_policy(const TbGraph *graph, const TbCheckpoint *checkpoint, const char *path);

/* The node that computes this one, past any that only rename it. */
TbNode *tb_source_of(TbNode *node);
static inline TbNode *tb_source_arg(const TbNode *node, int index) { return tb_source_of(tb_arg(node, index)); }

/* Whether it does not vary, and all its elements are the same. */
bool tb_is_uniform(const TbPolicy *policy, const TbNode *node);

/* For each element of a node's windows, where it is in the node's first argument, or else `outside`. */
int *tb_window_indices(const TbNode *node, int outside);
static inline double tb_outside_windows(const TbNode *node) { return node->map == TB_MAP_MAX ? -INFINITY : 0; }

/* The checkpoint's tensor for a variable. */
const TbTensor *tb_saved_tensor(const TbPolicy *policy, const TbVar *var);

/* Each gives a file's bytes. `name` is a C identifier. */
TbText tb_export_safetensors(const TbPolicy *policy);
TbText tb_export_onnx(const TbPolicy *policy, const char *name);
TbText tb_export_c(const TbPolicy *policy, const char *name);

/* C for tb_shared_library. The graph was traced with `samples` set too. */
const char *tb_export_library(const TbPolicy *policy);

/* The bytes of a safetensors file, marked as PyTorch's are. */
typedef TB_LIST(TbTensor) TbTensors;
TbText tb_safetensors_of(TbTensors tensors);

#endif
