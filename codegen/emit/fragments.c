/* Prints a kernel whose values are in registers: its cells, passes, phases and barriers. */
#include "fragments.h"

static void declare_cell(TbPrinter *printer, const TbCell *cell) {
    if (cell->kind == TB_CELL_STATIONARY) return;
    const char *place = tb_format("%s + %zu", cell->home == TB_IN_SHARED ? "shared" : "workspace", cell->offset);
    const char *type = cell->kind == TB_CELL_ENVIRONMENTS || cell->kind == TB_CELL_STAGING || cell->kind == TB_CELL_RING
                           ? "char"
                           : "float";
    if (cell->kind == TB_CELL_SAMPLES && cell->node->k == TB_SAMPLE_INDEX) type = "int";
    if (cell->home == TB_IN_REGISTERS && cell->visits)
        tb_line(printer, "float %s[%d] = {};", tb_cell_name(printer, cell), cell->layout->slots);
    else if (cell->kind == TB_CELL_OPERAND)
        tb_line(printer, "const %s %s = {%s};", tb_cell_type(cell), tb_cell_name(printer, cell), place);
    else if (cell->home == TB_IN_SHARED || cell->home == TB_IN_WORKSPACE)
        tb_line(printer, "%s *const %s = (%s *)(%s);", type, tb_cell_name(printer, cell), type, place);
}

static void declare_integer(TbPrinter *printer, TbExpr integer) {
    const TbNode *node = integer.node;
    if (node->op == TB_OP_CONST) return;
    const char *name = tb_integer_name(printer, node);
    if (integer.buffer)
        tb_line(printer, "const int64_t %s = %s[0];", name, tb_buffer_name(printer, integer.buffer));
    else if (node->op == TB_OP_INDEX)
        tb_line(printer, "const int64_t %s = loops.index[%d];", name, node->loop->depth);
    else if (node->args.count == 1)
        tb_line(printer, "const int64_t %s = %s;", name, tb_integer_name(printer, tb_arg(node, 0)));
    else
        tb_line(printer, "const int64_t %s = %s;", name,
                tb_integer_formula(node, tb_integer_name(printer, tb_arg(node, 0)),
                                   tb_integer_name(printer, tb_arg(node, 1))));
}

static void declare_block(TbPrinter *printer, const TbKernelPlan *kernel) {
    TbBlockShape block = kernel->fragments->block;
    int rows = kernel->domain->rows / kernel->ranges;
    bool ragged = rows % kernel->rows || (!block.along_time && kernel->rows < kernel->lanes);
    tb_line(printer, "using Block = TbBlock<%d, %d, %d, %d, %s, %s%s>;", block.warps, block.groups, block.chunk,
            kernel->domain->steps, block.along_time ? "TB_ALONG_TIME" : "TB_ALONG_ROWS", tb_bool_text(ragged),
            kernel->fragments->half_empty ? tb_format(", %d", kernel->rows) : "");
    if (ragged)
        tb_line(printer, "auto tile_at = [](int index) { return tb_short_tile(LANES, THREADS, index, %d, %d, true); };",
                kernel->rows, rows);
    else
        tb_line(printer,
                "auto tile_at = [](int index) { return TbTile{LANES, THREADS, TB_ALONG_ROWS, index * %d, %d}; };",
                kernel->rows, kernel->rows);
    TB_EACH(cell, kernel->fragments->cells)
        if (cell->first) declare_cell(printer, cell);
}

/* Each pass reads them anew, so that they take no registers through the others. */
static void declare_integers(TbPrinter *printer) {
    TB_EACH(integer, printer->kernel->fragments->integers) declare_integer(printer, integer);
}

static void emit_phase(TbPrinter *printer, const TbBarrierPhase *phase) {
    bool fetches = false;
    TB_EACH(region, phase->regions)
        TB_EACH(instruction, region->instructions) {
            const TbOperation *operation = instruction->operation;
            fetches |= operation->kind == TB_DO_FETCH && operation->to->kind == TB_CELL_OPERAND;
            if (operation->kind == TB_DO_VOTE)
                tb_line(printer, "bool %s = false;", tb_owned_name(printer, operation->node, "vote"));
        }
    TB_EACH(region, phase->regions) tb_emit_region(printer, region, region->layout->kind == TB_WHOLE_BLOCK);
    if (fetches) tb_line(printer, "tb_await_operands();");
}

