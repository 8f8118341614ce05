/* The affinity of any point of one side, a row, to the active points of the other, the columns.
 * It comes in float32 or float64, in whichever way is cheapest within a memory budget. */
#ifndef SBI_SINKHORN_AFFINITY_H
#define SBI_SINKHORN_AFFINITY_H

#include "kernels/kernels.h"
#include "sinkhorn/problem.h"

typedef enum {
    SBI_FUSED,     /* formed inside the Gibbs kernel, at low dimension */
    SBI_BY_BLOCKS, /* formed for a block of rows at a time, and forgotten */
    SBI_CACHED     /* formed once for all rows */
} sbi_supply_t;

typedef struct {
    /* The caller sets these. */
    const sbi_problem_t *problem;
    sinkhorn_side_t side;
    const sbdm_input_t *new_points; /* the rows, in place of that side's own; or NULL */
    sbdm_type_t type;
    int64_t cache_budget; /* in bytes; 0 where each row is wanted once */

    const sbi_kernels_t *kernels;
    const sbi_typed_kernels_t *typed;
    const sbi_margin_t *columns;
    sbi_supply_t supply;
    bool concurrent;    /* whether tasks may load blocks */
    int64_t length;     /* of a row, padded to whole panels */
    int64_t stride;     /* from one stored row to the next */
    int64_t block_rows; /* the most that one load takes */
    void *packed;       /* the columns' centred points */
    sbi_strides_t packed_strides;
    void *cache;
    sbi_per_worker_t blocks;
    sbi_per_worker_t points;
    sbi_per_worker_t work;
} sbi_affinity_t;

sbdm_status_t sbi_affinity_init(sbdm_context_t *context, sbi_arena_t *memory,
                                sbi_affinity_t *affinity);

/* Makes those rows ready on a worker, until its next load. */
void sbi_affinity_load(const sbi_affinity_t *affinity, int worker, const int64_t *rows,
                       int64_t count);

/* What a Gibbs kernel reads for one of them: its affinities, or if fused its doubled point. */
const void *sbi_affinity_row(const sbi_affinity_t *affinity, int worker, const int64_t *rows,
                             int64_t index);

/* One value, for a row of the side's own and the place of a column among the active ones. */
double sbi_affinity_at(const sbi_affinity_t *affinity, int64_t row, int64_t column);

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

#endif
