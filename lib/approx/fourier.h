/* Fourier features (Tancik et al. 2020): sines and cosines of a few projections of a point, as
 * further inputs. With them, an approximator resolves fine structure along those far sooner.
 *
 * A row of inputs is the point, and then for each octave all the sines and all the cosines. */
#ifndef SBI_APPROX_FOURIER_H
#define SBI_APPROX_FOURIER_H

#include "kernels/kernels.h"
#include "store/archive.h"

enum {
    SBI_MOST_PROJECTIONS = SBI_MOST_ANGLES
};

typedef struct {
    int64_t dimension;
    int64_t octaves; /* at most SBI_MOST_OCTAVES */
    float frequency; /* of the lowest */
    float height;
    /* The projections: first some of the point's own coordinates, and then any directions. */
    int64_t axis_count;
    int64_t axes[SBI_MOST_PROJECTIONS];
    int64_t direction_count;
    float *directions; /* one a row */
} sbi_fourier_t;

static inline int64_t sbi_projection_count(const sbi_fourier_t *f) {
    return f->axis_count + f->direction_count;
}

/* With the point. */
static inline int64_t sbi_fourier_width(const sbi_fourier_t *f) {
    return f->dimension + 2 * f->octaves * sbi_projection_count(f);
}

/* The height at which all the features together have half the variance of a white point. */
static inline float sbi_balanced_height(const sbi_fourier_t *f) {
    return sqrtf((float)f->dimension / (float)sbi_max(1, sbi_fourier_width(f) - f->dimension));
}

/* Copies directions that lie one a row. */
sbdm_status_t sbi_fourier_set_directions(sbdm_context_t *context, sbi_arena_t *memory,
                                         const float *rows, int64_t count, sbi_fourier_t *fourier);

sbdm_status_t sbi_fourier_copy(sbdm_context_t *context, sbi_arena_t *memory,
                               const sbi_fourier_t *from, sbi_fourier_t *to);

/* Completes a row of inputs that starts with its point. A feature fades out where noise with the
 * deviation `blur` would wipe it out. An axis has none where `present`, unless NULL, is 0. */
void sbi_fourier_write(const sbi_kernels_t *kernels, const sbi_fourier_t *fourier, float blur,
                       const uint8_t *present, float *inputs);

/* Replaces the point in a row of inputs with its projections, as many as fit, and then zeros. */
void sbi_fourier_keep_projections(const sbi_fourier_t *fourier, float *inputs);

/* From a gradient in those inputs to one in the point. */
void sbi_fourier_pull_back(const sbi_fourier_t *fourier, const float *inputs, const float *gradient,
                           float *in_point);

/* The projections and the height. The caller has set the dimension. */
void sbi_describe_fourier(sbi_archive_t *archive, sbi_arena_t *memory, sbi_fourier_t *fourier);

#endif
