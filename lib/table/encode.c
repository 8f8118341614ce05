/* Takes rows from a user's terms to a model's, and judges whether they suit the table. */
#include "core/moments.h"
#include "linalg/product.h"
#include "random/noise.h"
#include "table/table.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    BLOCK_ROWS = 256,
    FEW_ROWS = 8,
};

/* New training rows are refused if more than this share are unlike any that the table was fitted
 * to. Each edge of each column leaves out about one row of a set as large as the first. */
static const double MOST_UNUSUAL = 0.02;

/* A normal score beyond this is past what the noising process can forget. */
static const double FAR_SCORE = 10;

/* One value in a billion has a normal score beyond this. */
static const double TAIL_SCORE = 6;

/* The work holds the user's values, each column's number, the numbers in order, and one spare. */
enum {
    VALUES,
    BY_COLUMN,
    NUMBERS,
    SPARE
};

static double jitter_of(const sbi_encoding_t *e, int64_t columns, int64_t column) {
    return e->jitters
               ? sbi_uniform((uint32_t)sbi_mix((uint64_t)(e->row * columns + column) + 1)) - 0.5
               : 0;
}

static void note(sbi_misfit_t *misfit, sbi_fitness_t fitness, int64_t column) {
    if (fitness > misfit->fitness)
        *misfit = (sbi_misfit_t){fitness, column};
}

static sbi_misfit_t read_as_is(const sbi_table_t *t, const sbi_encoding_t *e) {
    sbi_misfit_t misfit = {0};
    for (int64_t j = 0; j < t->columns; j++) {
        e->numbers[j] = isnan(e->work[j]) ? 0 : e->work[j];
        if (!t->supports || isnan(e->work[j]))
            continue;
        note(&misfit, sbi_support_judge(&t->supports[j], e->numbers[j]), j);
        e->numbers[j] += jitter_of(e, t->columns, j) * sbi_lattice_spacing(&t->supports[j].lattice);
    }
    return misfit;
}

static sbi_cell_t read_cell(const sbi_table_t *t, const sbi_encoding_t *e, int64_t column) {
    const double *row = e->work;
    const sbi_rule_t *rule = sbi_rewrite_of(&t->rules, column);
    const double value = rule ? sbi_rule_rewrite(rule, row, column) : row[column];
    if (isnan(value) && (sbi_is_missing(e->cells, e->row, column) || (rule && e->cells->missing)))
        return (sbi_cell_t){.part = SBI_HIDDEN};
    sbi_cell_t cell = sbi_column_encode(
        &t->maps[column],
        (sbi_value_t){value, row, jitter_of(e, t->columns, column), e->log_slope});
    if (e->log_slope && rule && rule->kind == SBI_RULE_SHARE &&
        sbi_part_has_number(&t->maps[column], cell.part))
        *e->log_slope -= log(fmax(sbi_rule_prediction(rule, row), 1e-300));
    const sbi_fitness_t as_given = sbi_support_judge(&t->supports[column], row[column]);
    cell.fitness = as_given > cell.fitness ? as_given : cell.fitness;
    return cell;
}

static void judge_dependencies(const sbi_table_t *t, const sbi_state_t *states,
                               sbi_misfit_t *misfit) {
    for (int64_t j = 0; t->states.count > 0 && j < t->columns; j++) {
        const sbi_coding_t *coding = &t->states.codings[j];
        if (coding->parent < 0)
            continue;
        const int64_t from = sbi_part_in(&t->states, states, coding->parent),
                      to = sbi_part_in(&t->states, states, j);
        if (from != SBI_HIDDEN && to != SBI_HIDDEN && coding->lookup[from] != to)
            note(misfit, SBI_IMPOSSIBLE, j);
    }
}

