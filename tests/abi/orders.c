/* Column-major views give the bits that row-major ones do. */
#include "bridges.h"
#include "core/matrix.h"
#include "transport.h"

enum {
    ROWS = 37,
    COLUMNS = 11,
    VALUES = ROWS * COLUMNS,
    GAP = 2, /* between lines, and full of NaN */
    CALLS = 8
};

static sbdm_output_t laid_out(const double *values, sbdm_type_t type, sbdm_order_t order) {
    const int64_t stride = GAP + (order == SBDM_ROW_MAJOR ? COLUMNS : ROWS), room = stride * ROWS;
    void *data = memset(memory(room, sizeof(double)), 0xff, (size_t)room * sizeof(double));
    for (int64_t k = 0; values && k < VALUES; k++) {
        const int64_t i = k / COLUMNS, j = k % COLUMNS;
        const int64_t at = order == SBDM_ROW_MAJOR ? i * stride + j : j * stride + i;
        if (type == SBDM_FLOAT32)
            ((float *)data)[at] = (float)values[k];
        else
            ((double *)data)[at] = values[k];
    }
    return (sbdm_output_t){data, ROWS, COLUMNS, stride, type, order};
}

static sbdm_status_t run(int call, const sbdm_input_t *x, const sbdm_input_t *y,
                         const sbdm_output_t *out) {
    sbdm_context_t *context = context_with(2, SBDM_ISA_BEST);
    sinkhorn_t *solver = new_solver(context);
    const sbdm_training_options_t brief = {sizeof brief, .steps = 4, .batch_rows = 16,
                                           .explicit_zeros = 1};
    sbdm_model_t *model = until_the_end(small_model(context), destroy_model);
    switch (call) {
    case 0:
        return sbdm_noise_normal(context, NULL, out);
    case 1:
        return sbdm_brownian_bridge_simulate(context, x, y, 1, (double[]){0, 0.5}, 2, NULL, out);
    case 2:
        return sbdm_interpolant(context, x, y, 1, in64((double[]){0.3}, 1, 1), NULL, out, NULL);
    case 3:
        SBI_TRY(sinkhorn_solve_cost(context, solver, x, NULL, NULL, 0.5, NULL));
        return sinkhorn_plan(context, solver, 0, out);
    case 4:
        SBI_TRY(sinkhorn_solve_points(context, solver, x, y, NULL, NULL, 2, NULL));
        return sinkhorn_extend(context, solver, SINKHORN_SOURCE, y, NULL, out);
    case 5:
        SBI_TRY(sinkhorn_solve_points(context, solver, x, y, NULL, NULL, 2, NULL));
        return sinkhorn_apply(context, solver, SINKHORN_TARGET, x, out);
    case 6:
        return dfm_plan_transport(context, fitted_plan(context, (dfm_plan_options_t){0}, x, y, 4),
                                  x, NULL, out);
    default:
        SBI_TRY(sbdm_model_fit(context, model, x, y, &brief));
        return sbdm_model_sample(context, model, y, NULL, out);
    }
}

static void both_orders_give_the_same_bits(void **state) {
    sbdm_context_t *context = *state;
    const double *x = normal_doubles(VALUES), *y = normal_doubles(VALUES);
    for (int trial = 0; trial < 2 * CALLS; trial++) {
        const sbdm_type_t type = trial % 2 ? SBDM_FLOAT32 : SBDM_FLOAT64;
        sbdm_input_t results[2];
        double distances[2][2];
        for (sbdm_order_t order = SBDM_ROW_MAJOR; order <= SBDM_COLUMN_MAJOR; order++) {
            const sbdm_output_t views[] = {laid_out(x, type, order), laid_out(y, type, order),
                                           laid_out(NULL, type, order)};
            const sbdm_input_t a = sbi_as_input(&views[0]), b = sbi_as_input(&views[1]);
            assert_int_equal(run(trial / 2, &a, &b, &views[2]), SBDM_OK);
            results[order] = sbi_as_input(&views[2]);
            assert_ok(sbdm_energy_distance(context, &a, &b, &distances[order][0]));
            assert_ok(sbdm_sliced_wasserstein(context, &a, &b, 3, 0, &distances[order][1]));
        }
        assert_memory_equal(distances[0], distances[1], sizeof *distances);
        for (int64_t j = 0; j < COLUMNS; j++) {
            for (int64_t i = 0; i < ROWS; i++)
                assert_true(sbi_element(&results[0], i, j) == sbi_element(&results[1], i, j));
            assert_true(isnan(sbi_element(&results[1], ROWS, j)));
        }
    }
}

static void a_bad_value_is_named_by_its_row_and_column(void **state) {
    sbdm_context_t *context = *state;
    double values[2][3] = {{1, 2, NAN}, {4, 5, 6}}, distance;
    const sbdm_input_t in = sbdm_input_column_major(values, 3, 2, SBDM_FLOAT64);
    assert_refused(sbdm_energy_distance(context, &in, &in, &distance), "NaN at row 2, column 0");
    values[0][2] = 1e300;
    const sbdm_output_t out = sbdm_output_column_major(floats(6), 3, 2, SBDM_FLOAT32);
    assert_fails(sbdm_ou_simulate(context, &in, (double[]){0, 1}, 2, NULL, &out), SBDM_NOT_FINITE,
                 "float32 at row 2, column 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(both_orders_give_the_same_bits),
                                       TEST(a_bad_value_is_named_by_its_row_and_column)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
