/* dfm_plan_t: a stochastic map from a source population at time 0 to a target at time 1,
 *
 *     dX = b_t(X) dt + σ dB.
 *
 * A coupling pairs the two, Brownian bridges join each pair, and the drift b is the Markovian
 * projection of those paths. With the entropic coupling that is the Schrödinger bridge. It is
 * defined in the data's own geometry, so give the columns comparable units.
 *
 * A course has populations at any number of times, and such a segment between each and the next. */
#ifndef SBDM_PLAN_H
#define SBDM_PLAN_H

#include <sbdm/network.h>
#include <sbdm/process.h>
#include <sbdm/sinkhorn.h>
#include <sbdm/training.h>

SBDM_BEGIN_DECLS

typedef struct dfm_plan dfm_plan_t;

typedef enum dfm_method {
    DFM_METHOD_MATCHING = 0, /* the Gaussian bridge, plus a learned correction */
    /* These two need no training, have both directions, and ignore `coupling`. */
    DFM_METHOD_GAUSSIAN = 1,  /* the closed form between Gaussians with the data's moments */
    DFM_METHOD_POTENTIALS = 2 /* from Sinkhorn's potentials; paths end on or beside given points */
} dfm_method_t;

typedef enum dfm_coupling {
    /* At ε = 2σ² times the segment's duration, or more where that would leave a point few partners.
     * The drift is that of σ either way. */
    DFM_COUPLING_ENTROPIC = 0,
    DFM_COUPLING_INDEPENDENT = 1,
    DFM_COUPLING_PAIRED = 2 /* the i-th row at one time goes with the i-th at the next */
} dfm_coupling_t;

typedef enum dfm_direction {
    DFM_FORWARD = 0,
    DFM_BACKWARD = 1
} dfm_direction_t;

/* The plan copies what these point to. */
typedef struct dfm_plan_options {
    size_t size;
    /* σ in the data's units, over the root of its time. With NULL, see dfm_sigma_origin_t. */
    const double *sigma;
    const sbdm_network_options_t *network; /* for the built-in network */
    /* In place of the built-in network. It needs `train_step`, and `create` for both directions or
     * for rounds. Its times, inputs and targets are of order 1. The plan borrows its `user`. */
    const sbdm_approximator_t *approximator;
    /* For the entropic solve: its tolerance (0 is 0.003), iterations, memory and method. */
    const sinkhorn_options_t *sinkhorn;
    dfm_method_t method;     /* where the drift comes from */
    dfm_coupling_t coupling; /* how matching pairs the populations */
    /* An approximator with SBDM_ABILITY_ANY_SHAPE, as the built-in network is, learns both drifts
     * at once. Non-zero has any other learn the backward one too, in a second instance. */
    int32_t both_directions;
    /* Non-zero puts the points in the plan's file, so that it can be refined after loading. */
    int32_t save_points;
    /* Non-zero lets mass grow and die on the way, so that moved points have weights. It needs
     * matching, and the entropic coupling. */
    int32_t growth;
    /* Non-zero conditions the drift on the point at the first time, so that a point goes where its
     * own partner did. It needs matching, and paired data without other conditions. */
    int32_t keep_pairs;
    /* The penalty ρ on growth, as a share of the two populations' variances, summed over the
     * columns. With 0, it is the one that best predicts each inner time from its neighbours, or
     * else 0.3. */
    double growth_penalty;
} dfm_plan_options_t;

SBDM_API void dfm_plan_options_init(dfm_plan_options_t *options, size_t size);

/* An empty plan, to be fitted. The caller owns *plan, which is NULL after a failure. */
SBDM_API sbdm_status_t dfm_plan_create(sbdm_context_t *context, const dfm_plan_options_t *options,
                                       dfm_plan_t **plan);

/* Accepts NULL. */
SBDM_API void dfm_plan_destroy(dfm_plan_t *plan);

/* Fills `options`, whose `size` the caller has set, with those that the plan was created or saved
 * with. What they point to is the plan's, and lasts as long as it does. */
