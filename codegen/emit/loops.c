/* Prints fused loops and reductions. Every value is a TbVec: one float on a GPU, and a vector of them on a CPU. */
#include <math.h>
#include <string.h>

#include "plan/cost.h"
#include "printer.h"

enum { LONGEST_INLINE = 56, FEWEST_IN_BLOCKS = 4 };

/* What a CPU's lanes are. */
typedef enum {
    CELLS,    /* rows of a tile */
    RUNS,     /* neighbouring elements of a tensor */
    ELEMENTS, /* copies of one element, since the loop does not walk all its tensors in order */
    QUADS,    /* on a GPU, four rows of a tile in turn */
    SCAN,     /* features of a tile, at one step */
    ROWS,     /* neighbouring features of one of a tile's rows or steps, in a row-major loop */
} Walk;

typedef struct {
    TbPrinter *printer;
    const TbStep *step;
    Walk walk;
    const TbNest *nest; /* or NULL, if the loop has one index */
} Body;

static const char *infix(const TbNode *node) {
    return node->op == TB_OP_MAP && node->dtype != TB_I32 ? tb_infix(node->map) : NULL;
}

const char *tb_integer_formula(const TbNode *node, const char *a, const char *b) {
    return node->map == TB_MAP_DIV ? tb_format("tb_quotient(%s, %s)", a, b)
                                   : tb_format("(%s %s %s)", a, infix(node), b);
}

const char *tb_integer_text(TbPrinter *printer, const TbExpr *expr) {
    if (expr->buffer) return tb_format("%s[0]", tb_buffer_name(printer, expr->buffer));
    if (expr->node->op == TB_OP_CONST) return tb_format("%.0fLL", expr->node->number);
    if (expr->node->op == TB_OP_INDEX) return tb_format("(int64_t)loops.index[%d]", expr->node->loop->depth);
    if (expr->name) return expr->name;
    return tb_integer_formula(expr->node, tb_integer_text(printer, expr->args[0]),
                              tb_integer_text(printer, expr->args[1]));
}

static const char *index_in(Body body, const TbBuffer *buffer, const TbView *view) {
    return buffer->features == 1 ? "0" : tb_nested_index(body.nest, view);
}

static bool runs(Body body) { return body.walk == RUNS || body.walk == ROWS; }

/* Where a feature of lane r is in a tile's buffer. */
static const char *cell_text(const TbPrinter *printer, const TbBuffer *buffer, const char *feature) {
    int rows = buffer->layout.lane_pitch;
    if (!tb_is_row_major(buffer)) return tb_format("tb_cell(LANES, %s, r)", feature);
    if (rows == 1) return feature;
    return tb_format("r%s * %d + %s", rows < printer->kernel->lanes ? " % TB_WIDTH" : "", buffer->layout.pitch,
                     feature);
}

static const char *read_text(Body body, const TbExpr *expr) {
    if (tb_is_tape(expr->buffer)) return tb_tape_cell(body.printer, body.nest, expr->buffer, expr->view);
    const char *name = tb_buffer_name(body.printer, expr->buffer), *index = index_in(body, expr->buffer, expr->view);
    if (expr->quad && (body.walk == SCAN || body.walk == ELEMENTS || body.walk == QUADS))
        return tb_format("%s[i]", expr->quad);
    if (tb_is_tile(body.printer, expr->buffer) && body.walk == ROWS)
        return tb_format("%s(%s, %s)", expr->varies ? "TB_RUN" : "TB_SPREAD", name,
                         cell_text(body.printer, expr->buffer, index));
    if (tb_is_tile(body.printer, expr->buffer)) return tb_format("TB_CELL(%s, %s)", name, index);
    if (runs(body) && expr->varies) return tb_format("TB_RUN(%s, %s)", name, index);
    if (!expr->varies) return tb_format("tb_splat(%s[%s])", name, index);
    return tb_format("%s(%s[%s])", body.walk == SCAN ? "TB_BY_FEATURE" : "tb_splat", name, index);
}

