/* Draws a row for each of some held-out ones, with its condition, and has the two compared. */
#include "metrics/quality.h"
#include "model/fit/stages.h"
#include "model/likelihood.h"
#include "model/probes.h"
#include "model/sample.h"
#include "random/noise.h"
#include "train/phases.h"

enum {
    ENOUGH_ROWS = 64,
    MEMBERSHIP_ROWS = 256, /* a side, for a standard error of 0.025 */
};

/* A drawn row gets its twin's condition, and lacks the cells that the twin lacks. */
static void match_twins(const sbi_training_set_t *set, const int64_t *twins,
                        const sbdm_output_t *made, double *conditions) {
    const sbdm_input_t *condition = set->table.cells[1].view;
    double *values = made->data;
    for (int64_t i = 0; i < made->rows; i++) {
        for (int64_t j = 0; j < made->columns; j++)
            if (sbi_is_missing(&set->table.cells[0], twins[i], j))
                values[i * made->columns + j] = NAN;
        if (condition)
            sbi_read_row(condition, twins[i], conditions + i * condition->columns);
    }
}

/* A score that was trained at some times only is not to be trusted between them. */
static sbdm_status_t choose_schedule(const sbi_training_set_t *set) {
    sbi_fit_t *fit = set->model->fit;
    if (fit->data.dimension == 0 || set->model->options.training_times)
        return SBDM_OK;
    sbi_probing_t probing = {set->table.cells[1].view, set->split.training.rows,
                             set->split.training.count, sbi_mix(set->seed + 1),
                             .data = fit->imputer ? &set->table.cells[0] : NULL};
    sbi_probes_t probes;
    SBI_TRY(sbi_make_probes(set->context, fit, &probing, &probes));
    return sbi_choose_schedule(&probes, &fit->diffusion.schedule);
}

/* Of up to `most` rows of a subset that have no missing cell. `values` has room for those rows. */
static sbdm_status_t bound_rows(const sbi_training_set_t *set, const sbi_subset_t *subset,
                                int64_t most, double *values, sbdm_output_t *bounds) {
    const sbi_cells_t *cells = set->table.cells;
    const int64_t columns = cells->view->columns, width = sbi_joined_columns(&set->table),
                  tried = sbi_min(most, subset->count);
    for (int64_t i = 0; i < tried; i++) {
        const int64_t row = sbi_row_among(subset, i, tried);
        for (int64_t j = 0; j < width; j++)
            values[bounds->rows * width + j] = sbi_joined_at(&set->table, row, j);
        bounds->rows += !sbi_has_missing(cells, row);
    }
    if (bounds->rows == 0)
        return SBDM_OK;
    const sbdm_input_t points = {values, bounds->rows, columns,
                                 width,  SBDM_FLOAT64, SBDM_ROW_MAJOR},
                       condition = {values + columns, bounds->rows,  width - columns, width,
                                    SBDM_FLOAT64,     SBDM_ROW_MAJOR};
    return sbi_bound_log_density(set->context, set->model, &points,
                                 width > columns ? &condition : NULL, bounds);
}

static sbdm_status_t measure_membership(const sbi_training_set_t *set, int64_t examples) {
    const int64_t most =
        sbi_clamp(examples / SBI_EXAMPLES_PER_QUALITY_ROW / 4, ENOUGH_ROWS, MEMBERSHIP_ROWS);
    double bounds[2][MEMBERSHIP_ROWS],
        *values = sbi_scratch(set->context,
                              sbi_min(most, set->table.cells->view->rows) *
                                  sbi_joined_columns(&set->table),
                              sizeof *values);
    if (!values)
        return SBDM_OUT_OF_MEMORY;
    sbdm_output_t members = sbdm_output_f64(bounds[0], 0, 1),
                  strangers = sbdm_output_f64(bounds[1], 0, 1);
    SBI_TRY(bound_rows(set, &set->split.training, most, values, &members));
    SBI_TRY(bound_rows(set, &set->split.validation, most, values, &strangers));
    if (sbi_min(members.rows, strangers.rows) >= SBI_LEAST_QUALITY_ROWS)
        set->model->fit->quality.membership_auc =
            sbi_auc(members.rows, bounds[0], strangers.rows, bounds[1]);
    return SBDM_OK;
}

static sbdm_status_t compare_samples(const sbi_training_set_t *set, int64_t count) {
    sbdm_context_t *context = set->context;
    sbi_fit_t *fit = set->model->fit;
    const sbi_split_t *split = &set->split;
    const int64_t real_count = sbi_min(count, split->training.count), columns = fit->data.columns;
    int64_t *rows = sbi_scratch(context, 2 * count, sizeof *rows);
    double *values = sbi_scratch(context, count * sbi_joined_columns(&set->table), sizeof *values);
    if (!rows || !values)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count; i++)
        rows[i] = sbi_row_among(&split->validation, i, count);
    for (int64_t i = 0; i < real_count; i++)
        rows[count + i] = sbi_row_among(&split->training, i, real_count);
    const sbdm_output_t drawn = sbdm_output_f64(values, count, columns);
    const sbdm_sample_options_t options = sbi_sample_options(sbi_mix(~set->seed));
    SBI_TRY(sbi_sample(context, set->model, &options,
                       &(sbi_sampling_t){set->table.cells[1].view, NULL, 1, rows, &drawn}));
    match_twins(set, rows, &drawn, values + count * columns);

    const sbdm_input_t views[2] = {
        sbi_as_input(&drawn),
        sbdm_input_f64(values + count * columns, count, fit->condition.columns)};
    sbi_joined_t made = set->table;
    made.cells[0] = (sbi_cells_t){.view = &views[0]};
    made.cells[1].view = fit->condition.columns ? &views[1] : NULL;
    const sbi_comparison_t comparison = {
        {&made, NULL, count},
        {&set->table, rows, count},
        {&set->table, rows + count, real_count},
        {&set->table, split->training.rows, split->training.count}};
    return sbi_measure_quality(context, &comparison, &fit->quality, fit->distances);
}

sbdm_status_t sbi_assess_fit(const sbi_training_set_t *set, int64_t examples) {
    const int64_t count =
        sbi_min(set->split.validation.count, sbi_clamp(examples / SBI_EXAMPLES_PER_QUALITY_ROW,
                                                       ENOUGH_ROWS, SBI_MOST_QUALITY_ROWS));
    sbi_mark_t mark = sbi_scratch_begin(set->context);
    SBI_TRY(sbi_scratch_end(set->context, mark, choose_schedule(set)));
    if (count < SBI_LEAST_QUALITY_ROWS)
        return SBDM_OK;
    sbi_phases_t phases;
    sbi_phases_begin(set->context, &phases, 0, 0);
    const sbdm_status_t status = measure_membership(set, examples);
    return sbi_phases_end(set->context, &phases,
                          status == SBDM_OK ? compare_samples(set, count) : status);
}
