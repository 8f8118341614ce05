#include "bridge/fit/growth.h"

#include "bridge/fit/starts.h"
#include "bridge/move/transport.h"
#include "linalg/product.h"
#include "train/phases.h"

#include <inttypes.h>

enum {
    CARRIED_POINTS = 8192, /* which give a total to about 1% */
    PATHS_PER_POINT = 32,  /* past this, the data's own chance is the larger error */
    POINTS_PER_LABEL = 64,
};

/* The weights have collapsed if they are worth fewer observed points than this, and this share. */
static const double FEWEST_ANCESTORS = 10, LEAST_SHARE = 0.05;

/* A larger factor over one segment is no guess at growth, but a rate in another unit of time. */
static const double MOST_LOG_GROWTH = 20;

static sbdm_status_t guess_log_total(sbdm_context_t *context, const sbi_segment_t *s,
                                     double *log_total) {
    const sbi_population_t *p = s->populations;
    double total = p->growth_rates ? 0 : 1;
    for (int64_t i = 0; p->growth_rates && i < p->count; i++) {
        if (fabs(p->growth_rates[i]) > MOST_LOG_GROWTH / sbi_duration(s))
            return SBI_REFUSE(context,
                              "growth_rates has %g at time %g, which would change a mass by "
                              "e^%g; give rates per unit of the course's time",
                              p->growth_rates[i], s->times[0],
                              p->growth_rates[i] * sbi_duration(s));
        total += p->weights[i] * exp(p->growth_rates[i] * sbi_duration(s));
    }
    *log_total = log(total);
    return SBDM_OK;
}

/* Labels with one parent share its mass as they do their own, so they grow alike. One that ends
 * takes its mass with it. */
sbdm_status_t sbi_set_log_growths(sbdm_context_t *context, sbi_arena_t *memory, bool grows,
                                  const sbi_snapshot_t ends[2], sbi_segment_t *s) {
    const sbi_population_t *p = s->populations;
    const int64_t strata = sbi_stratum_count(p->conditioning);
    double *before = sbi_scratch(context, 2 * strata, sizeof *before), log_total;
    s->log_growths = sbi_take(context, memory, strata, sizeof *s->log_growths);
    if (!before || !s->log_growths)
        return SBDM_OUT_OF_MEMORY;
    double *after = before + strata;
    SBI_TRY(guess_log_total(context, s, &log_total));
    if (ends->total > 0)
        log_total = log(ends[1].total) - log(ends[0].total);
    sbi_add_label_shares(p, p->weights, before);
    for (int64_t j = 0; j < p[1].count; j++)
        if (p[1].weights[j] > 0)
            after[p->stand_ins[sbi_label_of(p[1].conditions, j)]] += p[1].weights[j];
    for (int64_t label = 0; grows && label < strata; label++)
        if (p[1].stand_ins[label] == label)
            s->log_growths[label] =
                log_total + log(after[p->stand_ins[label]] / before[p->stand_ins[label]]);
    return SBDM_OK;
}

/* Points that follow the mass, each with the factor by which its path has gained on its label. The
 * mean of that is E[w²]/E[w]² for paths that are not resampled. */
typedef struct {
    sbi_population_t population;
    double *gains;
} carried_t;

static sbdm_status_t carry(sbdm_context_t *context, sbi_segment_t *s, int64_t count,
                           carried_t *carried) {
    const sbi_population_t ends[2] = {carried->population, s->populations[1]};
    const int64_t strata = sbi_stratum_count(ends->conditioning);
    sbi_matched_t starts;
    sbi_population_t *moved = &carried->population;
    double *gains = sbi_scratch(context, count + strata, sizeof *gains);
    if (!gains)
        return SBDM_OUT_OF_MEMORY;
    double *log_means = gains + count;
    SBI_TRY(sbi_sample_matched(context, ends, (double *[]){ends[0].weights, ends[1].weights}, count,
                               &starts));
    if (starts.ends->count == 0)
        return SBI_REFUSE(context,
                          "the labels that go on from time %g have next to no weight there",
                          s->times[0]);
    SBI_TRY(sbi_move(context, s, DFM_FORWARD, sbi_bits_of(s->times[0]), starts.ends, moved));
    SBI_TRY(sbi_even_out_labels(context, moved, log_means));
    for (int64_t label = 0; label < strata; label++)
        s->log_growths[label] +=
            isnan(log_means[label]) ? 0 : s->log_growths[label] - log_means[label];
    for (int64_t i = 0; i < count; i++)
        gains[i] = moved->weights[i] * (carried->gains ? carried->gains[starts.origins[i]] : 1);
    carried->gains = gains;
    return SBDM_OK;
}

static sbdm_status_t meet_totals(sbdm_context_t *context, sbi_phases_t *phases,
                                 sbi_course_t *course) {
    const int64_t count =
        sbi_max(sbi_min(CARRIED_POINTS, PATHS_PER_POINT * course->segments->populations->count),
                POINTS_PER_LABEL * course->conditioning.label_count);
    carried_t carried = {course->segments->populations[0], NULL};
    const sbi_population_t *p = &carried.population;
    double mean_gain = 1;
    for (int64_t k = 0; k < course->segment_count; k++) {
        sbi_segment_t *s = &course->segments[k];
        for (int64_t at = 0; k > 0 && at < p->count * p->columns; at++)
            p->rows[at] *= (float)(s[-1].unit / s->unit);
        sbi_phases_next(phases, 1 / (double)course->segment_count);
        SBI_TRY(carry(context, s, count, &carried));
        mean_gain = sbi_dot(count, p->weights, carried.gains) / (double)count;
    }
    course->effective_share = fmin(1 / mean_gain, 1);
    return SBDM_OK;
}

sbdm_status_t sbi_meet_totals(sbdm_context_t *context, sbi_course_t *course) {
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, 0);
    return sbi_phases_end(context, &phases, meet_totals(context, &phases, course));
}

sbdm_status_t sbi_check_weights(sbdm_context_t *context, const sbi_course_t *course) {
    const int64_t count = course->segments->populations->count;
    const double ancestors = course->effective_share * (double)count;
    if (course->effective_share >= LEAST_SHARE || ancestors >= FEWEST_ANCESTORS)
        return SBDM_OK;
    return SBI_FAIL(context, SBDM_NOT_CONVERGED,
                    "the weights collapsed: all the mass at the end comes from %.1f of the first "
                    "%" PRId64 " points in effect; give a growth_penalty above %g",
                    ancestors, count, course->growth.penalty);
}
