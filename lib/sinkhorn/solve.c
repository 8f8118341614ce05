#include "sinkhorn/solve.h"

#include "sinkhorn/precision.h"
#include "sinkhorn/start.h"
#include "sinkhorn/summary.h"

#include <inttypes.h>
#include <math.h>

static sinkhorn_side_t rows_for(const sbi_problem_t *problem, sinkhorn_method_t method) {
    if (method != SINKHORN_METHOD_ACCELERATED)
        return method == SINKHORN_METHOD_PLAIN_EXACT_SOURCE ? SINKHORN_SOURCE : SINKHORN_TARGET;
    /* Newton steps are cheapest over the smaller side. */
    return problem->margins[SINKHORN_SOURCE].count > 2 * problem->margins[SINKHORN_TARGET].count
               ? SINKHORN_TARGET
               : SINKHORN_SOURCE;
}

sbdm_status_t sbi_solve(sbdm_context_t *context, sbi_arena_t *memory, sbi_problem_t *problem,
                        const sinkhorn_options_t *options, bool warm, sinkhorn_result_t *result) {
    sbi_descent_t s = {
        {context, memory, problem, rows_for(problem, options->method),
         options->method == SINKHORN_METHOD_ACCELERATED, .memory_bytes = options->memory_bytes},
        .tolerance = options->tolerance > 0 ? options->tolerance : SBI_DEFAULT_TOLERANCE,
        .tightens = options->tolerance == 0,
        .max_iterations = options->max_iterations};
    sbdm_status_t status = warm ? sbi_start_warm(&s) : sbi_start_cold(&s);
    if (status == SBDM_OK)
        status = sbi_descent_run(&s, warm);
    if (status == SBDM_NOT_CONVERGED || status == SBDM_CANCELLED) {
        SBI_TRY(sbi_descent_settle(&s));
        if (status == SBDM_NOT_CONVERGED &&
            s.it.reading.error + sbi_accepted_error(&s.it, s.tolerance) <= s.tolerance)
            status = SBDM_OK;
    } else if (status != SBDM_OK) {
        return status;
    }
    *result = sbi_summary(&s.it);
    result->iterations = s.iterations;
    result->tolerance = s.tolerance;
    result->marginal_error += sbi_accepted_error(&s.it, s.tolerance);
    if (!isfinite(result->marginal_error + result->transport_cost + result->objective))
        return SBI_FAIL(context, SBDM_NOT_FINITE, "the plan's mass or cost overflows");
    SBI_TRY(sbi_complete_potentials(&s.it));
    if (status != SBDM_NOT_CONVERGED)
        return status;
    const int digits = sbi_digits(result->marginal_error, s.tolerance);
    return SBI_FAIL(context, status,
                    "the marginal error is %.*g after %" PRId64
                    " iterations, above the tolerance %.*g%s",
                    digits, result->marginal_error, s.iterations, digits, s.tolerance,
                    s.iterations < options->max_iterations
                        ? ", which rounding puts out of reach at this epsilon"
                        : "");
}
