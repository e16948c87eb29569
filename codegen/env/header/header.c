/* Applies a spec's parameters to an environment, measures it through the cache, and wraps it for the kernels. */
#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <tabula/cache.h>
#include <tabula/nvrtc.h>

#include "base/toolchain.h"
#include "parts.h"

#define PARAMETER_PREFIX "ENV_"
#define PRELUDE_LINES "#define TB_ENV_ALONE\n#include <tabula/env.h>\n"

/* Raise it when a change to the checks or to TbEnvFacts makes cached facts wrong. */
static const char FACTS_VERSION[] = "9";
static const char FACTS_FORMAT[] = "[iiiibbbbboooo[iii][is]oo]";

static bool contains(TbWords words, const char *word) {
    TB_EACH(other, words)
        if (strcmp(other, word) == 0) return true;
    return false;
}

static char *with_case(const char *text, int convert(int)) {
    char *copy = tb_format("%s", text);
    for (char *at = copy; *at; at++) *at = (char)convert((unsigned char)*at);
    return copy;
}

/* Reads a header of the prelude, and those that it includes. */
static void load_header(TbEnvSource *source, const char *name, TbLocation location) {
    TB_EACH(header, source->headers)
        if (strcmp(header.name, name) == 0) return;
    TbFile file = {.name = name};
    file.text = tb_read_file(tb_format("%s/%s", source->prelude, name), &file.size);
    if (!file.text) tb_fail(location, "cannot read Tabula's own %s/%s: %s", source->prelude, name, strerror(errno));
    TB_PUSH(source->headers, file);
    for (const char *at = file.text; (at = strstr(at, "#include <tabula/"));) {
        at += strlen("#include <");
        load_header(source, tb_format("%.*s", (int)strcspn(at, ">"), at), location);
    }
}

/* Adds every ENV_NAME that the source mentions, as a spec would write it, except an include guard. */
static void add_parameters(TbWords *names, const TbEnvSource *source) {
    TbWords guards = {0};
    for (const TbToken *token = source->tokens.items; token->kind != TB_TOKEN_END; token++)
        if (tb_token_starts(token, "define") && !token[2].starts_line && token[3].starts_line)
            TB_PUSH(guards, token[2].text);
    TB_EACH(token, source->tokens) {
        if (strncmp(token.text, PARAMETER_PREFIX, strlen(PARAMETER_PREFIX)) != 0) continue;
        const char *rest = token.text + strlen(PARAMETER_PREFIX), *name = with_case(rest, tolower);
        bool reachable = *rest && strcmp(with_case(rest, toupper), rest) == 0;
        if (reachable && !contains(guards, token.text) && !contains(*names, name)) TB_PUSH(*names, name);
    }
}

static TbWords known_parameters(const TbEnvSource *source, TbLocation location) {
    TbWords names = {0};
    add_parameters(&names, source);
    if (!source->host_only) return names;
    TB_EACH(path, source->host_only->sources) {
        TbEnvSource other = {.host_only = source->host_only};
        tb_env_source_read(&other, path, location);
        add_parameters(&names, &other);
    }
    return names;
}

/* The parameters as #define lines, in the header's order, so that the spec's order does not show. */
static const char *define_parameters(TbEnvSource *source, const TbEnvParameter *parameters, int count,
                                     TbLocation location) {
    TbWords known = known_parameters(source, location), given = {0};
    for (int i = 0; i < count; i++) {
        const char *name = with_case(parameters[i].name, tolower);
        if (contains(given, name)) tb_fail(location, "the environment's parameter '%s' is given twice", name);
        TB_PUSH(given, name);
        if (contains(known, name)) continue;
        TbText list = {0};
        TB_EACH(other, known) tb_print(&list, "%s%s", list.size ? ", " : "", other);
        tb_fail(location, "the environment %s has no parameter '%s'%s; it has %s", source->path, parameters[i].name,
                tb_suggest(name, known.items, known.count), list.size ? list.data : "none");
    }
    TbText lines = {0};
    TB_EACH(name, known)
        for (int i = 0; i < given.count; i++) {
            if (strcmp(given.items[i], name) != 0) continue;
            const char *macro = tb_format(PARAMETER_PREFIX "%s", with_case(name, toupper));
            TB_PUSH(source->parameters, macro);
            tb_print(&lines, "#define %s %s\n", macro, parameters[i].value);
            /* Other sources may share a struct whose size depends on it. */
            if (source->host_only) TB_PUSH(source->host_only->flags, tb_format("-D%s=%s", macro, parameters[i].value));
        }
    return tb_string(&lines);
}

