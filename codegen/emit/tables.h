/* Prints a program as C, for the runtime to be linked with. */
#ifndef TABULA_EMIT_TABLES_H
#define TABULA_EMIT_TABLES_H

#include <tabula/program.h>

#include "base/base.h"

/* tables.c, which defines `const TbProgram tb_program` without its files. The text is the same on any host. */
const char *tb_print_tables(const TbProgram *program);

/* What follows that in a binary: it adds the program's files and any recipe to tb_program, and calls tb_main. It
 * appends the files' bytes to `embedded`, and the second function's text then brings those in from a file. */
const char *tb_print_main(const TbProgram *program, bool has_backend, TbText *embedded);
const char *tb_print_embedding(const char *path);

/* All of the program that tb_env_check_main describes. */
const char *tb_print_environment_tester(const TbEnvShape *shape);

/* The entry point of an environment's shared library, which <tabula/main.h> describes. */
const char *tb_print_environment_opener(const TbEnvShape *shape);

#endif
