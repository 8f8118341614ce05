/* Takes rows from a model's terms back to a user's, and says what the table made of each column. */
#include "table/table.h"

#include <string.h>

static bool is_known(const sbi_decoding_t *w, int64_t column) {
    return w->known && !isnan(w->known[column]);
}

static void decode_as_is(const sbi_table_t *t, const sbi_decoding_t *w, double *values) {
    for (int64_t j = 0; j < t->columns; j++) {
        values[j] = is_known(w, j) ? w->known[j] : isnan(w->latent[j]) ? INFINITY : w->latent[j];
        if (t->supports && w->type && !is_known(w, j))
            values[j] = sbi_support_snap(&t->supports[j], values[j]);
    }
}

/* A copy of a gap, or of a value out of bounds, is no value for its column. */
static bool decode_slot(const sbi_table_t *t, const sbi_decoding_t *w, int64_t slot,
                        double *slots) {
    const sbi_column_t *map = &t->maps[slot];
    const sbi_cell_t cell = {sbi_part_in(&t->states, w->states, slot), slots[slot], SBI_USUAL};
    const double value = slots[slot] = sbi_column_decode(map, cell, slots);
    const bool is_copy = cell.part >= map->level_count + map->range_count &&
                         cell.part < sbi_part_count(map) - map->gaps;
    const bool fits =
        !is_copy ||
        (isnan(value) ? map->gaps : sbi_support_judge(&t->supports[slot], value) == SBI_USUAL);
    if (!fits)
        slots[slot] = sbi_column_decode(map, (sbi_cell_t){.part = map->level_count}, slots);
    if (w->type && (!fits || sbi_part_has_number(map, cell.part)))
        slots[slot] = sbi_support_snap(&map->support, slots[slot]);
    return fits;
}

/* A date that a rule will replace need not be one. */
static bool join_date(const sbi_table_t *t, const sbi_decoding_t *w, const sbi_calendar_t *c,
                      double *slots) {
    const sbi_support_t *support = &t->supports[c->column];
    const sbi_rule_t *rule = sbi_rewrite_of(&t->rules, c->column);
    const bool fits =
        sbi_join_date(c, slots) && sbi_support_judge(support, slots[c->column]) == SBI_USUAL;
    if (w->type)
        slots[c->column] = sbi_support_snap(support, slots[c->column]);
    return fits || is_known(w, c->column) || (rule && !isnan(slots[rule->slot]));
}

/* Its row is in the work, and starts with those values. */
static sbi_draft_row_t draft_of(const sbi_table_t *t, const sbi_decoding_t *w,
                                const double *values) {
    double *row = w->work + t->slots;
    memcpy(row, values, (size_t)t->columns * sizeof *row);
    sbi_read_given(t, w->given, row);
    return (sbi_draft_row_t){t->columns,
                             t->supports,
                             w->type != 0,
                             w->work,
                             row,
                             w->known,
                             (uint8_t *)(row + t->columns + t->given_columns)};
}

static bool decode_columns(const sbi_table_t *t, const sbi_decoding_t *w, double *values) {
    double *slots = w->work, *numbers = slots + t->slots;
    sbi_colour(&t->whitening, t->numbers, w->latent, w->condition, numbers, slots);
    memset(slots, 0, (size_t)t->slots * sizeof *slots);
    for (int64_t k = 0; k < t->numbers; k++)
        slots[t->number_slots[k]] = numbers[k];
    bool fits = true;
    for (int64_t j = 0; j < t->slots; j++)
        fits &= decode_slot(t, w, j, slots);
    for (int64_t j = 0; j < t->slots; j++) {
        if (isinf(slots[j]) && !is_known(w, sbi_owner_of(t, j))) {
            memcpy(values, slots, (size_t)t->columns * sizeof *values);
            values[sbi_owner_of(t, j)] = INFINITY; /* a rule could turn it into a gap */
            return true;
        }
    }
    for (int64_t k = 0; k < t->calendar_count; k++)
        fits &= join_date(t, w, &t->calendars[k], slots);
    for (int64_t j = 0; w->known && j < t->columns; j++)
        slots[j] = is_known(w, j) && !sbi_replacement_of(&t->rules, j) ? w->known[j] : slots[j];
    const sbi_draft_row_t draft = draft_of(t, w, slots);
    fits &= sbi_rules_restore(&t->rules, &draft);
    fits &= !w->type || t->rules.count == 0 || sbi_rules_enforce(&t->rules, &draft);
    memcpy(values, draft.row, (size_t)t->columns * sizeof *values);
    return fits;
}

