/* What models and plans must both learn, however the table is laid out. The law has two modes along
 * an oblique direction, which no map of a column and no Gaussian bridge can give. */
#include "bridges.h"

enum {
    ROWS = 2000,
    D = 12,
    CELLS = ROWS * D,
    STEPS = 500
};

typedef enum {
    MODEL,
    PLAN
} learner_t;

/* A row x is shown as unit · x · turn + offset. */
typedef struct {
    double turn[D][D];
    double unit, offset;
    bool sorted; /* by mode */
    int bad_cells;
} layout_t;

/* The modes are at ±0.97 along the diagonal, with a spread of 0.24. All else is standard normal. */
static double along_diagonal(const double *row) {
    double sum = 0;
    for (int k = 0; k < D; k++)
        sum += row[k] / sqrt(D);
    return sum;
}

static double *with_two_modes(bool sorted) {
    double *rows = normal_doubles(CELLS);
    for (int64_t i = 0; i < ROWS; i++) {
        const bool is_low = sorted ? i < ROWS * 2 / 5 : i % 5 < 2;
        const double shift = (is_low ? -0.97 : 0.97) - 0.76 * along_diagonal(rows + i * D);
        for (int k = 0; k < D; k++)
            rows[i * D + k] += shift / sqrt(D);
    }
    return rows;
}

static layout_t plain(void) {
    layout_t layout = {.unit = 1};
    for (int k = 0; k < D; k++)
        layout.turn[k][k] = 1;
    return layout;
}

static double *shown(const layout_t *layout, const double *rows) {
    double *table = doubles(CELLS);
    for (int64_t at = 0; at < CELLS; at++) {
        for (int k = 0; k < D; k++)
            table[at] += rows[at / D * D + k] * layout->turn[k][at % D];
        table[at] = layout->unit * table[at] + layout->offset;
    }
    return table;
}

static const double *drawn_by(sbdm_context_t *context, learner_t learner, const layout_t *layout,
                              int64_t steps) {
    double *target = shown(layout, with_two_modes(layout->sorted));
    for (int64_t k = 0; k < layout->bad_cells; k++)
        target[k * (5 * D + 1)] = k % 2 ? 1e6 : -999;
    const sbdm_training_options_t training = steps_of_training(steps);
    if (learner == MODEL) {
        sbdm_model_t *model = until_the_end(small_model(context), destroy_model);
        assert_ok(sbdm_model_fit(context, model, in64(target, ROWS, D), NULL, &training));
        return samples_of(context, model, NULL, ROWS);
    }
    const double sigma = 0.3 * layout->unit;
    const dfm_plan_t *plan = fitted_plan(context, (dfm_plan_options_t){.sigma = &sigma},
                                         in64(shown(layout, normal_doubles(CELLS)), ROWS, D),
                                         in64(target, ROWS, D), steps);
    double *moved = doubles(CELLS);
    assert_ok(dfm_plan_transport(context, plan, in64(shown(layout, normal_doubles(CELLS)), ROWS, D),
                                 NULL, out64(moved, ROWS, D)));
    return moved;
}

/* Shares of the draws. The truths are 0.01 and 0.4. */
typedef struct {
    double between;
    double low;
} shares_t;

static shares_t shares_of(const layout_t *layout, const double *drawn) {
    shares_t shares = {0};
    for (int64_t i = 0; i < ROWS; i++) {
        double row[D] = {0};
        for (int k = 0; k < D; k++)
            for (int j = 0; j < D; j++)
                row[k] += (drawn[i * D + j] - layout->offset) / layout->unit * layout->turn[k][j];
        shares.between += (fabs(along_diagonal(row)) < 0.4) / (double)ROWS;
        shares.low += (along_diagonal(row) < 0) / (double)ROWS;
    }
    return shares;
}

static void assert_learned(sbdm_context_t *context, layout_t layout) {
    for (learner_t learner = MODEL; learner <= PLAN; learner++) {
        const shares_t shares = shares_of(&layout, drawn_by(context, learner, &layout, STEPS));
        assert_between(shares.between, 0, 0.06);
        assert_near(shares.low, 0.4, 0.05);
    }
}

static void it_takes_training(void **state) {
    const layout_t layout = plain();
    for (learner_t learner = MODEL; learner <= PLAN; learner++)
        assert_between(shares_of(&layout, drawn_by(*state, learner, &layout, 1)).between, 0.2, 1);
    assert_learned(*state, layout);
}

static void in_any_order_of_the_rows(void **state) {
    layout_t layout = plain();
    layout.sorted = true;
    assert_learned(*state, layout);
}

static void in_any_order_of_the_columns(void **state) {
    layout_t layout = {.unit = 1};
    for (int k = 0; k < D; k++)
        layout.turn[k][(5 * k + 3) % D] = 1;
    assert_learned(*state, layout);
}

static void in_any_units(void **state) {
    layout_t layout = plain();
    for (int power = -6; power <= 6; power += 12) {
        layout.unit = pow(10, power);
        layout.offset = 1e4 * layout.unit;
        assert_learned(*state, layout);
    }
}

static void in_any_rotation(void **state) {
    layout_t layout = plain();
    for (int step = 0; step < 4 * D; step++) {
        const int a = step % D, b = (a + 1 + step / D) % D;
        const double angle = 2 * M_PI * uniform();
        for (int k = 0; k < D; k++) {
            const double x = layout.turn[k][a], y = layout.turn[k][b];
            layout.turn[k][a] = cos(angle) * x - sin(angle) * y;
            layout.turn[k][b] = sin(angle) * x + cos(angle) * y;
        }
    }
    assert_learned(*state, layout);
}

static void with_a_few_bad_cells(void **state) {
    layout_t layout = plain();
    layout.bad_cells = 4;
    assert_learned(*state, layout);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_takes_training), TEST(in_any_order_of_the_rows), TEST(in_any_order_of_the_columns),
        TEST(in_any_units),      TEST(in_any_rotation),          TEST(with_a_few_bad_cells)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
