/* The body of exact.h, which includes it once for float and once for double.
 *
 * Each function reduces its argument to a small interval and sums a Taylor series there. A value named `low` is
 * what rounding the true value to TB_REAL left out. The TB_R_ macros last only to the end of this file. */
#define TB_R_WIDE TB_REAL_PICK(0, 1)
#define TB_R_FRACTION_BITS TB_REAL_PICK(23, 52)
#define TB_R_EXPONENT_BIAS TB_REAL_PICK(127, 1023)
#define TB_R_FMA(a, b, c) TB_IEEE(fma)((TB_REAL)(a), (TB_REAL)(b), (TB_REAL)(c))
#define TB_R_ABS(x) TB_IEEE(fabs)(x)
#define TB_R_INFINITY TB_EXACT(two_to)(TB_R_EXPONENT_BIAS + 1)
#define TB_R_NAN TB_EXACT(from_bits)(~(TB_REAL_BITS)0 >> 1)
#define TB_R_LN2 ((TB_REAL)0.6931471805599453)
#define TB_R_LN2_LOW TB_REAL_PICK(-1.90465430e-9f, 2.3190468138462996e-17)
#define TB_R_LOG2E ((TB_REAL)1.4426950408889634)
#define TB_R_HALF_PI ((TB_REAL)1.5707963267948966)
#define TB_R_HALF_PI_LOW TB_REAL_PICK(-4.37113883e-8f, 6.123233995736766e-17)
#define TB_R_HALF_PI_LOWER TB_REAL_PICK(-1.71512451e-15f, -1.4973849048591698e-33)

TB_INLINE TB_REAL TB_EXACT(from_bits)(TB_REAL_BITS bits) {
    union {
        TB_REAL_BITS bits;
        TB_REAL real;
    } both = {bits};
    return both.real;
}

TB_INLINE TB_REAL_BITS TB_EXACT(to_bits)(TB_REAL real) {
    union {
        TB_REAL real;
        TB_REAL_BITS bits;
    } both = {real};
    return both.bits;
}

TB_INLINE TB_REAL TB_EXACT(two_to)(int power) {
    return TB_EXACT(from_bits)((TB_REAL_BITS)(power + TB_R_EXPONENT_BIAS) << TB_R_FRACTION_BITS);
}

TB_INLINE bool TB_EXACT(isnan)(TB_REAL x) { return !(TB_R_ABS(x) >= 0); }
TB_INLINE bool TB_EXACT(signbit)(TB_REAL x) { return TB_EXACT(to_bits)(x) >> (8 * sizeof x - 1); }

/* Libraries disagree on which of two zeros these return. */
TB_INLINE TB_REAL TB_EXACT(fmin)(TB_REAL a, TB_REAL b) { return b < a || TB_EXACT(isnan)(a) ? b : a; }
TB_INLINE TB_REAL TB_EXACT(fmax)(TB_REAL a, TB_REAL b) { return b > a || TB_EXACT(isnan)(a) ? b : a; }

/* Long division, in which no step rounds. A GPU's own version starts from an approximate quotient. */
TB_INLINE TB_REAL TB_EXACT(fmod)(TB_REAL x, TB_REAL y) {
    TB_REAL rest = TB_R_ABS(x), unit = TB_R_ABS(y), multiple = unit;
    if (!(rest < TB_R_INFINITY && unit > 0)) return TB_R_NAN;
    while (2 * multiple <= rest) multiple *= 2;
    while (rest >= unit) {
        if (rest >= multiple) rest -= multiple;
        multiple /= 2;
    }
    return TB_IEEE(copysign)(rest, x);
}

TB_INLINE TB_REAL TB_EXACT(remainder)(TB_REAL x, TB_REAL y) {
    TB_REAL unit = TB_R_ABS(y), rest = TB_EXACT(fmod)(TB_R_ABS(x), 2 * unit);
    bool odd = rest >= unit;
    if (odd) rest -= unit;
    if (rest > unit - rest || (odd && rest == unit - rest)) rest -= unit;
    return TB_EXACT(signbit)(x) ? -rest : rest;
}

