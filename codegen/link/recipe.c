/* The prelude is written to be compiled whole, with each kernel. The primitives' object and the modules each get a copy
 * of it, in which the functions of lines that begin "TB_OUTLINED " are external: defined in one, declared in the other.
 */
#include "recipe.h"

#include <string.h>

#include <tabula/activity.h>

#include "base/own_files.h"
#include "base/toolchain.h"
#include "objects.h"

/* A module calls the binary's primitives with no stub between. It binds to its own copy of
 * whatever an environment did not make static. */
static const char MODULE_FLAGS[] = "-shared -fPIC -fno-plt -fno-semantic-interposition -Wl,-Bsymbolic -pipe";

/* These are a third of GCC's time. They are worth up to 8% to an environment's code, and nothing that could be measured
 * to a kernel without one, which is vector code that Tabula has simplified already. */
static const char FEWER_PASSES[] =
    "-fno-thread-jumps -fno-tree-vrp -fno-tree-pta -fno-tree-pre -fno-code-hoisting -fno-tree-tail-merge -fno-tree-dse "
    "-fno-tree-reassoc -fno-tree-sink -fno-tree-slsr -fno-tree-bit-ccp -fno-tree-slp-vectorize -fno-gcse -fno-dse "
    "-fno-cse-follow-jumps -fno-rerun-cse-after-loop -fno-expensive-optimizations -fno-schedule-insns2 "
    "-fira-region=one";

static const char PRELUDE[] = "#include <tabula/cpu/cpu.h>\n", OUTLINED[] = "\nTB_OUTLINED ";

/* Starting the compiler and reading the headers take as long as compiling kernels of half this weight. */
static const double LEAST_WEIGHT = 6000;

/* Adds those of Tabula's own that the text includes, and theirs. */
static void add_headers(TbFiles *files, const char *text) {
    static const char opening[] = "#include <tabula/";
    for (const char *at = text; (at = strstr(at, opening));) {
        at += strlen("#include <");
        TbFile file = {.name = tb_format("%.*s", (int)strcspn(at, ">"), at)};
        if (TB_ANY(known, *files, strcmp(known.name, file.name) == 0)) continue;
        const char *path = tb_format("%s/codegen/prelude/%s", tb_root(), file.name);
        if (!tb_path_exists(path)) path = tb_format("%s/runtime/include/%s", tb_root(), file.name);
        if (!tb_path_exists(path)) continue; /* an environment only mentions it */
        file.text = tb_read_own(path, &file.size);
        TB_PUSH(*files, file);
        add_headers(files, file.text);
    }
}

/* A body ends on its first line, or else at the next line that is only a brace. */
static const char *after_body(const char *brace) {
    const char *end = strchr(brace, '\n');
    return end[-1] == '}' ? end : strstr(brace, "\n}\n") + strlen("\n}");
}

static TbFile with_external_primitives(TbFile header, bool defined) {
    TbText text = {0};
    const char *rest = header.text;
    for (const char *line = NULL; (line = strstr(rest, OUTLINED));) {
        const char *signature = line + strlen(OUTLINED), *brace = strchr(signature, '{');
        tb_print(&text, "%.*s\n%s%.*s%s", (int)(line - rest), rest, defined ? "__attribute__((noinline)) " : "",
                 (int)(brace - signature), signature, defined ? "" : ";");
        rest = defined ? brace : after_body(brace);
    }
    tb_print(&text, "%s", rest);
    return (TbFile){header.name, text.data, text.size};
}

static void add_files(TbKey *key, TbFiles files) {
    TB_EACH(file, files) {
        tb_key_add_text(key, file.name);
        tb_key_add_text(key, file.text);
    }
}

/* The user's flags, less those that only ask for a quick build, which is quickest with the usual primitives. */
static TbWords lasting_flags(void) {
    TbWords given = tb_user_flags(), kept = {0};
    TB_EACH(flag, given)
        if (strcmp(flag, "-O0") != 0 && strcmp(flag, "-Og") != 0 && strcmp(flag, "-O1") != 0) TB_PUSH(kept, flag);
    return kept;
}

