#include "bridge/fit/assess.h"

#include "bridge/fit/starts.h"
#include "bridge/move/transport.h"
#include "core/strata.h"
#include "metrics/quality.h"
#include "train/phases.h"

#include <sbdm/metrics.h>

enum {
    ENOUGH_ROWS = 128,
    PATHS_PER_WEIGHTED_ROW = 4,
    MOST_TRAINING_ROWS = 1 << 16, /* to look for copies among */
};

/* Points in the user's units, with what they are conditioned on. */
typedef struct {
    sbdm_input_t points;
    sbdm_input_t given;
} rows_t;

typedef struct {
    rows_t made;
    rows_t held_out;
} trial_t;

/* The sum of a number's ramps rises with it, which is all that the report needs. */
static sbdm_status_t restore(sbdm_context_t *context, const sbi_population_t *from, double unit,
                             const double *weights, int64_t count, rows_t *rows) {
    const sbi_conditioning_t *c = from->conditioning;
    const int64_t d = from->columns, width = sbi_given_columns(c);
    double *values = sbi_scratch(context, count * (d + width), sizeof *values);
    int64_t *places = sbi_scratch(context, count, sizeof *places);
    if (!values || !places)
        return SBDM_OUT_OF_MEMORY;
    double *given = values + count * d;
    *rows = (rows_t){sbdm_input_f64(values, count, d), sbdm_input_f64(given, count, width)};
    sbi_spread_over_mass(from->count, weights, count, places);
    for (int64_t i = 0; i < count; i++, given += width) {
        sbi_population_restore(from, unit, places[i], values + i * d);
        for (int64_t k = 0; k < c->columns; k++)
            given[(int64_t)c->ramps[k].number] +=
                from->conditions.numbers[places[i] * c->columns + k];
        if (c->label_count > 0)
            given[width - 1] = from->conditions.labels[places[i]];
    }
    return SBDM_OK;
}

/* The weights of the points that are held out, or of the others, and how many have one. */
static sbdm_status_t weigh(sbdm_context_t *context, const sbi_population_t *p, bool held_out,
                           double **weights, int64_t *count) {
    if (!(*weights = sbi_scratch(context, p->count, sizeof **weights)))
        return SBDM_OUT_OF_MEMORY;
    *count = 0;
    for (int64_t i = 0; i < p->count; i++) {
        (*weights)[i] = p->held_out[i] == held_out ? p->weights[i] : 0;
        *count += (*weights)[i] > 0;
    }
    return SBDM_OK;
}

static int64_t affordable_rows(const sbi_correction_t *c) {
    return c ? sbi_clamp(c->record.report.steps * c->instance.shape.batch_rows /
                             SBI_EXAMPLES_PER_QUALITY_ROW,
                         ENOUGH_ROWS, SBI_MOST_QUALITY_ROWS)
             : SBI_MOST_QUALITY_ROWS;
}

/* Leaves the trial without rows, and the distance NaN, if too few are held out. */
static sbdm_status_t run_trial(sbdm_context_t *context, const sbi_segment_t *segment,
                               dfm_direction_t direction, int64_t most_rows, trial_t *trial,
                               double *distance) {
    const sbi_correction_t *c = segment->corrections[direction];
    const dfm_direction_t end = sbi_reverse(direction);
    double *weights[2];
    int64_t counts[2];
    for (int side = 0; side < 2; side++)
        SBI_TRY(weigh(context, &segment->populations[side], true, &weights[side], &counts[side]));
    *trial = (trial_t){0};
    *distance = NAN;
    if (counts[0] < 2 || counts[1] < 2)
        return SBDM_OK;
    const int64_t rows = sbi_min(counts[end], most_rows),
                  paths = c && c->growth_scale > 0 ? PATHS_PER_WEIGHTED_ROW * rows : rows;
    sbi_matched_t held;
    sbi_population_t moved;
    SBI_TRY(sbi_sample_matched(context, segment->populations, weights, paths, &held));
    if (held.ends->count == 0)
        return SBDM_OK;
    SBI_TRY(sbi_move(context, segment, direction, 0, &held.ends[direction], &moved));
    SBI_TRY(sbi_even_out_labels(context, &moved, NULL));
    SBI_TRY(restore(context, &moved, segment->unit, moved.weights, rows, &trial->made));
    SBI_TRY(restore(context, &held.ends[end], segment->unit, held.ends[end].weights, rows,
                    &trial->held_out));
    return sbdm_energy_distance(context, &trial->made.points, &trial->held_out.points, distance);
}

