/* Loads, stores, atomics, matrix loads and asynchronous copies, with their bounds and alignment checks. */
#include "history.h"
#include "ops.h"
#include "races.h"
#include "trace.h"
#include "traffic.h"

#include <inttypes.h>

enum { MAX_WORDS = 8, MAX_POLLS = 1 << 22 };

static const char *const space_names[] = {"generic", "global", "constant", "shared", "local", "parameter"};

/* ---- Addresses ---- */

static _Noreturn void reject_address(const Warp *warp, const Instr *instr, const Access *access, size_t limit) {
    const char *space = space_names[access->space];
    EACH_LANE_IN(lane, access->mask) {
        int64_t offset = access->space <= SPACE_CONST ? (int64_t)(access->base + access->offset[lane])
                                                      : (int32_t)access->offset[lane];
        if (offset < 0 || (size_t)offset + access->size > limit)
            sim_fault(warp, instr, (int)lane, FAULT_ADDRESS,
                      "out of bounds: %u bytes at offset %" PRId64 " of %zu bytes of %s memory", access->size, offset,
                      limit, space);
        if (offset % access->size)
            sim_fault(warp, instr, (int)lane, FAULT_MISALIGNED,
                      "misaligned address: %u bytes at offset %" PRId64 " of %s memory", access->size, offset, space);
    }
    __builtin_unreachable();
}

/* Finds the memory that a high word means, and returns its size. */
ALWAYS_INLINE size_t find_memory(const Warp *warp, const Instr *instr, Access *access, uint32_t high, uint32_t low) {
    if (access->space == SPACE_GENERIC)
        access->space = high == WINDOW_SHARED  ? SPACE_SHARED
                        : high == WINDOW_LOCAL ? SPACE_LOCAL
                        : high == WINDOW_PARAM ? SPACE_PARAM
                                               : SPACE_GLOBAL;
    access->base = 0;
    access->region = access->space == SPACE_SHARED ? warp->block->shared : &warp->block->parameters;
    if (access->space == SPACE_LOCAL) return warp->frame_end;
    if (access->space <= SPACE_CONST) {
        uint64_t address = (uint64_t)high << 32;
        access->region = sim_region_near(address);
        if (!access->region)
            sim_fault(warp, instr, __builtin_ctz(access->mask), FAULT_ADDRESS,
                      "out of bounds: address 0x%" PRIx64 " is in no live device allocation", address | low);
        access->base = address - access->region->address;
        access->space = access->region->read_only ? SPACE_CONST : SPACE_GLOBAL;
    }
    return access->region->size;
}

static __attribute__((noinline)) void observe(const Warp *warp, const Instr *instr, const Access *access,
                                              AccessKind kind) {
    const Block *block = warp->block;
    uint64_t before = block->counters->shared_wavefronts;
    if (block->count_traffic) sim_count_traffic(block, access, kind);
    if (block->trace)
        sim_trace_access(warp, instr, access, kind, (uint32_t)(block->counters->shared_wavefronts - before));
    if (block->actor) sim_watch_access(warp, instr, access, kind);
}

/* Describes the lanes of `mask` that address the same memory as its first lane. The caller sets the access's size
 * and space. `address` is a pair of operands. */
static void locate(const Warp *warp, const Instr *instr, const Operand *address, int32_t displacement, uint32_t mask,
                   AccessKind kind, Access *access) {
    const uint32_t *low = lanes_of(warp, address[0]);
    int first = __builtin_ctz(mask);
    uint32_t added = (uint32_t)displacement;
    uint32_t first_low = low[first] + added;
    uint32_t first_high = 0;
    if (access->space <= SPACE_CONST) {
        const uint32_t *high = lanes_of(warp, address[1]);
        uint32_t extension = truth(displacement < 0);
        first_high = high[first] + extension + (first_low < added);
        uint32_t same = 0;
        EACH_LANE(lane) same |= (uint32_t)(high[lane] + extension + (low[lane] + added < added) == first_high) << lane;
        mask &= same;
    }
    access->mask = mask;
    size_t limit = find_memory(warp, instr, access, first_high, first_low);

    /* One reduction answers every question: bit 0 is a bad address, 1 a second address, 2 a gap. */
    uint32_t size = access->size;
    bool room = access->base <= limit && limit - access->base >= size;
    size_t last = limit - access->base - size;
    uint32_t highest = last > UINT32_MAX ? UINT32_MAX : (uint32_t)last;
    uint32_t findings = 0;
    INDEPENDENT EACH_LANE(lane) {
        uint32_t offset = blend(0U - (mask >> lane & 1U), low[lane] + added, first_low);
        access->offset[lane] = offset;
        findings |= ((truth(offset > highest) | truth((offset & (size - 1)) != 0)) & 1) |
                    (truth(offset != first_low) & 2) | (truth(offset != first_low + (uint32_t)lane * size) & 4);
    }
    if (!room || (findings & 1)) reject_address(warp, instr, access, limit);
    access->uniform = !(findings & 2);
    access->contiguous = !(findings & 4) && mask == ALL_LANES;
    if (warp->block->observed) observe(warp, instr, access, kind);
}

