/* Finds what a preprocessed environment declares at file scope. It follows brackets rather than C's whole grammar, and
 * leaves it to the compiler to say whether the text is valid. */
#include <stdlib.h>

#include "parts.h"

static const char TYPE_WORDS[] = " void char short int long float double signed unsigned _Bool const volatile static "
                                 "extern inline typedef __typeof__ __typeof ";

static const char CPP_ONLY_WORDS[] =
    " and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl concept "
    "const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export friend mutable namespace "
    "new noexcept not not_eq nullptr operator or or_eq private protected public reinterpret_cast requires static_cast "
    "template this thread_local throw try typeid typename using virtual wchar_t xor xor_eq ";

static int nesting(const TbToken *token) {
    return tb_token_among(token, " ( [ { ") ? 1 : tb_token_among(token, " ) ] } ") ? -1 : 0;
}

const TbToken *tb_token_skip(const TbToken *token) {
    for (int depth = 0; token->kind != TB_TOKEN_END;) {
        depth += nesting(token++);
        if (depth <= 0) break;
    }
    return token;
}

/* Keeps the source's tokens, at their own lines, and the macros that are still defined at its end. What it includes
 * counts as being on the line that includes it. */
static void keep_source(TbEnvScan *scan, TbTokens all) {
    bool inside = false;
    int shift = 0, included_at = 0;
    for (TbToken *token = all.items; token->kind != TB_TOKEN_END;) {
        bool directive = token->starts_line && tb_token_is(token, "#");
        if (directive && token[1].kind == TB_TOKEN_NUMBER) {
            bool own = tb_token_is(token + 2, "\"" TB_SOURCE_NAME "\"");
            inside |= own;
            included_at = own ? 0 : included_at ? included_at : token->line + shift;
            shift = (int)strtol(token[1].text, NULL, 10) - (token->line + 1);
        } else if (inside && tb_token_starts(token, "define")) {
            TB_PUSH(scan->macros, token + 2);
        } else if (inside && tb_token_starts(token, "undef")) {
            int kept = 0;
            TB_EACH(macro, scan->macros)
                if (!tb_token_is(macro, token[2].text)) scan->macros.items[kept++] = macro;
            scan->macros.count = kept;
        } else if (tb_token_among(token, " __attribute__ _Alignas ") && tb_token_is(token + 1, "(")) {
            token += tb_token_skip(token + 1) - token;
            continue;
        }
        do {
            token->line = included_at ? included_at : token->line + shift;
            if (inside && !directive) TB_PUSH(scan->code, *token);
            token++;
        } while (directive && !token->starts_line);
    }
    TB_PUSH(scan->code, all.items[all.count - 1]);
}

/* Declares the tags and enumerators in `struct`, `union` or `enum` at `token`, and gives the token after it all. */
static const TbToken *scan_tagged(TbEnvScan *scan, const TbToken *token) {
    const TbToken *tag = token[1].kind == TB_TOKEN_NAME ? token + 1 : NULL, *body = token + (tag ? 2 : 1);
    if (!tb_token_is(body, "{")) return body;
    const TbToken *end = tb_token_skip(body);
    bool is_enum = tb_token_is(token, "enum");
    if (tag) TB_PUSH(scan->names, (TbEnvName){.token = tag, .is_type = true, .from = token, .end = end});
    for (const TbToken *inner = body + 1; inner < end;) {
        if (is_enum && inner->kind == TB_TOKEN_NAME && tb_token_among(inner - 1, " { , "))
            TB_PUSH(scan->names, (TbEnvName){.token = inner});
        inner = tb_token_among(inner, " struct union enum ") ? scan_tagged(scan, inner) : tb_token_skip(inner);
    }
    return end;
}

static bool is_declarator(const TbToken *token) {
    if (token->kind != TB_TOKEN_NAME || tb_token_among(token, TYPE_WORDS)) return false;
    return tb_token_is(token + 1, "(") ? !tb_token_is(token + 2, "*") : tb_token_among(token + 1, " [ ; , = ) ");
}

