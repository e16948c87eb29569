/* PTX's tokens, numbers, types and scoped names. */
#include "parser.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void sim_reject(Parser *parser, int code, const char *format, ...) {
    LoadError *error = parser->error;
    int used = snprintf(error->message, sizeof error->message, "PTX line %u: ", parser->token.line);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message + used, sizeof error->message - (size_t)used, format, arguments);
    va_end(arguments);
    error->code = code;
    longjmp(parser->escape, 1);
}

void sim_unexpected(Parser *parser, const char *wanted) {
    sim_reject(parser, LOAD_BAD_PTX, "expected %s, found `%.*s`", wanted, (int)parser->token.length,
               parser->token.text);
}

static const char *skip_space(const char *text, uint32_t *line) {
    for (;;) {
        const char *end = text + (isspace((unsigned char)*text) != 0);
        if (text[0] == '/' && text[1] == '/') end = strchrnul(text, '\n');
        if (text[0] == '/' && text[1] == '*') {
            const char *close = strstr(text + 2, "*/");
            end = close ? close + 2 : strchr(text, '\0');
        }
        if (end == text) return text;
        for (; text < end; text++) *line += *text == '\n';
    }
}

static bool is_name_part(char letter) { return isalnum((unsigned char)letter) || letter == '_' || letter == '$'; }

/* A directive ends at the next dot, while an opcode, a number or a special register runs on through them. */
static const char *token_end(const char *text) {
    const char *end = text + 1;
    if (*text == '"') {
        end = strchrnul(end, '"');
        return *end ? end + 1 : end;
    }
    if (!is_name_part(*text) && *text != '%' && *text != '.') return end;
    bool decimal = isdigit((unsigned char)text[0]) && !(text[0] == '0' && isalpha((unsigned char)text[1]));
    for (;;) {
        bool exponent_sign = decimal && (*end == '-' || *end == '+') && tolower((unsigned char)end[-1]) == 'e';
        if (is_name_part(*end) || (*end == '.' && *text != '.') || exponent_sign)
            end++;
        else if (end[0] == ':' && end[1] == ':')
            end += 2;
        else
            return end;
    }
}

Token sim_next(Parser *parser) {
    Token current = parser->token;
    const char *text = skip_space(current.text + current.length, &parser->token.line);
    parser->token.text = text;
    parser->token.length = *text ? (uint32_t)(token_end(text) - text) : 0;
    return current;
}

bool sim_is(Token token, const char *text) {
    return token.text[0] == text[0] && strlen(text) == token.length && memcmp(token.text, text, token.length) == 0;
}

bool sim_accept(Parser *parser, const char *text) {
    if (!sim_is(parser->token, text)) return false;
    sim_next(parser);
    return true;
}

void sim_expect(Parser *parser, const char *text) {
    if (!sim_accept(parser, text)) sim_unexpected(parser, text);
}

bool sim_at_number(const Parser *parser) {
    return isdigit((unsigned char)parser->token.text[0]) || parser->token.text[0] == '-';
}

static uint64_t unsigned_integer(Parser *parser) {
    const char *text = parser->token.text;
    if (!isdigit((unsigned char)text[0])) sim_unexpected(parser, "a number");
    bool binary = text[0] == '0' && tolower((unsigned char)text[1]) == 'b';
    char *end;
    uint64_t value = binary ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
    if (end + (*end == 'U') != text + parser->token.length) sim_unexpected(parser, "an integer");
    sim_next(parser);
    return value;
}

uint64_t sim_integer(Parser *parser) {
    bool negative = sim_accept(parser, "-");
    uint64_t value = unsigned_integer(parser);
    return negative ? 0 - value : value;
}

uint64_t sim_literal(Parser *parser, const Type *type) {
    bool negative = sim_accept(parser, "-");
    Token token = parser->token;
    int prefix = token.text[0] == '0' ? tolower((unsigned char)token.text[1]) : 0;
    double real;
    if (prefix == 'f' || prefix == 'd') {
        uint64_t bits = strtoull(sim_next(parser).text + 2, NULL, 16);
        bool wide = prefix == 'd';
        if (type->kind != 'f' || wide == (type->size == 8)) return bits ^ (uint64_t)negative << (wide ? 63 : 31);
        real = wide ? double_of(bits) : float_of((uint32_t)bits);
    } else if (prefix != 'x' && (type->kind == 'f' || memchr(token.text, '.', token.length))) {
        real = strtod(sim_next(parser).text, NULL);
    } else {
        uint64_t value = unsigned_integer(parser);
        return type->kind == 'p' ? truth(value != 0) : negative ? 0 - value : value;
    }
    if (negative) real = -real;
    return type->size == 8 ? wide_bits_of(real) : bits_of((float)real);
}

const Type *sim_type(const char *name, size_t length) {
    static const Type types[] = {
        {"b32", 'b', 4},    {"u32", 'u', 4},  {"s32", 's', 4},   {"f32", 'f', 4},   {"b64", 'b', 8},   {"u64", 'u', 8},
        {"s64", 's', 8},    {"f64", 'f', 8},  {"pred", 'p', 4},  {"b16", 'b', 2},   {"u16", 'u', 2},   {"s16", 's', 2},
        {"b8", 'b', 1},     {"u8", 'u', 1},   {"s8", 's', 1},    {"f16", 'h', 2},   {"f16x2", 'h', 4}, {"bf16", 'h', 2},
        {"bf16x2", 'h', 4}, {"tf32", 'b', 4}, {"f32x2", 'b', 8}, {"u16x2", 'x', 4}, {"s16x2", 'x', 4},
    };
    for (size_t index = 0; index < COUNT_OF(types); index++)
        if (sim_is((Token){name, (uint32_t)length, 0}, types[index].name)) return &types[index];
    return NULL;
}

static uint32_t bucket_of(Token name, uint32_t scope) {
    uint32_t hash = scope * 2654435761U;
    for (uint32_t index = 0; index < name.length; index++) hash = (hash ^ (uint8_t)name.text[index]) * 16777619U;
    return (hash ^ hash >> 16) % BUCKETS;
}

Symbol *sim_declare(Parser *parser, Token name, SymbolKind kind) {
    uint32_t *bucket = &parser->buckets[bucket_of(name, parser->scope)];
    Symbol *symbol = PUSH(parser->symbols);
    *symbol = (Symbol){.name = name, .scope = parser->scope, .next = *bucket, .kind = kind};
    *bucket = parser->symbols.count;
    return symbol;
}

static const Symbol *look_in(const Parser *parser, Token name, uint32_t scope, bool range) {
    for (uint32_t link = parser->buckets[bucket_of(name, scope)]; link;) {
        const Symbol *symbol = &parser->symbols.items[link - 1];
        if (symbol->scope == scope && (symbol->range != 0) == range && symbol->name.length == name.length &&
            memcmp(symbol->name.text, name.text, name.length) == 0)
            return symbol;
        link = symbol->next;
    }
    return NULL;
}

/* `%r12` is either a name of its own or a member of `%r<n>`, in which case the range's symbol is returned. */
const Symbol *sim_look_up(const Parser *parser, Token name, uint32_t scope) {
    Token stem = name;
    while (stem.length && isdigit((unsigned char)stem.text[stem.length - 1])) stem.length--;
    for (;; scope = parser->scope_parents.items[scope]) {
        const Symbol *symbol = look_in(parser, name, scope, false);
        if (symbol) return symbol;
        symbol = stem.length < name.length ? look_in(parser, stem, scope, true) : NULL;
        if (symbol && strtoul(name.text + stem.length, NULL, 10) < symbol->range) return symbol;
        if (scope == 0) return NULL;
    }
}
