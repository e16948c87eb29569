/* Turns a PufferLib environment's folder, and a spec's parameters, into an environment on the host. */
#include <ctype.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include <tabula/files.h>

#include "parts.h"

enum { MOST_AGENTS = 1024, FEWEST_PACKED_SEATS = 64 };

/* As PufferLib builds them, less any warning. Each function has a section, so that the linker drops those that draw. */
static const char FLAGS[] = "-w -Wno-implicit-function-declaration -Wno-int-conversion -Wno-incompatible-pointer-types "
                            "-fno-strict-aliasing -DNDEBUG -DPLATFORM_DESKTOP -ffunction-sections -fdata-sections "
                            "-Drand=tb_puffer_rand -Dsrand=tb_puffer_srand -Dexit=tb_puffer_exit "
                            "-Dfopen=tb_puffer_fopen";

typedef struct {
    const TbEnvRequest *request;
    const char *folder, *name, *checkout;
    const char *source; /* binding.c, or NAME.h */
    TbPufferConfig config;
} Reader;

static void find_source(Reader *reader) {
    const TbEnvRequest *request = reader->request;
    const char *given = tb_env_path(request, request->name);
    TbPath whole;
    if (!realpath(given, whole.text))
        tb_fail(request->location, "cannot find the environment '%s': there is no folder %s%s", request->name, given,
                *request->name == '/' ? "" : " (the path is relative to the spec)");
    reader->folder = tb_format("%s", whole.text);
    if (strpbrk(reader->folder, "\"\n")) tb_fail(request->location, "C cannot include a file from %s", reader->folder);
    reader->name = strrchr(reader->folder, '/') + 1;
    reader->checkout = dirname(dirname(tb_format("%s", reader->folder)));

    const char *binding = tb_format("%s/binding.c", reader->folder), *text = tb_read_file(binding, NULL);
    const char *header = tb_format("%s/%s.h", reader->folder, reader->name);
    reader->source = text && (strstr(text, "vecenv.h") || !tb_path_exists(header)) ? binding : header;
    if (text && strstr(text, "env_binding.h"))
        tb_fail(request->location, "%s is for PufferLib 3, and only the interfaces of 4.0 and 5.0 are read", binding);
    if (!tb_path_exists(reader->source))
        tb_fail(request->location, "%s must be a folder with a binding.c, as in PufferLib 4.0, or a %s.h, as in 5.0",
                reader->folder, reader->name);
}

/* Gives the names that the files had. */
static TbPufferNames apply_parameters(const Reader *reader) {
    TbPufferNames listed = {0};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(reader->config.parameters, key, value) TB_PUSH(listed, tb_format("%s", key));
    json_object_foreach(reader->request->parameters, key, value) {
        if (json_is_array(value) || json_is_object(value))
            tb_fail(reader->request->location,
                    "the environment's parameter '%s' must be a number, a boolean or a string", key);
        json_object_set(reader->config.parameters, key, value);
    }
    return listed;
}

static void check_parameters(const Reader *reader, TbPufferNames known, const TbPufferFacts *facts) {
    const char *key = NULL;
    json_t *value = NULL;
    TB_EACH(name, facts->read) TB_PUSH(known, name);
    json_object_foreach(reader->request->parameters, key, value) {
        bool is_known = false;
        TB_EACH(name, known) is_known |= strcmp(name, key) == 0;
        if (!is_known)
            tb_fail(reader->request->location, "the environment has no parameter '%s'%s", key,
                    tb_suggest(key, known.items, known.count));
    }
}

static const char *literal(const char *string) {
    TbText text = {0};
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        tb_print(&text, isalnum(*at) || strchr(" /._-", *at) ? "%c" : "\\%03o", *at);
    return tb_format("\"%s\"", tb_string(&text));
}

static void print_items(TbText *text, json_t *items) {
    const char *key = NULL;
    json_t *value = NULL;
    tb_print(text, "    (const DictItem[]){\n");
    json_object_foreach(items, key, value) {
        double number = json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
        tb_print(text, "        {%s, %a, 0, %s},\n", literal(key), number,
                 json_is_string(value) ? literal(json_string_value(value)) : "0");
    }
    tb_print(text, "        {0}},\n");
}

