/* The stdout of a population, on which each line says whose it is. <tabula/main.h> has the format. */
#ifndef TABULA_RUNTIME_COMMANDS_MEMBER_OUTPUT_H
#define TABULA_RUNTIME_COMMANDS_MEMBER_OUTPUT_H

#include <tabula/json.h>

/* Joins stderr to stdout. If there are `several` members, it also replaces both streams, so that no code that prints
 * need know of members. Close it whatever the status. No other thread may print during either call. */
TbStatus tb_member_output_open(bool several, TbError *error);
void tb_member_output_close(void);

/* Between these, what the calling thread prints is that member's. */
void tb_member_output_begin(int64_t member);
void tb_member_output_end(void);

/* Prints one of the population's own messages, and releases it. */
void tb_population_say(json_t *message);

#endif
