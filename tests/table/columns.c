/* What is found in single columns, and what a user can declare of them. */
#include "tables.h"

enum {
    ROWS = 4000,
    DRAWS = 8000
};

static double *column_from(double (*draw)(void)) {
    double *values = doubles(ROWS);
    for (int i = 0; i < ROWS; i++)
        values[i] = draw();
    return values;
}

static double flag(void) {
    return uniform() < 0.01;
}
static double count(void) {
    return floor(exponential() / 1.5);
}
static double years(void) {
    return rint(45 + 12 * normal());
}
static double spending(void) {
    return uniform() < 0.8 ? 0 : rint(100 * exp(5 + normal())) / 100;
}
static double sentinel(void) {
    return uniform() < 0.003 ? -999 : 20 + normal();
}
static double top_coded(void) {
    return fmin(normal(), 1);
}
static double even(void) {
    return 1000 * uniform();
}
static double skewed(void) {
    return exp(2 * normal());
}
static double heavy(void) {
    return normal() / normal();
}
static double two_humps(void) {
    return (uniform() < 0.3 ? -2 : 2) + 0.3 * normal();
}
static double close_humps(void) {
    return (uniform() < 0.5 ? -1 : 1) + 0.5 * normal();
}
static double rounded_constant(void) {
    return uniform() < 0.5 ? 0.3 : 0.1 + 0.2;
}
static double minutes(void) {
    return 300 * below(2000) + 1.7e9;
}
static double pixel(void) {
    return below(256) / 255;
}

static void each_kind_is_found_and_keeps_its_law(void **state) {
    sbdm_context_t *context = *state;
    const struct {
        double (*draw)(void);
        sbdm_column_kind_t kind;
        int64_t modes;
        double step;
    } cases[] = {
        {normal, SBDM_COLUMN_CONTINUOUS, 1, 0},       {flag, SBDM_COLUMN_FEW_VALUED, 0, 1},
        {count, SBDM_COLUMN_FEW_VALUED, 0, 1},        {years, SBDM_COLUMN_INTEGER, 1, 1},
        {spending, SBDM_COLUMN_MIXED, 1, 0.01},       {sentinel, SBDM_COLUMN_MIXED, 1, 0},
        {top_coded, SBDM_COLUMN_MIXED, 1, 0},         {even, SBDM_COLUMN_CONTINUOUS, 1, 0},
        {exponential, SBDM_COLUMN_CONTINUOUS, 1, 0},  {skewed, SBDM_COLUMN_CONTINUOUS, 1, 0},
        {heavy, SBDM_COLUMN_CONTINUOUS, 1, 0},        {two_humps, SBDM_COLUMN_MIXED, 2, 0},
        {close_humps, SBDM_COLUMN_CONTINUOUS, 1, 0},  {minutes, SBDM_COLUMN_INTEGER, 1, 300},
        {pixel, SBDM_COLUMN_CONTINUOUS, 1, 1.0 / 255}};
    for (int k = 0; k < COUNT(cases); k++) {
        const double *values = column_from(cases[k].draw);
        const sbdm_model_t *model = fit_table(context, values, ROWS, 1);
        const sbdm_column_report_t report = column_of(context, model, 0);
        assert_int_equal(report.kind, cases[k].kind);
        assert_int_equal(report.modes, cases[k].modes);
        assert_near(report.step, cases[k].step, 1e-12);
        const double *samples = quick_samples(context, model, DRAWS);
        for (int percent = 1; percent < 100; percent += 7) {
            const double cut = quantile_of(values, ROWS, 1, 0, percent / 100.0);
            assert_near(share_within(samples, DRAWS, 1, 0, -INFINITY, cut + 1e-9),
                        share_within(values, ROWS, 1, 0, -INFINITY, cut), 0.03);
        }
    }
}

static double *samples_like(sbdm_context_t *context, double (*draw)(void)) {
    return quick_samples(context, fit_table(context, column_from(draw), ROWS, 1), DRAWS);
}

static void point_masses_and_decimals_come_back_exactly(void **state) {
    const double *samples = samples_like(*state, spending);
    assert_near(share_within(samples, DRAWS, 1, 0, 0, 0), 0.8, 0.025);
    for (int i = 0; i < DRAWS; i++)
        assert_true(samples[i] >= 0 && samples[i] == rint(100 * samples[i]) / 100);
    samples = samples_like(*state, sentinel);
    assert_near(share_within(samples, DRAWS, 1, 0, -999, -999), 0.003, 0.0025);
    assert_true(share_within(samples, DRAWS, 1, 0, -998, 10) == 0);
    samples = samples_like(*state, top_coded);
    assert_near(share_within(samples, DRAWS, 1, 0, 1, 1), 0.1587, 0.02);
    assert_true(share_within(samples, DRAWS, 1, 0, 1.01, INFINITY) == 0);
    samples = samples_like(*state, minutes);
    for (int i = 0; i < DRAWS; i++)
        assert_true(fmod(samples[i] - 1.7e9, 300) == 0);
}

