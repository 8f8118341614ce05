#include "model/imputer/best.h"

#include "train/phases.h"

enum {
    BLOCK_VALUES = 1 << 22 /* that are drawn at once */
};

typedef struct {
    const sbdm_model_t *model;
    const sbi_sampling_t *sampling;
    int64_t each;
    int64_t *sources;
    double *draws;
    double *cells; /* one cell's draws, then the best row, the known cells, and the table's work */
} job_t;

/* A declared gap is a value like any other. */
static double best_of(double *cells, int64_t count, bool is_category) {
    int64_t present = 0, longest = 0;
    for (int64_t i = 0; i < count; i++)
        if (!isnan(cells[i]))
            cells[present++] = cells[i];
    if (2 * present < count)
        return NAN;
    sbi_sort(present, cells);
    double best = cells[present / 2];
    for (int64_t i = 0, run = 0; is_category && i < present; i++) {
        run = i > 0 && cells[i] == cells[i - 1] ? run + 1 : 1;
        best = run > longest ? cells[i] : best;
        longest = sbi_max(longest, run);
    }
    return best;
}

/* The medians of several cells need not keep a rule between them. */
static void write_best(const job_t *job, int64_t place, int64_t result) {
    const sbi_table_t *table = &job->model->fit->data;
    const int64_t d = table->columns, source = job->sources[place];
    double *row = job->cells + job->each, *known = row + d;
    for (int64_t j = 0; j < d; j++) {
        for (int64_t k = 0; k < job->each; k++)
            job->cells[k] = job->draws[(place * job->each + k) * d + j];
        row[j] = best_of(job->cells, job->each,
                         sbi_declared(&job->model->declared, j).kind == SBDM_COLUMN_CATEGORY);
    }
    sbi_read_cells(job->sampling->known, source, known);
    sbi_table_enforce(table,
                      &(sbi_decoding_t){.type = SBDM_FLOAT64,
                                        .known = known,
                                        .work = known + d,
                                        .given = {job->sampling->condition, source}},
                      row);
    sbi_store_row(job->sampling->result, result, row);
}

static sbdm_status_t run(sbdm_context_t *context, job_t job, sbdm_sample_options_t options,
                         sbi_phases_t *phases) {
    const sbi_table_t *table = &job.model->fit->data;
    const sbi_sampling_t *s = job.sampling;
    const int64_t d = table->columns, total = s->result->rows,
                  block = sbi_clamp(BLOCK_VALUES / d / job.each, 1, total),
                  start = options.first_sample;
    SBI_TRY(sbi_check_integer(context, "first_sample", start, 0, INT64_MAX / 4 / job.each));
    job.sources = sbi_scratch(context, block, sizeof *job.sources);
    job.draws = sbi_scratch(context, block * job.each * d, sizeof *job.draws);
    job.cells = sbi_scratch(context, job.each + 2 * d + sbi_table_work(table), sizeof *job.cells);
    if (!job.sources || !job.draws || !job.cells)
        return SBDM_OUT_OF_MEMORY;
    options.seed = sbi_take_seed(context, options.seed, start);
    for (int64_t first = 0; first < total; first += block) {
        const int64_t count = sbi_min(block, total - first);
        for (int64_t i = 0; i < count; i++)
            job.sources[i] = (first + i) / s->draws;
        const sbdm_output_t draws = sbdm_output_f64(job.draws, count * job.each, d);
        options.first_sample = (start + first) * job.each;
        sbi_phases_next(phases, (double)count / (double)total);
        SBI_TRY(
            sbi_sample(context, job.model, &options,
                       &(sbi_sampling_t){s->condition, s->known, job.each, job.sources, &draws}));
        for (int64_t i = 0; i < count; i++)
            write_best(&job, i, first + i);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_impute_best(sbdm_context_t *context, const sbdm_model_t *model,
                              const sbdm_sample_options_t *options,
                              const sbi_sampling_t *sampling) {
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, 0);
    sbi_mark_t mark = sbi_scratch_begin(context);
    const sbdm_status_t status =
        run(context, (job_t){model, sampling, .each = options->best_of}, *options, &phases);
    return sbi_phases_end(context, &phases, sbi_scratch_end(context, mark, status));
}
