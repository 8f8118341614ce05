/* The harness as a user runs it. Its path is in SBDM_BENCH. */
#include "npy.h"
#include "support.h"

#include <cJSON.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int bench(const char *line) {
    char *words[32] = {getenv("SBDM_BENCH")}, *rest = memcpy(memory(512, 1), line, strlen(line));
    for (int i = 1; rest; i++)
        words[i] = strsep(&rest, " ");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    int status = -1;
    assert_true(words[0] && posix_spawn(&child, words[0], &files, NULL, words, environ) == 0);
    posix_spawn_file_actions_destroy(&files);
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static const char *text_of(const char *path) {
    enum {
        MOST = 4096
    };
    char *text = memory(MOST, 1);
    FILE *file = fopen(path, "r");
    assert_true(fread(text, 1, MOST - 1, file) > 0);
    (void)fclose(file);
    return text;
}

static double figure(const char *name) {
    cJSON *figures = cJSON_Parse(text_of("stdout"));
    const double value = cJSON_GetNumberValue(cJSON_GetObjectItem(figures, name));
    cJSON_Delete(figures);
    assert_false(isnan(value));
    return value;
}

static void refused(const char *line, const char *cause) {
    assert_int_equal(bench(line), 2);
    if (!strstr(text_of("stderr"), cause))
        fail_msg("'%s' lacks '%s'", text_of("stderr"), cause);
}

static void save(const char *path, double *values, int64_t rows, int64_t columns) {
    FILE *file = fopen(path, "wb");
    assert_true(npy_write(file, out64(values, rows, columns), false));
    assert_int_equal(fclose(file), 0);
}

static const double *load(const char *path, int64_t rows, int64_t columns) {
    FILE *file = fopen(path, "rb");
    sbdm_output_t array;
    assert_null(npy_read(file, &array));
    (void)fclose(file);
    assert_true(array.rows == rows && array.columns == columns && array.type == SBDM_FLOAT64);
    const double *values =
        memcpy(doubles(rows * columns), array.data, (size_t)(rows * columns) * sizeof(double));
    free(array.data);
    return values;
}

static void generate_writes_samples_and_figures(void **state) {
    (void)state;
    double *data = normal_doubles(1000);
    for (int i = 0; i < 1000; i++)
        data[i] += 50;
    save("data.npy", data, 500, 2);
    assert_int_equal(
        bench("generate --data data.npy --count 400 --train-steps 50 --out new/folder"), 0);
    assert_true(figure("fit_seconds") > 0 && figure("sample_seconds") > 0 &&
                figure("peak_bytes") > 1e6);
    assert_near(mean_of(load("new/folder/samples.npy", 400, 2), 400, 2, 1), 50, 0.3);
}

static void sinkhorn_writes_potentials_or_exits_with_3(void **state) {
    (void)state;
    save("cost.npy", (double[]){0, 1, 1, 0}, 2, 2);
    assert_int_equal(bench("sinkhorn --cost cost.npy --eps 1 --out plan"), 0);
    assert_near(figure("transport_cost"), 1 / (1 + M_E), 1e-6);
    assert_near(exp(load("plan/f.npy", 2, 1)[0] + load("plan/g.npy", 2, 1)[0]) / 2, M_E / (1 + M_E),
                1e-6);
    save("x.npy", normal_doubles(100), 50, 2);
    save("y.npy", normal_doubles(100), 50, 2);
    assert_int_equal(bench("sinkhorn --x x.npy --y y.npy --eps 0.01 --max-iterations 2 --out last"),
                     3);
    assert_true(figure("iterations") <= 2 && figure("marginal_error") > 1e-3);
    assert_non_null(strstr(text_of("stdout"), "\"converged\":\tfalse"));
    assert_non_null(strstr(text_of("stderr"), "marginal error"));
    assert_true(isfinite(load("last/f.npy", 50, 1)[0] + load("last/g.npy", 50, 1)[0]));
    refused("sinkhorn --x x.npy --eps 1", "either");
    refused("sinkhorn --cost cost.npy --eps -1", "epsilon");
}

static void bridge_writes_both_times_of_the_same_paths(void **state) {
    (void)state;
    double *far = normal_doubles(400);
    save("near.npy", far, 400, 1);
    for (int i = 0; i < 400; i++)
        far[i] += 10;
    save("far.npy", far, 400, 1);
    assert_int_equal(bench("bridge --x near.npy --y far.npy --from near.npy --sigma 0.05 --time "
                           "0.3 --train-steps 30 --out moved"),
                     0);
    const double *middle = load("moved/moved_at.npy", 400, 1),
                 *end = load("moved/moved.npy", 400, 1);
    for (int i = 0; i < 400; i++)
        assert_near(end[i] - middle[i], 7, 0.4);
    assert_true(figure("fit_seconds") > 0 && figure("transport_seconds") > 0);
    refused("bridge --x near.npy --y far.npy --from near.npy --sigma 0", "sigma");
    refused("bridge --x near.npy --y far.npy --from near.npy --time 2", "--time");
}

