/* What a session keeps of the iterations that are under way. */
#ifndef TABULA_RUNTIME_SESSION_ITERATIONS_H
#define TABULA_RUNTIME_SESSION_ITERATIONS_H

#include "device/device.h"
#include "session.h"

/* Makes the session's `queue`, `held` and, to profile, `times`. Close it whatever the status. */
TbStatus tb_queue_open(TbSession *session, bool has_graphs, bool profiles, TbError *error);
void tb_queue_close(TbSession *session);

/* Forgets the iterations that have not been collected. The state must then be loaded afresh. */
void tb_queue_drop(TbSession *session);

#endif
