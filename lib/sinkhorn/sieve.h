/* Sets aside the columns to which a tile of nearby rows sends next to nothing.
 *
 * A log-sum is convex in the row's point. So with c the centre of the tile's box and ȳ the mean
 * partner of c, every x in the box has
 *
 *     P(j | x) ≤ P(j | c) exp(2 (x − c)·(y_j − ȳ)/ε).
 *
 * A column goes if that is below `negligible` times its weight. Then no row loses more than that
 * share of its mass, and no column more than that share of its weight. */
#ifndef SBI_SINKHORN_SIEVE_H
#define SBI_SINKHORN_SIEVE_H

#include "sinkhorn/softmax.h"

/* One worker's copy of the columns, with those that are kept in front. Its affinity is fused. */
typedef struct {
    sbi_softmax_t
        kept;   /* its affinity's length counts them, and may be set back to an earlier one */
    void *sums; /* by column, for the caller to add to; they move with their columns */
    void *log_weights;
    void *work;
    int32_t *places; /* of each column in the original */
} sbi_sieve_t;

/* The bytes of a worker's block. */
int64_t sbi_sieve_bytes(const sbi_affinity_t *affinity);

/* Starts with all columns kept, and their sums at zero. */
sbi_sieve_t sbi_sieve_begin(const sbi_softmax_t *softmax, const double *log_weights, void *block);

/* Keeps those of the kept columns that matter to the listed rows. */
void sbi_sieve_narrow(sbi_sieve_t *sieve, const int64_t *rows, int64_t count, double negligible);

/* Writes the kept columns' sums to their places in a full row. */
void sbi_sieve_scatter(const sbi_sieve_t *sieve, void *row);

#endif
