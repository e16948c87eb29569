/* Elementary functions that give the same bits on every host and GPU: tb_exact_sinf, tb_exact_sin and so on.
 *
 * They use only operations that IEEE 754 rounds correctly, so the compiler must not contract them: build with
 * -ffp-contract=off or -fmad=false. Infinities, NaN and signed zeros follow C's Annex F, though the bits of a NaN may
 * differ. The greatest error, in units in the last place, for float and double alike:
 *
 *     0    fmod remainder fmin fmax
 *     1    log log2 log10 log1p
 *     2    exp exp2 sin cos cbrt hypot
 *     3    expm1 sinh cosh tanh asinh acosh atanh atan atan2
 *     4    tan asin acos
 *
 * For pow it is 2 + |log(result)| / 16, and whole powers of whole numbers are exact up to 2^24 (2^53 in double).
 * For sin, cos and tan that holds up to |x| = 1e5. Beyond it the angle is off by up to |x| * 2^-44 more in float. */
#ifndef TABULA_EXACT_H
#define TABULA_EXACT_H

#include <tabula/portable.h>

#define TB_REAL float
#define TB_REAL_BITS uint32_t
#define TB_REAL_PICK(narrow, wide) narrow
#define TB_EXACT(name) tb_exact_##name##f
#define TB_IEEE(name) TB_LIBC(name##f)
#include <tabula/exact_real.h>

#define TB_REAL double
#define TB_REAL_BITS uint64_t
#define TB_REAL_PICK(narrow, wide) wide
#define TB_EXACT(name) tb_exact_##name
#define TB_IEEE(name) TB_LIBC(name)
#include <tabula/exact_real.h>

#endif
