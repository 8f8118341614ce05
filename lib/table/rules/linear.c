/* Linear relations with any factors and any number of terms, as candidates. */
#include "table/rules/candidates.h"
#include "table/rules/relations.h"

enum {
    MOST_COLUMNS = 2048, /* in one search, whose cost is their cube */
    SPARE_ROWS = 8,      /* beyond half as many again as the columns, or chance makes relations */
    LEAST_OFF_PEAK = 4,
};

/* In the columns' spreads: what solving leaves in a relation, and the most that rounding does. */
static const double SOLVE_ERROR = 1e-10, EXACT = 1e-5;

/* In units of a relation's residual: a smaller term is chance, and a smaller change is harmless. */
static const double LEAST_TERM = 3, HARMLESS = 0.3;

/* Steps or sizes within this share of each other count as equal. */
static const double TIE = 0.01;

typedef struct {
    const sbi_search_t *search;
    sbi_relations_t relations;
    double *work; /* a value for each row of the extract */
    sbi_candidate_t *candidates;
    int64_t count;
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
        if (factor == 0 || s->relations.columns[j] >= s->search->own_columns ||
            step > (1 + TIE) * finest ||
            (step >= (1 - TIE) * finest && factor * summary->size < (1 - TIE) * largest))
            continue;
        best = j;
        finest = step;
        largest = factor * summary->size;
    }
    return best;
}

static void prune(const sbi_relations_t *r, int64_t k) {
    for (int64_t j = 0; j < r->order; j++) {
        double *coefficient = &r->coefficients[k * r->order + j];
        if (j != r->targets[k] &&
            fabs(*coefficient) * r->deviations[j] < LEAST_TERM * noise_of(r, k))
            *coefficient = 0;
    }
}

/* The median of what the terms leave, in few digits if it can be. */
static void set_offset(const sums_t *s, sbi_rule_t *rule, double noise) {
    const sbi_search_t *search = s->search;
    const sbi_summary_t *own = &search->summaries[rule->column];
    int64_t count = 0;
    for (int64_t i = 0; i < search->rows; i++) {
        s->work[count] = own->values[i];
        for (const sbdm_term_t *t = rule->terms; t < rule->terms + rule->term_count; t++)
            s->work[count] -= t->factor * search->summaries[t->column].values[i];
        count += !isnan(s->work[count]);
    }
    sbi_sort(count, s->work);
    rule->offset = s->work[count / 2];
    const double tolerance =
        fmax(HARMLESS * noise * own->spread, SBI_RULE_ROUNDING * (own->size + fabs(rule->offset)));
    if (!sbi_round_off(&rule->offset, tolerance) && noise > EXACT)
        rule->offset = 0;
}

/* Solves relation k for one of its places, in the user's units. */
static sbdm_status_t add_candidate(sums_t *s, int64_t k, int64_t target) {
    const sbi_search_t *search = s->search;
    const sbi_relations_t *r = &s->relations;
    const double *coefficients = r->coefficients + k * r->order,
                 noise = noise_of(r, k) / fabs(coefficients[target]);
    const sbi_summary_t *own = summary_at(s, target);
    sbi_rule_t rule = {SBI_RULE_SUM, r->columns[target], .term_count = 0};
    int64_t members = 0;
    for (int64_t j = 0; j < r->order; j++)
        members += coefficients[j] != 0;
    if (members < 2 || rule.column >= search->own_columns)
        return SBDM_OK;
    rule.terms = sbi_scratch(search->context, members, sizeof *rule.terms);
    if (!rule.terms)
        return SBDM_OUT_OF_MEMORY;
    bool round = true, reads_condition = false;
    for (int64_t j = 0; j < r->order; j++) {
        if (j == target || coefficients[j] == 0)
            continue;
        const double units = own->spread / summary_at(s, j)->spread;
        double factor = -coefficients[j] / coefficients[target] * units;
        round &= sbi_round_off(&factor, HARMLESS * noise / r->deviations[j] * units);
        reads_condition |= r->columns[j] >= search->own_columns;
        rule.terms[rule.term_count++] = (sbdm_term_t){r->columns[j], .factor = factor};
    }
    rule.rounding = round ? 0 : SOLVE_ERROR;
    rule.slack = round ? 0 : SOLVE_ERROR * own->spread;
    set_offset(s, &rule, noise);
    /* The whitening takes out a trend in the condition. */
    s->candidates[s->count++] = (sbi_candidate_t){rule, .is_linear = !reads_condition};
    return SBDM_OK;
}

/* A relation's own target is in no other, so it can always be kept. */
static sbdm_status_t search_among(sums_t *s, const int64_t *rows, int64_t row_count) {
    const sbi_relations_t *r = &s->relations;
    SBI_TRY(sbi_find_relations(s->search, rows, row_count, &s->relations));
    for (int64_t k = 0; k < r->count; k++) {
        prune(r, k);
        const int64_t best = best_target(s, r->coefficients + k * r->order, r->targets[k]);
        SBI_TRY(add_candidate(s, k, best));
        if (best != r->targets[k])
            SBI_TRY(add_candidate(s, k, r->targets[k]));
        SBI_TRY(
            sbi_progress(s->search->context, SBDM_STAGE_TABLE, k, (double)k / (double)r->count, 0));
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
        if (!sbi_is_number(search, *next) || sbi_is_rewritten(search, *next) ||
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

sbdm_status_t sbi_list_linear(const sbi_search_t *search, sbi_candidate_t *candidates,
                              int64_t *count) {
    sbdm_context_t *context = search->context;
    int64_t *columns = sbi_scratch(context, search->columns + search->rows, sizeof *columns);
    sums_t s = {search, .work = sbi_scratch(context, search->rows, sizeof *s.work),
                .candidates = candidates};
    if (!columns || !s.work)
        return SBDM_OUT_OF_MEMORY;
    int64_t *rows = columns + search->columns;
    for (int64_t next = 0; next < search->columns;) {
        const int64_t row_count = choose_columns(&s, &next, columns, rows), before = s.count;
        sbi_mark_t mark = sbi_scratch_begin(context);
        if (s.relations.order > 1)
            SBI_TRY(search_among(&s, rows, row_count));
        if (s.count == before)
            sbi_scratch_end(context, mark, SBDM_OK);
    }
    *count = s.count;
    return SBDM_OK;
}
