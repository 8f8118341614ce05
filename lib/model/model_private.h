/* sbdm_model_t from inside. It factors a row's law as p(states) · p(numbers | states). A table
 * splits the row so, a discrete diffusion reveals its states, and a continuous one draws its
 * numbers. */
#ifndef SBI_MODEL_MODEL_PRIVATE_H
#define SBI_MODEL_MODEL_PRIVATE_H

#include "discrete/discrete.h"
#include "model/imputer/imputer.h"
#include "score/diffusion.h"
#include "table/table.h"
#include "train/record.h"

/* All that a fit makes. It replaces the one before only when it is whole. */
typedef struct {
    sbi_arena_t memory;
    sbi_arena_t tables; /* their memory, which passes to a fit that resumes this one */
    sbi_table_t data;
    sbi_table_t condition;          /* has no columns in an unconditional model */
    sbi_imputer_t *imputer;         /* with the tables, or NULL */
    const sbdm_heading_t *headings; /* likewise */
    sbi_discrete_t discrete;
    sbi_diffusion_t diffusion;
    bool shares_class; /* the states have a user's approximator too */
    int64_t resumptions;
    sbi_record_t record;
    sbdm_quality_t quality;
    double *distances; /* by column, if the quality has rows */
} sbi_fit_t;

struct sbdm_model {
    sbi_arena_t memory;
    sbdm_model_options_t options; /* pointing into this struct; a 0 leaves its time to the data */
    sbi_span_t span;              /* with the defaults for those */
    sbdm_network_options_t network;
    sbdm_approximator_t approximator;
    sbi_declarations_t declared;
    sbi_declarations_t declared_condition;
    int64_t domain_count; /* if those were given as domains, which say how wide the data is */
    bool pretrained;
    sbi_fit_t *fit; /* NULL before the first */
};

static inline bool sbi_fit_is_concurrent(const sbi_fit_t *fit) {
    return (fit->data.dimension == 0 || fit->diffusion.instance.slots.concurrent) &&
           (fit->data.states.count == 0 || fit->discrete.instance.slots.concurrent);
}

/* Files before version 3 do not say whether the horizon and the last time were the user's. */
void sbi_reopen_default_times(sbdm_model_t *model);

/* Refuses widths that do not suit what is declared. */
sbdm_status_t sbi_check_widths(sbdm_context_t *context, const sbdm_model_t *model, int64_t columns,
                               int64_t condition_columns);

/* An empty fit, or NULL with the message set. */
sbi_fit_t *sbi_fit_create(sbdm_context_t *context);

/* Once it has its tables and any imputer: gives both diffusions their widths, and the model's
 * options. */
void sbi_fit_lay_out(const sbdm_model_t *model, sbi_fit_t *fit);

/* Accepts NULL. */
void sbi_fit_destroy(sbi_fit_t *fit);

/* Refuses a NULL model, and fails with SBDM_NOT_READY if it has no fit. */
sbdm_status_t sbi_require_fitted(sbdm_context_t *context, const sbdm_model_t *model);

/* Each checks that `condition` suits the model, and has one row or `rows`. The second also refuses
 * values that training says nothing of. */
sbdm_status_t sbi_check_condition_shape(sbdm_context_t *context, const sbdm_model_t *model,
                                        const sbdm_input_t *condition, int64_t rows);
sbdm_status_t sbi_check_condition(sbdm_context_t *context, const sbdm_model_t *model,
                                  const sbdm_input_t *condition, int64_t rows);

/* Checks rows like the data's, which may have its gaps. */
sbdm_status_t sbi_check_rows(sbdm_context_t *context, const sbdm_model_t *model, const char *name,
                             const sbdm_input_t *rows);

#endif
