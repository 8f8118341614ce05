/* A number: its point masses as levels, and the rest in ranges, which roundness and valleys divide.
 *
 * A value on a lattice is spread over its step before it is warped, and rounded on the way back.
 * What a draw leaks past an edge is reflected, so that nothing piles up there. */
#include "table/columns/grids.h"

#include "core/matrix.h"

typedef struct {
    int64_t count;
    sbi_grid_t list[SBI_MAX_GRIDS];
} grids_t;

/* The level that has this very value, or −1. */
static int64_t atom_of(const sbi_column_t *column, double value) {
    if (column->level_count == 0)
        return -1;
    const int64_t level = sbi_nearest_level(column, value);
    return sbi_same_to_rounding(column->levels[level], value) ? level : -1;
}

/* The values of one roundness, in the spare entries. The last takes those that are on no grid. */
static sbi_sample_t gather(const sbi_evidence_t *e, const grids_t *grids, int64_t wanted) {
    sbi_sample_t own = {e->spare, 0};
    for (const sbi_entry_t *entry = e->sample.entries; entry < e->sample.entries + e->sample.count;
         entry++) {
        int64_t k = 0;
        while (k + 1 < grids->count && !sbi_is_on_lattice(&grids->list[k].lattice, entry->value))
            k++;
        if (k == wanted)
            own.entries[own.count++] = *entry;
    }
    return own;
}

/* Too few to fit a range to would be given away by it. */
static bool are_enough(const sbi_evidence_t *e, int64_t rows) {
    return (double)rows >= (double)sbi_max(e->least_people, SBI_LEAST_GROUPS) * e->copies;
}

/* A point mass stands out among the values that are as round. */
static void set_atoms_aside(sbi_evidence_t *e, const grids_t *grids, sbi_column_t *column) {
    sbi_sample_t *sample = &e->sample;
    for (int64_t k = 0; k < grids->count; k++) {
        double *atoms = column->levels + column->level_count;
        const int64_t count = sbi_find_atoms(gather(e, grids, k), e->least_people,
                                             SBI_MAX_ATOMS - column->level_count, atoms);
        for (int64_t i = 0; i < count; i++)
            if (!sbi_is_identifier(atoms[i]))
                column->levels[column->level_count++] = atoms[i];
    }
    sbi_sort(column->level_count, column->levels);
    int64_t ordinary = 0;
    for (int64_t i = 0; i < sample->count; i++)
        ordinary += atom_of(column, sample->entries[i].value) < 0;
    if (ordinary < SBI_LEAST_GROUPS)
        column->level_count = 0;
    if (column->level_count == 0)
        return;
    for (int64_t i = 0; i < e->rows; i++)
        if (!isnan(e->values[i]) && atom_of(column, e->values[i]) >= 0)
            e->values[i] = NAN;
    ordinary = 0;
    for (int64_t i = 0; i < sample->count; i++) {
        if (atom_of(column, sample->entries[i].value) < 0)
            sample->entries[ordinary++] = sample->entries[i];
        else
            e->zeros += sample->entries[i].value == 0;
    }
    sample->count = ordinary;
}

/* Drops the grids that too few values are left on, the finest first. Gives the one that has most.
 */