static void compile_primitives(const char *source, TbFiles headers, const char *object) {
    const char *folder = tb_format("%s/primitives", tb_scratch());
    TB_EACH(header, headers) {
        TB_REQUIRE(tb_folder_make,
                   tb_format("%s/%.*s", folder, (int)(strrchr(header.name, '/') - header.name), header.name));
        tb_write_text(folder, header.name, with_external_primitives(header, true).text);
    }
    TbWords words = tb_host_compiler(), flags = lasting_flags();
    TB_ADD_WORDS(words, "-I", folder, "-c", tb_write_text(folder, "primitives.c", source), "-o", object);
    tb_split_words(&words, tb_flags_for(NULL));
    tb_add_words(&words, flags.items, flags.count);
    TbProcess step = tb_process_of(words);
    tb_activity_begin("compiling what all specs share");
    bool compiled = tb_process_run(&step, 1);
    tb_activity_end();
    if (!compiled) tb_report_compiler_failure(tb_flags_for(NULL), tb_string(&step.errors));
}

TbPrimitives tb_primitives(TbPrecision precision) {
    const char *source = tb_format("#define TB_BF16 %d\n%s", precision == TB_PRECISION_BF16, PRELUDE);
    TbFiles headers = {0};
    add_headers(&headers, source);
    TbPrimitives made = {tb_object_path("primitives"), tb_key_of_compiler(tb_flags_for(NULL), lasting_flags())};
    tb_key_add_text(&made.key, source);
    add_files(&made.key, headers);
    if (tb_object_from_cache(made.key, made.object)) return made;
    if (!tb_user_optimises()) return (TbPrimitives){0};
    int lock = tb_cache_lock(made.key);
    if (!tb_object_from_cache(made.key, made.object)) {
        compile_primitives(source, headers, made.object);
        tb_object_to_cache(made.key, made.object);
    }
    tb_cache_unlock(lock);
    return made;
}

/* Clang has other passes, and a user who names a level gets all of it. A compiler signs its objects. */
static bool leaves_out_passes(TbPrimitives primitives) {
    static const char signature[] = "GCC: (";
    TbWords flags = tb_user_flags();
    if (!primitives.object || TB_ANY(flag, flags, strncmp(flag, "-O", 2) == 0)) return false;
    size_t size = 0;
    const char *object = tb_read_own(primitives.object, &size);
    return memmem(object, size, signature, strlen(signature));
}

static const char *const *command_with(const char *flags) {
    TbWords command = tb_host_compiler(), user_flags = tb_user_flags();
    tb_split_words(&command, flags);
    tb_add_words(&command, user_flags.items, user_flags.count);
    TB_PUSH(command, NULL);
    return command.items;
}

const TbCpuRecipe *tb_cpu_recipe(const TbCompiled *compiled, TbPrimitives primitives) {
    TbFiles headers = {0}, files = {0};
    add_headers(&headers, PRELUDE);
    for (int i = 0; primitives.object && i < headers.count; i++)
        headers.items[i] = with_external_primitives(headers.items[i], false);
    add_headers(&headers, compiled->kernels_c);
    const char *environment = compiled->host ? NULL : compiled->environment_h;
    if (environment) add_headers(&headers, environment);
    TB_PUSH(files, (TbFile){"kernels.c", compiled->kernels_c, strlen(compiled->kernels_c)});
    TB_EACH(header, headers) TB_PUSH(files, header);
    if (environment) TB_PUSH(files, (TbFile){"environment.h", environment, strlen(environment)});

    const char *flags = tb_format("%s %s", MODULE_FLAGS, tb_flags_for(NULL));
    const char *bare_flags = tb_format("%s %s", flags, leaves_out_passes(primitives) ? FEWER_PASSES : "");
    TbCpuRecipe recipe = {command_with(flags),
                          command_with(bare_flags),
                          tb_key_of_compiler(bare_flags, tb_user_flags()),
                          LEAST_WEIGHT,
                          files.items,
                          files.count};
    add_files(&recipe.key, headers);
    if (!tb_user_optimises()) { /* kernels then take hardly longer than the headers do */
        recipe.bare_command = NULL;
        recipe.least_weight *= 10;
    }
    return TB_COPY(recipe);
}
