/* A population on one GPU. Its members share a context, a module, an allocation and their graphs, and each is a device
 * with an arena of its own. Kernels take the member from an axis of their grid.
 *
 * Each member may have a thread of its own. Its runs wait in a queue. When it needs their result, it waits until the
 * others have runs too, and then those of all are sent together: one launch for the runs that are alike, whatever
 * iterations they are at, and one copy of what they give back. Members that are busy elsewhere, as in saving, are
 * waited for only a moment. None of this changes a result.
 *
 * Once the GPU has failed for one member, it fails for all. */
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

bool tb_grid_failed(TbGrid *grid);

/* Once no member runs: NULL, or why it launched kernels one by one. A graph that cannot be captured changes no result.
 */
const char *tb_grid_note(const TbGrid *grid);

/* Takes a free place for the calling thread, which closing the device gives back. */
TbStatus tb_grid_join(TbGrid *grid, TbDevice **member, TbError *error);

/* After its members. `status` is that of the work before: a failure there is returned, with its message untouched. */
TbStatus tb_grid_close(TbGrid *grid, TbStatus status, TbError *error);

#endif
