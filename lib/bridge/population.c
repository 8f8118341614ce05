#include "bridge/population.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Squares of anything larger would overflow float32. */
static const double MOST_SIGMAS = 1e12;

sbdm_status_t sbi_population_measure(sbdm_context_t *context, sbi_arena_t *memory,
                                     const char *weights_name, const sbdm_input_t *points,
                                     const sbdm_input_t *weights, sbi_population_t *p) {
    const int64_t n = points->rows, d = points->columns;
    *p = (sbi_population_t){n, d, .weighted = weights != NULL};
    p->mean = sbi_take(context, memory, d, sizeof *p->mean);
    p->weights = sbi_take(context, memory, n, sizeof *p->weights);
    p->rows = sbi_take_uncleared(context, memory, n * d, sizeof *p->rows);
    p->held_out = sbi_take(context, memory, n, sizeof *p->held_out);
    if (!p->mean || !p->weights || !p->rows || !p->held_out)
        return SBDM_OUT_OF_MEMORY;
    double total;
    SBI_TRY(sbi_read_weights(context, weights_name, weights, n, p->weights, &total));
    int64_t heaviest = 0;
    for (int64_t i = 0; i < n; i++)
        heaviest = p->weights[i] > p->weights[heaviest] ? i : heaviest;
    for (int64_t i = 0; i < n; i++)
        for (int64_t k = 0; k < d; k++)
            p->mean[k] +=
                p->weights[i] * (sbi_element(points, i, k) - sbi_element(points, heaviest, k));
    for (int64_t k = 0; k < d; k++)
        p->mean[k] += sbi_element(points, heaviest, k);
    for (int64_t i = 0; i < n; i++)
        for (int64_t k = 0; k < d; k++)
            p->variance +=
                p->weights[i] * sbi_square(sbi_element(points, i, k) - p->mean[k]) / (double)d;
    return isfinite(p->variance)
               ? SBDM_OK
               : SBI_REFUSE(context, "the points are too far apart: their variance overflows");
}

sbdm_status_t sbi_population_convert(sbdm_context_t *context, const sbi_population_t *p,
                                     double sigma, const sbdm_input_t *points, float *rows) {
    for (int64_t i = 0; i < points->rows; i++) {
        for (int64_t k = 0; k < p->columns; k++) {
            const double value = (sbi_element(points, i, k) - p->mean[k]) / sigma;
            if (!(fabs(value) <= MOST_SIGMAS))
                return SBI_REFUSE(
                    context,
                    "sigma is %g, too small for a point that lies %g from the mean, at row %" PRId64
                    ", column %" PRId64,
                    sigma, value * sigma, i, k);
            rows[i * p->columns + k] = (float)value;
        }
    }
    return SBDM_OK;
}

void sbi_population_spread(const sbi_population_t *p, bool held_out_only, int64_t count,
                           int64_t *indices) {
    double total = 0, passed = 0;
    for (int64_t i = 0; i < p->count; i++)
        total += !held_out_only || p->held_out[i] ? p->weights[i] : 0;
    for (int64_t i = 0, next = 0; i < p->count; i++) {
        passed += !held_out_only || p->held_out[i] ? p->weights[i] : 0;
        while (next < count && ((double)next + 0.5) / (double)count * total < passed)
            indices[next++] = i;
    }
}

float *sbi_population_sample(sbdm_context_t *context, const sbi_population_t *p, bool held_out_only,
                             int64_t count) {
    float *rows = sbi_scratch(context, count * p->columns, sizeof *rows);
    int64_t *indices = sbi_scratch(context, count, sizeof *indices);
    if (!rows || !indices)
        return NULL;
    sbi_population_spread(p, held_out_only, count, indices);
    for (int64_t i = 0; i < count; i++)
        memcpy(rows + i * p->columns, p->rows + indices[i] * p->columns,
               (size_t)p->columns * sizeof *rows);
    return rows;
}
