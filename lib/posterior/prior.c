#include "posterior/prior.h"

#include "core/moments.h"
#include "core/tiling.h"
#include "sampler/potential.h"

#include <inttypes.h>

enum {
    MOST_MIXTURE_ROWS = 1 << 15
};

/* Scores that come back farther off than this were reflected at an edge. */
static const double ROUND_TRIP = 1e-2;

/* Categories and dates are numbers here. */
sbdm_status_t sbi_fit_plain_table(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_cells_t *cells, const sbi_declarations_t *declarations,
                                  sbi_warp_scale_t scale, sbi_table_t *table) {
    const int64_t rows = cells->view->rows;
    sbi_declarations_t plain = {declarations->count,
                                sbi_scratch(context, declarations->count, sizeof *plain.columns)};
    int64_t *identity = sbi_scratch(context, rows, sizeof *identity);
    if (!plain.columns || !identity)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < plain.count; j++) {
        sbdm_column_t *column = &plain.columns[j];
        *column = declarations->columns[j];
        column->gaps = 0;
        if (column->kind == SBDM_COLUMN_CATEGORY || column->kind == SBDM_COLUMN_DATE)
            column->kind = SBDM_COLUMN_FOUND;
    }
    for (int64_t i = 0; i < rows; i++)
        identity[i] = i;
    const sbi_table_request_t request = {{{*cells}, {plain}},
                                         {NULL, identity, 1, identity, rows},
                                         .scaling = SBI_BY_COLUMN,
                                         .warp_scale = scale,
                                         .least_people = 1};
    return sbi_table_fit(context, memory, &request, table, &(sbi_encoded_t){0});
}

double sbi_read_plain_row(const sbi_table_t *table, const sbdm_input_t *view, int64_t row,
                          bool jitters, double *work, double *numbers) {
    double log_slope = 0;
    sbi_encoding_t encoding = {&(sbi_cells_t){.view = view}, row, jitters, .log_slope = &log_slope,
                               .work = work};
    const sbi_fitness_t fitness = sbi_table_read(table, &encoding).fitness;
    memcpy(numbers, encoding.numbers, (size_t)table->dimension * sizeof *numbers);
    return fitness == SBI_IMPOSSIBLE ? -INFINITY : log_slope;
}

void sbi_parameters_at(const sbi_prior_t *prior, const double *scores, sbdm_type_t type,
                       double *work, double *parameters) {
    float *latent = (float *)(work + sbi_table_work(&prior->table));
    sbi_narrow(prior->table.dimension, scores, latent);
    sbi_table_decode(&prior->table, &(sbi_decoding_t){latent, .type = type, .work = work},
                     parameters);
}

/* Of the parameters in their scores. */
static double log_slope_at(const sbi_prior_t *prior, const double *scores, double *work) {
    const int64_t columns = prior->table.columns;
    double *values = work + sbi_table_work(&prior->table) + columns;
    sbi_parameters_at(prior, scores, 0, work, values);
    for (int64_t j = 0; j < columns; j++)
        if (!isfinite(values[j]))
            return -INFINITY;
    const sbdm_input_t view = sbdm_input_f64(values, 1, columns);
    double log_slope = 0;
    sbi_encoding_t encoding = {&(sbi_cells_t){.view = &view}, .log_slope = &log_slope,
                               .work = work};
    sbi_table_read(&prior->table, &encoding);
    for (int64_t k = 0; k < prior->table.dimension; k++)
        if (fabs(encoding.numbers[k] - scores[k]) > ROUND_TRIP)
            return -INFINITY;
    return -log_slope;
}

sbdm_status_t sbi_evaluate_prior(sbdm_context_t *context, const sbi_prior_t *prior,
                                 const sbi_prior_tile_t *t, double *work) {
    const int64_t d = prior->table.dimension, columns = prior->table.columns;
    for (int64_t i = 0; i < t->rows; i++) {
        sbi_parameters_at(prior, t->scores + i * d, SBDM_FLOAT64, work,
                          t->parameters + i * columns);
        t->priors[i] = t->references[i] =
            -sbi_mixture_log_density(prior->mixture, t->scores + i * d, work);
    }
    if (!prior->users)
        return SBDM_OK;
    SBI_TRY(sbi_evaluate_potential(
        context, "the prior", prior->users,
        (sbdm_potential_batch_t){0, 0, t->rows, columns, t->parameters, t->priors, work}));
    for (int64_t i = 0; i < t->rows; i++)
        t->priors[i] = isfinite(t->priors[i]) ? t->priors[i] + prior->log_total -
                                                    log_slope_at(prior, t->scores + i * d, work)
                                              : INFINITY;
    return SBDM_OK;
}

