/* How a number was recorded. People round some values more than others, and an instrument or a
 * tariff may favour certain readings. Either way, a range is fitted to the values' positions among
 * those that can occur. */
#ifndef SBI_TABLE_COLUMNS_GRIDS_H
#define SBI_TABLE_COLUMNS_GRIDS_H

#include "table/columns/column.h"

/* Writes the roundnesses that the sample favours, the roundest first, and gives their number. The
 * last is the lattice itself. */
int64_t sbi_find_grids(sbi_sample_t sample, sbi_lattice_t lattice, sbi_grid_t grids[SBI_MAX_GRIDS]);

/* Sets each one's `skip`, from the one before it. */
void sbi_nest_grids(sbi_grid_t *grids, int64_t count);

/* The nats that listing the values which recur would save over a smooth law on their grid. It
 * spoils the sample. */
double sbi_roughness_on(sbi_sample_t sample, const sbi_grid_t *grid);

/* Lists the values that enough people have, if those are many and rough enough. */
void sbi_list_readings(const sbi_evidence_t *evidence, double roughness, sbi_column_t *column);

/* How many positions a reading takes up. It is 0 for any other value. */
int64_t sbi_repeats_of(const sbi_column_t *column, double value);

static inline bool sbi_has_positions(const sbi_grid_t *grid) {
    return grid->skip == SBI_READINGS || grid->lattice.step > 0;
}

/* Positions are whole numbers, and `round` says which way a value between two goes. A reading is at
 * the middle of its own. */
double sbi_position_of(const sbi_column_t *column, const sbi_grid_t *grid, double (*round)(double),
                       double value);

/* A value's place is what its range warps: its nearest position, or itself if there are none. */
static inline double sbi_place_of(const sbi_column_t *column, const sbi_grid_t *grid,
                                  double value) {
    return sbi_has_positions(grid) ? sbi_position_of(column, grid, rint, value) : value;
}

double sbi_value_at(const sbi_column_t *column, const sbi_grid_t *grid, double place);

/* The mean distance between the values around a position. */
double sbi_width_at(const sbi_column_t *column, const sbi_grid_t *grid, double position);

#endif
