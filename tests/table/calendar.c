/* Dates keep their weekdays, hours and month ends. The C library's calendar is the truth. */
#include "tables.h"

#include <time.h>

enum {
    ROWS = 2000,
    DRAWS = 2000
};

static const double HOUR = 3600, DAY = 86400, A_MONDAY = 86400.0 * 18631;

static struct tm civil(double seconds) {
    const time_t whole = (time_t)seconds;
    return *gmtime(&whole);
}

static sbdm_model_t *fit_dates(sbdm_context_t *context, make_fn *make, int64_t columns,
                               int64_t steps) {
    const sbdm_column_t declared = date(0);
    return through_a_file(context,
                          fit_declared(context, in64(rows_from(make, ROWS, columns), ROWS, columns),
                                       &declared, 1, steps));
}

static void make_office_time(double *row) {
    row[0] = A_MONDAY + DAY * (7 * below(100) + below(5)) + 9 * HOUR + below(8 * 3600);
}

static bool is_in_office_hours(const double *row) {
    const struct tm at = civil(row[0]);
    return at.tm_wday >= 1 && at.tm_wday <= 5 && at.tm_hour >= 9 && at.tm_hour < 17;
}

static void office_hours_are_kept_and_their_density_is_right(void **state) {
    const sbdm_model_t *model = fit_dates(*state, make_office_time, 1, 1);
    assert_between(share_that(is_in_office_hours, quick_samples(*state, model, DRAWS), DRAWS, 1),
                   0.995, 1);
    assert_near(log_density_of(*state, model, (double[]){A_MONDAY + 350 * DAY + 12 * HOUR}),
                -log(500 * 8 * HOUR), 0.4);
    assert_int_equal(column_of(*state, model, 0).kind, SBDM_COLUMN_DATE);
}

static bool is_a_month_end(const double *row) {
    return civil(row[0] + DAY).tm_mday == 1 && fmod(row[0], DAY) == 0;
}

static void make_month_end(double *row) {
    do
        row[0] = DAY * (below(20000) - 4000);
    while (!is_a_month_end(row));
}

static void month_ends_stay_month_ends(void **state) {
    const sbdm_model_t *model = fit_dates(*state, make_month_end, 1, 1);
    assert_near(share_that(is_a_month_end, quick_samples(*state, model, DRAWS), DRAWS, 1), 1, 0);
}

static void make_load(double *row) {
    row[0] = A_MONDAY + below(700 * 86400);
    row[1] = fmod(row[0], DAY) / HOUR + normal();
}

static bool load_follows_the_hour(const double *row) {
    return fabs(row[1] - fmod(row[0], DAY) / HOUR) < 4;
}

static void a_daily_cycle_survives(void **state) {
    const sbdm_model_t *model = fit_dates(*state, make_load, 2, 1);
    assert_between(share_that(load_follows_the_hour, quick_samples(*state, model, DRAWS), DRAWS, 2),
                   0.95, 1);
}

static void make_day(double *row) {
    row[0] = A_MONDAY + DAY * below(900);
}

static void the_day_before_the_first_is_possible(void **state) {
    const sbdm_model_t *model = fit_dates(*state, make_day, 1, 1);
    assert_between(log_density_of(*state, model, (double[]){A_MONDAY - DAY}), -100, 0);
}

static const double END_OF_9999 = 253402300799;

static void make_open_end(double *row) {
    row[0] = uniform() < 0.3 ? END_OF_9999 : A_MONDAY + DAY * below(900);
}

static void the_last_date_stays_itself(void **state) {
    const double *samples = quick_samples(*state, fit_dates(*state, make_open_end, 1, 400), DRAWS);
    assert_near(share_within(samples, DRAWS, 1, 0, END_OF_9999, END_OF_9999), 0.3, 0.05);
    assert_near(share_within(samples, DRAWS, 1, 0, 0, END_OF_9999), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(office_hours_are_kept_and_their_density_is_right), TEST(month_ends_stay_month_ends),
        TEST(a_daily_cycle_survives), TEST(the_day_before_the_first_is_possible),
        TEST(the_last_date_stays_itself)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
