/* Finds a spec's sites by Lua's grammar, in section 9 of its manual, and rewrites the text around them. Lua has already
 * compiled that text, so nothing here looks for errors, and nesting is as shallow as Lua demands. */
#include "sites.h"

#include <string.h>

/* No variable's name goes through an upvalue that begins with an underscore. */
#define WATCH "_tabula_site"

enum { UNARY_POWER = 12, MOST_SHOWN = 60 };

/* The tokens from `first` to before `end`. */
typedef struct {
    int first, end;
} Span;

typedef struct {
    Span span;
    TbForm form;
    TbSite *site; /* once it is tested */
} Operand;
typedef TB_LIST(Operand) Operands;

typedef struct {
    Span span;
    Operands results; /* those that may be its value, and that nothing has tested yet */
    Operands tested;  /* by its own `and`, `or` and `not` */
    bool is_and;
} Expression;

typedef struct {
    const char *before, *instead, *after;
} Edit;

typedef struct {
    TbTokens tokens;
    Edit *edits; /* by token */
    int at;
    TbSites *sites;
    TB_LIST(const char *) parameters; /* of the functions around `at` */
} Parser;

static Expression expression(Parser *parser, int power);
static void block(Parser *parser);

/* Tokens */

static const char *text_at(const Parser *parser, int position) { return parser->tokens.items[position].text; }
static TbTokenKind next_kind(const Parser *parser) { return parser->tokens.items[parser->at].kind; }

/* `words` has spaces between. */
static bool is_among(const char *text, const char *words) {
    size_t length = strlen(text);
    for (const char *word = words; *word; word += strcspn(word, " "), word += *word == ' ')
        if (strcspn(word, " ") == length && strncmp(word, text, length) == 0) return true;
    return false;
}

static bool sees(const Parser *parser, const char *words) { return is_among(text_at(parser, parser->at), words); }

static bool takes(Parser *parser, const char *words) {
    bool seen = sees(parser, words);
    parser->at += seen;
    return seen;
}

static size_t end_of(const TbToken *token) { return token->offset + strlen(token->text); }

/* As it is written, but on one line, and cut if it is long. */
static const char *quote(const Parser *parser, Span span) {
    TbText text = {0};
    const TbToken *first = &parser->tokens.items[span.first], *token = first, *end = first + (span.end - span.first);
    for (; token < end && text.size < MOST_SHOWN; token++)
        tb_print(&text, "%s%.*s", token > first && token->offset > end_of(token - 1) ? " " : "",
                 (int)strcspn(token->text, "\r\n"), token->text);
    return tb_format("%s%s", tb_string(&text), token < end ? " ..." : "");
}

/* Sites */

static const char *or_empty(const char *text) { return text ? text : ""; }

/* An outer site is found after those inside it. */
static void surround(Parser *parser, Span span, const char *before, const char *after) {
    Edit *first = &parser->edits[span.first], *last = &parser->edits[span.end - 1];
    first->before = tb_format("%s%s", before, or_empty(first->before));
    last->after = tb_format("%s%s", or_empty(last->after), after);
}

static TbSite *watch(Parser *parser, Span span, TbSiteKind kind) {
    TbSite *site = TB_NEW(TbSite, 1);
    *site = (TbSite){.kind = kind, .text = quote(parser, span)};
    if (span.first < span.end)
        surround(parser, span, tb_format(" " WATCH "(%d, ", parser->sites->count), ")");
    else
        parser->edits[span.first - 1].after = tb_format(WATCH "(%d)", parser->sites->count);
    TB_PUSH(*parser->sites, site);
    return site;
}

static void test(Parser *parser, Expression *tested) {
    TB_EACH(result, tested->results) {
        if (result.form == TB_FORM_LITERAL) continue;
        result.site = watch(parser, result.span, TB_SITE_TEST);
        result.site->form = result.form;
        TB_PUSH(tested->tested, result);
    }
    tested->results = (Operands){0};
}

static bool repeats_at(const Parser *parser, Span span, int position) {
    for (int i = span.first; i < span.end; i++)
        if (strcmp(text_at(parser, i), text_at(parser, position + i - span.first)) != 0) return false;
    return !is_among(text_at(parser, position - 1), ". :");
}

/* The tests decide whether the tokens from `first` to here run. A name that those use is tested for being there. */
static void guard(const Parser *parser, Operands tested, int first) {
    TB_EACH(operand, tested)
        for (int position = first; operand.form == TB_FORM_NAME && position < parser->at; position++)
            operand.site->optional |= repeats_at(parser, operand.span, position);
}

static bool is_parameter(const Parser *parser, Span span) {
    TB_EACH(name, parser->parameters)
        if (span.end == span.first + 1 && strcmp(name, text_at(parser, span.first)) == 0) return true;
    return false;
}

/* Expressions */

