/* Lists of levels, which several kinds of column have. */
#include "core/matrix.h"
#include "table/columns/column.h"

/* Dates and round sums end in zeros. */
static const double IDENTIFIER_DIGITS = 1e9;

bool sbi_is_identifier(double value) {
    value = fabs(value);
    while (value >= IDENTIFIER_DIGITS && fmod(value, 10) == 0)
        value /= 10;
    return value >= IDENTIFIER_DIGITS && value == rint(value);
}

int64_t sbi_nearest(const double *values, int64_t count, double value) {
    const int64_t above = sbi_count_below(values, count, value, false);
    if (above == 0 || above == count)
        return sbi_min(above, count - 1);
    return above - (value - values[above - 1] < values[above] - value);
}

int64_t sbi_nearest_level(const sbi_column_t *column, double value) {
    return sbi_nearest(column->levels, column->level_count, value);
}

bool sbi_is_level(const sbi_column_t *column, double value) {
    return column->level_count > 0 && column->levels[sbi_nearest_level(column, value)] == value;
}

double *sbi_count_people(const sbi_evidence_t *e, const sbi_column_t *column) {
    double *people = memset(e->work, 0, 2 * (size_t)column->level_count * sizeof *people),
           *last = people + column->level_count;
    for (int64_t i = 0, person = 0; i < e->rows; i++) {
        person += i == 0 || e->people[i].group != e->people[i - 1].group;
        const double value = e->values[e->people[i].row];
        if (isnan(value))
            continue;
        const int64_t level = sbi_nearest_level(column, value);
        people[level] += last[level] != (double)person;
        last[level] = (double)person;
    }
    return people;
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
