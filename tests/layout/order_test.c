/* Holds the sources to docs/architecture.md, above all to its order of the folders: each uses only those before it. */
#include <stdio.h>
#include <string.h>

#include "base/process.h"
#include "support/harness.h"

#define PAGE "docs/architecture.md"
#define HEADERS "runtime/include/"
#define OBJECTS "build/objects/"
#define PRELUDE "codegen/prelude/"

enum { MOST_FILES = 30 };

static TbWords folders, sources;

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }
static bool is_c(const char *path) { return strcmp(strrchr(path, '.'), ".c") == 0; }
static const char *folder_of(const char *path) { return tb_format("%.*s", (int)(strrchr(path, '/') + 1 - path), path); }

static TbWords lines_of(const char *text) {
    TbWords lines = {0};
    char *rest = tb_format("%s", text);
    for (char *line = NULL; (line = strsep(&rest, "\n"));)
        if (*line) TB_PUSH(lines, line);
    return lines;
}

static TbWords output_of(const char *command) {
    TbTestRun run = tb_test_run(TB_ON_CPU, "%s", command);
    tb_assert_status(run, 0);
    return lines_of(run.output);
}

/* The folders begin the rows of the page's first section. "codegen/compiler." stands for that file and its header. */
static int read_tree(void **state) {
    (void)state;
    TbWords lines = lines_of(strstr(tb_test_read(PAGE), "## The folders"));
    char name[100];
    TB_EACH(line, lines) {
        if (line_at > 0 && starts_with(line, "## ")) break;
        if (sscanf(line, "| `%99[^`]`", name) == 1 && (starts_with(name, "runtime/") || starts_with(name, "codegen/")))
            TB_PUSH(folders, tb_format("%.*s", (int)strlen(name) - (strchr(name, '.') != NULL), name));
    }
    sources = output_of("find runtime codegen -name *.[ch]");
    return 0;
}

/* The source that a line of `file` includes, or NULL. */
static const char *included_by(const char *line, const char *file) {
    char opening = 0, name[100];
    if (sscanf(line, " # include %c%99[^>\"]", &opening, name) != 2) return NULL;
    const char *bases[] = {folder_of(file), starts_with(file, "codegen/") ? "codegen/" : "runtime/", HEADERS, PRELUDE};
    if (strstr(name, "../")) fail_msg("%s includes %s, and not by its path from the top", file, name);
    for (int i = opening == '"' ? 0 : 2; i < TB_COUNT(bases); i++)
        if (tb_test_exists(tb_format("%s%s", bases[i], name))) return tb_format("%s%s", bases[i], name);
    return NULL;
}

static const char *rank_of(const char *path);

/* A public header ranks with the source of its name, or else with the last header that it includes. These two are
 * the ground of all the others. */
static const char *rank_of_header(const char *path) {
    const char *name = strrchr(path, '/'), *rank = "00";
    if (strcmp(name, "/program.h") == 0 || strcmp(name, "/status.h") == 0) return rank;
    const char *source_name = tb_format("%.*sc", (int)strlen(name) - 1, name);
    TB_EACH(source, sources)
        if (starts_with(source, "runtime/") && strcmp(strchr(source + strlen("runtime/"), '/'), source_name) == 0)
            return rank_of(source);
    TbWords lines = lines_of(tb_test_read(path));
    TB_EACH(line, lines) {
        const char *header = included_by(line, path);
        if (header && strcmp(rank_of(header), rank) > 0) rank = rank_of(header);
    }
    return rank;
}

/* Ranks compare as text. A folder's own folders come after it, by name, but the prelude is all one. */
static const char *rank_of(const char *path) {
    if (starts_with(path, HEADERS)) return rank_of_header(path);
    TB_EACH(folder, folders)
        if (starts_with(path, folder))
            return tb_format("%02d%s", folder_at, starts_with(path, PRELUDE) ? "" : folder_of(path));
    fail_msg(PAGE " has no folder for %s", path);
    return "";
}

static int points_up(const char *user, const char *used, const char *how) {
    bool strays = starts_with(user, PRELUDE) && !starts_with(used, PRELUDE) && !starts_with(used, HEADERS);
    if (!strays && strcmp(rank_of(used), rank_of(user)) <= 0) return 0;
    fprintf(stderr, "%s %s %s, which comes after it in " PAGE "\n", user, how, used);
    return 1;
}