static sbdm_status_t fit_mixture(sbdm_context_t *context, uint64_t seed, const double *scores,
                                 int64_t rows, int64_t d, sbdm_mixture_t **mixture) {
    const int64_t step = sbi_divide_up(rows, MOST_MIXTURE_ROWS);
    const sbdm_input_t view = {scores, rows / step, d, step * d, SBDM_FLOAT64, SBDM_ROW_MAJOR};
    return sbdm_mixture_fit(context, &view,
                            &(sbdm_mixture_options_t){sizeof(sbdm_mixture_options_t), .seed = seed},
                            mixture);
}

/* Each weight is the prior over the law of all the rounds together, so none is large (Veach and
 * Guibas 1995). */
static sbdm_status_t weigh(sbdm_context_t *context, const sbdm_mixture_t *later, sbi_draws_t *draws,
                           sbi_prior_t *prior) {
    const int64_t n = draws->parameters->rows, d = prior->table.dimension,
                  block = sbi_tiling(context, false, n).rows;
    const double first_share = (double)draws->prior_rows / (double)n;
    double *logs = draws->weights = sbi_scratch(context, n, sizeof *logs), top = -INFINITY,
           total = 0;
    double *references =
        sbi_scratch(context,
                    block * (1 + prior->table.columns) + sbi_prior_work(prior, block) +
                        (later ? sbi_mixture_work(later) : 0),
                    sizeof *references);
    if (!logs || !references)
        return SBDM_OUT_OF_MEMORY;
    double *work = references + block * (1 + prior->table.columns);
    for (int64_t first = 0; first < n; first += block) {
        const sbi_prior_tile_t tile = {sbi_min(block, n - first), draws->scores + first * d,
                                       references + block, references, logs + first};
        SBI_TRY(sbi_evaluate_prior(context, prior, &tile, work));
        for (int64_t i = 0; i < tile.rows; i++) {
            const double a = log(first_share) - references[i],
                         b = later ? log(1 - first_share) +
                                         sbi_mixture_log_density(later, tile.scores + i * d, work)
                                   : -INFINITY;
            top = fmax(top,
                       logs[first + i] = -logs[first + i] - fmax(a, b) - log1p(exp(-fabs(a - b))));
        }
    }
    if (isinf(top))
        return SBI_REFUSE(context, "the prior is impossible at every simulation's parameters");
    for (int64_t i = 0; i < n; i++)
        total += logs[i] = exp(logs[i] - top);
    prior->log_total = prior->users ? top + log(total / (double)n) : 0;
    return SBDM_OK;
}

static sbdm_status_t standardise(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbdm_input_t *parameters, sbi_prior_t *prior) {
    if (!(prior->centres = sbi_take(context, memory, 2 * parameters->columns, sizeof(double))))
        return SBDM_OUT_OF_MEMORY;
    prior->factors = prior->centres + parameters->columns;
    for (int64_t j = 0; j < parameters->columns; j++) {
        sbi_moments_t m = {0};
        for (int64_t i = 0; i < parameters->rows; i++)
            sbi_moments_add(&m, sbi_element(parameters, i, j));
        prior->centres[j] = m.mean;
        prior->factors[j] = m.squares > 0 ? sqrt(m.count / m.squares) : 0;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_fit_prior(sbdm_context_t *context, sbi_arena_t *memory, uint64_t seed,
                            sbi_draws_t *draws, sbi_prior_t *prior) {
    const sbdm_input_t first = sbi_some_rows(draws->parameters, 0, draws->prior_rows);
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_scratch_end(
        context, mark,
        sbi_fit_plain_table(context, memory, &(sbi_cells_t){"parameters", &first, NULL},
                            draws->declarations, SBI_SCALE_NORMAL_SCORES, &prior->table)));
    SBI_TRY(standardise(context, memory, &first, prior));
    const int64_t n = draws->parameters->rows, d = prior->table.dimension;
    if (!(draws->scores =
              sbi_scratch(context, n * d + sbi_table_work(&prior->table), sizeof(double))))
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < n; i++)
        if (isinf(sbi_read_plain_row(&prior->table, draws->parameters, i, true,
                                     draws->scores + n * d, draws->scores + i * d)))
            return SBI_REFUSE_AT(
                context, sbi_at("parameters", i, -1),
                "the parameters at row %" PRId64
                " (counting from 0) are impossible under the law of the first %" PRId64,
                i, first.rows);
    if (d == 0)
        return SBDM_OK;
    SBI_TRY(fit_mixture(context, seed, draws->scores, first.rows, d, &prior->mixture));
    sbdm_mixture_t *later = NULL;
    if (first.rows < n)
        SBI_TRY(
            fit_mixture(context, seed, draws->scores + first.rows * d, n - first.rows, d, &later));
    const sbdm_status_t status =
        later || prior->users ? weigh(context, later, draws, prior) : SBDM_OK;
    sbdm_mixture_destroy(later);
    return status;
}
