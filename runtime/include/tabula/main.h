/* The entry point of a training binary. */
#ifndef TABULA_MAIN_H
#define TABULA_MAIN_H

#include <tabula/program.h>

/* Runs the command that the arguments name, and returns the exit status. */
int tb_main(const TbProgram *program, int count, char **arguments);

/* The same for the program that tables.c defines, with the files and CPU features of `linked`. The caller is compiled
 * for the kernels' CPU, which this one may not be, so it must not do so much as copy a struct. */
int tb_main_linked(const TbProgram *tables, const TbProgram *linked, int count, char **arguments);

#endif
