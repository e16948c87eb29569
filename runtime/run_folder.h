/* The folder that keeps a run: its sources, config.json, metrics.jsonl and checkpoints. */
#ifndef TABULA_RUN_FOLDER_H
#define TABULA_RUN_FOLDER_H

#include <tabula/files.h>
#include <tabula/session.h>

typedef struct {
    TbPath path;
    int log; /* metrics.jsonl, or -1 */
    int64_t log_bytes;
} TbRunFolder;

/* Refuses a folder in which a run would replace something. It changes nothing, so it can come before slow work. */
TbStatus tb_run_folder_check(const char *path, const TbProgram *program, TbError *error);

/* Claims `path`, or a new folder under runs/ if that is NULL, and writes the sources and config.json. Of two processes
 * that want one folder, one is refused. Close it whatever the status. */
TbStatus tb_run_folder_open(TbRunFolder *folder, const char *path, const TbSession *session, const char *command_line,
                            TbError *error);

/* Appends the line for the iteration last collected. */
TbStatus tb_run_folder_log(TbRunFolder *folder, const TbSession *session, double seconds, double rate, TbError *error);

/* Replaces latest.safetensors; with `keep`, the checkpoint also stays under checkpoints/. */
TbStatus tb_run_folder_save(TbRunFolder *folder, TbSession *session, bool keep, TbError *error);

void tb_run_folder_close(TbRunFolder *folder);

#endif
