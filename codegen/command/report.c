/* `tabula report`, whose work is in codegen/report/. */
#include "report/report.h"

#include "command.h"

static int report(const TbOptions *options) {
    json_t *data = tb_report_data(options);
    TbText page = tb_report_page(data);
    TB_REQUIRE(tb_output_write, options->out, page.data, page.size, TB_WRITE_PLAIN);
    tb_print_estimates(data);
    printf("wrote %s\n", options->out);
    if (options->json)
        tb_json_print(json_pack("{so sO sO sO}", "out", tb_json_text(options->out), "metric",
                                json_object_get(data, "metric"), "minimize", json_object_get(data, "minimize"),
                                "estimates", json_object_get(data, "estimates")));
    json_decref(data);
    return TB_OK;
}

const TbCommand tb_report_command = {
    .name = "report",
    .usage = "RUN... -o FILE.html",
    .summary = "chart runs, seeds or a sweep in one HTML file",
    .options = {"--out", "--json", "--metric", "--minimize", "--normalize"},
    .examples = {"runs/first runs/slower -o report.html", "runs/search -o search.html"},
    .run = report};
