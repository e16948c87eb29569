/* `tabula build`: copies a training binary out of the cache. */
#include "command.h"

static int build(const TbOptions *options) {
    tb_check_output(options);
    TbCompileOptions wanted = tb_compile_options(options);
    wanted.trace.bake_floats = true;
    TbCompiled compiled = tb_compile_to_run(&wanted);
    size_t size = 0;
    const char *bytes = tb_read_own(tb_standalone_binary(&compiled, options->cpu), &size);
    return tb_write_output(options, bytes, size, TB_WRITE_EXECUTABLE);
}

const TbCommand tb_build_command = {.name = "build",
                                    .usage = "SPEC [key=value...] -o BIN",
                                    .summary = "make a self-contained training binary",
                                    .options = {TB_SPEC_OPTIONS, "--out", "--cpu", "--ranks"},
                                    .examples = {"cartpole envs=512 -o cartpole"},
                                    .run = build};
