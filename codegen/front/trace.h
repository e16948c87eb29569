/* Runs a spec, and gives the graph that it builds. */
#ifndef TABULA_FRONT_TRACE_H
#define TABULA_FRONT_TRACE_H

#include "compiler.h"
#include "ir/ir.h"

/* Every variable has its name, and every entry its blocks. Exits through tb_fail on a mistake in the spec. */
TbGraph *tb_trace(const TbCompileOptions *options);

/* By id, the nodes that the graph's `outputs` need. A draw needs no others. */
bool *tb_nodes_of_ports(const TbGraph *graph);

#endif
