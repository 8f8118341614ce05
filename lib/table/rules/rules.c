/* Takes a row through the rules, and back. */
#include "table/rules/rules.h"

void sbi_rules_register(sbi_rules_t *rules, int64_t index) {
    const sbi_rule_t *rule = &rules->list[index];
    if (rule->kind <= SBI_RULE_DIFFERENCE)
        rules->rewriting[rule->column] = index;
    for (int64_t k = 0; rule->kind == SBI_RULE_ONE_HOT && k < rule->term_count; k++)
        rules->rewriting[rule->terms[k].column] = index;
}

double sbi_rule_prediction(const sbi_rule_t *rule, const double *row) {
    double sum = rule->offset;
    for (int64_t k = 0; k < rule->term_count; k++)
        sum += rule->terms[k].factor * row[rule->terms[k].column];
    return sum;
}

/* A difference of this row's values, with what rounding left in it taken out. */
static double cleaned(const sbi_rule_t *rule, const double *row, double difference) {
    if (isnan(difference))
        return difference;
    double size = fabs(rule->offset) + fabs(difference);
    for (int64_t k = 0; rule->rounding > 0 && k < rule->term_count; k++)
        size += fabs(rule->terms[k].factor * row[rule->terms[k].column]);
    if (fabs(difference) <= rule->slack + rule->rounding * size)
        return 0;
    return rule->scale > 0 ? rint(difference * rule->scale) / rule->scale + 0.0 : difference;
}

double sbi_rule_residual(const sbi_rule_t *rule, const double *row) {
    return cleaned(rule, row, row[rule->column] - sbi_rule_prediction(rule, row));
}

/* The term that is 1, their count if none is, −1 for any other pattern, or NaN if it is unknown. */
static double hot_term(const sbi_rule_t *rule, const double *row) {
    int64_t hot = rule->term_count;
    bool complete = true;
    for (int64_t k = 0; k < rule->term_count; k++) {
        const double value = row[rule->terms[k].column];
        if (isnan(value))
            complete = false;
        else if (value == 1 && hot == rule->term_count)
            hot = k;
        else if (value != 0)
            return -1;
    }
    return complete || hot < rule->term_count ? (double)hot : NAN;
}

double sbi_rule_rewrite(const sbi_rule_t *rule, const double *row, int64_t column) {
    if (rule->kind == SBI_RULE_ONE_HOT)
        return column == rule->column ? hot_term(rule, row) : 0;
    const double residual = sbi_rule_residual(rule, row);
    if (rule->kind == SBI_RULE_DIFFERENCE || isnan(residual))
        return residual;
    const double whole = cleaned(rule, row, sbi_rule_prediction(rule, row));
    return whole <= 0 ? 0 : residual >= 0 ? 1 : row[column] / whole;
}

static bool holds(const sbi_rule_t *rule, const double *row) {
    const double residual = sbi_rule_residual(rule, row);
    return isnan(residual) || residual == 0 || (rule->kind == SBI_RULE_ORDER && residual > 0);
}

sbi_fitness_t sbi_rules_judge(const sbi_rules_t *rules, const double *row, int64_t *column) {
    sbi_fitness_t worst = SBI_USUAL;
    for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++) {
        if (rule->kind < SBI_RULE_SUM || worst == SBI_IMPOSSIBLE || holds(rule, row))
            continue;
        worst = rule->kind == SBI_RULE_SUM || rule->strict ? SBI_IMPOSSIBLE : SBI_UNUSUAL;
        *column = rule->column;
    }
    return worst;
}

static bool is_given(const sbi_draft_row_t *d, int64_t column) {
    return d->given && !isnan(d->given[column]);
}

/* Stores a value that follows from others. Gives whether it was one that its column can have. */
static bool store(const sbi_draft_row_t *d, int64_t column, double value) {
    const sbi_support_t *support = &d->supports[column];
    d->row[column] = d->snaps ? sbi_support_snap(support, value) : value;
    return !isfinite(value) || sbi_support_judge(support, sbi_lattice_snap(&support->lattice, rint,
                                                                           value)) == SBI_USUAL;
}

