/* Takes a row through the rules. */
#include "table/rules/rules.h"

#include "table/calendar.h"

void sbi_rules_register(sbi_rules_t *rules, int64_t index) {
    const sbi_rule_t *rule = &rules->list[index];
    if (rule->slot != SBI_ENFORCED && rules->rewriting[rule->column] < 0)
        rules->rewriting[rule->column] = index;
    for (int64_t k = 0; rule->kind == SBI_RULE_ONE_HOT && k < rule->term_count; k++)
        rules->rewriting[rule->terms[k].column] = index;
}

/* A key that came as a float32 finds its float64. */
static int compare_key(double key, double listed) {
    return sbi_same_to_rounding(listed, key) ? 0 : key < listed ? -1 : 1;
}

static double look_up(const sbi_rule_t *rule, const double *row) {
    const double first = row[rule->terms[0].column],
                 second = rule->term_count > 1 ? row[rule->terms[1].column] : 0;
    for (int64_t low = 0, high = isnan(first) || isnan(second) ? 0 : rule->lookup_count;
         low < high;) {
        const int64_t middle = (low + high) / 2;
        const sbi_lookup_t *entry = &rule->lookups[middle];
        const int by_first = compare_key(first, entry->keys[0]),
                  side = by_first ? by_first : compare_key(second, entry->keys[1]);
        if (side == 0)
            return entry->value;
        low = side > 0 ? middle + 1 : low;
        high = side < 0 ? middle : high;
    }
    return NAN;
}

static double multiply(const sbi_rule_t *rule, const double *row) {
    double product = rule->offset;
    for (const sbdm_term_t *t = rule->terms; t < rule->terms + rule->term_count; t++) {
        const double value = row[t->column];
        if (isnan(value) || (value == 0 && t->factor < 0))
            return NAN;
        product = t->factor == 1 ? product * value : product / pow(value, -t->factor);
    }
    return product;
}

static double summand(const sbdm_term_t *t, const double *row) {
    return t->factor * (t->part ? sbi_date_part(t->part, row[t->column]) : row[t->column]);
}

static double add_up(const sbi_rule_t *rule, const double *row) {
    double sum = rule->offset;
    for (const sbdm_term_t *t = rule->terms; t < rule->terms + rule->term_count; t++)
        sum += summand(t, row);
    return sum;
}

static double to_scale(const sbi_rule_t *rule, double value) {
    return rule->scale > 0 ? rint(value * rule->scale) / rule->scale + 0.0 : value;
}

double sbi_rule_prediction(const sbi_rule_t *rule, const double *row) {
    return rule->kind == SBI_RULE_LOOKUP
               ? look_up(rule, row)
               : to_scale(rule,
                          rule->kind == SBI_RULE_PRODUCT ? multiply(rule, row) : add_up(rule, row));
}

static double size_of_terms(const sbi_rule_t *rule, const double *row) {
    if (rule->kind == SBI_RULE_PRODUCT || rule->kind == SBI_RULE_LOOKUP)
        return fabs(sbi_rule_prediction(rule, row));
    double size = fabs(rule->offset);
    for (int64_t k = 0; k < rule->term_count; k++)
        size += fabs(summand(&rule->terms[k], row));
    return size;
}

double sbi_rule_clean(const sbi_rule_t *rule, const double *row, double difference) {
    if (!isfinite(difference))
        return difference;
    const double size = rule->rounding > 0 ? size_of_terms(rule, row) + fabs(difference) : 0;
    return islessequal(fabs(difference), rule->slack + rule->rounding * size)
               ? 0
               : to_scale(rule, difference);
}

double sbi_rule_residual(const sbi_rule_t *rule, const double *row) {
    return sbi_rule_clean(rule, row, row[rule->column] - sbi_rule_prediction(rule, row));
}

bool sbi_rule_takes(const sbi_rule_t *rule, double residual) {
    for (int64_t k = 0; k < rule->residual_count; k++)
        if (residual == rule->residuals[k])
            return true;
    return rule->kind == SBI_RULE_ORDER ? residual >= 0 : rule->residual_count == 0;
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

static double replace(const sbi_rule_t *rule, const double *row, int64_t column) {
    if (rule->kind == SBI_RULE_ONE_HOT)
        return column == rule->column ? hot_term(rule, row) : 0;
    const double residual = sbi_rule_residual(rule, row);
    if (rule->kind != SBI_RULE_SHARE || isnan(residual))
        return residual;
    const double whole = sbi_rule_clean(rule, row, sbi_rule_prediction(rule, row));
    return whole <= 0 ? 0 : residual >= 0 ? 1 : row[column] / whole;
}

void sbi_rewrite_column(const sbi_rules_t *rules, int64_t column, const double *row,
                        double *slots) {
    const sbi_rule_t *rule = sbi_rewrite_of(rules, column);
    if (!rule || rule->slot == rule->column) {
        slots[column] = rule ? replace(rule, row, column) : row[column];
        return;
    }
    const double residual = sbi_rule_residual(rule, row);
    const bool is_taken = !isnan(residual) && sbi_rule_takes(rule, residual);
    slots[rule->slot] = is_taken ? residual : NAN;
    slots[column] = is_taken ? NAN : row[column];
}

sbi_fitness_t sbi_rules_judge(const sbi_rules_t *rules, const double *row, int64_t *column) {
    sbi_fitness_t worst = SBI_USUAL;
    for (const sbi_rule_t *rule = rules->list;
         rule != sbi_rules_end(rules) && worst != SBI_IMPOSSIBLE; rule++) {
        const bool is_new_gap =
            rule->slot > rule->column && !rule->gaps && isnan(row[rule->column]);
        const bool is_judged =
            rule->slot == SBI_ENFORCED || (rule->slot > rule->column && rule->strict);
        if (!is_new_gap && (!is_judged || sbi_rule_holds(rule, row)))
            continue;
        worst = is_new_gap || rule->strict ? SBI_IMPOSSIBLE : SBI_UNUSUAL;
        *column = rule->column;
    }
    return worst;
}