static bool is_literal(const TbExpr *expr) { return !expr->buffer && expr->node->op == TB_OP_CONST && !expr->quad; }

/* Beside a vector a number can stand bare. */
static const char *operand_text(const TbExpr *expr, const TbExpr *other) {
    if (is_literal(expr) && !is_literal(other)) return tb_literal(expr->node->number);
    const char *text = expr->name;
    bool compound = !expr->buffer && infix(expr->node) && strchr(text, ' ');
    return compound ? tb_format("(%s)", text) : text;
}

static const char *time_text(Body body) {
    if (body.walk == SCAN) return "tb_splat(t + r + i)";
    if (!body.printer->kernel->along_time) return "tb_splat(t)";
    return body.walk == ROWS ? "tb_splat(t + r)" : "tb_count_from(t + r)";
}

static const char *row_text(Body body) {
    if (body.printer->kernel->along_time) return "tb_splat(tile.first)";
    return body.walk == ROWS ? "tb_splat(tile.first + r)" : "tb_count_from(tile.first + r)";
}

static const char *random_text(Body body, const TbExpr *expr) {
    const char *counter = tb_integer_text(body.printer, expr->args[1]);
    if (expr->node->timed) counter = tb_format("%s * %d", counter, expr->node->domain->steps);
    return tb_format("tb_random%s(%s, %s, %s, %s, %s, %s)", expr->node->dtype == TB_I32 ? "_i32" : "",
                     tb_integer_text(body.printer, expr->args[0]), tb_random_stream_text(body.printer, expr->node),
                     counter, expr->node->timed ? time_text(body) : "tb_splat(0)", expr->args[2]->name,
                     expr->args[3]->name);
}

static const char *call_text(const char *function, const TbExpr *expr) {
    TbText text = {0};
    for (int i = 0; i < expr->node->args.count; i++) tb_print(&text, "%s%s", i ? ", " : "", expr->args[i]->name);
    return tb_format("tb_%s(%s)", function, text.data);
}

/* A TbVec carries an I32's bits. */
static const char *cast_text(Body body, const TbExpr *expr) {
    const TbExpr *from = expr->args[0];
    bool to_float = expr->node->dtype == TB_F32;
    if (from->node->dtype != TB_I64) return call_text(to_float ? "from_i32" : "to_i32", expr);
    return tb_format(to_float ? "tb_splat((float)%s)" : "tb_i32((int)%s)", tb_integer_text(body.printer, from));
}

static const char *value_text(Body body, const TbExpr *expr) {
    const TbNode *node = expr->node;
    if (node->dtype == TB_I64) return tb_integer_text(body.printer, expr);
    if (expr->buffer) return read_text(body, expr);
    if (node->dtype == TB_I32 && node->op == TB_OP_CONST) return tb_format("tb_i32(%.0f)", node->number);
    if (node->dtype == TB_I32 && node->op == TB_OP_MAP && tb_infix(node->map))
        return call_text(tb_format("%s_i32", tb_maps[node->map].name), expr);
    switch (node->op) {
    case TB_OP_CONST: return expr->quad ? expr->quad : tb_format("tb_splat(%s)", tb_literal(node->number));
    case TB_OP_MATMUL: return "TB_PRODUCT_CELL(product, i)";
    case TB_OP_IOTA:
        if (body.walk == SCAN) return tb_format("TB_BY_FEATURE(%s)", tb_index_text(expr->view));
        return tb_format("%s(%s)", runs(body) && expr->varies ? "tb_count_from" : "tb_splat",
                         tb_nested_index(body.nest, expr->view));
    case TB_OP_ROW: return row_text(body);
    case TB_OP_TIME: return time_text(body);
    case TB_OP_RANDOM: return random_text(body, expr);
    case TB_OP_GUARD: return tb_format("tb_where(%s, %s, tb_splat(0))", expr->args[0]->name, expr->args[1]->name);
    default: break;
    }
    if (node->map == TB_MAP_CAST) return cast_text(body, expr);
    const char *function = tb_function_name(body.printer, node);
    if (!infix(node) || strcmp(function, tb_maps[node->map].name) != 0) return call_text(function, expr);
    return tb_format("%s %s %s", operand_text(expr->args[0], expr->args[1]), infix(node),
                     operand_text(expr->args[1], expr->args[0]));
}

