#include "model/imputer/imputer.h"

#include <inttypes.h>

enum {
    VALUES,
    KNOWN,
    ABSENT,
    RUNS
};

int64_t sbi_imputer_covariates(const sbi_imputer_t *imputer) {
    return imputer ? ABSENT * imputer->dimension : 0;
}

int64_t sbi_imputer_conditions(const sbi_imputer_t *imputer) {
    return imputer ? RUNS * imputer->dimension : 0;
}

void sbi_write_known_numbers(const sbi_imputer_t *imputer, const sbi_row_t *row, float *runs) {
    const int64_t d = imputer->dimension;
    for (int64_t k = 0; k < d; k++) {
        runs[VALUES * d + k] = row->roles[k] == SBI_KNOWN ? row->latent[k] : 0;
        runs[KNOWN * d + k] = row->roles[k] == SBI_KNOWN ? 1.0f : 0;
    }
}

void sbi_write_guesses(const sbi_imputer_t *imputer, const sbi_row_t *row, float *runs) {
    const int64_t d = imputer->dimension;
    sbi_guess(imputer->loadings, d, row->roles, row->latent, row->spreads);
    for (int64_t k = 0; k < d; k++) {
        runs[VALUES * d + k] = row->latent[k];
        runs[KNOWN * d + k] = row->roles[k] == SBI_KNOWN ? 1 : 1 - row->spreads[k];
        runs[ABSENT * d + k] = row->roles[k] == SBI_ABSENT ? 1.0f : 0;
    }
}

sbdm_status_t sbi_check_known(sbdm_context_t *context, const sbi_imputer_t *imputer,
                              const sbi_cells_t *cells) {
    for (int64_t i = 0; imputer->reaches && i < cells->view->rows; i++) {
        for (int64_t j = 0; j < cells->view->columns; j++) {
            const double value = sbi_cell_at(cells, i, j), *ends = imputer->reaches[j];
            if (isless(value, ends[0]) || isgreater(value, ends[1]))
                return SBI_REFUSE_AT(context, sbi_at(cells->name, i, j),
                                     "%s is %.15g at row %" PRId64 ", column %" PRId64
                                     " (counting from 0), outside the %g to %g that the fit covers",
                                     cells->name, value, i, j, ends[0], ends[1]);
        }
    }
    return SBDM_OK;
}

sbi_imputer_t *sbi_describe_imputer(sbi_archive_t *a, sbi_arena_t *memory, const sbi_table_t *t,
                                    const sbi_imputer_t *imputer) {
    if (!sbi_archive_integer(a, "imputes", imputer != NULL, 0, t->scaling != SBI_WHITEN))
        return NULL;
    sbi_imputer_t *copy =
        sbi_archive_take(a, a->reading ? memory : &a->context->scratch, 1, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = imputer ? *imputer : (sbi_imputer_t){.dimension = t->dimension};
    if (a->version > 1 && sbi_archive_integer(a, "has_loadings", copy->loadings != NULL, 0, 1))
        copy->loadings = sbi_archive_array(a, memory, "loadings", SBI_F32, t->dimension,
                                           SBI_FACTORS + 1, copy->loadings);
    for (int64_t k = 0; copy->loadings && k < t->dimension; k++)
        sbi_archive_expect(a, copy->loadings[k].variance > 0, "loadings");
    if (a->version > 2 && sbi_archive_integer(a, "has_reaches", copy->reaches != NULL, 0, 1))
        copy->reaches =
            sbi_archive_array(a, memory, "reaches", SBI_ANY_F64, t->columns, 2, copy->reaches);
    return copy;
}
