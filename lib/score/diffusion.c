#include "score/diffusion.h"

#include "process/ou.h"

sbi_fourier_t sbi_score_fourier(int64_t dimension) {
    return (sbi_fourier_t){dimension, .octaves = 4, .frequency = 2, .height = 1};
}

sbdm_shape_t sbi_score_shape(const sbi_diffusion_t *d, sbdm_shape_t shape) {
    shape.inputs = sbi_fourier_width(&d->fourier) + d->covariates;
    shape.conditions = d->conditions;
    shape.outputs = d->dimension;
    return shape;
}

void sbi_write_score_inputs(const sbi_kernels_t *kernels, const sbi_diffusion_t *d,
                            sbi_given_t given, const float *point, double level, float *inputs) {
    for (int64_t k = 0; k < d->dimension; k++)
        inputs[k] = given.drawn[k] ? point[k] : 0;
    sbi_fourier_write(kernels, &d->fourier, (float)level, given.drawn, inputs);
    memcpy(inputs + sbi_fourier_width(&d->fourier), given.covariates,
           (size_t)d->covariates * sizeof *inputs);
}

/* A row for each step, with the fields of sbdm_step_t. */
static void describe_schedule(sbi_archive_t *a, sbi_schedule_t *s) {
    s->count = sbi_archive_integer(a, "sampler_steps", s->count, 0, SBI_MOST_OWN_STEPS);
    sbi_archive_field(a, "sampler", SBI_F64, s->count, sizeof(sbdm_step_t) / sizeof(double),
                      s->steps);
    for (const sbdm_step_t *step = s->steps; step < s->steps + s->count; step++)
        sbi_archive_expect(a, step->time > 0 && step->time <= SBI_MAX_NOISING_TIME, "sampler");
}

/* Version 2 had features of every axis, or of none. */
static void read_fourier_axes(sbi_archive_t *a, sbi_fourier_t *f) {
    if (sbi_archive_integer(a, "waves", 0, 0, f->dimension <= SBI_MOST_PROJECTIONS))
        for (; f->axis_count < f->dimension; f->axis_count++)
            f->axes[f->axis_count] = f->axis_count;
}

void sbi_describe_diffusion(sbi_archive_t *a, sbi_arena_t *memory, sbi_diffusion_t *d) {
    sbi_archive_field(a, "energies", SBI_F64, SBI_LEVEL_BINS, SBI_VECTOR, d->energies);
    for (int bin = 0; bin < SBI_LEVEL_BINS; bin++)
        sbi_archive_expect(a, d->energies[bin] >= 0, "energies");
    if (a->version > 1)
        describe_schedule(a, &d->schedule);
    if (a->version == 2)
        read_fourier_axes(a, &d->fourier);
    if (a->version < 3)
        return;
    sbi_describe_fourier(a, memory, &d->fourier);
    d->span.last_time = sbi_archive_real(a, "last_time", SBI_F64, d->span.last_time);
    sbi_archive_expect(
        a, d->span.last_time >= SBI_LEAST_NOISING_TIME && d->span.last_time < d->span.horizon,
        "last_time");
}