static bool hoists(Body body) { return !body.printer->kernel->domain || body.walk == ROWS; }

static void count_uses(Body body) {
    body.printer->counted = body.step;
    TB_EACH(user, body.step->exprs) {
        user->uses = 0;
        for (int i = 0; i < TB_COUNT(user->args) && user->args[i]; i++)
            user->args[i]->uses += hoists(body) && user->varies != user->args[i]->varies ? 2 : 1;
    }
    TB_EACH(output, body.step->outputs) output.expr->uses += 2;
    TB_EACH(carry, body.step->carries) carry.source->uses += 2;
}

/* A short value that is used once, and that the user did not name, is written where it is used. What a loop writes is
 * always named, so all its reads come before any of its writes. */
static bool needs_name(Body body, const TbExpr *expr, const char *text) {
    if (body.printer->counted != body.step) count_uses(body);
    if (!expr->buffer && expr->node->op == TB_OP_CONST) return false;
    return expr->uses > 1 || strlen(text) > LONGEST_INLINE || (expr->node->name && !expr->buffer);
}

static void define(Body body, TbExpr *expr) {
    expr->name = NULL;
    const char *text = value_text(body, expr);
    if (!needs_name(body, expr, text)) {
        expr->name = text;
        return;
    }
    expr->name = tb_new_name(body.printer, expr, tb_node_label(expr->node));
    tb_line(body.printer, "const %s %s = %s;", expr->node->dtype == TB_I64 ? "int64_t" : "TbVec", expr->name, text);
}

/* Whether a segment's last chunk has lanes that are no step. */
static bool is_padded(Body body) { return tb_padded_span(body.printer->kernel) > body.printer->kernel->span; }

void tb_define_expr(TbPrinter *printer, const TbStep *step, TbExpr *expr) {
    define((Body){printer, step, ELEMENTS, NULL}, expr);
}

static void write_output(Body body, TbOutput output) {
    const char *name = tb_buffer_name(body.printer, output.buffer), *index = index_in(body, output.buffer, output.view);
    const char *value = output.expr->name;
    if (body.walk == ELEMENTS) {
        tb_line(body.printer, output.buffer->dtype == TB_I64 ? "%s[%s] = %s;" : "%s[%s] = tb_first(%s);", name, index,
                value);
        return;
    }
    if (output.combine != TB_MAP_COPY && is_padded(body) && body.walk != ROWS)
        value = tb_format("tb_where(tb_lt(tb_count_from(r), tb_splat(tile.valid)), %s, tb_splat(%s))", value,
                          tb_literal(output.combine == TB_MAP_ADD ? 0 : -INFINITY));
    const char *target = tb_format("%s(%s, %s)", body.walk == CELLS ? "TB_CELL" : "TB_RUN", name, index);
    if (tb_is_tape(output.buffer)) target = tb_tape_cell(body.printer, body.nest, output.buffer, output.view);
    if (output.buffer->lanes) target = tb_format("TB_FOLDED_CELL(%s, %s)", name, index);
    if (body.walk == ROWS) target = tb_format("TB_RUN(%s, %s)", name, cell_text(body.printer, output.buffer, index));
    if (output.combine == TB_MAP_MAX)
        tb_line(body.printer, "%s = tb_max(%s, %s);", target, target, value);
    else
        tb_line(body.printer, "%s %s %s;", target, output.combine == TB_MAP_ADD ? "+=" : "=", value);
}

