/* Steps an environment's header on the host, as <tabula/backend.h> asks. It comes after the generated "environment.h",
 * and calls the hooks just as a fused rollout does, with the same random numbers. */
#ifndef TABULA_ENV_BACKEND_H
#define TABULA_ENV_BACKEND_H

#include <tabula/backend.h>
#include <tabula/env/races.h>
#include <tabula/env_call.h>

enum { TB_ENV_CHOICES = TB_ENV_RULE_COUNT - 1 };

/* Under `tabula check`, each Env has bytes of a known value on both sides. */
enum { TB_ENV_MARGIN = 4096, TB_ENV_MARGIN_BYTE = 0xa5 };

/* More actions than this would strain a thread's stack. */
enum { TB_ENV_MOST_STACKED = 256 };

typedef struct {
    const TbEnvSetup *setup;
    char *memory, *aligned;
    size_t margin;  /* before the first Env, and after each */
    Action *chosen; /* by seat, if they are too many for the stack */
} TbHeaderEnvs;

static tb_user_Env *tb_env_at(const TbHeaderEnvs *all, int index) {
    return (tb_user_Env *)(all->aligned + all->margin + (size_t)index * (sizeof(tb_user_Env) + all->margin));
}

/* The same, for a call of its hooks. */
static tb_user_Env *tb_env_to_call(const TbHeaderEnvs *all, int index) {
    tb_call_narrow(all->setup->first + index, 1);
    return tb_env_at(all, index);
}

static bool tb_is_intact(const unsigned char *margin, size_t bytes) {
    return *margin == TB_ENV_MARGIN_BYTE && __builtin_memcmp(margin, margin + 1, bytes - 1) == 0;
}

static TbStatus tb_check_margins(const TbHeaderEnvs *all, TbEnvRange range, TbError *error) {
    for (int index = range.first; all->margin && index < range.first + range.count; index++) {
        const unsigned char *start = (unsigned char *)tb_env_at(all, index), *end = start + sizeof(tb_user_Env);
        if (!tb_is_intact(start - all->margin, all->margin))
            return TB_ERROR(error, TB_CHECK_FAILED, "it wrote before the start of its Env, where another would be");
        if (!tb_is_intact(end, all->margin))
            return TB_ERROR(error, TB_CHECK_FAILED, "it wrote past the end of its Env, where another would be");
    }
    return TB_OK;
}

static void tb_look(const TbHeaderEnvs *all, int index, TbSighting into) {
    const tb_user_Env *env = tb_env_at(all, index);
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
        __builtin_memset(obs, all->setup->blank, sizeof *obs * TB_ENV_OBS_SIZE);
        tb_user_env_observe(env, agent, obs);
    }
}

/* A header without <tabula/canvas.h> has no means to paint, and no struct to be given. */
static void tb_show(const TbHeaderEnvs *all, int index, bool is_last) {
#ifdef TB_ENV_PICTURE
    const TbPicture picture = TB_ENV_PICTURE;
    uint32_t *pixels =
        all->setup->recording && index == 0 ? tb_recording_frame(all->setup->recording, picture, is_last) : NULL;
    if (!pixels) return;
#ifdef TABULA_CANVAS_H
    tb_user_env_draw(tb_env_at(all, index), &(Canvas){pixels, picture.width, picture.height});
#else
    tb_user_env_draw(tb_env_at(all, index), NULL);
#endif
    tb_recording_take(all->setup->recording);
#endif
    (void)all, (void)index, (void)is_last;
}

static Rng tb_rng_of(const TbHeaderEnvs *all, int index, TbEnvKey key) {
    return tb_rng(key.seed, key.stream, key.step, (uint32_t)(all->setup->first + index));
}

static TbStatus tb_header_open(const TbEnvSetup *setup, void **self, TbError *error) {
    size_t count = (size_t)setup->count, unit = _Alignof(tb_user_Env) > TB_ALIGN ? _Alignof(tb_user_Env) : TB_ALIGN;
    size_t margin = setup->checking ? (TB_ENV_MARGIN + unit - 1) / unit * unit : 0;
    size_t bytes = margin + count * (sizeof(tb_user_Env) + margin);
    bool stacked = TB_ENV_AGENTS <= TB_ENV_MOST_STACKED;
    TbHeaderEnvs *all = __builtin_malloc(sizeof *all);
    char *memory = __builtin_malloc(bytes + unit);
    Action *chosen = stacked ? NULL : __builtin_calloc(count * TB_ENV_AGENTS, sizeof(Action));
    *self = NULL;
    if (!all || !memory || (!stacked && !chosen)) {
        __builtin_free(all), __builtin_free(memory), __builtin_free(chosen);
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory for the environments");
    }
    *all = (TbHeaderEnvs){setup, memory, memory + -(uintptr_t)memory % unit, margin, chosen};
    *self = all;
    if (margin) __builtin_memset(all->aligned, TB_ENV_MARGIN_BYTE, bytes);
    for (int index = 0; index < setup->count; index++) {
        __builtin_memset(tb_env_at(all, index), 0, sizeof(tb_user_Env));
#ifdef tb_user_env_create
        tb_user_env_create(tb_env_to_call(all, index));
#endif
    }
    return TB_OK;
}

