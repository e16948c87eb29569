/* Makes a training binary with the host's C compiler. Its objects and the binary itself are cached separately, each
 * under a hash of all that went into it. */
#include <stdlib.h>
#include <string.h>

#include <tabula/activity.h>
#include <tabula/cache.h>
#include <tabula/host.h>
#include <tabula/settings.h>

#include "base/toolchain.h"
#include "emit/tables.h"
#include "host_code.h"
#include "link.h"
#include "parts.h"

static const char KERNEL_FLAGS[] = "-std=gnu11 -O2 -ffp-contract=off -fno-math-errno";
/* Each part of the kernels has its own copy of whatever an environment did not make static. */
static const char LINK_FLAGS[] = "-Wl,--strip-debug -Wl,--as-needed -Wl,-z,muldefs -lm -ldl -lpthread";
static const char *const LIBRARIES[] = {"libtabula.a", "libjansson.a", "libxxhash.a", "libgif.a"};

static const char *const CPUS[] = {
    "native",
#if defined(__x86_64__)
    "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4",
#elif defined(__aarch64__)
    "armv8-a",
    "armv8.6-a",
#endif
};

typedef struct {
    const TbCompiled *compiled;
    const char *flags;          /* for every object, so that main.c records the kernels' CPU features */
    const char *tables, *entry; /* tables.c and main.c. An environment's tester has no tables, and no kernels */
    TbKey shared;               /* of all that an object depends on besides its own source */
    TbHostObject host;          /* if the environment is on the host */
} Build;

static const char *library_path(int index) { return tb_format("%s/build/lib/%s", tb_root(), LIBRARIES[index]); }

/* What -march=native looks at, since machines may share a home folder. */
static void add_host_cpu(TbKey *key) {
    static const char *const fields[] = {"vendor_id", "cpu family", "model", "flags", "Features", "CPU ", "isa"};
    FILE *facts = fopen("/proc/cpuinfo", "re");
    if (!facts) return;
    char line[8192];
    while (fgets(line, sizeof line, facts) && line[0] != '\n')
        for (int i = 0; i < TB_COUNT(fields); i++)
            if (strncmp(line, fields[i], strlen(fields[i])) == 0) tb_key_add_text(key, line);
    fclose(facts);
}

static void add_headers(TbKey *key, const char *folder) {
    TbFiles headers = tb_headers_in(folder);
    TB_EACH(header, headers) {
        tb_key_add_text(key, header.name);
        tb_key_add_text(key, header.text);
    }
}

static TbKey shared_key(const Build *build) {
    TbKey key = {0};
    TbWords user_flags = {0};
    tb_split_words(&user_flags, getenv("TABULA_CFLAGS"));
    tb_key_add_toolchain(&key);
    tb_key_add_words(&key, user_flags);
    tb_key_add_libraries(&key, user_flags);
    add_host_cpu(&key);
    add_headers(&key, "codegen/prelude");
    add_headers(&key, "runtime/include");
    const TbCompiled *compiled = build->compiled;
    const char *parts[] = {build->flags, compiled->host ? NULL : compiled->environment_h};
    for (int i = 0; i < TB_COUNT(parts); i++) tb_key_add_text(&key, parts[i]);
    return key;
}

static TbKey key_of_object(const Build *build, const char *source) {
    TbKey key = build->shared;
    tb_key_add_text(&key, source);
    return key;
}

static TbKey key_of_binary(const Build *build) {
    TbKey key = build->shared;
    const char *parts[] = {LINK_FLAGS, build->compiled->kernels_c, build->tables, build->entry};
    for (int i = 0; i < TB_COUNT(parts); i++) tb_key_add_text(&key, parts[i]);
    tb_key_add(&key, &build->host.key, sizeof build->host.key);
    for (int i = 0; i < TB_COUNT(LIBRARIES); i++) {
        size_t size = 0;
        const char *bytes = tb_read_own(library_path(i), &size);
        tb_key_add(&key, bytes, size);
    }
    return key;
}

/* The user's flags come last, so that they win. */
static TbProcess compiler_step(TbWords inputs, const char *flags, const char *output) {
    TbWords words = tb_host_compiler();
    tb_add_words(&words, inputs.items, inputs.count);
    TB_ADD_WORDS(words, "-o", output);
    tb_split_words(&words, flags);
    tb_split_words(&words, getenv("TABULA_CFLAGS"));
    return tb_process_of(words);
}

static const char *object_path(const char *name) { return tb_format("%s/%s.o", tb_scratch(), name); }

static TbProcess object_step(const char *name, const char *text, const char *flags) {
    TbWords inputs = {0};
    TB_ADD_WORDS(inputs, tb_format("-I%s/codegen/prelude", tb_root()), tb_format("-I%s/runtime/include", tb_root()));
    TB_ADD_WORDS(inputs, "-c", tb_write_text(tb_scratch(), tb_format("%s.c", name), text));
    return compiler_step(inputs, flags, object_path(name));
}

