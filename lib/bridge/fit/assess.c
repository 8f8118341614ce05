#include "bridge/fit/assess.h"

#include "bridge/move/transport.h"
#include "core/strata.h"
#include "metrics/quality.h"
#include "train/phases.h"

#include <float.h>
#include <sbdm/metrics.h>

enum {
    ENOUGH_ROWS = 128,
    PATHS_PER_WEIGHTED_ROW = 4,
    MOST_TRAINING_ROWS = 1 << 16, /* to look for copies among */
};

/* In the user's units. */
typedef struct {
    sbdm_input_t made;
    sbdm_input_t held_out;
} trial_t;

static sbdm_status_t restore(sbdm_context_t *context, const sbi_population_t *from, double unit,
                             const double *weights, int64_t count, sbdm_input_t *rows) {
    double *values = sbi_scratch(context, count * from->columns, sizeof *values);
    int64_t *places = sbi_scratch(context, count, sizeof *places);
    if (!values || !places)
        return SBDM_OUT_OF_MEMORY;
    sbi_spread_over_mass(from->count, weights, count, places);
    for (int64_t i = 0; i < count; i++)
        sbi_population_restore(from, unit, places[i], values + i * from->columns);
    *rows = sbdm_input_f64(values, count, from->columns);
    return SBDM_OK;
}

/* Weighs the held-out points, by start and end, and counts those that have weight. Without growth a
 * label keeps its mass, so the starts get the ends' shares of the labels. */
static sbdm_status_t weigh_held_out(sbdm_context_t *context, const sbi_population_t *const ends[2],
                                    bool grows, double *weights[2], int64_t counts[2]) {
    SBI_NO_SPECULATION
    const int64_t strata = sbi_stratum_count(ends[0]->conditioning);
    double *shares =
        sbi_scratch(context, 2 * strata + ends[0]->count + ends[1]->count, sizeof *shares);
    if (!shares)
        return SBDM_OUT_OF_MEMORY;
    weights[0] = shares + 2 * strata;
    weights[1] = weights[0] + ends[0]->count;
    for (int side = 0; side < 2; side++) {
        for (int64_t i = 0; i < ends[side]->count; i++)
            weights[side][i] = ends[side]->held_out[i] ? ends[side]->weights[i] : 0;
        sbi_add_label_shares(ends[side], weights[side], shares + side * strata);
    }
    for (int side = 0; side < 2; side++) {
        for (int64_t i = 0; i < ends[side]->count; i++) {
            const double *share = shares + sbi_label_of(ends[side]->conditions, i);
            if (share[0] == 0 || share[strata] == 0)
                weights[side][i] = 0;
            else if (side == 0 && !grows)
                weights[side][i] *= share[strata] / fmax(share[0], DBL_MIN);
            counts[side] += weights[side][i] > 0;
        }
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
    const sbi_population_t *const ends[] = {&segment->populations[direction],
                                            &segment->populations[sbi_reverse(direction)]};
    const sbi_correction_t *c = segment->corrections[direction];
    const bool grows = c && c->growth_scale > 0;
    double *weights[2];
    int64_t counts[2] = {0};
    SBI_TRY(weigh_held_out(context, ends, grows, weights, counts));
    *trial = (trial_t){0};
    *distance = NAN;
    if (counts[0] < 2 || counts[1] < 2)
        return SBDM_OK;
    const int64_t rows = sbi_min(counts[1], most_rows);
    sbi_population_t starts, moved;
    SBI_TRY(sbi_population_sample(context, ends[0], weights[0],
                                  grows ? PATHS_PER_WEIGHTED_ROW * rows : rows, &starts));
    SBI_TRY(sbi_move(context, segment, direction, 0, &starts, &moved));
    SBI_TRY(restore(context, &moved, segment->unit, moved.weights, rows, &trial->made));
    SBI_TRY(restore(context, ends[1], segment->unit, weights[1], rows, &trial->held_out));
    return sbdm_energy_distance(context, &trial->made, &trial->held_out, distance);
}

static sbdm_status_t measure_quality(sbdm_context_t *context, const trial_t *trial,
                                     sbi_segment_t *segment) {
    const sbi_population_t *target = &segment->populations[1];
    double *weights = sbi_scratch(context, target->count + target->columns, sizeof *weights);
    if (!weights)
        return SBDM_OUT_OF_MEMORY;
    int64_t count = 0;
    for (int64_t i = 0; i < target->count; i++) {
        weights[i] = target->held_out[i] ? 0 : target->weights[i];
        count += weights[i] > 0;
    }
    if (trial->made.rows < SBI_LEAST_QUALITY_ROWS || count == 0)
        return SBDM_OK;
    sbdm_input_t views[4] = {trial->made, trial->held_out};
    SBI_TRY(
        restore(context, target, segment->unit, weights, sbi_min(count, views->rows), &views[2]));
    SBI_TRY(restore(context, target, segment->unit, weights, sbi_min(count, MOST_TRAINING_ROWS),
                    &views[3]));
    sbi_joined_t tables[4];
    sbi_row_set_t sets[4];
    for (int k = 0; k < 4; k++) {
        tables[k] = (sbi_joined_t){.cells = {{.view = &views[k]}}};
        sets[k] = (sbi_row_set_t){&tables[k], NULL, views[k].rows};
    }
    return sbi_measure_quality(context, &(sbi_comparison_t){sets[0], sets[1], sets[2], sets[3]},
                               &segment->quality, weights + target->count);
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
