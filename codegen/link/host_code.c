/* The code may include any file, so it is preprocessed at every start, and cached by the result. */
#include "host_code.h"

#include <stdlib.h>
#include <string.h>

#include <tabula/activity.h>

#include "base/toolchain.h"

typedef TB_LIST(TbProcess) Steps;

/* A standard is for the sources of its own language. */
static bool suits(const char *flag, const char *source) {
    return strncmp(flag, "-std=", strlen("-std=")) != 0 || (strstr(flag, "++") != NULL) == tb_is_cpp(source);
}

static TbProcess compiler_step(const TbHostCode *host, const char *flags, const char *source, const char *action) {
    TbWords words = tb_host_compiler(), own = {0};
    if (tb_is_cpp(source)) TB_PUSH(words, "-std=gnu++17");
    tb_split_words(&own, flags);
    tb_add_words(&own, host->flags.items, host->flags.count);
    TB_EACH(flag, own)
        if (suits(flag, source)) TB_PUSH(words, flag);
    TB_ADD_WORDS(words, tb_format("-I%s/codegen/prelude", tb_root()), tb_format("-I%s/runtime/include", tb_root()));
    tb_split_words(&words, getenv("TABULA_CFLAGS"));
    tb_split_words(&words, action);
    TB_ADD_WORDS(words, source, NULL);
    return (TbProcess){.arguments = words.items, .folder = tb_scratch()};
}

static void run_all(Steps steps, const char *failure) {
    tb_process_run(steps.items, steps.count);
    tb_activity_end(); /* before any message */
    TB_EACH(step, steps) {
        const char *said = tb_string(&step.errors);
        if (step.status == TB_NOT_STARTED || strstr(said, "No space left"))
            tb_give_up(TB_NO_RESOURCE, "'%s' failed: %s%s", step.arguments[0], said,
                       strstr(step.arguments[0], "objcopy") ? "" : tb_compiler_advice(&step));
        if (step.status != 0) tb_give_up(TB_BAD_INPUT, "%s:\n%.6000s", failure, said);
    }
}

static void run_tool(TbWords words) {
    Steps steps = {0};
    TB_PUSH(words, NULL);
    TB_PUSH(steps, (TbProcess){.arguments = words.items, .folder = tb_scratch()});
    run_all(steps, "the environment's files do not link");
}

/* An environment may define a name as plain as `init` or `random`, so all but one become local. */
static void make_object(const TbHostCode *host, TbWords sources, const char *flags) {
    Steps steps = {0};
    TbWords merge = tb_host_compiler(), hide = tb_host_objcopy();
    tb_split_words(&merge, "-r -nostdlib -fno-sanitize=all -o host.o");
    TB_EACH(source, sources) {
        TB_PUSH(merge, tb_format("host_%d.o", source_at));
        TB_PUSH(steps, compiler_step(host, flags, source, tb_format("-c -fno-lto -o host_%d.o", source_at)));
    }
    run_all(steps, "the environment does not compile");
    /* Archives join them, to call them back and to have their names hidden too. */
    TB_PUSH(merge, "-Wl,--start-group");
    TB_EACH(word, host->libraries)
        if (*word == '/' && strcmp(word + strlen(word) - 2, ".a") == 0) TB_PUSH(merge, word);
    TB_PUSH(merge, "-Wl,--end-group");
    run_tool(merge);
    tb_split_words(&hide, "--keep-global-symbol=tb_env_backend host.o");
    run_tool(hide);
}

TbHostObject tb_host_object(const TbCompiled *compiled, TbKey shared, const char *flags) {
    const TbHostCode *host = compiled->host;
    if (compiled->environment_h) tb_write_text(tb_scratch(), "environment.h", compiled->environment_h);
    tb_write_text(tb_scratch(), "backend.c", host->text);
    TbWords sources = {0};
    TB_PUSH(sources, "backend.c");
    TB_EACH(source, host->sources) TB_PUSH(sources, source);

    Steps steps = {0};
    TB_EACH(source, sources) TB_PUSH(steps, compiler_step(host, flags, source, "-E -fno-working-directory"));
    run_all(steps, "the environment does not compile");
    TbHostObject made = {tb_format("%s/host.o", tb_scratch()), shared};
    TB_EACH(flag, host->flags) tb_key_add_text(&made.key, flag);
    TB_EACH(step, steps) tb_key_add_text(&made.key, tb_string(&step.output));
    TB_EACH(word, host->libraries) {
        tb_key_add_text(&made.key, word);
        tb_key_add_stamp(&made.key, word);
    }
    tb_key_add_libraries(&made.key, (TbWords){host->libraries.items, host->libraries.count});
    tb_key_add_words(&made.key, tb_host_objcopy());

    if (tb_object_from_cache(made.key, made.object)) return made;
    tb_activity_begin("compiling the environment of %s", compiled->program.name);
    make_object(host, sources, flags);
    tb_object_to_cache(made.key, made.object);
    return made;
}

void tb_blame_link_failure(const TbHostCode *host, const char *said) {
    static const char no_library[] = "cannot find -l", no_symbol[] = ": undefined reference to ";
    const char *at = strstr(said, no_library);
    if (at && host->location.file)
        tb_fail(host->location, "cannot find the library '%.*s'; install it, or give the path of its .a or .so file",
                (int)strcspn(at + strlen(no_library), ":\n"), at + strlen(no_library));
    if ((at = strstr(said, no_symbol))) {
        /* The line is "[LINKER: ]FILE:LINE[:(SECTION)]: undefined reference to `NAME'". */
        const char *file = at, *name = at + strlen(no_symbol) + 1;
        while (file > said && file[-1] != '\n' && strncmp(file, ": /", 3) != 0) file--;
        file += *file == ':' ? 2 : 0;
        int length = (int)strcspn(file, ":");
        TbLocation location = {tb_format("%.*s", length, file), (int)strtol(file + length + 1, NULL, 10)};
        if (host->location.file)
            tb_fail(location.line && tb_path_exists(location.file) ? location : host->location,
                    "'%.*s' is defined nowhere; name its file in Env's option 'sources' or 'libraries'",
                    (int)strcspn(name, "'\n"), name);
    }
    if (strstr(said, "undefined") || strstr(said, "cannot find"))
        tb_give_up(TB_BAD_INPUT, "the environment needs a function or a library that is missing:\n%.6000s", said);
    if (strstr(said, "file format not recognized") || strstr(said, "file in wrong format"))
        tb_fail(host->location, "one of the environment's libraries is not a library for this machine:\n%.6000s", said);
}
