/* The law of a simulation's outputs, as a network's outputs describe it: a chance of failure, and a
 * mixture of nearly normal laws. */
#ifndef SBI_POSTERIOR_HEAD_H
#define SBI_POSTERIOR_HEAD_H

#include "core/base.h"

enum {
    SBI_MOST_OUTPUTS = 512,
    SBI_MOST_HEAD_COMPONENTS = 4,
};

typedef struct {
    int64_t dimension;
    int64_t components;
    bool is_full;        /* each has a whole covariance, and not only variances */
    double failed_share; /* of the simulations */
} sbi_head_t;

/* How many outputs it reads. With zeros it is about the standard normal law. */
int64_t sbi_head_width(const sbi_head_t *head);

/* One row of outputs, made ready for many points. */
typedef struct {
    const sbi_head_t *head;
    const float *outputs;
    double log_success;
    double log_failure;
    double log_peak;                          /* the highest component's height */
    double heights[SBI_MOST_HEAD_COMPONENTS]; /* over that */
    double shares[SBI_MOST_HEAD_COMPONENTS];
    float roots[SBI_MOST_HEAD_COMPONENTS][SBI_MOST_OUTPUTS]; /* of the precisions */
} sbi_law_t;

void sbi_read_law(const sbi_head_t *head, const float *outputs, sbi_law_t *law);

/* Of `count` points that succeeded, each less `centre`. */
double sbi_law_log_density(const sbi_law_t *law, int64_t count, const float *points,
                           const float *centre);

/* How far out a point is, in deviations of the component that explains it best, with that one's
 * rarity counted in. */
double sbi_law_radius(const sbi_law_t *law, const float *point, const float *centre);

/* A row loss. The targets are the point, and then 1 if the simulation failed. */
float sbi_head_loss(const sbi_head_t *head, const float *targets, float *outputs);

#endif
