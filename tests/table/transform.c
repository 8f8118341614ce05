/* The map to the model's units: it whitens, it inverts, and it finds the data's true dimension. */
#include "table/transform.h"
#include "support.h"

enum {
    ROWS = 1500
};

typedef struct {
    sbi_transform_t transform;
    double *latent;
    double *restored;
} trip_t;

static trip_t round_trip(sbdm_context_t *context, const sbdm_input_t *data,
                         sbi_features_t condition) {
    trip_t trip = {.restored = doubles(data->rows * data->columns)};
    const sbi_transform_t *t = &trip.transform;
    float *latent = NULL;
    sbi_transform_identity(&trip.transform, data->columns, NULL);
    /* The context frees its own arena when the test ends. */
    assert_ok(sbi_transform_fit(context, &context->memory, "data", data, condition, SBI_WHITEN,
                                &trip.transform));
    assert_ok(sbi_transform_encode_all(context, t, "data", data, condition, &latent));
    trip.latent = doubles(data->rows * t->dimension);
    sbi_widen(data->rows * t->dimension, latent, trip.latent);
    double *work = doubles(sbi_transform_work(t));
    for (int64_t i = 0; i < data->rows; i++)
        sbi_transform_decode(t, latent + i * t->dimension, sbi_feature_row(condition, i),
                             SBDM_FLOAT64, trip.restored + i * data->columns, work);
    for (int64_t j = 0; j < t->dimension; j++) {
        assert_near(mean_of(trip.latent, data->rows, t->dimension, j), 0, 1e-4);
        for (int64_t k = 0; k <= j; k++)
            assert_near(covariance_of(trip.latent, data->rows, t->dimension, j, k), j == k, 1e-4);
    }
    return trip;
}

static void wild_units_and_offsets_come_back(void **state) {
    static const double units[] = {1e-200, 1, 1e200, 0.5, 0}, offsets[] = {0, 5, 0, 1.7e12, -3.25};
    double *x = normal_doubles(ROWS * COUNT(units));
    for (int i = 0; i < ROWS * COUNT(units); i++)
        x[i] = offsets[i % 5] + units[i % 5] * (x[i] + (i % 5 == 0 ? x[i + 1] : 0));
    const trip_t trip = round_trip(*state, in64(x, ROWS, 5), (sbi_features_t){0});
    assert_int_equal(trip.transform.dimension, 4);
    for (int i = 0; i < ROWS * COUNT(units); i++)
        assert_near(trip.restored[i], x[i], 1e-5 * units[i % 5]);
}

static void a_sum_of_heavy_tailed_columns_adds_no_dimension(void **state) {
    float *x = floats((int64_t)ROWS * 4);
    for (float *row = x; row < x + (int64_t)ROWS * 4; row += 4) {
        row[1] = (float)exp(2 * normal());
        row[2] = (float)(normal() / normal());
        row[3] = (float)normal();
        row[0] = row[1] + row[2];
    }
    assert_int_equal(round_trip(*state, in32(x, ROWS, 4), (sbi_features_t){0}).transform.dimension,
                     3);
}

static void a_moment_between_two_timestamps_is_kept(void **state) {
    double *x = doubles((int64_t)ROWS * 2);
    for (int64_t i = 0; i < ROWS; i++) {
        x[2 * i] = 1.7e9 + 1e8 * uniform();
        x[2 * i + 1] = x[2 * i] + 0.1 * uniform();
    }
    const trip_t trip = round_trip(*state, in64(x, ROWS, 2), (sbi_features_t){0});
    assert_int_equal(trip.transform.dimension, 2);
    for (int64_t i = 0; i < ROWS; i++)
        assert_near(trip.restored[2 * i + 1] - trip.restored[2 * i], x[2 * i + 1] - x[2 * i], 1e-5);
}

static void one_wild_row_does_not_flatten_the_rest(void **state) {
    double *x = normal_doubles((int64_t)ROWS * 3);
    x[0] = x[1] = x[2] = 1e12;
    const trip_t trip = round_trip(*state, in64(x, ROWS, 3), (sbi_features_t){0});
    assert_int_equal(trip.transform.dimension, 3);
    for (int j = 0; j < 3; j++)
        assert_between(quantile_of(trip.latent, ROWS, 3, j, 0.75) -
                           quantile_of(trip.latent, ROWS, 3, j, 0.25),
                       0.2, 2);
}

static void only_heavy_tails_are_warped(void **state) {
    double *x = doubles((int64_t)ROWS * 5);
    for (double *row = x; row < x + (int64_t)ROWS * 5; row += 5) {
        row[0] = normal();
        row[1] = uniform();
        row[2] = uniform() < 0.02;
        row[3] = normal() / normal();
        row[4] = exp(normal());
    }
    const trip_t trip = round_trip(*state, in64(x, ROWS, 5), (sbi_features_t){0});
    for (int j = 0; j < 5; j++)
        assert_int_equal(trip.transform.maps[j].warped != 0, j >= 3);
}

static void few_rows_span_few_dimensions(void **state) {
    const double *x = normal_doubles((int64_t)12 * 40);
    const trip_t trip = round_trip(*state, in64(x, 12, 40), (sbi_features_t){0});
    assert_int_equal(trip.transform.dimension, 11);
    for (int i = 0; i < 12 * 40; i++)
        assert_near(trip.restored[i], x[i], 1e-5);
}

static void a_strong_trend_in_the_condition_is_taken_out(void **state) {
    float *c = floats(ROWS);
    double *x = doubles(ROWS);
    for (int i = 0; i < ROWS; i++) {
        c[i] = i % 2 ? 1 : -1;
        x[i] = 1000 * c[i] + normal();
    }
    const trip_t trip = round_trip(*state, in64(x, ROWS, 1), (sbi_features_t){c, 1});
    assert_near(quantile_of(trip.latent, ROWS, 1, 0, 0.6), 0.2533, 0.1);
    for (int i = 0; i < ROWS; i++)
        assert_near(trip.restored[i], x[i], 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(wild_units_and_offsets_come_back),
                                       TEST(a_sum_of_heavy_tailed_columns_adds_no_dimension),
                                       TEST(a_moment_between_two_timestamps_is_kept),
                                       TEST(one_wild_row_does_not_flatten_the_rest),
                                       TEST(only_heavy_tails_are_warped),
                                       TEST(few_rows_span_few_dimensions),
                                       TEST(a_strong_trend_in_the_condition_is_taken_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
