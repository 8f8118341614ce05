/* The encoder of conditions, for models and plans: a table that maps each column alone and keeps
 * straight lines straight. It refuses values that training says nothing of. */
#ifndef SBI_DATA_CONDITIONS_H
#define SBI_DATA_CONDITIONS_H

#include "table/table.h"

typedef struct {
    sbi_cells_t cells;
    const sbi_declarations_t *declarations;
    sbi_weighted_rows_t rows;
    bool keeps_units;
    int64_t least_people;
} sbi_condition_request_t;

/* The encoder's arrays come from `memory`. Both give the rows' features, in scratch. The second is
 * for more training rows, of which a few may lie out of range. */
sbdm_status_t sbi_fit_encoder(sbdm_context_t *context, sbi_arena_t *memory,
                              sbi_condition_request_t request, sbi_table_t *encoder,
                              sbi_features_t *features);
sbdm_status_t sbi_encode_conditions(sbdm_context_t *context, const sbi_table_t *encoder,
                                    const sbi_cells_t *cells, sbi_features_t *features);

static inline sbdm_status_t sbi_check_encodable(sbdm_context_t *context, const sbi_table_t *encoder,
                                                const sbi_cells_t *cells) {
    return sbi_table_check(context, encoder, cells, NULL, SBI_UNUSUAL);
}

/* In doubles. */
static inline int64_t sbi_encoder_work(const sbi_table_t *encoder) {
    return sbi_table_work(encoder) + encoder->states.count;
}

/* One row that has been checked. Tasks may call it. */
void sbi_encode_condition(const sbi_table_t *encoder, const sbdm_input_t *view, int64_t row,
                          double *work, float *features);

#endif
