#include "score/energy.h"

#include "core/moments.h"
#include "process/ou.h"
#include "random/noise.h"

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
    int64_t rounds;    /* of noise for each row */
    double *tile_sums; /* by tile: the energies, then the errors */
    double *row_totals;
    double *row_entropies;
    sbi_per_worker_t floats;
    sbi_tally_t tally;
} job_t;

static sbdm_status_t measure(const job_t *job, int worker, int64_t tile, int64_t first,
                             int64_t rows, int64_t k) {
    const sbi_survey_t *s = job->survey;
    const int64_t d = s->set->evaluator->diffusion->dimension, size = rows * d;
    float *floats = sbi_worker_block(&job->floats, worker), *points = floats + POINTS * size;
    float *scores = floats + SCORES * size,
          *truth = s->set->reference ? floats + TRUE_SCORES * size : scores;
    const sbi_ou_t at = sbi_ou_at(s->times[k]);
    for (int64_t i = 0; i < size; i++)
        points[i] = (float)(at.a * floats[CLEAN * size + i] + at.s * floats[NOISE * size + i]);
    SBI_TRY(sbi_evaluator_score(s->set->evaluator, worker, rows, (sbi_times_t){&s->times[k], false},
                                points, scores));
    if (s->set->reference)
        SBI_TRY(sbi_evaluator_score(s->set->reference, worker, rows,
                                    (sbi_times_t){&s->times[k], false}, points, truth));
    for (int64_t i = 0; i < rows; i++) {
        double energy = 0, error = 0;
        for (int64_t j = i * d; j < (i + 1) * d; j++) {
            energy += sbi_square(truth[j]);
            /* Given the point, the target 2(y − z/s) has the mean r. */
            error +=
                s->set->has_density
                    ? scores[j] * (scores[j] - 4 * (points[j] - floats[NOISE * size + j] / at.s))
                    : sbi_square((double)scores[j] - truth[j]);
        }
        job->tile_sums[2 * tile * s->count + k] += energy;
        job->tile_sums[(2 * tile + 1) * s->count + k] += error;
        job->row_totals[first + i] += s->energy_weights[k] * energy + s->error_weights[k] * error;
    }
    return SBDM_OK;
}

static sbdm_status_t survey_tile(void *argument, int64_t tile, int worker) {
    job_t *job = argument;
    const sbi_survey_t *s = job->survey;
    const sbi_evaluator_t *evaluator = s->set->evaluator;
    const int64_t d = evaluator->diffusion->dimension, first = tile * evaluator->tiling.rows;
    const int64_t rows = sbi_min(evaluator->tiling.rows, s->set->rows - first);
    float *floats = sbi_worker_block(&job->floats, worker), *noise = floats + NOISE * rows * d;
    SBI_TRY(s->set->read(s->set->owner, worker, first, rows, floats + CLEAN * rows * d,
                         job->row_entropies + first));
    for (int64_t round = 0; round < job->rounds; round++) {
        sbi_kernels(evaluator->context->isa)
            ->normals(sbi_counter(s->set->seed, SBI_STREAM_VALIDATION, first, round / 2), rows, d,
                      noise);
        for (int64_t i = 0; round % 2 && i < rows * d; i++)
            noise[i] = -noise[i];
        for (int64_t k = 0; k < s->count; k++)
            SBI_TRY(measure(job, worker, tile, first, rows, k));
    }
    return sbi_tally(evaluator->context, &job->tally, rows, worker);
}

sbdm_status_t sbi_survey(sbdm_context_t *context, sbi_survey_t *s) {
    const int64_t n = s->set->rows;
    job_t job = {s, .rounds = sbi_divide_up(s->set->draws, n),
                 .tally = {SBDM_STAGE_SAMPLING, n, 0}};
    const sbi_tiling_t tiling = s->set->evaluator->tiling;
    s->energies = sbi_scratch(context, 2 * s->count, sizeof(double));
    job.tile_sums =
        sbi_scratch(context, sbi_size_product(2 * s->count, tiling.count), sizeof(double));
    job.row_totals = sbi_scratch(context, 2 * n, sizeof(double));
    if (!s->energies || !job.tile_sums || !job.row_totals)
        return SBDM_OUT_OF_MEMORY;
    job.row_entropies = job.row_totals + n;
    SBI_TRY(sbi_per_worker(context, tiling.workers,
                           TILES * tiling.rows * s->set->evaluator->diffusion->dimension,
                           sizeof(float), &job.floats));
    SBI_TRY(sbi_parallel(context, tiling.concurrent, tiling.count, survey_tile, &job));

    s->errors = s->energies + s->count;
    for (int64_t i = 0; i < 2 * s->count * tiling.count; i++)
        s->energies[i % (2 * s->count)] += job.tile_sums[i] / (double)(n * job.rounds);
    sbi_moments_t totals = {0};
    for (int64_t i = 0; i < n; i++) {
        const double entropy = s->set->has_density ? job.row_entropies[i] : 0;
        s->entropy += entropy / (double)n;
        sbi_moments_add(&totals,
                        job.row_totals[i] / (double)job.rounds + s->entropy_weight * entropy);
    }
    if (!isfinite(totals.mean))
        return SBI_FAIL(context, SBDM_NOT_FINITE, "the score is not finite on the noised data");
    s->standard_error = n > 1 ? sbi_standard_error(&totals) : INFINITY;
    return SBDM_OK;
}
