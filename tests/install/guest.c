/* A host with a JSON library of its own, which checks that libsbdm leaves it and its arithmetic
 * alone, and still gets its own right: guest MODEL_FILE */
#include <float.h>
#include <math.h>
#include <sbdm/sbdm.h>
#include <stdio.h>

#ifdef WITH_JANSSON
#include <jansson.h>

static int own_json_works(void) {
    json_t *object = json_loads("{\"a\": 7}", 0, NULL);
    const int works = json_integer_value(json_object_get(object, "a")) == 7;
    json_decref(object);
    return works;
}
#else
#include <json-c/json.h>

static int own_json_works(void) {
    json_object *object = json_object_get(json_tokener_parse("{\"a\": 7}"));
    const int works = json_object_get_int(json_object_object_get(object, "a")) == 7;
    return !json_object_put(object) && json_object_put(object) && works;
}
#endif

static int failures;

static void expect(int holds, const char *what) {
    if (!holds)
        failures += fprintf(stderr, "guest: it is not so that %s\n", what) != 0;
}

static void use_files(sbdm_context_t *context, const char *path) {
    sbdm_model_t *model;
    size_t bytes;
    expect(sbdm_model_load(context, path, NULL, &model) == SBDM_OK, "a model loads");
    expect(sbdm_model_serialize(context, model, NULL, 0, &bytes) == SBDM_OK, "a model saves");
    expect(own_json_works(), "the host's JSON library works");
    sbdm_model_destroy(model);
}

static void solve(sbdm_context_t *context) {
    double costs[] = {0, 1, 1, 0};
    const sbdm_input_t cost = sbdm_input_f64(costs, 2, 2);
    sinkhorn_t *solver;
    sinkhorn_result_t result = {.size = sizeof result};
    expect(sinkhorn_create(context, &solver) == SBDM_OK &&
               sinkhorn_solve_cost(context, solver, &cost, NULL, NULL, 1, NULL) == SBDM_OK &&
               sinkhorn_result(context, solver, &result) == SBDM_OK &&
               fabs(result.transport_cost - 1 / (1 + exp(1))) < 1e-6,
           "a solve is right");
    costs[1] = NAN;
    expect(sinkhorn_solve_cost(context, solver, &cost, NULL, NULL, 1, NULL) ==
               SBDM_INVALID_ARGUMENT,
           "NaN is refused");
    sinkhorn_destroy(solver);
}

int main(int count, char **words) {
    sbdm_context_t *context;
    if (count != 2 || sbdm_context_create(NULL, &context) != SBDM_OK)
        return 2;
    use_files(context, words[1]);
    solve(context);
    const volatile double least = DBL_MIN;
    expect(least / 4 > 0, "the host keeps its subnormal numbers");
    sbdm_context_destroy(context);
    return failures;
}