static bool restore_one_hot(const sbi_rule_t *rule, const sbi_draft_row_t *d) {
    int64_t hot = (int64_t)d->row[rule->column];
    const bool fits = hot < 0 || hot >= rule->term_count || !is_given(d, rule->terms[hot].column) ||
                      d->given[rule->terms[hot].column] == 1;
    for (int64_t k = 0; k < rule->term_count; k++)
        if (!fits && !is_given(d, rule->terms[k].column))
            hot = k;
    for (int64_t k = 0; k < rule->term_count; k++) {
        const int64_t column = rule->terms[k].column;
        d->row[column] = is_given(d, column) ? d->given[column] : k == hot;
    }
    return fits;
}

static bool restore(const sbi_rule_t *rule, const sbi_draft_row_t *d) {
    if (rule->kind == SBI_RULE_ONE_HOT)
        return restore_one_hot(rule, d);
    const double held = d->row[rule->column], prediction = sbi_rule_prediction(rule, d->row);
    const double value = rule->kind == SBI_RULE_SHARE ? held * prediction : held + prediction;
    return store(d, rule->column, cleaned(rule, d->row, value) == 0 ? 0 : value);
}

/* Member −1 is the rule's own column. */
static int64_t member(const sbi_rule_t *rule, int64_t k) {
    return k < 0 ? rule->column : rule->terms[k].column;
}

/* Solves for the first member that is not settled, unless there are several and it need not. */
static bool solve(const sbi_rule_t *rule, const sbi_draft_row_t *d, bool must, bool *fits) {
    int64_t open = 0, first = 0;
    for (int64_t k = rule->term_count - 1; k >= -1; k--)
        if (!d->settled[member(rule, k)]) {
            open++;
            first = k;
        }
    if (open == 0 || (open > 1 && !must))
        return false;
    for (int64_t k = -1; k < rule->term_count; k++)
        d->settled[member(rule, k)] = true;
    const int64_t column = member(rule, first);
    const double residual = sbi_rule_residual(rule, d->row);
    if (isnan(residual))
        return true;
    const double value = d->row[column] + residual / (first < 0 ? -1 : rule->terms[first].factor);
    *fits &= store(d, column, cleaned(rule, d->row, value) == 0 ? 0 : value) && holds(rule, d->row);
    return true;
}

/* Sums with one open member go first, since solving them may close another's. */
static bool solve_sums(const sbi_rules_t *rules, int64_t columns, const sbi_draft_row_t *d) {
    bool fits = true;
    for (int64_t j = 0; j < columns; j++)
        d->settled[j] = is_given(d, j);
    for (bool must = false;;) {
        bool solved = false;
        for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++)
            if (rule->kind == SBI_RULE_SUM && !(must && solved))
                solved |= solve(rule, d, must, &fits);
        if (must && !solved)
            return fits;
        must = !solved;
    }
}

static bool enforce_order(const sbi_rule_t *rule, const sbi_draft_row_t *d) {
    const int64_t higher = rule->column, lower = rule->terms[0].column;
    if (holds(rule, d->row) || (is_given(d, higher) && is_given(d, lower)))
        return true;
    if (is_given(d, higher))
        d->row[lower] = d->row[higher];
    else
        d->row[higher] = d->row[lower];
    return false;
}

bool sbi_rules_restore(const sbi_rules_t *rules, int64_t columns, const sbi_draft_row_t *d) {
    bool fits = true;
    for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++)
        if (rule->kind <= SBI_RULE_DIFFERENCE)
            fits &= restore(rule, d);
    if (!d->snaps)
        return fits;
    fits &= solve_sums(rules, columns, d);
    for (const sbi_rule_t *rule = rules->list; rule != sbi_rules_end(rules); rule++)
        if (rule->kind == SBI_RULE_ORDER)
            fits &= enforce_order(rule, d);
    return fits;
}