SBDM_API sbdm_status_t dfm_plan_get_options(sbdm_context_t *context, const dfm_plan_t *plan,
                                            dfm_plan_options_t *options);

/* Fits the plan, in place of any earlier fit, and keeps a copy of the points in memory. Weights are
 * vectors at any scale, or NULL; pairs take theirs from `source_weights`. A budget in seconds
 * covers the whole fit, and one in steps each training. If training is cancelled, the plan holds
 * the best checkpoint so far, and the Gaussian bridge for any segment after it. Fails with
 * SBDM_NOT_CONVERGED if the entropic solve does, which leaves the plan as it was, SBDM_NOT_FINITE,
 * SBDM_CANCELLED, or the approximator's status. */
SBDM_API sbdm_status_t dfm_plan_fit(sbdm_context_t *context, dfm_plan_t *plan,
                                    const sbdm_input_t *source, const sbdm_input_t *target,
                                    const sbdm_input_t *source_weights,
                                    const sbdm_input_t *target_weights,
                                    const sbdm_training_options_t *options);

/* Points that were seen at several times. */
typedef struct dfm_course {
    size_t size;
    const sbdm_input_t *points;
    const sbdm_input_t *times; /* one for each point, with 2 to 64 distinct values */
    /* The rest may be NULL. Labels and conditions need matching. */
    /* A number for each point, such as its treatment's. Points are coupled only within a label. One
     * that is first seen late shares its parent's past, and one may end early. There are at most
     * 1,024. */
    const sbdm_input_t *labels;
    /* A row of quantities for each point, such as a dose. It is coupled with the earlier points
     * whose rows are most alike. Later calls refuse values far outside these. */
    const sbdm_input_t *conditions;
    /* With growth, the whole population's size at each distinct time, in rising order of time. With
     * NULL they follow the growth rates, or are equal: a sample's count says nothing of them. */
    const sbdm_input_t *totals;
    /* With growth, a guess for each point at the rate of its log-mass in time. The penalty is then
     * on growth beyond these. */
    const sbdm_input_t *growth_rates;
    /* Rows of two labels: one that is first seen late, and its parent. By default the parent is the
     * label at the first time, if that has only one. */
    const sbdm_input_t *parents;
} dfm_course_t;

/* As dfm_plan_fit. The options' `rows` may give weights, groups and held-out rows. With growth,
 * both also give SBDM_NOT_CONVERGED if a handful of points end with all the mass. The plan then
 * holds that fit. */
SBDM_API sbdm_status_t dfm_plan_fit_course(sbdm_context_t *context, dfm_plan_t *plan,
                                           const dfm_course_t *course,
                                           const sbdm_training_options_t *options);

/* Fills two arrays of contiguous float64 rows with pairs number `first` and on. It runs on the
 * calling thread. Any status but SBDM_OK ends the fit with that status. */
typedef sbdm_status_t (*dfm_draw_fn)(void *user, int64_t first, const sbdm_output_t *source,
                                     const sbdm_output_t *target);

/* As dfm_plan_fit, with the coupling that `draw` samples. The first pairs stand for the two
 * populations, and training takes fresh ones throughout. */
SBDM_API sbdm_status_t dfm_plan_fit_drawn(sbdm_context_t *context, dfm_plan_t *plan,
                                          int64_t columns, dfm_draw_fn draw, void *user,
                                          const sbdm_training_options_t *options);

typedef enum dfm_sigma_origin {
    /* Two snapshots say nothing of σ. The longest segment's noise then has a tenth of the mean
     * variance of a column. */
    DFM_SIGMA_ASSUMED = 0,
    DFM_SIGMA_GIVEN = 1,
    /* From three snapshots or more, for the entropic coupling: the σ with which one drift, the same
     * at all times, best explains their changes of shape. Weak evidence leaves it near the above.
     */
    DFM_SIGMA_ESTIMATED = 2
} dfm_sigma_origin_t;