static sbdm_status_t measure_quality(sbdm_context_t *context, const trial_t *trial,
                                     sbi_segment_t *segment) {
    const sbi_population_t *target = &segment->populations[1];
    double *weights, *distances = sbi_scratch(context, target->columns, sizeof *distances);
    int64_t count, made = trial->made.points.rows;
    SBI_TRY(distances ? weigh(context, target, false, &weights, &count) : SBDM_OUT_OF_MEMORY);
    if (made < SBI_LEAST_QUALITY_ROWS || count == 0)
        return SBDM_OK;
    rows_t rows[4] = {trial->made, trial->held_out};
    SBI_TRY(restore(context, target, segment->unit, weights, sbi_min(count, made), &rows[2]));
    SBI_TRY(restore(context, target, segment->unit, weights, sbi_min(count, MOST_TRAINING_ROWS),
                    &rows[3]));
    sbi_joined_t tables[4];
    sbi_row_set_t sets[4];
    for (int k = 0; k < 4; k++) {
        tables[k] =
            (sbi_joined_t){.cells = {{.view = &rows[k].points},
                                     {.view = rows[k].given.columns ? &rows[k].given : NULL}}};
        sets[k] = (sbi_row_set_t){&tables[k], NULL, rows[k].points.rows};
    }
    return sbi_measure_quality(context, &(sbi_comparison_t){sets[0], sets[1], sets[2], sets[3]},
                               &segment->quality, distances);
}

static sbdm_status_t assess(sbdm_context_t *context, sbi_segment_t *segment) {
    const sbi_correction_t *c = segment->corrections[DFM_FORWARD];
    sbi_segment_t gaussian = *segment;
    gaussian.corrections[DFM_FORWARD] = gaussian.corrections[DFM_BACKWARD] = NULL;
    gaussian.potentials = NULL;
    trial_t trial;
    SBI_TRY(run_trial(context, &gaussian, DFM_FORWARD, affordable_rows(c), &trial,
                      &segment->gaussian_distance));
    segment->target_distance = segment->gaussian_distance;
    if (c || segment->potentials)
        SBI_TRY(run_trial(context, segment, DFM_FORWARD, affordable_rows(c), &trial,
                          &segment->target_distance));
    const int64_t groups = segment->quality.groups;
    segment->quality = sbi_no_quality();
    segment->quality.groups = groups;
    if (c) {
        segment->quality.learned_nothing = 1;
        sbi_note_outcome(&c->record, &segment->quality);
    }
    return measure_quality(context, &trial, segment);
}

sbdm_status_t sbi_assess(sbdm_context_t *context, sbi_segment_t *segment) {
    sbi_phases_t phases;
    sbi_phases_begin(context, &phases, 0, 0);
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_phases_end(context, &phases,
                          sbi_scratch_end(context, mark, assess(context, segment)));
}

sbdm_status_t sbi_held_out_distance(sbdm_context_t *context, const sbi_segment_t *segment,
                                    dfm_direction_t direction, double *distance) {
    trial_t trial;
    sbi_mark_t mark = sbi_scratch_begin(context);
    return sbi_scratch_end(context, mark,
                           run_trial(context, segment, direction,
                                     affordable_rows(segment->corrections[direction]), &trial,
                                     distance));
}
