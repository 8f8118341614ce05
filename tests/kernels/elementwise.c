/* Activations and the optimiser, against their formulas in double precision. */
#include "linalg/product.h"
#include "support.h"
#include "variants.h"

enum {
    ROWS = 19,
    STRIDE = 80,
    SIZE = ROWS * STRIDE
};

static const int64_t WIDTHS[] = {1, 7, 16, 33, 64};

static float *padded_rows(int64_t columns, double scale) {
    float *rows = floats(SIZE);
    for (int64_t i = 0; i < SIZE; i++)
        rows[i] = i % STRIDE < columns ? (float)(scale * normal()) : 0;
    return rows;
}

static void check_normalize(const sbi_kernels_t *kernels, int64_t columns) {
    const sbi_rows_t shape = {ROWS, columns, STRIDE};
    const float *x = padded_rows(columns, 3), *dy = padded_rows(columns, 1);
    float *y = floats(SIZE), *dx = padded_rows(columns, 1), *before = floats(SIZE), scales[ROWS];
    memcpy(before, dx, SIZE * sizeof *dx);
    kernels->normalize(shape, x, y, scales);
    kernels->normalize_back(shape, y, scales, dy, dx);
    for (int64_t row = 0; row < SIZE; row += STRIDE) {
        double squares = 0, along = 0;
        for (int64_t j = row; j < row + columns; j++) {
            squares += (double)x[j] * x[j] / (double)columns;
            along += (double)x[j] * dy[j] / (double)columns;
        }
        const double rms = sqrt(squares + 1e-6);
        for (int64_t j = row; j < row + STRIDE; j++) {
            assert_near(y[j], x[j] / rms, 1e-6);
            assert_near(dx[j], before[j] + dy[j] / rms - x[j] * along / pow(rms, 3),
                        2e-6 * (1 + 1 / rms));
        }
    }
}

static void normalisation_and_its_gradient(void **state) {
    (void)state;
    for (int v = 0; variant(v); v++)
        for (int w = 0; w < COUNT(WIDTHS); w++)
            check_normalize(variant(v), WIDTHS[w]);
}

static void check_activation(const sbi_kernels_t *kernels, bool even, int64_t columns,
                             double scale) {
    const sbi_rows_t shape = {ROWS, columns, STRIDE};
    const float *x = padded_rows(columns, scale);
    float *y = memcpy(floats(SIZE), x, SIZE * sizeof *x), *slopes = floats(SIZE);
    float *products = memcpy(floats(SIZE), x, SIZE * sizeof *x);
    kernels->activate(shape, even, y, slopes);
    kernels->multiply(shape, products, y);
    for (int64_t j = 0; j < SIZE; j++) {
        const double gate = even ? tanh(x[j] / 2.0) : 1 / (1 + exp(-(double)x[j]));
        const double gate_slope = even ? (1 - gate * gate) / 2 : gate * (1 - gate);
        assert_near(y[j], x[j] * gate, 4e-7 * fabs((double)x[j]));
        assert_true(products[j] == x[j] * y[j]);
        if (j % STRIDE < columns)
            assert_near(slopes[j], gate + x[j] * gate_slope, 3e-6);
    }
}

static void activations_and_their_slopes_hold_far_into_the_tails(void **state) {
    (void)state;
    for (int v = 0; variant(v); v++)
        for (int w = 0; w < 2 * COUNT(WIDTHS); w++) {
            check_activation(variant(v), w % 2, WIDTHS[w / 2], 2);
            check_activation(variant(v), w % 2, WIDTHS[w / 2], 200);
        }
}

static void an_activation_passes_nan_on(void **state) {
    (void)state;
    for (int v = 0; variant(v); v++) {
        float x[SBI_PANEL] = {NAN};
        variant(v)->activate((sbi_rows_t){1, 1, SBI_PANEL}, true, x, NULL);
        assert_true(isnan(x[0]));
    }
}

static void adamw_follows_its_formula(void **state) {
    (void)state;
    const sbi_adam_t step = {0.9f, 0.99f, 0.01f, 1e-8f, 0.999f, 0.2f};
    const sbi_strides_t layouts[] = {{STRIDE, SBI_PANEL}, {SBI_PANEL, (int64_t)ROWS * SBI_PANEL}};
    for (int v = 0; variant(v / 2); v++) {
        const float *gradient = normal_floats(SIZE);
        float *old = normal_floats((int64_t)4 * SIZE), *now = floats((int64_t)4 * SIZE);
        for (int i = 2 * SIZE; i < 3 * SIZE; i++)
            old[i] *= old[i];
        memcpy(now, old, sizeof *old * 4 * SIZE);
        const struct {
            float *weights, *first_moment, *second_moment, *average;
        } p = {now, now + SIZE, now + (int64_t)2 * SIZE, now + (int64_t)3 * SIZE};
        const sbi_patch_t patch = {ROWS, STRIDE / SBI_PANEL, layouts[v % 2], floats(SIZE),
                                   layouts[1 - v % 2]};
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < STRIDE; j++)
                patch.values[sbi_offset(patch.value_strides, i, j)] =
                    gradient[sbi_offset(patch.strides, i, j)];
        variant(v / 2)->adam(&step, patch, p.first_moment, p.second_moment);
        variant(v / 2)->descend(&step, patch, p.weights, p.average);
        for (int i = 0; i < SIZE; i++) {
            const double first = 0.9 * old[SIZE + i] + 0.1 * gradient[i];
            const double second = 0.99 * old[2 * SIZE + i] + 0.01 * gradient[i] * gradient[i];
            const double weight = 0.999 * old[i] - 0.01 * first / (sqrt(second) + 1e-8);
            assert_near(p.first_moment[i], first, 1e-6);
            assert_near(p.second_moment[i], second, 2e-6);
            assert_near(p.weights[i], weight, 1e-6);
            assert_near(p.average[i], 0.8 * old[3 * SIZE + i] + 0.2 * weight, 1e-6);
        }
    }
}

static void sinusoids_match_libm_in_every_octave(void **state) {
    (void)state;
    for (int v = 0; variant(v); v++) {
        for (int w = 0; w < COUNT(WIDTHS); w++) {
            sbi_sinusoids_t s = {WIDTHS[w], SBI_MOST_OCTAVES, .gains = {1, 0.5f, 0, 2}};
            for (int p = 0; p < s.count; p++) {
                s.angles[p] = (float)(normal() * pow(10, p % 6 - 2));
                s.heights[p] = (float)uniform();
            }
            float *features = floats(2 * s.octaves * s.count + SBI_PANEL);
            variant(v)->sinusoids(&s, features);
            for (int64_t at = 0; at < 2 * s.octaves * s.count; at++) {
                const int64_t p = at % s.count, octave = at / (2 * s.count);
                const double angle = ldexp(s.angles[p], (int)octave);
                assert_near(features[at],
                            s.gains[octave] * s.heights[p] *
                                (at / s.count % 2 ? cos(angle) : sin(angle)),
                            ldexp(4e-7, (int)octave));
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(normalisation_and_its_gradient),
                                       TEST(activations_and_their_slopes_hold_far_into_the_tails),
                                       TEST(an_activation_passes_nan_on),
                                       TEST(sinusoids_match_libm_in_every_octave),
                                       TEST(adamw_follows_its_formula)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