/* Only the preprocessor knows which of the user's headers count. If it fails, so will the compiler, which says why. */
static void add_users_headers(Build *build) {
    const TbCompiled *compiled = build->compiled;
    if (compiled->environment_h) tb_write_text(tb_scratch(), "environment.h", compiled->environment_h);
    const char *sources[] = {compiled->kernels_c, build->tables, build->entry,
                             compiled->program.resimulated_env ? tb_header_host_code()->text : NULL};
    TbText text = {0};
    for (int i = 0; i < TB_COUNT(sources); i++) tb_print(&text, "%s\n", sources[i] ? sources[i] : "");
    TbProcess step = object_step("expanded", text.data, tb_format("%s -E -P", build->flags));
    bool expanded = tb_process_run(&step, 1);
    const char *result = expanded ? tb_read_file(object_path("expanded"), NULL) : NULL;
    /* __FILE__ would name this process's scratch folder. */
    for (const char *own = NULL; result && (own = strstr(result, tb_scratch())); result = own + strlen(tb_scratch()))
        tb_key_add(&build->shared, result, (size_t)(own - result));
    tb_key_add_text(&build->shared, result);
}

/* The fault is Tabula's only if the same compiler and flags can compile something. */
static _Noreturn void report_failure(const Build *build, const TbProcess *step) {
    const char *said = tb_string(&step->errors);
    TbProcess probe = object_step("probe", "#include <math.h>\nint probe;\n", build->flags);
    bool in_source = strstr(said, ": error: ") && !strstr(said, "No space left");
    if (in_source && tb_process_run(&probe, 1)) tb_bug("the C compiler refused the generated code:\n%.6000s", said);
    tb_give_up(TB_NO_RESOURCE, "the C compiler '%s' failed (CC and TABULA_CFLAGS choose it and its flags):\n%.6000s",
               step->arguments[0], said);
}

static const char *part_name(int index) { return index ? tb_format("kernels_%d", index + 1) : "kernels"; }

typedef struct {
    const char *name, *text, *flags;
} Source;
typedef TB_LIST(Source) Sources;

/* Unoptimised, each part would spend about half of its time on the prelude's functions, which the others compile too.
 */
static int most_parts(void) {
    TbWords flags = {0};
    tb_split_words(&flags, getenv("TABULA_CFLAGS"));
    bool optimised = true;
    TB_EACH(flag, flags)
        if (strncmp(flag, "-O", 2) == 0) optimised = strcmp(flag, "-O0") != 0;
    return optimised ? tb_host_cpus() : 1;
}

static Sources sources_of(const Build *build) {
    Sources sources = {0};
    TbWords parts = build->tables ? tb_split_kernels(build->compiled->kernels_c, most_parts()) : (TbWords){0};
    TB_EACH(part, parts) TB_PUSH(sources, (Source){part_name(part_at), part, build->flags});
    if (build->tables) TB_PUSH(sources, (Source){"tables", build->tables, build->flags});
    TB_PUSH(sources, (Source){"main", build->entry, build->flags});
    /* It only draws pictures, so it is compiled for a quick build. */
    if (build->tables && build->compiled->program.resimulated_env)
        TB_PUSH(sources, (Source){"backend", tb_header_host_code()->text, tb_format("%s -Og", build->flags)});
    return sources;
}

static bool has_kernels(const char *source) { return strstr(source, "\nTB_KERNEL(") != NULL; }

/* Compiles at once all that are not in the cache, and gives the paths of them all. */
static TbWords make_objects(const Build *build) {
    const TbCompiled *compiled = build->compiled;
    Sources sources = sources_of(build), missing = {0};
    TbWords objects = {0};
    TB_LIST(TbProcess) steps = {0};
    TB_EACH(source, sources) {
        TB_PUSH(objects, object_path(source.name));
        if (tb_object_from_cache(key_of_object(build, source.text), object_path(source.name))) continue;
        TB_PUSH(missing, source);
        TB_PUSH(steps, object_step(source.name, source.text, source.flags));
    }
    if (compiled->environment_h) tb_write_text(tb_scratch(), "environment.h", compiled->environment_h);

    if (missing.count && has_kernels(missing.items[0].text))
        tb_activity_begin("compiling the kernels of %s", compiled->program.name);
    tb_process_run(steps.items, steps.count);
    tb_activity_end();
    for (int i = 0; i < steps.count; i++)
        if (steps.items[i].status != 0) report_failure(build, &steps.items[i]);
    TB_EACH(source, missing) tb_object_to_cache(key_of_object(build, source.text), object_path(source.name));
    return objects;
}

static _Noreturn void report_link_failure(const Build *build, const TbProcess *step) {
    const char *said = tb_string(&step->errors);
    if (build->compiled->host) tb_blame_link_failure(build->compiled->host, said);
    tb_give_up(TB_NO_RESOURCE, "'%s' could not link the training binary:\n%.6000s", step->arguments[0], said);
}

