/* The list of commands. Each NAME is the tb_NAME_command of NAME.c, in this folder. */
#include "command.h"

/* In the order of `tabula --help`, in which their examples all work in an empty folder. */
#define COMMANDS(X) \
    X(train)        \
    X(eval) X(build) X(gen) X(explain) X(tune) X(check) X(sweep) X(export) X(wrap) X(report) X(new) X(doctor) X(prepare)

#define DECLARE(name) extern const TbCommand tb_##name##_command;
COMMANDS(DECLARE)

#define ADDRESS(name) &tb_##name##_command,
const TbCommand *const tb_commands[] = {COMMANDS(ADDRESS) NULL};
