/* Checkpoints as files. Sessions write and load them: see tb_session_save. */
#ifndef TABULA_CHECKPOINT_H
#define TABULA_CHECKPOINT_H

#include <tabula/files.h>
#include <tabula/safetensors.h>

typedef struct {
    TbTensorFile file; /* a tensor for each state row */
    int64_t seed, iterations;
    json_t *settings; /* as tb_json_settings gives them */
} TbCheckpoint;

/* Refuses, by name, a file that is cut, corrupt, foreign or newer. On failure nothing is left to close. */
TbStatus tb_checkpoint_open(TbCheckpoint *checkpoint, const char *path, TbError *error);
void tb_checkpoint_close(TbCheckpoint *checkpoint);

/* The checkpoint that a user means by RUN: a run folder's latest, or else the file itself. */
TbPath tb_checkpoint_of(const char *run);

#endif
