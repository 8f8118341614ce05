/* Log-sums over a grid at the squared distance, one axis at a time (Solomon et al. 2015).
 *
 * Each axis is a matrix product between exponentials. Its outputs are cut into bands so narrow that
 * the kernel's range within one fits a double, and each band scales its inputs anew. So nothing
 * underflows at any ε, and where one band is enough this costs what the plain kernel does. */
#ifndef SBI_SINKHORN_PASSES_SEPARABLE_H
#define SBI_SINKHORN_PASSES_SEPARABLE_H

#include "sinkhorn/geometry/cost.h"

typedef struct {
    int64_t cells;
    int64_t stride; /* of a line of them */
    double spacing;
    int64_t band_cells;
    int64_t bands;
    double *tilts; /* for each band, a line: the log₂ of the kernel at the band's nearest cell */
    double *kernels; /* for each band, the rest of the kernel, packed for a product */
} sbi_axis_t;

typedef struct {
    int64_t axes;
    int64_t cells;
    sbi_axis_t along[3];
    double epsilon;    /* that the kernels are for */
    double *arrays[2]; /* lines of the axis that is summed next, and of the one after */
    sbi_per_worker_t work;
} sbi_separable_t;

bool sbi_is_separable(const sbi_problem_t *problem);

/* About as many pairs of a sweep take as long as one sum over the grid. */
double sbi_separable_work(const sbi_problem_t *problem);

/* For the problem's ε or any larger. */
sbdm_status_t sbi_separable_init(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbi_problem_t *problem, sbi_separable_t *separable);

/* For each listed row i, writes log₂ Σ_j 2^(inputs_j − log₂e · C_ij/ε) over the listed columns. */
sbdm_status_t sbi_separable_sum(sbdm_context_t *context, sbi_separable_t *separable, double epsilon,
                                sbi_list_t columns, const double *inputs, sbi_list_t rows,
                                double *outputs);

#endif
