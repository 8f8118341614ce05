/* What the tests share. Each test gets a context with two threads in `*state`. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <sbdm/sbdm.h>
#include <stdbool.h>
#include <string.h>

#define COUNT(array) ((int64_t)(sizeof(array) / sizeof *(array)))
#define TEST(function) cmocka_unit_test_setup_teardown(function, start_test, end_test)

/* These expect a variable `context`. */
#define assert_ok(call) check_status(context, call, SBDM_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words)                                                          \
    check_status(context, call, status, words, __FILE__, __LINE__)
#define assert_refused(call, words) assert_fails(call, SBDM_INVALID_ARGUMENT, words)

#define assert_near(value, truth, tolerance)                                                       \
    check_between(#value, value, (truth) - (tolerance), (truth) + (tolerance), __FILE__, __LINE__)
#define assert_between(value, least, most)                                                         \
    check_between(#value, value, least, most, __FILE__, __LINE__)

int start_test(void **state);
int end_test(void **state);

/* Around a group of tests, these give it an empty current folder. */
int enter_folder(void **state);
int remove_folder(void **state);

void check_status(const sbdm_context_t *context, sbdm_status_t status, sbdm_status_t expected,
                  const char *words, const char *file, int line);
void check_between(const char *name, double value, double least, double most, const char *file,
                   int line);

/* All of these are released when the test ends. The context is NULL if the CPU lacks `isa`. */
sbdm_context_t *context_with(int threads, sbdm_isa_t isa);
void *memory(int64_t count, size_t size);
void *until_the_end(void *object, void (*release)(void *));
float *floats(int64_t count);
double *doubles(int64_t count);

/* Views that last until the test ends. */
const sbdm_input_t *in32(const float *data, int64_t rows, int64_t columns);
const sbdm_input_t *in64(const double *data, int64_t rows, int64_t columns);
const sbdm_output_t *out32(float *data, int64_t rows, int64_t columns);
const sbdm_output_t *out64(double *data, int64_t rows, int64_t columns);

/* A generator that shares nothing with the library's. Every test starts it from the same seed. */
double uniform(void);
double normal(void);
float *normal_floats(int64_t count);
double *normal_doubles(int64_t count);

/* Statistics of columns of a contiguous table. */
double mean_of(const double *table, int64_t rows, int64_t columns, int64_t j);
double covariance_of(const double *table, int64_t rows, int64_t columns, int64_t j, int64_t k);
double quantile_of(const double *table, int64_t rows, int64_t columns, int64_t j, double share);

typedef struct {
    int64_t made;
    int64_t live;
    int64_t fail_at; /* the number of the one allocation that fails, from 1; 0 for none */
} allocations_t;

/* A context with two threads whose allocator keeps `count`. The caller destroys it. */
sbdm_status_t counting_context(allocations_t *count, sbdm_context_t **context);

/* A progress callback that cancels once *(int64_t *)user has counted down to 0. */
int32_t cancel_after(void *user, const sbdm_progress_t *progress);

#endif
