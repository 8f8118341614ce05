/* Sines and cosines of a few angles, and of their doubles. */
#include "kernels/elementary.h"
#include "kernels/variant.h"

/* An angle is held within this, where its quarter turns times the first part of π/2 are exact. */
static const float MOST_ANGLE = 5e4f;
static const float QUARTER_TURN[2] = {1.5703125f, 4.83826795e-4f};

INLINE void sine_and_cosine(vec_t angle, vec_t *sine, vec_t *cosine) {
    const float rounder = 0x1.8p23f;
    angle = vec_min(vec_splat(MOST_ANGLE), vec_max(vec_splat(-MOST_ANGLE), angle));
    const vec_t shifted = angle * (float)M_2_PI + rounder, quarters = shifted - rounder,
                rest = angle - quarters * QUARTER_TURN[0] - quarters * QUARTER_TURN[1],
                across = rest * vec_sine_ratio(rest), along = vec_cosine(rest);
    const bits_t turns = (bits_t)shifted, odd = (bits_t)((turns & 1) != 0);
    *sine = (vec_t)((bits_t)vec_select(odd, along, across) ^ (turns & 2) << 30);
    *cosine = (vec_t)((bits_t)vec_select(odd, across, along) ^ ((turns + 1) & 2) << 30);
}

/* Stores rise, so each covers what the last wrote past its count. */
void KERNEL(sinusoids)(const sbi_sinusoids_t *s, float *features) {
    const int64_t vectors = sbi_divide_up(s->count, LANES);
    vec_t sines[SBI_MOST_ANGLES / LANES], cosines[SBI_MOST_ANGLES / LANES];
    for (int64_t v = 0; v < vectors; v++)
        sine_and_cosine(vec_load(s->angles + v * LANES), &sines[v], &cosines[v]);
    for (int64_t octave = 0; octave < s->octaves; octave++, features += 2 * s->count) {
        for (int64_t v = 0; v < vectors; v++)
            vec_store(features + v * LANES,
                      s->gains[octave] * vec_load(s->heights + v * LANES) * sines[v]);
        for (int64_t v = 0; v < vectors; v++) {
            const vec_t sine = sines[v], cosine = cosines[v];
            vec_store(features + s->count + v * LANES,
                      s->gains[octave] * vec_load(s->heights + v * LANES) * cosine);
            sines[v] = 2 * sine * cosine;
            cosines[v] = (cosine - sine) * (cosine + sine);
        }
    }
}
