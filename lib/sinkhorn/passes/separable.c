#include "sinkhorn/passes/separable.h"

#include "linalg/product.h"

enum {
    MOST_CELLS = 4096, /* of an axis, whose kernel has their square; longer ones go as points */
    MOST_KERNEL_VALUES = 1 << 25,
    /* A band's kernel runs from 1 to 2^RANGE. Weights stop at 2^−800, so what the floor adds to a
     * sum is below its rounding, and no product is subnormal. */
    RANGE = 740,
    TASK_LINES = 12, /* whole tiles of the product kernel */
    LEAST_SHARED_CELLS = 1 << 12,
};

/* In a band of w cells, the log₂ of the kernel varies by at most s (w − 1)(2n − w − 1). */
static int64_t band_cells(const sbi_problem_t *problem, int64_t axis) {
    const int64_t n = problem->grid.cells[axis];
    const double steepness = M_LOG2E * sbi_square(problem->grid.spacings[axis]) / problem->epsilon;
    int64_t width = n;
    while (steepness * (double)(width - 1) * (double)(2 * n - width - 1) > RANGE)
        width = width > SBI_PANEL ? (width - 1) / SBI_PANEL * SBI_PANEL : width - 1;
    return width;
}

static int64_t kernel_values(int64_t cells, int64_t width) {
    return sbi_divide_up(cells, width) * cells * sbi_round_up(width, SBI_PANEL);
}

bool sbi_is_separable(const sbi_problem_t *problem) {
    bool fits = problem->grid.axes > 1 && problem->cost == &sbi_squared_cost;
    for (int64_t k = 0; fits && k < problem->grid.axes; k++)
        fits = problem->grid.cells[k] <= MOST_CELLS &&
               kernel_values(problem->grid.cells[k], band_cells(problem, k)) <= MOST_KERNEL_VALUES;
    return fits;
}

/* A multiply-add in a product takes a tenth as long as a pair, and an exponential twice. */
double sbi_separable_work(const sbi_problem_t *problem) {
    double work = 0;
    for (int64_t k = 0; k < problem->grid.axes; k++) {
        const int64_t n = problem->grid.cells[k], width = band_cells(problem, k);
        work += (double)kernel_values(n, width) / (double)n / 10 +
                (double)(2 * sbi_divide_up(n, width) + 8);
    }
    return work * (double)problem->margins[0].count;
}

sbdm_status_t sbi_separable_init(sbdm_context_t *context, sbi_arena_t *memory,
                                 const sbi_problem_t *problem, sbi_separable_t *s) {
    *s = (sbi_separable_t){problem->grid.axes, .cells = problem->margins[0].count};
    int64_t values = 0, longest = 0;
    for (int64_t k = 0; k < s->axes; k++) {
        const int64_t n = problem->grid.cells[k], width = band_cells(problem, k);
        sbi_axis_t *axis = &s->along[k];
        *axis = (sbi_axis_t){n, sbi_spread_stride(n), problem->grid.spacings[k], width,
                             .bands = sbi_divide_up(n, width)};
        axis->tilts = sbi_take(context, memory, axis->bands * axis->stride, sizeof(double));
        axis->kernels = sbi_take(context, memory, kernel_values(n, width), sizeof(double));
        if (!axis->tilts || !axis->kernels)
            return SBDM_OUT_OF_MEMORY;
        values = sbi_max(values, s->cells / n * axis->stride);
        longest = sbi_max(longest, axis->stride);
    }
    for (int k = 0; k < 2; k++)
        if (!(s->arrays[k] = sbi_take(context, memory, values, sizeof(double))))
            return SBDM_OUT_OF_MEMORY;
    return sbi_per_worker_in(context, memory, context->threads, longest * 2 * TASK_LINES,
                             sizeof(double), &s->work);
}

static double *kernel_of(const sbi_axis_t *axis, int64_t band) {
    return axis->kernels + band * axis->cells * sbi_round_up(axis->band_cells, SBI_PANEL);
}

static void fill_band(const sbi_kernels_t *kernels, const sbi_axis_t *axis, int64_t band,
                      double epsilon) {
    const double steepness = M_LOG2E * sbi_square(axis->spacing) / epsilon;
    const int64_t first = band * axis->band_cells,
                  last = sbi_min(first + axis->band_cells, axis->cells) - 1;
    const int64_t padded = sbi_round_up(axis->band_cells, SBI_PANEL);
    const sbi_strides_t strides = sbi_packed_strides(kernels, axis->cells, padded);
    double *kernel = kernel_of(axis, band), *tilts = axis->tilts + band * axis->stride;
    for (int64_t j = 0; j < axis->cells; j++) {
        const double nearest = sbi_square((double)(j - sbi_clamp(j, first, last)));
        tilts[j] = -steepness * nearest;
        for (int64_t i = 0; i < padded; i++)
            kernel[sbi_offset(strides, j, i)] =
                -steepness * (sbi_square((double)(sbi_min(first + i, last) - j)) - nearest);
    }
    for (int64_t j = axis->cells; j < axis->stride; j++)
        tilts[j] = -INFINITY;
    kernels->powers(axis->cells * padded, kernel);
    for (int64_t at = 0; at < axis->cells * padded; at++)
        kernel[at] *= ldexp(1, RANGE);
}

