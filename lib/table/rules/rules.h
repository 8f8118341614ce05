/* Rules between columns. A rule predicts one column from others, and the model sees the residual in
 * place of that column. Where a cell that it reads is a gap, or the residual is none that the rule
 * takes, the model sees the column itself.
 *
 * Some rules cannot rewrite: an order, one whose column is given, and all those of an imputer. They
 * are enforced on each finished row. A row here is the data's cells, and then the condition's. */
#ifndef SBI_TABLE_RULES_RULES_H
#define SBI_TABLE_RULES_RULES_H

#include "table/columns/column.h"

/* Their numbers are in files. */
typedef enum {
    SBI_RULE_ONE_HOT, /* the first term holds which term is 1, and the others hold 0 */
    SBI_RULE_SHARE,   /* the column holds its ratio to a sum */
    SBI_RULE_SUM,     /* offset + Σ factor · term */
    SBI_RULE_PRODUCT, /* offset · Π term^factor */
    SBI_RULE_ORDER,   /* the column is at least its term plus the offset */
    SBI_RULE_LOOKUP,
    SBI_RULE_KINDS
} sbi_rule_kind_t;

enum {
    SBI_ENFORCED = -1,
    SBI_MAX_RESIDUALS = 32,
    SBI_MAX_KEYS = 2,
    SBI_ENDINGS = 100, /* a value's last two digits */
};

/* A rule with at most this share of exceptions has only mistakes, which samples do not repeat. */
static const double SBI_MOST_MISTAKES = 0.02;

typedef struct {
    double keys[SBI_MAX_KEYS]; /* the second is 0 with one term */
    double value;
} sbi_lookup_t;

typedef struct {
    int64_t kind;
    int64_t column;
    int64_t term_count;
    sbdm_term_t *terms;
    double offset;
    /* A residual is 0 within `slack`, plus `rounding` of the terms' sizes. It and the prediction
     * are rounded to a multiple of 1 / `scale`, unless that is 0. */
    double rounding;
    double slack;
    double scale;
    int64_t strict; /* 1 if a row that breaks it is impossible */
    /* That holds the residual: a further one, the column's own if it is never needed, or
     * SBI_ENFORCED. */
    int64_t slot;
    int64_t residual_count; /* that it takes, the most common first; with none, it takes any */
    double *residuals;
    int64_t lookup_count;
    sbi_lookup_t *lookups; /* by rising keys */
    int64_t gaps;          /* 1 if its column has any */
    double usual;          /* a value for its column when all else fails */
    double exceptions;
    /* A bit for each ending that its column never has, as a clock's 1745 never ends in 60 to 99. */
    uint64_t barred[2];
} sbi_rule_t;

/* For a finite product of the two. */
static inline int sbi_ending_of(double value, double scale) {
    return (int)fmod(fabs(rint(value * scale)), SBI_ENDINGS);
}

/* A column has at most one rule that rewrites it, after those of the columns that it reads. */
typedef struct {
    int64_t count;
    sbi_rule_t *list;
    int64_t *rewriting; /* by column of the data: that rule, or −1. NULL with no rules. */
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

/* The rule that has taken over a column's own slot, or NULL. */
static inline const sbi_rule_t *sbi_replacement_of(const sbi_rules_t *rules, int64_t column) {
    const sbi_rule_t *rule = sbi_rewrite_of(rules, column);
    return rule && rule->slot == rule->column ? rule : NULL;
}

/* Member −1 is the rule's own column. */
static inline int64_t sbi_member(const sbi_rule_t *rule, int64_t k) {
    return k < 0 ? rule->column : rule->terms[k].column;
}

/* Marks the columns that a rule of the list rewrites. */
void sbi_rules_register(sbi_rules_t *rules, int64_t index);

/* Each is NaN if the row does not give it. */
double sbi_rule_prediction(const sbi_rule_t *rule, const double *row);
double sbi_rule_residual(const sbi_rule_t *rule, const double *row);

/* A difference of this row's values, with what rounding left in it taken out. */
double sbi_rule_clean(const sbi_rule_t *rule, const double *row, double difference);

/* For a residual that is not NaN. */
bool sbi_rule_takes(const sbi_rule_t *rule, double residual);

/* A rule that the row does not give holds. */
static inline bool sbi_rule_holds(const sbi_rule_t *rule, const double *row) {
    const double residual = sbi_rule_residual(rule, row);
    return isnan(residual) || sbi_rule_takes(rule, residual);
}

/* Writes a column's own slot, and its rule's. */
void sbi_rewrite_column(const sbi_rules_t *rules, int64_t column, const double *row, double *slots);

/* The worst that a row does by what no slot shows, and the column at fault. */
sbi_fitness_t sbi_rules_judge(const sbi_rules_t *rules, const double *row, int64_t *column);

/* A drawn row on its way back to the user's values. */
typedef struct {
    int64_t columns;               /* of the data */
    const sbi_support_t *supports; /* of the user's values, by column */
    bool snaps;                    /* to them */
    const double *slots;
    double *row;         /* starts with each column's own slot */
    const double *known; /* the cells that were known, and NaN for the others; or NULL */
    uint8_t *settled;    /* work, with a byte for each column */
} sbi_draft_row_t;

/* Each returns whether its rules then hold unforced; if not, the row has been made to follow them
 * as far as its known cells allow. */
bool sbi_rules_restore(const sbi_rules_t *rules, const sbi_draft_row_t *draft);
bool sbi_rules_enforce(const sbi_rules_t *rules, const sbi_draft_row_t *draft);

#endif
