/* Reads the .ini files of a PufferLib checkout. */
#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <tabula/files.h>

#include "parts.h"

static char *trimmed(char *text) {
    while (isspace((unsigned char)*text)) text++;
    for (size_t end = strlen(text); end && isspace((unsigned char)text[end - 1]);) text[--end] = '\0';
    return text;
}

static void cut_comment(char *line) {
    for (char quote = 0; *line; line++) {
        if (*line == quote)
            quote = 0;
        else if (!quote && (*line == '"' || *line == '\''))
            quote = *line;
        else if (!quote && (*line == '#' || *line == ';'))
            line[0] = line[1] = '\0';
    }
}

/* A number, which may have underscores or be True or False; or else text. */
static json_t *value_of(const char *text) {
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) return json_real(tolower(*text) == 't');
    TbText digits = {0};
    for (const char *at = text; *at; at++)
        if (*at != '_') tb_append(&digits, at, 1);
    char *end = NULL;
    double number = strtod(tb_string(&digits), &end);
    if (digits.size && !*end && isfinite(number)) return json_real(number);
    size_t length = strlen(text);
    bool quoted = length > 1 && (*text == '"' || *text == '\'') && text[length - 1] == *text;
    return json_stringn_nocheck(text + quoted, quoted ? length - 2 : length);
}

/* Adds the keys of one section to `into`. The other sections may hold anything. */
static void read_section(const char *path, const char *wanted, json_t *into) {
    char *whole = tb_read_text(path);
    if (!whole) tb_fail((TbLocation){path, 0}, "cannot read it: %s", strerror(errno));
    const char *heading = tb_format("[%s]", wanted);
    bool inside = false;
    for (int number = 1; whole; number++) {
        char *line = tb_format("%s ", strsep(&whole, "\n"));
        cut_comment(line);
        line = trimmed(line);
        if (*line == '[') inside = strcmp(line, heading) == 0;
        if (!inside || !*line || *line == '[') continue;
        char *key = strsep(&line, "=");
        if (!line || !*key) tb_fail((TbLocation){path, number}, "a line of %s must be 'key = value'", heading);
        for (const char *at = key; *at; at++)
            if (*at & 0x80)
                tb_fail((TbLocation){path, number}, "this key is not plain ASCII; look for a no-break space");
        json_object_set_new_nocheck(into, trimmed(key), value_of(trimmed(line)));
    }
}

static bool serves(const char *path, const char *name) {
    if (!strstr(tb_read_file(path, NULL) ?: "", name)) return false;
    json_t *base = json_object();
    read_section(path, "base", base);
    const char *names = json_string_value(json_object_get(base, "env_name"));
    bool listed = names && strstr(tb_format(" %s ", names), tb_format(" %s ", name));
    json_decref(base);
    return listed;
}

/* NAME.ini, or else a file whose env_name lists the name. */
static const char *find_file(const char *checkout, const char *name) {
    const char *usual = tb_format("%s/config/%s.ini", checkout, name), *found = NULL;
    if (tb_path_exists(usual)) return usual;
    glob_t files = {0};
    glob(tb_format("%s/config/*.ini", checkout), 0, NULL, &files);
    glob(tb_format("%s/config/*/*.ini", checkout), files.gl_pathc ? GLOB_APPEND : 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc && !found; i++)
        if (serves(files.gl_pathv[i], name)) found = tb_format("%s", files.gl_pathv[i]);
    globfree(&files);
    return found ? found : usual;
}

TbPufferConfig tb_puffer_config(const char *checkout, const char *name, const char *chosen, TbLocation location) {
    if (chosen && !tb_path_exists(chosen)) tb_fail(location, "there is no file %s", chosen);
    TbPufferConfig config = {chosen ? chosen : find_file(checkout, name), tb_format("%s/config/default.ini", checkout),
                             json_object(), json_object()};
    const char *paths[] = {config.defaults, config.path};
    for (int i = 0; i < TB_COUNT(paths); i++) {
        if (!tb_path_exists(paths[i])) continue;
        read_section(paths[i], "env", config.parameters);
        read_section(paths[i], "vec", config.sizes);
    }
    return config;
}
