/* Takes a drawn row back through the rules. */
#include "table/rules/rules.h"

static bool is_known(const sbi_draft_row_t *d, int64_t column) {
    return column >= d->columns || (d->known && !isnan(d->known[column]));
}

static bool is_barred(const sbi_rule_t *rule, double value) {
    const int ending = isfinite(value * rule->scale) ? sbi_ending_of(value, rule->scale) : 0;
    return rule->barred[ending / 64] >> ending % 64 & 1;
}

/* Stores a value that follows from others. Gives whether it was one that its column can have. */
static bool store(const sbi_rule_t *rule, const sbi_draft_row_t *d, int64_t column, double value) {
    const sbi_support_t *support = &d->supports[column];
    d->row[column] = value;
    if (rule->kind == SBI_RULE_LOOKUP || !isfinite(value))
        return true;
    value = sbi_rule_clean(rule, d->row, value) == 0 && column == rule->column ? 0 : value;
    d->row[column] = d->snaps ? sbi_support_snap(support, value) : value;
    return !(column == rule->column && is_barred(rule, value)) &&
           sbi_support_judge(support, sbi_lattice_snap(&support->lattice, rint, value)) ==
               SBI_USUAL;
}

static bool restore_one_hot(const sbi_rule_t *rule, const sbi_draft_row_t *d) {
    int64_t hot = (int64_t)d->row[rule->column];
    const bool fits = hot < 0 || hot >= rule->term_count || !is_known(d, rule->terms[hot].column) ||
                      d->known[rule->terms[hot].column] == 1;
    for (int64_t k = 0; k < rule->term_count; k++)
        if (!fits && !is_known(d, rule->terms[k].column))
            hot = k;
    for (int64_t k = 0; k < rule->term_count; k++) {
        const int64_t column = rule->terms[k].column;
        d->row[column] = is_known(d, column) ? d->known[column] : k == hot;
    }
    return fits;
}

static bool force(const sbi_rule_t *rule, const sbi_draft_row_t *d) {
    const double prediction = sbi_rule_prediction(rule, d->row);
    store(rule, d, rule->column,
          isnan(prediction) ? rule->usual
                            : prediction + (rule->residual_count ? rule->residuals[0] : 0));
    return false;
}

static bool restore_replaced(const sbi_rule_t *rule, const sbi_draft_row_t *d) {
    if (rule->kind == SBI_RULE_ONE_HOT)
        return restore_one_hot(rule, d);
    const double held = d->row[rule->column], prediction = sbi_rule_prediction(rule, d->row);
    if (isnan(prediction) && !rule->gaps)
        return force(rule, d);
    return store(rule, d, rule->column,
                 rule->kind == SBI_RULE_SHARE ? held * prediction : held + prediction);
}

/* The states of a column's two slots may disagree with each other, or with the gaps that it reads.
 */
static bool restore_column(const sbi_rule_t *rule, const sbi_draft_row_t *d) {
    const double residual = d->slots[rule->slot], prediction = sbi_rule_prediction(rule, d->row);
    if (!isnan(residual + prediction))
        return store(rule, d, rule->column, residual + prediction);
    if (isnan(d->row[rule->column]))
        return (rule->gaps && isnan(residual)) || force(rule, d);
    return rule->exceptions > SBI_MOST_MISTAKES || isnan(prediction) || force(rule, d);
}

bool sbi_rules_restore(const sbi_rules_t *rules, const sbi_draft_row_t *d) {
    bool fits = true;
    for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++) {
        if (rule->slot == rule->column)
            fits &= restore_replaced(rule, d);
        else if (rule->slot != SBI_ENFORCED)
            fits &= restore_column(rule, d);
    }
    return fits;
}

/* Moves one member so that the residual becomes the nearest that the rule takes. A key cannot be
 * moved. */
