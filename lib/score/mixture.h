/* sbdm_mixture_t from inside. Noising keeps each covariance's eigenvectors, so they are stored. */
#ifndef SBI_SCORE_MIXTURE_H
#define SBI_SCORE_MIXTURE_H

#include "core/context.h"

#include <sbdm/mixture.h>

struct sbdm_mixture {
    sbi_arena_t memory;
    int64_t components;
    int64_t dimension;
    double *weights;
    double *means;     /* components × dimension */
    double *variances; /* likewise, along the axes */
    double *axes;      /* for each component, its eigenvectors as rows */
};

#endif
