/* Two analyses of a function's control flow: the order in which diverged lanes should run, and which registers can
 * share a slot. NVRTC's PTX names thousands of registers, and packing them keeps a warp's in the cache. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

typedef struct {
    uint32_t first, last; /* instructions */
    uint32_t rank;
    uint32_t latch_rank; /* of a loop's header: a rank just after the whole loop */
    uint32_t visit, low_link;
    bool on_stack;
} Node;

typedef struct {
    Module *module;
    Function *function;
    LIST(Node) nodes;
    uint32_t *node_at; /* by instruction, from the function's entry */
    uint32_t *stack;
    uint32_t stack_size, visits, next_rank;
} Graph;

static bool ends_block(const Instr *instr) {
    return instr->control != CONTROL_NONE && instr->control <= CONTROL_RETURN;
}

static Edge *edges_of(const Graph *graph, uint32_t node, uint32_t *count) {
    const Instr *last = &graph->module->code.items[graph->nodes.items[node].last];
    *count = last->count;
    return last->count ? &graph->module->edges.items[last->first] : NULL;
}

static uint32_t target_of(const Graph *graph, const Edge *edge) {
    return graph->node_at[edge->target - graph->function->entry];
}

/* ---- Ranks: a topological order in which each loop is one unbroken stretch ---- */

static void rank_from(Graph *graph, uint32_t index);

static void rank_successors(Graph *graph, uint32_t index) {
    Node *node = &graph->nodes.items[index];
    uint32_t count;
    const Edge *edges = edges_of(graph, index, &count);
    for (uint32_t edge = 0; edge < count; edge++) {
        uint32_t target = target_of(graph, &edges[edge]);
        const Node *next = &graph->nodes.items[target];
        if (!next->visit) rank_from(graph, target);
        if (next->on_stack && next->low_link < node->low_link) node->low_link = next->low_link;
    }
}

/* Tarjan's search finds components last to first, so ranks count down. A loop's body is searched again without its
 * header, which uncovers the loops inside it. */
static void rank_from(Graph *graph, uint32_t index) {
    Node *node = &graph->nodes.items[index];
    node->visit = node->low_link = ++graph->visits;
    node->on_stack = true;
    graph->stack[graph->stack_size++] = index;
    rank_successors(graph, index);
    if (node->low_link != node->visit) return;
    for (uint32_t member; (member = graph->stack[--graph->stack_size]) != index;) {
        graph->nodes.items[member].on_stack = false;
        graph->nodes.items[member].visit = 0;
    }
    node->on_stack = false;
    node->latch_rank = graph->next_rank--;
    rank_successors(graph, index);
    node->rank = graph->next_rank--;
}

/* A back edge ranks after its loop's body, so that lanes start each iteration together. */
static void rank_edges(Graph *graph) {
    graph->stack = sim_allocate(graph->nodes.count * sizeof *graph->stack);
    graph->next_rank = 2 * graph->nodes.count;
    rank_from(graph, 0);
    for (uint32_t index = 0; index < graph->nodes.count; index++) {
        uint32_t count;
        Edge *edges = edges_of(graph, index, &count);
        for (uint32_t edge = 0; edge < count; edge++) {
            const Node *next = &graph->nodes.items[target_of(graph, &edges[edge])];
            edges[edge].rank = next->rank > graph->nodes.items[index].rank ? next->rank : next->latch_rank;
        }
    }
    free(graph->stack);
}

/* ---- Registers ---- */

typedef struct {
    uint32_t start, end; /* instructions */
    uint32_t home;       /* the block that last wrote it, while scanning */
    uint32_t bit;        /* its place in the liveness sets, or NONE if it never outlives a block */
    uint32_t slot;
    uint32_t next_starting, next_ending;
} Range;

static Range *range_of(Range *ranges, Operand operand) {
    return operand % BANKS == BANK_FRAME ? &ranges[operand / SLOT_BYTES] : NULL;
}

static void cover(Range *range, uint32_t position) {
    if (position < range->start) range->start = position;
    if (position > range->end) range->end = position;
}

/* Covers every mention, and numbers the registers that some block reads before writing. Returns their count. */
static uint32_t scan_mentions(const Graph *graph, Range *ranges) {
    uint32_t bits = 0;
    for (uint32_t position = graph->function->entry; position < graph->function->end; position++) {
        const Instr *instr = &graph->module->code.items[position];
        uint32_t node = graph->node_at[position - graph->function->entry];
        for (int index = OPERANDS - 1; index >= 0; index--) {
            Range *range = range_of(ranges, instr->operand[index]);
            if (!range) continue;
            cover(range, position);
            if (index < instr->results)
                range->home = node;
            else if (range->home != node && range->bit == NONE)
                range->bit = bits++;
        }
    }
    return bits;
}

typedef struct {
    size_t words;
    uint64_t *entering, *leaving, *written; /* [node][word] */
} Liveness;