ALWAYS_INLINE void locate_operand(const Warp *warp, const Instr *instr, uint32_t mask, AccessKind kind,
                                  Access *access) {
    access->size = (uint32_t)instr->width * instr->count;
    access->space = instr->space;
    if (instr->flags & FLAG_IN_FRAME) {
        access->mask = mask;
        access->uniform = true;
        EACH_LANE(lane) access->offset[lane] = warp->frame + (uint32_t)instr->offset;
    } else {
        locate(warp, instr, &instr->operand[OPERAND_ADDRESS], instr->offset, mask, kind, access);
    }
}

static uint64_t address_of(const Access *access, uint32_t lane) {
    return access->region->address + access->base + access->offset[lane];
}

void sim_op_frame_address(Warp *warp, const Instr *instr) {
    Lanes address;
    EACH_LANE(lane) address[lane] = warp->frame + (uint32_t)instr->offset;
    put_result(warp, instr->operand[0], address);
}

/* ---- Local memory: interleaved by word, so that one offset in all lanes is one register's worth ---- */

/* The lanes that would load something never written. Copies of structs load their padding too, so one written byte
 * is enough for each element, or for each word of narrower ones. */
ALWAYS_INLINE uint32_t unwritten_lanes(const Warp *warp, const Instr *instr, uint32_t offset, uint32_t size) {
    uint32_t piece = instr->width == 8 ? 8 : size < 4 ? size : 4;
    uint32_t unwritten = 0, used = instr->used_bytes, bytes = sim_operand_bytes(instr);
    EACH_LANE_IN(index, instr->mode) used &= ~(((1U << bytes) - 1) << index * bytes);
    for (uint32_t start = 0; start < size; start += piece) {
        if (!((used >> start) & ((1U << piece) - 1))) continue;
        uint32_t written = warp->local_written[offset + start];
        for (uint32_t byte = 1; byte < piece && written != ALL_LANES; byte++)
            written |= warp->local_written[offset + start + byte];
        unwritten |= ~written;
    }
    return instr->flags & FLAG_UNCHECKED ? 0 : unwritten;
}

static void read_local(const Warp *warp, const Instr *instr, const Access *access, Lanes *words) {
    uint32_t unwritten = 0;
    if (access->uniform) {
        uint32_t offset = access->offset[0];
        unwritten = unwritten_lanes(warp, instr, offset, access->size) & access->mask;
        for (uint32_t word = 0; 4 * word < access->size; word++) {
            const uint32_t *row = warp->local[offset / 4 + word];
            INDEPENDENT EACH_LANE(lane) words[word][lane] = row[lane] >> (offset % 4 * 8);
        }
    } else {
        memset(words, 0, round_up(access->size, 4) * LANES);
        EACH_LANE_IN(lane, access->mask) {
            uint32_t offset = access->offset[lane];
            unwritten |= unwritten_lanes(warp, instr, offset, access->size) & (1U << lane);
            for (uint32_t word = 0; 4 * word < access->size; word++)
                words[word][lane] = warp->local[offset / 4 + word][lane] >> (offset % 4 * 8);
        }
    }
    if (unwritten)
        sim_fault(warp, instr, __builtin_ctz(unwritten), FAULT_FAILED,
                  "uninitialised memory: read of local memory at offset %u, which nothing has written",
                  access->offset[__builtin_ctz(unwritten)]);
}

