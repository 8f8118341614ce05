/* sbdm_model_t: a score-based diffusion model of a table of vectors.
 *
 * Data is noised to X_t = a X_0 + s Z, with a = e^{−t}, s = √(1 − a²) and noise level ς = s/a. An
 * approximator learns the score, and sampling runs the process backward from pure noise. */
#ifndef SBDM_MODEL_H
#define SBDM_MODEL_H

#include <sbdm/network.h>
#include <sbdm/sampler.h>
#include <sbdm/training.h>

SBDM_BEGIN_DECLS

typedef struct sbdm_model sbdm_model_t;

/* What the approximator returns at X_t = y, with D = E[X_0 | X_t = y]. Training takes the plain
 * squared loss in this form. */
typedef enum sbdm_form {
    SBDM_FORM_DEFAULT = 0,       /* velocity to be trained; the relative score if pretrained */
    SBDM_FORM_VELOCITY = 1,      /* (D − a y)/s, which is 0 for standard normal data */
    SBDM_FORM_DENOISED = 2,      /* D */
    SBDM_FORM_NOISE = 3,         /* (y − a D)/s */
    SBDM_FORM_SCORE = 4,         /* ∇log p_t */
    SBDM_FORM_RELATIVE_SCORE = 5 /* 2∇log p_t + 2y */
} sbdm_form_t;

/* How a fit maps the data's units to the model's. Samples always come back in the data's. */
typedef enum sbdm_scaling {
    SBDM_SCALING_DEFAULT = 0, /* whiten up to 2048 columns, and map by column beyond that */
    /* Maps by column, takes out a strong linear trend in the condition, and decorrelates. */
    SBDM_SCALING_WHITEN = 1,
    SBDM_SCALING_COLUMNS = 2, /* finds rules and kinds, and gives each number a normal law */
    SBDM_SCALING_NONE = 3     /* finds nothing; declared bounds and whole numbers clamp and round */
} sbdm_scaling_t;

typedef enum sbdm_time_draw {
    SBDM_TIME_DRAW_ADAPTIVE = 0, /* favours the noise levels at which the data has structure */
    SBDM_TIME_DRAW_UNIFORM = 1   /* uniform in t between last_time and the horizon */
} sbdm_time_draw_t;

/* The values that a column can hold: a short form of sbdm_column_t. */
typedef struct sbdm_domain {
    double lower; /* may be −∞ */
    double upper; /* may be +∞ */
    int32_t integer;
    int32_t reserved;
} sbdm_domain_t;

/* The model copies what these point to. */
typedef struct sbdm_model_options {
    size_t size;
    const sbdm_network_options_t *network; /* for the built-in network */
    /* In place of the built-in network; it needs `train_step`. It sees the model's units, and
     * ln(ς)/4 as its time. Without SBDM_ABILITY_ANY_SHAPE it learns only the numbers, and columns
     * have no states but declared categories and gaps, which follow the numbers in its inputs,
     * one-hot. The model borrows its `user`. */
    const sbdm_approximator_t *approximator;
    sbdm_form_t form;       /* what the approximator returns */
    sbdm_scaling_t scaling; /* how the data is mapped to the model's units */
    double horizon;   /* where sampling starts; 0 is ς = 20, or t = 10 in the data's own units */
    double last_time; /* the least positive time; 0 is ς = 0.01, or less for sharper data */
    sbdm_time_draw_t time_draw; /* how training draws its noise levels */
    int32_t reserved;
    const double *training_times; /* if given, train at these positive times only, equally often */
    int64_t training_time_count;
    const sbdm_domain_t *domains; /* one for each column, or NULL; data outside them is refused */
    int64_t domain_count;
    const sbdm_column_t *columns; /* in place of `domains`, for any of the data's columns */
    int64_t column_count;
    /* The same for the condition. Its declared bounds are also how far it may go in sampling. */
    const sbdm_column_t *condition_columns;
    int64_t condition_column_count;
    /* A category or an exact value that fewer people have is kept out of samples and files. 0 is 5,
     * and 1 keeps all. Each row is a person, unless groups are given or found. */
    int64_t least_people;
    const sbdm_rule_t *rules; /* to keep whatever their score, or to forbid; a file omits these */
    int64_t rule_count;
} sbdm_model_options_t;

SBDM_API void sbdm_model_options_init(sbdm_model_options_t *options, size_t size);