static Walk choose_walk(const TbPrinter *printer, const TbStep *step) {
    if (printer->kernel->domain) return CELLS;
    bool runs = step->size > 1 && (step->kind == TB_STEP_LOOP || tb_size(step->node) == 1);
    TB_EACH(expr, step->exprs) runs &= !expr->varies || tb_in_order(expr->view, expr->buffer);
    TB_EACH(output, step->outputs) runs &= tb_in_order(output.view, output.buffer);
    return runs ? RUNS : ELEMENTS;
}

/* What does not change with a tensor's index is computed before its loop. A loop of one element keeps everything, since
 * on a GPU the other threads must not read a scalar that it is overwriting. */
static bool is_hoisted(Body body, const TbExpr *expr) { return hoists(body) && body.step->size > 1 && !expr->varies; }

/* Whether all of a task's threads reduce a tensor, or their part of it, to one number. */
static bool is_total(Body body) {
    const TbStep *step = body.step;
    return tb_is_total(step) && (body.walk == RUNS || step->part_terms);
}

static bool open_scope(Body body) {
    bool any = is_total(body) || TB_ANY(expr, body.step->exprs, is_hoisted(body, expr) && !is_literal(expr));
    if (any) tb_line(body.printer, "{");
    TB_EACH(expr, body.step->exprs)
        if (is_hoisted(body, expr)) define(body, expr);
    return any;
}

static void print_body(Body body) {
    TB_EACH(expr, body.step->exprs)
        if (!is_hoisted(body, expr)) define(body, expr);
    TB_EACH(output, body.step->outputs) write_output(body, output);
}

static void print_nested_body(Body body) {
    if (body.nest->divides) tb_line(body.printer, "const int f = %s;", tb_nested_index(body.nest, NULL));
    print_body(body);
}

/* On a CPU, a division costs more than the rest of a short body. A GPU's threads need one index to share. */
static bool print_nested_loop(Body body) {
    TbPrinter *printer = body.printer;
    TbNest nest = tb_nest_of(printer->kernel, body.step);
    if (body.walk != CELLS || printer->target->scratchpad || nest.rank < 2) return false;
    body.nest = &nest;
    for (int axis = 0; axis < nest.rank; axis++) {
        nest.index[axis] = tb_format("f%d", axis);
        if (axis == nest.rank - 1) {
            tb_line(printer, "TB_CELLS(f%d, %d) {", axis, tb_axis_size(&nest, axis));
        } else {
            tb_line(printer, "TB_ROLLED");
            tb_line(printer, "TB_ELEMENTS(f%d, 0, %d) {", axis, tb_axis_size(&nest, axis));
        }
    }
    print_nested_body(body);
    for (int axis = 0; axis < nest.rank; axis++) tb_line(printer, "}");
    return true;
}

static bool reads_tile(const TbPrinter *printer, const TbExpr *expr) {
    return expr->buffer && tb_is_tile(printer, expr->buffer);
}

static void print_quads(Body body, int batch) {
    TbPrinter *printer = body.printer;
    const TbStep *step = body.step;
    tb_line(printer, "TB_QUAD_BATCHES(%d, %d) {", step->size, batch);
    TB_EACH(expr, step->exprs) {
        if (!reads_tile(printer, expr)) continue;
        const char *quads = tb_new_name(printer, expr, "quads");
        tb_line(printer, "TbQuad %s[%d];", quads, batch);
        tb_line(printer, "TB_QUADS(nth, f, %d, %d) %s[nth] = TB_QUAD(%s, %s);", step->size, batch, quads,
                tb_buffer_name(printer, expr->buffer), index_in(body, expr->buffer, expr->view));
        expr->quad = tb_format("%s[nth]", quads);
    }
    tb_line(printer, "TB_QUADS(nth, f, %d, %d) {", step->size, batch);
    tb_line(printer, "TbQuad results[%d];", step->outputs.count);
    tb_line(printer, "TB_EACH(i, 4) {");
    tb_line(printer, "const int r = first_lane + i;");
    TB_EACH(expr, step->exprs) define(body, expr);
    TB_EACH(output, step->outputs) tb_line(printer, "results[%d][i] = %s;", output_at, output.expr->name);
    tb_line(printer, "}");
    TB_EACH(output, step->outputs)
        tb_line(printer, "TB_QUAD(%s, %s) = results[%d];", tb_buffer_name(printer, output.buffer),
                index_in(body, output.buffer, output.view), output_at);
    tb_line(printer, "}");
    tb_line(printer, "}");
}

