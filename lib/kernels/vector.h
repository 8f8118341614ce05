/* One vector type for every instruction set. Arithmetic, comparisons and casts are the compiler's
 * vector operators; only what those lack is spelled out here. A source file gets float32 lanes,
 * or float64 if the build defines SBI_DOUBLE. */
#ifndef SBI_KERNELS_VECTOR_H
#define SBI_KERNELS_VECTOR_H

#include "kernels/kernels.h"

#ifdef SBI_DOUBLE
typedef double real_t;
typedef uint64_t word_t;
#define BY_TYPE(for_float, for_double) for_double
#else
typedef float real_t;
typedef uint32_t word_t;
#define BY_TYPE(for_float, for_double) for_float
#endif

#if defined(SBI_AVX512)
#include <immintrin.h>
#define VECTOR_BYTES 64
#define X86(name) _mm512_##name
#define NATIVE(name) BY_TYPE(_mm512_##name##_ps, _mm512_##name##_pd)
typedef __m512i native_integers_t;
#elif defined(SBI_AVX2)
#include <immintrin.h>
#define VECTOR_BYTES 32
#define X86(name) _mm256_##name
#define NATIVE(name) BY_TYPE(_mm256_##name##_ps, _mm256_##name##_pd)
typedef __m256i native_integers_t;
#elif defined(SBI_NEON)
#include <arm_neon.h>
#define VECTOR_BYTES 16
#define NATIVE(name) BY_TYPE(v##name##q_f32, v##name##q_f64)
#else
#define VECTOR_BYTES 16
#endif

#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
/* Given a count, Clang unrolls before inlining has made the bound a constant. */
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

typedef real_t vec_t __attribute__((vector_size(VECTOR_BYTES)));
typedef word_t bits_t __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t signed_t __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t wide_t __attribute__((vector_size(VECTOR_BYTES)));
typedef vec_t unaligned_vec_t __attribute__((aligned(sizeof(real_t)), may_alias));

enum {
    LANES = VECTOR_BYTES / sizeof(real_t),
    PANEL_VECTORS = SBI_PANEL / LANES
};

INLINE vec_t vec_load(const real_t *from) {
    return *(const unaligned_vec_t *)from;
}

INLINE void vec_store(real_t *to, vec_t value) {
    *(unaligned_vec_t *)to = value;
}

INLINE vec_t vec_splat(real_t value) {
    return value - (vec_t){0};
}

/* `mask` is the result of a comparison. */
INLINE vec_t vec_select(bits_t mask, vec_t if_set, vec_t if_clear) {
    return (vec_t)((mask & (bits_t)if_set) | (~mask & (bits_t)if_clear));
}

/* a·b + c */
INLINE vec_t vec_fma(vec_t a, vec_t b, vec_t c) {
#if defined(X86)
    return NATIVE(fmadd)(a, b, c);
#elif defined(SBI_NEON)
    return NATIVE(fma)(c, a, b);
#else
    return a * b + c;
#endif
}

/* Both give NaN if their second argument is NaN, so a bound goes first. */
INLINE vec_t vec_max(vec_t a, vec_t b) {
#ifdef NATIVE
    return NATIVE(max)(a, b);
#else
    return vec_select((bits_t)(a > b), a, b);
#endif
}

INLINE vec_t vec_min(vec_t a, vec_t b) {
#ifdef NATIVE
    return NATIVE(min)(a, b);
#else
    return vec_select((bits_t)(a < b), a, b);
#endif
}

INLINE vec_t vec_abs(vec_t x) {
    return (vec_t)((bits_t)x & (word_t)-1 >> 1);
}

INLINE vec_t vec_sqrt(vec_t x) {
#ifdef NATIVE
    return NATIVE(sqrt)(x);
#else
    for (int i = 0; i < LANES; i++)
        x[i] = BY_TYPE(sqrtf, sqrt)(x[i]);
    return x;
#endif
}

