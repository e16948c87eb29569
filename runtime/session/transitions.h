/* Keeps the steps of an evaluation's episodes, and writes them as a dataset. */
#ifndef TABULA_RUNTIME_SESSION_TRANSITIONS_H
#define TABULA_RUNTIME_SESSION_TRANSITIONS_H

#include "session.h"

typedef struct TbTransitions TbTransitions;

/* The program must have buffers of TB_ROLE_EVAL_RECORD. Free it whatever the status. */
TbStatus tb_transitions_open(TbTransitions **transitions, const TbProgram *program, TbError *error);

/* Fetches the rollout that the first so many seats have just played. */
TbStatus tb_transitions_fetch(TbTransitions *transitions, TbSession *session, int64_t seats, TbError *error);

/* Keeps one step of that rollout, which `ends` an episode or does not. A seat's steps must come in order. */
TbStatus tb_transitions_keep(TbTransitions *transitions, int64_t seat, int64_t step, bool ends, TbError *error);

/* Writes each seat's steps in turn, atomically, and says how many rows and bytes those make. */
TbStatus tb_transitions_write(const TbTransitions *transitions, const char *path, int64_t *rows, size_t *bytes,
                              TbError *error);

void tb_transitions_free(TbTransitions *transitions);

#endif
