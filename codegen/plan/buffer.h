/* The memory that steps read and write. */
#ifndef TABULA_PLAN_BUFFER_H
#define TABULA_PLAN_BUFFER_H

#include "ir/ir.h"
#include "target/layout.h"

typedef enum {
    TB_IN_SHARED,    /* a task's shared memory; on a CPU, the part of its thread's memory that stays in cache */
    TB_IN_REGISTERS, /* only for the cells of fragments.h */
    TB_IN_WORKSPACE, /* a task's own part of main memory */
    TB_IN_ARENA,
} TbMemorySpace;

typedef struct {
    const char *label;
    TbMemorySpace space;
    TbDtype dtype;
    const TbVar *var;   /* if it is that variable */
    const TbNode *node; /* if it is that node's array */
    int index;          /* among the plan's buffers, if it is scratch in the arena */
    int rank;           /* in the arena; a tile's buffer has only `features` */
    int64_t shape[TB_BUFFER_RANK];
    int features;
    int lanes; /* of a tile that has fewer than its kernel, and to which each strip of those adds */
    TbLayout layout;
    bool read_rounded, read_exactly;
    const TbDomain *domain; /* of an array with rows */
    bool timed;             /* it takes a new value at each step of `section` */
    bool per_step;          /* and keeps them all */
    bool carries;           /* it passes a value from each step of one time pass to the next */
    int section;
    int window; /* of a tape, as lower/tapes.c describes: the steps that are read at once */
    bool ring;
    int owner;           /* of a transient buffer: the only task that touches it, counted from 1, or else -1 */
    const TbNode *packs; /* if it is that matmul's packed weights, in slices of these lengths */
    int n_slice, k_slice;
    bool in_strips;          /* it is packed for a row-major result */
    bool lasting, transient; /* parameter math makes it for a later stage; or, on a GPU, for none */
    bool divided;            /* the arena has only this rank's range of it */
    size_t bytes, offset;
    int first, last; /* when it is in use, counted from 1: in launches for the arena, and in levels for a tile */
} TbBuffer;

typedef TB_LIST(TbBuffer *) TbBuffers;

static inline bool tb_has_buffer(TbBuffers buffers, const TbBuffer *buffer) {
    return TB_ANY(known, buffers, known == buffer);
}

static inline bool tb_is_row_major(const TbBuffer *buffer) {
    return buffer && buffer->layout.kind == TB_LAYOUT_ROW_MAJOR;
}
static inline bool tb_is_tape(const TbBuffer *buffer) { return buffer && buffer->window; }
static inline bool tb_is_table(const TbBuffer *buffer) { return buffer && buffer->var && buffer->var->entries; }

#endif
