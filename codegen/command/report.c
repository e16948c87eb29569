/* `tabula report`, whose work is in codegen/report/. */
#include "report/report.h"

#include "command.h"

static int report(const TbOptions *options) {
    TbText page = tb_report_page(options);
    return tb_write_output(options, page.data, page.size, TB_WRITE_PLAIN);
}

const TbCommand tb_report_command = {
    .name = "report",
    .usage = "RUN... -o FILE.html",
    .summary = "chart runs, seeds or a sweep in one HTML file",
    .options = {"--out", "--json"},
    .examples = {"runs/first runs/slower -o report.html", "runs/search -o search.html"},
    .run = report};
