#include "score/judge/energy.h"

#include "core/moments.h"
#include "core/normal.h"
#include "process/ou.h"
#include "random/noise.h"

#include <string.h>

enum {
    CLEAN,
    NOISE,
    POINTS,
    SCORES,
    TRUE_SCORES,
    TILES
};

typedef struct {
    const sbi_survey_t *survey;
    sbi_evaluator_t evaluators[2]; /* the model's and the reference's */
    int64_t rounds;                /* of noise for each row */
    double *tile_sums;             /* by tile: the energies, then the errors */
    double *row_totals;
    double *row_entropies;
    sbi_per_worker_t floats;
    sbi_tally_t tally;
} job_t;

static sbdm_status_t measure(const job_t *job, int worker, int64_t tile, int64_t first,
                             int64_t rows, int64_t k) {
    const sbi_survey_t *s = job->survey;
    const int64_t d = s->model->fit->data.dimension, size = rows * d;
    float *floats = sbi_worker_block(&job->floats, worker), *points = floats + POINTS * size;
    float *scores = floats + SCORES * size,
          *truth = s->reference ? floats + TRUE_SCORES * size : scores;
    const sbi_ou_t at = sbi_ou_at(s->times[k]);
    for (int64_t i = 0; i < size; i++)
        points[i] = (float)(at.a * floats[CLEAN * size + i] + at.s * floats[NOISE * size + i]);
    SBI_TRY(sbi_evaluator_score(&job->evaluators[0], worker, rows,
                                (sbi_times_t){&s->times[k], false}, points, scores));
    if (s->reference)
        SBI_TRY(sbi_evaluator_score(&job->evaluators[1], worker, rows,
                                    (sbi_times_t){&s->times[k], false}, points, truth));
    for (int64_t i = 0; i < rows; i++) {
        double energy = 0, error = 0;
        for (int64_t j = i * d; j < (i + 1) * d; j++) {
            energy += sbi_square(truth[j]);
            /* Given the point, the target 2(y − z/s) has the mean r. */
            error +=
                s->log_densities
                    ? scores[j] * (scores[j] - 4 * (points[j] - floats[NOISE * size + j] / at.s))
                    : sbi_square((double)scores[j] - truth[j]);
        }
        job->tile_sums[2 * tile * s->count + k] += energy;
        job->tile_sums[(2 * tile + 1) * s->count + k] += error;
        job->row_totals[first + i] += s->energy_weights[k] * energy + s->error_weights[k] * error;
    }
    return SBDM_OK;
}

/* Each row's true log-density, less that of a model that has this one's table and states but no
 * score. The entropies hold the table's log-slopes on entry. */
static sbdm_status_t weigh_rows(const job_t *job, int worker, int64_t first, int64_t rows) {
    const sbi_evaluator_t *e = &job->evaluators[0];
    const sbi_table_t *table = &e->model->fit->data;
    const int64_t d = table->dimension;
    float *floats = sbi_worker_block(&job->floats, worker), *unused = floats + TILES * rows * d;
    double *logs = job->row_entropies + first;
    memset(unused, 0, (size_t)(rows * table->states.count) * sizeof *unused);
    SBI_TRY(sbi_retrace_states(e, worker, rows, unused, logs));
    for (int64_t i = 0; i < rows; i++) {
        const uint8_t *roles = sbi_evaluator_row(e, worker, i).roles;
        for (int64_t k = 0; k < d; k++)
            if (roles[k] == SBI_DRAWN)
                logs[i] += sbi_normal_log_density(floats[(CLEAN * rows + i) * d + k]);
        logs[i] = job->survey->log_densities[first + i] - logs[i];
    }
    return SBDM_OK;
}

