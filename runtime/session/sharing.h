/* What a session does only because other ranks share its run. */
#ifndef TABULA_RUNTIME_SESSION_SHARING_H
#define TABULA_RUNTIME_SESSION_SHARING_H

#include "session.h"

/* Collective: refuses a plan that is for another count of ranks, and ranks that would not compute the same bits. */
TbStatus tb_check_sharing(const TbSession *session, TbError *error);

/* Collective: fills in the other ranks' environments in a copy of the state, and fails if theirs differs elsewhere. */
TbStatus tb_gather_state(const TbProgram *program, char *state, TbError *error);

/* Says on stderr if much of an iteration is too small for so many ranks to divide. */
void tb_mention_repeated_work(const TbSession *session);

#endif
