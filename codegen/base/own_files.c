/* Finds Tabula's own files, and keeps a scratch folder. */
#include "own_files.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *tb_own_path(void) {
    TbPath path;
    if (!realpath("/proc/self/exe", path.text))
        tb_give_up(TB_NO_RESOURCE, "cannot find its own file: %s", strerror(errno));
    return tb_format("%s", path.text);
}

const char *tb_root(void) {
    static const char *const needed[] = {"specs/lib", "codegen/prelude", "runtime/include", "build/lib"};
    static const char *root;
    if (root) return root;
    root = dirname(dirname(dirname(tb_format("%s", tb_own_path())))); /* from ROOT/build/bin/tabula */
    for (int i = 0; i < TB_COUNT(needed); i++)
        if (access(tb_format("%s/%s", root, needed[i]), R_OK) != 0)
            tb_give_up(TB_NO_RESOURCE,
                       "cannot find %s/%s: tabula must stay in its folder, so link to it instead of copying", root,
                       needed[i]);
    return root;
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

TbWords tb_names_in(const char *folder) {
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

const char *tb_read_own(const char *path, size_t *size) {
    static TbWords kept; /* so that a leak checker sees them as reachable */
    const char *bytes = tb_file_load(path, size);
    TB_PUSH(kept, bytes);
    if (!bytes) tb_give_up(TB_NO_RESOURCE, "cannot read %s: %s", path, strerror(errno));
    return bytes;
}

static void add_headers(TbFiles *files, const char *folder, const char *inner) {
    TbWords names = tb_names_in(tb_format("%s/%s", folder, inner));
    TB_EACH(name, names) {
        TbFile file = {.name = tb_format("%s/%s", inner, name)};
        if (!strchr(name, '.')) add_headers(files, folder, file.name);
        if (!tb_has_extension(name, ".h")) continue;
        file.text = tb_read_own(tb_format("%s/%s", folder, file.name), &file.size);
        TB_PUSH(*files, file);
    }
}

TbFiles tb_headers_in(const char *folder) {
    TbFiles files = {0};
    add_headers(&files, tb_format("%s/%s", tb_root(), folder), "tabula");
    return files;
}

static TbPath scratch;
static pid_t scratch_owner; /* 0 while there is none */

void tb_scratch_remove(void) {
    if (scratch_owner == getpid()) tb_folder_remove(scratch.text);
    scratch_owner = 0;
}

const char *tb_scratch(void) {
    if (scratch_owner == getpid()) return scratch.text;
    TB_REQUIRE(tb_folder_temporary, &scratch);
    scratch_owner = getpid();
    atexit(tb_scratch_remove);
    return scratch.text;
}

bool tb_object_from_cache(TbKey key, const char *path) {
    size_t size = 0;
    char *object = tb_cache_get("object", key, &size);
    if (!object) return false;
    TB_REQUIRE(tb_file_write, path, object, size, TB_WRITE_PLAIN);
    free(object);
    return true;
}

void tb_object_to_cache(TbKey key, const char *path) {
    size_t size = 0;
    const char *object = tb_read_own(path, &size);
    tb_cache_put("object", key, object, size);
}

const char *tb_write_text(const char *folder, const char *name, const char *text) {
    const char *path = tb_format("%s/%s", folder, name);
    TB_REQUIRE(tb_file_write, path, text, strlen(text), TB_WRITE_PLAIN);
    return path;
}
