/* A coupling, as a long list of equally likely pairs. */
#ifndef SBI_BRIDGE_COUPLING_H
#define SBI_BRIDGE_COUPLING_H

#include "bridge/plan_private.h"

typedef struct {
    int64_t count;
    sbdm_input_t rows[2]; /* source and target points, in the populations' units */
    int64_t *indices[2];  /* of each pair, into those rows */
    /* A pair is held out with its member of this population. SBI_ANY is the one that it ends in. */
    int owner;
    const int64_t *members; /* of the owner, for each pair */
    double cross;           /* E[x₀·x₁] under the coupling that the pairs stand for */
    dfm_draw_fn draw;       /* a supply of fresh pairs for training, or NULL */
    void *user;
} sbi_pairs_t;

/* Solves the entropic problem, and notes its error and partners in the report. */
sbdm_status_t sbi_couple_entropic(sbdm_context_t *context, const dfm_plan_t *plan,
                                  sinkhorn_t *solver, sbi_bridge_t *bridge);

/* Gives the bridge the potentials of that solve, or with no solver zeros, for the caller to fill.
 */
sbdm_status_t sbi_keep_potentials(sbdm_context_t *context, const sinkhorn_t *solver,
                                  sbi_bridge_t *bridge);

/* Lists pairs of the populations, in scratch. An entropic coupling has been solved. */
sbdm_status_t sbi_list_pairs(sbdm_context_t *context, const sinkhorn_t *solver,
                             sbi_bridge_t *bridge, dfm_coupling_t coupling, uint64_t seed,
                             sbi_pairs_t *pairs);

/* Calls a user's `draw` for `count` pairs, into scratch, and checks them. */
sbdm_status_t sbi_draw_pairs(sbdm_context_t *context, dfm_draw_fn draw, void *user, int64_t first,
                             int64_t count, int64_t columns, sbdm_input_t drawn[2]);

#endif
