/* Rows with missing cells, and how an imputer is told which cells are which.
 *
 * After the user's condition come three features for each of the model's dimensions: the value if
 * it is known, whether it is known, and whether it is absent. An absent cell is missing from a
 * training row, so it is neither given nor learned. All other cells are noised and generated. */
#ifndef SBI_SCORE_GAPS_H
#define SBI_SCORE_GAPS_H

#include "table/transform.h"

enum {
    SBI_GAP_VALUES,
    SBI_GAP_KNOWN,
    SBI_GAP_ABSENT,
    SBI_GAP_FEATURES
};

/* The user's column behind a dimension of a transform that does not whiten. */
static inline int64_t sbi_column_of(const sbi_transform_t *transform, int64_t dimension) {
    return transform->scaling == SBI_IDENTITY ? dimension : transform->varying.columns[dimension];
}

/* As sbi_check_input, except for the cells that `missing` marks. */
sbdm_status_t sbi_check_with_gaps(sbdm_context_t *context, const char *name,
                                  const sbdm_input_t *rows, int64_t columns,
                                  const uint8_t *missing);

/* A copy in scratch, with each gap filled from another row, which keeps every column's law. */
sbdm_status_t sbi_fill_gaps(sbdm_context_t *context, const sbdm_input_t *rows,
                            const uint8_t *missing, sbdm_input_t *filled);

/* Writes the features of one row to impute. `work` holds a row, and then the transform's work. */
void sbi_describe_gaps(const sbi_transform_t *transform, const sbdm_input_t *rows,
                       const uint8_t *missing, int64_t row, float *features, double *work);

#endif
