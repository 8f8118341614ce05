/* Shares one transport problem among all ranks, and compares the answer with that of one process.
 * With a word, the last rank cancels or gives bad input, and every rank must hear of it.
 *
 *     mpirun -n 3 mpi_transport [cancel | fail]
 */
#include <sbdm/sbdm.h>

#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    POINTS = 1000,
    COLUMNS = 30
};

static float points[2 * POINTS][COLUMNS];

static sbdm_status_t sum_over_ranks(void *user, double *values, int64_t count) {
    (void)user;
    const int error =
        MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return error == MPI_SUCCESS ? SBDM_OK : SBDM_CALLBACK_FAILED;
}

static int32_t cancel_soon(void *user, const sbdm_progress_t *progress) {
    (void)user;
    return progress->done >= 2;
}

static void require(const sbdm_context_t *context, bool holds) {
    if (holds)
        return;
    (void)fprintf(stderr, "mpi_transport: not as expected. %s\n", sbdm_context_message(context));
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static sbdm_status_t solve(sbdm_context_t *context, double *cost) {
    const sbdm_input_t source = sbdm_input_f32(points[0], POINTS, COLUMNS),
                       target = sbdm_input_f32(points[POINTS], POINTS, COLUMNS);
    sinkhorn_result_t result = {.size = sizeof result};
    sinkhorn_t *solver;
    require(context, sinkhorn_create(context, &solver) == SBDM_OK);
    sbdm_status_t status =
        sinkhorn_solve_points(context, solver, &source, &target, NULL, NULL, 1, NULL);
    if (status == SBDM_OK)
        status = sinkhorn_result(context, solver, &result);
    *cost = result.transport_cost;
    sinkhorn_destroy(solver);
    return status;
}

int main(int count, char **words) {
    int rank, ranks;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const sbdm_status_t expected = count < 2                         ? SBDM_OK
                                   : strcmp(words[1], "cancel") == 0 ? SBDM_CANCELLED
                                                                     : SBDM_INVALID_ARGUMENT;
    const sbdm_context_options_t options = {.size = sizeof options, .threads = 1};
    sbdm_context_t *context = NULL;
    require(NULL, sbdm_context_create(&options, &context) == SBDM_OK);

    /* Every rank holds all the points: here, each draws the same ones. */
    const sbdm_output_t noise = sbdm_output_f32(points[0], (int64_t)2 * POINTS, COLUMNS);
    double alone, together;
    require(context, sbdm_noise_normal(context, NULL, &noise) == SBDM_OK);
    require(context, solve(context, &alone) == SBDM_OK);

    if (rank == ranks - 1 && expected == SBDM_CANCELLED)
        sbdm_context_set_progress(context, cancel_soon, NULL);
    else if (rank == ranks - 1 && expected != SBDM_OK)
        points[0][0] = NAN;
    require(context, sbdm_context_set_ranks(context, rank, ranks, sum_over_ranks, NULL) == SBDM_OK);
    require(context, solve(context, &together) == expected);
    require(context, expected != SBDM_OK || fabs(together - alone) <= 1e-5 * alone);
    if (expected == SBDM_OK)
        printf("rank %d of %d: the cost is %.5f, and %.5f alone\n", rank, ranks, together, alone);
    else
        printf("rank %d of %d: %s\n", rank, ranks, sbdm_context_message(context));

    sbdm_context_destroy(context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
