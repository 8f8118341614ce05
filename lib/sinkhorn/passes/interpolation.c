#include "sinkhorn/passes/interpolation.h"

#include "linalg/product.h"

#include <float.h>
#include <string.h>

enum {
    LINE_BYTES = 64,
    LOW_ORDER = 8,
    HIGH_ORDER = 12,
    NODES_A_PAIR = 12, /* multiply-adds at the nodes that take as long as a pair does */
    /* Rows that are summed directly are cut into smaller boxes first, which keep fewer columns. */
    DIRECT_ADVANTAGE = 2,
    NOISE_ROUNDINGS = 16, /* what rounding at the nodes leaves in the last terms */
};

/* Below this error, three dimensions need the higher order to keep their boxes large. */
static const double FINE_ACCURACY = 1e-5;

/* A mean is a slope of the log-sum, and its error counts for this much less. */
static const double MEAN_SLACK = 2;

/* A series falls by about this much a term where it is accepted. */
static const double DECAY = 0.3;

static int64_t kernel_bytes(const sbi_interpolation_t *in) {
    return LINE_BYTES * ((in->channels + 1) * in->count +
                         (int64_t)(SBI_MAX_NODE_DEPTH * in->order + 1) * SBI_NODE_CHUNK);
}

sbdm_status_t sbi_interpolation_init(sbdm_context_t *context, sbi_arena_t *memory, int workers,
                                     sbi_interpolation_t *in) {
    const sbi_affinity_t *a = &in->softmax->affinity;
    in->accuracy = fmax(
        in->accuracy, NOISE_ROUNDINGS * (a->type == SBDM_FLOAT32 ? FLT_EPSILON : 16 * DBL_EPSILON));
    const int order = in->order = a->problem->dimension < 3      ? SBI_MAX_NODE_ORDER
                                  : in->accuracy < FINE_ACCURACY ? HIGH_ORDER
                                                                 : LOW_ORDER;
    in->count = 1;
    for (int64_t k = 0; k < a->problem->dimension; k++)
        in->count *= order;
    for (int node = 0; node < order; node++) {
        const double angle = SBI_PI * (node + 0.5) / order;
        in->nodes[node] = cos(angle);
        for (int degree = 0; degree < order; degree++)
            in->transform[node * order + degree] =
                (degree ? 2.0 : 1.0) / order * cos(degree * angle);
    }
    return sbi_per_worker_in(
        context, memory, workers,
        kernel_bytes(in) + (in->channels + 2) * in->count * (int64_t)sizeof(double), 1, &in->work);
}

bool sbi_interpolation_pays(const sbi_interpolation_t *in, const sbi_tile_t *tile) {
    const int64_t terms = (in->channels + 1) * in->count;
    const int64_t rows_worth = terms / NODES_A_PAIR + in->order * tile->rows.dimension;
    return tile->rows.count > DIRECT_ADVANTAGE * rows_worth && tile->columns.count > terms;
}

/* In place. Each round transforms the first axis and makes it the last. */
static void find_coefficients(const sbi_interpolation_t *in, double *values, double *spare) {
    const int64_t order = in->order, rest = in->count / order;
    for (int64_t done = 1; done < in->count; done *= order) {
        memset(spare, 0, (size_t)in->count * sizeof *spare);
        for (int64_t r = 0; r < rest; r++) {
            double line[SBI_MAX_NODE_ORDER];
            for (int64_t node = 0; node < order; node++)
                line[node] = values[node * rest + r];
            sbi_add_row_product(order, order, line, in->transform, spare + r * order);
        }
        memcpy(values, spare, (size_t)in->count * sizeof *values);
    }
}

/* The mean square of the terms that are missing along each axis, going by the last two degrees,
 * since a symmetry can take out either. A polynomial's own mean square is ½. */
