/* Turns linear relations into rules: totals, shares of a whole, and columns that others predict
 * almost exactly. They are found before any warp can bend them. */
#include "table/rules/linear.h"

#include <float.h>

enum {
    MOST_COLUMNS = 2048, /* in one search, whose cost is their cube */
    SPARE_ROWS = 8,      /* beyond half as many again as the columns, or chance makes relations */
    LEAST_OFF_PEAK = 4,
    MOST_DIGITS = 6,
    MOST_SHARES = 1024, /* each has a term for every one before it */
};

/* In the columns' spreads: what solving leaves in a relation, and the most that rounding does. */
static const double SOLVE_ERROR = 1e-10, EXACT = 1e-5;

/* In units of a relation's residual: a smaller term is chance, and a smaller change is harmless. */
static const double LEAST_TERM = 3, HARMLESS = 0.3;

typedef struct {
    const sbi_search_t *search;
    sbi_relations_t relations;
    sbi_term_t *terms;
    double *work; /* a value for each row of the extract */
} sums_t;

static const sbi_summary_t *summary_at(const sums_t *s, int64_t place) {
    return &s->search->summaries[s->relations.columns[place]];
}

static double noise_of(const sbi_relations_t *r, int64_t k) {
    return fmax(r->residuals[k], SOLVE_ERROR);
}

/* The column that follows must have the finest lattice, to be on it. Of those it is the largest,
 * which is the total if there is one, and then has its sign from its parts. Among equals it is the
 * last. */
static int64_t best_target(const sums_t *s, const double *coefficients, int64_t best) {
    double finest = INFINITY, largest = 0;
    for (int64_t j = 0; j < s->relations.order; j++) {
        const sbi_summary_t *summary = summary_at(s, j);
        const double factor = fabs(coefficients[j]) / summary->spread;
        const double step = factor * sbi_lattice_spacing(&summary->lattice);
        if (factor == 0 || step > 1.01 * finest ||
            (step >= 0.99 * finest && factor * summary->size < 0.99 * largest))
            continue;
        best = j;
        finest = step;
        largest = factor * summary->size;
    }
    return best;
}

/* Takes the new target out of the other relations, which an inexact one would spoil. */
static void retarget(const sums_t *s, int64_t k) {
    const sbi_relations_t *r = &s->relations;
    double *own = r->coefficients + k * r->order;
    const int64_t target = best_target(s, own, r->targets[k]);
    for (int64_t other = 0; other < r->count && r->residuals[k] > EXACT; other++)
        if (other != k && r->coefficients[other * r->order + target] != 0)
            return;
    const double pivot = own[target];
    for (int64_t j = 0; j < r->order; j++)
        own[j] /= pivot;
    r->residuals[k] /= fabs(pivot);
    r->targets[k] = target;
    for (int64_t other = 0; other < r->count; other++) {
        double *row = r->coefficients + other * r->order;
        const double factor = other == k ? 0 : row[target];
        for (int64_t j = 0; factor != 0 && j < r->order; j++)
            row[j] -= factor * own[j];
        r->residuals[other] += fabs(factor) * r->residuals[k];
    }
}

static void prune(const sbi_relations_t *r, int64_t k) {
    for (int64_t j = 0; j < r->order; j++) {
        double *coefficient = &r->coefficients[k * r->order + j];
        if (j != r->targets[k] &&
            fabs(*coefficient) * r->deviations[j] < LEAST_TERM * noise_of(r, k))
            *coefficient = 0;
    }
}

/* Rounds to the fewest digits that change it by no more than `tolerance`. False if none do. */
static bool round_off(double *value, double tolerance) {
    if (fabs(*value) <= tolerance) {
        *value = 0;
        return true;
    }
    const double exponent = floor(log10(fabs(*value)));
    for (int digits = 0; digits < MOST_DIGITS && fabs(exponent) < DBL_DIG; digits++) {
        const double power = pow(10, fabs(digits - exponent));
        const double rounded =
            digits > exponent ? rint(*value * power) / power : rint(*value / power) * power;
        if (fabs(rounded - *value) <= tolerance) {
            *value = rounded;
            return true;
        }
    }
    return false;
}

