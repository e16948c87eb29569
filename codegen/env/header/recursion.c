/* Finds a function that calls itself, among those that kernels reach. A GPU thread's stack is sized before a launch,
 * for every thread that the card can hold, and no size is right for a depth that only the run knows. */
#include "parts.h"

static const char KERNEL_HOOKS[] =
    " env_reset env_observe env_step env_agent_step env_metrics env_mask env_acts env_agent_outcome ";

/* A function, or a table that may hold pointers to some. */
typedef struct {
    const TbToken *name, *end;
    bool is_function;
    enum { UNSEEN, OPEN, CLOSED } state;
} Definition;

typedef TB_LIST(Definition) Definitions;

static Definitions definitions_in(const TbEnvScan *scan) {
    Definitions definitions = {0};
    TB_EACH(name, scan->names) {
        if (name.is_type || !name.from) continue;
        const TbToken *body = name.token;
        while (body->kind != TB_TOKEN_END && !tb_token_among(body, " { = ; , ")) body = tb_token_skip(body);
        bool is_function = tb_token_is(body, "{");
        if (!is_function && !tb_token_is(body, "=")) continue;
        const TbToken *end = tb_token_skip(body);
        while (!is_function && end->kind != TB_TOKEN_END && !tb_token_among(end, " , ; ")) end = tb_token_skip(end);
        TB_PUSH(definitions, (Definition){name.token, end, is_function, UNSEEN});
    }
    return definitions;
}

static bool is_member(const TbToken *token) {
    return tb_token_is(token - 1, ".") || (tb_token_is(token - 1, ">") && tb_token_is(token - 2, "-"));
}

/* Whether `user` has a parameter or a local of that name. A function cannot be assigned or indexed. */
static bool is_shadowed(const Definition *user, const Definition *used) {
    for (const TbToken *token = user->name + 1; token < user->end; token++) {
        if (!tb_token_is(token, used->name->text) || is_member(token)) continue;
        if (token[-1].kind == TB_TOKEN_NAME && !tb_token_among(token - 1, " return else do case sizeof ")) return true;
        if (tb_token_is(token + 1, "=") && !tb_token_is(token + 2, "=")) return true;
        if (used->is_function && (tb_token_is(token + 1, "[") || tb_token_is(token - 1, "*"))) return true;
    }
    return false;
}

/* Taking a function's address counts as calling it. */
static Definition *used_at(Definitions definitions, const Definition *user, const TbToken *token) {
    if (token->kind != TB_TOKEN_NAME || is_member(token)) return NULL;
    for (Definition *used = definitions.items; used < definitions.items + definitions.count; used++)
        if (tb_token_is(token, used->name->text))
            return tb_token_is(token + 1, "(") || !is_shadowed(user, used) ? used : NULL;
    return NULL;
}

static TbEnvRecursion visit(Definitions definitions, Definition *user) {
    user->state = OPEN;
    for (const TbToken *token = user->name + 1; token < user->end; token++) {
        Definition *used = used_at(definitions, user, token);
        if (!used || used->state == CLOSED) continue;
        if (used->state == OPEN)
            return (TbEnvRecursion){token->line,
                                    tb_format("%s calls itself%s", used->name->text,
                                              used == user ? "" : tb_format(" through %s", user->name->text))};
        TbEnvRecursion found = visit(definitions, used);
        if (found.circle) return found;
    }
    user->state = CLOSED;
    return (TbEnvRecursion){0};
}

TbEnvRecursion tb_env_find_recursion(const TbEnvScan *scan) {
    Definitions definitions = definitions_in(scan);
    TbEnvRecursion found = {0};
    for (Definition *hook = definitions.items; !found.circle && hook < definitions.items + definitions.count; hook++)
        if (hook->state == UNSEEN && tb_token_among(hook->name, KERNEL_HOOKS)) found = visit(definitions, hook);
    return found;
}