/* An empty model, to be fitted. The caller owns *model, which is NULL after a failure. */
SBDM_API sbdm_status_t sbdm_model_create(sbdm_context_t *context,
                                         const sbdm_model_options_t *options, sbdm_model_t **model);

/* A model that is ready to sample, around an approximator that already knows the score. That sees
 * the user's own units, and the noising time t. The model borrows its `user`. Of the options, only
 * form, horizon, last_time and the declarations apply. Unless those give them, sampling and
 * densities find the range of times from the score. The caller owns *model. Fails with the status
 * of the approximator's `create`. */
SBDM_API sbdm_status_t sbdm_model_create_pretrained(sbdm_context_t *context,
                                                    const sbdm_approximator_t *approximator,
                                                    int64_t columns, int64_t condition_columns,
                                                    const sbdm_model_options_t *options,
                                                    sbdm_model_t **model);

/* The options that the model was made with, with defaults resolved and any domains as `columns`.
 * What they point to lasts as long as the model. */
SBDM_API sbdm_status_t sbdm_model_get_options(sbdm_context_t *context, const sbdm_model_t *model,
                                              sbdm_model_options_t *options);

/* Accepts NULL. */
SBDM_API void sbdm_model_destroy(sbdm_model_t *model);

/* Learns the law of the rows of `data`, given the matching rows of `condition` unless that is
 * NULL. It replaces any earlier fit.
 * Fails with SBDM_NOT_FINITE if training diverges, SBDM_UNSUPPORTED for a pretrained model, or the
 * approximator's status. After SBDM_CANCELLED the model holds the best checkpoint so far, or is as
 * it was if training had not begun. */
SBDM_API sbdm_status_t sbdm_model_fit(sbdm_context_t *context, sbdm_model_t *model,
                                      const sbdm_input_t *data, const sbdm_input_t *condition,
                                      const sbdm_training_options_t *options);

/* The same, for a model that can also impute. It maps by column, and does not whiten. `missing`
 * is NULL, or has a byte for each cell of `data`, row by row with no stride. A cell whose byte is
 * not 0 is never read as a number. */
SBDM_API sbdm_status_t sbdm_model_fit_imputer(sbdm_context_t *context, sbdm_model_t *model,
                                              const sbdm_input_t *data, const uint8_t *missing,
                                              const sbdm_input_t *condition,
                                              const sbdm_training_options_t *options);

/* Trains a fitted or loaded model further, from its weights and in its units. It refuses data that
 * those cannot represent, and names the column. `missing` is for an imputer, and may be NULL. It
 * fails as a fit does, and with SBDM_UNSUPPORTED if a user's approximator has `create` but no
 * `save`. */
SBDM_API sbdm_status_t sbdm_model_resume(sbdm_context_t *context, sbdm_model_t *model,
                                         const sbdm_input_t *data, const uint8_t *missing,
                                         const sbdm_input_t *condition,
                                         const sbdm_training_options_t *options);

/* If these name no steps, scheme, grid, times, path or start, a fitted model draws with
 * a sampler of its own: the fewest steps that follow its probability flow closely. */
typedef struct sbdm_sample_options {
    size_t size;
    uint64_t seed;        /* default SBDM_SEED_NEXT */
    int64_t first_sample; /* the index of the first row, in a job that is split */
    int64_t steps;        /* one evaluation each; 0 is 64, or as many as `times` has */
    sbdm_scheme_t scheme; /* default SBDM_SCHEME_DEFAULT */
    sbdm_grid_t grid;     /* where the steps fall */
    const double *times;  /* decreasing noising times, in place of `grid` */
    sbdm_keep_t keep;     /* a path has steps + 1 rows, each mapped to the data's units */
    int32_t reserved;
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
    int64_t time_count;     /* of `times`; 0 is steps + 1 */
    /* In place of noise: a row for each sample, as a path has it at the first time. A sample keeps
     * its row's categories and other states. */
    const sbdm_input_t *start;
    /* For imputation: above 1, each cell is the median of so many draws, or a category's most
     * common. That is the best single value, and has less spread than the data. */
    int64_t best_of;
} sbdm_sample_options_t;

SBDM_API void sbdm_sample_options_init(sbdm_sample_options_t *options, size_t size);

