/* A kernel for both targets that plays one wrapped environment for each lane. Arrays are [step][element][lane]. */
#include "environment.h"

#ifdef __CUDACC_RTC__
#define EACH_LANE for (int lane = threadIdx.x; lane < stride; lane += blockDim.x)
#define KERNEL extern "C" __global__ void
#else
#define EACH_LANE for (int lane = 0; lane < stride; lane++)
#define KERNEL void
#endif

KERNEL play(char *states, const float *actions, float *seen, int stride, int steps) {
    enum { RESULTS = 3 + TB_ENV_METRIC_COUNT, WIDTH = RESULTS + TB_ENV_OBS_SIZE };
    EACH_LANE {
        char *env = states + (size_t)lane * TB_ENV_BYTES;
        bool ended = true;
        for (int step = 0; step < steps; step++) {
            Rng rng = tb_rng(0x123456789, 1, ((uint64_t)1 << 32) + step, lane);
            float *result = seen + (size_t)step * WIDTH * stride + lane;
            if (ended) tb_env_reset(env, &rng);
            tb_env_step(env, actions + (size_t)step * TB_ENV_HEAD_COUNT * stride + lane, result, stride, &rng);
            tb_env_observe(env, 0, result + RESULTS * stride, stride);
            ended = result[stride] + result[2 * stride] > 0;
        }
    }
}

/* The environment's names, and its macros, are free again. */
enum { Env, env_step, OBS_SIZE, ACTIONS, ENV_LIMIT };