static bool solve_for(const sbi_rule_t *rule, const sbi_draft_row_t *d, int64_t member) {
    const double residual = sbi_rule_residual(rule, d->row);
    if (isnan(residual) || sbi_rule_takes(rule, residual))
        return true;
    double wanted = rule->residuals[0];
    for (int64_t k = 1; k < rule->residual_count; k++)
        wanted = fabs(rule->residuals[k] - residual) < fabs(wanted - residual) ? rule->residuals[k]
                                                                               : wanted;
    const int64_t column = sbi_member(rule, member);
    const double prediction = sbi_rule_prediction(rule, d->row), miss = residual - wanted;
    double value = prediction + wanted;
    if (member >= 0) {
        const sbdm_term_t *term = &rule->terms[member];
        if (rule->kind == SBI_RULE_LOOKUP || term->part ||
            (rule->kind == SBI_RULE_PRODUCT && prediction * (prediction + miss) <= 0))
            return false;
        value = rule->kind == SBI_RULE_SUM
                    ? d->row[column] + miss / term->factor
                    : d->row[column] * pow(1 + miss / prediction, 1 / term->factor);
    }
    return store(rule, d, column, value) && sbi_rule_holds(rule, d->row);
}

static bool is_open(const sbi_rule_t *rule, const sbi_draft_row_t *d, int64_t member) {
    return sbi_member(rule, member) < d->columns && !d->settled[sbi_member(rule, member)];
}

/* Solves for the first member that is not settled, unless there are several and it need not. If
 * that one reaches its bound, the next takes the rest. */
static bool settle(const sbi_rule_t *rule, const sbi_draft_row_t *d, bool must, bool *fits) {
    if (rule->slot != SBI_ENFORCED || rule->kind == SBI_RULE_ORDER)
        return false;
    int64_t open = 0;
    for (int64_t k = -1; k < rule->term_count; k++)
        open += is_open(rule, d, k);
    if (open == 0 || (open > 1 && !must))
        return false;
    for (int64_t k = -1; k < rule->term_count; k++) {
        if (!is_open(rule, d, k))
            continue;
        d->settled[sbi_member(rule, k)] = true;
        *fits &= solve_for(rule, d, k);
    }
    return true;
}

/* Rules with one open member go first, since solving them may close another's. Among those, the
 * last are the most derived, and so the least rounded. */
static bool settle_all(const sbi_rules_t *rules, const sbi_draft_row_t *d) {
    bool fits = true;
    for (int64_t j = 0; j < d->columns; j++)
        d->settled[j] = is_known(d, j);
    for (bool solved = true; solved;) {
        solved = false;
        for (int64_t k = rules->count - 1; k >= 0; k--)
            solved |= settle(&rules->list[k], d, false, &fits);
        for (int64_t k = 0; !solved && k < rules->count; k++)
            solved = settle(&rules->list[k], d, true, &fits);
    }
    return fits;
}

/* A column that a formula fixes stays as it is. */
static bool enforce_order(const sbi_rules_t *rules, const sbi_rule_t *rule,
                          const sbi_draft_row_t *d) {
    const int64_t higher = rule->column, lower = rule->terms[0].column;
    if (sbi_rule_holds(rule, d->row) || (is_known(d, higher) && is_known(d, lower)))
        return true;
    const bool lowers = is_known(d, higher);
    const sbi_rule_t *formula = sbi_rewrite_of(rules, lowers ? lower : higher);
    if (formula && formula->residual_count > 0 && formula->exceptions <= SBI_MOST_MISTAKES)
        return false;
    if (lowers)
        d->row[lower] = d->row[higher] - rule->offset;
    else
        d->row[higher] = d->row[lower] + rule->offset;
    return false;
}

/* Where a bound has stopped a rewritten column short of its prediction, the terms make up for it.
 */
static void mend(const sbi_rules_t *rules, const sbi_rule_t *rule, const sbi_draft_row_t *d) {
    for (int64_t k = 0; rule->exceptions <= SBI_MOST_MISTAKES && k < rule->term_count; k++)
        if (!is_known(d, rule->terms[k].column) && !sbi_rewrite_of(rules, rule->terms[k].column))
            solve_for(rule, d, k);
}

bool sbi_rules_enforce(const sbi_rules_t *rules, const sbi_draft_row_t *d) {
    bool fits = settle_all(rules, d);
    for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++)
        if (rule->kind == SBI_RULE_ORDER)
            fits &= enforce_order(rules, rule, d);
        else if (rule->slot != SBI_ENFORCED &&
                 (rule->kind == SBI_RULE_SUM || rule->kind == SBI_RULE_PRODUCT))
            mend(rules, rule, d);
    return fits;
}
