#include "train/phases.h"

#include <math.h>

/* A table's fit has about a dozen phases. */
static const double SHARE_OF_REST = 0.15;

static int32_t relay(void *user, const sbdm_progress_t *given) {
    sbi_phases_t *p = user;
    sbdm_progress_t progress = *given;
    if (p->share == 0 && progress.fraction < p->last)
        p->start += SHARE_OF_REST * (1 - p->start);
    p->last = p->share > 0 ? fmax(p->last, progress.fraction) : progress.fraction;
    progress.fraction =
        fmin(1, p->start + p->last * (p->share > 0 ? p->share : SHARE_OF_REST * (1 - p->start)));
    return p->callback(p->user, &progress);
}

void sbi_phases_begin(sbdm_context_t *context, sbi_phases_t *phases, double start, double share) {
    *phases = (sbi_phases_t){context->progress, context->progress_user, start, share, 0};
    sbdm_context_set_progress(context, phases->callback ? relay : NULL, phases);
}

void sbi_phases_next(sbi_phases_t *phases, double share) {
    phases->start += phases->share;
    phases->share = share;
    phases->last = 0;
}

sbdm_status_t sbi_phases_end(sbdm_context_t *context, const sbi_phases_t *phases,
                             sbdm_status_t status) {
    sbdm_context_set_progress(context, phases->callback, phases->user);
    return status;
}
