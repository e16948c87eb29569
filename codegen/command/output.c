/* Writes what -o names. */
#include <stdlib.h>
#include <string.h>

#include <tabula/output.h>

#include "command.h"

void tb_report_output(const TbOptions *options) {
    printf("wrote %s\n", options->out);
    if (options->json) tb_json_print(json_pack("{so}", "out", tb_json_text(options->out)));
}

void tb_refuse_to_replace_spec(const TbOptions *options) {
    TbPath spec, out;
    if (realpath(options->operand, spec.text) && realpath(options->out, out.text) && strcmp(spec.text, out.text) == 0)
        tb_give_up(TB_BAD_INPUT, "-o %s would replace the spec", options->out);
}

void tb_write_output(const TbOptions *options, const void *bytes, size_t size, TbWriteMode mode) {
    TbError error;
    tb_require(tb_output_write(options->out, bytes, size, mode, &error), &error);
    tb_report_output(options);
}
