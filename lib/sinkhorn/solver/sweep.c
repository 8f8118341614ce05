#include "sinkhorn/solver/sweep.h"

#include <string.h>

enum {
    LEAST_SHARED_PAIRS = 1 << 14,
    LEAST_SHARED_VALUES = 1 << 16,
    SAMPLED_ROWS = 32, /* one in so many is asked for its best partner */
};

/* A task's share of a sweep. */
typedef struct {
    const sbi_sweep_t *sweep;
    sbi_kernel_use_t kernel;
    bool with_cost;
    void *sum; /* its group's row of the merged plan */
    sbi_totals_t totals;
} part_t;

sbdm_status_t sbi_sweep_init(sbi_arena_t *memory, sbi_sweep_t *s) {
    sbdm_context_t *context = s->ranks->context;
    const sbi_affinity_t *a = &s->softmax->affinity;
    const int64_t count = s->groups->count;
    const int workers = (int)sbi_min(context->threads, count);
    const size_t size = sbi_type_size(a->type);
    s->plan = (sbi_merged_plan_t){a->type,
                                  a->typed,
                                  {count, a->length, a->stride},
                                  a->columns.count,
                                  .shared = count * a->length >= LEAST_SHARED_VALUES};
    s->plan.values = sbi_take_uncleared(context, memory, (count + 1) * a->stride, size);
    s->plan.masses = sbi_take(context, memory, 2 * count, sizeof *s->plan.masses);
    s->group_totals = sbi_take(context, memory, count, sizeof *s->group_totals);
    s->buffer =
        sbi_take_uncleared(context, memory, s->divided ? SBI_REDUCED_VALUES : 0, sizeof(double));
    if (!s->plan.values || !s->plan.masses || !s->group_totals || !s->buffer)
        return SBDM_OUT_OF_MEMORY;
    s->plan.row = sbi_typed_at(a->type, s->plan.values, count * a->stride);
    s->plan.ones = s->plan.masses + count;
    for (int64_t k = 0; k < count; k++)
        s->plan.ones[k] = 1;
    s->surrogate.softmax = s->softmax;
    if (s->has_surrogate)
        SBI_TRY(sbi_surrogate_init(context, memory, &s->surrogate));
    s->truncation = (sbi_truncation_t){.softmax = s->softmax};
    SBI_TRY(sbi_truncation_init(context, memory, workers, &s->truncation));
    return sbi_per_worker_in(context, memory, workers, (SBI_GIBBS_ROWS + 1) * a->stride, size,
                             &s->weights);
}

/* Of the first of some rows that have just been weighed. */
static double best_share(const sbi_typed_kernels_t *typed, sbi_gibbs_t gibbs, double normaliser) {
    gibbs.count = 1;
    typed->peaks(&gibbs);
    return fmin(1, exp2(fmin(gibbs.totals[0], SBI_UNIT_NATS)) * normaliser);
}

/* Weighs some of a group's rows, and gives the factors that bring each to its mass. */
static void weigh_rows(part_t *part, const int64_t *places, sbi_gibbs_t *gibbs, double *factors) {
    const sbi_sweep_t *s = part->sweep;
    sbi_row_summary_t rows[SBI_GIBBS_ROWS] = {{0}};
    for (int i = 0; i < gibbs->count; i++)
        rows[i].log_sum = s->marginals->log_sums[places[i]];
    sbi_softmax_rows(s->softmax, gibbs, part->with_cost, rows);
    for (int i = 0; i < gibbs->count; i++)
        factors[i] = rows[i].normaliser * sbi_account_row(s->marginals, places[i], rows[i].log_sum,
                                                          rows[i].mean_affinity, &part->totals);
    if ((places - s->groups->rows.places) % SAMPLED_ROWS < gibbs->count) {
        const double mass = s->marginals->masses[places[0]];
        part->totals.sampled += mass;
        part->totals.best += mass * best_share(s->plan.typed, *gibbs, rows[0].normaliser);
    }
}

static sbdm_status_t sweep_tile(void *owner, const sbi_tile_t *tile) {
    part_t *part = owner;
    const sbi_sweep_t *s = part->sweep;
    const sbi_affinity_t *a = &s->softmax->affinity;
    void *weights = sbi_worker_block(&s->weights, tile->worker), *sum = part->sum;
    if (tile->columns.places)
        sum = memset(sbi_typed_at(a->type, weights, SBI_GIBBS_ROWS * a->stride), 0,
                     (size_t)tile->columns.length * sbi_type_size(a->type));
    for (int64_t first = 0; first < tile->rows.count; first += SBI_GIBBS_ROWS) {
        const int64_t *places = tile->rows.places + first;
        sbi_gibbs_t gibbs = sbi_tile_gibbs(s->softmax, tile, first, weights);
        double factors[SBI_GIBBS_ROWS] = {0};
        weigh_rows(part, places, &gibbs, factors);
        for (int i = 0; part->kernel == SBI_RECORDING && i < gibbs.count; i++)
            sbi_surrogate_record(&s->surrogate, tile, places[i], &gibbs, i);
        a->typed->add_rows((sbi_rows_t){gibbs.count, gibbs.length, gibbs.weight_stride}, weights,
                           factors, sum);
    }
    if (tile->columns.places)
        sbi_typed_scatter(a->type, sum, tile->columns.places, tile->columns.count, 1, part->sum);
    return SBDM_OK;
}

