/* The grid that a column's values lie on: whole numbers, cents, steps of five minutes. */
#ifndef SBI_TABLE_COLUMNS_LATTICE_H
#define SBI_TABLE_COLUMNS_LATTICE_H

#include "core/base.h"

#include <float.h>
#include <math.h>

/* The values (phase + k · step) / scale, for whole k. Dividing by a power of ten gives the very
 * number that its digits would parse to. A step of 0 is no grid. */
typedef struct {
    double scale;
    double step;
    double phase;
} sbi_lattice_t;

static const sbi_lattice_t SBI_WHOLE_NUMBERS = {1, 1, 0};

static inline double sbi_lattice_spacing(const sbi_lattice_t *lattice) {
    return lattice->step > 0 ? lattice->step / lattice->scale : 0;
}

/* `round` is rint, floor or ceil. */
static inline double sbi_lattice_snap(const sbi_lattice_t *l, double (*round)(double), double v) {
    if (l->step == 0 || isinf(v))
        return v;
    return (l->phase + round((v * l->scale - l->phase) / l->step) * l->step) / l->scale + 0.0;
}

/* The coarsest grid that holds every value but NaN. `least_gap` is the least that two differ by. */
sbi_lattice_t sbi_find_lattice(const double *values, int64_t count, double least_gap);

/* Whether two values differ only as 0.3 does from 0.1 + 0.2, or from its float32. */
bool sbi_same_to_rounding(double a, double b);

static inline bool sbi_is_on_lattice(const sbi_lattice_t *lattice, double value) {
    return sbi_same_to_rounding(sbi_lattice_snap(lattice, rint, value), value);
}

static inline bool sbi_is_float32(double value) {
    return fabs(value) <= FLT_MAX && (float)value == value;
}

#endif
