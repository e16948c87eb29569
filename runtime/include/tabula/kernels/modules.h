/* Compiles the kernels that a run needs and the cache lacks, on all the CPUs.
 *
 * A *module* is some of a plan's kernels, compiled together: a shared object for a CPU, or machine code for a GPU.
 * Starting a compiler costs as much as a small kernel does, so the missing kernels are dealt into as few modules as
 * keep the CPUs busy. The cache notes for each kernel's text which module has it, so an edit compiles only those that
 * it changes, and the rest come from the modules of earlier builds. */
#ifndef TABULA_KERNELS_MODULES_H
#define TABULA_KERNELS_MODULES_H

#include <tabula/cache.h>
#include <tabula/program.h>

/* A set of a plan's kernels, as bits. An entry's bit is 1 << entry, and leaves out its kernels of partial sums. */
typedef unsigned TbKernelSet;
enum {
    TB_FOR_TRAINING = 1 << TB_ENTRY_INIT | 1 << TB_ENTRY_TRAIN,
    TB_FOR_EVALUATION = 1 << TB_ENTRY_INIT | 1 << TB_ENTRY_EVALUATE_START | 1 << TB_ENTRY_EVALUATE,
    TB_FOR_RANKS = 1 << TB_ENTRY_COUNT, /* adds those, which a rank that is alone never launches */
};

/* What a process that is one of so many ranks needs if it is to run the entry. */
TbKernelSet tb_kernels_for(TbEntry entry, int ranks);

typedef struct {
    TbKey key; /* under which the cache has the image */
    char *image;
    size_t size;
} TbModule;

typedef struct {
    const char *kind;            /* of the images in the cache */
    TbKey key;                   /* of all that they depend on but the source and the environment */
    const char *environment;     /* the text of "environment.h", or NULL */
    bool sets_environment_apart; /* so kernels that do not use it get modules of their own, which do not include it */
    double least_weight;         /* that repays starting another compiler: see TbKernelText */
    const char *activity;        /* what to tell the user while it compiles, or NULL */

    /* Sets the image, which is to be freed. Several threads call it at once. */
    TbStatus (*compile)(const void *context, const char *source, bool with_environment, TbModule *module,
                        TbError *error);
    const void *context;
} TbModuleMaker;

/* The text of the one named "environment.h", or NULL. */
const char *tb_environment_among(const TbFile *files, int count);

typedef struct {
    TbModule *items;
    int count;
    int *of_kernel; /* for each of the plan's kernels, the index of its module; -1 if it was not wanted */
    int of_trips;   /* likewise, of the one with all those that read TB_FIRST_TRIPS */
} TbModules;

/* `source` is the whole text for the plan's processor. Free the modules whatever the status. */
TbStatus tb_modules_make(const TbModuleMaker *maker, const char *source, const TbProgram *program, const TbPlan *plan,
                         TbKernelSet wanted, TbModules *modules, TbError *error);
void tb_modules_free(TbModules *modules);

/* That this process has spent so far in compiling kernels, or in waiting for another to. */
double tb_seconds_compiling(void);

#endif
