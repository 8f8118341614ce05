/* A grid's cells as points. */
#include "sinkhorn/geometry/points.h"

#include "core/sized.h"

static sbdm_status_t check_axes(sbdm_context_t *context, sinkhorn_grid_t *grid, int64_t *count) {
    SBI_TRY(sbi_check_integer(context, "the grid's axes", grid->axes, 1, 3));
    *count = 1;
    for (int64_t k = 0; k < grid->axes; k++) {
        SBI_TRY(sbi_check_integer(context, "the cells of an axis", grid->cells[k], 1, INT32_MAX));
        SBI_TRY(sbi_check_real(context, "a grid's spacing", grid->spacings[k], 0, 1e100));
        if (grid->spacings[k] == 0)
            grid->spacings[k] = 1 / (double)sbi_max(grid->cells[k] - 1, 1);
        *count = sbi_size_product(*count, grid->cells[k]);
    }
    return sbi_check_integer(context, "the number of cells", *count, 1, SBI_MAX_POINTS);
}

sbdm_status_t sbi_read_grid(sbdm_context_t *context, sbi_arena_t *memory,
                            const sinkhorn_grid_t *grid, sbi_problem_t *problem) {
    sinkhorn_grid_t *own = &problem->grid;
    int64_t count;
    own->size = sizeof *own;
    SBI_TRY(sbi_sized_read(context, "grid", grid, own));
    SBI_TRY(check_axes(context, own, &count));
    double *points = sbi_take_uncleared(context, memory, count * own->axes, sizeof *points);
    if (!points)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count; i++)
        for (int64_t k = own->axes - 1, rest = i; k >= 0; rest /= own->cells[k--])
            points[i * own->axes + k] = (double)(rest % own->cells[k]) * own->spacings[k];
    problem->margins[0].points = problem->margins[1].points =
        sbdm_input_f64(points, count, own->axes);
    return SBDM_OK;
}
