/* The law of the public noise, and its independence of how a job is split. */
#include "support.h"

enum {
    ROWS = 100000,
    COLUMNS = 3,
    SIZE = ROWS * COLUMNS
};

static void normals_have_the_normal_law(void **state) {
    sbdm_context_t *context = *state;
    double *z = doubles(SIZE);
    assert_ok(sbdm_noise_normal(context, NULL, out64(z, ROWS, COLUMNS)));
    for (int j = 0; j < COLUMNS; j++) {
        assert_near(mean_of(z, ROWS, COLUMNS, j), 0, 0.013);
        assert_near(quantile_of(z, ROWS, COLUMNS, j, 0.841345), 1, 0.02);
        assert_near(quantile_of(z, ROWS, COLUMNS, j, 0.001350), -3, 0.11);
        for (int k = 0; k <= j; k++)
            assert_near(covariance_of(z, ROWS, COLUMNS, j, k), j == k, 0.018);
    }
}

static void uniforms_fill_the_open_interval(void **state) {
    sbdm_context_t *context = *state;
    double *u = doubles(SIZE);
    float *narrow = floats(SIZE);
    const sbdm_noise_options_t same = {sizeof same, .seed = 1};
    assert_ok(sbdm_noise_uniform(context, &same, out64(u, ROWS, COLUMNS)));
    assert_ok(sbdm_noise_uniform(context, &same, out32(narrow, ROWS, COLUMNS)));
    for (int i = 0; i < SIZE; i++) {
        assert_true(narrow[i] > 0 && narrow[i] < 1);
        assert_near(narrow[i], u[i], 1e-7);
    }
    for (int tenth = 0; tenth <= 10; tenth++)
        assert_near(quantile_of(u, SIZE, 1, 0, tenth / 10.0), tenth / 10.0, 0.004);
}

static void a_draw_depends_on_seed_stream_index_and_step(void **state) {
    sbdm_context_t *context = *state;
    float *all = floats(SIZE), one[COLUMNS];
    const float *last = all + SIZE - COLUMNS;
    assert_ok(sbdm_noise_normal(context, NULL, out32(all, ROWS, COLUMNS)));
    const size_t size = sizeof(sbdm_noise_options_t);
    const sbdm_noise_options_t cases[] = {{size, 0, ROWS - 1, 0, 0, 1},
                                          {size, 1, ROWS - 1, 0, 0, 1},
                                          {size, 0, ROWS - 1, 1, 0, 1},
                                          {size, 0, ROWS - 1, 0, 1, 1}};
    for (int i = 0; i < COUNT(cases); i++) {
        assert_ok(sbdm_noise_normal(context, &cases[i], out32(one, 1, COLUMNS)));
        for (int j = 0; j < COLUMNS; j++)
            assert_int_equal(one[j] == last[j], i == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(normals_have_the_normal_law),
                                       TEST(uniforms_fill_the_open_interval),
                                       TEST(a_draw_depends_on_seed_stream_index_and_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
