#include "sinkhorn/sweep.h"

#include "sinkhorn/halving.h"
#include "sinkhorn/sieve.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_SHARED_PAIRS = 1 << 14,
    LEAST_SIEVED_COLUMNS = 1024,
    TILE_ROWS = 96,
    UNIT_NATS = 50,        /* a sweep whose mass is further than this from its unit is run again */
    SIEVE_ROWS = 8,        /* about as many rows take as long as sieving their columns */
    FIRST_SIEVE_ROWS = 16, /* likewise, with copying the columns */
};

/* A task's share of a sweep. */
typedef struct {
    const sbi_sweep_t *sweep;
    bool exact;
    int worker;
    sbi_sweep_totals_t totals;
} part_t;

/* A penalty can shrink a column's mass far below its weight, which is what the sieve goes by. */
bool sbi_sweep_can_sieve(const sbi_sweep_t *sweep) {
    const sbi_affinity_t *a = &sweep->softmax->affinity;
    return a->supply == SBI_FUSED && a->problem->balanced && a->length >= LEAST_SIEVED_COLUMNS;
}

sbdm_status_t sbi_sweep_init(sbdm_context_t *context, sbi_arena_t *memory, sbi_sweep_t *sweep) {
    const sbi_affinity_t *a = &sweep->softmax->affinity;
    const int64_t count = sweep->groups->count;
    const size_t size = sbi_type_size(a->type);
    sweep->plan = (sbi_merged_plan_t){
        a->type, a->typed, {count, a->length, a->stride}, .columns = a->columns->active_count};
    sweep->plan.values = sbi_take_uncleared(context, memory, count * a->stride, size);
    sweep->plan.masses = sbi_take(context, memory, count, sizeof *sweep->plan.masses);
    sweep->group_totals = sbi_take(context, memory, count, sizeof *sweep->group_totals);
    if (!sweep->plan.values || !sweep->plan.masses || !sweep->group_totals)
        return SBDM_OUT_OF_MEMORY;
    if (sbi_sweep_can_sieve(sweep)) {
        SBI_TRY(sbi_order_by_halves(context, sweep->groups, TILE_ROWS));
        SBI_TRY(sbi_per_worker_in(context, memory, context->threads, sbi_sieve_bytes(a), 1,
                                  &sweep->sieves));
    }
    return sbi_per_worker_in(context, memory, context->threads, SBI_GIBBS_ROWS * a->stride, size,
                             &sweep->weights);
}

double sbi_dual_term(const sbi_margin_t *margin, double epsilon, double offset, double potential) {
    if (isinf(margin->penalty))
        return potential;
    const double log_growth = -(offset + epsilon * potential) / margin->penalty;
    return log_growth > SBI_MOST_LOG_MASS ? -INFINITY
                                          : -margin->penalty / epsilon * expm1(log_growth);
}

/* Returns the row's mass. */
static double account(const sbi_sweep_t *sweep, int64_t row, const sbi_row_summary_t *summary,
                      sbi_sweep_totals_t *totals) {
    const sbi_affinity_t *a = &sweep->softmax->affinity;
    const sbi_margin_t *own = &a->problem->margins[a->side];
    const double epsilon = sweep->softmax->epsilon, offset = own->offsets[row];
    const double weight = own->weights[row] * sbi_weight_scale(a->problem, a->side);
    double potential = -summary->log_sum, mass = weight;
    if (!a->problem->balanced) {
        potential = sbi_damping(own, epsilon) * (potential - offset / own->penalty);
        const double log_mass = log(weight) - (offset + epsilon * potential) / own->penalty;
        totals->log_peak = fmax(totals->log_peak, log_mass);
        mass = exp(fmin(log_mass - sweep->log_unit, UNIT_NATS + 1));
    }
    totals->mass += mass;
    totals->dual += weight * sbi_dual_term(own, epsilon, offset, potential);
    totals->size += mass * fabs(summary->log_sum);
    totals->cost += mass * (offset - summary->mean_affinity);
    return mass;
}

