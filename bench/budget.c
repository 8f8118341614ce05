/* Sets the error bound beside the true error, for Gaussian data. The exponential scheme is then
 * affine, so the law of its output is known exactly. */
#include "run.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 4000,
    SIZES = 8,
    MOST_STEPS = 4 << (SIZES - 1),
    GRIDS = 3,
};

static const option_t OPTIONS[] = {
    {"mean", "M", "of the data; default 1", false},
    {"variance", "V", "of the data; default 0.01", false},
    {"horizon", "T", "default 5", false},
    {0},
};

static const char *const NAMES[GRIDS] = {"uniform", "noise_level", "energy"};
static const char *const COLOURS[GRIDS] = {"#888888", "#0b3d91", "#d9480f"};

typedef struct {
    double mean, variance;
    double truth[GRIDS][SIZES], bound[GRIDS][SIZES];
} study_t;

static double exact_kl(const run_t *run, const study_t *study, const double *times, int64_t count) {
    sbdm_step_t steps[MOST_STEPS];
    run_check(run,
              sbdm_score_steps(run->context, SBDM_SCHEME_EXPONENTIAL, times, count + 1, steps));
    double mean = 0, variance = 1;
    for (int64_t k = 0; k < count; k++) {
        const double a = exp(-steps[k].time), noised = 1 + a * a * (study->variance - 1);
        const double slope = steps[k].state + steps[k].field * (2 - 2 / noised);
        mean = slope * mean + steps[k].field * 2 * a * study->mean / noised;
        variance = slope * slope * variance + steps[k].noise * steps[k].noise;
    }
    return 0.5 * (log(variance / study->variance) +
                  (study->variance + pow(mean - study->mean, 2)) / variance - 1);
}

static void measure(run_t *run, study_t *study, double horizon) {
    const sbdm_input_t mean = sbdm_input_f64(&study->mean, 1, 1),
                       variance = sbdm_input_f64(&study->variance, 1, 1);
    const sbdm_model_options_t options = {
        .size = sizeof options, .horizon = horizon, .last_time = 5e-5 * fmin(1, study->variance)};
    sbdm_approximator_t exact = {.size = sizeof exact};
    sbdm_mixture_t *mixture;
    sbdm_model_t *model;
    run_check(run, sbdm_mixture_create(run->context, NULL, &mean, &variance, &mixture));
    run_check(run, sbdm_mixture_approximator(run->context, mixture, &exact));
    run_check(run, sbdm_model_create_pretrained(run->context, &exact, 1, 0, &options, &model));
    const sbdm_output_t *data = run_allocate(run, ROWS, 1, SBDM_FLOAT64);
    run_check(run, sbdm_noise_normal(run->context,
                                     &(sbdm_noise_options_t){.size = sizeof(sbdm_noise_options_t),
                                                             .seed = run->seed,
                                                             .explicit_zeros = 1},
                                     data));
    for (double *x = data->data; x < (double *)data->data + ROWS; x++)
        *x = study->mean + sqrt(study->variance) * *x;
    sbdm_budget_options_t against_truth;
    sbdm_budget_options_init(&against_truth, sizeof against_truth);
    against_truth.reference = &exact;

    for (int size = 0; size < SIZES; size++) {
        for (int grid = 0; grid < GRIDS; grid++) {
            const int64_t steps = 4 << size;
            double times[MOST_STEPS + 1];
            sbdm_budget_t budget = {.size = sizeof budget};
            if (grid == GRIDS - 1)
                run_check(run, sbdm_model_energy_grid(run->context, model, run_as_input(run, data),
                                                      NULL, steps, NULL, times));
            else
                run_check(run, sbdm_time_grid(run->context,
                                              grid ? SBDM_GRID_NOISE_LEVEL : SBDM_GRID_UNIFORM,
                                              horizon, 5e-5, steps, times));
            run_check(run,
                      sbdm_model_error_budget(run->context, model, run_as_input(run, data), NULL,
                                              times, steps + 1, &against_truth, NULL, &budget));
            study->truth[grid][size] = exact_kl(run, study, times, steps);
            study->bound[grid][size] = budget.known_total;
        }
    }
    sbdm_model_destroy(model);
    sbdm_mixture_destroy(mixture);
}

static double height_of(double kl) {
    return 130 - 36 * fmin(3, fmax(-5, log10(kl)));
}

static void draw(FILE *file, const study_t *study) {
    (void)fputs("<svg xmlns='http://www.w3.org/2000/svg' width='680' height='360' "
                "font-family='sans-serif' font-size='12'>\n"
                "<rect width='680' height='360' fill='white'/><text x='230' y='350'>steps</text>\n"
                "<text x='490' y='40'>solid: KL(data | output)</text><text x='490' y='58'>dashed: "
                "the bound</text>\n",
                file);
    for (int power = -5; power <= 3; power++)
        (void)fprintf(file,
                      "<path d='M60 %g H470' stroke='#e4e4e4'/><text x='15' y='%g'>1e%d</text>\n",
                      height_of(pow(10, power)), height_of(pow(10, power)) + 4, power);
    for (int size = 0; size < SIZES; size++)
        (void)fprintf(file, "<text x='%d' y='330' text-anchor='middle'>%d</text>\n", 70 + 56 * size,
                      4 << size);
    for (int line = 0; line < 2 * GRIDS; line++) {
        (void)fprintf(
            file,
            "<polyline fill='none' stroke='%s' stroke-width='2' stroke-dasharray='%s' points='",
            COLOURS[line / 2], line % 2 ? "6 4" : "none");
        for (int size = 0; size < SIZES; size++)
            (void)fprintf(file, "%d,%.1f ", 70 + 56 * size,
                          height_of((line % 2 ? study->bound : study->truth)[line / 2][size]));
        (void)fputs("'/>\n", file);
    }
    for (int grid = 0; grid < GRIDS; grid++)
        (void)fprintf(file, "<text x='490' y='%d' fill='%s'>%s grid</text>\n", 90 + 18 * grid,
                      COLOURS[grid], NAMES[grid]);
    (void)fputs("</svg>\n", file);
}

static void budget(run_t *run) {
    study_t study = {argument_real(&run->arguments, "mean", 1),
                     .variance = argument_real(&run->arguments, "variance", 0.01)};
    measure(run, &study, argument_real(&run->arguments, "horizon", 5));
    for (int grid = 0; grid < GRIDS; grid++) {
        cJSON *rows = cJSON_AddArrayToObject(run->figures, NAMES[grid]);
        for (int size = 0; size < SIZES; size++) {
            cJSON *row = cJSON_CreateObject();
            cJSON_AddNumberToObject(row, "steps", 4 << size);
            cJSON_AddNumberToObject(row, "kl", study.truth[grid][size]);
            cJSON_AddNumberToObject(row, "bound", study.bound[grid][size]);
            cJSON_AddItemToArray(rows, row);
        }
    }
    FILE *file = run_create(run, "budget", "svg");
    if (!file)
        return;
    draw(file, &study);
    if (ferror(file) || fclose(file) != 0)
        quit(EXIT_FAILURE, "cannot write budget.svg: %s", strerror(errno));
}

const command_t BUDGET = {"budget", "plot the sampler's true error under its bound", OPTIONS,
                          budget, false};
