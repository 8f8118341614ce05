#include "sinkhorn/gromov/space.h"

#include "linalg/product.h"
#include "linalg/symmetric.h"
#include "random/noise.h"

#include <float.h>

enum {
    POWER_STEPS = 2, /* of subspace iteration (Halko, Martinsson and Tropp 2011) */
    SQUARED_ROWS = 64,
};

/* Of A's norm: an axis below the first is rounding, and a factor that leaves less than the second
 * is complete. That is what rounding leaves in a difference of squares. */
static const double LEAST_AXIS = 1e-12, MOST_RESIDUAL = 1e-6;

sbdm_status_t sbi_space_of_points(sbdm_context_t *context, const sbdm_input_t *points,
                                  sbi_space_t *s) {
    const int64_t d = s->rank = points->columns, width = sbi_space_width(s);
    s->values = sbi_scratch(context, (s->count + 2) * width, sizeof(double));
    if (!s->values)
        return SBDM_OUT_OF_MEMORY;
    double *centre = s->values + width, spread = 0;
    s->basis = centre + width;
    for (int64_t i = 0; i < s->count; i++) {
        sbi_read_row(points, i, s->basis + i * width);
        sbi_add_row_product(1, d, s->weights + i, s->basis + i * width, centre);
    }
    for (int64_t i = 0; i < s->count; i++) {
        double *row = s->basis + i * width;
        for (int64_t k = 0; k < d; k++)
            row[k] -= centre[k];
        spread += s->weights[i] * (row[d] = sbi_dot(d, row, row));
    }
    for (double *row = s->basis; row < s->basis + s->count * width; row += width) {
        row[d] -= spread;
        row[d + 1] = 1;
    }
    for (int64_t k = 0; k < d; k++)
        s->values[k] = -2;
    s->values[d] = 2 * spread;
    return SBDM_OK;
}

void sbi_apply_metric(const sbi_space_t *s, int64_t step, double *vector) {
    for (int64_t k = 0; k < s->rank; k++)
        vector[k * step] *= s->values[k];
    double *p = vector + s->rank * step, *one = p + step;
    const double of_p = *p;
    *p = *one;
    *one = of_p + s->values[s->rank] * *one;
}

/* A·V, for a row-major V of that many columns. */
static sbdm_status_t multiply(sbdm_context_t *context, const sbi_space_t *s, sbdm_input_t v,
                              double *out) {
    if (s->matrix.data)
        return sbi_multiply(context, SBDM_FLOAT64, s->matrix, v, out);
    double *inner = sbi_scratch(context, sbi_space_width(s) * v.columns, sizeof *inner);
    if (!inner)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(sbi_multiply(context, SBDM_FLOAT64, sbi_transposed(sbi_basis_of(s)), v, inner));
    for (int64_t k = 0; k < v.columns; k++)
        sbi_apply_metric(s, v.columns, inner + k);
    return sbi_multiply(context, SBDM_FLOAT64, sbi_basis_of(s),
                        sbdm_input_f64(inner, sbi_space_width(s), v.columns), out);
}

sbdm_status_t sbi_space_make_whole(sbdm_context_t *context, sbi_space_t *s) {
    const int64_t width = sbi_space_width(s);
    double *matrix = sbi_scratch(context, s->count * (s->count + width), sizeof *matrix);
    if (!matrix)
        return SBDM_OUT_OF_MEMORY;
    double *right =
        memcpy(matrix + s->count * s->count, s->basis, (size_t)(s->count * width) * sizeof *right);
    for (int64_t i = 0; i < s->count; i++)
        sbi_apply_metric(s, 1, right + i * width);
    s->matrix = sbdm_input_f64(matrix, s->count, s->count);
    return sbi_multiply(context, SBDM_FLOAT64, sbi_basis_of(s),
                        sbi_transposed(sbdm_input_f64(right, s->count, width)), matrix);
}

typedef struct {
    sbdm_input_t matrix;
    const double *masses;
    double *sums;
    sbi_per_worker_t rows;
} squaring_t;

static sbdm_status_t square_block(void *argument, int64_t block, int worker) {
    const squaring_t *job = argument;
    const int64_t n = job->matrix.rows;
    double *row = sbi_worker_block(&job->rows, worker);
    for (int64_t i = block * SQUARED_ROWS; i < sbi_min((block + 1) * SQUARED_ROWS, n); i++) {
        sbi_read_row(&job->matrix, i, row);
        for (int64_t k = 0; k < n; k++)
            row[k] *= row[k];
        job->sums[i] = sbi_dot(n, row, job->masses);
    }
    return SBDM_OK;
}

sbdm_status_t sbi_squares_times(sbdm_context_t *context, const sbi_space_t *s, const double *masses,
                                double *sums) {
    squaring_t job = {s->matrix, .masses = masses};
    job.sums = sums;
    SBI_TRY(sbi_per_worker(context, context->threads, s->count, sizeof(double), &job.rows));
    return sbi_parallel(context, true, sbi_divide_up(s->count, SQUARED_ROWS), square_block, &job);
}

/* Vectors over the points, one a row, under the inner product of the weights. */
typedef struct {
    sbdm_context_t *context;
    const sbi_space_t *space;
    int64_t count;
    double *vectors, *images;
    double *weighted; /* the vectors times the weights */
    double *product;
} subspace_t;

static double weighted_dot(const sbi_space_t *s, const double *a, const double *b) {
    double sum = 0;
    for (int64_t i = 0; i < s->count; i++)
        sum += s->weights[i] * a[i] * b[i];
    return sum;
}

