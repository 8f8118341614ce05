/* A constant times one column, or times a product or a ratio of two. */
#include "table/rules/candidates.h"

#include "core/matrix.h"

enum {
    GLANCE = 32,        /* rows, in half of which the ratio must be the last one's */
    LEAST_DISTINCT = 8, /* with fewer, a column often is the same as in the last row */
};

/* Of a column on no lattice. */
static const double RELATIVE_ERROR = 1e-6;

/* Of a second term. The last is that of a body mass index, or of an inverse square. */
static const double POWERS[] = {1, -1, -2};

/* The terms' product in a row, or 0 where it or the column says nothing of the constant. */
static double product_in(const sbi_target_t *t, const sbi_rule_t *rule, int64_t i) {
    const double own = t->search->summaries[t->column].values[i];
    for (int64_t k = 0; k < rule->term_count; k++)
        t->row[rule->terms[k].column] = t->search->summaries[rule->terms[k].column].values[i];
    const double product = sbi_rule_prediction(rule, t->row);
    return isnormal(product) && isnormal(own) ? product : 0;
}

static bool is_promising(const sbi_target_t *t, const sbi_rule_t *rule) {
    const sbi_summary_t *own = &t->search->summaries[t->column];
    const double spacing = sbi_lattice_spacing(&own->lattice);
    double last = 0, last_error = 0;
    int seen = 0, agreed = 0;
    for (int64_t i = 0; i < t->search->rows && seen < GLANCE && 2 * agreed + GLANCE / 4 > seen;
         i++) {
        const double product = product_in(t, rule, i);
        if (product == 0)
            continue;
        const double ratio = own->values[i] / product,
                     error = (spacing / 2 + RELATIVE_ERROR * fabs(own->values[i])) / fabs(product);
        agreed += fabs(ratio - last) <= error + last_error;
        seen++;
        last = ratio;
        last_error = error;
    }
    return 2 * agreed >= GLANCE;
}

/* The median ratio, and then least squares on the rows that are near it. */
void sbi_fit_constant(sbi_target_t *t, sbi_candidate_t *c) {
    const sbi_summary_t *own = &t->search->summaries[t->column];
    c->rule.offset = 1;
    const sbi_rule_t rule = sbi_rule_of(c);
    int64_t count = 0;
    for (int64_t i = 0; i < t->search->rows; i++) {
        t->residuals[i] = product_in(t, &rule, i);
        if (t->residuals[i] != 0)
            t->work[count++] = own->values[i] / t->residuals[i];
    }
    if (count == 0)
        return;
    sbi_sort(count, t->work);
    const double median = t->work[count / 2], spacing = sbi_lattice_spacing(&own->lattice);
    double excess = 0, squares = DBL_MIN;
    for (int64_t i = 0; i < t->search->rows; i++) {
        const double size = t->residuals[i] * median / own->size,
                     miss = own->values[i] - median * t->residuals[i];
        if (size != 0 && fabs(miss) <= 2 * spacing + RELATIVE_ERROR * fabs(own->values[i])) {
            excess += size * miss / own->size;
            squares += size * size;
        }
    }
    c->rule.offset = median * (1 + excess / squares);
    const double error = fmax(spacing / own->size / sqrt(fmax(squares, 1)),
                              own->narrow ? FLT_EPSILON : SBI_RULE_ROUNDING);
    sbi_round_off(&c->rule.offset, error * fabs(median));
}

static void offer_if_promising(sbi_target_t *t, sbi_candidate_t *c) {
    const sbi_rule_t rule = sbi_rule_of(c);
    if (!is_promising(t, &rule))
        return;
    sbi_candidate_t fitted = *c;
    sbi_fit_constant(t, &fitted);
    sbi_offer(t, fitted);
}

static bool is_factor(const sbi_search_t *s, int64_t column) {
    return sbi_is_number(s, column) && !s->summaries[column].is_date;
}

void sbi_offer_products(sbi_target_t *t) {
    const sbi_search_t *s = t->search;
    if (!is_factor(s, t->column) || s->summaries[t->column].distinct < LEAST_DISTINCT)
        return;
    for (int64_t a = 0; a < t->partner_count; a++) {
        if (!is_factor(s, t->partners[a]))
            continue;
        sbi_candidate_t c = {{SBI_RULE_PRODUCT, t->column, 1, .offset = 1},
                             .terms = {{t->partners[a], .factor = 1}}};
        offer_if_promising(t, &c);
        c.rule.term_count = 2;
        for (int64_t b = 0; b < t->partner_count; b++) {
            for (size_t k = b < a;
                 b != a && is_factor(s, t->partners[b]) && k < sizeof POWERS / sizeof *POWERS;
                 k++) {
                c.terms[1] = (sbdm_term_t){t->partners[b], .factor = POWERS[k]};
                offer_if_promising(t, &c);
            }
        }
    }
}