static void link_into_cache(const Build *build, TbKey key) {
    TbWords inputs = make_objects(build);
    const TbHostCode *host = build->compiled->host;
    if (host) {
        TB_PUSH(inputs, build->host.object);
        TB_EACH(word, host->libraries) TB_PUSH(inputs, word);
    }
    for (int i = 0; i < TB_COUNT(LIBRARIES); i++) TB_PUSH(inputs, library_path(i));
    const char *output = tb_format("%s/binary", tb_scratch());
    TbProcess step = compiler_step(inputs, LINK_FLAGS, output);
    if (!tb_process_run(&step, 1)) report_link_failure(build, &step);
    size_t size = 0;
    const char *binary = tb_read_own(output, &size);
    TB_REQUIRE(tb_cache_put_program, "binary", key, binary, size);
}

static const char *flags_for(const char *cpu) {
    TbText known = {0};
    for (int i = 0; i < TB_COUNT(CPUS); i++) {
        if (!cpu || strcmp(cpu, CPUS[i]) == 0) return tb_format("-march=%s %s", CPUS[i], KERNEL_FLAGS);
        tb_print(&known, "%s%s", i ? ", " : "", CPUS[i]);
    }
    tb_give_up(TB_BAD_INPUT, "--cpu takes one of %s, not '%s': a binary is for the architecture that builds it",
               known.data, cpu);
}

static bool is_cached(TbKey key) {
    char *intact = tb_cache_get("binary", key, NULL);
    bool found = intact != NULL;
    free(intact);
    return found;
}

static const char *cached_or_linked(Build build) {
    build.shared = shared_key(&build);
    if (tb_user_adds_headers()) add_users_headers(&build);
    if (build.compiled->host) build.host = tb_host_object(build.compiled, build.shared, build.flags);
    TbKey key = key_of_binary(&build);
    TbPath path;
    TB_REQUIRE(tb_cache_path, "binary", key, &path);
    if (!is_cached(key)) {
        int lock = tb_cache_lock(key);
        if (!is_cached(key)) link_into_cache(&build, key);
        tb_cache_unlock(lock);
    }
    return tb_format("%s", path.text);
}

const char *tb_binary(const TbCompiled *compiled) { return tb_binary_for(compiled, NULL); }

const char *tb_binary_for(const TbCompiled *compiled, const char *cpu) {
    Build build = {.compiled = compiled,
                   .flags = flags_for(cpu),
                   .tables = tb_print_tables(&compiled->program),
                   .entry = tb_print_main(&compiled->program)};
    return cached_or_linked(build);
}

const char *tb_environment_tester(TbCompiled compiled) {
    compiled.kernels_c = NULL;
    compiled.host = compiled.environment->host ? compiled.environment->host : tb_header_host_code();
    TbEnvShape shape = tb_env_shape(compiled.environment);
    Build build = {.compiled = &compiled, .flags = flags_for(NULL), .entry = tb_print_environment_tester(&shape)};
    return cached_or_linked(build);
}

TbWords tb_binary_words(const TbCompiled *compiled, const char *command, const TbOptions *options) {
    TbWords words = {0};
    TB_ADD_WORDS(words, tb_binary(compiled), command);
    for (int i = 0; i < options->override_count; i++) {
        const TbSetting *setting = tb_setting_for(&compiled->program, options->overrides[i]);
        if (!setting || setting->buffer >= 0) TB_PUSH(words, options->overrides[i]);
    }
    tb_add_words(&words, options->passed_on, options->passed_on_count);
    return words;
}

/* The opening comment names the spec's file. Without it, a run folder's copy finds the original's kernels cached. */
static const char *without_banner(const char *source) {
    const char *end = strncmp(source, "/*", 2) == 0 ? strstr(source, "*/") : NULL;
    return end ? end + 2 : source;
}

TbCompiled tb_compile_to_run(const TbCompileOptions *options) {
    TbCompiled compiled = tb_compile(options);
    compiled.kernels_c = has_kernels(compiled.kernels_c) ? without_banner(compiled.kernels_c) : "";
    if (options->needs_cpu) return compiled;
    compiled.kernels_cu = without_banner(compiled.kernels_cu);
    TbFiles files = {0}, preludes = tb_headers_in("codegen/prelude");
    TB_PUSH(files, (TbFile){"kernels.cu", compiled.kernels_cu, strlen(compiled.kernels_cu)});
    if (compiled.environment_h && !compiled.host)
        TB_PUSH(files, (TbFile){"environment.h", compiled.environment_h, strlen(compiled.environment_h)});
    TB_EACH(prelude, preludes) TB_PUSH(files, prelude);
    compiled.program.cuda_files = files.items;
    compiled.program.cuda_file_count = files.count;
    return compiled;
}
