/* Rows with a few numbers each, in an order that can be changed to bring neighbours together. */
#ifndef SBI_SINKHORN_PASSES_CLOUD_H
#define SBI_SINKHORN_PASSES_CLOUD_H

#include "sinkhorn/passes/affinity.h"

typedef struct {
    int64_t count;
    int64_t dimension;
    int64_t *places;
    double *values; /* a row for each, in the same order */
} sbi_cloud_t;

/* Has every place once, in order. The values are the caller's to fill. */
sbdm_status_t sbi_cloud_init(sbdm_context_t *context, sbi_arena_t *memory, int64_t count,
                             int64_t dimension, sbi_cloud_t *cloud);

/* The same for an affinity's rows, with their coordinates. Its first fields suffice. */
sbdm_status_t sbi_cloud_of_rows(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbi_affinity_t *affinity, sbi_cloud_t *cloud);

static inline sbi_cloud_t sbi_cloud_part(sbi_cloud_t cloud, int64_t first, int64_t count) {
    return (sbi_cloud_t){count, cloud.dimension, cloud.places + first,
                         cloud.values + first * cloud.dimension};
}

void sbi_cloud_swap(sbi_cloud_t cloud, int64_t i, int64_t j);

/* The rest are for at most SBI_MAX_FUSED_DEPTH values a row. */

typedef struct {
    double least[SBI_MAX_FUSED_DEPTH];
    double most[SBI_MAX_FUSED_DEPTH];
    int longest; /* axis */
} sbi_extent_t;

sbi_extent_t sbi_cloud_extent(sbi_cloud_t cloud);

/* Cuts two rows or more through the middle of an axis. `depth` counts the cuts so far,
 * which this keeps below 100. */
void sbi_cloud_halve(sbi_cloud_t cloud, const sbi_extent_t *extent, int axis, int depth,
                     sbi_cloud_t halves[2]);

enum {
    SBI_MOST_PARTS = 64
};

/* Cuts it into up to `most` compact parts of about equal size, as tasks. Returns their number. */
int64_t sbi_cloud_divide(sbi_cloud_t cloud, int64_t most, sbi_cloud_t *parts);

#endif