static int64_t thin_out(const sbi_evidence_t *e, grids_t *grids) {
    for (int64_t k = grids->count - 1; k >= 0 && grids->count > 1; k--)
        if (!are_enough(e, gather(e, grids, k).count))
            memmove(grids->list + k, grids->list + k + 1,
                    (size_t)(--grids->count - k) * sizeof *grids->list);
    sbi_nest_grids(grids->list, grids->count);
    int64_t fullest = 0;
    for (int64_t k = 0, most = 0; k < grids->count; k++) {
        const int64_t count = gather(e, grids, k).count;
        fullest = count > most ? k : fullest;
        most = sbi_max(most, count);
    }
    return fullest;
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
                      const bool outer[2], double spacing, sbi_range_t *range) {
    const double declared[2] = {e->declared.lower, e->declared.upper};
    const double extremes[2] = {sample.entries[0].value, sample.entries[sample.count - 1].value};
    sbi_warp_hints_t hints = {.copies = e->copies,
                              .spacing = spacing,
                              .scale = e->warp_scale,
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
    *range =
        (sbi_range_t){outer[1] ? INFINITY : ends[1], limits[0], limits[1], .grid = range->grid};
    if (extremes[0] == extremes[1] && spacing == 0) {
        range->least = range->most = extremes[0];
        sbi_warp_identity(&range->warp);
        range->warp.centre = extremes[0];
        return;
    }
    spread_ties(sample, spacing);
    sbi_warp_fit(sample, &hints, &range->warp);
}

/* Adds the ranges of one grid, which may be none. */
static void add_ranges(const sbi_evidence_t *e, sbi_sample_t sample, sbi_grid_t grid,
                       bool has_modes, sbi_column_t *column) {
    double outer[2] = {column->support.least, column->support.most},
           spacing = sbi_lattice_spacing(&column->support.lattice);
    if (sbi_has_positions(&grid)) {
        outer[0] = sbi_position_of(column, &grid, ceil, outer[0]);
        outer[1] = sbi_position_of(column, &grid, floor, outer[1]);
        spacing = 1;
        for (sbi_entry_t *entry = sample.entries; entry < sample.entries + sample.count; entry++)
            entry->value =
                fmin(fmax(sbi_position_of(column, &grid, rint, entry->value), outer[0]), outer[1]);
    }
    double cuts[SBI_MAX_MODES - 1];
    const int64_t last = has_modes ? sbi_find_valleys(sample, e->work, cuts) : 0;
    for (int64_t k = 0; k <= last; k++) {
        sbi_sample_t mode = {sample.entries, k < last ? 0 : sample.count};
        while (k < last && mode.entries[mode.count].value <= cuts[k])
            mode.count++;
        sample = (sbi_sample_t){sample.entries + mode.count, sample.count - mode.count};
        const double ends[2] = {k > 0 ? cuts[k - 1] : outer[0], k < last ? cuts[k] : outer[1]};
        sbi_range_t *range = &column->ranges[column->range_count++];
        range->grid = grid;
        fit_range(e, mode, ends, (const bool[2]){k == 0, k == last}, spacing, range);
    }
}

/* Sets the point masses aside, and finds how the rest were recorded. */
static void find_recording(sbi_evidence_t *e, grids_t *grids, sbi_column_t *column) {
    grids->count = sbi_find_grids(
        e->sample, sbi_find_lattice(e->values, e->rows, sbi_least_gap(e->sample)), grids->list);
    set_atoms_aside(e, grids, column);
    if (grids->count == 1)
        grids->list->lattice = sbi_find_lattice(e->values, e->rows, sbi_least_gap(e->sample));
    thin_out(e, grids);
    e->lattice = grids->list[grids->count - 1].lattice;
    double roughness = 0;
    for (int64_t k = 0; k < grids->count; k++)
        roughness += sbi_roughness_on(gather(e, grids, k), &grids->list[k]);
    sbi_list_readings(e, roughness, column);
}

/* Their positions are uniform. Takes them out of the sample, and the rest too if it is too few. */
static void add_readings(sbi_evidence_t *e, sbi_column_t *column) {
    const sbi_sample_t places = {e->spare, column->reading_count};
    for (int64_t k = 0; k < places.count; k++)
        places.entries[k] = (sbi_entry_t){(double)k, 1, k};
    sbi_range_t *range = &column->ranges[column->range_count++];
    range->grid = (sbi_grid_t){.skip = SBI_READINGS};
    fit_range(e, places, (const double[2]){0, (double)places.count - 1},
              (const bool[2]){true, true}, 1, range);
    int64_t rest = 0;
    for (int64_t i = 0; i < e->sample.count; i++)
        if (sbi_repeats_of(column, e->sample.entries[i].value) == 0)
            e->sample.entries[rest++] = e->sample.entries[i];
    e->sample.count = are_enough(e, rest) ? rest : 0;
}

static bool fit(sbi_evidence_t *e, sbi_column_t *column) {
    if (e->declared.kind == SBDM_COLUMN_CATEGORY)
        return false;
    grids_t grids = {.count = 1};
    if (e->finds_states)
        find_recording(e, &grids, column);
    column->support = sbi_find_support(e);
    if (e->is_scale) {
        column->support.least = e->sample.entries[0].value;
        column->support.most = e->sample.entries[e->sample.count - 1].value;
    }
    column->range_count = 0;
    if (column->reading_count > 0)
        add_readings(e, column);
    const int64_t fullest = thin_out(e, &grids);
    for (int64_t k = 0; e->sample.count > 0 && k < grids.count; k++)
        add_ranges(
            e, gather(e, &grids, k), grids.count > 1 ? grids.list[k] : (sbi_grid_t){.skip = 0},
            e->finds_states && !e->cautious && column->reading_count == 0 && k == fullest, column);
    return true;
}

static sbi_cell_t encode(const sbi_column_t *column, sbi_value_t v) {
    const int64_t atom = atom_of(column, v.value);
    if (atom >= 0)
        return (sbi_cell_t){.part = atom};
    for (int64_t k = 0; k < column->copy_count; k++)
        if (v.row[column->copied[k]] == v.value)
            return (sbi_cell_t){.part = column->level_count + column->range_count + k};
    const sbi_range_t *range = column->ranges, *last = range + column->range_count - 1;
    const bool lists = range->grid.skip == SBI_READINGS;
    const int64_t repeats = lists ? sbi_repeats_of(column, v.value) : 0;
    range += lists && repeats == 0 && range < last;
    while (repeats == 0 && range->grid.lattice.step > last->grid.lattice.step &&
           !sbi_is_on_lattice(&range->grid.lattice, v.value))
        range++;
    const bool has_positions = sbi_has_positions(&range->grid);
    const double place = sbi_place_of(column, &range->grid, v.value),
                 width = (double)sbi_max(repeats, 1);
    while (range < last && place > range->cut)
        range++;
    const double spacing = sbi_lattice_spacing(&column->support.lattice);
    /* A position has a probability. Over the lattice's spacing, that is a density like any other.
     */
    if (has_positions && v.log_slope) {
        *v.log_slope += log(width) - (spacing > 0 ? log(spacing) : 0);
        *v.log_slope -= range->grid.skip == SBI_READINGS && repeats == 0 ? SBI_RARE_COST : 0;
    }
    return (sbi_cell_t){column->level_count + (range - column->ranges),
                        sbi_warp_forward(&range->warp,
                                         place + v.jitter * (has_positions ? width : spacing),
                                         v.log_slope),
                        sbi_support_judge(&column->support, v.value)};
}

static double place_in(const sbi_range_t *range, double number) {
    const double place = sbi_warp_inverse(&range->warp, number);
    if (place >= range->least && place <= range->most)
        return place;
    const double edge = place < range->least ? range->least : range->most;
    const double mirrored = 2 * sbi_warp_forward(&range->warp, edge, NULL) - number;
    return fmin(fmax(sbi_warp_inverse(&range->warp, mirrored), range->least), range->most);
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
    return sbi_value_at(column, &range->grid, place_in(range, cell.number));
}

static sbdm_column_kind_t describe(const sbi_column_t *column) {
    return sbi_part_count(column) > 1           ? SBDM_COLUMN_MIXED
           : column->support.lattice.scale == 1 ? SBDM_COLUMN_INTEGER
                                                : SBDM_COLUMN_CONTINUOUS;
}

const sbi_kind_t sbi_number_kind = {fit, encode, decode, describe};
