/* The entry point of a training binary. */
#ifndef TABULA_MAIN_H
#define TABULA_MAIN_H

#include <tabula/program.h>

/* Runs the command that the arguments name, and returns the exit status. */
int tb_main(const TbProgram *program, int count, char **arguments);

#endif
