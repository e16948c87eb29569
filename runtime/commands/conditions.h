/* Finds the iterations in which a program's conditional work first runs. Nothing can check or time it before them, and
 * to force a condition would be wrong, since it may guard a division. */
#ifndef TABULA_RUNTIME_COMMANDS_CONDITIONS_H
#define TABULA_RUNTIME_COMMANDS_CONDITIONS_H

#include <tabula/options.h>

#include "session/session.h"

/* The search goes so many iterations beyond the last that it finds. */
enum { TB_AFTER_FIRST_HOLD = 2 };

/* The first two iterations in which a condition held, or 0. */
typedef struct {
    int64_t first, second;
} TbHolds;

typedef struct {
    TbHolds *holds; /* for each of the program's conditions */
    int64_t searched;
    char extent[160]; /* in words, such as "the first 50 iterations, which are the whole run" */
} TbReach;

/* Collective. Trains in a session of its own, until all have held. It gives up at the end of the run, and after
 * `stop_after` iterations or, if that is TB_UNSET, after some seconds. Free `holds` whatever the status. */
TbStatus tb_reach(TbReach *reach, const TbProgram *program, TbSessionOptions options, int64_t stop_after,
                  TbError *error);

#endif
