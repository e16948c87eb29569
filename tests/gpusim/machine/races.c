/* The race and initialisation checks. A vectorised test passes the plainly ordered accesses, which are nearly all;
 * whatever it doubts is judged again a lane at a time. */
#include "races.h"

#include "ops.h"

#include <stdio.h>

/* ---- Time ---- */

static Stamp latest_time(const Block *block) {
    Stamp latest = block->barrier_time;
    for (uint32_t index = 0; index < block->warp_count; index++)
        if (block->warps[index]->now > latest) latest = block->warps[index]->now;
    return latest;
}

static void set_time(Block *block, Stamp time) {
    block->barrier_time = time;
    for (uint32_t index = 0; index < block->warp_count; index++)
        block->warps[index]->now = block->warps[index]->synced = time;
}

/* Between launches this loses nothing. Inside one, it can hide a race that spans this moment. */
static void restart_time(Block *block) {
    sim_forget_global_regions();
    sim_region_forget(block->shared);
    block->launch_time = block->start_time = STAMP_TICK;
    set_time(block, STAMP_TICK);
    for (uint32_t index = 0; index < MAX_WARPS; index++)
        if (block->warps[index]) memset(block->warps[index]->met, 0, sizeof block->warps[index]->met);
    block->fenced = (Release){.start = STAMP_TICK};
    block->releases.count = 0;
    *PUSH(block->releases) = block->fenced;
}

void sim_note_barrier(Block *block) {
    if (latest_time(block) >= STAMP_LAST) restart_time(block);
    set_time(block, latest_time(block) + STAMP_TICK);
}

void sim_note_launch(Block *block) {
    if (block->barrier_time >= STAMP_LAST / 2) restart_time(block);
    set_time(block, block->barrier_time + STAMP_TICK);
    block->launch_time = block->barrier_time;
    block->releases.count = 0;
}

void sim_note_block(Block *block) {
    block->start_time = block->barrier_time;
    block->fenced = (Release){.start = block->start_time};
    *PUSH(block->releases) = block->fenced;
    block->acquired_count = 0;
    size_t bytes = round_up((uint32_t)block->shared->size, 4);
    memset(block->shared->words.written, 0, bytes);
    memset(block->shared->words.read, 0, bytes);
}

static void tick(Warp *warp) {
    if (warp->now >= STAMP_LAST) restart_time(warp->block);
    warp->now += STAMP_TICK;
}

void sim_op_sync_warp(Warp *warp, const Instr *instr) {
    const uint32_t *members = lanes_of(warp, instr->operand[OPERAND_MEMBERS]);
    tick(warp);
    if (!(warp->alive & ~members[__builtin_ctz(warp->mask)])) {
        warp->synced = warp->now;
        return;
    }
    EACH_LANE_IN(lane, warp->mask) {
        EACH_LANE(other) warp->met[lane][other] = members[lane] >> other & 1 ? warp->now : warp->met[lane][other];
    }
}

/* ---- Order between blocks ---- */

void sim_op_fence(Warp *warp, const Instr *instr) {
    (void)instr;
    tick(warp);
    warp->block->fenced.all = warp->block->barrier_time;
    warp->block->fenced.warp[warp->first_thread / LANES] = warp->now;
}

static bool has_flag(const uint64_t *flags, uint32_t count, uint64_t address) {
    for (uint32_t index = 0; index < count && index < MAX_FLAGS; index++)
        if (flags[index] == address) return true;
    return false;
}

void sim_note_acquire(Block *block, uint64_t address) {
    if (!has_flag(block->acquired, block->acquired_count, address))
        block->acquired[block->acquired_count++ % MAX_FLAGS] = address;
}

void sim_note_release(Block *block, uint64_t address) {
    Release *fenced = &block->fenced;
    if (!fenced->all) return;
    if (!has_flag(fenced->flags, fenced->flag_count, address))
        fenced->flags[fenced->flag_count++ % MAX_FLAGS] = address;
    block->releases.items[block->releases.count - 1] = *fenced;
}

