#include "table/whitening.h"

#include "core/matrix.h"
#include "linalg/product.h"

#include <string.h>

enum {
    BLOCK_ROWS = 256
};

void sbi_add_trend(const sbi_whitening_t *w, double sign, const float *condition, double *values) {
    for (int64_t i = 0; i < w->trend_rows; i++)
        for (int64_t j = 0; j < w->order; j++)
            values[j] += sign * condition[i] * w->trend[i * w->order + j];
}

void sbi_whiten(const sbi_whitening_t *w, int64_t count, double *numbers, const float *condition,
                float *latent, double *work) {
    sbi_add_trend(w, -1, condition, numbers);
    memset(work, 0, (size_t)w->rank * sizeof *work);
    sbi_add_row_product(w->order, w->rank, numbers, w->whiten, work);
    sbi_narrow(w->rank, work, latent);
    sbi_narrow(count - w->order, numbers + w->order, latent + w->rank);
}

void sbi_colour(const sbi_whitening_t *w, int64_t count, const float *latent,
                const float *condition, double *numbers, double *work) {
    sbi_widen(w->rank, latent, work);
    memset(numbers, 0, (size_t)w->order * sizeof *numbers);
    sbi_add_row_product(w->rank, w->order, work, w->colour, numbers);
    sbi_add_trend(w, 1, condition, numbers);
    sbi_widen(count - w->order, latent + w->rank, numbers + w->order);
}

sbdm_status_t sbi_whiten_all(sbdm_context_t *context, const sbi_whitening_t *w, int64_t rows,
                             int64_t count, float *numbers) {
    if (w->order == 0)
        return SBDM_OK;
    const int64_t rest = count - w->order, dimension = w->rank + rest;
    double *block = sbi_scratch(context, 2 * w->order * BLOCK_ROWS, sizeof *block);
    if (!block)
        return SBDM_OUT_OF_MEMORY;
    double *whitened = block + BLOCK_ROWS * w->order;
    for (int64_t first = 0; first < rows; first += BLOCK_ROWS) {
        const int64_t size = sbi_min(BLOCK_ROWS, rows - first);
        for (int64_t i = 0; i < size; i++)
            sbi_widen(w->order, numbers + (first + i) * count, block + i * w->order);
        sbi_dgemm(SBI_PLAIN, SBI_PLAIN, size, w->rank, w->order, block, w->whiten, whitened);
        for (int64_t i = first; i < first + size; i++) {
            sbi_narrow(w->rank, whitened + (i - first) * w->rank, numbers + i * dimension);
            memmove(numbers + i * dimension + w->rank, numbers + i * count + w->order,
                    (size_t)rest * sizeof *numbers);
        }
        SBI_TRY(sbi_progress(context, SBDM_STAGE_TABLE, first, (double)first / (double)rows, 0));
    }
    return SBDM_OK;
}

void sbi_describe_whitening(sbi_archive_t *a, sbi_arena_t *memory, int64_t condition_features,
                            sbi_whitening_t *w) {
    w->trend_rows = sbi_archive_integer(a, "trend_rows", w->trend_rows, 0, condition_features);
    w->trend = sbi_archive_array(a, memory, "trend", SBI_F64, w->trend_rows, w->order, w->trend);
    w->rank = sbi_archive_integer(a, a->version == 1 ? "dimension" : "rank", w->rank, 0, w->order);
    w->whiten = sbi_archive_array(a, memory, "whiten", SBI_F64, w->order, w->rank, w->whiten);
    w->colour = sbi_archive_array(a, memory, "colour", SBI_F64, w->rank, w->order, w->colour);
    w->log_determinant = sbi_archive_real(a, "log_determinant", SBI_F64, w->log_determinant);
}
