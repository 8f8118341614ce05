/* Anderson acceleration of a fixed-point iteration x ← x + r(x) (Walker and Ni 2011). It promises
 * nothing, so the caller checks each point that it proposes. */
#ifndef SBI_SINKHORN_SOLVER_STEPS_ANDERSON_H
#define SBI_SINKHORN_SOLVER_STEPS_ANDERSON_H

#include "core/context_private.h"

enum {
    SBI_ANDERSON_MEMORY = 8
};

/* Above this marginal error the map is too bent to extrapolate. */
static const double SBI_MOST_EXTRAPOLATED_ERROR = 0.5;

typedef struct {
    int64_t length;
    int64_t seen; /* points since the last reset */
    double *last_image;
    double *last_residual;
    double *image_changes;    /* a ring of SBI_ANDERSON_MEMORY rows */
    double *residual_changes; /* likewise, and weighted */
    double gram[SBI_ANDERSON_MEMORY][SBI_ANDERSON_MEMORY];
} sbi_anderson_t;

sbdm_status_t sbi_anderson_init(sbdm_context_t *context, sbi_arena_t *memory, int64_t length,
                                sbi_anderson_t *anderson);

static inline void sbi_anderson_reset(sbi_anderson_t *anderson) {
    anderson->seen = 0;
}

/* Replaces the image x + r(x) with the next point, given the residual, which `scales` weight.
 * Returns whether that changed it. */
bool sbi_anderson_extrapolate(sbdm_context_t *context, sbi_anderson_t *anderson,
                              const double *residual, const double *scales, double *image);

/* Shortens the extrapolation that it has just made. Where no mass crosses a gap yet, the map is
 * flat, and with no Newton step to close the gap, that would leap far beyond it. */
void sbi_anderson_confine(const sbi_anderson_t *anderson, const double *scales, double *point);

#endif
