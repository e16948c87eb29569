/* Makes a training binary with the host's C compiler. Its objects and the binary itself are cached separately, each
 * under a hash of all that went into it.
 *
 * One that is to run here compiles its CPU kernels as it needs them: see <tabula/kernels/cc.h>. One that is to stand
 * alone has them linked in. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/activity.h>
#include <tabula/host.h>
#include <tabula/kernels/source.h>
#include <tabula/ranks.h>
#include <tabula/settings.h>

#include "base/toolchain.h"
#include "emit/tables.h"
#include "host_code.h"
#include "link.h"
#include "objects.h"
#include "recipe.h"

/* Each part of the kernels has its own copy of whatever an environment did not make static. Modules use the binary's
 * primitives and variables. */
static const char LINK_FLAGS[] = "-Wl,--strip-debug -Wl,--as-needed -Wl,-z,muldefs -rdynamic -lm -ldl -lpthread";

/* Each linked part compiles the primitives that it calls, which takes as long as kernels of this weight do. */
static const double LEAST_LINKED_WEIGHT = 12000;

typedef struct {
    const TbCompiled *compiled;
    const char *flags;       /* for every object, so that the tables record the kernels' CPU features */
    const char *kernels;     /* their source, if they are to be linked in */
    const char *tables;      /* tables.c, with `main` */
    TbText files;            /* which that embeds */
    bool draws;              /* it has a fused environment's pictures */
    TbKey shared;            /* of all that an object depends on besides its own source */
    TbHostObject host;       /* if the environment is on the host */
    TbPrimitives primitives; /* if it has modules */
} Build;

static void add_headers(TbKey *key, const char *folder) {
    TbFiles headers = tb_headers_in(folder);
    TB_EACH(header, headers) {
        tb_key_add_text(key, header.name);
        tb_key_add_text(key, header.text);
    }
}

static TbKey shared_key(const Build *build) {
    TbKey key = tb_key_of_compiler(build->flags, tb_user_flags());
    add_headers(&key, "codegen/prelude");
    add_headers(&key, "runtime/include");
    tb_key_add_text(&key, build->compiled->host ? NULL : build->compiled->environment_h);
    return key;
}

static TbKey key_of_object(const Build *build, const char *source) {
    TbKey key = build->shared;
    tb_key_add_text(&key, source);
    if (source == build->tables) tb_key_add(&key, tb_string(&build->files), build->files.size);
    return key;
}

static TbKey key_of_binary(const Build *build) {
    TbKey key = key_of_object(build, build->tables);
    tb_key_add_text(&key, LINK_FLAGS);
    tb_key_add_text(&key, build->kernels);
    tb_key_add(&key, &build->host.key, sizeof build->host.key);
    tb_key_add(&key, &build->primitives.key, sizeof build->primitives.key);
    TbWords libraries = {0};
    tb_add_runtime(&libraries);
    TB_EACH(path, libraries) {
        size_t size = 0;
        const char *bytes = tb_read_own(path, &size);
        tb_key_add(&key, bytes, size);
    }
    return key;
}

/* Only the preprocessor knows which of the user's headers count. If it fails, so will the compiler, which says why. */
static void add_users_headers(Build *build) {
    const TbCompiled *compiled = build->compiled;
    if (compiled->environment_h) tb_write_text(tb_scratch(), "environment.h", compiled->environment_h);
    const char *sources[] = {build->kernels, build->tables, build->draws ? tb_header_host_code()->text : NULL};
    TbText text = {0};
    for (int i = 0; i < TB_COUNT(sources); i++) tb_print(&text, "%s\n", sources[i] ? sources[i] : "");
    TbProcess step = tb_object_step("expanded", text.data, tb_format("%s -E -P", build->flags));
    bool expanded = tb_process_run(&step, 1);
    const char *result = expanded ? tb_read_file(tb_object_path("expanded"), NULL) : NULL;
    /* __FILE__ would name this process's scratch folder. */
    for (const char *own = NULL; result && (own = strstr(result, tb_scratch())); result = own + strlen(tb_scratch()))
        tb_key_add(&build->shared, result, (size_t)(own - result));
    tb_key_add_text(&build->shared, result);
}

typedef struct {
    const char *name, *text, *flags;
} Source;
typedef TB_LIST(Source) Sources;