static Expression plain(const Parser *parser, int first, TbForm form) {
    Expression made = {.span = {first, parser->at}};
    TB_PUSH(made.results, (Operand){made.span, form, NULL});
    return made;
}

static int expression_list(Parser *parser) {
    int count = 0;
    do {
        expression(parser, 0);
        count++;
    } while (takes(parser, ","));
    return count;
}

/* From after the opening bracket. */
static void key(Parser *parser) {
    Expression inside = expression(parser, 0);
    if (inside.results.count != 1 || inside.results.items[0].form != TB_FORM_LITERAL)
        watch(parser, inside.span, TB_SITE_KEY);
    parser->at++;
}

static void constructor(Parser *parser) {
    for (parser->at++; !takes(parser, "}"); takes(parser, ", ;")) {
        if (takes(parser, "["))
            key(parser);
        else if (strcmp(text_at(parser, parser->at + 1), "=") == 0)
            parser->at++;
        takes(parser, "=");
        expression(parser, 0);
    }
}

/* From after `function`. */
static void function(Parser *parser) {
    int outer = parser->parameters.count;
    while (!takes(parser, "(")) parser->at++;
    while (!takes(parser, ")")) TB_PUSH(parser->parameters, text_at(parser, parser->at++));
    block(parser);
    parser->at++;
    parser->parameters.count = outer;
}

static void arguments(Parser *parser, bool method) {
    bool named = parser->tokens.items[parser->at - 1].kind == TB_TOKEN_WORD;
    const char *name = named ? text_at(parser, parser->at - 1) : "this function";
    bool listed = takes(parser, "(");
    int first = parser->at, written = listed ? 0 : 1;
    if (listed && !sees(parser, ")")) written = expression_list(parser);
    if (!listed && sees(parser, "{"))
        constructor(parser);
    else if (!listed)
        parser->at++;
    Span span = {first, parser->at};
    TbSite *site = watch(parser, span, TB_SITE_CALL);
    *site = (TbSite){.kind = TB_SITE_CALL, .text = name, .written = written + method, .method = method};
    if (listed) parser->at++;
    if (!listed) surround(parser, span, "(", ")");
}

/* A name or a parenthesis, with any fields and calls. `last` becomes where the last of those begins, if there is one.
 */
static Expression suffixed(Parser *parser, int *last) {
    int first = parser->at++;
    Expression whole = plain(parser, first, TB_FORM_NAME);
    if (strcmp(text_at(parser, first), "(") == 0) {
        whole = expression(parser, 0);
        whole.span = (Span){first, ++parser->at};
    }
    while (sees(parser, ". [ : ( {") || next_kind(parser) == TB_TOKEN_STRING) {
        bool is_field = sees(parser, ". ["), method = sees(parser, ":");
        *last = parser->at;
        if (takes(parser, ". :"))
            parser->at++;
        else if (takes(parser, "["))
            key(parser);
        if (!is_field) arguments(parser, method);
        whole = plain(parser, first, is_field ? TB_FORM_NAME : TB_FORM_CALL);
    }
    return whole;
}

static Expression operand(Parser *parser) {
    int first = parser->at, last = 0;
    if (takes(parser, "not")) {
        Expression inner = expression(parser, UNARY_POWER), whole = plain(parser, first, TB_FORM_LITERAL);
        test(parser, &inner);
        whole.tested = inner.tested;
        return whole;
    }
    if (takes(parser, "- # ~")) {
        expression(parser, UNARY_POWER);
        return plain(parser, first, TB_FORM_OPERATION);
    }
    if (takes(parser, "...")) return plain(parser, first, TB_FORM_NAME);
    if (takes(parser, "function"))
        function(parser);
    else if (sees(parser, "{"))
        constructor(parser);
    else if (sees(parser, "(") || (next_kind(parser) == TB_TOKEN_WORD && !sees(parser, "nil true false")))
        return suffixed(parser, &last);
    else
        parser->at++;
    return plain(parser, first, TB_FORM_LITERAL);
}

/* In `a and b or c`, b is a result and no test. In `a or b`, b reads as a default if it is a literal, or if a alone is
 * a parameter. */
static Expression logical(Parser *parser, Expression left, bool is_and, Expression right) {
    int earlier = left.tested.count;
    if (is_and || !left.is_and) test(parser, &left);
    if (is_and) guard(parser, left.tested, right.span.first);
    bool literal = right.results.count == 1 && right.results.items[0].form == TB_FORM_LITERAL && !right.tested.count;
    for (int i = earlier; !is_and && i < left.tested.count; i++) {
        Operand given = left.tested.items[i];
        given.site->optional = literal || (is_parameter(parser, given.span) && !is_parameter(parser, right.span));
    }
    TB_EACH(result, right.results) TB_PUSH(left.results, result);
    TB_EACH(tested, right.tested) TB_PUSH(left.tested, tested);
    left.span.end = parser->at;
    left.is_and = is_and || right.is_and;
    return left;
}