static void sweep_surrogate(part_t *part, sbi_cloud_t rows, int worker) {
    const sbi_surrogate_t *s = &part->sweep->surrogate;
    for (const int64_t *place = rows.places; place < rows.places + rows.count; place++) {
        sbi_gibbs_t gibbs = sbi_surrogate_gibbs(s, worker, *place);
        double factors[SBI_GIBBS_ROWS] = {0};
        weigh_rows(part, place, &gibbs, factors);
        sbi_typed_scatter(part->sweep->plan.type, gibbs.weights,
                          s->places + *place * SBI_SURROGATE_WIDTH, s->counts[*place], factors[0],
                          part->sum);
    }
}

/* Another rank's group is left at zero, for the sum over ranks to fill. */
static sbdm_status_t sweep_group(void *argument, int64_t index, int worker) {
    part_t part = *(const part_t *)argument;
    const sbi_sweep_t *s = part.sweep;
    const sbi_cloud_t rows = sbi_group_rows(s->groups, index);
    const int64_t first = s->groups->groups[index].first;
    part.sum = memset(sbi_typed_at(s->plan.type, s->plan.values, index * s->plan.shape.stride), 0,
                      (size_t)s->plan.shape.stride * sbi_type_size(s->plan.type));
    if (!s->divided || (first >= s->first_row && first < s->end_row)) {
        part.totals.log_peak = -INFINITY;
        if (part.kernel != SBI_SURROGATE)
            SBI_TRY(sbi_visit_tiles(&s->truncation, &(sbi_visitor_t){sweep_tile, .owner = &part},
                                    worker, rows, &part.totals.work));
        else
            sweep_surrogate(&part, rows, worker);
    } else {
        for (int64_t i = 0; i < rows.count; i++)
            s->marginals->log_sums[rows.places[i]] = s->marginals->masses[rows.places[i]] = 0;
    }
    s->group_totals[index] = part.totals;
    return SBDM_OK;
}

static sbdm_status_t gather(const sbi_sweep_t *s) {
    const int64_t groups = s->groups->count;
    SBI_TRY(sbi_agree(s->ranks, SBDM_OK, (double)(groups + s->plan.columns + s->plan.type)));
    SBI_TRY(sbi_sum_over_ranks(s->ranks, s->plan.type, s->plan.values,
                               groups * s->plan.shape.stride, s->buffer));
    SBI_TRY(sbi_sum_over_ranks(s->ranks, SBDM_FLOAT64, s->marginals->log_sums,
                               2 * s->groups->rows.count, NULL));
    return sbi_sum_over_ranks(s->ranks, SBDM_FLOAT64, s->group_totals,
                              groups * (int64_t)(sizeof(sbi_totals_t) / sizeof(double)), NULL);
}

static sbdm_status_t sweep_once(const sbi_sweep_t *s, sbi_kernel_use_t kernel, bool with_cost) {
    const sbi_affinity_t *a = &s->softmax->affinity;
    const bool shared = (a->concurrent || kernel == SBI_SURROGATE) &&
                        a->rows.count * a->length >= LEAST_SHARED_PAIRS;
    SBI_TRY(sbi_parallel(s->ranks->context, shared, s->groups->count, sweep_group,
                         &(part_t){s, kernel, .with_cost = with_cost}));
    if (s->divided)
        SBI_TRY(gather(s));
    sbi_totals_t totals = {.log_peak = -INFINITY};
    for (int64_t k = 0; k < s->groups->count; k++) {
        const sbi_totals_t *part = &s->group_totals[k];
        s->plan.masses[k] = part->mass;
        totals.mass += part->mass;
        totals.log_peak = part->log_peak > totals.log_peak ? part->log_peak : totals.log_peak;
        totals.dual += part->dual;
        totals.size += part->size;
        totals.cost += part->cost;
        totals.work += part->work;
        totals.sampled += part->sampled;
        totals.best += part->best;
    }
    s->marginals->totals = totals;
    return SBDM_OK;
}

int64_t sbi_combine_groups(const sbi_merged_plan_t *plan, const double *factors, int64_t chunk) {
    const int64_t first = chunk * SBI_COLUMN_CHUNK,
                  length = sbi_min(SBI_COLUMN_CHUNK, plan->shape.columns - first);
    void *sum = memset(sbi_typed_at(plan->type, plan->row, first), 0,
                       (size_t)length * sbi_type_size(plan->type));
    plan->typed->add_rows((sbi_rows_t){plan->shape.rows, length, plan->shape.stride},
                          sbi_typed_at(plan->type, plan->values, first), factors, sum);
    return sbi_min(first + length, plan->columns);
}

static sbdm_status_t sum_chunk(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const sbi_sweep_t *s = argument;
    const sbi_merged_plan_t *q = &s->plan;
    for (int64_t j = chunk * SBI_COLUMN_CHUNK, end = sbi_combine_groups(q, q->ones, chunk); j < end;
         j++)
        s->marginals->sums[j] = sbi_typed_get(q->type, q->row, j) + SBI_LEAST_SUM;
    return SBDM_OK;
}

sbdm_status_t sbi_sweep_run(sbi_sweep_t *s, sbi_kernel_use_t kernel, bool with_cost,
                            double negligible) {
    s->truncation.negligible = negligible;
    SBI_TRY(sweep_once(s, kernel, with_cost));
    if (sbi_change_unit(s->marginals))
        SBI_TRY(sweep_once(s, kernel, with_cost));
    return sbi_parallel(s->ranks->context, s->plan.shared,
                        sbi_divide_up(s->plan.shape.columns, SBI_COLUMN_CHUNK), sum_chunk, s);
}
