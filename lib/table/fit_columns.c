/* Gathers the evidence about each column, and lets the kinds fit it. */
#include "table/fit_columns.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_SAMPLE_ROWS = 1 << 15,
    DRAFTS_PER_THREAD = 4,
    /* Many columns on a scale, such as pixels or a questionnaire, have more levels than their rows
     * can relate one by one. As numbers on a lattice they share the whitening's correlations. */
    MANY_SCALES = 16,
    ROWS_PER_SCALE_LEVEL = 20,
};

/* A column with this share of its variance explained by a line in the condition is warped with
 * caution, which keeps that line straight for the whitening to take out. */
static const double FOLLOWS_CONDITION = 0.9;

typedef struct {
    const sbi_search_t *search;
    const sbi_table_request_t *request;
    sbi_table_t *table;
    bool *cautious;
    bool *has_rule;
    bool smooths;  /* in a second pass, over the scales alone */
    int64_t first; /* of the columns that have drafts */
    int64_t level_room;
    double *levels;
    sbi_range_t *ranges;
    int64_t sample_rows;
    sbi_per_worker_t values; /* a column, a row, and the kinds' work */
    sbi_per_worker_t entries;
} job_t;

double sbi_modelled_value(const sbi_search_t *search, int64_t index, int64_t column, double *row) {
    const sbi_rule_t *rule = sbi_rewrite_of(search->rules, column);
    if (!rule)
        return sbi_cell_at(search->cells, index, column);
    if (rule->kind == SBI_RULE_ONE_HOT && column != rule->column)
        return 0;
    return sbi_rule_rewrite(rule, sbi_read_members(search->cells, rule, index, row), column);
}

static sbi_entry_t entry_at(const job_t *job, const double *values, int64_t row) {
    const sbi_weighted_rows_t *rows = &job->request->rows;
    return (sbi_entry_t){values[row] + 0.0, rows->weights ? rows->weights[row] : 1,
                         rows->groups ? rows->groups[row] : row};
}

static void take_sample(const job_t *job, sbi_evidence_t *e) {
    sbi_sample_t *sample = &e->sample;
    int64_t extremes[2] = {-1, -1};
    sample->count = 0;
    for (int64_t i = 0; job->sample_rows < e->rows && i < e->rows; i++) {
        if (isnan(e->values[i]))
            continue;
        extremes[0] = extremes[0] < 0 || e->values[i] < e->values[extremes[0]] ? i : extremes[0];
        extremes[1] = extremes[1] < 0 || e->values[i] > e->values[extremes[1]] ? i : extremes[1];
    }
    for (int side = 0; side < 2 && extremes[side] >= 0; side++)
        sample->entries[sample->count++] = entry_at(job, e->values, extremes[side]);
    for (int64_t i = 0; i < job->sample_rows; i++) {
        const int64_t row = sbi_scattered_row(i, job->sample_rows, e->rows);
        if (!isnan(e->values[row]))
            sample->entries[sample->count++] = entry_at(job, e->values, row);
    }
    sbi_sort_sample(*sample);
}

/* A rewritten column holds other values than those that were declared. */
static sbdm_column_t declaration_after(const sbi_rule_t *rule, sbdm_column_t declared) {
    const bool is_share = rule->kind == SBI_RULE_SHARE;
    declared.kind = rule->kind == SBI_RULE_ONE_HOT ? SBDM_COLUMN_CATEGORY : SBDM_COLUMN_FOUND;
    declared.lower = is_share ? 0 : -INFINITY;
    declared.upper = is_share ? 1 : INFINITY;
    return declared;
}

/* Leaves out the cells that are copies. */
static void read_column(const job_t *job, int64_t j, sbi_evidence_t *e, double *row) {
    const sbi_cells_t *cells = job->search->cells;
    sbi_column_t *column = &job->table->maps[j];
    const bool is_rewritten = sbi_rewrite_of(job->search->rules, j) != NULL;
    for (int64_t i = 0; i < e->rows; i++) {
        const double value = e->values[i] = sbi_modelled_value(job->search, i, j, row);
        column->gaps |=
            isnan(value) && (is_rewritten ? !cells->missing : !sbi_is_missing(cells, i, j));
        for (int64_t k = 0; k < column->copy_count; k++)
            if (value == sbi_cell_at(cells, i, column->copied[k]))
                e->values[i] = NAN;
    }
    take_sample(job, e);
}

