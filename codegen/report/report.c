/* `tabula report`: pastes what some folders hold, as JSON, into a page with its style and scripts. It runs no spec. */
#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* As many as the sweep prints. Settings and counts are not reals, so they keep all of theirs. */
enum { DIGITS = 6 };

static _Noreturn void refuse(const char *folder) {
    struct stat facts;
    if (stat(folder, &facts) != 0) tb_give_up(TB_BAD_INPUT, "cannot read %s: %s", folder, strerror(errno));
    if (!S_ISDIR(facts.st_mode)) tb_give_up(TB_BAD_INPUT, "%s is a file, and report needs a run's folder", folder);
    if (tb_folder_holds(folder, "config.json"))
        tb_give_up(TB_BAD_INPUT, "%s is not a run: its config.json is unreadable, damaged or not Tabula's", folder);
    tb_give_up(TB_BAD_INPUT, "%s is not a run or a sweep: it has no config.json and no sweep.json", folder);
}

static json_t *data_of(const TbOptions *options) {
    TbReportRuns runs = {0};
    json_t *studies = json_array();
    TbWords seen = {0};
    for (int i = 0; i < options->operand_count; i++) {
        char *folder = tb_format("%s", options->operands[i]);
        for (size_t size = strlen(folder); size > 1 && folder[size - 1] == '/';) folder[--size] = '\0';
        TbPath real;
        if (!realpath(folder, real.text)) refuse(folder);
        bool repeated = false;
        TB_EACH(other, seen) repeated |= strcmp(other, real.text) == 0;
        if (repeated) continue;
        TB_PUSH(seen, tb_format("%s", real.text));
        if (tb_folder_holds(folder, "sweep.json"))
            json_array_append_new(studies, tb_study_json(folder, &runs));
        else if (!tb_runs_add(&runs, folder, TB_TRIAL_WAITING, false))
            refuse(folder);
    }
    return json_pack("{ss so so}", "version", TB_VERSION, "groups", tb_groups_json(runs), "studies", studies);
}

/* In a script element only '<' can begin markup, and JSON has it only in strings, where an escape means the same. */
static void append_data(TbText *page, const json_t *data) {
    char *text = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
    if (!text) tb_give_up(TB_NO_RESOURCE, "out of memory");
    for (const char *rest = text; *rest;) {
        size_t plain = strcspn(rest, "<>&");
        tb_append(page, rest, plain);
        rest += plain;
        if (*rest) tb_print(page, "\\u%04x", *rest++);
    }
    free(text);
}

static const char *part_named(const char *name) {
    return tb_read_own(tb_format("%s/codegen/report/page/%s", tb_root(), name), NULL);
}

/* In page.html, {{data}} stands for the JSON and {{NAME}} for a file beside it. What is pasted is not searched. */
static TbText page_of(const json_t *data) {
    TbText page = {0};
    const char *rest = part_named("page.html"), *open = NULL, *close = NULL;
    for (; (open = strstr(rest, "{{")) && (close = strstr(open, "}}")); rest = close + 2) {
        tb_append(&page, rest, (size_t)(open - rest));
        const char *name = tb_format("%.*s", (int)(close - open - 2), open + 2);
        if (strcmp(name, "data") == 0)
            append_data(&page, data);
        else
            tb_print(&page, "%s", part_named(name));
    }
    tb_print(&page, "%s", rest);
    return page;
}

TbText tb_report_page(const TbOptions *options) {
    json_t *data = data_of(options);
    TbText page = page_of(data);
    json_decref(data);
    return page;
}
