/* Gaussian elimination on the upper triangle: A = Uᵀ D⁻¹ U, where D is the diagonal of U. It is
 * Cholesky's method without the roots, and like that it is stable with no pivoting. Halving the
 * rows leaves nearly all the work to matrix products. Their multipliers borrow the lower triangle.
 */
#include "sinkhorn/solver/steps/elimination.h"

#include "linalg/product.h"

#include <float.h>
#include <string.h>

enum {
    STRIP_ROWS = 48,              /* whole panels, and whole tiles of the product kernel */
    LEAST_SHARED_TERMS = 1 << 20, /* fewer multiply-adds take less time than waking the threads */
};

/* Takes the pivots from `first` to `middle` out of the rows from there to `end`. */
typedef struct {
    const sbi_kernels_t *kernels;
    sbi_system_t system;
    int64_t first, middle, end;
} update_t;

static double *at(sbi_system_t system, int64_t row, int64_t column) {
    return system.values + row * system.stride + column;
}

/* Of a row, from a column that starts a panel to the end of its padding. */
static int64_t length_from(sbi_system_t system, int64_t column) {
    return sbi_round_up(system.order, SBI_PANEL) - column;
}

static sbdm_status_t update_strip(void *argument, int64_t strip, int worker) {
    (void)worker;
    const update_t *u = argument;
    const sbi_system_t s = u->system;
    const int64_t top = u->middle + strip * STRIP_ROWS, rows = sbi_min(STRIP_ROWS, u->end - top);
    for (int64_t k = u->first; k < u->middle; k++) {
        const double scale = -1 / *at(s, k, k);
        for (int64_t i = top; i < top + rows; i++)
            *at(s, i, k) = scale * *at(s, k, i);
    }
    const sbi_strides_t strides = {s.stride, SBI_PANEL};
    const sbi_product_t product = {.in_double = true,
                                   .rows = rows,
                                   .depth = u->middle - u->first,
                                   .panels = length_from(s, top) / SBI_PANEL,
                                   .a = at(s, top, u->first),
                                   .a_row = s.stride,
                                   .a_depth = 1,
                                   .b = at(s, u->first, top),
                                   .b_strides = strides,
                                   .start = at(s, top, top),
                                   .start_strides = strides,
                                   .c = at(s, top, top),
                                   .c_strides = strides};
    sbi_product(u->kernels, &product);
    return SBDM_OK;
}

/* Leaves zeros left of the diagonal in its panel, so that kernels can take the rows from there. */
static bool eliminate_panel(const sbi_kernels_t *kernels, sbi_system_t s, int64_t first,
                            int64_t end) {
    for (int64_t i = first; i < end; i++) {
        double multipliers[SBI_PANEL];
        for (int64_t k = first; k < i; k++)
            multipliers[k - first] = -*at(s, k, i) / *at(s, k, k);
        kernels->f64.add_rows((sbi_rows_t){i - first, length_from(s, first), s.stride},
                              at(s, first, first), multipliers, at(s, i, first));
        memset(at(s, i, first), 0, (size_t)(i - first) * sizeof(double));
        if (!(*at(s, i, i) >= DBL_MIN)) /* a smaller pivot has no reciprocal */
            return false;
    }
    return true;
}

/* The rows from `first` to `end` are free of all earlier pivots.
 * NOLINTNEXTLINE(misc-no-recursion): the depth is the log of the order. */
static bool eliminate(sbdm_context_t *context, sbi_system_t s, int64_t first, int64_t end) {
    const sbi_kernels_t *kernels = sbi_kernels(context->isa);
    if (end - first <= SBI_PANEL)
        return eliminate_panel(kernels, s, first, end);
    const int64_t middle = first + sbi_round_up((end - first) / 2, SBI_PANEL);
    if (!eliminate(context, s, first, middle))
        return false;
    update_t update = {kernels, s, first, middle, end};
    const int64_t terms = (middle - first) * (end - middle) * (s.order - middle);
    (void)sbi_parallel(context, sbi_product_is_tuned(kernels) && terms >= LEAST_SHARED_TERMS,
                       sbi_divide_up(end - middle, STRIP_ROWS), update_strip, &update);
    return eliminate(context, s, middle, end);
}

bool sbi_system_factor(sbdm_context_t *context, sbi_system_t system) {
    const size_t padding = (size_t)(length_from(system, 0) - system.order) * sizeof(double);
    for (int64_t i = 0; i < system.order; i++)
        memset(at(system, i, system.order), 0, padding);
    return eliminate(context, system, 0, system.order);
}

void sbi_system_solve(const sbi_kernels_t *kernels, sbi_system_t factor, double *side) {
    for (int64_t k = 0; k < factor.order; k++) {
        const int64_t from = k - k % SBI_PANEL;
        const double multiplier = -side[k] / *at(factor, k, k);
        kernels->f64.add_rows((sbi_rows_t){1, length_from(factor, from), factor.stride},
                              at(factor, k, from), &multiplier, side + from);
        side[k] = -multiplier;
    }
    for (int64_t k = factor.order - 1; k >= 0; k--) {
        const int64_t from = k - k % SBI_PANEL;
        const double own = side[k];
        side[k] = 0;
        const double later =
            kernels->f64.dot(length_from(factor, from), at(factor, k, from), side + from);
        side[k] = own - later / *at(factor, k, k);
    }
}