static void seed_liveness(const Graph *graph, Range *ranges, const Liveness *live) {
    for (uint32_t position = graph->function->end; position-- > graph->function->entry;) {
        const Instr *instr = &graph->module->code.items[position];
        size_t row = graph->node_at[position - graph->function->entry] * live->words;
        for (int index = 0; index < OPERANDS; index++) {
            const Range *range = range_of(ranges, instr->operand[index]);
            if (!range || range->bit == NONE) continue;
            size_t word = row + range->bit / 64;
            uint64_t bit = 1ULL << range->bit % 64;
            if (index < instr->results) {
                live->written[word] |= bit;
                live->entering[word] &= ~bit;
            } else {
                live->entering[word] |= bit;
            }
        }
    }
}

static bool spread_liveness(const Graph *graph, const Liveness *live) {
    bool changed = false;
    for (uint32_t node = graph->nodes.count; node-- > 0;) {
        uint32_t count;
        const Edge *edges = edges_of(graph, node, &count);
        size_t row = node * live->words;
        for (uint32_t edge = 0; edge < count; edge++) {
            const uint64_t *wanted = &live->entering[target_of(graph, &edges[edge]) * live->words];
            for (size_t word = 0; word < live->words; word++) {
                uint64_t fresh = wanted[word] & ~live->leaving[row + word];
                live->leaving[row + word] |= fresh;
                live->entering[row + word] |= fresh & ~live->written[row + word];
                changed |= fresh != 0;
            }
        }
    }
    return changed;
}

static void cover_live_blocks(const Graph *graph, Range *ranges, uint32_t registers, uint32_t bits) {
    size_t words = bits / 64 + 1;
    size_t cells = words * graph->nodes.count;
    uint64_t *sets = sim_allocate(3 * cells * sizeof *sets);
    Liveness live = {words, sets, sets + cells, sets + 2 * cells};
    seed_liveness(graph, ranges, &live);
    while (spread_liveness(graph, &live)) continue;
    for (Range *range = ranges; range < ranges + registers; range++) {
        if (range->bit == NONE) continue;
        for (uint32_t node = 0; node < graph->nodes.count; node++) {
            size_t word = node * words + range->bit / 64;
            if (live.entering[word] >> range->bit % 64 & 1) cover(range, graph->nodes.items[node].first);
            if (live.leaving[word] >> range->bit % 64 & 1) cover(range, graph->nodes.items[node].last);
        }
    }
    free(sets);
}

/* A linear scan. The slot freed last is taken first, while it is still in the cache. */
static void assign_slots(const Graph *graph, Range *ranges, uint32_t registers) {
    Function *function = graph->function;
    size_t length = function->end - function->entry;
    uint32_t *starting = memset(sim_allocate(2 * length * sizeof *starting), 0xFF, 2 * length * sizeof *starting);
    uint32_t *ending = starting + length;
    for (uint32_t index = 0; index < registers; index++) {
        Range *range = &ranges[index];
        if (range->start == NONE) continue;
        range->next_starting = starting[range->start - function->entry];
        range->next_ending = ending[range->end - function->entry];
        starting[range->start - function->entry] = ending[range->end - function->entry] = index;
    }
    LIST(uint32_t) spare = {0};
    for (size_t position = 0; position < length; position++) {
        for (uint32_t index = starting[position]; index != NONE; index = ranges[index].next_starting)
            ranges[index].slot = spare.count ? spare.items[--spare.count] : function->slots++;
        for (uint32_t index = ending[position]; index != NONE; index = ranges[index].next_ending)
            *PUSH(spare) = ranges[index].slot;
        Instr *instr = &graph->module->code.items[function->entry + position];
        for (int index = 0; index < OPERANDS; index++) {
            const Range *range = range_of(ranges, instr->operand[index]);
            if (range) instr->operand[index] = OPERAND(BANK_FRAME, range->slot);
        }
    }
    free(spare.items);
    free(starting);
}

void sim_analyse_function(Module *module, Function *function, uint32_t registers) {
    Graph graph = {.module = module, .function = function};
    graph.node_at = sim_allocate((function->end - function->entry) * sizeof *graph.node_at);
    Instr *code = module->code.items;
    uint32_t run_start = function->entry;
    PUSH(graph.nodes)->first = function->entry;
    for (uint32_t position = function->entry; position < function->end; position++) {
        graph.nodes.items[graph.nodes.count - 1].last = position;
        graph.node_at[position - function->entry] = graph.nodes.count - 1;
        if (ends_block(&code[position]) && position + 1 < function->end) PUSH(graph.nodes)->first = position + 1;
        if (position != run_start) {
            code[run_start].weight += code[position].weight;
            code[position].weight = 0;
        }
        if (code[position].control) run_start = position + 1;
    }
    rank_edges(&graph);

    Range *ranges = sim_allocate(registers * sizeof *ranges);
    for (uint32_t index = 0; index < registers; index++) ranges[index] = (Range){NONE, 0, NONE, NONE, 0, NONE, NONE};
    cover_live_blocks(&graph, ranges, registers, scan_mentions(&graph, ranges));
    assign_slots(&graph, ranges, registers);
    free(ranges);
    free(graph.nodes.items);
    free(graph.node_at);
}
