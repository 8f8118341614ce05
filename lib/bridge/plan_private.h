/* dfm_plan_t from inside. In a segment, a direction is also the index of the population that it
 * starts from. */
#ifndef SBI_BRIDGE_PLAN_PRIVATE_H
#define SBI_BRIDGE_PLAN_PRIVATE_H

#include "approx/fourier.h"
#include "approx/instance.h"
#include "bridge/frame.h"
#include "sinkhorn/coupling.h"
#include "train/record.h"

#include <sbdm/plan.h>

enum {
    SBI_MOST_TIMES = 64 /* a file's header has room for that many segments */
};

/* A learned correction to a segment's Gaussian drifts. It reads points in the frame and the time of
 * its home direction. Its outputs are a head for that direction, perhaps one for the other, each in
 * its own frame, and then perhaps the rate of growth. */
typedef struct {
    sbi_arena_t memory;
    sbi_instance_t instance;
    dfm_direction_t home; /* forward, if there are two heads */
    int heads;
    sbi_departure_t departures[2]; /* by direction */
    sbi_fourier_t fourier;
    bool is_confined; /* it sees a point only along its projections, and moves it only along them */
    double growth_scale; /* of its last output; 0 if it has none */
    float *dilations; /* in files of version 1: κ, for a further drift κ·x over each default step */
    sbi_record_t record;
} sbi_correction_t;

/* The bridge between two populations. A shallow copy with other corrections is another bridge on
 * the same data. */
typedef struct {
    dfm_method_t method;
    int64_t dimension;
    double times[2];
    double unit; /* the deviation of the noise over the whole segment */
    /* By label, of its mass, beyond what the correction gives. */
    double *log_growths;
    int64_t steps; /* of its own schedule; 0 in files before version 3, which take plain steps */
    sbi_population_t populations[2];
    sbi_frame_t frames[2];
    sbi_correction_t *corrections[2]; /* NULL where there is none; both may be the same */
    sbi_potentials_t *potentials;     /* for that method */

    double coupling_error;
    double partners;
    double target_distance;
    double gaussian_distance;
    sbdm_quality_t quality;
} sbi_segment_t;

/* How an unbalanced coupling explains a change. */
typedef struct {
    double penalty;   /* relative; 0 for no growth */
    bool is_anchored; /* growth may also stand in for a move of the whole population */
} sbi_growth_t;

/* All that a fit makes. */
typedef struct {
    sbi_arena_t memory;
    double sigma;
    dfm_sigma_origin_t sigma_origin;
    sbi_growth_t growth;
    double effective_share;
    int64_t rounds;
    int64_t outliers;
    sbi_conditioning_t conditioning;
    int64_t segment_count;
    sbi_segment_t *segments;
} sbi_course_t;

struct dfm_plan {
    sbi_arena_t memory;
    dfm_plan_options_t options; /* pointing into this struct */
    double sigma;
    sbdm_network_options_t network;
    sbdm_approximator_t approximator;
    sinkhorn_options_t sinkhorn;
    sbi_course_t *course; /* NULL before the first fit */
};

static inline dfm_direction_t sbi_reverse(dfm_direction_t direction) {
    return direction == DFM_FORWARD ? DFM_BACKWARD : DFM_FORWARD;
}

/* Between a segment's forward time and a direction's own, either way. */
static inline double sbi_own_time(dfm_direction_t direction, double time) {
    return direction == DFM_FORWARD ? time : 1 - time;
}

static inline double sbi_duration(const sbi_segment_t *segment) {
    return segment->times[1] - segment->times[0];
}

/* With no departures and no projections. The caller owns it. NULL without memory. */
sbi_correction_t *sbi_correction_create(sbdm_context_t *context, const sbi_segment_t *segment,
                                        dfm_direction_t home, int heads, double growth_scale);

/* Once it has its projections: sets the widths of its shape. */
void sbi_correction_lay_out(sbi_correction_t *correction, const sbi_segment_t *segment);

/* Writes a row of inputs, from a point in its home frame and the scales for its time. */
void sbi_write_inputs(const sbi_kernels_t *kernels, const sbi_correction_t *correction,
                      const float *point, const float *scales, float *inputs);

/* In its home direction's time. It resolves the end of each head's way. */
sbi_clock_t sbi_correction_clock(const sbi_correction_t *correction, const sbi_segment_t *segment);

/* Both accept NULL. */
void sbi_correction_destroy(sbi_correction_t *correction);
void sbi_course_destroy(sbi_course_t *course);

/* Destroys those of a segment that `kept`, which may be NULL, lacks. */
void sbi_drop_corrections(const sbi_segment_t *segment, const sbi_segment_t *kept);

/* Refuses a NULL plan or an unknown direction, and fails if the plan has no drift that way. */
sbdm_status_t sbi_require_drift(sbdm_context_t *context, const dfm_plan_t *plan,
                                dfm_direction_t direction);

#endif
