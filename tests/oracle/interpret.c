/* The meaning of each operation. A node is computed for one row and step when something asks for it, and remembered, so
 * there is no schedule to get wrong: a recurrence simply asks for its earlier step. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "draws.h"
#include "oracle.h"

enum { LARGE_PRODUCT = 16 * 16 * 16 };

typedef enum { EXACT, BF16, TF32 } Format;

typedef struct {
    int row, step;
} Cell;

static int rows_of(const TbNode *node) { return node->domain ? node->domain->rows : 1; }
static int steps_of(const TbNode *node) { return node->domain && node->timed ? node->domain->steps : 1; }
static size_t cells_of(const TbNode *node) { return (size_t)rows_of(node) * steps_of(node); }
static Cell cell_at(const TbNode *node, size_t index) {
    return (Cell){(int)(index / steps_of(node)), (int)(index % steps_of(node))};
}

static const double *value(TbOracle *oracle, const TbNode *node, Cell cell);

static const double *argument(TbOracle *oracle, const TbNode *node, int index, Cell cell) {
    return value(oracle, tb_arg(node, index), cell);
}

static double map(TbMap how, double a, double b, double c) {
    switch (how) {
    case TB_MAP_COPY:
    case TB_MAP_DETACH:
    case TB_MAP_CAST: return a;
    case TB_MAP_NEG: return -a;
    case TB_MAP_ADD: return a + b;
    case TB_MAP_SUB: return a - b;
    case TB_MAP_MUL: return a * b;
    case TB_MAP_DIV: return a / b;
    case TB_MAP_FMOD: return fmod(a, b);
    case TB_MAP_POW: return pow(a, b);
    case TB_MAP_MIN: return a < b ? a : b;
    case TB_MAP_MAX: return a > b ? a : b;
    case TB_MAP_LT: return a < b;
    case TB_MAP_LE: return a <= b;
    case TB_MAP_EQ: return a == b;
    case TB_MAP_WHERE: return a != 0 ? b : c;
    case TB_MAP_ABS: return fabs(a);
    case TB_MAP_FLOOR: return floor(a);
    case TB_MAP_SQRT: return sqrt(a);
    case TB_MAP_EXP: return exp(a);
    case TB_MAP_LOG: return log(a);
    case TB_MAP_SIN: return sin(a);
    case TB_MAP_COS: return cos(a);
    case TB_MAP_TANH: return tanh(a);
    case TB_MAP_SIGMOID: return 1 / (1 + exp(-a));
    case TB_MAP_ERF: return erf(a);
    case TB_MAP_FMA: /* the interpreter runs before these are made */
    case TB_MAP_FNMA:
    case TB_MAP_COUNT: break;
    }
    return NAN;
}

static int viewed(const TbView *view, int element) {
    int index = view->offset, block = (int)tb_shape_size(view->shape);
    for (int axis = 0; axis < view->shape.rank; axis++) {
        block /= view->shape.size[axis];
        index += element / block * view->stride[axis];
        element %= block;
    }
    return index;
}

static void fill(double *out, const TbNode *node, double number) {
    for (int i = 0, size = tb_size(node); i < size; i++) out[i] = number;
}

static void copy(double *out, const TbNode *node, const double *in) { memcpy(out, in, sizeof *out * tb_size(node)); }

static void compute_map(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *in[3];
    for (int i = 0; i < 3; i++) in[i] = argument(oracle, node, i % node->args.count, cell);
    for (int i = 0, size = tb_size(node); i < size; i++) out[i] = map(node->map, in[0][i], in[1][i], in[2][i]);
    if (node->dtype != TB_F32) *out = floor(*out);
}

static void compute_view(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *in = argument(oracle, node, 0, cell);
    for (int i = 0, size = tb_size(node); i < size; i++) out[i] = in[viewed(node->views, i)];
}

static void compute_join(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    fill(out, node, 0);
    for (int part = 0; part < node->args.count; part++) {
        const double *in = argument(oracle, node, part, cell);
        for (int i = 0, size = tb_size(tb_arg(node, part)); i < size; i++) out[viewed(&node->views[part], i)] = in[i];
    }
}

