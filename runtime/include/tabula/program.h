/* What the compiler hands to the runtime: the table of buffers, the kernels and the order to launch them in.
 *
 * Kernels touch one allocation, the arena, and every byte of it belongs to a buffer:
 *
 *     0          state_bytes                       shared_bytes              plan->arena_bytes
 *     | state    | bulk state | inputs | outputs   | the plan's scratch      | one workspace for each CPU thread
 *     `------------- program->buffers -------------'`----- plan->buffers ----'
 *
 * Buffers start on multiples of TB_ALIGN. Kernels may write the padding after one, so it is never hashed or saved.
 * A row is always a row of the batch. What the flag --buffers counts is called a group of environments in the code. */
#ifndef TABULA_PROGRAM_H
#define TABULA_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TB_ALIGN = 64, TB_BUFFER_RANK = 8, TB_LOOP_DEPTH = 4 };

typedef enum { TB_F32, TB_I64, TB_U8, TB_I32 } TbDtype;
typedef enum { TB_CPU, TB_CUDA } TbProcessor;
typedef enum { TB_DEVICE_AUTO, TB_DEVICE_CPU, TB_DEVICE_CUDA } TbDeviceChoice;
typedef enum { TB_PRECISION_AUTO, TB_PRECISION_FP32, TB_PRECISION_BF16 } TbPrecision;

typedef enum {
    TB_STATE,   /* carried from one iteration to the next; restored after warmup, saved and hashed */
    TB_BULK,    /* state that is too large to copy. It starts as zeros, and only TB_ENTRY_TRAIN touches it */
    TB_DERIVED, /* a function of the run's settings and files, which the runtime writes and kernels only read */
    TB_SCRATCH, /* written before it is read within one entry; buffers of this kind may overlap */
} TbKind;

/* What a buffer means to the runtime. A program has one buffer of each role from ITERATION to GREEDY. */
typedef enum {
    TB_ROLE_NONE,
    TB_ROLE_PARAMETER,
    TB_ROLE_ITERATION,   /* state, I64: completed iterations, advanced by TB_ENTRY_TRAIN */
    TB_ROLE_ITERATIONS,  /* input, I64: iterations in the whole run */
    TB_ROLE_SEED,        /* input, I64 */
    TB_ROLE_GREEDY,      /* input, F32: 1 makes TB_ENTRY_EVALUATE take the likeliest action */
    TB_ROLE_VERSUS,      /* input, F32, where there are several agents: a TbVersus */
    TB_ROLE_RIVAL,       /* input: the buffer of a rival's run whose name follows TB_RIVAL_PREFIX in this one's */
    TB_ROLE_SETTING,     /* input, F32: see TbSetting */
    TB_ROLE_LOADED,      /* input, F32, from its `source`: what TB_ENTRY_INIT starts a variable from */
    TB_ROLE_DATASET,     /* input [entries, ...], from its `source`: a table that only TB_ENTRY_TRAIN reads */
    TB_ROLE_METRIC,      /* output of TB_ENTRY_TRAIN, F32: see TbMetric. These are adjacent */
    TB_ROLE_FAULT,       /* output of any entry, I64, next to the metrics: see TbFaultCause. The runtime zeroes it */
    TB_ROLE_NON_FINITE,  /* output of TB_ENTRY_TRAIN, F32, among the metrics: see TB_FLAG_PREFIX */
    TB_ROLE_INDEX,       /* likewise: see TB_INDEX_PREFIX */
    TB_ROLE_EVAL_REWARD, /* output of TB_ENTRY_EVALUATE, F32 [seats, horizon] */
    TB_ROLE_EVAL_DONE,   /* likewise; 1 on the step that ends an episode */
    TB_ROLE_EVAL_INDEX,  /* likewise: see TB_INDEX_PREFIX */
    TB_ROLE_EVAL_ACTION, /* likewise, [seats, horizon, an action's floats], where there is a `resimulated_env` */
    TB_ROLE_EVAL_LOG,    /* likewise, [seats, horizon, env_metric_count + 1]: sums, and how many episodes they are of */
    TB_ROLE_EVAL_RECORD, /* likewise, [seats, horizon, ...], in a build for --record: see TB_RECORD_PREFIX */
    TB_ROLE_EPISODE,     /* state that belongs to the episodes under way, and is zero before one */
    TB_ROLE_TABLE,       /* state [entries, ...] that starts as zeros, and that only TB_ENTRY_TRAIN touches, by index */
    TB_ROLE_DUMP,   /* output of TB_ENTRY_TRAIN, F32: a value for --debug-values, whose name follows TB_DUMP_PREFIX */
    TB_ROLE_NUMBER, /* input, F32: its `number`, which is in no kernel, so that it can change with no compiling */
    TB_ROLE_ENV_INPUTS,   /* state, F32 [env_input_count]: what env_input gives. Each is the last that was finite */
    TB_ROLE_GIVEN_INPUTS, /* output of all but TB_ENTRY_EVALUATE, likewise: the first that was not finite, if any was */
    TB_ROLE_SAVED_ENVS,   /* state, U8 [envs, saved_bytes]: environments on the host, as they last saved themselves */
    TB_ROLE_STAGED_OBS,   /* scratch, F32 [seats, pitch], like the next two: see <tabula/staging.h> */
    TB_ROLE_STAGED_FINAL_OBS,
    TB_ROLE_STAGED_ACTIONS,
} TbRole;

