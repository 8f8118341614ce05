/* The jobs of compare.py, in C. Each returns the first value of its result. */
#include <math.h>
#include <sbdm/sbdm.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FEW = 1000,
    PATH_TIMES = 10,
    DRAWS = 10,
    PARTNERS = 3,
    STATES = 3,
    PART = 30, /* points in each of many problems */
};
static const double GRID_EPSILON = 0.002, LEAST_SHARE = 0.001;
static const sbdm_training_options_t TRAINING = {sizeof TRAINING, .steps = 200};
static const sbdm_sample_options_t SAMPLING = {sizeof SAMPLING, .scheme = SBDM_SCHEME_DEFAULT,
                                               .explicit_zeros = 1};

static sbdm_context_t *context;
static sbdm_model_t *model, *normal;
static dfm_plan_t *plan;
static sbdm_posterior_t *posterior;
static sinkhorn_t *solver;
static sbdm_mixture_t *mixture;
static sbdm_input_t x, y, holes, times, blurred, cost, images;
static sinkhorn_grid_t grid;
static int64_t n, d, few;
static double epsilon;
static uint8_t *missing, *bytes;
static size_t byte_count;
static char job[32];
static double *result;

static void check(sbdm_status_t status) {
    if (status == SBDM_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", job, sbdm_context_message(context));
    exit(1);
}

static bool is(const char *name) {
    return strcmp(job, name) == 0;
}

static void *allocate(int64_t count, size_t size) {
    void *memory = malloc((size_t)count * size + 1);
    if (!memory)
        exit(1);
    return memory;
}

/* A new array each time, as the other languages return one. */
static const sbdm_output_t *fresh(int64_t rows, int64_t columns) {
    static sbdm_output_t view;
    free(result);
    result = allocate(rows * columns, sizeof *result);
    view = sbdm_output_f64(result, rows, columns);
    return &view;
}

static double first(sbdm_status_t status) {
    check(status);
    return result[0];
}

static double best_loss(sbdm_status_t status) {
    sbdm_training_report_t report = {.size = sizeof report};
    check(status);
    check(sbdm_model_training_report(context, model, &report));
    return report.best_loss;
}

static sinkhorn_result_t solved(sbdm_status_t status) {
    sinkhorn_result_t figures = {.size = sizeof figures};
    check(status);
    check(sinkhorn_result(context, solver, &figures));
    return figures;
}

static dfm_report_t fitted(sbdm_status_t status) {
    dfm_report_t report = {.size = sizeof report};
    check(status);
    check(dfm_plan_report(context, plan, &report));
    return report;
}

static sbdm_status_t normal_score(const void *instance, const sbdm_batch_t *batch) {
    (void)instance;
    for (int64_t i = 0; i < batch->rows * d; i++)
        batch->outputs[i] = -batch->inputs[i];
    return SBDM_OK;
}

static sbdm_status_t chebyshev(void *user, const sbdm_input_t *source, const sbdm_input_t *target,
                               const sbdm_output_t *costs) {
    (void)user;
    const double *a = source->data, *b = target->data;
    for (int64_t i = 0; i < source->rows; i++) {
        for (int64_t j = 0; j < target->rows; j++) {
            double most = 0;
            for (int64_t k = 0; k < d; k++) {
                const double gap = fabs(a[i * d + k] - b[j * d + k]);
                most = gap > most ? gap : most;
            }
            ((double *)costs->data)[i * target->rows + j] = most;
        }
    }
    return SBDM_OK;
}

static sbdm_status_t bowl(void *user, const sbdm_potential_batch_t *batch) {
    (void)user;
    for (int64_t i = 0; i < batch->rows; i++) {
        double sum = 0;
        for (int64_t k = i * d; k < (i + 1) * d; k++)
            sum += batch->points[k] * (batch->gradients[k] = batch->points[k]);
        batch->potentials[i] = sum / 2;
    }
    return SBDM_OK;
}

static double of_inference(void) {
    if (is("fit_posterior")) {
        sbdm_posterior_report_t report = {.size = sizeof report};
        check(sbdm_posterior_fit(context, posterior, &x, &blurred, 0, &TRAINING));
        check(sbdm_posterior_report(context, posterior, &report));
        return (double)report.prior_components;
    }
    if (is("infer")) {
        const sbdm_input_t seen = sbdm_input_f64(blurred.data, 1, d);
        const sbdm_inference_options_t options = {sizeof options, .explicit_zeros = 1};
        return first(sbdm_posterior_sample(context, posterior, &seen, &options, fresh(n, d)));
    }
    const sbdm_potential_t potential = {sizeof potential, bowl, .concurrent = 1};
    if (is("tempering")) {
        const sbdm_tempering_options_t options = {sizeof options, .explicit_zeros = 1};
        sbdm_tempering_report_t report = {.size = sizeof report};
        check(sbdm_tempering_run(context, &potential, &x, &options, fresh(n, d), &report));
        return report.log_evidence;
    }
    if (!is("langevin"))
        check(sbdm_context_fail(context, SBDM_INVALID_ARGUMENT, "no such job"));
    const sbdm_langevin_options_t options = {sizeof options, .warm_up = 100, .thinning = 1,
                                             .explicit_zeros = 1};
    sbdm_langevin_report_t report = {.size = sizeof report};
    check(sbdm_langevin_run(context, &potential, &x, &options, fresh(DRAWS * n, d), &report));
    return report.step_size;
}

static double of_the_parts(void) {
    double value = 0;
    if (is("fit_mixture")) {
        const sbdm_mixture_options_t options = {sizeof options, .components = 5};
        sbdm_mixture_destroy(mixture);
        check(sbdm_mixture_fit(context, &x, &options, &mixture));
        return (double)sbdm_mixture_components(mixture);
    }
    if (is("mixture_density"))
        return first(sbdm_mixture_log_density(context, mixture, &x, fresh(n, 1)));
    if (is("compare")) {
        sbdm_quality_t quality = {.size = sizeof quality};
        check(sbdm_compare(context, &x, &blurred, NULL, 0, &quality));
        return quality.detection_auc;
    }
    if (is("paths")) {
        static const double path[PATH_TIMES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
        const sbdm_process_options_t options = {sizeof options, .keep = SBDM_KEEP_PATH,
                                                .explicit_zeros = 1};
        return first(
            sbdm_ou_simulate(context, &x, path, PATH_TIMES, &options, fresh(PATH_TIMES * n, d)));
    }
    if (is("noise")) {
        const sbdm_noise_options_t options = {sizeof options, .explicit_zeros = 1};
        return first(sbdm_noise_normal(context, &options, fresh(n, d)));
    }
    if (is("energy"))
        check(sbdm_energy_distance(context, &x, &y, &value));
    else if (is("sliced"))
        check(sbdm_sliced_wasserstein(context, &x, &y, 128, 0, &value));
    else
        value = of_inference();
    return value;
}

static double of_plan(void) {
    if (is("fit_plan"))
        return fitted(dfm_plan_fit(context, plan, &x, &y, NULL, NULL, &TRAINING)).partners;
    if (is("fit_course")) {
        const dfm_course_t course = {sizeof course, .points = &x, .times = &times};
        return fitted(dfm_plan_fit_course(context, plan, &course, &TRAINING)).partners;
    }
    if (is("transport") || is("fates")) {
        dfm_transport_options_t options;
        dfm_transport_options_init(&options, sizeof options);
        options.seed = 0;
        if (is("transport"))
            return first(dfm_plan_transport(context, plan, &x, &options, fresh(n, d)));
        const dfm_fates_t fates = {sizeof fates, &y, &times, .draws = DRAWS,
                                   .probabilities = fresh(n, STATES)};
        return first(dfm_plan_fates(context, plan, &x, &options, &fates));
    }
    if (is("drift"))
        return first(dfm_plan_drift(context, plan, DFM_FORWARD, 0.5, &x, fresh(n, d)));
    if (is("refine"))
        return (double)fitted(
                   dfm_plan_refine(context, plan, DFM_ROUND_ALTERNATING, &TRAINING, NULL))
            .rounds;
    return of_the_parts();
}

static double of_solution(void) {
    const sinkhorn_side_t side = SINKHORN_SOURCE;
    if (is("dense_plan"))
        return first(sinkhorn_plan(context, solver, 0, fresh(few, n)));
    if (is("apply"))
        return first(sinkhorn_apply(context, solver, side, &y, fresh(n, d)));
    if (is("map"))
        return first(sinkhorn_extend(context, solver, side, &y, NULL, fresh(n, d)));
    if (is("gradient"))
        return first(sinkhorn_gradient(context, solver, side, fresh(n, d), NULL));
    int64_t *indices, count = 0;
    double value;
    if (is("entries")) {
        check(sinkhorn_entries(context, solver, LEAST_SHARE, 0, NULL, NULL, NULL, &count));
        indices = allocate(2 * count, sizeof *indices);
        check(sinkhorn_entries(context, solver, LEAST_SHARE, count, indices, indices + count,
                               fresh(count, 1)->data, &count));
        value = (double)count;
    } else if (is("best_partners")) {
        indices = allocate(PARTNERS * n, sizeof *indices);
        value = first(
            sinkhorn_best_partners(context, solver, side, PARTNERS, indices, fresh(n, PARTNERS)));
    } else if (is("draw_pairs")) {
        indices = allocate(2 * n, sizeof *indices);
        check(sinkhorn_draw_pairs(context, solver, 0, n, indices, indices + n));
        value = (double)indices[n];
    } else {
        return of_plan();
    }
    free(indices);
    return value;
}

static sbdm_status_t solve(sinkhorn_t *with, int64_t targets, double at,
                           const sinkhorn_options_t *options) {
    const sbdm_input_t target = sbdm_input_f64(y.data, targets, d);
    return sinkhorn_solve_points(context, with, &x, &target, NULL, NULL, at, options);
}

static double solve_many(void) {
    const int64_t count = n / PART;
    sbdm_input_t *views = allocate(2 * count, sizeof *views);
    sinkhorn_result_t *results = allocate(count, sizeof *results);
    for (int64_t k = 0; k < count; k++) {
        views[k] = sbdm_input_f64((const double *)x.data + k * PART * d, PART, d);
        views[count + k] = sbdm_input_f64((const double *)y.data + k * PART * d, PART, d);
        results[k] = (sinkhorn_result_t){.size = sizeof *results};
    }
    const sinkhorn_batch_t batch = {sizeof batch, count, views, .targets = views + count};
    check(sinkhorn_solve_many(context, &batch, epsilon, NULL, results, NULL));
    const double objective = count > 0 ? results->objective : 0;
    free(results);
    free(views);
    return objective;
}

static double of_solver(void) {
    if (is("many"))
        return solve_many();
    if (is("partial")) {
        const sinkhorn_options_t options = {sizeof options, .mass = 0.7};
        return solved(solve(solver, n, epsilon, &options)).objective;
    }
    if (is("align")) {
        const sbdm_input_t a = sbdm_input_f64(x.data, few, d), b = sbdm_input_f64(y.data, few, d);
        return solved(sinkhorn_align_points(context, solver, &a, &b, NULL, NULL, 0, NULL, NULL))
            .transport_cost;
    }
    if (is("solve"))
        return solved(solve(solver, n, epsilon, NULL)).objective;
    if (is("solve_cost"))
        return solved(sinkhorn_solve_cost(context, solver, &cost, NULL, NULL, epsilon, NULL))
            .objective;
    if (is("own_cost")) {
        const sinkhorn_cost_t own = {sizeof own, chebyshev, .concurrent = 1};
        const sinkhorn_options_t options = {sizeof options, .cost = &own};
        return solved(solve(solver, few, epsilon, &options)).objective;
    }
    if (is("exact")) {
        const sinkhorn_options_t options = {sizeof options, .gap = 0.001};
        return solved(solve(solver, n, 0, &options)).upper_bound;
    }
    if (is("grid")) {
        const double *both = images.data;
        const sbdm_input_t a = sbdm_input_f64(both, images.columns, 1),
                           b = sbdm_input_f64(both + images.columns, images.columns, 1);
        return solved(sinkhorn_solve_grid(context, solver, &grid, &a, &b, GRID_EPSILON, NULL))
            .objective;
    }
    if (is("barycentre"))
        return first(sinkhorn_barycentre(context, &grid, NULL, &images, GRID_EPSILON, NULL,
                                         fresh(images.columns, 1)));
    if (!is("divergence"))
        return of_solution();
    sinkhorn_t *unused_yet;
    double divergence;
    check(sinkhorn_create(context, &unused_yet));
    check(solve(unused_yet, n, epsilon, NULL));
    check(sinkhorn_divergence(context, unused_yet, &divergence));
    sinkhorn_destroy(unused_yet);
    return divergence;
}

static double of_files(void) {
    if (is("to_bytes")) {
        free(bytes);
        check(sbdm_model_serialize(context, model, NULL, 0, &byte_count));
        bytes = allocate((int64_t)byte_count, 1);
        check(sbdm_model_serialize(context, model, bytes, byte_count, &byte_count));
        return bytes[0];
    }
    if (!is("from_bytes"))
        return of_solver();
    sbdm_model_t *loaded;
    check(sbdm_model_deserialize(context, bytes, byte_count, NULL, &loaded));
    const int64_t dimension = sbdm_model_dimension(loaded);
    sbdm_model_destroy(loaded);
    return (double)dimension;
}

static double of_model(void) {
    if (is("fit") || is("fit_given"))
        return best_loss(sbdm_model_fit(context, model, &x, is("fit") ? NULL : &y, &TRAINING));
    if (is("fit_imputer"))
        return best_loss(sbdm_model_fit_imputer(context, model, &holes, missing, NULL, &TRAINING));
    if (is("sample") || is("sample_one") || is("sample_given") || is("own_score"))
        return first(sbdm_model_sample(context, is("own_score") ? normal : model,
                                       is("sample_given") ? &y : NULL, &SAMPLING,
                                       fresh(is("sample_one") ? 1 : n, d)));
    if (is("impute"))
        return first(
            sbdm_model_impute(context, model, &holes, missing, NULL, &SAMPLING, fresh(n, d)));
    if (is("log_density"))
        return first(sbdm_model_log_density(context, model, &x, NULL, NULL, fresh(n, 1), NULL));
    if (is("score"))
        return first(sbdm_model_score(context, model, &x, NULL, 0.1, fresh(n, d)));
    if (is("encode"))
        return first(sbdm_model_encode(context, model, &x, NULL, NULL, fresh(n, d)));
    if (is("decode"))
        return first(sbdm_model_decode(context, model, &y, NULL, NULL, fresh(n, d)));
    if (is("budget")) {
        static const double noising[] = {3, 1, 0.3, 0.1, 0};
        sbdm_budget_t budget = {.size = sizeof budget};
        check(sbdm_model_error_budget(context, model, &x, NULL, noising, 5, NULL, NULL, &budget));
        return budget.known_total;
    }
    if (!is("calibration"))
        return of_files();
    sbdm_calibration_t report = {.size = sizeof report};
    check(sbdm_model_calibration(context, model, &x, &y, DRAWS, &SAMPLING, NULL, &report));
    return report.worst_distance;
}

static sbdm_input_t load(const char *folder, const char *name, int64_t rows, int64_t columns) {
    char path[FILENAME_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    double *values = allocate(rows * columns, sizeof *values);
    FILE *file = fopen(path, "rb");
    if (!file || fread(values, sizeof *values * (size_t)(rows * columns), 1, file) != 1) {
        perror(path);
        exit(1);
    }
    (void)fclose(file);
    return sbdm_input_f64(values, rows, columns);
}

static void prepare(const char *folder) {
    const int64_t side = (int64_t)sqrt((double)n);
    few = n < FEW ? n : FEW;
    epsilon = 0.05 * (double)d;
    grid = (sinkhorn_grid_t){sizeof grid, 2, .cells = {side, side}};
    x = load(folder, "x", n, d);
    y = load(folder, "y", n, d);
    holes = load(folder, "holes", n, d);
    times = load(folder, "times", n, 1);
    blurred = load(folder, "blurred", n, d);
    cost = load(folder, "cost", n, few);
    images = load(folder, "images", 2, side * side);
    missing = allocate(n * d, 1);
    for (int64_t i = 0; i < n * d; i++)
        missing[i] = (bool)isnan(((const double *)holes.data)[i]);
    const sbdm_approximator_t score = {sizeof score, .concurrent = 1, .evaluate = normal_score};
    const sbdm_model_options_t options = {sizeof options, .form = SBDM_FORM_SCORE};
    check(sbdm_context_create(NULL, &context));
    check(sbdm_model_create(context, NULL, &model));
    check(sbdm_model_create_pretrained(context, &score, d, 0, &options, &normal));
    check(dfm_plan_create(context, NULL, &plan));
    check(sinkhorn_create(context, &solver));
    const sbdm_posterior_options_t route = {sizeof route, .route = SBDM_ROUTE_LIKELIHOOD};
    check(sbdm_posterior_create(context, &route, &posterior));
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int count, char **words) {
    if (count != 4)
        return 2;
    n = strtoll(words[2], NULL, 10);
    d = strtoll(words[3], NULL, 10);
    prepare(words[1]);
    for (char times_text[16]; scanf("%31s %15s", job, times_text) == 2;) {
        const long repeats = strtol(times_text, NULL, 10);
        const double start = seconds_now();
        double value = 0;
        for (long k = 0; k < repeats; k++)
            value = of_model();
        printf("%g %.9g\n", (seconds_now() - start) / (double)repeats, value);
        (void)fflush(stdout);
    }
}
