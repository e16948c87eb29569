/* For `tabula check`: finds calls of env_agent_step that would race if a GPU made them at once. A pass must come to the
 * same bytes with the agents in order, in reverse, and each alone with the state that the pass began from. */
#ifndef TABULA_ENV_RACES_H
#define TABULA_ENV_RACES_H

#include <tabula/status.h>

/* A HOST_ONLY environment cannot be copied, and its agents are always called in order. */
#ifdef TB_ENV_HOST_ONLY
enum { TB_ENV_MAY_RACE = 0 };
#else
enum { TB_ENV_MAY_RACE = TB_ENV_PASSES > 0 && TB_ENV_AGENTS > 1 };
#endif

/* All that a pass can write. */
typedef struct {
    tb_user_Env env;
    float rewards[TB_ENV_AGENTS];
} TbPassState;

typedef struct {
    TbPassState before, alone, merged, in_order, reversed;
} TbPassTrial;

/* The first place from `at` on where they differ, or their size. */
static size_t tb_next_difference(const TbPassState *a, const TbPassState *b, size_t at) {
    enum { LEAP = 256 };
    const char *these = (const char *)a, *those = (const char *)b;
    while (at + LEAP <= sizeof *a && __builtin_memcmp(these + at, those + at, LEAP) == 0) at += LEAP;
    while (at < sizeof *a && these[at] == those[at]) at++;
    return at;
}

/* Moves what a call changed in `alone` over to `merged`. */
static void tb_merge_changes(TbPassTrial *trial) {
    for (size_t at = 0; (at = tb_next_difference(&trial->before, &trial->alone, at)) < sizeof(TbPassState); at++) {
        ((char *)&trial->merged)[at] = ((char *)&trial->alone)[at];
        ((char *)&trial->alone)[at] = ((char *)&trial->before)[at];
    }
}

/* It leaves the pass's result in `before`. */
static TbStatus tb_try_pass(TbPassTrial *trial, int pass, const Action *chosen, const Rng *rng, TbError *error) {
    TbPassState *const copies[] = {&trial->alone, &trial->merged, &trial->in_order, &trial->reversed};
    for (int i = 0; i < 4; i++) __builtin_memcpy(copies[i], &trial->before, sizeof(TbPassState));
    for (int agent = 0; agent < TB_ENV_AGENTS; agent++) {
        tb_env_step_agent(&trial->in_order.env, agent, pass, chosen, trial->in_order.rewards, rng);
        tb_env_step_agent(&trial->reversed.env, TB_ENV_AGENTS - 1 - agent, pass, chosen, trial->reversed.rewards, rng);
        tb_env_step_agent(&trial->alone.env, agent, pass, chosen, trial->alone.rewards, rng);
        tb_merge_changes(trial);
    }
    __builtin_memcpy(&trial->before, &trial->in_order, sizeof(TbPassState));
    size_t at = tb_next_difference(&trial->merged, &trial->in_order, 0);
    if (at == sizeof(TbPassState)) at = tb_next_difference(&trial->merged, &trial->reversed, 0);
    if (at == sizeof(TbPassState)) return TB_OK;
    if (at < sizeof(tb_user_Env))
        tb_error_set(error, "byte %zu of Env", at);
    else
        tb_error_set(error, "agent %zu's reward", (at - offsetof(TbPassState, rewards)) / sizeof(float));
    return TB_ERROR(error, TB_CHECK_FAILED,
                    "in pass %d of env_agent_step, %s depends on what another agent's call wrote", pass,
                    error->message);
}

/* It plays the passes of one step on copies. */
static TbStatus tb_seek_races(const tb_user_Env *env, const Action *chosen, const Rng *rng, TbError *error) {
    if (!TB_ENV_MAY_RACE) return TB_OK;
    TbPassTrial *trial = __builtin_aligned_alloc(_Alignof(TbPassTrial), sizeof *trial);
    if (!trial) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the environments");
    __builtin_memset(&trial->before, 0, sizeof trial->before);
    __builtin_memcpy(&trial->before.env, env, sizeof *env);
    TbStatus status = TB_OK;
    for (int pass = 0; pass != TB_ENV_PASSES && status == TB_OK; pass++)
        status = tb_try_pass(trial, pass, chosen, rng, error);
    __builtin_free(trial);
    return status;
}

#endif
