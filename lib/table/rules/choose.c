/* Gathers every family's candidates, and keeps the best that make no circle. */
#include "table/rules/candidates.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* Products cost the square of the partners. A wide table's columns try only their nearest. */
    PARTNERS_TIMES_COLUMNS = SBI_MOST_PARTNERS * SBI_MOST_PARTNERS,
    LEAST_PARTNERS = 8,
    LEAST_ROWS = 24,    /* independent ones, for any but a linear relation */
    MOST_SHARES = 1024, /* each has a term for every one before it */
};

typedef struct {
    sbi_candidate_t *candidate; /* or NULL */
    int64_t visit;
    bool is_listed;
} choice_t;

typedef struct {
    const sbi_search_t *search;
    sbi_candidate_t *candidates; /* those of each column, and then the unscored */
    int64_t unscored;
    choice_t *choices; /* by column */
    int64_t *stack;
    sbi_per_worker_t work, entries;
    sbi_tally_t tally;
} job_t;

static sbi_target_t target_for(const job_t *job, int worker, int64_t column) {
    const int64_t rows = job->search->rows;
    double *work = sbi_worker_block(&job->work, worker);
    return (sbi_target_t){job->search,
                          column,
                          false,
                          work,
                          work + rows,
                          work + 2 * rows,
                          work + 3 * rows,
                          sbi_worker_block(&job->entries, worker),
                          .best = job->candidates + column * SBI_CANDIDATES_EACH};
}

static void search_column(const job_t *job, int worker, int64_t column) {
    const sbi_search_t *s = job->search;
    if (s->summaries[column].spread == 0 || sbi_is_rewritten(s, column) ||
        (double)s->rows < LEAST_ROWS * s->copies)
        return;
    sbi_target_t t = target_for(job, worker, column);
    const int64_t count = sbi_min(sbi_clamp(PARTNERS_TIMES_COLUMNS / s->columns, LEAST_PARTNERS,
                                            SBI_MOST_PARTNERS) +
                                      1,
                                  s->columns),
                  first = sbi_clamp(column - count / 2, 0, s->columns - count);
    for (int64_t j = first; j < first + count; j++)
        if (j != column)
            t.partners[t.partner_count++] = j;
    sbi_offer_lookups(&t);
    if (column >= s->own_columns || !sbi_is_number(s, column))
        return;
    sbi_offer_sums(&t);
    sbi_offer_products(&t);
    sbi_offer_dates(&t);
}

static void score(const job_t *job, int worker, sbi_candidate_t *c) {
    sbi_target_t t = target_for(job, worker, c->rule.column);
    if (c->rule.kind == SBI_RULE_PRODUCT)
        sbi_fit_constant(&t, c);
    sbi_find_residuals(&t, c, c->rule.kind == SBI_RULE_LOOKUP ? 0 : t.search->rows);
    if (c->rule.kind != SBI_RULE_LOOKUP)
        sbi_score_candidate(&t, c);
    const sbi_rule_t rule = sbi_rule_of(c);
    if (c->is_declared)
        c->gain = INFINITY;
    else if (sbi_is_forbidden(t.search, &rule))
        c->gain = 0;
}

static sbdm_status_t run_task(void *argument, int64_t task, int worker) {
    job_t *job = argument;
    const int64_t columns = job->search->columns;
    if (task < columns)
        search_column(job, worker, task);
    else
        score(job, worker, job->candidates + columns * SBI_CANDIDATES_EACH + task - columns);
    return sbi_tally(job->search->context, &job->tally, 1, worker);
}

static int compare_gains(const void *a, const void *b) {
    const sbi_candidate_t *x = *(sbi_candidate_t *const *)a, *y = *(sbi_candidate_t *const *)b;
    return x->gain != y->gain ? (x->gain > y->gain ? -1 : 1) : (x > y) - (x < y);
}

/* Whether its column is among those that its terms follow from. A given one follows from none. */
static bool makes_a_circle(const job_t *job, sbi_candidate_t *c, int64_t visit) {
    const int64_t column = c->rule.column, own = job->search->own_columns;
    for (int64_t depth = 0; column < own && c;
         c = depth > 0 ? job->choices[job->stack[--depth]].candidate : NULL) {
        const sbi_rule_t rule = sbi_rule_of(c);
        for (const sbdm_term_t *t = rule.terms; t < rule.terms + rule.term_count; t++) {
            choice_t *next = &job->choices[t->column];
            if (t->column == column)
                return true;
            if (t->column < own && next->candidate && next->visit != visit)
                job->stack[depth++] = t->column;
            next->visit = visit;
        }
    }
    return false;
}

