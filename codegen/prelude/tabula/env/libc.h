/* The part of the C library that an environment may use, with the same results on the host and under NVRTC.
 *
 * The functions are macros, so they can be called but have no address. The generated kernels define TB_ENV_ALONE,
 * which leaves the host's headers out: then calling any other function of the library is an error.
 *
 * With TB_ENV_HOST_ONLY the functions are the host's own, so that any header can follow this one. The compiler then
 * renames the inexact ones, within the environment's header, from the list below. */
#ifndef TABULA_ENV_LIBC_H
#define TABULA_ENV_LIBC_H

#include <tabula/exact.h>

#ifdef __CUDACC_RTC__

#define restrict __restrict__
#define register
#define offsetof(type, member) ((size_t) & ((type *)0)->member)
#define _Bool bool
#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define __builtin_popcount(x) __popc(x)
#define __builtin_popcountl(x) __popcll(x)
#define __builtin_popcountll(x) __popcll(x)
#define __builtin_clz(x) __clz(x)
#define __builtin_clzl(x) __clzll(x)
#define __builtin_clzll(x) __clzll(x)
#define __builtin_ctz(x) (__ffs(x) - 1)
#define __builtin_ctzl(x) (__ffsll(x) - 1)
#define __builtin_ctzll(x) (__ffsll(x) - 1)
#define __builtin_ffs(x) __ffs(x)
#define __builtin_ffsl(x) __ffsll(x)
#define __builtin_ffsll(x) __ffsll(x)

#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295u
#define LLONG_MIN (-9223372036854775807ll - 1)
#define LLONG_MAX 9223372036854775807ll
#define ULLONG_MAX 18446744073709551615ull
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LLONG_MIN
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#define INT32_C(x) (x)
#define UINT32_C(x) x##u
#define INT64_C(x) x##ll
#define UINT64_C(x) x##ull
#define FLT_MIN 1.17549435e-38f
#define FLT_MAX 3.40282347e+38f
#define FLT_EPSILON 1.19209290e-7f
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16
#ifndef NULL
#define NULL nullptr
#endif
#ifndef INFINITY
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#endif
#ifndef NAN
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#endif

#else

#include <float.h>
#include <limits.h>
#include <stdalign.h>
#ifdef TB_ENV_HOST_ONLY
#include <math.h>
/* Their headers would take names such as `random` and `index` from an environment that includes neither. */
void *(memset)(void *, int, size_t), *(memcpy)(void *, const void *, size_t), *(memmove)(void *, const void *, size_t);
int(memcmp)(const void *, const void *, size_t), (abs)(int);
long(labs)(long);
long long(llabs)(long long);
#elif !defined(TB_ENV_ALONE)
/* Read before the macros below exist, so that a program may include them after an environment too. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#endif
#ifndef static_assert
#define static_assert _Static_assert
#endif
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#endif
#ifndef NAN
#define NAN (__builtin_nanf(""))
#endif

#endif

#ifndef M_PI
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif

#undef isnan
#undef isinf
#undef isfinite
#undef signbit
#define isnan(x) (sizeof(x) == sizeof(float) ? tb_exact_isnanf((float)(x)) : tb_exact_isnan(x))
#define isinf(x) (sizeof(x) == sizeof(float) ? fabsf((float)(x)) > FLT_MAX : fabs(x) > DBL_MAX)
#define isfinite(x) (sizeof(x) == sizeof(float) ? fabsf((float)(x)) <= FLT_MAX : fabs(x) <= DBL_MAX)
#define signbit(x) (sizeof(x) == sizeof(float) ? tb_exact_signbitf((float)(x)) : tb_exact_signbit(x))

#ifndef TB_ENV_HOST_ONLY

/* Functions that libraries round differently. */
#define sinf(x) tb_exact_sinf(x)
#define sin(x) tb_exact_sin(x)
#define cosf(x) tb_exact_cosf(x)
#define cos(x) tb_exact_cos(x)
#define tanf(x) tb_exact_tanf(x)
#define tan(x) tb_exact_tan(x)
#define asinf(x) tb_exact_asinf(x)
#define asin(x) tb_exact_asin(x)
#define acosf(x) tb_exact_acosf(x)
#define acos(x) tb_exact_acos(x)
#define atanf(x) tb_exact_atanf(x)
#define atan(x) tb_exact_atan(x)
#define sinhf(x) tb_exact_sinhf(x)
#define sinh(x) tb_exact_sinh(x)
#define coshf(x) tb_exact_coshf(x)
#define cosh(x) tb_exact_cosh(x)
#define tanhf(x) tb_exact_tanhf(x)
#define tanh(x) tb_exact_tanh(x)
#define asinhf(x) tb_exact_asinhf(x)
#define asinh(x) tb_exact_asinh(x)
#define acoshf(x) tb_exact_acoshf(x)
#define acosh(x) tb_exact_acosh(x)
#define atanhf(x) tb_exact_atanhf(x)
#define atanh(x) tb_exact_atanh(x)
#define expf(x) tb_exact_expf(x)
#define exp(x) tb_exact_exp(x)
#define exp2f(x) tb_exact_exp2f(x)
#define exp2(x) tb_exact_exp2(x)
#define expm1f(x) tb_exact_expm1f(x)
#define expm1(x) tb_exact_expm1(x)
#define logf(x) tb_exact_logf(x)
#define log(x) tb_exact_log(x)
#define log2f(x) tb_exact_log2f(x)
#define log2(x) tb_exact_log2(x)
#define log10f(x) tb_exact_log10f(x)
#define log10(x) tb_exact_log10(x)
#define log1pf(x) tb_exact_log1pf(x)
#define log1p(x) tb_exact_log1p(x)
#define cbrtf(x) tb_exact_cbrtf(x)
#define cbrt(x) tb_exact_cbrt(x)
#define atan2f(x, y) tb_exact_atan2f(x, y)
#define atan2(x, y) tb_exact_atan2(x, y)
#define powf(x, y) tb_exact_powf(x, y)
#define pow(x, y) tb_exact_pow(x, y)
#define hypotf(x, y) tb_exact_hypotf(x, y)
#define hypot(x, y) tb_exact_hypot(x, y)
#define fminf(x, y) tb_exact_fminf(x, y)
#define fmin(x, y) tb_exact_fmin(x, y)
#define fmaxf(x, y) tb_exact_fmaxf(x, y)
#define fmax(x, y) tb_exact_fmax(x, y)
#define fmodf(x, y) tb_exact_fmodf(x, y)
#define fmod(x, y) tb_exact_fmod(x, y)
#define remainderf(x, y) tb_exact_remainderf(x, y)
#define remainder(x, y) tb_exact_remainder(x, y)
#define sincosf(x, sine, cosine) tb_exact_sincosf(x, sine, cosine)
#define sincos(x, sine, cosine) tb_exact_sincos(x, sine, cosine)

