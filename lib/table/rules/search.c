/* The extract that rules are looked for in, and what the searches share. */
#include "table/rules/search.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

enum {
    MOST_ROWS = 4096,
    LEAST_ROWS = 128,
    MOST_VALUES = 1 << 23,
};

/* In spreads from the median. The square of this, times any count, is still finite. */
static const double FURTHEST = 1e100;

typedef struct {
    const sbi_search_t *search;
    double *values;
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
    s->narrow = all_float32 && (!all_whole || s->size > 1 / FLT_EPSILON);
    s->lattice = sbi_find_lattice(sorted, s->present, least_gap);
    s->spread = sbi_same_to_rounding(s->least, s->most) ? 0 : median_distance(sorted, s->present);
}

static sbdm_status_t summarise_column(void *argument, int64_t column, int worker) {
    job_t *job = argument;
    const sbi_search_t *search = job->search;
    sbi_summary_t *s = &search->summaries[column];
    double *values = job->values + column * search->rows;
    double *sorted = sbi_worker_block(&job->sorted, worker);
    s->values = values;
    for (int64_t i = 0; i < search->rows; i++) {
        const int64_t row = sbi_scattered_row(i, search->rows, search->cells->view->rows);
        values[i] = sbi_cell_at(search->cells, row, column);
        if (!isnan(values[i]))
            sorted[s->present++] = values[i];
    }
    sbi_sort(s->present, sorted);
    if (s->present > 0)
        describe(sorted, s);
    return sbi_tally(search->context, &job->tally, 1, worker);
}

static sbdm_status_t check_reach(const sbi_search_t *search) {
    const sbi_cells_t *cells = search->cells;
    for (int64_t i = 0; i < cells->view->rows; i++) {
        sbi_read_cells(cells, i, search->row);
        for (int64_t j = 0; j < search->columns; j++) {
            const sbi_summary_t *s = &search->summaries[j];
            const double reach = fabs(search->row[j] / 2 - s->median / 2);
            if (isgreater(reach / FURTHEST, s->spread > 0 ? s->spread : FURTHEST) ||
                isgreater(reach, DBL_MAX / 16))
                return SBI_REFUSE(
                    search->context,
                    "%s is %g at row %" PRId64 ", column %" PRId64
                    " (counting from 0), too far from the rest of that column to compute with",
                    cells->name, search->row[j], i, j);
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_summarise(sbi_search_t *search, const sbi_declarations_t *declarations) {
    sbdm_context_t *context = search->context;
    const int64_t columns = search->columns;
    search->rows =
        sbi_min(search->cells->view->rows, sbi_clamp(MOST_VALUES / columns, LEAST_ROWS, MOST_ROWS));
    search->summaries = sbi_scratch(context, columns, sizeof *search->summaries);
    search->row = sbi_scratch(context, columns, sizeof *search->row);
    job_t job = {search, sbi_scratch(context, columns * search->rows, sizeof(double)),
                 .tally = {SBDM_STAGE_TABLE, columns, 0}};
    if (!search->summaries || !search->row || !job.values)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_per_worker(context, context->threads, search->rows, sizeof(double), &job.sorted));
    for (int64_t j = 0; j < columns; j++)
        search->summaries[j].is_category =
            sbi_declared(declarations, j).kind == SBDM_COLUMN_CATEGORY;
    SBI_TRY(sbi_parallel(context, true, columns, summarise_column, &job));
    return check_reach(search);
}

sbdm_status_t sbi_add_rule(const sbi_search_t *search, sbi_rule_t rule) {
    sbi_rules_t *rules = search->rules;
    if (rules->count == search->capacity)
        return SBDM_OK;
    sbi_term_t *terms = sbi_take(search->context, search->memory, rule.term_count, sizeof *terms);
    if (!terms)
        return SBDM_OUT_OF_MEMORY;
    rule.terms = memcpy(terms, rule.terms, (size_t)rule.term_count * sizeof *terms);
    rules->list[rules->count] = rule;
    sbi_rules_register(rules, rules->count++);
    return SBDM_OK;
}

const double *sbi_read_members(const sbi_cells_t *cells, const sbi_rule_t *rule, int64_t row,
                               double *values) {
    values[rule->column] = sbi_cell_at(cells, row, rule->column);
    for (int64_t k = 0; k < rule->term_count; k++)
        values[rule->terms[k].column] = sbi_cell_at(cells, row, rule->terms[k].column);
    return values;
}

static bool is_decimal(const sbi_lattice_t *lattice) {
    return lattice->step > 0 && lattice->scale == rint(lattice->scale) &&
           lattice->phase == rint(lattice->phase);
}

void sbi_set_rule_scale(const sbi_search_t *search, sbi_rule_t *rule) {
    const sbi_lattice_t *own = &search->summaries[rule->column].lattice;
    double scale = is_decimal(own) ? own->scale : 0;
    for (const sbi_term_t *t = rule->terms; scale > 0 && t < rule->terms + rule->term_count; t++) {
        const sbi_lattice_t *other = &search->summaries[t->column].lattice;
        const bool nested =
            is_decimal(other) && fmod(fmax(scale, other->scale), fmin(scale, other->scale)) == 0;
        scale = nested && t->factor == rint(t->factor) ? fmax(scale, other->scale) : 0;
    }
    rule->scale =
        sbi_same_to_rounding(rule->offset * scale, rint(rule->offset * scale)) ? scale : 0;
}

bool sbi_gaps_allow_rewrite(const sbi_search_t *search, const sbi_rule_t *rule) {
    for (int64_t i = 0; search->may_rewrite && i < search->cells->view->rows; i++) {
        const double *row = sbi_read_members(search->cells, rule, i, search->row);
        if (!isnan(row[rule->column]) && isnan(sbi_rule_prediction(rule, row)))
            return false;
    }
    return search->may_rewrite;
}
