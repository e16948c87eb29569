/* Gathers Python's sources into the one program that codegen/prelude/gym/start.py describes. */
#include "modules.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>

#define KEPT_PREFIX "env-"

typedef TB_LIST(TbFile) Files;

static bool is_python(const char *name) { return strlen(name) > 3 && strcmp(name + strlen(name) - 3, ".py") == 0; }

static char *replaced(const char *text, char from, char to) {
    char *copy = tb_format("%s", text);
    for (char *at = copy; (at = strchr(at, from));) *at = to;
    return copy;
}

static TbFile read_module(const char *name, const char *path, TbPlace place) {
    TbFile file = {.name = tb_format("%s", name)};
    if (!(file.text = tb_read_file(path, &file.size))) tb_fail(place, "cannot read %s: %s", path, strerror(errno));
    return file;
}

static Files modules_in(const char *folder, const char *prefix, TbPlace place) {
    Files files = {0};
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        if (strncmp(name, prefix, strlen(prefix)) == 0 && is_python(name))
            TB_PUSH(files, read_module(name, tb_format("%s/%s", folder, name), place));
    }
    free(entries);
    return files;
}

void tb_gym_read_kept_modules(TbEnvironment *environment, const TbEnvRequest *request) {
    if (!request->kept_in) return;
    Files kept = modules_in(request->kept_in, KEPT_PREFIX, request->place);
    TB_EACH(file, kept) TB_PUSH(environment->kept_files, file);
}

/* NULL if it is not to be kept. A name needs room for what a draft or an earlier version adds to it. */
static const char *kept_name(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0 || path[length] != '/') return NULL;
    const char *inside = path + length + 1;
    if (!is_python(inside) || strchr(inside, '%') || strlen(inside) > NAME_MAX - 64) return NULL;
    return tb_format(KEPT_PREFIX "%s", replaced(inside, '/', '%'));
}

void tb_gym_add_module(TbEnvironment *environment, const TbEnvRequest *request, const char *path) {
    const char *name = kept_name(path, request->folder);
    TB_EACH(file, environment->kept_files)
        if (name && strcmp(file.name, name) == 0) return;
    if (!name || (request->kept_in && !request->adds_copies)) {
        TB_PUSH(environment->other_files, path);
        return;
    }
    TbFile file = read_module(name, path, request->place);
    TB_PUSH(environment->kept_files, file);
    TbError ignored; /* the trial can go on without the copy, and its run folder gets one anyway */
    if (request->adds_copies)
        tb_file_write(tb_format("%s/%s", request->kept_in, name), file.text, file.size, TB_WRITE_DURABLE, &ignored);
}

static void print_bytes(TbText *program, const char *bytes, size_t size) {
    tb_print(program, "b'");
    for (const unsigned char *at = (const unsigned char *)bytes; size > 0; at++, size--)
        tb_print(program, *at < ' ' || *at > '~' || *at == '\'' || *at == '\\' ? "\\x%02x" : "%c", *at);
    tb_print(program, "'");
}

static void print_entry(TbText *program, const char *name, TbFile file) {
    print_bytes(program, name, strlen(name));
    tb_print(program, ": ");
    print_bytes(program, file.text, file.size);
    tb_print(program, ",\n");
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const TbFile *)a)->name, ((const TbFile *)b)->name);
}

const char *tb_gym_program(const TbEnvironment *environment, const TbEnvRequest *request) {
    const char *own_folder = tb_format("%s/codegen/prelude/gym", request->root);
    TbText program = {0};
    tb_print(&program, "%s\nstart({", read_module("", tb_format("%s/start.py", own_folder), request->place).text);
    Files own = modules_in(own_folder, "", request->place), users = {0};
    TB_EACH(file, own)
        if (strcmp(file.name, "start.py") != 0) print_entry(&program, file.name, file);
    tb_print(&program, "}, ");
    print_bytes(&program, request->folder, strlen(request->folder));
    tb_print(&program, ", {");

    /* In one order, so that a run's folder leads to the binary that trained it. */
    TB_EACH(file, environment->kept_files) TB_PUSH(users, file);
    if (users.count) qsort(users.items, (size_t)users.count, sizeof(TbFile), by_name);
    TB_EACH(file, users) print_entry(&program, replaced(file.name + strlen(KEPT_PREFIX), '%', '/'), file);
    tb_print(&program, "})\n");
    return program.data;
}
