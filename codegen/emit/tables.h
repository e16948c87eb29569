/* Prints a program as C, for the runtime to be linked with. */
#ifndef TABULA_EMIT_TABLES_H
#define TABULA_EMIT_TABLES_H

#include <tabula/program.h>

/* tables.c, which defines `const TbProgram tb_program` without its files. The text is the same on any host. */
const char *tb_print_tables(const TbProgram *program);

/* main.c, which embeds program->sources and program->cuda_files, adds them to tb_program and calls tb_main. */
const char *tb_print_main(const TbProgram *program);

/* The main.c of the program that tb_env_check_main describes. */
const char *tb_print_environment_tester(const TbEnvShape *shape);

#endif
