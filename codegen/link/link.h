/* From a command line to a training binary in the cache. These functions exit where they cannot go on. */
#ifndef TABULA_LINK_LINK_H
#define TABULA_LINK_LINK_H

#include <tabula/json.h>
#include <tabula/kernels/modules.h>
#include <tabula/options.h>

#include "base/own_files.h"
#include "base/process.h"
#include "compiler.h"
#include "target/target.h"

/* A setting's value as it is written after "key=", exactly; NULL if no setting can have it. */
const char *tb_override_text(const json_t *value);

/* What the command line asks of the compiler. */
TbCompileOptions tb_compile_options(const TbOptions *options);

/* Whether the folder holds a run for which TbCompileOptions.first_edition is to be set. */
bool tb_began_in_first_edition(const char *folder);

/* Gives `wanted` the plan file that a run folder keeps, if it has one. */
void tb_take_kept_plan(TbCompileOptions *wanted, const char *folder);

/* A CPU's target with the threads that the command would run on. Any other is unchanged. */
TbTarget tb_target_in_hand(TbTarget target, const TbOptions *options);

/* tb_compile, with the result made ready for the C compiler and NVRTC: program.cuda_files is filled in, unless
 * only the CPU is needed. */
TbCompiled tb_compile_to_run(const TbCompileOptions *options);

/* The path of a training binary in the cache, built if it is not there yet. It runs on this machine, and compiles its
 * kernels as it needs them. If those can only be the CPU's, the `first` that it will need are in the cache too. It can
 * show a fused environment only if it `draws`. */
const char *tb_binary(const TbCompiled *compiled, TbKernelSet first, bool draws);

/* Likewise, one that needs no C compiler: for a level of CPU that --cpu names, or for this CPU if that is NULL. */
const char *tb_standalone_binary(const TbCompiled *compiled, const char *cpu);

/* Likewise, the program of tb_env_check_main for the spec's environment. A fused one is put on the host for it. */
const char *tb_environment_tester(TbCompiled compiled);

/* The paths of shared libraries in the scratch folder: of this C, and of an environment as <tabula/main.h> describes.
 */
const char *tb_shared_library(const char *text);
const char *tb_environment_library(const TbEnvironment *environment, const char *name);

/* What a library tells its caller of an environment; and C that defines a string of that JSON, which it releases. */
json_t *tb_environment_facts(const TbEnvironment *environment);
const char *tb_json_constant(const char *name, json_t *value);

/* BINARY COMMAND, the overrides of run-time floats and the options that are the binary's; with no closing NULL. */
TbWords tb_binary_words(const TbCompiled *compiled, const char *command, const TbOptions *options);

#endif
