/* Checks that a header is a whole environment, and reads its sizes out of constants that the host compiler evaluates.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "parts.h"

enum { MOST_HEADS = 32, MOST_CHOICES = 1 << 24, MOST_MASKED = 1 << 16, MOST_METRICS = 64, NAME_BYTES = 64 };
enum { MOST_OBS_BYTES = 256 << 10, MOST_STATE_BYTES = 1 << 30, MOST_PASSES = 16 };
enum { MOST_FUSED_BYTES = 1 << 24 }; /* of an Env that is a row of a variable */

/* Each fact is the constant tb_fact_NAME, made only if the header has NAME. */
typedef struct {
    const char *name;
    bool is_macro;
    const char *value;   /* the initialiser of an array of doubles, or of strings for METRICS and INPUTS */
    const char *example; /* of the right way to write it */
} Fact;

#define HAS_TYPE(name, type) "{__builtin_types_compatible_p(__typeof__(" name "), " type ")}"

static const Fact FACTS[] = {
    {"Env", false, "{sizeof(*(Env *)0)}", "typedef struct { int x; } Env;"},
    {"env_reset", false, HAS_TYPE("env_reset", "void(Env *, Rng *)"), "static void env_reset(Env *env, Rng *rng)"},
    {"env_observe", false, HAS_TYPE("env_observe", "void(const Env *, int, tb_fact_element *)"),
     "static void env_observe(const Env *env, int agent, float *obs), or uint8_t *obs if that is OBS_TYPE"},
    {"env_step", false, HAS_TYPE("env_step", "Outcome(Env *, const Action *, float *, Rng *)"),
     "static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng)"},
    {"env_metrics", false, HAS_TYPE("env_metrics", "void(const Env *, float *)"),
     "static void env_metrics(const Env *env, float *values)"},
    {"env_mask", false, HAS_TYPE("env_mask", "void(const Env *, int, bool *)"),
     "static void env_mask(const Env *env, int agent, bool *legal)"},
    {"env_acts", false, HAS_TYPE("env_acts", "bool(const Env *, int)"),
     "static bool env_acts(const Env *env, int agent)"},
    {"env_agent_outcome", false, HAS_TYPE("env_agent_outcome", "Outcome(const Env *, int)"),
     "static Outcome env_agent_outcome(const Env *env, int agent)"},
    {"env_agent_step", false, HAS_TYPE("env_agent_step", "void(Env *, int, int, const Action *, float *, Rng *)"),
     "static void env_agent_step(Env *env, int agent, int pass, const Action *action, float *reward, Rng *rng)"},
    {"env_create", false, HAS_TYPE("env_create", "void(Env *)"), "static void env_create(Env *env)"},
    {"env_close", false, HAS_TYPE("env_close", "void(Env *)"), "static void env_close(Env *env)"},
    {"env_save", false, HAS_TYPE("env_save", "void(const Env *, void *)"),
     "static void env_save(const Env *env, void *bytes)"},
    {"env_load", false, HAS_TYPE("env_load", "void(Env *, const void *)"),
     "static void env_load(Env *env, const void *bytes)"},
    {"env_draw", false, HAS_TYPE("env_draw", "void(const Env *, Canvas *)"),
     "static void env_draw(const Env *env, Canvas *canvas)"},
    {"PICTURE", true, "PICTURE", "#define PICTURE { 320, 240 }"},
    {"PICTURE_FPS", true, "{(PICTURE_FPS)}", "#define PICTURE_FPS 30"},
    {"SAVE_SIZE", true, "{(SAVE_SIZE)}", "#define SAVE_SIZE 64"},
    {"OBS_TYPE", true, "{_Generic((OBS_TYPE *)0, float * : 4, uint8_t * : 1)}", "#define OBS_TYPE uint8_t, or float"},
    {"OBS_SIZE", true, "{(OBS_SIZE)}", "#define OBS_SIZE 4"},
    {"OBS_SHAPE", true, "OBS_SHAPE", "#define OBS_SHAPE { 3, 10, 10 }"},
    {"ACTIONS", true, "ACTIONS", "#define ACTIONS { 2 }"},
    {"CONTINUOUS", true, "{(CONTINUOUS)}", "#define CONTINUOUS 2"},
    {"AGENTS", true, "{(AGENTS)}", "#define AGENTS 1"},
    {"AGENT_PASSES", true, "{(AGENT_PASSES)}", "#define AGENT_PASSES 2"},
    {"METRICS", true, "METRICS", "#define METRICS { \"score\" }"},
    {"INPUTS", true, "INPUTS", "#define INPUTS { \"gravity\", \"wind\" }"},
    {"INPUT_DEFAULTS", true, "INPUT_DEFAULTS", "#define INPUT_DEFAULTS { 9.8f, 0 }"},
};