void tb_emit_loop(TbPrinter *printer, const TbStep *step, const char *range) {
    Body body = {printer, step, choose_walk(printer, step), NULL};
    if (print_nested_loop(body)) return;
    int batch = tb_quads_at_once(printer->kernel, step, printer->target);
    if (batch) {
        print_quads((Body){printer, step, QUADS, NULL}, batch);
        return;
    }
    bool scoped = open_scope(body);
    if (body.walk == CELLS)
        tb_line(printer, "TB_CELLS(f, %d) {", step->size);
    else
        tb_line(printer, "%s(f, %s) {", body.walk == RUNS ? "TB_RUNS" : "TB_ELEMENTS", range);
    print_body(body);
    tb_line(printer, "}");
    if (scoped) tb_line(printer, "}");
}

static const char *reduced_index(const TbNode *node) {
    if (node->n == 1) return node->m == 1 ? "k" : tb_format("i * %d + k", node->k);
    if (node->m == 1) return tb_format("k * %d + i", node->n);
    return tb_format("(i / %d * %d + k) * %d + i %% %d", node->n, node->k, node->n, node->n);
}

static const char *identity_text(const TbNode *node) { return tb_literal(node->map == TB_MAP_ADD ? 0 : -INFINITY); }

/* The body of the loop over a reduction's terms, and its end. */
static void print_reduced(Body body) {
    const TbStep *step = body.step;
    print_body(body);
    const char *value = step->scalars[0]->name, *identity = identity_text(step->node);
    if (body.walk == RUNS) value = tb_format("tb_below(f, %d, %s, %s)", step->size, value, identity);
    tb_line(body.printer, step->node->map == TB_MAP_ADD ? "total += %s;" : "total = tb_max(total, %s);", value);
    tb_line(body.printer, "}");
}

static void print_total(Body body) {
    TbPrinter *printer = body.printer;
    const TbStep *step = body.step;
    const char *out = tb_buffer_name(printer, step->out), *range = tb_format("0, %d", step->size);
    const char *identity = identity_text(step->node);
    if (step->part_terms) {
        tb_line(printer, "const int part = task - %d;", printer->first_task);
        range = tb_format("part * %d, tb_least((part + 1) * %d, %d)", step->part_terms, step->part_terms, step->size);
        out = tb_format("%s + part * %d", out, step->out->features);
    }
    tb_line(printer, "TbVec total = tb_splat(%s);", identity);
    tb_line(printer, "%s(f, %s) {", body.walk == RUNS ? "TB_RUNS" : "TB_ELEMENTS", range);
    print_reduced(body);
    tb_line(printer, "tb_total(%s, %s, %s);", out,
            body.walk == RUNS ? "total" : tb_format("tb_below(0, 1, total, %s)", identity),
            tb_reduction_text(step->node));
}

