/* Gathers the evidence about each column, and lets the kinds fit it. */
#include "table/fit_columns.h"

#include <inttypes.h>
#include <stdlib.h>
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
    double *levels; /* and then as many readings */
    sbi_range_t *ranges;
    sbi_person_t *people;
    int64_t sample_rows;
    sbi_per_worker_t values; /* a column, the table's work, and the kinds' */
    sbi_per_worker_t entries;
} job_t;

void sbi_read_slot(const sbi_table_t *t, const sbi_joined_t *cells, int64_t slot, double *values,
                   double *work) {
    const int64_t column = sbi_owner_of(t, slot);
    const sbi_rule_t *own = sbi_rule_in(t, slot);
    const sbi_calendar_t *calendar = own ? NULL : sbi_calendar_of(t, column);
    const bool is_spare_flag = own && own->column != column;
    double *slots = work + t->columns + t->given_columns;
    for (int64_t i = 0; i < cells->cells->view->rows; i++) {
        slots[column] = is_spare_flag ? 0 : sbi_cell_at(cells->cells, i, column);
        if (own && !is_spare_flag) {
            sbi_read_members(cells, sbi_rewrite_of(&t->rules, column), i, work);
            sbi_rewrite_column(&t->rules, column, work, slots);
        }
        if (calendar)
            sbi_split_date(calendar, slots);
        values[i] = slots[slot];
    }
}

