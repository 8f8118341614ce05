/* Grids of noising times. */
#include "process/ou.h"
#include "random/noise.h"
#include "sampler/scheme.h"

sbdm_status_t sbdm_time_grid(sbdm_context_t *context, sbdm_grid_t grid, double horizon,
                             double last_time, int64_t step_count, double *times) {
    SBI_TRY(sbi_require(context, "times", times));
    SBI_TRY(sbi_check_integer(context, "grid", grid, SBDM_GRID_DEFAULT, SBDM_GRID_UNIFORM));
    SBI_TRY(sbi_check_integer(context, "the number of steps", step_count, 1, SBI_MAX_STEPS));
    SBI_TRY(
        sbi_check_real(context, "horizon", horizon, SBI_LEAST_NOISING_TIME, SBI_MAX_NOISING_TIME));
    if (grid == SBDM_GRID_UNIFORM) {
        for (int64_t k = 0; k <= step_count; k++)
            times[k] = horizon * ((double)(step_count - k) / (double)step_count);
        return SBDM_OK;
    }
    if (!(last_time >= SBI_LEAST_NOISING_TIME && last_time < horizon)) {
        const int digits =
            sbi_digits(last_time, last_time < horizon ? SBI_LEAST_NOISING_TIME : horizon);
        return SBI_REFUSE(context,
                          "last_time is %.*g, but must be from %g to below the horizon %.*g",
                          digits, last_time, SBI_LEAST_NOISING_TIME, digits, horizon);
    }
    const double first = sbi_grid_coordinate(horizon), last = sbi_grid_coordinate(last_time);
    times[0] = horizon;
    for (int64_t k = 1; k < step_count; k++) {
        const double coordinate = first + (last - first) * (double)k / (double)(step_count - 1);
        times[k] = sbi_time_at_level(pow(coordinate, SBI_GRID_POWER));
    }
    times[step_count] = 0;
    return SBDM_OK;
}
