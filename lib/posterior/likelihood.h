/* The learned law of a simulation's outputs given its parameters. The outputs go through a table,
 * lose a linear trend and are scaled. Several networks describe what is left, and their
 * log-likelihoods are averaged. */
#ifndef SBI_POSTERIOR_LIKELIHOOD_H
#define SBI_POSTERIOR_LIKELIHOOD_H

#include "approx/instance.h"
#include "posterior/head.h"
#include "posterior/prior.h"

enum {
    SBI_MOST_MEMBERS = 4,
    SBI_CELL_NODES = 8
};

typedef struct {
    sbi_arena_t memory;
    sbi_table_t table;
    double *factors; /* by number: one over its deviation about the trend */
    double *trend;   /* by feature, and then for a constant; in those units */
    sbi_head_t head;
    int64_t member_count;
    sbi_instance_t members[SBI_MOST_MEMBERS];
    double largest_radius; /* among the simulations */
} sbi_likelihood_t;

/* A network sees the parameters both as normal scores and as they are, since a simulator is often
 * simple in one or the other. */
static inline int64_t sbi_parameter_features(const sbi_prior_t *prior) {
    return prior->table.dimension + prior->table.columns;
}

void sbi_write_parameter_features(const sbi_prior_t *prior, const double *scores,
                                  const double *parameters, float *features);

/* Where the trend puts the outputs. */
void sbi_write_centre(const sbi_likelihood_t *likelihood, int64_t count, const float *features,
                      float *centre);

bool sbi_has_failed(const sbdm_input_t *outputs, int64_t row);

/* Of a row that has not failed. It is as sbi_read_plain_row, with the table's work and a row more.
 */
double sbi_read_outputs(const sbi_likelihood_t *likelihood, const sbdm_input_t *outputs,
                        int64_t row, bool jitters, double *work, float *point);

/* Training spreads an output on a lattice over its cell. The second writes one node of a rule for
 * averages over that cell. */
bool sbi_has_cells(const sbi_likelihood_t *likelihood);
void sbi_read_cell_node(const sbi_likelihood_t *likelihood, const sbdm_input_t *outputs,
                        int64_t row, int64_t node, float *point);

/* The widths of a member's shape. */
sbdm_shape_t sbi_member_shape(const sbi_prior_t *prior, const sbi_head_t *head);

/* Accepts NULL. */
void sbi_likelihood_destroy(sbi_likelihood_t *likelihood);

#endif
