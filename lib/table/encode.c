/* Takes rows from a user's terms to a model's, and judges whether they suit the table. */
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

/* The work holds the user's values, each column's number, the numbers in order, and one spare. */
enum {
    VALUES,
    BY_COLUMN,
    NUMBERS,
    SPARE
};

static double jitter_of(const sbi_reading_t *r, int64_t columns, int64_t column) {
    return r->jitters
               ? sbi_uniform((uint32_t)sbi_mix((uint64_t)(r->row * columns + column) + 1)) - 0.5
               : 0;
}

static void note(sbi_verdict_t *verdict, sbi_fitness_t fitness, int64_t column) {
    if (fitness > verdict->fitness)
        *verdict = (sbi_verdict_t){fitness, column};
}

static sbi_verdict_t read_as_is(const sbi_table_t *t, const sbi_reading_t *r) {
    sbi_verdict_t verdict = {0};
    for (int64_t j = 0; j < t->columns; j++) {
        r->numbers[j] = isnan(r->work[j]) ? 0 : r->work[j];
        if (!t->supports || isnan(r->work[j]))
            continue;
        note(&verdict, sbi_support_judge(&t->supports[j], r->numbers[j]), j);
        r->numbers[j] += jitter_of(r, t->columns, j) * sbi_lattice_spacing(&t->supports[j].lattice);
    }
    return verdict;
}

static sbi_cell_t read_cell(const sbi_table_t *t, const sbi_reading_t *r, int64_t column) {
    const double *row = r->work;
    const sbi_rule_t *rule = sbi_rewrite_of(&t->rules, column);
    const double value = rule ? sbi_rule_rewrite(rule, row, column) : row[column];
    if (isnan(value) && (sbi_is_missing(r->cells, r->row, column) || (rule && r->cells->missing)))
        return (sbi_cell_t){.part = SBI_HIDDEN};
    sbi_cell_t cell = sbi_column_encode(
        &t->maps[column],
        (sbi_value_t){value, row, jitter_of(r, t->columns, column), r->log_slope});
    if (r->log_slope && rule && rule->kind == SBI_RULE_SHARE &&
        sbi_part_has_number(&t->maps[column], cell.part))
        *r->log_slope -= log(fmax(sbi_rule_prediction(rule, row), 1e-300));
    const sbi_fitness_t as_given = sbi_support_judge(&t->supports[column], row[column]);
    cell.fitness = as_given > cell.fitness ? as_given : cell.fitness;
    return cell;
}

static void judge_families(const sbi_table_t *t, const sbi_state_t *states,
                           sbi_verdict_t *verdict) {
    for (int64_t j = 0; t->states.count > 0 && j < t->columns; j++) {
        const sbi_coding_t *coding = &t->states.codings[j];
        if (coding->parent < 0)
            continue;
        const int64_t from = sbi_part_in(&t->states, states, coding->parent),
                      to = sbi_part_in(&t->states, states, j);
        if (from != SBI_HIDDEN && to != SBI_HIDDEN && coding->lookup[from] != to)
            note(verdict, SBI_IMPOSSIBLE, j);
    }
}

sbi_verdict_t sbi_table_read(const sbi_table_t *t, sbi_reading_t *r) {
    double *by_column = r->work + BY_COLUMN * t->columns;
    r->numbers = r->work + NUMBERS * t->columns;
    sbi_read_cells(r->cells, r->row, r->work);
    if (r->log_slope)
        *r->log_slope = t->whitening.log_determinant;
    if (t->scaling == SBI_IDENTITY)
        return read_as_is(t, r);
    sbi_verdict_t verdict = {0};
    for (int64_t j = 0; j < t->columns; j++) {
        const sbi_cell_t cell = read_cell(t, r, j);
        sbi_put_part(&t->states, r->states, j, cell.part);
        by_column[j] = cell.number;
        note(&verdict, cell.fitness, j);
    }
    for (int64_t k = 0; k < t->numbers; k++)
        r->numbers[k] = by_column[t->number_columns[k]];
    judge_families(t, r->states, &verdict);
    int64_t column = 0;
    const sbi_fitness_t by_rules = sbi_rules_judge(&t->rules, r->work, &column);
    note(&verdict, by_rules, column);
    return verdict;
}

