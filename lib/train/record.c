#include "train/record.h"

#include "core/sized.h"

static const sbdm_training_options_t DEFAULTS = {
    .size = sizeof DEFAULTS, .validation_share = 0.1, .patience = 0.25, .explicit_zeros = 1};

/* Shares of the first validation loss: a smaller gain is nothing, and a larger one in the second
 * half of the budget would have gone on. */
static const double LEAST_GAIN = 0.002, LATE_GAIN = 0.01;

void sbdm_training_options_init(sbdm_training_options_t *options, size_t size) {
    sbi_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

sbdm_status_t sbi_read_training_options(sbdm_context_t *context,
                                        const sbdm_training_options_t *given, bool takes_rows,
                                        sbdm_training_options_t *options) {
    SBI_TRY(sbi_read_options(context, "training options", given, &DEFAULTS, options,
                             &options->explicit_zeros));
    if (options->rows && !takes_rows)
        return SBI_REFUSE(context,
                          "training options have `rows`, which only a model or a course takes");
    SBI_TRY(sbi_check_integer(context, "steps", options->steps, 0, INT64_C(1) << 40));
    SBI_TRY(sbi_check_real(context, "seconds", options->seconds, 0, 1e9));
    if (options->batch_rows != 0)
        SBI_TRY(sbi_check_integer(context, "batch_rows", options->batch_rows, 2, 1 << 20));
    SBI_TRY(sbi_check_real(context, "validation_share", options->validation_share, 0, 0.5));
    SBI_TRY(sbi_check_real(context, "patience", options->patience, 0, 1));
    options->seed = sbi_take_seed(context, options->seed, 0);
    return SBDM_OK;
}

const char *sbdm_stop_string(sbdm_stop_t stop) {
    switch (stop) {
    case SBDM_STOP_NOTHING_TO_LEARN:
        return "nothing to learn";
    case SBDM_STOP_STEPS:
        return "step budget spent";
    case SBDM_STOP_SECONDS:
        return "time budget spent";
    case SBDM_STOP_NO_IMPROVEMENT:
        return "validation loss stopped improving";
    case SBDM_STOP_CANCELLED:
        return "cancelled";
    }
    return "unknown";
}

sbdm_status_t sbi_write_loss_curve(sbdm_context_t *context, const sbi_record_t *record,
                                   const sbdm_output_t *curve) {
    return sbi_write_table(context, "curve", curve, record->report.checkpoints, 3,
                           (const double *)record->curve);
}

void sbi_note_outcome(const sbi_record_t *record, sbdm_quality_t *quality) {
    const sbdm_training_report_t *r = &record->report;
    if (r->validation_rows == 0 || r->first_loss - r->best_loss > LEAST_GAIN * r->first_loss)
        quality->learned_nothing = 0;
    const double *halfway = record->curve[0];
    for (int64_t k = 1; k < r->checkpoints && 2 * record->curve[k][0] <= (double)r->steps; k++)
        halfway = record->curve[k];
    if (r->validation_rows > 0 && r->stop != SBDM_STOP_NO_IMPROVEMENT && r->best_step == r->steps &&
        halfway[2] - r->best_loss > LATE_GAIN * r->first_loss)
        quality->still_improving = 1;
}

void sbi_describe_record(sbi_archive_t *a, const char *section, sbi_record_t *record) {
    sbdm_training_report_t *r = &record->report;
    sbi_archive_enter(a, section, "training");
    r->size = sizeof *r;
    r->stop = (sbdm_stop_t)sbi_archive_integer(a, "stop", r->stop, 0, SBDM_STOP_CANCELLED);
    r->steps = sbi_archive_integer(a, "steps", r->steps, 0, INT64_MAX);
    r->best_step = sbi_archive_integer(a, "best_step", r->best_step, 0, INT64_MAX);
    r->training_rows = sbi_archive_integer(a, "training_rows", r->training_rows, 0, INT64_MAX);
    r->validation_rows =
        sbi_archive_integer(a, "validation_rows", r->validation_rows, 0, INT64_MAX);
    r->first_loss = sbi_archive_real(a, "first_loss", SBI_F64, r->first_loss);
    r->best_loss = sbi_archive_real(a, "best_loss", SBI_F64, r->best_loss);
    r->seconds = sbi_archive_real(a, "seconds", SBI_F64, r->seconds);
    r->checkpoints = sbi_archive_integer(a, "checkpoints", r->checkpoints, 1, SBI_MAX_CHECKPOINTS);
    sbi_archive_field(a, "curve", SBI_F64, r->checkpoints, 3, record->curve);
}
