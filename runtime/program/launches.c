/* Walks a plan's launch lists, and says which of their loops a GPU's graphs unroll. */
#include <tabula/plan.h>
#include <tabula/ranks.h>

/* A loop is unrolled whole if, with the loops inside it, it comes to no more than so many trips and launches. */
enum { MOST_TRIPS = 128, MOST_LAUNCHES = 2048 };

/* A longer one has a graph of up to so many launches, which keep the GPU busy while the host queues the next replay. */
enum { REPLAYED_LAUNCHES = 128 };

bool tb_is_divided(const TbKernel *kernel) { return tb_rank().count > 1 && tb_rank().count <= kernel->ranges; }

static const TbLaunch *after(const TbLaunch *launch) { return launch + 1 + (launch->kernel < 0 ? launch->length : 0); }

static TbLaunchList body_of(const TbLaunch *loop) { return (TbLaunchList){loop + 1, loop->length}; }

#define EACH_LAUNCH(launch, list)                                                                           \
    for (const TbLaunch *(launch) = (list).launches; (launch) && (launch) < (list).launches + (list).count; \
         (launch) = after(launch))

/* Of a list with its loops unrolled. `trips` are those of the innermost loop that has most. */
typedef struct {
    double trips, launches;
} Size;

static Size size_of(TbLaunchList list) {
    Size size = {1, 0};
    EACH_LAUNCH(launch, list) {
        Size inner = launch->kernel < 0 ? size_of(body_of(launch)) : (Size){1, 1};
        int count = launch->kernel < 0 ? launch->count : 1;
        if (count * inner.trips > size.trips) size.trips = count * inner.trips;
        size.launches += count * inner.launches;
    }
    return size;
}

int tb_unrolled_trips(const TbLaunch *loop) {
    Size body = size_of(body_of(loop));
    if (loop->count <= 1 || body.launches == 0) return loop->count;
    if (loop->count * body.trips <= MOST_TRIPS && loop->count * body.launches <= MOST_LAUNCHES) return loop->count;
    int trips = 1;
    while (2 * trips * body.launches <= REPLAYED_LAUNCHES) trips *= 2;
    return trips;
}

static bool is_launched(const TbKernel *kernel, int64_t iteration) {
    return kernel->tasks > 0 && tb_is_due(kernel->every, iteration) && (tb_is_divided(kernel) || !kernel->partial_sums);
}

typedef struct {
    const TbPlan *plan;
    int64_t iteration;
    TbGraphVisitor visitor; /* with no `open`, every loop is unrolled */
    void *context;
} Walk;

static TbStatus walk_list(const Walk *walk, TbLaunchList list, int depth, TbLoops loops);

static TbStatus walk_trips(const Walk *walk, const TbLaunch *loop, int trips, int depth, TbLoops loops) {
    for (; loops.index[depth] < trips; loops.index[depth]++) TB_TRY(walk_list(walk, body_of(loop), depth + 1, loops));
    return TB_OK;
}

/* Trips that do not fill the graph of a long loop replay a second graph, of one. */
static TbStatus walk_loop(const Walk *walk, const TbLaunch *loop, int depth, TbLoops loops) {
    int trips = walk->visitor.open ? tb_unrolled_trips(loop) : loop->count;
    if (trips == loop->count) return walk_trips(walk, loop, trips, depth, loops);
    const TbLaunch *first = loop;
    while (first->kernel < 0) first++;
    int every = walk->plan->kernels[first->kernel].every, rest = loop->count % trips;
    TbRepeat repeats[] = {{depth, 0, trips, loop->count / trips, every}, {depth, loop->count - rest, 1, rest, every}};
    for (int i = 0; i < 2 && repeats[i].times && tb_is_due(every, walk->iteration); i++) {
        TB_TRY(walk->visitor.open(walk->context, repeats[i]));
        TB_TRY(walk_trips(walk, loop, repeats[i].trips, depth, loops));
        TB_TRY(walk->visitor.close(walk->context));
    }
    return TB_OK;
}

static TbStatus walk_list(const Walk *walk, TbLaunchList list, int depth, TbLoops loops) {
    EACH_LAUNCH(launch, list) {
        const TbKernel *kernel = launch->kernel < 0 ? NULL : &walk->plan->kernels[launch->kernel];
        if (!kernel) TB_TRY(walk_loop(walk, launch, depth, loops));
        if (!kernel || !is_launched(kernel, walk->iteration)) continue;
        bool takes_range = tb_is_divided(kernel) && !kernel->partial_sums;
        loops.first_task = takes_range ? kernel->tasks / loops.ranks * loops.rank : 0;
        TB_TRY(walk->visitor.launch(walk->context, launch->kernel, loops));
    }
    return TB_OK;
}

TbStatus tb_plan_walk_graphs(const TbPlan *plan, TbEntry entry, int64_t iteration, TbGraphVisitor visitor,
                             void *context) {
    TbLoops loops = {.rank = tb_rank().index, .ranks = tb_rank().count};
    return walk_list(&(Walk){plan, iteration, visitor, context}, plan->entries[entry], 0, loops);
}

TbStatus tb_plan_walk(const TbPlan *plan, TbEntry entry, int64_t iteration, TbVisitLaunch *visit, void *context) {
    return tb_plan_walk_graphs(plan, entry, iteration, (TbGraphVisitor){.launch = visit}, context);
}

static int64_t count_launches(const TbPlan *plan, TbLaunchList list, int kernel) {
    int64_t count = 0;
    EACH_LAUNCH(launch, list) {
        if (launch->kernel < 0)
            count += launch->count * count_launches(plan, body_of(launch), kernel);
        else if (kernel < 0 || kernel == launch->kernel)
            count += is_launched(&plan->kernels[launch->kernel], kernel < 0 ? 1 : TB_ALL_PHASES);
    }
    return count;
}

int64_t tb_plan_launches(const TbPlan *plan, TbEntry entry, int kernel) {
    return count_launches(plan, plan->entries[entry], kernel);
}
