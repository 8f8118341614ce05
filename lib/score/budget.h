/* The error bound of the exponential scheme (after Conforti, Durmus and Gentiloni Silveri,
 * arXiv:2308.12240), and the planner that inverts it. <sbdm/budget.h> states it.
 *
 * The arguments have been checked. Each call takes scratch, which the caller gives back. */
#ifndef SBI_SCORE_BUDGET_H
#define SBI_SCORE_BUDGET_H

#include "score/energy.h"

#include <sbdm/budget.h>

/* `energies` may be NULL. */
sbdm_status_t sbi_measure_budget(const sbi_test_set_t *set, const double *times, int64_t time_count,
                                 const sbdm_output_t *energies, sbdm_budget_t *budget);

sbdm_status_t sbi_find_energy_grid(const sbi_test_set_t *set, int64_t step_count, double *times);

/* A negative `score_error` is unknown. */
sbdm_status_t sbi_plan_budget(const sbi_test_set_t *set, double score_error, double target,
                              int64_t max_steps, double *times, sbdm_budget_t *budget);

#endif
