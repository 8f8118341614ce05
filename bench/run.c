#include "run.h"

#include "npy.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const option_t COMMON_OPTIONS[] = {
    {"seed", "N", "of all noise; default 0", false},
    {"threads", "N", "default: every core that it may use", false},
    {"isa", "NAME", "best, portable, avx2, avx512, avx512-bf16 or neon", false},
    {"out", "DIR", "where arrays are written; made if missing", false},
    {0},
};

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int32_t show_progress(void *user, const sbdm_progress_t *progress) {
    run_t *run = user;
    if (seconds_now() - run->last_progress > 0.1) {
        run->last_progress = seconds_now();
        (void)fprintf(stderr, "\033[K%s %3.0f%%\r", sbdm_stage_name(progress->stage),
                      100 * progress->fraction);
    }
    return 0;
}

void run_clear_progress(void) {
    if (isatty(STDERR_FILENO))
        (void)fputs("\033[K", stderr);
}

static bool make_folder(const char *path) {
#ifdef _WIN32
    return mkdir(path) == 0;
#else
    return mkdir(path, 0777) == 0;
#endif
}

static void make_folders(const char *folder) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/", folder) >= (int)sizeof path || !*folder)
        quit(EXIT_REFUSED, "--out is empty or too long");
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (access(path, F_OK) != 0 && !make_folder(path) && errno != EEXIST)
            quit(EXIT_REFUSED, "cannot make %s: %s", path, strerror(errno));
    }
    if (access(path, W_OK) != 0)
        quit(EXIT_REFUSED, "cannot write in %s: %s", folder, strerror(errno));
}

void run_restart(run_t *run, meter_t *meter) {
    static const char *const names[] = {"best", "portable",    "avx2", "avx512",
                                        "neon", "avx512-bf16", NULL};
    sbdm_context_options_t options;
    sbdm_context_options_init(&options, sizeof options);
    options.threads = (int32_t)argument_integer(&run->arguments, "threads", 0, 1024, 0);
    options.isa = (sbdm_isa_t)argument_choice(&run->arguments, "isa", names, SBDM_ISA_BEST);
    if (meter)
        meter_attach(meter, &options);
    sbdm_context_destroy(run->context);
    const sbdm_status_t status = sbdm_context_create(&options, &run->context);
    if (status == SBDM_UNSUPPORTED)
        quit(EXIT_REFUSED, "this CPU does not run %s", sbdm_isa_name(options.isa));
    if (status != SBDM_OK)
        quit(EXIT_FAILURE, "cannot start: %s", sbdm_status_string(status));
    if (isatty(STDERR_FILENO))
        sbdm_context_set_progress(run->context, show_progress, run);
}

/* getrusage would count the parent's peak too, which survives exec. Gives 0 off Linux. */
static int64_t peak_bytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return 0;
    int64_t kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            kibibytes = strtoll(line + 6, NULL, 10);
    (void)fclose(status);
    return 1024 * kibibytes;
}

/* OpenBLAS's threads spin for a while once it is loaded, which would take cores from a short run.
 */
static void await_quiet(void) {
    for (int naps = 0; naps < 50; naps++) {
        const clock_t before = clock();
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        if (clock() - before < CLOCKS_PER_SEC / 1000)
            return;
    }
}

static void print_figures(const run_t *run, bool converged) {
    if (run->prints_table)
        return;
    cJSON_AddBoolToObject(run->figures, "converged", converged);
    run_count(run, "peak_bytes", peak_bytes());
    run_count(run, "threads", sbdm_context_threads(run->context));
    run_text(run, "instruction_set", sbdm_isa_name(sbdm_context_isa(run->context)));
    run_text(run, "blas", sbdm_blas_name());
    char *text = cJSON_Print(run->figures);
    if (!text || puts(text) < 0 || fflush(stdout) != 0)
        quit(EXIT_FAILURE, "cannot write the figures");
    cJSON_free(text);
}

void run_check(const run_t *run, sbdm_status_t status) {
    if (status == SBDM_OK)
        return;
    run_clear_progress();
    if (status == SBDM_NOT_CONVERGED)
        print_figures(run, false);
    const bool refused = status == SBDM_INVALID_ARGUMENT || status == SBDM_INFEASIBLE ||
                         status == SBDM_BAD_FILE || status == SBDM_SYSTEM_ERROR;
    quit(refused                        ? EXIT_REFUSED
         : status == SBDM_NOT_CONVERGED ? EXIT_NOT_CONVERGED
                                        : EXIT_FAILURE,
         "%s", sbdm_context_message(run->context));
}