static sbdm_status_t choose(const job_t *job, int64_t count) {
    const sbi_search_t *s = job->search;
    sbi_candidate_t **order = sbi_scratch(s->context, count, sizeof(sbi_candidate_t *));
    if (!order)
        return SBDM_OUT_OF_MEMORY;
    int64_t paying = 0;
    for (int64_t k = 0; k < count; k++)
        if (job->candidates[k].gain > 0)
            order[paying++] = &job->candidates[k];
    qsort(order, (size_t)paying, sizeof(sbi_candidate_t *), compare_gains);
    for (int64_t k = 0; k < paying; k++) {
        sbi_candidate_t *c = order[k];
        choice_t *choice = &job->choices[c->rule.column];
        if (!sbi_is_rewritten(s, c->rule.column) && !choice->candidate &&
            !makes_a_circle(job, c, k + 1)) {
            choice->candidate = c;
        } else if (c->is_declared) {
            return SBI_REFUSE_AT(s->context, sbi_at("rules", -1, c->rule.column),
                                 "the declared rule for column %" PRId64
                                 " (counting from 0) makes a circle, or that column has another",
                                 c->rule.column);
        }
    }
    return SBDM_OK;
}

static bool is_share(const job_t *job, int64_t column) {
    const sbi_search_t *s = job->search;
    for (int64_t i = 0; column < s->own_columns && i < sbi_table_rows(s); i++)
        if (!isgreaterequal(sbi_joined_at(s->table, i, column), 0))
            return false;
    return column < s->own_columns;
}

/* Each share of a fixed whole is modelled as its part of what those before it left, so none can be
 * negative. They go first in the list, since any rule may read them. */
static sbdm_status_t break_stick(const job_t *job, sbi_rule_t rule) {
    const int64_t count = rule.term_count;
    bool shares = job->search->may_rewrite && rule.kind == SBI_RULE_SUM &&
                  rule.residual_count == 1 && count > 1 && count < MOST_SHARES;
    for (int64_t k = 0; shares && k < count; k++)
        shares = rule.terms[k].factor == -1 && is_share(job, rule.terms[k].column) &&
                 !job->choices[rule.terms[k].column].candidate &&
                 !sbi_is_rewritten(job->search, rule.terms[k].column);
    if (!shares || !is_share(job, rule.column) || !sbi_count_exceptions(job->search, &rule))
        return SBDM_OK;
    rule.kind = SBI_RULE_SHARE;
    rule.offset += rule.residuals[0];
    rule.residual_count = 0;
    for (rule.term_count = 0; rule.term_count < count; rule.term_count++) {
        rule.slot = rule.column = rule.terms[rule.term_count].column;
        SBI_TRY(sbi_add_rule(job->search, rule));
    }
    return SBDM_OK;
}

/* Only where the column spans many hundreds, and each ending that it has is common, so that the
 * others are not just unseen. */
static void bar_endings(const sbi_search_t *s, sbi_rule_t *rule) {
    const sbi_summary_t *own = &s->summaries[rule->column];
    if (own->is_date || own->spread * rule->scale < SBI_ENDINGS)
        return;
    double counts[SBI_ENDINGS] = {0};
    for (int64_t i = 0; i < s->rows; i++)
        if (isfinite(own->values[i] * rule->scale))
            counts[sbi_ending_of(own->values[i], rule->scale)] += 1 / s->copies;
    for (int k = 0; k < SBI_ENDINGS; k++)
        if (counts[k] > 0 && counts[k] < SBI_LEAST_GROUPS)
            return;
    for (int k = 0; k < SBI_ENDINGS; k++)
        rule->barred[k / 64] |= (uint64_t)(counts[k] == 0) << k % 64;
}

/* Completes a rule from all the rows. One of two keys keeps the column's slot, for pairs that are
 * new. */
