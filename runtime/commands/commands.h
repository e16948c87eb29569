/* The commands of a training binary. Each prints its own results. */
#ifndef TABULA_RUNTIME_COMMANDS_COMMANDS_H
#define TABULA_RUNTIME_COMMANDS_COMMANDS_H

#include <tabula/options.h>

#include "session/session.h"

TbSessionOptions tb_session_options(const TbOptions *options);

/* What the options, or else a tuned plan, say to train on. */
TbDeviceChoice tb_training_device(const TbProgram *program, const TbOptions *options);

/* Whether a run's results include scores, so that it would be wasted if it could not evaluate. */
bool tb_needs_scores(const TbProgram *program, const TbOptions *options);

typedef struct {
    int stopped_by; /* the signal that ended the run early, if one did */
    int64_t steps;  /* that this call trained */
} TbTrained;

/* What a member shares with the rest of its population. It is all zeros for a run that is alone. */
typedef struct {
    TbGrid *grid;

    /* Called as its iterations are about to begin, which it may hold up, and again if they all end. */
    void (*take_turn)(void *context, bool begins);
    void *context;
} TbCompany;

/* With --json, sends to stderr whatever an environment prints from now on, as it may when it closes. */
void tb_end_output(const TbOptions *options);

TbStatus tb_command_train(const TbInvocation *invocation, TbCompany company, TbTrained *trained, TbError *error);

/* `train` is the command whose options the members take. */
TbStatus tb_command_population(const TbInvocation *invocation, const TbCommand *train, TbError *error);

TbStatus tb_command_eval(const TbProgram *program, const TbOptions *options, TbError *error);
TbStatus tb_command_check(const TbInvocation *invocation, TbError *error);
TbStatus tb_command_conditions(const TbInvocation *invocation, TbError *error);

/* What `check` does instead for a program that was built with probes. */
bool tb_has_probes(const TbProgram *program);
TbStatus tb_command_probe(const TbInvocation *invocation, TbError *error);

/* Ends `check`: unless `status` is a failure, prints the results for --json, and fails if any did. It frees them. */
TbStatus tb_checks_end(const TbInvocation *invocation, json_t *results, TbStatus status, TbError *error);

/* tb_session_open, which then says on stderr why `auto` took the CPU, if it did. */
TbStatus tb_command_open(TbSession *session, const TbProgram *program, const TbSessionOptions *options, TbError *error);

/* For --ranks N: starts this command again under mpirun, and stands between that and the user. It sets `exit_status` to
 * the ranks', which have printed their own results or errors. It fails if they could not start or one died. The
 * lead gets this process's stdin only if it `reads`. */
TbStatus tb_launch_ranks(int ranks, bool reads, int count, char **arguments, int *exit_status, TbError *error);

/* Prints where the run is, and commands that work for whoever started it, with `tabula` or with a built binary. */
void tb_print_next_steps(const TbInvocation *invocation, const TbSession *session, const char *folder);

/* The measured time of each kernel, for --profile. `iterations` are those that session->times covers. */
void tb_profile_print(const TbSession *session, int64_t iterations);
json_t *tb_profile_json(const TbSession *session);

#endif