/* Who plays the other seats in TB_ENTRY_EVALUATE. In environment e, the policy always has agent e % agents. */
typedef enum { TB_VERSUS_ITSELF, TB_VERSUS_RIVAL, TB_VERSUS_RANDOM } TbVersus;
#define TB_RIVAL_PREFIX "evaluate.versus."

/* A non-finite flag is finite unless a loss, or a parameter that the iteration leaves, is not. After this prefix, its
 * name has the loss's number, from 1, or the parameter's name. */
#define TB_FLAG_PREFIX "non_finite#"

/* An index buffer has the largest index that was out of range at its line, or minus infinity. After this prefix, its
 * name has a number, a colon, and the rule in words. */
#define TB_INDEX_PREFIX "index#"

#define TB_DUMP_PREFIX "dump#"

/* A record buffer has one field of a dataset, as floats. After this prefix, its name has the field's type in the file,
 * a colon, and the field's name. */
#define TB_RECORD_PREFIX "record#"

/* The fault word is 0 until an environment gives something unusable. Then it is the complement of the least
 *
 *     bit 63            30              2        0
 *         | step         | seat         | cause  |
 *
 * among the faults so far. Steps are the environment's own, from the start of the run or of an evaluation. */
typedef enum { TB_FAULT_NO_ACTION, TB_FAULT_OBSERVATION, TB_FAULT_REWARD, TB_FAULT_FINAL_OBSERVATION } TbFaultCause;
enum { TB_FAULT_SEAT_BIT = 2, TB_FAULT_STEP_BIT = 30 };

/* How a state buffer that is no parameter belongs to the policy, and so goes with its weights into another run. */
typedef enum {
    TB_STAYS,
    TB_POLICY_READS, /* as it does a normaliser's mean */
    TB_POLICY_KEEPS, /* it only goes into updating such a buffer, as the normaliser's count does */
} TbTravel;

/* The floats that are not finite, as bits of a set. */
enum { TB_MINUS_INFINITY = 1, TB_PLUS_INFINITY = 2, TB_NAN = 4 };

/* A tensor in a safetensors file, as the compiler saw it. */
typedef struct {
    const char *path, *name, *dtype;
    uint64_t checksum; /* from tb_tensor_checksum */
} TbFileTensor;

