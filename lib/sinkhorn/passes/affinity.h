/* The affinities of some points of one side, the rows, to some of the other, the columns. They come
 * in float32 or float64, in whichever way is cheapest within a memory budget. A row or a column is
 * named by its place in its list. */
#ifndef SBI_SINKHORN_PASSES_AFFINITY_H
#define SBI_SINKHORN_PASSES_AFFINITY_H

#include "sinkhorn/geometry/tiles.h"

enum {
    SBI_MOST_BLOCK_ROWS = 96
};

typedef enum {
    SBI_FUSED,     /* formed inside the Gibbs kernel, at low dimension */
    SBI_BY_BLOCKS, /* formed for a block of rows at a time, and forgotten */
    SBI_CACHED     /* formed once for all rows */
} sbi_supply_t;

typedef struct {
    /* The caller sets these. */
    const sbi_problem_t *problem;
    sinkhorn_side_t side;
    sbi_list_t rows;
    sbi_list_t columns;
    sbdm_type_t type;
    const sbdm_input_t *new_points; /* that `rows` lists, in place of that side's own; or NULL */
    int64_t cache_budget;           /* in bytes; 0 where each row is wanted once */
    bool stored;                    /* they are cached at any dimension and size */
    sbi_list_t wanted;              /* with indices, the only places that will be loaded */

    const sbi_kernels_t *kernels;
    const sbi_typed_kernels_t *typed;
    sbi_supply_t supply;
    bool concurrent;    /* whether tasks may load blocks */
    int64_t length;     /* of a row, padded to whole panels */
    int64_t stride;     /* from one stored row to the next */
    int64_t block_rows; /* the most that one load takes */
    void *packed;       /* the columns' coordinates, at a metric */
    sbi_strides_t packed_strides;
    sbi_tile_reader_t reader; /* at any other cost */
    void *cache;
    int32_t *slots; /* of each place in the cache */
    sbi_per_worker_t blocks;
    sbi_per_worker_t points;
    sbi_per_worker_t work;
} sbi_affinity_t;

/* Between the active points of both sides, for the caller to change or complete. */
sbi_affinity_t sbi_affinity_of(const sbi_problem_t *problem, sinkhorn_side_t side,
                               sbdm_type_t type);

sbdm_status_t sbi_affinity_init(sbdm_context_t *context, sbi_arena_t *memory,
                                sbi_affinity_t *affinity);

/* Makes those rows ready on a worker, until its next load. */
sbdm_status_t sbi_affinity_load(const sbi_affinity_t *affinity, int worker, const int64_t *places,
                                int64_t count);

/* What a Gibbs kernel reads for one of them: its affinities, or if fused its point. */
const void *sbi_affinity_row(const sbi_affinity_t *affinity, int worker, const int64_t *places,
                             int64_t index);

/* Of one row, at a metric. */
void sbi_row_coordinates(const sbi_affinity_t *affinity, int64_t place, double *coordinates);

/* The sbi_level of one row, which may be a new point. `work` has room for a point. */
double sbi_row_level(const sbi_affinity_t *affinity, int64_t place, double *work);

/* What multiplies a row's coordinates in a kernel. */
static inline double sbi_row_factor(const sbi_affinity_t *affinity) {
    return affinity->problem->cost->form == SBI_FORM_DOT ? 2 : 1;
}

/* Access to arrays in the working type. */
static inline void *sbi_typed_at(sbdm_type_t type, const void *array, int64_t index) {
    return (char *)array + index * (int64_t)sbi_type_size(type);
}

static inline double sbi_typed_get(sbdm_type_t type, const void *array, int64_t index) {
    return type == SBDM_FLOAT32 ? (double)((const float *)array)[index]
                                : ((const double *)array)[index];
}

static inline void sbi_typed_set(sbdm_type_t type, void *array, int64_t index, double value) {
    if (type == SBDM_FLOAT32)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

/* Gathers `count` values, and pads them to whole panels. */
void sbi_typed_gather(sbdm_type_t type, const void *from, const int32_t *places, int64_t count,
                      double padding, void *to);

/* Adds `count` values to their places, times the factor. */
void sbi_typed_scatter(sbdm_type_t type, const void *from, const int32_t *places, int64_t count,
                       double factor, void *to);

#endif
