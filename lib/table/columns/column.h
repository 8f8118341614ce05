/* One column, as the model sees it. A value falls in one of the column's parts, which are numbered
 * in this order:
 *
 *     levels   values with a mass of their own: categories, flags, a zero, a top code
 *     ranges   ordinary numbers, one for each mode and roundness, each with a warp to normal scores
 *     copies   the value of an earlier column in the same row
 *     the gap  NaN
 *
 * The part is the cell's state. Only a cell in a range has a number too. */
#ifndef SBI_TABLE_COLUMNS_COLUMN_H
#define SBI_TABLE_COLUMNS_COLUMN_H

#include "table/columns/lattice.h"
#include "table/columns/warp.h"

#include <sbdm/table.h>

enum {
    SBI_MAX_LEVELS = 1 << 16,
    SBI_MAX_FEW_VALUES = 128,
    SBI_MAX_COPIES = 4,
    SBI_MAX_GRIDS = 4,
    SBI_MAX_RANGES = SBI_MAX_MODES + SBI_MAX_GRIDS, /* one of them for the readings */
    SBI_READINGS = -1,
};

/* The values that a column can take. */
typedef struct {
    double lower; /* past these, a value is impossible */
    double upper;
    double least; /* samples stay within these */
    double most;
    sbi_lattice_t lattice;
} sbi_support_t;

/* The values of one roundness: those on a lattice through 0, but for every `skip`-th, which are
 * rounder still. With a step of 0 it is none, and a `skip` of 0 leaves none out. A `skip` of
 * SBI_READINGS stands for the column's readings. */
typedef struct {
    sbi_lattice_t lattice;
    double skip;
} sbi_grid_t;

/* With a grid, the cut, the limits and the warp are in positions on it, not in values. */
typedef struct {
    double cut;   /* values up to this belong here or below */
    double least; /* draws are reflected at these */
    double most;
    sbi_warp_t warp;
    sbi_grid_t grid; /* readings come first, and then the roundest */
} sbi_range_t;

/* Their numbers are in files. */
typedef enum {
    SBI_KIND_CONSTANT,
    SBI_KIND_CATEGORY,
    SBI_KIND_FEW_VALUED,
    SBI_KIND_NUMBER,
    SBI_KINDS
} sbi_kind_index_t;

typedef struct {
    int64_t kind;
    sbi_support_t support;
    int64_t level_count;
    double *levels; /* rising */
    int64_t range_count;
    sbi_range_t *ranges;
    int64_t copy_count;
    int64_t copied[SBI_MAX_COPIES];
    int64_t gaps;   /* 1 or 0 */
    double *shares; /* of each part */
    int64_t reading_count;
    double *readings; /* rising, each repeated in proportion to its share; or none */
    int64_t has_rare; /* 1 if it left out values that few people had. A category's first level then
                         stands for them. */
} sbi_column_t;

static inline int64_t sbi_part_count(const sbi_column_t *c) {
    return c->level_count + c->range_count + c->copy_count + c->gaps;
}

static inline bool sbi_part_has_number(const sbi_column_t *c, int64_t part) {
    return part >= c->level_count && part < c->level_count + c->range_count;
}

static inline bool sbi_always_has_number(const sbi_column_t *c) {
    return c->range_count == sbi_part_count(c);
}

/* How well a value suits what was fitted, from best to worst. */
typedef enum {
    SBI_USUAL,
    SBI_UNUSUAL,   /* possible, though no sample would have it */
    SBI_IMPOSSIBLE /* the nearest part stands in for it */
} sbi_fitness_t;

typedef struct {
    int64_t part;
    double number;
    sbi_fitness_t fitness;
} sbi_cell_t;

/* A cell to encode, which is no gap. */
typedef struct {
    double value;
    const double *row; /* for copies */
    double jitter;     /* from −½ to ½: its place within a step of the lattice */
    double *log_slope; /* gains the cell's term in the log-density, unless it is NULL */
} sbi_value_t;

typedef struct {
    int64_t group;
    int64_t row;
} sbi_person_t;

/* What a kind is fitted to. */
typedef struct {
    sbdm_column_t declared; /* with infinite bounds for none */
    double *values;         /* of every row, with NaN for gaps and missing cells; may be spoiled */
    int64_t rows;
    sbi_sample_t sample; /* of those that are numbers, with their least and most */
    double copies;       /* rows for each independent one */
    int64_t least_people;
    const sbi_person_t *people; /* every row, with each group's together */
    int64_t zeros;              /* of the sample, once they have been set aside */
    sbi_lattice_t lattice;      /* if that is known */
    bool narrow;                /* the data is float32 */
    bool finds_states;          /* levels and modes, that is */
    bool is_scale;              /* a number that ends where its values do */
    bool cautious;              /* as for a warp */
    bool is_condition;
    sbi_warp_scale_t warp_scale;
    double *work;       /* has room for the sample, and for two values a level */
    sbi_entry_t *spare; /* has room for the sample */
} sbi_evidence_t;

typedef struct {
    /* Fills a draft, which has its copies and room for the rest. False if another kind suits. */
    bool (*fit)(sbi_evidence_t *evidence, sbi_column_t *column);
    sbi_cell_t (*encode)(const sbi_column_t *column, sbi_value_t value);
    /* For a part that is not the gap. */
    double (*decode)(const sbi_column_t *column, sbi_cell_t cell, const double *row);
    sbdm_column_kind_t (*describe)(const sbi_column_t *column);
} sbi_kind_t;

extern const sbi_kind_t sbi_constant_kind, sbi_category_kind, sbi_few_valued_kind, sbi_number_kind;

/* Tries the kinds in turn. False if a category has too many levels. */
bool sbi_column_fit(sbi_evidence_t *evidence, sbi_column_t *column);

/* These take gaps too. */
sbi_cell_t sbi_column_encode(const sbi_column_t *column, sbi_value_t value);
double sbi_column_decode(const sbi_column_t *column, sbi_cell_t cell, const double *row);
sbdm_column_kind_t sbi_column_kind(const sbi_column_t *column);

/* For the kinds. Lists the distinct values as levels, and gives false if there are too many. */
bool sbi_list_levels(const sbi_evidence_t *evidence, int64_t most, sbi_column_t *column);
/* Gives how many people have each level, in the work. */
double *sbi_count_people(const sbi_evidence_t *evidence, const sbi_column_t *column);
int64_t sbi_nearest(const double *values, int64_t count, double value);
int64_t sbi_nearest_level(const sbi_column_t *column, double value);
bool sbi_is_level(const sbi_column_t *column, double value); /* exactly */
double sbi_decode_level(const sbi_column_t *column, sbi_cell_t cell, const double *row);

/* In nats: the further surprise of a value that was left out for being rare. */
static const double SBI_RARE_COST = 5;

/* A whole number with so many digits is an id, and never a value of its own, however often it
 * comes. */
bool sbi_is_identifier(double value);

/* From the declaration alone, and with the lattice of the values and the edges of the sample. */
sbi_support_t sbi_declared_support(const sbdm_column_t *declared);
sbi_support_t sbi_find_support(const sbi_evidence_t *evidence);

/* Sets `least` and `most` to how far a condition may go, given the range that training has seen. */
void sbi_widen_range(double least, double most, sbi_support_t *support);

/* The nearest value that a sample may have. One that is not finite stays, so as to be noticed. */
double sbi_support_snap(const sbi_support_t *support, double value);

/* The same value, moved if storing it as a float32 would take it past a bound. */
double sbi_support_narrow(const sbi_support_t *support, double value);
sbi_fitness_t sbi_support_judge(const sbi_support_t *support, double value);

#endif
