/* The floats that are not finite, and that a spec has on purpose. */
#ifndef TABULA_IR_INFINITIES_H
#define TABULA_IR_INFINITIES_H

#include "ir.h"

/* By id, the set that each may hold, as in TbBufferDesc.meant. */
typedef struct {
    unsigned *nodes, *vars;
} TbMeant;

TbMeant tb_find_meant(const TbGraph *graph);

#endif
