/* Reads and writes plan files, and says how one differs from what is being compiled. */
#include "plan_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/cache.h>
#include <tabula/number.h>

#include "schedule.h"

enum { FORMAT = 1, FEWEST_MEMBERS = 16, MOST_MEMBERS = 4096 };

/* Of the shapes and operations of training. Constants, names and lines change no schedule. */
static const char *graph_hash(const TbGraph *graph) {
    TbKey key = {0};
    TB_EACH(block, graph->blocks)
        TB_EACH(node, block->nodes) {
            if (block->entry != TB_ENTRY_TRAIN) break;
            const TbDomain *domain = node->domain;
            int facts[] = {node->op,
                           node->map,
                           tb_size(node),
                           node->m,
                           node->k,
                           node->n,
                           node->args.count,
                           node->timed ? domain->steps : 0,
                           domain ? domain->rows : 0};
            tb_key_add(&key, facts, sizeof facts);
        }
    return tb_format("%016" PRIx64, key.low);
}

static const char *setting_text(const TbSetting *setting) {
    if (setting->type == TB_SETTING_STRING) return setting->text;
    if (setting->type == TB_SETTING_BOOLEAN) return setting->number != 0 ? "true" : "false";
    return tb_format("%s", tb_show_exact(setting->number).text);
}

static json_t *fixed_settings(const TbGraph *graph) {
    json_t *settings = json_object();
    TB_EACH(hyper, graph->hypers)
        if (!hyper->var) tb_json_set(settings, hyper->setting.name, tb_json_text(setting_text(&hyper->setting)));
    return settings;
}

bool tb_is_training_choice(TbChoice choice) {
    const char *prefix = tb_format("%s ", tb_entry_name(TB_ENTRY_TRAIN));
    return strncmp(choice.name, prefix, strlen(prefix)) == 0;
}

const char *tb_plan_file_text(const TbGraph *graph, const char *spec, const char *device, const TbMachinePlan *plan) {
    json_t *choices = json_object();
    for (int at = plan->schedule.choices.count - 1; at >= 0; at--) {
        TbChoice choice = plan->schedule.choices.items[at];
        if (tb_is_training_choice(choice)) tb_json_set(choices, choice.name, json_string(choice.words));
    }
    char *text = tb_json_dump(json_pack("{si so ss so ss ss si so}", "format", FORMAT, "spec", tb_json_text(spec),
                                        "graph", graph_hash(graph), "settings", fixed_settings(graph), "device", device,
                                        "precision", tb_precision_name(plan->target.precision), "ranks",
                                        plan->target.ranks, "choices", choices),
                              JSON_INDENT(2));
    if (!text) tb_bug("a plan cannot be written as JSON");
    const char *kept = tb_format("%s\n", text);
    free(text);
    return kept;
}

static _Noreturn void refuse(const TbPlanFile *file, int line, const char *cause) {
    tb_fail((TbLocation){file->path, line}, "this is not a plan that `tabula tune` wrote: %s", cause);
}

/* A misspelt word would otherwise agree with every candidate. */
static const char *checked_words(const TbPlanFile *file, const char *name, const json_t *value) {
    const char *words = json_string_value(value);
    if (!words) refuse(file, 0, tb_format("\"%s\" must be a string", name));
    const char *wrong = tb_unknown_word(words);
    if (wrong) tb_fail((TbLocation){file->path, 0}, "\"%s\" has %s", name, wrong);
    return tb_format("%s", words);
}

static bool is_device(const char *name) {
    int arch = 0;
    return strcmp(name, "cpu") == 0 || (tb_parse_arch(name, &arch) && arch >= tb_class_target(TB_FP32_CARDS).min_arch);
}

static void read_tuned(TbPlanFile *file, json_t *root) {
    json_error_t error;
    json_t *choices = NULL, *value = NULL;
    const char *precision = NULL, *name = NULL;
    int format = 0;
    if (json_unpack_ex(root, &error, 0, "{si}", "format", &format) == 0 && format != FORMAT)
        tb_fail((TbLocation){file->path, 0}, "it has format %d, and this Tabula reads format %d; tune again", format,
                FORMAT);
    if (json_unpack_ex(root, &error, JSON_STRICT, "{si ss ss so ss ss si so}", "format", &format, "spec", &file->spec,
                       "graph", &file->graph, "settings", &file->settings, "device", &file->device, "precision",
                       &precision, "ranks", &file->ranks, "choices", &choices) != 0)
        refuse(file, 0, error.text);
    if (!json_is_object(file->settings) || !json_is_object(choices))
        refuse(file, 0, "\"settings\" and \"choices\" must be objects");
    if (!is_device(file->device)) refuse(file, 0, tb_format("there is no device '%s'", file->device));
    if (file->ranks < 1) refuse(file, 0, "\"ranks\" must be at least 1");
    file->precision = strcmp(precision, "bf16") == 0 ? TB_PRECISION_BF16 : TB_PRECISION_FP32;
    if (strcmp(precision, tb_precision_name(file->precision)) != 0 ||
        tb_plan_file_target(file).precision != file->precision)
        refuse(file, 0, tb_format("%s has no precision '%s'", file->device, precision));
    json_object_foreach(file->settings, name, value) {
        if (!json_is_string(value)) refuse(file, 0, tb_format("the setting \"%s\" must be a string", name));
    }
    json_object_foreach(choices, name, value) {
        TB_PUSH(file->schedule.choices, (TbChoice){.name = name, .words = checked_words(file, name, value)});
    }
}

