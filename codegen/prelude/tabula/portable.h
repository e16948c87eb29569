/* What lets one header be both C11 and CUDA C++ under NVRTC, which has no standard headers. */
#ifndef TABULA_PORTABLE_H
#define TABULA_PORTABLE_H

#ifdef __CUDACC_RTC__

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;

#define TB_INLINE static __device__ __forceinline__
#define TB_OUTLINED static __device__ __noinline__
#define TB_UNROLLED _Pragma("unroll")
#define TB_UNROLLED_BY_4 _Pragma("unroll 4")
#define TB_ROLLED _Pragma("unroll 1")
#define TB_LIBC(name) name

#else

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A TB_OUTLINED function that <tabula/cpu/cpu.h> brings in is compiled once for all specs, so it may depend on nothing
 * of one but TB_BF16: see codegen/link/recipe.c. */
#ifdef __OPTIMIZE__
#define TB_INLINE static inline __attribute__((always_inline, unused))
#define TB_OUTLINED static __attribute__((noinline, unused))
#else
/* -O0 is for a quick build. Inlining would double its time, and GCC would compile an unused function unless it is
 * `inline`. */
#define TB_INLINE static inline __attribute__((unused))
#define TB_OUTLINED TB_INLINE
#endif
/* Goes before a loop with a small constant count. */
#define TB_UNROLLED _Pragma("GCC unroll 32")
#define TB_UNROLLED_BY_4 _Pragma("GCC unroll 4")
/* Goes before a loop that is not worth its size unrolled. */
#define TB_ROLLED _Pragma("GCC unroll 1")
/* A function of the C library, without its header. Only for those whose result is the same everywhere. */
#define TB_LIBC(name) __builtin_##name

#endif

#endif
