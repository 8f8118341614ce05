/* Sampling: the same bits however a job is split, paths, and a model that outlives its context. */
#include "models.h"

enum {
    ROWS = 500,
    COLUMNS = 7,
    DRAWS = 211,
    SIZE = ROWS * COLUMNS
};

static const sbdm_input_t *skewed_table(void) {
    double *table = normal_doubles(SIZE);
    for (int i = 0; i < SIZE; i++)
        table[i] = fabs(table[i]) + (i ? 0.5 * table[i - 1] : 0);
    return in64(table, ROWS, COLUMNS);
}

static void check_splits(sbdm_isa_t isa, const sbdm_input_t *data, const double *conditions) {
    const double tolerance = isa == SBDM_ISA_PORTABLE ? 1e-4 : 0;
    sbdm_context_t *context = context_with(1, isa);
    sbdm_model_t *model = fitted_model(context, data, in64(conditions, ROWS, 1), 100);
    const double *whole = samples_of(context, model, in64(conditions, DRAWS, 1), DRAWS);
    sbdm_sample_options_t options;
    sbdm_sample_options_init(&options, sizeof options);
    options.seed = 0;
    for (int threads = 2; threads <= 5; threads += 3) {
        context = context_with(threads, isa);
        double *pieces = doubles((int64_t)DRAWS * COLUMNS);
        for (int64_t first = 0, rows = 1; first < DRAWS; first += rows, rows = rows * threads + 1) {
            rows = first + rows > DRAWS ? DRAWS - first : rows;
            options.first_sample = first;
            assert_ok(sbdm_model_sample(context, model, in64(conditions + first, rows, 1), &options,
                                        out64(pieces + first * COLUMNS, rows, COLUMNS)));
        }
        for (int i = 0; i < DRAWS * COLUMNS; i++)
            assert_near(pieces[i], whole[i], tolerance);
    }
    sbdm_model_destroy(model);
}

static void samples_do_not_depend_on_threads_or_splits(void **state) {
    (void)state;
    const sbdm_input_t *data = skewed_table();
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++)
        if (context_with(1, isa))
            check_splits(isa, data, normal_doubles(ROWS));
}

static void a_fit_repeats_exactly(void **state) {
    const sbdm_input_t *data = skewed_table();
    sbdm_model_t *first = fitted_model(*state, data, NULL, 100),
                 *second = fitted_model(*state, data, NULL, 100);
    sbdm_model_t *shorter = fitted_model(*state, data, NULL, 50);
    const double *samples = samples_of(*state, first, NULL, 1);
    assert_memory_equal(samples, samples_of(*state, second, NULL, 1), COLUMNS * sizeof *samples);
    assert_memory_not_equal(samples, samples_of(*state, shorter, NULL, 1),
                            COLUMNS * sizeof *samples);
    sbdm_model_destroy(first);
    sbdm_model_destroy(second);
    sbdm_model_destroy(shorter);
}

static void a_path_ends_on_its_sample(void **state) {
    sbdm_context_t *context = *state;
    sbdm_model_t *model = fitted_model(context, skewed_table(), NULL, 50);
    sbdm_sample_options_t options = {.size = sizeof options, .seed = 1, .steps = 4};
    double ends[2][COLUMNS], paths[2][5][COLUMNS];
    assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(ends[0], 2, COLUMNS)));
    options.keep = SBDM_KEEP_PATH;
    assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(paths[0][0], 10, COLUMNS)));
    for (int i = 0; i < 2; i++)
        assert_memory_equal(paths[i][4], ends[i], sizeof ends[i]);
    assert_refused(
        sbdm_model_sample(context, model, NULL, &options, out64(paths[0][0], 9, COLUMNS)),
        "each path needs 5");
    sbdm_model_destroy(model);
}

static void calls_that_name_no_seed_go_on_from_the_first(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_model_t *model = until_the_end(
        fitted_model(context, in64(normal_doubles(ROWS), ROWS, 1), NULL, 1), destroy_model);
    double one_by_one[ROWS];
    for (int i = 0; i < ROWS; i++)
        assert_ok(sbdm_model_sample(context, model, NULL, NULL, out64(one_by_one + i, 1, 1)));
    assert_true(one_by_one[0] == *samples_of(context, model, NULL, 1));
    assert_near(covariance_of(one_by_one, ROWS, 1, 0, 0), 1, 0.25);
}

static void a_path_can_be_taken_up_from_any_of_its_rows(void **state) {
    sbdm_context_t *context = *state;
    const sbdm_model_t *model =
        until_the_end(fitted_model(context, skewed_table(), NULL, 50), destroy_model);
    const double times[] = {2, 1, 0.3, 0};
    double path[4][COLUMNS], end[COLUMNS];
    sbdm_sample_options_t options = {.size = sizeof options,
                                     .scheme = SBDM_SCHEME_SECOND_ORDER_ODE,
                                     .times = times,
                                     .keep = SBDM_KEEP_PATH};
    assert_refused(sbdm_model_sample(context, model, NULL, &options, out64(path[0], 4, COLUMNS)),
                   "time_count");
    options.time_count = 4;
    assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(path[0], 4, COLUMNS)));
    options = (sbdm_sample_options_t){.size = sizeof options,
                                      .times = times + 2,
                                      .time_count = 2,
                                      .start = in64(path[2], 1, COLUMNS)};
    assert_ok(sbdm_model_sample(context, model, NULL, &options, out64(end, 1, COLUMNS)));
    for (int j = 0; j < COLUMNS; j++)
        assert_near(end[j], path[3][j], 1e-4);
}

static void a_model_outlives_its_context_and_samples_without_allocating(void **state) {
    (void)state;
    allocations_t count = {0};
    sbdm_context_t *context;
    assert_int_equal(counting_context(&count, &context), SBDM_OK);
    sbdm_model_t *model = fitted_model(context, skewed_table(), NULL, 50);
    const double *before = samples_of(context, model, NULL, 1);
    sbdm_context_destroy(context);
    assert_int_equal(counting_context(&count, &context), SBDM_OK);
    assert_memory_equal(samples_of(context, model, NULL, 1), before, COLUMNS * sizeof *before);
    const int64_t made = count.made;
    samples_of(context, model, NULL, 1);
    assert_int_equal(count.made, made);
    sbdm_context_destroy(context);
    sbdm_model_destroy(model);
    assert_int_equal(count.live, 0);
}

static void a_sample_beyond_float32_is_an_error(void **state) {
    sbdm_context_t *context = *state;
    sbdm_model_t *model = fitted_model(context, in64((double[]){1e60, 2e60, 3e60}, 3, 1), NULL, 1);
    assert_fails(sbdm_model_sample(context, model, NULL, NULL, out32(floats(1), 1, 1)),
                 SBDM_NOT_FINITE, "too large for float32");
    sbdm_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(samples_do_not_depend_on_threads_or_splits),
        TEST(a_fit_repeats_exactly),
        TEST(a_path_ends_on_its_sample),
        TEST(calls_that_name_no_seed_go_on_from_the_first),
        TEST(a_path_can_be_taken_up_from_any_of_its_rows),
        TEST(a_model_outlives_its_context_and_samples_without_allocating),
        TEST(a_sample_beyond_float32_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
