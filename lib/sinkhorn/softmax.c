#include "sinkhorn/softmax.h"

#include <math.h>

/* A guess of the log-sum serves if the sum comes out within this factor of 1. */
static const double GUESS_SLACK = 0x1p20;

sbdm_status_t sbi_softmax_init(sbdm_context_t *context, sbi_arena_t *memory,
                               sbi_softmax_t *softmax) {
    sbi_affinity_t *affinity = &softmax->affinity;
    SBI_TRY(sbi_affinity_init(context, memory, affinity));
    softmax->bias =
        sbi_take_uncleared(context, memory, affinity->length, sbi_type_size(affinity->type));
    return softmax->bias ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

void sbi_softmax_aim(sbi_softmax_t *softmax, double epsilon, const double *log_weights,
                     const double *potential) {
    const sbi_affinity_t *a = &softmax->affinity;
    softmax->epsilon = epsilon;
    for (int64_t j = 0; j < a->length; j++)
        sbi_typed_set(a->type, softmax->bias, j,
                      j < a->columns->active_count ? M_LOG2E * (log_weights[j] + potential[j])
                                                   : -INFINITY);
}

sbi_gibbs_t sbi_softmax_gibbs(const sbi_softmax_t *softmax, int count, void *weights) {
    const sbi_affinity_t *a = &softmax->affinity;
    return (sbi_gibbs_t){.count = count,
                         .depth = a->supply == SBI_FUSED ? (int)a->problem->dimension : 0,
                         .length = a->length,
                         .scale = M_LOG2E / softmax->epsilon,
                         .bias = softmax->bias,
                         .columns = a->packed,
                         .column_strides = a->packed_strides,
                         .weights = weights,
                         .weight_stride = a->stride};
}

static bool sums_serve(const sbi_gibbs_t *gibbs) {
    bool serve = true;
    for (int i = 0; i < gibbs->count; i++)
        serve = serve && gibbs->totals[i] > 1 / GUESS_SLACK && gibbs->totals[i] < GUESS_SLACK;
    return serve;
}

void sbi_softmax_rows(const sbi_softmax_t *softmax, int worker, const int64_t *rows, int64_t first,
                      int count, bool exact, sbi_row_summary_t *summaries, void *weights) {
    const sbi_affinity_t *a = &softmax->affinity;
    sbi_gibbs_fn *weigh = exact ? a->typed->weigh_exactly : a->typed->weigh;
    sbi_gibbs_t gibbs = sbi_softmax_gibbs(softmax, count, weights);
    /* Shifts are whole numbers, which either precision holds exactly. */
    bool guessed = true;
    for (int i = 0; i < count; i++) {
        gibbs.rows[i] = sbi_affinity_row(a, worker, rows, first + i);
        gibbs.shifts[i] = -rint(M_LOG2E * summaries[i].log_sum);
        guessed = guessed && isfinite(gibbs.shifts[i]);
    }
    if (guessed)
        weigh(&gibbs);
    if (!guessed || !sums_serve(&gibbs)) {
        for (int i = 0; i < count; i++)
            gibbs.shifts[i] = 0;
        a->typed->peaks(&gibbs);
        for (int i = 0; i < count; i++)
            gibbs.shifts[i] = isfinite(gibbs.totals[i]) ? -rint(gibbs.totals[i]) : 0;
        weigh(&gibbs);
    }
    for (int i = 0; i < count; i++) {
        SBI_NO_SPECULATION
        const double normaliser = gibbs.totals[i] > 0 ? 1 / gibbs.totals[i] : 0;
        summaries[i] = (sbi_row_summary_t){sbi_log(gibbs.totals[i]) - M_LN2 * gibbs.shifts[i],
                                           normaliser, gibbs.moments[i] * normaliser / gibbs.scale};
    }
}