static TbStatus tb_header_reset(void *self, TbEnvKey key, TbError *error) {
    TbHeaderEnvs *all = self;
    for (int index = 0; index < all->setup->count; index++) {
        Rng rng = tb_rng_of(all, index, key);
        tb_user_env_reset(tb_env_to_call(all, index), &rng);
        tb_look(all, index, all->setup->arrays.now);
        tb_show(all, index, false);
    }
    return tb_check_margins(all, (TbEnvRange){0, all->setup->count}, error);
}

TB_INLINE TbStatus tb_step_one(TbHeaderEnvs *all, int index, TbEnvKey key, TbEnvKey reset_key, TbError *error) {
    const TbEnvArrays *arrays = &all->setup->arrays;
    tb_user_Env *env = tb_env_to_call(all, index);
    size_t first = (size_t)index * TB_ENV_AGENTS;
    float *rewards = arrays->rewards + first;
    Action stacked[TB_ENV_AGENTS <= TB_ENV_MOST_STACKED ? TB_ENV_AGENTS : 1] = {0};
    Action *chosen = TB_ENV_AGENTS <= TB_ENV_MOST_STACKED ? stacked : all->chosen + first;
    for (int agent = 0; agent < TB_ENV_AGENTS; agent++) {
        const float *action = arrays->actions + (first + agent) * TB_ENV_ACTION_COUNT;
        for (int head = 0; head < TB_ENV_HEAD_COUNT; head++) chosen[agent].discrete[head] = (int)action[head];
        for (int i = 0; i < TB_ENV_CONTINUOUS; i++) chosen[agent].continuous[i] = action[TB_ENV_HEAD_COUNT + i];
        rewards[agent] = 0;
    }
    Rng rng = tb_rng_of(all, index, key);
    if (all->setup->seeks_races) TB_TRY(tb_seek_races(env, chosen, &rng, error));
    Outcome whole = tb_env_play(env, chosen, rewards, &rng);
    bool truncated = false;
    for (int agent = 0; agent < TB_ENV_AGENTS; agent++)
        truncated |= (arrays->outcomes[first + agent] = tb_env_outcome(env, agent, whole)) == TRUNCATED;
    arrays->episodes[index] = arrays->over[index] = whole != RUNNING;
    if (whole != RUNNING) {
        if (TB_ENV_METRIC_COUNT) tb_env_metrics(env, whole, arrays->metrics + (size_t)index * TB_ENV_METRIC_COUNT);
        if (truncated || all->setup->shape->sees_endings) tb_look(all, index, arrays->last);
        tb_show(all, index, true);
        rng = tb_rng_of(all, index, reset_key);
        tb_user_env_reset(env, &rng);
    }
    tb_look(all, index, arrays->now);
    tb_show(all, index, false);
    return TB_OK;
}

static TbStatus tb_header_step(void *self, TbEnvRange range, TbEnvKey key, TbEnvKey reset_key, TbError *error) {
    for (int i = 0; i < range.count; i++) TB_TRY(tb_step_one(self, range.first + i, key, reset_key, error));
    return tb_check_margins(self, range, error);
}

static void tb_header_look(void *self, TbEnvRange range) {
    const TbHeaderEnvs *all = self;
    for (int index = range.first; index < range.first + range.count; index++) {
        tb_env_to_call(all, index);
        tb_look(all, index, all->setup->arrays.now);
    }
}

/* TB_ENV_BYTES is what one saves, and so is 0 for a HOST_ONLY header with no hooks for it. */
static TbStatus tb_header_save(void *self, char *bytes, TbError *error) {
    const TbHeaderEnvs *all = self;
    for (int index = 0; index < all->setup->count; index++, bytes += TB_ENV_BYTES) {
#ifdef tb_user_env_save
        tb_user_env_save(tb_env_to_call(all, index), bytes);
#else
        __builtin_memcpy(bytes, tb_env_at(all, index), TB_ENV_BYTES);
#endif
    }
    return TB_OK;
}

static TbStatus tb_header_load(void *self, const char *bytes, TbError *error) {
    TbHeaderEnvs *all = self;
    for (int index = 0; index < all->setup->count; index++, bytes += TB_ENV_BYTES) {
#ifdef tb_user_env_load
        tb_user_env_load(tb_env_to_call(all, index), bytes);
#else
        __builtin_memcpy(tb_env_at(all, index), bytes, TB_ENV_BYTES);
#endif
        tb_look(all, index, all->setup->arrays.now);
    }
    return TB_OK;
}

static void tb_header_close(void *self) {
    TbHeaderEnvs *all = self;
    if (!all) return;
#ifdef tb_user_env_close
    for (int index = 0; index < all->setup->count; index++) tb_user_env_close(tb_env_to_call(all, index));
#endif
    __builtin_free(all->memory), __builtin_free(all->chosen), __builtin_free(all);
}

const TbEnvBackend tb_env_backend = {.open = tb_header_open,
                                     .reset = tb_header_reset,
                                     .step = tb_header_step,
                                     .look = tb_header_look,
                                     .save = tb_header_save,
                                     .load = tb_header_load,
                                     .close = tb_header_close,
#ifdef TB_ENV_PICTURE
                                     .draws = true,
#endif
#ifdef TB_ENV_NOT_THREAD_SAFE
                                     .not_thread_safe = true,
#endif
                                     .may_race = TB_ENV_MAY_RACE,
                                     .has_hooks = true};

#endif
