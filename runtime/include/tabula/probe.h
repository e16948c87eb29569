/* What `tabula check` has the compiler add to a program, by the names of its settings and metrics. Such a program
 * trains as the plain one does, and its `check` command reads these in place of checking the state.
 *
 * Each parameter that a gradient reaches has a step, which is 0 unless it is the one being probed. Wherever gradients
 * are taken, the loss is computed again with the parameter moved that far each way along a direction d. */
#ifndef TABULA_PROBE_H
#define TABULA_PROBE_H

#include <tabula/json.h>

#define TB_PROBE_MARK "(probe)"              /* a setting that every such program has */
#define TB_PROBE_STEP "(probe step) "        /* a setting; the parameter's name follows */
#define TB_PROBE_MOVED "(probe) moved"       /* above 0 if a loss that reaches that parameter ran */
#define TB_PROBE_PREDICTED "(probe) derived" /* step * <gradient, d> */
#define TB_PROBE_MEASURED "(probe) measured" /* half the difference of the two losses */
#define TB_PROBE_MISS "(probe) miss"         /* how far apart those are */
#define TB_PROBE_LOSS "(probe) loss"         /* its magnitude, which sets the rounding error */
#define TB_PROBE_CLAIM "(probe claim) "      /* the error in a claim of the library's, whose words follow */

/* Prints a line for any check, probe or not, and adds it to `results`, which has "passed" and the lists "checks" and
 * "unchecked". */
void tb_checks_add(json_t *results, const char *claim, bool passed, const char *detail);

/* The same for a claim that could not be put to the test. */
void tb_checks_skip(json_t *results, const char *claim, const char *why);

#endif
