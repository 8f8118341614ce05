/* The search for rules. Each is found in an extract of the rows, and then checked on all of them.
 */
#ifndef SBI_TABLE_RULES_SEARCH_H
#define SBI_TABLE_RULES_SEARCH_H

#include "table/columns/cells.h"
#include "table/rules/rules.h"

/* In nats: how unlikely chance must make a rule. Millions of candidates are tried. */
static const double SBI_RULE_EVIDENCE = 20;

/* One column of the extract. */
typedef struct {
    const double *values; /* with NaN for gaps and missing cells */
    int64_t present;
    int64_t distinct;
    int64_t off_peak; /* values other than the most common */
    double least;
    double most;
    double mean;
    double median;
    double spread; /* the median distance from it, of the values that differ; 0 if none does */
    double size;   /* the mean absolute value */
    sbi_lattice_t lattice;
    bool narrow; /* it has only a float32's digits */
    bool is_category;
} sbi_summary_t;

typedef struct {
    sbdm_context_t *context;
    sbi_arena_t *memory;
    const sbi_cells_t *cells;
    int64_t columns;
    int64_t rows;  /* of the extract */
    double copies; /* rows for each independent one */
    sbi_summary_t *summaries;
    bool may_rewrite; /* an imputer's columns must stay its user's */
    sbi_rules_t *rules;
    int64_t capacity;
    double *row; /* work */
} sbi_search_t;

/* Fills the rows and the summaries, in scratch. Refuses a value too far out to compute with. */
sbdm_status_t sbi_summarise(sbi_search_t *search, const sbi_declarations_t *declarations);

/* Whether a column is a number that varies, and that no rule has rewritten. */
static inline bool sbi_is_free(const sbi_search_t *s, int64_t column) {
    const sbi_summary_t *summary = &s->summaries[column];
    return summary->spread > 0 && !summary->is_category && !sbi_rewrite_of(s->rules, column);
}

/* Appends a rule, with a copy of its terms. A full list takes no more. */
sbdm_status_t sbi_add_rule(const sbi_search_t *search, sbi_rule_t rule);

/* Reads the cells that a rule needs into their places in `values`, and gives that. */
const double *sbi_read_members(const sbi_cells_t *cells, const sbi_rule_t *rule, int64_t row,
                               double *values);

/* Sets the rule's `scale`, if its members have decimals and its factors are whole. */
void sbi_set_rule_scale(const sbi_search_t *search, sbi_rule_t *rule);

/* Whether the column has a gap wherever a term has, as a rewrite needs. */
bool sbi_gaps_allow_rewrite(const sbi_search_t *search, const sbi_rule_t *rule);

/* In this order. Each takes scratch, which the caller gives back. */
sbdm_status_t sbi_find_one_hot(const sbi_search_t *search);
sbdm_status_t sbi_find_sums(const sbi_search_t *search);
sbdm_status_t sbi_find_orders(const sbi_search_t *search);

/* Fills the column's copies. Tasks may call it. */
void sbi_find_copies(const sbi_search_t *search, int64_t index, sbi_column_t *column);

#endif
