/* `tabula export`: traces a run's policy, and writes it with a checkpoint's weights. */
#include "export/export.h"

#include <libgen.h>
#include <string.h>

#include "command.h"
#include "front/trace.h"

static const struct {
    const char *name, *extension;
} FORMATS[] = {{"safetensors", ".safetensors"}, {"onnx", ".onnx"}, {"c", ".h"}, {"library", ".so"}};

static const char *format_of(const TbOptions *options) {
    for (int i = 0; i < TB_COUNT(FORMATS); i++)
        if (options->format ? strcmp(options->format, FORMATS[i].name) == 0
                            : tb_has_extension(options->out, FORMATS[i].extension))
            return FORMATS[i].name;
    if (options->format)
        tb_give_up(TB_BAD_INPUT, "--format takes safetensors|onnx|c|library, not '%s'", options->format);
    tb_give_up(TB_BAD_INPUT, "the name %s does not say which format; add --format safetensors|onnx|c|library",
               options->out);
}

static TbText library_of(const TbPolicy *policy) {
    TbText bytes = {0};
    bytes.data = (char *)tb_read_own(tb_shared_library(tb_export_library(policy)), &bytes.size);
    return bytes;
}

static int export_policy(const TbOptions *options) {
    const char *format = format_of(options), *path = tb_format("%s", tb_checkpoint_of(options->operand).text);
    TbCompileOptions wanted = tb_options_of_run(options, path);
    wanted.trace.exports = true;
    wanted.trace.samples = strcmp(format, "library") == 0;
    const TbGraph *graph = tb_trace(&wanted.trace);
    if (!graph->outputs.count && strcmp(format, "safetensors") != 0)
        tb_give_up(TB_BAD_INPUT, "this spec has no rollout, so it has no policy; only its parameters can be exported");
    if (graph->environment && graph->environment->not_for_export && strcmp(format, "safetensors") != 0)
        tb_give_up(TB_BAD_INPUT, "an exported policy takes and gives floats, and %s",
                   graph->environment->not_for_export);

    TbCheckpoint checkpoint;
    TB_REQUIRE(tb_checkpoint_open, &checkpoint, path);
    TbPolicy policy = tb_policy(graph, &checkpoint, path);
    const char *file = basename(tb_format("%s", options->out));
    const char *name = tb_identifier(tb_format("%.*s", (int)strcspn(file, "."), file));
    TbText bytes = wanted.trace.samples          ? library_of(&policy)
                   : strcmp(format, "c") == 0    ? tb_export_c(&policy, name)
                   : strcmp(format, "onnx") == 0 ? tb_export_onnx(&policy, name)
                                                 : tb_export_safetensors(&policy);
    tb_checkpoint_close(&checkpoint);
    return tb_write_output(options, bytes.data, bytes.size, TB_WRITE_PLAIN);
}

const TbCommand tb_export_command = {.name = "export",
                                     .usage = "RUN -o FILE",
                                     .summary = "write a run's policy for other programs",
                                     .options = {"--out", "--format", "--json"},
                                     .examples = {"runs/first -o policy.onnx", "runs/first --format c -o policy.h"},
                                     .run = export_policy};
