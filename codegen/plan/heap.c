/* First fit in space and time. A segment tree over the moments has the bytes that are taken in each period, so a search
 * meets a few sets of merged intervals, and not every extent. */
#include "heap.h"

#include "base/intervals.h"

enum { MOST_LEVELS = 32 };

/* Period 1 is all the moments, and the halves of period i are 2i and 2i + 1. An extent belongs to the fewest periods
 * that make up its moments. */
typedef struct TbPeriod {
    TbIntervals own;    /* the extents that belong to it */
    TbIntervals within; /* those, and the ones that belong to a part of it */
} Period;

/* The extents that end at a moment, and those that wrap to it. Each of one kind meets each of the other. */
typedef struct TbSeam {
    TbIntervals ending, wrapping;
} Seam;

/* The periods that an extent belongs to, and those that it has only a part of. */
typedef struct {
    Period *whole[2 * MOST_LEVELS], *partial[2 * MOST_LEVELS];
    int wholes, partials;
} Cover;

TbHeap tb_heap(size_t start, int last) {
    int leaves = 1;
    while (leaves <= last) leaves *= 2;
    return (TbHeap){start, start, leaves, TB_NEW(Period, 2 * leaves), TB_NEW(Seam, leaves)};
}

static void add_periods(const TbHeap *heap, const TbExtent *extent, int index, int first, int length, Cover *cover) {
    if (first > extent->last || first + length <= extent->first) return;
    if (first >= extent->first && first + length - 1 <= extent->last) {
        cover->whole[cover->wholes++] = &heap->periods[index];
        return;
    }
    cover->partial[cover->partials++] = &heap->periods[index];
    add_periods(heap, extent, 2 * index, first, length / 2, cover);
    add_periods(heap, extent, 2 * index + 1, first + length / 2, length / 2, cover);
}

static void find_cover(const TbHeap *heap, const TbExtent *extent, Cover *cover) {
    cover->wholes = cover->partials = 0;
    add_periods(heap, extent, 1, 0, heap->leaves, cover);
}

static Seam *seam_at(const TbHeap *heap, int moment) { return &heap->seams[tb_smaller(moment, heap->leaves - 1)]; }

TbExtent tb_first_fit(const TbHeap *heap, TbExtent extent) {
    Cover cover;
    find_cover(heap, &extent, &cover);
    const TbIntervals *taken[4 * MOST_LEVELS + 2];
    int count = 0;
    for (int i = 0; i < cover.wholes; i++) taken[count++] = &cover.whole[i]->within;
    for (int i = 0; i < cover.partials; i++) taken[count++] = &cover.partial[i]->own;
    taken[count++] = &seam_at(heap, extent.last)->wrapping;
    if (extent.wraps_to) taken[count++] = &seam_at(heap, extent.wraps_to)->ending;

    extent.offset = heap->start;
    for (int i = 0, agreeing = 0; agreeing < count; i = (i + 1) % count) {
        size_t offset = tb_first_gap(taken[i], extent.offset, extent.bytes);
        agreeing = offset == extent.offset ? agreeing + 1 : 1;
        extent.offset = offset;
    }
    return extent;
}

size_t tb_take(TbHeap *heap, TbExtent extent) {
    TbInterval bytes = {extent.offset, extent.offset + extent.bytes};
    Cover cover;
    find_cover(heap, &extent, &cover);
    for (int i = 0; i < cover.wholes; i++) {
        tb_add_interval(&cover.whole[i]->own, bytes);
        tb_add_interval(&cover.whole[i]->within, bytes);
    }
    for (int i = 0; i < cover.partials; i++) tb_add_interval(&cover.partial[i]->within, bytes);
    tb_add_interval(&seam_at(heap, extent.last)->ending, bytes);
    if (extent.wraps_to) tb_add_interval(&seam_at(heap, extent.wraps_to)->wrapping, bytes);
    if (bytes.end > heap->end) heap->end = bytes.end;
    return extent.offset;
}
