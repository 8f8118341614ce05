/* A column of codes. Only a user can tell them from numbers. */
#include "table/columns/column.h"

/* The codes that few people have give way to one that is negative, and below all the rest. */
static void pool_rare(const sbi_evidence_t *e, sbi_column_t *column) {
    const double *people = sbi_count_people(e, column);
    int64_t kept = 0;
    for (int64_t k = 0; k < column->level_count; k++)
        if (people[k] >= (double)e->least_people)
            column->levels[kept++] = column->levels[k];
    if (kept == column->level_count)
        return;
    const double least = kept > 0 ? fmin(column->levels[0], 0) : 0;
    memmove(column->levels + 1, column->levels, (size_t)kept * sizeof *column->levels);
    column->levels[0] = floor(least * (1 + 4 * FLT_EPSILON)) - 1;
    column->level_count = kept + 1;
    column->has_rare = 1;
}

static bool fit(sbi_evidence_t *e, sbi_column_t *column) {
    if (e->declared.kind != SBDM_COLUMN_CATEGORY || !sbi_list_levels(e, SBI_MAX_LEVELS, column))
        return false;
    pool_rare(e, column);
    return true;
}

static sbi_cell_t encode(const sbi_column_t *column, sbi_value_t v) {
    const int64_t part = sbi_nearest_level(column, v.value);
    if (sbi_same_to_rounding(column->levels[part], v.value))
        return (sbi_cell_t){.part = part};
    return column->has_rare ? (sbi_cell_t){.part = 0} : (sbi_cell_t){part, 0, SBI_IMPOSSIBLE};
}

static sbdm_column_kind_t describe(const sbi_column_t *column) {
    (void)column;
    return SBDM_COLUMN_CATEGORY;
}

const sbi_kind_t sbi_category_kind = {fit, encode, sbi_decode_level, describe};