static void compute_reduce(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *in = argument(oracle, node, 0, cell);
    fill(out, node, node->map == TB_MAP_ADD ? 0 : -INFINITY);
    for (int m = 0; m < node->m; m++)
        for (int k = 0; k < node->k; k++)
            for (int n = 0; n < node->n; n++)
                out[m * node->n + n] = map(node->map, out[m * node->n + n], in[(m * node->k + k) * node->n + n], 0);
}

/* It tries every pixel. Gives -1 if the tap is on none. */
static int pixel_of(TbSlide slide, bool transposed, int window, int tap) {
    for (int pixel = 0; pixel < slide.pixels; pixel++)
        if ((transposed ? pixel : window) * slide.stride + tap * slide.dilation - slide.padding ==
            (transposed ? window : pixel))
            return pixel;
    return -1;
}

/* Where a tap's first channel is, or -1. Windows have their images in order until the graph is simplified. */
static int place_of(const TbWindows *windows, int window, int tap) {
    TbSlide down = windows->down, across = windows->across;
    int y = pixel_of(down, windows->transposed, window / across.windows % down.windows, tap / across.taps),
        x = pixel_of(across, windows->transposed, window % across.windows, tap % across.taps);
    int image = window / across.windows / down.windows;
    return y < 0 || x < 0 ? -1 : ((image * down.pixels + y) * across.pixels + x) * windows->channels;
}

static void compute_window_reduce(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *in = argument(oracle, node, 0, cell), *chosen = argument(oracle, node, node->args.count - 1, cell);
    for (int i = 0, size = tb_size(node); i < size; i++) {
        double total = node->map == TB_MAP_ADD ? 0 : -INFINITY, first = -1;
        for (int tap = 0; tap < node->k; tap++) {
            int place = place_of(node->windows, i / node->n, tap), at = place + i % node->n;
            if (place < 0 || (node->args.count > 1 && chosen[node->windows->transposed ? at : i] != tap)) continue;
            if (first < 0 || in[at] > total) first = tap;
            if (!isnan(total)) total = map(node->map, total, in[at], 0);
        }
        out[i] = node->op == TB_OP_WINDOW_ARGMAX ? first : total;
    }
}

static void compute_prefix_sum(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *in = argument(oracle, node, 0, cell);
    fill(out, node, 0);
    for (int i = 0, size = tb_size(node); i < size; i++)
        for (int own = i / node->n % node->k, k = 0; k < node->k; k++)
            if (node->transposed[0] ? k >= own : k <= own) out[i] += in[i + (k - own) * node->n];
}

/* The numbers of part `index` of a table that is cut into parts of `size`, or NULL. */
static double *table_part(const TbOracle *oracle, const TbVar *table, double index, int size) {
    const TbOracleVar *held = &oracle->vars[table->id];
    return index >= 0 && (index + 1) * size <= (double)held->count ? held->values + (size_t)index * size : NULL;
}

static void compute_take(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *part = table_part(oracle, node->var, *argument(oracle, node, 0, cell), tb_size(node));
    fill(out, node, 0);
    if (part) copy(out, node, part);
}

static void put(TbOracle *oracle, TbStore store) {
    const TbNode *node = store.value;
    for (size_t at = 0; at < cells_of(node); at++) {
        double *part = table_part(oracle, store.var, *argument(oracle, node, 1, cell_at(node, at)), tb_size(node));
        const double *in = value(oracle, node, cell_at(node, at));
        for (int i = 0; part && i < tb_size(node); i++)
            part[i] = node->map == TB_MAP_MAX ? fmax(part[i], in[i]) : in[i];
    }
}

/* bf16 has 8 significant bits, and ties go to even. tf32 has 11, and ties go away from zero. */
static double operand(double number, Format format) {
    if (format == EXACT || isnan(number)) return number;
    union {
        double value;
        uint64_t bits;
    } single = {(float)number};
    int dropped = DBL_MANT_DIG - (format == TF32 ? 11 : 8);
    uint64_t tie_goes_up = format == TF32 || (single.bits >> dropped & 1);
    single.bits = (single.bits + (1ULL << (dropped - 1)) - 1 + tie_goes_up) >> dropped << dropped;
    return single.value;
}

