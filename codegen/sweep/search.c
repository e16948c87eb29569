/* The search. All of it works on places in the unit cube; see search_space.h. */
#include "search.h"

#include <math.h>
#include <string.h>

#include "random.h"

enum { CANDIDATES = 24, MOST_GOOD = 25, FALLBACK_DRAWS_A_TRIAL = 32 };
static const double GOOD_SHARE = 0.15;

/* A kernel's deviation is WIDTH * n^(-1 / (d + 4)) for n kernels in d dimensions, which is Scott's rule. */
static const double WIDTH = 0.15;

static int prime_after(int number) {
    for (;;) {
        int factor = 2;
        for (number++; number % factor != 0;) factor++;
        if (factor == number) return number;
    }
}

/* Where `digit` ends up in a shuffle of `base` digits. */
static int shuffled(int digit, int base, uint64_t *state) {
    for (int last = base - 1; last > 0; last--) {
        int other = tb_random_below(state, last + 1);
        digit = digit == last ? other : digit == other ? last : digit;
    }
    return digit;
}

/* Each digit has its own shuffle, without which dimensions with large bases would rise in step. */
static void halton_point(TbSearchSpace space, uint64_t seed, int index, double *point) {
    for (int d = 0, base = 2; d < space.count; d++, base = prime_after(base)) {
        uint64_t state = tb_random_stream(seed, ~(uint64_t)d);
        double place = 0, unit = 1;
        for (int rest = index; unit > 1e-9; rest /= base) {
            unit /= base;
            place += unit * shuffled(rest % base, base, &state);
        }
        point[d] = tb_value_at(&space.items[d], place);
    }
}

/* A kernel around each of some observations, and one more that is even over the whole space. */
typedef struct {
    TbSearchSpace space;
    const TbObservation *around;
    int count;
    bool by_rank; /* whether better observations weigh more */
    double width;
} Mixture;

static Mixture mixture_of(TbSearchSpace space, const TbObservation *around, int count, bool by_rank) {
    return (Mixture){space, around, count, by_rank, WIDTH * pow(count + 1, -1.0 / (space.count + 4))};
}

/* The even part weighs 1, so all of them come to count + 1. */
static double weight_of(const Mixture *mixture, int index) {
    return mixture->by_rank ? 2.0 * (mixture->count - index) / (mixture->count + 1) : 1;
}

/* The chance that a kernel forgets its own Choice, and takes any. */
static double forgetting(const Mixture *mixture) { return 2 * mixture->width; }

/* A kernel over whole numbers must reach its neighbours. */
static double deviation(const Mixture *mixture, const TbDimension *dimension) {
    return fmax(mixture->width, dimension->whole ? 0.4 / (dimension->high - dimension->low + 1) : 0);
}

/* Relative to the even distribution. */
static double kernel_density(const Mixture *mixture, const TbDimension *dimension, double centre, double value) {
    if (dimension->choices)
        return forgetting(mixture) + (centre == value) * (1 - forgetting(mixture)) * (dimension->high + 1);
    double sigma = deviation(mixture, dimension), mean = tb_place_of(dimension, centre);
    double z = (tb_place_of(dimension, value) - mean) / sigma;
    double inside = (erf((1 - mean) / sigma * M_SQRT1_2) + erf(mean / sigma * M_SQRT1_2)) / 2;
    return exp(-z * z / 2) / (sigma * sqrt(2 * M_PI) * inside);
}

static double density(const Mixture *mixture, const double *point) {
    double sum = 1;
    for (int i = 0; i < mixture->count; i++) {
        double product = weight_of(mixture, i);
        for (int d = 0; d < mixture->space.count; d++)
            product *= kernel_density(mixture, &mixture->space.items[d], mixture->around[i].point[d], point[d]);
        sum += product;
    }
    return sum / (mixture->count + 1);
}

