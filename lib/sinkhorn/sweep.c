#include "sinkhorn/sweep.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_SHARED_PAIRS = 1 << 14
};

typedef struct {
    const sbi_sweep_t *sweep;
    bool exact;
} job_t;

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
    return sbi_per_worker_in(context, memory, context->threads, SBI_GIBBS_ROWS * a->stride, size,
                             &sweep->weights);
}

double sbi_dual_term(const sbi_margin_t *margin, double epsilon, double offset, double potential) {
    if (isinf(margin->penalty))
        return potential;
    return -margin->penalty / epsilon * expm1(-(offset + epsilon * potential) / margin->penalty);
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
        mass = exp(fmin(log_mass - sweep->log_unit, 600));
    }
    totals->mass += mass;
    totals->dual += weight * sbi_dual_term(own, epsilon, offset, potential);
    totals->size += mass * fabs(summary->log_sum);
    totals->cost += mass * (offset - summary->mean_affinity);
    return mass;
}

static sbdm_status_t sweep_group(void *argument, int64_t index, int worker) {
    const job_t *job = argument;
    const sbi_sweep_t *sweep = job->sweep;
    const sbi_affinity_t *a = &sweep->softmax->affinity;
    const sbi_group_t group = sweep->groups->groups[index];
    void *weights = sbi_worker_block(&sweep->weights, worker);
    void *sum = sbi_typed_at(a->type, sweep->plan.values, index * a->stride);
    memset(sum, 0, (size_t)a->length * sbi_type_size(a->type));
    sbi_sweep_totals_t totals = {.log_peak = -INFINITY};
    for (int64_t done = 0; done < group.count; done += a->block_rows) {
        const int64_t *rows = sweep->groups->rows + group.first + done;
        const int64_t loaded = sbi_min(a->block_rows, group.count - done);
        sbi_affinity_load(a, worker, rows, loaded);
        for (int64_t first = 0; first < loaded; first += SBI_GIBBS_ROWS) {
            const int count = (int)sbi_min(SBI_GIBBS_ROWS, loaded - first);
            sbi_row_summary_t summaries[SBI_GIBBS_ROWS];
            double factors[SBI_GIBBS_ROWS];
            for (int i = 0; i < count; i++)
                summaries[i].log_sum = sweep->log_sums[rows[first + i]];
            sbi_softmax_rows(sweep->softmax, worker, rows, first, count, job->exact, summaries,
                             weights);
            for (int i = 0; i < count; i++) {
                sweep->log_sums[rows[first + i]] = summaries[i].log_sum;
                factors[i] = summaries[i].normaliser *
                             account(sweep, rows[first + i], &summaries[i], &totals);
            }
            a->typed->add_rows((sbi_rows_t){count, a->length, a->stride}, weights, factors, sum);
        }
    }
    sweep->group_totals[index] = totals;
    return SBDM_OK;
}

static sbdm_status_t sweep_once(sbdm_context_t *context, const sbi_sweep_t *sweep, bool exact,
                                sbi_sweep_totals_t *totals) {
    const sbi_affinity_t *a = &sweep->softmax->affinity;
    job_t job = {sweep, exact};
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
    }
    return SBDM_OK;
}

sbdm_status_t sbi_sweep_run(sbdm_context_t *context, sbi_sweep_t *sweep, bool exact,
                            sbi_sweep_totals_t *totals) {
    SBI_TRY(sweep_once(context, sweep, exact, totals));
    if (sweep->softmax->affinity.problem->balanced || fabs(log(totals->mass)) < 50)
        return SBDM_OK;
    sweep->log_unit = totals->log_peak;
    return sweep_once(context, sweep, exact, totals);
}
