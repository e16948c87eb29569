/* Adds to a graph the measurements that <tabula/probe.h> describes. */
#ifndef TABULA_IR_PROBE_H
#define TABULA_IR_PROBE_H

#include "ir.h"

/* `gradients` are those of `loss`, just taken. */
void tb_probe_gradients(TbGraph *graph, TbNode *loss, TbGradients gradients);

/* `error` is one number, which is 0 but for rounding if `claim` holds. */
void tb_probe_claim(TbGraph *graph, const char *claim, TbNode *error);

/* Once the variables have their names. */
void tb_probe_finish(TbGraph *graph);

#endif