/* The relation in the user's units, with no offset yet. */
static sbi_rule_t rule_of(const sums_t *s, int64_t k) {
    const sbi_relations_t *r = &s->relations;
    const sbi_summary_t *own = summary_at(s, r->targets[k]);
    sbi_rule_t rule = {SBI_RULE_DIFFERENCE, r->columns[r->targets[k]], .terms = s->terms};
    bool narrow = own->narrow, round = true;
    for (int64_t j = 0; j < r->order; j++) {
        if (j == r->targets[k] || r->coefficients[k * r->order + j] == 0)
            continue;
        const double units = own->spread / summary_at(s, j)->spread;
        double factor = -r->coefficients[k * r->order + j] * units;
        round &= round_off(&factor, HARMLESS * noise_of(r, k) / r->deviations[j] * units);
        narrow |= summary_at(s, j)->narrow;
        rule.terms[rule.term_count++] = (sbi_term_t){r->columns[j], factor};
    }
    rule.rounding = narrow ? 8 * FLT_EPSILON : round ? 32 * DBL_EPSILON : SOLVE_ERROR;
    rule.slack = round ? 0 : SOLVE_ERROR * own->spread;
    return rule;
}

static void set_offset(const sums_t *s, sbi_rule_t *rule, double residual) {
    const sbi_search_t *search = s->search;
    const sbi_summary_t *own = &search->summaries[rule->column];
    int64_t count = 0;
    for (int64_t i = 0; i < search->rows; i++) {
        const double *row = sbi_read_members(
            search->cells, rule, sbi_scattered_row(i, search->rows, search->cells->view->rows),
            search->row);
        s->work[count] = row[rule->column] - sbi_rule_prediction(rule, row);
        count += !isnan(s->work[count]);
    }
    sbi_sort(count, s->work);
    rule->offset = s->work[count / 2];
    if (!round_off(&rule->offset,
                   fmax(HARMLESS * residual * own->spread,
                        rule->slack + rule->rounding * (own->size + fabs(rule->offset)))) &&
        residual > EXACT)
        rule->offset = 0;
}

/* The share of the rows with all its members in which the rule is exact. */
static double exact_share(const sbi_search_t *search, const sbi_rule_t *rule) {
    int64_t exact = 0, complete = 0;
    for (int64_t i = 0; i < search->cells->view->rows && complete - exact <= exact + search->rows;
         i++) {
        const double residual =
            sbi_rule_residual(rule, sbi_read_members(search->cells, rule, i, search->row));
        complete += !isnan(residual);
        exact += residual == 0;
    }
    return (double)exact / (double)complete;
}

static bool is_share(const sbi_search_t *search, int64_t column) {
    const sbi_summary_t *s = &search->summaries[column];
    for (int64_t i = 0; i < search->cells->view->rows; i++)
        if (!isgreaterequal(sbi_cell_at(search->cells, i, column), 0))
            return false;
    return s->least >= 0 && sbi_is_free(search, column);
}

/* Each share is modelled as its part of what those before it left, so none can be negative. */
static sbdm_status_t break_stick(const sbi_search_t *search, sbi_rule_t rule) {
    const int64_t count = rule.term_count;
    bool shares =
        rule.offset > 0 && count > 1 && count < MOST_SHARES && is_share(search, rule.column);
    for (int64_t k = 0; shares && k < count; k++)
        shares = rule.terms[k].factor == -1 && is_share(search, rule.terms[k].column);
    rule.kind = SBI_RULE_SHARE;
    for (rule.term_count = 0; shares && rule.term_count < count; rule.term_count++) {
        rule.column = rule.terms[rule.term_count].column;
        SBI_TRY(sbi_add_rule(search, rule));
    }
    return SBDM_OK;
}

