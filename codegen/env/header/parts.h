/* What the files that read an environment's header share. Only they include it.
 *
 *     source.c     the header as one text, with the location of each line, and C's tokens
 *     scan.c       what the preprocessed text declares
 *     tools.c      the host compiler and NVRTC, and their complaints at the user's own lines
 *     facts.c      the checks, and the sizes that they leave
 *     recursion.c  calls that a GPU's stack cannot take
 *     host.c       what only a HOST_ONLY header needs
 *     header.c     parameters, the cache, and the text that the kernels include */
#ifndef TABULA_ENV_HEADER_PARTS_H
#define TABULA_ENV_HEADER_PARTS_H

#include <string.h>
#include <tabula/program.h>

#include "base/process.h"
#include "env/environment.h"

/* Goes before the source in every text that is compiled to check it, so that a complaint gives a line of the source. */
#define TB_SOURCE_NAME "tb_source"
#define TB_SOURCE_MARK "#line 1 \"" TB_SOURCE_NAME "\"\n"
/* The kernels see each of the user's file-scope names with this before it. */
#define TB_USER_PREFIX "tb_user_"

typedef enum { TB_TOKEN_NAME, TB_TOKEN_NUMBER, TB_TOKEN_QUOTED, TB_TOKEN_SIGN, TB_TOKEN_END } TbTokenKind;

typedef struct {
    TbTokenKind kind; /* a sign is always one character */
    const char *text;
    const char *at; /* where it starts in the text that was split */
    int line;
    bool starts_line;
} TbToken;

/* Ends with a TB_TOKEN_END that starts a line, so the token after any other may be read. */
typedef TB_LIST(TbToken) TbTokens;

static inline bool tb_token_is(const TbToken *token, const char *text) { return strcmp(token->text, text) == 0; }

/* Whether `token` is the # of this directive, as in "define". */
static inline bool tb_token_starts(const TbToken *token, const char *directive) {
    return token->starts_line && tb_token_is(token, "#") && !token[1].starts_line && tb_token_is(token + 1, directive);
}

/* Whether the token is one of `words`, each of which has a space on both sides. */
bool tb_token_among(const TbToken *token, const char *words);

/* The token after this one or, for an opening bracket, after the one that closes it. */
const TbToken *tb_token_skip(const TbToken *token);

/* Comments are dropped. `file` is for the error when one is never closed. */
TbTokens tb_tokens_split(const char *text, const char *file);

typedef struct {
    /* If it is read as HOST_ONLY. An include that is not beside its file is then left to the compiler. */
    TbHostCode *host_only;

    const char *path;
    const char *text;
    TB_LIST(TbLocation) lines;
    TbTokens tokens;
    bool has_canvas; /* it includes <tabula/canvas.h> */
    bool has_inputs; /* it defines INPUTS, and not for some purpose of its own */

    const char *prelude;              /* the folder that holds tabula/env.h */
    TB_LIST(TbFile) headers;          /* the prelude's files that the wrapped text needs */
    const char *opening;              /* what must come before `text`: the prelude and the parameters */
    TB_LIST(const char *) parameters; /* their macros' names */
} TbEnvSource;

/* Fills in `path` to `has_canvas`. `location` is blamed when the file cannot be read. */
void tb_env_source_read(TbEnvSource *source, const char *path, TbLocation location);

/* Whether the prelude or the kernels own the macro of this name, so that the user cannot define it. */
bool tb_env_macro_is_taken(const TbEnvSource *source, const TbToken *name);

/* Where a line of the source came from; for line 0, the header as a whole. */
TbLocation tb_env_place(const TbEnvSource *source, int line);

typedef struct {
    const TbToken *token;
    bool is_type;              /* a typedef or a tag, and then: */
    bool is_pointer;           /* its own declarator has a star */
    const TbToken *from, *end; /* the tokens that say what it is made of */
    bool visited;
} TbEnvName;

/* The source as the host's preprocessor left it. Lines are those of the source. */
typedef struct {
    TbTokens code;                   /* without directives and attributes */
    TB_LIST(const TbToken *) macros; /* the name in each #define that took effect, before the tokens of its value */
    TB_LIST(TbEnvName) names;        /* each declaration at file scope, enumerators and tags included */
} TbEnvScan;

/* `preprocessed` is what `cc -E -dD` printed. */
TbEnvScan tb_env_scan(const char *preprocessed);

/* The line of a pointer within the type of this name, or 0. */
int tb_env_find_pointer(TbEnvScan *scan, const char *type);

/* Whether C++ reserves this name and C does not. */
bool tb_token_is_cpp_keyword(const TbToken *token);

/* Describes the first construct on or after `*line` that is C but plainly not C++, and sets `*line`; or gives NULL. */
const char *tb_env_find_c_only(const TbEnvScan *scan, int *line);

/* The call that closes a circle, if a hook that kernels call leads to one. */
typedef struct {
    int line;
    const char *circle; /* such as "fill calls itself"; NULL if there is none */
} TbEnvRecursion;

TbEnvRecursion tb_env_find_recursion(const TbEnvScan *scan);

/* The output and the complaints of `cc -E -dD`. */
TbProcess tb_env_expand(const TbEnvSource *source);

/* Preprocesses the source. If it is not valid C, `*complaint` is set to the log, for tb_env_complain. */
TbEnvScan tb_env_preprocess(const TbEnvSource *source, const char **complaint);

/* Exits with the first error in a compiler's log. */
_Noreturn void tb_env_complain(const TbEnvSource *source, const char *log);

typedef struct {
    const char *name; /* of a static inside a function, as the source wrote it */
    bool undefined, writable;
    const char *bytes; /* the value of a constant */
    size_t size;
} TbEnvSymbol;

typedef TB_LIST(TbEnvSymbol) TbEnvSymbols;

/* Compiles the source and then `closing`, and gives the variables that they define and the names that they lack. Sets
 * `*complaint` instead when that fails. Nothing of the user's is run. */
TbEnvSymbols tb_env_symbols(const TbEnvSource *source, const char *closing, const char **complaint);

/* Exits unless the wrapped text, with TB_SOURCE_MARK in it, compiles for a GPU. Without NVRTC it checks what it can. */
void tb_env_check_for_gpu(const TbEnvSource *source, const TbEnvScan *scan, const char *wrapped, bool with_nvrtc);

/* What is learned by compiling, and so is cached. */
typedef struct {
    TbEnvironment environment;   /* without `source` and `wrapped` */
    TB_LIST(const char *) names; /* to be given TB_USER_PREFIX; with HOST_ONLY, just Env and the hooks to call */
    TbEnvRecursion recursion;
} TbEnvFacts;

/* Exits unless the source is a whole environment as far as the host can tell. */
TbEnvFacts tb_env_measure(const TbEnvSource *source, TbEnvScan *scan);

/* Each exits if the spec's options do not suit that kind of header. */
TbHostCode *tb_env_host_only_code(const TbEnvRequest *request);
void tb_env_refuse_host_options(const TbEnvRequest *request);

/* What comes before a HOST_ONLY header and its parameters. */
const char *tb_env_host_only_prelude(const TbEnvSource *source);

/* The source with #line marks, so that `assert` and the linker name the user's own files. */
const char *tb_env_with_own_lines(const TbEnvSource *source);

#endif