static void write_local(const Warp *warp, const Access *access, Lanes *words) {
    uint32_t size = access->size;
    uint32_t mask = access->mask;
    uint32_t field = size >= 4 ? ~0U : (1U << 8 * size) - 1;
    if (access->uniform) {
        uint32_t offset = access->offset[0];
        uint32_t shift = offset % 4 * 8;
        for (uint32_t word = 0; 4 * word < size; word++) {
            uint32_t *row = warp->local[offset / 4 + word];
            INDEPENDENT EACH_LANE(lane) {
                /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): width * count bytes are set. */
                row[lane] = blend((0U - (mask >> lane & 1U)) & field << shift, words[word][lane] << shift, row[lane]);
            }
        }
        for (uint32_t byte = 0; byte < size; byte++) warp->local_written[offset + byte] |= mask;
        return;
    }
    EACH_LANE_IN(lane, mask) {
        uint32_t offset = access->offset[lane];
        uint32_t shift = offset % 4 * 8;
        for (uint32_t word = 0; 4 * word < size; word++) {
            uint32_t *cell = &warp->local[offset / 4 + word][lane];
            *cell = blend(field << shift, words[word][lane] << shift, *cell);
        }
        for (uint32_t byte = 0; byte < size; byte++) warp->local_written[offset + byte] |= 1U << lane;
    }
}

/* For each operand that a load only copies, notes which of its bytes are unwritten. */
static void begin_copies(const Warp *warp, const Instr *instr, const Access *access) {
    uint32_t bytes = sim_operand_bytes(instr), mask = access->mask;
    EACH_LANE_IN(index, instr->mode) {
        uint32_t *unwritten = warp->unwritten[instr->operand[index] / SLOT_BYTES];
        for (uint32_t byte = 0, at = index * bytes; byte < bytes; byte++, at++) {
            uint32_t written = 0;
            if (access->space != SPACE_LOCAL)
                written = mask;
            else if (access->uniform)
                written = warp->local_written[access->offset[0] + at];
            else
                EACH_LANE_IN(lane, mask) written |= warp->local_written[access->offset[lane] + at] & 1U << lane;
            unwritten[byte] = blend(mask, ~written, unwritten[byte]);
        }
    }
}

/* They stay unwritten in local memory. To store them anywhere else is to use them. */
static void end_copies(const Warp *warp, const Instr *instr, const Access *access) {
    uint32_t bytes = sim_operand_bytes(instr);
    EACH_LANE_IN(index, instr->mode) {
        const uint32_t *unwritten = warp->unwritten[instr->operand[index] / SLOT_BYTES];
        uint32_t wholly = access->mask;
        for (uint32_t byte = 0, at = index * bytes; byte < bytes; byte++, at++) {
            wholly &= unwritten[byte];
            if (access->space != SPACE_LOCAL) continue;
            if (access->uniform)
                warp->local_written[access->offset[0] + at] &= ~(unwritten[byte] & access->mask);
            else
                EACH_LANE_IN(lane, unwritten[byte] & access->mask)
            warp->local_written[access->offset[lane] + at] &= ~(1U << lane);
        }
        if (wholly && access->space != SPACE_LOCAL)
            sim_fault(warp, instr, __builtin_ctz(wholly), FAULT_FAILED,
                      "uninitialised memory: a copy of local memory that nothing has written goes to %s memory",
                      space_names[access->space]);
    }
}

/* ---- A shortcut for unoptimised code, most of whose work is to load and store its variables ---- */

/* Whether every active lane has the same sound address in local memory, and nothing is to be told of the access. */
ALWAYS_INLINE bool is_variable(const Warp *warp, const Instr *instr, uint32_t *offset) {
    if (instr->flags & FLAG_IN_FRAME) {
        *offset = warp->frame + (uint32_t)instr->offset;
        return true;
    }
    const uint32_t *low = lanes_of(warp, instr->operand[OPERAND_ADDRESS]);
    const uint32_t *high = lanes_of(warp, instr->operand[OPERAND_ADDRESS + 1]);
    int first = __builtin_ctz(warp->mask);
    if (instr->space != SPACE_GENERIC || high[first] != WINDOW_LOCAL) return false;
    uint32_t others = 0, size = (uint32_t)instr->width * instr->count;
    EACH_LANE(lane) others |= warp->active[lane] & ((low[lane] ^ low[first]) | (high[lane] ^ WINDOW_LOCAL));
    int64_t start = (int64_t)low[first] + instr->offset;
    *offset = (uint32_t)start;
    return !others && start >= 0 && start + size <= warp->frame_end && !(start & (size - 1)) && !warp->block->trace &&
           !warp->block->count_traffic;
}

