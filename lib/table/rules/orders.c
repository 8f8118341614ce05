/* Finds the columns that are never below another, though their ranges overlap. An order only rules
 * values out, so it is enforced beside any rule that rewrites. */

#include "table/rules/search.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_COLUMNS = 4096, /* in one search, whose cost is their square */
    SHUFFLES = 4,
    SPARE_BREAKS = 3, /* beyond the share of mistakes, since the first rows may have several */
    LEAST_NEAR = 20,  /* rows one step above, to show that none is level */
};

/* Mistakes lie anywhere, but a smooth tail lies just across. Of the rows that are as far below as a
 * tenth are above, there may be this share. */
static const double MOST_JUST_BELOW = 0.001;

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

static bool may_be_ordered(const sbi_search_t *s, int64_t lower, int64_t higher) {
    const sbi_summary_t *a = &s->summaries[lower], *b = &s->summaries[higher];
    if (a->most <= b->least || sbi_min(lower, higher) >= s->own_columns)
        return false;
    int64_t breaks = 0, chance = 0;
    for (int64_t i = 0; i < s->rows; i++) {
        breaks += isgreater(a->values[i], b->values[i]);
        if ((double)breaks > SPARE_BREAKS + SBI_MOST_MISTAKES * (double)i)
            return false;
    }
    /* The rows that would break it if the columns were unrelated. */
    for (int64_t k = 1; k <= SHUFFLES; k++)
        for (int64_t i = 0, j = k * s->rows / (SHUFFLES + 1); i < s->rows; i++, j++)
            chance += !isnan(b->values[i]) &&
                      isgreater(a->values[i], b->values[j < s->rows ? j : j - s->rows]);
    return (double)chance >= SHUFFLES * SBI_RULE_EVIDENCE * (s->copies + (double)breaks);
}

static int64_t count_within(sbi_sample_t sample, double least, double below) {
    int64_t count = 0;
    for (int64_t i = 0; i < sample.count; i++)
        count += sample.entries[i].value >= least && sample.entries[i].value < below;
    return count;
}

/* Sets *added, unless the exceptions show that it is no rule. */
static sbdm_status_t add_order(const orders_t *o, int64_t lower, int64_t higher, bool must,
                               bool *added) {
    const sbi_search_t *s = o->search;
    const sbi_summary_t *a = &s->summaries[lower], *b = &s->summaries[higher];
    sbi_sample_t sample = {o->differences, 0};
    for (int64_t i = 0; i < s->rows; i++)
        if (!isnan(a->values[i]) && !isnan(b->values[i]))
            sample.entries[sample.count++] = (sbi_entry_t){b->values[i] - a->values[i], 1, i};
    sbi_sort_sample(sample);
    sbdm_term_t term = {lower, .factor = 1};
    sbi_rule_t rule = {SBI_RULE_ORDER, higher, 1, &term, .slot = SBI_ENFORCED};
    const double step = sbi_lattice_spacing(&b->lattice),
                 few = MOST_JUST_BELOW * (double)sample.count,
                 near = sample.count > 0 ? fmax(sample.entries[sample.count / 10].value, step) : 0;
    *added = must || ((double)count_within(sample, -near, 0) <= few && !sbi_is_forbidden(s, &rule));
    if (!*added)
        return SBDM_OK;
    if (step > 0 && step == sbi_lattice_spacing(&a->lattice) &&
        b->lattice.scale == rint(b->lattice.scale) &&
        (double)count_within(sample, 0, step / 2) <= few &&
        count_within(sample, step / 2, 1.5 * step) >= LEAST_NEAR) {
        rule.offset = step;
        rule.scale = b->lattice.scale;
    }
    sbi_count_exceptions(s, &rule);
    rule.strict = rule.exceptions == 0 && sample.count > 0 && sbi_stops_at_zero(sample);
    return sbi_add_rule(s, rule);
}

static bool is_declared(const sbi_search_t *s, int64_t lower, int64_t higher) {
    for (int64_t k = 0; k < s->declared_count; k++)
        if (s->declared[k].kind == SBDM_RULE_ORDER && !s->declared[k].forbidden &&
            s->declared[k].column == higher && s->declared[k].terms->column == lower)
            return true;
    return false;
}

static sbdm_status_t try_order(const orders_t *o, int64_t lower, int64_t higher, bool *added) {
    return may_be_ordered(o->search, lower, higher) && !is_declared(o->search, lower, higher)
               ? add_order(o, lower, higher, false, added)
               : SBDM_OK;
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
            bool added = false;
            if (below[low / 64] >> low % 64 & 1)
                continue;
            SBI_TRY(try_order(o, lower, higher, &added));
            /* Means over different rows do not tell which is the higher. */
            if (!added &&
                sbi_min(s->summaries[lower].present, s->summaries[higher].present) < s->rows)
                SBI_TRY(try_order(o, higher, lower, &(bool){false}));
            if (!added)
                continue;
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
    for (int64_t k = 0; k < search->declared_count; k++) {
        const sbdm_rule_t *declared = &search->declared[k];
        if (declared->kind == SBDM_RULE_ORDER && !declared->forbidden)
            SBI_TRY(add_order(&o, declared->terms->column, declared->column, true, &(bool){false}));
    }
    for (int64_t j = 0; j < search->columns; j++) {
        if (sbi_is_number(search, j) &&
            !(sbi_is_rewritten(search, j) &&
              sbi_rewrite_of(search->rules, j)->kind == SBI_RULE_ONE_HOT))
            o.ranks[o.count++] = (rank_t){search->summaries[j].mean, j};
        if (o.count == most || j == search->columns - 1) {
            SBI_TRY(search_among(&o));
            o.count = 0;
        }
    }
    return SBDM_OK;
}
