/* The state of a running kernel. Blocks run one after another, and a block's warps take turns between barriers. */
#ifndef GPUSIM_MACHINE_H
#define GPUSIM_MACHINE_H

#include "ptx/program.h"

#include <setjmp.h>
#include <string.h>

enum { MAX_WARPS = 32, MAX_CALL_DEPTH = 64, MAX_FLAGS = 8 };

/* The driver's codes for what can go wrong in a kernel. Faults that hardware would miss count as FAULT_FAILED. */
enum {
    FAULT_ADDRESS = 700,
    FAULT_TIMEOUT = 702,
    FAULT_ASSERT = 710,
    FAULT_ILLEGAL = 715,
    FAULT_MISALIGNED = 716,
    FAULT_FAILED = 719
};

typedef struct {
    Function *kernel;
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t dynamic_shared;
    uint8_t *parameters;
} Launch;

/* One level of a call stack. */
typedef struct {
    uint32_t position; /* the next instruction, or the call in progress */
    uint32_t rank;
    uint32_t function;
    uint32_t first_slot;
    uint32_t frame; /* where its local memory starts */
} Place;

typedef enum { GROUP_READY, GROUP_YIELDED, GROUP_WAITING, GROUP_AT_BARRIER } GroupState;

/* Lanes that are at the same instruction with the same call stack. */
typedef struct {
    uint32_t mask;
    GroupState state;
    uint32_t depth;
    Place stack[MAX_CALL_DEPTH];
} Group;

typedef struct {
    Lanes offset;
    Lanes batch; /* how many groups the lane had committed */
    uint32_t mask;
    uint32_t size;
} AsyncCopy;

/* What a block has published with fences, and the addresses of the atomics that it did afterwards. */
typedef struct {
    Stamp start;
    Stamp all;             /* accesses before this, by any thread */
    Stamp warp[MAX_WARPS]; /* accesses before this, by one warp */
    uint64_t flags[MAX_FLAGS];
    uint32_t flag_count;
} Release;

typedef struct Block Block;
typedef struct Actor Actor;
typedef struct Trace Trace;

struct Warp {
    Lanes active; /* `mask`, a lane at a time */
    uint8_t *bank[BANKS];
    uint32_t mask;
    uint32_t alive;
    uint32_t launched;
    uint32_t first_thread;
    Block *block;

    uint32_t frame, frame_end; /* the running function's local memory */
    Lanes *registers;
    uint32_t (*unwritten)[4]; /* [slot][byte]: a mask of lanes, while the slot's value is being copied */
    uint32_t register_capacity;
    Lanes *local;            /* [word][lane] */
    uint32_t *local_written; /* for each byte, a mask of lanes */
    uint32_t local_capacity;

    Stamp now;
    Stamp synced;            /* the time of the last __syncwarp of all lanes */
    Stamp met[LANES][LANES]; /* and of the last partial one that held both lanes */

    Lanes special[SPECIALS];
    Lanes committed;
    LIST(AsyncCopy) copies;
    uint32_t group_count;
    Group groups[LANES];
};

struct Block {
    const Launch *launch;
    const Module *module;
    uint32_t index[3];
    uint32_t warp_count;
    Warp *warps[MAX_WARPS];
    Region *shared;
    Region parameters;

    Stamp launch_time, start_time, barrier_time;
    Release fenced;         /* by this block, published or not */
    LIST(Release) releases; /* one for each block so far */
    uint64_t acquired[MAX_FLAGS];
    uint32_t acquired_count;
    uint32_t polls; /* strong loads and compare-and-swaps since the last plain store */

    Counters *counters;
    const Actor *actor; /* null unless streams are watched */
    Trace *trace;       /* null unless GPUSIM_TRACE is set */
    bool count_traffic;
    bool observed;          /* for either reason, so that a plain access tests one flag */
    uint32_t launch_number; /* from 1, and never repeated in a process */
    int fault;
    jmp_buf escape;
};

/* Runs a kernel to its end, adding to the counters. Returns 0, or a fault's code after printing its cause. */
int sim_run(const Launch *launch, const Actor *actor, Counters *counters, bool count_traffic);
void sim_release_machine(void);

_Noreturn void sim_fault(const Warp *warp, const Instr *instr, int lane, int code, const char *format, ...)
    PRINTF_LIKE(5);

/* Carries out a call to vprintf or __assertfail. `arguments` is the call's list, result first. */
void sim_call_builtin(Warp *warp, const Instr *instr, const Function *callee, const Parameter *arguments);
bool sim_is_builtin(const char *name);

/* Says that iterations touch only their own lane, so that a result may share a slot with a source. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(enable)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared here. */
#define EACH_LANE(lane) for (int lane = 0; (lane) < LANES; (lane)++)
#define EACH_LANE_IN(lane, mask) \
    for (uint32_t rest = (mask), lane; rest && ((lane) = (uint32_t)__builtin_ctz(rest), true); rest &= rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

ALWAYS_INLINE uint32_t *lanes_of(const Warp *warp, Operand operand) {
    return __builtin_assume_aligned(warp->bank[operand % BANKS] + (operand - operand % BANKS), 64);
}

ALWAYS_INLINE uint32_t truth(bool condition) { return 0U - condition; }
ALWAYS_INLINE uint32_t blend(uint32_t select, uint32_t chosen, uint32_t other) {
    return (chosen & select) | (other & ~select);
}

ALWAYS_INLINE uint32_t mask_of(const uint32_t *predicate) {
    uint32_t mask = 0;
    EACH_LANE(lane) mask |= predicate[lane] & (1U << lane);
    return mask;
}

ALWAYS_INLINE void set_mask(Warp *warp, uint32_t mask) {
    if (warp->mask == mask) return;
    warp->mask = mask;
    EACH_LANE(lane) warp->active[lane] = 0U - ((mask >> lane) & 1U);
}

/* Writes the active lanes of a result. The others may belong to lanes that are somewhere else in the program. */
ALWAYS_INLINE void put_result(const Warp *warp, Operand operand, const uint32_t *values) {
    uint32_t *target = lanes_of(warp, operand);
    INDEPENDENT EACH_LANE(lane) target[lane] = blend(warp->active[lane], values[lane], target[lane]);
}

ALWAYS_INLINE float float_of(uint32_t bits) {
    union {
        uint32_t bits;
        float value;
    } pun = {bits};
    return pun.value;
}

ALWAYS_INLINE uint32_t bits_of(float value) {
    union {
        float value;
        uint32_t bits;
    } pun = {value};
    return pun.bits;
}

ALWAYS_INLINE double double_of(uint64_t bits) {
    union {
        uint64_t bits;
        double value;
    } pun = {bits};
    return pun.value;
}

ALWAYS_INLINE uint64_t wide_bits_of(double value) {
    union {
        double value;
        uint64_t bits;
    } pun = {value};
    return pun.bits;
}

#endif