/* From `coupling_error` to `gaussian_distance`, and in the training's report and loss curve, the
 * figures are those of the worst segment. Distances are energy distances, between the held-out
 * points at its start, moved to its end, and those held out there. They are NaN if fewer than two
 * were. */
typedef struct dfm_report {
    size_t size;
    int64_t columns;
    int64_t rounds;
    int32_t has_backward;
    dfm_sigma_origin_t sigma_origin;
    double sigma;
    double coupling_error; /* the entropic plan's marginal error, and otherwise 0 */
    /* How many partners a source point has in effect: the geometric mean of 1/Σp². */
    double partners;
    double target_distance;
    double gaussian_distance; /* the same for the Gaussian bridge */
    int64_t times;            /* of the populations, so one more than the segments */
    int64_t worst_segment;    /* by its quality's worst distance, beyond that of real rows */
    int64_t labels;           /* distinct ones */
    int64_t condition_columns;
    int64_t wild_rows;     /* with a lone cell so far out that it was moved in */
    double growth_penalty; /* 0 without growth */
    /* (Σw)²/(n Σw²) of the weights that n points get from the first time to the last. It is 1
     * without growth, and NaN for growth in files before format version 3. */
    double effective_share;
} dfm_report_t;

/* These and the calls below fail with SBDM_NOT_READY before a fit. */
SBDM_API sbdm_status_t dfm_plan_report(sbdm_context_t *context, const dfm_plan_t *plan,
                                       dfm_report_t *report);
SBDM_API sbdm_status_t dfm_plan_times(sbdm_context_t *context, const dfm_plan_t *plan,
                                      const sbdm_output_t *times);

/* The model's report on quality, for those moved and held-out points of one segment. It compares
 * them within labels and conditions, which a clue gives as columns past the points' own. */
SBDM_API sbdm_status_t dfm_plan_quality(sbdm_context_t *context, const dfm_plan_t *plan,
                                        int64_t segment, sbdm_quality_t *quality);

/* As for a model. They fail with SBDM_UNSUPPORTED if no drift was learned in that direction. */
SBDM_API sbdm_status_t dfm_plan_training_report(sbdm_context_t *context, const dfm_plan_t *plan,
                                                dfm_direction_t direction,
                                                sbdm_training_report_t *report);
SBDM_API sbdm_status_t dfm_plan_loss_curve(sbdm_context_t *context, const dfm_plan_t *plan,
                                           dfm_direction_t direction, const sbdm_output_t *curve);

typedef enum dfm_round {
    DFM_ROUND_ALTERNATING = 0, /* backward and then forward, each from real data; gives both */
    /* Errors pile up at the target, and your own approximator's backward drift is dropped. */
    DFM_ROUND_FORWARD_ONLY = 1
} dfm_round_t;

/* Each figure is the largest over the segments. */
typedef struct dfm_round_report {
    size_t size;
    /* The root mean square move of the same paths' end points, over the target's spread. */
    double coupling_change;
    double marginal_change; /* the energy distance between the end points before and after */
    double target_distance; /* as in dfm_report_t */
    double source_distance; /* its backward twin; NaN without a backward drift */
} dfm_round_report_t;

/* One round of diffusion Schrödinger bridge matching: takes the plan's own end points as the
 * coupling, and learns the drift again. Rounds approach the Schrödinger bridge from any coupling.
 * It holds out the points that the fit did. `report` may be NULL. After any failure, SBDM_CANCELLED
 * too, the plan is as it was. Fails as a fit does, and with SBDM_UNSUPPORTED for a method without
 * training, with growth, or if the plan was loaded without its points. */
SBDM_API sbdm_status_t dfm_plan_refine(sbdm_context_t *context, dfm_plan_t *plan, dfm_round_t round,
                                       const sbdm_training_options_t *options,
                                       dfm_round_report_t *report);

