/* Tells generated rows from real ones as a user would: with boosted trees that also see parts of
 * dates, last digits, and pairs of columns combined. It only judges, and nothing is trained against
 * it. */
#ifndef SBI_METRICS_DETECTION_H
#define SBI_METRICS_DETECTION_H

#include "table/embedding.h"

/* For as many rows of each. Sets the AUC and the clue. Takes scratch. */
sbdm_status_t sbi_detect(sbdm_context_t *context, sbi_row_set_t real, sbi_row_set_t made,
                         sbdm_quality_t *quality);

#endif
