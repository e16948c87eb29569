/* Gives an environment to the host compiler and to NVRTC, and turns their logs into errors at the user's own lines. */
#include <ctype.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <tabula/cache.h>
#include <tabula/nvrtc.h>
#include <unistd.h>

#include "base/toolchain.h"
#include "parts.h"

#define NOT_FOR_GPU "this must also compile as CUDA C++, and "

/* Mistakes that C compilers let pass with a warning. */
#define STRICT_FLAGS                                                                                 \
    "-Werror=implicit-function-declaration -Werror=implicit-int -Werror=incompatible-pointer-types " \
    "-Werror=int-conversion -Werror=return-type"

/* Uses all the calls, so that NVRTC takes them through to PTX. */
static const char TRIAL_KERNEL[] = "extern \"C\" __global__ void tb_trial(void *env, float *values, Rng *rng) {\n"
                                   "    tb_env_reset(env, rng);\n"
                                   "    tb_env_step(env, values, values, 1, rng);\n"
                                   "    tb_env_rules(env, 0, values, 1);\n"
                                   "    tb_env_observe(env, 0, values, 1);\n"
                                   "}\n";

/* For what is the machine's fault and not the user's. */
static _Noreturn void stop(const char *what, const char *cause) {
    fprintf(stderr, "tabula: %s: %.*s\n", what, (int)strcspn(cause, "\n"), cause);
    exit(TB_NO_RESOURCE);
}

static TbProcess host_compiler(const TbEnvSource *source, const char *text, const char *flags, const char *output) {
    static const char *const plain_messages[] = {"LC_ALL=C", NULL};
    TbWords words = tb_host_compiler();
    tb_split_words(&words, "-std=c11 -fdiagnostics-color=never -xc -");
    tb_split_words(&words, flags);
    if (!source->host_only) TB_PUSH(words, "-Werror=vla");
    if (source->host_only)
        TB_EACH(flag, source->host_only->flags) TB_PUSH(words, flag);
    TB_PUSH(words, tb_format("-I%s", source->prelude));
    if (output) TB_PUSH(words, tb_format("-o%s", output));
    TB_PUSH(words, NULL);
    return (TbProcess){.arguments = words.items, .input = text, .variables = plain_messages};
}

/* The start of the first line that reports an error, or NULL. */
static const char *find_error(const char *log, const char **message) {
    static const char *const labels[] = {": error", ": fatal error", ": catastrophic error"};
    const char *first = NULL;
    for (int i = 0; i < TB_COUNT(labels); i++) {
        const char *label = strstr(log, labels[i]);
        if (label && (!first || label < first)) first = label;
    }
    if (!first) return NULL;
    *message = first + 1 + strcspn(first + 1, ":\n");
    *message += strspn(*message, ": ");
    while (first > log && first[-1] != '\n') first--;
    return first;
}

/* NULL if it succeeded, and its log if it refused the text. */
static const char *complaint_of(const TbProcess *compiler) {
    const char *log = tb_string(&compiler->errors), *message;
    if (compiler->status == 0) return NULL;
    if (compiler->status == TB_NOT_STARTED)
        tb_give_up(TB_NO_RESOURCE, "the C compiler '%s' failed: %.*s%s", compiler->arguments[0],
                   (int)strcspn(log, "\n"), log, tb_compiler_advice(compiler));
    if (!find_error(log, &message))
        stop(tb_format("the C compiler '%s' failed (CC chooses another)", compiler->arguments[0]), log);
    return log;
}

/* The first line of the source that a log names from its first error on. Notes follow an error inside a macro. */
static int blamed_line(const char *log) {
    const char *message, *at = find_error(log, &message);
    while (at && (at = strstr(at, TB_SOURCE_NAME))) {
        at += strlen(TB_SOURCE_NAME);
        if ((*at == ':' || *at == '(') && isdigit((unsigned char)at[1])) return (int)strtol(at + 1, NULL, 10);
    }
    return 0;
}

