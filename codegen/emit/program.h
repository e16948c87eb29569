/* Turns a graph and its plans into the tables that the runtime reads. */
#ifndef TABULA_PLAN_PROGRAM_H
#define TABULA_PLAN_PROGRAM_H

#include "compiler.h"
#include "plan/plan.h"

TbProgram tb_make_program(const TbCompileOptions *options, const TbGraph *graph, TbMachinePlans plans);

/* Adds it to the files that a run folder keeps. */
void tb_keep_plan_file(TbProgram *program, const char *text);

#endif
