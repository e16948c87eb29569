/* The parts of the `tabula` command. Where they cannot go on they print why and exit, with the documented status. */
#ifndef TABULA_COMMAND_H
#define TABULA_COMMAND_H

#include <tabula/files.h>
#include <tabula/json.h>
#include <tabula/options.h>
#include <tabula/sources.h>

#include "base/process.h"
#include "compiler.h"
#include "target/target.h"

/* Exits with `status` and the message, unless the status is TB_OK. */
void tb_require(TbStatus status, const TbError *error);
_Noreturn void tb_give_up(TbStatus status, const char *format, ...) TB_PRINTF(2);

/* This executable, and the folder that holds specs/lib, codegen/prelude, runtime/include and build/lib. */
const char *tb_own_path(void);
const char *tb_root(void);

/* The names in a folder of Tabula's own, in order, but for hidden ones; and the whole of one such file. */
TbWords tb_names_in(const char *folder);
const char *tb_read_own(const char *path, size_t *size);

/* The headers of ROOT/FOLDER/tabula in order of name, each named as #include names it. */
typedef TB_LIST(TbFile) TbFiles;
TbFiles tb_headers_in(const char *folder);

/* A folder for this process's temporary files, removed at exit or by tb_scratch_remove. */
const char *tb_scratch(void);
void tb_scratch_remove(void);

/* Writes FOLDER/NAME atomically and gives its path. */
const char *tb_write_text(const char *folder, const char *name, const char *text);

/* Says that -o was written. The second writes it first, as tb_output_write does. */
void tb_report_output(const TbOptions *options);
void tb_write_output(const TbOptions *options, const void *bytes, size_t size, TbWriteMode mode);

void tb_refuse_to_replace_spec(const TbOptions *options); /* by -o */

/* The words as a shell would need them. */
const char *tb_shell_line(TbWords words);

/* Replaces this process by the program that the first word names. There is no closing NULL. */
_Noreturn void tb_become(TbWords words);

/* A setting's value as it is written after "key=", exactly; NULL if no setting can have it. */
const char *tb_override_text(const json_t *value);

/* The file that SPEC means. A bare NAME is the file NAME, else NAME.lua, else the shipped spec. */
const char *tb_find_spec(const char *given);

/* What the command line asks of the compiler. */
TbCompileOptions tb_compile_options(const TbOptions *options);

/* Whether the folder holds a run for which TbCompileOptions.first_edition is to be set. */
bool tb_began_in_first_edition(const char *folder);

/* Gives `wanted` the plan file that a run folder keeps, if it has one. */
void tb_take_kept_plan(TbCompileOptions *wanted, const char *folder);

/* A CPU's target with the threads that the command would run on. Any other is unchanged. */
TbTarget tb_target_in_hand(TbTarget target, const TbOptions *options);

/* What to ask of it for the spec and the environment that made a checkpoint, with the settings that it records. */
TbCompileOptions tb_options_of_run(const TbOptions *options, const char *path);

/* Whether a run folder's spec.lua or env.h is one that has never trained there. */
bool tb_was_edited(const char *folder, TbSource source);

/* tb_compile, with the result made ready for the C compiler and NVRTC: program.cuda_files is filled in. */
TbCompiled tb_compile_to_run(const TbCompileOptions *options);

/* The path of the training binary in the cache, built if it is not there yet. */
const char *tb_binary(const TbCompiled *compiled);

/* The same for a level of CPU that --cpu names, or for this CPU if that is NULL. */
const char *tb_binary_for(const TbCompiled *compiled, const char *cpu);

/* Likewise, the program of <tabula/env_check.h> for the spec's environment. A fused one is put on the host for it. */
const char *tb_environment_tester(TbCompiled compiled);

/* BINARY COMMAND, the overrides of run-time floats and the options that are the binary's; with no closing NULL. */
TbWords tb_binary_words(const TbCompiled *compiled, const char *command, const TbOptions *options);

_Noreturn void tb_evaluate(const TbOptions *options);
void tb_export(const TbOptions *options);
void tb_tune(const TbOptions *options);
void tb_explain(const TbOptions *options);
TbStatus tb_check_spec(const TbOptions *options);
void tb_new_project(const TbOptions *options);
TbStatus tb_doctor(const TbOptions *options);

/* `sweep` and `train --seeds`, in codegen/sweep/. Each gives the exit status. */
int tb_search_settings(const TbOptions *options);
int tb_train_seeds(const TbOptions *options);

/* `report`, in codegen/report/. */
void tb_write_report(const TbOptions *options);

#endif
