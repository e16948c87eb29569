/* Turns an environment's header and those it includes into one text, and splits C into tokens. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "parts.h"

enum { MOST_SOURCE_BYTES = 16 << 20 };

/* <tabula/env.h> stands in for these. */
static const char STANDARD_HEADERS[] =
    " assert.h float.h limits.h math.h stdalign.h stdbool.h stddef.h stdint.h stdlib.h string.h ";

static bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

bool tb_token_among(const TbToken *token, const char *words) { return is_among(token->text, words); }

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$' || (character & 0x80);
}

/* The closing character, or the end of the line, past whatever backslashes escape. */
static const char *skip_until(const char *at, char closing) {
    while (*at && *at != closing && *at != '\n') at += at[0] == '\\' && at[1] && (closing || at[1] == '\n') ? 2 : 1;
    return at;
}

static const char *token_end(const char *at, TbTokenKind *kind) {
    if (*at == '"' || *at == '\'') {
        *kind = TB_TOKEN_QUOTED;
        const char *end = skip_until(at + 1, *at);
        return end + (*end == *at);
    }
    *kind = isdigit((unsigned char)*at) ? TB_TOKEN_NUMBER : is_name_character(*at) ? TB_TOKEN_NAME : TB_TOKEN_SIGN;
    if (*kind == TB_TOKEN_SIGN) return at + 1;
    while (is_name_character(*at) || (*kind == TB_TOKEN_NUMBER && *at == '.')) at++;
    return at;
}

TbTokens tb_tokens_split(const char *text, const char *file) {
    TbTokens tokens = {0};
    TbToken token = {.at = text, .line = 1, .starts_line = true};
    while (*token.at) {
        const char *at = token.at, *end = at + 1;
        if (at[0] == '/' && at[1] == '*') {
            end = strstr(at + 2, "*/");
            if (!end) tb_fail((TbLocation){file, token.line}, "this comment is never closed");
            end += 2;
        } else if (at[0] == '/' && at[1] == '/') {
            end = skip_until(at, '\0');
        } else if (at[0] == '\\' && at[1] == '\n') {
            end = at + 2;
        } else if (isspace((unsigned char)*at)) {
            token.starts_line |= *at == '\n';
        } else {
            end = token_end(at, &token.kind);
            token.text = memcpy(tb_alloc((size_t)(end - at) + 1), at, (size_t)(end - at));
            TB_PUSH(tokens, token);
            token.starts_line = false;
        }
        for (; token.at < end; token.at++) token.line += *token.at == '\n';
    }
    TB_PUSH(tokens, (TbToken){TB_TOKEN_END, "", token.at, token.line, true});
    return tokens;
}

/* NULL with errno set if it cannot be read. */
static const char *read_text(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return NULL;
    if (!S_ISREG(status.st_mode) || status.st_size > MOST_SOURCE_BYTES) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : S_ISREG(status.st_mode) ? EFBIG : EINVAL;
        return NULL;
    }
    const char *text = tb_read_text(path);
    size_t size = text ? strlen(text) : 0;
    /* A last backslash would join the line to whatever is pasted after it. */
    return size > 1 && text[size - 2] == '\\' ? tb_format("%s\n", text) : text;
}

typedef struct {
    const char *real_path;
    bool open; /* it is being pasted now */
} Visit;

typedef struct {
    TbEnvSource *source;
    TbText text;
    TB_LIST(Visit) visits;
} Paster;

/* Appends text that is at `*location`, and moves that on if the text is the file's own. */
static void put(Paster *paster, const char *text, size_t size, TbLocation *location, bool own) {
    if (paster->text.size + size > MOST_SOURCE_BYTES)
        tb_fail(*location, "with its includes, the header exceeds 16 MiB");
    for (size_t i = 0; i < size; i++) {
        if (!paster->text.size || paster->text.data[paster->text.size - 1] == '\n')
            TB_PUSH(paster->source->lines, *location);
        tb_append(&paster->text, text + i, 1);
        location->line += own && text[i] == '\n';
    }
}

static void insert(Paster *paster, const char *text, TbLocation location) {
    put(paster, text, strlen(text), &location, false);
}

static int visit_of(Paster *paster, const char *path) {
    char real_path[PATH_MAX];
    if (realpath(path, real_path)) path = real_path;
    for (int i = 0; i < paster->visits.count; i++)
        if (strcmp(paster->visits.items[i].real_path, path) == 0) return i;
    TB_PUSH(paster->visits, (Visit){tb_format("%s", path), false});
    return paster->visits.count - 1;
}

static void paste_file(Paster *paster, const char *path, const char *text);

/* An include that cannot be met becomes an #error, since only the preprocessor knows whether it counts. False if it is
 * left to the compiler instead. */
