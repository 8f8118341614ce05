#include "approx/fourier.h"

enum {
    LANES = 4
};

/* Noise of deviation σ damps a sine of frequency f by exp(−(f σ)²/2). The factor keeps each a
 * little longer than that, and the limit keeps it from becoming subnormal. */
static const float FADING = 0.7f, FADED = 1e-6f;

sbdm_status_t sbi_fourier_set_directions(sbdm_context_t *context, sbi_arena_t *memory,
                                         const float *rows, int64_t count, sbi_fourier_t *f) {
    f->direction_count = count;
    f->directions = sbi_take(context, memory, count * f->dimension, sizeof *f->directions);
    if (!f->directions)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count * f->dimension; i++)
        f->directions[i] = rows[i];
    return SBDM_OK;
}

sbdm_status_t sbi_fourier_copy(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_fourier_t *from, sbi_fourier_t *to) {
    *to = *from;
    return sbi_fourier_set_directions(context, memory, from->directions, from->direction_count, to);
}

/* In lanes, which the compiler can make a vector of. */
static float dot(int64_t count, const float *a, const float *b) {
    float lanes[LANES] = {0}, sum = 0;
    int64_t k = 0;
    for (; k + LANES <= count; k += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += a[k + lane] * b[k + lane];
    for (; k < count; k++)
        sum += a[k] * b[k];
    return sum + ((lanes[0] + lanes[2]) + (lanes[1] + lanes[3]));
}

static void project(const sbi_fourier_t *f, const float *point, float *along) {
    for (int64_t p = 0; p < f->axis_count; p++)
        along[p] = point[f->axes[p]];
    for (int64_t p = 0; p < f->direction_count; p++)
        along[f->axis_count + p] = dot(f->dimension, point, f->directions + p * f->dimension);
}

void sbi_fourier_write(const sbi_kernels_t *kernels, const sbi_fourier_t *f, float blur,
                       const uint8_t *present, float *inputs) {
    const int64_t count = sbi_projection_count(f);
    if (count == 0)
        return;
    sbi_sinusoids_t s;
    s.count = count;
    s.octaves = f->octaves;
    memset(s.angles, 0, sizeof s.angles);
    project(f, inputs, s.angles);
    for (int64_t p = 0; p < sbi_round_up(count, SBI_PANEL); p++) {
        s.angles[p] *= f->frequency;
        s.heights[p] = f->height;
    }
    for (int64_t p = 0; present && p < f->axis_count; p++)
        s.heights[p] = present[f->axes[p]] ? f->height : 0;
    float kept = expf(-0.5f * (float)fmin(sbi_square(FADING * f->frequency * blur), 80));
    for (int64_t octave = 0; octave < f->octaves; octave++) {
        kept = s.gains[octave] = kept > FADED ? kept : 0;
        kept *= kept;
        kept *= kept;
    }
    float features[2 * SBI_MOST_OCTAVES * SBI_MOST_ANGLES + SBI_PANEL];
    kernels->sinusoids(&s, features);
    memcpy(inputs + f->dimension, features, (size_t)(2 * f->octaves * count) * sizeof *features);
}

void sbi_fourier_keep_projections(const sbi_fourier_t *f, float *inputs) {
    float along[SBI_MOST_PROJECTIONS] = {0};
    project(f, inputs, along);
    for (int64_t k = 0; k < f->dimension; k++)
        inputs[k] = k < SBI_MOST_PROJECTIONS ? along[k] : 0;
}

void sbi_fourier_pull_back(const sbi_fourier_t *f, const float *inputs, const float *gradient,
                           float *restrict in_point) {
    const int64_t count = sbi_projection_count(f), d = f->dimension;
    float along[SBI_MOST_PROJECTIONS];
    memset(along, 0, (size_t)count * sizeof *along);
    for (int64_t octave = 0; octave < f->octaves; octave++) {
        const float frequency = f->frequency * (float)(1 << octave);
        const int64_t sines = d + 2 * octave * count, cosines = sines + count;
        for (int64_t p = 0; p < count; p++)
            along[p] += frequency * (gradient[sines + p] * inputs[cosines + p] -
                                     gradient[cosines + p] * inputs[sines + p]);
    }
    memcpy(in_point, gradient, (size_t)d * sizeof *in_point);
    for (int64_t p = 0; p < f->axis_count; p++)
        in_point[f->axes[p]] += along[p];
    for (int64_t p = 0; p < f->direction_count; p++)
        for (int64_t k = 0; k < d; k++)
            in_point[k] += along[f->axis_count + p] * f->directions[p * d + k];
}

void sbi_describe_fourier(sbi_archive_t *a, sbi_arena_t *memory, sbi_fourier_t *f) {
    f->height = (float)sbi_archive_real(a, "fourier_height", SBI_F64, f->height);
    f->axis_count =
        sbi_archive_integer(a, "fourier_axis_count", f->axis_count, 0, SBI_MOST_PROJECTIONS);
    sbi_archive_field(a, "fourier_axes", SBI_I64, f->axis_count, SBI_VECTOR, f->axes);
    for (int64_t p = 0; p < f->axis_count; p++)
        sbi_archive_expect(a, f->axes[p] >= 0 && f->axes[p] < f->dimension, "fourier_axes");
    f->direction_count = sbi_archive_integer(a, "fourier_direction_count", f->direction_count, 0,
                                             SBI_MOST_PROJECTIONS - f->axis_count);
    f->directions = sbi_archive_array(a, memory, "fourier_directions", SBI_F32, f->direction_count,
                                      f->dimension, f->directions);
}