static Format format_of(const TbOracle *oracle, const TbNode *node) {
    if (!oracle->bf16) return EXACT;
    if (node->domain || node->op == TB_OP_WEIGHT_GRAD) return BF16;
    if (node->block && node->block->entry == TB_ENTRY_INIT) return EXACT;
    return oracle->tf32 && (int64_t)node->m * node->k * node->n > LARGE_PRODUCT ? TF32 : EXACT;
}

/* An observation is taken as two numbers in bf16, of which the second has what the first lacks. */
static double operand_of(double number, Format format, bool observed) {
    double high = operand(number, format);
    return observed ? high + operand(number - high, format) : high;
}

static void add_window_products(const TbOracle *oracle, const TbNode *node, const double *a, const double *b,
                                double *out) {
    Format format = format_of(oracle, node);
    int observed = tb_observed_operand(node, oracle->observed), channels = node->windows->channels;
    for (int window = 0; window < tb_window_count(node->windows); window++)
        for (int tap = 0; tap < tb_taps(node->windows); tap++)
            for (int place = place_of(node->windows, window, tap), c = 0; place >= 0 && c < channels; c++) {
                int term = tap * channels + c, to = node->op == TB_OP_MATMUL ? window : term, from = window + term - to;
                double factor = operand_of(a[place + c], format, observed == 0);
                for (int n = 0; n < node->n; n++)
                    out[to * node->n + n] += factor * operand_of(b[from * node->n + n], format, observed == 1);
            }
}

static void add_product(const TbOracle *oracle, const TbNode *node, const double *a, const double *b, double *out) {
    if (node->windows) {
        add_window_products(oracle, node, a, b, out);
        return;
    }
    Format format = format_of(oracle, node);
    int observed = tb_observed_operand(node, oracle->observed);
    bool a_transposed = node->op == TB_OP_WEIGHT_GRAD || node->transposed[0], b_transposed = node->transposed[1];
    for (int k = 0; k < node->k; k++) {
        double line[node->n];
        for (int n = 0; n < node->n; n++)
            line[n] = operand_of(b[b_transposed ? n * node->k + k : k * node->n + n], format, observed == 1);
        for (int m = 0; m < node->m; m++) {
            double factor = operand_of(a[a_transposed ? k * node->m + m : m * node->k + k], format, observed == 0);
            for (int n = 0; n < node->n; n++) out[m * node->n + n] += factor * line[n];
        }
    }
}

static void compute_matmul(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    fill(out, node, 0);
    add_product(oracle, node, argument(oracle, node, 0, cell), argument(oracle, node, 1, cell), out);
}

/* A sum over a part of a minibatch goes on from what the earlier parts left. */
static void start_sum(const TbOracle *oracle, const TbNode *node, double *out) {
    const TbLoop *parts = tb_arg(node, 0)->domain->parts;
    if (!parts || oracle->turns[parts->depth] == 0) fill(out, node, node->map == TB_MAP_MAX ? -INFINITY : 0);
}

static void compute_batch_reduce(TbOracle *oracle, const TbNode *node, double *out) {
    const TbNode *x = tb_arg(node, 0);
    start_sum(oracle, node, out);
    for (size_t index = 0; index < cells_of(x); index++) {
        const double *in = value(oracle, x, cell_at(x, index));
        for (int i = 0, size = tb_size(node); i < size; i++) out[i] = map(node->map, out[i], in[i], 0);
    }
}

static void compute_agent_reduce(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    int own = cell.row / node->m % node->k;
    fill(out, node, node->map == TB_MAP_ADD ? 0 : -INFINITY);
    for (int seat = 0; seat < node->k; seat += node->n) {
        const double *in = argument(oracle, node, 0, (Cell){cell.row + (seat - own) * node->m, cell.step});
        for (int i = 0, size = tb_size(node); i < size; i++) out[i] = map(node->map, out[i], in[i], 0);
    }
}