static sbi_entry_t entry_at(const job_t *job, const double *values, int64_t row) {
    const sbi_weighted_rows_t *rows = &job->request->rows;
    return (sbi_entry_t){values[row] + 0.0, rows->weights ? rows->weights[row] : 1,
                         sbi_group_of(job->search, row)};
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

/* A residual or a part of a date holds other values than those that were declared. */
static sbdm_column_t declaration_of(const job_t *job, int64_t slot) {
    const sbi_table_t *t = job->table;
    const sbi_rule_t *rule = sbi_rule_in(t, slot);
    const sbi_calendar_t *calendar = sbi_calendar_of(t, sbi_owner_of(t, slot));
    sbdm_column_t d = {.lower = -INFINITY, .upper = INFINITY};
    if (rule && rule->kind == SBI_RULE_SHARE)
        return (sbdm_column_t){.upper = 1};
    if (rule)
        d.kind = rule->kind == SBI_RULE_ONE_HOT || rule->residual_count > 0 ? SBDM_COLUMN_CATEGORY
                                                                            : SBDM_COLUMN_FOUND;
    else if (!calendar || (slot < t->columns && calendar->keeps_date))
        d = sbi_declared(job->request->table.declarations, slot);
    else if (calendar->keeps_date)
        d = (sbdm_column_t){.upper = slot == calendar->time_slot ? SBI_DAY : SBI_LAST_DAY};
    return d;
}

/* A slot that shares its column with others is a gap wherever they take over. */
static bool has_gaps(const job_t *job, int64_t slot, const double *values) {
    const sbi_table_t *t = job->table;
    const sbi_cells_t *cells = job->request->table.cells;
    const int64_t column = sbi_owner_of(t, slot);
    const sbi_rule_t *rule = sbi_rewrite_of(&t->rules, column);
    if (rule && rule->slot != rule->column)
        return true;
    for (int64_t i = 0; i < cells->view->rows; i++)
        if (isnan(values[i]) && (rule ? !cells->missing : !sbi_is_missing(cells, i, column)))
            return true;
    return false;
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
    const double rows = (double)sbi_table_rows(job->search) / job->request->rows.copies;
    return scales >= MANY_SCALES && (double)(ROWS_PER_SCALE_LEVEL * levels) > rows;
}

/* Of the user's values, where its slot's own map does not draw them. */
static void find_support(const job_t *job, int64_t column, sbi_evidence_t e) {
    sbi_table_t *t = job->table;
    e.declared = sbi_declared(job->request->table.declarations, column);
    t->supports[column] = sbi_declared_support(&e.declared);
    if (!job->has_rule[column] || e.declared.kind == SBDM_COLUMN_CATEGORY)
        return;
    for (int64_t i = 0; i < e.rows; i++)
        e.values[i] = sbi_cell_at(job->request->table.cells, i, column);
    take_sample(job, &e);
    t->supports[column] = sbi_find_support(&e);
}

static void set_copies_aside(const job_t *job, int64_t column, double *values) {
    sbi_column_t *map = &job->table->maps[column];
    const sbi_cells_t *cells = job->request->table.cells;
    sbi_find_copies(job->search, column, map);
    for (int64_t k = 0; k < map->copy_count; k++)
        for (int64_t i = 0; i < cells->view->rows; i++)
            values[i] = values[i] == sbi_cell_at(cells, i, map->copied[k]) ? NAN : values[i];
}

static sbdm_status_t fit_column(void *argument, int64_t draft, int worker) {
    const job_t *job = argument;
    const sbi_table_request_t *request = job->request;
    const sbi_table_t *t = job->table;
    const sbi_cells_t *cells = request->table.cells;
    const int64_t slot = job->first + draft;
    sbi_column_t *map = &t->maps[slot];
    if (job->smooths && (slot >= t->columns || !is_scale(map)))
        return SBDM_OK;
    const sbdm_column_t declared = declaration_of(job, slot);
    const bool lists_residuals = sbi_rule_in(t, slot) && declared.kind == SBDM_COLUMN_CATEGORY;
    double *values = sbi_worker_block(&job->values, worker), *work = values + cells->view->rows;
    sbi_entry_t *entries = sbi_worker_block(&job->entries, worker);
    sbi_evidence_t e = {declared,
                        values,
                        cells->view->rows,
                        {entries, 0},
                        request->rows.copies,
                        .least_people = lists_residuals ? 1 : request->least_people,
                        .people = job->people,
                        .narrow = cells->view->type == SBDM_FLOAT32,
                        .finds_states = request->finds_states &&
                                        declared.kind != SBDM_COLUMN_CONTINUOUS && !job->smooths,
                        .is_scale = job->smooths,
                        .cautious = slot < t->columns && job->cautious[slot],
                        .is_condition = request->is_condition,
                        .warp_scale = request->warp_scale,
                        .work = work + sbi_table_work(t),
                        .spare = entries + job->sample_rows + 2};
    if (slot < t->columns)
        find_support(job, slot, e);
    map->levels = job->levels + 2 * draft * job->level_room;
    map->readings = map->levels + job->level_room;
    map->ranges = job->ranges + draft * SBI_MAX_RANGES;
    sbi_read_slot(t, &request->table, slot, values, work);
    map->gaps = has_gaps(job, slot, values);
    if (slot < t->columns && request->finds_rules && e.finds_states)
        set_copies_aside(job, slot, values);
    take_sample(job, &e);
    if (e.sample.count == 0 && !map->gaps)
        return SBI_REFUSE_AT(job->search->context, sbi_at(cells->name, -1, sbi_owner_of(t, slot)),
                             "column %" PRId64
                             " of the %s (counting from 0) is missing in every row",
                             sbi_owner_of(t, slot), cells->name);
    if (sbi_column_fit(&e, map))
        return SBDM_OK;
    return SBI_REFUSE_AT(job->search->context, sbi_at(cells->name, -1, sbi_owner_of(t, slot)),
                         "column %" PRId64 " of the %s (counting from 0) has over %d categories",
                         sbi_owner_of(t, slot), cells->name, SBI_MAX_LEVELS);
}

/* Moves a draft's arrays into the table's memory, and gives it room for its shares. */
static sbdm_status_t keep(const sbi_search_t *search, sbi_column_t *c) {
    double *values =
        sbi_take(search->context, search->memory,
                 c->level_count + c->reading_count + sbi_part_count(c), sizeof *values);
    sbi_range_t *ranges = sbi_take(search->context, search->memory, c->range_count, sizeof *ranges);
    if (!values || !ranges)
        return SBDM_OUT_OF_MEMORY;
    c->levels = memcpy(values, c->levels, (size_t)c->level_count * sizeof *values);
    c->readings =
        memcpy(values + c->level_count, c->readings, (size_t)c->reading_count * sizeof *values);
    c->ranges = memcpy(ranges, c->ranges, (size_t)c->range_count * sizeof *ranges);
    c->shares = c->readings + c->reading_count;
    return SBDM_OK;
}

static sbdm_status_t find_cautious(const job_t *job) {
    const sbi_search_t *s = job->search;
    const sbi_features_t condition = job->request->condition;
    const int64_t terms = condition.columns + 1;
    if (job->request->scaling != SBI_WHITEN || !sbi_trend_is_affordable(s->rows, condition.columns))
        return SBDM_OK;
    double *features = sbi_scratch(
        s->context, s->rows * (terms + s->own_columns) + terms * s->own_columns, sizeof *features);
    if (!features)
        return SBDM_OUT_OF_MEMORY;
    double *values = features + s->rows * terms, *slopes = values + s->rows * s->own_columns;
    for (int64_t i = 0; i < s->rows; i++) {
        const int64_t row = sbi_scattered_row(i, s->rows, sbi_table_rows(s));
        sbi_widen(condition.columns, sbi_feature_row(condition, row), features + i * terms);
        features[i * terms + condition.columns] = 1;
    }
    for (int64_t j = 0; j < s->own_columns; j++) {
        const sbi_summary_t *summary = &s->summaries[j];
        const bool counts = sbi_is_number(s, j) && !sbi_is_rewritten(s, j) &&
                            !sbi_calendar_of(job->table, j) && summary->present == s->rows;
        for (int64_t i = 0; counts && i < s->rows; i++)
            values[i * s->own_columns + j] = (summary->values[i] - summary->mean) / summary->spread;
    }
    SBI_TRY(sbi_fit_trend(s->context, s->rows, terms, features, s->own_columns, values,
                          FOLLOWS_CONDITION, slopes));
    for (int64_t i = 0; i < terms * s->own_columns; i++)
        job->cautious[i % s->own_columns] |= slopes[i] != 0;
    return SBDM_OK;
}

/* These get values that their own map did not draw. */
static void mark_ruled(const sbi_table_t *t, bool *has_rule) {
    for (const sbi_rule_t *rule = t->rules.list; rule != sbi_rules_end(&t->rules); rule++) {
        const bool moves_terms = rule->slot == SBI_ENFORCED || rule->kind == SBI_RULE_ONE_HOT;
        for (int64_t k = -1;
             rule->kind != SBI_RULE_ORDER && k < (moves_terms ? rule->term_count : 0); k++)
            if (sbi_member(rule, k) < t->columns)
                has_rule[sbi_member(rule, k)] = true;
    }
    for (int64_t k = 0; k < t->calendar_count; k++)
        has_rule[t->calendars[k].column] |= !t->calendars[k].keeps_date;
}

static int compare_people(const void *a, const void *b) {
    const sbi_person_t *x = a, *y = b;
    return (x->group > y->group) - (x->group < y->group);
}

static void list_people(const sbi_search_t *search, sbi_person_t *people) {
    bool is_sorted = true;
    for (int64_t i = 0; i < sbi_table_rows(search); i++) {
        people[i] = (sbi_person_t){sbi_group_of(search, i), i};
        is_sorted &= i == 0 || people[i].group >= people[i - 1].group;
    }
    if (!is_sorted)
        qsort(people, (size_t)sbi_table_rows(search), sizeof *people, compare_people);
}

static sbdm_status_t fit_all(job_t *job, int64_t drafts) {
    sbdm_context_t *context = job->search->context;
    sbi_table_t *t = job->table;
    for (job->first = 0; job->first < t->slots; job->first += drafts) {
        const int64_t end = sbi_min(job->first + drafts, t->slots);
        SBI_TRY(sbi_parallel(context, true, end - job->first, fit_column, job));
        for (int64_t j = job->first; j < end; j++)
            if (t->maps[j].ranges == job->ranges + (j - job->first) * SBI_MAX_RANGES)
                SBI_TRY(keep(job->search, &t->maps[j]));
        SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, end, (double)end / (double)t->slots, 0));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_fit_columns(const sbi_search_t *search, const sbi_table_request_t *request,
                              sbi_table_t *t) {
    sbdm_context_t *context = search->context;
    const int64_t rows = sbi_table_rows(search);
    const int64_t drafts = sbi_min(t->slots, (int64_t)DRAFTS_PER_THREAD * context->threads);
    job_t job = {search, request, t,
                 .level_room = sbi_clamp(rows, SBI_MAX_FEW_VALUES, SBI_MAX_LEVELS),
                 .sample_rows = sbi_min(rows, MOST_SAMPLE_ROWS)};
    job.cautious = sbi_scratch(context, 2 * t->columns, sizeof *job.cautious);
    job.levels = sbi_take_uncleared(context, &context->scratch, 2 * drafts * job.level_room,
                                    sizeof *job.levels);
    job.ranges = sbi_scratch(context, drafts * SBI_MAX_RANGES, sizeof *job.ranges);
    job.people = sbi_take_uncleared(context, &context->scratch, rows, sizeof *job.people);
    if (!job.people || !job.cautious || !job.levels || !job.ranges)
        return SBDM_OUT_OF_MEMORY;
    job.has_rule = job.cautious + t->columns;
    mark_ruled(t, job.has_rule);
    list_people(search, job.people);
    SBI_TRY(find_cautious(&job));
    SBI_TRY(sbi_per_worker(context, context->threads,
                           rows + sbi_table_work(t) + 2 * job.level_room + 2, sizeof(double),
                           &job.values));
    SBI_TRY(sbi_per_worker(context, context->threads, 2 * (job.sample_rows + 2),
                           sizeof(sbi_entry_t), &job.entries));
    SBI_TRY(fit_all(&job, drafts));
    job.smooths = has_many_scales(&job);
    return job.smooths ? fit_all(&job, drafts) : SBDM_OK;
}
