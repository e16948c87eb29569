/* Sets of whole numbers that are mostly neighbours, such as the bytes of a heap that are in use. */
#ifndef TABULA_BASE_INTERVALS_H
#define TABULA_BASE_INTERVALS_H

#include "base.h"

/* From `start` up to `end`, which is not in it. */
typedef struct {
    size_t start, end;
} TbInterval;

/* In order, with a gap between each and the next. Empty when zeroed. */
typedef struct {
    TbInterval *items;
    int count, capacity;
} TbIntervals;

void tb_add_interval(TbIntervals *set, TbInterval interval);

/* The lowest number, from `start` on, that begins `length` which are all outside the set. */
size_t tb_first_gap(const TbIntervals *set, size_t start, size_t length);

#endif
