/* A learned correction's life, its inputs and its clock. */
#include "bridge/plan_private.h"

sbi_correction_t *sbi_correction_create(sbdm_context_t *context, const sbi_segment_t *segment,
                                        dfm_direction_t home, int heads, double growth_scale) {
    const int64_t d = segment->dimension;
    sbi_correction_t *c = sbi_new_handle(context, sizeof *c);
    double *arrays = c ? sbi_take(context, &c->memory, 4 * d, sizeof *arrays) : NULL;
    if (!arrays) {
        sbi_correction_destroy(c);
        return NULL;
    }
    c->home = home;
    c->heads = heads;
    /* The higher octave tells apart modes that lie about a deviation from one another. */
    c->fourier = (sbi_fourier_t){d, .octaves = 2, .frequency = 1.5f};
    c->growth_scale = growth_scale;
    for (int64_t direction = 0; direction < 2; direction++)
        c->departures[direction] =
            (sbi_departure_t){arrays + direction * d, arrays + (2 + direction) * d};
    return c;
}

void sbi_correction_lay_out(sbi_correction_t *c, const sbi_segment_t *segment) {
    c->instance.shape =
        (sbdm_shape_t){sizeof(sbdm_shape_t), sbi_fourier_width(&c->fourier),
                       sbi_feature_count(segment->populations->conditioning),
                       .outputs = c->heads * segment->dimension + (c->growth_scale > 0)};
}

void sbi_write_inputs(const sbi_kernels_t *kernels, const sbi_correction_t *c, const float *point,
                      const float *scales, float *inputs) {
    for (int64_t k = 0; k < c->fourier.dimension; k++)
        inputs[k] = point[k] * scales[k];
    sbi_fourier_write(kernels, &c->fourier, 0, NULL, inputs);
    if (c->is_confined)
        sbi_fourier_keep_projections(&c->fourier, inputs);
}

sbi_clock_t sbi_correction_clock(const sbi_correction_t *c, const sbi_segment_t *segment) {
    const sbi_clock_t *own = &segment->frames[c->home].clock,
                      *other = &segment->frames[sbi_reverse(c->home)].clock;
    return c->heads == 1 ? *own
                         : sbi_clock_with_steps(fmin(own->first_step, other->last_step),
                                                fmin(own->last_step, other->first_step));
}

void sbi_correction_destroy(sbi_correction_t *correction) {
    if (!correction)
        return;
    sbi_instance_destroy(&correction->instance);
    sbi_arena_free(&correction->memory);
}

void sbi_drop_corrections(const sbi_segment_t *segment, const sbi_segment_t *kept) {
    for (int direction = 0; direction < 2; direction++) {
        sbi_correction_t *c = segment->corrections[direction];
        if (!(direction == DFM_BACKWARD && c == segment->corrections[DFM_FORWARD]) &&
            !(kept && (c == kept->corrections[0] || c == kept->corrections[1])))
            sbi_correction_destroy(c);
    }
}