static sbdm_status_t survey_tile(void *argument, int64_t tile, int worker) {
    job_t *job = argument;
    const sbi_survey_t *s = job->survey;
    const sbi_evaluator_t *evaluator = &job->evaluators[0];
    const int64_t d = s->model->fit->data.dimension, first = tile * evaluator->tiling.rows;
    const int64_t rows = sbi_min(evaluator->tiling.rows, s->data->rows - first);
    float *floats = sbi_worker_block(&job->floats, worker), *noise = floats + NOISE * rows * d;
    for (int which = s->reference ? 1 : 0; which >= 0; which--) {
        const sbi_evaluator_t *e = &job->evaluators[which];
        for (int64_t i = 0; i < rows; i++) {
            sbi_evaluator_read_condition(e, worker, i, first + i);
            sbi_evaluator_read_row(e, worker, i, s->data, first + i,
                                   floats + (CLEAN * rows + i) * d, &job->row_entropies[first + i]);
            sbi_evaluator_settle(e, worker, i);
        }
    }
    if (s->log_densities)
        SBI_TRY(weigh_rows(job, worker, first, rows));
    for (int64_t round = 0; round < job->rounds; round++) {
        sbi_kernels(evaluator->context->isa)
            ->normals(sbi_counter(s->seed, SBI_STREAM_VALIDATION, first, round / 2), rows, d,
                      noise);
        for (int64_t i = 0; round % 2 && i < rows * d; i++)
            noise[i] = -noise[i];
        for (int64_t k = 0; k < s->count; k++)
            SBI_TRY(measure(job, worker, tile, first, rows, k));
    }
    return sbi_tally(evaluator->context, &job->tally, rows, worker);
}

sbdm_status_t sbi_survey(sbdm_context_t *context, sbi_survey_t *s) {
    const int64_t n = s->data->rows;
    job_t job = {s, .rounds = sbi_divide_up(s->draws, n), .tally = {SBDM_STAGE_SAMPLING, n, 0}};
    const bool concurrent = sbi_fit_is_concurrent(s->model->fit) &&
                            (!s->reference || s->reference->fit->instance.slots.concurrent);
    const sbi_tiling_t tiling = sbi_tiling(context, concurrent, n);
    SBI_TRY(sbi_evaluator_init_tiled(context, s->model, s->condition, tiling, &job.evaluators[0]));
    if (s->reference)
        SBI_TRY(sbi_evaluator_init_tiled(context, s->reference, s->condition, tiling,
                                         &job.evaluators[1]));
    s->energies = sbi_scratch(context, 2 * s->count, sizeof(double));
    job.tile_sums =
        sbi_scratch(context, sbi_size_product(2 * s->count, tiling.count), sizeof(double));
    job.row_totals = sbi_scratch(context, 2 * n, sizeof(double));
    if (!s->energies || !job.tile_sums || !job.row_totals)
        return SBDM_OUT_OF_MEMORY;
    job.row_entropies = job.row_totals + n;
    const sbi_table_t *table = &s->model->fit->data;
    SBI_TRY(sbi_per_worker(context, tiling.workers,
                           tiling.rows * (TILES * table->dimension + table->states.count),
                           sizeof(float), &job.floats));
    SBI_TRY(sbi_parallel(context, concurrent, tiling.count, survey_tile, &job));

    s->errors = s->energies + s->count;
    for (int64_t i = 0; i < 2 * s->count * tiling.count; i++)
        s->energies[i % (2 * s->count)] += job.tile_sums[i] / (double)(n * job.rounds);
    sbi_moments_t totals = {0};
    for (int64_t i = 0; i < n; i++) {
        const double entropy = s->log_densities ? job.row_entropies[i] : 0;
        s->entropy += entropy / (double)n;
        sbi_moments_add(&totals,
                        job.row_totals[i] / (double)job.rounds + s->entropy_weight * entropy);
    }
    if (!isfinite(totals.mean))
        return SBI_FAIL(context, SBDM_NOT_FINITE, "the score is not finite on the noised data");
    s->standard_error = n > 1 ? sbi_standard_error(&totals) : INFINITY;
    return SBDM_OK;
}