/* Sums the last axis of an array, and makes it the first. */
typedef struct {
    const sbi_kernels_t *kernels;
    const sbi_separable_t *separable;
    const sbi_axis_t *axis, *next;
    const double *from;
    double *to;
    int64_t lines;
} pass_t;

/* Gives each line's log₂ scale, which is −∞ if it is empty. */
static void exponentiate(const pass_t *p, int64_t band, int64_t first, int64_t count,
                         double *weights, double *scales) {
    const int64_t stride = p->axis->stride;
    for (int64_t done = 0; done < count; done += SBI_GIBBS_ROWS) {
        sbi_gibbs_t g = {.count = (int)sbi_min(SBI_GIBBS_ROWS, count - done),
                         .length = sbi_round_up(p->axis->cells, SBI_PANEL),
                         .scale = 1,
                         .bias = p->axis->tilts + band * stride,
                         .weights = weights + done * stride,
                         .weight_stride = stride};
        for (int i = 0; i < g.count; i++)
            g.rows[i] = p->from + (first + done + i) * stride;
        p->kernels->f64.peaks(&g);
        for (int i = 0; i < g.count; i++) {
            g.shifts[i] = isfinite(g.totals[i]) ? -g.totals[i] : 0;
            scales[done + i] = g.totals[i] - RANGE;
        }
        p->kernels->f64.weigh(&g);
    }
}

static sbdm_status_t sum_lines(void *argument, int64_t task, int worker) {
    const pass_t *p = argument;
    const sbi_axis_t *axis = p->axis;
    const int64_t first = task * TASK_LINES, count = sbi_min(TASK_LINES, p->lines - first),
                  padded = sbi_round_up(axis->band_cells, SBI_PANEL),
                  step = p->lines / p->next->cells * p->next->stride;
    double *weights = sbi_worker_block(&p->separable->work, worker),
           *sums = weights + TASK_LINES * axis->stride, scales[TASK_LINES] = {0},
           *places[TASK_LINES];
    for (int64_t k = 0; k < count; k++)
        places[k] =
            p->to + (first + k) / p->next->cells * p->next->stride + (first + k) % p->next->cells;
    for (int64_t band = 0; band < axis->bands; band++) {
        exponentiate(p, band, first, count, weights, scales);
        sbi_product(p->kernels, &(sbi_product_t){.in_double = true,
                                                 .rows = count,
                                                 .depth = axis->cells,
                                                 .panels = padded / SBI_PANEL,
                                                 .a = weights,
                                                 .a_row = axis->stride,
                                                 .a_depth = 1,
                                                 .b = kernel_of(axis, band),
                                                 .b_strides = sbi_packed_strides(
                                                     p->kernels, axis->cells, padded),
                                                 .c = sums,
                                                 .c_strides = {padded, SBI_PANEL}});
        p->kernels->f64.logs(count * padded, sums);
        const int64_t start = band * axis->band_cells;
        for (int64_t i = 0; i < sbi_min(axis->band_cells, axis->cells - start); i++)
            for (int64_t k = 0; k < count; k++)
                places[k][(start + i) * step] = sums[k * padded + i] + scales[k];
    }
    return SBDM_OK;
}

/* Lists ascend, so the line is mostly that of the last cell, which saves a division. */
static int64_t locate(const sbi_axis_t *axis, int64_t cell, int64_t *line) {
    if (cell < *line * axis->cells || cell >= (*line + 1) * axis->cells)
        *line = cell / axis->cells;
    return cell + *line * (axis->stride - axis->cells);
}

sbdm_status_t sbi_separable_sum(sbdm_context_t *context, sbi_separable_t *s, double epsilon,
                                sbi_list_t columns, const double *inputs, sbi_list_t rows,
                                double *outputs) {
    const sbi_kernels_t *kernels = sbi_kernels(context->isa);
    const sbi_axis_t *last = &s->along[s->axes - 1];
    for (int64_t k = 0; epsilon != s->epsilon && k < s->axes; k++)
        for (int64_t band = 0; band < s->along[k].bands; band++)
            fill_band(kernels, &s->along[k], band, epsilon);
    s->epsilon = epsilon;
    double *from = s->arrays[0], *to = s->arrays[1];
    for (int64_t at = 0; columns.count < s->cells && at < s->cells / last->cells * last->stride;
         at++)
        from[at] = -INFINITY;
    int64_t line = 0;
    for (int64_t j = 0; j < columns.count; j++)
        from[locate(last, sbi_listed(columns, j), &line)] = inputs[j];
    for (int64_t k = s->axes - 1; k >= 0; k--) {
        pass_t pass = {kernels,
                       s,
                       &s->along[k],
                       k > 0 ? &s->along[k - 1] : last,
                       from,
                       to,
                       s->cells / s->along[k].cells};
        SBI_TRY(sbi_parallel(context,
                             sbi_product_is_tuned(kernels) && s->cells >= LEAST_SHARED_CELLS,
                             sbi_divide_up(pass.lines, TASK_LINES), sum_lines, &pass));
        to = from;
        from = pass.to;
    }
    for (int64_t i = 0; i < rows.count; i++)
        outputs[i] = from[locate(last, sbi_listed(rows, i), &line)];
    return SBDM_OK;
}
