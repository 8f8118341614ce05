/* A column with one value, to within rounding, or with nothing but gaps. */
#include "table/columns/column.h"

#include <float.h>

/* The relative error that a few operations leave in a float32. */
static const double FLOAT32_ROUNDING = 4 * FLT_EPSILON;

/* Whole numbers are exact at any size, as timestamps need. */
static bool is_near(double a, double b) {
    return a == b || ((a != rint(a) || b != rint(b)) && fabs(a - b) <= FLOAT32_ROUNDING * fabs(a));
}

/* Whether all its values are those of a few people. */
static bool is_somebodys(const sbi_evidence_t *e) {
    int64_t people = 0;
    for (int64_t i = 0, last = -1; i < e->rows && people < e->least_people; i++) {
        if (isnan(e->values[e->people[i].row]))
            continue;
        people += last < 0 || e->people[i].group != e->people[last].group;
        last = i;
    }
    return people < e->least_people;
}

static bool fit(sbi_evidence_t *e, sbi_column_t *column) {
    const sbi_entry_t *entries = e->sample.entries;
    if (e->sample.count == 0)
        return true;
    if (column->gaps && is_somebodys(e)) {
        column->has_rare = 1;
        return true;
    }
    const double least = entries[0].value, most = entries[e->sample.count - 1].value;
    if (!(e->narrow ? is_near(least, most) : sbi_same_to_rounding(least, most)))
        return false;
    column->levels[column->level_count++] = entries[e->sample.count / 2].value + 0.0;
    return true;
}

static sbi_cell_t encode(const sbi_column_t *column, sbi_value_t v) {
    return (sbi_cell_t){.fitness =
                            is_near(column->levels[0], v.value) ? SBI_USUAL : SBI_IMPOSSIBLE};
}

static sbdm_column_kind_t describe(const sbi_column_t *column) {
    (void)column;
    return SBDM_COLUMN_CONSTANT;
}

const sbi_kind_t sbi_constant_kind = {fit, encode, sbi_decode_level, describe};
