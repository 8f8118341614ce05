/* The rows on which a model's sampler is tried. */
#ifndef SBI_MODEL_PROBES_H
#define SBI_MODEL_PROBES_H

#include "model/reader.h"
#include "score/schedule.h"

/* The caller sets the first part. */
typedef struct {
    const sbdm_input_t *condition; /* or NULL */
    const int64_t *rows;           /* to choose among; NULL is the first `count` */
    int64_t count;
    uint64_t seed;
    const sbi_cells_t *data; /* if given, half of the probes know some of its cells */

    sbi_reader_t reader;
    sbi_per_worker_t masks;
} sbi_probing_t;

/* The probes borrow `probing`. Takes scratch, which the caller gives back. */
sbdm_status_t sbi_make_probes(sbdm_context_t *context, const sbi_fit_t *fit, sbi_probing_t *probing,
                              sbi_probes_t *probes);

#endif