void run_command(const command_t *command, int count, char **words) {
    run_t run = {.figures = cJSON_CreateObject(), .prints_table = command->prints_table};
    arguments_declare(&run.arguments, command->options);
    arguments_declare(&run.arguments, COMMON_OPTIONS);
    arguments_parse(&run.arguments, count, words);
    run.seed = (uint64_t)argument_integer(&run.arguments, "seed", 0, INT64_MAX, 0);
    if (argument_text(&run.arguments, "out"))
        make_folders(argument_text(&run.arguments, "out"));
    await_quiet();
    run_restart(&run, NULL);

    command->run(&run);

    run_clear_progress();
    print_figures(&run, true);
    cJSON_Delete(run.figures);
    for (int i = 0; i < run.array_count; i++)
        free(run.arrays[i].data);
    sbdm_context_destroy(run.context);
}

static const sbdm_output_t *keep(run_t *run, sbdm_output_t array) {
    if (run->array_count == MAX_ARRAYS)
        quit(EXIT_FAILURE, "too many arrays");
    run->views[run->array_count] =
        (sbdm_input_t){array.data, array.rows, array.columns, array.stride, array.type, 0};
    run->arrays[run->array_count] = array;
    return &run->arrays[run->array_count++];
}

const sbdm_input_t *run_as_input(const run_t *run, const sbdm_output_t *array) {
    return &run->views[array - run->arrays];
}

const sbdm_input_t *run_load(run_t *run, const char *option) {
    const char *path = argument_text(&run->arguments, option);
    if (!path)
        return NULL;
    FILE *file = fopen(path, "rb");
    sbdm_output_t array;
    const char *problem = file ? npy_read(file, &array) : strerror(errno);
    if (!file || problem)
        quit(EXIT_REFUSED, "cannot use --%s %s: %s", option, path, problem);
    (void)fclose(file);
    return run_as_input(run, keep(run, array));
}

const sbdm_output_t *run_allocate(run_t *run, int64_t rows, int64_t columns, sbdm_type_t type) {
    void *data = calloc((size_t)rows, (size_t)columns * npy_element_size(type));
    if (!data)
        quit(EXIT_REFUSED, "%" PRId64 " × %" PRId64 " values do not fit in memory", rows, columns);
    return keep(run, (sbdm_output_t){data, rows, columns, columns, type, 0});
}

FILE *run_create(const run_t *run, const char *name, const char *suffix) {
    const char *folder = argument_text(&run->arguments, "out");
    if (!folder)
        return NULL;
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s.%s", folder, name, suffix);
    FILE *file = fopen(path, "wb");
    if (!file)
        quit(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
    return file;
}

static void save(const run_t *run, const char *name, const sbdm_output_t *array, bool as_vector) {
    FILE *file = run_create(run, name, "npy");
    if (file && (!npy_write(file, array, as_vector) || fclose(file) != 0))
        quit(EXIT_FAILURE, "cannot write %s.npy: %s", name, strerror(errno));
}

void run_save(const run_t *run, const char *name, const sbdm_output_t *array) {
    save(run, name, array, false);
}

void run_save_vector(const run_t *run, const char *name, const sbdm_output_t *array) {
    save(run, name, array, true);
}

void run_figure(const run_t *run, const char *name, double value) {
    cJSON_AddNumberToObject(run->figures, name, value);
}

void run_count(const run_t *run, const char *name, int64_t value) {
    run_figure(run, name, (double)value);
}

void run_text(const run_t *run, const char *name, const char *value) {
    cJSON_AddStringToObject(run->figures, name, value);
}

sbdm_training_options_t run_training_options(const run_t *run) {
    sbdm_training_options_t options;
    sbdm_training_options_init(&options, sizeof options);
    options.seed = run->seed;
    options.steps = argument_integer(&run->arguments, "train-steps", 1, INT64_MAX, 0);
    options.seconds = argument_real(&run->arguments, "train-seconds", 0);
    return options;
}

void run_describe_training(const run_t *run, const sbdm_training_report_t *report) {
    run_count(run, "steps", report->steps);
    run_count(run, "best_step", report->best_step);
    run_figure(run, "first_loss", report->first_loss);
    run_figure(run, "best_loss", report->best_loss);
    run_text(run, "stop", sbdm_stop_string(report->stop));
}

bool run_must_fit(const run_t *run, const char *data_option) {
    const bool has_data = argument_text(&run->arguments, data_option) != NULL;
    if (has_data == (argument_text(&run->arguments, "load") != NULL))
        quit(EXIT_REFUSED, "give either --%s or --load", data_option);
    return has_data;
}
