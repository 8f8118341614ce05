/* Takes rows from a model's terms back to a user's, and says what the table made of each column. */
#include "table/table.h"

static bool is_given(const sbi_decoding_t *w, int64_t column) {
    return w->given && !isnan(w->given[column]);
}

static void decode_as_is(const sbi_table_t *t, const sbi_decoding_t *w, double *values) {
    for (int64_t j = 0; j < t->columns; j++) {
        values[j] = is_given(w, j) ? w->given[j] : isnan(w->latent[j]) ? INFINITY : w->latent[j];
        if (t->supports && w->type && !is_given(w, j))
            values[j] = sbi_support_snap(&t->supports[j], values[j]);
    }
}

/* An copy of a gap, or of a value out of bounds, is no value for its column. */
static bool decode_cell(const sbi_table_t *t, const sbi_decoding_t *w, int64_t column,
                        double *values) {
    const sbi_column_t *map = &t->maps[column];
    const sbi_cell_t cell = {sbi_part_in(&t->states, w->states, column), values[column], SBI_USUAL};
    if (is_given(w, column) && !sbi_rewrite_of(&t->rules, column)) {
        values[column] = w->given[column];
        return true;
    }
    const double value = values[column] = sbi_column_decode(map, cell, values);
    const bool is_copy = cell.part >= map->level_count + map->range_count &&
                         cell.part < sbi_part_count(map) - map->gaps;
    const bool fits =
        !is_copy ||
        (isnan(value) ? map->gaps : sbi_support_judge(&t->supports[column], value) == SBI_USUAL);
    if (!fits)
        values[column] = sbi_column_decode(map, (sbi_cell_t){.part = map->level_count}, values);
    if (w->type && (!fits || sbi_part_has_number(map, cell.part)))
        values[column] = sbi_support_snap(&map->support, values[column]);
    return fits;
}

static bool decode_columns(const sbi_table_t *t, const sbi_decoding_t *w, double *values) {
    double *numbers = w->work, *spare = w->work + t->columns;
    sbi_colour(&t->whitening, t->numbers, w->latent, w->condition, numbers, spare);
    for (int64_t j = 0; j < t->columns; j++)
        values[j] = 0;
    for (int64_t k = 0; k < t->numbers; k++)
        values[t->number_columns[k]] = numbers[k];
    bool fits = true;
    for (int64_t j = 0; j < t->columns; j++)
        fits &= decode_cell(t, w, j, values);
    for (int64_t j = 0; j < t->columns; j++)
        if (isinf(values[j]))
            return true; /* a rule could turn it into a gap */
    const sbi_draft_row_t draft = {t->supports, w->type != 0, values, w->given, (uint8_t *)spare};
    return (t->rules.count == 0 || sbi_rules_restore(&t->rules, t->columns, &draft)) && fits;
}

bool sbi_table_decode(const sbi_table_t *t, const sbi_decoding_t *w, double *values) {
    bool fits = true;
    if (t->scaling == SBI_IDENTITY)
        decode_as_is(t, w, values);
    else
        fits = decode_columns(t, w, values);
    for (int64_t j = 0; t->supports && w->type == SBDM_FLOAT32 && j < t->columns; j++)
        if (!is_given(w, j) && sbi_support_judge(&t->supports[j], values[j]) != SBI_IMPOSSIBLE)
            values[j] = sbi_support_narrow(&t->supports[j], values[j]);
    return fits;
}

void sbi_table_describe_column(const sbi_table_t *t, int64_t column, sbdm_column_report_t *report) {
    const sbi_support_t *support = t->supports ? &t->supports[column] : NULL;
    const sbi_rule_t *rule = sbi_rewrite_of(&t->rules, column);
    *report = (sbdm_column_report_t){sizeof *report,     SBDM_COLUMN_CONTINUOUS, .modes = 1,
                                     .lower = -INFINITY, .upper = INFINITY,      .distance = NAN};
    if (t->scaling != SBI_IDENTITY) {
        const sbi_column_t *map = &t->maps[column];
        report->kind = sbi_column_kind(map);
        report->gaps = (int32_t)map->gaps;
        report->levels = rule ? 0 : map->level_count;
        report->modes = map->range_count;
        support = rule ? support : &map->support;
    }
    if (support && (rule || report->modes > 0)) {
        report->lower = support->least;
        report->upper = support->most;
    }
    report->step = support ? sbi_lattice_spacing(&support->lattice) : 0;
    if (report->levels > 0) {
        const double *levels = t->maps[column].levels;
        report->lower = fmin(report->modes ? report->lower : INFINITY, levels[0]);
        report->upper = fmax(report->modes ? report->upper : -INFINITY, levels[report->levels - 1]);
    }
    if (rule && (rule->kind == SBI_RULE_ONE_HOT || report->kind == SBDM_COLUMN_CONSTANT))
        report->kind =
            rule->kind == SBI_RULE_ONE_HOT ? SBDM_COLUMN_FEW_VALUED : SBDM_COLUMN_DERIVED;
    else if (rule || t->scaling == SBI_IDENTITY)
        report->kind = support && report->step > 0 && support->lattice.scale == 1
                           ? SBDM_COLUMN_INTEGER
                           : SBDM_COLUMN_CONTINUOUS;
}