/* Each macro that the parameters or any branch of the source may define. */
static TbWords user_macros(const TbEnvSource *source) {
    TbWords macros = {0};
    for (const TbToken *token = source->tokens.items; token->kind != TB_TOKEN_END; token++)
        if (tb_token_starts(token, "define") && token[2].kind == TB_TOKEN_NAME &&
            !tb_env_macro_is_taken(source, token + 2) && !contains(macros, token[2].text))
            TB_PUSH(macros, token[2].text);
    TB_EACH(macro, source->parameters)
        if (!contains(macros, macro)) TB_PUSH(macros, macro);
    return macros;
}

/* Lines that leave an Action only the members that the environment has, where its actions will lie in memory. A few
 * agents' stay in registers, where unused members cost nothing, and a HOST_ONLY header shares the type with others. */
static const char *action_sizes(const TbEnvironment *environment) {
    if (environment->agents <= TB_MOST_AGENTS_IN_TILE && !environment->passes) return "";
    return tb_format("#define TB_ACTION_HEADS %d\n#define TB_ACTION_NUMBERS %d\n",
                     tb_larger(environment->heads.count, 1), tb_larger(environment->continuous, 1));
}

/* The macros of <tabula/env/inputs.h>, each as NAME=VALUE. */
static TbWords input_macros(const TbEnvironment *environment) {
    TbWords macros = {0};
    TbText fixed = {0};
    if (environment->inputs.count) TB_PUSH(macros, tb_format("TB_ENV_INPUT_COUNT=%d", environment->inputs.count));
    TB_EACH(value, environment->input_defaults) tb_print(&fixed, "%s%#.9gf", value_at ? "," : "", value);
    if (fixed.size && !environment->is_fed) TB_PUSH(macros, tb_format("TB_ENV_FIXED_INPUTS=%s", fixed.data));
    return macros;
}

static void print_renamed(TbText *text, const TbEnvSource *source, const TbEnvFacts *facts, bool checking) {
    if (!checking) tb_print(text, "#ifndef __CUDACC_RTC__\n#pragma GCC system_header\n#endif\n");
    TbWords macros = input_macros(&facts->environment);
    TB_EACH(macro, macros) tb_print(text, "#define %.*s %s\n", (int)strcspn(macro, "="), macro, strchr(macro, '=') + 1);
    tb_print(text, "%s" PRELUDE_LINES "\n/* Its names are kept apart from the kernels'. */\n",
             action_sizes(&facts->environment));
    TB_EACH(name, facts->names) tb_print(text, "#define %s " TB_USER_PREFIX "%s\n", name, name);
    tb_print(text, "\n%s%s%s%s\n", source->opening + strlen(PRELUDE_LINES), checking ? TB_SOURCE_MARK : "",
             source->text, checking ? "#line 1 \"environment.h\"\n" : "");
    TB_EACH(name, facts->names) tb_print(text, "#undef %s\n", name);
}

static void print_host_only(TbText *text, const TbEnvSource *source, const TbEnvFacts *facts) {
    tb_print(text, "%s%s#line 1 \"environment.h\"\n", source->opening, tb_env_with_own_lines(source));
    TB_EACH(name, facts->names) tb_print(text, "#define " TB_USER_PREFIX "%s %s\n", name, name);
    tb_print(text, "#ifdef NOT_THREAD_SAFE\n#define TB_ENV_NOT_THREAD_SAFE\n#endif\n");
}

