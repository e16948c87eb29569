/* The end of every "environment.h": the calls that the kernels make, as codegen/env/environment.h describes them.
 *
 * By here the user's names begin with tb_user_, and the compiler has defined the TB_ENV_ macros. */
#ifndef TABULA_ENV_CALLS_H
#define TABULA_ENV_CALLS_H

#include <tabula/env.h>

#ifndef TB_ENV_HOST_ONLY
static_assert(sizeof(tb_user_Env) == TB_ENV_BYTES, "sizeof(Env) differs between the host and the GPU");
#endif

#ifdef __CUDACC_RTC__
#define TB_ENV_CALL TB_INLINE
#else
#define TB_ENV_CALL static inline __attribute__((flatten, unused))
#endif

enum { TB_ENV_ACTION_COUNT = TB_ENV_HEAD_COUNT + TB_ENV_CONTINUOUS };

TB_ENV_CALL void tb_env_reset(void *env, Rng *rng) { tb_user_env_reset((tb_user_Env *)env, rng); }

TB_ENV_CALL void tb_env_observe(const void *env, int agent, float *obs, int stride) {
    TB_ENV_OBS_TYPE seen[TB_ENV_OBS_SIZE] = {0};
    tb_user_env_observe((const tb_user_Env *)env, agent, seen);
    /* Unrolled, a short observation goes straight from registers to `obs`. */
#if TB_ENV_OBS_SIZE <= 256 && defined(__CUDACC_RTC__)
#pragma unroll
#elif TB_ENV_OBS_SIZE <= 256
#pragma GCC unroll 256
#endif
    for (int i = 0; i < TB_ENV_OBS_SIZE; i++) obs[(int64_t)i * stride] = (float)seen[i];
}

TB_INLINE bool tb_env_acts(const void *env, int agent) {
#if TB_ENV_TURNS
    return tb_user_env_acts((const tb_user_Env *)env, agent);
#else
    (void)env, (void)agent;
    return true;
#endif
}

#if TB_ENV_MASKS
/* Fills `legal`, which arrives false. A head with no legal choice gets them all, which is a fault if the agent acts. */
TB_INLINE bool tb_env_legal(const void *env, int agent, bool acts, bool *legal) {
    const int sizes[TB_ENV_HEAD_COUNT] = TB_ENV_HEAD_SIZES;
    if (acts) tb_user_env_mask((const tb_user_Env *)env, agent, legal);
    bool playable = true;
    int first = 0;
    TB_UNROLLED
    for (int head = 0; head < TB_ENV_HEAD_COUNT; head++) {
        bool any = false;
        for (int i = first; i < first + sizes[head]; i++) any |= legal[i];
        if (!any)
            for (int i = first; i < first + sizes[head]; i++) legal[i] = true;
        playable &= any || !acts;
        first += sizes[head];
    }
    return playable;
}
#endif

TB_ENV_CALL bool tb_env_rules(const void *env, int agent, float *rules, int stride) {
    bool acts = tb_env_acts(env, agent), playable = true;
    rules[0] = acts ? 1.0f : 0.0f;
#if TB_ENV_MASKS
    bool legal[TB_ENV_RULE_COUNT - 1] = {false};
    playable = tb_env_legal(env, agent, acts, legal);
    for (int i = 0; i < TB_ENV_RULE_COUNT - 1; i++) rules[(int64_t)(1 + i) * stride] = legal[i] ? 0.0f : 1.0f;
#endif
    (void)stride;
    return playable;
}

/* Values are clamped as floats, in a way that makes NaN 0 on every target. */
TB_INLINE void tb_env_choose(Action *chosen, const float *action, int stride) {
#if TB_ENV_HEAD_COUNT > 0
    const int sizes[TB_ENV_HEAD_COUNT] = TB_ENV_HEAD_SIZES;
    TB_UNROLLED
    for (int head = 0; head < TB_ENV_HEAD_COUNT; head++) {
        float value = action[(int64_t)head * stride], last = (float)(sizes[head] - 1);
        chosen->discrete[head] = (int)(value > 0 ? (value < last ? value : last) : 0);
    }
#endif
#if TB_ENV_CONTINUOUS > 0
    TB_UNROLLED
    for (int i = 0; i < TB_ENV_CONTINUOUS; i++) {
        float value = action[(int64_t)(TB_ENV_HEAD_COUNT + i) * stride];
        chosen->continuous[i] = value > 1 ? 1.0f : value >= -1 ? value : value < -1 ? -1.0f : 0.0f;
    }
#endif
}

/* An agent's episode ends with the environment's or by itself, and a termination outranks a truncation. */
TB_INLINE Outcome tb_env_outcome(const void *env, int agent, Outcome whole) {
    Outcome own = RUNNING;
#if TB_ENV_RESPAWNS
    own = tb_user_env_agent_outcome((const tb_user_Env *)env, agent);
#endif
    (void)env, (void)agent;
    if ((whole != RUNNING && whole != TRUNCATED) || (own != RUNNING && own != TRUNCATED)) return TERMINATED;
    return whole == TRUNCATED || own == TRUNCATED ? TRUNCATED : RUNNING;
}

