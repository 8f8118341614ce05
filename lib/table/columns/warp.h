/* A smooth rising map from a number to a normal score: a bend in closed form, then a spline. It is
 * defined on the whole line, so a value past an edge is unlikely and not an error. */
#ifndef SBI_TABLE_COLUMNS_WARP_H
#define SBI_TABLE_COLUMNS_WARP_H

#include "table/columns/sample.h"

enum {
    SBI_MAX_KNOTS = 129
};

/* Of x = (value − centre) / scale. */
typedef enum {
    SBI_BEND_NONE,
    SBI_BEND_ASINH, /* draws in tails; with its centre on an edge, it is a logarithm */
    SBI_BEND_PROBIT /* opens up edges at x = 0 and x = span */
} sbi_bend_t;

typedef struct {
    double x;
    double z;
    double slope;
} sbi_knot_t;

typedef struct {
    int64_t bend;
    double centre;
    double scale;
    double span;
    int64_t knot_count; /* with one, the spline is a line */
    sbi_knot_t knots[SBI_MAX_KNOTS];
} sbi_warp_t;

/* Adds the logarithm of the slope to *log_slope, unless that is NULL. */
double sbi_warp_forward(const sbi_warp_t *warp, double value, double *log_slope);
double sbi_warp_inverse(const sbi_warp_t *warp, double z);

static inline void sbi_warp_identity(sbi_warp_t *warp) {
    *warp = (sbi_warp_t){.scale = 1, .knot_count = 1, .knots = {{0, 0, 1}}};
}

/* Normal scores suit a column's own law. Its noise given other columns is often normal on one of
 * the other two scales. */
typedef enum {
    SBI_SCALE_NORMAL_SCORES,
    SBI_SCALE_LINEAR,
    SBI_SCALE_LOGARITHMIC, /* for a column that is never negative, and otherwise linear */
    SBI_SCALES
} sbi_warp_scale_t;

typedef struct {
    double edges[2];  /* at which the values stop, or infinite */
    bool declared[2]; /* the map must open up that edge */
    double copies;    /* rows for each independent one */
    bool is_scale;    /* with so few values that each must keep its share */
    bool cautious;    /* bend only heavy tails, which spares linear relations */
    sbi_warp_scale_t scale;
    double spacing; /* of its lattice, or 0 */
} sbi_warp_hints_t;

/* The smoothest map that the sample supports. Its values are not all the same. */
void sbi_warp_fit(sbi_sample_t sample, const sbi_warp_hints_t *hints, sbi_warp_t *warp);

#endif
