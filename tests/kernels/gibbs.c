/* The kernels of transport, in each precision that they have, against plain loops and libm. */
#include "sinkhorn/passes/affinity.h"
#include "support.h"
#include "variants.h"

enum {
    LENGTH = 48,
    STRIDE = 64,
    MOST_DEPTH = 19
};

static void *random_values(sbdm_type_t type, int64_t count) {
    return type == SBDM_FLOAT32 ? (void *)normal_floats(count) : (void *)normal_doubles(count);
}

static double column_at(const sbi_gibbs_t *g, sbdm_type_t type, int64_t j, int64_t k) {
    return sbi_typed_get(type, g->columns, k * LENGTH + j);
}

static double affinity(const sbi_gibbs_t *g, sbdm_type_t type, int i, int64_t j) {
    double sum = g->depth ? 0 : sbi_typed_get(type, g->rows[i], j);
    for (int64_t k = 0; k < g->depth; k++) {
        const double x = sbi_typed_get(type, g->rows[i], k), y = column_at(g, type, j, k);
        sum += g->form == SBI_FORM_DOT         ? x * y
               : g->form == SBI_FORM_MANHATTAN ? -fabs(x - y)
                                               : (x - y) * (x - y);
    }
    return g->depth && g->form == SBI_FORM_EUCLIDEAN ? -sqrt(sum) : sum;
}

static double exponent(const sbi_gibbs_t *g, sbdm_type_t type, int i, int64_t j, double *scaled) {
    *scaled = g->scale * affinity(g, type, i, j);
    return sbi_typed_get(type, g->bias, j) + g->shifts[i] + *scaled;
}

static sbi_box_t random_box(int depth) {
    sbi_box_t box = {0};
    for (int k = 0; k < depth; k++) {
        box.radii[k] = uniform();
        box.partner[k] = normal();
    }
    return box;
}

static void check_bound(const sbi_typed_kernels_t *kernels, sbdm_type_t type, sbi_gibbs_t g) {
    const double precision = type == SBDM_FLOAT32 ? 1e-5 : 1e-13;
    const sbi_box_t box = random_box(g.depth);
    double peak = -INFINITY;
    kernels->bound(&g, &box);
    for (int64_t j = 0; j < LENGTH - 1; j++) {
        double scaled, truth = exponent(&g, type, 0, j, &scaled);
        for (int64_t k = 0; k < g.depth; k++)
            truth += g.scale * box.radii[k] * fabs(column_at(&g, type, j, k) - box.partner[k]);
        assert_near(sbi_typed_get(type, g.weights, j), truth, precision);
        peak = fmax(peak, truth);
    }
    assert_near(g.totals[0], peak, precision);
    assert_true(sbi_typed_get(type, g.weights, LENGTH - 1) == -INFINITY);
}

static void check_nodes(const sbi_typed_kernels_t *kernels, sbdm_type_t type,
                        const sbi_gibbs_t *g) {
    static const double places[] = {-1, -0.3, 0.4, 0.9};
    const sbi_box_t box = random_box(g->depth);
    const int64_t count = INT64_C(1) << (2U * (unsigned)g->depth);
    void *values = random_values(type, LENGTH);
    for (int64_t j = 0; j < LENGTH; j++)
        sbi_typed_set(type, values, j, 2 * uniform() - 1);
    double *sums = doubles(2 * count);
    _Alignas(64) char work[64 * (2 * 64 + 13 * SBI_NODE_CHUNK)];
    kernels->node_sums(g, &box, &(sbi_nodes_t){4, places, 2, values, LENGTH, work, sums});
    for (int64_t node = 0; node < count; node++) {
        double total = 0, weighted = 0, scaled;
        for (int64_t j = 0; j < LENGTH; j++) {
            double z = exponent(g, type, 0, j, &scaled);
            for (int64_t k = g->depth - 1, rest = node; k >= 0; k--, rest /= 4)
                z += g->scale * box.radii[k] * places[rest % 4] *
                     (column_at(g, type, j, k) - box.partner[k]);
            total += exp2(z);
            weighted += exp2(z) * sbi_typed_get(type, values, j);
        }
        const double precision = (type == SBDM_FLOAT32 ? 4e-6 : 1e-14) * total;
        assert_near(sums[node], total, precision);
        assert_near(sums[count + node], weighted, precision);
    }
}

