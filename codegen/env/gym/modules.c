/* Gathers Python's sources into the one program that runtime/python/tabula_rl/gym/start.py describes. */
#include "modules.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>
#include <tabula/json.h>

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

const char *tb_gym_modules_text(const json_t *modules) {
    char *dumped = json_dumps(modules, JSON_INDENT(1) | JSON_SORT_KEYS);
    const char *text = tb_format("%s\n", dumped);
    free(dumped);
    return text;
}

/* An empty object if there is no such file. */
static json_t *read_copies(const char *path) {
    const char *text = path ? tb_read_file(path, NULL) : NULL;
    json_t *copies = text ? json_loads(text, 0, NULL) : json_object();
    if (!json_is_object(copies)) tb_fail((TbLocation){path, 0}, "it is damaged");
    return copies;
}

const char *tb_gym_given_in(const char *modules) {
    json_t *copies = read_copies(modules), *line = NULL;
    TbText text = {0};
    size_t i = 0;
    json_array_foreach(json_object_get(copies, TB_GIVEN_MODULE), i, line)
        tb_print(&text, "%s", json_is_string(line) ? json_string_value(line) : "");
    json_decref(copies);
    return text.data;
}

const char *tb_gym_given_by(const char *option) {
    if (is_python(option) && !strchr(option, ':')) return read_module(option, (TbLocation){0});
    char *quoted = tb_json_dump(tb_json_text(option), JSON_ENCODE_ANY);
    const char *text = tb_format("env = %s\n", quoted);
    free(quoted);
    return text;
}

json_t *tb_gym_copies(const TbEnvRequest *request) {
    json_t *copies = read_copies(request->modules);
    bool stays = request->adds_modules && json_object_get(copies, TB_GIVEN_MODULE);
    if (stays && request->given && strcmp(request->given, tb_gym_given_in(request->modules)) != 0)
        fprintf(stderr, "tabula: the sweep goes on with the environment that it began with, and not this one\n");
    if (request->given && !stays && json_object_set_new(copies, TB_GIVEN_MODULE, lines_of(request->given)) != 0)
        tb_fail((TbLocation){0}, "the file that --env names must be UTF-8");
    return copies;
}

void tb_gym_keep_modules(TbEnvironment *environment, const TbEnvRequest *request, json_t *paths, json_t *copies) {
    bool is_final = request->modules && !request->adds_modules;
    size_t i = 0, length = strlen(request->folder);
    json_t *kept = is_final ? json_incref(copies) : json_object(), *item = NULL;
    if (request->given) json_object_set(kept, TB_GIVEN_MODULE, json_object_get(copies, TB_GIVEN_MODULE));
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
    if (json_object_size(kept)) environment->modules = tb_gym_modules_text(kept);
    json_decref(kept);
    if (!request->adds_modules || !json_object_size(copies)) return;
    const char *all = tb_gym_modules_text(copies), *earlier = tb_read_file(request->modules, NULL);
    if (earlier && strcmp(earlier, all) == 0) return;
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
    const char *folder = tb_format("%s/runtime/python/tabula_rl/gym", request->root);
    const char *start = read_module(tb_format("%s/start.py", folder), request->location);
    json_t *own = json_object();
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, NULL); i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        if (is_python(name) && strcmp(name, "start.py") != 0)
            json_object_set_new(own, name, lines_of(read_module(tb_format("%s/%s", folder, name), request->location)));
    }
    free(entries);
    const char *text = tb_gym_modules_text(own);
    json_decref(own);
    return tb_format("%s\nstart(%s, %s, %s)\n", start, bytes_literal(text), bytes_literal(request->folder),
                     bytes_literal(modules ? modules : "{}"));
}
