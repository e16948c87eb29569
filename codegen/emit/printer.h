/* What the files of the printer share. */
#ifndef TABULA_EMIT_PRINTER_H
#define TABULA_EMIT_PRINTER_H

#include "emit.h"
#include "plan/nests.h"
#include "plan/parameter_cost.h"

typedef struct {
    const void *owner;
    const char *name;
    const char *hides; /* the owner's name before it */
    int *twins;        /* the names in scope that have its label, or NULL if it has none */
} TbName;

typedef struct {
    TbText out;
    int depth;
    const TbGraph *graph;
    const TbMachinePlan *plan;
    const TbKernelPlan *kernel;
    const bool *activations; /* by node id, in a plan that has quick functions for them */
    const TbTarget *target;
    int first_task;        /* of the job being printed */
    int direction;         /* of the time pass being printed, or 0 */
    TB_LIST(TbName) names; /* in scope */
    TbDict by_owner, by_label;
    const TbStep *counted; /* whose expressions know their uses */
    TbDict calls;          /* by step, where it is a call of a routine */
    struct TbHoles *holes; /* if this prints a routine */
    TbNumbers *numbers;    /* if this prints a kernel that has twins */
    bool in_large_plan;
    bool anonymous; /* it ignores labels, so that the steps of two layers come out equal */
} TbPrinter;

/* emit.c */
TbPrinter tb_printer_for(const TbGraph *graph, const TbMachinePlan *plan);
void tb_emit_body(TbPrinter *printer); /* of its kernel */

/* twins.c: a number in which twins may differ. Gives `literal`, or in a kernel with twins the launch's own */
const char *tb_launch_number(TbPrinter *printer, uint64_t number, const char *literal);

/* text.c. A line that ends in a brace indents what follows, and one that starts with a brace ends that. */
void tb_line(TbPrinter *printer, const char *format, ...) TB_PRINTF(2);
const char *tb_new_name(TbPrinter *printer, const void *owner, const char *label);
void tb_rename(TbPrinter *printer, const void *owner, const char *name);
void tb_forget_names(TbPrinter *printer, int kept);                                  /* all but the first so many */
const char *tb_owned_name(TbPrinter *printer, const void *owner, const char *label); /* new, if it has none */
const char *tb_buffer_name(TbPrinter *printer, const TbBuffer *buffer);              /* TB_NONE for NULL */
const char *tb_infix(TbMap map);                                                     /* its operator in C, or NULL */
static inline const char *tb_bool_text(bool value) { return value ? "true" : "false"; }
const char *tb_row_task_text(const TbKernelPlan *kernel); /* its number among those that divide the rows */
const char *tb_opens_text(const TbDomain *domain); /* whether the launch begins its sums, or adds to earlier parts' */
const char *tb_part_text(TbPrinter *printer, const TbBuffer *partials); /* the task's own part */
bool tb_is_tile(const TbPrinter *printer, const TbBuffer *buffer);
const char *tb_reduction_text(const TbNode *node);
void tb_declare(TbPrinter *printer, const TbBuffer *buffer);
const char *tb_random_stream_text(TbPrinter *printer, const TbNode *node);
void tb_name_step_parts(TbPrinter *printer, TbBuffers buffers);
const char *tb_literal(double number);
const char *tb_index_text(const TbView *view);

/* routines.c: in a long kernel, steps that differ only in where their buffers are become calls of one function */
typedef struct {
    const TbSection *section;
    const TbStep *step;
    int first_task, warp; /* in a parameter kernel: of its job; and the warp that it takes, if it takes one */
} TbSite;
typedef TB_LIST(TbSite) TbSites;
typedef void TbPrintSite(TbPrinter *printer, TbSite site);

void tb_define_routines(TbPrinter *printer, TbSites sites, TbPrintSite *print); /* before the kernel */
bool tb_emit_routine_call(TbPrinter *printer, const TbStep *step);              /* false if it is not one */
TbBuffers tb_buffers_outside_routines(const TbPrinter *printer, TbSections sections);

/* A number in which such steps may differ. Gives `literal`, or within a routine the name of a parameter. */
const char *tb_hole(TbPrinter *printer, const char *type, const char *name, const char *literal);

/* activations.c */
const bool *tb_find_activations(const TbGraph *graph);
const char *tb_function_name(const TbPrinter *printer, const TbNode *map); /* without its tb_ */

/* nests.c: indices in a nest */
const char *tb_nested_index(const TbNest *nest, const TbView *view); /* either may be NULL, as in tb_index_text */
bool tb_emit_band(TbPrinter *printer, const TbStep *step);           /* false if the reduction is not one */
const char *tb_tape_cell(TbPrinter *printer, const TbNest *nest, const TbBuffer *tape, const TbView *view);

/* loops.c. `range` is the first and the last-plus-one element of a parameter kernel's task. */
void tb_emit_loop(TbPrinter *printer, const TbStep *step, const char *range);
void tb_emit_scan(TbPrinter *printer, const TbStep *step);
void tb_emit_rows(TbPrinter *printer, const TbStep *step); /* either, if it is row-major */
void tb_emit_reduce(TbPrinter *printer, const TbStep *step);
void tb_define_expr(TbPrinter *printer, const TbStep *step, TbExpr *expr); /* for one element of a tensor */
const char *tb_integer_formula(const TbNode *node, const char *a, const char *b);
const char *tb_integer_text(TbPrinter *printer, const TbExpr *expr);

/* steps.c */
void tb_emit_step(TbPrinter *printer, const TbStep *step, const char *range);
void tb_emit_fetch(TbPrinter *printer, const TbStep *step); /* so that a CPU waits for a level's short reads at once */
const char *tb_staging_text(const TbVar *staged, int word); /* that word of its first record */

const char *tb_parameter_call(TbPrinter *printer, const TbStep *step, const char *range);
const char *tb_sampler_text(const TbNode *shuffle, const char *array, const char *key, const char *minibatch);
const char *tb_sample_fact_text(const TbNode *shuffle);

/* `operands` are the result, the environments and the input. An observation has no `seed`, and may have `staging`. */
typedef struct {
    const char *operands, *seed, *counter, *staging;
} TbEnvironmentCall;
const char *tb_environment_call(const TbPrinter *printer, const TbNode *node, TbEnvironmentCall call);
const char *tb_count_text(const TbNode *node, const char *counter); /* its earlier steps, from its block's counter */
const char *tb_large_step_call(TbPrinter *printer, const TbStep *step); /* for the task's environment */
const char *tb_fault_text(const TbPrinter *printer);

/* jobs.c */
void tb_define_job_routines(TbPrinter *printer);
void tb_emit_jobs(TbPrinter *printer, const TbKernelPlan *kernel);

/* batches.c: a GPU's loops over tensors, and its products of tensors as functions */
typedef struct {
    const TbBuffer *buffer; /* or else */
    const char *text;
} TbArgument;

typedef struct {
    const char *text;
    TB_LIST(TbArgument) arguments;
} TbProductCode;

void tb_emit_batches(TbPrinter *printer, const TbStep *step, const char *range);
void tb_emit_number(TbPrinter *printer, const TbStep *step, const char *warp); /* a loop of one element */
TbProductCode tb_product_code(const TbPrinter *outer, const TbStep *step);

#endif