static void compute_weight_grad(TbOracle *oracle, const TbNode *node, double *out) {
    const TbNode *a = tb_arg(node, 0), *b = tb_arg(node, 1), *longer = a->timed ? a : b;
    start_sum(oracle, node, out);
    for (size_t index = 0; index < cells_of(longer); index++) {
        Cell cell = cell_at(longer, index);
        add_product(oracle, node, value(oracle, a, cell), value(oracle, b, cell), out);
    }
}

static void compute_lookup(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *index = argument(oracle, node, 0, cell), *table = argument(oracle, node, 1, cell);
    fill(out, node, 0);
    for (int m = 0; m < node->m; m++)
        for (int k = 0; k < node->k; k++)
            for (int n = 0; n < node->n && index[m] == k; n++) out[m * node->n + n] = table[k * node->n + n];
}

static void compute_picks(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *index = argument(oracle, node, 0, cell), *in = argument(oracle, node, 1, cell);
    fill(out, node, 0);
    for (int m = 0, i = 0; m < node->m; m++)
        for (int pick = 0; pick < tb_picks(node); pick++)
            for (int n = 0; n < node->n; n++, i++) {
                if (!(index[i] >= 0 && index[i] < node->k && index[i] == floor(index[i]))) continue;
                int place = (m * node->k + (int)index[i]) * node->n + n;
                if (node->op == TB_OP_PICK)
                    out[i] = in[place];
                else
                    out[place] += in[i];
            }
}

static void compute_scatter_add(TbOracle *oracle, const TbNode *node, double *out) {
    start_sum(oracle, node, out);
    for (size_t at = 0; at < cells_of(tb_arg(node, 0)); at++) {
        Cell cell = cell_at(tb_arg(node, 0), at);
        const double *index = argument(oracle, node, 0, cell), *in = argument(oracle, node, 1, cell);
        for (int k = 0; k < node->k; k++)
            for (int m = 0; m < node->m; m++)
                for (int n = 0; n < node->n && index[k] == m; n++) out[m * node->n + n] += in[k * node->n + n];
    }
}

static const double *shifted(TbOracle *oracle, const TbNode *node, Cell cell) {
    Cell source = {cell.row, cell.step - node->direction};
    bool inside = source.step >= 0 && source.step < steps_of(node);
    return inside ? argument(oracle, node, 1, source) : argument(oracle, node, 0, cell);
}

static void compute_history(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    for (int part = 0; part < node->k; part++) {
        Cell source = {cell.row, cell.step - (node->k - 1) + part};
        const double *in = source.step >= 0 ? argument(oracle, node, 1, source)
                                            : argument(oracle, node, 0, cell) + (size_t)(cell.step + part) * node->n;
        memcpy(out + (size_t)part * node->n, in, sizeof *out * node->n);
    }
}

static void compute_fold(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    fill(out, node, 0);
    for (int later = 0; later < node->k && cell.step + later < steps_of(node); later++) {
        const double *in = argument(oracle, node, 0, (Cell){cell.row, cell.step + later});
        for (int i = 0; i < node->n; i++) out[i] += in[(node->k - 1 - later) * node->n + i];
    }
}

static uint64_t seed_of(TbOracle *oracle, const TbNode *node) {
    return (uint64_t)(int64_t)*argument(oracle, node, 0, (Cell){0});
}

/* How many draws of this node, in this row, came before in the whole run. */
static uint64_t count_of(TbOracle *oracle, const TbNode *node, Cell cell) {
    return (uint64_t)*argument(oracle, node, 1, cell) * steps_of(node) + cell.step;
}

static void compute_random(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *row = argument(oracle, node, 2, cell), *element = argument(oracle, node, 3, cell);
    uint64_t seed = seed_of(oracle, node), count = count_of(oracle, node, cell);
    for (int i = 0, size = tb_size(node); i < size; i++)
        out[i] = node->dtype == TB_I32 ? tb_oracle_below(seed, node->stream, count, (int)row[i], (int)element[i])
                                       : tb_oracle_uniform(seed, node->stream, count, (int)row[i], (int)element[i]);
}

