/* The extract of the rows that rules are looked for in. */
#ifndef SBI_TABLE_RULES_SEARCH_H
#define SBI_TABLE_RULES_SEARCH_H

#include "table/calendar.h"
#include "table/embedding.h"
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
    double scale; /* 10 to the decimals that it has but for mistakes, or 0 if it is not decimal */
    bool narrow;  /* it has only a float32's digits */
    bool is_category;
    bool is_date;
    sbi_rhythm_t rhythm; /* of a date */
    const int32_t *keys; /* by row, if it can key a look-up: the rank of its value, or −1 */
} sbi_summary_t;

typedef struct {
    sbdm_context_t *context;
    sbi_arena_t *memory;
    const sbi_joined_t *table;
    const int64_t *groups; /* by row of the table, or NULL */
    double copies;         /* rows for each independent one */
    int64_t least_people;
    bool may_rewrite; /* an imputer's columns must stay its user's */
    int64_t declared_count;
    const sbdm_rule_t *declared;
    sbi_rules_t *rules;
    int64_t *slots; /* counts those of the table */

    int64_t own_columns; /* those of the data, which come first */
    int64_t columns;
    int64_t rows; /* of the extract */
    sbi_summary_t *summaries;
    int64_t capacity; /* of the rules */
    double *row;      /* work */
} sbi_search_t;

/* Fills the sizes and the summaries, in scratch. Refuses a value too far out to compute with. */
sbdm_status_t sbi_summarise(sbi_search_t *search);

static inline int64_t sbi_table_rows(const sbi_search_t *s) {
    return s->table->cells->view->rows;
}

static inline int64_t sbi_group_of(const sbi_search_t *s, int64_t row) {
    return s->groups ? s->groups[row] : row;
}

static inline bool sbi_is_number(const sbi_search_t *s, int64_t column) {
    return s->summaries[column].spread > 0 && !s->summaries[column].is_category;
}

static inline bool sbi_is_rewritten(const sbi_search_t *s, int64_t column) {
    return column < s->own_columns && sbi_rewrite_of(s->rules, column);
}

/* Otherwise a rule for it is enforced on finished rows. */
static inline bool sbi_may_rewrite(const sbi_search_t *s, int64_t column) {
    return s->may_rewrite && column < s->own_columns;
}

/* Whether the user has forbidden a rule between its members. */
bool sbi_is_forbidden(const sbi_search_t *search, const sbi_rule_t *rule);

/* Appends a rule, with a copy of its terms and residuals. A full list takes no more. */
sbdm_status_t sbi_add_rule(const sbi_search_t *search, sbi_rule_t rule);

/* Reads the cells that a rule needs into their places in `values`, and gives that. */
const double *sbi_read_members(const sbi_joined_t *table, const sbi_rule_t *rule, int64_t row,
                               double *values);

/* Sets the rule's exceptions and gaps from all the rows. Gives whether it takes every value of its
 * column. */
bool sbi_count_exceptions(const sbi_search_t *search, sbi_rule_t *rule);

/* Sets what a column of the data copies, once the rules are known. */
void sbi_find_copies(const sbi_search_t *search, int64_t index, sbi_column_t *column);

/* In this order. Each takes scratch, which the caller gives back. */
sbdm_status_t sbi_find_one_hot(const sbi_search_t *search);
sbdm_status_t sbi_choose_rules(const sbi_search_t *search);
sbdm_status_t sbi_find_orders(const sbi_search_t *search);

#endif