/* e^(x + low) = (1 + result) * 2^power. */
TB_INLINE TB_REAL TB_EXACT(exp_reduced)(TB_REAL x, TB_REAL low, int *power) {
    TB_REAL whole = TB_IEEE(rint)(x * TB_R_LOG2E), sum = 0;
    TB_REAL rest = TB_R_FMA(-whole, TB_R_LN2, x) + TB_R_FMA(-whole, TB_R_LN2_LOW, low);
    *power = (int)whole;
    if (TB_R_WIDE) {
        sum = TB_R_FMA(1.0 / 6227020800, rest, 1.0 / 479001600);
        sum = TB_R_FMA(TB_R_FMA(sum, rest, 1.0 / 39916800), rest, 1.0 / 3628800);
        sum = TB_R_FMA(TB_R_FMA(sum, rest, 1.0 / 362880), rest, 1.0 / 40320);
    }
    sum = TB_R_WIDE ? TB_R_FMA(sum, rest, 1.0 / 5040) : (TB_REAL)(1.0 / 5040);
    sum = TB_R_FMA(TB_R_FMA(TB_R_FMA(sum, rest, 1.0 / 720), rest, 1.0 / 120), rest, 1.0 / 24);
    sum = TB_R_FMA(TB_R_FMA(sum, rest, 1.0 / 6), rest, 0.5);
    return TB_R_FMA(sum, rest * rest, rest);
}

TB_INLINE TB_REAL TB_EXACT(exp_of_sum)(TB_REAL x, TB_REAL low) {
    if (!(TB_R_ABS(x) < TB_REAL_PICK(110, 750))) return x < 0 ? 0 : x + TB_R_INFINITY;
    int power;
    TB_REAL fraction = 1 + TB_EXACT(exp_reduced)(x, low, &power);
    /* In two halves, because 2^power alone may be out of range. */
    return fraction * TB_EXACT(two_to)(power / 2) * TB_EXACT(two_to)(power - power / 2);
}

TB_INLINE TB_REAL TB_EXACT(exp)(TB_REAL x) { return TB_EXACT(exp_of_sum)(x, 0); }

TB_INLINE TB_REAL TB_EXACT(exp2)(TB_REAL x) {
    TB_REAL high = x * TB_R_LN2;
    return TB_EXACT(exp_of_sum)(high, TB_R_FMA(x, TB_R_LN2_LOW, TB_R_FMA(x, TB_R_LN2, -high)));
}

TB_INLINE TB_REAL TB_EXACT(expm1)(TB_REAL x) {
    if (!(TB_R_ABS(x) < 80)) return TB_EXACT(exp)(x) - 1;
    int power;
    TB_REAL rest = TB_EXACT(exp_reduced)(x, 0, &power), scale = TB_EXACT(two_to)(power);
    return x == 0 ? x : TB_R_FMA(scale, rest, scale - 1);
}

/* log(x) = result + low, which has a few more bits than TB_REAL holds. */
TB_INLINE TB_REAL TB_EXACT(log_as_sum)(TB_REAL x, TB_REAL *low) {
    *low = 0;
    if (!(x > 0 && x < TB_R_INFINITY)) return x == 0 ? -TB_R_INFINITY : x < 0 ? TB_R_NAN : x;
    int lift = x < TB_EXACT(two_to)(1 - TB_R_EXPONENT_BIAS) ? 64 : 0;
    TB_REAL_BITS bits = TB_EXACT(to_bits)(x * TB_EXACT(two_to)(lift));
    TB_REAL_BITS one = TB_EXACT(to_bits)(1), root_half = TB_EXACT(to_bits)((TB_REAL)0.7071067811865476);
    TB_REAL_BITS exponent = (bits + (one - root_half)) >> TB_R_FRACTION_BITS;
    TB_REAL power = (TB_REAL)((int)exponent - TB_R_EXPONENT_BIAS - lift);
    /* x = (1 + rest) * 2^power, and log(1 + rest) = 2 atanh(ratio) with |ratio| < 0.172. */
    TB_REAL rest = TB_EXACT(from_bits)(bits + one - (exponent << TB_R_FRACTION_BITS)) - 1;
    TB_REAL inverse = 1 / (2 + rest), ratio = rest * inverse, square = ratio * ratio, sum = 0;
    TB_REAL ratio_low = TB_R_FMA(-ratio, rest, rest - 2 * ratio) * inverse;
    TB_UNROLLED
    for (int term = TB_REAL_PICK(11, 23); term > 1; term -= 2) sum = TB_R_FMA(sum, square, 2 / (TB_REAL)term);
    TB_REAL whole = power * TB_R_LN2, high = whole + 2 * ratio;
    TB_REAL small = TB_R_FMA(power, TB_R_LN2_LOW, TB_R_FMA(power, TB_R_LN2, -whole)) + ((whole - high) + 2 * ratio);
    TB_REAL tail = TB_R_FMA(sum * square, ratio, TB_R_FMA(2 * ratio_low, 1 + square, small)), total = high + tail;
    *low = (high - total) + tail;
    return total;
}