/* Rows count from the first of the whole minibatch. */
static int whole_row(const TbOracle *oracle, const TbDomain *domain, int row) {
    if (!domain->parts) return row;
    int run = domain->rows / domain->splits;
    return (row / run * domain->parts->count + oracle->turns[domain->parts->depth]) * run + row % run;
}

/* A minibatch draws rows or steps, or those of whole environments. This numbers the seats' own. */
static int seated(const TbDomain *minibatch, int drawn, int seat) {
    int each = tb_drawn_apart(minibatch), env = drawn / each;
    return (env * minibatch->agents + seat) * each + drawn % each;
}

static double priority_of(TbOracle *oracle, const TbNode *shuffle, int drawn) {
    double total = 0;
    for (int seat = 0, steps = tb_slot_size(shuffle->domain); seat < shuffle->domain->agents; seat++) {
        int row = seated(shuffle->domain, drawn, seat);
        total += *argument(oracle, shuffle, 3, (Cell){row / steps, row % steps});
    }
    return total;
}

/* Each shard gives out its rows pass after pass, in a new order for each pass, or draws them by priority. */
static int sample_index(TbOracle *oracle, const TbNode *node, int row, double *odds) {
    const TbDomain *domain = node->domain;
    int taken = tb_taken(domain), population = tb_population(domain), shard = row / taken;
    int minibatch = (int)*argument(oracle, node, 2, (Cell){0}), drawn = minibatch * taken + row % taken,
        index = shard * population;
    uint64_t seed = seed_of(oracle, node), count = count_of(oracle, node, (Cell){0});
    *odds = 1;
    if (node->args.count == 3 || node->n) {
        int slots = node->n ? node->n * tb_slot_size(domain) : 1;
        int filled = node->n ? (int)*argument(oracle, node, 3, (Cell){0}) * tb_slot_size(domain) : 1;
        population = population / slots * filled;
        int nth = tb_oracle_permute(tb_philox(seed, node->stream, drawn / population, (uint32_t)count, shard),
                                    drawn % population, population);
        return index + nth / filled * slots + nth % filled;
    }
    double total = 0;
    for (int i = 0; i < population; i++) total += priority_of(oracle, node, index + i);
    double left = total * tb_oracle_uniform(seed, node->stream, count, row, minibatch);
    while ((left -= priority_of(oracle, node, index)) >= 0) index++;
    *odds = priority_of(oracle, node, index) * population / total;
    return index;
}

static double sample_fact(TbOracle *oracle, const TbNode *node, Cell cell) {
    if (!node->domain) return NAN;
    double odds = 0;
    int agents = node->domain->agents, row = whole_row(oracle, node->domain, cell.row) / agents;
    int index = sample_index(oracle, node, row, &odds);
    if (node->k != TB_SAMPLE_IS_FIRST)
        return node->k == TB_SAMPLE_ODDS ? odds : seated(node->domain, index, cell.row % agents);
    while (--row >= 0)
        if (sample_index(oracle, node, row, &odds) == index) return 0;
    return 1;
}

static void *environment_at(const TbOracle *oracle, const TbNode *node, Cell cell) {
    const TbEnvironment *environment = oracle->graph->environment;
    return oracle->vars[node->var->id].bytes + cell.row / environment->agents * environment->state_bytes;
}

/* The arguments come first, since asking for them is what puts an environment's calls in order. */
static void observe(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    TB_EACH(arg, node->args) value(oracle, arg, cell);
    int agent = cell.row % oracle->graph->environment->agents;
    float seen[tb_size(node)];
    if (node->k == TB_SEE_RULES)
        oracle->environment.rules(environment_at(oracle, node, cell), agent, seen, 1);
    else
        oracle->environment.observe(environment_at(oracle, node, cell), agent, seen, 1);
    for (int i = 0; i < tb_size(node); i++) out[i] = seen[i];
}

