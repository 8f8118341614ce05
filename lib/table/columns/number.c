/* A number: its point masses as levels, and the rest in ranges that valleys divide.
 *
 * A value on a lattice is spread over its step before it is warped, and rounded on the way back.
 * What a draw leaks past an edge is reflected, so that nothing piles up there. */
#include "table/columns/column.h"

enum {
    LEAST_ORDINARY_ROWS = 8 /* that point masses must leave, to fit a range to */
};

/* The level that has this very value, or −1. */
static int64_t atom_of(const sbi_column_t *column, double value) {
    if (column->level_count == 0)
        return -1;
    const int64_t level = sbi_nearest_level(column, value);
    return sbi_same_to_rounding(column->levels[level], value) ? level : -1;
}

static void set_atoms_aside(sbi_evidence_t *e, sbi_column_t *column) {
    sbi_sample_t *sample = &e->sample;
    column->level_count = sbi_find_atoms(*sample, column->levels);
    int64_t ordinary = 0;
    for (int64_t i = 0; i < sample->count; i++)
        ordinary += atom_of(column, sample->entries[i].value) < 0;
    if (ordinary < LEAST_ORDINARY_ROWS)
        column->level_count = 0;
    if (column->level_count == 0)
        return;
    for (int64_t i = 0; i < e->rows; i++)
        if (!isnan(e->values[i]) && atom_of(column, e->values[i]) >= 0)
            e->values[i] = NAN;
    ordinary = 0;
    for (int64_t i = 0; i < sample->count; i++)
        if (atom_of(column, sample->entries[i].value) < 0)
            sample->entries[ordinary++] = sample->entries[i];
    sample->count = ordinary;
}

static void spread_ties(sbi_sample_t sample, double spacing) {
    for (int64_t first = 0, count; spacing > 0 && first < sample.count; first += count) {
        count = sbi_run_at(sample, first).count;
        for (int64_t i = 0; i < count; i++)
            sample.entries[first + i].value += spacing * (((double)i + 0.5) / (double)count - 0.5);
    }
}

/* `ends` are the cuts or the support's limits, and `outer` tells which. */
static void fit_range(const sbi_evidence_t *e, sbi_sample_t sample, const double ends[2],
                      const bool outer[2], const sbi_support_t *support, sbi_range_t *range) {
    const double spacing = sbi_lattice_spacing(&support->lattice);
    const double declared[2] = {e->declared.lower, e->declared.upper};
    const double extremes[2] = {sample.entries[0].value, sample.entries[sample.count - 1].value};
    sbi_warp_hints_t hints = {.copies = e->copies,
                              .recorded = spacing > 0,
                              .is_scale = e->is_scale,
                              .cautious = e->cautious};
    double limits[2];
    for (int side = 0; side < 2; side++) {
        const double outward = side ? 1 : -1;
        const double found = outer[side] ? ends[side] : sbi_find_edge(sample, side);
        hints.declared[side] = outer[side] && isfinite(declared[side]);
        hints.edges[side] = found + outward * spacing / 2;
        limits[side] = outer[side] || outward * hints.edges[side] < outward * ends[side]
                           ? hints.edges[side]
                           : ends[side];
    }
    /* A condition needs no edges, but a positive one may span decades, as a logarithm shows best.
     */
    if (e->is_condition)
        hints = (sbi_warp_hints_t){
            {extremes[0] > 0 ? 0 : -INFINITY, INFINITY}, .copies = e->copies, .cautious = true};
    *range = (sbi_range_t){outer[1] ? INFINITY : ends[1], limits[0], limits[1], {0}};
    if (extremes[0] == extremes[1] && spacing == 0) {
        range->least = range->most = extremes[0];
        sbi_warp_identity(&range->warp);
        range->warp.centre = extremes[0];
        return;
    }
    spread_ties(sample, spacing);
    sbi_warp_fit(sample, &hints, &range->warp);
}

static bool fit(sbi_evidence_t *e, sbi_column_t *column) {
    if (e->declared.kind == SBDM_COLUMN_CATEGORY)
        return false;
    if (e->finds_states)
        set_atoms_aside(e, column);
    column->support = sbi_find_support(e);
    if (e->is_scale) {
        column->support.least = e->sample.entries[0].value;
        column->support.most = e->sample.entries[e->sample.count - 1].value;
    }
    double cuts[SBI_MAX_MODES - 1];
    const int64_t last =
        e->finds_states && !e->cautious ? sbi_find_valleys(e->sample, e->work, cuts) : 0;
    column->range_count = last + 1;
    sbi_sample_t rest = e->sample;
    for (int64_t k = 0; k <= last; k++) {
        sbi_sample_t mode = {rest.entries, k < last ? 0 : rest.count};
        while (k < last && mode.entries[mode.count].value <= cuts[k])
            mode.count++;
        rest = (sbi_sample_t){rest.entries + mode.count, rest.count - mode.count};
        const double ends[2] = {k > 0 ? cuts[k - 1] : column->support.least,
                                k < last ? cuts[k] : column->support.most};
        fit_range(e, mode, ends, (const bool[2]){k == 0, k == last}, &column->support,
                  &column->ranges[k]);
    }
    return true;
}

static sbi_cell_t encode(const sbi_column_t *column, sbi_value_t v) {
    const int64_t atom = atom_of(column, v.value);
    if (atom >= 0)
        return (sbi_cell_t){.part = atom};
    for (int64_t k = 0; k < column->copy_count; k++)
        if (v.row[column->copied[k]] == v.value)
            return (sbi_cell_t){.part = column->level_count + column->range_count + k};
    int64_t k = 0;
    while (k + 1 < column->range_count && v.value > column->ranges[k].cut)
        k++;
    const double spread = v.value + v.jitter * sbi_lattice_spacing(&column->support.lattice);
    return (sbi_cell_t){column->level_count + k,
                        sbi_warp_forward(&column->ranges[k].warp, spread, v.log_slope),
                        sbi_support_judge(&column->support, v.value)};
}

static double decode(const sbi_column_t *column, sbi_cell_t cell, const double *row) {
    const int64_t k = cell.part - column->level_count;
    if (k < 0)
        return column->levels[cell.part];
    if (k >= column->range_count)
        return row[column->copied[k - column->range_count]];
    const sbi_range_t *range = &column->ranges[k];
    if (!isfinite(cell.number))
        return INFINITY; /* a draw that has diverged must not pass for a value, or for a gap */
    const double value = sbi_warp_inverse(&range->warp, cell.number);
    if (value >= range->least && value <= range->most)
        return value;
    const double edge = value < range->least ? range->least : range->most;
    const double mirrored = 2 * sbi_warp_forward(&range->warp, edge, NULL) - cell.number;
    return fmin(fmax(sbi_warp_inverse(&range->warp, mirrored), range->least), range->most);
}

static sbdm_column_kind_t describe(const sbi_column_t *column) {
    return sbi_part_count(column) > 1           ? SBDM_COLUMN_MIXED
           : column->support.lattice.scale == 1 ? SBDM_COLUMN_INTEGER
                                                : SBDM_COLUMN_CONTINUOUS;
}

const sbi_kind_t sbi_number_kind = {fit, encode, decode, describe};
