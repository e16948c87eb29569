/* How a buffer's values lie in memory, and all the padding that a target asks of them. fragment.h has the same for
 * registers. */
#ifndef TABULA_TARGET_LAYOUT_H
#define TABULA_TARGET_LAYOUT_H

#include "target.h"

typedef enum {
    TB_LAYOUT_PLAIN,     /* a word for each feature */
    TB_LAYOUT_BF16,      /* bf16, two features to a word */
    TB_LAYOUT_SPLIT,     /* bf16, and half a pitch on their low bits, so that a reader can take either precision */
    TB_LAYOUT_BYTES,     /* whole numbers from 0 to 255, four features to a word */
    TB_LAYOUT_ROW_MAJOR, /* a CPU's tile as [lane_pitch][pitch], so that a vector holds features of one lane */
    TB_LAYOUT_FLAT,      /* a task's own bytes, which only the steps that use them understand */
} TbLayoutKind;

/* An array is [row][step][pitch] words, and a tile is [pitch][lane_pitch]. */
typedef struct {
    TbLayoutKind kind;
    int pitch;
    int lane_pitch; /* 0 for an array */
    bool permuted;  /* a tile's cells are, against bank conflicts: see tb_cell in <tabula/cuda/cuda.h> */
    int columns;    /* of a matrix that one stage of parameter math keeps to itself: its rows are `pitch` apart */
    bool nudged;    /* such a matrix is as tensor cores take it: see TbMatrixLayout in <tabula/cuda/batches.h> */
} TbLayout;

/* Whether an array with so many features is padded at all. Only then is bf16 worth having in it unasked. */
static inline bool tb_fills_sectors(const TbTarget *target, int features) {
    return target->sector_floats > 1 && features > target->sector_floats;
}

TbLayout tb_array_layout(const TbTarget *target, int features, TbLayoutKind kind);
TbLayout tb_tile_layout(const TbTarget *target, int features, int lanes);
TbLayout tb_row_major_layout(const TbTarget *target, int features, int lanes);

static inline bool tb_is_flat(TbLayout layout) { return layout.kind == TB_LAYOUT_FLAT; }
static inline bool tb_has_bf16(TbLayout layout) {
    return layout.kind == TB_LAYOUT_BF16 || layout.kind == TB_LAYOUT_SPLIT;
}

/* What sets it apart from plain floats with no padding, or "". */
const char *tb_layout_text(TbLayout layout, int features, int lanes);

#endif