static void no_include_points_up(void **state) {
    (void)state;
    int includes = 0, wrong = 0;
    TB_EACH(source, sources) {
        TbWords lines = lines_of(tb_test_read(source));
        TB_EACH(line, lines) {
            const char *header = included_by(line, source);
            if (header) includes++, wrong += points_up(source, header, "includes");
        }
    }
    assert_true(includes > sources.count);
    assert_int_equal(wrong, 0);
}

typedef struct {
    const char *name, *source;
} Symbol;

static void no_call_points_up(void **state) {
    (void)state;
    if (tb_test_on_card()) skip(); /* a copy for a card has no objects */
    TB_LIST(Symbol) defined = {0}, used = {0};
    TbText command = {0};
    TB_EACH(source, sources)
        if (is_c(source) && !starts_with(source, PRELUDE))
            tb_print(&command, " " OBJECTS "%.*so", (int)strlen(source) - 1, source);
    TbWords lines = output_of(tb_format("nm -gPA%s", command.data));
    TB_EACH(line, lines) {
        char object[200], name[200], kind = 0;
        assert_int_equal(sscanf(line, OBJECTS "%199[^.].o: %199s %c", object, name, &kind), 3);
        Symbol symbol = {tb_format("%s", name), tb_format("%s.c", object)};
        if (kind == 'U') TB_PUSH(used, symbol);
        if (kind != 'U') TB_PUSH(defined, symbol);
    }
    int calls = 0, wrong = 0;
    TB_EACH(use, used)
        TB_EACH(definition, defined)
            if (strcmp(use.name, definition.name) == 0)
                calls++, wrong += points_up(use.source, definition.source, tb_format("uses %s of", use.name));
    assert_true(calls > sources.count);
    assert_int_equal(wrong, 0);
}

static void no_folder_is_crowded(void **state) {
    (void)state;
    TbWords homes = output_of("find runtime codegen specs -type f -printf %h\\n");
    TB_EACH(home, homes) {
        int files = 0;
        TB_EACH(other, homes) files += strcmp(home, other) == 0;
        if (files > MOST_FILES) fail_msg("%s has %d files; give some of them a folder", home, files);
    }
}

static void the_manual_names_files_that_exist(void **state) {
    (void)state;
    TbWords named = output_of("grep -rhoP `\\K(codegen|runtime|specs|tests)/[a-z_0-9/.]+(?=`) docs README.md");
    assert_true(named.count > folders.count);
    int missing = 0;
    TB_EACH(path, named)
        if (!tb_test_exists(path)) missing++, fprintf(stderr, "there is no %s\n", path);
    assert_int_equal(missing, 0);
}

/* Without spaces or digits, since the numbers of nodes and buffers change with any change to the library. */
static const char *outline(const char *text) {
    TbText kept = {0};
    for (; *text; text++)
        if (!strchr(" 0123456789", *text)) tb_append(&kept, text, 1);
    return tb_string(&kept);
}

static void the_worked_example_is_real(void **state) {
    (void)state;
    const char *heading = "## One spec", *spec = tb_test_spec(tb_test_example(PAGE, heading, "lua"), NULL);
    TbTestRun run = tb_test_tabula(TB_ON_CPU, "gen %s -o %s --dump all", spec, tb_test_path("out"));
    tb_assert_status(run, 0);
    const char *dumped = outline(run.output);
    TbWords lines = lines_of(strstr(tb_test_read(PAGE), heading));
    int shown = 0;
    bool is_excerpt = false;
    TB_EACH(line, lines) {
        if (line_at > 0 && starts_with(line, "## ")) break;
        if (starts_with(line, "```"))
            is_excerpt = strcmp(line, "```text") == 0;
        else if (is_excerpt && (shown++, !strstr(dumped, outline(line))))
            fail_msg("--dump prints nothing like: %s", line);
    }
    assert_true(shown > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_include_points_up), cmocka_unit_test(no_call_points_up),
                                       cmocka_unit_test(no_folder_is_crowded),
                                       cmocka_unit_test(the_manual_names_files_that_exist),
                                       cmocka_unit_test(the_worked_example_is_real)};
    return cmocka_run_group_tests(tests, read_tree, NULL);
}
