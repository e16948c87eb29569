/* The profile, as a table and as JSON. */
#include "commands.h"

#include <inttypes.h>
#include <string.h>

#include <tabula/number.h>
#include <tabula/plan.h>

typedef struct {
    int64_t launches; /* in an iteration that has any */
    double seconds;   /* the mean of one launch */
    double share;
} Timing;

static double total_seconds(const TbSession *session) {
    double total = 0;
    for (int i = 0; i < session->plan->kernel_count; i++) total += session->kernel_seconds[i];
    return total;
}

static Timing timing_of(const TbSession *session, int64_t iterations, int kernel) {
    int64_t launches = tb_plan_launches(session->plan, TB_ENTRY_TRAIN, kernel);
    int every = session->plan->kernels[kernel].every;
    if (every) iterations = session->iteration / every - (session->iteration - iterations) / every;
    if (!launches || !iterations) return (Timing){0};
    double seconds = session->kernel_seconds[kernel];
    return (Timing){launches, seconds / (double)launches / (double)iterations, seconds / total_seconds(session)};
}

void tb_profile_print(const TbSession *session, int64_t iterations) {
    if (!iterations) return;
    const TbPlan *plan = session->plan;
    int width = (int)strlen("kernel");
    for (int i = 0; i < plan->kernel_count; i++)
        if (timing_of(session, iterations, i).launches && (int)strlen(plan->kernels[i].name) > width)
            width = (int)strlen(plan->kernels[i].name);
    printf("\nMean times over %" PRId64 " iterations on %s, with rates by the plan's count:\n", iterations,
           session->device_name);
    printf("%-*s %8s %12s %6s %8s %12s\n", width, "kernel", "launches", "each (us)", "share", "FLOP/s", "traffic/s");
    for (int i = 0; i < plan->kernel_count; i++) {
        const TbKernel *kernel = &plan->kernels[i];
        Timing timing = timing_of(session, iterations, i);
        if (!timing.launches) continue;
        double rate = timing.seconds > 0 ? 1 / timing.seconds : 0;
        printf("%-*s %8" PRId64 " %12.1f %5.1f%% %8s %12s\n", width, kernel->name, timing.launches,
               timing.seconds * 1e6, timing.share * 100, tb_show_count(kernel->flops * rate).text,
               tb_show_bytes(kernel->bytes * rate).text);
    }
    printf("%-*s %8" PRId64 " %12.1f\n\n", width, "in all", tb_plan_launches(plan, TB_ENTRY_TRAIN, -1),
           total_seconds(session) / (double)iterations * 1e6);
}

json_t *tb_profile_json(const TbSession *session, int64_t iterations) {
    json_t *kernels = json_array();
    for (int i = 0; i < session->plan->kernel_count; i++) {
        Timing timing = timing_of(session, iterations, i);
        if (!timing.launches) continue;
        json_array_append_new(kernels,
                              json_pack("{so sI so so}", "name", tb_json_text(session->plan->kernels[i].name),
                                        "launches", (json_int_t)timing.launches, "seconds",
                                        tb_json_number(timing.seconds), "share", tb_json_number(timing.share)));
    }
    return kernels;
}