typedef struct dfm_transport_options {
    size_t size;
    uint64_t seed; /* default SBDM_SEED_NEXT; legs from different times get independent noise */
    int64_t first_sample; /* the index of the first draw, in a job that is split */
    int64_t draws;        /* for each point; default 1 */
    int64_t steps;        /* over a whole segment; the default, 0, is its own schedule */
    /* Increasing to go forward, or decreasing to go backward, within the plan's times. NULL is its
     * first and its last. A time or a label may differ from the plan's by float32's rounding. */
    const double *times;
    int64_t time_count;
    sbdm_keep_t keep;      /* a path has a row for each of those times */
    int32_t deterministic; /* non-zero follows the flow with the same marginals, and no noise */
    /* If given, gets ∫|b|² dt for each draw. Its mean over 2σ² is the KL from Brownian motion. */
    const sbdm_output_t *energy;
    int64_t explicit_zeros; /* set by _init; without it, every 0 above is the default */
    /* One for each point, if the plan was fitted with them. With `keep_pairs` the conditions are
     * the points at the first time, and may be NULL for a transport from there. */
    const sbdm_input_t *labels;
    const sbdm_input_t *conditions;
    /* If given, each gets a value for every row of the result: the mass that a point of mass 1 has
     * grown to, and the rate of its logarithm in time. Without growth they are 1 and 0. */
    const sbdm_output_t *weights;
    const sbdm_output_t *growth_rates;
} dfm_transport_options_t;

SBDM_API void dfm_transport_options_init(dfm_transport_options_t *options, size_t size);

/* Moves `points` from the first time to the last. Rows of `result` go by point, draw and time.
 * Going backward, and the flow, fail with SBDM_UNSUPPORTED if the plan has no backward drift.
 * Also fails with SBDM_NOT_FINITE, SBDM_CANCELLED, or the approximator's status. */
SBDM_API sbdm_status_t dfm_plan_transport(sbdm_context_t *context, const dfm_plan_t *plan,
                                          const sbdm_input_t *points,
                                          const dfm_transport_options_t *options,
                                          const sbdm_output_t *result);

/* Where points end, among states that are known for some points at the end of their way. States and
 * types are whole numbers from 0. Each output has a column for each state, and may be NULL. */
typedef struct dfm_fates {
    size_t size;
    const sbdm_input_t *ends;   /* a path takes the state of the nearest */
    const sbdm_input_t *states; /* one for each end */
    const sbdm_input_t *types;  /* one for each moved point; needed only for `transitions` */
    int64_t draws;              /* for each point; 0 is 100 */
    /* By point, the share of its mass that ends in each state. */
    const sbdm_output_t *probabilities;
    /* The same by type. A type with no point has zeros. */
    const sbdm_output_t *transitions;
    /* By point, the share of each state's mass that comes from it. A state that no path reaches has
     * zeros. */
    const sbdm_output_t *ancestors;
} dfm_fates_t;

/* Draws paths as dfm_plan_transport does, and fails as it does. The options keep their default
 * `draws` and `keep`, and have no outputs. Memory does not grow with the draws. */
SBDM_API sbdm_status_t dfm_plan_fates(sbdm_context_t *context, const dfm_plan_t *plan,
                                      const sbdm_input_t *points,
                                      const dfm_transport_options_t *options,
                                      const dfm_fates_t *fates);

/* The drift at each point, at a time short of that direction's end. The backward drift acts as time
 * falls. Fails as a transport does. */
SBDM_API sbdm_status_t dfm_plan_drift(sbdm_context_t *context, const dfm_plan_t *plan,
                                      dfm_direction_t direction, double time,
                                      const sbdm_input_t *points, const sbdm_output_t *drift);

/* The same for a plan with labels, conditions or growth. Those arguments are as in a transport, and
 * may be NULL. */
SBDM_API sbdm_status_t dfm_plan_field(sbdm_context_t *context, const dfm_plan_t *plan,
                                      dfm_direction_t direction, double time,
                                      const sbdm_input_t *points, const sbdm_input_t *labels,
                                      const sbdm_input_t *conditions, const sbdm_output_t *drift,
                                      const sbdm_output_t *growth_rates);

SBDM_END_DECLS

#endif
