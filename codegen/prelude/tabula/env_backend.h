/* Steps an environment's header on the host, as <tabula/backend.h> asks. It comes after the generated "environment.h",
 * and calls the hooks just as a fused rollout does, with the same random numbers. */
#ifndef TABULA_ENV_BACKEND_H
#define TABULA_ENV_BACKEND_H

#include <tabula/backend.h>

enum { TB_ENV_CHOICES = TB_ENV_RULE_COUNT - 1 };

typedef struct {
    const TbEnvSetup *setup;
    tb_user_Env envs[];
} TbHeaderEnvs;

static void tb_look(const TbHeaderEnvs *all, int index, TbSighting into) {
    const tb_user_Env *env = &all->envs[index];
    for (int agent = 0; agent < TB_ENV_AGENTS; agent++) {
        size_t seat = (size_t)index * TB_ENV_AGENTS + agent;
        into.acts[seat] = true;
#if TB_ENV_TURNS
        into.acts[seat] = tb_user_env_acts(env, agent);
#endif
#if TB_ENV_MASKS
        __builtin_memset(into.legal + seat * TB_ENV_CHOICES, 0, TB_ENV_CHOICES);
        if (into.acts[seat]) tb_user_env_mask(env, agent, into.legal + seat * TB_ENV_CHOICES);
#endif
        TB_ENV_OBS_TYPE *obs = (TB_ENV_OBS_TYPE *)into.obs + seat * TB_ENV_OBS_SIZE;
        __builtin_memset(obs, 0, sizeof *obs * TB_ENV_OBS_SIZE);
        tb_user_env_observe(env, agent, obs);
    }
}

static Rng tb_rng_of(const TbHeaderEnvs *all, int index, TbEnvKey key) {
    return tb_rng(key.seed, key.stream, key.step, (uint32_t)(all->setup->first + index));
}

static TbStatus tb_header_open(const TbEnvSetup *setup, void **self, TbError *error) {
    TbHeaderEnvs *all = *self = __builtin_calloc(1, sizeof *all + sizeof(tb_user_Env) * (size_t)setup->count);
    if (!all) return TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the environments");
    all->setup = setup;
    return TB_OK;
}

static TbStatus tb_header_reset(void *self, TbEnvKey key, TbError *error) {
    TbHeaderEnvs *all = self;
    for (int index = 0; index < all->setup->count; index++) {
        Rng rng = tb_rng_of(all, index, key);
        tb_user_env_reset(&all->envs[index], &rng);
        tb_look(all, index, all->setup->arrays.now);
    }
    return TB_OK;
}

static void tb_step_one(TbHeaderEnvs *all, int index, TbEnvKey key, TbEnvKey reset_key) {
    const TbEnvArrays *arrays = &all->setup->arrays;
    tb_user_Env *env = &all->envs[index];
    size_t first = (size_t)index * TB_ENV_AGENTS;
    float *rewards = arrays->rewards + first;
    Action chosen[TB_ENV_AGENTS] = {0};
    for (int agent = 0; agent < TB_ENV_AGENTS; agent++) {
        tb_env_choose(&chosen[agent], arrays->actions + (first + agent) * TB_ENV_ACTION_COUNT, 1);
        rewards[agent] = 0;
    }
    Rng rng = tb_rng_of(all, index, key);
    Outcome whole = tb_user_env_step(env, chosen, rewards, &rng);
    bool truncated = false;
    for (int agent = 0; agent < TB_ENV_AGENTS; agent++)
        truncated |= (arrays->outcomes[first + agent] = tb_env_outcome(env, agent, whole)) == TRUNCATED;
    arrays->episodes[index] = arrays->over[index] = whole != RUNNING;
    if (whole != RUNNING) {
#if TB_ENV_METRIC_COUNT > 0
        float *metrics = arrays->metrics + (size_t)index * TB_ENV_METRIC_COUNT;
        __builtin_memset(metrics, 0, sizeof *metrics * TB_ENV_METRIC_COUNT);
        tb_user_env_metrics(env, metrics);
#endif
        if (truncated) tb_look(all, index, arrays->last);
        rng = tb_rng_of(all, index, reset_key);
        tb_user_env_reset(env, &rng);
    }
    tb_look(all, index, arrays->now);
}

static TbStatus tb_header_step(void *self, TbEnvRange range, TbEnvKey key, TbEnvKey reset_key, TbError *error) {
    for (int i = 0; i < range.count; i++) tb_step_one(self, range.first + i, key, reset_key);
    return TB_OK;
}

static TbStatus tb_header_save(void *self, char *bytes, TbError *error) {
    const TbHeaderEnvs *all = self;
    __builtin_memcpy(bytes, all->envs, sizeof(tb_user_Env) * (size_t)all->setup->count);
    return TB_OK;
}

static TbStatus tb_header_load(void *self, const char *bytes, TbError *error) {
    TbHeaderEnvs *all = self;
    __builtin_memcpy(all->envs, bytes, sizeof(tb_user_Env) * (size_t)all->setup->count);
    for (int index = 0; index < all->setup->count; index++) tb_look(all, index, all->setup->arrays.now);
    return TB_OK;
}

static void tb_header_close(void *self) { __builtin_free(self); }

const TbEnvBackend tb_env_backend = {.open = tb_header_open,
                                     .reset = tb_header_reset,
                                     .step = tb_header_step,
                                     .save = tb_header_save,
                                     .load = tb_header_load,
                                     .close = tb_header_close};

#endif