/* The length of `prefix` if the text starts with it, and otherwise 0. */
static size_t length_at(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

/* The first error's own words, in the user's names. */
static const char *cause_in(const char *log) {
    const char *at = log;
    find_error(log, &at);
    at += length_at(at, "#error ");
    TbText cause = {0};
    while (*at && *at != '\n' && !length_at(at, " [-W")) {
        size_t added = length_at(at, TB_USER_PREFIX) + length_at(at, "tb_exact_");
        if (!added) tb_append(&cause, at, 1);
        at += added ? added : 1;
    }
    bool quoted = cause.size > 1 && cause.data[0] == '"' && strchr(cause.data + 1, '"') == cause.data + cause.size - 1;
    return quoted ? tb_format("%.*s", (int)cause.size - 2, cause.data + 1) : tb_string(&cause);
}

/* The first error may be in a file that was left to the compiler to include. One in Tabula's files or the system's is
 * more likely the fault of the line that led to it. */
static TbLocation blamed_place(const TbEnvSource *source, const char *log) {
    const char *message, *at = find_error(log, &message);
    int line = blamed_line(log), length = at ? (int)strcspn(at, ":") : 0;
    bool included = at && *at == '/' && !length_at(at, source->prelude) && !(line && length_at(at, "/usr/"));
    if (source->host_only && at && strstr(cause_in(log), "-line option"))
        return source->host_only->location; /* one of the spec's flags */
    if (included) return (TbLocation){tb_format("%.*s", length, at), (int)strtol(at + length + 1, NULL, 10)};
    return tb_env_place(source, line);
}

void tb_env_complain(const TbEnvSource *source, const char *log) {
    const char *cause = cause_in(log), *advice = "";
    if (strstr(cause, "implicit declaration of function") || strstr(cause, "implicitly declaring") ||
        strstr(cause, "call to undeclared"))
        advice = source->host_only
                     ? " (declare it above, or include its header)"
                     : " (an environment can call only what it defines above and what <tabula/env.h> has)";
    if (*advice && strstr(cause, "canvas_") && !source->has_canvas) advice = " (include <tabula/canvas.h>)";
    if (strstr(cause, ": No such file") && source->host_only) advice = " (Env's option 'includes' names folders)";
    tb_fail(blamed_place(source, log), "%s%s", cause, advice);
}

static const char *marked_text(const TbEnvSource *source, const char *closing) {
    return tb_format("%s" TB_SOURCE_MARK "%s%s", source->opening, source->text, closing);
}

TbProcess tb_env_expand(const TbEnvSource *source) {
    TbProcess run = host_compiler(source, marked_text(source, ""), "-E -dD -fno-working-directory", NULL);
    tb_process_run(&run, 1);
    return run;
}

TbEnvScan tb_env_preprocess(const TbEnvSource *source, const char **complaint) {
    const char *text = marked_text(source, "");
    TbProcess runs[] = {host_compiler(source, text, "-E -dD", NULL),
                        host_compiler(source, text, "-fsyntax-only " STRICT_FLAGS, NULL)};
    tb_process_run(runs, TB_COUNT(runs));
    *complaint = complaint_of(&runs[1]);
    return tb_env_scan(tb_string(&runs[0].output));
}

static TbEnvSymbols read_symbols(const char *object, size_t size) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
    if (!object || size < sizeof *header || memcmp(object, ELFMAG, SELFMAG) != 0 || object[EI_CLASS] != ELFCLASS64 ||
        header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > size)
        stop("cannot measure the environment", "the C compiler wrote no 64-bit ELF object");
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(object + header->e_shoff), *table = sections;
    const char *section_names = object + sections[header->e_shstrndx].sh_offset;
    for (int i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB) table = &sections[i];

    TbEnvSymbols symbols = {0};
    for (size_t i = 1; i < table->sh_size / sizeof(Elf64_Sym); i++) {
        const Elf64_Sym *entry = (const Elf64_Sym *)(object + table->sh_offset) + i;
        const char *name = object + sections[table->sh_link].sh_offset + entry->st_name, *dot = strchr(name, '.');
        /* A static inside a function is "name.1" to GCC, and "function.name" to Clang. */
        if (dot && !isdigit((unsigned char)dot[1])) name = dot + 1;
        TbEnvSymbol symbol = {.name = tb_format("%.*s", (int)strcspn(name, "."), name), .size = entry->st_size};
        int type = ELF64_ST_TYPE(entry->st_info);
        symbol.undefined = entry->st_shndx == SHN_UNDEF;
        if (!symbol.undefined) {
            if ((type != STT_OBJECT && type != STT_TLS) || entry->st_shndx >= header->e_shnum) continue;
            const Elf64_Shdr *section = &sections[entry->st_shndx];
            /* The loader writes to constants that hold addresses, and the program cannot. */
            symbol.writable = (section->sh_flags & SHF_WRITE) && !strstr(section_names + section->sh_name, ".rel.ro");
            if (section->sh_type != SHT_NOBITS) symbol.bytes = object + section->sh_offset + entry->st_value;
        }
        TB_PUSH(symbols, symbol);
    }
    return symbols;
}

