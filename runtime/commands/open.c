/* Opens a session for a command. */
#include "commands.h"

#include <stdio.h>

#include <tabula/ranks.h>

#include "session/sharing.h"

TbStatus tb_command_open(TbSession *session, const TbProgram *program, const TbSessionOptions *options,
                         TbError *error) {
    TB_TRY(tb_session_open(session, program, options, error));
    if (!tb_is_lead()) return TB_OK;
    tb_mention_repeated_work(session);
    if (*session->why_not_cuda.message) fprintf(stderr, "tabula: using the CPU: %s\n", session->why_not_cuda.message);
    return TB_OK;
}