/* A header that defines the macro must supply the hook. */
static const struct {
    const char *macro, *hook;
} OPTIONAL_HOOKS[] = {
    {"METRICS", "env_metrics"},
    {"HAS_MASK", "env_mask"},
    {"HAS_TURNS", "env_acts"},
    {"HAS_RESPAWN", "env_agent_outcome"},
    {"HAS_AGENT_STEP", "env_agent_step"},
    {"HAS_SAVE", "env_save"},
    {"HAS_SAVE", "env_load"},
};

typedef struct {
    const TbEnvSource *source;
    TbEnvScan *scan;
    TbEnvSymbols symbols;
    bool draws; /* whether the facts of a picture are read */
} Reader;

static const Fact *fact_named(const char *name) {
    for (int i = 0; i < TB_COUNT(FACTS); i++)
        if (strcmp(FACTS[i].name, name) == 0) return &FACTS[i];
    tb_bug("an environment has no fact called %s", name);
}

static const TbToken *find_macro(const Reader *reader, const char *name) {
    const TbToken *last = NULL;
    TB_EACH(macro, reader->scan->macros)
        if (tb_token_is(macro, name)) last = macro;
    return last;
}

/* Where the header last defines or declares it, or NULL. */
static const TbToken *find(const Reader *reader, const char *name) {
    if (fact_named(name)->is_macro) return find_macro(reader, name);
    const TbToken *last = NULL;
    TB_EACH(declared, reader->scan->names)
        if (tb_token_is(declared.token, name)) last = declared.token;
    return last;
}

static TbLocation location_of(const Reader *reader, const char *name) {
    const TbToken *token = find(reader, name);
    return tb_env_place(reader->source, token ? token->line : 0);
}

static _Noreturn void refuse(const Reader *reader, const char *name, const char *fault) {
    tb_fail(location_of(reader, name), "%s %s; write it like this: %s", name, fault, fact_named(name)->example);
}

static void require(const Reader *reader, const char *name) {
    if (find(reader, name)) return;
    const Fact *fact = fact_named(name);
    TB_LIST(const TbToken *) others = {0};
    if (fact->is_macro)
        TB_EACH(macro, reader->scan->macros) TB_PUSH(others, macro);
    if (!fact->is_macro)
        TB_EACH(declared, reader->scan->names) TB_PUSH(others, declared.token);
    TB_EACH(other, others) {
        bool has_meaning = false;
        for (int i = 0; i < TB_COUNT(FACTS); i++) has_meaning |= tb_token_is(other, FACTS[i].name);
        bool alike = abs((int)strlen(other->text) - (int)strlen(name)) <= 2;
        const char *suggestion = has_meaning || !alike ? "" : tb_suggest(other->text, &name, 1);
        if (*suggestion)
            tb_fail(tb_env_place(reader->source, other->line), "the environment has '%s' but does not define %s%s",
                    other->text, name, suggestion);
    }
    tb_fail(location_of(reader, name), "the environment does not define %s; write it like this: %s", name,
            fact->example);
}

static void check_macros(const Reader *reader) {
    bool host_only = reader->source->host_only;
    const TbToken *saves = find_macro(reader, "HAS_SAVE");
    if (saves && !host_only)
        tb_fail(tb_env_place(reader->source, saves->line),
                "HAS_SAVE needs HOST_ONLY; any other environment is saved as the bytes of its Env");
    TB_EACH(macro, reader->scan->macros)
        if (!host_only && tb_env_macro_is_taken(reader->source, macro))
            tb_fail(tb_env_place(reader->source, macro->line),
                    "the macro %s belongs to <tabula/env.h>; remove this line or choose another name", macro->text);
    TB_EACH(parameter, reader->source->parameters) {
        const TbToken *macro = find_macro(reader, parameter);
        if (macro)
            tb_fail(tb_env_place(reader->source, macro->line),
                    "this replaces the value that the spec gives %s; put it between #ifndef %s and #endif", parameter,
                    parameter);
    }
}

