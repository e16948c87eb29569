/* Prints a GPU's loops over tensors, and its products of tensors with the loops that finish them.
 * <tabula/cuda/batches.h> and <tabula/cuda/product.h> describe the calls. */
#include "printer.h"

static const char *layout_text(const TbBuffer *buffer, int columns) {
    if (!buffer->layout.columns) return tb_format("TbMatrixLayout<%d, %d>", columns, columns);
    return tb_format("TbMatrixLayout<%d, %d%s>", buffer->layout.columns, buffer->layout.pitch,
                     buffer->layout.nudged ? ", true" : "");
}

static const char *layout_argument(const TbBuffer *buffer) {
    return buffer->layout.columns ? tb_format("<%s>", layout_text(buffer, 0)) : "";
}

static void read_batch(TbPrinter *printer, const TbStep *step) {
    TB_EACH(expr, step->exprs) {
        if (!expr->buffer || !expr->varies || !tb_in_order(expr->view, expr->buffer)) continue;
        expr->quad = tb_new_name(printer, expr, "read");
        tb_line(printer, "const auto %s = batch.read%s(%s);", expr->quad, layout_argument(expr->buffer),
                tb_buffer_name(printer, expr->buffer));
    }
}

static void write_batch(TbPrinter *printer, const TbBuffer *buffer, const char *cells) {
    const char *name = tb_buffer_name(printer, buffer);
    const TbNode *matmul = buffer->packs;
    if (matmul)
        tb_line(printer, "batch.pack<%d, %d, %s, %d, %d>(%s, %s);", matmul->k, matmul->n,
                tb_bool_text(matmul->transposed[1]), buffer->k_slice, buffer->n_slice, name, cells);
    else
        tb_line(printer, "batch.write%s(%s, %s);", layout_argument(buffer), name, cells);
}

static const char *element_text(TbPrinter *printer, TbOutput output) {
    return tb_format("%s[%s]", tb_buffer_name(printer, output.buffer),
                     output.buffer->features == 1 ? "0" : tb_index_text(output.view));
}

static void define_exprs(TbPrinter *printer, const TbStep *step, bool varying) {
    TB_EACH(expr, step->exprs)
        if (expr->varies == varying) tb_define_expr(printer, step, expr);
}

/* What an output has in order waits for the end of the batch, and the rest is written cell by cell. */
static void finish_batch(TbPrinter *printer, const TbStep *step) {
    const char *cells[step->outputs.count + 1];
    TB_EACH(output, step->outputs) {
        cells[output_at] = tb_in_order(output.view, output.buffer) ? tb_new_name(printer, NULL, "cells") : NULL;
        if (cells[output_at]) tb_line(printer, "TB_CELLS_OF(batch) %s;", cells[output_at]);
    }
    tb_line(printer, "TB_EACH_CELL(batch, i, f) {");
    define_exprs(printer, step, true);
    TB_EACH(output, step->outputs)
        if (cells[output_at])
            tb_line(printer, "%s[i] = %s;", cells[output_at], output.expr->name);
        else
            tb_line(printer, "if (batch.has(i)) %s = %s;", element_text(printer, output), output.expr->name);
    if (tb_is_total(step))
        tb_line(printer, "if (batch.has(i)) total = tb_reduce_pair(total, %s, %s);", step->scalars[0]->name,
                tb_reduction_text(step->node));
    tb_line(printer, "}");
    TB_EACH(output, step->outputs)
        if (cells[output_at]) write_batch(printer, output.buffer, cells[output_at]);
    tb_line(printer, "}");
}

/* With one batch, its reads go out before the scalars are computed. */
void tb_emit_batches(TbPrinter *printer, const TbStep *step, const char *range) {
    int piece = tb_smaller(step->piece, step->size);
    TbBatch batch = tb_loop_batch(tb_loop_work(step, printer->target), piece);
    int span = TB_JOB_THREADS * batch.run * batch.runs;
    tb_line(printer, "{");
    if (piece > span) define_exprs(printer, step, false);
    if (tb_is_total(step)) tb_line(printer, "float total = tb_no_terms(%s);", tb_reduction_text(step->node));
    tb_line(printer, "TB_BATCHES(batch, %d, %d, %s, %s) {", batch.run, batch.runs,
            tb_bool_text(piece % span == 0 && step->size % span == 0), range);
    read_batch(printer, step);
    if (piece <= span) define_exprs(printer, step, false);
    finish_batch(printer, step);
    if (tb_is_total(step))
        tb_line(printer, "tb_total(%s%s, total, %s);", tb_buffer_name(printer, step->out),
                step->part_terms ? tb_format(" + (task - %d)", printer->first_task) : "",
                tb_reduction_text(step->node));
    tb_line(printer, "}");
}