typedef struct {
    const char *name;
    TbKind kind;
    TbRole role;
    TbDtype dtype;
    int rank;
    int64_t shape[TB_BUFFER_RANK];
    size_t offset, bytes;
    bool per_env;        /* the first axis goes through the environments, or their seats, in global order */
    bool repeats;        /* of a dump: the first axis goes through the times that its line may run in an iteration */
    int line;            /* of the spec, where it was made; 0 if that is unknown */
    const char *module;  /* if not NULL, the line is in this Lua file beside the spec */
    const char *copy_of; /* the buffer whose first value it starts with, if any */
    int64_t raw_place;   /* its first float in a raw file of weights, counted from 1; 0 if it is not in one */
    const TbFileTensor *source; /* of the two roles that have one */
    double number;              /* likewise */
    TbTravel travel;
    unsigned meant; /* the set that the spec puts in the state on purpose. Any other means that the run diverged */
} TbBufferDesc;

typedef enum { TB_SETTING_FLOAT, TB_SETTING_INTEGER, TB_SETTING_BOOLEAN, TB_SETTING_STRING } TbSettingType;

/* One entry of the spec's Hyper table. */
typedef struct {
    const char *name;
    TbSettingType type;
    double number;    /* the value, unless it is a string */
    const char *text; /* the value of a string */
    int buffer;       /* index in program->buffers of a run-time float; -1 when the build fixed the value */
} TbSetting;

/* The value to log is the buffer's value over the number of its terms. NaN means that there is none this iteration. */
typedef struct {
    const char *name;
    int buffer;       /* -1 if an evaluation gives it */
    int64_t count;    /* the terms that every iteration adds */
    int count_buffer; /* if not 0, the buffer that counts those that phases add */
    const char *tag;  /* its name in TensorBoard, whose part before a slash is its group on the dashboard */
} TbMetric;

#define TB_MEAN_RETURN "mean_return"
#define TB_EVAL_PREFIX "eval/"

/* The spec's Evaluate. It logs the last of the metrics, whose names have that prefix: the mean return, the mean length,
 * and each of the environment's. */
typedef struct {
    int64_t every; /* iterations; 0 if the spec has none */
    int64_t episodes;
    bool greedy;
    int first_metric;
    const char *module; /* this and the next are as in TbBufferDesc */
    int line;
} TbEvaluating;

/* What some of `train` runs only if it holds. */
typedef struct {
    size_t offset;     /* as in TbKernel */
    int runs_buffer;   /* among the metrics, with the condition's line: how often that work ran in the iteration */
    int64_t most_runs; /* if it, and every condition around it, always holds */
} TbCondition;

/* Where a launch is: at which indices of the enclosing TbLaunch loops, outermost first, and on which rank. */
typedef struct {
    int32_t index[TB_LOOP_DEPTH];
    int32_t rank, ranks;
    int32_t first_task; /* of those that this rank runs */
    int32_t launch;     /* of a rollout of large environments, from 0 */
} TbLoops;

typedef enum { TB_EXCHANGE_SUM, TB_EXCHANGE_LARGEST, TB_EXCHANGE_GATHER } TbExchangeKind;

/* What ranks pass each other after a launch, in place. The first two reduce floats. A gather is of rows that each rank
 * has a range of, for a later kernel that cannot be divided among so many. */
typedef struct {
    TbExchangeKind kind;
    size_t offset, bytes;
    int fewest_ranks; /* that need it. Neither do more than the kernel's `ranges` */
} TbExchange;

/* What a kernel asks of environments on the host. Streams are those of their random numbers. */
typedef struct {
    int steps; /* if not 0, the kernel is a rollout that is launched steps + 1 times: see <tabula/staging.h> */
    uint32_t step_stream, reset_stream;
} TbHostCalls;

/* A rollout of fused environments whose seats span tiles, which is launched 2 * steps + 1 times. Odd launches have a
 * task for each environment, in place of the kernel's own: see <tabula/env/large.h>. */
typedef struct {
    int steps, envs, agents; /* 0 in any other kernel */
} TbLargeEnvs;

/* Tasks of one launch are independent, so any thread may take any task. `workspace` is the thread's own. */
typedef void TbCpuKernel(char *arena, char *workspace, int task, TbLoops loops);