/* Fills `samples` with draws. A conditional model needs `condition`, and otherwise it is NULL. The
 * samples are a multiple of its rows: all the draws for one, and then those for the next. The same
 * seed and index give the same sample. A condition is refused if it has an unseen category, or lies
 * far outside the training range. Fails with SBDM_NOT_READY, SBDM_NOT_FINITE, SBDM_CANCELLED, or
 * the approximator's status. */
SBDM_API sbdm_status_t sbdm_model_sample(sbdm_context_t *context, const sbdm_model_t *model,
                                         const sbdm_input_t *condition,
                                         const sbdm_sample_options_t *options,
                                         const sbdm_output_t *samples);

/* Draws the cells of `rows` that `missing` marks, given the others, which come back untouched.
 * `filled` has a multiple of the rows: all the draws for one, and then those for the next. A
 * condition has one row for each of `rows`, or one for all. It cannot keep paths. A known cell far
 * outside the training range is refused, as a condition is. Fails as sampling does, and with
 * SBDM_UNSUPPORTED unless the model was fitted as an imputer. */
SBDM_API sbdm_status_t sbdm_model_impute(sbdm_context_t *context, const sbdm_model_t *model,
                                         const sbdm_input_t *rows, const uint8_t *missing,
                                         const sbdm_input_t *condition,
                                         const sbdm_sample_options_t *options,
                                         const sbdm_output_t *filled);

/* The widths of the data and of the condition. Both are 0 before a fit, and for NULL. */
SBDM_API int64_t sbdm_model_columns(const sbdm_model_t *model);
SBDM_API int64_t sbdm_model_condition_columns(const sbdm_model_t *model);

/* The steps of sampling with default options; 0 likewise. */
SBDM_API int64_t sbdm_model_default_steps(const sbdm_model_t *model);

/* How good the last fit is, judged on its held-out rows.
 * Fails with SBDM_NOT_READY if there was no fit. */
SBDM_API sbdm_status_t sbdm_model_quality(sbdm_context_t *context, const sbdm_model_t *model,
                                          sbdm_quality_t *quality);

/* What it made of one column of the data. Fails likewise. */
SBDM_API sbdm_status_t sbdm_model_column_report(sbdm_context_t *context, const sbdm_model_t *model,
                                                int64_t column, sbdm_column_report_t *report);

/* How many rules the fit keeps. It is 0 before a fit, and for NULL. */
SBDM_API int64_t sbdm_model_rule_count(const sbdm_model_t *model);

/* One of them. Its terms last as long as the fit. Fails with SBDM_NOT_READY if there was no fit. */
SBDM_API sbdm_status_t sbdm_model_rule(sbdm_context_t *context, const sbdm_model_t *model,
                                       int64_t index, sbdm_rule_t *rule);

/* The same in words, such as "gross = net + tax", with the columns' names if it has headings. As
 * snprintf does, it writes what fits, and gives the length of the whole. */
SBDM_API sbdm_status_t sbdm_model_rule_text(sbdm_context_t *context, const sbdm_model_t *model,
                                            int64_t index, char *text, size_t capacity,
                                            size_t *length);

/* Gives a fitted model a copy of a heading for each column of the data, and then of the condition.
 * All have the same `size`. The label of a code that the fit pooled or never saw is left empty. It
 * changes the model, so no other thread may be using that. */
SBDM_API sbdm_status_t sbdm_model_set_headings(sbdm_context_t *context, sbdm_model_t *model,
                                               const sbdm_heading_t *headings, int64_t count);

/* One of those, or all NULL if it has none. What it points to lasts as long as the fit. */
SBDM_API sbdm_status_t sbdm_model_heading(sbdm_context_t *context, const sbdm_model_t *model,
                                          int64_t column, sbdm_heading_t *heading);

/* The record of its training: of the numbers, or of the states in a table that has no numbers.
 * Fails likewise. */
SBDM_API sbdm_status_t sbdm_model_training_report(sbdm_context_t *context,
                                                  const sbdm_model_t *model,
                                                  sbdm_training_report_t *report);

/* Fills checkpoints × 3 values: the step, the mean training loss since the checkpoint before, and
 * the validation loss. The first row is step 0, and has the validation loss twice.
 * Fails with SBDM_NOT_READY if there was no fit. */
SBDM_API sbdm_status_t sbdm_model_loss_curve(sbdm_context_t *context, const sbdm_model_t *model,
                                             const sbdm_output_t *curve);

SBDM_END_DECLS

#endif
