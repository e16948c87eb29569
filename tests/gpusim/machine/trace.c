/* Writes GPUSIM_TRACE's files. KERNEL.jsonl has a line for the launch and one for each block that ran, and KERNEL.paths
 * has those blocks' warps' paths, one after another, as 32-bit words. */
#include "trace.h"

#include "driver/driver.h"
#include "ops.h"
#include "traffic.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The L1 cache is what shared memory leaves of their common store, which exceeds the most shared memory by this. */
enum { LEAST_CACHE_KIB = 28, CACHE_LINE_SHIFT = 7, VISITS = 65521 };

/* What one block's runs of one instruction came to. */
typedef struct {
    uint64_t shared_wavefronts;
    uint64_t cache_lines, sectors, missed_sectors; /* of global memory; a write counts as a miss of L1 */
    uint64_t fetched_sectors; /* that it is the first to ask L2 for, so the misses that no prefetch came before */
    uint64_t low, high;       /* the global addresses that it stayed between */
    bool writes;
} Cost;

/* A warp's use of a sector, `progress` sectors after the barrier that began `phase`. */
typedef struct {
    uint64_t sector;
    uint32_t phase, progress;
} Visit;

/* Who prefetched a cache line, and when. */
typedef struct {
    uint64_t line;
    uint32_t phase, first_thread;
} Prefetch;

struct Trace {
    const Module *module;
    FILE *records, *paths;
    LIST(uint32_t) steps[MAX_WARPS];
    Cost *costs;     /* by instruction */
    uint64_t *cache; /* direct-mapped sectors, empty as a block starts */
    size_t cache_sectors;
    Visit *visits; /* also direct-mapped, as is the next */
    Prefetch *prefetches;
    uint32_t first_phase; /* of the block */
    uint32_t phase, progress[MAX_WARPS];
};

static FILE *create(const char *name, const char *extension) {
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s.%s", sim_settings.trace, name, extension);
    FILE *file = fopen(path, "w");
    if (!file) sim_say("GPUSIM_TRACE: cannot write %s: %s", path, strerror(errno));
    return file;
}

char *sim_trace_keep(const char *text) { return *sim_settings.trace ? strdup(text) : NULL; }

static void write_module(const char *kernel, const char *text) {
    FILE *file = text ? create(kernel, "ptx") : NULL;
    if (!file) return;
    (void)fputs(text, file);
    (void)fclose(file);
}

static void describe_launch(const Trace *trace, const Launch *launch) {
    static uint32_t serial;
    (void)fprintf(trace->records,
                  "{\"serial\": %u, \"blocks\": %" PRIu64 ", \"threads\": %u, \"shared_bytes\": %u, \"stretches\": [0",
                  ++serial, (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2],
                  launch->block[0] * launch->block[1] * launch->block[2],
                  launch->kernel->static_shared + launch->dynamic_shared);
    const Instr *code = trace->module->code.items;
    for (const Instr *instr = code; instr < code + trace->module->code.count; instr++)
        if (sim_starts_stretch(code, instr)) (void)fprintf(trace->records, ",%u", instr->line);
    (void)fputs("]}\n", trace->records);
}

Trace *sim_trace_open(const Launch *launch) {
    if (!*sim_settings.trace) return NULL;
    Trace *trace = sim_allocate(sizeof *trace);
    trace->module = launch->kernel->module;
    trace->records = create(launch->kernel->name, "jsonl");
    trace->paths = trace->records ? create(launch->kernel->name, "paths") : NULL;
    if (!trace->paths) {
        sim_trace_close(trace);
        return NULL;
    }
    size_t store = (size_t)(sim_settings.architecture->processor_shared_kib + LEAST_CACHE_KIB) * 1024;
    trace->cache_sectors = (store - launch->kernel->static_shared - launch->dynamic_shared) / SECTOR_BYTES | 1;
    trace->cache = sim_allocate(trace->cache_sectors * sizeof *trace->cache);
    trace->visits = sim_allocate(VISITS * sizeof *trace->visits);
    trace->prefetches = sim_allocate(VISITS * sizeof *trace->prefetches);
    trace->costs = sim_allocate(trace->module->code.count * sizeof *trace->costs);
    write_module(launch->kernel->name, trace->module->text);
    describe_launch(trace, launch);
    return trace;
}

static void begin_phase(Trace *trace) {
    trace->phase++;
    memset(trace->progress, 0, sizeof trace->progress);
}

void sim_trace_begin_block(Trace *trace) {
    begin_phase(trace);
    trace->first_phase = trace->phase;
    memset(trace->cache, 0, trace->cache_sectors * sizeof *trace->cache);
    for (int warp = 0; warp < MAX_WARPS; warp++) trace->steps[warp].count = 0;
}

void sim_trace_step(Trace *trace, const Warp *warp, uint32_t line) {
    *PUSH(trace->steps[warp->first_thread / LANES]) = line;
    if (line == TRACE_BARRIER && warp->first_thread == 0) begin_phase(trace);
}

/* Notes a use of a sector, and says whether L1 held it. Warps run in turn here but side by side on a card, so it also
 * holds what another used at about the same distance from the last barrier. */
static bool is_cached(Trace *trace, const Warp *warp, uint64_t sector) {
    uint32_t progress = trace->progress[warp->first_thread / LANES]++;
    uint64_t *slot = &trace->cache[sector % trace->cache_sectors];
    Visit *visit = &trace->visits[sector % VISITS];
    size_t distance = progress > visit->progress ? progress - visit->progress : visit->progress - progress;
    bool alongside = visit->sector == sector && visit->phase == trace->phase &&
                     distance * warp->block->warp_count < trace->cache_sectors;
    bool cached = *slot == sector || alongside;
    *slot = sector;
    *visit = (Visit){sector, trace->phase, progress};
    return cached;
}

