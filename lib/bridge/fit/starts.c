#include "bridge/fit/starts.h"

#include "core/strata.h"

enum {
    CANDIDATES = 32 /* the nearest of which is about a sixtieth of a number's range away */
};

static double gap_between(const sbi_population_t *a, int64_t i, const sbi_population_t *b,
                          int64_t j) {
    const int64_t terms = a->conditioning->columns;
    double gap = 0;
    for (int64_t k = 0; k < terms; k++)
        gap +=
            sbi_square(a->conditions.numbers[i * terms + k] - b->conditions.numbers[j * terms + k]);
    return gap;
}

/* An end's own place among the candidates wins a tie, so that given pairs stay together. */
static void match_label(const sbi_population_t *from, const double *weights, int32_t label,
                        double *masses, int64_t *candidates, const sbi_matched_t *m) {
    const sbi_population_t *ends = &m->ends[1];
    const int64_t tries = from->conditioning->columns > 0 ? CANDIDATES : 0;
    int64_t count = 0;
    for (int64_t j = 0; j < ends->count; j++)
        count += sbi_label_of(ends->conditions, j) == label;
    if (count == 0)
        return;
    for (int64_t i = 0; i < from->count; i++)
        masses[i] = sbi_label_of(from->conditions, i) == from->stand_ins[label] ? weights[i] : 0;
    sbi_spread_over_mass(from->count, masses, count, candidates);
    for (int64_t j = 0, place = 0; j < ends->count; j++) {
        if (sbi_label_of(ends->conditions, j) != label)
            continue;
        int64_t *best = &m->origins[j];
        *best = candidates[place++];
        for (int64_t k = 0; k < tries; k++) {
            const int64_t other = candidates[sbi_scattered_row(j * tries + k, 0, count)];
            if (gap_between(from, other, ends, j) < gap_between(from, *best, ends, j))
                *best = other;
        }
    }
}

sbdm_status_t sbi_sample_matched(sbdm_context_t *context, const sbi_population_t populations[2],
                                 double *const weights[2], int64_t count, sbi_matched_t *m) {
    const sbi_population_t *from = &populations[0], *to = &populations[1];
    const int64_t strata = sbi_stratum_count(from->conditioning);
    double *shares = sbi_scratch(context, strata + sbi_max(from->count, to->count), sizeof *shares),
           total = 0;
    *m = (sbi_matched_t){.origins = sbi_scratch(context, 2 * count, sizeof *m->origins)};
    if (!shares || !m->origins)
        return SBDM_OUT_OF_MEMORY;
    double *masses = shares + strata;
    sbi_add_label_shares(from, weights[0], shares);
    for (int64_t j = 0; j < to->count; j++) {
        const int64_t stand_in = from->stand_ins[sbi_label_of(to->conditions, j)];
        total += masses[j] = stand_in != SBI_ENDED && shares[stand_in] > 0 ? weights[1][j] : 0;
    }
    if (total == 0)
        return SBDM_OK;
    SBI_TRY(sbi_population_sample(context, to, masses, count, &m->ends[1]));
    for (int32_t label = 0; label < strata; label++)
        match_label(from, weights[0], label, masses, m->origins + count, m);
    SBI_TRY(sbi_population_pick(context, &context->scratch, from, count, m->origins, &m->ends[0]));
    m->ends[0].conditions = m->ends[1].conditions;
    return SBDM_OK;
}
