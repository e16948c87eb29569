/* Makes shared libraries, for other programs to load: an environment's, and one of any C. */
#include <stdlib.h>

#include "base/toolchain.h"
#include "emit/tables.h"
#include "host_code.h"
#include "link.h"
#include "objects.h"

static const char LINK_FLAGS[] =
    "-shared -Wl,--gc-sections -Wl,--strip-debug -Wl,--as-needed -Wl,-z,defs -lm -lpthread";
static const char EXPORTED[] = "{ global: tabula_*; tb_env_library_*; local: *; };\n";

static const char *library_flags(void) {
    return tb_format("%s -O3 -fPIC -fno-semantic-interposition", tb_flags_for(NULL));
}

static const char *link_library(const char *text, const char *flags, TbWords others, const TbHostCode *host) {
    TbProcess compile = tb_object_step("library", text, flags);
    if (!tb_process_run(&compile, 1)) tb_report_compiler_failure(flags, tb_string(&compile.errors));
    TbWords inputs = {0};
    TB_PUSH(inputs, tb_object_path("library"));
    TB_ADD_WORDS(inputs, "-Xlinker",
                 tb_format("--version-script=%s", tb_write_text(tb_scratch(), "exported", EXPORTED)));
    tb_add_words(&inputs, others.items, others.count);
    const char *output = tb_format("%s/library.so", tb_scratch());
    TbProcess link = tb_compiler_step(inputs, LINK_FLAGS, output);
    if (tb_process_run(&link, 1)) return output;
    if (host) tb_blame_link_failure(host, tb_string(&link.errors));
    tb_give_up(TB_NO_RESOURCE, "'%s' could not link the library:\n%.6000s", link.arguments[0], tb_string(&link.errors));
}

const char *tb_shared_library(const char *text) { return link_library(text, library_flags(), (TbWords){0}, NULL); }

json_t *tb_environment_facts(const TbEnvironment *environment) {
    json_t *shape = json_array(), *heads = json_array(), *metrics = json_array();
    for (int i = 0; i < environment->obs_rank; i++)
        json_array_append_new(shape, json_integer(environment->obs_shape[i]));
    TB_EACH(size, environment->heads) json_array_append_new(heads, json_integer(size));
    TB_EACH(name, environment->metrics) json_array_append_new(metrics, tb_json_text(name));
    return json_pack("{si so sb so si sb so sO*}", "agents", environment->agents, "obs_shape", shape, "bytes",
                     environment->byte_observations, "heads", heads, "continuous", environment->continuous, "masks",
                     environment->masks, "metrics", metrics, "own_spaces",
                     json_object_get(environment->more_facts, "own_spaces"));
}

const char *tb_json_constant(const char *name, json_t *value) {
    char *dumped = tb_json_dump(value, JSON_ENSURE_ASCII);
    const char *text = tb_format("const char *const %s = %s;\n", name, tb_quoted(dumped));
    free(dumped);
    return text;
}

const char *tb_environment_library(const TbEnvironment *environment, const char *name) {
    TbCompiled compiled = {.program.name = name, .environment_h = environment->wrapped};
    compiled.host = environment->host ? environment->host : tb_header_host_code();
    /* Stores to an Env that are merged into one must all wait for the slowest value, and so must what reads them. */
    const char *flags = tb_format("%s -fno-tree-slp-vectorize", library_flags());
    TbHostObject host = tb_host_object(&compiled, tb_key_of_compiler(flags, tb_user_flags()), flags);
    TbWords others = {0};
    TB_PUSH(others, host.object);
    TB_EACH(word, compiled.host->libraries) TB_PUSH(others, word);
    tb_add_runtime(&others);
    TbEnvShape shape = tb_env_shape(environment);
    const char *facts = tb_json_constant("tabula_environment", tb_environment_facts(environment));
    return link_library(tb_format("%s\n%s", tb_print_environment_opener(&shape), facts), library_flags(), others,
                        compiled.host);
}