static void edges_hold_with_nothing_piled_on_them(void **state) {
    const double *samples = samples_like(*state, even);
    assert_true(share_within(samples, DRAWS, 1, 0, 0, 1001) == 1);
    assert_near(share_within(samples, DRAWS, 1, 0, 0, 10), 0.01, 0.005);
    assert_near(share_within(samples, DRAWS, 1, 0, 990, 1001), 0.01, 0.005);
    assert_true(share_within(samples_like(*state, skewed), DRAWS, 1, 0, -INFINITY, 0) == 0);
}

static void a_column_that_is_constant_to_rounding_has_no_dimension(void **state) {
    sbdm_context_t *context = *state;
    assert_int_equal(
        sbdm_model_dimension(fit_table(context, column_from(rounded_constant), ROWS, 1)), 0);
    float narrow[100];
    for (int i = 0; i < 100; i++)
        narrow[i] = i % 2 ? 0.3f : nextafterf(0.3f, 1);
    assert_int_equal(sbdm_model_dimension(fit_declared(context, in32(narrow, 100, 1), NULL, 0, 1)),
                     0);
    double stamps[100];
    for (int i = 0; i < 100; i++)
        stamps[i] = 1.7e15 + i % 3;
    assert_int_equal(column_of(context, fit_table(context, stamps, 100, 1), 0).levels, 3);
}

static void a_column_keeps_its_shape_among_many(void **state) {
    enum {
        COLUMNS = 120,
        FEW = 600
    };
    double *table = normal_doubles((int64_t)FEW * COLUMNS);
    for (int64_t i = 0; i < FEW; i++) {
        table[i * COLUMNS] = two_humps();
        table[i * COLUMNS + 1] = exponential();
    }
    const double *samples = quick_samples(*state, fit_table(*state, table, FEW, COLUMNS), 2000);
    assert_between(share_within(samples, 2000, COLUMNS, 0, -1, 1), 0, 0.005);
    assert_near(share_within(samples, 2000, COLUMNS, 1, 0, 0.2), 1 - exp(-0.2), 0.045);
}

static void declarations_overrule_what_would_be_found(void **state) {
    sbdm_context_t *context = *state;
    double *values = column_from(count);
    const sbdm_column_t plain = {sizeof plain, .kind = SBDM_COLUMN_CONTINUOUS}, codes = category(0);
    assert_int_equal(
        column_of(context, fit_declared(context, in64(values, ROWS, 1), &plain, 1, 1), 0).kind,
        SBDM_COLUMN_CONTINUOUS);
    assert_int_equal(
        column_of(context, fit_declared(context, in64(values, ROWS, 1), &codes, 1, 1), 0).kind,
        SBDM_COLUMN_CATEGORY);
    const sbdm_column_t bounded = {sizeof bounded, .lower = 1, .upper = 2},
                        twice[] = {codes, codes}, absent = category(1);
    assert_refused(sbdm_model_fit(context, declared_model(context, &bounded, 1),
                                  in64(values, ROWS, 1), NULL, NULL),
                   "declared to hold values from 1 to 2");
    assert_refused(sbdm_model_fit(context, declared_model(context, &absent, 1),
                                  in64(values, ROWS, 1), NULL, NULL),
                   "column 1 (counting from 0) is declared");
    sbdm_model_t *model = NULL;
    assert_refused(sbdm_model_create(context,
                                     &(sbdm_model_options_t){sizeof(sbdm_model_options_t),
                                                             .columns = twice, .column_count = 2},
                                     &model),
                   "column 0 (counting from 0) twice");
    double *ids = doubles(70000);
    for (int i = 0; i < 70000; i++)
        ids[i] = i;
    assert_refused(sbdm_model_fit(context, declared_model(context, &codes, 1), in64(ids, 70000, 1),
                                  NULL, NULL),
                   "over 65536 categories");
}

/* Half of a normal law lies against the wall. */
static void a_declared_bound_is_a_smooth_map(void **state) {
    sbdm_context_t *context = *state;
    double *values = normal_doubles(ROWS);
    for (int i = 0; i < ROWS; i++)
        values[i] = 5 - fabs(values[i]);
    const sbdm_domain_t domain = {-INFINITY, 5, 0, 0};
    const sbdm_model_options_t options = {sizeof options, .domains = &domain, .domain_count = 1};
    const sbdm_training_options_t one_step = steps_of_training(1);
    sbdm_model_t *model = NULL;
    assert_ok(sbdm_model_create(context, &options, &model));
    assert_ok(sbdm_model_fit(context, until_the_end(model, destroy_model), in64(values, ROWS, 1),
                             NULL, &one_step));
    const double *samples = quick_samples(context, model, DRAWS);
    assert_true(share_within(samples, DRAWS, 1, 0, 5, INFINITY) == 0);
    assert_near(share_within(samples, DRAWS, 1, 0, 4.9, 5), 0.0797, 0.015);
    assert_true(log_density_of(context, model, &(double){5.001}) == -INFINITY);
}