/* `bytes` are those of an operand, and a constant. Gives false, with nothing loaded, if it may be a fault. */
ALWAYS_INLINE bool load_variable(const Warp *warp, const Instr *instr, uint32_t offset, uint32_t bytes) {
    uint32_t count = instr->width * instr->count / bytes, all = ALL_LANES;
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t *written = &warp->local_written[offset + index * bytes];
        uint32_t *unwritten = warp->unwritten[instr->operand[index] / SLOT_BYTES];
        if (instr->mode >> index & 1)
            for (uint32_t byte = 0; byte < bytes; byte++) unwritten[byte] = ~written[byte];
        else
            for (uint32_t byte = 0; byte < bytes; byte++) all &= written[byte];
    }
    if (warp->mask & ~all) return false;
    uint32_t field = ~0U >> (32 - 8 * bytes), sign = bytes < 4 && (instr->flags & FLAG_SIGNED) ? field / 2 + 1 : 0;
    for (uint32_t index = 0; index < count; index++, offset += bytes) {
        const uint32_t *row = warp->local[offset / 4];
        uint32_t *result = lanes_of(warp, instr->operand[index]), shift = bytes < 4 ? offset % 4 * 8 : 0;
        INDEPENDENT EACH_LANE(lane) {
            result[lane] = blend(warp->active[lane], ((row[lane] >> shift & field) ^ sign) - sign, result[lane]);
        }
    }
    return true;
}

ALWAYS_INLINE void store_variable(const Warp *warp, const Instr *instr, uint32_t offset, uint32_t bytes) {
    static const uint32_t none[4];
    uint32_t count = instr->width * instr->count / bytes, field = ~0U >> (32 - 8 * bytes), mask = warp->mask;
    for (uint32_t index = 0; index < count; index++, offset += bytes) {
        Operand operand = instr->operand[index];
        const uint32_t *value = lanes_of(warp, operand);
        const uint32_t *unwritten = instr->mode >> index & 1 ? warp->unwritten[operand / SLOT_BYTES] : none;
        uint32_t *row = warp->local[offset / 4], *written = &warp->local_written[offset];
        uint32_t shift = bytes < 4 ? offset % 4 * 8 : 0;
        INDEPENDENT EACH_LANE(lane) {
            row[lane] = blend(warp->active[lane] & field << shift, value[lane] << shift, row[lane]);
        }
        INDEPENDENT for (uint32_t byte = 0; byte < bytes; byte++) {
            written[byte] = blend(mask, ~unwritten[byte], written[byte]);
        }
    }
}

/* ---- Regions ---- */

/* A narrow access reads a whole word, which a region's padding allows; the caller drops the extra bytes. */
static void read_region(const Access *access, Lanes *words) {
    const uint8_t *data = access->region->data + access->base;
    if (access->contiguous && access->size == 4) {
        memcpy(words[0], data + access->offset[0], SLOT_BYTES);
        return;
    }
    for (size_t word = 0; 4 * word < access->size; word++, data += 4) {
        if (access->uniform) {
            uint32_t value;
            memcpy(&value, data + access->offset[0], 4);
            EACH_LANE(lane) words[word][lane] = value;
        } else {
            EACH_LANE(lane) memcpy(&words[word][lane], data + access->offset[lane], 4);
        }
    }
}

static void write_region(const Access *access, Lanes *words) {
    uint8_t *data = access->region->data + access->base;
    if (access->contiguous && access->size == 4) {
        memcpy(data + access->offset[0], words[0], SLOT_BYTES);
    } else if (access->size == 1) {
        EACH_LANE_IN(lane, access->mask) data[access->offset[lane]] = (uint8_t)words[0][lane];
    } else if (access->size == 2) {
        EACH_LANE_IN(lane, access->mask) memcpy(data + access->offset[lane], &words[0][lane], 2);
    } else {
        for (size_t word = 0; 4 * word < access->size; word++, data += 4)
            EACH_LANE_IN(lane, access->mask) memcpy(data + access->offset[lane], &words[word][lane], 4);
    }
}

static void require_writable(const Warp *warp, const Instr *instr, const Access *access) {
    if (access->space != SPACE_GLOBAL && access->space != SPACE_SHARED)
        sim_fault(warp, instr, __builtin_ctz(access->mask), FAULT_ADDRESS, "this instruction cannot write %s memory",
                  space_names[access->space]);
}

