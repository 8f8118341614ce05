/* The two sets of points, each centred on its own mean and measured in units of σ. Shifting a set
 * changes its bridge only by that shift, so the mean's straight path is added back at the end. */
#ifndef SBI_BRIDGE_POPULATION_H
#define SBI_BRIDGE_POPULATION_H

#include "core/matrix.h"

typedef struct {
    int64_t count;
    int64_t columns;
    double *mean;    /* in the user's units */
    double variance; /* of a column, on average, likewise */
    bool weighted;
    double *weights; /* they sum to 1 */
    float *rows;
    bool *held_out; /* from the training of the drift that ends here */
} sbi_population_t;

/* Reads the weights, and finds the mean and variance. */
sbdm_status_t sbi_population_measure(sbdm_context_t *context, sbi_arena_t *memory,
                                     const char *weights_name, const sbdm_input_t *points,
                                     const sbdm_input_t *weights, sbi_population_t *population);

/* Converts any points to the population's units. */
sbdm_status_t sbi_population_convert(sbdm_context_t *context, const sbi_population_t *population,
                                     double sigma, const sbdm_input_t *points, float *rows);

static inline sbdm_input_t sbi_population_view(const sbi_population_t *population) {
    return sbdm_input_f32(population->rows, population->count, population->columns);
}

/* Writes `count` indices that follow the weights as evenly as so few can, in rising order. With
 * `held_out_only`, they come from those points, which must have some weight. */
void sbi_population_spread(const sbi_population_t *population, bool held_out_only, int64_t count,
                           int64_t *indices);

/* Those rows themselves, in scratch. Gives NULL without memory. */
float *sbi_population_sample(sbdm_context_t *context, const sbi_population_t *population,
                             bool held_out_only, int64_t count);

#endif
