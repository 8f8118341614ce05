/* A cost that is given for every pair. */
#include "sinkhorn/geometry/tiles.h"

static sbdm_status_t tile(sbdm_context_t *context, const sbi_problem_t *problem,
                          const sbi_cost_tile_t *t) {
    (void)context;
    const sbdm_input_t matrix = problem->matrix;
    const sbi_list_t rows = t->lists[SINKHORN_SOURCE], columns = t->lists[SINKHORN_TARGET];
    if (matrix.order == SBDM_COLUMN_MAJOR) {
        for (int64_t j = 0; j < columns.count; j++)
            for (int64_t i = 0; i < rows.count; i++)
                t->costs[i * columns.count + j] =
                    sbi_element(&matrix, sbi_listed(rows, i), sbi_listed(columns, j));
        return SBDM_OK;
    }
    for (int64_t i = 0; i < rows.count; i++) {
        double *costs = t->costs + i * columns.count;
        if (!columns.indices)
            sbi_read_row(&matrix, sbi_listed(rows, i), costs);
        for (int64_t j = 0; columns.indices && j < columns.count; j++)
            costs[j] = sbi_element(&matrix, sbi_listed(rows, i), columns.indices[j]);
    }
    return SBDM_OK;
}

const sbi_cost_t sbi_matrix_cost = {sbi_split_by_minima, .tile = tile};
