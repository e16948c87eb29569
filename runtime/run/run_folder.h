/* The folder that keeps a run: its sources, config.json, logs and checkpoints.
 *
 * Whenever the process is killed, what is there can be resumed. The log exists first, config.json next, and a
 * checkpoint before any line; the lines up to a checkpoint are on the disk before it is. Only the lead rank has a
 * folder, and only tb_run_folder_save and tb_resume are collective. */
#ifndef TABULA_RUNTIME_RUN_RUN_FOLDER_H
#define TABULA_RUNTIME_RUN_RUN_FOLDER_H

#include <tabula/options.h>

#include "checkpoint_store.h"
#include "metrics_log.h"
#include "write_ahead.h"

typedef struct {
    TbHeldFolder held; /* so that a run which is renamed goes on in the same folder */
    TbLog log;
    TbFound found;  /* to resume from; released once the folder is open */
    json_t *config; /* of the run so far, or NULL */
    int64_t every;  /* iterations between saves, or 0 to go by the clock */
    int64_t keep;   /* files in checkpoints/, or 0 for all */
    TbLogEnd resumed_at;
    TbWriteAhead ahead;
} TbRunFolder;

/* Refuses a folder in which a new run would replace something. With --resume, it locks a folder that holds a run, and
 * finds the checkpoint. It loses nothing, so it can come before slow work. Close the folder whatever the status. */
TbStatus tb_run_folder_claim(TbRunFolder *folder, const TbInvocation *invocation, TbError *error);

/* Makes the folder, under runs/ if there is no --out, or else puts it back as it was at the checkpoint that the
 * session has loaded. Of two processes that want one folder, one is refused. */
TbStatus tb_run_folder_open(TbRunFolder *folder, const TbInvocation *invocation, TbSession *session, TbError *error);

/* Writes the sources and config.json. `changes` is what tb_resume gave, or NULL for a run that starts. */
TbStatus tb_run_folder_describe(TbRunFolder *folder, const TbInvocation *invocation, const TbSession *session,
                                json_t *changes, TbError *error);

/* Unless the state `is_new`, only its inputs have changed, and only the latest checkpoint is replaced. */
TbStatus tb_run_folder_save(TbRunFolder *folder, TbSession *session, bool is_new, TbError *error);

void tb_run_folder_close(TbRunFolder *folder);

/* Collective, to continue a run. Loads the checkpoint, and then applies the floats and the length that `options` give.
 * Another seed, or a length that the run is already past, is refused. The object `changes` gets [old, new] for each
 * value that changed. */
TbStatus tb_resume(TbSession *session, const char *checkpoint, const TbOptions *options, json_t *changes,
                   TbError *error);

#endif
