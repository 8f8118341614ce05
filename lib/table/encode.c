/* Takes rows from a user's terms to a model's, and judges whether they suit the table. */
#include "core/moments.h"
#include "linalg/product.h"
#include "random/noise.h"
#include "table/columns/grids.h"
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

/* The work holds the user's values, the slots, each slot's number, the numbers in order, and one
 * spare. */
enum {
    VALUES,
    SLOTS,
    BY_SLOT,
    NUMBERS,
    SPARE,
    RUNS
};

static double *run_of(const sbi_table_t *t, const sbi_encoding_t *e, int run) {
    return e->work + run * (sbi_table_work(t) / RUNS);
}

static double jitter_of(const sbi_encoding_t *e, int64_t columns, int64_t column) {
    return e->jitters ? sbi_hashed_uniform((uint64_t)(e->row * columns + column) + 1) - 0.5 : 0;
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

static void fill_slots(const sbi_table_t *t, const sbi_encoding_t *e, double *slots) {
    sbi_read_given(t, e->given, e->work);
    for (int64_t j = 0; j < t->columns; j++)
        sbi_rewrite_column(&t->rules, j, e->work, slots);
    for (int64_t k = 0; k < t->calendar_count; k++) {
        const sbi_calendar_t *c = &t->calendars[k];
        sbi_split_date(c, slots);
        if (e->log_slope && c->time_slot < 0 && !isnan(slots[c->day_slot]))
            *e->log_slope -= log(SBI_DAY);
    }
}

static sbi_cell_t read_slot(const sbi_table_t *t, const sbi_encoding_t *e, int64_t slot) {
    const double *row = e->work, *slots = run_of(t, e, SLOTS);
    const int64_t column = sbi_owner_of(t, slot);
    const sbi_rule_t *rule = sbi_replacement_of(&t->rules, column);
    if (isnan(slots[slot]) &&
        (sbi_is_missing(e->cells, e->row, column) || (rule && e->cells->missing)))
        return (sbi_cell_t){.part = SBI_HIDDEN};
    sbi_cell_t cell = sbi_column_encode(
        &t->maps[slot],
        (sbi_value_t){slots[slot], slots, jitter_of(e, t->slots, slot), e->log_slope});
    if (e->log_slope && rule && rule->kind == SBI_RULE_SHARE &&
        sbi_part_has_number(&t->maps[slot], cell.part))
        *e->log_slope -= log(fmax(sbi_rule_prediction(rule, row), 1e-300));
    const sbi_fitness_t as_given = sbi_support_judge(&t->supports[column], row[column]);
    cell.fitness = as_given > cell.fitness ? as_given : cell.fitness;
    return cell;
}

static void judge_dependencies(const sbi_table_t *t, const sbi_state_t *states,
                               sbi_misfit_t *misfit) {
    for (int64_t j = 0; t->states.count > 0 && j < t->slots; j++) {
        const sbi_coding_t *coding = &t->states.codings[j];
        if (coding->parent < 0)
            continue;
        const int64_t from = sbi_part_in(&t->states, states, coding->parent),
                      to = sbi_part_in(&t->states, states, j);
        if (from != SBI_HIDDEN && to != SBI_HIDDEN && coding->lookup[from] != to)
            note(misfit, SBI_IMPOSSIBLE, sbi_owner_of(t, j));
    }
}

sbi_misfit_t sbi_table_read(const sbi_table_t *t, sbi_encoding_t *e) {
    double *by_slot = run_of(t, e, BY_SLOT);
    e->numbers = run_of(t, e, NUMBERS);
    sbi_read_cells(e->cells, e->row, e->work);
    if (e->log_slope)
        *e->log_slope = t->whitening.log_determinant;
    if (t->scaling == SBI_IDENTITY)
        return read_as_is(t, e);
    sbi_misfit_t misfit = {0};
    fill_slots(t, e, run_of(t, e, SLOTS));
    for (int64_t j = 0; j < t->slots; j++) {
        const sbi_cell_t cell = read_slot(t, e, j);
        sbi_put_part(&t->states, e->states, j, cell.part);
        by_slot[j] = cell.number;
        note(&misfit, cell.fitness, sbi_owner_of(t, j));
    }
    for (int64_t k = 0; k < t->numbers; k++)
        e->numbers[k] = by_slot[t->number_slots[k]];
    judge_dependencies(t, e->states, &misfit);
    int64_t column = 0;
    const sbi_fitness_t by_rules = sbi_rules_judge(&t->rules, e->work, &column);
    note(&misfit, by_rules, column);
    return misfit;
}

sbi_misfit_t sbi_table_encode(const sbi_table_t *t, sbi_encoding_t *e, const float *condition,
                              float *latent) {
    const sbi_misfit_t misfit = sbi_table_read(t, e);
    sbi_whiten(&t->whitening, t->numbers, e->numbers, condition, latent, run_of(t, e, SPARE));
    return misfit;
}

static sbdm_status_t refuse(sbdm_context_t *context, const sbi_table_t *t, const sbi_cells_t *cells,
                            int64_t row, int64_t column) {
    sbdm_column_report_t about;
    sbi_table_describe_column(t, column, &about);
    const double value = sbi_element(cells->view, row, column);
    const bool inside = isgreaterequal(value, about.lower) && islessequal(value, about.upper);
    char reason[160];
    if (isnan(value))
        (void)snprintf(reason, sizeof reason, "but that column had no gaps in the fit");
    else if (about.kind == SBDM_COLUMN_CONSTANT)
        (void)snprintf(reason, sizeof reason, "but that column was always %.15g in the fit",
                       about.lower);
    else if (about.kind == SBDM_COLUMN_CATEGORY && !sbi_is_level(&t->maps[column], value))
        (void)snprintf(reason, sizeof reason, "a category that the fit never saw");
    else if (!inside)
        (void)snprintf(reason, sizeof reason, "outside the %g to %g that the fit covers",
                       about.lower, about.upper);
    else
        (void)snprintf(reason, sizeof reason,
                       "which the values and rules that the fit found leave out");
    return SBI_REFUSE_AT(context, sbi_at(cells->name, row, column),
                         "%s is %.15g at row %" PRId64 ", column %" PRId64 " (counting from 0), %s",
                         cells->name, value, row, column, reason);
}

typedef struct {
    const sbi_table_t *table;
    const sbi_cells_t *cells;
    const sbdm_input_t *given;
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
        encoding.given = (sbi_given_row_t){c->given, encoding.row};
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
                              const sbi_cells_t *cells, const sbdm_input_t *given,
                              sbi_fitness_t refused) {
    if (t->scaling == SBI_IDENTITY && !t->supports)
        return SBDM_OK;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           check_rows(context, &(check_t){t, cells, given, .refused = refused}));
}

