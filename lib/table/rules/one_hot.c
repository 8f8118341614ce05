/* Finds blocks of flags of which at most one is set, and makes a category of each. */
#include "table/rules/search.h"

#include <string.h>

/* Sets of rows, as bits. */
typedef struct {
    const sbi_search_t *search;
    int64_t words;
    int64_t count; /* of flags */
    int64_t *columns;
    uint64_t *ones;    /* by flag */
    uint64_t *missing; /* likewise */
    uint64_t *taken;   /* by the block so far */
    uint64_t *covered; /* that, or missing in it */
    sbdm_term_t *terms;
} flags_t;

static int64_t size_of(const flags_t *f, const uint64_t *set) {
    int64_t size = 0;
    for (int64_t w = 0; w < f->words; w++)
        size += __builtin_popcountll(set[w]);
    return size;
}

static bool may_be_flag(const sbi_summary_t *s) {
    return s->present > 0 && s->distinct <= 2 && (s->least == 0 || s->least == 1) &&
           (s->most == 0 || s->most == 1);
}

/* A column that turns out to hold anything else is left with no ones. */
static void read_flags(const flags_t *f) {
    const sbi_cells_t *cells = f->search->table->cells;
    for (int64_t i = 0; i < cells->view->rows; i++) {
        for (int64_t k = 0; k < f->count; k++) {
            if (f->columns[k] < 0)
                continue;
            const double value = sbi_cell_at(cells, i, f->columns[k]);
            const uint64_t missing = sbi_is_missing(cells, i, f->columns[k]), one = value == 1;
            f->ones[k * f->words + i / 64] |= one << i % 64;
            f->missing[k * f->words + i / 64] |= missing << i % 64;
            if (!one && !missing && value != 0)
                f->columns[k] = -1;
        }
    }
}

static bool can_join(const flags_t *f, int64_t flag) {
    if (f->columns[flag] < 0 || sbi_rewrite_of(f->search->rules, f->columns[flag]))
        return false;
    uint64_t any = 0;
    for (int64_t w = 0; w < f->words; w++) {
        if (f->taken[w] & f->ones[flag * f->words + w])
            return false;
        any |= f->ones[flag * f->words + w];
    }
    return any != 0;
}

/* Gathers the block that starts at a flag, and gives its size, or 0 if chance could have made it.
 * One that leaves some rows with no flag, as a dropped first level does, must be side by side. */
static int64_t gather(const flags_t *f, int64_t first) {
    const int64_t rows = sbi_table_rows(f->search);
    int64_t size = 0, adjacent = 0, taken = 0;
    double evidence = 0, adjacent_evidence = 0;
    memset(f->taken, 0, 2 * (size_t)f->words * sizeof *f->taken);
    for (int64_t k = first; k < f->count && taken < rows; k++) {
        if (!can_join(f, k)) {
            if (size == 0)
                return 0;
            continue;
        }
        const int64_t ones = size_of(f, f->ones + k * f->words);
        evidence -= (double)ones * log1p(-(double)taken / (double)rows) / f->search->copies;
        taken += ones;
        for (int64_t w = 0; w < f->words; w++) {
            f->taken[w] |= f->ones[k * f->words + w];
            f->covered[w] |= f->taken[w] | f->missing[k * f->words + w];
        }
        f->terms[size++] = (sbdm_term_t){f->columns[k], .factor = 1};
        if (f->columns[k] - f->columns[first] == size - 1) {
            adjacent = size;
            adjacent_evidence = evidence;
        }
    }
    if (size_of(f, f->covered) == rows && evidence >= SBI_RULE_EVIDENCE / 2)
        return size;
    return adjacent_evidence >= SBI_RULE_EVIDENCE ? adjacent : 0;
}

sbdm_status_t sbi_find_one_hot(const sbi_search_t *search) {
    sbdm_context_t *context = search->context;
    flags_t f = {search, sbi_divide_up(sbi_table_rows(search), 64), 0,
                 .columns = sbi_scratch(context, search->own_columns, sizeof(int64_t))};
    if (!f.columns)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t j = 0; j < search->own_columns; j++)
        if (may_be_flag(&search->summaries[j]))
            f.columns[f.count++] = j;
    if (f.count < 2)
        return SBDM_OK;
    f.ones = sbi_scratch(context, (2 * f.count + 2) * f.words, sizeof *f.ones);
    f.terms = sbi_scratch(context, f.count, sizeof *f.terms);
    if (!f.ones || !f.terms)
        return SBDM_OUT_OF_MEMORY;
    f.missing = f.ones + f.count * f.words;
    f.taken = f.missing + f.count * f.words;
    f.covered = f.taken + f.words;
    read_flags(&f);
    for (int64_t k = 0; k < f.count; k++) {
        const int64_t size = gather(&f, k);
        const sbi_rule_t rule = {SBI_RULE_ONE_HOT, f.columns[k], size, f.terms,
                                 .slot = f.columns[k]};
        if (size > 1 && size < SBI_MAX_LEVELS && !sbi_is_forbidden(search, &rule))
            SBI_TRY(sbi_add_rule(search, rule));
    }
    return SBDM_OK;
}
