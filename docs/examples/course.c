/* Learns a course in which one kind of cell branches into two, from four snapshots. It draws
 * them, the paths of new cells, and the fates of the second snapshot's cells.
 *
 *     course picture.png [training steps]
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SNAPSHOTS = 4,
    EACH = 1200,
    POINTS = EACH * SNAPSHOTS,
    PATHS = 150,
    TIMES = 71,
    WIDTH = 460,
    HEIGHT = 320
};

static const double DAYS[SNAPSHOTS] = {0, 2, 3, 7};
static const uint32_t COLOURS[SNAPSHOTS] = {0x0b3d91, 0x2b8a3e, 0xe8a500, 0xd9480f};

static double cells[POINTS][2], days[POINTS], starts[PATHS][2], paths[PATHS][TIMES][2];
static double branches[EACH], chances[EACH][2];

static void make_cells(sbdm_context_t *context) {
    const sbdm_output_t noise = sbdm_output_f64(cells[0], POINTS, 2),
                        fresh = sbdm_output_f64(starts[0], PATHS, 2);
    check(context, sbdm_noise_normal(context, NULL, &noise));
    check(context, sbdm_noise_normal(context, NULL, &fresh));
    for (int i = 0; i < POINTS; i++) {
        const double day = days[i] = DAYS[i / EACH], fate = i % 3 ? 1 : -1;
        branches[i % EACH] = fate > 0;
        cells[i][0] = 0.2 * cells[i][0] + day;
        cells[i][1] = 0.2 * cells[i][1] + fate * sqrt(fmax(0, day - 2));
    }
    for (int i = 0; i < PATHS; i++)
        for (int k = 0; k < 2; k++)
            starts[i][k] *= 0.2;
}

static void find_fates(sbdm_context_t *context, const dfm_plan_t *plan) {
    const sbdm_input_t second = sbdm_input_f64(cells[EACH], EACH, 2),
                       last = sbdm_input_f64(cells[POINTS - EACH], EACH, 2),
                       states = sbdm_input_f64(branches, EACH, 1);
    const sbdm_output_t probabilities = sbdm_output_f64(chances[0], EACH, 2);
    const double way[] = {DAYS[1], DAYS[SNAPSHOTS - 1]};
    const dfm_transport_options_t options = {.size = sizeof options, .times = way, .time_count = 2};
    const dfm_fates_t fates = {
        .size = sizeof fates, .ends = &last, .states = &states, .probabilities = &probabilities};
    check(context, dfm_plan_fates(context, plan, &second, &options, &fates));
}

/* From blue, for the lower branch, to red. */
static uint32_t fate_colour(double chance) {
    const uint32_t red = (uint32_t)lround(220 * chance);
    return red << 16 | 0x4000 | (220 - red);
}

static void write_picture(const char *path) {
    const picture_t picture = picture_new(2 * WIDTH + HEIGHT, HEIGHT);
    const plot_t data = {picture, 55, 0.5 * HEIGHT, 50},
                 learned = {picture, WIDTH + 55, 0.5 * HEIGHT, 50},
                 enlarged = {picture, 2 * WIDTH + 0.5 * HEIGHT - 200 * DAYS[1], 0.5 * HEIGHT, 200};
    for (int i = 0; i < EACH; i++)
        plot_dot(enlarged, cells[EACH + i], fate_colour(chances[i][1]));
    for (int i = 0; i < POINTS; i++)
        plot_dot(data, cells[i], COLOURS[i / EACH]);
    for (int i = 0; i < PATHS; i++)
        for (int k = 1; k < TIMES; k++)
            plot_line(learned, paths[i][k - 1], paths[i][k], 0x404040, 0.25);
    for (int i = 0; i < PATHS; i++)
        for (int k = 0; k < SNAPSHOTS; k++)
            plot_dot(learned, paths[i][lround(DAYS[k] * 10)], COLOURS[k]);
    picture_finish(picture, path);
}

int main(int count, char **words) {
    if (count < 2) {
        (void)fputs("usage: course picture.png [training steps]\n", stderr);
        return EXIT_FAILURE;
    }
    sbdm_context_t *context = start_context();
    make_cells(context);
    const sbdm_input_t points = sbdm_input_f64(cells[0], POINTS, 2),
                       when = sbdm_input_f64(days, POINTS, 1);
    const dfm_course_t course = {.size = sizeof course, .points = &points, .times = &when};
    const sbdm_training_options_t training = {.size = sizeof training,
                                              .steps = count > 2 ? strtoll(words[2], NULL, 10) : 0};
    dfm_plan_t *plan;
    check(context, dfm_plan_create(context, NULL, &plan));
    check(context, dfm_plan_fit_course(context, plan, &course, &training));

    double times[TIMES];
    for (int k = 0; k < TIMES; k++)
        times[k] = k / 10.0;
    const dfm_transport_options_t options = {
        .size = sizeof options, .times = times, .time_count = TIMES, .keep = SBDM_KEEP_PATH};
    const sbdm_input_t fresh = sbdm_input_f64(starts[0], PATHS, 2);
    const sbdm_output_t moved = sbdm_output_f64(paths[0][0], (int64_t)PATHS * TIMES, 2);
    check(context, dfm_plan_transport(context, plan, &fresh, &options, &moved));
    find_fates(context, plan);
    write_picture(words[1]);
    dfm_plan_destroy(plan);
    sbdm_context_destroy(context);
    return EXIT_SUCCESS;
}
