/* A segment's coupling, as a long list of equally likely pairs. */
#ifndef SBI_BRIDGE_FIT_COUPLING_H
#define SBI_BRIDGE_FIT_COUPLING_H

#include "bridge/plan_private.h"

/* In a segment's units, the Schrödinger bridge's ε = 2σ² is this. */
static const double SBI_BRIDGE_EPSILON = 2;

typedef struct {
    int32_t rows[2]; /* of the source and the target */
    float growth;    /* the log of its mass at the end over that at the start */
} sbi_pair_t;

typedef struct {
    const sbi_population_t *ends; /* two, which the pairs' rows are of */
    int64_t count;
    sbi_pair_t *list;
    /* Of an entropic coupling, for its heaviest label. */
    double epsilon;
    double error;
    double partners;
    dfm_draw_fn draw; /* a supply of fresh pairs for training, or NULL */
    void *user;
} sbi_pairs_t;

/* With growth, half of the list follows the mass at the start and half that at the end. This weight
 * makes it follow the mass at time s. */
static inline double sbi_pair_weight(sbi_pair_t pair, double s) {
    return pair.growth == 0 ? 1 : 2 * exp(s * pair.growth) / (1 + exp((double)pair.growth));
}

typedef struct {
    const sinkhorn_options_t *sinkhorn;
    const sbi_segment_t *segment;
    dfm_coupling_t kind;
    double growth_penalty; /* relative; 0 for none */
    int64_t pairs;         /* about how many to list; 0 chooses */
    double seconds;        /* to take, about; 0 for no limit */
    uint64_t seed;
} sbi_coupling_t;

/* Lists pairs of the segment's populations, in scratch. */
sbdm_status_t sbi_list_pairs(sbdm_context_t *context, const sbi_coupling_t *coupling,
                             sbi_pairs_t *pairs);

/* Solves one whole problem at the bridge's own ε, and keeps its potentials and figures. */
sbdm_status_t sbi_solve_potentials(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sinkhorn_options_t *options, sbi_segment_t *segment);

/* Gives the segment the potentials of a solver, or with none zeros, for the caller to fill. */
sbdm_status_t sbi_keep_potentials(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sinkhorn_t *solver, sbi_segment_t *segment);

/* Calls a user's `draw` for `count` pairs, into scratch, and checks them. */
sbdm_status_t sbi_draw_pairs(sbdm_context_t *context, dfm_draw_fn draw, void *user, int64_t first,
                             int64_t count, int64_t columns, sbdm_input_t drawn[2]);

#endif
