#include "data/conditions.h"

static sbdm_status_t join(sbdm_context_t *context, const sbi_table_t *t, int64_t rows,
                          sbi_encoded_t encoded, sbi_features_t *result) {
    const int64_t d = t->dimension, width = sbi_table_feature_count(t);
    float *features =
        width > d ? sbi_scratch(context, rows * width, sizeof *features) : encoded.latent;
    if (!features)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; width > d && i < rows; i++) {
        memcpy(features + i * width, encoded.latent + i * d, (size_t)d * sizeof *features);
        sbi_state_features(&t->states, encoded.states + i * t->states.count,
                           features + i * width + d);
    }
    *result = (sbi_features_t){features, width};
    return SBDM_OK;
}

sbdm_status_t sbi_fit_encoder(sbdm_context_t *context, sbi_arena_t *memory,
                              sbi_condition_request_t r, sbi_table_t *encoder,
                              sbi_features_t *features) {
    const sbi_table_request_t request = {{{r.cells}, {*r.declarations}},
                                         r.rows,
                                         .scaling = r.keeps_units ? SBI_IDENTITY : SBI_BY_COLUMN,
                                         .is_condition = true,
                                         .least_people = r.least_people};
    sbi_encoded_t encoded;
    SBI_TRY(sbi_table_fit(context, memory, &request, encoder, &encoded));
    return join(context, encoder, r.cells.view->rows, encoded, features);
}

sbdm_status_t sbi_encode_conditions(sbdm_context_t *context, const sbi_table_t *encoder,
                                    const sbi_cells_t *cells, sbi_features_t *features) {
    sbi_encoded_t encoded;
    SBI_TRY(
        sbi_table_encode_all(context, encoder, cells, NULL, (sbi_features_t){0}, true, &encoded));
    return join(context, encoder, cells->view->rows, encoded, features);
}

void sbi_encode_condition(const sbi_table_t *encoder, const sbdm_input_t *view, int64_t row,
                          double *work, float *features) {
    sbi_encoding_t encoding = {&(sbi_cells_t){.view = view}, row,
                               .states = (void *)(work + sbi_table_work(encoder)), .work = work};
    sbi_table_encode(encoder, &encoding, NULL, features);
    sbi_state_features(&encoder->states, encoding.states, features + encoder->dimension);
}
