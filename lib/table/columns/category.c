/* A column of codes. Only a user can tell them from numbers. */
#include "table/columns/column.h"

static bool fit(sbi_evidence_t *e, sbi_column_t *column) {
    return e->declared.kind == SBDM_COLUMN_CATEGORY && sbi_list_levels(e, SBI_MAX_LEVELS, column);
}

static sbi_cell_t encode(const sbi_column_t *column, sbi_value_t v) {
    const int64_t part = sbi_nearest_level(column, v.value);
    return (sbi_cell_t){
        part, 0, sbi_same_to_rounding(column->levels[part], v.value) ? SBI_USUAL : SBI_IMPOSSIBLE};
}

static sbdm_column_kind_t describe(const sbi_column_t *column) {
    (void)column;
    return SBDM_COLUMN_CATEGORY;
}

const sbi_kind_t sbi_category_kind = {fit, encode, sbi_decode_level, describe};
