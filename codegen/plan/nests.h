/* A loop's elements as nested axes, the outermost first, along which its views step evenly and so need no division. */
#ifndef TABULA_PLAN_NESTS_H
#define TABULA_PLAN_NESTS_H

#include "plan.h"

enum { TB_NEST_RANK = 8 };
typedef struct {
    int rank;
    int inner[TB_NEST_RANK + 1];     /* axis i takes steps of inner[i + 1] elements, within inner[i] */
    const char *index[TB_NEST_RANK]; /* the printer's */
    bool divides;                    /* some view does not follow the axes, and needs the element's own index, `f` */
} TbNest;

TbNest tb_nest_of(const TbKernelPlan *kernel, const TbStep *step);
bool tb_steps_evenly(const TbNest *nest, const TbView *view);
static inline int tb_axis_size(const TbNest *nest, int axis) {
    return nest->inner[axis] / tb_larger(nest->inner[axis + 1], 1);
}
static inline bool tb_is_reduced(const TbNest *nest, const TbNode *reduce, int axis) {
    return nest->inner[axis] > reduce->n && nest->inner[axis] <= reduce->k * reduce->n;
}
static inline TbView tb_results_view(const TbNode *reduce) {
    return (TbView){{3, {reduce->m, reduce->k, reduce->n}}, 0, {reduce->n, 0, 1}};
}
int tb_axis_stride(const TbNest *nest, const TbView *view, int axis);
bool tb_view_on_tape(const TbBuffer *tape, const TbView *view, TbView *both);
int tb_shared_reads(const TbNest *nest, const TbStep *step, int axis); /* those that are the same all along it */

/* A sum of products over a sliding window, which tensor cores can take: see <tabula/cuda/band.h>. */
typedef struct {
    const TbExpr *a, *b;
    int window, features; /* axes of the nest */
    TbNest nest;
} TbBand;
bool tb_find_band(const TbKernelPlan *kernel, const TbTarget *target, const TbStep *reduce, TbBand *band);

#endif
