/* Shares the machine among the trials that run at once. */
#ifndef TABULA_SWEEP_SLOTS_H
#define TABULA_SWEEP_SLOTS_H

#include <tabula/options.h>

typedef struct {
    int threads;      /* for each rank; 0 leaves it to the trial */
    const char *gpus; /* for CUDA_VISIBLE_DEVICES; NULL leaves that as it is */
} TbSlot;

/* `count` slots. They divide the cores unless --threads is given, and take the visible GPUs in turn, one
 * for each rank. */
const TbSlot *tb_share_machine(const TbOptions *options, int count);

#endif
