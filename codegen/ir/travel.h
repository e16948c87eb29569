/* The variables that go with a policy's weights. */
#ifndef TABULA_IR_TRAVEL_H
#define TABULA_IR_TRAVEL_H

#include "ir.h"

/* For each variable, by id. */
const TbTravel *tb_find_travel(const TbGraph *graph);

#endif
