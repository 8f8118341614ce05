/* One row in a model's terms, while it is drawn or learned. */
#ifndef SBI_MODEL_ROW_H
#define SBI_MODEL_ROW_H

#include "table/table.h"

/* What a dimension is in one row. Only the first is diffused. */
typedef enum {
    SBI_DRAWN,
    SBI_KNOWN,
    SBI_ABSENT, /* missing from a training row, so neither given nor learned */
    SBI_NO_NUMBER
} sbi_role_t;

typedef struct {
    const float *condition; /* its features */
    sbi_state_t *states;
    uint8_t *roles;
    /* For an imputer. A drawn number is its entry here, plus its spread times what is diffused. */
    float *latent;
    float *spreads;
} sbi_row_t;

/* Sets the role of each dimension that these states leave without a number. */
static inline void sbi_mark_numberless(const sbi_table_t *t, const sbi_state_t *states,
                                       uint8_t *roles) {
    for (int64_t k = t->whitening.rank; t->states.count > 0 && k < t->dimension; k++) {
        const int64_t slot = sbi_slot_of(t, k), part = sbi_part_in(&t->states, states, slot);
        if (part != SBI_HIDDEN && !sbi_part_has_number(&t->maps[slot], part))
            roles[k] = SBI_NO_NUMBER;
    }
}

#endif