static void check_input_calls(const Reader *reader) {
    if (find(reader, "INPUTS") || TB_ANY(name, reader->scan->names, tb_token_is(name.token, "env_input"))) return;
    for (const TbToken *token = reader->scan->code.items; token->kind != TB_TOKEN_END; token++)
        if (tb_token_among(token, " env_input tb_env_input ") && tb_token_is(token + 1, "(") &&
            !reader->source->host_only)
            tb_fail(tb_env_place(reader->source, token->line), "env_input needs INPUTS; write it like this: %s",
                    fact_named("INPUTS")->example);
}

/* Without HOST_ONLY, the names that go with it are the header's to use as it likes. */
static bool applies(const Reader *reader, const char *name) {
    const TbToken *token = find(reader, name);
    if (token && tb_token_among(token, " env_create env_close ")) return reader->source->host_only;
    if (token && tb_token_among(token, " env_save env_load SAVE_SIZE ")) return find_macro(reader, "HAS_SAVE");
    if (token && tb_token_among(token, " env_agent_step AGENT_PASSES ")) return find_macro(reader, "HAS_AGENT_STEP");
    if (token && tb_token_among(token, " INPUTS INPUT_DEFAULTS "))
        return reader->source->has_inputs && find(reader, "INPUTS");
    if (token && tb_token_among(token, " env_draw PICTURE PICTURE_FPS ")) return reader->draws;
    return token;
}

static bool are_counts(TbEnvSymbol symbol, size_t count, int most) {
    bool valid = symbol.bytes && symbol.size == count * sizeof(double);
    for (size_t i = 0; valid && i < count; i++) {
        double value;
        memcpy(&value, symbol.bytes + i * sizeof value, sizeof value);
        valid = value >= 1 && value <= most && value == (int)value;
    }
    return valid;
}

/* A header without <tabula/canvas.h> may use a picture's names as it likes. It has one only if they make one. */
static bool is_a_picture(const Reader *reader) {
    bool valid = true;
    TB_EACH(symbol, reader->symbols) {
        if (strcmp(symbol.name, "env_draw") == 0) valid &= !symbol.undefined;
        if (strcmp(symbol.name, "tb_fact_env_draw") == 0) valid &= are_counts(symbol, 1, 1);
        if (strcmp(symbol.name, "tb_fact_PICTURE") == 0) valid &= are_counts(symbol, 2, TB_MOST_PICTURE_SIDE);
        if (strcmp(symbol.name, "tb_fact_PICTURE_FPS") == 0) valid &= are_counts(symbol, 1, TB_MOST_PICTURE_RATE);
    }
    TB_EACH(name, reader->scan->names) valid &= !tb_token_is(name.token, "Canvas");
    return valid;
}

static void compile_facts(Reader *reader) {
    bool has_type = find(reader, "OBS_TYPE");
    TbText closing = {0};
    tb_print(&closing, "#line 1 \"tb_fact_OBS_TYPE\"\ntypedef %s tb_fact_element;\n", has_type ? "OBS_TYPE" : "float");
    for (const Fact *fact = FACTS; fact < FACTS + TB_COUNT(FACTS); fact++) {
        if (!applies(reader, fact->name)) continue;
        bool is_text = strcmp(fact->name, "METRICS") == 0 || strcmp(fact->name, "INPUTS") == 0;
        tb_print(&closing, "#line 1 \"tb_fact_%s\"\nconst %s tb_fact_%s[]%s = %s;\n", fact->name,
                 is_text ? "char" : "double", fact->name, is_text ? tb_format("[%d]", NAME_BYTES) : "", fact->value);
        /* Using a hook makes it an undefined symbol if it is only declared. */
        if (strncmp(fact->name, "env_", strlen("env_")) == 0)
            tb_print(&closing, "const void *const tb_use_%s = (const void *)&%s;\n", fact->name, fact->name);
    }
    const char *log;
    reader->symbols = tb_env_symbols(reader->source, closing.data, &log);
    if (reader->draws && !reader->source->has_canvas && (log || !is_a_picture(reader))) {
        reader->draws = false;
        compile_facts(reader);
        return;
    }
    for (const char *at = log; at && (at = strstr(at, "tb_fact_")); at++)
        for (const Fact *fact = FACTS; fact < FACTS + TB_COUNT(FACTS); fact++) {
            const char *file = tb_format("tb_fact_%s:", fact->name);
            if (strncmp(at, file, strlen(file)) == 0) refuse(reader, fact->name, "cannot be used as it is");
        }
    if (log) tb_env_complain(reader->source, log);
}

