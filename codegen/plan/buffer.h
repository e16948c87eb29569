/* The memory that steps read and write. */
#ifndef TABULA_PLAN_BUFFER_H
#define TABULA_PLAN_BUFFER_H

#include "ir/ir.h"
#include "target/layout.h"

typedef enum {
    TB_IN_ARENA,
    TB_IN_FAST, /* a task's shared memory; on a CPU, the part of its workspace that stays in cache */
    TB_IN_SLOW, /* a task's workspace */
} TbMemorySpace;

typedef struct {
    const char *label;
    TbMemorySpace space;
    TbDtype dtype;
    const TbVar *var;   /* if it is a variable's row */
    const TbNode *node; /* if it is that node's array */
    int row;            /* of the plan, if it is scratch in the arena */
    int rank;           /* in the arena; a tile's buffer has only `features` */
    int64_t shape[TB_BUFFER_RANK];
    int features;
    TbLayout layout;
    bool read_rounded, read_exactly;
    const TbDomain *domain; /* of an array with rows */
    bool timed;             /* it takes a new value at each step of `section` */
    bool per_step;          /* and keeps them all */
    bool carries;           /* it passes a value from each step of one sweep to the next */
    int section;
    const TbNode *packs; /* if it is that matmul's packed weights, in stripes of these lengths */
    int n_period, k_period;
    bool lasting, transient; /* tensor math makes it for a later stage; or, on a GPU, for none */
    bool divided;            /* the arena has only this rank's share of it, among the machine's ranks */
    size_t bytes, offset;
    int first, last; /* when it is in use, counted from 1: in launches for the arena, and in levels for a tile */
} TbBuffer;

typedef TB_LIST(TbBuffer *) TbBuffers;

#endif
