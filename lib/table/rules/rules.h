/* Rules between columns. Most rewrite a column, so that the model sees what the rule leaves free.
 * The others are enforced on each finished row. With L = offset + Σ factor · (a term's column): */
#ifndef SBI_TABLE_RULES_RULES_H
#define SBI_TABLE_RULES_RULES_H

#include "table/columns/column.h"

/* Their numbers are in files. */
typedef enum {
    SBI_RULE_ONE_HOT,    /* the first term holds which term is 1, and the others hold 0 */
    SBI_RULE_SHARE,      /* the column holds x / L */
    SBI_RULE_DIFFERENCE, /* it holds x − L, which is the constant 0 for a total */
    SBI_RULE_SUM,        /* x = L, where gaps or missing cells prevent the rewrite */
    SBI_RULE_ORDER,      /* x ≥ L */
    SBI_RULE_KINDS
} sbi_rule_kind_t;

typedef struct {
    int64_t column;
    double factor;
} sbi_term_t;

typedef struct {
    int64_t kind;
    int64_t column;
    int64_t term_count;
    sbi_term_t *terms;
    double offset;
    /* x − L is 0 within `slack`, plus `rounding` of the terms' sizes. It is rounded to a multiple
     * of 1 / `scale`, unless that is 0. */
    double rounding;
    double slack;
    double scale;
    int64_t strict; /* 1 if the data runs up against an order, so that breaking it is impossible */
} sbi_rule_t;

/* A rule's terms are not rewritten by a later one. */
typedef struct {
    int64_t count;
    sbi_rule_t *list;
    int64_t *rewriting; /* by column: its rule, or −1. NULL with no rules. */
} sbi_rules_t;

/* The list is NULL with no rules. */
static inline const sbi_rule_t *sbi_rules_end(const sbi_rules_t *rules) {
    return rules->count > 0 ? rules->list + rules->count : rules->list;
}

static inline const sbi_rule_t *sbi_rewrite_of(const sbi_rules_t *rules, int64_t column) {
    return rules->rewriting && rules->rewriting[column] >= 0
               ? &rules->list[rules->rewriting[column]]
               : NULL;
}

/* Marks the columns that a rule of the list rewrites. */
void sbi_rules_register(sbi_rules_t *rules, int64_t index);

/* L, and x − L, in a row of the user's values. Each is NaN if a value that it reads is. */
double sbi_rule_prediction(const sbi_rule_t *rule, const double *row);
double sbi_rule_residual(const sbi_rule_t *rule, const double *row);

/* What the model sees of a column that this rule rewrites. */
double sbi_rule_rewrite(const sbi_rule_t *rule, const double *row, int64_t column);

/* The worst that a row does by the rules that are enforced, and the column at fault. */
sbi_fitness_t sbi_rules_judge(const sbi_rules_t *rules, const double *row, int64_t *column);

/* A drawn row on its way back to the user's values. */
typedef struct {
    const sbi_support_t *supports; /* of the user's values, by column */
    bool snaps;                    /* to them */
    double *row;
    const double *given; /* the cells that were known, and NaN for the others; or NULL */
    uint8_t *settled;    /* work, with a byte for each column */
} sbi_draft_row_t;

/* Undoes the rewrites, and solves each sum. Returns whether every rule then holds unforced; if not,
 * the row has been made to follow them as far as its known cells allow. */
bool sbi_rules_restore(const sbi_rules_t *rules, int64_t columns, const sbi_draft_row_t *draft);

#endif
