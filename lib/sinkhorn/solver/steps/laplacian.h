/* Systems in a sparse graph's Laplacian, plus a positive diagonal.
 *
 * Conjugate gradients, preconditioned by approximate elimination (Kyng and Sachdeva 2016; Gao, Kyng
 * and Spielman 2023): a node's neighbours are joined by a sampled tree in place of a clique. That
 * serves however many decades the weights span. */
#ifndef SBI_SINKHORN_SOLVER_STEPS_LAPLACIAN_H
#define SBI_SINKHORN_SOLVER_STEPS_LAPLACIAN_H

#include "core/context_private.h"

typedef struct {
    int32_t ends[2];
    double weight;
} sbi_edge_t;

typedef struct {
    int64_t nodes;
    int64_t count; /* of edges, below 2^31 */
    sbi_edge_t *edges;
    double *ground; /* what each node adds to the diagonal */
} sbi_graph_t;

/* Takes the preconditioned residual down by `reduction`. Gives back the memory that it takes. */
sbdm_status_t sbi_laplacian_solve(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_graph_t *graph, const double *side, double reduction,
                                  double *solution);

#endif
