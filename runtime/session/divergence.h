/* Explains an iteration that has diverged. */
#ifndef TABULA_RUNTIME_SESSION_DIVERGENCE_H
#define TABULA_RUNTIME_SESSION_DIVERGENCE_H

#include <tabula/session.h>

/* Gives TB_DIVERGED and its message, for a session whose `diverged` was set by a non-finite flag, or else by
 * tb_session_inspect. To name what went wrong first it replays the run from `checkpoint`, which was saved after
 * iteration `saved`, so afterwards the session can only be closed. */
TbStatus tb_explain_divergence(TbSession *session, bool by_flag, const char *checkpoint, int64_t saved, TbError *error);

#endif
