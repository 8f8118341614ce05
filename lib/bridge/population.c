#include "bridge/population.h"

#include "core/strata.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Squares of anything larger would overflow float32. */
static const double MOST_SIGMAS = 1e12;

void sbi_population_centre(const sbi_population_t *p, sbi_conditions_t conditions, int64_t point,
                           double *centre) {
    const int64_t d = p->columns, terms = p->conditioning->columns,
                  label = sbi_label_of(conditions, point);
    memcpy(centre, p->means + label * d, (size_t)d * sizeof *centre);
    for (int64_t term = 0; term < terms; term++)
        for (int64_t k = 0; k < d; k++)
            centre[k] += conditions.numbers[point * terms + term] *
                         p->slopes[(label * terms + term) * d + k];
}

sbdm_status_t sbi_population_convert(sbdm_context_t *context, const sbi_population_t *p,
                                     double unit, const sbdm_input_t *points,
                                     sbi_conditions_t conditions, const double *weights,
                                     float *rows) {
    double *centre = sbi_scratch(context, p->columns, sizeof *centre);
    if (!centre)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < points->rows; i++) {
        sbi_population_centre(p, conditions, i, centre);
        for (int64_t k = 0; k < p->columns; k++) {
            const double offset =
                weights && weights[i] == 0 ? 0 : sbi_element(points, i, k) - centre[k];
            if (!(fabs(offset) <= MOST_SIGMAS * unit))
                return SBI_REFUSE_AT(
                    context, sbi_at("points", -1, k),
                    "sigma gives a noise of %g, too small for a point that lies %g "
                    "from the mean in column %" PRId64 " (counting from 0)",
                    unit, offset, k);
            rows[i * p->columns + k] = (float)(offset / unit);
        }
    }
    return SBDM_OK;
}

void sbi_population_restore(const sbi_population_t *p, double unit, int64_t point, double *row) {
    sbi_population_centre(p, p->conditions, point, row);
    for (int64_t k = 0; k < p->columns; k++)
        row[k] += unit * p->rows[point * p->columns + k];
}

void sbi_add_label_shares(const sbi_population_t *p, const double *weights, double *shares) {
    for (int64_t i = 0; i < p->count; i++)
        shares[sbi_label_of(p->conditions, i)] += weights[i];
}

sbdm_status_t sbi_even_out_labels(sbdm_context_t *context, const sbi_population_t *p,
                                  double *log_means) {
    SBI_NO_SPECULATION
    const int64_t strata = sbi_stratum_count(p->conditioning);
    double *sums = sbi_scratch(context, 2 * strata, sizeof *sums);
    if (!sums)
        return SBDM_OUT_OF_MEMORY;
    double *counts = sums + strata;
    sbi_add_label_shares(p, p->weights, sums);
    for (int64_t i = 0; i < p->count; i++)
        counts[sbi_label_of(p->conditions, i)]++;
    for (int64_t i = 0; i < p->count; i++)
        p->weights[i] *=
            counts[sbi_label_of(p->conditions, i)] / sums[sbi_label_of(p->conditions, i)];
    for (int64_t label = 0; log_means && label < strata; label++)
        log_means[label] = counts[label] > 0 ? log(sums[label] / counts[label]) : NAN;
    return SBDM_OK;
}

sbdm_status_t sbi_population_pick(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_population_t *from, int64_t count,
                                  const int64_t *places, sbi_population_t *p) {
    const int64_t d = from->rows ? from->columns : 0;
    *p = *from;
    p->count = count;
    p->weights = sbi_take_uncleared(context, memory, 2 * count, sizeof *p->weights);
    p->held_out = sbi_take_uncleared(context, memory, count, sizeof *p->held_out);
    p->rows = d > 0 ? sbi_take_uncleared(context, memory, count * d, sizeof *p->rows) : NULL;
    if (!p->weights || !p->held_out || (d > 0 && !p->rows))
        return SBDM_OUT_OF_MEMORY;
    p->growth_rates = from->growth_rates ? p->weights + count : NULL;
    SBI_TRY(sbi_conditions_init(context, memory, p->conditioning, count, &p->conditions));
    for (int64_t i = 0; i < count; i++) {
        if (d > 0)
            memcpy(p->rows + i * d, from->rows + places[i] * d, (size_t)d * sizeof *p->rows);
        if (from->growth_rates)
            p->growth_rates[i] = from->growth_rates[places[i]];
        p->weights[i] = 1 / (double)count;
        p->held_out[i] = from->held_out[places[i]];
        sbi_copy_condition(from->conditioning, from->conditions, places[i], p->conditions, i);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_population_sample(sbdm_context_t *context, const sbi_population_t *from,
                                    const double *weights, int64_t count,
                                    sbi_population_t *sample) {
    int64_t *places = sbi_scratch(context, count, sizeof *places);
    if (!places)
        return SBDM_OUT_OF_MEMORY;
    sbi_spread_over_mass(from->count, weights, count, places);
    return sbi_population_pick(context, &context->scratch, from, count, places, sample);
}
