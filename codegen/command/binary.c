/* Makes a training binary with the host's C compiler. The kernels' object and the binary are cached separately, each
 * under a hash of all that went into it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tabula/cache.h>
#include <tabula/settings.h>

#include "command.h"
#include "tables.h"

static const char KERNEL_FLAGS[] = "-std=gnu11 -O2 -march=native -ffp-contract=off -fno-math-errno";
static const char TABLE_FLAGS[] = "-std=gnu11";
static const char LINK_FLAGS[] = "-Wl,--strip-debug -Wl,--as-needed -lm -ldl -lpthread";
static const char *const LIBRARIES[] = {"libtabula.a", "libjansson.a", "libxxhash.a"};

static const char *library_path(int index) { return tb_format("%s/build/lib/%s", tb_root(), LIBRARIES[index]); }

static char *load(const char *path, size_t *size) {
    char *bytes = tb_file_load(path, size);
    if (!bytes) tb_give_up(TB_NO_RESOURCE, "cannot read %s: %s", path, strerror(errno));
    return bytes;
}

/* Asking a compiler its version costs more than the rest of a warm start, so its file's size and date identify it. */
static void add_program(TbKey *key, const char *name) {
    tb_key_add_text(key, name);
    char *folders = tb_format("%s", getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin");
    for (const char *folder = NULL; (folder = strsep(&folders, ":"));) {
        const char *path = strchr(name, '/') || !*folder ? name : tb_format("%s/%s", folder, name);
        struct stat facts;
        if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || access(path, X_OK) != 0) continue;
        int64_t stamp[] = {facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
        tb_key_add(key, stamp, sizeof stamp);
        return;
    }
}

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

static TbKey key_of_kernels(const TbCompiled *compiled) {
    TbKey key = {0};
    TbWords compiler = tb_host_compiler();
    TB_EACH(word, compiler) add_program(&key, word);
    add_host_cpu(&key);
    add_headers(&key, "codegen/prelude");
    add_headers(&key, "runtime/include");
    const char *parts[] = {KERNEL_FLAGS, getenv("TABULA_CFLAGS"), compiled->environment_h, compiled->kernels_c};
    for (int i = 0; i < TB_COUNT(parts); i++) tb_key_add_text(&key, parts[i]);
    return key;
}

static TbKey key_of_binary(TbKey key, const char *tables, const char *entry) {
    const char *parts[] = {TABLE_FLAGS, LINK_FLAGS, tables, entry};
    for (int i = 0; i < TB_COUNT(parts); i++) tb_key_add_text(&key, parts[i]);
    for (int i = 0; i < TB_COUNT(LIBRARIES); i++) {
        size_t size = 0;
        char *bytes = load(library_path(i), &size);
        tb_key_add(&key, bytes, size);
        free(bytes);
    }
    return key;
}

/* The user's flags come last, so that they win. */
static TbProcess compiler_step(TbWords inputs, const char *flags, const char *output) {
    TbWords words = tb_host_compiler();
    TB_EACH(input, inputs) TB_PUSH(words, input);
    TB_PUSH(words, "-o");
    TB_PUSH(words, output);
    tb_split_words(&words, flags);
    tb_split_words(&words, getenv("TABULA_CFLAGS"));
    TB_PUSH(words, NULL);
    return (TbProcess){.arguments = words.items};
}

static const char *object_path(const char *name) { return tb_format("%s/%s.o", tb_scratch(), name); }

static TbProcess object_step(const char *name, const char *text, const char *flags) {
    TbWords inputs = {0};
    TB_PUSH(inputs, tb_format("-I%s/codegen/prelude", tb_root()));
    TB_PUSH(inputs, tb_format("-I%s/runtime/include", tb_root()));
    TB_PUSH(inputs, "-c");
    TB_PUSH(inputs, tb_write_text(tb_scratch(), tb_format("%s.c", name), text));
    return compiler_step(inputs, flags, object_path(name));
}

/* The fault is Tabula's only if the same compiler and flags can compile something. */
static _Noreturn void report_failure(const TbProcess *step) {
    const char *said = tb_string(&step->errors);
    TbProcess probe = object_step("probe", "#include <math.h>\nint probe;\n", KERNEL_FLAGS);
    bool in_source = strstr(said, ": error: ") && !strstr(said, "No space left");
    if (in_source && tb_process_run(&probe, 1)) tb_bug("the C compiler refused the generated code:\n%.6000s", said);
    tb_give_up(TB_NO_RESOURCE, "the C compiler '%s' failed (CC and TABULA_CFLAGS choose it and its flags):\n%.6000s",
               step->arguments[0], said);
}

static void make_objects(const TbCompiled *compiled, TbKey kernels_key, const char *tables, const char *entry) {
    TbProcess steps[3] = {object_step("tables", tables, TABLE_FLAGS), object_step("main", entry, TABLE_FLAGS)};
    int count = 2;
    size_t size = 0;
    TbError error;
    char *object = tb_cache_get("object", kernels_key, &size);
    if (object) {
        tb_require(tb_file_write(object_path("kernels"), object, size, TB_WRITE_PLAIN, &error), &error);
    } else {
        fprintf(stderr, "tabula: compiling the kernels of %s\n", compiled->program.name);
        if (compiled->environment_h) tb_write_text(tb_scratch(), "environment.h", compiled->environment_h);
        steps[count++] = object_step("kernels", compiled->kernels_c, KERNEL_FLAGS);
    }
    tb_process_run(steps, count);
    for (int i = count - 1; i >= 0; i--)
        if (steps[i].status != 0) report_failure(&steps[i]);
    if (!object) {
        object = load(object_path("kernels"), &size);
        tb_cache_put("object", kernels_key, object, size);
    }
    free(object);
}

static void link_into_cache(TbKey key) {
    TbWords inputs = {0};
    TB_PUSH(inputs, object_path("main"));
    TB_PUSH(inputs, object_path("tables"));
    TB_PUSH(inputs, object_path("kernels"));
    for (int i = 0; i < TB_COUNT(LIBRARIES); i++) TB_PUSH(inputs, library_path(i));
    const char *output = tb_format("%s/binary", tb_scratch());
    TbProcess step = compiler_step(inputs, LINK_FLAGS, output);
    if (!tb_process_run(&step, 1))
        tb_give_up(TB_NO_RESOURCE, "'%s' could not link the training binary:\n%.6000s", step.arguments[0],
                   tb_string(&step.errors));
    size_t size = 0;
    char *binary = load(output, &size);
    TbError error;
    TbStatus status = tb_cache_put_program("binary", key, binary, size, &error);
    free(binary);
    tb_require(status, &error);
}

const char *tb_binary(const TbCompiled *compiled) {
    const char *tables = tb_print_tables(&compiled->program), *entry = tb_print_main(&compiled->program);
    TbKey kernels_key = key_of_kernels(compiled), key = key_of_binary(kernels_key, tables, entry);
    TbPath path;
    TbError error;
    tb_require(tb_cache_path("binary", key, &path, &error), &error);
    char *intact = tb_cache_get("binary", key, NULL);
    if (!intact) {
        make_objects(compiled, kernels_key, tables, entry);
        link_into_cache(key);
    }
    free(intact);
    return tb_format("%s", path.text);
}

TbWords tb_binary_words(const TbCompiled *compiled, const char *command, const TbOptions *options) {
    TbWords words = {0};
    TB_PUSH(words, tb_binary(compiled));
    TB_PUSH(words, command);
    for (int i = 0; i < options->override_count; i++) {
        const TbSetting *setting = tb_setting_for(&compiled->program, options->overrides[i]);
        if (!setting || setting->row >= 0) TB_PUSH(words, options->overrides[i]);
    }
    for (int i = 0; i < options->passed_on_count; i++) TB_PUSH(words, options->passed_on[i]);
    return words;
}
