/* The kernels that come in both precisions, against plain loops and libm. */
#include "sinkhorn/affinity.h"
#include "support.h"
#include "variants.h"

enum {
    LENGTH = 48,
    STRIDE = 64
};

static void *random_values(sbdm_type_t type, int64_t count) {
    return type == SBDM_FLOAT32 ? (void *)normal_floats(count) : (void *)normal_doubles(count);
}

static double exponent(const sbi_gibbs_t *g, sbdm_type_t type, int i, int64_t j, double *scaled) {
    *scaled = g->depth ? 0 : g->scale * sbi_typed_get(type, g->rows[i], j);
    for (int64_t k = 0; k < g->depth; k++)
        *scaled += g->scale * sbi_typed_get(type, g->rows[i], k) *
                   sbi_typed_get(type, g->columns, k * LENGTH + j);
    return sbi_typed_get(type, g->bias, j) + g->shifts[i] + *scaled;
}

static void check_bound(const sbi_typed_kernels_t *kernels, sbdm_type_t type,
                        const sbi_gibbs_t *g) {
    sbi_box_t box = {.log_weights = random_values(type, LENGTH)};
    for (int k = 0; k < g->depth; k++) {
        box.radii[k] = uniform();
        box.partner[k] = normal();
    }
    kernels->bound(g, &box);
    for (int64_t j = 0; j < LENGTH - 1; j++) {
        double scaled, truth = exponent(g, type, 0, j, &scaled);
        for (int64_t k = 0; k < g->depth; k++)
            truth += g->scale * box.radii[k] *
                     fabs(sbi_typed_get(type, g->columns, k * LENGTH + j) - box.partner[k]);
        assert_near(sbi_typed_get(type, g->weights, j),
                    truth - sbi_typed_get(type, box.log_weights, j),
                    type == SBDM_FLOAT32 ? 1e-5 : 1e-13);
    }
    assert_true(sbi_typed_get(type, g->weights, LENGTH - 1) == -INFINITY);
}

static void check_gibbs(const sbi_typed_kernels_t *kernels, sbdm_type_t type, int count,
                        int depth) {
    const double precision = type == SBDM_FLOAT32 ? 4e-6 : 1e-14;
    void *bias = random_values(type, LENGTH);
    sbi_typed_set(type, bias, LENGTH - 1, -INFINITY);
    sbi_gibbs_t g = {.count = count,
                     .depth = depth,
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
    sbi_gibbs_t peaks = g, loose = g;
    kernels->peaks(&peaks);
    kernels->weigh(&loose);
    kernels->weigh_exactly(&g);
    for (int i = 0; i < count; i++) {
        double peak = -INFINITY, total = 0, moment = 0, scaled;
        for (int64_t j = 0; j < LENGTH; j++) {
            const double z = exponent(&g, type, i, j, &scaled);
            assert_near(sbi_typed_get(type, g.weights, (int64_t)i * STRIDE + j), exp2(z),
                        precision * exp2(z));
            peak = fmax(peak, z);
            total += exp2(z);
            moment += z > -INFINITY ? exp2(z) * scaled : 0;
        }
        assert_near(peaks.totals[i], peak, precision);
        assert_near(g.totals[i], total, precision * total);
        assert_near(loose.totals[i], total, precision * total);
        assert_near(g.moments[i], moment, 20 * precision * total);
    }
    if (count == 1 && depth > 0)
        check_bound(kernels, type, &g);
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
        for (sbdm_type_t type = SBDM_FLOAT32; type <= SBDM_FLOAT64; type++) {
            const sbi_typed_kernels_t *kernels =
                type == SBDM_FLOAT32 ? &variant(v)->f32 : &variant(v)->f64;
            for (int count = 1; count <= SBI_GIBBS_ROWS; count++)
                for (int depth = 0; depth <= SBI_MAX_FUSED_DEPTH; depth++)
                    check_gibbs(kernels, type, count, depth);
            for (int64_t count = 1; count < 10; count++)
                check_rows(kernels, type, count);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_shape_matches_its_twin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
