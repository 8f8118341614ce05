#include "linalg/symmetric.h"

#include "linalg/blas_lock.h"

#include <string.h>

/* Fortran passes the length of each string after the other arguments. */
void dsyevd_(const char *job, const char *triangle, const int *order, double *matrix,
             const int *stride, double *values, double *work, const int *work_count,
             int *integer_work, const int *integer_work_count, int *info, size_t job_length,
             size_t triangle_length);
void dpotrf_(const char *triangle, const int *order, double *matrix, const int *stride, int *info,
             size_t triangle_length);
void dpotrs_(const char *triangle, const int *order, const int *count, const double *factor,
             const int *stride, double *sides, const int *side_stride, int *info,
             size_t triangle_length);
void dpptrf_(const char *triangle, const int *order, double *packed, int *info,
             size_t triangle_length);
void dpptrs_(const char *triangle, const int *order, const int *count, const double *packed,
             double *sides, const int *side_stride, int *info, size_t triangle_length);
void dpstrf_(const char *triangle, const int *order, double *matrix, const int *stride, int *pivots,
             int *rank, const double *tolerance, double *work, int *info, size_t triangle_length);

/* Up to this order the packed routines are as quick, and they wake none of the BLAS's threads,
 * which would then spin beside ours. */
enum {
    MOST_PACKED_ORDER = 256
};

sbdm_status_t sbi_eigen(sbdm_context_t *context, int64_t order, double *matrix, double *values) {
    SBI_TRY(sbi_check_integer(context, "the number of columns", order, 0, SBI_MAX_ORDER));
    if (order == 0)
        return SBDM_OK;
    const int n = (int)order, work_count = 1 + 6 * n + 2 * n * n, integer_count = 3 + 5 * n;
    sbi_mark_t mark = sbi_scratch_begin(context);
    double *work = sbi_scratch(context, work_count, sizeof *work);
    int *integer_work = sbi_scratch(context, integer_count, sizeof *integer_work);
    if (!work || !integer_work)
        return sbi_scratch_end(context, mark, SBDM_OUT_OF_MEMORY);
    int info;
    sbi_blas_lock();
    dsyevd_("V", "L", &n, matrix, &n, values, work, &work_count, integer_work, &integer_count,
            &info, 1, 1);
    sbi_blas_unlock();
    sbi_scratch_end(context, mark, SBDM_OK);
    return info == 0 ? SBDM_OK
                     : SBI_FAIL(context, SBDM_NOT_FINITE, "a covariance matrix has no eigenvalues");
}

bool sbi_cholesky(int64_t order, double *matrix) {
    const int n = (int)order, stride = (int)sbi_max(1, order);
    int info;
    for (int64_t i = 1; order <= MOST_PACKED_ORDER && i < order; i++)
        memmove(matrix + i * (i + 1) / 2, matrix + i * order, (size_t)(i + 1) * sizeof *matrix);
    sbi_blas_lock();
    if (order <= MOST_PACKED_ORDER)
        dpptrf_("U", &n, matrix, &info, 1);
    else
        dpotrf_("L", &n, matrix, &stride, &info, 1);
    sbi_blas_unlock();
    return info == 0;
}

void sbi_cholesky_solve(int64_t order, const double *factor, int64_t count, double *sides) {
    const int n = (int)order, stride = (int)sbi_max(1, order), side_count = (int)count;
    int info;
    sbi_blas_lock();
    if (order <= MOST_PACKED_ORDER)
        dpptrs_("U", &n, &side_count, factor, sides, &stride, &info, 1);
    else
        dpotrs_("L", &n, &side_count, factor, &stride, sides, &stride, &info, 1);
    sbi_blas_unlock();
}

sbdm_status_t sbi_pick_independent(sbdm_context_t *context, int64_t order, double *gram,
                                   double tolerance, bool *picked) {
    sbi_mark_t mark = sbi_scratch_begin(context);
    double *work = sbi_scratch(context, 2 * order, sizeof *work);
    int *pivots = sbi_scratch(context, order, sizeof *pivots);
    if (!work || !pivots)
        return sbi_scratch_end(context, mark, SBDM_OUT_OF_MEMORY);
    const int n = (int)order;
    int rank = 0, info;
    sbi_blas_lock();
    dpstrf_("L", &n, gram, &n, pivots, &rank, &tolerance, work, &info, 1);
    sbi_blas_unlock();
    for (int i = 0; i < rank; i++)
        picked[pivots[i] - 1] = true;
    return sbi_scratch_end(context, mark, SBDM_OK);
}

void sbi_correlate(int64_t order, const double *gram, double least, double *deviations,
                   double *correlations) {
    SBI_NO_SPECULATION
    for (int64_t j = 0; j < order; j++)
        deviations[j] = fmax(sqrt(gram[j * order + j]), least);
    for (int64_t i = 0; i < order; i++)
        for (int64_t j = 0; j < order; j++)
            correlations[i * order + j] = i == j ? 1
                                          : deviations[i] > 0 && deviations[j] > 0
                                              ? gram[i * order + j] / deviations[i] / deviations[j]
                                              : 0;
}