/* Which block of this launch made an access. */
static uint32_t block_of(const Block *block, Stamp stamp) {
    uint32_t low = 0;
    for (uint32_t high = block->releases.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (block->releases.items[middle].start <= stamp)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static bool was_handed_over(const Block *block, Stamp stamp) {
    const Release *release = &block->releases.items[block_of(block, stamp)];
    if (stamp >= release->all && stamp >= release->warp[(stamp & STAMP_THREAD) / LANES]) return false;
    for (uint32_t index = 0; index < block->acquired_count && index < MAX_FLAGS; index++)
        if (has_flag(release->flags, release->flag_count, block->acquired[index])) return true;
    return false;
}

/* ---- The rules, without branches ---- */

typedef struct {
    Stamp launch, start, barrier, synced, now;
    uint32_t first_thread;
} Clock;

ALWAYS_INLINE Clock clock_of(const Warp *warp) {
    const Block *block = warp->block;
    return (Clock){block->launch_time, block->start_time, block->barrier_time,
                   warp->synced,       warp->now,         warp->first_thread};
}

ALWAYS_INLINE uint32_t same_warp(Stamp stamp, uint32_t thread) {
    return truth(((stamp ^ thread) & (STAMP_MANY_WARPS | STAMP_WARP)) == 0);
}

/* All ones if the access is plainly before whatever `thread` does now. */
ALWAYS_INLINE uint32_t ordered(Clock clock, Stamp stamp, uint32_t thread) {
    uint32_t in_block = truth(stamp < clock.barrier) | truth(stamp % STAMP_TICK == thread) |
                        (same_warp(stamp, thread) & truth(stamp < clock.synced));
    return truth(stamp < clock.launch) | (truth(stamp >= clock.start) & in_block);
}

/* One stamp has to stand for all the readers that a later write could race with. */
ALWAYS_INLINE Stamp add_reader(Clock clock, Stamp readers, uint32_t thread) {
    Stamp self = clock.now | thread;
    Stamp crowd = blend(same_warp(readers, thread), self | STAMP_MANY_LANES, readers | STAMP_MANY_WARPS);
    return blend(ordered(clock, readers, thread), self, blend(truth(readers < clock.start), readers, crowd));
}

/* ---- A lane at a time ---- */

typedef struct {
    Warp *warp;
    const Instr *instr;
    const Access *access;
    Clock clock;
    uint32_t lane;
    AccessKind kind;
    bool same_value; /* a write that changes nothing */
} Visit;

static _Noreturn void report(const Visit *visit, size_t offset, const char *problem, const char *detail) {
    static const char *const verbs[] = {"read", "read", "write", "atomic update"};
    const Access *access = visit->access;
    sim_fault(visit->warp, visit->instr, (int)visit->lane, FAULT_FAILED, "%s: %s of %s memory at offset %zu%s", problem,
              verbs[visit->kind], access->space == SPACE_SHARED ? "shared" : "global", offset, detail);
}

static void check_doubtful(const Visit *visit, size_t offset, Stamp stamp, bool was_write) {
    const Warp *warp = visit->warp;
    uint32_t thread = warp->first_thread + visit->lane;
    uint32_t other = stamp & STAMP_THREAD;
    const char *deed = was_write ? "wrote" : "read";
    char detail[160];
    if (stamp == STAMP_PENDING) report(visit, offset, "missing cp.async wait", ", where a copy is still in flight");
    bool strong = visit->kind == ACCESS_ATOMIC || visit->kind == ACCESS_STRONG_READ;
    if (was_write && strong && (stamp & STAMP_ATOMIC)) return;
    if (stamp < visit->clock.start) {
        if (was_handed_over(warp->block, stamp)) return;
        (void)snprintf(detail, sizeof detail, ", which thread %u of block %u %s in the same launch", other,
                       block_of(warp->block, stamp), deed);
        report(visit, offset, "race between blocks", detail);
    }
    if (was_write && (other == thread || visit->same_value)) return;
    bool one_warp = same_warp(stamp, thread);
    if (one_warp && stamp < warp->met[visit->lane][other % LANES]) return;
    if (!was_write && (stamp & (STAMP_MANY_LANES | STAMP_MANY_WARPS)))
        (void)snprintf(detail, sizeof detail, ", which several threads read with no %s since",
                       one_warp ? "__syncwarp" : "__syncthreads");
    else
        (void)snprintf(detail, sizeof detail, ", which thread %u %s with no %s since", other, deed,
                       one_warp ? "__syncwarp" : "__syncthreads");
    report(visit, offset, "race", detail);
}

ALWAYS_INLINE void visit_cell(const Visit *visit, const Shadow *shadow, size_t cell, size_t offset) {
    uint32_t thread = visit->warp->first_thread + visit->lane;
    Stamp written = shadow->written[cell];
    bool stores = visit->kind == ACCESS_WRITE || (visit->kind == ACCESS_ATOMIC && !visit->instr->inner);
    if (written == STAMP_NEVER && !stores) report(visit, offset, "uninitialised memory", ", which nothing has written");
    if (!ordered(visit->clock, written, thread)) check_doubtful(visit, offset, written, true);
    if (visit->kind == ACCESS_READ) shadow->read[cell] = add_reader(visit->clock, shadow->read[cell], thread);
    if (visit->kind < ACCESS_WRITE) return;
    if (!ordered(visit->clock, shadow->read[cell], thread)) check_doubtful(visit, offset, shadow->read[cell], false);
    shadow->written[cell] = visit->clock.now | thread | (visit->kind == ACCESS_ATOMIC ? STAMP_ATOMIC : 0);
}

static Stamp earlier(Stamp left, Stamp right) { return left < right ? left : right; }
static Stamp later(Stamp left, Stamp right) { return left > right ? left : right; }

/* The latest of four stamps if it can stand for them all, in this block's eyes and any other's; else STAMP_SPLIT. */
ALWAYS_INLINE Stamp merged(Clock clock, const Stamp *stamps, Stamp oldest_allowed) {
    Stamp least = earlier(earlier(stamps[0], stamps[1]), earlier(stamps[2], stamps[3]));
    Stamp most = later(later(stamps[0], stamps[1]), later(stamps[2], stamps[3]));
    bool alike = (least == most) | ((most < clock.launch) & (least >= oldest_allowed)) |
                 ((least >= clock.start) & (most < clock.barrier));
    if (alike) return most;
    /* A warp's own tile, which it has synchronised: another warp would race with any of the four. */
    uint32_t own_warp = ~0U;
    for (int byte = 0; byte < 4; byte++) own_warp &= same_warp(stamps[byte], clock.first_thread);
    return own_warp && least >= clock.start && most < clock.synced ? most : STAMP_SPLIT;
}

/* Joins the stamps of a split word again, if it can. */
ALWAYS_INLINE void try_merge(Clock clock, const Region *region, size_t word) {
    if (region->words.written[word] != STAMP_SPLIT) return;
    Stamp read = merged(clock, &region->bytes.read[4 * word], STAMP_NEVER);
    if (read == STAMP_SPLIT) return; /* which is no time, and would outlast an upload that joins the word */
    region->words.read[word] = read;
    region->words.written[word] = merged(clock, &region->bytes.written[4 * word], STAMP_ANCIENT);
}

static void visit_lane(const Visit *visit) {
    const Access *access = visit->access;
    const Region *region = access->region;
    size_t start = access->base + access->offset[visit->lane];
    for (uint32_t done = 0; done < access->size; done += 4) {
        size_t word = (start + done) / 4;
        uint32_t length = access->size - done < 4 ? access->size - done : 4;
        uint32_t used = (visit->instr->used_bytes >> done) & ((1U << length) - 1);
        if (used == 15) try_merge(visit->clock, region, word);
        if (used == 15 && region->words.written[word] != STAMP_SPLIT) {
            visit_cell(visit, &region->words, word, start + done);
            continue;
        }
        sim_split_word(region, word);
        EACH_LANE_IN(byte, used) visit_cell(visit, &region->bytes, start + done + byte, start + done + byte);
    }
}

void sim_check_lane(Warp *warp, const Instr *instr, const Access *access, uint32_t lane, AccessKind kind) {
    if (sim_unchecked) return;
    visit_lane(&(Visit){warp, instr, access, clock_of(warp), lane, kind, false});
}

/* ---- A warp at a time ---- */

enum { MAX_CELLS = 4 };

/* The `cells` stamps of each lane, one lane after another. */
ALWAYS_INLINE const Stamp *gather(const Access *access, const Stamp *stamps, size_t unit, size_t cells, Stamp *buffer) {
    if (access->contiguous) return stamps + access->offset[0] / unit;
    EACH_LANE(lane) {
        const uint8_t *first = (const uint8_t *)stamps + access->offset[lane] * (sizeof(Stamp) / unit);
        memcpy(buffer + cells * (size_t)lane, first, cells * sizeof(Stamp));
    }
    return buffer;
}

typedef struct {
    Stamp least, most;
} Extent;

ALWAYS_INLINE Extent extent_of(const Stamp *stamps, size_t count) {
    Extent extent = {STAMP_SPLIT, STAMP_NEVER};
    for (size_t cell = 0; cell < count; cell++) {
        extent.least = earlier(extent.least, stamps[cell]);
        extent.most = later(extent.most, stamps[cell]);
    }
    return extent;
}

/* Whether a launch or a barrier has put them all behind every thread. Shared memory holds no other block's stamps. */
ALWAYS_INLINE bool all_settled(Clock clock, const Access *access, Extent extent) {
    return extent.most < clock.launch ||
           (extent.most < clock.barrier && (access->space == SPACE_SHARED || extent.least >= clock.start));
}

ALWAYS_INLINE bool all_ordered(const Warp *warp, const Access *access, const Stamp *stamps, uint32_t cells) {
    Clock clock = clock_of(warp);
    uint32_t doubt = 0;
    for (uint32_t cell = 0; cell < LANES * cells; cell++)
        doubt |= ~ordered(clock, stamps[cell], warp->first_thread + cell / cells) & (access->mask >> (cell / cells));
    return !(doubt & 1);
}

/* Stores each lane's fresh stamps. One that has changed since it was gathered shows that two lanes share an address:
 * readers become a crowd, and writers are returned to be judged. */
ALWAYS_INLINE uint32_t scatter(const Access *access, Stamp *target, const Stamp *before, const Stamp *fresh,
                               bool writes, size_t unit, size_t cells) {
    if (access->contiguous) {
        memcpy(target + access->offset[0] / unit, fresh, LANES * cells * sizeof(Stamp));
        return 0;
    }
    uint32_t clashes = 0;
    EACH_LANE_IN(lane, access->mask) {
        Stamp *stamps = target + access->offset[lane] / unit;
        uint32_t shared = truth(stamps[0] != before[cells * lane]);
        if (writes && shared) {
            clashes |= 1U << lane;
            continue;
        }
        Stamp own[MAX_CELLS];
        for (size_t cell = 0; cell < cells; cell++)
            own[cell] = fresh[cells * lane + cell] | (shared & STAMP_MANY_LANES);
        memcpy(stamps, own, cells * sizeof(Stamp));
    }
    return clashes;
}

/* Records the access and returns 0 if every lane is plainly ordered. Otherwise returns the lanes still to be judged.
 * A stamp covers `unit` bytes. */
ALWAYS_INLINE uint32_t pass_plain(const Warp *warp, const Access *access, bool writes, size_t unit, uint32_t cells) {
    const Region region = *access->region;
    const Shadow *shadow = unit == 4 ? &region.words : &region.bytes;
    Stamp *all_written = shadow->written + access->base / unit;
    Stamp *all_read = shadow->read + access->base / unit;
    Clock clock = clock_of(warp);
    uint32_t count = LANES * cells;
    if (unit == 1) EACH_LANE(lane) sim_split_word(&region, (access->base + access->offset[lane]) / 4);

    _Alignas(64) Stamp written_buffer[LANES * MAX_CELLS], read_buffer[LANES * MAX_CELLS], fresh[LANES * MAX_CELLS];
    const Stamp *written = gather(access, all_written, unit, cells, written_buffer);
    Extent extent = extent_of(written, count);
    if (extent.most == STAMP_SPLIT) {
        for (uint32_t cell = 0; cell < count; cell++)
            try_merge(clock, &region, (access->base + access->offset[cell / cells]) / 4 + cell % cells);
        written = gather(access, all_written, unit, cells, written_buffer);
        extent = extent_of(written, count);
    }
    if (!writes && extent.least == STAMP_NEVER) return access->mask;
    if (!all_settled(clock, access, extent) && !all_ordered(warp, access, written, cells)) return access->mask;

    const Stamp *read = gather(access, all_read, unit, cells, read_buffer);
    bool unread = all_settled(clock, access, extent_of(read, count));
    if (writes && !unread && !all_ordered(warp, access, read, cells)) return access->mask;
    uint32_t first_thread = warp->first_thread;
    if (writes || unread) {
        for (uint32_t cell = 0; cell < count; cell++) fresh[cell] = clock.now + first_thread + cell / cells;
    } else {
        uint32_t changes = 0;
        for (uint32_t cell = 0; cell < count; cell++) {
            fresh[cell] = add_reader(clock, read[cell], first_thread + cell / cells);
            changes |= fresh[cell] ^ read[cell];
        }
        if (!changes) return 0;
    }
    return scatter(access, writes ? all_written : all_read, writes ? written : read, fresh, writes, unit, cells);
}

ALWAYS_INLINE uint32_t pass_plain_by_size(const Warp *warp, const Access *access, bool writes) {
    if (__builtin_popcount(access->mask) <= 4) return access->mask;
    switch (access->size) {
    case 1: return pass_plain(warp, access, writes, 1, 1);
    case 2: return pass_plain(warp, access, writes, 1, 2);
    case 4: return pass_plain(warp, access, writes, 4, 1);
    case 8: return pass_plain(warp, access, writes, 4, 2);
    case 16: return pass_plain(warp, access, writes, 4, 4);
    default: return access->mask;
    }
}

void sim_check_read(Warp *warp, const Instr *instr, const Access *access) {
    if (sim_unchecked) return;
    uint32_t left = access->mask;
    /* Of lanes that read one address, two are enough to show both a race and a crowd. */
    if (access->uniform)
        left = (left & (0U - left)) | (0x80000000U >> __builtin_clz(left));
    else if (instr->used_bytes == ~0U)
        left = pass_plain_by_size(warp, access, false);
    Visit visit = {warp, instr, access, clock_of(warp), 0, ACCESS_READ, false};
    EACH_LANE_IN(lane, left) {
        visit.lane = lane;
        visit_lane(&visit);
    }
}

/* Whether a lane stores what an earlier lane of the instruction stores there, or failing one, what is there now. */
static bool repeats_value(const Access *access, Lanes *words, uint32_t self) {
    uint32_t earlier = 0;
    EACH_LANE(lane) earlier |= (uint32_t)(access->offset[lane] == access->offset[self]) << lane;
    earlier &= access->mask & ((1U << self) - 1);
    const uint8_t *memory = access->region->data + access->base + access->offset[self];
    for (size_t word = 0; 4 * word < access->size; word++) {
        const void *other = earlier ? (const void *)&words[word][__builtin_ctz(earlier)] : memory + 4 * word;
        if (memcmp(&words[word][self], other, access->size < 4 ? access->size : 4) != 0) return false;
    }
    return true;
}

void sim_check_write(Warp *warp, const Instr *instr, const Access *access, Lanes *words) {
    if (sim_unchecked) return;
    Visit visit = {warp, instr, access, clock_of(warp), 0, ACCESS_WRITE, false};
    EACH_LANE_IN(lane, pass_plain_by_size(warp, access, true)) {
        visit.lane = lane;
        visit.same_value = repeats_value(access, words, lane);
        visit_lane(&visit);
    }
}
