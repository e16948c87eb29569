/* The `tabula` command: parses the command line, and runs the command that it names. */
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>

#include <tabula/host.h>
#include <tabula/number.h>

#include "command.h"

static void tell_binary_of_start(int count, char **arguments) {
    setenv(TB_STARTED_VARIABLE, tb_show_exact(tb_now()).text, true);
    setenv(TB_CALLED_AS_VARIABLE, arguments[0], false);
    TbWords words = {(const char **)arguments + 1, count - 1};
    setenv(TB_COMMAND_VARIABLE, tb_format("tabula %s", tb_shell_line(words)), true);
}

int main(int count, char **arguments) {
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, no compiler's status could be collected */
    tell_binary_of_start(count, arguments);
    static TbOptions options; /* static, since most commands leave by exit or exec */
    TB_REQUIRE(tb_options_parse, &options, TB_FOR_TABULA, tb_commands, count, arguments);
    /* The build ran `tabula prepare` for that cache. */
    if (options.operand) tb_cache_fall_back_on(tb_format("%s/../prepared", dirname(tb_format("%s", tb_own_path()))));
    if (options.takes_spec) options.operand = tb_find_spec(options.operand);
    return options.command ? options.command->run(&options) : TB_OK;
}
