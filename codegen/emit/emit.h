/* The printer. One text serves both targets, since both preludes offer the primitives of <tabula/tile.h>. */
#ifndef TABULA_EMIT_H
#define TABULA_EMIT_H

#include "plan/plan.h"

/* The source of all the plan's kernels: C for a CPU plan and CUDA for the other. */
const char *tb_emit(const TbGraph *graph, const TbMachinePlan *plan, const char *spec_name);

#endif