static void read_general(TbPlanFile *file, const json_t *root) {
    const json_t *words = json_object_get(root, "prefer"), *members = json_object_get(root, "members");
    if (json_object_size(root) > (words && members ? 2 : 1))
        tb_fail((TbLocation){file->path, 0}, "a plan that has \"prefer\" or \"members\" can have no other key");
    if (words) file->schedule.preferred = checked_words(file, "prefer", words);
    if (!members) return;
    if (json_integer_value(members) < 1 || json_integer_value(members) > MOST_MEMBERS)
        tb_fail((TbLocation){file->path, 0}, "\"members\" must be a whole number from 1 to %d", MOST_MEMBERS);
    file->members = (int)json_integer_value(members);
}

/* A power of two, so that studies of about one size share a build. */
const TbPlanFile *tb_population_plan(int64_t trials) {
    int members = MOST_MEMBERS;
    while (members > trials) members /= 2;
    if (members < FEWEST_MEMBERS) return NULL;
    return TB_MAKE(TbPlanFile, .path = TB_PLAN_FILE, .text = tb_format("{\"members\": %d}\n", members),
                   .members = members);
}

const TbPlanFile *tb_read_plan_file(const char *path) {
    static TB_LIST(json_t *) roots; /* which last for the process, as the files do */
    TbPlanFile *file = TB_MAKE(TbPlanFile, .path = path, .members = 1);
    file->text = tb_read_text(path);
    if (!file->text) tb_fail((TbLocation){path, 0}, "cannot read the plan: %s", strerror(errno));
    json_error_t error;
    json_t *root = json_loads(file->text, JSON_REJECT_DUPLICATES, &error);
    if (!root) refuse(file, tb_larger(error.line, 0), error.text);
    TB_PUSH(roots, root);
    if (json_object_get(root, "prefer") || json_object_get(root, "members"))
        read_general(file, root);
    else
        read_tuned(file, root);
    return file;
}

TbTarget tb_plan_file_target(const TbPlanFile *file) {
    bool bf16 = file->precision == TB_PRECISION_BF16;
    int arch = 0;
    if (!tb_parse_arch(file->device, &arch)) return tb_class_target(bf16 ? TB_BF16_CPUS : TB_FP32_CPUS);
    TbTarget card = tb_nearest_card(arch);
    if (!bf16) card.precision = TB_PRECISION_FP32;
    card.min_arch = card.arch;
    card.ranks = file->ranks;
    return card;
}

const char *tb_spec_difference(const TbPlanFile *file, const TbGraph *graph) {
    if (!file->graph || strcmp(file->graph, graph_hash(graph)) == 0) return NULL;
    TbText then = {0}, now = {0};
    int shared = 0, own = 0;
    TB_EACH(hyper, graph->hypers) {
        const char *name = hyper->setting.name, *was = json_string_value(json_object_get(file->settings, name));
        own += !hyper->var;
        shared += was && !hyper->var;
        if (!was || hyper->var || strcmp(was, setting_text(&hyper->setting)) == 0) continue;
        tb_print(&then, " %s=%s", name, was);
        tb_print(&now, " %s=%s", name, setting_text(&hyper->setting));
    }
    if (then.size && shared == own && shared == (int)json_object_size(file->settings))
        return tb_format("it is for %s with%s, and this has%s", file->spec, then.data, now.data);
    return tb_format("it is for the spec %s as it was then, and this one trains with other operations or sizes",
                     file->spec);
}

const char *tb_schedule_difference(const TbPlanFile *file, const TbMachinePlan *plan) {
    TB_EACH(wanted, file->schedule.choices) {
        const TbChoice *made = tb_find_choice(&plan->schedule, wanted.name);
        if (!made) return tb_format("it has a choice for \"%s\", which this plan does not have", wanted.name);
        if (!tb_words_agree(made->words, wanted.words))
            return tb_format("\"%s\" cannot have \"%s\" here; by cost it has \"%s\"", wanted.name, wanted.words,
                             made->words);
    }
    return NULL;
}
