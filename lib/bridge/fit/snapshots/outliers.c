#include "bridge/fit/snapshots/outliers.h"

#include "core/strata.h"

enum {
    SAMPLE_ROWS = 4096, /* for quantiles */
    LEAST_ROWS = 16,    /* fewer have no bulk to lie outside */
    POPULATION = 5,     /* rows: fewer are outliers */
};

/* A column's bulk is all but this share, by distance from the median. Its fence is FENCE times as
 * far out: Student's t with 2.5 degrees of freedom has 3e-5 of its mass beyond that. */
static const double TAIL_SHARE = 0.005, FENCE = 8;

/* In radii of the bulk. A drift that reached further would blur the bulk. Such values are codes, as
 * −99999 is for a missing one. */
static const double MOST_REACH = 200;

typedef struct {
    double median;
    double limit;     /* a cell that lies further from the median is an outlier */
    double low, high; /* of the others */
} extent_t;

/* Gives the radius of the bulk. */
static double find_bulk(const sbi_snapshot_t *s, int64_t column, int64_t count,
                        const int64_t *sample, double *values, double *median) {
    for (int64_t i = 0; i < count; i++)
        values[i] = sbi_element(&s->points, sample[i], column);
    sbi_sort(count, values);
    *median = values[count / 2];
    int64_t low = 0, high = count - 1;
    for (int64_t k = 0; k < (int64_t)ceil(TAIL_SHARE * (double)count); k++) {
        if (*median - values[low] > values[high] - *median)
            low++;
        else
            high--;
    }
    return fmax(*median - values[low], values[high] - *median);
}

/* A column whose bulk is constant has no outliers, since any other value is then its signal. */
static void find_extent(const sbi_snapshot_t *s, int64_t column, double radius, extent_t *e) {
    const sbi_population_t *p = &s->population;
    double furthest[POPULATION] = {0}; /* rising */
    for (int64_t i = 0; i < p->count; i++) {
        const double distance = fabs(sbi_element(&s->points, i, column) - e->median);
        if (p->weights[i] == 0 || distance <= furthest[0] || distance > MOST_REACH * radius)
            continue;
        furthest[0] = distance;
        sbi_sort(POPULATION, furthest);
    }
    e->limit = radius > 0 ? fmin(FENCE * fmax(furthest[0], radius), MOST_REACH * radius) : INFINITY;
    e->low = e->high = e->median;
    for (int64_t i = 0; i < p->count; i++) {
        const double value = sbi_element(&s->points, i, column);
        if (p->weights[i] > 0 && fabs(value - e->median) <= e->limit) {
            e->low = fmin(e->low, value);
            e->high = fmax(e->high, value);
        }
    }
}

static bool has_outlier(const sbi_snapshot_t *s, const extent_t *extents, int64_t row) {
    bool found = false;
    for (int64_t k = 0; k < s->points.columns; k++)
        found |= fabs(sbi_element(&s->points, row, k) - extents[k].median) > extents[k].limit;
    return found && s->population.weights[row] > 0;
}

/* A label that is mostly outliers is a population of its own. */
static sbdm_status_t move_in(sbdm_context_t *context, sbi_snapshot_t *s, const extent_t *extents,
                             int64_t *count) {
    const sbi_population_t *p = &s->population;
    const int64_t d = p->columns;
    double *margins = sbi_scratch(context, sbi_stratum_count(p->conditioning), sizeof *margins);
    if (!margins)
        return SBDM_OUT_OF_MEMORY;
    bool any = false;
    for (int64_t i = 0; i < p->count; i++) {
        const bool outlying = has_outlier(s, extents, i);
        margins[sbi_label_of(p->conditions, i)] += outlying ? -p->weights[i] : p->weights[i];
        any |= outlying;
    }
    if (!any)
        return SBDM_OK;
    double *points = sbi_scratch(context, p->count * d, sizeof *points);
    if (!points)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < p->count; i++) {
        double *row = points + i * d;
        sbi_read_row(&s->points, i, row);
        if (margins[sbi_label_of(p->conditions, i)] <= 0 || !has_outlier(s, extents, i))
            continue;
        for (int64_t k = 0; k < d; k++)
            if (fabs(row[k] - extents[k].median) > extents[k].limit)
                row[k] = fmax(extents[k].low, fmin(row[k], extents[k].high));
        ++*count;
    }
    s->points = sbdm_input_f64(points, p->count, d);
    return SBDM_OK;
}

sbdm_status_t sbi_winsorise(sbdm_context_t *context, sbi_snapshot_t *s, int64_t *count) {
    const sbi_population_t *p = &s->population;
    const int64_t size = sbi_min(p->count, SAMPLE_ROWS);
    if (size < LEAST_ROWS)
        return SBDM_OK;
    int64_t *sample = sbi_scratch(context, size, sizeof *sample);
    double *fences = sbi_scratch(context, p->columns + size, sizeof *fences);
    extent_t *extents = sbi_scratch(context, p->columns, sizeof *extents);
    if (!sample || !fences || !extents)
        return SBDM_OUT_OF_MEMORY;
    sbi_spread_over_mass(p->count, p->weights, size, sample);
    for (int64_t k = 0; k < p->columns; k++) {
        const double radius =
            find_bulk(s, k, size, sample, fences + p->columns, &extents[k].median);
        find_extent(s, k, radius, &extents[k]);
        fences[k] = radius > 0 ? FENCE * radius : INFINITY;
        SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, k, (double)k / (double)p->columns, 0));
    }
    s->fences = fences;
    return move_in(context, s, extents, count);
}