static sbdm_status_t list_rule(const sbi_search_t *s, sbi_rule_t rule) {
    const sbi_summary_t *own = &s->summaries[rule.column];
    rule.usual = sbi_lattice_snap(&own->lattice, rint, own->mean);
    if (rule.kind == SBI_RULE_LOOKUP) {
        sbi_mark_t mark = sbi_scratch_begin(s->context);
        SBI_TRY(sbi_scratch_end(s->context, mark, sbi_fill_lookup(s, &rule)));
        if (rule.lookup_count == 0)
            return SBDM_OK;
        rule.usual = rule.lookups->value;
    }
    const bool is_enforced = !sbi_may_rewrite(s, rule.column);
    if (rule.residual_count == 0 && (is_enforced || rule.kind == SBI_RULE_LOOKUP))
        rule.residuals[rule.residual_count++] = 0;
    const bool takes_all =
        sbi_count_exceptions(s, &rule) && (rule.kind != SBI_RULE_LOOKUP || rule.term_count == 1);
    rule.strict = rule.exceptions == 0;
    bar_endings(s, &rule);
    rule.slot = is_enforced ? SBI_ENFORCED : takes_all ? rule.column : (*s->slots)++;
    return sbi_add_rule(s, rule);
}

static bool is_ready(const job_t *job, const choice_t *choice) {
    const sbi_rule_t rule = sbi_rule_of(choice->candidate);
    for (const sbdm_term_t *t = rule.terms; t < rule.terms + rule.term_count; t++)
        if (t->column < job->search->own_columns && job->choices[t->column].candidate &&
            !job->choices[t->column].is_listed)
            return false;
    return !choice->is_listed;
}

static sbdm_status_t list_in_order(const job_t *job) {
    const sbi_search_t *s = job->search;
    const choice_t *end = job->choices + s->columns;
    for (const choice_t *choice = job->choices; choice < end; choice++)
        if (choice->candidate)
            SBI_TRY(break_stick(job, sbi_rule_of(choice->candidate)));
    for (bool listed = true; listed;) {
        listed = false;
        for (choice_t *choice = job->choices; choice < end; choice++) {
            if (!choice->candidate || !is_ready(job, choice))
                continue;
            SBI_TRY(list_rule(s, sbi_rule_of(choice->candidate)));
            choice->is_listed = listed = true;
            SBI_TRY(sbi_progress(s->context, SBDM_STAGE_TABLE, s->rules->count,
                                 (double)(choice - job->choices) / (double)s->columns, 0));
        }
    }
    return SBDM_OK;
}

static sbdm_status_t add_declared(job_t *job, sbi_candidate_t *candidates) {
    static const sbi_rule_kind_t kinds[] = {SBI_RULE_SUM, SBI_RULE_PRODUCT, SBI_RULE_LOOKUP};
    const sbi_search_t *s = job->search;
    for (int64_t k = 0; k < s->declared_count; k++) {
        const sbdm_rule_t *d = &s->declared[k];
        if (d->forbidden || d->kind == SBDM_RULE_ORDER)
            continue;
        candidates[job->unscored++] = (sbi_candidate_t){
            {kinds[d->kind], d->column, d->term_count, .terms = (sbdm_term_t *)d->terms},
            .is_declared = true};
        if (s->summaries[d->column].spread == 0)
            return SBI_REFUSE_AT(s->context, sbi_at("rules", -1, d->column),
                                 "a rule is declared for column %" PRId64
                                 " (counting from 0), which does not vary",
                                 d->column);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_choose_rules(const sbi_search_t *s) {
    sbdm_context_t *context = s->context;
    const int64_t own = s->columns * SBI_CANDIDATES_EACH;
    job_t job = {
        s, sbi_scratch(context, own + 2 * s->columns + s->declared_count, sizeof *job.candidates),
        .choices = sbi_scratch(context, s->columns, sizeof *job.choices),
        .stack = sbi_scratch(context, s->columns, sizeof *job.stack),
        .tally.stage = SBDM_STAGE_TABLE};
    if (!job.candidates || !job.choices || !job.stack)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_list_linear(s, job.candidates + own, &job.unscored));
    SBI_TRY(add_declared(&job, job.candidates + own));
    SBI_TRY(sbi_per_worker(context, context->threads, 3 * s->rows + s->columns, sizeof(double),
                           &job.work));
    SBI_TRY(sbi_per_worker(context, context->threads, s->rows, sizeof(sbi_entry_t), &job.entries));
    job.tally.total = s->columns + job.unscored;
    SBI_TRY(sbi_parallel(context, true, job.tally.total, run_task, &job));
    SBI_TRY(choose(&job, own + job.unscored));
    return list_in_order(&job);
}
