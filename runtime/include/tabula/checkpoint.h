/* Checkpoints as files. */
#ifndef TABULA_CHECKPOINT_H
#define TABULA_CHECKPOINT_H

#include <tabula/files.h>
#include <tabula/safetensors.h>
#include <tabula/settings.h>
#include <tabula/sources.h>

typedef struct {
    TbPath path;
    TbTensorFile file; /* a tensor for each state buffer */
    int64_t version;   /* of the format */
    int64_t seed, iterations;
    TbMakers makers;
    json_t *settings;     /* as tb_json_settings gives them */
    double mean_return;   /* of its last iteration, or NaN */
    const char *unlogged; /* the lines that the run's log could not take, or NULL */
    json_t *bulk;         /* NULL, or by name, the dtype, shape and pieces of each bulk buffer */
    size_t piece_bytes;
    bool newer; /* after a refusal: its format was the reason */
} TbCheckpoint;

/* What a checkpoint records beside the state, as in TbCheckpoint. */
typedef struct {
    TbInputs inputs;
    TbMakers makers;
    double mean_return;
    const char *unlogged;
    const json_t *bulk;
} TbCheckpointNotes;

/* `state` is the arena's first program->state_bytes. */
TbStatus tb_checkpoint_write(const TbProgram *program, const char *state, TbCheckpointNotes notes, const char *path,
                             TbError *error);

/* Gives the bytes of a checkpoint whose tensors were changed the checksum that fits them. */
void tb_checkpoint_seal(char *bytes, size_t size);

/* Writes a copy of a checkpoint that differs only in its seed. The pieces of any bulk state are left to the caller. */
TbStatus tb_checkpoint_reseed(const char *from, int64_t seed, const char *path, TbError *error);

/* Refuses, by name, a file that is cut, corrupt, foreign or newer. On failure nothing is left to close. */
TbStatus tb_checkpoint_open(TbCheckpoint *checkpoint, const char *path, TbError *error);
void tb_checkpoint_close(TbCheckpoint *checkpoint);

/* The iterations that it has done, or -1 if it lacks the program's counter. Without a program, it is the counter that
 * the compiler makes. */
int64_t tb_checkpoint_iteration(const TbCheckpoint *checkpoint, const TbProgram *program);

/* Reads and verifies the piece of a bulk buffer that begins at `start`, a multiple of `piece_bytes`, from the folder
 * beside the checkpoint, which must fit the program. `*size` is the bytes that it wrote: 0 for a piece of zeros. */
TbStatus tb_checkpoint_piece(const TbCheckpoint *checkpoint, const TbBufferDesc *buffer, size_t start, char *bytes,
                             size_t *size, TbError *error);

bool tb_checkpoints_match(const TbCheckpoint *a, const TbCheckpoint *b); /* by their checksums */

/* Changes those of the inputs that it records. */
void tb_checkpoint_inputs(const TbCheckpoint *checkpoint, const TbProgram *program, TbInputs *inputs);

/* Whether the file lacks a state buffer because it is from before the library had that buffer, which then starts from
 * its initial value. Only a file of format 1 can be, and never for a parameter. */
bool tb_checkpoint_predates(const TbCheckpoint *checkpoint, const char *name, TbRole role);

/* The checkpoint that a user means by RUN: a run folder's latest, or else the file itself. */
TbPath tb_checkpoint_of(const char *run);

#endif
