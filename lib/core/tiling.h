/* How a job over many rows is cut into tiles, each one call of an approximator or a potential. */
#ifndef SBI_CORE_TILING_H
#define SBI_CORE_TILING_H

#include "core/context_private.h"

typedef struct {
    bool concurrent;
    int workers;
    int64_t rows; /* in a tile; the last may have fewer */
    int64_t count;
} sbi_tiling_t;

sbi_tiling_t sbi_tiling(const sbdm_context_t *context, bool concurrent, int64_t total_rows);

#endif