static TbEnvSymbol constant_of(const Reader *reader, const char *name) {
    const char *wanted = tb_format("tb_fact_%s", name);
    TB_EACH(symbol, reader->symbols)
        if (symbol.bytes && symbol.size && strcmp(symbol.name, wanted) == 0) return symbol;
    refuse(reader, name, "is empty");
}

/* Reads a fact that is at most `capacity` whole numbers from 1 to `most`, and says how many there are. */
static int read_counts(const Reader *reader, const char *name, int *counts, int capacity, int most) {
    TbEnvSymbol symbol = constant_of(reader, name);
    if (symbol.size > (size_t)capacity * sizeof(double))
        tb_fail(location_of(reader, name), "%s has %zu sizes, and can have at most %d", name,
                symbol.size / sizeof(double), capacity);
    int count = (int)(symbol.size / sizeof(double));
    for (int i = 0; i < count; i++) {
        double value;
        memcpy(&value, symbol.bytes + i * sizeof value, sizeof value);
        if (!(value >= 1 && value <= most && value == (int)value))
            tb_fail(location_of(reader, name), "%s has the size %.15g, which must be a whole number from 1 to %d", name,
                    value, most);
        counts[i] = (int)value;
    }
    return count;
}

static int read_count(const Reader *reader, const char *name, int most) {
    int count = 0;
    read_counts(reader, name, &count, 1, most);
    return count;
}

static void check_hook(const Reader *reader, const char *name) {
    double fits;
    memcpy(&fits, constant_of(reader, name).bytes, sizeof fits);
    if (fits == 0) refuse(reader, name, "has the wrong type");
}

/* The first mention of a name in the code, preferring one that `static` declares; or 0. */
static int line_of(const TbEnvScan *scan, const char *name) {
    int first = 0;
    bool in_static = false;
    for (const TbToken *token = scan->code.items; token->kind != TB_TOKEN_END; token++) {
        in_static = tb_token_is(token, "static") || (in_static && !tb_token_among(token, " ; ( "));
        if (!tb_token_is(token, name)) continue;
        if (in_static) return token->line;
        if (!first) first = token->line;
    }
    return first;
}

/* A symbol that the code never names is the compiler's own doing, such as a call to memset. */
static void check_symbols(const Reader *reader) {
    TB_EACH(symbol, reader->symbols) {
        int line = symbol.undefined || symbol.writable ? line_of(reader->scan, symbol.name) : 0;
        if (line && symbol.undefined)
            tb_fail(tb_env_place(reader->source, line),
                    "'%s' is not defined in the environment; define it here, as static", symbol.name);
        if (line)
            tb_fail(tb_env_place(reader->source, line),
                    "'%s' is a variable outside Env, which all environments would share and no checkpoint would hold; "
                    "move it into Env, or make it const",
                    symbol.name);
    }
}

static void read_observation(const Reader *reader, TbEnvFacts *facts) {
    TbEnvironment *environment = &facts->environment;
    environment->byte_observations = find(reader, "OBS_TYPE") && read_count(reader, "OBS_TYPE", sizeof(float)) == 1;
    environment->says_bf16 = find_macro(reader, "OBS_BF16");
    const char *name = find(reader, "OBS_SHAPE") ? "OBS_SHAPE" : "OBS_SIZE";
    int most = MOST_OBS_BYTES / (environment->byte_observations ? 1 : (int)sizeof(float));
    environment->obs_rank = read_counts(reader, name, environment->obs_shape, TB_COUNT(environment->obs_shape), most);
    double size = 1;
    for (int i = 0; i < environment->obs_rank; i++) size *= environment->obs_shape[i];
    if (size > most)
        tb_fail(location_of(reader, name), "%s has %.15g elements, and can have at most %d", name, size, most);
    if (find(reader, "OBS_SIZE") && read_count(reader, "OBS_SIZE", most) != size)
        tb_fail(location_of(reader, "OBS_SIZE"), "OBS_SIZE is %d, but OBS_SHAPE has %.15g elements",
                read_count(reader, "OBS_SIZE", most), size);
}

static void read_actions(const Reader *reader, TbEnvironment *environment) {
    environment->heads.items = TB_NEW(int, MOST_HEADS);
    if (find(reader, "ACTIONS"))
        environment->heads.count = read_counts(reader, "ACTIONS", environment->heads.items, MOST_HEADS, MOST_CHOICES);
    if (find(reader, "CONTINUOUS")) environment->continuous = read_count(reader, "CONTINUOUS", MOST_HEADS);
    const TbToken *mask = find_macro(reader, "HAS_MASK");
    environment->masks = mask;
    int choices = tb_env_rule_count(environment) - 1;
    if (mask && (choices < 1 || choices > MOST_MASKED))
        tb_fail(tb_env_place(reader->source, mask->line),
                "HAS_MASK needs ACTIONS with 1 to %d discrete choices in all, and there are %d", MOST_MASKED, choices);
}

