/* A learned correction's life, its inputs and its clock. */
#include "bridge/plan_private.h"

enum {
    WAVES = 4 /* inputs for each view */
};

/* With twice this, it tells apart modes that lie about a deviation from one another. */
static const float LOWER_FREQUENCY = 1.5f;

sbi_correction_t *sbi_correction_create(sbdm_context_t *context, const sbi_segment_t *segment,
                                        dfm_direction_t home, int heads, int64_t view_count,
                                        double growth_scale) {
    const int64_t d = segment->dimension;
    sbi_correction_t *c = sbi_new_handle(context, sizeof *c);
    double *arrays = c ? sbi_take(context, &c->memory, 4 * d, sizeof *arrays) : NULL;
    float *views = arrays ? sbi_take(context, &c->memory, view_count * d, sizeof *views) : NULL;
    if (!views) {
        sbi_correction_destroy(c);
        return NULL;
    }
    c->home = home;
    c->heads = heads;
    c->view_count = view_count;
    c->views = views;
    c->growth_scale = growth_scale;
    for (int64_t direction = 0; direction < 2; direction++)
        c->departures[direction] =
            (sbi_departure_t){arrays + direction * d, arrays + (2 + direction) * d};
    c->instance.shape = (sbdm_shape_t){sizeof(sbdm_shape_t), d + WAVES * view_count,
                                       sbi_feature_count(segment->populations->conditioning),
                                       .outputs = heads * d + (growth_scale > 0)};
    return c;
}

/* A view gives the cosine and sine of two waves. All views together have half the point's variance.
 */
void sbi_write_inputs(const sbi_correction_t *c, int64_t d, const float *point, const float *scales,
                      float *inputs) {
    for (int64_t k = 0; k < d; k++)
        inputs[k] = point[k] * scales[k];
    const float height = sqrtf((float)d / (float)(WAVES * sbi_max(1, c->view_count)));
    for (int64_t v = 0; v < c->view_count; v++) {
        float along = 0, *waves = inputs + d + WAVES * v;
        for (int64_t k = 0; k < d; k++)
            along += c->views[v * d + k] * inputs[k];
        const float cosine = cosf(LOWER_FREQUENCY * along), sine = sinf(LOWER_FREQUENCY * along);
        waves[0] = height * cosine;
        waves[1] = height * sine;
        waves[2] = height * (cosine * cosine - sine * sine);
        waves[3] = height * 2 * cosine * sine;
    }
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
