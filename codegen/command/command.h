/* What the commands of `tabula` have in common. Where they cannot go on they print why and exit, with the documented
 * status.
 *
 * To add a command, write NAME.c here with a TbCommand named tb_NAME_command, and list NAME in commands.c. */
#ifndef TABULA_COMMAND_COMMAND_H
#define TABULA_COMMAND_COMMAND_H

#include <tabula/sources.h>

#include "link/link.h"

extern const TbCommand *const tb_commands[]; /* it ends with NULL */

/* The options of a command that compiles a SPEC. */
#define TB_SPEC_OPTIONS "--precision", "--env", "--plan", "--no-fuse", "--dump", "--json"

/* Refuses a -o that may not be written, or that is the spec, before long work. */
void tb_check_output(const TbOptions *options);

/* Both say that -o was written, and give the exit status 0. The second writes it first, as tb_output_write does. */
int tb_report_output(const TbOptions *options);
int tb_write_output(const TbOptions *options, const void *bytes, size_t size, TbWriteMode mode);

/* What `BIN conditions --json` prints, given these further flags; or NULL if the program has none. Release it. */
json_t *tb_find_conditions(const TbCompiled *compiled, const TbOptions *options, const char *flags);

/* The file that SPEC means. A bare NAME is the file NAME, else NAME.lua, else the shipped spec. */
const char *tb_find_spec(const char *given);

/* What to ask of the compiler for the spec and the environment that made a checkpoint, with the settings that it
 * records. */
TbCompileOptions tb_options_of_run(const TbOptions *options, const char *path);

/* changed_env.c. Adds to a run's `wanted` the header and the fixed settings that `eval` was given, and exits unless
 * they change the environment alone. */
void tb_change_environment(const TbOptions *options, TbCompileOptions *wanted);

/* What an agent sees and does, in words. */
const char *tb_seat_text(const TbEnvironment *environment);

/* Whether two settings are both read at run time, or are fixed at one value. */
bool tb_is_fixed_alike(const TbHyper *a, const TbHyper *b);

/* Whether a run folder's spec.lua or env.h is one that has never trained there. */
bool tb_was_edited(const char *folder, TbSource source);

#endif
