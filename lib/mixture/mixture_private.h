/* sbdm_mixture_t from inside. Noising keeps each covariance's eigenvectors, so they are stored. */
#ifndef SBI_MIXTURE_MIXTURE_PRIVATE_H
#define SBI_MIXTURE_MIXTURE_PRIVATE_H

#include "core/context_private.h"

#include <sbdm/mixture.h>

/* A component this far below the highest at a point has no share of it. */
static const double SBI_NEGLIGIBLE_NATS = 100;

struct sbdm_mixture {
    sbi_arena_t memory;
    int64_t components;
    int64_t dimension;
    double *weights;
    double *means; /* components × dimension */
    double *covariances;
    /* Of the precisions, for the density. Unlike the axes, they are accurate in any units. */
    double *roots;
    double *log_heights; /* of each component at its mean */
    double *variances;   /* components × dimension, along the axes */
    double *axes;        /* for each component, its eigenvectors as rows */
};

/* Replaces a covariance with R, where RᵀR is its inverse, and gives the normal density's log at its
 * mean, which is NaN unless it is positive definite. `work` holds two rows. */
sbdm_status_t sbi_precision_root(sbdm_context_t *context, int64_t d, double *matrix, double *work,
                                 double *log_height);

/* In doubles, for the next three calls, which tasks may make. */
static inline int64_t sbi_mixture_work(const sbdm_mixture_t *m) {
    return m->components + 2 * m->dimension;
}

/* Leaves each component's share of it at the start of the work. */
double sbi_mixture_log_density(const sbdm_mixture_t *mixture, const double *point, double *work);

int64_t sbi_pick_component(const sbdm_mixture_t *mixture, const double *shares, double uniform);

/* From standard normal `noise`. */
void sbi_add_component_noise(const sbdm_mixture_t *mixture, int64_t component, double scale,
                             const float *noise, double *work, double *point);

/* Into scratch. */
sbdm_status_t sbi_mixture_draw(sbdm_context_t *context, const sbdm_mixture_t *mixture,
                               uint64_t seed, int64_t count, double **points);

#endif