static void add_tails(const sbi_interpolation_t *in, const double *coefficients, int64_t dimension,
                      double unit, double *tails) {
    for (int64_t at = 0; at < in->count; at++) {
        int degrees[SBI_MAX_NODE_DEPTH];
        double square = sbi_square(coefficients[at] / unit);
        for (int k = (int)dimension - 1, rest = (int)at; k >= 0; k--, rest /= in->order) {
            degrees[k] = rest % in->order;
            square *= degrees[k] > 0 ? 0.5 : 1;
        }
        for (int64_t k = 0; k < dimension; k++)
            if (degrees[k] >= in->order - 2)
                tails[k] +=
                    square * sbi_square(degrees[k] == in->order - 1 ? DECAY : DECAY * DECAY);
    }
}

static double evaluate(const sbi_interpolation_t *in, const double *coefficients,
                       double polynomials[][SBI_MAX_NODE_ORDER], int64_t dimension) {
    double partial[2][HIGH_ORDER * HIGH_ORDER];
    int64_t rest = in->count;
    for (int64_t k = 0; k + 1 < dimension; k++) {
        rest /= in->order;
        memset(partial[k], 0, (size_t)rest * sizeof(double));
        sbi_add_row_product(in->order, rest, polynomials[k], coefficients, partial[k]);
        coefficients = partial[k];
    }
    return sbi_dot(in->order, polynomials[dimension - 1], coefficients);
}

static void write_rows(const sbi_interpolation_t *in, const sbi_tile_t *tile,
                       const sbi_view_t *view, const double *series, const sbi_channels_t *c) {
    const int64_t d = tile->rows.dimension;
    double polynomials[SBI_MAX_NODE_DEPTH][SBI_MAX_NODE_ORDER] = {{0}};
    for (int64_t i = 0; i < tile->rows.count; i++) {
        double tilt = 0;
        for (int64_t k = 0; k < d; k++) {
            SBI_NO_SPECULATION
            const double offset = tile->rows.values[i * d + k] - view->centre[k];
            double *t = polynomials[k];
            t[0] = 1;
            t[1] = view->radii[k] > 0 ? offset / view->radii[k] : 0;
            for (int degree = 2; degree < in->order; degree++)
                t[degree] = 2 * t[1] * t[degree - 1] - t[degree - 2];
            tilt += 2 * offset * view->box.partner[k];
        }
        const int64_t place = tile->rows.places[i];
        c->log_sums[place] = evaluate(in, series, polynomials, d) - M_LN2 * view->shift +
                             tilt / in->softmax->epsilon;
        for (int64_t k = 0; k < in->channels; k++)
            c->means[place * c->mean_stride + k] =
                evaluate(in, series + (k + 1) * in->count, polynomials, d);
    }
}

bool sbi_interpolate(const sbi_interpolation_t *in, const sbi_tile_t *tile, sbi_view_t *view,
                     const sbi_channels_t *c) {
    char *work = sbi_worker_block(&in->work, tile->worker);
    double *series = (double *)(work + kernel_bytes(in)),
           *spare = series + (in->channels + 1) * in->count;
    const sbi_gibbs_t centre = sbi_view_gibbs(in->softmax, tile, view, NULL);
    in->softmax->affinity.typed->node_sums(&centre, &view->box,
                                           &(sbi_nodes_t){in->order, in->nodes, in->channels + 1,
                                                          c->values, c->value_stride, work,
                                                          series});
    for (int64_t at = 0; at < in->count; at++) {
        if (!(series[at] > 0))
            return false;
        for (int64_t k = 1; k <= in->channels; k++)
            series[k * in->count + at] /= series[at];
        series[at] = log(series[at]);
    }
    double tails[SBI_MAX_NODE_DEPTH] = {0}, total = 0;
    for (int64_t k = 0; k <= in->channels; k++) {
        const double unit = k ? fmax(MEAN_SLACK * c->spreads[k - 1], DBL_EPSILON) : 1;
        find_coefficients(in, series + k * in->count, spare);
        add_tails(in, series + k * in->count, tile->rows.dimension, unit, tails);
    }
    view->axis = 0;
    for (int k = 0; k < tile->rows.dimension; k++) {
        total += tails[k];
        view->axis = tails[k] > tails[view->axis] ? k : view->axis;
    }
    if (!(total <= sbi_square(in->accuracy)))
        return false;
    write_rows(in, tile, view, series, c);
    return true;
}
