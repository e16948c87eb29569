/* The printer. One text serves both processors, since both preludes offer the primitives of <tabula/tile.h>. */
#ifndef TABULA_EMIT_EMIT_H
#define TABULA_EMIT_EMIT_H

#include "plan/plan.h"

/* The kernels of all the processor's plans. In CUDA source, TB_PLAN chooses one by its index in `plans`. */
const char *tb_emit(const TbGraph *graph, TbMachinePlans plans, TbProcessor processor, const char *spec_name);

/* program.c: the tables that the runtime reads. The second adds a plan's text to the files that a run folder keeps */
TbProgram tb_make_program(const char *spec, const TbGraph *graph, TbMachinePlans plans);
void tb_keep_plan_file(TbProgram *program, const char *text);

/* Finds the kernels of a GPU's plan that can run one another's code. It comes before the others. */
void tb_find_twins(const TbGraph *graph, const TbMachinePlan *plan);

/* That of the reset which follows this step of the environment. */
uint32_t tb_reset_stream(const TbNode *step);

#endif
