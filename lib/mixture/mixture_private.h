/* sbdm_mixture_t from inside. Noising keeps each covariance's eigenvectors, so they are stored. */
#ifndef SBI_MIXTURE_MIXTURE_PRIVATE_H
#define SBI_MIXTURE_MIXTURE_PRIVATE_H

#include "core/context_private.h"

#include <sbdm/mixture.h>

struct sbdm_mixture {
    sbi_arena_t memory;
    int64_t components;
    int64_t dimension;
    double *weights;
    double *means; /* components × dimension */
    double *covariances;
    double *roots; /* of the precisions, for the density; unlike the axes, they are accurate in any
                      units */
    double *log_heights; /* of each component at its mean */
    double *variances;   /* components × dimension, along the axes */
    double *axes;        /* for each component, its eigenvectors as rows */
};

/* Replaces a covariance with R, where RᵀR is its inverse, and gives the normal density's log at its
 * mean, which is NaN unless it is positive definite. `work` holds two rows. */
sbdm_status_t sbi_precision_root(sbdm_context_t *context, int64_t d, double *matrix, double *work,
                                 double *log_height);

#endif
