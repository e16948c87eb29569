/* Continuing a run: its checkpoint has the state and the inputs, and the command line may change some of those. */
#ifndef TABULA_RUNTIME_RUN_RESUME_H
#define TABULA_RUNTIME_RUN_RESUME_H

#include <tabula/json.h>
#include <tabula/options.h>

/* Collective. Loads the checkpoint, and then applies the floats and the length that `options` give. Another seed, or a
 * length that the run is already past, is refused. The object `changes` gets [old, new] for each value that changed. */
TbStatus tb_resume(TbSession *session, const char *checkpoint, const TbOptions *options, json_t *changes,
                   TbError *error);

#endif
