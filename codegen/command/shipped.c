/* Finds the spec that a command line means: a file, or one that comes with Tabula. */
#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"

/* NULL unless the name ends in ".lua". */
static const char *stem_of(const char *name) {
    return tb_has_extension(name, ".lua") ? tb_format("%.*s", (int)(strlen(name) - strlen(".lua")), name) : NULL;
}

static const char *const FOLDERS[] = {"specs", "specs/agents", "specs/standard"};

static TbWords shipped_names(void) {
    TbWords names = {0};
    for (int i = 0; i < TB_COUNT(FOLDERS); i++) {
        TbWords files = tb_names_in(tb_format("%s/%s", tb_root(), FOLDERS[i]));
        TB_EACH(file, files)
            if (stem_of(file)) TB_PUSH(names, stem_of(file));
    }
    return names;
}

/* NULL if there is none. */
static const char *shipped_path(const char *name) {
    for (int i = 0; i < TB_COUNT(FOLDERS); i++) {
        const char *path = tb_format("%s/%s/%s.lua", tb_root(), FOLDERS[i], name);
        if (tb_path_exists(path)) return path;
    }
    return NULL;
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
    if (stem && shipped_path(stem))
        tb_give_up(TB_BAD_INPUT, "there is no file %s; for the shipped spec, give only its name: %s", path, stem);
}

const char *tb_find_spec(const char *given) {
    if (strpbrk(given, "./")) {
        refuse_path_to_shipped(given);
        return given;
    }
    const char *tried[] = {given, tb_format("%s.lua", given), shipped_path(given)};
    for (int i = 0; i < TB_COUNT(tried); i++)
        if (tried[i] && may_be_spec(tried[i])) return tried[i];

    const char *inside = tb_format("%s/spec.lua", given);
    if (tb_path_exists(inside)) tb_give_up(TB_BAD_INPUT, "%s is a folder (did you mean '%s'?)", given, inside);
    TbWords names = shipped_names();
    TbText list = {0};
    TB_EACH(name, names) tb_print(&list, "%s%s", name_at ? ", " : "", name);
    tb_give_up(TB_BAD_INPUT, "'%s' is neither a spec's file nor a shipped spec%s; those are %s", given,
               tb_suggest(given, names.items, names.count), tb_string(&list));
}