/* `checking` marks the source's lines and lets the compiler warn. */
static const char *wrap(const TbEnvSource *source, const TbEnvFacts *facts, bool checking) {
    const TbEnvironment *environment = &facts->environment;
    TbWords macros = user_macros(source);
    TbText text = {0};
    tb_print(&text, "/* An environment's header, wrapped for the kernels by tabula. */\n");
    if (source->host_only)
        print_host_only(&text, source, facts);
    else
        print_renamed(&text, source, facts, checking);
    TB_EACH(macro, macros) tb_print(&text, "#undef %s\n", macro);

    tb_print(&text, "\n#define TB_ENV_BYTES %zu\n", environment->state_bytes);
    tb_print(&text, "#define TB_ENV_OBS_SIZE %d\n", tb_env_obs_size(environment));
    tb_print(&text, "#define TB_ENV_OBS_TYPE %s\n", environment->byte_observations ? "uint8_t" : "float");
    tb_print(&text, "#define TB_ENV_HEAD_COUNT %d\n#define TB_ENV_HEAD_SIZES {", environment->heads.count);
    TB_EACH(size, environment->heads) tb_print(&text, "%s%d", size_at ? ", " : "", size);
    tb_print(&text, "}\n#define TB_ENV_CONTINUOUS %d\n", environment->continuous);
    tb_print(&text, "#define TB_ENV_AGENTS %d\n#define TB_ENV_PASSES %d\n", environment->agents, environment->passes);
    tb_print(&text, "#define TB_ENV_LARGE %d\n#define TB_ENV_RECORD_BYTES %zu\n",
             environment->agents > TB_MOST_AGENTS_IN_TILE, tb_env_record_bytes(environment));
    tb_print(&text, "#define TB_ENV_MASKS %d\n#define TB_ENV_TURNS %d\n#define TB_ENV_RESPAWNS %d\n",
             environment->masks, environment->turns, environment->respawns);
    tb_print(&text, "#define TB_ENV_RULE_COUNT %d\n", tb_env_rule_count(environment));
    tb_print(&text, "#define TB_ENV_RESULT_COUNT %d\n", tb_env_result_count(environment));
    tb_print(&text, "#define TB_ENV_OBS_PITCH %d\n#define TB_ENV_RULE_PITCH %d\n",
             tb_env_staged_pitch(environment, false), tb_env_staged_pitch(environment, true));
    TbPicture picture = environment->picture;
    if (picture.width)
        tb_print(&text, "#define TB_ENV_PICTURE {%d, %d, %d}\n", picture.width, picture.height, picture.rate);
    tb_print(&text, "#define TB_ENV_METRIC_COUNT %d\n#include <tabula/env/calls.h>\n", environment->metrics.count);
    return text.data;
}

static TbKey cache_key(const TbEnvSource *source, bool with_nvrtc) {
    TbKey key = {0};
    tb_key_add_text(&key, FACTS_VERSION);
    tb_key_add_text(&key, with_nvrtc ? "checked by NVRTC" : "checked on the host");
    tb_key_add_text(&key, source->opening);
    tb_key_add_text(&key, source->text);
    TB_EACH(header, source->headers) tb_key_add_text(&key, header.text);
    tb_key_add_toolchain(&key);
    return key;
}

static void save_facts(TbKey key, const TbEnvFacts *facts) {
    const TbEnvironment *environment = &facts->environment;
    json_t *shape = json_array(), *heads = json_array(), *metrics = json_array(), *names = json_array();
    json_t *inputs = json_array(), *defaults = json_array();
    int failed = 0;
    for (int i = 0; i < environment->obs_rank; i++)
        failed |= json_array_append_new(shape, json_integer(environment->obs_shape[i]));
    TB_EACH(size, environment->heads) failed |= json_array_append_new(heads, json_integer(size));
    TB_EACH(name, environment->metrics) failed |= json_array_append_new(metrics, json_string(name));
    TB_EACH(name, facts->names) failed |= json_array_append_new(names, json_string(name));
    TB_EACH(name, environment->inputs) failed |= json_array_append_new(inputs, json_string(name));
    TB_EACH(value, environment->input_defaults) failed |= json_array_append_new(defaults, json_real(value));
    json_t *entry =
        json_pack(FACTS_FORMAT, (int)environment->state_bytes, environment->continuous, environment->agents,
                  environment->passes, environment->byte_observations, environment->says_bf16, environment->masks,
                  environment->turns, environment->respawns, shape, heads, metrics, names, environment->picture.width,
                  environment->picture.height, environment->picture.rate, facts->recursion.line,
                  facts->recursion.circle ? facts->recursion.circle : "", inputs, defaults);
    char *text = json_dumps(entry, 0);
    if (text && !failed) tb_cache_put("environment", key, text, strlen(text));
    free(text);
    json_decref(entry);
}

