#include "bridge/fit/snapshots/snapshot.h"

#include "data/split.h"
#include "table/whitening.h"

#include <float.h>

enum {
    ALL_LABELS = -1,
    LEAST_ROWS_PER_RAMP = 5 /* with fewer, a response would take much of the variance with it */
};

sbdm_status_t sbi_snapshot_weigh(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                 const sbdm_input_t *weights, sbi_snapshot_t *s) {
    sbi_population_t *p = &s->population;
    SBI_TRY(sbi_check_integer(context, "the number of points", s->points.rows, 1, INT32_MAX));
    p->count = s->points.rows;
    p->columns = s->points.columns;
    p->weights = sbi_take(context, memory, p->count, sizeof *p->weights);
    p->held_out = sbi_take(context, memory, p->count, sizeof *p->held_out);
    if (!p->weights || !p->held_out)
        return SBDM_OUT_OF_MEMORY;
    return sbi_read_weights(context, name, weights, p->count, p->weights, &(double){0});
}

/* A point is either held out or not, so each row that the split lends becomes two. */
static sbdm_status_t add_lent_rows(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sbi_split_t *split, sbi_snapshot_t *s) {
    const sbi_population_t old = s->population;
    const int64_t *lent = split->validation.rows + split->validation.count - split->lent;
    const int64_t count = old.count + split->lent, d = old.columns;
    sbi_population_t *p = &s->population;
    double *points = sbi_scratch(context, count * d, sizeof *points);
    int64_t *rows = sbi_scratch(context, count, sizeof *rows);
    if (!points || !rows)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count; i++)
        rows[i] = i < old.count ? i : lent[i - old.count];
    SBI_TRY(sbi_population_pick(context, memory, &old, count, rows, p));
    for (int64_t i = 0; i < count; i++) {
        const bool is_lent = i >= old.count;
        sbi_read_row(&s->points, rows[i], points + i * d);
        p->held_out[i] |= is_lent;
        p->weights[i] = old.weights[rows[i]] * (is_lent ? split->lent_share : 1);
        p->weights[rows[i]] -= is_lent ? p->weights[i] : 0;
    }
    s->points = sbdm_input_f64(points, count, d);
    return SBDM_OK;
}

sbdm_status_t sbi_hold_out(sbdm_context_t *context, sbi_arena_t *memory, double share,
                           int64_t count, sbi_snapshot_t *snapshots) {
    const sbi_snapshot_t *last = snapshots + count - 1;
    const sbi_population_t *p = &last->population;
    const sbdm_input_t weights = sbdm_input_f64(p->weights, p->count, 1);
    sbdm_rows_t about = last->about;
    about.weights = &weights;
    sbi_mark_t mark = sbi_scratch_begin(context);
    sbi_split_t split;
    SBI_TRY(sbi_split(context, &(sbi_joined_t){.cells = {{.view = &last->points}}}, &about, share,
                      &split));
    double trained = 0;
    for (int64_t i = 0; i < split.training.count; i++)
        trained += p->weights[split.training.rows[i]];
    for (int64_t i = 0; trained > 0 && i < split.validation.count - split.lent; i++)
        p->held_out[split.validation.rows[i]] = true;
    for (sbi_snapshot_t *s = snapshots; s <= last; s++) {
        s->copies = split.copies;
        s->groups = split.group_count;
        if (split.lent > 0)
            SBI_TRY(add_lent_rows(context, memory, &split, s));
    }
    return split.lent > 0 ? SBDM_OK : sbi_scratch_end(context, mark, SBDM_OK);
}

/* Adds up each label's mean of some rows, from one of them, so that a constant comes out exactly.
 */
static void find_means(const sbi_population_t *p, const sbdm_input_t *rows, const double *shares,
                       double *means) {
    SBI_NO_SPECULATION
    const int64_t d = rows->columns;
    int64_t heaviest = 0;
    for (int64_t i = 0; i < p->count; i++)
        heaviest = p->weights[i] > p->weights[heaviest] ? i : heaviest;
    for (int64_t i = 0; i < p->count; i++) {
        const int64_t label = sbi_label_of(p->conditions, i);
        for (int64_t k = 0; p->weights[i] > 0 && k < d; k++)
            means[label * d + k] += p->weights[i] / shares[label] *
                                    (sbi_element(rows, i, k) - sbi_element(rows, heaviest, k));
    }
    for (int64_t at = 0; at < sbi_stratum_count(p->conditioning) * d; at++)
        means[at] += sbi_element(rows, heaviest, at % d);
}

/* Least squares on what the slopes so far leave, within one label or all. `centres` are the labels'
 * means of the ramps. */