/* Each result, or each part of one, is reduced in order by one thread. */
static void print_results(Body body) {
    TbPrinter *printer = body.printer;
    const TbStep *step = body.step;
    const TbNode *node = step->node;
    int results = tb_size(node), parts = step->part_terms ? (int)tb_ceil_div(node->k, step->part_terms) : 1;
    const char *out = tb_buffer_name(printer, step->out), *terms = tb_format("k = 0; k < %d", node->k), *place = "i";
    if (step->part_terms) {
        const char *start = tb_format("(task - %d) * %d", printer->first_task, step->piece);
        tb_line(printer, "TB_ELEMENTS(%s, %s, tb_least(%s + %d, %d)) {", parts > 1 ? "cell" : "i", start, start,
                step->piece, parts * results);
    } else {
        tb_line(printer, body.walk == CELLS ? "TB_CELLS(i, %d) {" : "TB_ELEMENTS(i, 0, %d) {", results);
    }
    if (parts > 1) {
        tb_line(printer, "const int part = cell / %d, i = cell %% %d;", results, results);
        terms =
            tb_format("k = part * %d; k < tb_least((part + 1) * %d, %d)", step->part_terms, step->part_terms, node->k);
        place = tb_format("part * %d + i", step->out->features);
    }
    tb_line(printer, "TbVec total = tb_splat(%s);", identity_text(node));
    tb_line(printer, "TB_UNROLLED_BY_4");
    tb_line(printer, "for (int %s; k++) {", terms);
    tb_line(printer, "const int f = %s;", reduced_index(node));
    print_reduced(body);
    tb_line(printer, body.walk == CELLS ? "TB_CELL(%s, %s) = total;" : "%s[%s] = tb_first(total);", out, place);
    tb_line(printer, "}");
}

/* Some results along one axis, which a thread sums side by side. */
typedef struct {
    int axis, count;
} Block;

/* The axis along which the most reads are the same, so that a batched product loads only one operand for each term. */
static Block choose_block(Body body) {
    const TbKernelPlan *kernel = body.printer->kernel;
    const TbNode *node = body.step->node;
    int most = body.printer->target->scratchpad ? tb_smaller(4, tb_size(node) * kernel->lanes / kernel->threads) : 8;
    Block best = {-1, 1};
    for (int axis = 0, best_worth = 0; axis < body.nest->rank; axis++) {
        int count = tb_larger(most, 1);
        while (tb_axis_size(body.nest, axis) % count) count--;
        int worth = (count - 1) * (1 + 2 * tb_shared_reads(body.nest, body.step, axis));
        if (tb_is_reduced(body.nest, node, axis) || count == 1 || worth < best_worth) continue;
        best = (Block){axis, count};
        best_worth = worth;
    }
    return best;
}

static void print_result_indices(Body body, TbNest *nest, Block block) {
    for (int axis = 0, inner = tb_size(body.step->node) / block.count; axis < nest->rank; axis++) {
        nest->index[axis] = tb_format(axis == block.axis ? "(f%d + i)" : "f%d", axis);
        if (tb_is_reduced(nest, body.step->node, axis)) continue;
        int count = axis == block.axis ? block.count : 1, size = tb_axis_size(nest, axis) / count;
        inner /= size;
        tb_line(body.printer, "const int f%d = block%s %% %d%s;", axis, inner > 1 ? tb_format(" / %d", inner) : "",
                size, count > 1 ? tb_format(" * %d", count) : "");
    }
}

static const char *next_total_text(Body body) {
    const TbExpr *term = body.step->scalars[0];
    if (body.step->node->map == TB_MAP_MAX) return tb_format("tb_max(totals[i], %s)", term->name);
    if (term->buffer || !tb_is_map(term->node, TB_MAP_MUL)) return tb_format("totals[i] + (%s)", term->name);
    return tb_format("tb_fma(%s, %s, totals[i])", term->args[0]->name, term->args[1]->name);
}

