/* The points at one end of a segment, each less the mean for its condition, and in units of the
 * segment's noise. Shifting a set changes its bridge only by that shift, so the mean's straight
 * path is added back at the end. */
#ifndef SBI_BRIDGE_POPULATION_H
#define SBI_BRIDGE_POPULATION_H

#include "bridge/conditions.h"

enum {
    SBI_ENDED = -1
};

typedef struct {
    const sbi_conditioning_t *conditioning;
    int64_t columns;
    /* In the user's units. */
    double *means;   /* a row for each label, or just one */
    double *slopes;  /* for each of those, a row for each ramp of the condition */
    double variance; /* of a column about those, on average */
    /* By label, that whose points stand for it at this time: its own, an ancestor's, or SBI_ENDED.
     * It has their means and slopes. */
    int64_t *stand_ins;

    int64_t count; /* 0 in a plan that was loaded without its points */
    float *rows;
    double *weights; /* they sum to 1 */
    bool *held_out;  /* from training, and from the covariance */
    sbi_conditions_t conditions;
    double *growth_rates; /* that the user guessed, or NULL */
} sbi_population_t;

/* The mean for one point's condition. */
void sbi_population_centre(const sbi_population_t *population, sbi_conditions_t conditions,
                           int64_t point, double *centre);

/* Converts any points to the population's units. `unit` is the noise over the whole segment. A
 * point with a weight of 0, if they are given, is put at the mean. Takes scratch. */
sbdm_status_t sbi_population_convert(sbdm_context_t *context, const sbi_population_t *population,
                                     double unit, const sbdm_input_t *points,
                                     sbi_conditions_t conditions, const double *weights,
                                     float *rows);

static inline sbdm_input_t sbi_population_view(const sbi_population_t *population) {
    return sbdm_input_f32(population->rows, population->count, population->columns);
}

/* Takes one of its points back to the user's units. */
void sbi_population_restore(const sbi_population_t *population, double unit, int64_t point,
                            double *row);

/* Adds each point's weight to its label's share. */
void sbi_add_label_shares(const sbi_population_t *population, const double *weights,
                          double *shares);

/* Scales the weights so that each label's have a mean of 1. Writes the log of each label's mean
 * before that, or NaN if it has no point, unless `log_means` is NULL. Takes scratch. */
sbdm_status_t sbi_even_out_labels(sbdm_context_t *context, const sbi_population_t *population,
                                  double *log_means);

/* A population of the points at those places, with equal weights. It has no rows if `from` has
 * none. */
sbdm_status_t sbi_population_pick(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_population_t *from, int64_t count,
                                  const int64_t *places, sbi_population_t *picked);

/* One in scratch, of `count` points that follow those weights, one for each of `from`. */
sbdm_status_t sbi_population_sample(sbdm_context_t *context, const sbi_population_t *from,
                                    const double *weights, int64_t count, sbi_population_t *sample);

#endif