/* The first seat waits for the arguments of all, and writes the results of all. */
static void change_environment(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    int agents = oracle->graph->environment->agents, size = tb_size(node), width = tb_size(tb_arg(node, 2));
    if (cell.row % agents) {
        value(oracle, node, (Cell){cell.row - cell.row % agents, cell.step});
        return;
    }
    float results[agents * size], given[agents * width];
    memset(given, 0, sizeof given);
    for (int agent = 0; agent < agents; agent++) {
        Cell seat = {cell.row + agent, cell.step};
        TB_EACH(arg, node->args) value(oracle, arg, seat);
        for (int i = 0; i < width; i++) given[agent * width + i] = (float)argument(oracle, node, 2, seat)[i];
    }
    void *env = environment_at(oracle, node, cell);
    Rng rng = tb_rng(seed_of(oracle, node), node->stream, count_of(oracle, node, cell), cell.row / agents);
    if (node->op == TB_OP_STEP) oracle->environment.step(env, given, results, 1, &rng);
    if (node->op == TB_OP_RESET && given[0] != 0) oracle->environment.reset(env, &rng);
    const float *outputs = node->op == TB_OP_STEP ? results : given;
    for (int agent = 0; agent < agents; agent++)
        for (int i = 0; i < size; i++) out[(size_t)agent * steps_of(node) * size + i] = outputs[agent * size + i];
}

static void compute_guard(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    const double *condition = argument(oracle, node, 0, cell), *in = argument(oracle, node, 1, cell);
    for (int i = 0; i < tb_size(node); i++) out[i] = condition[i] != 0 ? in[i] : 0;
}

static void compute(TbOracle *oracle, const TbNode *node, Cell cell, double *out) {
    switch (node->op) {
    case TB_OP_CONST: fill(out, node, node->number); break;
    case TB_OP_IOTA:
        for (int i = 0; i < tb_size(node); i++) out[i] = i;
        break;
    case TB_OP_ROW: fill(out, node, cell.row); break;
    case TB_OP_TIME: fill(out, node, cell.step); break;
    case TB_OP_INDEX: fill(out, node, oracle->turns[node->loop->depth]); break;
    case TB_OP_LOAD:
        copy(out, node,
             oracle->vars[node->var->id].values + ((size_t)cell.row * steps_of(node) + cell.step) * tb_size(node));
        break;
    case TB_OP_MAP: compute_map(oracle, node, cell, out); break;
    case TB_OP_RANDOM: compute_random(oracle, node, cell, out); break;
    case TB_OP_VIEW: compute_view(oracle, node, cell, out); break;
    case TB_OP_JOIN: compute_join(oracle, node, cell, out); break;
    case TB_OP_REDUCE: compute_reduce(oracle, node, cell, out); break;
    case TB_OP_WINDOW_REDUCE:
    case TB_OP_WINDOW_ARGMAX: compute_window_reduce(oracle, node, cell, out); break;
    case TB_OP_PREFIX_SUM: compute_prefix_sum(oracle, node, cell, out); break;
    case TB_OP_TAKE: compute_take(oracle, node, cell, out); break;
    case TB_OP_MATMUL: compute_matmul(oracle, node, cell, out); break;
    case TB_OP_BATCH_REDUCE: compute_batch_reduce(oracle, node, out); break;
    case TB_OP_AGENT_REDUCE: compute_agent_reduce(oracle, node, cell, out); break;
    case TB_OP_WEIGHT_GRAD: compute_weight_grad(oracle, node, out); break;
    case TB_OP_LOOKUP: compute_lookup(oracle, node, cell, out); break;
    case TB_OP_PICK:
    case TB_OP_UNPICK: compute_picks(oracle, node, cell, out); break;
    case TB_OP_SCATTER_ADD: compute_scatter_add(oracle, node, out); break;
    case TB_OP_SHIFT: copy(out, node, shifted(oracle, node, cell)); break;
    case TB_OP_HISTORY: compute_history(oracle, node, cell, out); break;
    case TB_OP_FOLD: compute_fold(oracle, node, cell, out); break;
    case TB_OP_LAST: copy(out, node, argument(oracle, node, 0, (Cell){cell.row, steps_of(tb_arg(node, 0)) - 1})); break;
    case TB_OP_SHUFFLE: fill(out, node, sample_fact(oracle, node, cell)); break;
    case TB_OP_TOTAL:
    case TB_OP_SCATTER: copy(out, node, argument(oracle, node, 0, cell)); break;
    case TB_OP_GATHER:
        cell.row = (int)*argument(oracle, node, 1, cell);
        if (node->domain && node->domain->of_steps)
            cell = (Cell){cell.row / tb_slot_size(node->domain), cell.row % tb_slot_size(node->domain)};
        copy(out, node, argument(oracle, node, 0, cell));
        break;
    case TB_OP_GUARD: compute_guard(oracle, node, cell, out); break;
    case TB_OP_OBSERVE: observe(oracle, node, cell, out); break;
    case TB_OP_STEP:
    case TB_OP_RESET: change_environment(oracle, node, cell, out); break;
    case TB_OP_COUNT: break;
    }
}

