/* The extract that rules are looked for in, and what the searches share. */
#include "table/rules/search.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

enum {
    MOST_ROWS = 4096,
    LEAST_ROWS = 128,
    MOST_VALUES = 1 << 23,
    MOST_GIVEN = 256, /* a wider condition is a signal or an image, and no record */
};

/* In spreads from the median. The square of this, times any count, is still finite. */
static const double FURTHEST = 1e100;

typedef struct {
    const sbi_search_t *search;
    double *values;
    int32_t *keys;
    sbi_per_worker_t sorted;
    sbi_tally_t tally;
} job_t;

static double median_distance(const double *sorted, int64_t count) {
    const double median = sorted[count / 2];
    int64_t below = count / 2, above = count / 2;
    while (below >= 0 && sorted[below] == median)
        below--;
    while (above < count && sorted[above] == median)
        above++;
    double distance = 0;
    for (int64_t left = (below + 1 + count - above + 1) / 2; left > 0; left--) {
        const double down = below >= 0 ? median - sorted[below] : INFINITY;
        const double up = above < count ? sorted[above] - median : INFINITY;
        distance = fmin(down, up);
        below -= down < up;
        above += down >= up;
    }
    return distance;
}

static double usual_scale(const double *sorted, const sbi_summary_t *s) {
    const sbi_lattice_t *own = &s->lattice;
    if (own->step <= 0 || own->scale != rint(own->scale) || own->phase != rint(own->phase))
        return 0;
    double scale = own->scale;
    while (fmod(scale, 10) == 0) {
        int64_t finer = 0;
        for (int64_t i = 0; i < s->present; i++)
            finer += fmod(rint(sorted[i] * own->scale), 10 * own->scale / scale) != 0;
        if ((double)finer > SBI_MOST_MISTAKES * (double)s->off_peak)
            break;
        scale /= 10;
    }
    return scale;
}

static void describe(const double *sorted, sbi_summary_t *s) {
    int64_t run = 0, longest = 0;
    double least_gap = INFINITY;
    bool all_float32 = true, all_whole = true;
    for (int64_t i = 0; i < s->present; i++) {
        const double gap = i > 0 ? sorted[i] - sorted[i - 1] : INFINITY;
        run = gap > 0 ? 1 : run + 1;
        longest = sbi_max(longest, run);
        s->distinct += gap > 0;
        least_gap = gap > 0 && gap < least_gap ? gap : least_gap;
        s->mean += sorted[i] / (double)s->present;
        s->size += fabs(sorted[i]) / (double)s->present;
        all_float32 &= sbi_is_float32(sorted[i]);
        all_whole &= sorted[i] == rint(sorted[i]);
    }
    s->off_peak = s->present - longest;
    s->least = sorted[0];
    s->most = sorted[s->present - 1];
    s->median = sorted[s->present / 2];
    s->narrow = all_float32 && !s->is_date && (!all_whole || s->size > 1 / FLT_EPSILON);
    s->lattice = sbi_find_lattice(sorted, s->present, least_gap);
    s->scale = usual_scale(sorted, s);
    s->spread = sbi_same_to_rounding(s->least, s->most) ? 0 : median_distance(sorted, s->present);
}

static void rank_keys(const sbi_summary_t *s, int64_t rows, double *sorted, int32_t *keys) {
    for (int64_t i = 0, count = 0; i < s->present; i++)
        if (i == 0 || sorted[i] != sorted[count - 1])
            sorted[count++] = sorted[i];
    for (int64_t i = 0; i < rows; i++)
        keys[i] = isnan(s->values[i])
                      ? -1
                      : (int32_t)sbi_count_below(sorted, s->distinct, s->values[i], false);
}

static sbdm_status_t summarise_column(void *argument, int64_t column, int worker) {
    job_t *job = argument;
    const sbi_search_t *search = job->search;
    sbi_summary_t *s = &search->summaries[column];
    double *values = job->values + column * search->rows;
    double *sorted = sbi_worker_block(&job->sorted, worker);
    s->values = values;
    for (int64_t i = 0; i < search->rows; i++) {
        const int64_t row = sbi_scattered_row(i, search->rows, sbi_table_rows(search));
        values[i] = sbi_joined_at(search->table, row, column);
        if (!isnan(values[i]))
            sorted[s->present++] = values[i];
    }
    sbi_sort(s->present, sorted);
    if (s->present > 0)
        describe(sorted, s);
    if (s->present > 0 && s->is_date)
        s->rhythm = sbi_find_rhythm(sorted, s->present);
    if (s->distinct > 1 && (s->is_category || s->distinct <= SBI_MAX_FEW_VALUES)) {
        s->keys = job->keys + column * search->rows;
        rank_keys(s, search->rows, sorted, job->keys + column * search->rows);
    }
    return sbi_tally(search->context, &job->tally, 1, worker);
}

