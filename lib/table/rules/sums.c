/* Sums of a few columns with signs, whose residual may be a fee or a duration.
 * Terms are added while they bring the residuals of two rows closer together. */
#include "table/rules/candidates.h"

enum {
    PAIRS = 256,      /* of rows */
    LEAST_PAIRS = 16, /* that have no gap, to judge a term by */
    BEAM = 3,         /* first terms that are followed up */
};

/* In nats of closeness: for a term to be added, and for a sum to be worth scoring. */
static const double LEAST_STEP = 0.05, PROMISING = 1;

typedef struct {
    sbi_candidate_t candidate;
    double differences[PAIRS]; /* of its residual, between each row and the next */
    double distance;
} sum_t;

static int64_t pair_count(const sbi_target_t *t) {
    return sbi_min(PAIRS, t->search->rows - 1);
}

/* The mean logarithm of the differences, with a further term. The bits of a double are a good
 * enough logarithm. */
static double distance_with(const sbi_target_t *t, const sum_t *sum, sbdm_term_t term) {
    const double *values = t->search->summaries[term.column].values,
                 step = sbi_resolution(&t->search->summaries[t->column]);
    int64_t total = 0, count = 0;
    for (int64_t i = 0; i < pair_count(t); i++) {
        const double gap =
            step + fabs(sum->differences[i] - term.factor * (values[i + 1] - values[i]));
        total += isnan(gap) ? 0 : (int64_t)(sbi_bits_of(gap) >> 32);
        count += !isnan(gap);
    }
    return count < LEAST_PAIRS ? INFINITY : M_LN2 * (double)total / 0x1p20 / (double)count;
}

static bool has_term(const sbi_candidate_t *c, int64_t column) {
    for (int64_t k = 0; k < c->rule.term_count; k++)
        if (c->terms[k].column == column)
            return true;
    return false;
}

/* Adds the best term that leaves a distance above `above`. False if none helps. */
static bool extend(const sbi_target_t *t, sum_t *sum, double above) {
    sbdm_term_t best = {.factor = 0};
    double least = sum->distance - LEAST_STEP;
    for (int64_t k = 0; k < 2 * t->partner_count; k++) {
        const sbdm_term_t term = {t->partners[k / 2], .factor = k % 2 ? -1 : 1};
        if (!sbi_is_number(t->search, term.column) || has_term(&sum->candidate, term.column))
            continue;
        const double distance = distance_with(t, sum, term);
        best = distance > above && distance < least ? term : best;
        least = distance > above ? fmin(least, distance) : least;
    }
    if (best.factor == 0)
        return false;
    const double *values = t->search->summaries[best.column].values;
    for (int64_t i = 0; i < pair_count(t); i++)
        sum->differences[i] -= best.factor * (values[i + 1] - values[i]);
    /* In the order that a person would write them. */
    sbdm_term_t *terms = sum->candidate.terms, *place = terms + sum->candidate.rule.term_count++;
    for (; place > terms &&
           (place[-1].factor == best.factor ? place[-1].column > best.column : best.factor > 0);
         place--)
        place[0] = place[-1];
    *place = best;
    sum->distance = least;
    return true;
}

void sbi_offer_sums(sbi_target_t *t) {
    const double *own = t->search->summaries[t->column].values;
    sum_t empty = {.candidate.rule.kind = SBI_RULE_SUM};
    for (int64_t i = 0; i < pair_count(t); i++)
        empty.differences[i] = own[i + 1] - own[i];
    empty.distance = distance_with(t, &empty, (sbdm_term_t){.column = t->column});
    double first = -INFINITY, ends[BEAM] = {0};
    for (int beam = 0; beam < BEAM && isfinite(empty.distance); beam++) {
        sum_t sum = empty;
        if (!extend(t, &sum, first))
            break;
        first = sum.distance;
        if (sum.distance <= empty.distance - PROMISING)
            sbi_offer(t, sum.candidate);
        while (sum.candidate.rule.term_count < SBI_SHORT_TERMS && extend(t, &sum, -INFINITY))
            ends[beam] = sum.distance;
        const bool is_new = beam == 0 || fabs(ends[beam] - ends[0]) > LEAST_STEP / 10;
        if (sum.candidate.rule.term_count > 1 && is_new &&
            sum.distance <= empty.distance - PROMISING)
            sbi_offer(t, sum.candidate);
    }
}
