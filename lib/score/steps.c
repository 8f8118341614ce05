#include "score/steps.h"

#include "sampler/energy_grid.h"
#include "sampler/scheme.h"

/* Of a grid: one standard step is enough for the way down to the onset. */
static const double SHARE_ABOVE_ONSET = 1.0 / (SBI_STANDARD_STEPS - 1);

/* Even in ln ς, which favours no scale. */
static void lay_out_geometric(sbi_span_t span, int64_t count, double *times) {
    const double top = log(sbi_level_at(span.horizon)), onset = log(sbi_level_at(span.onset)),
                 finest = log(sbi_level_at(span.finest));
    for (int64_t k = 0; k < count; k++) {
        const double past = (double)k / (double)sbi_max(count - 1, 1) - SHARE_ABOVE_ONSET;
        times[k] = sbi_time_at_level(
            exp(onset + past * (past < 0 ? (onset - top) / SHARE_ABOVE_ONSET
                                         : (finest - onset) / (1 - SHARE_ABOVE_ONSET))));
    }
    times[count] = 0;
}

static void lay_out_by_energy(const sbi_diffusion_t *d, int64_t count, double *times) {
    const sbi_levels_t levels = sbi_levels(d->span);
    const sbi_curve_t energy = {SBI_LEVEL_BINS, sbi_bin_middle(&levels, 0), levels.bin_width,
                                d->energies};
    sbi_energy_grid(&energy, d->span.horizon, d->span.last_time, count, times);
    times[count] = 0;
}

/* The schedule was found for points from noise, and a path's length is fixed. */
static bool takes_own_schedule(const sbi_diffusion_t *d, const sbdm_sample_options_t *o) {
    return d->schedule.count > 0 && o->steps == 0 && o->scheme == SBDM_SCHEME_DEFAULT &&
           o->grid == SBDM_GRID_DEFAULT && o->keep == SBDM_KEEP_END && !o->start;
}

sbdm_status_t sbi_choose_sampler(sbdm_context_t *context, const sbi_diffusion_t *d, sbi_span_t span,
                                 const sbdm_sample_options_t *o, sbi_sampler_t *sampler) {
    *sampler = (sbi_sampler_t){d->schedule.steps, d->schedule.count, .is_own = true};
    if (takes_own_schedule(d, o))
        return SBDM_OK;
    const int64_t count = sbi_named_steps(o);
    double *grid = sbi_scratch(context, count + 1, sizeof *grid);
    sbdm_step_t *steps = sbi_scratch(context, count, sizeof *steps);
    if (!grid || !steps)
        return SBDM_OUT_OF_MEMORY;
    const bool is_open = !o->times && o->grid == SBDM_GRID_DEFAULT,
               first_order =
                   o->scheme == SBDM_SCHEME_EXPONENTIAL || o->scheme == SBDM_SCHEME_EULER_MARUYAMA;
    *sampler =
        (sbi_sampler_t){steps, count, .on_denoised = is_open && !first_order && span.onset > 0};
    if (sampler->on_denoised) {
        lay_out_geometric(span, count, grid);
        sbi_denoiser_steps(o->scheme != SBDM_SCHEME_SECOND_ORDER_ODE, grid, count, steps);
        return SBDM_OK;
    }
    if (is_open && o->scheme == SBDM_SCHEME_EXPONENTIAL && !d->pretrained)
        lay_out_by_energy(d, count, grid);
    else if (!o->times)
        SBI_TRY(sbdm_time_grid(context, o->grid, span.horizon, span.last_time, count, grid));
    return sbdm_score_steps(context, o->scheme, o->times ? o->times : grid, count + 1, steps);
}

sbdm_status_t sbi_sampler_field(const sbi_sampler_t *sampler, int64_t step,
                                const sbi_evaluator_t *e, int worker, int64_t rows,
                                const float *points, float *values) {
    const double *time = &sampler->steps[step].time;
    return sampler->on_denoised
               ? sbi_evaluator_denoise(e, worker, rows, *time, points, values)
               : sbi_evaluator_score(e, worker, rows, (sbi_times_t){time, false}, points, values);
}
