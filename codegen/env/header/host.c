/* What only a HOST_ONLY header needs: the files that its spec names, and the text around its own. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <tabula/files.h>

#include "parts.h"

static const char *const LISTS[] = {"sources", "includes", "libraries", "flags"};

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

bool tb_is_cpp(const char *path) {
    return ends_with(path, ".cc") || ends_with(path, ".cpp") || ends_with(path, ".cxx");
}

static TbWords list_of(const TbEnvRequest *request, const char *option) {
    const json_t *list = json_object_get(request->options, option);
    bool valid = json_object_size(list) == 0;
    TbWords words = {0};
    for (size_t i = 0; valid && i < json_array_size(list); i++) {
        const char *word = json_string_value(json_array_get(list, i));
        valid = word && *word;
        if (valid) TB_PUSH(words, tb_format("%s", word));
    }
    if (!valid)
        tb_fail(request->location, "Env's option '%s' must be a list of strings, and none can be empty", option);
    return words;
}

static const char *find_path(const TbEnvRequest *request, const char *what, const char *name, bool is_folder) {
    const char *path = tb_env_path(request, name);
    struct stat status;
    if (stat(path, &status) != 0)
        tb_fail(request->location, "cannot find the %s '%s': %s: %s", what, name, path, strerror(errno));
    if (!(is_folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode)))
        tb_fail(request->location, "the %s '%s' is not a %s", what, name, is_folder ? "folder" : "file");
    return path;
}

static void add_library(TbHostCode *host, const TbEnvRequest *request, const char *name) {
    bool is_file = ends_with(name, ".a") || ends_with(name, ".so") || strstr(name, ".so.");
    if (!is_file && (*name == '-' || strchr(name, '/')))
        tb_fail(request->location, "'%s' is not a library; give a name such as \"z\", or a .a or .so file", name);
    if (!is_file) {
        TB_PUSH(host->libraries, tb_format("-l%s", name));
        return;
    }
    const char *path = find_path(request, "library", name, false);
    TB_PUSH(host->libraries, path);
    if (ends_with(name, ".a")) return;
    TB_PUSH(host->libraries, "-Xlinker");
    TB_PUSH(host->libraries, tb_format("-rpath=%s", dirname(tb_format("%s", path))));
}

TbHostCode *tb_header_host_code(void) {
    TbHostCode *host = TB_NEW(TbHostCode, 1);
    host->text = "#include \"environment.h\"\n\n#include <tabula/env/backend.h>\n";
    return host;
}

void tb_env_add_host_options(TbHostCode *host, const TbEnvRequest *request) {
    host->location = request->location;
    TbWords sources = list_of(request, "sources"), includes = list_of(request, "includes");
    TbWords libraries = list_of(request, "libraries"), flags = list_of(request, "flags");
    TB_EACH(name, sources) {
        if (!ends_with(name, ".c") && !tb_is_cpp(name))
            tb_fail(request->location,
                    "the source '%s' is not a .c, .cc, .cpp or .cxx file; build any other language as a library", name);
        TB_PUSH(host->sources, find_path(request, "source", name, false));
    }
    TB_EACH(name, libraries) add_library(host, request, name);
    if (TB_ANY(name, sources, tb_is_cpp(name))) add_library(host, request, "stdc++");
    TB_EACH(name, includes) TB_PUSH(host->flags, tb_format("-I%s", find_path(request, "include folder", name, true)));
    TB_EACH(flag, flags) TB_PUSH(host->flags, flag);
}

TbHostCode *tb_env_host_only_code(const TbEnvRequest *request) {
    TbHostCode *host = tb_header_host_code();
    /* With -g1 the linker gives the line that calls a missing function, and from DWARF 4 the right file. */
    static const char *const always[] = {"-std=gnu11", "-gdwarf-4", "-g1", "-DTB_ENV_HOST_ONLY",
                                         "-Werror=implicit-function-declaration"};
    for (int i = 0; i < TB_COUNT(always); i++) TB_PUSH(host->flags, always[i]);
    tb_env_add_host_options(host, request);
    return host;
}

void tb_env_refuse_host_options(const TbEnvRequest *request) {
    for (int i = 0; i < TB_COUNT(LISTS); i++)
        if (list_of(request, LISTS[i]).count)
            tb_fail(request->location, "Env's option '%s' is for a header that defines HOST_ONLY, and %s does not",
                    LISTS[i], request->name);
}

static const TbToken *end_of_line(const TbToken *token) {
    while (!token[1].starts_line) token++;
    return token;
}

/* The C library reads its feature macros at its first header, which <tabula/env.h> includes. So they go before it. */
static void print_feature_macros(TbText *text, const TbEnvSource *source) {
    for (const TbToken *token = source->tokens.items; token->kind != TB_TOKEN_END; token++) {
        if (!tb_token_starts(token, "define") || *token[2].text != '_' || !ends_with(token[2].text, "_SOURCE"))
            continue;
        const TbToken *last = end_of_line(token);
        tb_print(text, "#ifndef %s\n%.*s%s\n#endif\n", token[2].text, (int)(last->at - token->at), token->at,
                 last->text);
    }
}

/* These macros take no arguments, unlike a fused header's, so a member or a variable can still be called `log`. */
static void print_exact_math(TbText *text, const TbEnvSource *source) {
    TB_EACH(header, source->headers) {
        TbTokens tokens = tb_tokens_split(strcmp(header.name, "tabula/env/libc.h") == 0 ? header.text : "", NULL);
        for (const TbToken *token = tokens.items; token->kind != TB_TOKEN_END; token++) {
            if (!tb_token_starts(token, "define")) continue;
            const char *exact = tb_format("tb_exact_%s", token[2].text);
            const TbToken *value = token + 2;
            while (!value->starts_line && !tb_token_is(value, ")")) value++;
            if (!value->starts_line && tb_token_is(value + 1, exact))
                tb_print(text, "#define %s %s\n", token[2].text, exact);
        }
    }
}

const char *tb_env_host_only_prelude(const TbEnvSource *source) {
    TbText text = {0};
    print_feature_macros(&text, source);
    tb_print(&text, "#include <tabula/env.h>\n");
    print_exact_math(&text, source);
    return text.data;
}

static void print_line_mark(TbText *text, TbLocation location) {
    TbPath whole;
    tb_print(text, "#line %d \"", location.line);
    for (const char *at = realpath(location.file, whole.text) ? whole.text : location.file; *at; at++)
        tb_print(text, strchr("\"\\\n", *at) ? "\\%03o" : "%c", *at);
    tb_print(text, "\"\n");
}

const char *tb_env_with_own_lines(const TbEnvSource *source) {
    TbText text = {0};
    const char *copied = source->text, *file = "";
    int shift = 0;
    for (const TbToken *token = source->tokens.items; token->kind != TB_TOKEN_END; token = end_of_line(token) + 1) {
        TbLocation location = tb_env_place(source, token->line);
        if (location.file != file || location.line - token->line != shift) {
            const char *line = token->at;
            while (line > copied && line[-1] != '\n') line--;
            tb_append(&text, copied, (size_t)(line - copied));
            print_line_mark(&text, location);
            copied = line;
        }
        /* The marks in a branch that is not taken are skipped with it. */
        file = tb_token_is(token, "#") && tb_token_among(token + 1, " else elif endif ") ? "" : location.file;
        shift = location.line - token->line;
    }
    tb_print(&text, "%s", copied);
    return text.data;
}