/* On CUDA a kernel is `extern "C" __global__ void NAME(char *arena, TbLoops loops)`, with a block for each task. */
typedef struct {
    const char *name;
    TbCpuKernel *function; /* on the CPU, the function of that name in kernels.c, if it is linked in */
    int tasks;
    int threads;         /* a block, on CUDA */
    size_t shared_bytes; /* dynamic shared memory, on CUDA */
    int rows_per_task;   /* if not 0, task i touches only seats [i * rows_per_task, (i + 1) * rows_per_task) */
    int every;           /* if not 0, it is in a phase, and runs only in iterations every, 2 * every... */
    double flops, bytes; /* of one launch, by the plan's count */
    double sample_bytes; /* the part of `bytes` that grows with the batch, for each row and step */
    const char *reason;  /* why it is not part of the kernel before it */

    /* It does nothing unless none of the floats at these offsets is 0. Each is written only if those before it hold. On
     * a GPU the kernel itself tests them. */
    size_t conditions[TB_LOOP_DEPTH];
    int condition_count;

    /* Up to `ranges` ranks each run an equal range of the tasks, which touches only that range of the rows. Any more
     * ranks each run them all. A kernel of partial sums is instead run whole, and only by 2 to `ranges` ranks. */
    int ranges;
    bool partial_sums;
    const TbExchange *exchanges;
    int exchange_count;

    /* The F32 buffers that it writes and that could raise a non-finite flag: in its order, indexed for tb_buffer_at. */
    const int *nan_sources;
    int nan_source_count;

    TbHostCalls host;
    TbLargeEnvs large;

    /* If not NULL, on CUDA it runs the function of this name, which takes `numbers` as a third argument. */
    const char *first_twin;
    const uint64_t *numbers;
    int number_count;
} TbKernel;

static inline const char *tb_function_of(const TbKernel *kernel) {
    return kernel->first_twin ? kernel->first_twin : kernel->name;
}

/* Launches one kernel, or, when `kernel` is -1, runs the next `length` launches `count` times. */
typedef struct {
    int kernel;
    int count, length;
} TbLaunch;

typedef enum {
    TB_ENTRY_INIT,           /* writes the state, which the runtime has zeroed, from the inputs */
    TB_ENTRY_TRAIN,          /* one iteration */
    TB_ENTRY_EVALUATE_START, /* starts fresh episodes, once the runtime has zeroed each per-environment buffer */
    TB_ENTRY_EVALUATE,       /* plays `horizon` steps without learning; it changes state, so restore it afterwards */
    TB_ENTRY_COUNT,
} TbEntry;

typedef struct {
    const TbLaunch *launches;
    int count; /* the evaluation entries are empty when the spec has no rollout */
} TbLaunchList;

/* One way to run the program on a class of devices. CUDA source is compiled with TB_PLAN defined as its index. */
typedef struct {
    TbProcessor processor;
    TbPrecision precision; /* never AUTO. CUDA source is compiled with TB_BF16 defined as 0 or 1 to match */
    int min_arch;          /* 80 for sm_80 and later; 0 on the CPU */
    int ranks;             /* if more than 1, it trains on exactly so many, and its scratch is one rank's */
    const TbBufferDesc *buffers;
    int buffer_count;
    size_t arena_bytes;
    size_t workspace_bytes; /* for each CPU thread; 0 on CUDA, where workspaces are among the buffers */
    const TbKernel *kernels;
    int kernel_count;
    TbLaunchList entries[TB_ENTRY_COUNT];
} TbPlan;

typedef struct {
    const char *name;
    const char *text; /* `size` bytes, then a zero */
    size_t size;
} TbFile;

#define TB_PLAN_FILE "plan.json"