static void cover(Cost *cost, uint64_t address, uint64_t size) {
    if (!cost->high || address < cost->low) cost->low = address;
    if (address + size > cost->high) cost->high = address + size;
}

/* The block's prefetch of the line that holds an address, or null. */
static const Prefetch *prefetch_of(const Trace *trace, uint64_t address) {
    const Prefetch *prefetch = &trace->prefetches[(address >> CACHE_LINE_SHIFT) % VISITS];
    return prefetch->line == address >> CACHE_LINE_SHIFT && prefetch->phase >= trace->first_phase ? prefetch : NULL;
}

/* It changes no result, and an address outside any allocation is no fault. */
void sim_op_prefetch(Warp *warp, const Instr *instr) {
    Trace *trace = warp->block->trace;
    if (!trace || instr->space > SPACE_GLOBAL) return;
    Cost *cost = &trace->costs[instr - trace->module->code.items];
    const uint32_t *low = lanes_of(warp, instr->operand[OPERAND_ADDRESS]);
    const uint32_t *high = lanes_of(warp, instr->operand[OPERAND_ADDRESS + 1]);
    EACH_LANE_IN(lane, warp->mask) {
        uint64_t address = ((uint64_t)high[lane] << 32 | low[lane]) + (uint64_t)(int64_t)instr->offset;
        if (!sim_region_holding(address, 1) || prefetch_of(trace, address)) continue;
        uint64_t line = address >> CACHE_LINE_SHIFT;
        trace->prefetches[line % VISITS] = (Prefetch){line, trace->phase, warp->first_thread};
        cover(cost, line << CACHE_LINE_SHIFT, 1 << CACHE_LINE_SHIFT);
        cost->cache_lines++;
        cost->fetched_sectors += (1 << CACHE_LINE_SHIFT) / SECTOR_BYTES;
    }
}

/* Another warp's prefetch counts only from before a barrier. */
static bool was_prefetched(const Trace *trace, const Warp *warp, uint64_t sector) {
    const Prefetch *prefetch = prefetch_of(trace, sector * SECTOR_BYTES);
    return prefetch && (prefetch->phase < trace->phase || prefetch->first_thread == warp->first_thread);
}

void sim_trace_access(const Warp *warp, const Instr *instr, const Access *access, AccessKind kind,
                      uint32_t wavefronts) {
    Trace *trace = warp->block->trace;
    Cost *cost = &trace->costs[instr - trace->module->code.items];
    cost->shared_wavefronts += wavefronts;
    if (access->space != SPACE_GLOBAL) return;
    cost->writes = kind == ACCESS_WRITE || kind == ACCESS_ATOMIC;
    bool bypasses = cost->writes || (instr->flags & FLAG_STRONG);
    cost->cache_lines += (uint64_t)__builtin_popcount(sim_distinct_lanes(access, access->mask, CACHE_LINE_SHIFT));
    EACH_LANE_IN(lane, sim_distinct_lanes(access, access->mask, 5)) {
        uint64_t sector = (access->region->address + access->base + access->offset[lane]) / SECTOR_BYTES;
        cover(cost, sector * SECTOR_BYTES, SECTOR_BYTES);
        cost->sectors++;
        bool cached = instr->run != sim_op_async_copy && is_cached(trace, warp, sector);
        if (cached && !bypasses) continue;
        cost->missed_sectors++;
        cost->fetched_sectors += cost->writes || !was_prefetched(trace, warp, sector);
    }
}

static void write_costs(const Trace *trace) {
    const char *comma = "";
    for (uint32_t index = 0; index < trace->module->code.count; index++) {
        Cost *cost = &trace->costs[index];
        if (!cost->shared_wavefronts && !cost->cache_lines) continue;
        (void)fprintf(trace->records,
                      "%s[%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%d]",
                      comma, trace->module->code.items[index].line, cost->shared_wavefronts, cost->cache_lines,
                      cost->sectors, cost->missed_sectors, cost->fetched_sectors, cost->low, cost->high, cost->writes);
        *cost = (Cost){0};
        comma = ",";
    }
}

void sim_trace_end_block(Trace *trace, const Block *block, uint64_t number, uint64_t instructions, uint64_t mma) {
    (void)fprintf(trace->records,
                  "{\"number\": %" PRIu64 ", \"instructions\": %" PRIu64 ", \"mma\": %" PRIu64 ", \"steps\": [", number,
                  instructions, mma);
    for (uint32_t warp = 0; warp < block->warp_count; warp++) {
        (void)fprintf(trace->records, "%s%u", warp ? "," : "", trace->steps[warp].count);
        (void)fwrite(trace->steps[warp].items, sizeof(uint32_t), trace->steps[warp].count, trace->paths);
    }
    (void)fputs("], \"accesses\": [", trace->records);
    write_costs(trace);
    (void)fputs("]}\n", trace->records);
}

void sim_trace_close(Trace *trace) {
    if (!trace) return;
    bool failed = trace->records && fclose(trace->records) != 0;
    if ((trace->paths && fclose(trace->paths) != 0) || failed) sim_say("GPUSIM_TRACE: %s", strerror(errno));
    for (int warp = 0; warp < MAX_WARPS; warp++) free(trace->steps[warp].items);
    free(trace->costs);
    free(trace->cache);
    free(trace->visits);
    free(trace->prefetches);
    free(trace);
}