static bool load_facts(TbKey key, TbEnvFacts *facts) {
    size_t size = 0;
    char *text = tb_cache_get("environment", key, &size);
    json_t *entry = text ? json_loadb(text, size, 0, NULL) : NULL, *shape, *heads, *metrics, *names, *item;
    json_t *inputs, *defaults;
    free(text);
    TbEnvironment *environment = &facts->environment;
    int state_bytes, continuous, agents, passes, byte_observations, says_bf16, masks, turns, respawns, line;
    const char *circle;
    TbPicture picture;
    bool found = json_unpack(entry, FACTS_FORMAT, &state_bytes, &continuous, &agents, &passes, &byte_observations,
                             &says_bf16, &masks, &turns, &respawns, &shape, &heads, &metrics, &names, &picture.width,
                             &picture.height, &picture.rate, &line, &circle, &inputs, &defaults) == 0 &&
                 json_array_size(shape) <= (size_t)TB_COUNT(environment->obs_shape);
    if (found) {
        size_t i;
        *environment = (TbEnvironment){.state_bytes = (size_t)state_bytes,
                                       .continuous = continuous,
                                       .agents = agents,
                                       .passes = passes,
                                       .masks = masks,
                                       .turns = turns,
                                       .respawns = respawns,
                                       .picture = picture};
        environment->byte_observations = byte_observations;
        environment->says_bf16 = says_bf16;
        json_array_foreach(shape, i, item) environment->obs_shape[environment->obs_rank++] =
            (int)json_integer_value(item);
        json_array_foreach(heads, i, item) TB_PUSH(environment->heads, (int)json_integer_value(item));
        json_array_foreach(metrics, i, item) TB_PUSH(environment->metrics, tb_format("%s", json_string_value(item)));
        json_array_foreach(names, i, item) TB_PUSH(facts->names, tb_format("%s", json_string_value(item)));
        json_array_foreach(inputs, i, item) TB_PUSH(environment->inputs, tb_format("%s", json_string_value(item)));
        json_array_foreach(defaults, i, item) TB_PUSH(environment->input_defaults, json_real_value(item));
        if (*circle) facts->recursion = (TbEnvRecursion){line, tb_format("%s", circle)};
    }
    json_decref(entry);
    return found;
}

/* Until they have been counted, any number of inputs will do. */
static TbEnvSource to_measure(const TbEnvSource *source, const char *first_lines) {
    TbEnvSource measured = *source;
    measured.opening =
        tb_format("%s%s%s", source->has_inputs ? "#define TB_ENV_INPUT_COUNT 1\n" : "", first_lines, source->opening);
    return measured;
}

static TbEnvFacts facts_of(const TbEnvSource *source) {
    TbEnvFacts facts = {0};
    /* Tried before NVRTC is sought, since loading it takes longer than the rest of a cached read. */
    if (load_facts(cache_key(source, true), &facts)) return facts;
    TbError error;
    bool with_nvrtc = tb_nvrtc_open(&error) == TB_OK;
    if (!with_nvrtc && load_facts(cache_key(source, false), &facts)) return facts;

    TbEnvScan scan;
    TbEnvSource measured = to_measure(source, "");
    facts = tb_env_measure(&measured, &scan);
    if (*action_sizes(&facts.environment)) { /* on which the size of Env may depend */
        measured = to_measure(source, action_sizes(&facts.environment));
        facts = tb_env_measure(&measured, &scan);
    }
    facts.recursion = tb_env_find_recursion(&scan);
    tb_env_check_for_gpu(source, &scan, wrap(source, &facts, true), with_nvrtc);
    save_facts(cache_key(source, with_nvrtc), &facts);
    return facts;
}

/* It may include any file, so its facts are cached by what the preprocessor makes of it. */
static TbEnvFacts host_only_facts_of(const TbEnvSource *source) {
    TbKey key = cache_key(source, false);
    TbProcess expanded = tb_env_expand(source);
    tb_key_add_text(&key, tb_string(&expanded.output));
    TB_EACH(flag, source->host_only->flags) tb_key_add_text(&key, flag);
    TbEnvFacts facts = {0};
    if (expanded.status == 0 && load_facts(key, &facts)) return facts;
    TbEnvScan scan;
    TbEnvSource measured = to_measure(source, "");
    facts = tb_env_measure(&measured, &scan);
    save_facts(key, &facts);
    return facts;
}

