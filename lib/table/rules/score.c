#include "table/rules/candidates.h"

enum {
    NEIGHBOURS = 8, /* on each side of a value, that give the density there */
    LEAST_TIES = 3, /* that show a point mass */
    MOST_DIGITS = 6,
};

/* Of its spread, for a column on no lattice. */
static const double FINEST = 1e-6;

/* In nats: a network narrows a column about tenfold without help. A rule must save more, by this
 * much a row. */
static const double LEARNABLE = 2.3, LEAST_SURPLUS = 0.02;

/* Or it must fix the column in this share of the rows, and save this share of its cost. */
static const double NEARLY_ALWAYS = 0.95, MOST_OF_THE_COST = 0.8;

/* A rule holds in most rows. */
static const double MOST_EXCEPTIONS = 0.5;

/* A few residuals are a rule, as fees are, if they cover this share of the rows. */
static const double LEAST_COVER = 0.9;

/* In nats a row, for each term or residual, and each fitted number. Of two ways to say one thing,
 * the plainer wins. */
static const double TERM_COST = 0.01, PARAMETER_COST = 0.2;

bool sbi_round_off(double *value, double tolerance) {
    if (fabs(*value) <= tolerance) {
        *value = 0;
        return true;
    }
    const double exponent = floor(log10(fabs(*value)));
    for (int digits = 0; digits < MOST_DIGITS && fabs(exponent) < DBL_DIG; digits++) {
        const double power = pow(10, fabs(digits - exponent));
        const double rounded =
            digits > exponent ? rint(*value * power) / power : rint(*value / power) * power;
        if (fabs(rounded - *value) <= tolerance) {
            *value = rounded;
            return true;
        }
    }
    return false;
}

double sbi_resolution(const sbi_summary_t *s) {
    return fmax(sbi_lattice_spacing(&s->lattice), FINEST * s->spread);
}

/* The finite values, sorted. An entry's `weight` holds its row. */
static sbi_sample_t sort_present(const sbi_target_t *t, const double *values) {
    const sbi_search_t *s = t->search;
    sbi_sample_t sample = {t->entries, 0};
    for (int64_t i = 0; i < s->rows; i++)
        if (isfinite(values[i]))
            sample.entries[sample.count++] =
                (sbi_entry_t){values[i], (double)i,
                              sbi_group_of(s, sbi_scattered_row(i, s->rows, sbi_table_rows(s)))};
    sbi_sort_sample(sample);
    return sample;
}

/* The surprise of a run's value given all other rows: by its ties, or by the density around it. A
 * step of 0 is for codes. */
static double cost_of(sbi_sample_t sample, int64_t first, int64_t ties, double step) {
    const int64_t low = sbi_max(first - NEIGHBOURS, 0),
                  high = sbi_min(first + ties + NEIGHBOURS, sample.count) - 1;
    const double width = sample.entries[high].value - sample.entries[low].value + step,
                 smooth = step > 0 ? fmax((double)(high - low) * step / width, DBL_MIN) : 1;
    return log((double)sample.count) -
           log(fmax(ties >= LEAST_TIES ? (double)(ties - 1) : 0, smooth));
}

static void find_own_costs(sbi_target_t *t) {
    const sbi_summary_t *own = &t->search->summaries[t->column];
    const sbi_sample_t sample = sort_present(t, own->values);
    for (int64_t first = 0, ties; first < sample.count; first += ties) {
        ties = sbi_run_at(sample, first).count;
        const double cost =
            cost_of(sample, first, ties, own->is_category ? 0 : sbi_resolution(own));
        for (int64_t i = first; i < first + ties; i++)
            t->costs[(int64_t)sample.entries[i].weight] =
                cost - (ties < LEAST_TIES ? own->rhythm.saving : 0);
    }
    t->has_costs = true;
}

/* A prediction is rounded to its column's decimals. Without those, it has the members' precision.
 */
static void set_precision(const sbi_search_t *s, sbi_rule_t *rule, const sbdm_term_t *terms) {
    const double scale = s->summaries[rule->column].scale;
    bool narrow = s->summaries[rule->column].narrow;
    for (int64_t k = 0; k < rule->term_count; k++)
        narrow |= s->summaries[terms[k].column].narrow;
    rule->scale = rule->kind == SBI_RULE_LOOKUP ? 0 : scale;
    rule->rounding = fmax(rule->rounding, narrow ? 8 * FLT_EPSILON : SBI_RULE_ROUNDING);
    if (scale > 0 && !narrow)
        rule->slack = rule->rounding = 0;
}

