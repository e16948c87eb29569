/* The specs that come with Tabula: finding one by its name, and `tabula new`, which copies specs/template. */
#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "toolchain.h"

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static TbWords names_in(const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) tb_give_up(TB_NO_RESOURCE, "cannot list %s: %s", folder, strerror(errno));
    TbWords names = {0};
    for (int i = 0; i < count; i++) {
        TB_PUSH(names, tb_format("%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

/* NULL unless the name ends in ".lua". */
static const char *stem_of(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".lua") == 0 ? tb_format("%.*s", (int)(extension - name), name) : NULL;
}

static TbWords shipped_names(void) {
    TbWords files = names_in(tb_format("%s/specs", tb_root())), names = {0};
    TB_EACH(file, files)
        if (stem_of(file)) TB_PUSH(names, stem_of(file));
    return names;
}

/* A folder or a training binary often has its spec's name, and does not hide the spec. */
static bool may_be_spec(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) return tb_path_exists(path);
    if (!S_ISREG(facts.st_mode)) return !S_ISDIR(facts.st_mode);
    char start[SELFMAG] = {0};
    FILE *file = fopen(path, "rbe");
    bool is_program = file && fread(start, SELFMAG, 1, file) == 1 && memcmp(start, ELFMAG, SELFMAG) == 0;
    if (file) fclose(file);
    return !is_program;
}

static void refuse_path_to_shipped(const char *path) {
    if (access(path, F_OK) == 0 || errno != ENOENT) return;
    const char *stem = stem_of(basename(path));
    if (stem && tb_path_exists(tb_format("%s/specs/%s.lua", tb_root(), stem)))
        tb_give_up(TB_BAD_INPUT, "there is no file %s; for the shipped spec, give only its name: %s", path, stem);
}

const char *tb_find_spec(const char *given) {
    if (strpbrk(given, "./")) {
        refuse_path_to_shipped(given);
        return given;
    }
    const char *tried[] = {given, tb_format("%s.lua", given), tb_format("%s/specs/%s.lua", tb_root(), given)};
    for (int i = 0; i < TB_COUNT(tried); i++)
        if (may_be_spec(tried[i])) return tried[i];

    const char *inside = tb_format("%s/spec.lua", given);
    if (tb_path_exists(inside)) tb_give_up(TB_BAD_INPUT, "%s is a folder (did you mean '%s'?)", given, inside);
    TbWords names = shipped_names();
    TbText list = {0};
    TB_EACH(name, names) tb_print(&list, "%s%s", name_at ? ", " : "", name);
    tb_give_up(TB_BAD_INPUT, "'%s' is neither a spec's file nor a shipped spec%s; those are %s", given,
               tb_suggest(given, names.items, names.count), tb_string(&list));
}

/* Gives 0 or an errno. It never opens a file that exists, and leaves none half written. */
static int create(const char *path, const char *text) {
    FILE *file = fopen(path, "wxe");
    if (!file) return errno;
    bool written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written) return 0;
    int cause = errno;
    unlink(path);
    return cause;
}

static const char *quoted(const char *word) {
    char *line = tb_command_line(1, (char *[]){tb_format("%s", word)});
    const char *copy = tb_format("%s", line ? line : word);
    free(line);
    return copy;
}

static void say_what_is_next(const char *folder) {
    TbPath real;
    const char *found = tb_find_program("tabula");
    bool on_path = found && realpath(found, real.text) && strcmp(real.text, tb_own_path()) == 0;
    const char *tabula = on_path ? "tabula" : quoted(tb_own_path());
    printf("\nspec.lua has a layer for you to edit, and env.h is the game. Next:\n\n  cd %s\n", quoted(folder));
    static const char *const next[] = {"train spec.lua --out runs/first", "eval runs/first --gif first.gif",
                                       "report runs/first -o report.html", "export runs/first -o policy.onnx"};
    for (int i = 0; i < TB_COUNT(next); i++) printf("  %s %s\n", tabula, next[i]);
}

void tb_new_project(const TbOptions *options) {
    const char *folder = options->operand, *template = tb_format("%s/specs/template", tb_root());
    struct stat facts;
    if (!*folder || (tb_path_exists(folder) && (stat(folder, &facts) != 0 || !S_ISDIR(facts.st_mode))))
        tb_give_up(TB_BAD_INPUT, "'%s' is not a folder", folder);
    TbWords names = names_in(template), paths = {0}, texts = {0};
    TB_EACH(name, names) {
        const char *path = tb_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
        if (tb_path_exists(path)) tb_give_up(TB_BAD_INPUT, "%s exists, so nothing was written", path);
        const char *text = tb_read_file(tb_format("%s/%s", template, name), NULL);
        if (!text) tb_give_up(TB_NO_RESOURCE, "cannot read %s/%s: %s", template, name, strerror(errno));
        TB_PUSH(paths, path);
        TB_PUSH(texts, text);
    }
    TbError error;
    tb_require(tb_folder_make(folder, &error), &error);
    TB_EACH(path, paths) {
        int cause = create(path, texts.items[path_at]);
        if (!cause) continue;
        for (int i = 0; i < path_at; i++) unlink(paths.items[i]);
        tb_give_up(TB_NO_RESOURCE, "cannot write %s: %s", path, strerror(cause));
    }
    TB_EACH(path, paths) printf("wrote %s\n", path);
    say_what_is_next(folder);
    if (options->json) tb_json_print(json_pack("{so}", "out", tb_json_text(folder)));
}
