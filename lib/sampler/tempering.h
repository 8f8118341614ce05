/* Tempering, for the library's own use. */
#ifndef SBI_SAMPLER_TEMPERING_H
#define SBI_SAMPLER_TEMPERING_H

#include "sampler/particles.h"

#include <sbdm/tempering.h>

enum {
    SBI_LEAST_PARTICLES = 16
};

typedef struct {
    int64_t particles;
    double *points; /* from the reference; replaced by the draws, in scratch and in no order */
    int64_t draws;  /* 0 wants the evidence alone */
    sbdm_tempering_report_t report;
} sbi_tempered_t;

/* Takes scratch, which the caller gives back. */
sbdm_status_t sbi_temper(sbdm_context_t *context, const sbi_path_t *path, sbi_tempered_t *run);

#endif