/* A fold takes each term from the later lane whose window has this one there. */
static void print_blocks(Body body) {
    TbPrinter *printer = body.printer;
    const TbNode *node = body.step->node;
    TbNest nest = tb_nest_of(printer->kernel, body.step);
    body.nest = &nest;
    Block block = choose_block(body);
    tb_line(printer, "TB_CELLS(block, %d) {", tb_size(node) / block.count);
    print_result_indices(body, &nest, block);
    if (tb_folds(body.step)) tb_line(printer, "const int latest = r + %d;", node->k - 1);
    tb_line(printer, "TbVec totals[%d];", block.count);
    tb_line(printer, "TB_EACH(i, %d) totals[i] = tb_splat(%s);", block.count, identity_text(node));
    int depth = printer->depth;
    for (int axis = 0; axis < nest.rank; axis++) {
        if (!tb_is_reduced(&nest, node, axis)) continue;
        bool is_long = tb_sums_far_terms(body.step, printer->target) && block.count <= 2;
        tb_line(printer, is_long ? "TB_UNROLLED_BY_16" : block.count > 2 ? "TB_ROLLED" : "TB_UNROLLED_BY_4");
        tb_line(printer, "for (int f%d = 0; f%d < %d; f%d++) {", axis, axis, tb_axis_size(&nest, axis), axis);
    }
    TbView results = tb_results_view(node), terms = {results.shape, 0, {0, 1, 0}};
    if (tb_folds(body.step)) {
        tb_line(printer, "const int r = latest - (%s);", tb_nested_index(&nest, &terms));
        tb_line(printer, "if (r >= tile.valid) continue;");
    }
    tb_line(printer, "TB_EACH(i, %d) {", block.count);
    print_nested_body(body);
    tb_line(printer, tb_folds(body.step) ? "totals[i] = tb_before(r, tile.valid, %s, totals[i]);" : "totals[i] = %s;",
            next_total_text(body));
    while (printer->depth > depth) tb_line(printer, "}");
    tb_line(printer, "TB_EACH(i, %d) TB_CELL(%s, %s) = totals[i];", block.count,
            tb_buffer_name(printer, body.step->out), tb_nested_index(&nest, &results));
    tb_line(printer, "}");
}

void tb_emit_reduce(TbPrinter *printer, const TbStep *step) {
    if (tb_emit_band(printer, step)) return;
    Body body = {printer, step, choose_walk(printer, step), NULL};
    bool scoped = open_scope(body);
    if (is_total(body))
        print_total(body);
    else if (body.walk == CELLS && (tb_size(step->node) >= FEWEST_IN_BLOCKS || tb_folds(step)))
        print_blocks(body);
    else
        print_results(body);
    if (scoped) tb_line(printer, "}");
}

static bool is_carried(const TbExpr *expr) { return !expr->buffer && expr->node->op == TB_OP_SHIFT; }

/* The carry at the start of this chunk, or at its end. */
static const char *slot_text(TbPrinter *printer, const TbStep *step, TbCarry carry, bool at_end) {
    return tb_format("%s[(t / LANES%s) * %d + f]", tb_buffer_name(printer, carry.slots), at_end ? " + 1" : "",
                     step->size);
}