TB_INLINE TB_REAL TB_EXACT(log)(TB_REAL x) {
    TB_REAL low;
    return TB_EXACT(log_as_sum)(x, &low);
}

TB_INLINE TB_REAL TB_EXACT(log_times)(TB_REAL x, TB_REAL factor, TB_REAL factor_low) {
    TB_REAL low, high = TB_EXACT(log_as_sum)(x, &low);
    return TB_R_ABS(high) < TB_R_INFINITY ? TB_R_FMA(high, factor, TB_R_FMA(high, factor_low, low * factor)) : high;
}

TB_INLINE TB_REAL TB_EXACT(log2)(TB_REAL x) {
    return TB_EXACT(log_times)(x, TB_R_LOG2E, TB_REAL_PICK(1.92596299e-8f, 2.0355273740931033e-17));
}

TB_INLINE TB_REAL TB_EXACT(log10)(TB_REAL x) {
    return TB_EXACT(log_times)(x, (TB_REAL)0.4342944819032518, TB_REAL_PICK(-1.01030500e-8f, 1.098319650216765e-17));
}

TB_INLINE TB_REAL TB_EXACT(log1p)(TB_REAL x) {
    TB_REAL rounded = 1 + x, low, high = TB_EXACT(log_as_sum)(rounded, &low);
    if (rounded == 1) return x;
    return TB_R_ABS(high) < TB_R_INFINITY ? high + (low + (x - (rounded - 1)) / rounded) : high;
}

TB_INLINE TB_REAL TB_EXACT(pow)(TB_REAL x, TB_REAL y) {
    if (y == 0 || x == 1) return 1;
    if (y == 2) return x * x;
    TB_REAL size = TB_R_ABS(x);
    bool whole = TB_IEEE(rint)(y) == y, odd = whole && 2 * TB_IEEE(rint)(y / 2) != y;
    TB_REAL sign = odd && TB_EXACT(signbit)(x) ? -1 : 1;
    if (x < 0 && size < TB_R_INFINITY && !whole) return TB_R_NAN;
    if (size == 1) return sign;
    if (whole && y > 0 && y < 64 && TB_IEEE(rint)(x) == x) {
        TB_REAL product = 1, factor = size;
        for (int left = (int)y; left; left /= 2) {
            if (left & 1) product *= factor;
            factor *= factor;
        }
        if (product <= TB_EXACT(two_to)(TB_R_FRACTION_BITS + 1)) return sign * product;
    }
    TB_REAL low, high = TB_EXACT(log_as_sum)(size, &low), exponent = y * high;
    return sign * TB_EXACT(exp_of_sum)(exponent, TB_R_FMA(y, low, TB_R_FMA(y, high, -exponent)));
}

TB_INLINE TB_REAL TB_EXACT(cbrt)(TB_REAL x) {
    TB_REAL size = TB_R_ABS(x);
    if (!(size > 0 && size < TB_R_INFINITY)) return x;
    TB_REAL root = TB_EXACT(exp)(TB_EXACT(log)(size) / 3);
    return TB_IEEE(copysign)(root - (root - size / (root * root)) / 3, x);
}

TB_INLINE TB_REAL TB_EXACT(hypot)(TB_REAL x, TB_REAL y) {
    TB_REAL larger = TB_EXACT(fmax)(TB_R_ABS(x), TB_R_ABS(y));
    if (larger == TB_R_INFINITY) return larger;
    /* Scaled, when the squares would be out of range. */
    int near = TB_REAL_PICK(40, 400), far = TB_REAL_PICK(90, 700);
    int power = larger > TB_EXACT(two_to)(near) ? -far : larger < TB_EXACT(two_to)(-near) ? far : 0;
    x *= TB_EXACT(two_to)(power);
    y *= TB_EXACT(two_to)(power);
    return TB_IEEE(sqrt)(TB_R_FMA(x, x, y * y)) * TB_EXACT(two_to)(-power);
}

