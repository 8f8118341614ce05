/* Fits an imputer, and fills in rows. NaN marks a missing cell. */
#include "table.h"

#include <math.h>
#include <stdlib.h>

static const option_t OPTIONS[] = {
    {"data", "FILE", "the rows to learn; NaN is a gap", true},
    {"rows", "FILE", "the rows to fill in; by default, the data", false},
    {"draws", "N", "for each row; default 1", false},
    {"categorical", "LIST", "the columns that hold codes, as 0,3,5", false},
    {"gaps", "yes|no", "as for generate; NaN is filled in either way", false},
    {"train-steps", "N", "a budget of training steps", false},
    {"train-seconds", "S", "a budget of training time", false},
    {0},
};

static const uint8_t *mark_gaps(run_t *run, const sbdm_input_t *rows) {
    uint8_t *missing = run_allocate(run, rows->rows, rows->columns, SBDM_FLOAT32)->data;
    for (int64_t i = 0; i < rows->rows * rows->columns; i++)
        if (isnan(table_element(rows, i / rows->columns, i % rows->columns)))
            missing[i] = 1;
    return missing;
}

static void impute(run_t *run) {
    const sbdm_input_t *data = run_load(run, "data"), *given = run_load(run, "rows"),
                       *rows = given ? given : data;
    if (rows->columns != data->columns)
        quit(EXIT_REFUSED, "--rows and --data have different numbers of columns");
    const int64_t draws = argument_integer(&run->arguments, "draws", 1, 1 << 20, 1);
    const sbdm_output_t *filled = run_allocate(run, rows->rows * draws, rows->columns, rows->type);
    const sbdm_training_options_t training = run_training_options(run);
    sbdm_sample_options_t sampling;
    sbdm_sample_options_init(&sampling, sizeof sampling);
    sampling.seed = run->seed;

    const double start = seconds_now();
    sbdm_model_t *model = table_model(run, data, NULL);
    run_check(run, sbdm_model_fit_imputer(run->context, model, data, mark_gaps(run, data), NULL,
                                          &training));
    const double fitted = seconds_now();
    run_check(run, sbdm_model_impute(run->context, model, rows, mark_gaps(run, rows), NULL,
                                     &sampling, filled));
    run_figure(run, "fit_seconds", fitted - start);
    run_figure(run, "impute_seconds", seconds_now() - fitted);
    run_save(run, "filled", filled);
    table_describe(run, model);
    sbdm_model_destroy(model);
}

const command_t IMPUTE = {"impute", "fill in the missing cells of rows", OPTIONS, impute, false};