static void course_moves_between_any_times_and_writes_weights(void **state) {
    (void)state;
    double *points = normal_doubles(300), *times = doubles(300);
    for (int i = 0; i < 300; i++) {
        times[i] = i % 3 * 2;
        points[i] += 5 * times[i];
    }
    save("points.npy", points, 300, 1);
    save("times.npy", times, 300, 1);
    save("from.npy", (double[]){15}, 1, 1);
    assert_int_equal(bench("course --points points.npy --times times.npy --from from.npy --start 3 "
                           "--time 1 --sigma 0.1 --train-steps 5 --out moved"),
                     0);
    assert_near(load("moved/moved.npy", 1, 1)[0], 5, 1);
    assert_true(load("moved/weights.npy", 1, 1)[0] == 1);
    refused("course --points points.npy --times times.npy --from from.npy --start 0 --time 5",
            "from 0 to 4");
}

/* At this noise, rounding puts the coupling's tolerance out of reach. */
static void a_bridge_that_does_not_converge_still_reports(void **state) {
    (void)state;
    save("x.npy", normal_doubles(900), 300, 3);
    save("y.npy", normal_doubles(870), 290, 3);
    assert_int_equal(
        bench("bridge --x x.npy --y y.npy --from x.npy --method potentials --sigma 2e-8"), 3);
    assert_true(figure("fit_seconds") > 0);
}

static void scores_imputations_and_the_budget_plot_are_written(void **state) {
    (void)state;
    double *data = normal_doubles(2000);
    save("data.npy", data, 2000, 1);
    save("origin.npy", doubles(1), 1, 1);
    assert_int_equal(bench("generate --data data.npy --count 1 --score origin.npy --out ."), 0);
    assert_near(load("log_density.npy", 1, 1)[0], -0.5 * log(2 * M_PI), 0.06);
    data[0] = NAN;
    save("gaps.npy", data, 50, 2);
    assert_int_equal(bench("impute --data gaps.npy --draws 2 --train-steps 20 --out ."), 0);
    const double *filled = load("filled.npy", 100, 2);
    assert_true(isfinite(filled[0]) && filled[0] != filled[2] && filled[1] == data[1] &&
                filled[3] == data[1]);
    assert_int_equal(bench("budget --out ."), 0);
    assert_int_equal(access("budget.svg", R_OK), 0);
}

static void what_is_saved_loads_and_gives_the_same_output(void **state) {
    (void)state;
    save("data.npy", normal_doubles(200), 100, 2);
    assert_int_equal(
        bench("generate --data data.npy --count 3 --train-steps 5 --save model --out first"), 0);
    assert_int_equal(bench("generate --load model --count 3 --out second"), 0);
    assert_memory_equal(load("first/samples.npy", 3, 2), load("second/samples.npy", 3, 2),
                        6 * sizeof(double));
    assert_int_equal(bench("bridge --x data.npy --y data.npy --from data.npy --method gaussian "
                           "--save bridge --out first"),
                     0);
    assert_int_equal(bench("bridge --load bridge --from data.npy --out second"), 0);
    assert_memory_equal(load("first/moved.npy", 100, 2), load("second/moved.npy", 100, 2),
                        200 * sizeof(double));
    refused("generate --load bridge --count 1", "does not hold a model");
    refused("generate --count 1", "either --data or --load");
}

static void network_gives_its_three_times(void **state) {
    (void)state;
    assert_int_equal(bench("network --dim 2 --width 16 --blocks 1 --batch 16 --count 32 --steps 3"),
                     0);
    assert_true(figure("train_step_seconds") > 0 && figure("sample_seconds") > 0 &&
                figure("one_sample_seconds") > 0);
}

static void bad_input_exits_with_2_and_the_cause(void **state) {
    (void)state;
    save("nan.npy", (double[]){1, 2, NAN, 4}, 2, 2);
    refused("generate --data nan.npy --count 1", "NaN at row 1, column 0");
    refused("generate --data absent.npy --count 1", "absent.npy");
    refused("generate --data nan.npy", "needs --count");
    refused("generate --data nan.npy --count 1x", "whole number");
    refused("generate --data nan.npy --count 1 --given nan.npy", "go together");
    refused("generate --data nan.npy --count 1 --colour red", "colour");
    refused("degenerate", "unknown subcommand");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(generate_writes_samples_and_figures),
                                       TEST(sinkhorn_writes_potentials_or_exits_with_3),
                                       TEST(bridge_writes_both_times_of_the_same_paths),
                                       TEST(course_moves_between_any_times_and_writes_weights),
                                       TEST(a_bridge_that_does_not_converge_still_reports),
                                       TEST(scores_imputations_and_the_budget_plot_are_written),
                                       TEST(what_is_saved_loads_and_gives_the_same_output),
                                       TEST(network_gives_its_three_times),
                                       TEST(bad_input_exits_with_2_and_the_cause)};
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
