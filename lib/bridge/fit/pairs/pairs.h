/* A segment's coupling, as a long list of equally likely pairs, and the request for one. */
#ifndef SBI_BRIDGE_FIT_PAIRS_PAIRS_H
#define SBI_BRIDGE_FIT_PAIRS_PAIRS_H

#include "bridge/potentials.h"

typedef struct {
    int32_t rows[2]; /* of the source and the target */
    float growth;    /* the log of its mass at the end over that at the start, within its label */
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
    sbi_growth_t growth;
    int64_t pairs;  /* about how many to list; 0 chooses */
    double seconds; /* to take, about; 0 for no limit */
    uint64_t seed;
} sbi_coupling_t;

/* The points of one side in a block, all with one label. */
typedef struct {
    int64_t count;
    int64_t *rows;   /* of the population */
    double *weights; /* they sum to 1 */
} sbi_members_t;

typedef struct {
    sbi_members_t sides[2];
    /* Solving fills these. A label's first block chooses ε and the shift, and the others keep them.
     */
    double epsilon;
    double *shift;      /* of the target, with growth; the caller gives the room */
    double *log_priors; /* by source member: how much its guessed rate favours it; or NULL */
    double error;
    double partners;
    double penalty; /* in the cost's units, or 0 */
} sbi_block_plan_t;

#endif