void sbi_table_enforce(const sbi_table_t *t, const sbi_decoding_t *decoding, double *values) {
    if (t->rules.count == 0)
        return;
    const sbi_draft_row_t draft = draft_of(t, decoding, values);
    sbi_rules_enforce(&t->rules, &draft);
    memcpy(values, draft.row, (size_t)t->columns * sizeof *values);
}

bool sbi_table_decode(const sbi_table_t *t, const sbi_decoding_t *w, double *values) {
    bool fits = true;
    if (t->scaling == SBI_IDENTITY)
        decode_as_is(t, w, values);
    else
        fits = decode_columns(t, w, values);
    for (int64_t j = 0; t->supports && w->type == SBDM_FLOAT32 && j < t->columns; j++)
        if (!is_known(w, j) && sbi_support_judge(&t->supports[j], values[j]) != SBI_IMPOSSIBLE)
            values[j] = sbi_support_narrow(&t->supports[j], values[j]);
    return fits;
}

void sbi_table_describe_column(const sbi_table_t *t, int64_t column, sbdm_column_report_t *report) {
    const sbi_support_t *support = t->supports ? &t->supports[column] : NULL;
    const sbi_rule_t *rule = sbi_replacement_of(&t->rules, column),
                     *first = sbi_rewrite_of(&t->rules, column);
    const bool is_split = sbi_calendar_of(t, column) && !sbi_calendar_of(t, column)->keeps_date;
    *report = (sbdm_column_report_t){sizeof *report,     SBDM_COLUMN_CONTINUOUS, .modes = 1,
                                     .lower = -INFINITY, .upper = INFINITY,      .distance = NAN,
                                     .pooled_code = NAN};
    if (t->scaling != SBI_IDENTITY) {
        const sbi_column_t *map = &t->maps[column];
        report->kind = sbi_column_kind(map);
        report->gaps = (int32_t)(first && !rule ? first->gaps : map->gaps);
        report->levels = rule || is_split ? 0 : map->level_count;
        report->modes = map->range_count;
        report->pooled_code =
            !rule && map->kind == SBI_KIND_CATEGORY && map->has_rare ? map->levels[0] : NAN;
        support = rule || is_split ? support : &map->support;
    }
    if (support && (rule || is_split || report->modes > 0)) {
        report->lower = support->least;
        report->upper = support->most;
    }
    report->step = support ? sbi_lattice_spacing(&support->lattice) : 0;
    if (report->levels > 0) {
        const double *levels = t->maps[column].levels;
        report->lower = fmin(report->modes ? report->lower : INFINITY, levels[0]);
        report->upper = fmax(report->modes ? report->upper : -INFINITY, levels[report->levels - 1]);
    }
    if (is_split)
        report->kind = SBDM_COLUMN_DATE;
    else if (rule && (rule->kind == SBI_RULE_ONE_HOT || report->kind == SBDM_COLUMN_CONSTANT))
        report->kind =
            rule->kind == SBI_RULE_ONE_HOT ? SBDM_COLUMN_FEW_VALUED : SBDM_COLUMN_DERIVED;
    else if (rule || t->scaling == SBI_IDENTITY)
        report->kind = support && report->step > 0 && support->lattice.scale == 1
                           ? SBDM_COLUMN_INTEGER
                           : SBDM_COLUMN_CONTINUOUS;
}
