/* Gathers Python's sources into the one program that runtime/python/tabula_rl/start.py describes. */
#include "modules.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>

static int is_python(const char *name) { return strlen(name) > 3 && strcmp(name + strlen(name) - 3, ".py") == 0; }

static const char *read_module(const char *path, TbLocation location) {
    const char *text = tb_read_file(path, NULL);
    if (!text) tb_fail(location, "cannot read %s: %s", path, strerror(errno));
    return text;
}

/* NULL unless it is UTF-8. */
static json_t *lines_of(const char *text) {
    json_t *lines = json_array();
    for (size_t length = 0; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (json_array_append_new(lines, json_stringn(text, length)) != 0) return json_decref(lines), NULL;
    }
    return lines;
}

/* It releases the object. */
static const char *text_of(json_t *modules) {
    char *dumped = json_dumps(modules, JSON_INDENT(1) | JSON_SORT_KEYS);
    const char *text = tb_format("%s\n", dumped);
    free(dumped);
    json_decref(modules);
    return text;
}

void tb_gym_keep_modules(TbEnvironment *environment, const TbEnvRequest *request, json_t *paths, json_t *copies) {
    bool is_final = request->modules && !request->adds_modules;
    size_t i = 0, copied = json_object_size(copies), length = strlen(request->folder);
    json_t *kept = is_final ? json_incref(copies) : json_object(), *item = NULL;
    json_array_foreach(paths, i, item) {
        const char *path = tb_format("%s", json_string_value(item));
        bool is_beside = strncmp(path, request->folder, length) == 0 && path[length] == '/' && is_python(path);
        const char *name = is_beside ? path + length + 1 : "";
        if (is_beside && !is_final && !json_object_get(copies, name))
            json_object_set_new(copies, name, lines_of(read_module(path, request->location)));
        if (json_object_get(copies, name))
            json_object_set(kept, name, json_object_get(copies, name));
        else
            TB_PUSH(environment->other_files, path);
    }
    if (json_object_size(kept)) environment->modules = text_of(json_incref(kept));
    json_decref(kept);
    if (!request->adds_modules || json_object_size(copies) == copied) return;
    const char *all = text_of(json_incref(copies));
    TbError ignored; /* the trial can go on without the copy, and its run folder gets one anyway */
    tb_file_write(request->modules, all, strlen(all), TB_WRITE_DURABLE, &ignored);
}

static const char *bytes_literal(const char *text) {
    TbText literal = {0};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        tb_print(&literal, *at < ' ' || *at > '~' || *at == '\'' || *at == '\\' ? "\\x%02x" : "%c", *at);
    return tb_format("b'%s'", tb_string(&literal));
}

const char *tb_gym_program(const TbEnvRequest *request, const char *modules) {
    const char *folder = tb_format("%s/runtime/python/tabula_rl", request->root);
    const char *start = read_module(tb_format("%s/start.py", folder), request->location);
    json_t *own = json_object();
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, NULL); i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        if (is_python(name) && strcmp(name, "start.py") != 0)
            json_object_set_new(own, name, lines_of(read_module(tb_format("%s/%s", folder, name), request->location)));
    }
    free(entries);
    return tb_format("%s\nstart(%s, %s, %s)\n", start, bytes_literal(text_of(own)), bytes_literal(request->folder),
                     bytes_literal(modules ? modules : "{}"));
}
