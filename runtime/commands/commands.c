/* Chooses a training binary's command, and holds the shortest, `state`. */
#include "commands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include <tabula/host.h>
#include <tabula/main.h>
#include <tabula/number.h>
#include <tabula/plan.h>
#include <tabula/ranks.h>

#include "base/watch.h"

void tb_end_output(const TbOptions *options) {
    fflush(stdout);
    if (options->json) dup2(STDERR_FILENO, STDOUT_FILENO);
}

/* It opens no device: `--device cuda` shows the best CUDA plan, and anything else the CPU's. */
static TbStatus command_state(const TbProgram *program, const TbOptions *options, TbError *error) {
    TbCapability ideal = {options->device == TB_DEVICE_CUDA ? TB_CUDA : TB_CPU, INT32_MAX, SIZE_MAX};
    const TbPlan *plan = NULL;
    TB_TRY(tb_plan_choose(program, ideal, (TbPrecision)options->precision, &plan, error));
    tb_print_buffers(stdout, program, plan);
    if (options->json) tb_json_print(json_pack("{so}", "buffers", tb_json_buffers(program, plan)));
    return TB_OK;
}

/* `--ranks 1` keeps the tasks of one launcher apart. */
static TbStatus join_ranks(const TbInvocation *invocation, TbError *error) {
    int64_t wanted = invocation->options.ranks;
    if (wanted != 1) TB_TRY(tb_ranks_join(invocation->program->most_ranks, error));
    if (wanted && wanted != tb_rank().count)
        return TB_ERROR(error, TB_BAD_INPUT, "--ranks is %" PRId64 ", but the launcher started %d", wanted,
                        tb_rank().count);
    return TB_OK;
}

static const TbCommand TRAIN = {"train", "[key=value...]", TB_TRAIN_SUMMARY, .options = {TB_TRAIN_OPTIONS}};
static const TbCommand POPULATION = {"population", "N", "for sweeps: train the runs that stdin asks for, N at once",
                                     .options = {TB_TRAIN_OPTIONS}};
static const TbCommand EVAL = {"eval", "RUN [key=value...]", TB_EVAL_SUMMARY, .options = {TB_EVAL_OPTIONS}};
static const TbCommand CHECK = {"check", "[key=value...]", TB_CHECK_SUMMARY, .options = {TB_CHECK_OPTIONS}};
static const TbCommand CONDITIONS = {"conditions", "[key=value...]",
                                     "find the iteration in which each condition first holds",
                                     .options = {TB_CHECK_OPTIONS, "--ranks"}};
static const TbCommand STATE = {"state", "", "print the state table", .options = {"--device", "--precision", "--json"}};
static const TbCommand *const COMMANDS[] = {&TRAIN, &EVAL, &CHECK, &CONDITIONS, &STATE, &POPULATION, NULL};

static bool launches_ranks(const TbOptions *options) { return options->ranks > 1 && tb_ranks_launched() <= 1; }

static TbStatus run_command(const TbInvocation *invocation, TbTrained *trained, TbError *error) {
    const TbCommand *command = invocation->options.command;
    if (command == &TRAIN || command == &POPULATION || command == &CONDITIONS) TB_TRY(join_ranks(invocation, error));
    if (command == &TRAIN) return tb_command_train(invocation, (TbCompany){0}, trained, error);
    if (command == &POPULATION) return tb_command_population(invocation, &TRAIN, error);
    if (command == &CONDITIONS) return tb_command_conditions(invocation, error);
    if (command == &EVAL) return tb_command_eval(invocation->program, &invocation->options, error);
    if (command == &CHECK) return tb_command_check(invocation, error);
    return command == &STATE ? command_state(invocation->program, &invocation->options, error) : TB_OK;
}

static TbStatus run_watched(const TbInvocation *invocation, TbTrained *trained, TbError *error) {
    TbWatched watched;
    tb_watch_crashes();
    tb_watch_join(&watched);
    tb_watchdog_start();
    TbStatus status = run_command(invocation, trained, error);
    tb_watchdog_end();
    tb_watch_leave(&watched);
    return status;
}

int tb_main(const TbProgram *program, int count, char **arguments) {
    TbInvocation invocation = {.program = program, .command_line = getenv(TB_COMMAND_VARIABLE), .started = tb_now()};
    tb_parse_number(tb_variable(TB_STARTED_VARIABLE, ""), &invocation.started);
    char *own_line = tb_command_line(count, arguments);
    if (!invocation.command_line) invocation.command_line = own_line ? own_line : "";

    TbError error;
    TbTrained trained = {0};
    int ranks_status = 0;
    TbStatus status = tb_options_parse(&invocation.options, TB_FOR_BINARY, COMMANDS, count, arguments, &error);
    if (status == TB_OK && launches_ranks(&invocation.options)) {
        int ranks = (int)invocation.options.ranks;
        bool reads = invocation.options.command == &POPULATION;
        status = tb_check_ranks(ranks, program->most_ranks, &error);
        if (status == TB_OK) status = tb_launch_ranks(ranks, reads, count, arguments, &ranks_status, &error);
    } else if (status == TB_OK) {
        status = run_watched(&invocation, &trained, &error);
    }
    tb_end_output(&invocation.options);
    status = tb_ranks_leave(status, &error);
    tb_options_free(&invocation.options);
    free(own_line);
    return status != TB_OK ? (int)status : trained.stopped_by ? 128 + trained.stopped_by : ranks_status;
}

int tb_main_linked(const TbProgram *tables, const TbProgram *linked, int count, char **arguments) {
    TbProgram program = *tables;
    program.sources = linked->sources;
    program.source_count = linked->source_count;
    program.cuda_files = linked->cuda_files;
    program.cuda_file_count = linked->cuda_file_count;
    program.cpu_recipe = linked->cpu_recipe;
    program.cpu_features = linked->cpu_features;
    program.backend = linked->backend;
    return tb_main(&program, count, arguments);
}
