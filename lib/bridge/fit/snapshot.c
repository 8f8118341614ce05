#include "bridge/fit/snapshot.h"

#include "data/split.h"
#include "table/whitening.h"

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
    p->weights = sbi_take(context, memory, count, sizeof *p->weights);
    p->held_out = sbi_take(context, memory, count, sizeof *p->held_out);
    if (!points || !p->weights || !p->held_out)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_conditions_init(context, memory, p->conditioning, count, &p->conditions));
    for (int64_t i = 0; i < count; i++) {
        const bool is_lent = i >= old.count;
        const int64_t row = is_lent ? lent[i - old.count] : i;
        sbi_read_row(&s->points, row, points + i * d);
        sbi_copy_condition(p->conditioning, old.conditions, row, p->conditions, i);
        p->held_out[i] = is_lent || old.held_out[row];
        p->weights[i] = old.weights[row] * (is_lent ? split->lent_share : 1);
        p->weights[row] -= is_lent ? p->weights[i] : 0;
    }
    p->count = count;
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

/* Least squares within the labels. */
static sbdm_status_t find_slopes(sbdm_context_t *context, const double *shares, sbi_snapshot_t *s) {
    sbi_population_t *p = &s->population;
    const int64_t n = p->count, d = p->columns, terms = p->conditioning->columns,
                  strata = sbi_stratum_count(p->conditioning);
    const sbdm_input_t numbers = sbdm_input_f32(p->conditions.numbers, n, terms);
    double *centres = sbi_scratch(context, strata * terms + n * (terms + d), sizeof *centres);
    if (!centres)
        return SBDM_OUT_OF_MEMORY;
    double *features = centres + strata * terms, *values = features + n * terms;
    find_means(p, &numbers, shares, centres);
    for (int64_t i = 0; i < n; i++) {
        const int64_t label = sbi_label_of(p->conditions, i);
        const double root = sqrt(p->weights[i]);
        for (int64_t k = 0; k < terms; k++)
            features[i * terms + k] =
                root * (sbi_element(&numbers, i, k) - centres[label * terms + k]);
        for (int64_t k = 0; k < d; k++)
            values[i * d + k] = root * (sbi_element(&s->points, i, k) - p->means[label * d + k]);
    }
    SBI_TRY(sbi_fit_trend(context, n, terms, features, d, values, 0, p->slopes));
    for (int64_t at = 0; at < strata * terms; at++)
        for (int64_t k = 0; k < d; k++)
            p->means[at / terms * d + k] -= centres[at] * p->slopes[at % terms * d + k];
    return SBDM_OK;
}

sbdm_status_t sbi_snapshot_centre(sbdm_context_t *context, sbi_arena_t *memory, sbi_snapshot_t *s) {
    sbi_population_t *p = &s->population;
    const sbi_conditioning_t *c = p->conditioning;
    const int64_t d = p->columns, strata = sbi_stratum_count(c);
    double *shares = sbi_scratch(context, strata + d, sizeof *shares);
    p->means = sbi_take(context, memory, (strata + c->columns) * d, sizeof *p->means);
    if (!shares || !p->means)
        return SBDM_OUT_OF_MEMORY;
    p->slopes = p->means + strata * d;
    sbi_add_label_shares(p, p->weights, shares);
    for (int64_t label = 0; label < c->label_count; label++)
        if (shares[label] == 0)
            return SBI_REFUSE(context, "label %.17g has no point with weight at time %.17g",
                              c->labels[label], s->time);
    find_means(p, &s->points, shares, p->means);
    if (sbi_trend_is_affordable(p->count, c->columns))
        SBI_TRY(find_slopes(context, shares, s));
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
