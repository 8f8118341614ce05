/* The parameters' normal scores, in which tempering runs, and the law of the prior's draws there.
 */
#ifndef SBI_POSTERIOR_PRIOR_H
#define SBI_POSTERIOR_PRIOR_H

#include "mixture/mixture_private.h"
#include "table/table.h"

#include <sbdm/langevin.h>

typedef struct {
    sbi_table_t table;             /* has numbers and constants alone */
    sbdm_mixture_t *mixture;       /* NULL if no parameter varies */
    double *centres;               /* of the parameters, by column */
    double *factors;               /* that standardise them */
    const sbdm_potential_t *users; /* or NULL */
    double log_total;              /* of that one's density */
} sbi_prior_t;

/* The simulations' parameters. */
typedef struct {
    const sbdm_input_t *parameters;
    const sbi_declarations_t *declarations;
    int64_t prior_rows;
    double *scores; /* a fit writes these, into scratch */
    /* That make them a sample of the prior. They stay NULL if they are one. */
    double *weights;
} sbi_draws_t;

/* A table that maps each column alone, and has no states. Its arrays come from `memory`. */
sbdm_status_t sbi_fit_plain_table(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_cells_t *cells, const sbi_declarations_t *declarations,
                                  sbi_warp_scale_t scale, sbi_table_t *table);

/* Writes a row's numbers. Gives the log of the map's slope, or −∞ for an impossible row. */
double sbi_read_plain_row(const sbi_table_t *table, const sbdm_input_t *view, int64_t row,
                          bool jitters, double *work, double *numbers);

/* The caller has set `users`. */
sbdm_status_t sbi_fit_prior(sbdm_context_t *context, sbi_arena_t *memory, uint64_t seed,
                            sbi_draws_t *draws, sbi_prior_t *prior);

/* In doubles, for the calls below, which tasks may make. */
static inline int64_t sbi_prior_work(const sbi_prior_t *prior, int64_t rows) {
    return sbi_table_work(&prior->table) + (2 + rows) * prior->table.columns +
           sbi_mixture_work(prior->mixture);
}

void sbi_parameters_at(const sbi_prior_t *prior, const double *scores, sbdm_type_t type,
                       double *work, double *parameters);

typedef struct {
    int64_t rows;
    const double *scores;
    double *parameters;
    double *references; /* minus the mixture's log-density */
    double *priors;     /* the same for the prior itself */
} sbi_prior_tile_t;

sbdm_status_t sbi_evaluate_prior(sbdm_context_t *context, const sbi_prior_t *prior,
                                 const sbi_prior_tile_t *tile, double *work);

#endif
