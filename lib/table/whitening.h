/* Takes the linear trend in the condition out of a row's numbers, and decorrelates what is left. */
#ifndef SBI_TABLE_WHITENING_H
#define SBI_TABLE_WHITENING_H

#include "store/archive.h"

/* Rows that a network reads. */
typedef struct {
    const float *rows;
    int64_t columns;
} sbi_features_t;

static inline const float *sbi_feature_row(sbi_features_t features, int64_t row) {
    return features.columns ? features.rows + row * features.columns : NULL;
}

/* What a fit knows of its rows. */
typedef struct {
    const double *weights; /* or NULL */
    const int64_t *groups; /* may be NULL for a condition */
    double copies;         /* rows for each independent one */
    const int64_t *training;
    int64_t training_count;
} sbi_weighted_rows_t;

/* It acts on the first `order` numbers of a row, and moves the others up behind them. */
typedef struct {
    int64_t order;
    int64_t rank; /* a fit makes it `order`, but an older file may have less */
    int64_t trend_rows;
    double *trend;  /* trend_rows × order */
    double *whiten; /* order × rank */
    double *colour; /* rank × order */
    double log_determinant;
} sbi_whitening_t;

/* Writes the first `order` numbers of a row. It runs as a task. */
typedef struct {
    void (*read)(const void *owner, int worker, int64_t row, double *numbers);
    const void *owner;
} sbi_number_source_t;

/* The caller has set `order`. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_whitening_fit(sbdm_context_t *context, sbi_arena_t *memory,
                                sbi_number_source_t source, sbi_features_t condition,
                                const sbi_weighted_rows_t *rows, sbi_whitening_t *whitening);

/* Adds the trend to a row's numbers, times a sign. */
void sbi_add_trend(const sbi_whitening_t *whitening, double sign, const float *condition,
                   double *values);

/* In place, on rows of `count` numbers that have lost their trend. */
sbdm_status_t sbi_whiten_all(sbdm_context_t *context, const sbi_whitening_t *whitening,
                             int64_t rows, int64_t count, float *numbers);

/* For tasks. Each has `count` doubles of work, and the first spoils the numbers. */
void sbi_whiten(const sbi_whitening_t *whitening, int64_t count, double *numbers,
                const float *condition, float *latent, double *work);
void sbi_colour(const sbi_whitening_t *whitening, int64_t count, const float *latent,
                const float *condition, double *numbers, double *work);

void sbi_describe_whitening(sbi_archive_t *archive, sbi_arena_t *memory, int64_t condition_features,
                            sbi_whitening_t *whitening);

/* Least squares of centred columns on features, both rows × their count. Writes the slopes, by
 * feature and then column, of the columns that have that share of their variance explained, and 0
 * for the others. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_fit_trend(sbdm_context_t *context, int64_t rows, int64_t terms,
                            const double *features, int64_t columns, const double *values,
                            double least_explained, double *slopes);

/* Whether there are rows enough to fit a trend with that many terms. */
bool sbi_trend_is_affordable(int64_t rows, int64_t terms);

#endif
