/* The host's C compiler, as every part of a binary uses it. */
#ifndef TABULA_LINK_OBJECTS_H
#define TABULA_LINK_OBJECTS_H

#include <tabula/cache.h>

#include "base/process.h"

/* Tabula's own flags for a level of CPU that --cpu names, or for this CPU if that is NULL. */
const char *tb_flags_for(const char *cpu);

/* The words of TABULA_CFLAGS, and whether they leave the optimiser on. */
TbWords tb_user_flags(void);
bool tb_user_optimises(void);

/* Of the toolchain, this CPU, and Tabula's flags followed by the user's. */
TbKey tb_key_of_compiler(const char *flags, TbWords user_flags);

/* The compiler, `inputs`, Tabula's flags and the user's, which come last so that they win. */
TbProcess tb_compiler_step(TbWords inputs, const char *flags, const char *output);

/* Appends the paths of the runtime's archive, and of those that it needs. */
void tb_add_runtime(TbWords *inputs);

/* Writes NAME.c in the scratch folder, and gives what compiles it to tb_object_path(name). */
TbProcess tb_object_step(const char *name, const char *text, const char *flags);
const char *tb_object_path(const char *name);

/* Exits after the compiler has said this of Tabula's code. `flags` are those that it had. */
_Noreturn void tb_report_compiler_failure(const char *flags, const char *said);

#endif
