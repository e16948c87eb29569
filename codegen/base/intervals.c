/* Sets of whole numbers, as sorted intervals. */
#include "intervals.h"

#include <string.h>

static int first_that_reaches(const TbIntervals *set, size_t number) {
    int low = 0, high = set->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (set->items[middle].end < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void tb_add_interval(TbIntervals *set, TbInterval interval) {
    if (interval.start == interval.end) return;
    int first = first_that_reaches(set, interval.start), after = first;
    for (; after < set->count && set->items[after].start <= interval.end; after++) {
        if (set->items[after].start < interval.start) interval.start = set->items[after].start;
        if (set->items[after].end > interval.end) interval.end = set->items[after].end;
    }
    if (after == first && set->count == set->capacity) {
        TbInterval *grown = TB_NEW(TbInterval, set->capacity = 2 * set->count + 1);
        if (set->count) memcpy(grown, set->items, sizeof interval * (size_t)set->count);
        set->items = grown;
    }
    if (after != first + 1)
        memmove(set->items + first + 1, set->items + after, sizeof interval * (size_t)(set->count - after));
    set->items[first] = interval;
    set->count += first + 1 - after;
}

size_t tb_first_gap(const TbIntervals *set, size_t start, size_t length) {
    for (int at = first_that_reaches(set, start + 1); at < set->count && set->items[at].start < start + length; at++)
        start = set->items[at].end;
    return start;
}
