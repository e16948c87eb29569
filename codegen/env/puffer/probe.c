/* Builds and runs a program that creates the environment, since its agents and its log's keys are not in its text. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/own_files.h"
#include "base/toolchain.h"
#include <tabula/cache.h>

#include "base/process.h"
#include "parts.h"

/* The environment's text is the standard input. */
static TbProcess compiler(const TbHostCode *code, const TbEnvRequest *request, TbWords after) {
    static const char *const plain_messages[] = {"LC_ALL=C", NULL};
    TbWords words = tb_host_compiler();
    tb_split_words(&words, "-std=gnu11 -fdiagnostics-color=never");
    TB_EACH(flag, code->flags) TB_PUSH(words, flag);
    tb_split_words(&words, getenv("TABULA_CFLAGS"));
    tb_split_words(&words, "-O0 -xc - -xnone");
    TB_EACH(source, code->sources) TB_PUSH(words, source);
    TB_PUSH(words, tb_puffer_file(request, "probe.c"));
    TB_EACH(word, after) TB_PUSH(words, word);
    TB_PUSH(words, NULL);
    return (TbProcess){.arguments = words.items, .input = code->text, .variables = plain_messages};
}

static void run_compiler(TbProcess *run, const TbEnvRequest *request) {
    static const char *const unlinked[] = {"undefined reference to `", "undefined symbol: "};
    if (tb_process_run(run, 1)) return;
    const char *log = tb_string(&run->errors);
    if (run->status == TB_NOT_STARTED || strstr(log, "No space left"))
        tb_give_up(TB_NO_RESOURCE, "the C compiler '%s' failed: %s", run->arguments[0], log);
    for (int i = 0; i < TB_COUNT(unlinked); i++) {
        const char *name = strstr(log, unlinked[i]);
        if (!name) continue;
        name += strlen(unlinked[i]);
        tb_fail(request->location, "the environment '%s' needs '%.*s', which is not defined", request->name,
                (int)strcspn(name, "'\n"), name);
    }
    tb_fail(request->location, "the environment '%s' does not compile:\n%.3000s", request->name, log);
}

/* Whether it does more with an agent's action_mask than set it to null. `text` is preprocessed. */
static bool mentions_masks(const char *text) {
    static const char member[] = "action_mask";
    for (const char *at = text; (at = strstr(at, member)); at++) {
        const char *after = at + strlen(member);
        if (at == text || (at[-1] != '.' && at[-1] != '>') || isalnum((unsigned char)*after) || *after == '_') continue;
        TbText rest = {0};
        for (; *after && *after != ';' && rest.size < 32; after++)
            if (!isspace((unsigned char)*after)) tb_append(&rest, after, 1);
        if (strcmp(tb_string(&rest), "=((void*)0)") != 0 && strcmp(tb_string(&rest), "=0") != 0) return true;
    }
    return false;
}

static char *run_probe(const TbHostCode *code, const TbEnvRequest *request) {
    const char *program = tb_format("%s/probe", tb_scratch()), *answer = tb_format("%s.txt", program);
    fprintf(stderr, "tabula: measuring the environment %s\n", request->name);
    TbWords output = {0};
    TB_EACH(word, code->libraries) TB_PUSH(output, word);
    tb_split_words(&output, "-lm -lpthread -o");
    TB_PUSH(output, program);
    TbProcess build = compiler(code, request, output), run = {.arguments = (const char *[]){program, answer, NULL}};
    run_compiler(&build, request);
    remove(answer);
    tb_process_run(&run, 1);
    if (run.status == TB_NOT_STARTED) tb_give_up(TB_NO_RESOURCE, "cannot run %s: %s", program, tb_string(&run.errors));

    char *facts = tb_format("\n%s", tb_read_file(answer, NULL) ?: "");
    const char *error = strstr(facts, "\nerror "), *said = "";
    if (run.output.size + run.errors.size)
        said = tb_format("; it said:\n%.1500s%.1500s", tb_string(&run.output), tb_string(&run.errors));
    if (error) tb_fail(request->location, "%.*s%s", (int)strcspn(error + 7, "\n"), error + 7, said);
    if (run.status != 0 || !strstr(facts, "\ndone "))
        tb_fail(request->location, "creating the environment '%s' ended its process (%s)%s", request->name,
                run.status > 128 ? strsignal(run.status - 128) : tb_format("status %d", run.status), said);
    return facts;
}

static TbPufferFacts parse(char *text) {
    TbPufferFacts facts = {.fewest_agents = INT32_MAX};
    for (char *value = NULL; (value = strsep(&text, "\n"));) {
        const char *name = strsep(&value, " ");
        int number = value ? (int)strtol(value, NULL, 10) : 0;
        if (strcmp(name, "obs") == 0) facts.obs_size = number;
        if (strcmp(name, "item") == 0) facts.obs_item_bytes = number;
        if (strcmp(name, "mask") == 0) facts.mask_bytes = number;
        if (strcmp(name, "action") == 0) TB_PUSH(facts.action_sizes, number);
        if (strcmp(name, "read") == 0) TB_PUSH(facts.read, value);
        if (strcmp(name, "field") == 0) TB_PUSH(facts.fields, value);
        if (strcmp(name, "agents") != 0) continue;
        facts.fewest_agents = tb_smaller(facts.fewest_agents, number);
        facts.most_agents = tb_larger(facts.most_agents, number);
    }
    return facts;
}

TbPufferFacts tb_puffer_probe(const TbHostCode *code, const TbEnvRequest *request) {
    TbWords only_expand = {0};
    tb_split_words(&only_expand, "-E -P");
    TbProcess expand = compiler(code, request, only_expand);
    run_compiler(&expand, request);
    const char *expanded = tb_string(&expand.output);
    TbKey key = {0};
    for (const char *const *word = expand.arguments; *word; word++) tb_key_add_text(&key, *word);
    TB_EACH(word, code->libraries) tb_key_add_text(&key, word);
    tb_key_add_toolchain(&key);
    tb_key_add_text(&key, expanded);

    char *cached = tb_cache_get("environment", key, NULL);
    char *text = cached ? tb_format("%s", cached) : run_probe(code, request);
    if (!cached) tb_cache_put("environment", key, text, strlen(text));
    free(cached);
    TbPufferFacts facts = parse(text);
    facts.mentions_masks = mentions_masks(expanded);
    return facts;
}
