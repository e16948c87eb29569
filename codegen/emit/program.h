/* Turns a graph and its plans into the tables that the runtime reads. */
#ifndef TABULA_EMIT_PROGRAM_H
#define TABULA_EMIT_PROGRAM_H

#include "plan/plan.h"

TbProgram tb_make_program(const char *spec, const TbGraph *graph, TbMachinePlans plans);

/* Adds it to the files that a run folder keeps. */
void tb_keep_plan_file(TbProgram *program, const char *text);

#endif
