#include "table/column.h"

#include "core/matrix.h"

enum {
    QUANTILES = 256
};

/* A warp bends the relations between columns, so it has to earn this many nats a row. */
static const double LEAST_GAIN = 0.1;

/* Ties alone can show a gain, so a column must also reach this many spreads from its median. */
static const double LEAST_REACH = 6;

/* The spread is the median distance from the median, among the values that differ from it. */
sbi_bulk_t sbi_column_bulk(double *sample, int64_t count) {
    sbi_sort(count, sample);
    sbi_bulk_t bulk = {sample[count / 2], 0};
    int64_t below = count / 2, above = count / 2;
    while (below >= 0 && sample[below] == bulk.median)
        below--;
    while (above < count && sample[above] == bulk.median)
        above++;
    for (int64_t left = (below + 1 + count - above + 1) / 2; left > 0; left--) {
        const double down = below >= 0 ? bulk.median - sample[below] : INFINITY;
        const double up = above < count ? sample[above] - bulk.median : INFINITY;
        bulk.spread = fmin(down, up);
        if (down < up)
            below--;
        else
            above++;
    }
    return bulk;
}

/* The mean log-likelihood of a normal law fitted after the warp, up to a constant. */
static double warped_likelihood(const double *sorted, int64_t count, double centre, double scale) {
    const int64_t points = sbi_min(count, QUANTILES);
    sbi_moments_t moments = {0};
    double log_slope = 0;
    for (int64_t i = 0; i < points; i++) {
        const double x = (sorted[(2 * i + 1) * count / (2 * points)] - centre) / scale;
        sbi_moments_add(&moments, asinh(x));
        log_slope -= log(hypot(1, x));
    }
    if (moments.squares == 0)
        return -INFINITY;
    return log_slope / moments.count - log(scale) - 0.5 * log(moments.squares / moments.count);
}

/* A centre at the edge of the data makes the warp a logarithm, which suits a one-sided tail. */
sbi_column_map_t sbi_column_choose(double *sample, int64_t count, const sbi_moments_t *moments,
                                   bool may_warp) {
    static const double centres[] = {0.01, 0.25, 0.5, 0.75, 0.99}, scales[] = {0.25, 0.5, 1, 2, 4};
    const sbi_bulk_t bulk = sbi_column_bulk(sample, count);
    const double reach = fmax(moments->most - bulk.median, bulk.median - moments->least);
    sbi_column_map_t map = {.centre = bulk.median, .scale = reach, .deviation = 1};
    if (!may_warp || bulk.spread == 0 || reach < LEAST_REACH * bulk.spread)
        return map;
    double best = LEAST_GAIN - 0.5 * log(moments->squares / moments->count);
    for (size_t i = 0; i < sizeof centres / sizeof *centres; i++) {
        for (size_t j = 0; j < sizeof scales / sizeof *scales; j++) {
            const double centre = sample[(int64_t)(centres[i] * (double)count)];
            const double scale = scales[j] * bulk.spread;
            const double likelihood = warped_likelihood(sample, count, centre, scale);
            if (likelihood > best) {
                best = likelihood;
                map = (sbi_column_map_t){1, centre, scale, 0, 1};
            }
        }
    }
    return map;
}
