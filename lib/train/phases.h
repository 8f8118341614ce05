/* Makes one rising fraction of a stage's phases, each of which reports its own from 0 to 1. */
#ifndef SBI_TRAIN_PHASES_H
#define SBI_TRAIN_PHASES_H

#include "core/context_private.h"

typedef struct {
    sbdm_progress_fn callback;
    void *user;
    /* The part of the whole that the phase has. With no `share`, their number is unknown, and each
     * takes a fixed share of what is left. */
    double start;
    double share;
    double last; /* fraction of the phase */
} sbi_phases_t;

/* For a phase that can be cancelled, but adds nothing to the progress. */
static const double SBI_NEGLIGIBLE_SHARE = 1e-9;

/* The context's reports go through `phases` until the end, which passes `status` on. */
void sbi_phases_begin(sbdm_context_t *context, sbi_phases_t *phases, double start, double share);

/* Moves on to a phase with that share. */
void sbi_phases_next(sbi_phases_t *phases, double share);

sbdm_status_t sbi_phases_end(sbdm_context_t *context, const sbi_phases_t *phases,
                             sbdm_status_t status);

#endif
