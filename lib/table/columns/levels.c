/* Lists of levels, which several kinds of column have. */
#include "core/matrix.h"
#include "table/columns/column.h"

int64_t sbi_nearest_level(const sbi_column_t *column, double value) {
    const int64_t above = sbi_count_below(column->levels, column->level_count, value, false);
    if (above == 0 || above == column->level_count)
        return sbi_min(above, column->level_count - 1);
    return above - (value - column->levels[above - 1] < column->levels[above] - value);
}

static bool add_level(sbi_column_t *column, int64_t most, double value) {
    const int64_t place = sbi_count_below(column->levels, column->level_count, value, false);
    double *at = column->levels + place;
    if ((place < column->level_count && sbi_same_to_rounding(*at, value)) ||
        (place > 0 && sbi_same_to_rounding(at[-1], value)))
        return true;
    if (column->level_count == most)
        return false;
    memmove(at + 1, at, (size_t)(column->level_count++ - place) * sizeof *at);
    *at = value + 0.0;
    return true;
}

/* The sorted sample goes first, so that few levels have to be moved. */
bool sbi_list_levels(const sbi_evidence_t *evidence, int64_t most, sbi_column_t *column) {
    for (int64_t i = 0; i < evidence->sample.count; i++)
        if (!add_level(column, most, evidence->sample.entries[i].value))
            return false;
    for (int64_t i = 0; i < evidence->rows; i++)
        if (!isnan(evidence->values[i]) && !add_level(column, most, evidence->values[i]))
            return false;
    return true;
}

double sbi_decode_level(const sbi_column_t *column, sbi_cell_t cell, const double *row) {
    (void)row;
    return column->levels[cell.part];
}
