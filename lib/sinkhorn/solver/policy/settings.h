/* What a solve decides before its first pass: its precision, its kind of pass, and its start. */
#ifndef SBI_SINKHORN_SOLVER_POLICY_SETTINGS_H
#define SBI_SINKHORN_SOLVER_POLICY_SETTINGS_H

#include "sinkhorn/geometry/problem.h"

static const double SBI_STAGE_RATIO = 4;        /* of one stage's ε to the next one's */
static const double SBI_STAGE_TOLERANCE = 0.04; /* on the way down */
static const double SBI_DEFAULT_TOLERANCE = 1e-5;
/* Merging leaves about this much error, so a coarse problem goes no further unless it is to correct
 * the fine one's steps. */
static const double SBI_COARSE_TOLERANCE = 1e-3;
/* An iteration comes no nearer than so many times the rounding, or than the least tolerance. */
static const double SBI_REACHABLE_ROUNDINGS = 8, SBI_LEAST_TOLERANCE = 1e-13;

typedef enum {
    SBI_START_GIVEN, /* the warm start, or else the cost's guess */
    SBI_START_MERGED,
    SBI_START_SAMPLED
} sbi_start_t;

typedef struct {
    /* The caller sets these. */
    double tolerance; /* 0 for what each pass says that the cost needs */
    int64_t max_iterations;
    int64_t memory_bytes;
    bool accelerated;
    bool warm;        /* the start may be poor */
    bool only_starts; /* another solve, so that the cost is not wanted */
    bool ragged;      /* a coarse problem that is mostly tails, and so needs sweeps */
    /* With this, a solve that only starts another ends at the first ε that is as sharp. */
    double enough_sharpness;

    double epsilon;
    int64_t rows, columns;
    double range, typical_affinity; /* as in the problem */
    bool extrapolates;              /* and goes down through ε */
    bool newton;                    /* it takes Newton steps too */
    bool single_fits;               /* float32 holds its weights and costs */
    bool double_is_dear;            /* so that float32 may have the last word */
    bool has_surrogate;
    sbi_start_t start;
    double half_step_work; /* the pairs that take as long as an iteration by half-steps, or ∞ */
    /* Once the start is known: */
    double sweep_in_half_steps; /* the iterations that cost as much as a sweep; 0 to sweep */
    double start_sharpness;     /* of the sample that it starts from, or 0 */
} sbi_settings_t;

/* `side` is that of the rows. */
void sbi_settings_complete(const sbi_problem_t *problem, sinkhorn_side_t side,
                           sbi_settings_t *settings);

/* The ε at which a poor start does no harm. */
double sbi_first_epsilon(const sbi_settings_t *settings);

bool sbi_half_steps_may_pay(const sbi_settings_t *settings);

/* If they may: chooses by how many partners the start gives a row. */
void sbi_choose_passes(const sbi_problem_t *problem, double partners, sbi_settings_t *settings);

/* Whether even sweeps take their corrections from a coarser problem with that ε. */
bool sbi_is_corrected(const sbi_settings_t *settings, double coarse_epsilon);

/* For the smaller problem that it starts from, whose ε is given. False if that is of no use. */
bool sbi_start_settings(const sbi_settings_t *settings, double epsilon, sbi_settings_t *smaller);

#endif
