/* Writes what -o names. */
#include <stdlib.h>
#include <string.h>

#include <tabula/run_files.h>

#include "command.h"

int tb_report_output(const TbOptions *options) {
    printf("wrote %s\n", options->out);
    if (options->json) tb_json_print(json_pack("{so}", "out", tb_json_text(options->out)));
    return TB_OK;
}

void tb_check_output(const TbOptions *options) {
    TbPath spec, out;
    if (realpath(options->operand, spec.text) && realpath(options->out, out.text) && strcmp(spec.text, out.text) == 0)
        tb_give_up(TB_BAD_INPUT, "-o %s would replace the spec", options->out);
    TB_REQUIRE(tb_output_check, options->out);
}

int tb_write_output(const TbOptions *options, const void *bytes, size_t size, TbWriteMode mode) {
    TB_REQUIRE(tb_output_write, options->out, bytes, size, mode);
    return tb_report_output(options);
}
