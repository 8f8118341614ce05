/* Ranks held-out truths among the model's draws, a block of them at a time. */
#include "model/calibration.h"

#include "core/moments.h"
#include "core/sized.h"
#include "model/sample.h"
#include "random/noise.h"
#include "train/phases.h"

enum {
    MOST_DRAWS = 1 << 20,
    BLOCK_VALUES = 1 << 20,
};

typedef struct {
    sbi_moments_t truths;
    double squared_misses; /* of the draws' mean, less what their finite number adds */
} column_t;

typedef struct {
    sbdm_context_t *context;
    const sbi_ranking_t *ranking;
    const sbdm_input_t *truths;
    int64_t draws;
    const sbdm_output_t *users_ranks;
    double *ranks; /* column by column */
    column_t *columns;
    double *row;
    uint32_t *bits;
} job_t;

static double rank_cell(const job_t *job, double truth, const double *draws, int64_t j) {
    int64_t below = 0, level = 0;
    sbi_moments_t drawn = {0};
    for (int64_t k = 0; k < job->draws; k++) {
        const double value = draws[k * job->truths->columns + j];
        below += isnan(truth) ? !isnan(value) : isless(value, truth);
        level += isnan(truth) ? isnan(value) != 0 : value == truth;
        if (!isnan(value))
            sbi_moments_add(&drawn, value);
    }
    if (!isnan(truth) && drawn.count > 0) {
        sbi_moments_add(&job->columns[j].truths, truth);
        job->columns[j].squared_misses +=
            sbi_square(truth - drawn.mean) -
            (drawn.count > 1 ? sbi_square(sbi_standard_error(&drawn)) : 0);
    }
    return ((double)below + sbi_uniform(job->bits[j]) * (double)(level + 1)) /
           (double)(job->draws + 1);
}

static sbdm_status_t rank_block(job_t *job, int64_t first, int64_t count, double *values) {
    const int64_t n = job->truths->rows, columns = job->truths->columns;
    const sbdm_output_t drawn = sbdm_output_f64(values, count * job->draws, columns);
    sbi_phases_t phases;
    sbi_phases_begin(job->context, &phases, (double)first / (double)n, (double)count / (double)n);
    SBI_TRY(sbi_phases_end(job->context, &phases,
                           job->ranking->draw(job->ranking->owner, first, count, &drawn)));
    for (int64_t i = first; i < first + count; i++, values += job->draws * columns) {
        sbi_read_row(job->truths, i, job->row);
        sbi_kernels(job->context->isa)
            ->random_bits(sbi_counter(*job->ranking->seed, SBI_STREAM_TIES, i, 0), 1, columns,
                          job->bits);
        for (int64_t j = 0; j < columns; j++)
            job->row[j] = job->ranks[j * n + i] = rank_cell(job, job->row[j], values, j);
        if (job->users_ranks)
            SBI_TRY(sbi_write_row(job->context, job->users_ranks, i, job->row));
    }
    return SBDM_OK;
}

/* The chance is Dvoretzky, Kiefer and Wolfowitz's bound, summed over the columns. */
static sbdm_calibration_t summarise(const job_t *job) {
    const int64_t n = job->truths->rows, columns = job->truths->columns;
    sbdm_calibration_t c = {.size = sizeof c};
    sbi_moments_t explained = {0};
    for (int64_t j = 0; j < columns; j++) {
        double *ranks = job->ranks + j * n;
        sbi_sort(n, ranks);
        for (int64_t i = 0; i < n; i++) {
            const double gap = fabs(ranks[i] - ((double)i + 0.5) / (double)n) + 0.5 / (double)n;
            c.worst_column = gap > c.worst_distance ? j : c.worst_column;
            c.worst_distance = fmax(c.worst_distance, gap);
            c.coverage_50 += (fabs(ranks[i] - 0.5) < 0.25) / (double)(n * columns);
            c.coverage_90 += (fabs(ranks[i] - 0.5) < 0.45) / (double)(n * columns);
        }
        const column_t *column = &job->columns[j];
        if (column->truths.squares > 0)
            sbi_moments_add(&explained, 1 - column->squared_misses / column->truths.squares);
    }
    c.p_value = fmin(1, 2 * (double)columns * exp(-2 * (double)n * sbi_square(c.worst_distance)));
    c.explained = explained.mean;
    return c;
}

