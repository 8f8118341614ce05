/* The values that a column can take: its bounds, its sign, its edges and its lattice. */
#include "table/columns/column.h"

#include "table/calendar.h"

#include <float.h>

enum {
    LEAST_ROWS_FOR_SIGN = 20, /* with fewer, a column can be all of one sign by chance */
    ROUNDING_BITS = 3,        /* which adds at most an eighth to a condition's margin */
};

/* A condition further than this share of its range beyond it is one that training said nothing of.
 */
static const double CONDITION_MARGIN = 0.5;

static void find_edges(const sbi_evidence_t *e, sbi_support_t *s) {
    const sbi_sample_t sample = e->sample;
    const double least = sample.entries[0].value, most = sample.entries[sample.count - 1].value;
    const bool has_sign = sample.count + e->zeros >= LEAST_ROWS_FOR_SIGN;
    if (isinf(s->lower)) {
        s->least = sbi_find_edge(sample, 0);
        if (has_sign && least >= 0 && sbi_stops_at_zero(sample))
            s->lower = s->least = 0;
        if (has_sign && least >= 0)
            s->least =
                fmax(s->least, least > 0 ? fmin(least, sbi_lattice_spacing(&s->lattice)) : 0);
    }
    if (isinf(s->upper))
        s->most = fmin(sbi_find_edge(sample, 1), has_sign && most <= 0 ? 0 : INFINITY);
    if (e->declared.kind == SBDM_COLUMN_DATE) {
        s->least = fmax(s->least, SBI_FIRST_DATE);
        s->most = fmin(s->most, SBI_LAST_DATE);
    }
    /* Rounding must not push the lattice's last value out. */
    s->least = fmin(sbi_lattice_snap(&s->lattice, ceil, s->least), least);
    s->most = fmax(sbi_lattice_snap(&s->lattice, floor, s->most), most);
}

/* The ends are rounded outward, or a file would give away the two rows that set them. */
void sbi_widen_range(double least, double most, sbi_support_t *s) {
    const double margin = CONDITION_MARGIN * (most - least);
    double ends[2] = {least - margin, most + margin};
    if (isnormal(margin)) {
        const double step = ldexp(1, ilogb(margin) - ROUNDING_BITS);
        ends[0] = floor(ends[0] / step) * step;
        ends[1] = ceil(ends[1] / step) * step;
    }
    s->least = isinf(s->lower) ? ends[0] : s->lower;
    s->most = isinf(s->upper) ? ends[1] : s->upper;
}

sbi_support_t sbi_declared_support(const sbdm_column_t *d) {
    return (sbi_support_t){d->lower, d->upper, d->lower, d->upper,
                           d->kind == SBDM_COLUMN_INTEGER ? SBI_WHOLE_NUMBERS : (sbi_lattice_t){0}};
}

sbi_support_t sbi_find_support(const sbi_evidence_t *e) {
    const sbdm_column_t *declared = &e->declared;
    sbi_support_t s = sbi_declared_support(declared);
    if (e->sample.count == 0)
        return s;
    if (e->is_condition) {
        sbi_widen_range(e->sample.entries[0].value, e->sample.entries[e->sample.count - 1].value,
                        &s);
        s.lattice = (sbi_lattice_t){0};
        return s;
    }
    if (declared->kind != SBDM_COLUMN_CONTINUOUS)
        s.lattice = e->lattice.step > 0
                        ? e->lattice
                        : sbi_find_lattice(e->values, e->rows, sbi_least_gap(e->sample));
    find_edges(e, &s);
    return s;
}

double sbi_support_snap(const sbi_support_t *s, double value) {
    if (!isfinite(value))
        return value;
    value = sbi_lattice_snap(&s->lattice, rint, value);
    return value < s->least ? s->least : value > s->most ? s->most : value;
}

double sbi_support_narrow(const sbi_support_t *s, double value) {
    if (isnan(value) || fabs(value) > FLT_MAX)
        return value;
    const float narrow = (float)value;
    if (narrow >= s->lower && narrow <= s->upper)
        return value;
    return nextafterf(narrow, narrow < s->lower ? INFINITY : -INFINITY);
}

static bool is_within(double value, double least, double most) {
    return (value >= least || sbi_same_to_rounding(value, least)) &&
           (value <= most || sbi_same_to_rounding(value, most));
}

sbi_fitness_t sbi_support_judge(const sbi_support_t *s, double value) {
    if (isnan(value))
        return SBI_USUAL;
    return !is_within(value, s->lower, s->upper)  ? SBI_IMPOSSIBLE
           : !is_within(value, s->least, s->most) ? SBI_UNUSUAL
                                                  : SBI_USUAL;
}
