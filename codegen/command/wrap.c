/* `tabula wrap`: writes a spec's C environment as a shared library. It reads no more of the spec than its Env needs. */
#include "command.h"
#include "front/trace.h"

static int wrap(const TbOptions *options) {
    tb_check_output(options);
    TbTraceOptions trace = tb_compile_options(options).trace;
    trace.only_environment = true;
    const TbEnvironment *environment = tb_trace(&trace)->environment;
    if (!environment) tb_give_up(TB_BAD_INPUT, "%s has no Env", options->operand);
    if (environment->is_in_python) tb_give_up(TB_BAD_INPUT, "this environment is in Python, and needs no wrapping");
    if (environment->agents > 1 || environment->turns || environment->respawns)
        tb_give_up(TB_BAD_INPUT, "a vector environment has one agent in each, with no turns or respawns; this has %d",
                   environment->agents);
    if (environment->is_fed)
        tb_give_up(TB_BAD_INPUT, "only a run computes an environment's inputs, so leave them to INPUT_DEFAULTS");
    size_t size = 0;
    const char *bytes = tb_read_own(tb_environment_library(environment, options->operand), &size);
    return tb_write_output(options, bytes, size, TB_WRITE_EXECUTABLE);
}

const TbCommand tb_wrap_command = {.name = "wrap",
                                   .usage = "SPEC [key=value...] -o FILE.so",
                                   .summary = "make its C environment a shared library",
                                   .options = {"--env", "--out", "--json"},
                                   .examples = {"cartpole -o cartpole.so"},
                                   .run = wrap};
