/* A transform is fitted stage by stage, each on the output of those before it. */
#ifndef SBI_TRANSFORM_STAGES_H
#define SBI_TRANSFORM_STAGES_H

#include "table/transform.h"

enum {
    SBI_BLOCK_ROWS = 256
};

/* Each writes one row as it stands after that stage. The first two write every column, and the
 * last two write the varying ones, with `columns` doubles of work. */
void sbi_after_offsets(const sbi_transform_t *transform, const sbdm_input_t *data, int64_t row,
                       double *values);
void sbi_after_relations(const sbi_transform_t *transform, const sbdm_input_t *data, int64_t row,
                         double *values);
void sbi_after_columns(const sbi_transform_t *transform, const sbdm_input_t *data, int64_t row,
                       double *values, double *work);
void sbi_after_trend(const sbi_transform_t *transform, const sbdm_input_t *data, int64_t row,
                     const float *condition, double *values, double *work);

/* Fills base, related and relations, and drops the exactly related columns from `varying`. */
sbdm_status_t sbi_fit_relations(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbdm_input_t *data, sbi_transform_t *transform);

/* Fills the trend, whiten, colour and dimension. */
sbdm_status_t sbi_fit_whitening(sbdm_context_t *context, sbi_arena_t *memory,
                                const sbdm_input_t *data, sbi_features_t condition,
                                sbi_transform_t *transform);

#endif
