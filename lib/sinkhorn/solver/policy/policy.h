/* All that a solve decides, as a pure function of what its passes have shown.
 *
 * A solve starts quick: in float32, with few groups, and with a loose tolerance at each ε on the
 * way down (ε-scaling; Schmitzer 2019). Then
 *
 *     if                                            it
 *     an extrapolation lowered the dual objective   rolls back
 *     a stage's tolerance is met                    divides ε, or at the last ε finishes
 *     the error nears float32's rounding            turns to double
 *     rows have few partners and progress is slow   adds sparse Newton steps
 *     progress stalls                               adds those, and then makes the groups finer
 *     mass is stranded across a gap                 goes down through ε again, solving each in full
 *     a full sweep is dear                          goes on over a surrogate, while that is sound
 *     rounding leaves no hope                       gives up */
#ifndef SBI_SINKHORN_SOLVER_POLICY_POLICY_H
#define SBI_SINKHORN_SOLVER_POLICY_POLICY_H

#include "sinkhorn/solver/policy/settings.h"

/* What one pass showed of the potential. */
typedef struct {
    double error;
    double dual;        /* the objective over ε, less a constant */
    double dual_noise;  /* a change in it smaller than this means nothing */
    double rounding[2]; /* the marginal error that it can hide, in float32 and in double */
    double measured;    /* the error that a probe found the pass to add */
    double lost;        /* the part of the error by which the half-steps disagree on the mass */
    double tolerance;   /* that the cost needs, as far as rounding allows */
    double sharpness;   /* the share of a row that goes to its best partner, on average */
    double work;        /* in pairs */
    bool with_cost;
    bool extrapolated; /* the last step was not sure to raise the dual objective */
    bool confined;     /* it met the edge of its trust region */
} sbi_statistics_t;

typedef enum {
    SBI_FULL,
    SBI_RECORDING, /* in full, and it records the surrogate */
    SBI_SURROGATE
} sbi_kernel_use_t;

/* How the next step and pass are made. */
typedef struct {
    double epsilon;
    sbdm_type_t type;
    int64_t groups;    /* of a sweep; 0 for a pass by half-steps */
    double negligible; /* the share of the mass that a sweep may truncate */
    double accuracy;   /* of a pass by half-steps */
    double tolerance;  /* that the step need not go far beyond */
    bool with_cost;    /* so that it can be the last */
    bool sparse;
    sbi_kernel_use_t kernel;
} sbi_action_t;

typedef enum {
    SBI_RUNNING,
    SBI_CONVERGED,
    SBI_STOPPED
} sbi_iteration_status_t;

typedef struct {
    /* The decision. */
    sbi_iteration_status_t status;
    bool roll_back; /* in place of a step */
    sbi_action_t next;

    int64_t passes;
    int64_t iterations; /* those that were not on the surrogate */
    double tolerance;
    double allowance;      /* what the error of `kept` may hide */
    sbi_statistics_t kept; /* of the last potential that was not rolled back */
    bool restarted;        /* each stage is solved in full */
    double fineness;       /* the accuracy's share of the tolerance */
    /* Of the last full sweep: */
    double full_epsilon, full_error;
    int64_t full_at;
    bool surrogate_failed;
    /* At this ε: */
    double least_error;
    int64_t least_at;
    double window_error; /* the least, as of the start of the window */
    int64_t window_start;
    int64_t stalled_iterations;
    int confined_run;
} sbi_history_t;

/* The most groups that it will ask for, and the memory that their Newton steps take. */
int64_t sbi_most_groups(const sbi_settings_t *settings);
double sbi_group_bytes(int64_t groups, int64_t columns);

sbi_history_t sbi_policy_begin(const sbi_settings_t *settings, double epsilon);
sbi_history_t sbi_policy_next(const sbi_settings_t *s, sbi_history_t h, const sbi_statistics_t *r);

/* For a solve that is cut short: one more pass, which measures the potential at the problem's ε.
 * The status on it is final. */
sbi_history_t sbi_policy_settle(const sbi_settings_t *settings, sbi_history_t history);

/* From 0 to 1. */
double sbi_policy_fraction(const sbi_settings_t *settings, const sbi_history_t *history);

#endif
