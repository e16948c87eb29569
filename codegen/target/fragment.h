/* Layouts in registers: which thread of a block has which part of a value. <tabula/cuda/fragment.h> has each as a type,
 * with the map from thread and slot to lane and feature. */
#ifndef TABULA_TARGET_FRAGMENT_H
#define TABULA_TARGET_FRAGMENT_H

#include "target.h"

enum {
    TB_MMA_ROWS = 16,
    TB_MMA_COLUMNS = 8,
    TB_MMA_TERMS = 16,
};

/* A tile's lanes fall into `groups` of `chunk`. The warps of a group share out the features. */
typedef struct {
    int warps, groups, chunk;
    bool along_time;
} TbBlockShape;

typedef enum {
    TB_WHOLE_BLOCK, /* no value: all the threads copy something together */
    TB_BY_LANE,     /* one feature, with a lane or two in each of the first threads */
    TB_BY_FRAGMENT, /* a slice of features, as mma leaves its result */
    TB_BY_PATCH,    /* a weight gradient, likewise */
} TbRegisterKind;

typedef struct {
    TbRegisterKind kind;
    int slice_width; /* the features of a slice */
    int rows, tiles; /* a patched matrix's blocks of 16 rows; its or a padded slice's tiles of 8 columns */
    int tall, width; /* how many of each a warp has at once */
    int blocks;      /* such pieces in all */
    int rotation;    /* the warp that takes the first */
    int across;      /* if not 0, the tasks that share a slice, with one column tile each */
    int rounds;      /* that the warps need for them: of a slice, one for each column tile */
    int slots;       /* a thread's registers in one round */
    int owners;      /* the threads that have any */
} TbRegisterLayout;

TbRegisterLayout tb_block_layout(TbBlockShape block);
TbRegisterLayout tb_lane_layout(TbBlockShape block);
TbRegisterLayout tb_fragment_layout(TbBlockShape block, int slice_width, int most_width, int rotation);
TbRegisterLayout tb_column_layout(TbBlockShape block, int slice_width, int width);
TbRegisterLayout tb_patch_layout(TbBlockShape block, int rows, int tiles);

/* The features of a slice that a task has, with padding. */
static inline int tb_own_features(const TbRegisterLayout *layout) {
    return layout->kind == TB_BY_LANE ? 1 : layout->blocks * layout->width * TB_MMA_COLUMNS;
}

/* The warps that work in one of its rounds, at most. */
int tb_working_warps(TbBlockShape block, const TbRegisterLayout *layout);

/* Its type, for a block whose own is named Block. */
const char *tb_register_layout_text(const TbRegisterLayout *layout);

/* An operand's slices are padded to whole steps of mma, and its lines against bank conflicts. */
static inline int tb_operand_steps(int slice_width, int slices) {
    return slices * (int)tb_ceil_div(slice_width, TB_MMA_TERMS);
}
static inline int tb_operand_line_bytes(int slice_width, int slices) {
    return 32 * tb_operand_steps(slice_width, slices) + 16;
}

#endif