static bool paste_include(Paster *paster, const char *name, bool quoted, TbLocation location) {
    const char *slash = name[0] == '/' ? NULL : strrchr(location.file, '/');
    const char *path = tb_format("%.*s%s", slash ? (int)(slash + 1 - location.file) : 0, location.file, name);
    bool is_canvas = strcmp(name, "tabula/canvas.h") == 0, is_prelude = is_canvas || strcmp(name, "tabula/env.h") == 0;
    paster->source->has_canvas |= is_canvas;
    const char *text = quoted && !is_prelude ? read_text(path) : NULL;
    const char *cause = strerror(errno);
    if (text) {
        insert(paster, "\n", location);
        paste_file(paster, path, text);
    } else if (is_prelude) {
        insert(paster, tb_format("#include <%s>", name), location);
    } else if (paster->source->host_only) {
        return false;
    } else if (is_among(name, STANDARD_HEADERS)) {
        insert(paster, tb_format("/* <%s> comes with <tabula/env.h> */", name), location);
    } else if (quoted) {
        insert(paster, tb_format("#error \"cannot read '%s': %s\"", name, cause), location);
    } else {
        insert(paster,
               tb_format("#error \"an environment also runs on GPUs, so it cannot include <%s>; <tabula/env.h> has the "
                         "math, integers and random numbers that it can use, and HOST_ONLY allows any C\"",
                         name),
               location);
    }
    return true;
}

static bool is_pragma_once(const TbToken *token) {
    return tb_token_starts(token, "pragma") && tb_token_is(token + 2, "once");
}

static void paste_file(Paster *paster, const char *path, const char *text) {
    int visit = visit_of(paster, path);
    if (paster->visits.items[visit].open) return; /* headers that include each other rely on guards to stop here */
    paster->visits.items[visit].open = true;
    TbTokens tokens = tb_tokens_split(text, path);
    TbLocation location = {path, 1};
    bool guarded = false;
    for (const TbToken *token = tokens.items; token->kind != TB_TOKEN_END; token++)
        guarded |= visit > 0 && is_pragma_once(token);
    if (guarded) insert(paster, tb_format("#ifndef TB_ONCE_%d\n#define TB_ONCE_%d\n", visit, visit), location);

    for (const TbToken *token = tokens.items; token->kind != TB_TOKEN_END; token++) {
        bool includes = tb_token_starts(token, "include");
        if (!includes && !is_pragma_once(token) && !tb_token_starts(token, "line")) continue;
        put(paster, text, (size_t)(token->at - text), &location, true);
        const TbToken *last = token;
        while (!last[1].starts_line) last++;
        if (includes) {
            const char *opening = last > token + 1 ? token[2].at : "";
            bool delimited = *opening == '"' || *opening == '<';
            int length = delimited ? (int)strcspn(opening + 1, *opening == '"' ? "\"\n" : ">\n") : 0;
            bool met = !paster->source->host_only;
            if (length && opening[length + 1] != '\n')
                met = paste_include(paster, tb_format("%.*s", length, opening + 1), *opening == '"', location);
            else if (met)
                insert(paster, "#error \"#include must be followed by a file's name, in quotes or brackets\"",
                       location);
            text = token->at;
            if (!met) continue;
        }
        text = last->at + strlen(last->text);
        location.line = last->line;
    }
    put(paster, text, strlen(text), &location, true);
    location.line--;
    if (guarded) insert(paster, "#endif\n", location);
    paster->visits.items[visit].open = false;
}

void tb_env_source_read(TbEnvSource *source, const char *path, TbLocation location) {
    const char *text = read_text(path);
    if (!text) tb_fail(location, "cannot read the environment %s: %s", path, strerror(errno));
    Paster paster = {.source = source};
    source->path = path;
    paste_file(&paster, path, text);
    source->text = tb_string(&paster.text);
    source->tokens = tb_tokens_split(source->text, path);
}

TbLocation tb_env_place(const TbEnvSource *source, int line) {
    if (line <= 0 || !source->lines.count) return (TbLocation){source->path, 0};
    return source->lines.items[tb_smaller(line, source->lines.count) - 1];
}

bool tb_env_macro_is_taken(const TbEnvSource *source, const TbToken *name) {
    if (strncmp(name->text, "TB_", 3) == 0) return strncmp(name->text, "TB_ONCE_", 8) != 0;
    const char *definition = tb_format("#define %s", name->text);
    TB_EACH(header, source->headers)
        for (const char *at = header.text; (at = strstr(at, definition)); at++)
            if (!is_name_character(at[strlen(definition)])) return true;
    return tb_token_among(name, " bool true false ");
}