sbi_misfit_t sbi_table_read(const sbi_table_t *t, sbi_encoding_t *e) {
    double *by_column = e->work + BY_COLUMN * t->columns;
    e->numbers = e->work + NUMBERS * t->columns;
    sbi_read_cells(e->cells, e->row, e->work);
    if (e->log_slope)
        *e->log_slope = t->whitening.log_determinant;
    if (t->scaling == SBI_IDENTITY)
        return read_as_is(t, e);
    sbi_misfit_t misfit = {0};
    for (int64_t j = 0; j < t->columns; j++) {
        const sbi_cell_t cell = read_cell(t, e, j);
        sbi_put_part(&t->states, e->states, j, cell.part);
        by_column[j] = cell.number;
        note(&misfit, cell.fitness, j);
    }
    for (int64_t k = 0; k < t->numbers; k++)
        e->numbers[k] = by_column[t->number_columns[k]];
    judge_dependencies(t, e->states, &misfit);
    int64_t column = 0;
    const sbi_fitness_t by_rules = sbi_rules_judge(&t->rules, e->work, &column);
    note(&misfit, by_rules, column);
    return misfit;
}

sbi_misfit_t sbi_table_encode(const sbi_table_t *t, sbi_encoding_t *e, const float *condition,
                              float *latent) {
    const sbi_misfit_t misfit = sbi_table_read(t, e);
    sbi_whiten(&t->whitening, t->numbers, e->numbers, condition, latent,
               e->work + SPARE * t->columns);
    return misfit;
}

static sbdm_status_t refuse(sbdm_context_t *context, const sbi_table_t *t, const sbi_cells_t *cells,
                            int64_t row, int64_t column) {
    sbdm_column_report_t about;
    sbi_table_describe_column(t, column, &about);
    const double value = sbi_element(cells->view, row, column);
    const bool inside = isgreaterequal(value, about.lower) && islessequal(value, about.upper);
    const bool is_level =
        about.modes == 0 && about.levels > 0 && !isnan(value) &&
        t->maps[column].levels[sbi_nearest_level(&t->maps[column], value)] == value;
    char reason[160];
    if (isnan(value))
        (void)snprintf(reason, sizeof reason, "but that column had no gaps in the fit");
    else if (about.kind == SBDM_COLUMN_CONSTANT)
        (void)snprintf(reason, sizeof reason, "but that column was always %.15g in the fit",
                       about.lower);
    else if (about.kind == SBDM_COLUMN_CATEGORY && !is_level)
        (void)snprintf(reason, sizeof reason, "a category that the fit never saw");
    else if (!inside)
        (void)snprintf(reason, sizeof reason, "outside the %g to %g that the fit covers",
                       about.lower, about.upper);
    else
        (void)snprintf(reason, sizeof reason,
                       "which the values and rules that the fit found leave out");
    return SBI_REFUSE(context,
                      "%s is %.15g at row %" PRId64 ", column %" PRId64 " (counting from 0), %s",
                      cells->name, value, row, column, reason);
}

typedef struct {
    const sbi_table_t *table;
    const sbi_cells_t *cells;
    sbi_fitness_t refused;
    sbi_per_worker_t states, work;
    struct fault {
        int64_t row; /* −1 for none */
        int64_t column;
    } * faults; /* the first in each block */
} check_t;

static sbdm_status_t check_block(void *argument, int64_t block, int worker) {
    const check_t *c = argument;
    const int64_t end = sbi_min((block + 1) * BLOCK_ROWS, c->cells->view->rows);
    sbi_encoding_t encoding = {c->cells, block * BLOCK_ROWS,
                               .states = sbi_worker_block(&c->states, worker),
                               .work = sbi_worker_block(&c->work, worker)};
    c->faults[block].row = -1;
    for (; encoding.row < end && c->faults[block].row < 0; encoding.row++) {
        const sbi_misfit_t misfit = sbi_table_read(c->table, &encoding);
        if (misfit.fitness >= c->refused)
            c->faults[block] = (struct fault){encoding.row, misfit.column};
    }
    return SBDM_OK;
}

static sbdm_status_t check_rows(sbdm_context_t *context, check_t *c) {
    const int64_t blocks = sbi_divide_up(c->cells->view->rows, BLOCK_ROWS);
    const int workers = (int)sbi_min(context->threads, blocks);
    c->faults = sbi_scratch(context, blocks, sizeof *c->faults);
    if (!c->faults)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(
        sbi_per_worker(context, workers, c->table->states.count, sizeof(sbi_state_t), &c->states));
    SBI_TRY(sbi_per_worker(context, workers, sbi_table_work(c->table), sizeof(double), &c->work));
    SBI_TRY(sbi_parallel(context, true, blocks, check_block, c));
    for (const struct fault *fault = c->faults; fault < c->faults + blocks; fault++)
        if (fault->row >= 0)
            return refuse(context, c->table, c->cells, fault->row, fault->column);
    return SBDM_OK;
}

