/* NCCL, opened with dlopen: the exchanges between the GPUs of a run's ranks. */
#ifndef TABULA_RUNTIME_DEVICE_CUDA_NCCL_H
#define TABULA_RUNTIME_DEVICE_CUDA_NCCL_H

#include <tabula/program.h>

#include "driver.h"

typedef struct TbNccl TbNccl;

/* Loads the library, and fails if it is too old. 2.13.4 is 21304. */
TbStatus tb_nccl_version(int *version, TbError *error);

/* Collective, with this rank's context current. Close it whatever the status. */
TbStatus tb_nccl_open(TbNccl **opened, TbError *error);

/* Queues the exchanges that follow a launch of `kernel`. The stream may be capturing. */
TbStatus tb_nccl_exchange(TbNccl *nccl, const TbKernel *kernel, TbCuPointer arena, TbCuStream stream, TbError *error);

/* Fails if the link to another rank has. A stream then never finishes, so whoever waits for one must keep asking. */
TbStatus tb_nccl_check(TbNccl *nccl, TbError *error);

/* Comes after the graphs that captured it are destroyed. With `abandon` it waits for no other rank, and frees a stream
 * that does. `nccl` may be NULL. */
TbStatus tb_nccl_close(TbNccl *nccl, bool abandon, TbError *error);

#endif
