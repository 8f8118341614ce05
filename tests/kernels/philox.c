/* The generator against Random123, and its normal draws against libm. */
#include "support.h"
#include "variants.h"

#include <Random123/philox.h>

static const sbi_counter_t AT = {UINT64_C(0x299f31d0a4093822), UINT64_C(0x3707344fffffffe),
                                 0x85a308d3};

static philox4x32_ctr_t oracle(int64_t row, int64_t column) {
    const uint64_t index = AT.first_row + (uint64_t)row;
    const philox4x32_ctr_t counter = {
        {(uint32_t)(column / 4), AT.tag, (uint32_t)index, (uint32_t)(index >> 32)}};
    const philox4x32_key_t key = {{(uint32_t)AT.seed, (uint32_t)(AT.seed >> 32)}};
    return philox4x32(counter, key);
}

static void gives_the_published_answer_for_zeros(void **state) {
    (void)state;
    static const uint32_t known[4] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    for (int v = 0; variant(v); v++) {
        uint32_t bits[4];
        variant(v)->random_bits((sbi_counter_t){0}, 1, 4, bits);
        assert_memory_equal(bits, known, sizeof known);
    }
}

static void bits_match_random123_at_ragged_sizes(void **state) {
    (void)state;
    enum {
        ROWS = 21
    };
    for (int v = 0; variant(v); v++) {
        for (int64_t columns = 1; columns < 80; columns += 1 + columns / 4) {
            uint32_t *bits = memory(ROWS * columns, sizeof *bits);
            variant(v)->random_bits(AT, ROWS, columns, bits);
            for (int64_t i = 0; i < ROWS * columns; i++)
                assert_int_equal(bits[i], oracle(i / columns, i % columns).v[i % columns % 4]);
        }
    }
}

static void normals_are_box_muller_of_those_bits(void **state) {
    (void)state;
    enum {
        ROWS = 500,
        COLUMNS = 11,
        SIZE = ROWS * COLUMNS
    };
    for (int v = 0; variant(v); v++) {
        float *normals = floats(SIZE);
        variant(v)->normals(AT, ROWS, COLUMNS, normals);
        for (int64_t i = 0; i < SIZE; i++) {
            const int64_t j = i % COLUMNS;
            const philox4x32_ctr_t bits = oracle(i / COLUMNS, j);
            const uint32_t first = bits.v[j & 2], second = bits.v[(j & 2) + 1];
            const double radius = sqrt(-2 * log((double)((float)(first >> 1) + 0.5f) * 0x1p-31));
            const double angle = (int32_t)second * 0x1p-33 * M_PI;
            const double pair[2] = {(second & 1 ? -1 : 1) * cos(angle), sin(angle)};
            assert_near(normals[i], radius * pair[(j ^ second >> 1) & 1], 2e-6);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(gives_the_published_answer_for_zeros),
                                       TEST(bits_match_random123_at_ragged_sizes),
                                       TEST(normals_are_box_muller_of_those_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
