/* The map of one column: u = (g((v − centre) / scale) − mean) / deviation, where g is asinh for a
 * heavy-tailed column and otherwise nothing. */
#ifndef SBI_TRANSFORM_COLUMN_H
#define SBI_TRANSFORM_COLUMN_H

#include "core/moments.h"

#include <math.h>

typedef struct {
    double warped; /* 1 or 0 */
    double centre;
    double scale;
    double mean;
    double deviation;
} sbi_column_map_t;

static inline double sbi_column_forward(const sbi_column_map_t *map, double v) {
    const double x = (v - map->centre) / map->scale;
    return ((map->warped != 0 ? asinh(x) : x) - map->mean) / map->deviation;
}

static inline double sbi_column_inverse(const sbi_column_map_t *map, double u) {
    const double x = u * map->deviation + map->mean;
    return (map->warped != 0 ? sinh(x) : x) * map->scale + map->centre;
}

/* What a sample says of a column's bulk. The spread is 0 if every value is the same. */
typedef struct {
    double median;
    double spread;
} sbi_bulk_t;

/* Sorts the sample. */
sbi_bulk_t sbi_column_bulk(double *sample, int64_t count);

/* Chooses the warp from a sample, which it sorts, and from the whole column's moments. It leaves
 * the mean at 0 and the deviation at 1. */
sbi_column_map_t sbi_column_choose(double *sample, int64_t count, const sbi_moments_t *moments,
                                   bool may_warp);

#endif
