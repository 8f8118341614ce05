/* Elementary functions on vectors. */
#ifndef SBI_KERNELS_ELEMENTARY_H
#define SBI_KERNELS_ELEMENTARY_H

#include "kernels/kernels.h"
#include "kernels/vector.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

enum {
    MANTISSA_BITS = BY_TYPE(23, 52),
    WEIGHT_FLOOR = BY_TYPE(SBI_FLOOR_F32, SBI_FLOOR_F64),
    WEIGHT_CEILING = 100,
};

/* The highest power comes first. */
INLINE vec_t vec_polynomial(vec_t x, const real_t *coefficients, int count) {
    vec_t sum = vec_splat(coefficients[0]);
    UNROLL
    for (int i = 1; i < count; i++)
        sum = vec_fma(sum, x, vec_splat(coefficients[i]));
    return sum;
}

/* 2^x for |x| ≤ 125 within 2e-7, or in float64 for |x| ≤ 1021 within 4e-16. */
INLINE vec_t vec_exp2(vec_t x) {
#ifdef SBI_DOUBLE
    /* ln(2)^k / k! */
    static const real_t terms[] = {2.5678435993488206e-11,
                                   4.4455382718708116e-10,
                                   7.054911620801123e-09,
                                   1.01780860092397e-07,
                                   1.321548679014431e-06,
                                   1.5252733804059841e-05,
                                   0.0001540353039338161,
                                   0.0013333558146428443,
                                   0.009618129107628477,
                                   0.05550410866482158,
                                   0.24022650695910072,
                                   0.6931471805599453,
                                   1};
#else
    /* The least relative error on [−½, ½] that is exact at 0. */
    static const real_t terms[] = {0.00132647272f, 0.00967151281f, 0.0555073374f,
                                   0.240222421f,   0.693146978f,   1};
#endif
    /* Adding this rounds x to an integer, and leaves that in the low bits. */
    const real_t rounder = BY_TYPE(0x1.8p23f, 0x1.8p52);
    const vec_t shifted = x + rounder;
    const vec_t fraction = vec_polynomial(x - (shifted - rounder), terms, LENGTH(terms));
    return (vec_t)((bits_t)fraction + ((bits_t)shifted << MANTISSA_BITS));
}

/* 2^x for any x, held between the floor and the ceiling. */
INLINE vec_t vec_weight(vec_t x) {
    return vec_exp2(vec_min(vec_splat(WEIGHT_CEILING), vec_max(vec_splat(WEIGHT_FLOOR), x)));
}

/* sin(x)/x and cos x for |x| ≤ π/4, to the precision of float32. */
INLINE vec_t vec_sine_ratio(vec_t x) {
    static const real_t terms[] = {1.0f / 362880, -1.0f / 5040, 1.0f / 120, -1.0f / 6, 1};
    return vec_polynomial(x * x, terms, LENGTH(terms));
}

INLINE vec_t vec_cosine(vec_t x) {
    static const real_t terms[] = {1.0f / 40320, -1.0f / 720, 1.0f / 24, -0.5f, 1};
    return vec_polynomial(x * x, terms, LENGTH(terms));
}

/* log₂ x for a positive normal x, as its exponent plus 2 artanh((m − 1)/(m + 1)) / ln 2, with the
 * mantissa m between √½ and √2. */
INLINE vec_t vec_log2(vec_t x) {
    static const real_t terms[] = {
#ifdef SBI_DOUBLE
        1.0 / 19,      1.0 / 17,      1.0 / 15,      1.0 / 13,      1.0 / 11,
#endif
        (real_t)1 / 9, (real_t)1 / 7, (real_t)1 / 5, (real_t)1 / 3, 1};
    const bits_t least = (bits_t)vec_splat((real_t)M_SQRT1_2),
                 whole = (bits_t)vec_splat(BY_TYPE(0x1p23f, 0x1p52));
    const bits_t moved = (bits_t)x + ((bits_t)vec_splat(1) - least);
    const vec_t exponent =
        (vec_t)(moved >> MANTISSA_BITS | whole) - ((vec_t)whole + BY_TYPE(127.0f, 1023.0));
    const vec_t m = (vec_t)((moved & (((word_t)1 << MANTISSA_BITS) - 1)) + least);
    const vec_t ratio = (m - 1) / (m + 1);
    return vec_fma(ratio * (real_t)(2 * M_LOG2E),
                   vec_polynomial(ratio * ratio, terms, LENGTH(terms)), exponent);
}

#endif