static sbdm_status_t calibrate(job_t *job, sbdm_calibration_t *calibration) {
    sbdm_context_t *context = job->context;
    const int64_t n = job->truths->rows, columns = job->truths->columns;
    const int64_t block = sbi_clamp(BLOCK_VALUES / (job->draws * columns), 1, n);
    double *values = sbi_scratch(context, block * job->draws * columns, sizeof *values);
    job->ranks = sbi_scratch(context, n * columns, sizeof *job->ranks);
    job->columns = sbi_scratch(context, columns, sizeof *job->columns);
    job->row = sbi_scratch(context, columns, sizeof *job->row);
    job->bits = sbi_scratch(context, columns, sizeof *job->bits);
    if (!values || !job->ranks || !job->columns || !job->row || !job->bits)
        return SBDM_OUT_OF_MEMORY;
    *job->ranking->seed = sbi_take_seed(context, *job->ranking->seed, job->ranking->first_sample);
    for (int64_t first = 0; first < n; first += block)
        SBI_TRY(rank_block(job, first, sbi_min(block, n - first), values));
    const sbdm_calibration_t own = summarise(job);
    return sbi_sized_write(context, "calibration", &own, calibration);
}

sbdm_status_t sbi_calibrate(sbdm_context_t *context, const sbi_ranking_t *ranking,
                            const sbdm_output_t *ranks, sbdm_calibration_t *calibration) {
    job_t job = {context, ranking, ranking->truths, ranking->draws, .users_ranks = ranks};
    SBI_TRY(sbi_require(context, "calibration", calibration));
    SBI_TRY(sbi_check_integer(context, "draws", job.draws, 1, MOST_DRAWS));
    if (ranks)
        SBI_TRY(sbi_check_output(context, "ranks", ranks, job.truths->rows, job.truths->columns));
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, calibrate(&job, calibration));
}

typedef struct {
    sbdm_context_t *context;
    const sbdm_model_t *model;
    const sbdm_input_t *condition;
    sbdm_sample_options_t options;
} sampler_t;

static sbdm_status_t draw_from_model(void *owner, int64_t first, int64_t count,
                                     const sbdm_output_t *drawn) {
    const sampler_t *s = owner;
    sbdm_sample_options_t options = s->options;
    const int64_t draws = drawn->rows / count;
    const sbdm_input_t condition = s->condition && s->condition->rows > 1
                                       ? sbi_some_rows(s->condition, first, count)
                                       : (sbdm_input_t){0};
    options.first_sample += first * draws;
    return sbi_sample(
        s->context, s->model, &options,
        &(sbi_sampling_t){condition.rows ? &condition : s->condition, NULL, draws, NULL, drawn});
}

sbdm_status_t sbdm_model_calibration(sbdm_context_t *context, const sbdm_model_t *model,
                                     const sbdm_input_t *truths, const sbdm_input_t *condition,
                                     int64_t draws, const sbdm_sample_options_t *options,
                                     const sbdm_output_t *ranks, sbdm_calibration_t *calibration) {
    sampler_t s = {context, model, .condition = condition};
    SBI_TRY(sbi_read_sample_options(context, model, options, &s.options));
    SBI_TRY(sbi_check_rows(context, model, "truths", truths));
    SBI_TRY(sbi_check_condition(context, model, condition, truths->rows));
    if (s.options.keep != SBDM_KEEP_END || s.options.start)
        return SBI_REFUSE(context, "calibration cannot keep paths, or start from given points");
    return sbi_calibrate(context,
                         &(sbi_ranking_t){truths, draws, draw_from_model, &s, &s.options.seed,
                                          s.options.first_sample},
                         ranks, calibration);
}
