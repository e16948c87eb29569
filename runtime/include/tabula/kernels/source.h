/* Takes the generated kernels.c or kernels.cu apart, so that some of its kernels can be compiled without the rest. */
#ifndef TABULA_KERNELS_SOURCE_H
#define TABULA_KERNELS_SOURCE_H

#include <stdbool.h>

#include <tabula/status.h>

typedef struct {
    char *name;
    char *text;    /* with its routines, and without the comment above it, which changes with the spec's lines */
    double weight; /* roughly in proportion to a compiler's time for it */
    bool uses_environment; /* if not, it compiles to the same without "environment.h" */
    bool counts_trips;     /* it reads TB_FIRST_TRIPS, so all such kernels must be in one module */
    bool chosen;           /* the caller sets this for tb_kernels_deal, */
    int part;              /* which then sets this, or leaves it -1 */
} TbKernelText;

typedef struct {
    char *frame;      /* what every part begins with: all that is outside the kernels and is no comment */
    char *bare_frame; /* the same without the environment */
    TbKernelText *kernels;
    int count;
} TbKernelSource;

/* Reads what the source has for the plan of that index. Close it whatever the status. */
TbStatus tb_kernels_open(TbKernelSource *source, const char *text, int plan_index, TbError *error);
void tb_kernels_close(TbKernelSource *source);

/* The last of `kernels` has no text, and stands for any function that the frame itself defines. */
TbKernelText *tb_kernels_find(const TbKernelSource *source, const char *name);

/* Deals the chosen kernels into parts of about equal weight, and gives their number. That is at most `most`, and small
 * enough for the parts to weigh `least_weight` on average. */
int tb_kernels_deal(TbKernelSource *source, int most, double least_weight);

/* One of the frames and a part's kernels, to be freed; or NULL. */
char *tb_kernels_part(const TbKernelSource *source, int part, bool with_environment);

#endif