TB_INLINE TB_REAL TB_EXACT(tanh)(TB_REAL x) {
    TB_REAL grown = TB_EXACT(expm1)(TB_R_ABS(x) > 20 ? 40 : 2 * TB_R_ABS(x));
    return TB_IEEE(copysign)(grown / (grown + 2), x);
}

/* e^x / 2, which is finite a little beyond where e^x is. */
TB_INLINE TB_REAL TB_EXACT(half_exp)(TB_REAL x) {
    TB_REAL high = x - TB_R_LN2;
    return TB_EXACT(exp_of_sum)(high, ((x - high) - TB_R_LN2) - TB_R_LN2_LOW);
}

TB_INLINE TB_REAL TB_EXACT(sinh)(TB_REAL x) {
    if (TB_R_ABS(x) > 20) return TB_IEEE(copysign)(TB_EXACT(half_exp)(TB_R_ABS(x)), x);
    TB_REAL grown = TB_EXACT(expm1)(TB_R_ABS(x));
    return TB_IEEE(copysign)((grown + grown / (grown + 1)) / 2, x);
}

TB_INLINE TB_REAL TB_EXACT(cosh)(TB_REAL x) {
    if (TB_R_ABS(x) > 20) return TB_EXACT(half_exp)(TB_R_ABS(x));
    TB_REAL grown = TB_EXACT(exp)(TB_R_ABS(x));
    return (grown + 1 / grown) / 2;
}

TB_INLINE TB_REAL TB_EXACT(asinh)(TB_REAL x) {
    TB_REAL size = TB_R_ABS(x);
    if (size > (TB_REAL)1e9) return TB_IEEE(copysign)(TB_EXACT(log)(size) + TB_R_LN2, x);
    return TB_IEEE(copysign)(TB_EXACT(log1p)(size + x * x / (1 + TB_IEEE(sqrt)(TB_R_FMA(x, x, 1)))), x);
}

TB_INLINE TB_REAL TB_EXACT(acosh)(TB_REAL x) {
    if (x > (TB_REAL)1e9) return TB_EXACT(log)(x) + TB_R_LN2;
    TB_REAL above = x - 1;
    return x < 1 ? TB_R_NAN : TB_EXACT(log1p)(above + TB_IEEE(sqrt)(TB_R_FMA(above, above, 2 * above)));
}

TB_INLINE TB_REAL TB_EXACT(atanh)(TB_REAL x) {
    TB_REAL size = TB_R_ABS(x);
    return size > 1 ? TB_R_NAN : TB_IEEE(copysign)(TB_EXACT(log1p)(2 * size / (1 - size)) / 2, x);
}

TB_INLINE TB_REAL TB_EXACT(less_quarters)(TB_REAL x, TB_REAL quarters) {
    x = TB_R_FMA(-quarters, TB_R_HALF_PI_LOW, TB_R_FMA(-quarters, TB_R_HALF_PI, x));
    return TB_R_FMA(-quarters, TB_R_HALF_PI_LOWER, x);
}

TB_INLINE void TB_EXACT(sincos)(TB_REAL x, TB_REAL *sine, TB_REAL *cosine) {
    /* A huge angle sheds whole turns until its count of quarter turns is exact. Infinity becomes NaN. */
    while (TB_R_ABS(x) > TB_REAL_PICK(131072, 1e9))
        x = 4 * TB_EXACT(less_quarters)(x / 4, TB_IEEE(rint)(x * (TB_REAL)0.15915494309189535));
    TB_REAL quarters = TB_IEEE(rint)(x * (TB_REAL)0.6366197723675814);
    TB_REAL angle = TB_EXACT(less_quarters)(x, quarters), square = angle * angle;
    TB_REAL odd = (TB_REAL)(1.0 / 362880), even = (TB_REAL)(-1.0 / 3628800);
    if (TB_R_WIDE) {
        TB_REAL sum = TB_R_FMA(TB_R_FMA(1.0 / 355687428096000, square, -1.0 / 1307674368000), square, 1.0 / 6227020800);
        odd = TB_R_FMA(TB_R_FMA(sum, square, -1.0 / 39916800), square, odd);
        sum = TB_R_FMA(TB_R_FMA(1.0 / 20922789888000, square, -1.0 / 87178291200), square, 1.0 / 479001600);
        even = TB_R_FMA(sum, square, even);
    }
    odd = TB_R_FMA(TB_R_FMA(TB_R_FMA(odd, square, -1.0 / 5040), square, 1.0 / 120), square, -1.0 / 6);
    even = TB_R_FMA(TB_R_FMA(TB_R_FMA(even, square, 1.0 / 40320), square, -1.0 / 720), square, 1.0 / 24);
    odd = x == 0 ? x : TB_R_FMA(odd * square, angle, angle);
    even = TB_R_FMA(TB_R_FMA(even, square, -0.5), square, 1);
    int quadrant = TB_EXACT(isnan)(x) ? 0 : (int)quarters;
    TB_REAL along = quadrant & 1 ? odd : even, across = quadrant & 1 ? even : odd;
    *sine = quadrant & 2 ? -across : across;
    *cosine = (quadrant + 1) & 2 ? -along : along;
}