static void read_agents(const Reader *reader, TbEnvironment *environment) {
    environment->agents = find(reader, "AGENTS") ? read_count(reader, "AGENTS", MOST_CHOICES) : 1;
    if (environment->agents > TB_MOST_AGENTS && !reader->source->host_only)
        tb_fail(location_of(reader, "AGENTS"),
                "AGENTS is %d, and an environment can have at most %d agents without HOST_ONLY", environment->agents,
                TB_MOST_AGENTS);
    environment->turns = find_macro(reader, "HAS_TURNS");
    environment->respawns = find_macro(reader, "HAS_RESPAWN");
    environment->passes = applies(reader, "AGENT_PASSES") ? read_count(reader, "AGENT_PASSES", MOST_PASSES)
                                                          : applies(reader, "env_agent_step");
}

/* Reads a list of names, which may have letters, digits and these `signs`. */
static TbWords read_names(const Reader *reader, const char *list, int most, const char *signs) {
    const char *allowed = tb_format("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%s", signs);
    TbEnvSymbol symbol = constant_of(reader, list);
    TbLocation location = location_of(reader, list);
    if (symbol.size / NAME_BYTES > (size_t)most) tb_fail(location, "%s can have at most %d names", list, most);
    TbWords names = {0};
    for (size_t offset = 0; offset < symbol.size; offset += NAME_BYTES) {
        const char *name = tb_format("%.*s", NAME_BYTES, symbol.bytes + offset);
        size_t length = strlen(name);
        if (length == 0 || length == NAME_BYTES || strspn(name, allowed) != length)
            tb_fail(location, "each name in %s must be a string of 1 to %d letters, digits and signs from %s", list,
                    NAME_BYTES - 1, signs);
        TB_EACH(earlier, names)
            if (strcmp(earlier, name) == 0) tb_fail(location, "%s has '%s' twice", list, name);
        TB_PUSH(names, name);
    }
    return names;
}

static void read_metrics(const Reader *reader, TbEnvironment *environment) {
    TbWords names = read_names(reader, "METRICS", MOST_METRICS, "_-./");
    TB_EACH(name, names) TB_PUSH(environment->metrics, name);
}

/* Those that are written as numbers. At run time, any other that is out of range gives NaN. */
static void check_input_indices(const Reader *reader, int count) {
    for (const TbToken *token = reader->scan->code.items; token->kind != TB_TOKEN_END; token++) {
        if (!tb_token_is(token, "tb_env_input")) continue;
        const TbToken *index = tb_token_skip(token + 1) - 2;
        if (tb_token_is(index - 1, ",") && index->kind == TB_TOKEN_NUMBER && strtol(index->text, NULL, 0) >= count)
            tb_fail(tb_env_place(reader->source, token->line),
                    "there is no input %s: those in INPUTS count from 0 to %d", index->text, count - 1);
    }
}

static void read_inputs(const Reader *reader, TbEnvironment *environment) {
    TbWords names = read_names(reader, "INPUTS", TB_MOST_ENV_INPUTS, "_");
    TB_EACH(name, names) TB_PUSH(environment->inputs, name);
    check_input_indices(reader, names.count);
    if (!find(reader, "INPUT_DEFAULTS")) return;
    TbEnvSymbol symbol = constant_of(reader, "INPUT_DEFAULTS");
    TbLocation location = location_of(reader, "INPUT_DEFAULTS");
    if (symbol.size != (size_t)names.count * sizeof(double))
        tb_fail(location, "INPUT_DEFAULTS needs a number for each of the %d INPUTS, and has %zu", names.count,
                symbol.size / sizeof(double));
    TB_EACH(name, names) {
        double value;
        memcpy(&value, symbol.bytes + (size_t)name_at * sizeof value, sizeof value);
        if (!(fabs(value) <= FLT_MAX)) tb_fail(location, "the default of the input '%s' must be a finite float", name);
        TB_PUSH(environment->input_defaults, (float)value);
    }
}