/* The images, centred, become orthonormal vectors by Gram–Schmidt, done twice. */
static void orthonormalise(subspace_t *v, double least) {
    const int64_t n = v->space->count, given = v->count;
    const double *weights = v->space->weights;
    v->count = 0;
    for (int64_t k = 0; k < given; k++) {
        double *next =
            memcpy(v->vectors + v->count * n, v->images + k * n, (size_t)n * sizeof *next);
        for (int pass = 0; pass < 2; pass++) {
            const double mean = sbi_dot(n, weights, next);
            for (int64_t i = 0; i < n; i++)
                next[i] -= mean;
            for (int64_t l = 0; l < v->count; l++)
                sbi_add_row_product(1, n, &(double){-sbi_dot(n, v->weighted + l * n, next)},
                                    v->vectors + l * n, next);
        }
        const double norm = sqrt(weighted_dot(v->space, next, next));
        if (!(norm > least))
            continue;
        for (int64_t i = 0; i < n; i++)
            v->weighted[v->count * n + i] = weights[i] * (next[i] /= norm);
        v->count++;
    }
}

static sbdm_status_t take_images(const subspace_t *v) {
    const int64_t n = v->space->count;
    SBI_TRY(multiply(v->context, v->space, sbi_transposed(sbdm_input_f64(v->weighted, v->count, n)),
                     v->product));
    for (int64_t i = 0; i < n; i++)
        for (int64_t k = 0; k < v->count; k++)
            v->images[k * n + i] = v->product[i * v->count + k];
    return SBDM_OK;
}

/* Rayleigh–Ritz. Fills U and λ. */
static sbdm_status_t take_axes(const subspace_t *v, sbi_space_t *out) {
    const int64_t n = out->count, rank = v->count, width = sbi_space_width(out);
    double turns[SBI_MOST_AXES * SBI_MOST_AXES], values[SBI_MOST_AXES];
    SBI_TRY(sbi_multiply(v->context, SBDM_FLOAT64, sbdm_input_f64(v->weighted, rank, n),
                         sbdm_input_f64(v->product, n, rank), turns));
    if (rank > 0)
        SBI_TRY(sbi_eigen(v->context, rank, turns, values));
    for (int64_t k = 0, low = 0, high = rank - 1; k < rank; k++) {
        const int64_t next = fabs(values[low]) >= fabs(values[high]) ? low++ : high--;
        double *axis = memset(v->images, 0, (size_t)n * sizeof *axis), skew = 0;
        sbi_add_row_product(rank, n, turns + next * rank, v->vectors, axis);
        for (int64_t i = 0; i < n; i++)
            skew += out->weights[i] * axis[i] * axis[i] * axis[i];
        for (int64_t i = 0; i < n; i++)
            out->basis[i * width + k] = skew < 0 ? -axis[i] : axis[i];
        out->values[k] = values[next];
    }
    return SBDM_OK;
}

/* The square of the norm of A, but for its centred part if it is a factor. `means` is A·a. */
static sbdm_status_t measure(sbdm_context_t *context, const sbi_space_t *s, const double *means,
                             double *work, double *square) {
    *square = weighted_dot(s, means, means);
    if (s->matrix.data) {
        SBI_TRY(sbi_squares_times(context, s, s->weights, work));
        *square = sbi_dot(s->count, s->weights, work);
    }
    return *square < sqrt(DBL_MAX)
               ? SBDM_OK
               : SBI_REFUSE(context,
                            "the costs within a side are too large: their squares overflow");
}

static sbdm_status_t find_factor(subspace_t *v, double *means, sbi_space_t *out, bool *complete) {
    const sbi_space_t *s = v->space;
    const int64_t n = s->count;
    double square;
    SBI_TRY(multiply(v->context, s, sbdm_input_f64(s->weights, n, 1), means));
    SBI_TRY(measure(v->context, s, means, means + n, &square));
    for (int64_t at = 0; at < v->count * n; at++)
        v->images[at] = sbi_hashed_uniform((uint64_t)at + 1);
    for (int step = 0; step <= POWER_STEPS; step++) {
        orthonormalise(v, LEAST_AXIS * (step == 0 ? 1 : sqrt(square)));
        SBI_TRY(take_images(v));
    }
    const int64_t rank = out->rank = v->count, width = sbi_space_width(out);
    SBI_TRY(take_axes(v, out));
    const double mean = sbi_dot(n, s->weights, means),
                 held = sbi_dot(rank, out->values, out->values) +
                        2 * weighted_dot(s, means, means) - mean * mean;
    out->values[rank] = mean;
    for (int64_t i = 0; i < n; i++) {
        out->basis[i * width + rank] = means[i] - mean;
        out->basis[i * width + rank + 1] = 1;
    }
    *complete = s->matrix.data ? square - held <= sbi_square(MOST_RESIDUAL) * square
                               : s->rank <= SBI_MOST_AXES || rank < SBI_MOST_AXES;
    return SBDM_OK;
}

sbdm_status_t sbi_leading_factor(sbdm_context_t *context, const sbi_space_t *s,
                                 sbi_space_t *leading, bool *complete) {
    const int64_t n = s->count, most = sbi_min(SBI_MOST_AXES, s->matrix.data ? n : s->rank);
    *leading = (sbi_space_t){n, s->weights, s->total, .features = s->features};
    leading->values = sbi_scratch(context, (n + 1) * (most + 2), sizeof(double));
    sbi_mark_t mark = sbi_scratch_begin(context);
    double *work = sbi_scratch(context, (4 * most + 2) * n, sizeof *work);
    if (!leading->values || !work)
        return SBDM_OUT_OF_MEMORY;
    leading->basis = leading->values + most + 2;
    subspace_t v = {
        context, s, most, work, work + most * n, work + 2 * most * n, work + 3 * most * n};
    return sbi_scratch_end(context, mark, find_factor(&v, work + 4 * most * n, leading, complete));
}
