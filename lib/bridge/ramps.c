/* A dose that many rows share is a knot, so it has a mean of its own, as a label does. Other knots
 * are quantiles. Each ramp rises by as much, so doses count as alike by their rank, on any scale.
 */
#include "bridge/ramps.h"

enum {
    ROWS_PER_RAMP = 15, /* in a snapshot, whose mean there is then right to a quarter of a spread */
};

static sbi_ramp_t straight(int64_t number) {
    return (sbi_ramp_t){(double)number, -INFINITY, INFINITY, 0, 1};
}

sbdm_status_t sbi_straight_ramps(sbdm_context_t *context, sbi_arena_t *memory,
                                 sbi_conditioning_t *c) {
    c->columns = c->encoder.dimension;
    c->ramps = sbi_take(context, memory, c->columns, sizeof *c->ramps);
    for (int64_t k = 0; c->ramps && k < c->columns; k++)
        c->ramps[k] = straight(k);
    return c->ramps ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

/* The first and the last value, those of `shared` rows or more, and one after each `spacing` rows.
 */
static int64_t find_knots(const double *sorted, int64_t rows, int64_t shared, int64_t spacing,
                          int64_t most, double *knots) {
    int64_t count = 0;
    for (int64_t first = 0, end, passed = 0; first < rows; first = end) {
        end = sbi_count_below(sorted, rows, sorted[first], true);
        const bool is_due = end - passed > spacing && rows - end > spacing / 2;
        if (first == 0 || end == rows || (count < most && (end - first >= shared || is_due))) {
            knots[count++] = sorted[first];
            passed = end;
        }
    }
    return count;
}

/* Together they rise as far as a uniform number of variance 1 does. The outer two run on. */
static void write_ramps(int64_t number, const double *knots, int64_t count, sbi_ramp_t *ramps) {
    for (int64_t k = 0; k < count; k++)
        ramps[k] = (sbi_ramp_t){
            (double)number, k == 0 ? -INFINITY : knots[k], k + 1 == count ? INFINITY : knots[k + 1],
            (knots[k] + knots[k + 1]) / 2, sqrt(12) / (double)count / (knots[k + 1] - knots[k])};
}

sbdm_status_t sbi_place_ramps(sbdm_context_t *context, sbi_arena_t *memory, sbi_features_t numbers,
                              int64_t rows, int64_t snapshots, sbi_conditioning_t *c) {
    const int64_t each = rows / snapshots / sbi_max(1, numbers.columns),
                  most = sbi_min(each / ROWS_PER_RAMP, SBI_MOST_RAMPS);
    if (most < 2)
        return sbi_straight_ramps(context, memory, c);
    /* The fifth root balances the bias and the variance of a piecewise-linear fit. */
    const int64_t spacing = (int64_t)((double)rows / pow((double)each, 0.2)),
                  shared = rows / (2 * most);
    double *sorted = sbi_scratch(context, rows, sizeof *sorted), knots[SBI_MOST_RAMPS + 1] = {0};
    c->ramps = sbi_take(context, memory, numbers.columns * most, sizeof *c->ramps);
    if (!sorted || !c->ramps)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t number = 0; number < numbers.columns; number++) {
        for (int64_t i = 0; i < rows; i++)
            sorted[i] = numbers.rows[i * numbers.columns + number];
        sbi_sort(rows, sorted);
        const int64_t count = find_knots(sorted, rows, shared, spacing, most, knots) - 1;
        if (count < 2)
            c->ramps[c->columns] = straight(number);
        else
            write_ramps(number, knots, count, c->ramps + c->columns);
        c->columns += sbi_max(count, 1);
    }
    return SBDM_OK;
}
