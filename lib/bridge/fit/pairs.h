/* A segment's coupling, as a long list of equally likely pairs, and the request for one. */
#ifndef SBI_BRIDGE_FIT_PAIRS_H
#define SBI_BRIDGE_FIT_PAIRS_H

#include "bridge/potentials.h"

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

#endif
