/* What this machine has of the libraries that the runtime opens, found just as a run finds them.
 *
 * Each function says whether the thing can be used, and sets the message either way: to what it is, or to why not. */
#ifndef TABULA_SYSTEM_INFO_H
#define TABULA_SYSTEM_INFO_H

#include <stdbool.h>

#include <tabula/status.h>

bool tb_system_nvrtc(TbError *said);
bool tb_system_driver(TbError *said);
bool tb_system_gpus(TbError *said);
bool tb_system_mpi(const char **launcher, TbError *said);
bool tb_system_nccl(TbError *said);

/* Whether there is a CUDA driver. It neither starts it nor opens NVRTC. */
bool tb_system_has_driver(void);

/* The GPUs that the CUDA driver shows; 0 without a driver. It starts the driver, which no later fork can then use. */
int tb_system_gpu_count(void);

#endif