/* Reads one declaration or function, and gives the token after it. */
static const TbToken *scan_declaration(TbEnvScan *scan, const TbToken *token) {
    TbEnvName name = {.from = token};
    while (token->kind != TB_TOKEN_END && !tb_token_among(token, " ; { ")) {
        if (tb_token_among(token, " struct union enum ")) {
            token = scan_tagged(scan, token);
        } else if (tb_token_among(token, " _Static_assert __typeof__ __typeof ")) {
            token = tb_token_skip(token + 1);
        } else if (tb_token_is(token, "=")) {
            while (token->kind != TB_TOKEN_END && !tb_token_among(token, " , ; ")) token = tb_token_skip(token);
        } else if (tb_token_is(token, ",")) {
            name.token = NULL;
            name.is_pointer = false;
            token++;
        } else if (name.token) {
            token = tb_token_skip(token); /* parameters and array sizes */
        } else {
            name.is_type |= tb_token_is(token, "typedef");
            name.is_pointer |= tb_token_is(token, "*");
            if (is_declarator(token)) {
                name.token = token;
                name.end = name.end ? name.end : token;
                TB_PUSH(scan->names, name);
            }
            token++;
        }
    }
    return tb_token_skip(token);
}

TbEnvScan tb_env_scan(const char *preprocessed) {
    TbEnvScan scan = {0};
    keep_source(&scan, tb_tokens_split(preprocessed, NULL));
    for (const TbToken *token = scan.code.items; token->kind != TB_TOKEN_END;) token = scan_declaration(&scan, token);
    return scan;
}

static int find_pointer_member(TbEnvScan *scan, const TbEnvName *type) {
    int depth = 0;
    for (const TbToken *token = type->from; token < type->end;) {
        if (tb_token_is(token, "enum")) {
            token += token[1].kind == TB_TOKEN_NAME ? 2 : 1;
            if (tb_token_is(token, "{")) token = tb_token_skip(token);
        } else if (tb_token_among(token, " : _Static_assert ")) {
            while (token < type->end && !tb_token_among(token, " , ; ")) token = tb_token_skip(token);
        } else if (depth > 0 && tb_token_is(token, "*")) {
            return token->line;
        } else {
            /* A member may have a type's name, but then no other name follows it. */
            bool names_type = token->kind == TB_TOKEN_NAME && token[1].kind == TB_TOKEN_NAME;
            int line = names_type ? tb_env_find_pointer(scan, token->text) : 0;
            if (line) return line;
            depth += tb_token_is(token, "{") - tb_token_is(token, "}");
            token = tb_token_is(token, "[") ? tb_token_skip(token) : token + 1;
        }
    }
    return 0;
}

int tb_env_find_pointer(TbEnvScan *scan, const char *type) {
    for (int i = 0; i < scan->names.count; i++) {
        TbEnvName *name = &scan->names.items[i];
        if (!name->is_type || name->visited || !tb_token_is(name->token, type)) continue;
        name->visited = true;
        int line = name->is_pointer ? name->token->line : find_pointer_member(scan, name);
        if (line) return line;
    }
    return 0;
}

bool tb_token_is_cpp_keyword(const TbToken *token) { return tb_token_among(token, CPP_ONLY_WORDS); }

static const char *describe_c_only(const TbToken *token) {
    if (tb_token_is_cpp_keyword(token)) return tb_format("'%s' is a keyword there; choose another name", token->text);
    if (tb_token_among(token, " _Generic _Complex _Atomic ")) return tb_format("it has no %s", token->text);
    if (tb_token_among(token, " { , ") && tb_token_is(token + 1, "["))
        return "it has no array designators, as in {[2] = 1}; list the elements in order";
    bool before_value = token->kind == TB_TOKEN_SIGN ? !tb_token_is(token, ")") : tb_token_is(token, "return");
    if (before_value && tb_token_is(token + 1, "(") && tb_token_is(tb_token_skip(token + 1), "{"))
        return "it has no compound literals, as in (Point){1, 2}; declare a variable";
    return NULL;
}

const char *tb_env_find_c_only(const TbEnvScan *scan, int *line) {
    for (const TbToken *token = scan->code.items; token->kind != TB_TOKEN_END; token++) {
        int blamed = token[token->kind == TB_TOKEN_SIGN].line;
        const char *description = blamed >= *line ? describe_c_only(token) : NULL;
        if (description) {
            *line = blamed;
            return description;
        }
    }
    return NULL;
}
