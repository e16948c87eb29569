/* The program around the nodes: its entries, blocks, loops and phases. */
#include "ir.h"

enum { MOST_TRIPS = 1 << 20, MOST_BLOCKS = 10000 };

static void begin_block(TbGraph *graph, TbEntry entry, TbLoop *loop) {
    tb_settle_index_checks(graph);
    if (graph->blocks.count == MOST_BLOCKS)
        tb_fail(graph->location, "the spec unrolls to more than %d rollouts, loops and phases", MOST_BLOCKS / 2);
    graph->block = TB_MAKE(TbBlock, .id = graph->blocks.count, .entry = entry, .loop = loop);
    TB_PUSH(graph->blocks, graph->block);
}

void tb_entry_begin(TbGraph *graph, TbEntry entry) {
    graph->draw_scope = tb_entry_name(entry);
    begin_block(graph, entry, NULL);
}

/* A second rollout in one block would read what the first stored, so each begins a block of its own. */
void tb_block_cut(TbGraph *graph) { begin_block(graph, graph->block->entry, graph->block->loop); }

static void expect_loop(const TbGraph *graph, const TbLoop *loop) {
    if (graph->block->loop != loop)
        tb_fail(graph->block->loop->location,
                "this loop is traced once and always runs to its end, so `break`, `goto` and `return` cannot leave it");
}

/* Each entry that repeats counts its calls, and its random draws follow that count. */
void tb_entry_end(TbGraph *graph) {
    TB_EACH(node, graph->nodes) tb_check_chain(node);
    expect_loop(graph, NULL);
    tb_settle_dumps(graph, true);
    tb_settle_index_checks(graph);
    TbEntry entry = graph->block->entry;
    TbVar *counter = entry == TB_ENTRY_TRAIN ? graph->iteration : graph->round;
    if (entry == TB_ENTRY_EVALUATE_START) tb_store(graph, counter, tb_integer(graph, 0));
    if (entry == TB_ENTRY_TRAIN || entry == TB_ENTRY_EVALUATE)
        tb_store(graph, counter, TB_MAP(graph, ADD, tb_load(graph, counter, NULL), tb_integer(graph, 1)));
    graph->block = NULL;
}

TbNode *tb_loop_begin(TbGraph *graph, int count) {
    if (!graph->block) tb_fail(graph->location, "a traced loop can run only inside `train`");
    TbLoop *parent = graph->block->loop, *loop = TB_MAKE(TbLoop, count, parent ? parent->depth + 1 : 0,
                                                         .parent = parent, .location = graph->location, .open = true);
    if (loop->depth == TB_LOOP_DEPTH)
        tb_fail(graph->location, "traced loops and conditions nest at most %d deep", TB_LOOP_DEPTH);
    if (tb_trip_count(loop) > MOST_TRIPS)
        tb_fail(graph->location, "this loop would run %lld times an iteration, and the limit is %d",
                (long long)tb_trip_count(loop), MOST_TRIPS);
    begin_block(graph, graph->block->entry, loop);
    return tb_loop_index(graph, loop);
}

TbNode *tb_phase_begin(TbGraph *graph, int every) {
    if (graph->block && graph->block->loop)
        tb_fail(graph->location, "a phase cannot begin inside the loop or phase of %s",
                tb_line_text(graph->block->loop->location));
    TbNode *index = tb_loop_begin(graph, 1);
    index->loop->every = every;
    return index;
}

TbNode *tb_conditional_begin(TbGraph *graph, TbNode *condition) {
    TbVar *var = tb_temporary(graph, TB_SCALAR);
    var->name = tb_format("condition#%d", var->id);
    tb_store(graph, var, condition);
    /* It is counted outside, where that needs no kernel of its own. */
    TbVar *runs = tb_readback_var(graph, tb_format("runs#%d", var->id), TB_ROLE_METRIC, 0);
    TbNode *holds =
        TB_MAP(graph, WHERE, tb_load(graph, var, NULL), tb_const(graph, 1, TB_SCALAR), tb_const(graph, 0, TB_SCALAR));
    tb_store(graph, runs, TB_MAP(graph, ADD, tb_load(graph, runs, NULL), holds));
    TbNode *index = tb_loop_begin(graph, 1);
    index->loop->condition = var;
    index->loop->runs = runs;
    TB_PUSH(graph->conditionals, index->loop);
    return index;
}

void tb_loop_end(TbGraph *graph, TbLoop *loop) {
    expect_loop(graph, loop);
    tb_settle_dumps(graph, true);
    loop->open = false;
    begin_block(graph, graph->block->entry, loop->parent);
}

const TbLoop *tb_skippable(const TbLoop *loop) {
    while (loop && !loop->every && !loop->condition) loop = loop->parent;
    return loop;
}

TbLoopList tb_conditionals(const TbLoop *loop) {
    TbLoopList around = loop ? tb_conditionals(loop->parent) : (TbLoopList){0};
    if (loop && loop->condition) TB_PUSH(around, loop);
    return around;
}

const char *tb_loop_noun(const TbLoop *loop) { return loop->every ? "phase" : loop->condition ? "`when`" : "loop"; }
