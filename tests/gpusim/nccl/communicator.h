/* What the stand-in for NCCL shares between its API and its collectives. */
#ifndef GPUSIM_COMMUNICATOR_H
#define GPUSIM_COMMUNICATOR_H

#include "driver/driver.h"
#include "mesh.h"

struct ncclComm {
    Mesh mesh;
    ncclResult_t error; /* sticks */
    bool has_run;       /* a collective, outside any capture */
    uint32_t captured;  /* collectives so far */
};

/* Says why the call in progress fails, keeps that for ncclGetLastError, and returns the code. */
ncclResult_t sim_nccl_refuse(ncclResult_t code, const char *format, ...) PRINTF_LIKE(2);

/* Makes a failure stick, and hangs up so that the other ranks fail too. */
ncclResult_t sim_nccl_break(ncclComm_t comm, ncclResult_t code);

/* Checks the type, the operator and the buffers. */
ncclResult_t sim_check_collective(const Collective *collective);

#endif
