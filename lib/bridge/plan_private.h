/* dfm_plan_t from inside. A direction is also the index of the population that it starts from. */
#ifndef SBI_BRIDGE_PLAN_PRIVATE_H
#define SBI_BRIDGE_PLAN_PRIVATE_H

#include "approx/instance.h"
#include "bridge/frame.h"
#include "sinkhorn/coupling.h"
#include "train/record.h"

#include <sbdm/plan.h>

/* A learned correction to a frame's drift. */
typedef struct {
    sbi_arena_t memory;
    sbi_instance_t instance;
    float dilations[SBI_BRIDGE_STEPS]; /* κ, for a further drift κ·x over each default step */
    sbi_record_t record;
} sbi_correction_t;

/* All that a fit makes. A shallow copy with other corrections is another bridge on the same data.
 */
typedef struct {
    sbi_arena_t memory;
    dfm_method_t method;
    int64_t dimension;
    double sigma;
    sbi_population_t populations[2];
    sbi_frame_t frames[2];
    sbi_correction_t *corrections[2]; /* for matching; NULL where there is none */
    sbi_potentials_t *potentials;     /* for that method */
    dfm_report_t report;
} sbi_bridge_t;

struct dfm_plan {
    sbi_arena_t memory;
    dfm_plan_options_t options; /* pointing into this struct */
    double sigma;
    sbdm_network_options_t network;
    sbdm_approximator_t approximator;
    sinkhorn_options_t sinkhorn;
    sbi_bridge_t *bridge; /* NULL before the first fit */
};

static inline dfm_direction_t sbi_reverse(dfm_direction_t direction) {
    return direction == DFM_FORWARD ? DFM_BACKWARD : DFM_FORWARD;
}

/* E|x|² of a population, in its own units. */
static inline double sbi_total_variance(const sbi_bridge_t *bridge, dfm_direction_t side) {
    return (double)bridge->dimension * bridge->populations[side].variance / bridge->sigma /
           bridge->sigma;
}

/* Both accept NULL. */
void sbi_correction_destroy(sbi_correction_t *correction);
void sbi_bridge_destroy(sbi_bridge_t *bridge);

/* Refuses a NULL plan or an unknown direction, and fails if the plan has no drift that way. */
sbdm_status_t sbi_require_drift(sbdm_context_t *context, const dfm_plan_t *plan,
                                dfm_direction_t direction);

#endif
