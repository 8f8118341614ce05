#include "bridge/conditions.h"

#include "bridge/ramps.h"
#include "train/phases.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The place of the last of some rising values that is at most `value`, or else 0. */
static int64_t place_among(const double *values, int64_t count, double value) {
    return sbi_max(sbi_count_below(values, count, value, true) - 1, 0);
}

sbdm_status_t sbi_distinct_values(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                  const sbdm_input_t *vector, int64_t most, double **values,
                                  int64_t *count) {
    double *list = *values = sbi_take(context, memory, most, sizeof *list);
    if (!list)
        return SBDM_OUT_OF_MEMORY;
    *count = 0;
    for (int64_t i = 0; i < vector->rows; i++) {
        const double value = sbi_element(vector, i, 0);
        int64_t place = place_among(list, *count, value);
        if (*count > 0 && list[place] == value)
            continue;
        if (*count == most)
            return SBI_REFUSE(context, "%s has more than %" PRId64 " distinct values; group them",
                              name, most);
        place += *count > 0 && list[place] < value;
        memmove(list + place + 1, list + place, (size_t)((*count)++ - place) * sizeof *list);
        list[place] = value;
    }
    return SBDM_OK;
}

sbdm_status_t sbi_conditioning_fit(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sbdm_input_t *labels, const sbdm_input_t *numbers,
                                   int64_t snapshots, sbi_conditioning_t *c) {
    *c = (sbi_conditioning_t){0};
    if (labels)
        SBI_TRY(sbi_distinct_values(context, memory, "labels", labels, SBI_MOST_LABELS, &c->labels,
                                    &c->label_count));
    if (!numbers)
        return SBDM_OK;
    const sbi_condition_request_t request = {
        {"conditions", numbers, NULL}, &(sbi_declarations_t){0}, .rows.copies = 1};
    sbi_features_t encoded;
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, SBI_NEGLIGIBLE_SHARE);
    SBI_TRY(sbi_phases_end(context, &phases,
                           sbi_fit_encoder(context, memory, request, &c->encoder, &encoded)));
    return snapshots > 0 ? sbi_place_ramps(context, memory, encoded, numbers->rows, snapshots, c)
                         : sbi_straight_ramps(context, memory, c);
}

/* A fraction may have been rounded to float32 on either side. A whole number is an id, and exact.
 */
sbdm_status_t sbi_find_label(sbdm_context_t *context, const sbi_conditioning_t *c, const char *name,
                             int64_t row, double label, int32_t *place) {
    const int64_t below = place_among(c->labels, c->label_count, label);
    for (int64_t k = below; k < sbi_min(below + 2, c->label_count); k++) {
        *place = (int32_t)k;
        if (c->labels[k] == label || (label != floor(label) && sbi_same_float(c->labels[k], label)))
            return SBDM_OK;
    }
    return SBI_REFUSE_AT(context, sbi_at(name, row, -1),
                         "%s is %.17g at row %" PRId64
                         " (counting from 0), which the plan has not seen",
                         name, label, row);
}

sbdm_status_t sbi_conditions_init(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_conditioning_t *c, int64_t count,
                                  sbi_conditions_t *conditions) {
    *conditions = (sbi_conditions_t){0};
    if (c->label_count > 0)
        conditions->labels = sbi_take(context, memory, count, sizeof(int32_t));
    if (c->columns > 0)
        conditions->numbers = sbi_take(context, memory, count * c->columns, sizeof(float));
    return (c->label_count > 0 && !conditions->labels) || (c->columns > 0 && !conditions->numbers)
               ? SBDM_OUT_OF_MEMORY
               : SBDM_OK;
}

static sbdm_status_t check_presence(sbdm_context_t *context, const char *name,
                                    const sbdm_input_t *view, int64_t count, int64_t columns) {
    if (!view != (columns == 0))
        return SBI_REFUSE(context,
                          view ? "%s are given, but the plan was fitted without"
                               : "the plan was fitted with %s, so each point needs its own",
                          name);
    return view ? sbi_check_input(context, name, view, count, columns) : SBDM_OK;
}

sbdm_status_t sbi_read_conditions(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_conditioning_t *c, int64_t count,
                                  const sbdm_input_t *labels, const sbdm_input_t *numbers,
                                  sbi_conditions_t *conditions) {
    SBI_TRY(check_presence(context, "labels", labels, count, c->label_count > 0));
    SBI_TRY(check_presence(context, "conditions", numbers, count, c->encoder.columns));
    SBI_TRY(sbi_conditions_init(context, memory, c, count, conditions));
    for (int64_t i = 0; conditions->labels && i < count; i++)
        SBI_TRY(sbi_find_label(context, c, "labels", i, sbi_element(labels, i, 0),
                               conditions->labels + i));
    if (!numbers)
        return SBDM_OK;
    SBI_TRY(sbi_check_encodable(context, &c->encoder, &(sbi_cells_t){"conditions", numbers, NULL}));
    double *work = sbi_scratch(context, sbi_encoder_work(&c->encoder), sizeof *work);
    float *encoded = sbi_scratch(context, c->encoder.dimension, sizeof *encoded);
    if (!work || !encoded)
        return SBDM_OUT_OF_MEMORY;
    for (int64_t i = 0; conditions->numbers && i < count; i++) {
        sbi_encode_condition(&c->encoder, numbers, i, work, encoded);
        for (int64_t k = 0; k < c->columns; k++) {
            const sbi_ramp_t *r = &c->ramps[k];
            const double held = fmax(r->low, fmin(encoded[(int64_t)r->number], r->high));
            conditions->numbers[i * c->columns + k] = (float)((held - r->middle) * r->slope);
        }
    }
    return SBDM_OK;
}

void sbi_copy_condition(const sbi_conditioning_t *c, sbi_conditions_t from, int64_t point,
                        sbi_conditions_t to, int64_t place) {
    if (from.labels)
        to.labels[place] = from.labels[point];
    for (int64_t k = 0; k < c->columns; k++)
        to.numbers[place * c->columns + k] = from.numbers[point * c->columns + k];
}

void sbi_write_features(const sbi_conditioning_t *c, int64_t label, sbi_conditions_t conditions,
                        int64_t point, float *features) {
    for (int64_t k = 0; k < c->label_count; k++)
        features[k] = k == label ? 1 : 0;
    for (int64_t k = 0; k < c->columns; k++)
        features[c->label_count + k] = conditions.numbers[point * c->columns + k];
}
