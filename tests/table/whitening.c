/* The map to the model's units: it whitens, it inverts, and it finds the data's true dimension. */
#include "support.h"
#include "table/table.h"

enum {
    ROWS = 1500
};

typedef struct {
    sbi_table_t table;
    double *latent;
    double *restored;
} trip_t;

static trip_t round_trip(sbdm_context_t *context, const sbdm_input_t *data,
                         sbi_features_t condition) {
    trip_t trip = {.restored = doubles(data->rows * data->columns)};
    const sbi_table_t *t = &trip.table;
    int64_t *rows = memory(data->rows, sizeof *rows);
    for (int64_t i = 0; i < data->rows; i++)
        rows[i] = i;
    const sbi_table_request_t request = {{.cells = {{"data", data, NULL}}},
                                         {NULL, rows, 1, rows, data->rows},
                                         condition,
                                         SBI_WHITEN,
                                         .finds_rules = true};
    sbi_encoded_t encoded = {0};
    /* The context frees its own arena when the test ends. */
    assert_ok(sbi_table_fit(context, &context->memory, &request, &trip.table, &encoded));
    trip.latent = doubles(data->rows * t->dimension);
    sbi_widen(data->rows * t->dimension, encoded.latent, trip.latent);
    sbi_decoding_t decoding = {
        .states = encoded.states, .type = SBDM_FLOAT64, .work = doubles(sbi_table_work(t))};
    for (int64_t i = 0; i < data->rows; i++) {
        decoding.latent = encoded.latent + i * t->dimension;
        decoding.condition = sbi_feature_row(condition, i);
        sbi_table_decode(t, &decoding, trip.restored + i * data->columns);
    }
    return trip;
}

/* Shrinking leaves as much correlation as chance would give. */
static void assert_white(const trip_t *trip) {
    const int64_t d = trip->table.dimension;
    for (int64_t j = 0; j < d; j++) {
        assert_near(mean_of(trip->latent, ROWS, d, j), 0, 2e-3);
        for (int64_t k = 0; k <= j; k++)
            assert_near(covariance_of(trip->latent, ROWS, d, j, k), j == k, 2 / sqrt(ROWS));
    }
}

static void wild_units_and_offsets_come_back(void **state) {
    static const double units[] = {1e-200, 1, 1e200, 0.5, 0}, offsets[] = {0, 5, 0, 1.7e12, -3.25};
    double *x = normal_doubles(ROWS * COUNT(units));
    for (int i = 0; i < ROWS * COUNT(units); i++)
        x[i] = offsets[i % 5] + units[i % 5] * (x[i] + (i % 5 == 0 ? x[i + 1] : 0));
    const trip_t trip = round_trip(*state, in64(x, ROWS, 5), (sbi_features_t){0});
    assert_int_equal(trip.table.dimension, 4);
    assert_white(&trip);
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
    assert_int_equal(round_trip(*state, in32(x, ROWS, 4), (sbi_features_t){0}).table.dimension, 3);
}

static void a_moment_between_two_timestamps_is_kept(void **state) {
    double *x = doubles((int64_t)ROWS * 2);
    for (int64_t i = 0; i < ROWS; i++) {
        x[2 * i] = 1.7e9 + 1e8 * uniform();
        x[2 * i + 1] = x[2 * i] + 0.1 * uniform();
    }
    const trip_t trip = round_trip(*state, in64(x, ROWS, 2), (sbi_features_t){0});
    assert_int_equal(trip.table.dimension, 2);
    assert_white(&trip);
    for (int64_t i = 0; i < ROWS; i++)
        assert_near(trip.restored[2 * i + 1] - trip.restored[2 * i], x[2 * i + 1] - x[2 * i], 1e-5);
}

static void one_wild_row_does_not_flatten_the_rest(void **state) {
    double *x = normal_doubles((int64_t)ROWS * 3);
    x[0] = x[1] = x[2] = 1e12;
    const trip_t trip = round_trip(*state, in64(x, ROWS, 3), (sbi_features_t){0});
    assert_int_equal(trip.table.dimension, 3);
    for (int j = 0; j < 3; j++)
        assert_between(quantile_of(trip.latent, ROWS, 3, j, 0.75) -
                           quantile_of(trip.latent, ROWS, 3, j, 0.25),
                       0.2, 2);
}

