/* What the files that print kernels in registers share. */
#ifndef TABULA_EMIT_FRAGMENTS_H
#define TABULA_EMIT_FRAGMENTS_H

#include "plan/fragments.h"
#include "printer.h"

/* fragments.c: the kernel's body, after its arrays are declared. `open_tiles` opens the loop over tiles */
void tb_emit_fragments(TbPrinter *printer, void (*open_tiles)(TbPrinter *, const TbKernelPlan *));

/* fragment_regions.c: `for_all` says that every thread that comes to it is active in it */
void tb_emit_region(TbPrinter *printer, const TbRegion *region, bool for_all);

/* fragment_calls.c */
const char *tb_cell_name(TbPrinter *printer, const TbCell *cell);
const char *tb_cell_type(const TbCell *operand);
const char *tb_integer_name(TbPrinter *printer, const TbNode *node);
const char *tb_array_text(TbPrinter *printer, const TbOperation *operation);
const char *tb_stream_text(TbPrinter *printer, const TbOperation *stream, const char *at);
const char *tb_fragment_call(TbPrinter *printer, const TbInstruction *instruction); /* NULL unless it is one call */

#endif
