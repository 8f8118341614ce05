/* A fitted model's own sampler, and what leaves the standard one in place. */
#include "models.h"

enum {
    ROWS = 3000,
    DRAWS = 1000
};

static sbdm_model_t *ring_model(sbdm_context_t *context, int64_t steps) {
    double *rows = doubles((int64_t)2 * ROWS);
    for (int64_t i = 0; i < ROWS; i++) {
        const double angle = 2 * M_PI * uniform(), radius = 1 + 0.02 * normal();
        rows[2 * i] = radius * cos(angle);
        rows[2 * i + 1] = radius * sin(angle);
    }
    return until_the_end(fitted_model(context, in64(rows, ROWS, 2), NULL, steps), destroy_model);
}

static double *drawn_with(sbdm_context_t *context, const sbdm_model_t *model, int64_t steps,
                          sbdm_scheme_t scheme) {
    const sbdm_sample_options_t options = {sizeof options, 7,      0,
                                           steps,          scheme, .explicit_zeros = 1};
    double *samples = doubles((int64_t)2 * DRAWS);
    assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(samples, DRAWS, 2)));
    return samples;
}

static double median_radial_gap(const double *a, const double *b) {
    double gaps[DRAWS];
    for (int64_t i = 0; i < DRAWS; i++)
        gaps[i] = fabs(hypot(a[2 * i], a[2 * i + 1]) - hypot(b[2 * i], b[2 * i + 1]));
    return quantile_of(gaps, DRAWS, 1, 0, 0.5);
}

static void a_thin_shape_gets_the_steps_that_keep_it_thin(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_model_t *model = ring_model(context, 600);
    const int64_t steps = sbdm_model_default_steps(model);
    assert_between((double)steps, 5, 32);
    const double *flow = drawn_with(context, model, 256, SBDM_SCHEME_SECOND_ORDER_ODE);
    const double own = median_radial_gap(drawn_with(context, model, 0, SBDM_SCHEME_DEFAULT), flow);
    assert_between(own, 0, 0.02 / 8);
    assert_between(
        own, 0,
        median_radial_gap(drawn_with(context, model, steps, SBDM_SCHEME_SECOND_ORDER_ODE), flow));
}

static void a_normal_law_takes_a_step_or_two(void **state) {
    const sbdm_model_t *model = until_the_end(
        fitted_model(*state, in64(normal_doubles((int64_t)4 * ROWS), ROWS, 4), NULL, 40),
        destroy_model);
    assert_between((double)sbdm_model_default_steps(model), 1, 2);
}

static void naming_a_scheme_or_steps_gives_the_standard_sampler(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_model_t *model = ring_model(context, 60);
    const size_t bytes = sizeof(double[DRAWS][2]);
    const double *standard = drawn_with(context, model, 64, SBDM_SCHEME_SECOND_ORDER_SDE);
    assert_memory_equal(drawn_with(context, model, 64, SBDM_SCHEME_DEFAULT), standard, bytes);
    assert_memory_equal(drawn_with(context, model, 0, SBDM_SCHEME_SECOND_ORDER_SDE), standard,
                        bytes);
    assert_memory_not_equal(drawn_with(context, model, 0, SBDM_SCHEME_DEFAULT), standard, bytes);
    const sbdm_sample_options_t designated = {sizeof designated, 7,
                                              .scheme = SBDM_SCHEME_SECOND_ORDER_SDE};
    double *samples = doubles((int64_t)2 * DRAWS);
    assert_ok(sbdm_model_sample(context, model, NULL, &designated, out64(samples, DRAWS, 2)));
    assert_memory_equal(samples, standard, bytes);
    const sbdm_sample_options_t path = {sizeof path, 7, .keep = SBDM_KEEP_PATH};
    double points[65][2];
    assert_ok(sbdm_model_sample(context, model, NULL, &path, out64(points[0], 65, 2)));
    assert_memory_equal(points[64], standard, sizeof points[64]);
}

static void a_file_keeps_the_sampler_and_one_copy_of_the_weights(void **state) {
    enum {
        WEIGHTS = (10 + 2) * 48 + 2 * (10 + 2 * 48) * 48 + (10 + 48) * 2
    };
    sbdm_context_t *context = *state;
    const sbdm_model_t *model = ring_model(context, 60);
    char *file = memory(WEIGHTS, 6);
    size_t bytes = 0;
    sbdm_model_t *loaded = NULL;
    assert_ok(sbdm_model_serialize(context, model, file, (size_t)WEIGHTS * 6, &bytes));
    assert_ok(sbdm_model_deserialize(context, file, bytes, NULL, &loaded));
    until_the_end(loaded, destroy_model);
    assert_memory_equal(drawn_with(context, loaded, 0, SBDM_SCHEME_DEFAULT),
                        drawn_with(context, model, 0, SBDM_SCHEME_DEFAULT),
                        sizeof(double[DRAWS][2]));
}

static int32_t expect_a_rise(void *user, const sbdm_progress_t *progress) {
    assert_true(progress->fraction >= *(double *)user);
    *(double *)user = progress->fraction;
    return 0;
}

/* Given a few columns the rest are easy, but a whole row has one long axis and many short ones. */
static void an_imputers_steps_serve_whole_rows_too(void **state) {
    sbdm_context_t *context = *state;
    enum {
        COLUMNS = 30,
        CELLS = DRAWS * COLUMNS
    };
    double *table = doubles(CELLS), *drawn[2] = {doubles(CELLS), doubles(CELLS)}, common = 0;
    for (int i = 0; i < CELLS; i++) {
        common = i % COLUMNS ? common : normal();
        table[i] = common + 0.3 * normal();
    }
    sbdm_model_t *model = until_the_end(small_model(context), destroy_model);
    const sbdm_training_options_t training = steps_of_training(1000);
    assert_ok(
        sbdm_model_fit_imputer(context, model, in64(table, DRAWS, COLUMNS), NULL, NULL, &training));
    for (int fine = 0; fine < 2; fine++) {
        const sbdm_sample_options_t options = {
            sizeof options, 1, .scheme = fine ? SBDM_SCHEME_SECOND_ORDER_ODE : SBDM_SCHEME_DEFAULT};
        assert_ok(
            sbdm_model_sample(context, model, NULL, &options, out64(drawn[fine], DRAWS, COLUMNS)));
    }
    assert_near(covariance_of(drawn[0], DRAWS, COLUMNS, 0, 1) /
                    covariance_of(drawn[1], DRAWS, COLUMNS, 0, 1),
                1, 0.1);

    uint8_t *missing = memory(CELLS, 1);
    memset(missing, 1, CELLS / 2);
    sbdm_context_set_progress(context, expect_a_rise, &(double){0});
    assert_ok(sbdm_model_impute(context, model, in64(table, DRAWS, COLUMNS), missing, NULL, NULL,
                                out64(drawn[0], DRAWS, COLUMNS)));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_thin_shape_gets_the_steps_that_keep_it_thin),
                                       TEST(a_normal_law_takes_a_step_or_two),
                                       TEST(an_imputers_steps_serve_whole_rows_too),
                                       TEST(naming_a_scheme_or_steps_gives_the_standard_sampler),
                                       TEST(a_file_keeps_the_sampler_and_one_copy_of_the_weights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