/* An environment that runs on the host. Sizes are for one agent. */
typedef struct {
    int agents, obs_size;
    bool byte_observations;
    const int *heads;
    int head_count, continuous, metric_count;
    bool masks, turns, respawns;
    bool scores;           /* one agent, which is scored on games: see TbGameStep in <tabula/backend.h> */
    bool sees_endings;     /* the rollout reads an episode's last state after a termination too */
    bool waits_for_resets; /* its one agent ends each episode by waiting a step, which is no part of its length */
    bool is_indivisible;   /* they may share a generator, so one call steps them all, in any run */
    size_t saved_bytes;    /* of one environment; 0 if it cannot save itself */
    uint32_t start_streams[TB_ENTRY_COUNT]; /* of the resets in TB_ENTRY_INIT and TB_ENTRY_EVALUATE_START */
} TbEnvShape;

/* How an environment is shown: in so many pixels, and at so many steps a second. */
typedef struct {
    int width, height, rate;
} TbPicture;

enum { TB_MOST_ENV_INPUTS = 64 };

enum { TB_MOST_PICTURE_SIDE = 2048, TB_USUAL_PICTURE_RATE = 30, TB_MOST_PICTURE_RATE = 10000 };

typedef struct TbEnvBackend TbEnvBackend; /* in <tabula/backend.h> */
typedef struct TbCpuRecipe TbCpuRecipe;   /* in <tabula/kernels/cc.h> */

typedef struct {
    const char *name;            /* of the spec's file, without folder or extension */
    const TbBufferDesc *buffers; /* by kind; state is first, in order of name */
    int buffer_count;
    size_t state_bytes, bulk_bytes, shared_bytes;
    const TbSetting *settings;
    int setting_count;
    const struct TbLimit *limits; /* in <tabula/limits.h> */
    int limit_count;
    bool lacks_mode;         /* the policy does not say which action is the likeliest, so it ignores TB_ROLE_GREEDY */
    const TbMetric *metrics; /* a spec that trains with a rollout has one named TB_MEAN_RETURN */
    int metric_count;
    const TbCondition *conditions;
    int condition_count;
    TbEvaluating evaluating;
    const char *const *env_metrics; /* the names of the environment's own, in the order of TB_ROLE_EVAL_LOG */
    int env_metric_count;
    const char *const *env_inputs; /* the names in its INPUTS, unless the spec leaves them all at their defaults */
    int env_input_count;
    double steps;                /* the spec's `steps` */
    int steps_setting;           /* the run-time setting that gives `steps` instead, or -1 */
    int64_t steps_per_iteration; /* agent steps; 1 when `train` runs no rollout */
    int agents;                  /* seats in each environment; 0 when the spec has none */
    bool has_rival_spec;         /* TB_VERSUS_RIVAL plays by a spec of its own, and not by this one */
    bool has_changed_env;        /* it only evaluates, in another environment than its checkpoint's */
    int most_ranks;              /* a power of two, and any smaller one can share the run too */
    const TbPlan *plans;         /* the best first, for each processor; take the first that the device can run */
    int plan_count;
    const char *tuned_for;      /* if not NULL, the only device that it trains on: "cpu", or such as "sm_90" */
    const char *not_for_gpu;    /* if not NULL, why no GPU may run it, after the file and line to blame */
    const TbEnvShape *host_env; /* NULL unless the environment runs on the host */
    const TbEnvShape
        *resimulated_env;          /* NULL unless it is fused and has a picture, for which the host repeats its steps */
    TbHostCalls resimulated_calls; /* those of TB_ENTRY_EVALUATE */
    const TbEnvBackend *backend;   /* what steps either, unless it is to show no picture; filled in at link time */
    const TbFile *sources; /* what a run folder keeps: "spec.lua", the environment's files, and any TB_PLAN_FILE */
    int source_count;
    const TbFile *cuda_files; /* kernels.cu, then its headers by the names that include them; filled in at link time */
    int cuda_file_count;
    const TbCpuRecipe *cpu_recipe; /* NULL if the CPU's kernels are linked in; filled in at link time */
    const char *cpu_features;      /* what the CPU kernels may use, for tb_cpu_require; filled in at link time */
} TbProgram;

#endif
