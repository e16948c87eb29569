/* However a user slips, a spec is planned or else is refused at a line. It never ends in a fault of the compiler.
 *
 * MUTANTS=FIRST-LAST chooses other seeds. */
#include "front/sites.h"
#include "verdict.h"

enum { USUAL_MUTANTS = 240, FULL_MUTANTS = 6000 };

static const char *const SPECS[] = {"tests/compiler/mutated_loop.lua", "tests/compiler/mutated_game.lua",
                                    "tests/compiler/mutated_tensors.lua"};

static const char *const WRONG_VALUES[] = {"nil",
                                           "true",
                                           "false",
                                           "0",
                                           "1",
                                           "2",
                                           "3",
                                           "(-1)",
                                           "0.5",
                                           "1e9",
                                           "2 ^ 24",
                                           "2 ^ 31",
                                           "65536",
                                           "1e300",
                                           "(0 / 0)",
                                           "math.huge",
                                           "'x'",
                                           "''",
                                           "{}",
                                           "{ {} }",
                                           "{ 0 }",
                                           "{ 2, 2 }",
                                           "{ x = 1 }",
                                           "{ 1, nil, 2 }",
                                           "tanh",
                                           "Linear",
                                           "Linear(2)",
                                           "progress",
                                           "arange(1)",
                                           "arange(4)",
                                           "randn",
                                           "function() end",
                                           "Var({})",
                                           "Counter()",
                                           "math.mininteger",
                                           "{ 4096, 4096 }",
                                           "function(x) return x end",
                                           "rollout()"};

typedef struct {
    uint64_t state;
} Dice;

static int roll(Dice *dice, int sides) {
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    return (int)(((bits ^ bits >> 27) * 0x94d049bb133111ebU >> 33) % (uint64_t)sides);
}

static bool is_one_of(const TbToken *token, const char *symbols) {
    return token->kind == TB_TOKEN_SYMBOL && !token->text[1] && strchr(symbols, *token->text);
}

/* Whether an argument, an item of a table or the value of an assignment begins here. */
static bool begins_value(const TbToken *token) {
    return is_one_of(token - 1, "({,=") && !is_one_of(token, ")}") && !is_one_of(token + 1, "=");
}

typedef struct {
    int first, end; /* in the text */
} Span;

/* One such value, up to its comma, its bracket or the end of its line. */
static Span any_value(Dice *dice, const char *text) {
    TbTokens tokens = tb_lua_tokens(text);
    const TbToken *first = NULL, *last = NULL;
    do first = &tokens.items[1 + roll(dice, tokens.count - 2)];
    while (!begins_value(first));
    size_t line_end = first->offset + strcspn(text + first->offset, "\n");
    int depth = 0;
    for (const TbToken *token = first; token->offset < line_end && (depth || !is_one_of(token, ",)}")); last = token++)
        depth += is_one_of(token, "({") - is_one_of(token, ")}");
    return (Span){(int)first->offset, (int)(last ? last->offset + strlen(last->text) : first->offset)};
}

/* A line that is a whole statement, with its line feed. */
static Span any_statement(Dice *dice, const char *text) {
    for (;;) {
        int first = roll(dice, (int)strlen(text));
        while (first && text[first - 1] != '\n') first--;
        const char *line = tb_format("%.*s", (int)strcspn(text + first, "\n"), text + first);
        int open = tb_test_count(line, "function") + tb_test_count(line, " do") - tb_test_count(line, "end");
        if (!open && *line != '-') return (Span){first, first + (int)strlen(line) + 1};
    }
}

static const char *part(const char *text, Span span) {
    return tb_format("%.*s", span.end - span.first, text + span.first);
}

static const char *replaced(const char *text, Span span, const char *instead) {
    return tb_format("%.*s%s%s", span.first, text, instead, text + span.end);
}

static const char *with_statement(Dice *dice, const char *text, const char *statement) {
    int at = any_statement(dice, text).first;
    return replaced(text, (Span){at, at}, statement);
}

static const char *mutated(Dice *dice, const char *text) {
    Span value = any_value(dice, text), statement = any_statement(dice, text);
    const char *wrong = WRONG_VALUES[roll(dice, TB_COUNT(WRONG_VALUES))], *other = part(text, any_value(dice, text));
    switch (roll(dice, 10)) {
    case 0:
    case 1:
    case 2: return replaced(text, value, wrong);
    case 3:
    case 4: return replaced(text, value, other);
    case 5: return replaced(text, value, tb_format("(%s) + (%s)", part(text, value), other));
    case 6: return replaced(text, value, tb_format("%s, %s", part(text, value), roll(dice, 2) ? wrong : other));
    case 7: return with_statement(dice, text, part(text, statement));
    case 8: return with_statement(dice, replaced(text, statement, ""), part(text, statement));
    default: return replaced(text, statement, "");
    }
}

/* Only a missing global has no line. */
static bool is_sound(TbVerdict verdict) {
    bool is_placed = verdict.line > 0 || (verdict.line == 0 && strstr(verdict.message, "the spec must set"));
    return verdict.status == 0 || (verdict.status == 2 && is_placed);
}

static const char *changed_lines(const char *text, const char *original) {
    TbText changed = {0};
    char *rest = tb_format("%s", text);
    for (const char *line = NULL; (line = strsep(&rest, "\n"));)
        if (!strstr(original, tb_format("%s\n", line))) tb_print(&changed, "    %s\n", line);
    return changed.size ? tb_string(&changed) : text;
}

static void try_mutants(int first, int last) {
    int unsound = 0, planned = 0;
    for (int seed = first; seed <= last; seed++) {
        Dice dice = {(uint64_t)seed << 32};
        const char *original = tb_test_read(SPECS[seed % TB_COUNT(SPECS)]), *text = mutated(&dice, original);
        if (!roll(&dice, 4)) text = mutated(&dice, text);
        TbVerdict verdict = tb_test_verdict(text, "", true);
        planned += verdict.status == 0;
        if (is_sound(verdict)) continue;
        print_error("mutant %d has status %d: %s\n%s", seed, verdict.status, verdict.message,
                    changed_lines(text, original));
        unsound++;
    }
    assert_int_equal(unsound, 0);
    assert_in_range(planned, (last - first) / 20, (last - first) / 2 + 1);
}

static void the_specs_are_sound_as_they_are(void **state) {
    (void)state;
    for (int i = 0; i < TB_COUNT(SPECS); i++)
        assert_string_equal(tb_test_verdict(tb_test_read(SPECS[i]), "", true).message, "");
}

static void a_mutant_is_planned_or_refused_at_a_line(void **state) {
    (void)state;
    char *rest = getenv("MUTANTS");
    int first = rest ? (int)strtol(rest, &rest, 10) : 1;
    try_mutants(first, rest ? (int)-strtol(rest, NULL, 10) : USUAL_MUTANTS);
}

static void so_are_many_more(void **state) {
    (void)state;
    tb_test_need_full();
    try_mutants(USUAL_MUTANTS + 1, FULL_MUTANTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_specs_are_sound_as_they_are),
                                       cmocka_unit_test(a_mutant_is_planned_or_refused_at_a_line),
                                       cmocka_unit_test(so_are_many_more)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