static double draw_near(const Mixture *mixture, const TbDimension *dimension, double centre, uint64_t *state) {
    if (dimension->choices)
        return tb_random_uniform(state) < forgetting(mixture) ? tb_value_at(dimension, tb_random_uniform(state))
                                                              : centre;
    for (;;) {
        double place = tb_place_of(dimension, centre) + deviation(mixture, dimension) * tb_random_normal(state);
        if (place >= 0 && place <= 1) return tb_value_at(dimension, place);
    }
}

static void draw(const Mixture *mixture, uint64_t *state, double *point) {
    int kernel = 0;
    double rest = tb_random_uniform(state) * (mixture->count + 1);
    while (kernel < mixture->count && (rest -= weight_of(mixture, kernel)) >= 0) kernel++;
    for (int d = 0; d < mixture->space.count; d++) {
        const TbDimension *dimension = &mixture->space.items[d];
        point[d] = kernel < mixture->count ? draw_near(mixture, dimension, mixture->around[kernel].point[d], state)
                                           : tb_value_at(dimension, tb_random_uniform(state));
    }
}

int tb_times_tried(TbSearchSpace space, const double *point, const TbObservation *history, int count) {
    int times = 0;
    for (int i = 0; i < count; i++) {
        int same = 0;
        while (same < space.count && history[i].point[same] == point[same]) same++;
        times += same == space.count;
    }
    return times;
}

/* Best first, and ties in their order. */
static const TbObservation *ranked(const TbObservation *history, int count) {
    TB_LIST(TbObservation) sorted = {tb_copy(history, sizeof *history * (size_t)count), count};
    TB_SORT(observation, sorted, observation.stage > 0 ? -observation.merit : 0);
    TB_SORT(observation, sorted, -observation.stage);
    return sorted.items;
}

/* Of some draws near the good observations, the untried one that is likeliest among them compared with the rest. */
static void likeliest_good(TbSearchSpace space, const TbObservation *history, int count, int good_count,
                           uint64_t *state, double *point) {
    const TbObservation *sorted = ranked(history, count);
    Mixture good = mixture_of(space, sorted, good_count, true);
    Mixture rest = mixture_of(space, sorted + good_count, count - good_count, false);
    double *candidate = TB_NEW(double, space.count), best = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        draw(&good, state, candidate);
        double ratio = density(&good, candidate) / density(&rest, candidate);
        if (ratio <= best || tb_times_tried(space, candidate, history, count)) continue;
        best = ratio;
        memcpy(point, candidate, sizeof *point * (size_t)space.count);
    }
}

/* Moves a point that has had its turn to one that has had fewer. */
static void avoid_repeat(TbSearchSpace space, const TbObservation *history, int count, uint64_t *state, double *point) {
    Mixture even = mixture_of(space, NULL, 0, false);
    double *candidate = TB_NEW(double, space.count), rounds = floor(count / tb_space_size(space));
    int fewest = tb_times_tried(space, point, history, count);
    for (int i = 0; fewest > rounds && i < FALLBACK_DRAWS_A_TRIAL * count; i++) {
        draw(&even, state, candidate);
        int times = tb_times_tried(space, candidate, history, count);
        if (times >= fewest) continue;
        fewest = times;
        memcpy(point, candidate, sizeof *point * (size_t)space.count);
    }
}

const double *tb_search_next(TbSearchSpace space, uint64_t seed, const TbObservation *history, int count) {
    double *point = TB_NEW(double, space.count);
    uint64_t state = tb_random_stream(seed, (uint64_t)count);
    int scored = 0;
    for (int i = 0; i < count; i++) scored += history[i].stage > 0;
    halton_point(space, seed, count, point);
    if (count >= TB_OPENING_TRIALS && scored >= 2)
        likeliest_good(space, history, count, tb_smaller((int)ceil(GOOD_SHARE * scored), MOST_GOOD), &state, point);
    avoid_repeat(space, history, count, &state, point);
    return point;
}
