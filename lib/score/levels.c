/* a² E|F|² d ln ς is what a noise level adds to the model's gain in likelihood over a Gaussian, so
 * it says where the data has structure. A slightly lower power of a leans to the higher levels,
 * which decide the shares of the modes. A broad normal law keeps every level in play. */
#include "score/levels.h"

#include "core/base.h"
#include "process/ou.h"

static const double PRIOR_MEAN = -1, PRIOR_DEVIATION = 1.5, PRIOR_SHARE = 0.25;
static const double SIGNAL_POWER = 1.5;

void sbi_levels_adapt(sbi_levels_t *levels, const double speeds[SBI_LEVEL_BINS]) {
    double prior[SBI_LEVEL_BINS], gain[SBI_LEVEL_BINS], prior_total = 0, gain_total = 0;
    for (int bin = 0; bin < SBI_LEVEL_BINS; bin++) {
        const double log_level = sbi_bin_middle(levels, bin);
        prior[bin] = exp(-0.5 * sbi_square((log_level - PRIOR_MEAN) / PRIOR_DEVIATION));
        gain[bin] = pow(sbi_ou_at_level(exp(log_level)).a, SIGNAL_POWER) * speeds[bin];
        prior_total += prior[bin];
        gain_total += gain[bin];
    }
    for (int bin = 0; bin < SBI_LEVEL_BINS; bin++) {
        double mass = prior[bin] / prior_total;
        if (gain_total > 0)
            mass = PRIOR_SHARE * mass + (1 - PRIOR_SHARE) * gain[bin] / gain_total;
        levels->cumulative[bin + 1] = levels->cumulative[bin] + mass;
    }
}

sbi_levels_t sbi_levels(sbi_span_t span) {
    const double least = log(sbi_level_at(span.last_time)), most = log(sbi_level_at(span.horizon));
    sbi_levels_t levels = {span, least, (most - least) / SBI_LEVEL_BINS, {0}};
    sbi_levels_adapt(&levels, (const double[SBI_LEVEL_BINS]){0});
    return levels;
}

int sbi_levels_bin(const sbi_levels_t *levels, double log_level) {
    return (int)fmin(fmax((log_level - levels->least) / levels->bin_width, 0), SBI_LEVEL_BINS - 1);
}

double sbi_levels_for_validation(const sbi_levels_t *levels, const sbdm_model_options_t *o,
                                 double quantile) {
    if (o->training_times)
        return log(
            sbi_level_at(o->training_times[(int64_t)(quantile * (double)o->training_time_count)]));
    return levels->least + quantile * SBI_LEVEL_BINS * levels->bin_width;
}

double sbi_levels_for_training(const sbi_levels_t *levels, const sbdm_model_options_t *o,
                               double quantile) {
    if (o->training_times)
        return sbi_levels_for_validation(levels, o, quantile);
    const sbi_span_t span = levels->span;
    if (o->time_draw == SBDM_TIME_DRAW_UNIFORM)
        return log(sbi_level_at(span.last_time + quantile * (span.horizon - span.last_time)));
    const double *cumulative = levels->cumulative;
    int bin = 0;
    for (int half = SBI_LEVEL_BINS / 2; half > 0; half /= 2)
        bin += cumulative[bin + half] < quantile ? half : 0;
    const double within = (quantile - cumulative[bin]) / (cumulative[bin + 1] - cumulative[bin]);
    return levels->least + (bin + within) * levels->bin_width;
}