/* Blocks run one at a time, so one that waits for a later block would wait for ever. */
static void note_poll(const Warp *warp, const Instr *instr) {
    if (++warp->block->polls > MAX_POLLS)
        sim_fault(warp, instr, __builtin_ctz(warp->mask), FAULT_TIMEOUT,
                  "the block spins on global memory, but nothing promises that other blocks run meanwhile");
}

static void read_access(Warp *warp, const Instr *instr, const Access *access, Lanes *words) {
    if (instr->mode) begin_copies(warp, instr, access);
    if (access->space == SPACE_LOCAL) {
        read_local(warp, instr, access, words);
        return;
    }
    bool polls = (instr->flags & FLAG_STRONG) && (access->space == SPACE_GLOBAL || access->space == SPACE_SHARED);
    if (polls) {
        /* Only a flag, which is one address for the whole warp, can hand data over. */
        if (access->space == SPACE_GLOBAL && access->uniform) {
            note_poll(warp, instr);
            if (access->region->words.written[(access->base + access->offset[0]) / 4] & STAMP_ATOMIC)
                sim_note_acquire(warp->block, address_of(access, 0));
        }
        EACH_LANE_IN(lane, access->mask) sim_check_lane(warp, instr, access, lane, ACCESS_STRONG_READ);
    } else if (access->space == SPACE_GLOBAL || access->space == SPACE_SHARED) {
        sim_check_read(warp, instr, access);
    }
    read_region(access, words);
}

static __attribute__((noinline)) void load(Warp *warp, const Instr *instr) {
    Lanes words[MAX_WORDS];
    Access access;
    locate_operand(warp, instr, warp->mask, ACCESS_READ, &access);
    read_access(warp, instr, &access, words);
    for (uint32_t left = warp->mask & ~access.mask; left; left &= ~access.mask) {
        Lanes more[MAX_WORDS];
        locate_operand(warp, instr, left, ACCESS_READ, &access);
        read_access(warp, instr, &access, more);
        for (uint32_t word = 0; 4 * word < access.size; word++)
            EACH_LANE_IN(lane, access.mask) words[word][lane] = more[word][lane];
    }
    if (instr->width >= 4) {
        for (uint32_t word = 0; 4 * word < access.size; word++) put_result(warp, instr->operand[word], words[word]);
        return;
    }
    uint32_t field = (1U << 8 * instr->width) - 1;
    uint32_t sign = instr->flags & FLAG_SIGNED ? field / 2 + 1 : 0;
    for (uint32_t element = 0; element < instr->count; element++) {
        uint32_t start = element * instr->width;
        Lanes value;
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): width * count bytes are set. */
        EACH_LANE(lane) value[lane] = (((words[start / 4][lane] >> (start % 4 * 8)) & field) ^ sign) - sign;
        put_result(warp, instr->operand[element], value);
    }
}

void sim_op_load(Warp *warp, const Instr *instr) {
    uint32_t offset;
    bool done = instr->width != 2 && is_variable(warp, instr, &offset) &&
                (instr->width == 1 ? load_variable(warp, instr, offset, 1) : load_variable(warp, instr, offset, 4));
    if (!done) load(warp, instr);
}

static void pack_sources(const Warp *warp, const Instr *instr, Lanes *words) {
    if (instr->width >= 4) {
        for (int word = 0; 4 * word < instr->width * instr->count; word++)
            memcpy(words[word], lanes_of(warp, instr->operand[word]), SLOT_BYTES);
        return;
    }
    uint32_t field = (1U << 8 * instr->width) - 1;
    for (uint32_t element = 0; element < instr->count; element++) {
        uint32_t start = element * instr->width;
        const uint32_t *value = lanes_of(warp, instr->operand[element]);
        if (start % 4 == 0) memset(words[start / 4], 0, SLOT_BYTES);
        EACH_LANE(lane) words[start / 4][lane] |= (value[lane] & field) << (start % 4 * 8);
    }
}

static __attribute__((noinline)) void store(Warp *warp, const Instr *instr) {
    Lanes words[MAX_WORDS];
    Access access;
    pack_sources(warp, instr, words);
    for (uint32_t left = warp->mask; left; left &= ~access.mask) {
        locate_operand(warp, instr, left, ACCESS_WRITE, &access);
        if (access.space == SPACE_LOCAL) write_local(warp, &access, words);
        if (instr->mode) end_copies(warp, instr, &access);
        if (access.space == SPACE_LOCAL) continue;
        require_writable(warp, instr, &access);
        if (instr->flags & FLAG_STRONG) {
            EACH_LANE_IN(lane, access.mask) {
                sim_check_lane(warp, instr, &access, lane, ACCESS_ATOMIC);
                if (access.space == SPACE_GLOBAL) sim_note_release(warp->block, address_of(&access, lane));
            }
        } else {
            sim_check_write(warp, instr, &access, words);
            warp->block->polls = 0;
        }
        write_region(&access, words);
    }
}

