/* A population on one GPU. Its members share a context, a module, an allocation and their graphs, and each is a device
 * with an arena of its own. Kernels take the member from an axis of their grid.
 *
 * A member's runs wait in a queue. When one member needs the result of its own, or all have an iteration there, those
 * of all are sent together: one launch for the runs that are alike, whatever iterations they are at, and one copy of
 * what they give back. So a caller should launch for every member before it waits for any. Another order is slower, and
 * gives the same results.
 *
 * One thread at a time may use a grid and its members. Once the GPU has failed for one, it fails for all. */
#ifndef TABULA_RUNTIME_DEVICE_GRID_H
#define TABULA_RUNTIME_DEVICE_GRID_H

#include "device.h"

typedef struct TbGrid TbGrid;

/* Why this process cannot run the program in a grid, or NULL. */
const char *tb_grid_refusal(const TbProgram *program);

/* Makes room for `wanted` members, or for as many as fit, which is at least one. On failure nothing is left to close.
 */
TbStatus tb_grid_open(const TbProgram *program, TbPrecision precision, int wanted, bool no_graphs, TbGrid **opened,
                      TbError *error);

int tb_grid_capacity(const TbGrid *grid);

bool tb_grid_failed(const TbGrid *grid);

/* NULL, or why it launches kernels one by one. A graph that cannot be captured changes no result. */
const char *tb_grid_note(const TbGrid *grid);

/* Takes a free place, which closing the device gives back. */
TbStatus tb_grid_join(TbGrid *grid, TbDevice **member, TbError *error);

/* After its members. `status` is that of the work before: a failure there is returned, with its message untouched. */
TbStatus tb_grid_close(TbGrid *grid, TbStatus status, TbError *error);

#endif
