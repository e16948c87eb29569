/* The profile, as a table and as JSON. */
#include "commands.h"

#include <inttypes.h>
#include <string.h>

#include <tabula/number.h>
#include <tabula/plan.h>

#include "program/values.h"

typedef struct {
    int64_t launches; /* in an iteration that has any, if its conditions always hold */
    double seconds;   /* the mean of one launch */
    double share;
    double frequency; /* the share of those launches that ran, from the iteration in which one first did */
} Timing;

static double total_seconds(const TbSession *session) {
    double total = 0;
    for (int i = 0; i < session->plan->kernel_count; i++)
        total += session->times[i].seconds + session->times[i].skipped_seconds;
    return total;
}

static Timing timing_of(const TbSession *session, int index) {
    const TbKernel *kernel = &session->plan->kernels[index];
    TbKernelTime time = session->times[index];
    int64_t launches = tb_plan_launches(session->plan, TB_ENTRY_TRAIN, index),
            every = kernel->every ? kernel->every : 1;
    if (!launches || !time.since) return (Timing){0};
    int64_t due = (session->iteration - time.since) / every + 1;
    return (Timing){launches, time.seconds / (double)launches / time.rounds,
                    (time.seconds + time.skipped_seconds) / total_seconds(session),
                    time.rounds / (double)(due * every)};
}

static void print_conditions(const TbSession *session) {
    const TbPlan *plan = session->plan;
    for (int condition = 0; condition < session->program->condition_count; condition++) {
        int kernel = 0;
        while (kernel < plan->kernel_count &&
               (tb_condition_index(session->program, &plan->kernels[kernel]) != condition ||
                !tb_plan_launches(plan, TB_ENTRY_TRAIN, kernel)))
            kernel++;
        if (kernel == plan->kernel_count) continue;
        printf("The condition of %s ", tb_line_of_condition(session->program, condition).text);
        if (session->times[kernel].since)
            printf("held %.3g%% of the time from iteration %" PRId64 ", and its kernels' times are of those runs.\n",
                   100 * timing_of(session, kernel).frequency, session->times[kernel].since);
        else
            puts("never held, so its kernels are left out.");
    }
}

void tb_profile_print(const TbSession *session, int64_t iterations) {
    if (!iterations) return;
    const TbPlan *plan = session->plan;
    int width = (int)strlen("kernel");
    for (int i = 0; i < plan->kernel_count; i++)
        if (timing_of(session, i).launches && (int)strlen(plan->kernels[i].name) > width)
            width = (int)strlen(plan->kernels[i].name);
    printf("\nMean times over %" PRId64 " iterations on %s, with rates by the plan's count:\n", iterations,
           session->device_name);
    printf("%-*s %8s %12s %6s %8s %12s\n", width, "kernel", "launches", "each (us)", "share", "FLOP/s", "traffic/s");
    for (int i = 0; i < plan->kernel_count; i++) {
        const TbKernel *kernel = &plan->kernels[i];
        Timing timing = timing_of(session, i);
        if (!timing.launches) continue;
        double rate = timing.seconds > 0 ? 1 / timing.seconds : 0;
        printf("%-*s %8" PRId64 " %12.1f %5.1f%% %8s %12s\n", width, kernel->name, timing.launches,
               timing.seconds * 1e6, timing.share * 100, tb_show_count(kernel->flops * rate).text,
               tb_show_bytes(kernel->bytes * rate).text);
    }
    printf("%-*s %8" PRId64 " %12.1f\n", width, "in all", tb_plan_launches(plan, TB_ENTRY_TRAIN, -1),
           total_seconds(session) / (double)iterations * 1e6);
    print_conditions(session);
    putchar('\n');
}

json_t *tb_profile_json(const TbSession *session) {
    json_t *kernels = json_array();
    for (int i = 0; i < session->plan->kernel_count; i++) {
        Timing timing = timing_of(session, i);
        if (!timing.launches) continue;
        json_array_append_new(
            kernels, json_pack("{so sI so so so}", "name", tb_json_text(session->plan->kernels[i].name), "launches",
                               (json_int_t)timing.launches, "seconds", tb_json_number(timing.seconds), "share",
                               tb_json_number(timing.share), "frequency", tb_json_number(timing.frequency)));
    }
    return kernels;
}