/* A GPU thread, or a lane of a CPU vector, takes a feature along the tile, reading and writing four steps at a time. */
void tb_emit_scan(TbPrinter *printer, const TbStep *step) {
    Body body = {printer, step, SCAN, NULL};
    int direction = step->node->group->direction;
    tb_line(printer, "TB_SCANS(f, %d) {", step->size);
    TB_EACH(carry, step->carries) {
        carry.shift->quad = tb_new_name(printer, carry.shift, "carry");
        tb_line(printer, "TbVec %s = TB_BY_FEATURE(%s);", carry.shift->quad,
                slot_text(printer, step, carry, direction < 0));
    }
    tb_line(printer, "TB_IN_ORDER(r, LANES, 4, %d) {", direction);
    TB_EACH(expr, step->exprs) {
        if (!expr->buffer || !tb_is_tile(printer, expr->buffer)) continue;
        expr->quad = tb_new_name(printer, expr, "steps");
        tb_line(printer, "TB_READ_QUAD(%s, %s, %s, %s);", expr->quad, tb_buffer_name(printer, expr->buffer),
                index_in(body, expr->buffer, expr->view), tb_bool_text(expr->varies));
    }
    TB_EACH(output, step->outputs) tb_line(printer, "TbQuad %s_steps;", output.expr->quad);
    tb_line(printer, "TB_IN_ORDER(i, 4, 1, %d) {", direction);
    TB_EACH(expr, step->exprs) {
        if (is_carried(expr)) expr->name = tb_new_name(printer, expr, tb_node_label(expr->node));
        if (is_carried(expr))
            tb_line(printer, "const TbVec %s = %s;", expr->name, expr->quad);
        else
            define(body, expr);
    }
    TB_EACH(carry, step->carries) {
        tb_line(printer, "%s_steps[i] = %s;", carry.shift->quad, carry.shift->name);
        tb_line(printer, "%s%s = %s;", direction < 0 && is_padded(body) ? "if (r + i < tile.valid) " : "",
                carry.shift->quad, carry.source->name);
    }
    tb_line(printer, "}");
    TB_EACH(output, step->outputs)
        tb_line(printer, "TB_WRITE_QUAD(%s, %s_steps);", tb_buffer_name(printer, output.buffer), output.expr->quad);
    tb_line(printer, "}");
    TB_EACH(carry, step->carries)
        tb_line(printer, "TB_SET_FEATURE(%s, %s);", slot_text(printer, step, carry, direction > 0), carry.shift->quad);
    tb_line(printer, "}");
}

static const char *carry_text(TbPrinter *printer, const TbStep *step, TbCarry carry, bool at_end) {
    return tb_format("TB_RUN(&%s, 0)", slot_text(printer, step, carry, at_end));
}

/* What a time pass keeps for every step is seldom in the nearer caches, so a loop asks for its next step's. */
static void fetch_ahead(Body body, const TbBuffer *buffer, const TbView *view) {
    TbPrinter *printer = body.printer;
    if (!tb_is_row_major(buffer) || !buffer->per_step || !printer->direction) return;
    tb_line(printer, "TB_FETCH_AHEAD(%s, %s %c %d * LANES);", tb_buffer_name(printer, buffer),
            cell_text(printer, buffer, index_in(body, buffer, view)), printer->direction > 0 ? '+' : '-',
            buffer->layout.pitch);
}

/* A scan keeps its carries where it must leave them. */
void tb_emit_rows(TbPrinter *printer, const TbStep *step) {
    Body body = {printer, step, ROWS, NULL};
    int direction = step->carries.count ? step->node->group->direction : 1;
    TB_EACH(carry, step->carries)
        tb_line(printer, "TB_RUNS(f, 0, %d) %s = %s;", step->size, carry_text(printer, step, carry, direction > 0),
                carry_text(printer, step, carry, direction < 0));
    tb_line(printer, "TB_ROWS(%s, %d) {", tb_takes_one_lane(step) ? "1" : "tile.valid", direction);
    TB_EACH(expr, step->exprs)
        if (is_hoisted(body, expr)) define(body, expr);
    tb_line(printer, "TB_RUNS(f, 0, %d) {", step->size);
    TB_EACH(carry, step->carries) {
        carry.shift->name = tb_new_name(printer, carry.shift, tb_node_label(carry.shift->node));
        tb_line(printer, "const TbVec %s = %s;", carry.shift->name, carry_text(printer, step, carry, direction > 0));
    }
    TB_EACH(expr, step->exprs)
        if (!is_hoisted(body, expr) && !is_carried(expr)) define(body, expr);
    TB_EACH(expr, step->exprs)
        if (expr->buffer && expr->varies) fetch_ahead(body, expr->buffer, expr->view);
    TB_EACH(output, step->outputs) {
        fetch_ahead(body, output.buffer, output.view);
        write_output(body, output);
    }
    TB_EACH(carry, step->carries)
        tb_line(printer, "%s = %s;", carry_text(printer, step, carry, direction > 0), carry.source->name);
    tb_line(printer, "}");
    tb_line(printer, "}");
}