/* The name is the header's own if it uses that macro itself, or gives it no names, and never calls env_input. */
static bool has_inputs(const TbEnvSource *source) {
    bool defined = false, listed = false, used = false, read = false;
    for (const TbToken *token = source->tokens.items; token->kind != TB_TOKEN_END; token++) {
        if (tb_token_starts(token, "define") && tb_token_is(token + 2, "INPUTS")) {
            token += 2;
            defined = true;
            listed |= tb_token_is(token + 1, "{") && token[2].kind == TB_TOKEN_QUOTED;
            continue;
        }
        used |= tb_token_is(token, "INPUTS");
        read |= tb_token_is(token, "env_input");
    }
    return defined && (read || (listed && !used));
}

static TbEnvSource read_source(const TbEnvRequest *request, TbHostCode *host_only) {
    TbEnvSource source = {.host_only = host_only, .prelude = tb_format("%s/codegen/prelude", request->root)};
    tb_env_source_read(&source, request->name, request->location);
    load_header(&source, "tabula/env/calls.h", request->location);
    source.has_inputs = has_inputs(&source);
    if (source.has_canvas) load_header(&source, "tabula/canvas.h", request->location);
    return source;
}

static bool may_be_host_only(const TbEnvSource *source) {
    for (const TbToken *token = source->tokens.items; token->kind != TB_TOKEN_END; token++)
        if (tb_token_starts(token, "define") && tb_token_is(token + 2, "HOST_ONLY")) return true;
    return false;
}

/* It may depend on the parameters. The source is not yet read as HOST_ONLY, so a missing include does not stop this. */
static bool is_host_only(TbEnvSource source, const TbEnvRequest *request) {
    TbText opening = {0};
    tb_print(&opening, PRELUDE_LINES);
    TB_EACH(given, request->defines)
        tb_print(&opening, "#define " PARAMETER_PREFIX "%s %s\n", with_case(given.name, toupper), given.value);
    source.opening = opening.data;
    TbProcess expanded = tb_env_expand(&source);
    TbEnvScan scan = tb_env_scan(tb_string(&expanded.output));
    TB_EACH(macro, scan.macros)
        if (tb_token_is(macro, "HOST_ONLY")) return true;
    return false;
}

const TbEnvironment *tb_header_environment(const TbEnvRequest *request) {
    TbEnvSource source = read_source(request, NULL);
    const char *kept = source.text;
    if (may_be_host_only(&source)) {
        TbEnvSource whole = read_source(request, tb_env_host_only_code(request));
        kept = whole.text; /* which serves both ways */
        if (is_host_only(source, request)) source = whole;
    }
    if (!source.host_only) tb_env_refuse_host_options(request);
    /* Included here first, the canvas's names are not taken for the source's own. */
    source.opening =
        tb_format("%s%s%s", source.host_only ? tb_env_host_only_prelude(&source) : PRELUDE_LINES,
                  source.has_canvas ? "#include <tabula/canvas.h>\n" : "",
                  define_parameters(&source, request->defines.items, request->defines.count, request->location));

    TbEnvFacts facts = source.host_only ? host_only_facts_of(&source) : facts_of(&source);
    facts.environment.is_fed = facts.environment.inputs.count &&
                               (json_object_get(request->options, "inputs") || !facts.environment.input_defaults.count);
    TbWords macros = source.host_only ? input_macros(&facts.environment) : (TbWords){0};
    TB_EACH(macro, macros) TB_PUSH(source.host_only->flags, tb_format("-D%s", macro)); /* for its other sources too */
    TbEnvironment *environment = TB_NEW(TbEnvironment, 1);
    *environment = facts.environment;
    environment->source = kept;
    environment->wrapped = wrap(&source, &facts, false);
    environment->host = source.host_only;
    if (!source.host_only && json_is_true(json_object_get(request->options, "host")))
        environment->host = tb_header_host_code();
    if (facts.recursion.circle && !environment->host) {
        environment->not_for_gpu.location = tb_env_place(&source, facts.recursion.line);
        environment->not_for_gpu.cause =
            tb_format("%s, which would overflow a GPU thread's stack; use a loop and an array of the work that is "
                      "left, or run it on the host with Env(name, parameters, { host = true })",
                      facts.recursion.circle);
    }
    return environment;
}
