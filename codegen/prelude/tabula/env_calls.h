/* The end of every "environment.h": the three calls that the kernels make, as codegen/environment.h describes them.
 *
 * By here the user's names begin with tb_user_, and the compiler has defined TB_ENV_BYTES, TB_ENV_OBS_SIZE,
 * TB_ENV_OBS_TYPE, TB_ENV_HEAD_COUNT, TB_ENV_HEAD_SIZES and TB_ENV_METRIC_COUNT. */
#ifndef TABULA_ENV_CALLS_H
#define TABULA_ENV_CALLS_H

#include <tabula/env.h>

static_assert(sizeof(tb_user_Env) == TB_ENV_BYTES, "sizeof(Env) differs between the host and the GPU");

#ifdef __CUDACC_RTC__
#define TB_ENV_CALL TB_INLINE
#else
#define TB_ENV_CALL static inline __attribute__((flatten, unused))
#endif

TB_ENV_CALL void tb_env_reset(void *env, Rng *rng) { tb_user_env_reset((tb_user_Env *)env, rng); }

TB_ENV_CALL void tb_env_observe(const void *env, float *obs, int stride) {
    TB_ENV_OBS_TYPE seen[TB_ENV_OBS_SIZE] = {0};
    tb_user_env_observe((const tb_user_Env *)env, 0, seen);
    /* Unrolled, a short observation goes straight from registers to `obs`. */
#if TB_ENV_OBS_SIZE <= 256 && defined(__CUDACC_RTC__)
#pragma unroll
#elif TB_ENV_OBS_SIZE <= 256
#pragma GCC unroll 256
#endif
    for (int i = 0; i < TB_ENV_OBS_SIZE; i++) obs[(int64_t)i * stride] = (float)seen[i];
}

TB_ENV_CALL void tb_env_step(void *env, const float *action, float *result, int stride, Rng *rng) {
    const int sizes[TB_ENV_HEAD_COUNT] = TB_ENV_HEAD_SIZES;
    Action chosen = {{0}, {0}};
    TB_UNROLLED
    for (int head = 0; head < TB_ENV_HEAD_COUNT; head++) {
        /* Clamped as a float, so that NaN becomes 0 on every target. */
        float value = action[(int64_t)head * stride], last = (float)(sizes[head] - 1);
        chosen.discrete[head] = (int)(value > 0 ? (value < last ? value : last) : 0);
    }
    float reward = 0;
    Outcome outcome = tb_user_env_step((tb_user_Env *)env, &chosen, &reward, rng);
    bool terminated = outcome != RUNNING && outcome != TRUNCATED;
    result[0] = reward;
    result[stride] = terminated ? 1.0f : 0.0f;
    result[(int64_t)2 * stride] = outcome == TRUNCATED ? 1.0f : 0.0f;
#if TB_ENV_METRIC_COUNT > 0
    float metrics[TB_ENV_METRIC_COUNT] = {0};
    if (outcome != RUNNING) tb_user_env_metrics((const tb_user_Env *)env, metrics);
    for (int i = 0; i < TB_ENV_METRIC_COUNT; i++) result[(int64_t)(3 + i) * stride] = metrics[i];
#endif
}

#endif
