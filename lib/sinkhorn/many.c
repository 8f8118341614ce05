/* Many problems in one call. A small one gets a thread, and a large one gets them all in turn. */
#include "core/calls.h"
#include "core/sized.h"
#include "linalg/product.h"
#include "sinkhorn/sinkhorn_private.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LEAST_LARGE_PAIRS = 1 << 22 /* from here, threads share one problem nearly as well */
};

typedef struct {
    sinkhorn_t *solver;  /* where the batch has none */
    int64_t unconverged; /* the first of its problems, or the batch's count */
    char message[SBI_MESSAGE_BYTES];
} worker_t;

typedef struct {
    sinkhorn_batch_t batch;
    sbi_statement_t statement;
    sinkhorn_options_t options;
    char *results;
    size_t result_size;
    double *divergences;
    const int64_t *problems; /* that are being solved */
    worker_t *workers;
    _Atomic int64_t done;
    sbdm_progress_t progress;
} job_t;

static sbdm_status_t solve_one(sbdm_context_t *context, const job_t *job, int64_t k,
                               sinkhorn_t *solver) {
    const sinkhorn_batch_t *b = &job->batch;
    sbi_statement_t statement = job->statement;
    statement.points[SINKHORN_SOURCE] = b->sources + k;
    statement.points[SINKHORN_TARGET] = b->targets + k;
    statement.weights[SINKHORN_SOURCE] = b->source_weights ? b->source_weights + k : NULL;
    statement.weights[SINKHORN_TARGET] = b->target_weights ? b->target_weights + k : NULL;
    const int64_t solves = solver->solves;
    sbdm_status_t status = sbi_solve_statement(context, solver, &statement, &job->options, false);
    if (job->divergences)
        job->divergences[k] = NAN;
    if (job->divergences && status == SBDM_OK)
        status = sinkhorn_divergence(context, solver, job->divergences + k);
    if (job->results) {
        sinkhorn_result_t *result = (void *)(job->results + (size_t)k * job->result_size);
        result->size = job->result_size;
        const sinkhorn_result_t none = {
            sizeof none, .marginal_error = NAN, NAN, NAN, NAN, -INFINITY, INFINITY, NAN};
        SBI_TRY(sbi_sized_write(context, "results",
                                solver->solves > solves ? &solver->outcome.result : &none, result));
    }
    return status;
}

static sbdm_status_t solve_listed(sbdm_context_t *context, void *argument, int64_t call,
                                  int index) {
    job_t *job = argument;
    worker_t *worker = &job->workers[index];
    const int64_t k = job->problems[call];
    if (!job->batch.solvers && !worker->solver)
        SBI_TRY(sinkhorn_create(context, &worker->solver));
    const sbdm_status_t status =
        solve_one(context, job, k, job->batch.solvers ? job->batch.solvers[k] : worker->solver);
    if (status == SBDM_NOT_CONVERGED && k < worker->unconverged) {
        worker->unconverged = k;
        memcpy(worker->message, context->message, sizeof worker->message);
    } else if (status != SBDM_OK && status != SBDM_NOT_CONVERGED) {
        memcpy(worker->message, context->message, sizeof worker->message);
        return status == SBDM_CANCELLED || job->batch.count == 1
                   ? status
                   : SBI_FAIL(context, status, "problem %" PRId64 " (counting from 0): %s", k,
                              worker->message);
    }
    const int64_t done = ++job->done;
    if (index == 0) {
        job->progress.done = done;
        job->progress.fraction = (double)done / (double)job->batch.count;
    }
    return sbi_progress(context, SBDM_STAGE_SINKHORN, 0, 0, 0);
}

static sbdm_status_t solve_all(sbdm_context_t *context, job_t *job, int64_t *order) {
    const sinkhorn_batch_t *b = &job->batch;
    const bool concurrent = !job->options.cost && sbi_product_is_tuned(sbi_kernels(context->isa));
    job->problems = order;
    for (int large = 0; large < 2; large++) {
        int64_t count = 0;
        for (int64_t k = 0; k < b->count; k++)
            if (((double)b->sources[k].rows * (double)b->targets[k].rows >= LEAST_LARGE_PAIRS) ==
                large)
                order[count++] = k;
        SBI_TRY(sbi_parallel_calls(context, concurrent && !large, count, solve_listed, job));
    }
    const worker_t *first = job->workers;
    for (int index = 1; index < context->threads; index++)
        first = job->workers[index].unconverged < first->unconverged ? job->workers + index : first;
    return first->unconverged == b->count
               ? SBDM_OK
               : SBI_FAIL(context, SBDM_NOT_CONVERGED, "problem %" PRId64 " (counting from 0): %s",
                          first->unconverged, first->message);
}

static int by_value(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Two threads must not get one solver. */
static sbdm_status_t check_solvers(sbdm_context_t *context, const sinkhorn_batch_t *b,
                                   int64_t *work) {
    for (int64_t k = 0; k < b->count; k++) {
        SBI_TRY(sbi_require(context, "one of the batch's solvers", b->solvers[k]));
        work[k] = (int64_t)(intptr_t)b->solvers[k];
    }
    qsort(work, (size_t)b->count, sizeof *work, by_value);
    for (int64_t k = 1; k < b->count; k++)
        if (work[k] == work[k - 1])
            return SBI_REFUSE(context, "the batch has the same solver twice");
    return SBDM_OK;
}

static sbdm_status_t run(sbdm_context_t *context, job_t *job) {
    int64_t *order = sbi_scratch(context, job->batch.count, sizeof *order);
    job->workers = sbi_scratch(context, context->threads, sizeof *job->workers);
    if (!order || !job->workers)
        return SBDM_OUT_OF_MEMORY;
    if (job->batch.solvers)
        SBI_TRY(check_solvers(context, &job->batch, order));
    else
        job->options.warm_start = 0; /* a worker's last problem is a matter of chance */
    for (int index = 0; index < context->threads; index++)
        job->workers[index].unconverged = job->batch.count;
    context->outer_progress = &job->progress;
    const sbdm_status_t status = solve_all(context, job, order);
    context->outer_progress = NULL;
    for (int index = 0; index < context->threads; index++)
        sinkhorn_destroy(job->workers[index].solver);
    return status;
}

sbdm_status_t sinkhorn_solve_many(sbdm_context_t *context, const sinkhorn_batch_t *batch,
                                  double epsilon, const sinkhorn_options_t *options,
                                  sinkhorn_result_t *results, double *divergences) {
    job_t job = {{.size = sizeof job.batch},
                 {.epsilon = epsilon},
                 .results = (char *)results,
                 .progress = {.size = sizeof job.progress, .stage = SBDM_STAGE_SINKHORN}};
    job.divergences = divergences;
    SBI_TRY(sbi_require(context, "batch", batch));
    SBI_TRY(sbi_sized_read(context, "batch", batch, &job.batch));
    SBI_TRY(sbi_check_integer(context, "the batch's count", job.batch.count, 0, INT32_MAX));
    SBI_TRY(sbi_complete_statement(context, options, &job.options, &job.statement));
    if (job.batch.count == 0)
        return SBDM_OK;
    SBI_TRY(sbi_require(context, "sources", job.batch.sources));
    SBI_TRY(sbi_require(context, "targets", job.batch.targets));
    job.statement.only_figures = !job.batch.solvers && !divergences;
    job.result_size = results ? results->size : 0;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark, run(context, &job));
}