/* The first column lies on the row's point. */
static void check_distances(const sbi_kernels_t *all, sbdm_type_t type, sbi_form_t form,
                            int depth) {
    enum {
        ROWS = 7
    };
    const sbi_typed_kernels_t *kernels = type == SBDM_FLOAT32 ? &all->f32 : &all->f64;
    const double precision = type == SBDM_FLOAT32 ? 3e-5 : 1e-13;
    void *points = random_values(type, (int64_t)ROWS * depth),
         *columns = random_values(type, (int64_t)depth * LENGTH),
         *out = random_values(type, (int64_t)ROWS * STRIDE);
    for (int64_t k = 0; k < depth; k++)
        sbi_typed_set(type, columns, k * LENGTH, sbi_typed_get(type, points, k));
    sbi_gibbs_t g = {1,
                     depth,
                     form,
                     LENGTH,
                     .columns = columns,
                     .column_strides = {LENGTH, SBI_PANEL},
                     .weights = random_values(type, LENGTH)};
    kernels->distances(form,
                       &(sbi_product_t){type == SBDM_FLOAT64, .rows = ROWS, .depth = depth,
                                        .panels = LENGTH / SBI_PANEL, .a = points, .a_row = depth,
                                        .a_depth = 1, .b = columns, .b_strides = g.column_strides,
                                        .c = out, .c_strides = {STRIDE, SBI_PANEL}});
    for (int64_t i = ROWS - 1; i >= 0; i--) {
        g.rows[0] = sbi_typed_at(type, points, i * depth);
        for (int64_t j = 0; j < LENGTH; j++)
            assert_near(sbi_typed_get(type, out, i * STRIDE + j), affinity(&g, type, 0, j),
                        precision);
    }
    if (type == SBDM_FLOAT32)
        return;
    _Alignas(64) char work[64 * MOST_DEPTH];
    double pull[MOST_DEPTH];
    all->pull(&g, work, pull);
    for (int64_t k = 0; k < depth; k++) {
        double truth = 0;
        for (int64_t j = 1; j < LENGTH; j++) {
            const double gap = sbi_typed_get(type, points, k) - column_at(&g, type, j, k);
            truth += sbi_typed_get(type, g.weights, j) * gap /
                     (form == SBI_FORM_MANHATTAN ? fabs(gap) : -affinity(&g, type, 0, j));
        }
        assert_near(pull[k], truth, precision);
    }
}

static void check_elementwise(const sbi_typed_kernels_t *kernels, sbdm_type_t type) {
    const double precision = type == SBDM_FLOAT32 ? 4e-7 : 1e-15;
    void *values = random_values(type, LENGTH), *floors = random_values(type, LENGTH);
    int32_t places[LENGTH];
    for (int floored = 0; floored < 2; floored++) {
        const int64_t count =
            kernels->select(LENGTH, values, 0.25, floored ? floors : NULL, 0.5, places);
        int64_t seen = 0;
        for (int64_t j = 0; j < LENGTH; j++)
            if (sbi_typed_get(type, values, j) >=
                0.25 + 0.5 * floored * sbi_typed_get(type, floors, j))
                assert_int_equal(places[seen++], j);
        assert_int_equal(count, seen);
    }
    for (int64_t j = 0; j < LENGTH; j++)
        sbi_typed_set(type, values, j, j ? exp2(140 * uniform() - 70) : 0);
    double truths[LENGTH];
    for (int64_t j = 1; j < LENGTH; j++)
        truths[j] = log2(sbi_typed_get(type, values, j));
    kernels->logs(LENGTH, values);
    assert_true(sbi_typed_get(type, values, 0) == -INFINITY);
    for (int64_t j = 1; j < LENGTH; j++)
        assert_near(sbi_typed_get(type, values, j), truths[j], precision * (4 + fabs(truths[j])));
}

static void check_best_sum(const sbi_kernels_t *kernels) {
    double *a = normal_doubles(LENGTH), *b = normal_doubles(LENGTH);
    for (int k = 0; k < 2; k++) { /* a tie, which the search's start decides */
        a[3 + k * SBI_PANEL] = 4 + k;
        b[3 + k * SBI_PANEL] = 5 - k;
    }
    assert_int_equal(kernels->best_sum(LENGTH, a, b, 0, 0), 3);
    assert_int_equal(kernels->best_sum(LENGTH, a, b, 0, SBI_PANEL), 3 + SBI_PANEL);
    assert_int_equal(kernels->best_sum(LENGTH, a, b, 9, 0), -1);
}

static void check_powers(const sbi_kernels_t *kernels) {
    double values[LENGTH], before[LENGTH];
    for (int64_t j = 0; j < LENGTH; j++)
        values[j] = before[j] = 140 * uniform() - 70;
    kernels->powers(LENGTH, values);
    for (int64_t j = 0; j < LENGTH; j++)
        assert_near(values[j] / exp2(before[j]), 1, 2e-15);
}

