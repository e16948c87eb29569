/* Whether two states of one program, reached by sums in different orders, differ only by rounding.
 *
 * An optimizer may magnify rounding without bound: where a gradient is 0 but for rounding, Adam still takes a step. So
 * how far rounding moves each weight is measured, by training again from weights that differ in their last bits. */
#ifndef TABULA_COMMAND_AGREEMENT_H
#define TABULA_COMMAND_AGREEMENT_H

#include <tabula/checkpoint.h>

typedef struct TbRounding TbRounding;

/* At first it knows of no weight that rounding moves. */
TbRounding *tb_rounding_new(const TbProgram *program);

/* Nudges the parameters of a checkpoint, in place, in a way that `draw` chooses. */
void tb_nudge(const TbProgram *program, const char *path, int draw);

/* Learns from where one plan ended without the nudge, and with it. */
void tb_rounding_add(TbRounding *rounding, const TbTensorFile *plain, const TbTensorFile *nudged);

typedef struct {
    bool holds;
    bool may_be_rounding; /* it does not hold, but only weights differ */
    const char *detail;
} TbAgreement;

TbAgreement tb_agreement(const TbRounding *rounding, const TbTensorFile *a, const TbTensorFile *b);

/* The same of their bulk state, a piece at a time. It has no weights, so it gets no allowance. */
TbAgreement tb_bulk_agreement(const TbProgram *program, const TbCheckpoint *a, const TbCheckpoint *b);

#endif
