/* A plan: the kernels that run a graph on one class of machine, with their loops, barriers and memory.
 *
 * A row kernel takes a tile of rows through sections. A section is a time pass, which goes through the steps forwards
 * or backwards, or else it runs once between those. A tile's values are laid out as [feature][row]; what a later
 * section needs of every step is kept as [step][feature][row]. Weight gradients are left for a last section, where each
 * is one matmul over all the steps. Between kernels, values are plain [row][step][feature] arrays.
 *
 * A tile's lanes are rows, at one step. When all its recurrences are elementwise they may instead run along time: the
 * tile is one segment, a time pass takes a chunk of steps at once, and only the recurrences themselves go step by step.
 * Such a time pass keeps nothing but the carries between chunks, and a later one computes again what it needs.
 *
 * A GPU may keep a row kernel's values in registers instead: see fragments.h. A column kernel is such a kernel for one
 * layer of a wide network. Its values are slices of `slice_width` features that never mix columns, so a task takes only
 * some columns of each slice.
 *
 * With environments that are large or on the host, a rollout's kernel pauses at each step, and a later launch goes on
 * from there. What a tile needs across the pause is in its workspace, which is then its own.
 *
 * A parameter kernel does the math that has no rows. Its sections are independent jobs, and each task runs one of them,
 * or one piece of a job that is too large for a task.
 *
 * A section is a list of steps by rising level. Steps of one level are independent, and a barrier ends each level. */
#ifndef TABULA_PLAN_PLAN_H
#define TABULA_PLAN_PLAN_H

#include "base/dict.h"
#include "choices.h"
#include "heap.h"
#include "step.h"
#include "target/target.h"

enum {
    TB_FEWEST_STEPS = 16, /* in a chunk along time */
    TB_FEW_OUTPUTS = 8,   /* as in <tabula/cpu/row_major.h> */
    TB_SHALLOW = 32,      /* a matmul with no more terms than this is not worth streaming */
};

typedef enum { TB_FOR_EACH_TILE, TB_BEFORE_TILES, TB_AFTER_TILES } TbScope;

typedef struct {
    TbScope scope;
    int direction; /* 1 or -1 for a time pass, and 0 to run once */
    int length;    /* the steps that a time pass covers, from its own end of the tile */
    TbSteps steps;
    int tasks; /* of a job */
} TbSection;
typedef TB_LIST(TbSection *) TbSections;

/* A TbExchange, before buffers have their places. A gather is of the whole buffer. */
typedef struct {
    TbExchangeKind kind;
    TbBuffer *buffer;
    size_t offset, bytes;
    int fewest_ranks;
} TbPassed;

typedef TB_LIST(uint64_t) TbNumbers;

typedef struct TbKernelPlan {
    const char *name;
    const char *reason; /* why it is not part of the kernel before it */
    const char *choice; /* the words of a row kernel's choice in the schedule */
    const TbBlock *block;
    const TbDomain *domain; /* NULL for a parameter kernel */
    TbSections sections;
    int tasks, threads;
    bool along_time;
    int rows;        /* of a tile: 1 along time, and otherwise its lanes, or as many as hold whole environments */
    int lanes, span; /* a tile is `span` steps of those rows */
    int tiles, tiles_per_task; /* a task takes its tiles in order, and sums across them */
    int slice_width;           /* of a column kernel, and otherwise 0 */
    int columns, across;       /* of each slice, that its task has; and the tasks that share a tile so */
    int ranges;                /* as in TbKernel. Each range of the rows begins a new tile, and a new task */
    bool partial_sums;
    struct TbFragmentKernel *fragments; /* if its values are in registers; sections then only list its arena traffic */
    TB_LIST(TbPassed) exchanges;
    size_t shared_bytes, workspace_bytes;
    const TbStep *pause; /* the STEP at which one launch ends and another goes on */
    int large_envs;      /* that step in launches of their own, between those. Their records follow the workspaces */
    TbBuffer *workspace; /* of each block on a GPU, or with a pause of each tile on any machine */
    double flops, bytes;
    double sample_bytes; /* the part of `bytes` that grows with the batch, for each row and step */

    const struct TbKernelPlan *first_twin; /* from tb_find_twins: whose code it runs, with these numbers. Or NULL */
    TbNumbers numbers;
} TbKernelPlan;

#define TB_EACH_STEP(step, kernel)              \
    TB_EACH(step##_section, (kernel)->sections) \
        TB_EACH(step, step##_section->steps)

typedef struct TbMachinePlan {
    TbTarget target;
    TbSchedule schedule;
    TB_LIST(TbKernelPlan *) kernels; /* in the order of their first launch */
    TB_LIST(TbLaunch) launches[TB_ENTRY_COUNT];
    TB_LIST(TbBufferDesc) buffers; /* its scratch in the arena */
    size_t arena_bytes, workspace_bytes;
} TbMachinePlan;

size_t tb_most_shared_bytes(const TbMachinePlan *plan);

typedef TB_LIST(const TbMachinePlan *) TbMachinePlans;

typedef struct {
    TbBuffers reads, writes;
} TbAccess;

static inline bool tb_multiplies(const TbStep *step) {
    return step->kind == TB_STEP_MATMUL || step->kind == TB_STEP_WEIGHT_GRAD || step->kind == TB_STEP_GRADIENT;
}

static inline bool tb_sums_gradients(const TbKernelPlan *kernel) {
    return kernel->sections.items[0]->steps.items[0]->kind == TB_STEP_GRADIENT;
}

/* The ranks that each run a part of it. */
static inline int tb_dividing_ranks(const TbKernelPlan *kernel, const TbTarget *target) {
    return kernel->ranges >= target->ranks ? tb_larger(target->ranks, 1) : 1;
}

/* The steps of a tile that runs along time, with those that pad its last chunk. */
static inline int tb_padded_span(const TbKernelPlan *kernel) {
    return kernel->along_time ? (int)tb_round_up(kernel->span, kernel->lanes) : kernel->span;
}

/* buffers.c */
TbBuffer *tb_arena_buffer(const char *label, TbDtype dtype, int rank, const int64_t *shape);
TbBuffer *tb_flat_buffer(const char *label, TbDtype dtype, size_t bytes);
TbAccess tb_step_access(const TbStep *step);
TbBuffers tb_step_buffers(const TbStep *step);
TbBuffers tb_section_buffers(const TbSection *section);
TbDict tb_buffer_set(TbBuffers buffers);
TbSection *tb_job_of(TbStep *step, int tasks);
TbAccess tb_kernel_access(const TbKernelPlan *kernel);
TbBuffers tb_kernel_buffers(const TbKernelPlan *kernel); /* each once, in order of first use */

/* Exits through tb_bug if a step reads scratch that nothing wrote, or two steps of one level conflict. */
void tb_check_plan(const TbMachinePlan *plan);

/* A kernel's spec lines, shape and cost, a fact a line, each line begun by `prefix`. */
void tb_describe_kernel(TbText *out, const TbKernelPlan *kernel, const TbTarget *target, const char *prefix);
const char *tb_step_name(TbStepKind kind);
const char *tb_scope_text(TbScope scope);
void tb_print_plan(TbText *out, const TbMachinePlan *plan);

/* memory.c */
bool tb_place_tile_buffers(TbKernelPlan *kernel, const TbTarget *target); /* false if some left shared memory */
void tb_place_arena_buffers(TbMachinePlan *plan, size_t start);

#endif
