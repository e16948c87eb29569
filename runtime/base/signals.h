/* The signals that ask a run to save and stop, which tb_stop_requests lists. */
#ifndef TABULA_RUNTIME_BASE_SIGNALS_H
#define TABULA_RUNTIME_BASE_SIGNALS_H

#include <stdatomic.h>

/* From now on they are only noted, unless one comes again after two seconds, which ends the process. A reader that
 * leaves, or a file size limit, becomes a failed write instead of a lost run. */
void tb_signals_catch(void);

/* Makes a request that is for the calling thread alone count as one. NULL ends that. */
void tb_signals_heed(const atomic_int *request);

/* The first that came to this process, or else the calling thread's own; or 0. */
int tb_stop_signal(void);

#endif
