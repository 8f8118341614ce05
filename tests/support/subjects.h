/* One small fit of every kind that a file can hold, behind one interface. */
#ifndef TESTS_SUBJECTS_H
#define TESTS_SUBJECTS_H

#include "support.h"

enum {
    RAW_TABLE,      /* with a large category, its family, gaps, a point mass and an order */
    WHITENED_MODEL, /* conditional, with a trend, a warp, a total and a constant */
    IMPUTER,        /* with domains */
    MATCHING_PLAN,  /* saved with its points */
    POTENTIALS_PLAN,
    COURSE_PLAN, /* of three times, with labels, a condition and growth */
    POSTERIOR,   /* of two rounds, with failed simulations */
    SUBJECTS,
    SUBJECT_VALUES = 4 * 4, /* that subject_use writes */
};

typedef struct {
    sbdm_model_t *model;
    dfm_plan_t *plan;
    sbdm_posterior_t *posterior;
} subject_t;

extern const char *const SUBJECT_NAMES[SUBJECTS];

/* None of these asserts, so they can run where calls are made to fail. */
sbdm_status_t subject_create(sbdm_context_t *context, int kind, subject_t *subject);
sbdm_status_t subject_fit(sbdm_context_t *context, int kind, subject_t subject);
sbdm_status_t subject_use(sbdm_context_t *context, int kind, subject_t subject,
                          double values[SUBJECT_VALUES]);
sbdm_status_t subject_train_further(sbdm_context_t *context, int kind, subject_t subject);
sbdm_status_t subject_serialize(sbdm_context_t *context, subject_t subject, void *buffer,
                                size_t capacity, size_t *bytes);
sbdm_status_t subject_deserialize(sbdm_context_t *context, int kind, const void *buffer,
                                  size_t bytes, subject_t *subject);
sbdm_status_t subject_save(sbdm_context_t *context, subject_t subject, const char *path);
sbdm_status_t subject_load(sbdm_context_t *context, int kind, const char *path, subject_t *subject);
void subject_destroy(subject_t subject);

/* Created and fitted, or the test fails. */
subject_t fitted_subject(sbdm_context_t *context, int kind);

#endif
