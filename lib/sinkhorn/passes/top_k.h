/* The largest few of a stream of scores, in a heap with the least of them on top. */
#ifndef SBI_SINKHORN_PASSES_TOP_K_H
#define SBI_SINKHORN_PASSES_TOP_K_H

#include "core/base.h"

typedef struct {
    double score;
    int64_t index;
} sbi_scored_t;

/* Fills the heap with places that any finite score takes. Their index is −1. */
static inline void sbi_top_clear(sbi_scored_t *heap, int64_t count) {
    for (int64_t k = 0; k < count; k++)
        heap[k] = (sbi_scored_t){-INFINITY, -1};
}

/* Drops the top for `entrant`. */
static inline void sbi_top_replace(sbi_scored_t *heap, int64_t count, sbi_scored_t entrant) {
    int64_t at = 0;
    for (int64_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].score < heap[child].score;
        if (heap[child].score >= entrant.score)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = entrant;
}

/* Turns the heap into a list, the largest first. */
static inline void sbi_top_sort(sbi_scored_t *heap, int64_t count) {
    while (--count > 0) {
        const sbi_scored_t least = heap[0];
        sbi_top_replace(heap, count, heap[count]);
        heap[count] = least;
    }
}

#endif
