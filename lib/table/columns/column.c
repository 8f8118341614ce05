/* Hands a column to its kind, and deals with its gaps. */
#include "table/columns/column.h"

static const sbi_kind_t *const KINDS[SBI_KINDS] = {[SBI_KIND_CONSTANT] = &sbi_constant_kind,
                                                   [SBI_KIND_CATEGORY] = &sbi_category_kind,
                                                   [SBI_KIND_FEW_VALUED] = &sbi_few_valued_kind,
                                                   [SBI_KIND_NUMBER] = &sbi_number_kind};

bool sbi_column_fit(sbi_evidence_t *evidence, sbi_column_t *column) {
    for (column->kind = column->copy_count ? SBI_KIND_NUMBER : 0; column->kind < SBI_KINDS;
         column->kind++) {
        column->support = sbi_declared_support(&evidence->declared);
        column->level_count = column->reading_count = column->has_rare = 0;
        if (KINDS[column->kind]->fit(evidence, column))
            return true;
    }
    return false;
}

sbi_cell_t sbi_column_encode(const sbi_column_t *column, sbi_value_t value) {
    if (isnan(value.value))
        return (sbi_cell_t){sbi_part_count(column) - 1, 0,
                            column->gaps ? SBI_USUAL : SBI_IMPOSSIBLE};
    if (sbi_part_count(column) == column->gaps)
        return (sbi_cell_t){.fitness = column->has_rare ? SBI_UNUSUAL : SBI_IMPOSSIBLE};
    return KINDS[column->kind]->encode(column, value);
}

double sbi_column_decode(const sbi_column_t *column, sbi_cell_t cell, const double *row) {
    if (column->gaps && cell.part == sbi_part_count(column) - 1)
        return NAN;
    return KINDS[column->kind]->decode(column, cell, row);
}

sbdm_column_kind_t sbi_column_kind(const sbi_column_t *column) {
    return KINDS[column->kind]->describe(column);
}
