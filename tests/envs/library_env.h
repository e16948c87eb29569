/* An environment that observes everything <tabula/env.h> can compute, for comparing targets. It also takes names that
 * the kernels or CUDA have uses for. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tabula/env.h>

/* clang-format off */
#define OBS_SIZE 160
#define ACTIONS { 3, 257 }
#define METRICS { "first", "second" }
/* clang-format on */
#define stride 0
#define play(x) x

typedef struct {
    float x, y;
} float2;
enum { clock, index };
static const int y1[] = {3, 5};

typedef struct {
    double x, y;
    uint64_t bits;
    float2 normal;
    int chosen[2];
} Env;

static int min(int a, int b) { return a < b ? a : b; }

static double draw(Rng *rng) {
    static const double special[] = {0.0, -0.0, 1, -1, 2, -3, 1e-40, FLT_MAX, INFINITY, -INFINITY, NAN};
    int kind = rng_int(rng, 8);
    if (kind == 0) return special[rng_int(rng, 11)];
    int power = kind == 1 ? rng_int(rng, 260) - 135 : rng_int(rng, 8) - 3;
    return ldexp(rng_uniform(rng) * 2.000000001 - 1, power);
}

static void env_reset(Env *env, Rng *rng) {
    env->x = draw(rng);
    env->y = draw(rng);
    env->bits = (uint64_t)(1 + rng_int(rng, INT_MAX));
    env->bits <<= rng_int(rng, 32);
    env->normal.x = rng_normal(rng);
    env->normal.y = rng_normal(rng);
}

/* A double is seen as its nearest float and the rest. */
static float *put(float *restrict obs, float narrow, double wide) {
    obs[0] = narrow;
    obs[1] = (float)wide;
    obs[2] = (float)(wide - obs[1]);
    return obs + 3;
}

#define UNARY(name) obs = put(obs, name##f(x), name(env->x))
#define BINARY(name) obs = put(obs, name##f(x, y), name(env->x, env->y))

static void env_observe(const Env *env, int agent, float *obs) {
    float x = (float)env->x, y = (float)env->y;
    UNARY(sin), UNARY(cos), UNARY(tan), UNARY(asin), UNARY(acos), UNARY(atan), UNARY(sinh), UNARY(cosh), UNARY(tanh);
    UNARY(asinh), UNARY(acosh), UNARY(atanh), UNARY(exp), UNARY(exp2), UNARY(expm1), UNARY(log), UNARY(log2);
    UNARY(log10), UNARY(log1p), UNARY(cbrt), UNARY(sqrt), UNARY(fabs), UNARY(floor), UNARY(ceil), UNARY(trunc);
    UNARY(round), UNARY(rint), UNARY(nearbyint);
    BINARY(atan2), BINARY(pow), BINARY(hypot), BINARY(fmin), BINARY(fmax), BINARY(fmod), BINARY(remainder);
    BINARY(fdim), BINARY(nextafter);
    obs = put(obs, fmaf(x, y, x), fma(env->x, env->y, env->x));
    obs = put(obs, x * y + x, sqrt(x) + fabs(y) / 3); /* no contraction, and no float overloads */
    obs = put(obs, ldexpf(x, 9), copysign(env->x, env->normal.x));
    obs = put(obs, env->normal.x, env->normal.y);

    int power = 0;
    float whole = 0, sine, cosine;
    sincosf(x, &sine, &cosine);
    obs = put(obs, sine, cosine);
    obs = put(obs, frexpf(env->normal.x, &power), modff(env->normal.y, &whole));
    obs = put(obs, whole, power + lroundf(env->normal.x * 9) + lrint(env->normal.y * 9));
    *obs++ = (float)(!!isnan(x) + 2 * !!isinf(env->x) + 4 * !!isfinite(y) + 8 * !!signbit(env->normal.x));
    *obs++ = (float)(__builtin_popcountll(env->bits) + 100 * __builtin_ctzll(env->bits));
    *obs++ = (float)(__builtin_clzll(env->bits) + 100 * __builtin_ffs((int)(env->bits & INT_MAX)));

    uint8_t bytes[9], before[9];
    memset(bytes, 7, sizeof bytes);
    memcpy(bytes, &env->bits, sizeof env->bits);
    memcpy(before, bytes, sizeof bytes);
    memmove(bytes + 1, bytes, 8);
    *obs++ = (float)(bytes[3] + 1000 * (memcmp(bytes, before, sizeof bytes) > 0));
    *obs++ = (float)(min(abs(power), y1[env->chosen[0] % 2]) + index + clock + agent + offsetof(Env, y));
}

static Outcome env_step(Env *env, const Action *action, float *reward, Rng *rng) {
    env_reset(env, rng);
    env->chosen[0] = action[0].discrete[0];
    env->chosen[1] = action[0].discrete[1];
    reward[0] += (float)(1000 * env->chosen[0] + env->chosen[1]);
    return env->chosen[0] == 0 ? RUNNING : env->chosen[0] == 1 ? TERMINATED : TRUNCATED;
}

static void env_metrics(const Env *env, float *values) {
    values[0] = (float)env->chosen[0];
    values[1] = (float)env->chosen[1];
}
