#include "sinkhorn/passes/softmax.h"

#include "linalg/product.h"

/* A guess of the log-sum serves if the sum comes out within this factor of 1. */
static const double GUESS_SLACK = 0x1p20;

sbdm_status_t sbi_softmax_init(sbdm_context_t *context, sbi_arena_t *memory,
                               sbi_softmax_t *softmax) {
    sbi_affinity_t *a = &softmax->affinity;
    SBI_TRY(sbi_affinity_init(context, memory, a));
    softmax->columns =
        (sbi_columns_t){a->columns.count, a->length,
                        sbi_take_uncleared(context, memory, a->length, sbi_type_size(a->type)),
                        a->packed, .strides = a->packed_strides};
    return softmax->columns.bias ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}

void sbi_softmax_aim(sbi_softmax_t *softmax, double epsilon, const double *log_weights,
                     const double *potential) {
    const sbdm_type_t type = softmax->affinity.type;
    const sbi_columns_t all = softmax->columns;
    softmax->epsilon = epsilon;
    for (int64_t j = 0; j < all.count; j++)
        sbi_typed_set(type, all.bias, j,
                      M_LOG2E *
                          ((log_weights ? log_weights[j] : 0) + (potential ? potential[j] : 0)));
    for (int64_t j = all.count; j < all.length; j++)
        sbi_typed_set(type, all.bias, j, -INFINITY);
}

sbi_gibbs_t sbi_softmax_gibbs(const sbi_softmax_t *softmax, const sbi_columns_t *columns,
                              void *weights) {
    const sbi_affinity_t *a = &softmax->affinity;
    return (sbi_gibbs_t){.count = 1,
                         .depth = a->supply == SBI_FUSED ? (int)a->problem->dimension : 0,
                         .form = a->problem->cost->form,
                         .length = columns->length,
                         .scale = M_LOG2E / softmax->epsilon,
                         .bias = columns->bias,
                         .columns = columns->coordinates,
                         .column_strides = columns->strides,
                         .weights = weights,
                         .weight_stride = sbi_spread_stride(columns->length)};
}

sbi_gibbs_t sbi_tile_gibbs(const sbi_softmax_t *softmax, const sbi_tile_t *tile, int64_t first,
                           void *weights) {
    sbi_gibbs_t gibbs = sbi_softmax_gibbs(softmax, &tile->columns, weights);
    gibbs.count = (int)sbi_min(SBI_GIBBS_ROWS, tile->rows.count - first);
    for (int i = 0; i < gibbs.count; i++)
        gibbs.rows[i] =
            sbi_affinity_row(&softmax->affinity, tile->worker, tile->rows.places, first + i);
    return gibbs;
}

static bool sums_serve(const sbi_gibbs_t *gibbs) {
    bool serve = true;
    for (int i = 0; i < gibbs->count; i++)
        serve = serve && gibbs->totals[i] > 1 / GUESS_SLACK && gibbs->totals[i] < GUESS_SLACK;
    return serve;
}

void sbi_softmax_rows(const sbi_softmax_t *softmax, sbi_gibbs_t *g, bool exact,
                      sbi_row_summary_t *summaries) {
    const sbi_typed_kernels_t *typed = softmax->affinity.typed;
    sbi_gibbs_fn *weigh = exact ? typed->weigh_exactly : typed->weigh;
    const int count = g->count;
    /* Shifts are whole numbers, which either precision holds exactly. */
    bool guessed = true;
    for (int i = 0; i < count; i++) {
        g->shifts[i] = -rint(M_LOG2E * summaries[i].log_sum);
        guessed = guessed && isfinite(g->shifts[i]);
    }
    if (guessed)
        weigh(g);
    if (!guessed || !sums_serve(g)) {
        for (int i = 0; i < count; i++)
            g->shifts[i] = 0;
        typed->peaks(g);
        for (int i = 0; i < count; i++) {
            g->shifts[i] = isfinite(g->totals[i]) ? -rint(g->totals[i]) : 0;
            weigh = isfinite(g->totals[i]) ? weigh : typed->weigh_exactly;
        }
        weigh(g);
    }
    for (int i = 0; i < count; i++) {
        SBI_NO_SPECULATION
        const double normaliser = g->totals[i] > 0 ? 1 / g->totals[i] : 0;
        summaries[i] = (sbi_row_summary_t){sbi_log(g->totals[i]) - M_LN2 * g->shifts[i], normaliser,
                                           g->moments[i] * normaliser / g->scale};
    }
}