void tb_emit_number(TbPrinter *printer, const TbStep *step, const char *warp) {
    tb_line(printer, "TB_ONE_ELEMENT(f, %s) {", warp);
    TB_EACH(expr, step->exprs) tb_define_expr(printer, step, expr);
    TB_EACH(output, step->outputs) tb_line(printer, "%s = %s;", element_text(printer, output), output.expr->name);
    tb_line(printer, "}");
}

/* ---- Products ---- */

static const char *operand_text(const TbStep *step, const TbProductWork *work, int index) {
    int columns = work->along[index] ? work->k : index ? work->n : work->m;
    return tb_format("TbFactor<%s, %s, %s>", layout_text(step->in[index], columns),
                     work->along[index] ? "TB_ALONG_TERMS" : "TB_ACROSS_TERMS",
                     work->staged[index] ? "TB_STAGED" : "TB_RESIDENT");
}

static void print_product(TbPrinter *printer, const TbStep *step) {
    TbProductWork work = tb_product_work(step, printer->target);
    TbWarps warps = step->warps;
    TbBatch batch = tb_product_batch(work.finish, warps);
    tb_line(printer, "using Left = %s;", operand_text(step, &work, 0));
    tb_line(printer, "using Right = %s;", operand_text(step, &work, 1));
    tb_line(printer, "using Warps = TbWarps<%d, %d, %d, %d, %d, %d>;", warps.down, warps.across, warps.tall, warps.wide,
            warps.chunk, warps.stages);
    define_exprs(printer, step, false);
    tb_line(printer, "TB_ROLLED");
    tb_line(printer, "for (int round = 0; round < %d; round++) {", step->piece);
    tb_line(printer, "TbProduct<%d, %d, %d, %s, Left, Right, Warps> product(%s);", work.m, work.k, work.n,
            work.tf32 ? "TB_IN_TF32" : "TB_IN_FP32", step->piece < step->size ? "tile" : "round");
    tb_line(printer, "product.multiply(%s, %s, %s);", tb_buffer_name(printer, step->in[0]),
            tb_buffer_name(printer, step->in[1]), step->staging ? tb_buffer_name(printer, step->staging) : "nullptr");
    if (step->staging && step->piece == step->size) tb_line(printer, "tb_barrier();"); /* the ring may be used again */
    tb_line(printer, "TB_PRODUCT_BATCHES(batch, product, %d, %d) {", batch.run, batch.runs);
    read_batch(printer, step);
    finish_batch(printer, step);
    tb_line(printer, "}");
}

static void add_parameter(TbProductCode *code, TbText *parameters, const char *declaration, const char *argument) {
    tb_print(parameters, "%s%s", parameters->size ? ", " : "", declaration);
    TB_PUSH(code->arguments, (TbArgument){.text = argument});
}

/* Its buffers and numbers are parameters, so that the products of an iteration, and of equal layers, come out equal. */
TbProductCode tb_product_code(const TbPrinter *outer, const TbStep *step) {
    TbPrinter printer = {
        .depth = outer->depth + 1, .graph = outer->graph, .target = outer->target, .kernel = outer->kernel};
    TbProductCode code = {0};
    TbText parameters = {0};
    TbBuffers buffers = tb_step_buffers(step);
    TB_EACH(buffer, buffers) {
        bool is_operand = buffer == step->in[0] || buffer == step->in[1];
        const char *name = tb_new_name(&printer, buffer,
                                       buffer == step->staging ? "ring"
                                       : is_operand            ? "operand"
                                                               : "buffer");
        add_parameter(&code, &parameters, tb_format("%s *%s", buffer->dtype == TB_I64 ? "int64_t" : "float", name),
                      NULL);
        code.arguments.items[buffer_at].buffer = buffer;
        tb_line(&printer, "TB_IS_%s(%s);", buffer->space == TB_IN_ARENA ? "GLOBAL" : "SHARED", name);
    }
    bool reads_index = false;
    TB_EACH(expr, step->exprs) {
        reads_index |= expr->node->op == TB_OP_INDEX;
        if (expr->buffer || expr->node->op != TB_OP_CONST || expr->node->dtype != TB_F32) continue;
        expr->quad = tb_new_name(&printer, expr, "number");
        add_parameter(&code, &parameters, tb_format("float %s", expr->quad), tb_literal(expr->node->number));
    }
    if (reads_index) add_parameter(&code, &parameters, "TbLoops loops", "loops");
    if (step->piece < step->size)
        add_parameter(&code, &parameters, "int tile", tb_format("task - %d", outer->first_task));
    print_product(&printer, step);
    code.text = tb_format("[](%s) TB_SHARED_CODE {\n%s%*s};", parameters.data, printer.out.data, 4 * outer->depth, "");
    return code;
}