/* Unoptimised, each part would spend about half of its time on the primitives, so there is one. */
static void add_kernels(Sources *sources, const Build *build) {
    TbKernelSource source;
    TB_REQUIRE(tb_kernels_open, &source, build->kernels, 0);
    for (int i = 0; i < source.count; i++) source.kernels[i].chosen = true;
    int count = tb_kernels_deal(&source, tb_user_optimises() ? tb_host_cpus() : 1, LEAST_LINKED_WEIGHT);
    for (int part = 0; part < count; part++) {
        char *text = tb_kernels_part(&source, part, true);
        if (!text) tb_give_up(TB_NO_RESOURCE, "out of memory");
        TB_PUSH(*sources,
                (Source){part ? tb_format("kernels_%d", part + 1) : "kernels", tb_format("%s", text), build->flags});
        free(text);
    }
    tb_kernels_close(&source);
}

static Sources sources_of(const Build *build) {
    Sources sources = {0};
    if (build->kernels) add_kernels(&sources, build);
    TB_PUSH(sources, (Source){"tables", build->tables, build->flags});
    /* It only draws pictures, so it is compiled for a quick build. */
    if (build->draws)
        TB_PUSH(sources, (Source){"backend", tb_header_host_code()->text, tb_format("%s -Og", build->flags)});
    return sources;
}

static bool has_kernels(const char *source) { return strstr(source, "\nTB_KERNEL(") != NULL; }

static const char *compiling_kernels(const TbProgram *program) {
    return tb_format("compiling the kernels of %s", program->name);
}

/* The kernels that a run begins with are compiled on a thread, while its binary is linked. */
static struct {
    const TbProgram *program;
    TbKernelSet kernels;
    const char *activity;
    bool running;
    pthread_t thread;
    TbStatus status;
    TbError error;
} ahead;

static void *compile_ahead(void *unused) {
    ahead.status = tb_cc_compile(ahead.program, ahead.program->plans, ahead.kernels, ahead.activity, &ahead.error);
    return unused;
}

/* Without a thread, the binary compiles them itself. */
static void begin_ahead(const TbProgram *program, TbKernelSet kernels) {
    ahead.program = program;
    ahead.kernels = kernels;
    ahead.activity = compiling_kernels(program);
    ahead.running = pthread_create(&ahead.thread, NULL, compile_ahead, NULL) == 0;
}

/* It comes before a failure is told, since an exit would leave compilers running. */
static void finish_ahead(void) {
    if (ahead.running) pthread_join(ahead.thread, NULL);
    ahead.running = false;
}

/* The assembler reads the files far sooner than the C compiler would. Their path is in no key. */
static const char *with_embedded_files(const Build *build) {
    const char *path = tb_format("%s/embedded", tb_scratch());
    TB_REQUIRE(tb_file_write, path, tb_string(&build->files), build->files.size, TB_WRITE_PLAIN);
    return tb_format("%s\n%s", build->tables, tb_print_embedding(path));
}

/* Compiles at once all that are not in the cache, and gives the paths of them all. */
static TbWords make_objects(const Build *build) {
    const TbCompiled *compiled = build->compiled;
    Sources sources = sources_of(build), missing = {0};
    TbWords objects = {0};
    TB_LIST(TbProcess) steps = {0};
    TB_EACH(source, sources) {
        TB_PUSH(objects, tb_object_path(source.name));
        if (tb_object_from_cache(key_of_object(build, source.text), tb_object_path(source.name))) continue;
        TB_PUSH(missing, source);
        const char *text = source.text == build->tables ? with_embedded_files(build) : source.text;
        TB_PUSH(steps, tb_object_step(source.name, text, source.flags));
    }
    if (compiled->environment_h) tb_write_text(tb_scratch(), "environment.h", compiled->environment_h);

    bool is_long = missing.count && build->kernels && has_kernels(missing.items[0].text);
    if (is_long) tb_activity_begin("%s", compiling_kernels(&compiled->program));
    tb_process_run(steps.items, steps.count);
    if (is_long) tb_activity_end();
    TB_EACH(step, steps)
        if (step.status != 0) finish_ahead(), tb_report_compiler_failure(build->flags, tb_string(&step.errors));
    TB_EACH(source, missing) tb_object_to_cache(key_of_object(build, source.text), tb_object_path(source.name));
    return objects;
}

static _Noreturn void report_link_failure(const Build *build, const TbProcess *step) {
    const char *said = tb_string(&step->errors);
    finish_ahead();
    if (build->compiled->host) tb_blame_link_failure(build->compiled->host, said);
    tb_give_up(TB_NO_RESOURCE, "'%s' could not link the training binary:\n%.6000s", step->arguments[0], said);
}

