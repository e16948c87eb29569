/* The places in a spec at which Lua would pass over a slip in silence.
 *
 * Lua has no hook for `==`, for a test of truth or for an argument too many. So the spec's text is rewritten, with each
 * token on its own line still, to show the values at each such site to one function. Here it is W:
 *
 *     a == b        W(1, a, b)
 *     if x then     if W(2, x) then
 *     t[k]          t[W(3, k)]
 *     f(a, b)       f(W(4, a, b))
 *     t.name = v    W(5, t).name = v */
#ifndef TABULA_FRONT_SITES_H
#define TABULA_FRONT_SITES_H

#include "base/base.h"

typedef enum { TB_TOKEN_WORD, TB_TOKEN_NUMBER, TB_TOKEN_STRING, TB_TOKEN_SYMBOL, TB_TOKEN_END } TbTokenKind;

typedef struct {
    TbTokenKind kind;
    const char *text;
    size_t offset; /* in the source */
    int line;
} TbToken;
typedef TB_LIST(TbToken) TbTokens;

/* tokens.c. The source is valid Lua, and the last token is a TB_TOKEN_END. */
TbTokens tb_lua_tokens(const char *source);

typedef enum { TB_SITE_EQUAL, TB_SITE_UNEQUAL, TB_SITE_TEST, TB_SITE_KEY, TB_SITE_CALL, TB_SITE_TARGET } TbSiteKind;

/* What an expression is, outermost. A name may be followed by fields, as in `r.terminated`. */
typedef enum { TB_FORM_NAME, TB_FORM_CALL, TB_FORM_OPERATION, TB_FORM_LITERAL } TbForm;

typedef struct {
    TbSiteKind kind;
    const char *text; /* what is compared, tested, a key or assigned into; or the name that is called */

    /* Of a test. It is `optional` if it reads as asking whether a value was given. */
    TbForm form;
    bool optional;

    /* Of a call: the arguments that are written, with the object before a colon. */
    int written;
    bool method;

    const char *field; /* of a target, unless that has brackets */
} TbSite;
typedef TB_LIST(TbSite *) TbSites;

/* Gives a chunk that takes a module's name and W, and numbers each site by its place in `sites`. The source is valid
 * Lua. */
const char *tb_rewrite_spec(const char *source, TbTokens tokens, TbSites *sites);

#endif
