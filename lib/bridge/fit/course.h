/* Fits a course to its snapshots: populations and frames, and then each segment's coupling and
 * drift. */
#ifndef SBI_BRIDGE_FIT_COURSE_H
#define SBI_BRIDGE_FIT_COURSE_H

#include "bridge/fit/snapshots/snapshot.h"

typedef struct {
    int64_t count;
    sbi_snapshot_t *snapshots;   /* with their weights and conditions, in rising order of time */
    const sbdm_input_t *parents; /* of the labels, unchecked; or NULL */
    dfm_coupling_t coupling;
    dfm_draw_fn draw;
    void *user;
    sbdm_training_options_t options;
    double start; /* by the clock */
} sbi_course_request_t;

static inline bool sbi_is_paired(const dfm_plan_t *plan, const sbi_course_request_t *request) {
    return plan->options.method == DFM_METHOD_MATCHING && request->coupling == DFM_COUPLING_PAIRED;
}

/* The course has its conditioning. After SBDM_CANCELLED it is whole if its first segment has a
 * correction. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_fit_course(sbdm_context_t *context, const dfm_plan_t *plan,
                             const sbi_course_request_t *request, sbi_course_t *course);

/* The options for the next of some jobs that began at `start`: a seed for that use, and an even
 * share of the seconds that are left, or a little if none are. */
sbdm_training_options_t sbi_share_budget(const sbdm_training_options_t *options, double start,
                                         int64_t jobs, int64_t done, uint64_t use);

#endif
