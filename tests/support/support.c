#include "support.h"

#include "core/os/machine.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct block {
    struct block *next;
    void *object;
    void (*release)(void *);
} block_t;

static block_t *blocks;
static uint64_t generator;

int start_test(void **state) {
    generator = 1;
    *state = context_with(2, SBDM_ISA_BEST);
    return 0;
}

int end_test(void **state) {
    (void)state;
    for (block_t *next; blocks; blocks = next) {
        next = blocks->next;
        if (blocks->release)
            blocks->release(blocks->object);
        sbi_aligned_release(blocks);
    }
    return 0;
}

#ifdef _WIN32
static char folder[] = "sbdm-test-XXXXXX";

int enter_folder(void **state) {
    (void)state;
    return !mktemp(folder) || mkdir(folder) != 0 || chdir(folder) != 0;
}

/* The C library cannot name every file that a test may leave. */
int remove_folder(void **state) {
    (void)state;
    char command[64];
    (void)snprintf(command, sizeof command, "rmdir /s /q %s", folder);
    return chdir("..") != 0 || system(command) != 0;
}
#else
static char folder[] = "/tmp/sbdm-test-XXXXXX";

int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

int remove_folder(void **state) {
    (void)state;
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
#endif

void check_status(const sbdm_context_t *context, sbdm_status_t status, sbdm_status_t expected,
                  const char *words, const char *file, int line) {
    if (status == expected && strstr(sbdm_context_message(context), words))
        return;
    print_error("expected %s with '%s', but got %s with '%s'\n", sbdm_status_string(expected),
                words, sbdm_status_string(status), sbdm_context_message(context));
    _fail(file, line);
}

void check_between(const char *name, double value, double least, double most, const char *file,
                   int line) {
    if (value >= least && value <= most)
        return;
    print_error("%s is %.17g, outside [%.17g, %.17g]\n", name, value, least, most);
    _fail(file, line);
}

static void destroy_context(void *context) {
    sbdm_context_destroy(context);
}

sbdm_context_t *context_with(int threads, sbdm_isa_t isa) {
    const sbdm_context_options_t options = {.size = sizeof options, .threads = threads, .isa = isa};
    sbdm_context_t *context;
    const sbdm_status_t status = sbdm_context_create(&options, &context);
    assert_true(status == SBDM_OK || status == SBDM_UNSUPPORTED);
    return until_the_end(context, destroy_context);
}

/* Exactly as long as asked, so that the sanitizer sees any read past the end. */
void *memory(int64_t count, size_t size) {
    void *block = sbi_aligned_allocate(64 + (size_t)count * size, 64);
    if (!block)
        abort();
    *(block_t *)block = (block_t){.next = blocks};
    blocks = block;
    return memset((char *)block + 64, 0, (size_t)count * size);
}

void *until_the_end(void *object, void (*release)(void *)) {
    memory(0, 1);
    blocks->object = object;
    blocks->release = release;
    return object;
}

float *floats(int64_t count) {
    return memory(count, sizeof(float));
}

double *doubles(int64_t count) {
    return memory(count, sizeof(double));
}

static const void *kept(const void *value, size_t size) {
    return memcpy(memory(1, size), value, size);
}

const sbdm_input_t *in32(const float *data, int64_t rows, int64_t columns) {
    const sbdm_input_t view = sbdm_input_f32(data, rows, columns);
    return kept(&view, sizeof view);
}

const sbdm_input_t *in64(const double *data, int64_t rows, int64_t columns) {
    const sbdm_input_t view = sbdm_input_f64(data, rows, columns);
    return kept(&view, sizeof view);
}

const sbdm_output_t *out32(float *data, int64_t rows, int64_t columns) {
    const sbdm_output_t view = sbdm_output_f32(data, rows, columns);
    return kept(&view, sizeof view);
}

const sbdm_output_t *out64(double *data, int64_t rows, int64_t columns) {
    const sbdm_output_t view = sbdm_output_f64(data, rows, columns);
    return kept(&view, sizeof view);
}

double uniform(void) {
    generator = generator * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint64_t x = (generator ^ generator >> 32) * UINT64_C(0xd6e8feb86659fd93);
    x ^= x >> 32;
    return ((double)(x >> 12) + 0.5) * 0x1p-52;
}

double normal(void) {
    const double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * M_PI * uniform());
}

float *normal_floats(int64_t count) {
    float *values = floats(count);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)normal();
    return values;
}

double *normal_doubles(int64_t count) {
    double *values = doubles(count);
    for (int64_t i = 0; i < count; i++)
        values[i] = normal();
    return values;
}

double mean_of(const double *table, int64_t rows, int64_t columns, int64_t j) {
    double sum = 0;
    for (int64_t i = 0; i < rows; i++)
        sum += table[i * columns + j] - table[j];
    return table[j] + sum / (double)rows;
}

double covariance_of(const double *table, int64_t rows, int64_t columns, int64_t j, int64_t k) {
    const double first = mean_of(table, rows, columns, j),
                 second = mean_of(table, rows, columns, k);
    double sum = 0;
    for (int64_t i = 0; i < rows; i++)
        sum += (table[i * columns + j] - first) * (table[i * columns + k] - second);
    return sum / (double)rows;
}

static int compare(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double quantile_of(const double *table, int64_t rows, int64_t columns, int64_t j, double share) {
    double *sorted = doubles(rows);
    for (int64_t i = 0; i < rows; i++)
        sorted[i] = table[i * columns + j];
    qsort(sorted, (size_t)rows, sizeof *sorted, compare);
    return sorted[(int64_t)(share * (double)(rows - 1))];
}

static void *counted_allocate(void *user, size_t bytes, size_t alignment) {
    allocations_t *count = user;
    void *block = ++count->made == count->fail_at ? NULL : sbi_aligned_allocate(bytes, alignment);
    if (!block)
        return NULL;
    count->live++;
    return memset(block, 0xff, bytes); /* NaN in either type, if it is read unwritten */
}

static void counted_release(void *user, void *block) {
    ((allocations_t *)user)->live--;
    sbi_aligned_release(block);
}

sbdm_status_t counting_context(allocations_t *count, sbdm_context_t **context) {
    const sbdm_context_options_t options = {sizeof options,  2,    SBDM_ISA_BEST, counted_allocate,
                                            counted_release, count};
    return sbdm_context_create(&options, context);
}

int32_t cancel_after(void *user, const sbdm_progress_t *progress) {
    assert_between(progress->fraction, 0, 1);
    return --*(int64_t *)user <= 0;
}
