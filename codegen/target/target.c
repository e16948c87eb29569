/* The cards' figures are quoted, by their maker or by published microbenchmarks, and none was measured here. A test
 * holds the occupancy to the toolkit's own calculator. */
#include "target.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/number.h>
#include <tabula/plan.h>

enum { KIB = 1024, MIB = KIB * KIB, REGISTER_UNIT = 256 };

/* What differs from card to card. Sizes are in KiB, but the cache's is in MiB and the memory's in GB, and bandwidths
 * are in GB/s. */
typedef struct {
    int arch;
    const char *name;
    int multiprocessors;
    double gigahertz, fp32_cycles, mma_cycles, bf16_teraflops;
    int block_shared, shared, threads, blocks, cache, memory;
    double cache_bandwidth, memory_bandwidth;
} Card;

/* mma.sync reaches about 63% of an H100's peak, and no more on a B200. */
static const Card CARDS[] = {
    {75, "T4", 40, 1.59, 2, 0, 0, 64, 64, 1024, 16, 4, 16, 1270, 320},
    {80, "A100 SXM 80 GB", 108, 1.41, 2, 8, 312, 163, 164, 2048, 32, 40, 80, 2830, 2039},
    {86, "RTX 3090", 82, 1.695, 1, 32, 71, 99, 100, 1536, 16, 6, 24, 2370, 936},
    {89, "RTX 4090", 128, 2.52, 1, 32, 165, 99, 100, 1536, 24, 72, 24, 4300, 1008},
    {90, "H100 SXM", 132, 1.98, 1, 6.35, 989, 227, 228, 2048, 32, 50, 80, 6900, 3350},
    {100, "B200", 148, 1.85, 1, 6.35, 2250, 227, 228, 2048, 32, 126, 180, 8300, 8000},
    {120, "RTX 5090", 170, 2.41, 1, 32, 210, 99, 100, 1536, 24, 96, 32, 5500, 1792},
};

/* Eight cores with vectors of eight floats, whose rates were measured. Tiles have 16 lanes, which are whole vectors on
 * every instruction set, so that all hosts share one plan. */
static const TbTarget CPU = {
    .name = "Zen 3 CPU",
    .processor = TB_CPU,
    .ranks = 1,
    .members = 1,
    .multiprocessors = 8,
    .schedulers = 1,
    .lanes = 8,
    .block_threads = 1,
    .resident_threads = 1,
    .resident_tasks = 1,
    .shared_bytes = SIZE_MAX,
    .multiprocessor_bytes = 512 * KIB,
    .cache_bytes = 32 * MIB,
    .lane_unit = 16,
    .most_rows = 16,
    .most_steps = 128,
    .sample_bytes = 1650,
    .sector_floats = 1,
    .store_floats = TB_ALIGN / sizeof(float),
    .clock = 3.5e9,
    .fp32_cycles = 0.5,
    .special_cycles = 5,
    .cache_bandwidth = 8 * 60e9,
    .memory_bandwidth = 8 * 15e9,
    .port_bytes = 32,
    .launch_seconds = 1e-6,
    .latency = {.arithmetic = 4, .product = 4, .shared = 4, .cache = 50, .memory = 350},
};

static TbTarget target_of(const Card *card) {
    return (TbTarget){
        .name = card->name,
        .processor = TB_CUDA,
        .arch = card->arch,
        .precision = card->mma_cycles > 0 ? TB_PRECISION_BF16 : TB_PRECISION_FP32,
        .min_arch = card->mma_cycles > 0 ? 80 : 75,
        .ranks = 1,
        .members = 1,
        .multiprocessors = card->multiprocessors,
        .schedulers = 4,
        .lanes = TB_WARP,
        .block_threads = 256,
        .registers = 65536,
        .thread_registers = 255,
        .resident_threads = card->threads,
        .resident_tasks = card->blocks,
        .shared_bytes = (size_t)card->block_shared * KIB,
        .multiprocessor_bytes = (size_t)card->shared * KIB,
        .reserved_bytes = (size_t)(card->shared - card->block_shared) * KIB,
        .shared_unit = card->arch < 80 ? 256 : 128,
        .cache_bytes = (size_t)card->cache * MIB,
        .memory_bytes = card->memory * 1e9,
        .scratchpad = true,
        .lane_unit = 8,
        .most_rows = 32,
        .most_steps = 64,
        .task_bytes = 4e9,
        .sector_floats = 8,
        .store_floats = 1,
        .clock = card->gigahertz * 1e9,
        .mma_cycles = card->mma_cycles,
        .fp32_cycles = card->fp32_cycles,
        .special_cycles = 8,
        .bf16_flops = card->bf16_teraflops * 1e12,
        .cache_bandwidth = card->cache_bandwidth * 1e9,
        .memory_bandwidth = card->memory_bandwidth * 1e9,
        .port_bytes = 64,
        .launch_seconds = 2e-6,
        .latency = {.arithmetic = 4, .product = 33, .shared = 29, .cache = 280, .memory = 540, .barrier = 30},
    };
}

