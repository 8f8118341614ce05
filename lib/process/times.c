#include "process/times.h"

#include "random/noise.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

sbdm_status_t sbi_check_times(sbdm_context_t *context, const double *times, int64_t count,
                              sbi_direction_t direction, double least, double most) {
    SBI_TRY(sbi_require(context, "times", times));
    SBI_TRY(sbi_check_integer(context, "the number of times", count, 2, SBI_MAX_STEPS + 1));
    for (int64_t k = 0; k < count; k++) {
        if (!(times[k] >= least && times[k] <= most)) {
            char name[32];
            (void)snprintf(name, sizeof name, "times[%" PRId64 "]", k);
            return sbi_check_real(context, name, times[k], least, most);
        }
        if (k > 0 &&
            (direction == SBI_RISING ? times[k] <= times[k - 1] : times[k] >= times[k - 1])) {
            const int digits = sbi_digits(times[k], times[k - 1]);
            return SBI_REFUSE(context, "times must %s, but times[%" PRId64 "] is %.*g after %.*g",
                              direction == SBI_RISING ? "increase" : "decrease", k, digits,
                              times[k], digits, times[k - 1]);
        }
    }
    return SBDM_OK;
}

sbdm_status_t sbi_check_sigma(sbdm_context_t *context, double sigma) {
    if (sigma > 0 && sigma < INFINITY)
        return SBDM_OK;
    return SBI_REFUSE(context, "sigma is %g, but must be positive and finite", sigma);
}

sbdm_status_t sbi_count_samples(sbdm_context_t *context, const sbdm_output_t *result,
                                sbdm_keep_t keep, int64_t step_count, int64_t *rows_per_sample,
                                int64_t *samples) {
    SBI_TRY(sbi_check_integer(context, "keep", keep, SBDM_KEEP_END, SBDM_KEEP_PATH));
    *rows_per_sample = keep == SBDM_KEEP_PATH ? step_count + 1 : 1;
    *samples = result->rows / *rows_per_sample;
    if (result->rows % *rows_per_sample != 0)
        return SBI_REFUSE(context,
                          "the output has %" PRId64 " rows, but each path needs %" PRId64 " rows",
                          result->rows, *rows_per_sample);
    return SBDM_OK;
}