static void check_gibbs(const sbi_typed_kernels_t *kernels, sbdm_type_t type, sbi_form_t form,
                        int count, int depth) {
    const double precision = type == SBDM_FLOAT32 ? 4e-6 : 1e-14;
    void *bias = random_values(type, LENGTH);
    sbi_typed_set(type, bias, LENGTH - 1, -INFINITY);
    sbi_gibbs_t g = {.count = count,
                     .depth = depth,
                     .form = form,
                     .length = LENGTH,
                     .scale = 1.5,
                     .bias = bias,
                     .columns = random_values(type, (int64_t)depth * LENGTH),
                     .column_strides = {LENGTH, SBI_PANEL},
                     .weights = random_values(type, (int64_t)count * STRIDE),
                     .weight_stride = STRIDE};
    for (int i = 0; i < count; i++) {
        void *row = random_values(type, depth ? depth : LENGTH);
        if (!depth)
            sbi_typed_set(type, row, 5, -INFINITY);
        g.rows[i] = row;
        g.shifts[i] = -i;
    }
    sbi_gibbs_t peaks = g, loose = g, scores = g;
    scores.weights = random_values(type, (int64_t)count * STRIDE);
    kernels->score(&scores);
    kernels->peaks(&peaks);
    kernels->weigh(&loose);
    kernels->weigh_exactly(&g);
    for (int i = 0; i < count; i++) {
        double peak = -INFINITY, total = 0, moment = 0, scaled;
        for (int64_t j = 0; j < LENGTH; j++) {
            const double z = exponent(&g, type, i, j, &scaled);
            assert_near(sbi_typed_get(type, g.weights, (int64_t)i * STRIDE + j), exp2(z),
                        precision * exp2(z));
            const double score = sbi_typed_get(type, scores.weights, (int64_t)i * STRIDE + j);
            assert_true(score == z || fabs(score - z) <= 2 * precision);
            peak = fmax(peak, z);
            total += exp2(z);
            moment += z > -INFINITY ? exp2(z) * scaled : 0;
        }
        assert_near(peaks.totals[i], peak, precision);
        assert_true(scores.totals[i] == peaks.totals[i]);
        assert_near(g.totals[i], total, precision * total);
        assert_near(loose.totals[i], total, precision * total);
        assert_near(g.moments[i], moment, 20 * precision * total);
    }
    if (count > 1 || depth == 0 || form != SBI_FORM_DOT)
        return;
    check_bound(kernels, type, g);
    if (depth <= SBI_MAX_NODE_DEPTH)
        check_nodes(kernels, type, &g);
}

static void check_rows(const sbi_typed_kernels_t *kernels, sbdm_type_t type, int64_t count) {
    const double precision = type == SBDM_FLOAT32 ? 1e-5 : 1e-13, *factors = normal_doubles(count);
    const void *rows = random_values(type, count * STRIDE);
    void *sum = memory(LENGTH, sbi_type_size(type));
    float *rescaled = floats(LENGTH);
    kernels->add_rows((sbi_rows_t){count, LENGTH, STRIDE}, rows, factors, sum);
    kernels->rescale(LENGTH, rows, 0.5, sum, rescaled);
    double dot = 0;
    for (int64_t j = 0; j < LENGTH; j++) {
        double truth = 0;
        for (int64_t i = 0; i < count; i++)
            truth += factors[i] * sbi_typed_get(type, rows, i * STRIDE + j);
        assert_near(sbi_typed_get(type, sum, j), truth, precision);
        assert_near(rescaled[j], fmax(0, 0.5 * truth * sbi_typed_get(type, rows, j)), 1e-5);
        dot += truth * sbi_typed_get(type, rows, j);
    }
    assert_near(kernels->dot(LENGTH, rows, sum), dot, 10 * precision);
}

static void every_shape_matches_its_twin(void **state) {
    (void)state;
    for (int v = 0; variant(v); v++) {
        check_best_sum(variant(v));
        check_powers(variant(v));
        for (sbdm_type_t type = SBDM_FLOAT32; type <= SBDM_FLOAT64; type++) {
            const sbi_typed_kernels_t *kernels =
                type == SBDM_FLOAT32 ? &variant(v)->f32 : &variant(v)->f64;
            for (int count = 1; count <= SBI_GIBBS_ROWS; count++)
                for (int depth = 0; depth <= SBI_MAX_FUSED_DEPTH; depth++)
                    for (sbi_form_t form = SBI_FORM_DOT; form <= SBI_FORM_MANHATTAN; form++)
                        check_gibbs(kernels, type, form, count, depth);
            for (int depth = 1; depth <= MOST_DEPTH; depth += 3)
                for (sbi_form_t form = SBI_FORM_EUCLIDEAN; form <= SBI_FORM_MANHATTAN; form++)
                    check_distances(variant(v), type, form, depth);
            check_elementwise(kernels, type);
            for (int64_t count = 1; count < 10; count++)
                check_rows(kernels, type, count);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_shape_matches_its_twin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