static const double *value(TbOracle *oracle, const TbNode *node, Cell cell) {
    cell = (Cell){node->domain ? cell.row : 0, node->timed ? cell.step : 0};
    size_t index = (size_t)cell.row * steps_of(node) + cell.step;
    TbOracleNode *memory = &oracle->nodes[node->id];
    double *out = memory->values + index * tb_size(node);
    if (!memory->known[index]) compute(oracle, node, cell, out);
    memory->known[index] = true;
    return out;
}

static void compute_everywhere(TbOracle *oracle, const TbNode *node) {
    for (size_t index = 0; index < cells_of(node); index++) value(oracle, node, cell_at(node, index));
}

static void run_block(TbOracle *oracle, const TbBlock *block) {
    TB_EACH(node, block->nodes) {
        bool held = oracle->hold_detached && node->op == TB_OP_MAP && node->map == TB_MAP_DETACH && !node->var;
        memset(oracle->nodes[node->id].known, held, cells_of(node));
    }
    TB_EACH(node, block->nodes) compute_everywhere(oracle, node);
    TB_EACH(store, block->stores) compute_everywhere(oracle, store.value);
    TB_EACH(store, block->stores) {
        size_t size = (size_t)steps_of(store.value) * tb_size(store.value);
        if (store.var->entries) put(oracle, store);
        for (int row = 0; !store.var->entries && row < rows_of(store.value); row++) {
            int to = store.value->op == TB_OP_SCATTER ? (int)*argument(oracle, store.value, 1, (Cell){row, 0}) : row;
            if (to >= 0)
                memcpy(oracle->vars[store.var->id].values + to * size,
                       oracle->nodes[store.value->id].values + row * size, sizeof(double) * size);
        }
    }
}

static bool is_skipped(const TbOracle *oracle, const TbLoop *loop, int64_t iteration) {
    return !tb_is_due(loop->every, iteration) || (loop->condition && *oracle->vars[loop->condition->id].values == 0);
}

static int skip_loop(const TbOracle *oracle, const TbLoop *loop, int next) {
    while (tb_is_within(oracle->graph->blocks.items[next]->loop, loop)) next++;
    return next;
}

/* Runs blocks from `next` on while they are inside `loop`, and gives the first that is not. A loop's first and last
 * blocks are its own, never an inner loop's. */
static int run_body(TbOracle *oracle, TbEntry entry, const TbLoop *loop, int next) {
    int64_t iteration = (int64_t)*oracle->vars[oracle->graph->iteration->id].values + 1;
    while (next < oracle->graph->blocks.count) {
        const TbBlock *block = oracle->graph->blocks.items[next];
        if (block->entry == entry && block->loop == loop) {
            run_block(oracle, block);
            next++;
        } else if (block->entry == entry && block->loop && block->loop->parent == loop &&
                   is_skipped(oracle, block->loop, iteration)) {
            next = skip_loop(oracle, block->loop, next);
        } else if (block->entry == entry && block->loop && block->loop->parent == loop) {
            for (int turn = 0; turn < block->loop->count; turn++) {
                oracle->turns[block->loop->depth] = turn;
                next = run_body(oracle, entry, block->loop, block->id);
            }
        } else {
            break;
        }
    }
    return next;
}

void tb_oracle_run(TbOracle *oracle, TbEntry entry) {
    TB_EACH(block, oracle->graph->blocks) {
        if (block->entry != entry) continue;
        run_body(oracle, entry, NULL, block->id);
        break;
    }
}