/* The source comes first, since it may choose what libc's headers declare. */
static const char *binding_text(const Reader *reader, const TbEnvironment *environment, bool packed) {
    TbText text = {0};
    tb_print(&text, "#include \"%s\"\n\n#include \"puffer_adapter.h\"\n\n", reader->source);
    tb_print(&text, "const TbPufferChoices tb_puffer_choices = {\n    %s,\n    %s,\n", literal(reader->checkout),
             literal(reader->config.path));
    print_items(&text, reader->config.parameters);
    print_items(&text, reader->config.sizes);
    tb_print(&text, "    (const char *const[]){");
    TB_EACH(name, environment->metrics) tb_print(&text, "%s, ", literal(name));
    tb_print(&text, "0},\n    %d,\n};\n", packed);
    return text.data;
}

static void take_actions(TbEnvironment *environment, const TbPufferFacts *facts, TbLocation location) {
    int choices = 0;
    TB_EACH(size, facts->action_sizes) {
        if (size < 1) tb_fail(location, "each of ACT_SIZES must be 1 or more, not %d", size);
        choices += size;
    }
    if (choices == facts->action_sizes.count) {
        environment->continuous = choices;
        if (facts->mask_bytes > 0) tb_fail(location, "continuous actions cannot have MY_ACTION_MASK");
        return;
    }
    TB_EACH(size, facts->action_sizes) TB_PUSH(environment->heads, size);
    if (facts->mask_bytes > 0 && facts->mask_bytes != choices)
        tb_fail(location, "MY_ACTION_MASK is %d, and must be the sum of ACT_SIZES, %d", facts->mask_bytes, choices);
    environment->masks = facts->mask_bytes > 0 || (facts->mask_bytes < 0 && facts->mentions_masks);
}

static void take_facts(TbEnvironment *environment, const TbPufferFacts *facts, TbLocation location) {
    if (facts->obs_size < 1) tb_fail(location, "OBS_SIZE must be 1 or more, not %d", facts->obs_size);
    if (facts->most_agents > MOST_AGENTS)
        tb_fail(location, "an environment can have up to %d agents, and this has %d", MOST_AGENTS, facts->most_agents);
    environment->obs_shape[environment->obs_rank++] = facts->obs_size;
    environment->byte_observations = facts->obs_item_bytes == 1;
    environment->agents = facts->fewest_agents == facts->most_agents ? facts->most_agents : FEWEST_PACKED_SEATS;
    while (environment->agents < facts->most_agents) environment->agents *= 2;
    environment->respawns = environment->agents > 1;
    take_actions(environment, facts, location);
    TB_EACH(field, facts->fields)
        if (strcmp(field, "n") != 0) TB_PUSH(environment->metrics, field);
}

static TbHostCode *code_for(const Reader *reader) {
    const TbEnvRequest *request = reader->request;
    TbHostCode *code = TB_NEW(TbHostCode, 1);
    TbWords flags = {0};
    tb_split_words(&flags, FLAGS);
    TB_EACH(flag, flags) TB_PUSH(code->flags, flag);
    const char *folders[] = {tb_puffer_file(request, ""), reader->folder, reader->checkout,
                             tb_format("%s/src", reader->checkout), tb_format("%s/vendor", reader->checkout)};
    for (int i = 0; i < TB_COUNT(folders); i++) TB_PUSH(code->flags, tb_format("-I%s", folders[i]));
    TB_PUSH(code->sources, tb_puffer_file(request, "calls.c"));
    TB_PUSH(code->libraries, "-Wl,--gc-sections");
    tb_env_add_host_options(code, request);
    return code;
}

const TbEnvironment *tb_puffer_environment(const TbEnvRequest *request) {
    Reader reader = {.request = request};
    find_source(&reader);
    const char *chosen = json_string_value(json_object_get(request->options, "config"));
    reader.config =
        tb_puffer_config(reader.checkout, reader.name, chosen ? tb_env_path(request, chosen) : NULL, request->location);
    TbPufferNames listed = apply_parameters(&reader);

    TbEnvironment *environment = TB_NEW(TbEnvironment, 1);
    TbHostCode *code = code_for(&reader);
    code->text = binding_text(&reader, environment, false);
    TbPufferFacts facts = tb_puffer_probe(code, request);
    facts.mentions_masks |= json_array_size(json_object_get(request->options, "libraries")) > 0; /* unseen */
    check_parameters(&reader, listed, &facts);
    take_facts(environment, &facts, request->location);
    code->text = binding_text(&reader, environment, facts.fewest_agents != facts.most_agents);
    TB_PUSH(code->sources, tb_puffer_file(request, "backend.c"));
    environment->host = code;
    TB_PUSH(environment->other_files, reader.config.path);
    TB_PUSH(environment->other_files, reader.config.defaults);
    json_decref(reader.config.parameters);
    json_decref(reader.config.sizes);
    return environment;
}