static void sweep_rows(part_t *part, const sbi_softmax_t *softmax, const int64_t *all_rows,
                       int64_t total, void *sum) {
    const sbi_sweep_t *sweep = part->sweep;
    const sbi_affinity_t *a = &softmax->affinity;
    void *weights = sbi_worker_block(&sweep->weights, part->worker);
    for (int64_t done = 0; done < total; done += a->block_rows) {
        const int64_t *rows = all_rows + done;
        const int64_t loaded = sbi_min(a->block_rows, total - done);
        sbi_affinity_load(a, part->worker, rows, loaded);
        for (int64_t first = 0; first < loaded; first += SBI_GIBBS_ROWS) {
            const int count = (int)sbi_min(SBI_GIBBS_ROWS, loaded - first);
            sbi_row_summary_t summaries[SBI_GIBBS_ROWS];
            double factors[SBI_GIBBS_ROWS];
            for (int i = 0; i < count; i++)
                summaries[i].log_sum = sweep->log_sums[rows[first + i]];
            sbi_softmax_rows(softmax, part->worker, rows, first, count, part->exact, summaries,
                             weights);
            for (int i = 0; i < count; i++) {
                sweep->log_sums[rows[first + i]] = summaries[i].log_sum;
                factors[i] = summaries[i].normaliser *
                             account(sweep, rows[first + i], &summaries[i], &part->totals);
            }
            a->typed->add_rows((sbi_rows_t){count, a->length, a->stride}, weights, factors, sum);
        }
    }
    part->totals.work += (double)(total * a->length);
}

/* Each half of the rows sieves again what the whole has kept.
 * NOLINTNEXTLINE(misc-no-recursion): the depth is the log of the count. */
static void sweep_tile(part_t *part, sbi_sieve_t *sieve, const int64_t *rows, int64_t count) {
    const int64_t kept = sieve->kept.affinity.length;
    if (count <= TILE_ROWS) {
        sweep_rows(part, &sieve->kept, rows, count, sieve->sums);
        return;
    }
    const int64_t ends[] = {0, sbi_first_half(count), count};
    for (int half = 0; half < 2; half++) {
        const int64_t size = ends[half + 1] - ends[half];
        sbi_sieve_narrow(sieve, rows + ends[half], size, part->sweep->negligible);
        sweep_tile(part, sieve, rows + ends[half], size);
        sieve->kept.affinity.length = kept;
        part->totals.work += (double)(SIEVE_ROWS * kept);
    }
}

static sbdm_status_t sweep_group(void *argument, int64_t index, int worker) {
    part_t part = *(const part_t *)argument;
    const sbi_sweep_t *sweep = part.sweep;
    const sbi_affinity_t *a = &sweep->softmax->affinity;
    const sbi_group_t group = sweep->groups->groups[index];
    const int64_t *rows = sweep->groups->rows + group.first;
    void *sum = sbi_typed_at(a->type, sweep->plan.values, index * a->stride);
    memset(sum, 0, (size_t)a->length * sbi_type_size(a->type));
    part.worker = worker;
    if (sweep->negligible > 0 && group.count > FIRST_SIEVE_ROWS) {
        sbi_sieve_t sieve = sbi_sieve_begin(sweep->softmax, sweep->log_weights,
                                            sbi_worker_block(&sweep->sieves, worker));
        sbi_sieve_narrow(&sieve, rows, group.count, sweep->negligible);
        sweep_tile(&part, &sieve, rows, group.count);
        sbi_sieve_scatter(&sieve, sum);
        part.totals.work += (double)(FIRST_SIEVE_ROWS * a->length);
    } else {
        sweep_rows(&part, sweep->softmax, rows, group.count, sum);
    }
    sweep->group_totals[index] = part.totals;
    return SBDM_OK;
}

static sbdm_status_t sweep_once(sbdm_context_t *context, const sbi_sweep_t *sweep, bool exact,
                                sbi_sweep_totals_t *totals) {
    const sbi_affinity_t *a = &sweep->softmax->affinity;
    part_t job = {sweep, exact, .totals.log_peak = -INFINITY};
    const bool shared = a->concurrent && sweep->groups->row_count * a->length >= LEAST_SHARED_PAIRS;
    SBI_TRY(sbi_parallel(context, shared, sweep->groups->count, sweep_group, &job));
    *totals = (sbi_sweep_totals_t){.log_peak = -INFINITY};
    for (int64_t k = 0; k < sweep->groups->count; k++) {
        const sbi_sweep_totals_t *part = &sweep->group_totals[k];
        sweep->plan.masses[k] = part->mass;
        totals->mass += part->mass;
        totals->log_peak = part->log_peak > totals->log_peak ? part->log_peak : totals->log_peak;
        totals->dual += part->dual;
        totals->size += part->size;
        totals->cost += part->cost;
        totals->work += part->work;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_sweep_run(sbdm_context_t *context, sbi_sweep_t *sweep, bool exact,
                            sbi_sweep_totals_t *totals) {
    SBI_TRY(sweep_once(context, sweep, exact, totals));
    if (sweep->softmax->affinity.problem->balanced || fabs(sbi_log(totals->mass)) < UNIT_NATS)
        return SBDM_OK;
    sweep->log_unit = totals->log_peak;
    return sweep_once(context, sweep, exact, totals);
}
