/* A value that goes with one key or two, as a country does with a city, or a price with a product.
 */
#include "table/rules/candidates.h"

#include "random/noise.h"

#include <stdlib.h>

enum {
    MOST_PAIRED_KEYS = 8
};

/* Of the rows that repeat a key, those that must have its value for the look-up to be worth
 * scoring. */
static const double PROMISING = 0.5;

/* Gives each row the place of its key among `rows`, or −1. A pair's is found by open addressing. */
static void place_keys(const sbi_target_t *t, const sbi_candidate_t *c, int32_t *places) {
    const int64_t rows = t->search->rows;
    const int32_t *first = t->search->summaries[c->terms[0].column].keys;
    memcpy(places, first, (size_t)rows * sizeof *places);
    if (c->rule.term_count == 1)
        return;
    const int32_t *second = t->search->summaries[c->terms[1].column].keys;
    for (int64_t i = 0; i < rows; i++)
        t->entries[i].group = -1;
    for (int64_t i = 0; i < rows; i++) {
        const int64_t pair = first[i] * rows + second[i];
        int64_t at = first[i] < 0 || second[i] < 0
                         ? -1
                         : (int64_t)(sbi_mix((uint64_t)pair) % (uint64_t)rows);
        while (at >= 0 && t->entries[at].group >= 0 && t->entries[at].group != pair)
            at = (at + 1) % rows;
        if (at >= 0)
            t->entries[at].group = pair;
        places[i] = (int32_t)at;
    }
}

/* Each key's value is found by the majority vote of Boyer and Moore. The first row that has it is
 * not counted, since it is not predicted, nor is a key too rare to be kept. Gives the share of the
 * others that it fits. */
static double offer_keys(sbi_target_t *t, sbi_candidate_t c) {
    const sbi_summary_t *own = &t->search->summaries[t->column];
    const int64_t rows = t->search->rows;
    int32_t *places = (int32_t *)t->work;
    place_keys(t, &c, places);
    sbi_entry_t *votes = memset(t->entries, 0, (size_t)rows * sizeof *votes);
    for (int64_t i = 0; i < rows; i++) {
        if (places[i] < 0 || isnan(own->values[i]))
            continue;
        sbi_entry_t *vote = &votes[places[i]];
        vote->value = vote->weight == 0 ? own->values[i] : vote->value;
        vote->weight += vote->value == own->values[i] ? 1 : -1;
    }
    for (int64_t i = 0; i < rows; i++)
        votes[i].weight = 0;
    for (int64_t i = 0; i < rows; i++)
        if (places[i] >= 0 && !isnan(own->values[i]))
            votes[places[i]].weight += (double)sbi_table_rows(t->search) / (double)rows;
    double fitted = 0, predicted = 0;
    for (int64_t i = 0; i < rows; i++) {
        t->residuals[i] = NAN;
        if (places[i] < 0 || isnan(own->values[i]) ||
            votes[places[i]].weight < (double)t->search->least_people)
            continue;
        const bool fits = votes[places[i]].value == own->values[i];
        if (fits && votes[places[i]].group++ == 0)
            continue;
        t->residuals[i] = !fits;
        fitted += fits;
        predicted++;
    }
    const double peak = 1 - (double)own->off_peak / (double)own->present;
    if (2 * predicted < (double)own->present ||
        fitted < (peak + PROMISING * (1 - peak)) * predicted)
        return 0;
    sbi_offer(t, c);
    return fitted / predicted;
}

void sbi_offer_lookups(sbi_target_t *t) {
    const sbi_search_t *s = t->search;
    int64_t categories[MOST_PAIRED_KEYS], count = 0;
    double best = 0;
    for (int64_t k = 0; k < t->partner_count; k++) {
        const int64_t key = t->partners[k];
        if (!s->summaries[key].keys || (key >= s->own_columns && t->column >= s->own_columns))
            continue;
        best = fmax(best, offer_keys(t, (sbi_candidate_t){{SBI_RULE_LOOKUP, .term_count = 1},
                                                          .terms = {{key, .factor = 1}}}));
        if (s->summaries[key].is_category && count < MOST_PAIRED_KEYS)
            categories[count++] = key;
    }
    for (int64_t a = 0; best < 1 - SBI_MOST_MISTAKES && a < count; a++)
        for (int64_t b = a + 1; b < count; b++)
            offer_keys(t, (sbi_candidate_t){{SBI_RULE_LOOKUP, .term_count = 2},
                                            .terms = {{categories[a], .factor = 1},
                                                      {categories[b], .factor = 1}}});
}

typedef struct {
    double cells[SBI_MAX_KEYS + 1];
    int64_t group;
} record_t;

static int compare_cells(const record_t *a, const record_t *b, int count) {
    for (int k = 0; k < count; k++)
        if (a->cells[k] != b->cells[k])
            return a->cells[k] < b->cells[k] ? -1 : 1;
    return 0;
}

static int compare_records(const void *a, const void *b) {
    const record_t *x = a, *y = b;
    const int by_cells = compare_cells(x, y, SBI_MAX_KEYS + 1);
    return by_cells ? by_cells : (x->group > y->group) - (x->group < y->group);
}

/* Moves each key's most common value to the front, if enough people have it. Gives their number. */
static int64_t keep_common(record_t *records, int64_t count, int64_t least_people) {
    int64_t kept = 0, most = 0;
    for (int64_t first = 0, end; first < count; first = end) {
        int64_t people = 1;
        for (end = first + 1;
             end < count && compare_cells(records + first, records + end, SBI_MAX_KEYS + 1) == 0;
             end++)
            people += records[end].group != records[end - 1].group;
        const bool is_listed =
            kept > 0 && compare_cells(records + kept - 1, records + first, SBI_MAX_KEYS) == 0;
        if (people < least_people || (is_listed && people <= most))
            continue;
        kept += !is_listed;
        records[kept - 1] = records[first];
        most = people;
    }
    return kept;
}

sbdm_status_t sbi_fill_lookup(const sbi_search_t *s, sbi_rule_t *rule) {
    record_t *records = sbi_scratch(s->context, sbi_table_rows(s), sizeof *records);
    if (!records)
        return SBDM_OUT_OF_MEMORY;
    int64_t count = 0;
    for (int64_t i = 0; i < sbi_table_rows(s); i++) {
        const double *row = sbi_read_members(s->table, rule, i, s->row);
        const double *cells = records[count].cells;
        records[count] =
            (record_t){{row[rule->terms[0].column],
                        rule->term_count > 1 ? row[rule->terms[1].column] : 0, row[rule->column]},
                       sbi_group_of(s, i)};
        count += !isnan(cells[0]) && !isnan(cells[1]) && !isnan(cells[2]);
    }
    qsort(records, (size_t)count, sizeof *records, compare_records);
    rule->lookup_count = keep_common(records, count, s->least_people);
    rule->lookups = sbi_take(s->context, s->memory, rule->lookup_count, sizeof *rule->lookups);
    for (int64_t k = 0; rule->lookups && k < rule->lookup_count; k++)
        rule->lookups[k] =
            (sbi_lookup_t){{records[k].cells[0], records[k].cells[1]}, records[k].cells[2]};
    return rule->lookups ? SBDM_OK : SBDM_OUT_OF_MEMORY;
}
