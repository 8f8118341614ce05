/* Points at a metric: their coordinates, which are embedded and centred, and their extent. */
#ifndef SBI_SINKHORN_GEOMETRY_POINTS_H
#define SBI_SINKHORN_GEOMETRY_POINTS_H

#include "sinkhorn/geometry/cost.h"

static inline bool sbi_same_point(const sbdm_input_t *a, int64_t i, const sbdm_input_t *b,
                                  int64_t j) {
    bool same = true;
    for (int64_t k = 0; same && k < a->columns; k++)
        same = sbi_element(a, i, k) == sbi_element(b, j, k);
    return same;
}

/* Of a row of `points`, which are the side's own or are treated as such. */
void sbi_read_coordinates(const sbi_problem_t *problem, sinkhorn_side_t side,
                          const sbdm_input_t *points, int64_t row, double *coordinates);

/* Refuses points that the cost cannot embed. `work` has room for one. */
sbdm_status_t sbi_check_embedding(sbdm_context_t *context, const sbi_problem_t *problem,
                                  const char *name, const sbdm_input_t *points, double *work);

/* Checks both sides, and sets their centres, gaps, squares, spreads, radii and offsets. With
 * `one_origin`, the target takes the source's centre. */
sbdm_status_t sbi_measure_points(sbdm_context_t *context, sbi_arena_t *memory,
                                 sbi_problem_t *problem, bool one_origin);

/* Lists each side's active points, and sets their masses and every point's original. */
sbdm_status_t sbi_merge_duplicates(sbdm_context_t *context, sbi_arena_t *memory,
                                   sbi_problem_t *problem);

/* If the target is the source in any order, puts its active points in the source's, and marks the
 * problem as symmetric. */
sbdm_status_t sbi_find_symmetry(sbdm_context_t *context, sbi_arena_t *memory,
                                sbi_problem_t *problem);

/* Checks a grid, gives it to the problem, and makes its cells the points of both sides. */
sbdm_status_t sbi_read_grid(sbdm_context_t *context, sbi_arena_t *memory,
                            const sinkhorn_grid_t *grid, sbi_problem_t *problem);

#endif
