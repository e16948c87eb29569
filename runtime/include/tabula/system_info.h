/* What this machine has of the libraries that the runtime opens, found just as a run finds them.
 *
 * Each function says whether the thing can be used, and sets the message either way: to what it is, or to why not. */
#ifndef TABULA_SURVEY_H
#define TABULA_SURVEY_H

#include <stdbool.h>

#include <tabula/status.h>

bool tb_survey_nvrtc(TbError *said);
bool tb_survey_driver(TbError *said);
bool tb_survey_gpus(TbError *said);
bool tb_survey_mpi(const char **launcher, TbError *said);
bool tb_survey_nccl(TbError *said);

#endif
