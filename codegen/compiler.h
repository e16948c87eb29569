/* The compiler as the `tabula` command sees it: a spec goes in, and kernels and their tables come out. */
#ifndef TABULA_COMPILER_H
#define TABULA_COMPILER_H

#include <tabula/program.h>

#include "base/base.h"
#include "env/environment.h"

/* A run folder has this file if its environment is on the host, and so may need files that the folder does not keep. */
#define TB_ORIGIN_FILE "origin.json"

typedef struct {
    const char *spec;             /* path of the spec */
    const char *root;             /* the folder that holds specs/lib, specs/envs and codegen/prelude */
    const char *environment;      /* if not NULL, the header to read whatever Env() names: a run folder's own copy */
    const char *modules;          /* if not NULL, a run folder's copy of the Python modules that Env() imports */
    const char *const *overrides; /* "key=value" */
    int override_count;
    /* Whether overrides of run-time floats become the program's defaults. Without it the output does not depend on
     * them, and the caller passes them to the binary. */
    bool bake_floats;
    TbPrecision precision; /* of the CUDA plans; AUTO gives both */
    bool cpu_bf16;         /* whether the one CPU plan is in bf16 */
    int ranks;             /* if more than 1, the CUDA plans are for so many GPUs */
    bool needs_gpu;        /* so a program that only a CPU can run is refused */
    bool no_fuse;
    const struct TbPlanFile *plan; /* if not NULL, a schedule to follow. One that does not apply is refused, */
    bool plan_is_kept;             /* unless a run folder kept it: then it is set aside, with a note */
    /* The spec is that of a run that began in the first edition of the language, and must mean what it meant then. Its
     * slips are warnings. */
    bool first_edition;
    const struct json_t *resumed_settings; /* if it resumes a run, that run's: its floats replace the defaults */
    bool exports;     /* traces one more step of the policy, for its ports. Such a graph is not for planning */
    bool probe;       /* adds what <tabula/probe.h> describes */
    const char *dump; /* if not NULL, stages to print on stdout, with commas between, or "all" */

    /* For `eval --versus` with another spec. That is traced with `is_rival`, much as with `exports`, and its graph is
     * then the `rival` in this spec's evaluation. */
    bool is_rival;
    const struct TbGraph *rival;

    /* For a sweep. Each environment is copied into `kept_environments` when it is first read, and read from there ever
     * after. If `spec` is a copy, Env's paths are relative to `original_spec`. */
    const char *kept_environments, *original_spec;
    struct TbSpace *space; /* if not NULL, the spec must have a `sweep` table, which is read into it */
} TbCompileOptions;

/* A part of `train` that runs in iterations every, 2 * every and so on. */
typedef struct {
    int every, line;
    TB_LIST(const char *) parameters; /* those that it changes */
} TbPhase;
typedef TB_LIST(TbPhase) TbPhases;

typedef struct {
    TbProgram program; /* whole, except that TbKernel.function is NULL */
    /* Both kernel sources include "environment.h", when there is one, and headers as <tabula/NAME.h> from
     * codegen/prelude. They must be compiled with contraction off: -ffp-contract=off, and NVRTC's -fmad=false. */
    const char *kernels_c, *kernels_cu;
    const char *environment_h; /* NULL unless the spec's environment is a header */
    const TbHostCode *host;    /* NULL unless it is on the host, and then the kernels do not include that header */
    const TbEnvironment *environment; /* NULL if the spec has none */
    const char *plan_txt;
    const struct TbGraph *graph;
    const struct TbMachinePlan *const *plans; /* what each of the program's was made from */
    TbPhases phases;                          /* the first is all that is outside the others, and has no line */
} TbCompiled;

/* Exits through tb_fail on a mistake in the spec, its overrides or its environment. */
TbCompiled tb_compile(const TbCompileOptions *options);

#endif