static sbdm_status_t check_reach(const sbi_search_t *search) {
    const sbi_cells_t *cells = search->table->cells;
    for (int64_t i = 0; i < cells->view->rows; i++) {
        sbi_read_cells(cells, i, search->row);
        for (int64_t j = 0; j < search->own_columns; j++) {
            const sbi_summary_t *s = &search->summaries[j];
            const double reach = fabs(search->row[j] / 2 - s->median / 2);
            if (isgreater(reach / FURTHEST, s->spread > 0 ? s->spread : FURTHEST) ||
                isgreater(reach, DBL_MAX / 16))
                return SBI_REFUSE_AT(
                    search->context, sbi_at(cells->name, i, j),
                    "%s is %g at row %" PRId64 ", column %" PRId64
                    " (counting from 0), too far from the rest of that column to compute with",
                    cells->name, search->row[j], i, j);
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_summarise(sbi_search_t *search) {
    sbdm_context_t *context = search->context;
    const int64_t own = search->own_columns = search->table->cells->view->columns,
                  all = sbi_joined_columns(search->table);
    const int64_t columns = search->columns =
        all - own <= MOST_GIVEN || search->declared_count > 0 ? all : own;
    search->rows =
        sbi_min(sbi_table_rows(search), sbi_clamp(MOST_VALUES / columns, LEAST_ROWS, MOST_ROWS));
    search->summaries = sbi_scratch(context, columns, sizeof *search->summaries);
    search->row = sbi_scratch(context, columns, sizeof *search->row);
    job_t job = {
        search, sbi_scratch(context, columns * search->rows, sizeof(double)),
        sbi_take_uncleared(context, &context->scratch, columns * search->rows, sizeof(int32_t)),
        .tally = {SBDM_STAGE_TABLE, columns, 0}};
    if (!search->summaries || !search->row || !job.values || !job.keys)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_per_worker(context, context->threads, search->rows, sizeof(double), &job.sorted));
    for (int64_t j = 0; j < columns; j++) {
        const sbdm_column_kind_t kind = sbi_joined_kind(search->table, j);
        search->summaries[j].is_category = kind == SBDM_COLUMN_CATEGORY;
        search->summaries[j].is_date = kind == SBDM_COLUMN_DATE;
    }
    SBI_TRY(sbi_parallel(context, true, columns, summarise_column, &job));
    return check_reach(search);
}

static bool has_member(const sbi_rule_t *rule, int64_t column) {
    for (int64_t k = -1; k < rule->term_count; k++)
        if (sbi_member(rule, k) == column)
            return true;
    return false;
}

bool sbi_is_forbidden(const sbi_search_t *search, const sbi_rule_t *rule) {
    for (int64_t i = 0; i < search->declared_count; i++) {
        const sbdm_rule_t *declared = &search->declared[i];
        bool matches = declared->forbidden && has_member(rule, declared->column);
        for (int64_t k = 0; matches && k < declared->term_count; k++)
            matches = has_member(rule, declared->terms[k].column);
        if (matches)
            return true;
    }
    return false;
}

sbdm_status_t sbi_add_rule(const sbi_search_t *search, sbi_rule_t rule) {
    sbi_rules_t *rules = search->rules;
    if (rules->count == search->capacity)
        return SBDM_OK;
    sbdm_term_t *terms = sbi_take(search->context, search->memory, rule.term_count, sizeof *terms);
    double *residuals =
        sbi_take(search->context, search->memory, rule.residual_count, sizeof *residuals);
    if (!terms || !residuals)
        return SBDM_OUT_OF_MEMORY;
    rule.terms = memcpy(terms, rule.terms, (size_t)rule.term_count * sizeof *terms);
    for (int64_t k = 0; k < rule.residual_count; k++)
        residuals[k] = rule.residuals[k];
    rule.residuals = residuals;
    rules->list[rules->count] = rule;
    sbi_rules_register(rules, rules->count++);
    return SBDM_OK;
}

const double *sbi_read_members(const sbi_joined_t *table, const sbi_rule_t *rule, int64_t row,
                               double *values) {
    for (int64_t k = -1; k < rule->term_count; k++)
        values[sbi_member(rule, k)] = sbi_joined_at(table, row, sbi_member(rule, k));
    return values;
}

bool sbi_count_exceptions(const sbi_search_t *search, sbi_rule_t *rule) {
    int64_t present = 0, complete = 0, taken = 0;
    for (int64_t i = 0; i < sbi_table_rows(search); i++) {
        const double *row = sbi_read_members(search->table, rule, i, search->row),
                     residual = sbi_rule_residual(rule, row);
        present += !isnan(row[rule->column]);
        complete += !isnan(residual);
        taken += !isnan(residual) && sbi_rule_takes(rule, residual);
    }
    rule->gaps = present < sbi_table_rows(search);
    rule->exceptions = (double)(complete - taken) / (double)sbi_max(complete, 1);
    return taken == present;
}