void sim_op_store(Warp *warp, const Instr *instr) {
    uint32_t offset;
    if (instr->width == 2 || !is_variable(warp, instr, &offset))
        store(warp, instr);
    else if (instr->width == 1)
        store_variable(warp, instr, offset, 1);
    else
        store_variable(warp, instr, offset, 4);
}

/* ---- Atomics ---- */

/* Applies the instruction's arithmetic to one lane, whose old value has been put in value 1. */
static void update_lane(Warp *warp, const Instr *instr, uint32_t lane, uint8_t *memory) {
    uint32_t value[2] = {0, 0};
    memcpy(value, memory, instr->width);
    for (int half = 0; half < 2; half++) lanes_of(warp, instr->operand[2 + half])[lane] = value[half];
    set_mask(warp, 1U << lane);
    instr->inner(warp, instr);
    for (int half = 0; half < 2; half++) value[half] = lanes_of(warp, instr->operand[half])[lane];
    memcpy(memory, value, instr->width);
}

void sim_op_atomic(Warp *warp, const Instr *instr) {
    uint32_t mask = warp->mask;
    Access access;
    for (uint32_t left = mask; left; left &= ~access.mask) {
        locate_operand(warp, instr, left, ACCESS_ATOMIC, &access);
        require_writable(warp, instr, &access);
        if (access.space == SPACE_GLOBAL && (instr->flags & FLAG_STRONG)) note_poll(warp, instr);
        EACH_LANE_IN(lane, access.mask) {
            if (access.space == SPACE_GLOBAL) {
                sim_note_acquire(warp->block, address_of(&access, lane));
                sim_note_release(warp->block, address_of(&access, lane));
            }
            sim_check_lane(warp, instr, &access, lane, ACCESS_ATOMIC);
            update_lane(warp, instr, lane, access.region->data + access.base + access.offset[lane]);
        }
    }
    set_mask(warp, mask);
}

/* ---- Matrices: lane 8j + r addresses row r of matrix j ---- */

static void locate_rows(const Warp *warp, const Instr *instr, AccessKind kind, Access *access) {
    uint32_t mask = ALL_LANES >> (LANES - 8 * instr->count);
    access->size = 16;
    access->space = instr->space;
    locate(warp, instr, &instr->operand[OPERAND_ADDRESS], instr->offset, mask, kind, access);
    if (access->space != SPACE_SHARED || access->mask != mask)
        sim_fault(warp, instr, 0, FAULT_ADDRESS, "a matrix's rows must be in shared memory");
}

typedef uint16_t Row __attribute__((vector_size(16), may_alias));

