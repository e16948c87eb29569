/* Lets the kernels of repeated layers share their code on a GPU, where each layer of a wide network has kernels of its
 * own. *Twins* print alike but for their names, their offsets in the arena and their random streams. The first is
 * compiled, and each launch gives it those numbers as an argument, where they cost no registers. */
#include <xxhash.h>

#include "printer.h"

enum {
    FEWEST_REPEATS = 32, /* in a plan. With fewer it compiles quickly anyway */
    MOST_STEPS = 256,    /* a longer kernel has routines instead */
    MOST_NUMBERS = 256,  /* which take half of the 4 KiB that a kernel's arguments may */
};

typedef struct {
    TbKernelPlan *first;
    int count;
} Family;

const char *tb_launch_number(TbPrinter *printer, uint64_t number, const char *literal) {
    if (!printer->numbers) return literal;
    TB_PUSH(*printer->numbers, number);
    return tb_format("numbers.at[%d]", printer->numbers->count - 1);
}

static int count_steps(const TbKernelPlan *kernel) {
    int steps = 0;
    TB_EACH(section, kernel->sections) steps += section->steps.count;
    return steps;
}

/* `families` goes by a hash of the text. NULL if the kernel can have no twin. */
static Family *family_of(TbPrinter printer, TbKernelPlan *kernel, TbDict *families) {
    if (kernel->pause || count_steps(kernel) > MOST_STEPS) return NULL;
    TbMark mark = tb_mark();
    TbNumbers numbers = {0};
    printer.kernel = kernel;
    printer.numbers = &numbers;
    printer.anonymous = true;
    tb_emit_body(&printer);
    XXH128_hash_t hash = XXH3_128bits(printer.out.data, printer.out.size);
    uint64_t kept[MOST_NUMBERS]; /* to outlast the text's memory */
    for (int i = 0; i < numbers.count && i < MOST_NUMBERS; i++) kept[i] = numbers.items[i];
    tb_release(mark);
    if (!numbers.count || numbers.count > MOST_NUMBERS) return NULL;
    kernel->numbers = (TbNumbers){tb_copy(kept, sizeof *kept * (size_t)numbers.count), numbers.count};
    Family *family = tb_dict_at(families, &hash, sizeof hash, sizeof(Family));
    if (!family->count++) family->first = kernel;
    return family;
}

void tb_find_twins(const TbGraph *graph, const TbMachinePlan *plan) {
    if (plan->target.processor != TB_CUDA || plan->kernels.count <= FEWEST_REPEATS) return;
    TbPrinter printer = tb_printer_for(graph, plan);
    TbDict by_text = {0};
    Family **families = TB_NEW(Family *, plan->kernels.count);
    int repeats = 0;
    TB_EACH(kernel, plan->kernels) {
        const Family *family = families[kernel_at] = family_of(printer, kernel, &by_text);
        repeats += family && family->count > 1;
    }
    TB_EACH(kernel, plan->kernels) {
        const Family *family = families[kernel_at];
        if (repeats >= FEWEST_REPEATS && family && family->count > 1) kernel->first_twin = family->first;
    }
}
