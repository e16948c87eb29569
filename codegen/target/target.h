/* What the compiler knows of a machine: a typical card of each architecture, and a CPU. Passes ask for a property here,
 * and not for the kind of device. A CPU's core counts as a multiprocessor that runs blocks of one thread. */
#ifndef TABULA_TARGET_TARGET_H
#define TABULA_TARGET_TARGET_H

#include <tabula/program.h>

#include "base/base.h"

enum { TB_WARP = 32 };

/* The cycles until a result can be used. */
typedef struct {
    double arithmetic, product, shared, cache, memory, barrier;
} TbLatencies;

typedef struct {
    const char *name;
    TbProcessor processor;
    int arch;

    /* What a plan adds to the constant record. */
    TbPrecision precision;
    int min_arch; /* the oldest that can run the plan */
    int ranks;    /* if more than 1, the plan is for exactly so many devices */
    int members;  /* of a population that shares the machine. Seconds are for them all, and other counts for one */

    /* Limits. */
    int multiprocessors, schedulers;      /* the latter of each multiprocessor: each issues an instruction a cycle */
    int lanes;                            /* that one instruction works on */
    int block_threads;                    /* the most that a task has */
    int registers, thread_registers;      /* of a multiprocessor, and the most for one thread */
    int resident_threads, resident_tasks; /* that a multiprocessor holds */
    size_t shared_bytes;                  /* the shared memory that a task may have */
    size_t multiprocessor_bytes;          /* its shared memory, or a core's own cache */
    size_t reserved_bytes, shared_unit;   /* the driver adds the first to each task's, and rounds up to the second */
    size_t cache_bytes;                   /* of the cache that all multiprocessors share */
    double memory_bytes;                  /* of a card */

    /* How values lie in memory. */
    bool scratchpad; /* shared memory is no cache, so tasks copy in what they read often; workspaces are the arena's */
    int lane_unit;   /* a tile's lanes are a multiple of this */
    int most_rows, most_steps;       /* in its lanes */
    int sector_floats;               /* the features of each row and step of an array begin on a multiple of this */
    int store_floats;                /* a store may run on to a multiple of this */
    double task_bytes, sample_bytes; /* what the tasks of a kernel may have of their own: in all, and for each sample */

    /* Rates, in cycles of one scheduler for one instruction, or by the second. */
    double clock;
    double mma_cycles; /* for an m16n8k16 in bf16 by mma.sync; 0 without tensor cores for it */
    double fp32_cycles, special_cycles;
    double bf16_flops;                        /* the quoted peak: dense, with fp32 sums */
    double cache_bandwidth, memory_bandwidth; /* bytes, for the whole machine */
    double port_bytes;                        /* that one multiprocessor can take from the cache in a cycle */
    double launch_seconds;
    TbLatencies latency;
} TbTarget;

/* The target that plans for a class of machines are made for. Cards of one class share a plan, and differ most in
 * their shared memory. */
typedef enum { TB_LARGE_CARDS, TB_SMALL_CARDS, TB_FP32_CARDS, TB_BF16_CPUS, TB_FP32_CPUS, TB_CLASS_COUNT } TbClass;
TbTarget tb_class_target(TbClass machines);

/* The typical card of an architecture such as "sm_90". Exits if there is no such architecture. */
TbTarget tb_card(const char *arch);

/* Reads a name such as "sm_103". Its card is that of the latest architecture here that is no later. */
bool tb_parse_arch(const char *name, int *arch);
TbTarget tb_nearest_card(int arch);

TbTarget tb_with_cores(TbTarget cpu, int cores);

const char *tb_class_name(const TbTarget *target);
void tb_print_target(TbText *out, const TbTarget *target);

static inline bool tb_has_tensor_cores(const TbTarget *target) {
    return target->mma_cycles > 0 && target->precision == TB_PRECISION_BF16;
}

/* The cards of a class have a few multiprocessors more or fewer, so this leaves out a few over a round number. */
int tb_usual_multiprocessors(const TbTarget *target);

/* Those that one member can count on, and at least one. */
int tb_own_multiprocessors(const TbTarget *target);

/* How many tasks of this size a multiprocessor holds at once, and the fraction of its threads that they are. */
int tb_resident_tasks(const TbTarget *target, int threads, int registers, size_t shared_bytes);
double tb_occupancy(const TbTarget *target, int threads, int registers, size_t shared_bytes);

double tb_peak_flops(const TbTarget *target);

/* One launch's arithmetic at the peak of the multiprocessors that it has tasks for, or its traffic at the memory's
 * peak, whichever takes longer. */
double tb_floor_seconds(const TbTarget *target, const TbKernel *kernel);

#endif