/* Few-valued, with at least two thirds of the steps between its ends. */
static bool is_scale(const sbi_column_t *c) {
    return c->kind == SBI_KIND_FEW_VALUED && c->level_count > 2 &&
           c->levels[c->level_count - 1] - c->levels[0] <
               (1.5 * (double)c->level_count - 1) * sbi_lattice_spacing(&c->support.lattice);
}

static bool has_many_scales(const job_t *job) {
    int64_t scales = 0, levels = 0;
    for (const sbi_column_t *c = job->table->maps; c < job->table->maps + job->table->columns;
         c++) {
        scales += is_scale(c);
        levels += is_scale(c) ? c->level_count : 0;
    }
    const double rows = (double)job->request->cells.view->rows / job->request->rows.copies;
    return scales >= MANY_SCALES && (double)(ROWS_PER_SCALE_LEVEL * levels) > rows;
}

static sbdm_status_t fit_column(void *argument, int64_t draft, int worker) {
    const job_t *job = argument;
    const sbi_table_request_t *request = job->request;
    const sbdm_input_t *view = request->cells.view;
    const int64_t j = job->first + draft;
    if (job->smooths && !is_scale(&job->table->maps[j]))
        return SBDM_OK;
    const sbdm_column_t declared = sbi_declared(request->declarations, j);
    const sbi_rule_t *rule = sbi_rewrite_of(job->search->rules, j);
    double *values = sbi_worker_block(&job->values, worker), *row = values + view->rows;
    sbi_evidence_t e = {declared,
                        values,
                        view->rows,
                        {sbi_worker_block(&job->entries, worker), 0},
                        request->rows.copies,
                        view->type == SBDM_FLOAT32,
                        request->finds_states && declared.kind != SBDM_COLUMN_CONTINUOUS &&
                            !job->smooths,
                        job->smooths,
                        job->cautious[j],
                        request->is_condition,
                        row + view->columns};
    sbi_support_t *support = &job->table->supports[j];
    *support = sbi_declared_support(&declared);
    if (job->has_rule[j]) {
        for (int64_t i = 0; i < view->rows; i++)
            values[i] = sbi_cell_at(&request->cells, i, j);
        take_sample(job, &e);
        *support = sbi_find_support(&e);
    }
    sbi_column_t *column = &job->table->maps[j];
    column->levels = job->levels + draft * job->level_room;
    column->ranges = job->ranges + draft * SBI_MAX_MODES;
    if (e.finds_states)
        sbi_find_copies(job->search, j, column);
    e.declared = rule ? declaration_after(rule, declared) : declared;
    read_column(job, j, &e, row);
    if (e.sample.count == 0 && !column->gaps)
        return SBI_REFUSE(job->search->context,
                          "column %" PRId64 " of the %s (counting from 0) is missing in every row",
                          j, request->cells.name);
    if (sbi_column_fit(&e, column))
        return SBDM_OK;
    return SBI_REFUSE(job->search->context,
                      "column %" PRId64 " of the %s (counting from 0) has over %d categories", j,
                      request->cells.name, SBI_MAX_LEVELS);
}

/* Moves a draft's arrays into the table's memory, and gives it room for its shares. */
static sbdm_status_t keep(const sbi_search_t *search, sbi_column_t *c) {
    const size_t level_bytes = (size_t)c->level_count * sizeof *c->levels,
                 range_bytes = (size_t)c->range_count * sizeof *c->ranges;
    char *memory = sbi_take(
        search->context, search->memory,
        (int64_t)(level_bytes + range_bytes + (size_t)sbi_part_count(c) * sizeof(double)), 1);
    if (!memory)
        return SBDM_OUT_OF_MEMORY;
    c->levels = memcpy(memory, c->levels, level_bytes);
    c->ranges = memcpy(memory + level_bytes, c->ranges, range_bytes);
    c->shares = (void *)(memory + level_bytes + range_bytes);
    return SBDM_OK;
}