/* A level's share falls as 1/rank, and each has a mean of its own. */
static void thousands_of_levels_keep_their_shares_and_effects(void **state) {
    enum {
        LEVELS = 2000,
        MANY = 30000
    };
    sbdm_context_t *context = *state;
    double *table = doubles((int64_t)2 * MANY), *effects = normal_doubles(LEVELS + 1), error = 0;
    bool *seen = memory(LEVELS + 1, sizeof *seen);
    for (int64_t i = 0; i < MANY; i++) {
        const int level = (int)pow(LEVELS + 1, uniform());
        table[2 * i] = 7 * level;
        table[2 * i + 1] = effects[level] + 0.2 * normal();
        seen[level] = true;
    }
    const sbdm_column_t codes = category(0);
    sbdm_model_t *model = model_with(
        context, (sbdm_model_options_t){.columns = &codes, .column_count = 1, .least_people = 1});
    const sbdm_training_options_t training = steps_of_training(400);
    assert_ok(sbdm_model_fit(context, model, in64(table, MANY, 2), NULL, &training));
    const double *samples = quick_samples(context, model, DRAWS);
    for (int64_t i = 0; i < DRAWS; i++) {
        assert_true(fmod(samples[2 * i], 7) == 0 && seen[(int)samples[2 * i] / 7]);
        error += fabs(samples[2 * i + 1] - effects[(int)samples[2 * i] / 7]) / DRAWS;
    }
    assert_near(share_within(samples, DRAWS, 2, 0, 7, 7), log(2) / log(LEVELS + 1), 0.012);
    assert_between(error, 0.1, 0.27); /* 0.16 is the truth, and 1.1 takes no notice of the level */
}

/* One step of training leaves the whitening alone to relate the answers. */
static void a_short_questionnaire_keeps_its_answers_and_their_correlation(void **state) {
    enum {
        PEOPLE = 500,
        ITEMS = 20
    };
    double *table = doubles((int64_t)PEOPLE * ITEMS);
    for (int i = 0; i < PEOPLE; i++) {
        const double mood = normal();
        for (int j = 0; j < ITEMS; j++)
            table[i * ITEMS + j] = fmin(fmax(rint(3.5 + mood + 0.7 * normal()), 1), 5);
    }
    const double *samples = quick_samples(*state, fit_table(*state, table, PEOPLE, ITEMS), DRAWS);
    for (int64_t i = 0; i < (int64_t)DRAWS * ITEMS; i++)
        assert_true(samples[i] == rint(samples[i]) && samples[i] >= 1 && samples[i] <= 5);
    for (int answer = 1; answer <= 5; answer++)
        assert_near(share_within(samples, (int64_t)DRAWS * ITEMS, 1, 0, answer, answer),
                    share_within(table, (int64_t)PEOPLE * ITEMS, 1, 0, answer, answer), 0.03);
    assert_near(covariance_of(samples, DRAWS, ITEMS, 3, 11),
                covariance_of(table, PEOPLE, ITEMS, 3, 11), 0.2);
}

/* Readings to two decimals, of which those in a narrow band were never written down. */
static void a_recorded_column_keeps_a_narrow_dip(void **state) {
    enum {
        READINGS = 12000
    };
    double *values = doubles(READINGS);
    for (int i = 0; i<READINGS; i += fabs(values[i] - 5)> 0.5 || uniform() < 0.4)
        values[i] = rint(1000 * normal()) / 100;
    const double *samples = quick_samples(*state, fit_table(*state, values, READINGS, 1), READINGS);
    const double real = share_within(values, READINGS, 1, 0, 4, 6);
    assert_between(share_within(samples, READINGS, 1, 0, 4, 6), 0.7 * real, 1.35 * real);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_is_found_and_keeps_its_law),
        TEST(point_masses_and_decimals_come_back_exactly),
        TEST(edges_hold_with_nothing_piled_on_them),
        TEST(a_column_that_is_constant_to_rounding_has_no_dimension),
        TEST(a_column_keeps_its_shape_among_many),
        TEST(declarations_overrule_what_would_be_found),
        TEST(a_short_questionnaire_keeps_its_answers_and_their_correlation),
        TEST(a_recorded_column_keeps_a_narrow_dip),
        TEST(a_declared_bound_is_a_smooth_map),
        TEST(thousands_of_levels_keep_their_shares_and_effects)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
