/* Hard inputs with certified answers, from the folder that SINKHORN_CASES names. */
#include "npy.h"
#include "transport.h"

#include <glob.h>
#include <jansson.h>
#include <stdlib.h>

static const sbdm_input_t *load(const char *folder, const char *name) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s%s.npy", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    sbdm_output_t array;
    assert_null(npy_read(file, &array));
    (void)fclose(file);
    until_the_end(array.data, free);
    return array.type == SBDM_FLOAT32 ? in32(array.data, array.rows, array.columns)
                                      : in64(array.data, array.rows, array.columns);
}

static void check_case(sbdm_context_t *context, const char *folder) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%sexpected.json", folder);
    json_t *expected = json_load_file(path, 0, NULL);
    double epsilon = 0, cost = 0, objective = 0;
    const char *refusal = NULL;
    assert_int_equal(json_unpack(expected, "{s:F, s?F, s?F, s?s}", "eps", &epsilon,
                                 "transport_cost", &cost, "objective", &objective, "message",
                                 &refusal),
                     0);
    sinkhorn_t *solver = new_solver(context);
    const sbdm_input_t *a = load(folder, "a"), *b = load(folder, "b"),
                       *matrix = load(folder, "cost");
    const sbdm_status_t status =
        matrix ? sinkhorn_solve_cost(context, solver, matrix, a, b, epsilon, NULL)
               : sinkhorn_solve_points(context, solver, load(folder, "x"), load(folder, "y"), a, b,
                                       epsilon, NULL);
    print_message("%s\n", folder);
    if (refusal) {
        assert_fails(status, strstr(refusal, "feasible") ? SBDM_INFEASIBLE : SBDM_INVALID_ARGUMENT,
                     refusal);
    } else {
        sinkhorn_result_t result = {.size = sizeof result};
        assert_ok(status);
        assert_ok(sinkhorn_result(context, solver, &result));
        assert_near(result.transport_cost, cost, 1e-4 * fmax(fabs(cost), epsilon));
        assert_near(result.objective, objective, 1e-4 * fmax(fabs(objective), epsilon));
    }
    json_decref(expected);
}

static void default_settings_get_every_case_right(void **state) {
    (void)state;
    char pattern[4096];
    glob_t folders;
    (void)snprintf(pattern, sizeof pattern, "%s/*/", getenv("SINKHORN_CASES"));
    assert_int_equal(glob(pattern, 0, NULL, &folders), 0);
    assert_int_equal(folders.gl_pathc, 15);
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++) {
        sbdm_context_t *context = context_with(2, isa);
        for (size_t i = 0; context && i < folders.gl_pathc; i++)
            check_case(context, folders.gl_pathv[i]);
    }
    globfree(&folders);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(default_settings_get_every_case_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