void sbi_find_residuals(sbi_target_t *t, sbi_candidate_t *c, int64_t rows) {
    c->rule.column = t->column;
    set_precision(t->search, &c->rule, sbi_rule_of(c).terms);
    const sbi_rule_t rule = sbi_rule_of(c);
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t k = -1; k < rule.term_count; k++)
            t->row[sbi_member(&rule, k)] = t->search->summaries[sbi_member(&rule, k)].values[i];
        t->residuals[i] = sbi_rule_residual(&rule, t->row);
    }
}

/* Sums over rows. */
typedef struct {
    double rows;
    double gain;
    double surplus; /* of each row's gain, over what is learnable */
} account_t;

static void credit(const sbi_target_t *t, sbi_sample_t sample, int64_t first, int64_t ties,
                   double cost, account_t *a) {
    for (int64_t i = first; i < first + ties; i++) {
        const double own = t->costs[(int64_t)sample.entries[i].weight];
        a->rows++;
        a->gain += own - cost;
        a->surplus += fmax(0, own - cost - LEARNABLE);
    }
}

/* Lists the most common residuals that enough people have, or only 0. The other rows pay for saying
 * that they are exceptions. */
static account_t take_common(const sbi_target_t *t, sbi_sample_t sample, bool only_zero,
                             sbi_candidate_t *c) {
    int64_t firsts[SBI_MAX_RESIDUALS + 1], sizes[SBI_MAX_RESIDUALS + 1], count = 0;
    for (int64_t first = 0; first < sample.count;) {
        const sbi_run_t run = sbi_run_at(sample, first);
        if (sample.entries[first].value == 0 ||
            (!only_zero && run.groups >= sbi_max(t->search->least_people, SBI_LEAST_GROUPS))) {
            int64_t place = count;
            for (; place > 0 && sizes[place - 1] < run.count; place--) {
                firsts[place] = firsts[place - 1];
                sizes[place] = sizes[place - 1];
            }
            firsts[place] = first;
            sizes[place] = run.count;
            count = sbi_min(count + 1, SBI_MAX_RESIDUALS);
        }
        first += run.count;
    }
    account_t a = {0};
    const double rows = (double)sample.count;
    for (int64_t k = 0; k < count; k++) {
        c->residuals[k] = sample.entries[firsts[k]].value;
        credit(t, sample, firsts[k], sizes[k], log(rows / (double)sizes[k]), &a);
    }
    c->rule.residual_count = count;
    c->rule.exceptions = 1 - a.rows / rows;
    a.gain += a.rows < rows ? (rows - a.rows) * log(c->rule.exceptions) : 0;
    return a;
}

static account_t take_any(const sbi_target_t *t, sbi_sample_t sample) {
    account_t a = {0};
    const double step = sbi_resolution(&t->search->summaries[t->column]);
    for (int64_t first = 0, ties; first < sample.count; first += ties) {
        ties = sbi_run_at(sample, first).count;
        credit(t, sample, first, ties, cost_of(sample, first, ties, step), &a);
    }
    a.surplus = a.gain - LEARNABLE * a.rows;
    return a;
}

static double own_cost(const sbi_target_t *t, sbi_sample_t sample) {
    double cost = 0;
    for (int64_t i = 0; i < sample.count; i++)
        cost += t->costs[(int64_t)sample.entries[i].weight];
    return cost;
}

static bool is_evident(const sbi_search_t *s, double nats) {
    return nats >= SBI_RULE_EVIDENCE * s->copies;
}

static bool beats_a_network(const sbi_search_t *s, account_t a, double rows) {
    return a.surplus >= LEAST_SURPLUS * rows && is_evident(s, a.surplus);
}

/* A smooth residual is the network's business, unless it is a duration or has one sign. */
static bool may_take_any(const sbi_target_t *t, const sbi_candidate_t *c, sbi_sample_t sample) {
    const int64_t few = (int64_t)(SBI_MOST_MISTAKES * (double)sample.count);
    return t->search->may_rewrite && c->rule.kind != SBI_RULE_LOOKUP &&
           (c->is_linear || c->is_declared || t->search->summaries[t->column].is_date ||
            sample.entries[few].value >= 0 || sample.entries[sample.count - 1 - few].value <= 0);
}

/* On no lattice, all the members of a sum cost alike. The widest then follows from the others, as a
 * total does. */
