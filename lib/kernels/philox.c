/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC 2011), with one counter in each lane, and
 * normal draws from it by Box–Muller. */
#include "kernels/elementary.h"
#include "kernels/variant.h"

enum {
    WORDS = 4
};

INLINE void multiply_high_low(bits_t x, uint32_t factor, bits_t *high, bits_t *low) {
    const wide_t even = wide_multiply((wide_t)x, factor);
    const wide_t odd = wide_multiply((wide_t)x >> 32, factor);
    *high = (bits_t)(even >> 32 | (odd & ~(uint64_t)UINT32_MAX));
    *low = x * factor;
}

INLINE void philox(uint64_t seed, bits_t words[WORDS]) {
    uint32_t key[2] = {(uint32_t)seed, (uint32_t)(seed >> 32)};
    UNROLL
    for (int round = 0; round < 10; round++) {
        bits_t high[2], low[2];
        multiply_high_low(words[0], 0xD2511F53U, &high[0], &low[0]);
        multiply_high_low(words[2], 0xCD9E8D57U, &high[1], &low[1]);
        words[0] = high[1] ^ words[1] ^ key[0];
        words[1] = low[1];
        words[2] = high[0] ^ words[3] ^ key[1];
        words[3] = low[0];
        key[0] += 0x9E3779B9U;
        key[1] += 0xBB67AE85U;
    }
}

/* For positive normal x: ln x = e ln 2 + 2 atanh((m − 1)/(m + 1)), with m in [√½, √2).
 * vec_log2 rounds otherwise, and a seed must keep its draws. */
INLINE vec_t logarithm(vec_t x) {
    static const float terms[] = {2.0f / 9, 2.0f / 7, 2.0f / 5, 2.0f / 3, 2};
    const signed_t exponent = (signed_t)((bits_t)x - 0x3f3504f3U) >> MANTISSA_BITS;
    const vec_t m = (vec_t)((bits_t)x - ((bits_t)exponent << MANTISSA_BITS));
    const vec_t s = (m - 1) / (m + 1);
    return vec_fma(__builtin_convertvector(exponent, vec_t), vec_splat(0.693147181f),
                   s * vec_polynomial(s * s, terms, LENGTH(terms)));
}

/* The first word gives the radius. The second gives an angle within π/4 of an axis, and its two
 * lowest bits pick which of the four half-axes that is. */
INLINE void box_muller(bits_t pair[2]) {
    const vec_t uniform =
        (__builtin_convertvector((signed_t)(pair[0] >> 1), vec_t) + 0.5f) * 0x1p-31f;
    const vec_t radius = vec_sqrt(-2 * logarithm(uniform));
    const vec_t angle =
        __builtin_convertvector((signed_t)pair[1], vec_t) * (float)(0x1p-33 * SBI_PI);
    const vec_t across = radius * angle * vec_sine_ratio(angle);
    vec_t along = radius * vec_cosine(angle);
    along = (vec_t)((bits_t)along ^ pair[1] << 31);
    const bits_t swap = (bits_t)((pair[1] & 2) != 0);
    pair[0] = (bits_t)vec_select(swap, across, along);
    pair[1] = (bits_t)vec_select(swap, along, across);
}

/* Lanes take consecutive blocks of four columns, and run on from one row into the next. */
INLINE void generate(sbi_counter_t at, int64_t rows, int64_t columns, bool normal, char *out) {
    int64_t row = 0, column = 0;
    while (row < rows) {
        uint32_t counters[WORDS][LANES] = {0}, drawn[WORDS][LANES];
        int64_t counts[LANES];
        int used = 0;
        for (; used < LANES && row < rows; used++) {
            const uint64_t index = at.first_row + (uint64_t)row;
            counters[0][used] = (uint32_t)(column / WORDS);
            counters[1][used] = at.tag;
            counters[2][used] = (uint32_t)index;
            counters[3][used] = (uint32_t)(index >> 32);
            counts[used] = sbi_min(WORDS, columns - column);
            column += WORDS;
            if (column >= columns) {
                column = 0;
                row++;
            }
        }
        bits_t words[WORDS];
        memcpy(words, counters, sizeof words);
        philox(at.seed, words);
        if (normal) {
            box_muller(words);
            box_muller(words + 2);
        }
        memcpy(drawn, words, sizeof words);
        for (int lane = 0; lane < used; lane++) {
            UNROLL
            for (int word = 0; word < WORDS; word++)
                if (word < counts[lane])
                    memcpy(out + word * sizeof(uint32_t), &drawn[word][lane], sizeof(uint32_t));
            out += counts[lane] * (int64_t)sizeof(uint32_t);
        }
    }
}

void KERNEL(random_bits)(sbi_counter_t at, int64_t rows, int64_t columns, uint32_t *bits) {
    generate(at, rows, columns, false, (char *)bits);
}

void KERNEL(normals)(sbi_counter_t at, int64_t rows, int64_t columns, float *normals) {
    generate(at, rows, columns, true, (char *)normals);
}
