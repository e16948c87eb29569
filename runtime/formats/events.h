/* A run's TensorBoard event file: a record for each iteration, with a scalar under each metric's tag. It holds nothing
 * that metrics.jsonl does not, so it is never synced, and a resume adds whatever it lacks. */
#ifndef TABULA_RUNTIME_FORMATS_EVENTS_H
#define TABULA_RUNTIME_FORMATS_EVENTS_H

#include "log_line.h"
#include <tabula/files.h>

/* TensorBoard and wandb seek ".tfevents." in a name. */
#define TB_EVENTS_FILE "events.out.tfevents.tabula"

typedef struct {
    const TbProgram *program;
    TbGrowingFile file;
    int64_t last_step; /* of the records that were kept on opening */
    char *records;     /* room for TB_MOST_SAMPLES */
} TbEvents;

enum { TB_MOST_SAMPLES = 128 };

/* Makes the file, or keeps its sound records up to `iteration`. Close it whatever the status. */
TbStatus tb_events_open(TbEvents *events, const char *folder, const TbProgram *program, int64_t iteration,
                        TbError *error);

/* Adds all of up to TB_MOST_SAMPLES, or none. `origin` is the Unix time from which their seconds count. */
TbStatus tb_events_append(TbEvents *events, const TbSample *samples, int count, double origin, TbError *error);

void tb_events_close(TbEvents *events);

#endif