static TbPicture read_picture(const Reader *reader) {
    int sides[2];
    if (read_counts(reader, "PICTURE", sides, 2, TB_MOST_PICTURE_SIDE) != 2)
        refuse(reader, "PICTURE", "needs a width and a height");
    check_hook(reader, "env_draw");
    bool has_rate = find(reader, "PICTURE_FPS");
    return (TbPicture){sides[0], sides[1],
                       has_rate ? read_count(reader, "PICTURE_FPS", TB_MOST_PICTURE_RATE) : TB_USUAL_PICTURE_RATE};
}

static void list_names(const Reader *reader, TbEnvFacts *facts) {
    TB_EACH(name, reader->scan->names) {
        /* The members of Action must keep their names, and a keyword is refused wherever it stands. */
        bool skipped = tb_token_among(name.token, " discrete continuous ") || tb_token_is_cpp_keyword(name.token) ||
                       find_macro(reader, name.token->text);
        TB_EACH(listed, facts->names) skipped |= tb_token_is(name.token, listed);
        if (!skipped) TB_PUSH(facts->names, name.token->text);
    }
}

/* Its names stay as they are, for other sources to call. */
static void finish_host_only(const Reader *reader, TbEnvFacts *facts) {
    if (applies(reader, "env_create")) check_hook(reader, "env_create");
    if (applies(reader, "env_close")) check_hook(reader, "env_close");
    bool saves = applies(reader, "SAVE_SIZE");
    facts->environment.state_bytes = saves ? (size_t)read_count(reader, "SAVE_SIZE", MOST_STATE_BYTES) : 0;
    for (const Fact *fact = FACTS; fact < FACTS + TB_COUNT(FACTS); fact++)
        if (!fact->is_macro && applies(reader, fact->name)) TB_PUSH(facts->names, fact->name);
}

TbEnvFacts tb_env_measure(const TbEnvSource *source, TbEnvScan *scan) {
    const char *complaint;
    *scan = tb_env_preprocess(source, &complaint);
    Reader reader = {.source = source, .scan = scan};
    check_macros(&reader); /* first, because a wrong macro causes other faults too */
    check_input_calls(&reader);
    if (complaint) tb_env_complain(source, complaint);

    const char *const always[] = {"Env", "env_reset", "env_observe", "env_step"};
    for (int i = 0; i < TB_COUNT(always); i++) require(&reader, always[i]);
    if (!find(&reader, "OBS_SHAPE")) require(&reader, "OBS_SIZE");
    if (!find(&reader, "CONTINUOUS")) require(&reader, "ACTIONS");
    for (int i = 0; i < TB_COUNT(OPTIONAL_HOOKS); i++)
        if (find_macro(&reader, OPTIONAL_HOOKS[i].macro)) require(&reader, OPTIONAL_HOOKS[i].hook);
    if (find_macro(&reader, "HAS_SAVE")) require(&reader, "SAVE_SIZE");
    if (source->has_canvas && find(&reader, "PICTURE")) require(&reader, "env_draw");
    reader.draws = find(&reader, "PICTURE") && find(&reader, "env_draw");
    compile_facts(&reader);

    TbEnvFacts facts = {0};
    facts.environment.state_bytes = (size_t)read_count(&reader, "Env", MOST_STATE_BYTES);
    read_observation(&reader, &facts);
    read_actions(&reader, &facts.environment);
    read_agents(&reader, &facts.environment);
    if (find(&reader, "METRICS")) read_metrics(&reader, &facts.environment);
    if (applies(&reader, "INPUTS")) read_inputs(&reader, &facts.environment);
    if (reader.draws) facts.environment.picture = read_picture(&reader);
    check_hook(&reader, "env_reset");
    check_hook(&reader, "env_observe");
    check_hook(&reader, "env_step");
    for (int i = 0; i < TB_COUNT(OPTIONAL_HOOKS); i++)
        if (find_macro(&reader, OPTIONAL_HOOKS[i].macro)) check_hook(&reader, OPTIONAL_HOOKS[i].hook);
    if (source->host_only) return finish_host_only(&reader, &facts), facts;

    if (facts.environment.state_bytes > MOST_FUSED_BYTES)
        tb_fail(location_of(&reader, "Env"), "Env has %zu bytes, and can have at most %d (16 MiB) without HOST_ONLY",
                facts.environment.state_bytes, MOST_FUSED_BYTES);
    int pointer_line = tb_env_find_pointer(scan, "Env");
    if (pointer_line)
        tb_fail(tb_env_place(source, pointer_line), "Env cannot hold a pointer, because it is saved and moved between "
                                                    "devices as bytes; keep an index, or define HOST_ONLY");
    check_symbols(&reader);
    list_names(&reader, &facts);
    return facts;
}
