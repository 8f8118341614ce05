/* A sorted sample of one column, and the landmarks in it: point masses, valleys and edges. */
#ifndef SBI_TABLE_COLUMNS_SAMPLE_H
#define SBI_TABLE_COLUMNS_SAMPLE_H

#include "core/base.h"

enum {
    SBI_MAX_ATOMS = 32,
    SBI_MAX_MODES = 8,
    /* A value that fewer groups of rows share is somebody's, and no feature of the law. */
    SBI_LEAST_GROUPS = 5,
};

typedef struct {
    double value;
    double weight;
    int64_t group;
} sbi_entry_t;

typedef struct {
    sbi_entry_t *entries;
    int64_t count;
} sbi_sample_t;

/* By value, and then by group. */
void sbi_sort_sample(sbi_sample_t sample);

/* The entries from `first` that have its value, and how many groups they are of. */
typedef struct {
    int64_t count;
    int64_t groups;
} sbi_run_t;

sbi_run_t sbi_run_at(sbi_sample_t sample, int64_t first);

/* The least that two values differ by, or infinity. */
double sbi_least_gap(sbi_sample_t sample);

/* Writes the largest point masses in rising order, and returns their number. `most` is at most
 * SBI_MAX_ATOMS. */
int64_t sbi_find_atoms(sbi_sample_t sample, int64_t least_people, int64_t most, double *atoms);

/* Likewise the middles of the valleys between separate modes. `work` has room for the sample. */
int64_t sbi_find_valleys(sbi_sample_t sample, double *work, double cuts[SBI_MAX_MODES - 1]);

/* Where the values stop short at the lower (0) or upper (1) end, or infinity if they thin out. */
double sbi_find_edge(sbi_sample_t sample, int side);

/* Whether the values, none of which is negative, run up against 0. */
bool sbi_stops_at_zero(sbi_sample_t sample);

#endif
