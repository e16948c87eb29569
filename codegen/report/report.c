/* `tabula report`: pastes what some folders hold, as JSON, into a page with its style and scripts. It runs no spec. */
#include "report.h"

#include <dirent.h>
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

/* The folders that have been read so far. */
typedef struct {
    TbReportRuns runs;
    TbMethods methods;
    json_t *studies;
    TbWords study_paths; /* the real ones */
    TB_LIST(TbReportRuns) study_runs;
} Folders;

static const char *real_path(const char *folder) {
    TbPath real;
    if (!realpath(folder, real.text)) refuse(folder);
    return tb_format("%s", real.text);
}

/* Unless it is there already. Gives its runs. */
static TbReportRuns add_study(Folders *folders, const char *folder) {
    const char *real = real_path(folder);
    TB_EACH(other, folders->study_paths)
        if (strcmp(other, real) == 0) return folders->study_runs.items[other_at];
    TbReportRuns own;
    json_array_append_new(folders->studies, tb_study_json(folder, &folders->runs, &own));
    TB_PUSH(folders->study_paths, real);
    TB_PUSH(folders->study_runs, own);
    return own;
}

static bool holds_seeds(const char *folder) {
    json_t *terms = tb_json_load(tb_format("%s/sweep.json", folder));
    const char *kind = tb_json_text_at(terms, "kind");
    bool holds = kind && strcmp(kind, "seeds") == 0;
    json_decref(terms);
    return holds;
}

/* Those that are not hidden, in order of name. */
static TbWords folders_in(const char *folder) {
    TbWords names = {0};
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; free(entries[i++]))
        if (*entries[i]->d_name != '.' && tb_is_folder(tb_format("%s/%s", folder, entries[i]->d_name)))
            TB_PUSH(names, tb_format("%s", entries[i]->d_name));
    free(entries);
    return names;
}

static void add_method(Folders *folders, const char *folder) {
    TbMethod method = {.folder = folder, .tasks = folders_in(folder)};
    if (!TB_ANY(task, method.tasks, holds_seeds(tb_format("%s/%s", folder, task)))) refuse(folder);
    TB_EACH(other, folders->methods)
        if (strcmp(real_path(other.folder), real_path(folder)) == 0) return;
    TB_EACH(task, method.tasks) {
        const char *seeds = tb_format("%s/%s", folder, task);
        if (!holds_seeds(seeds))
            tb_give_up(TB_BAD_INPUT,
                       "%s is not from `train --seeds`, as each task of %s must be; name the folders "
                       "inside that one instead",
                       seeds, folder);
        TB_PUSH(method.runs, add_study(folders, seeds));
    }
    TB_PUSH(folders->methods, method);
}

static bool is_logged(TbReportRuns runs, const char *name) {
    return TB_ANY(run, runs, tb_metric_of(run->record, name));
}

/* What the studies were scored by comes first, and `sps` last. */
static const char *usual_metric(const Folders *folders) {
    static const char evaluated[] = TB_EVAL_PREFIX TB_MEAN_RETURN;
    TbWords names = {0};
    const json_t *item = NULL;
    for (size_t i = 0; (item = json_array_get(folders->studies, i)); i++)
        TB_PUSH(names, tb_json_text_at(item, "metric"));
    if (!TB_ANY(run, folders->runs, !tb_metric_of(run->record, evaluated))) TB_PUSH(names, evaluated);
    TB_PUSH(names, TB_MEAN_RETURN);
    TB_EACH(run, folders->runs)
        for (size_t i = 0; (item = json_array_get(json_object_get(run->record, "metrics"), i)); i++)
            if (strcmp(tb_json_text_at(item, "name"), "sps") != 0) TB_PUSH(names, tb_json_text_at(item, "name"));
    TB_PUSH(names, "sps");
    TB_EACH(name, names)
        if (is_logged(folders->runs, name)) return name;
    return NULL;
}

static TbGoal goal_of(const Folders *folders, const TbOptions *options) {
    if (options->metric && !is_logged(folders->runs, options->metric))
        tb_give_up(TB_BAD_INPUT, "none of these runs has logged a value of '%s'", options->metric);
    TbGoal goal = {options->metric ? options->metric : usual_metric(folders), options->minimize};
    const json_t *study = NULL;
    for (size_t i = 0; goal.metric && (study = json_array_get(folders->studies, i)); i++)
        if (strcmp(tb_json_text_at(study, "metric"), goal.metric) == 0)
            goal.minimize |= json_is_true(json_object_get(study, "minimize"));
    return goal;
}

json_t *tb_report_data(const TbOptions *options) {
    Folders folders = {.studies = json_array()};
    for (int i = 0; i < options->operand_count; i++) {
        char *folder = tb_format("%s", options->operands[i]);
        for (size_t size = strlen(folder); size > 1 && folder[size - 1] == '/';) folder[--size] = '\0';
        if (tb_folder_holds(folder, "sweep.json"))
            add_study(&folders, folder);
        else if (!tb_runs_add(&folders.runs, folder, TB_TRIAL_WAITING, false))
            add_method(&folders, folder);
    }
    json_t *groups = tb_groups_json(folders.runs);
    TbGoal goal = goal_of(&folders, options);
    return json_pack("{ss ss? sb so so so}", "version", TB_VERSION, "metric", goal.metric, "minimize", goal.minimize,
                     "groups", groups, "studies", folders.studies, "estimates",
                     tb_estimates_json(folders.runs, folders.methods, goal, options->normalize));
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
TbText tb_report_page(const json_t *data) {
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