static sbdm_status_t add_slopes(sbdm_context_t *context, const sbi_snapshot_t *s,
                                const double *centres, int64_t only) {
    const sbi_population_t *p = &s->population;
    const int64_t d = p->columns, terms = p->conditioning->columns;
    int64_t count = 0;
    for (int64_t i = 0; i < p->count; i++)
        count += only == ALL_LABELS || sbi_label_of(p->conditions, i) == only;
    if (!sbi_trend_is_affordable(count, p->conditioning->encoder.dimension) ||
        count < LEAST_ROWS_PER_RAMP * terms)
        return SBDM_OK;
    double *slopes = sbi_scratch(context, terms * d + count * (terms + d), sizeof *slopes);
    if (!slopes)
        return SBDM_OUT_OF_MEMORY;
    double *features = slopes + terms * d, *values = features + count * terms, variation = 0;
    for (int64_t i = 0, row = 0; i < p->count; i++) {
        const int64_t label = sbi_label_of(p->conditions, i);
        if (only != ALL_LABELS && label != only)
            continue;
        double *x = features + row * terms, *y = values + row++ * d;
        const double root = sqrt(p->weights[i]);
        sbi_population_centre(p, p->conditions, i, y);
        for (int64_t k = 0; k < d; k++)
            y[k] = root * (sbi_element(&s->points, i, k) - y[k]);
        for (int64_t k = 0; k < terms; k++) {
            x[k] = root * (p->conditions.numbers[i * terms + k] - centres[label * terms + k]);
            const double beyond_rounding = fabs(x[k]) - FLT_EPSILON * root;
            if (beyond_rounding > variation) /* fmax here crashes GCC 12 for aarch64 */
                variation = beyond_rounding;
        }
    }
    if (variation > 0)
        SBI_TRY(sbi_fit_trend(context, count, terms, features, d, values, 0, slopes));
    for (int64_t at = 0; at < sbi_stratum_count(p->conditioning) * terms; at++) {
        for (int64_t k = 0; (only == ALL_LABELS || at / terms == only) && k < d; k++) {
            p->slopes[at * d + k] += slopes[at % terms * d + k];
            p->means[at / terms * d + k] -= centres[at] * slopes[at % terms * d + k];
        }
    }
    return SBDM_OK;
}

/* A label with rows enough has a response of its own, and the others have the common one. */
static sbdm_status_t find_slopes(sbdm_context_t *context, const double *shares,
                                 const sbi_snapshot_t *s) {
    const sbi_population_t *p = &s->population;
    const sbi_conditioning_t *c = p->conditioning;
    const sbdm_input_t numbers = sbdm_input_f32(p->conditions.numbers, p->count, c->columns);
    double *centres = sbi_scratch(context, sbi_stratum_count(c) * c->columns, sizeof *centres);
    if (!centres)
        return SBDM_OUT_OF_MEMORY;
    find_means(p, &numbers, shares, centres);
    sbi_mark_t mark = sbi_scratch_begin(context);
    for (int64_t only = ALL_LABELS; only < c->label_count; only++)
        SBI_TRY(sbi_scratch_end(context, mark, add_slopes(context, s, centres, only)));
    return SBDM_OK;
}

static void copy_from_stand_ins(const sbi_population_t *p) {
    const int64_t d = p->columns, each = p->conditioning->columns * d;
    for (int64_t label = 0; label < p->conditioning->label_count; label++) {
        const int64_t from = p->stand_ins[label];
        if (from == label || from == SBI_ENDED)
            continue;
        memcpy(p->means + label * d, p->means + from * d, (size_t)d * sizeof(double));
        memcpy(p->slopes + label * each, p->slopes + from * each, (size_t)each * sizeof(double));
    }
}

sbdm_status_t sbi_snapshot_centre(sbdm_context_t *context, sbi_arena_t *memory, sbi_snapshot_t *s) {
    sbi_population_t *p = &s->population;
    const sbi_conditioning_t *c = p->conditioning;
    const int64_t d = p->columns, strata = sbi_stratum_count(c);
    double *shares = sbi_scratch(context, strata + d, sizeof *shares);
    p->means = sbi_take(context, memory, strata * (1 + c->columns) * d, sizeof *p->means);
    if (!shares || !p->means)
        return SBDM_OUT_OF_MEMORY;
    p->slopes = p->means + strata * d;
    sbi_add_label_shares(p, p->weights, shares);
    find_means(p, &s->points, shares, p->means);
    if (c->columns > 0)
        SBI_TRY(find_slopes(context, shares, s));
    copy_from_stand_ins(p);
    double *centre = shares + strata;
    for (int64_t i = 0; i < p->count; i++) {
        sbi_population_centre(p, p->conditions, i, centre);
        for (int64_t k = 0; p->weights[i] > 0 && k < d; k++)
            p->variance += p->weights[i] *
                           sbi_square(fmin(fabs(sbi_element(&s->points, i, k) - centre[k]),
                                           s->fences ? s->fences[k] : INFINITY)) /
                           (double)d;
    }
    return isfinite(p->variance)
               ? SBDM_OK
               : SBI_REFUSE(context, "the points are too far apart: their variance overflows");
}