sbi_verdict_t sbi_table_encode(const sbi_table_t *t, sbi_reading_t *r, const float *condition,
                               float *latent) {
    const sbi_verdict_t verdict = sbi_table_read(t, r);
    sbi_whiten(&t->whitening, t->numbers, r->numbers, condition, latent,
               r->work + SPARE * t->columns);
    return verdict;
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
    sbi_reading_t reading = {c->cells, block * BLOCK_ROWS,
                             .states = sbi_worker_block(&c->states, worker),
                             .work = sbi_worker_block(&c->work, worker)};
    c->faults[block].row = -1;
    for (; reading.row < end && c->faults[block].row < 0; reading.row++) {
        const sbi_verdict_t verdict = sbi_table_read(c->table, &reading);
        if (verdict.fitness >= c->refused)
            c->faults[block] = (struct fault){reading.row, verdict.column};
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

typedef struct {
    sbdm_context_t *context;
    const sbi_table_t *table;
    const sbi_cells_t *cells;
    sbi_features_t condition;
    sbi_encoded_t encoded;
    sbi_verdict_t *verdicts; /* by row, or NULL */
    sbi_per_worker_t work;
    sbi_tally_t tally;
} job_t;

static sbdm_status_t read_block(void *argument, int64_t block, int worker) {
    job_t *job = argument;
    const sbi_table_t *t = job->table;
    const int64_t first = block * BLOCK_ROWS,
                  end = sbi_min(first + BLOCK_ROWS, job->cells->view->rows);
    for (int64_t i = first; i < end; i++) {
        sbi_reading_t reading = {job->cells, i, true, job->encoded.states + i * t->states.count,
                                 .work = sbi_worker_block(&job->work, worker)};
        sbi_verdict_t verdict = sbi_table_read(t, &reading);
        for (int64_t k = 0; k < t->numbers; k++) {
            if (fabs(reading.numbers[k]) > FLT_MAX)
                return SBI_REFUSE(job->context,
                                  "%s is too large for float32 at row %" PRId64
                                  " (counting from 0)",
                                  job->cells->name, i);
            if (t->scaling != SBI_IDENTITY && fabs(reading.numbers[k]) > FAR_SCORE)
                note(&verdict, SBI_UNUSUAL, t->number_columns[k]);
        }
        sbi_add_trend(&t->whitening, -1, sbi_feature_row(job->condition, i), reading.numbers);
        sbi_narrow(t->numbers, reading.numbers, job->encoded.latent + i * t->numbers);
        if (job->verdicts)
            job->verdicts[i] = verdict;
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
        const sbi_verdict_t v = job->verdicts[i];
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
                 are_new ? sbi_scratch(context, rows, sizeof(sbi_verdict_t)) : NULL,
                 .tally = {SBDM_STAGE_TABLE, rows, 0}};
    if (!encoded->latent || !encoded->states || (are_new && !job.verdicts))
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

void sbi_table_pull_back(const sbi_table_t *t, const sbi_reading_t *r, const float *gradient,
                         double *values) {
    const sbi_whitening_t *w = &t->whitening;
    double *latent = r->work + SPARE * t->columns;
    sbi_widen(t->dimension, gradient, t->scaling == SBI_IDENTITY ? values : latent);
    if (t->scaling == SBI_IDENTITY)
        return;
    memset(values, 0, (size_t)t->columns * sizeof *values);
    for (int64_t k = 0; k < t->numbers; k++) {
        const int64_t j = t->number_columns[k], part = sbi_part_in(&t->states, r->states, j);
        if (!sbi_part_has_number(&t->maps[j], part))
            continue;
        const sbi_rule_t *rule = sbi_rewrite_of(&t->rules, j);
        const double held = rule ? sbi_rule_rewrite(rule, r->work, j) : r->work[j];
        double slope, own;
        differentiate(&t->maps[j], part, held, &slope, &own);
        own += slope * (k < w->order ? sbi_dot(w->rank, w->whiten + k * w->rank, latent)
                                     : latent[k - w->order + w->rank]);
        const bool is_share = rule && rule->kind == SBI_RULE_SHARE;
        const double whole = is_share ? fmax(sbi_rule_prediction(rule, r->work), 1e-150) : 1;
        const double in_prediction = is_share ? -(own * held + 1) / whole : -own;
        values[j] += own / whole;
        for (int64_t i = 0; rule && i < rule->term_count; i++)
            values[rule->terms[i].column] += in_prediction * rule->terms[i].factor;
    }
}
