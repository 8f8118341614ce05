/* By Hall's theorem, no plan exists just when some set of rows outweighs the columns that it can
 * reach. The iteration then drives those rows' potentials above all others, so that set turns up
 * as a prefix of the sorted rows. Checking a prefix is exact, whatever found it. */
#include "sinkhorn/solver/feasibility.h"

#include "sinkhorn/geometry/tiles.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Sums of the same masses in another order differ by less. */
static const double SUM_ROUNDING = 1e-12;

typedef struct {
    double log_sum;
    int64_t row;
} entry_t;

static int compare(const void *a, const void *b) {
    const entry_t *x = a, *y = b;
    return x->log_sum != y->log_sum ? (x->log_sum > y->log_sum) - (x->log_sum < y->log_sum)
                                    : (x->row > y->row) - (x->row < y->row);
}

static sbdm_status_t check(sbdm_context_t *context, sbi_arena_t *memory,
                           const sbi_problem_t *problem, sinkhorn_side_t side,
                           const double *log_sums, double tolerance) {
    const sbi_margin_t *rows = &problem->margins[side],
                       *columns = &problem->margins[sbi_other(side)];
    entry_t *order = sbi_take(context, memory, rows->active.count, sizeof *order);
    int64_t *unreached = sbi_take(context, memory, columns->active.count, sizeof *unreached);
    if (!order || !unreached)
        return SBDM_OUT_OF_MEMORY;
    sbi_tile_reader_t reader = {context, problem, side, .columns = columns->active,
                                .block_rows = 1};
    SBI_TRY(sbi_tile_reader_init(memory, &reader));
    for (int64_t i = 0; i < rows->active.count; i++)
        order[i] = (entry_t){log_sums[i], i};
    qsort(order, (size_t)rows->active.count, sizeof *order, compare);
    int64_t left = columns->active.count, worst_count = 0;
    for (int64_t j = 0; j < left; j++)
        unreached[j] = j;

    double held = 0, reached = 0, worst_held = 0, worst_reached = 0;
    for (int64_t i = 0; i < rows->active.count && left > 0; i++) {
        sbi_cost_tile_t tile;
        SBI_TRY(
            sbi_read_tile(&reader, 0, (sbi_list_t){1, rows->active.indices + order[i].row}, &tile));
        held += rows->masses[order[i].row];
        for (int64_t j = left - 1; j >= 0; j--) {
            if (tile.costs[unreached[j]] < INFINITY) {
                reached += columns->masses[unreached[j]];
                unreached[j] = unreached[--left];
            }
        }
        if (held - reached > worst_held - worst_reached) {
            worst_held = held;
            worst_reached = reached;
            worst_count = i + 1;
        }
    }
    if (2 * (worst_held - worst_reached) <= fmax(tolerance, SUM_ROUNDING))
        return SBDM_OK;
    const int digits = sbi_digits(worst_held, worst_reached);
    return SBI_FAIL(context, SBDM_INFEASIBLE,
                    "no feasible plan: %" PRId64 " %s points, such as point %" PRId64
                    " (counting from 0), hold %.*g of the mass, but have finite costs to only %.*g",
                    worst_count, sbi_side_name(side), rows->active.indices[order[0].row], digits,
                    worst_held, digits, worst_reached);
}

sbdm_status_t sbi_check_feasible(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbi_problem_t *problem, sinkhorn_side_t side,
                                 const double *log_sums, double tolerance) {
    sbi_mark_t mark = memory->top;
    const sbdm_status_t status = check(context, memory, problem, side, log_sums, tolerance);
    sbi_arena_rewind(memory, mark, SIZE_MAX);
    return status;
}