/* Functions with one right answer. The casts keep C++ from choosing a float overload where C computes in double. */
#define sqrtf(x) TB_LIBC(sqrtf)(x)
#define sqrt(x) TB_LIBC(sqrt)((double)(x))
#define fabsf(x) TB_LIBC(fabsf)(x)
#define fabs(x) TB_LIBC(fabs)((double)(x))
#define floorf(x) TB_LIBC(floorf)(x)
#define floor(x) TB_LIBC(floor)((double)(x))
#define ceilf(x) TB_LIBC(ceilf)(x)
#define ceil(x) TB_LIBC(ceil)((double)(x))
#define truncf(x) TB_LIBC(truncf)(x)
#define trunc(x) TB_LIBC(trunc)((double)(x))
#define roundf(x) TB_LIBC(roundf)(x)
#define round(x) TB_LIBC(round)((double)(x))
#define rintf(x) TB_LIBC(rintf)(x)
#define rint(x) TB_LIBC(rint)((double)(x))
#define nearbyintf(x) TB_LIBC(nearbyintf)(x)
#define nearbyint(x) TB_LIBC(nearbyint)((double)(x))
#define lroundf(x) TB_LIBC(lroundf)(x)
#define lround(x) TB_LIBC(lround)((double)(x))
#define lrintf(x) TB_LIBC(lrintf)(x)
#define lrint(x) TB_LIBC(lrint)((double)(x))
#define copysignf(x, y) TB_LIBC(copysignf)(x, y)
#define copysign(x, y) TB_LIBC(copysign)((double)(x), (double)(y))
#define fdimf(x, y) TB_LIBC(fdimf)(x, y)
#define fdim(x, y) TB_LIBC(fdim)((double)(x), (double)(y))
#define nextafterf(x, y) TB_LIBC(nextafterf)(x, y)
#define nextafter(x, y) TB_LIBC(nextafter)((double)(x), (double)(y))
#define ldexpf(x, power) TB_LIBC(ldexpf)(x, power)
#define ldexp(x, power) TB_LIBC(ldexp)((double)(x), power)
#define frexpf(x, power) TB_LIBC(frexpf)(x, power)
#define frexp(x, power) TB_LIBC(frexp)((double)(x), power)
#define modff(x, whole) TB_LIBC(modff)(x, whole)
#define modf(x, whole) TB_LIBC(modf)((double)(x), whole)
#define fmaf(x, y, z) TB_LIBC(fmaf)(x, y, z)
#define fma(x, y, z) TB_LIBC(fma)((double)(x), (double)(y), (double)(z))
#define abs(x) TB_LIBC(abs)((int)(x))
#define labs(x) TB_LIBC(labs)(x)
#define llabs(x) TB_LIBC(llabs)(x)

TB_INLINE void *tb_env_memmove(void *to, const void *from, size_t size) {
    bool upward = (uint64_t)to < (uint64_t)from;
    for (size_t i = 0; i < size; i++) {
        size_t index = upward ? i : size - 1 - i;
        ((uint8_t *)to)[index] = ((const uint8_t *)from)[index];
    }
    return to;
}

TB_INLINE int tb_env_memcmp(const void *left, const void *right, size_t size) {
    int difference = 0;
    for (size_t i = 0; i < size && !difference; i++)
        difference = ((const uint8_t *)left)[i] - ((const uint8_t *)right)[i];
    return difference;
}

#define memset(...) TB_LIBC(memset)(__VA_ARGS__)
#define memcpy(...) TB_LIBC(memcpy)(__VA_ARGS__)
#define memmove(...) tb_env_memmove(__VA_ARGS__)
#define memcmp(...) tb_env_memcmp(__VA_ARGS__)

#endif

#endif
