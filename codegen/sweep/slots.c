/* Divides the cores and GPUs. */
#include "slots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/host.h>
#include <tabula/system_info.h>

#include "base/process.h"

/* Of the memory that is free as the trials begin. */
static const double MOST_SHARE_OF_MEMORY = 0.8;

/* In a child, because no process that is forked after the driver has started can use it. */
static int count_gpus(const void *unused) {
    (void)unused;
    return tb_smaller(tb_system_gpu_count(), 127);
}

/* As CUDA_VISIBLE_DEVICES names them. The driver stops at the first entry that it does not know. */
static TbWords visible_gpus(void) {
    static int count = -1;
    if (count < 0) count = tb_larger(0, tb_call_in_child(count_gpus, NULL));
    const char *chosen = getenv("CUDA_VISIBLE_DEVICES");
    char *rest = chosen ? tb_format("%s", chosen) : NULL;
    TbWords names = {0};
    for (int i = 0; i < count && (rest || !chosen); i++)
        TB_PUSH(names, chosen ? strsep(&rest, ",") : tb_format("%d", i));
    return names;
}

static int ranks_of(const TbStudy *study) { return tb_larger(1, (int)study->options->ranks); }

/* Company would change a trial's times, and Python's workers take all the cores, and memory that nobody can foresee. */
int tb_trials_at_once(const TbStudy *study) {
    const TbOptions *options = study->options;
    if (options->jobs || options->together)
        return tb_larger(1, (int)options->jobs) * tb_larger(1, (int)options->together);
    bool is_timed = options->trial_timeout || options->profile || strcmp(study->metric, "sps") == 0 ||
                    strcmp(study->metric, "seconds") == 0;
    return is_timed || study->is_in_python;
}

TbSlots tb_divide_machine(const TbStudy *study, int left, bool may_use_gpus) {
    const TbOptions *options = study->options;
    int asked = tb_trials_at_once(study), ranks = ranks_of(study);
    TbSlots slots = {.trials = asked ? tb_smaller(asked, left) : left,
                     .cores = tb_host_cpus(),
                     .bytes = options->jobs ? INFINITY : MOST_SHARE_OF_MEMORY * tb_host_memory()};
    if (slots.trials > 1 && may_use_gpus && options->device != TB_DEVICE_CPU) slots.gpus = visible_gpus();
    int devices = slots.gpus.count ? slots.gpus.count : slots.cores / tb_larger(1, (int)options->threads);
    slots.programs = tb_smaller(slots.trials, options->jobs ? (int)options->jobs : tb_larger(1, devices / ranks));
    bool are_apart = study->is_on_host || ranks > 1;
    if (!asked && (are_apart || !slots.gpus.count)) slots.trials = slots.programs;
    if (!asked && !are_apart) slots.spares = tb_smaller(slots.trials, left - slots.trials);
    /* On a CPU, one program may have all the trials. More are for those that need another build. */
    slots.members = options->jobs || slots.gpus.count ? (int)tb_ceil_div(slots.trials, slots.programs)
                                                      : slots.trials + slots.spares;
    return slots;
}

const char *tb_gpus_of_slot(const TbStudy *study, const TbSlots *slots, int slot) {
    TbText names = {0};
    for (int rank = 0, ranks = ranks_of(study); rank < tb_smaller(ranks, slots->gpus.count); rank++)
        tb_print(&names, "%s%s", rank ? "," : "", slots->gpus.items[(slot * ranks + rank) % slots->gpus.count]);
    return names.data;
}