#ifndef SBI_DOUBLE
/* Two bfloat16 values in each lane, rounded to the nearest. */
INLINE vec_t vec_pair(vec_t low, vec_t high) {
    return (vec_t)(((bits_t)low + 0x8000) >> 16 | (((bits_t)high + 0x8000) & 0xffff0000));
}

/* c plus both products of the pairs in a and b. */
INLINE vec_t vec_dot_pairs(vec_t a, vec_t b, vec_t c) {
#if defined(SBI_AVX512) && defined(__AVX512BF16__)
    return _mm512_dpbf16_ps(c, (__m512bh)a, (__m512bh)b);
#else
    c = vec_fma((vec_t)((bits_t)a & 0xffff0000), (vec_t)((bits_t)b & 0xffff0000), c);
    return vec_fma((vec_t)((bits_t)a << 16), (vec_t)((bits_t)b << 16), c);
#endif
}
#endif

/* The full products of the low 32 bits of each 64-bit lane. */
INLINE wide_t wide_multiply(wide_t a, uint32_t b) {
#if defined(X86)
    return (wide_t)X86(mul_epu32)((native_integers_t)a, (native_integers_t)((wide_t){0} + b));
#elif defined(SBI_NEON)
    return vmull_n_u32(vmovn_u64(a), b);
#else
    return (a & UINT32_MAX) * b;
#endif
}

/* Whether a comparison held in any lane. */
INLINE bool vec_any(bits_t mask) {
#ifdef SBI_AVX2
    return NATIVE(movemask)((vec_t)mask) != 0;
#elif defined(SBI_AVX512)
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
#else
    uint64_t any = 0;
    UNROLL
    for (int i = 0; i < VECTOR_BYTES / 8; i++)
        any |= ((wide_t)mask)[i];
    return any != 0;
#endif
}

/* Lists first + i for each lane i in which a ≥ b, and counts them. It may write a place a lane. */
INLINE int vec_list_at_least(vec_t a, vec_t b, int32_t first, int32_t *places) {
#ifdef SBI_AVX512
    const uint16_t kept = BY_TYPE(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)(a, b, _CMP_GE_OQ);
    const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                  listed = _mm512_maskz_compress_epi32(
                      kept, _mm512_add_epi32(lanes, _mm512_set1_epi32(first)));
    memcpy(places, &listed, LANES * sizeof *places);
    return __builtin_popcount(kept);
#elif defined(SBI_AVX2)
    /* For each mask of four lanes, those that it has set. */
    static const int32_t set[16][4] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                       {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                       {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const unsigned kept = (unsigned)NATIVE(movemask)((vec_t)(a >= b));
    UNROLL
    for (int i = 0; i < LANES; i += 4)
        _mm_storeu_si128((void *)(places + __builtin_popcount(kept & ((1U << i) - 1))),
                         _mm_add_epi32(_mm_loadu_si128((const void *)set[kept >> i & 15]),
                                       _mm_set1_epi32(first + i)));
    return __builtin_popcount(kept);
#else
    const bits_t kept = (bits_t)(a >= b);
    int count = 0;
    if (!vec_any(kept))
        return 0;
    /* No branch on a lane, which would be a toss-up. */
    UNROLL
    for (int i = 0; i < LANES; i++) {
        places[count] = first + i;
        count += (int)(kept[i] & 1);
    }
    return count;
#endif
}

INLINE real_t vec_largest(vec_t x) {
    real_t largest = x[0];
    for (int i = 1; i < LANES; i++)
        largest = x[i] > largest ? x[i] : largest;
    return largest;
}

INLINE real_t vec_sum(vec_t x) {
    typedef real_t part_t __attribute__((vector_size(16)));
    part_t parts[VECTOR_BYTES / 16];
    memcpy(parts, &x, sizeof x);
    UNROLL
    for (int i = 1; i < VECTOR_BYTES / 16; i++)
        parts[0] += parts[i];
    return BY_TYPE((parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]),
                   parts[0][0] + parts[0][1]);
}

#endif
