/* How many trials run at once, and in how many programs. */
#ifndef TABULA_SWEEP_SLOTS_H
#define TABULA_SWEEP_SLOTS_H

#include "sweep.h"

/* Each is the most. A program may find that it has room for fewer members. */
typedef struct {
    int trials, programs;
    int members; /* in one program */
    int spares;  /* further trials that a lone program may ready meanwhile, among its members */
    int cores;
    double bytes; /* of the host's memory, for all the trials that run on the CPU */
    TbWords gpus; /* as CUDA_VISIBLE_DEVICES names them; empty if they are not divided */
} TbSlots;

/* How many trials the command line or the spec says are to run at once, or 0 if that is left to the machine. */
int tb_trials_at_once(const TbStudy *study);

/* For so many trials that are `left`. */
TbSlots tb_divide_machine(const TbStudy *study, int left, bool may_use_gpus);

/* CUDA_VISIBLE_DEVICES for the program in a slot, or NULL. Slots take the GPUs in turn, one for each rank. */
const char *tb_gpus_of_slot(const TbStudy *study, const TbSlots *slots, int slot);

#endif
