/* What lets a model draw some cells of a row given the others. Both of its diffusions are told of
 * the known numbers, in runs that have an entry for each dimension: its value or a guess, how much
 * of its spread is thereby known, and whether it is absent. */
#ifndef SBI_MODEL_IMPUTER_IMPUTER_H
#define SBI_MODEL_IMPUTER_IMPUTER_H

#include "model/imputer/factors.h"

typedef struct {
    int64_t dimension;
    sbi_loading_t *loadings; /* by dimension, or NULL */
    double (*reaches)[2];    /* of a known cell, by column; NULL in files before version 3 */
} sbi_imputer_t;

/* The states' covariates and the numbers' further conditions. Their widths are 0 for NULL. */
int64_t sbi_imputer_covariates(const sbi_imputer_t *imputer);
int64_t sbi_imputer_conditions(const sbi_imputer_t *imputer);

void sbi_write_known_numbers(const sbi_imputer_t *imputer, const sbi_row_t *row, float *runs);

/* It first guesses the row's drawn numbers. */
void sbi_write_guesses(const sbi_imputer_t *imputer, const sbi_row_t *row, float *runs);

/* Refuses a known cell that is far from all that training has seen. */
sbdm_status_t sbi_check_known(sbdm_context_t *context, const sbi_imputer_t *imputer,
                              const sbi_cells_t *cells);

/* Gives the imputer, which reading takes from `memory`, or NULL if there is none. */
sbi_imputer_t *sbi_describe_imputer(sbi_archive_t *archive, sbi_arena_t *memory,
                                    const sbi_table_t *table, const sbi_imputer_t *imputer);

#endif