#if TB_ENV_LARGE
#define TB_EACH_AGENT(agent) TB_ROLLED for (int agent = 0; agent < TB_ENV_AGENTS; agent++)
#else
#define TB_EACH_AGENT(agent) TB_UNROLLED for (int agent = 0; agent < TB_ENV_AGENTS; agent++)
#endif

/* `rng` is the one for env_step, before any draw. An agent has its own, so the order of the calls does not matter. */
TB_INLINE void tb_env_step_agent(void *env, int agent, int pass, const Action *chosen, float *rewards, const Rng *rng) {
#if TB_ENV_PASSES
    Rng own = *rng;
    own.stream += 1 + (uint32_t)pass;
    own.env = own.env * TB_ENV_AGENTS + (uint32_t)agent;
    tb_user_env_agent_step((tb_user_Env *)env, agent, pass, chosen, rewards, &own);
#endif
    (void)env, (void)agent, (void)pass, (void)chosen, (void)rewards, (void)rng;
}

/* A whole step, on one thread. `rewards` arrive zeroed. */
TB_INLINE Outcome tb_env_play(void *env, const Action *chosen, float *rewards, Rng *rng) {
#if TB_ENV_PASSES
    TB_UNROLLED
    for (int pass = 0; pass < TB_ENV_PASSES; pass++) {
        TB_ROLLED
        for (int agent = 0; agent < TB_ENV_AGENTS; agent++) tb_env_step_agent(env, agent, pass, chosen, rewards, rng);
    }
#endif
    return tb_user_env_step((tb_user_Env *)env, chosen, rewards, rng);
}

/* They are zeros until the episode ends. */
TB_INLINE void tb_env_metrics(const void *env, Outcome whole, float *metrics) {
#if TB_ENV_METRIC_COUNT > 0
    for (int i = 0; i < TB_ENV_METRIC_COUNT; i++) metrics[i] = 0;
    if (whole != RUNNING) tb_user_env_metrics((const tb_user_Env *)env, metrics);
#endif
    (void)env, (void)whole, (void)metrics;
}

/* In order. A GPU's thread then waits for memory only once for each run. */
TB_INLINE float tb_env_total(const float *rewards) {
    enum { RUN = 32, WHOLE = TB_ENV_AGENTS / RUN * RUN };
    float total = 0;
    TB_ROLLED
    for (int first = 0; first != WHOLE; first += RUN) {
        TB_UNROLLED
        for (int i = 0; i < RUN; i++) total += rewards[first + i];
    }
    TB_UNROLLED
    for (int agent = WHOLE; agent < TB_ENV_AGENTS; agent++) total += rewards[agent];
    return total;
}

/* How far an agent's reward is ahead of each other's, summed. Among many, that is had from the `total` of them all. */
TB_INLINE float tb_env_ahead(const float *rewards, int agent, float total) {
    if (TB_ENV_LARGE) return rewards[agent] * TB_ENV_AGENTS - total;
    float ahead = 0;
    TB_EACH_AGENT(other) ahead += rewards[agent] - rewards[other];
    return ahead;
}

/* One agent's result. `env` is as the step left it. */
TB_INLINE void tb_env_report(const void *env, int agent, Outcome whole, const float *rewards, float total,
                             const float *metrics, float *result, int stride) {
    Outcome outcome = tb_env_outcome(env, agent, whole);
    result[0] = rewards[agent];
    result[stride] = outcome == TERMINATED ? 1.0f : 0.0f;
    result[(int64_t)2 * stride] = outcome == TRUNCATED ? 1.0f : 0.0f;
#if TB_ENV_METRIC_COUNT > 0
    for (int i = 0; i < TB_ENV_METRIC_COUNT; i++) result[(int64_t)(3 + i) * stride] = metrics[i];
#endif
#if TB_ENV_AGENTS > 1 || TB_ENV_RESPAWNS
    result[(int64_t)(3 + TB_ENV_METRIC_COUNT) * stride] = whole != RUNNING ? 1.0f : 0.0f;
    result[(int64_t)(4 + TB_ENV_METRIC_COUNT) * stride] =
        tb_env_ahead(rewards, agent, total) / (TB_ENV_AGENTS > 1 ? TB_ENV_AGENTS - 1 : 1);
#endif
    (void)total, (void)metrics;
}

TB_ENV_CALL void tb_env_step(void *env, const float *action, float *result, int stride, Rng *rng) {
    Action chosen[TB_ENV_AGENTS] = {{{0}, {0}}};
    float rewards[TB_ENV_AGENTS] = {0}, metrics[TB_ENV_METRIC_COUNT + 1];
    TB_EACH_AGENT(agent) tb_env_choose(chosen + agent, action + (int64_t)agent * TB_ENV_ACTION_COUNT * stride, stride);
    Outcome whole = tb_env_play(env, chosen, rewards, rng);
    tb_env_metrics(env, whole, metrics);
    float total = TB_ENV_LARGE ? tb_env_total(rewards) : 0;
    TB_EACH_AGENT(agent) {
        float *own = result + (int64_t)agent * TB_ENV_RESULT_COUNT * stride;
        tb_env_report(env, agent, whole, rewards, total, metrics, own, stride);
    }
}

#endif
