/* Numbers that follow from dates: a part of one, or the time between two, as an age is. */
#include "table/rules/candidates.h"

enum {
    GLANCE = 32 /* rows, in half of which the residual must be the last one's */
};

/* Rounding after this offset counts whole units. It falls short of a half, so that an exact one
 * counts. */
static const double ROUND_DOWN = -0.5 + 1e-6;

static void offer_if_promising(sbi_target_t *t, sbi_candidate_t c) {
    const int64_t rows = sbi_min(GLANCE, t->search->rows);
    sbi_find_residuals(t, &c, rows);
    int64_t agreed = 0, known = 0;
    for (int64_t i = 1; i < rows; i++) {
        agreed += t->residuals[i] == t->residuals[i - 1];
        known += !isnan(t->residuals[i] + t->residuals[i - 1]);
    }
    if (2 * agreed > known)
        sbi_offer(t, c);
}

static void offer_periods(sbi_target_t *t, int64_t later, int64_t earlier) {
    sbi_candidate_t c = {
        {SBI_RULE_SUM, .term_count = 2},
        .terms = {{later, 1, SBDM_PART_YEAR, 0}, {earlier, -1, SBDM_PART_YEAR, 0}}};
    offer_if_promising(t, c);
    for (int k = 0; k < 2 * SBI_TIME_UNIT_COUNT; k++) {
        c.terms[0] = (sbdm_term_t){later, .factor = 1 / sbi_time_units[k / 2].seconds};
        c.terms[1] = (sbdm_term_t){earlier, .factor = -1 / sbi_time_units[k / 2].seconds};
        c.rule.offset = k % 2 ? ROUND_DOWN : 0;
        offer_if_promising(t, c);
    }
}

void sbi_offer_dates(sbi_target_t *t) {
    const sbi_summary_t *summaries = t->search->summaries;
    for (int64_t a = 0; !summaries[t->column].is_date && a < t->partner_count; a++) {
        const int64_t date = t->partners[a];
        for (sbdm_part_t part = SBDM_PART_YEAR; summaries[date].is_date && part <= SBDM_PART_MINUTE;
             part++)
            offer_if_promising(t, (sbi_candidate_t){{SBI_RULE_SUM, .term_count = 1},
                                                    .terms = {{date, 1, part, 0}}});
        for (int64_t b = 0; summaries[date].is_date && b < t->partner_count; b++)
            if (b != a && summaries[t->partners[b]].is_date)
                offer_periods(t, date, t->partners[b]);
    }
}