/* While a tile of segments is computed, the next one's arrays come nearer. */
static void emit_prefetches(TbPrinter *printer, const TbPass *pass) {
    TbBuffers arrays = {0};
    TbInstructions instructions = tb_pass_instructions(pass);
    TB_EACH(instruction, instructions) {
        const TbOperation *operation = instruction->operation;
        bool reads = operation->kind == TB_DO_READ || operation->kind == TB_DO_FETCH;
        if (!reads || !operation->node->timed || tb_has_buffer(arrays, operation->buffer)) continue;
        if (!arrays.count)
            tb_line(
                printer,
                "if (const int next = nth + 1, nth = next, index = first + nth; t == 0 && nth < tiles && nth %% %d) {",
                printer->kernel->fragments->sampled_tiles);
        tb_line(printer, "tb_prefetch(Block(tile_at(index), 0), %d, %s);", arrays.count,
                tb_array_text(printer, operation));
        TB_PUSH(arrays, operation->buffer);
    }
    if (arrays.count) tb_line(printer, "}");
}

/* The vote before guarded phases is a barrier itself, so a tile that skips them passes only that one. */
static void emit_phases(TbPrinter *printer, const TbPass *pass) {
    const TbNode *open = NULL;
    TB_EACH(phase, pass->phases) {
        if (open || (phase_at && !phase->guard)) tb_line(printer, phase->same_warp ? "__syncwarp();" : "tb_barrier();");
        if (open && open != phase->guard) tb_line(printer, "}");
        if (phase->guard && phase->guard != open)
            tb_line(printer, "if (__syncthreads_or(%s)) {", tb_owned_name(printer, phase->guard, "vote"));
        open = phase->guard;
        if (phase_at == pass->phases.count / 2 && phase_at && !printer->kernel->slice_width &&
            printer->kernel->along_time && printer->kernel->tiles_per_task > 1)
            emit_prefetches(printer, pass);
        emit_phase(printer, phase);
    }
    if (open) tb_line(printer, "tb_barrier();");
    if (open) tb_line(printer, "}");
}

static void load_stationary_weights(TbPrinter *printer, const TbPass *pass) {
    TB_EACH(product, pass->operations) {
        const TbCell *stationary = product->from[1];
        if (!stationary || stationary->kind != TB_CELL_STATIONARY || stationary->writers.items[0] != product) continue;
        const char *layout = tb_register_layout_text(stationary->layout);
        tb_line(printer, "const TbStationaryWeights<%s, %d, %s::DEPTH> %s({tile, 0}, %s);", layout,
                product->results.count, tb_cell_type(product->from[0]), tb_cell_name(printer, stationary),
                tb_buffer_name(printer, stationary->buffer));
    }
}

/* If that is all that a pass has, the other threads skip its loop, and its steps can overlap. */
static const TbRegion *only_lanes(const TbPass *pass) {
    const TbRegion *region = pass->phases.items[0]->regions.items[0];
    bool alone = pass->phases.count == 1 && pass->phases.items[0]->regions.count == 1 && !pass->wraps;
    return alone && region->layout->kind == TB_BY_LANE ? region : NULL;
}

static void emit_pass(TbPrinter *printer, const TbPass *pass) {
    const TbKernelPlan *kernel = printer->kernel;
    int stride = kernel->along_time ? kernel->fragments->block.chunk : 1;
    int last = ((int)tb_ceil_div(kernel->domain->steps, stride) - 1) * stride;
    bool repeats = pass->direction && last > 0;
    if (!pass->phases.count) return;
    const TbRegion *lanes = repeats ? only_lanes(pass) : NULL;
    tb_line(printer, "{");
    declare_integers(printer);
    load_stationary_weights(printer, pass);
    if (lanes) tb_line(printer, "if (%s(tile, 0).active()) {", tb_register_layout_text(lanes->layout));
    if (repeats) tb_line(printer, lanes ? "TB_UNROLLED_BY_4" : "TB_ROLLED");
    if (repeats && pass->direction > 0)
        tb_line(printer, "for (int t = 0; t < %d; t += %d) {", pass->steps * stride, stride);
    else if (repeats)
        tb_line(printer, "for (int t = %d; t > %d; t -= %d) {", last, last - pass->steps * stride, stride);
    if (!repeats) tb_line(printer, "const int t = 0;");
    if (pass->scope == TB_AFTER_TILES) tb_line(printer, "const int task = loops.first_task + tb_block_index();");
    if (pass->opens) tb_line(printer, "%s.start();", tb_stream_text(printer, pass->opens->operation, "{tile, t}"));
    if (lanes)
        tb_emit_region(printer, lanes, true);
    else
        emit_phases(printer, pass);
    if (repeats && pass->wraps) tb_line(printer, "tb_barrier();");
    if (repeats) tb_line(printer, "}");
    if (lanes) tb_line(printer, "}");
    tb_line(printer, "}");
    if (!(repeats && pass->wraps) && pass->scope == TB_FOR_EACH_TILE) tb_line(printer, "tb_barrier();");
}

