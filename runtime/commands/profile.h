/* What `train --profile` reports: the measured time of each kernel of an iteration. */
#ifndef TABULA_RUNTIME_COMMANDS_PROFILE_H
#define TABULA_RUNTIME_COMMANDS_PROFILE_H

#include <tabula/json.h>
#include <tabula/session.h>

/* Both take the iterations that session->kernel_seconds covers. With none, there are no kernels to show. */
void tb_profile_print(const TbSession *session, int64_t iterations);
json_t *tb_profile_json(const TbSession *session, int64_t iterations);

#endif
