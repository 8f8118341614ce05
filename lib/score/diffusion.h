/* A score-based diffusion of points, each of which may come with more that is known of it.
 *
 * Its approximator's inputs are the noised point, any Fourier features, and then the covariates. */
#ifndef SBI_SCORE_DIFFUSION_H
#define SBI_SCORE_DIFFUSION_H

#include "approx/fourier.h"
#include "approx/instance.h"
#include "score/levels.h"

enum {
    SBI_STANDARD_STEPS = 64,
    SBI_MOST_OWN_STEPS = 32
};

/* A fitted diffusion's own sampler, which follows the probability flow. */
typedef struct {
    int64_t count; /* 0 if it has none, and samples by the standard scheme */
    sbdm_step_t steps[SBI_MOST_OWN_STEPS];
} sbi_schedule_t;

typedef struct {
    sbdm_form_t form;
    sbi_span_t span;
    bool pretrained; /* so its approximator sees the time itself */
    int64_t dimension;
    int64_t covariates;
    int64_t conditions;
    bool masked; /* a point may lack some dimensions */
    sbi_fourier_t fourier;
    sbi_instance_t instance;         /* absent if the dimension is 0 */
    double energies[SBI_LEVEL_BINS]; /* of the score, at the middle of each bin of its span */
    sbi_schedule_t schedule;
} sbi_diffusion_t;

/* What is known of one point. */
typedef struct {
    float *covariates;
    float *conditions;
    uint8_t *drawn; /* by dimension: 1, or 0 if the point lacks it */
} sbi_given_t;

/* With no projections yet. */
sbi_fourier_t sbi_score_fourier(int64_t dimension);

/* Sets the widths of a shape. */
sbdm_shape_t sbi_score_shape(const sbi_diffusion_t *diffusion, sbdm_shape_t shape);

/* Whether the noised point is all the inputs. */
static inline bool sbi_inputs_are_plain(const sbi_diffusion_t *d) {
    return !d->masked && d->instance.shape.inputs == d->dimension;
}

/* `point` may be the start of `inputs`. */
void sbi_write_score_inputs(const sbi_kernels_t *kernels, const sbi_diffusion_t *diffusion,
                            sbi_given_t given, const float *point, double level, float *inputs);

/* All that a fit found, but the instance. The caller has set the widths. */
void sbi_describe_diffusion(sbi_archive_t *archive, sbi_arena_t *memory,
                            sbi_diffusion_t *diffusion);

#endif
