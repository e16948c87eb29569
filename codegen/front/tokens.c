/* Cuts Lua's text into tokens, by section 3.1 of its manual. */
#include <ctype.h>
#include <string.h>

#include "sites.h"

/* Past the closing bracket of a long string such as [==[...]==], or NULL if none begins at `at`. */
static const char *long_string_end(const char *at) {
    int level = *at == '[' ? (int)strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[') return NULL;
    return strstr(at + level + 2, tb_format("]%.*s]", level, at + 1)) + level + 2;
}

static const char *skip_blanks(const char *at) {
    while (strncmp(at += strspn(at, " \t\n\r\f\v"), "--", 2) == 0) {
        const char *end = long_string_end(at + 2);
        at = end ? end : at + strcspn(at, "\r\n");
    }
    return at;
}

static const char *string_end(const char *at) {
    char quote = *at++;
    while (*at != quote) at += *at == '\\' ? 2 : 1;
    return at + 1;
}

static const char *number_end(const char *at) {
    int exponent = at[0] == '0' && tolower(at[1]) == 'x' ? 'p' : 'e';
    for (at++; isalnum(*at) || *at == '.' || ((*at == '+' || *at == '-') && tolower(at[-1]) == exponent);) at++;
    return at;
}

static const char *word_end(const char *at) {
    while (isalnum((unsigned char)*at) || *at == '_') at++;
    return at;
}

static const char *symbol_end(const char *at) {
    static const char *const longer[] = {"...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"};
    for (int i = 0; i < TB_COUNT(longer); i++)
        if (strncmp(at, longer[i], strlen(longer[i])) == 0) return at + strlen(longer[i]);
    return at + 1;
}

static TbTokenKind scan(const char *at, const char **end) {
    *end = *at == '"' || *at == '\'' ? string_end(at) : long_string_end(at);
    if (*end) return TB_TOKEN_STRING;
    bool is_number = isdigit(at[*at == '.']), is_word = word_end(at) > at;
    *end = is_number ? number_end(at) : is_word ? word_end(at) : symbol_end(at);
    return is_number ? TB_TOKEN_NUMBER : is_word ? TB_TOKEN_WORD : TB_TOKEN_SYMBOL;
}

TbTokens tb_lua_tokens(const char *source) {
    TbTokens tokens = {0};
    int line = 1;
    for (const char *at = skip_blanks(source), *end = NULL, *counted = source; *at; at = skip_blanks(end)) {
        for (; counted < at; counted++) line += *counted == '\n' || (*counted == '\r' && counted[1] != '\n');
        TbTokenKind kind = scan(at, &end);
        TB_PUSH(tokens, (TbToken){kind, tb_format("%.*s", (int)(end - at), at), (size_t)(at - source), line});
    }
    TB_PUSH(tokens, (TbToken){TB_TOKEN_END, "", strlen(source), line});
    return tokens;
}
