#include "table/columns/lattice.h"

#include <float.h>

enum {
    LEAST_VALUES_FOR_STEP = 16, /* fewer have a common divisor by chance */
    VALUES_PER_ODD_ONE = 500,
    MOST_PLAIN_STEPS = 4096, /* of a grid that is not decimal; a finer one is hard to be sure of */
};

static const double MOST_SCALE = 1e9;
static const double EXACT_INTEGERS = 0x1p52;

/* What a few sums or a change of units leave in a float64. */
static const double ROUNDING = 64 * DBL_EPSILON;

/* The share of a step by which a value may miss a grid, however coarse its own rounding is. */
static const double STEP_TOLERANCE = 1e-3;

bool sbi_same_to_rounding(double a, double b) {
    if (a == b || (a == rint(a) && b == rint(b)))
        return a == b;
    const double precision = sbi_is_float32(a) != sbi_is_float32(b) ? FLT_EPSILON / 2 : ROUNDING;
    return fabs(a / 2 - b / 2) <= precision * fabs(a / 2);
}

static bool has_decimals(double value, double scale) {
    const double scaled = value * scale;
    const double miss = fabs(scaled - rint(scaled));
    if (sbi_is_float32(value) && value != rint(value))
        return miss <= FLT_EPSILON / 2 * fabs(scaled);
    return miss <= ROUNDING * fabs(scaled) && miss <= STEP_TOLERANCE;
}

/* The least power of ten that makes every value whole, but for a few that none does; or 0. */
static double decimal_scale(const double *values, int64_t count, double reach) {
    double scale = 1;
    for (int64_t i = 0, odd = 0; i < count && reach < EXACT_INTEGERS / scale; i++) {
        double own = scale;
        while (own <= MOST_SCALE && !isnan(values[i]) && !has_decimals(values[i], own))
            own *= 10;
        if (own > MOST_SCALE && ++odd > count / VALUES_PER_ODD_ONE)
            return 0;
        scale = own <= MOST_SCALE ? own : scale;
    }
    return reach < EXACT_INTEGERS / scale ? scale : 0;
}

static sbi_lattice_t decimal_lattice(const double *values, int64_t count, double scale,
                                     double least) {
    const int64_t origin = llrint(least * scale);
    int64_t step = 0, others = 0;
    for (int64_t i = 0; i < count && step != 1; i++) {
        int64_t offset = isnan(values[i]) ? 0 : llrint(values[i] * scale) - origin;
        others += offset > 0;
        while (offset > 0) {
            const int64_t remainder = step % offset;
            step = offset;
            offset = remainder;
        }
    }
    if (others < LEAST_VALUES_FOR_STEP || step == 0)
        step = 1;
    return (sbi_lattice_t){scale, (double)step, (double)(origin % step)};
}

/* Such as pixels over 255, or counts that were standardised. */
static sbi_lattice_t plain_lattice(const double *values, int64_t count, double least, double most,
                                   double least_gap) {
    if (least_gap < 1 / MOST_SCALE || (most - least) / MOST_PLAIN_STEPS > least_gap ||
        most <= least || count < LEAST_VALUES_FOR_STEP)
        return (sbi_lattice_t){0};
    const double scale = fmax(1, rint((most - least) / least_gap)) / (most - least);
    for (int64_t i = 0; i < count; i++) {
        const double steps = isnan(values[i]) ? 0 : (values[i] - least) * scale;
        if (fabs(steps - rint(steps)) > STEP_TOLERANCE)
            return (sbi_lattice_t){0};
    }
    return (sbi_lattice_t){scale, 1, least * scale};
}

sbi_lattice_t sbi_find_lattice(const double *values, int64_t count, double least_gap) {
    double least = INFINITY, most = -INFINITY;
    for (int64_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    if (least > most)
        return (sbi_lattice_t){0};
    const double scale = decimal_scale(values, count, fmax(fabs(least), fabs(most)));
    const sbi_lattice_t decimal =
        scale > 0 ? decimal_lattice(values, count, scale, least) : (sbi_lattice_t){0};
    if (2 * sbi_lattice_spacing(&decimal) > least_gap || least_gap > most - least)
        return decimal;
    const sbi_lattice_t plain = plain_lattice(values, count, least, most, least_gap);
    return plain.step > 0 && least_gap < most - least ? plain : decimal;
}
