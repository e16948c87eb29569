/* The compiler as the `tabula` command sees it: a spec goes in, and kernels and their tables come out. */
#ifndef TABULA_COMPILER_H
#define TABULA_COMPILER_H

#include "front/trace.h"

typedef struct {
    TbTraceOptions trace;
    TbPrecision precision; /* of the CUDA plans; AUTO gives both */
    bool cpu_bf16;         /* whether the one CPU plan is in bf16 */
    int ranks;             /* if more than 1, the CUDA plans are for so many GPUs */
    bool needs_gpu;        /* so there is no CPU plan, and a program that only a CPU can run is refused */
    bool needs_cpu;        /* so there is no CUDA plan. A dump has them all, whatever is needed */
    bool no_fuse;
    const struct TbPlanFile *plan; /* if not NULL, a schedule to follow. One that does not apply is refused, */
    bool plan_is_kept;             /* unless a run folder kept it: then it is set aside, with a note */
    const struct TbCompiled *like; /* if not NULL, a build whose schedules it takes instead, wherever they fit */
    const char *dump;              /* if not NULL, stages to print on stdout, with commas between, or "all" */
} TbCompileOptions;

typedef struct TbCompiled {
    TbProgram program; /* whole, except that TbKernel.function is NULL */
    /* Both kernel sources include "environment.h", when there is one, and headers as <tabula/NAME.h> from
     * codegen/prelude. They must be compiled with contraction off: -ffp-contract=off, and NVRTC's -fmad=false. */
    const char *kernels_c, *kernels_cu;
    const char *environment_h; /* NULL unless the spec's environment is a header */
    const TbHostCode *host;    /* NULL unless it is on the host, and then the kernels do not include that header */
    const TbEnvironment *environment; /* NULL if the spec has none */
    const char *plan_txt;
    const TbGraph *graph;
    const struct TbMachinePlan *const *plans; /* what each of the program's was made from */
    TbPhases phases;                          /* the first is all that is outside the others, and has no line */
} TbCompiled;

/* Exits through tb_fail on a mistake in the spec, its overrides or its environment. */
TbCompiled tb_compile(const TbCompileOptions *options);

#endif