static sbdm_status_t find_cautious(const job_t *job) {
    const sbi_search_t *s = job->search;
    const sbi_features_t condition = job->request->condition;
    const int64_t terms = condition.columns + 1;
    if (job->request->scaling != SBI_WHITEN || !sbi_trend_is_affordable(s->rows, condition.columns))
        return SBDM_OK;
    double *features = sbi_scratch(s->context, s->rows * (terms + s->columns) + terms * s->columns,
                                   sizeof *features);
    if (!features)
        return SBDM_OUT_OF_MEMORY;
    double *values = features + s->rows * terms, *slopes = values + s->rows * s->columns;
    for (int64_t i = 0; i < s->rows; i++) {
        const int64_t row = sbi_scattered_row(i, s->rows, s->cells->view->rows);
        sbi_widen(condition.columns, sbi_feature_row(condition, row), features + i * terms);
        features[i * terms + condition.columns] = 1;
    }
    for (int64_t j = 0; j < s->columns; j++) {
        const sbi_summary_t *summary = &s->summaries[j];
        const bool counts = sbi_is_free(s, j) && summary->present == s->rows;
        for (int64_t i = 0; counts && i < s->rows; i++)
            values[i * s->columns + j] = (summary->values[i] - summary->mean) / summary->spread;
    }
    SBI_TRY(sbi_fit_trend(s->context, s->rows, terms, features, s->columns, values,
                          FOLLOWS_CONDITION, slopes));
    for (int64_t i = 0; i < terms * s->columns; i++)
        job->cautious[i % s->columns] |= slopes[i] != 0;
    return SBDM_OK;
}

/* These get values that their own map did not draw. */
static void mark_ruled(const sbi_rules_t *rules, bool *has_rule) {
    for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++) {
        has_rule[rule->column] |= rule->kind != SBI_RULE_ORDER;
        for (int64_t k = 0; k < rule->term_count; k++)
            has_rule[rule->terms[k].column] |=
                rule->kind == SBI_RULE_SUM || rule->kind == SBI_RULE_ONE_HOT;
    }
}

static sbdm_status_t fit_all(job_t *job, int64_t drafts) {
    sbdm_context_t *context = job->search->context;
    sbi_table_t *t = job->table;
    for (job->first = 0; job->first < t->columns; job->first += drafts) {
        const int64_t end = sbi_min(job->first + drafts, t->columns);
        SBI_TRY(sbi_parallel(context, true, end - job->first, fit_column, job));
        for (int64_t j = job->first; j < end; j++)
            if (t->maps[j].ranges == job->ranges + (j - job->first) * SBI_MAX_MODES)
                SBI_TRY(keep(job->search, &t->maps[j]));
        SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, end, (double)end / (double)t->columns, 0));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_fit_columns(const sbi_search_t *search, const sbi_table_request_t *request,
                              sbi_table_t *t) {
    sbdm_context_t *context = search->context;
    const int64_t rows = search->cells->view->rows;
    const int64_t drafts = sbi_min(t->columns, (int64_t)DRAFTS_PER_THREAD * context->threads);
    job_t job = {search, request, t,
                 .level_room = sbi_clamp(rows, SBI_MAX_FEW_VALUES, SBI_MAX_LEVELS),
                 .sample_rows = sbi_min(rows, MOST_SAMPLE_ROWS)};
    job.cautious = sbi_scratch(context, 2 * t->columns, sizeof *job.cautious);
    job.levels =
        sbi_take_uncleared(context, &context->scratch, drafts * job.level_room, sizeof *job.levels);
    job.ranges = sbi_scratch(context, drafts * SBI_MAX_MODES, sizeof *job.ranges);
    if (!job.cautious || !job.levels || !job.ranges)
        return SBDM_OUT_OF_MEMORY;
    job.has_rule = job.cautious + t->columns;
    mark_ruled(search->rules, job.has_rule);
    SBI_TRY(find_cautious(&job));
    SBI_TRY(sbi_per_worker(context, context->threads, rows + t->columns + job.sample_rows + 2,
                           sizeof(double), &job.values));
    SBI_TRY(sbi_per_worker(context, context->threads, job.sample_rows + 2, sizeof(sbi_entry_t),
                           &job.entries));
    SBI_TRY(fit_all(&job, drafts));
    job.smooths = has_many_scales(&job);
    return job.smooths ? fit_all(&job, drafts) : SBDM_OK;
}
