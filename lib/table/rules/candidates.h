/* The one search for rules. Each family of predictions offers candidates, one score judges them
 * all, and the best that make no circle are kept.
 *
 * The score is description length: the nats a row by which the residual is cheaper than the column.
 */
#ifndef SBI_TABLE_RULES_CANDIDATES_H
#define SBI_TABLE_RULES_CANDIDATES_H

#include "table/rules/search.h"

enum {
    SBI_SHORT_TERMS = 4,
    SBI_MOST_PARTNERS = 64,
    SBI_CANDIDATES_EACH = 6, /* of a column, so that one is left if the best would make a circle */
};

/* The relative error that a rule's arithmetic may leave in a float64. */
static const double SBI_RULE_ROUNDING = 32 * DBL_EPSILON;

typedef struct {
    sbi_rule_t rule; /* with NULL for terms that are the ones here */
    sbdm_term_t terms[SBI_SHORT_TERMS];
    double residuals[SBI_MAX_RESIDUALS];
    bool is_declared;
    bool is_linear; /* its residual is so small a part of the column that it may be any number */
    double gain;    /* 0 if it is no rule */
} sbi_candidate_t;

static inline sbi_rule_t sbi_rule_of(sbi_candidate_t *c) {
    sbi_rule_t rule = c->rule;
    rule.terms = rule.terms ? rule.terms : c->terms;
    rule.residuals = c->residuals;
    return rule;
}

/* A worker's search for one column's rules. Its arrays are by row of the extract. */
typedef struct {
    const sbi_search_t *search;
    int64_t column;
    bool has_costs;
    double *costs; /* of the column's own values */
    double *residuals;
    double *work;
    double *row;
    sbi_entry_t *entries;
    int64_t partner_count;
    int64_t partners[SBI_MOST_PARTNERS]; /* the columns to try */
    sbi_candidate_t *best;               /* SBI_CANDIDATES_EACH of them */
} sbi_target_t;

/* The least difference that counts in a column. */
double sbi_resolution(const sbi_summary_t *summary);

/* Sets the precision of a candidate for the target, and its `residuals` in the first `rows` rows.
 */
void sbi_find_residuals(sbi_target_t *target, sbi_candidate_t *candidate, int64_t rows);

/* From all those residuals, sets the candidate's gain and what it takes. */
void sbi_score_candidate(sbi_target_t *target, sbi_candidate_t *candidate);

/* Does both, and keeps it if it is among the best. A look-up's caller has set the residuals. */
void sbi_offer(sbi_target_t *target, sbi_candidate_t candidate);

/* The families. Tasks may call them. */
void sbi_offer_sums(sbi_target_t *target);
void sbi_offer_products(sbi_target_t *target);
void sbi_offer_lookups(sbi_target_t *target);
void sbi_offer_dates(sbi_target_t *target);

/* Linear relations of any length, as candidates in scratch that have yet to be scored. There is
 * room for two a column. */
sbdm_status_t sbi_list_linear(const sbi_search_t *search, sbi_candidate_t *candidates,
                              int64_t *count);

/* What a product or a look-up needs beside its terms: the constant, and the table from all rows. */
void sbi_fit_constant(sbi_target_t *target, sbi_candidate_t *candidate);
sbdm_status_t sbi_fill_lookup(const sbi_search_t *search, sbi_rule_t *rule);

/* Rounds to the fewest digits that change it by no more than `tolerance`. False if none do. */
bool sbi_round_off(double *value, double tolerance);

#endif
