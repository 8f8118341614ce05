/* Finds the columns that are never below another, though their ranges overlap. */
#include "core/moments.h"
#include "table/rules/search.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_COLUMNS = 4096, /* in one search, whose cost is their square */
    SHUFFLES = 4,
    LEAST_DISTINCT = 100, /* for a rewrite; a column with fewer values is better off as levels */
};

/* The model sees the difference if it has less than this share of the higher column's variance.
 * Otherwise it learns the order well enough that few rows need drawing again. */
static const double TIGHT = 0.1;

/* A rewrite would smear a point mass, so the column may have none larger than this. */
static const double MOST_PEAK = 0.05;

typedef struct {
    double mean;
    int64_t column;
} rank_t;

typedef struct {
    const sbi_search_t *search;
    int64_t count;
    rank_t *ranks; /* by rising mean */
    int64_t words;
    uint64_t *below; /* by rank: the set of those that it is known to be above */
    sbi_entry_t *differences;
} orders_t;

static int compare_ranks(const void *a, const void *b) {
    const rank_t *x = a, *y = b;
    if (x->mean != y->mean)
        return x->mean < y->mean ? -1 : 1;
    return (x->column > y->column) - (x->column < y->column);
}

static bool is_ordered(const sbi_search_t *s, int64_t lower, int64_t higher) {
    const sbi_summary_t *a = &s->summaries[lower], *b = &s->summaries[higher];
    if (a->most <= b->least)
        return false;
    for (int64_t i = 0; i < s->rows; i++)
        if (isgreater(a->values[i], b->values[i]))
            return false;
    /* The rows that would break it if the columns were unrelated. */
    int64_t breaks = 0;
    for (int64_t k = 1; k <= SHUFFLES; k++)
        for (int64_t i = 0, j = k * s->rows / (SHUFFLES + 1); i < s->rows; i++, j++)
            breaks += !isnan(b->values[i]) &&
                      isgreater(a->values[i], b->values[j < s->rows ? j : j - s->rows]);
    if ((double)breaks < SHUFFLES * SBI_RULE_EVIDENCE * s->copies)
        return false;
    for (int64_t i = 0; s->rows < s->cells->view->rows && i < s->cells->view->rows; i++)
        if (isgreater(sbi_cell_at(s->cells, i, lower), sbi_cell_at(s->cells, i, higher)))
            return false;
    return true;
}

/* Rewrites are undone in order, so one that is added last must feed none before it. */
static bool feeds_a_rewrite(const sbi_rules_t *rules, int64_t column) {
    for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++)
        for (int64_t k = 0; rule->kind <= SBI_RULE_SUM && k < rule->term_count; k++)
            if (rule->terms[k].column == column ||
                (rule->kind == SBI_RULE_SUM && rule->column == column))
                return true;
    return false;
}

static sbdm_status_t add_order(const orders_t *o, int64_t lower, int64_t higher) {
    const sbi_search_t *s = o->search;
    const sbi_summary_t *a = &s->summaries[lower], *b = &s->summaries[higher];
    sbi_sample_t sample = {o->differences, 0};
    sbi_moments_t own = {0}, difference = {0};
    for (int64_t i = 0; i < s->rows; i++) {
        if (isnan(a->values[i]) || isnan(b->values[i]))
            continue;
        sample.entries[sample.count++] = (sbi_entry_t){b->values[i] - a->values[i], 1, i};
        sbi_moments_add(&own, (b->values[i] - b->median) / b->spread);
        sbi_moments_add(&difference, (b->values[i] - a->values[i]) / b->spread);
    }
    sbi_sort_sample(sample);
    sbi_term_t term = {lower, 1};
    sbi_rule_t rule = {SBI_RULE_ORDER, higher, 1, &term, .strict = sbi_stops_at_zero(sample)};
    SBI_TRY(sbi_add_rule(s, rule));
    if (difference.squares >= TIGHT * own.squares || b->distinct < LEAST_DISTINCT ||
        (double)b->off_peak < (1 - MOST_PEAK) * (double)b->present || !sbi_is_free(s, higher) ||
        feeds_a_rewrite(s->rules, higher) || !sbi_gaps_allow_rewrite(s, &rule))
        return SBDM_OK;
    rule.kind = SBI_RULE_DIFFERENCE;
    sbi_set_rule_scale(s, &rule);
    return sbi_add_rule(s, rule);
}

/* The nearest come first, so that an order which follows from others is never tried. */
static sbdm_status_t search_among(const orders_t *o) {
    const sbi_search_t *s = o->search;
    qsort(o->ranks, (size_t)o->count, sizeof *o->ranks, compare_ranks);
    memset(o->below, 0, (size_t)(o->count * o->words) * sizeof *o->below);
    for (int64_t high = 1; high < o->count && s->rules->count < s->capacity; high++) {
        uint64_t *below = o->below + high * o->words;
        for (int64_t low = high - 1; low >= 0; low--) {
            const int64_t lower = o->ranks[low].column, higher = o->ranks[high].column;
            if (below[low / 64] >> low % 64 & 1 || !is_ordered(s, lower, higher))
                continue;
            SBI_TRY(add_order(o, lower, higher));
            below[low / 64] |= UINT64_C(1) << low % 64;
            for (int64_t w = 0; s->summaries[lower].present == s->rows && w < o->words; w++)
                below[w] |= o->below[low * o->words + w];
        }
        SBI_TRY(
            sbi_progress(s->context, SBDM_STAGE_TABLE, high, (double)high / (double)o->count, 0));
    }
    return SBDM_OK;
}

sbdm_status_t sbi_find_orders(const sbi_search_t *search) {
    const int64_t most = sbi_min(search->columns, MOST_COLUMNS);
    orders_t o = {search, .words = sbi_divide_up(most, 64)};
    o.ranks = sbi_scratch(search->context, most, sizeof *o.ranks);
    o.below = sbi_scratch(search->context, most * o.words, sizeof *o.below);
    o.differences = sbi_scratch(search->context, search->rows, sizeof *o.differences);
    if (!o.ranks || !o.below || !o.differences)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < search->columns; j++) {
        const sbi_summary_t *summary = &search->summaries[j];
        const sbi_rule_t *rewrite = sbi_rewrite_of(search->rules, j);
        if (summary->spread > 0 && !summary->is_category &&
            !(rewrite && rewrite->kind == SBI_RULE_ONE_HOT))
            o.ranks[o.count++] = (rank_t){summary->mean, j};
        if (o.count == most || j == search->columns - 1) {
            SBI_TRY(search_among(&o));
            o.count = 0;
        }
    }
    return SBDM_OK;
}