static trip_t warped_columns(sbdm_context_t *context) {
    double *x = doubles((int64_t)ROWS * 5);
    for (double *row = x; row < x + (int64_t)ROWS * 5; row += 5) {
        row[0] = normal();
        row[1] = uniform();
        row[2] = (uniform() < 0.5 ? -2 : 2) + normal();
        row[3] = normal() / normal();
        row[4] = exp(normal());
    }
    return round_trip(context, in64(x, ROWS, 5), (sbi_features_t){0});
}

static void each_column_gets_the_smoothest_warp_that_suits(void **state) {
    static const sbi_bend_t bends[] = {SBI_BEND_NONE, SBI_BEND_PROBIT, SBI_BEND_NONE,
                                       SBI_BEND_ASINH, SBI_BEND_ASINH};
    const trip_t trip = warped_columns(*state);
    for (int j = 0; j < 5; j++) {
        const sbi_warp_t *warp = &trip.table.maps[j].ranges->warp;
        assert_true(j == 2 || warp->bend == bends[j]);
        assert_true(j == 3 || (warp->knot_count > 1) == (j == 2));
    }
}

static void a_warp_inverts_and_knows_its_slope(void **state) {
    const trip_t trip = warped_columns(*state);
    for (int j = 0; j < 5; j++) {
        const sbi_warp_t *warp = &trip.table.maps[j].ranges->warp;
        for (int tenths = -50; tenths <= 50; tenths++) {
            double log_slope = 0;
            const double z = tenths / 10.0, value = sbi_warp_inverse(warp, z);
            const double rise = sbi_warp_inverse(warp, z + 1e-4) - sbi_warp_inverse(warp, z - 1e-4);
            assert_near(sbi_warp_forward(warp, value, &log_slope), z, 1e-6);
            assert_near(log_slope, log(2e-4 / rise), 1e-3);
        }
    }
}

/* The true variance is 1 in every direction, though twelve rows show none in most. */
static void few_rows_leave_no_direction_empty(void **state) {
    const double *x = normal_doubles((int64_t)12 * 40);
    const trip_t trip = round_trip(*state, in64(x, 12, 40), (sbi_features_t){0});
    assert_int_equal(trip.table.dimension, 40);
    assert_between(trip.table.whitening.log_determinant / 40, 0, 0.1);
    for (int i = 0; i < 12 * 40; i++)
        assert_near(trip.restored[i], x[i], 1e-5);
}

/* Waves of different frequencies are uncorrelated, as principal components are. */
static void equal_eigenvalues_do_not_make_the_whitening_jump(void **state) {
    double *x = doubles((int64_t)ROWS * 4);
    trip_t trips[2];
    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < ROWS * 4; i++) {
            const int row = i / 4, frequency = (int[]){7, 31, 113, 347}[i % 4];
            x[i] = sin(2 * M_PI * frequency * (row + 0.3) / ROWS) + 1e-9 * normal();
        }
        trips[k] = round_trip(*state, in64(x, ROWS, 4), (sbi_features_t){0});
    }
    for (int i = 0; i < 16; i++)
        assert_near(trips[0].table.whitening.colour[i], trips[1].table.whitening.colour[i], 1e-5);
}

static void a_strong_trend_in_the_condition_is_taken_out(void **state) {
    float *c = floats(ROWS);
    double *x = doubles(ROWS);
    for (int i = 0; i < ROWS; i++) {
        c[i] = i % 2 ? 1 : -1;
        x[i] = 1000 * c[i] + normal();
    }
    const trip_t trip = round_trip(*state, in64(x, ROWS, 1), (sbi_features_t){c, 1});
    assert_white(&trip);
    assert_near(quantile_of(trip.latent, ROWS, 1, 0, 0.6), 0.2533, 0.1);
    for (int i = 0; i < ROWS; i++)
        assert_near(trip.restored[i], x[i], 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(wild_units_and_offsets_come_back),
                                       TEST(a_sum_of_heavy_tailed_columns_adds_no_dimension),
                                       TEST(a_moment_between_two_timestamps_is_kept),
                                       TEST(one_wild_row_does_not_flatten_the_rest),
                                       TEST(each_column_gets_the_smoothest_warp_that_suits),
                                       TEST(a_warp_inverts_and_knows_its_slope),
                                       TEST(few_rows_leave_no_direction_empty),
                                       TEST(equal_eigenvalues_do_not_make_the_whitening_jump),
                                       TEST(a_strong_trend_in_the_condition_is_taken_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
