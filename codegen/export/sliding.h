/* Finds convolutions and pools, which the graph has only as products and reductions of views. */
#ifndef TABULA_EXPORT_SLIDING_H
#define TABULA_EXPORT_SLIDING_H

#include "export.h"

/* A kernel that slides over images. Each pair of numbers is down, and then across. */
typedef struct {
    const TbNode *source;
    TbView image; /* [images..., channels..., height, width] of `source`. A pool has only images */
    int channels;
    int kernel[2], stride[2];
    int count[2];   /* of its positions */
    TbView terms;   /* the place of each of a window's terms in [channels, kernel height, kernel width] */
    TbView windows; /* the place of each window in [images, count down, count across] */
} TbSliding;

/* Whether a MATMUL's or a REDUCE's first argument is better read so than as it lies. */
bool tb_find_sliding(const TbNode *node, TbSliding *sliding);

/* The view with fewest axes that gives these indices, if any does. */
bool tb_fit_view(const int *indices, int count, TbView *view);

#endif