TbTarget tb_card(const char *arch) {
    TbText known = {0};
    for (int i = 0; i < TB_COUNT(CARDS); i++) {
        if (strcmp(arch, tb_format("sm_%d", CARDS[i].arch)) == 0) return target_of(&CARDS[i]);
        tb_print(&known, "%ssm_%d", i ? ", " : "", CARDS[i].arch);
    }
    tb_fail((TbLocation){0}, "--arch takes one of %s, not '%s'", known.data, arch);
}

bool tb_parse_arch(const char *name, int *arch) {
    if (strncmp(name, "sm_", 3) != 0 || strlen(name) > strlen("sm_100")) return false;
    *arch = (int)strtol(name + 3, NULL, 10);
    return strcmp(name, tb_format("sm_%d", *arch)) == 0;
}

TbTarget tb_nearest_card(int arch) {
    int at = TB_COUNT(CARDS) - 1;
    while (at > 0 && CARDS[at].arch > arch) at--;
    return target_of(&CARDS[at]);
}

/* Any card may be asked for fp32, so that plan is for a common one, within the limits of the oldest. */
TbTarget tb_class_target(TbClass machines) {
    TbTarget target = machines >= TB_BF16_CPUS ? CPU : tb_card(machines == TB_LARGE_CARDS ? "sm_90" : "sm_89");
    target.precision = machines == TB_FP32_CARDS || machines == TB_FP32_CPUS ? TB_PRECISION_FP32 : TB_PRECISION_BF16;
    if (machines == TB_FP32_CARDS) {
        target.min_arch = CARDS[0].arch;
        target.shared_bytes = target_of(&CARDS[0]).shared_bytes;
    }
    return target;
}

const char *tb_class_name(const TbTarget *target) {
    const char *precision = tb_precision_name(target->precision);
    if (!target->scratchpad) return tb_format("the CPU in %s", precision);
    return tb_format("CUDA in %s with %zu KiB of shared memory", precision, target->shared_bytes / KIB);
}

void tb_print_target(TbText *out, const TbTarget *target) {
    tb_print(out, "%s: %d x %g GHz, %.3g TFLOP/s in %s, %s of cache at %g GB/s, memory at %g GB/s, %g us a launch",
             target->name, target->multiprocessors, target->clock / 1e9, tb_peak_flops(target) / 1e12,
             tb_precision_name(target->precision), tb_show_bytes((double)target->cache_bytes).text,
             target->cache_bandwidth / 1e9, target->memory_bandwidth / 1e9, target->launch_seconds * 1e6);
}

TbTarget tb_with_cores(TbTarget cpu, int cores) {
    cpu.cache_bandwidth *= (double)cores / cpu.multiprocessors;
    cpu.memory_bandwidth *= (double)cores / cpu.multiprocessors;
    cpu.multiprocessors = cores;
    return cpu;
}

int tb_usual_multiprocessors(const TbTarget *target) {
    enum { ROUND = 64, FEW = 4 };
    int count = target->multiprocessors;
    return count > ROUND && count % ROUND <= FEW ? count / ROUND * ROUND : count;
}

int tb_own_multiprocessors(const TbTarget *target) { return tb_larger(target->multiprocessors / target->members, 1); }

/* Each scheduler has its part of the registers, and a warp takes its own from one part, in whole units. */
int tb_resident_tasks(const TbTarget *target, int threads, int registers, size_t shared_bytes) {
    if (!target->scratchpad) return target->resident_tasks;
    int warps = (int)tb_ceil_div(threads, TB_WARP);
    int tasks = tb_smaller(target->resident_tasks, target->resident_threads / TB_WARP / warps);

    int warp_registers = (int)tb_round_up((int64_t)registers * TB_WARP, REGISTER_UNIT);
    tasks = tb_smaller(tasks, target->registers / target->schedulers / warp_registers * target->schedulers / warps);

    int64_t bytes = tb_round_up((int64_t)(shared_bytes + target->reserved_bytes), (int64_t)target->shared_unit);
    return bytes ? tb_smaller(tasks, (int)((int64_t)target->multiprocessor_bytes / bytes)) : tasks;
}

double tb_occupancy(const TbTarget *target, int threads, int registers, size_t shared_bytes) {
    int64_t resident = tb_resident_tasks(target, threads, registers, shared_bytes) * tb_round_up(threads, TB_WARP);
    return (double)resident / target->resident_threads;
}

double tb_peak_flops(const TbTarget *target) {
    if (tb_has_tensor_cores(target)) return target->bf16_flops;
    return 2.0 * target->multiprocessors * target->schedulers * target->lanes * target->clock / target->fp32_cycles;
}

double tb_floor_seconds(const TbTarget *target, const TbKernel *kernel) {
    double in_use = fmin(1, (double)kernel->tasks * target->members / target->multiprocessors);
    return target->members *
           fmax(kernel->flops / (tb_peak_flops(target) * in_use), kernel->bytes / target->memory_bandwidth);
}
