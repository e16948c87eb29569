/* Finds which of a stage's parameter steps must wait for which: two conflict if one writes what the other touches. */
#include "parameters.h"

enum { MOST_INTERVALS = 64 };

/* A buffer so far: the last step to write it, and those that have read it since. */
typedef struct {
    bool written;
    int writer;
    TbIndices readers;
} History;

typedef struct {
    TbOrder *order;
    int *awaited_by; /* by step: 1 + the last to wait for it */
    TbDict histories;
} Search;

static void await(Search *search, int index, int earlier) {
    if (earlier == index || search->awaited_by[earlier] == index + 1) return;
    search->awaited_by[earlier] = index + 1;
    search->order[earlier].waiters++;
    TB_PUSH(search->order[index].awaits, earlier);
}

static void add_step(Search *search, int index, TbAccess access) {
    search->order[index].access = access;
    TB_EACH(buffer, access.reads) {
        History *history = TB_AT(search->histories, History, buffer);
        if (history->written) await(search, index, history->writer);
        TB_PUSH(history->readers, index);
    }
    TB_EACH(buffer, access.writes) {
        History *history = TB_AT(search->histories, History, buffer);
        if (history->written) await(search, index, history->writer);
        TB_EACH(reader, history->readers) await(search, index, reader);
        *history = (History){.written = true, .writer = index};
    }
}

void tb_add_followers(TbIntervals *followers, TbIntervals more) {
    TB_EACH(interval, more) tb_add_interval(followers, interval);
    if (followers->count > MOST_INTERVALS)
        tb_add_interval(followers, (TbInterval){followers->items[MOST_INTERVALS - 1].start,
                                                followers->items[followers->count - 1].end});
}

const TbOrder *tb_order_steps(TbSteps steps) {
    Search search = {.order = TB_NEW(TbOrder, steps.count), .awaited_by = TB_NEW(int, steps.count)};
    TB_EACH(step, steps) add_step(&search, step_at, tb_step_access(step));
    for (int index = steps.count - 1; index >= 0; index--)
        TB_EACH(earlier, search.order[index].awaits) {
            tb_add_interval(&search.order[earlier].followers, (TbInterval){(size_t)index, (size_t)index + 1});
            tb_add_followers(&search.order[earlier].followers, search.order[index].followers);
        }
    return search.order;
}
