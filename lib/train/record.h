/* Training's options, and the record that it leaves. */
#ifndef SBI_TRAIN_RECORD_H
#define SBI_TRAIN_RECORD_H

#include "core/matrix.h"
#include "store/archive.h"

#include <sbdm/training.h>

enum {
    SBI_MAX_CHECKPOINTS = 1024 /* their intervals grow, so a fit has under 200 */
};

typedef struct {
    sbdm_training_report_t report;
    double curve[SBI_MAX_CHECKPOINTS][3]; /* step, training loss, validation loss */
} sbi_record_t;

sbdm_status_t sbi_read_training_options(sbdm_context_t *context,
                                        const sbdm_training_options_t *given, bool takes_rows,
                                        sbdm_training_options_t *options);

/* Clears `learned_nothing`, and sets `still_improving`, where the record calls for it. */
void sbi_note_outcome(const sbi_record_t *record, sbdm_quality_t *quality);

void sbi_describe_record(sbi_archive_t *archive, const char *section, sbi_record_t *record);

sbdm_status_t sbi_write_loss_curve(sbdm_context_t *context, const sbi_record_t *record,
                                   const sbdm_output_t *curve);

#endif