sbdm_status_t sbi_table_check(sbdm_context_t *context, const sbi_table_t *t,
                              const sbi_cells_t *cells, sbi_fitness_t refused) {
    if (t->scaling == SBI_IDENTITY && !t->supports)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           check_rows(context, &(check_t){t, cells, .refused = refused}));
}

sbdm_status_t sbi_table_check_states(sbdm_context_t *context, const sbi_table_t *t,
                                     const sbi_cells_t *cells) {
    for (int64_t j = 0; t->states.count > 0 && j < t->columns; j++) {
        const sbi_column_t *map = &t->maps[j];
        for (int64_t i = 0; !sbi_rewrite_of(&t->rules, j) && i < cells->view->rows; i++) {
            const sbi_value_t v = {.value = sbi_element(cells->view, i, j)};
            if (!sbi_is_missing(cells, i, j) &&
                (isnan(v.value) || sbi_column_kind(map) == SBDM_COLUMN_CATEGORY) &&
                sbi_column_encode(map, v).fitness == SBI_IMPOSSIBLE)
                return refuse(context, t, cells, i, j);
        }
    }
    return SBDM_OK;
}

void sbi_table_reach(const sbi_table_t *t, const sbi_cells_t *cells, int64_t column,
                     double ends[2]) {
    sbi_moments_t seen = {0};
    for (int64_t i = 0; i < cells->view->rows; i++)
        if (!isnan(sbi_cell_at(cells, i, column)))
            sbi_moments_add(&seen, sbi_cell_at(cells, i, column));
    sbi_support_t s =
        t->supports ? t->supports[column] : (sbi_support_t){-INFINITY, .upper = INFINITY};
    sbi_widen_range(seen.least, seen.most, &s);
    const sbi_column_t *map = t->maps ? &t->maps[column] : NULL;
    for (int64_t k = 0; map && k < map->range_count; k++) {
        s.least = fmin(s.least, sbi_warp_inverse(&map->ranges[k].warp, -TAIL_SCORE));
        s.most = fmax(s.most, sbi_warp_inverse(&map->ranges[k].warp, TAIL_SCORE));
    }
    ends[0] = s.least;
    ends[1] = s.most;
}

typedef struct {
    sbdm_context_t *context;
    const sbi_table_t *table;
    const sbi_cells_t *cells;
    sbi_features_t condition;
    sbi_encoded_t encoded;
    sbi_misfit_t *misfits; /* by row, or NULL */
    sbi_per_worker_t work;
    sbi_tally_t tally;
} job_t;

static sbdm_status_t read_block(void *argument, int64_t block, int worker) {
    job_t *job = argument;
    const sbi_table_t *t = job->table;
    const int64_t first = block * BLOCK_ROWS,
                  end = sbi_min(first + BLOCK_ROWS, job->cells->view->rows);
    for (int64_t i = first; i < end; i++) {
        sbi_encoding_t encoding = {job->cells, i, true, job->encoded.states + i * t->states.count,
                                   .work = sbi_worker_block(&job->work, worker)};
        sbi_misfit_t misfit = sbi_table_read(t, &encoding);
        for (int64_t k = 0; k < t->numbers; k++) {
            if (fabs(encoding.numbers[k]) > FLT_MAX)
                return SBI_REFUSE(job->context,
                                  "%s is too large for float32 at row %" PRId64
                                  " (counting from 0)",
                                  job->cells->name, i);
            if (t->scaling != SBI_IDENTITY && fabs(encoding.numbers[k]) > FAR_SCORE)
                note(&misfit, SBI_UNUSUAL, t->number_columns[k]);
        }
        sbi_add_trend(&t->whitening, -1, sbi_feature_row(job->condition, i), encoding.numbers);
        sbi_narrow(t->numbers, encoding.numbers, job->encoded.latent + i * t->numbers);
        if (job->misfits)
            job->misfits[i] = misfit;
    }
    return sbi_tally(job->context, &job->tally, end - first, worker);
}