/* Three perfect shuffles of eight rows transpose them. */
ALWAYS_INLINE void transpose(uint32_t *fragment) {
    Row *rows = (Row *)fragment;
    for (int round = 0; round < 3; round++) {
        Row mixed[8];
        for (size_t row = 0; row < 4; row++) {
            mixed[2 * row] = __builtin_shufflevector(rows[row], rows[row + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            mixed[2 * row + 1] = __builtin_shufflevector(rows[row], rows[row + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        for (int row = 0; row < 8; row++) rows[row] = mixed[row];
    }
}

void sim_op_load_matrix(Warp *warp, const Instr *instr) {
    Access access;
    locate_rows(warp, instr, ACCESS_READ, &access);
    sim_check_read(warp, instr, &access);
    for (size_t matrix = 0; matrix < instr->count; matrix++) {
        uint32_t *fragment = lanes_of(warp, instr->operand[matrix]);
        for (size_t row = 0; row < 8; row++)
            memcpy(fragment + 4 * row, access.region->data + access.offset[8 * matrix + row], 16);
        if (instr->flags & FLAG_TRANSPOSE) transpose(fragment);
    }
}

void sim_op_store_matrix(Warp *warp, const Instr *instr) {
    Access access;
    Lanes words[4] = {{0}};
    locate_rows(warp, instr, ACCESS_WRITE, &access);
    for (size_t matrix = 0; matrix < instr->count; matrix++) {
        Lanes fragment;
        memcpy(fragment, lanes_of(warp, instr->operand[matrix]), SLOT_BYTES);
        if (instr->flags & FLAG_TRANSPOSE) transpose(fragment);
        EACH_LANE(lane) words[lane % 4][8 * matrix + (size_t)lane / 4] = fragment[lane];
    }
    sim_check_write(warp, instr, &access, words);
    write_region(&access, words);
}

/* ---- Asynchronous copies: the data moves at once, but its target is off limits until the wait ---- */

/* Reads `length` bytes for each lane of the mask, and leaves the rest zero. */
static void read_partly(Warp *warp, const Instr *instr, uint32_t mask, uint32_t length, Lanes *words) {
    Access access;
    for (uint32_t left = mask; left; left &= ~access.mask) {
        /* The source is aligned to the whole copy, but only the bytes that are read need exist. */
        bool whole = length == instr->width;
        access.size = whole ? length : 1;
        access.space = SPACE_GLOBAL;
        locate(warp, instr, &instr->operand[OPERAND_ADDRESS], instr->offset, left, ACCESS_READ, &access);
        EACH_LANE_IN(lane, whole ? 0 : access.mask) {
            bool fits = access.base + access.offset[lane] + length <= access.region->size;
            if (!fits || access.offset[lane] % instr->width)
                sim_fault(warp, instr, (int)lane, fits ? FAULT_MISALIGNED : FAULT_ADDRESS, "%s: cp.async of %u bytes",
                          fits ? "misaligned address" : "out of bounds", length);
        }
        access.size = length;
        access.contiguous &= whole;
        if (whole)
            sim_check_read(warp, instr, &access);
        else if (warp->block->actor)
            sim_watch_access(warp, instr, &access, ACCESS_READ);
        EACH_LANE_IN(lane, access.mask) {
            uint32_t data[4] = {0};
            if (!whole) sim_check_lane(warp, instr, &access, lane, ACCESS_READ);
            memcpy(data, access.region->data + access.base + access.offset[lane], length);
            for (int word = 0; word < 4; word++) words[word][lane] = data[word];
        }
    }
}

void sim_op_async_copy(Warp *warp, const Instr *instr) {
    const uint32_t *lengths = lanes_of(warp, instr->operand[1]);
    Lanes words[4] = {{0}};
    for (uint32_t left = warp->mask; left;) {
        uint32_t length = lengths[__builtin_ctz(left)];
        uint32_t same = 0;
        EACH_LANE(lane) same |= (uint32_t)(lengths[lane] == length) << lane;
        if (length > instr->width)
            sim_fault(warp, instr, __builtin_ctz(left), FAULT_ILLEGAL, "cp.async reads more than it writes");
        if (length) read_partly(warp, instr, left & same, length, words);
        left &= ~same;
    }
    Access target = {.size = instr->width, .space = SPACE_SHARED};
    locate(warp, instr, &instr->operand[0], 0, warp->mask, ACCESS_WRITE, &target);
    sim_check_write(warp, instr, &target, words);
    write_region(&target, words);
    EACH_LANE_IN(lane, target.mask) sim_region_mark(target.region, target.offset[lane], target.size, STAMP_PENDING);
    AsyncCopy *copy = PUSH(warp->copies);
    memcpy(copy->offset, target.offset, SLOT_BYTES);
    memcpy(copy->batch, warp->committed, SLOT_BYTES);
    copy->mask = target.mask;
    copy->size = target.size;
}

void sim_op_async_commit(Warp *warp, const Instr *instr) {
    (void)instr;
    EACH_LANE(lane) warp->committed[lane] += warp->active[lane] & 1;
}

void sim_op_async_wait(Warp *warp, const Instr *instr) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < warp->copies.count; index++) {
        AsyncCopy *copy = &warp->copies.items[index];
        EACH_LANE_IN(lane, copy->mask & warp->mask) {
            if (warp->committed[lane] - copy->batch[lane] <= (uint32_t)instr->offset) continue;
            Stamp stamp = warp->now | (warp->first_thread + lane);
            sim_region_mark(warp->block->shared, copy->offset[lane], copy->size, stamp);
            copy->mask &= ~(1U << lane);
        }
        if (copy->mask) warp->copies.items[kept++] = *copy;
    }
    warp->copies.count = kept;
}