static void link_into_cache(const Build *build, TbKey key) {
    TbWords inputs = make_objects(build);
    if (build->primitives.object) TB_PUSH(inputs, build->primitives.object);
    const TbHostCode *host = build->compiled->host;
    if (host) {
        TB_PUSH(inputs, build->host.object);
        TB_EACH(word, host->libraries) TB_PUSH(inputs, word);
    }
    tb_add_runtime(&inputs);
    const char *output = tb_format("%s/binary", tb_scratch());
    TbProcess step = tb_compiler_step(inputs, LINK_FLAGS, output);
    if (!tb_process_run(&step, 1)) report_link_failure(build, &step);
    size_t size = 0;
    const char *binary = tb_read_own(output, &size);
    TbError error;
    TbStatus status = tb_cache_put_program("binary", key, binary, size, &error);
    if (status != TB_OK) finish_ahead(), tb_give_up(status, "%s", error.message);
}

static bool is_cached(TbKey key) {
    char *intact = tb_cache_get("binary", key, NULL);
    bool found = intact != NULL;
    free(intact);
    return found;
}

static void find_inputs(Build *build) {
    build->shared = shared_key(build);
    if (tb_user_adds_headers()) add_users_headers(build);
    if (build->compiled->host) build->host = tb_host_object(build->compiled, build->shared, build->flags);
}

static const char *cached_or_linked(const Build *build) {
    TbKey key = key_of_binary(build);
    TbPath path;
    TB_REQUIRE(tb_cache_path, "binary", key, &path);
    if (!is_cached(key)) {
        int lock = tb_cache_lock(key);
        if (!is_cached(key)) link_into_cache(build, key);
        tb_cache_unlock(lock);
    }
    return tb_format("%s", path.text);
}

static const TbPlan *cpu_plan(const TbProgram *program) {
    for (int i = 0; i < program->plan_count; i++)
        if (program->plans[i].processor == TB_CPU) return &program->plans[i];
    return NULL;
}

static void add_tables(Build *build, const TbProgram *program) {
    build->draws &= program->resimulated_env != NULL;
    const char *entry = tb_print_main(program, program->host_env || build->draws, &build->files);
    build->tables = tb_format("%s\n%s", tb_print_tables(program), entry);
    find_inputs(build);
}

static const char *with_linked_kernels(const TbCompiled *compiled, const char *cpu, bool draws) {
    Build build = {compiled, tb_flags_for(cpu), cpu_plan(&compiled->program) ? compiled->kernels_c : NULL,
                   .draws = draws};
    add_tables(&build, &compiled->program);
    return cached_or_linked(&build);
}

const char *tb_standalone_binary(const TbCompiled *compiled, const char *cpu) {
    return with_linked_kernels(compiled, cpu, true);
}

/* A user's own headers could change under a run, and a static binary can load nothing. */
static bool can_have_modules(void) {
    TbWords words = tb_host_compiler(), flags = tb_user_flags();
    tb_add_words(&words, flags.items, flags.count);
    return !tb_user_adds_headers() &&
           !TB_ANY(word, words, strcmp(word, "-static") == 0 || strcmp(word, "-static-pie") == 0);
}

const char *tb_binary(const TbCompiled *compiled, TbKernelSet first, bool draws) {
    TbProgram program = compiled->program;
    const TbPlan *plan = cpu_plan(&program);
    if (!plan || !can_have_modules()) return with_linked_kernels(compiled, NULL, draws);
    Build build = {compiled, tb_flags_for(NULL), .draws = draws, .primitives = tb_primitives(plan->precision)};
    program.cpu_recipe = tb_cpu_recipe(compiled, build.primitives);
    add_tables(&build, &program);
    if (program.plan_count == 1) begin_ahead(&program, first); /* otherwise it may never use the CPU's */
    const char *binary = cached_or_linked(&build);
    finish_ahead();
    if (ahead.status == TB_OK) return binary;
    const char *said = strchr(ahead.error.message, '\n');
    if (said) tb_report_compiler_failure(build.flags, said + 1);
    tb_give_up(ahead.status, "%s", ahead.error.message);
}

const char *tb_environment_tester(TbCompiled compiled) {
    compiled.host = compiled.environment->host ? compiled.environment->host : tb_header_host_code();
    TbEnvShape shape = tb_env_shape(compiled.environment);
    Build build = {.compiled = &compiled, .flags = tb_flags_for(NULL), .tables = tb_print_environment_tester(&shape)};
    find_inputs(&build);
    return cached_or_linked(&build);
}

TbWords tb_binary_words(const TbCompiled *compiled, const char *command, const TbOptions *options) {
    TbWords words = {0};
    int ranks = options->ranks ? (int)options->ranks : tb_ranks_launched();
    TB_ADD_WORDS(words, tb_binary(compiled, tb_kernels_for(TB_ENTRY_TRAIN, ranks), false), command);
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
    compiled.kernels_c = without_banner(compiled.kernels_c);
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