static sbdm_status_t review(const job_t *job) {
    const int64_t rows = job->cells->view->rows;
    int64_t *unusual = sbi_scratch(job->context, job->table->columns, sizeof *unusual);
    if (!unusual)
        return SBDM_OUT_OF_MEMORY;
    const double most = fmin(MOST_UNUSUAL * (double)rows + FEW_ROWS, (double)rows / 2);
    for (int64_t i = 0; i < rows; i++) {
        const sbi_misfit_t v = job->misfits[i];
        if (v.fitness == SBI_IMPOSSIBLE ||
            (v.fitness == SBI_UNUSUAL && (double)++unusual[v.column] > most))
            return refuse(job->context, job->table, job->cells, i, v.column);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_table_encode_all(sbdm_context_t *context, const sbi_table_t *t,
                                   const sbi_cells_t *cells, sbi_features_t condition, bool are_new,
                                   sbi_encoded_t *encoded) {
    const int64_t rows = cells->view->rows;
    encoded->latent =
        sbi_take_uncleared(context, &context->scratch, rows * t->numbers, sizeof(float));
    encoded->states = sbi_scratch(context, rows * t->states.count, sizeof(sbi_state_t));
    job_t job = {context,
                 t,
                 cells,
                 condition,
                 *encoded,
                 are_new ? sbi_scratch(context, rows, sizeof(sbi_misfit_t)) : NULL,
                 .tally = {SBDM_STAGE_TABLE, rows, 0}};
    if (!encoded->latent || !encoded->states || (are_new && !job.misfits))
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(
        sbi_per_worker(context, context->threads, sbi_table_work(t), sizeof(double), &job.work));
    SBI_TRY(sbi_parallel(context, true, sbi_divide_up(rows, BLOCK_ROWS), read_block, &job));
    if (are_new)
        SBI_TRY(review(&job));
    return sbi_whiten_all(context, &t->whitening, rows, t->numbers, encoded->latent);
}

/* The slope of a warp, and that of its logarithm, by a central difference. */
static void differentiate(const sbi_column_t *column, int64_t part, double value, double *slope,
                          double *bend) {
    const sbi_warp_t *warp = &column->ranges[part - column->level_count].warp;
    double here = 0, ahead = 0, behind = 0;
    sbi_warp_forward(warp, value, &here);
    *slope = exp(here);
    const double step = fmax(1e-4 / *slope, 16 * DBL_EPSILON * fabs(value));
    sbi_warp_forward(warp, value + step, &ahead);
    sbi_warp_forward(warp, value - step, &behind);
    *bend = (ahead - behind) / (2 * step);
}

void sbi_table_pull_back(const sbi_table_t *t, const sbi_encoding_t *e, const float *gradient,
                         double *values) {
    const sbi_whitening_t *w = &t->whitening;
    double *latent = e->work + SPARE * t->columns;
    sbi_widen(t->dimension, gradient, t->scaling == SBI_IDENTITY ? values : latent);
    if (t->scaling == SBI_IDENTITY)
        return;
    memset(values, 0, (size_t)t->columns * sizeof *values);
    for (int64_t k = 0; k < t->numbers; k++) {
        const int64_t j = t->number_columns[k], part = sbi_part_in(&t->states, e->states, j);
        if (!sbi_part_has_number(&t->maps[j], part))
            continue;
        const sbi_rule_t *rule = sbi_rewrite_of(&t->rules, j);
        const double held = rule ? sbi_rule_rewrite(rule, e->work, j) : e->work[j];
        double slope, own;
        differentiate(&t->maps[j], part, held, &slope, &own);
        own += slope * (k < w->order ? sbi_dot(w->rank, w->whiten + k * w->rank, latent)
                                     : latent[k - w->order + w->rank]);
        const bool is_share = rule && rule->kind == SBI_RULE_SHARE;
        const double whole = is_share ? fmax(sbi_rule_prediction(rule, e->work), 1e-150) : 1;
        const double in_prediction = is_share ? -(own * held + 1) / whole : -own;
        values[j] += own / whole;
        for (int64_t i = 0; rule && i < rule->term_count; i++)
            values[rule->terms[i].column] += in_prediction * rule->terms[i].factor;
    }
}
