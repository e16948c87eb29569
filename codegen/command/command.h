/* The parts of the `tabula` command. Where they cannot go on they print why and exit, with the documented status. */
#ifndef TABULA_COMMAND_COMMAND_H
#define TABULA_COMMAND_COMMAND_H

#include <tabula/sources.h>

#include "link/link.h"

/* Says that -o was written. The second writes it first, as tb_output_write does. */
void tb_report_output(const TbOptions *options);
void tb_write_output(const TbOptions *options, const void *bytes, size_t size, TbWriteMode mode);

void tb_refuse_to_replace_spec(const TbOptions *options); /* by -o */

/* The file that SPEC means. A bare NAME is the file NAME, else NAME.lua, else the shipped spec. */
const char *tb_find_spec(const char *given);

/* What to ask of it for the spec and the environment that made a checkpoint, with the settings that it records. */
TbCompileOptions tb_options_of_run(const TbOptions *options, const char *path);

/* Whether a run folder's spec.lua or env.h is one that has never trained there. */
bool tb_was_edited(const char *folder, TbSource source);

_Noreturn void tb_evaluate(const TbOptions *options);
void tb_export(const TbOptions *options);
void tb_tune(const TbOptions *options);
void tb_explain(const TbOptions *options);
TbStatus tb_check_spec(const TbOptions *options);
void tb_new_project(const TbOptions *options);
TbStatus tb_doctor(const TbOptions *options);

#endif