/* How tightly the next token binds as a binary operator: 0 if it is none. */
static int binding(const Parser *parser) {
    static const char *const levels[] = {"", "or", "and", "< > <= >= == ~=", "|", "~", "&", "<< >>",
                                         "", "..", "+ -", "* / // %",        "",  "^"};
    for (int level = 1; level < TB_COUNT(levels); level++)
        if (sees(parser, levels[level])) return level;
    return 0;
}

/* As far as its operators bind more tightly than `power`. Grouping `..` and `^` from the left moves no site. */
static Expression expression(Parser *parser, int power) {
    Expression left = operand(parser);
    for (int level = 0; (level = binding(parser)) > power;) {
        int position = parser->at++;
        const char *symbol = text_at(parser, position);
        Expression right = expression(parser, level);
        if (is_among(symbol, "and or")) {
            left = logical(parser, left, strcmp(symbol, "and") == 0, right);
            continue;
        }
        bool compares = is_among(symbol, "== ~=");
        left = plain(parser, left.span.first, compares ? TB_FORM_LITERAL : TB_FORM_OPERATION);
        if (!compares) continue;
        watch(parser, left.span, *symbol == '=' ? TB_SITE_EQUAL : TB_SITE_UNEQUAL);
        parser->edits[position].instead = ",";
    }
    return left;
}

/* Statements */

static Operands condition(Parser *parser) {
    Expression whole = expression(parser, 0);
    test(parser, &whole);
    return whole.tested;
}

static bool ends_block(const Parser *parser) {
    return next_kind(parser) == TB_TOKEN_END || sees(parser, "end else elseif until");
}

/* From after `if`. One that begins `if not x then return` decides whether the rest of its block runs, so it reads that
 * too. */
static void branches(Parser *parser) {
    bool negated = sees(parser, "not");
    Operands tested = condition(parser);
    int first = ++parser->at;
    bool leaves = negated && sees(parser, "return");
    block(parser);
    if (takes(parser, "elseif")) {
        branches(parser);
    } else {
        if (takes(parser, "else")) block(parser);
        parser->at++;
    }
    if (leaves) block(parser);
    guard(parser, tested, first);
}

static void call_or_assignment(Parser *parser) {
    do {
        int last = 0, first = suffixed(parser, &last).span.first;
        if (!last || !sees(parser, ", =")) continue;
        TbSite *site = watch(parser, (Span){first, last}, TB_SITE_TARGET);
        site->field = *text_at(parser, last) == '.' ? text_at(parser, last + 1) : NULL;
    } while (takes(parser, ","));
    if (takes(parser, "=")) expression_list(parser);
}

static void local_names(Parser *parser) {
    do {
        parser->at++;
        if (takes(parser, "<")) parser->at += 2;
    } while (takes(parser, ","));
    if (takes(parser, "=")) expression_list(parser);
}

static void statement(Parser *parser) {
    if (takes(parser, "if")) {
        branches(parser);
    } else if (takes(parser, "while")) {
        condition(parser);
    } else if (takes(parser, "for")) {
        while (!takes(parser, "= in")) parser->at++;
        expression_list(parser);
    } else if (takes(parser, "do")) { /* also the body of a loop */
        block(parser);
        parser->at++;
    } else if (takes(parser, "repeat")) {
        block(parser);
        parser->at++;
        condition(parser);
    } else if (takes(parser, "function")) {
        function(parser);
    } else if (takes(parser, "local")) {
        if (!sees(parser, "function")) local_names(parser);
    } else if (takes(parser, "return")) {
        if (!ends_block(parser) && !sees(parser, ";")) expression_list(parser);
    } else if (takes(parser, "goto ::")) {
        parser->at++;
        if (strcmp(text_at(parser, parser->at - 2), "::") == 0) parser->at++;
    } else if (!takes(parser, "; break")) {
        call_or_assignment(parser);
    }
}

static void block(Parser *parser) {
    while (!ends_block(parser)) statement(parser);
}

const char *tb_rewrite_spec(const char *source, TbTokens tokens, TbSites *sites) {
    Parser parser = {.tokens = tokens, .sites = sites};
    parser.edits = TB_NEW(Edit, parser.tokens.count);
    block(&parser);
    TbText text = {0};
    tb_print(&text, "local _tabula_name, " WATCH " = ...;");
    size_t copied = 0;
    TB_EACH(token, parser.tokens) {
        Edit edit = parser.edits[token_at];
        tb_append(&text, source + copied, token.offset - copied);
        tb_print(&text, "%s%s%s", or_empty(edit.before), edit.instead ? edit.instead : token.text,
                 or_empty(edit.after));
        copied = end_of(&token);
    }
    return tb_string(&text);
}