static double cost_of_rule(const sbi_search_t *s, const sbi_rule_t *rule) {
    const double own = s->summaries[rule->column].spread;
    double cost = rule->kind == SBI_RULE_PRODUCT && rule->offset != 1 ? PARAMETER_COST : 0,
           widest = own;
    for (int64_t k = 0; k < sbi_min(rule->term_count, SBI_SHORT_TERMS); k++) {
        const sbdm_term_t *term = &rule->terms[k];
        /* A network follows a smooth trend by itself, so each further term must do better. */
        cost += k > 0 && rule->residual_count == 0 ? LEARNABLE : 0;
        cost += TERM_COST + (term->factor == rint(term->factor) ? 0 : PARAMETER_COST);
        if (rule->kind == SBI_RULE_SUM && rule->scale == 0)
            widest = fmax(widest, fabs(term->factor) * s->summaries[term->column].spread);
    }
    return cost + TERM_COST * (double)rule->residual_count + fmin(log(widest / own), 1);
}

/* Large terms that cancel would hide the whole of a small column in their rounding. */
static bool is_lost_in_rounding(const sbi_search_t *s, const sbi_rule_t *rule) {
    double size = 0;
    for (const sbdm_term_t *t = rule->terms; t < rule->terms + rule->term_count; t++)
        size += rule->kind == SBI_RULE_SUM && !t->part
                    ? fabs(t->factor) * s->summaries[t->column].size
                    : 0;
    return rule->rounding * size > exp(-LEARNABLE) * s->summaries[rule->column].spread;
}

/* Those that have all its cells. It may still not predict some, as with a division by 0. */
static double complete_rows(const sbi_search_t *s, const sbi_rule_t *rule) {
    double count = 0;
    for (int64_t i = 0; i < s->rows; i++) {
        bool is_complete = true;
        for (int64_t k = -1; k < rule->term_count; k++)
            is_complete &= !isnan(s->summaries[sbi_member(rule, k)].values[i]);
        count += is_complete;
    }
    return count;
}

void sbi_score_candidate(sbi_target_t *t, sbi_candidate_t *c) {
    const sbi_search_t *s = t->search;
    if (!t->has_costs)
        find_own_costs(t);
    const sbi_sample_t sample = sort_present(t, t->residuals);
    const double rows = (double)sample.count;
    c->gain = 0;
    sbi_rule_t rule = sbi_rule_of(c);
    if (sample.count == 0 || is_lost_in_rounding(s, &rule))
        return;
    account_t a = take_common(t, sample, c->rule.kind == SBI_RULE_LOOKUP || c->rule.scale == 0, c);
    bool pays =
        c->rule.exceptions <= 1 - LEAST_COVER && (c->is_declared || beats_a_network(s, a, rows));
    if (!pays) {
        a = take_common(t, sample, true, c);
        pays = c->rule.exceptions <= 1 - NEARLY_ALWAYS &&
               a.gain >= MOST_OF_THE_COST * own_cost(t, sample) && is_evident(s, a.gain);
    }
    const account_t any =
        !pays && may_take_any(t, c, sample) ? take_any(t, sample) : (account_t){0};
    if (any.rows > 0 && (c->is_declared || (beats_a_network(s, any, rows) && any.gain > a.gain))) {
        a = any;
        c->rule.residual_count = 0;
        c->rule.exceptions = 0;
    } else if (!pays && (c->rule.exceptions > MOST_EXCEPTIONS || !beats_a_network(s, a, rows))) {
        return;
    }
    rule = sbi_rule_of(c);
    if (sbi_may_rewrite(s, t->column) || rule.exceptions <= SBI_MOST_MISTAKES || c->is_declared)
        c->gain = fmax(a.gain / complete_rows(s, &rule) - cost_of_rule(s, &rule), DBL_MIN);
}

void sbi_offer(sbi_target_t *t, sbi_candidate_t c) {
    sbi_find_residuals(t, &c, c.rule.kind == SBI_RULE_LOOKUP ? 0 : t->search->rows);
    sbi_score_candidate(t, &c);
    const sbi_rule_t rule = sbi_rule_of(&c);
    sbi_candidate_t *worst = t->best;
    for (int k = 1; k < SBI_CANDIDATES_EACH; k++)
        worst = t->best[k].gain < worst->gain ? &t->best[k] : worst;
    if (c.gain > worst->gain && !sbi_is_forbidden(t->search, &rule))
        *worst = c;
}