/* Shares go first, since the other rules may read them. */
static sbdm_status_t add_rules(const sums_t *s, int64_t k, bool shares) {
    const sbi_search_t *search = s->search;
    sbi_rule_t rule = rule_of(s, k);
    if (rule.term_count == 0 || (shares && rule.terms[0].factor != -1))
        return SBDM_OK;
    set_offset(s, &rule, s->relations.residuals[k]);
    sbi_set_rule_scale(search, &rule);
    const double exact = exact_share(search, &rule);
    if (exact < 0.5)
        rule.rounding = rule.slack = 0;
    if (sbi_gaps_allow_rewrite(search, &rule))
        return shares ? break_stick(search, rule) : sbi_add_rule(search, rule);
    rule.kind = SBI_RULE_SUM;
    return exact == 1 && !shares ? sbi_add_rule(search, rule) : SBDM_OK;
}

static sbdm_status_t search_among(sums_t *s, const int64_t *rows, int64_t row_count) {
    const sbi_relations_t *r = &s->relations;
    SBI_TRY(sbi_find_relations(s->search, rows, row_count, &s->relations));
    for (int64_t k = 0; k < r->count; k++)
        prune(r, k);
    for (int inexact = 0; inexact < 2; inexact++)
        for (int64_t k = 0; k < r->count; k++)
            if ((r->residuals[k] > EXACT) == inexact) {
                prune(r, k);
                retarget(s, k);
            }
    for (int64_t k = 0; k < 2 * r->count; k++) {
        prune(r, k % r->count);
        SBI_TRY(add_rules(s, k % r->count, k < r->count));
        SBI_TRY(sbi_progress(s->search->context, SBDM_STAGE_TABLE, k,
                             (double)k / (double)(2 * r->count), 0));
    }
    return SBDM_OK;
}

static bool are_enough(const sbi_search_t *search, int64_t rows, int64_t columns) {
    return columns <= MOST_COLUMNS &&
           (double)rows / search->copies >= 1.5 * (double)columns + SPARE_ROWS;
}

/* Takes columns from `*next` on, as long as enough rows have them all, and lists those rows. */
static int64_t choose_columns(sums_t *s, int64_t *next, int64_t *columns, int64_t *rows) {
    const sbi_search_t *search = s->search;
    int64_t row_count = search->rows, order = 0;
    for (int64_t i = 0; i < row_count; i++)
        rows[i] = i;
    for (; *next < search->columns && (order == 0 || are_enough(search, row_count, order + 1));
         ++*next) {
        const sbi_summary_t *summary = &search->summaries[*next];
        int64_t left = 0;
        for (int64_t i = 0; i < row_count; i++)
            left += !isnan(summary->values[rows[i]]);
        if (!sbi_is_free(search, *next) ||
            (double)summary->off_peak < LEAST_OFF_PEAK * search->copies ||
            !are_enough(search, left, order + 1))
            continue;
        columns[order++] = *next;
        left = 0;
        for (int64_t i = 0; i < row_count; i++)
            if (!isnan(summary->values[rows[i]]))
                rows[left++] = rows[i];
        row_count = left;
    }
    s->relations = (sbi_relations_t){order, .columns = columns};
    return row_count;
}

sbdm_status_t sbi_find_sums(const sbi_search_t *search) {
    sbdm_context_t *context = search->context;
    int64_t *columns = sbi_scratch(context, search->columns + search->rows, sizeof *columns);
    sums_t s = {search, .terms = sbi_scratch(context, search->columns, sizeof *s.terms),
                .work = sbi_scratch(context, search->rows, sizeof *s.work)};
    if (!columns || !s.terms || !s.work)
        return SBDM_OUT_OF_MEMORY;
    int64_t *rows = columns + search->columns;
    for (int64_t next = 0; next < search->columns;) {
        const int64_t row_count = choose_columns(&s, &next, columns, rows);
        sbi_mark_t mark = sbi_scratch_begin(context);
        if (s.relations.order > 1)
            SBI_TRY(sbi_scratch_end(context, mark, search_among(&s, rows, row_count)));
    }
    return SBDM_OK;
}
