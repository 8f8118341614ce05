/* How far each job could use more cores than are at hand. This program stands in for the thread
 * pool: it runs a job's tasks one by one, and times each. A job then takes as long as its longest
 * task or its even share, and the time outside jobs is serial. Memory traffic and the cost of
 * meeting at the end of a job are not in the figures. */
#include "core/cpu.h"
#include "core/pool.h"

#include <sbdm/sbdm.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 20000,
    COLUMNS = 50,
    STEPS = 600,
    SMALL_CALL = 400,
    POINTS = 8192,
    REPEATS = 20,
};

typedef struct {
    double start;
    double in_tasks;
    double shared; /* the time of the jobs, if the threads were there */
    double tasks;  /* of each job, times the time in them */
} ledger_t;

static ledger_t ledger;
static int thread_count;

sbdm_status_t sbi_pool_start(sbi_arena_t *arena, int threads, sbi_pool_t **result) {
    (void)arena;
    thread_count = threads;
    *result = NULL;
    return SBDM_OK;
}

void sbi_pool_stop(sbi_pool_t *pool) {
    (void)pool;
}

sbdm_status_t sbi_pool_run(sbi_pool_t *pool, int64_t count, sbi_task_fn run, void *job) {
    (void)pool;
    double total = 0, longest = 0;
    for (int64_t task = 0; task < count; task++) {
        const double start = sbi_seconds();
        SBI_TRY(run(job, task, 0));
        const double seconds = sbi_seconds() - start;
        total += seconds;
        longest = fmax(longest, seconds);
    }
    ledger.in_tasks += total;
    ledger.shared += fmax(longest, total / thread_count);
    ledger.tasks += (double)count * total;
    return SBDM_OK;
}

static void open_ledger(void) {
    ledger = (ledger_t){.start = sbi_seconds()};
}

static void close_ledger(const char *name) {
    const double whole = sbi_seconds() - ledger.start, serial = whole - ledger.in_tasks;
    printf("%-24s %7d %6.1f%% %6.0f %9.1f\n", name, thread_count, 100 * serial / whole,
           ledger.tasks / ledger.in_tasks, whole / (serial + ledger.shared));
}

static int32_t watch_training(void *user, const sbdm_progress_t *progress) {
    (void)user;
    if (progress->stage == SBDM_STAGE_TRAINING && progress->done == STEPS / 2)
        open_ledger();
    if (progress->stage == SBDM_STAGE_TRAINING && progress->done == STEPS)
        close_ledger("training steps");
    return 0;
}

static sbdm_status_t study_model(sbdm_context_t *context, sbdm_model_t *model, float *values) {
    const sbdm_input_t data = sbdm_input_f32(values, ROWS, COLUMNS);
    const sbdm_training_options_t training = {sizeof training, .steps = STEPS, .patience = 1};
    sbdm_context_set_progress(context, watch_training, NULL);
    SBI_TRY(sbdm_model_fit(context, model, &data, NULL, &training));
    const sbdm_output_t samples = sbdm_output_f32(values, SMALL_CALL, COLUMNS);
    const sbdm_sample_options_t sampling = {sizeof sampling, .steps = 10};
    open_ledger();
    for (int repeat = 0; repeat < REPEATS; repeat++)
        SBI_TRY(sbdm_model_sample(context, model, NULL, &sampling, &samples));
    close_ledger("400 samples");
    return SBDM_OK;
}

static sbdm_status_t study_solver(sbdm_context_t *context, sinkhorn_t *solver, const float *values,
                                  int64_t columns, const char *name) {
    const sbdm_input_t x = sbdm_input_f32(values, POINTS, columns),
                       y = sbdm_input_f32(values + POINTS * columns, POINTS, columns);
    const double epsilon = 0.01 * (double)columns / 6; /* of the mean cost */
    open_ledger();
    SBI_TRY(sinkhorn_solve_points(context, solver, &x, &y, NULL, NULL, epsilon, NULL));
    close_ledger(name);
    return SBDM_OK;
}

int main(void) {
    static float values[ROWS * COLUMNS];
    const sbdm_output_t all = sbdm_output_f32(values, ROWS, COLUMNS);
    printf("%-24s %7s %7s %6s %9s\n", "", "threads", "serial", "tasks", "speed-up");
    for (int32_t threads = 8; threads <= 64; threads *= 8) {
        sbdm_context_t *context = NULL;
        sbdm_model_t *model = NULL;
        sinkhorn_t *solver = NULL;
        const sbdm_context_options_t options = {sizeof options, .threads = threads};
        const bool failed =
            sbdm_context_create(&options, &context) || sbdm_noise_uniform(context, NULL, &all) ||
            sinkhorn_create(context, &solver) ||
            study_solver(context, solver, values, 3, "Sinkhorn in 3-D") ||
            study_solver(context, solver, values, COLUMNS, "Sinkhorn in 50-D") ||
            sbdm_model_create(context, NULL, &model) || study_model(context, model, values);
        (void)fputs(sbdm_context_message(context), stderr);
        sinkhorn_destroy(solver);
        sbdm_model_destroy(model);
        sbdm_context_destroy(context);
        if (failed)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
