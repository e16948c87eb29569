/* Decides when progress is shown, and in which form. */
#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/number.h>
#include <tabula/plan.h>
#include <tabula/ranks.h>

static const double FRAME_SECONDS = 0.125, MEMORY_SECONDS = 1;

/* Beside one at each tenth, a plain line is due when the run has grown a tenth longer, within these limits. */
static const double LEAST_LINE_SECONDS = 10, MOST_LINE_SECONDS = 600;

static void print_heading(const TbSession *session, const char *folder) {
    tb_put_printable(session->program->name, stdout);
    printf(" on %s (%s, ", tb_processor_name(session->plan->processor), session->device_name);
    if (tb_rank().count > 1) printf("%d ranks, ", tb_rank().count);
    if (session->threads) printf("%d thread%s, ", session->threads, session->threads == 1 ? "" : "s");
    printf("%s): %s steps in %" PRId64 " iterations, into ", tb_precision_name(session->plan->precision),
           tb_show_count((double)(session->inputs.iterations * session->program->steps_per_iteration)).text,
           session->inputs.iterations);
    tb_put_printable(folder, stdout);
    putchar('\n');
    if (session->iteration > 0) printf("resuming after iteration %" PRId64 "\n", session->iteration);
    fflush(stdout);
}

/* Draws the dashboard if stdout can show it now. mpirun gives its ranks a terminal even when its output is a file. */
static void try_frame(TbProgress *progress, bool stays) {
    TbDashboard *dashboard = &progress->dashboard;
    TbTerminal terminal = tb_terminal_of(STDOUT_FILENO);
    progress->looked_at = dashboard->seconds;
    progress->on_terminal = terminal.live && terminal.rows > 1 && tb_rank().count == 1 && dashboard->metrics;
    if (!progress->on_terminal) return;
    if (stays || dashboard->seconds - progress->memory_read_at >= MEMORY_SECONDS) {
        progress->memory_read_at = dashboard->seconds;
        dashboard->host_bytes = tb_host_peak_memory();
    }
    char *lines = tb_dashboard_lines(dashboard, terminal);
    tb_frame_draw(lines ? lines : "", stays);
    free(lines);
}

static void try_line(TbProgress *progress) {
    const TbDashboard *dashboard = &progress->dashboard;
    const TbSession *session = dashboard->session;
    double done = tb_share_done(dashboard), waited = dashboard->seconds - progress->line_at;
    bool overdue = waited >= MOST_LINE_SECONDS || (waited >= LEAST_LINE_SECONDS && waited >= progress->line_at / 10);
    if (!overdue && (int)(done * 10) <= progress->line_tenths) return;
    progress->line_at = dashboard->seconds;
    progress->line_tenths = (int)(done * 10);
    tb_frame_erase();
    printf("%3d%%  %5s steps  %5s/s", (int)(done * 100),
           tb_show_count((double)(session->iteration * session->program->steps_per_iteration)).text,
           tb_show_count(dashboard->rate).text);
    if (isfinite(dashboard->returns.latest)) printf("  return %.5g", dashboard->returns.latest);
    TbEvaluating evaluating = session->program->evaluating;
    if (evaluating.every && dashboard->metrics && isfinite(dashboard->metrics[evaluating.first_metric]))
        printf("  eval %.5g", dashboard->metrics[evaluating.first_metric]);
    printf("  %s left\n", tb_show_seconds(tb_seconds_left(dashboard)).text);
    fflush(stdout);
}

void tb_progress_start(TbProgress *progress, const TbSession *session, int64_t last_iteration, const char *folder,
                       double seconds) {
    const TbProgram *program = session->program;
    *progress = (TbProgress){.dashboard = {.session = session, .last_iteration = last_iteration, .seconds = seconds},
                             .return_index = tb_metric_index(program, TB_MEAN_RETURN),
                             .memory_read_at = -INFINITY,
                             .line_at = seconds};
    TbDashboard *dashboard = &progress->dashboard;
    progress->line_tenths = (int)(tb_share_done(dashboard) * 10);
    dashboard->metrics = calloc((size_t)program->metric_count + 1, sizeof(double));
    for (int i = 0; dashboard->metrics && i < program->metric_count; i++) dashboard->metrics[i] = NAN;
    tb_trend_add(&dashboard->returns, tb_mean_return(session));
    print_heading(session, folder);
    if (session->iteration < last_iteration) try_frame(progress, false);
}

void tb_progress_update(TbProgress *progress, const TbSample *line, int64_t iterations) {
    TbDashboard *dashboard = &progress->dashboard;
    const TbProgram *program = dashboard->session->program;
    dashboard->seconds = line->seconds;
    dashboard->rate = line->rate;
    int length_index = tb_metric_index(program, "mean_length");
    for (int i = 0; dashboard->metrics && i < program->metric_count; i++)
        if (!isnan(line->metrics[i]) || i == length_index) dashboard->metrics[i] = line->metrics[i];
    for (int64_t i = 0; progress->return_index >= 0 && i < iterations; i++)
        tb_trend_add(&dashboard->returns, line->metrics[progress->return_index]);
    if (line->seconds - progress->looked_at >= FRAME_SECONDS) try_frame(progress, false);
    if (!progress->on_terminal) try_line(progress);
}

void tb_progress_end(TbProgress *progress) {
    if (progress->on_terminal) try_frame(progress, true);
    tb_frame_erase();
    free(progress->dashboard.metrics);
    *progress = (TbProgress){0};
}
