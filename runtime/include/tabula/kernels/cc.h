/* The CPU's kernels as modules, which the C compiler makes as a run comes to need them. */
#ifndef TABULA_KERNELS_CC_H
#define TABULA_KERNELS_CC_H

#include <tabula/kernels/modules.h>

/* All that it takes to compile them. The headers are among it, so that an upgrade cannot change them under a run. */
struct TbCpuRecipe {
    const char *const *command;      /* the compiler and its flags, ending with NULL */
    const char *const *bare_command; /* if not NULL, likewise for kernels that do not use the environment */
    TbKey key;                       /* of those, the CPU, and the headers but for the environment */
    double least_weight;             /* as in TbModuleMaker */
    const TbFile *files;             /* kernels.c, then its headers by the names that include them */
    int file_count;
};

/* Leaves some kernels of the program's CPU plan in the cache. `activity` is as in TbModuleMaker. */
TbStatus tb_cc_compile(const TbProgram *program, const TbPlan *plan, TbKernelSet wanted, const char *activity,
                       TbError *error);

/* Likewise, and loads them for the rest of the process, which has one such program. `*functions` has an element for
 * each of the plan's kernels, which stays the same once it is not NULL. Any thread may call it. */
TbStatus tb_cc_load(const TbProgram *program, const TbPlan *plan, TbKernelSet wanted, const char *activity,
                    TbCpuKernel *const **functions, TbError *error);

#endif