TbEnvSymbols tb_env_symbols(const TbEnvSource *source, const char *closing, const char **complaint) {
    TbPath folder;
    TbError error;
    if (tb_cache_folder("environment", &folder, &error) != TB_OK) stop("cannot measure the environment", error.message);
    char *path = tb_format("%s/object.XXXXXX", folder.text);
    int descriptor = mkstemp(path);
    if (descriptor < 0) stop("cannot measure the environment", tb_format("%s: %m", folder.text));
    close(descriptor);
    TbProcess run = host_compiler(source, marked_text(source, closing), "-c -w -O0 -fno-common -fno-lto", path);
    tb_process_run(&run, 1);
    size_t size = 0;
    const char *object = tb_read_file(path, &size);
    unlink(path);
    *complaint = complaint_of(&run);
    return *complaint ? (TbEnvSymbols){0} : read_symbols(object, size);
}

/* NULL if NVRTC takes the text, and otherwise its log. */
static const char *nvrtc_complaint(const TbEnvSource *source, const char *wrapped) {
    const char *options[] = {tb_format("-arch=compute_%d", tb_nvrtc_nearest_arch(75)), "-default-device", "-std=c++20",
                             "-fmad=false"};
    TbNvrtcJob job = {.source = {.name = "environment.h", .text = tb_format("%s%s", wrapped, TRIAL_KERNEL)},
                      .headers = source->headers.items,
                      .header_count = source->headers.count,
                      .options = options,
                      .option_count = TB_COUNT(options)};
    TbNvrtcOutput output;
    TbError error;
    TbStatus status = tb_nvrtc_compile(&job, &output, &error);
    const char *log = status == TB_BAD_INPUT ? tb_format("%s", output.log ? output.log : error.message) : NULL;
    tb_nvrtc_free(&output);
    if (status != TB_OK && !log) stop("NVRTC failed", error.message);
    return log;
}

void tb_env_check_for_gpu(const TbEnvSource *source, const TbEnvScan *scan, const char *wrapped, bool with_nvrtc) {
    const char *log = with_nvrtc ? nvrtc_complaint(source, wrapped) : NULL;
    if (with_nvrtc && !log) return;

    /* These causes read better than a C++ parser's account of them. */
    int blamed = log ? blamed_line(log) : 0, line = blamed;
    const char *construct = tb_env_find_c_only(scan, &line);
    if (construct && (!with_nvrtc || line == blamed)) tb_fail(tb_env_place(source, line), NOT_FOR_GPU "%s", construct);
    if (!with_nvrtc) {
        TbProcess run = host_compiler(source, wrapped, "-fsyntax-only -Werror=c++-compat", NULL);
        tb_process_run(&run, 1);
        log = complaint_of(&run);
        if (!log) return;
        blamed = blamed_line(log);
    }
    const char *cause = cause_in(log);
    if (strstr(cause, "sizeof(Env) differs"))
        TB_EACH(name, scan->names)
            if (tb_token_is(name.token, "Env"))
                tb_fail(tb_env_place(source, name.token->line),
                        "sizeof(Env) differs between the host and the GPU; give Env the same members on both");
    tb_fail(tb_env_place(source, blamed), NOT_FOR_GPU "%s says: %s", with_nvrtc ? "NVRTC" : "the C compiler", cause);
}