/* A part of a minibatch has a run of rows from each of the whole one's splits. */
static const char *sampler_call(TbPrinter *printer, const TbCell *samples) {
    const TbNode *node = samples->node;
    const TbDomain *domain = node->domain;
    const char *array = tb_buffer_name(printer, samples->buffer), *row = "row";
    if (samples->buffer && samples->buffer->node == node) return tb_format("%s[row]", array);
    int run = domain->rows / domain->splits;
    if (domain->parts)
        row = tb_format("(row / %d * %d + loops.index[%d]) * %d + row %% %d", run, domain->parts->count,
                        domain->parts->depth, run, run);
    const char *key = tb_format("(uint64_t)%s, 0x%08xu, (uint64_t)%s", tb_integer_name(printer, tb_arg(node, 0)),
                                node->stream, tb_integer_name(printer, tb_arg(node, 1)));
    return tb_format("tb_sample({%s}, %s, %s)",
                     tb_sampler_text(node, array, key, tb_integer_name(printer, tb_arg(node, 2))), row,
                     tb_sample_fact_text(node));
}

static void emit_draws(TbPrinter *printer, const TbFragmentKernel *kernel) {
    bool any = false;
    TB_EACH(cell, kernel->cells) {
        if (cell->kind != TB_CELL_SAMPLES || !cell->first) continue;
        if (!any) tb_line(printer, "if (nth %% %d == 0) {", kernel->sampled_tiles);
        if (!any) declare_integers(printer);
        tb_line(printer, "tb_draw<Block, %d>(%s, tile_at, index, first + tiles, [=](int row) { return %s; });",
                kernel->sampled_tiles, tb_cell_name(printer, cell), sampler_call(printer, cell));
        any = true;
    }
    if (any) tb_line(printer, "tb_barrier();");
    if (any) tb_line(printer, "}");
}

static void emit_passes(TbPrinter *printer, TbScope scope) {
    TB_EACH(pass, printer->kernel->fragments->passes)
        if (pass->scope == scope) emit_pass(printer, pass);
}

static void fetch_columns(TbPrinter *printer) {
    const TbFragmentKernel *kernel = printer->kernel->fragments;
    TB_EACH(cell, kernel->cells) {
        const TbOperation *first = NULL;
        TB_EACH(pass, kernel->passes)
            TB_EACH(stream, pass->operations)
                if (!first && stream->kind == TB_DO_STREAM && stream->latest && stream->from[1] == cell) first = stream;
        if (first) tb_line(printer, "%s.fetch_weights();", tb_stream_text(printer, first, "{tile, 0}"));
    }
}

void tb_emit_fragments(TbPrinter *printer, void (*open_tiles)(TbPrinter *, const TbKernelPlan *)) {
    const TbKernelPlan *kernel = printer->kernel;
    if (kernel->slice_width)
        tb_line(
            printer,
            "const int row_task = task / %d; /* whose tasks are neighbours, so the cache serves all but the first */",
            kernel->across);
    declare_block(printer, kernel);
    tb_line(printer, "const TbTile tile = tile_at(0);");
    TB_EACH(cell, kernel->fragments->cells)
        if (cell->kind == TB_CELL_WEIGHTS && cell->first && cell->home == TB_IN_SHARED)
            tb_line(printer, "tb_fetch_weights<Block, %zu>(%s, %s);", cell->bytes, tb_cell_name(printer, cell),
                    tb_buffer_name(printer, cell->buffer));
    fetch_columns(printer);
    emit_passes(printer, TB_BEFORE_TILES);
    tb_line(printer, "tb_await_operands();");
    tb_line(printer, "tb_barrier();");
    open_tiles(printer, kernel);
    tb_line(printer, "const TbTile tile = tile_at(index);");
    emit_draws(printer, kernel->fragments);
    emit_passes(printer, TB_FOR_EACH_TILE);
    tb_line(printer, "}");
    emit_passes(printer, TB_AFTER_TILES);
}
