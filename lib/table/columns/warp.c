/* The spline is rational quadratic (Gregory and Delbourgo, 1982): it rises, has a continuous slope,
 * and inverts in closed form. Past its last knots it is a line. */
#include "table/columns/warp.h"

#include "core/normal.h"

/* sinh and the normal tail stay finite within this. */
static const double MOST_EXPONENT = 600;

static double clamped(double exponent) {
    return fmin(fmax(exponent, -MOST_EXPONENT), MOST_EXPONENT);
}

/* Between the edges, asinh(x) + asinh(x − span) is the logit of x / span. */
static double probit(double x, double span, double *log_slope) {
    const double logit = clamped(asinh(x) + asinh(x - span)), tail = 1 / (1 + exp(fabs(logit)));
    const double z = copysign(sbi_normal_quantile(tail), logit);
    if (log_slope)
        *log_slope += log(1 / hypot(1, x) + 1 / hypot(1, x - span)) + log(tail * (1 - tail)) -
                      sbi_normal_log_density(z);
    return z;
}

static double undo_probit(double z, double span) {
    const double tail = fmax(sbi_normal_below(-fabs(z)), exp(-MOST_EXPONENT));
    const double half = 0.5 * log(tail / (1 - tail));
    const double from_edge = sinh(half + asinh(span / (2 * cosh(half))));
    return z < 0 ? from_edge : span - from_edge;
}

/* The last knot at or below a score, or else a value; the first if there is none. */
static const sbi_knot_t *knot_below(const sbi_warp_t *warp, bool by_score, double key) {
    const sbi_knot_t *a = warp->knots;
    for (int64_t count = warp->knot_count; count > 1; count -= count / 2)
        a += key >= (by_score ? a[count / 2].z : a[count / 2].x) ? count / 2 : 0;
    return a;
}

static double spline(const sbi_warp_t *warp, double x, double *log_slope) {
    const sbi_knot_t *a = knot_below(warp, false, x), *last = warp->knots + warp->knot_count - 1;
    if (a == last || x < a->x) {
        if (log_slope)
            *log_slope += log(a->slope);
        return a->z + a->slope * (x - a->x);
    }
    const sbi_knot_t *b = a + 1;
    const double t = (x - a->x) / (b->x - a->x), chord = (b->z - a->z) / (b->x - a->x);
    const double middle = t * (1 - t), below = chord + (a->slope + b->slope - 2 * chord) * middle;
    if (log_slope)
        *log_slope += log(sbi_square(chord / below) *
                          (b->slope * t * t + 2 * chord * middle + a->slope * sbi_square(1 - t)));
    return a->z + (b->z - a->z) * (chord * t * t + a->slope * middle) / below;
}

static double undo_spline(const sbi_warp_t *warp, double z) {
    const sbi_knot_t *a = knot_below(warp, true, z), *last = warp->knots + warp->knot_count - 1;
    if (a == last || z < a->z)
        return a->x + (z - a->z) / a->slope;
    const sbi_knot_t *b = a + 1;
    const double share = (z - a->z) / (b->z - a->z), chord = (b->z - a->z) / (b->x - a->x);
    const double linear = a->slope - share * (a->slope + b->slope - 2 * chord);
    const double root = sqrt(fmax(0, linear * linear + 4 * (chord - linear) * chord * share));
    return a->x + (b->x - a->x) * 2 * chord * share / (linear + root);
}

double sbi_warp_forward(const sbi_warp_t *warp, double value, double *log_slope) {
    double x = (value - warp->centre) / warp->scale;
    if (log_slope)
        *log_slope -= log(warp->scale) + (warp->bend == SBI_BEND_ASINH ? log(hypot(1, x)) : 0);
    if (warp->bend == SBI_BEND_ASINH)
        x = asinh(x);
    else if (warp->bend == SBI_BEND_PROBIT)
        x = probit(x, warp->span, log_slope);
    return spline(warp, x, log_slope);
}

double sbi_warp_inverse(const sbi_warp_t *warp, double z) {
    double x = undo_spline(warp, z);
    if (warp->bend == SBI_BEND_ASINH)
        x = sinh(clamped(x));
    else if (warp->bend == SBI_BEND_PROBIT)
        x = undo_probit(x, warp->span);
    return x * warp->scale + warp->centre;
}
