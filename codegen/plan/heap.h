/* Memory that buffers take for a while. Those that are never in use together may share it. */
#ifndef TABULA_PLAN_HEAP_H
#define TABULA_PLAN_HEAP_H

#include "base/base.h"

/* So many bytes, in use from moment `first` to moment `last`. */
typedef struct {
    size_t offset, bytes;
    int first, last;
    int wraps_to; /* if not 0, a loop's last moment, which may overlap `first` of its next trip */
} TbExtent;

typedef struct {
    size_t start, end;
    int leaves;
    struct TbPeriod *periods;
    struct TbSeam *seams; /* by moment */
} TbHeap;

/* For the moments from 0 to `last`. An extent that ends later counts as ending then. */
TbHeap tb_heap(size_t start, int last);

/* Moves it to the lowest offset at which the heap is free for all its moments. */
TbExtent tb_first_fit(const TbHeap *heap, TbExtent extent);
size_t tb_take(TbHeap *heap, TbExtent extent); /* gives its offset */

#endif
