/* Products, tuned and through CBLAS, against a plain double-precision loop. */
#include "linalg/product.h"
#include "sinkhorn/passes/affinity.h"
#include "support.h"
#include "variants.h"

typedef enum {
    FROM_ZERO,
    FROM_C,
    FROM_ONE_ROW,
    STARTS
} start_t;

static void *random_values(bool in_double, int64_t count) {
    return in_double ? (void *)normal_doubles(count) : (void *)normal_floats(count);
}

/* The arrangements are: plain, with A transposed, with B transposed, and in float64. */
static sbi_product_t random_product(const sbi_kernels_t *kernels, int64_t rows, int64_t depth,
                                    int64_t panels, int arrangement) {
    const int64_t columns = panels * SBI_PANEL, padded_depth = sbi_round_up(depth, SBI_PANEL);
    const bool a_transposed = arrangement == 1, b_transposed = arrangement == 2,
               in_double = arrangement == 3;
    return (sbi_product_t){.in_double = in_double,
                           .rows = rows,
                           .depth = depth,
                           .panels = panels,
                           .a = random_values(in_double, rows * depth),
                           .a_row = a_transposed ? 1 : depth,
                           .a_depth = a_transposed ? rows : 1,
                           .b = random_values(in_double, padded_depth * columns),
                           .b_strides = b_transposed
                                            ? sbi_packed_strides(kernels, columns, depth)
                                            : sbi_packed_strides(kernels, padded_depth, columns),
                           .b_transposed = b_transposed,
                           .c = random_values(in_double, rows * columns),
                           .c_strides = {columns, SBI_PANEL}};
}

/* To 8 bits of precision, with ties away from zero. */
static double factor(bool low_precision, double value) {
    int exponent;
    const double fraction = frexp(value, &exponent);
    return low_precision ? ldexp(round(256 * fraction) / 256, exponent) : value;
}

static void check(const sbi_kernels_t *kernels, sbi_product_t p, start_t start) {
    const int64_t columns = p.panels * SBI_PANEL;
    const sbdm_type_t type = p.in_double ? SBDM_FLOAT64 : SBDM_FLOAT32;
    if (start != FROM_ZERO) {
        p.start = start == FROM_C ? p.c : sbi_typed_at(type, p.c, (p.rows - 1) * columns);
        p.start_strides = (sbi_strides_t){start == FROM_C ? columns : 0, SBI_PANEL};
    }
    double *truth = doubles(p.rows * columns);
    for (int64_t i = 0; i < p.rows; i++) {
        for (int64_t j = 0; j < columns; j++) {
            double sum =
                p.start ? sbi_typed_get(type, p.start, sbi_offset(p.start_strides, i, j)) : 0;
            for (int64_t k = 0; k < p.depth; k++)
                sum +=
                    factor(p.low_precision, sbi_typed_get(type, p.a, i * p.a_row + k * p.a_depth)) *
                    factor(p.low_precision,
                           sbi_typed_get(type, p.b,
                                         p.b_transposed ? sbi_offset(p.b_strides, j, k)
                                                        : sbi_offset(p.b_strides, k, j)));
            truth[i * columns + j] = sum;
        }
    }
    sbi_product(kernels, &p);
    for (int64_t i = 0; i < p.rows * columns; i++)
        assert_near(sbi_typed_get(type, p.c, i), truth[i],
                    (p.in_double ? 1e-9 : 1) * (1e-6 + 3e-7 * (double)p.depth));
}

static void matches_the_twin_at_ragged_sizes(void **state) {
    (void)state;
    static const int64_t depths[] = {1, 10, 37, 300};
    for (int v = 0; variant(v); v++)
        for (int64_t rows = 1; rows <= 15; rows++)
            for (int arrangement = 0; arrangement < 4; arrangement++)
                for (start_t start = 0; start < STARTS; start++) {
                    const int64_t depth = depths[(int)(uniform() * COUNT(depths))];
                    const int64_t panels = 1 + (int64_t)(7 * uniform());
                    check(variant(v), random_product(variant(v), rows, depth, panels, arrangement),
                          start);
                }
}

static void bfloat16_matches_the_twin_on_rounded_factors(void **state) {
    (void)state;
    static const int64_t sizes[][3] = {
        {1, 16, 1}, {7, 48, 5}, {23, 160, 2}, {101, 32, 3}, {2, 272, 9}};
    for (int v = 0; variant(v); v++)
        for (int k = 0; variant(v)->product_bf16 && k < 3 * COUNT(sizes); k++)
            for (start_t start = 0; start < STARTS; start++) {
                const int64_t *size = sizes[k / 3];
                sbi_product_t product =
                    random_product(variant(v), size[0], size[1], size[2], k % 3);
                product.low_precision = true;
                check(variant(v), product, start);
            }
}

static void a_row_has_the_same_bits_alone_as_in_a_batch(void **state) {
    (void)state;
    enum {
        ROWS = 23,
        DEPTH = 528,
        PANELS = 7,
        COLUMNS = PANELS * SBI_PANEL
    };
    for (int trial = 0, v = 0; variant(v); v = ++trial / 2) {
        if (!sbi_product_is_tuned(variant(v)))
            continue;
        sbi_product_t all = random_product(variant(v), ROWS, DEPTH, PANELS, 0);
        all.low_precision = trial % 2;
        sbi_product(variant(v), &all);
        for (int64_t i = 0; i < ROWS; i++) {
            sbi_product_t one = all;
            one.rows = 1;
            one.a = (const float *)all.a + i * DEPTH;
            one.c = floats(COLUMNS);
            sbi_product(variant(v), &one);
            assert_memory_equal(one.c, (const float *)all.c + i * COLUMNS, COLUMNS * sizeof(float));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(matches_the_twin_at_ragged_sizes),
                                       TEST(bfloat16_matches_the_twin_on_rounded_factors),
                                       TEST(a_row_has_the_same_bits_alone_as_in_a_batch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