sbdm_status_t sbi_table_check_states(sbdm_context_t *context, const sbi_table_t *t,
                                     const sbi_cells_t *cells) {
    for (int64_t j = 0; t->states.count > 0 && j < t->columns; j++) {
        const sbi_column_t *map = &t->maps[j];
        for (int64_t i = 0; !sbi_replacement_of(&t->rules, j) && i < cells->view->rows; i++) {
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
    const sbi_column_t *map = t->maps && !sbi_calendar_of(t, column) ? &t->maps[column] : NULL;
    for (int64_t k = 0; map && k < map->range_count; k++) {
        const sbi_range_t *range = &map->ranges[k];
        for (int side = -1; side <= 1; side += 2) {
            const double end =
                sbi_value_at(map, &range->grid, sbi_warp_inverse(&range->warp, side * TAIL_SCORE));
            s.least = fmin(s.least, end);
            s.most = fmax(s.most, end);
        }
    }
    ends[0] = s.least;
    ends[1] = s.most;
}

typedef struct {
    sbdm_context_t *context;
    const sbi_table_t *table;
    const sbi_cells_t *cells;
    const sbdm_input_t *given;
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
        sbi_encoding_t encoding = {job->cells,
                                   i,
                                   true,
                                   job->encoded.states + i * t->states.count,
                                   .work = sbi_worker_block(&job->work, worker),
                                   .given = {job->given, i}};
        sbi_misfit_t misfit = sbi_table_read(t, &encoding);
        for (int64_t k = 0; k < t->numbers; k++) {
            if (fabs(encoding.numbers[k]) > FLT_MAX)
                return SBI_REFUSE_AT(job->context, sbi_at(job->cells->name, i, -1),
                                     "%s is too large for float32 at row %" PRId64
                                     " (counting from 0)",
                                     job->cells->name, i);
            if (t->scaling != SBI_IDENTITY && fabs(encoding.numbers[k]) > FAR_SCORE)
                note(&misfit, SBI_UNUSUAL, sbi_owner_of(t, t->number_slots[k]));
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
                                   const sbi_cells_t *cells, const sbdm_input_t *given,
                                   sbi_features_t condition, bool are_new, sbi_encoded_t *encoded) {
    const int64_t rows = cells->view->rows;
    encoded->latent =
        sbi_take_uncleared(context, &context->scratch, rows * t->numbers, sizeof(float));
    encoded->states = sbi_scratch(context, rows * t->states.count, sizeof(sbi_state_t));
    job_t job = {context,
                 t,
                 cells,
                 given,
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

/* Turns a gradient in a slot's number into one in its value, and adds that of the log-slope, by a
 * central difference. */
static double through_warp(const sbi_column_t *map, int64_t part, double value, double gradient) {
    const sbi_range_t *range = &map->ranges[part - map->level_count];
    const double place = sbi_place_of(map, &range->grid, value);
    double here = 0, ahead = 0, behind = 0;
    sbi_warp_forward(&range->warp, place, &here);
    const double slope = exp(here), step = fmax(1e-4 / slope, 16 * DBL_EPSILON * fabs(place));
    sbi_warp_forward(&range->warp, place + step, &ahead);
    sbi_warp_forward(&range->warp, place - step, &behind);
    return (slope * gradient + (ahead - behind) / (2 * step)) /
           (sbi_has_positions(&range->grid) ? sbi_width_at(map, &range->grid, place) : 1);
}

/* From the gradient in what a rule's slot holds. */
static void through_rule(const sbi_table_t *t, const sbi_rule_t *rule, const double *row,
                         double held, double gradient, double *values) {
    const double prediction = sbi_rule_prediction(rule, row),
                 whole = rule->kind == SBI_RULE_SHARE ? fmax(prediction, 1e-150) : 1,
                 in_prediction =
                     rule->kind == SBI_RULE_SHARE ? -(gradient * held + 1) / whole : -gradient;
    values[rule->column] += gradient / whole;
    for (const sbdm_term_t *term = rule->terms; term < rule->terms + rule->term_count; term++) {
        const double slope = rule->kind != SBI_RULE_PRODUCT ? 1
                             : row[term->column] != 0       ? prediction / row[term->column]
                                                            : 0;
        if (term->column < t->columns && !term->part)
            values[term->column] += in_prediction * term->factor * slope;
    }
}

/* How fast a slot moves with its column. Of a date's, the time of day does if there is one. */
static double slope_of(const sbi_table_t *t, int64_t slot) {
    const sbi_calendar_t *c = sbi_calendar_of(t, sbi_owner_of(t, slot));
    if (!c || slot == c->time_slot)
        return 1;
    return c->time_slot >= 0 || slot == c->day_slot
               ? 0
               : 1 / (c->period == SBI_BY_WEEK ? SBI_WEEK : SBI_MONTH);
}

void sbi_table_pull_back(const sbi_table_t *t, const sbi_encoding_t *e, const float *gradient,
                         double *values) {
    const sbi_whitening_t *w = &t->whitening;
    double *latent = run_of(t, e, SPARE);
    sbi_widen(t->dimension, gradient, t->scaling == SBI_IDENTITY ? values : latent);
    if (t->scaling == SBI_IDENTITY)
        return;
    memset(values, 0, (size_t)t->columns * sizeof *values);
    for (int64_t k = 0; k < t->numbers; k++) {
        const int64_t slot = t->number_slots[k], part = sbi_part_in(&t->states, e->states, slot);
        if (!sbi_part_has_number(&t->maps[slot], part))
            continue;
        const double held = run_of(t, e, SLOTS)[slot],
                     own = through_warp(&t->maps[slot], part, held,
                                        k < w->order
                                            ? sbi_dot(w->rank, w->whiten + k * w->rank, latent)
                                            : latent[k - w->order + w->rank]);
        const sbi_rule_t *rule = sbi_rule_in(t, slot);
        if (rule)
            through_rule(t, rule, e->work, held, own, values);
        else
            values[sbi_owner_of(t, slot)] += own * slope_of(t, slot);
    }
}
