/* Divides the cores and GPUs. */
#include "worker.h"

#include <stdlib.h>
#include <string.h>

#include <tabula/host.h>
#include <tabula/system_info.h>

#include "base/process.h"

/* In a child, because no process that is forked after the driver has started can use it. */
static int count_gpus(const void *unused) {
    (void)unused;
    return tb_smaller(tb_system_gpu_count(), 127);
}

/* As CUDA_VISIBLE_DEVICES names them. The driver stops at the first entry that it does not know. */
static TbWords visible_gpus(void) {
    const char *chosen = getenv("CUDA_VISIBLE_DEVICES");
    char *rest = chosen ? tb_format("%s", chosen) : NULL;
    TbWords names = {0};
    for (int i = 0, count = tb_call_in_child(count_gpus, NULL); i < count && (rest || !chosen); i++)
        TB_PUSH(names, chosen ? strsep(&rest, ",") : tb_format("%d", i));
    return names;
}

const TbSlot *tb_share_machine(const TbOptions *options, int count) {
    TbSlot *slots = TB_NEW(TbSlot, count);
    if (count == 1) return slots;
    TbWords gpus = options->device == TB_DEVICE_CPU ? (TbWords){0} : visible_gpus();
    int cpus = tb_host_cpus(), ranks = tb_larger(1, (int)options->ranks);
    for (int i = 0; i < count; i++) {
        if (!options->threads) slots[i].threads = tb_larger(1, (cpus / count + (i < cpus % count)) / ranks);
        TbText names = {0};
        for (int rank = 0; rank < tb_smaller(ranks, gpus.count); rank++)
            tb_print(&names, "%s%s", rank ? "," : "", gpus.items[(i * ranks + rank) % gpus.count]);
        slots[i].gpus = names.data;
    }
    return slots;
}
