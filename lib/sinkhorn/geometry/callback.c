/* The user's own cost between points. */
#include "sinkhorn/geometry/tiles.h"

static sbdm_status_t split(sbdm_context_t *context, sbi_arena_t *memory, sbi_problem_t *problem) {
    for (sinkhorn_side_t side = 0; side < 2; side++)
        SBI_TRY(sbi_check_input(context, sbi_side_name(side), &problem->margins[side].points,
                                SBI_ANY, SBI_ANY));
    return sbi_split_by_minima(context, memory, problem);
}

static sbdm_status_t tile(sbdm_context_t *context, const sbi_problem_t *problem,
                          const sbi_cost_tile_t *t) {
    const sbdm_output_t costs = sbdm_output_f64(t->costs, t->lists[0].count, t->lists[1].count);
    return sbi_check_callback(
        context, "the cost's tile",
        problem->callback.tile(problem->callback.user, &t->points[0], &t->points[1], &costs));
}

const sbi_cost_t sbi_callback_cost = {split, .tile = tile};

static sbdm_status_t metric_tile(void *user, const sbdm_input_t *source, const sbdm_input_t *target,
                                 const sbdm_output_t *costs) {
    const sbi_cost_t *metric = user;
    const int64_t d = source->columns;
    const double *x = source->data, *y = target->data;
    for (int64_t i = 0; i < source->rows; i++)
        for (int64_t j = 0; j < target->rows; j++)
            ((double *)costs->data)[i * target->rows + j] = metric->pair(d, x + i * d, y + j * d);
    return SBDM_OK;
}

sinkhorn_cost_t sbi_pair_by_pair(const sbi_cost_t *metric) {
    return (sinkhorn_cost_t){sizeof(sinkhorn_cost_t), metric_tile, .user = (void *)metric,
                             .concurrent = 1};
}
