/* Draws a row for each of some held-out ones, with its condition, and has the two compared. */
#include "metrics/quality.h"
#include "score/fit/lessons.h"
#include "score/pace.h"
#include "score/sample.h"

enum {
    ENOUGH_ROWS = 64
};

/* A drawn row gets its twin's condition, and lacks the cells that the twin lacks. */
static void match_twins(const sbi_lessons_t *l, const int64_t *twins, const sbdm_output_t *made,
                        double *conditions) {
    const sbdm_input_t *condition = l->table.cells[1].view;
    double *values = made->data;
    for (int64_t i = 0; i < made->rows; i++) {
        for (int64_t j = 0; j < made->columns; j++)
            if (sbi_is_missing(&l->table.cells[0], twins[i], j))
                values[i * made->columns + j] = NAN;
        if (condition)
            sbi_read_row(condition, twins[i], conditions + i * condition->columns);
    }
}

sbdm_status_t sbi_assess_fit(const sbi_lessons_t *l) {
    sbdm_context_t *context = l->context;
    sbi_fit_t *fit = l->model->fit;
    const sbi_split_t *split = &l->split;
    const int64_t count =
        sbi_min(split->validation.count, sbi_clamp(l->examples / SBI_EXAMPLES_PER_QUALITY_ROW,
                                                   ENOUGH_ROWS, SBI_MOST_QUALITY_ROWS));
    const int64_t real_count = sbi_min(count, split->training.count), columns = fit->data.columns;
    SBI_TRY(sbi_choose_pace(context, l->model,
                            &(sbi_probing_t){l->table.cells[1].view, split->training.rows,
                                             split->training.count, sbi_mix(l->seed + 1),
                                             fit->imputes ? &l->table.cells[0] : NULL},
                            l->training_share, &fit->pace));
    if (count < SBI_LEAST_QUALITY_ROWS)
        return SBDM_OK;
    int64_t *rows = sbi_scratch(context, 2 * count, sizeof *rows);
    double *values = sbi_scratch(context, count * sbi_joined_columns(&l->table), sizeof *values);
    if (!rows || !values)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count; i++)
        rows[i] = sbi_row_among(&split->validation, i, count);
    for (int64_t i = 0; i < real_count; i++)
        rows[count + i] = sbi_row_among(&split->training, i, real_count);
    const sbdm_output_t drawn = sbdm_output_f64(values, count, columns);
    const sbdm_sample_options_t options = sbi_sample_options(sbi_mix(~l->seed));
    SBI_TRY(sbi_sample(context, l->model, &options,
                       &(sbi_sampling_t){l->table.cells[1].view, NULL, 1, rows, &drawn}));
    match_twins(l, rows, &drawn, values + count * columns);

    const sbdm_input_t views[2] = {
        sbi_as_input(&drawn),
        sbdm_input_f64(values + count * columns, count, fit->condition.columns)};
    sbi_joined_t made = l->table;
    made.cells[0] = (sbi_cells_t){.view = &views[0]};
    made.cells[1].view = fit->condition.columns ? &views[1] : NULL;
    const sbi_comparison_t comparison = {{&made, NULL, count},
                                         {&l->table, rows, count},
                                         {&l->table, rows + count, real_count},
                                         {&l->table, split->training.rows, split->training.count}};
    return sbi_measure_quality(context, &comparison, &fit->quality, fit->distances);
}
