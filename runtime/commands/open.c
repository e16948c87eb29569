/* Opens a session for a command. */
#include "commands.h"

#include <stdio.h>

#include <tabula/ranks.h>

#include "session/sharing.h"

TbSessionOptions tb_session_options(const TbOptions *options) {
    return (TbSessionOptions){.device = (TbDeviceChoice)options->device,
                              .precision = (TbPrecision)options->precision,
                              .threads = (int)options->threads,
                              .env_groups = (int)options->env_groups,
                              .warmup = options->warmup == TB_UNSET ? TB_USUAL_WARMUP : (int)options->warmup,
                              .no_graphs = options->no_graphs,
                              .profile = options->profile,
                              .seed = tb_seed_of(options),
                              .steps = options->steps,
                              .overrides = options->overrides,
                              .override_count = options->override_count};
}

TbStatus tb_command_open(TbSession *session, const TbProgram *program, const TbSessionOptions *options,
                         TbError *error) {
    TB_TRY(tb_session_open(session, program, options, error));
    if (!tb_is_lead()) return TB_OK;
    tb_mention_repeated_work(session);
    if (*session->why_not_cuda.message) fprintf(stderr, "tabula: using the CPU: %s\n", session->why_not_cuda.message);
    return TB_OK;
}
