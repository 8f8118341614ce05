/* Fits a model on rank 0, sends it to the others, and splits one sampling job over all of them.
 * The result has the same bits as one process gives, if all have one build and instruction set.
 *
 *     mpirun -n 3 mpi
 */
#include <sbdm/sbdm.h>

#include <limits.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROOT = 0,
    COLUMNS = 2,
    DATA_ROWS = 500,
    SAMPLES = 1000
};

/* Ends every rank, since the others would wait for this one. MPI's own errors do so by default. */
static _Noreturn void fail(const char *message) {
    (void)fprintf(stderr, "mpi: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

static void check(const sbdm_context_t *context, sbdm_status_t status) {
    if (status != SBDM_OK)
        fail(context ? sbdm_context_message(context) : sbdm_status_string(status));
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

static sbdm_context_t *start_context(void) {
    sbdm_context_options_t options;
    sbdm_context_options_init(&options, sizeof options);
    options.threads = 1; /* the ranks already fill the cores */
    sbdm_context_t *context;
    check(NULL, sbdm_context_create(&options, &context));
    return context;
}

static sbdm_model_t *fit_parabola(sbdm_context_t *context) {
    double points[DATA_ROWS][COLUMNS];
    const sbdm_output_t noise = sbdm_output_f64(points[0], DATA_ROWS, COLUMNS);
    check(context, sbdm_noise_normal(context, NULL, &noise));
    for (int i = 0; i < DATA_ROWS; i++)
        points[i][1] = points[i][0] * points[i][0] + 0.1 * points[i][1];

    const sbdm_input_t data = sbdm_input_f64(points[0], DATA_ROWS, COLUMNS);
    sbdm_training_options_t training;
    sbdm_training_options_init(&training, sizeof training);
    training.steps = 100;
    sbdm_model_t *model;
    check(context, sbdm_model_create(context, NULL, &model));
    check(context, sbdm_model_fit(context, model, &data, NULL, &training));
    return model;
}

static void broadcast_model(sbdm_context_t *context, int rank, sbdm_model_t **model) {
    size_t bytes = 0;
    if (rank == ROOT)
        check(context, sbdm_model_serialize(context, *model, NULL, 0, &bytes));
    if (bytes > INT_MAX)
        fail("the model is too large for one message");
    int count = (int)bytes;
    MPI_Bcast(&count, 1, MPI_INT, ROOT, MPI_COMM_WORLD);

    void *buffer = allocate((size_t)count, 1);
    if (rank == ROOT)
        check(context, sbdm_model_serialize(context, *model, buffer, bytes, &bytes));
    MPI_Bcast(buffer, count, MPI_BYTE, ROOT, MPI_COMM_WORLD);
    if (rank != ROOT)
        check(context, sbdm_model_deserialize(context, buffer, (size_t)count, NULL, model));
    free(buffer);
}

/* The caller frees the rows. */
static float *sample(sbdm_context_t *context, const sbdm_model_t *model, int first, int rows) {
    sbdm_sample_options_t options;
    sbdm_sample_options_init(&options, sizeof options);
    options.seed = 7; /* one seed for all ranks: the index tells the samples apart */
    options.first_sample = first;
    float *values = allocate((size_t)rows * COLUMNS, sizeof *values);
    const sbdm_output_t samples = sbdm_output_f32(values, rows, COLUMNS);
    if (rows > 0)
        check(context, sbdm_model_sample(context, model, NULL, &options, &samples));
    return values;
}

static int first_row(int rank, int ranks) {
    return (int)((int64_t)SAMPLES * rank / ranks);
}

/* Fills `all` on the root. */
static void sample_together(sbdm_context_t *context, const sbdm_model_t *model, int rank, int ranks,
                            float *all) {
    int *starts = allocate((size_t)ranks, sizeof *starts);
    int *counts = allocate((size_t)ranks, sizeof *counts);
    for (int other = 0; other < ranks; other++) {
        starts[other] = COLUMNS * first_row(other, ranks);
        counts[other] = COLUMNS * first_row(other + 1, ranks) - starts[other];
    }
    float *own = sample(context, model, first_row(rank, ranks), counts[rank] / COLUMNS);
    MPI_Gatherv(own, counts[rank], MPI_FLOAT, all, counts, starts, MPI_FLOAT, ROOT, MPI_COMM_WORLD);
    free(own);
    free(counts);
    free(starts);
}

static bool same_as_alone(sbdm_context_t *context, const sbdm_model_t *model, const void *all) {
    void *alone = sample(context, model, 0, SAMPLES);
    const bool same = memcmp(all, alone, sizeof(float[SAMPLES][COLUMNS])) == 0;
    free(alone);
    return same;
}

int main(int count, char **words) {
    int rank, ranks;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    sbdm_context_t *context = start_context();
    sbdm_model_t *model = rank == ROOT ? fit_parabola(context) : NULL;
    broadcast_model(context, rank, &model);
    float all[SAMPLES * COLUMNS];
    sample_together(context, model, rank, ranks, all);
    if (rank == ROOT) {
        if (!same_as_alone(context, model, all))
            fail("the split job differs from that of one process");
        printf("%d samples from %d ranks have the same bits as from one\n", SAMPLES, ranks);
    }

    sbdm_model_destroy(model);
    sbdm_context_destroy(context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