TB_INLINE TB_REAL TB_EXACT(sin)(TB_REAL x) {
    TB_REAL sine, cosine;
    TB_EXACT(sincos)(x, &sine, &cosine);
    return sine;
}

TB_INLINE TB_REAL TB_EXACT(cos)(TB_REAL x) {
    TB_REAL sine, cosine;
    TB_EXACT(sincos)(x, &sine, &cosine);
    return cosine;
}

TB_INLINE TB_REAL TB_EXACT(tan)(TB_REAL x) {
    TB_REAL sine, cosine;
    TB_EXACT(sincos)(x, &sine, &cosine);
    return sine / cosine;
}

TB_INLINE TB_REAL TB_EXACT(atan2)(TB_REAL y, TB_REAL x) {
    if (TB_EXACT(isnan)(x) || TB_EXACT(isnan)(y)) return TB_R_NAN;
    bool steep = TB_R_ABS(y) > TB_R_ABS(x);
    TB_REAL rise = TB_R_ABS(steep ? x : y), run = TB_R_ABS(steep ? y : x);
    TB_REAL slope = rise == 0 ? 0 : rise == run ? 1 : rise / run, quarters = 0, sum = 0;
    /* The angle is quarters * pi / 2 + atan(slope), with |slope| at most tan(pi / 8). */
    if (slope > (TB_REAL)0.4142135623730950) {
        slope = (slope - 1) / (slope + 1);
        quarters = (TB_REAL)0.5;
    }
    if (steep) quarters = 1 - quarters;
    if (TB_EXACT(signbit)(x)) quarters = 2 - quarters;
    if (steep != TB_EXACT(signbit)(x)) slope = -slope;
    TB_REAL square = slope * slope;
    TB_UNROLLED
    for (int term = TB_REAL_PICK(19, 41); term > 1; term -= 2) sum = TB_R_FMA(sum, -square, 1 / (TB_REAL)term);
    TB_REAL angle = TB_R_FMA(-sum * square, slope, slope);
    return TB_IEEE(copysign)(TB_R_FMA(quarters, TB_R_HALF_PI, TB_R_FMA(quarters, TB_R_HALF_PI_LOW, angle)), y);
}

TB_INLINE TB_REAL TB_EXACT(atan)(TB_REAL x) { return TB_EXACT(atan2)(x, 1); }
TB_INLINE TB_REAL TB_EXACT(asin)(TB_REAL x) { return TB_EXACT(atan2)(x, TB_IEEE(sqrt)(TB_R_FMA(-x, x, 1))); }
TB_INLINE TB_REAL TB_EXACT(acos)(TB_REAL x) { return TB_EXACT(atan2)(TB_IEEE(sqrt)(TB_R_FMA(-x, x, 1)), x); }

#undef TB_R_WIDE
#undef TB_R_FRACTION_BITS
#undef TB_R_EXPONENT_BIAS
#undef TB_R_FMA
#undef TB_R_ABS
#undef TB_R_INFINITY
#undef TB_R_NAN
#undef TB_R_LN2
#undef TB_R_LN2_LOW
#undef TB_R_LOG2E
#undef TB_R_HALF_PI
#undef TB_R_HALF_PI_LOW
#undef TB_R_HALF_PI_LOWER
#undef TB_REAL
#undef TB_REAL_BITS
#undef TB_REAL_PICK
#undef TB_EXACT
#undef TB_IEEE
