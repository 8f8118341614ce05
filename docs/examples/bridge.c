/* Learns the Schrödinger bridge from two moons to a ring of six clusters, and draws its paths.
 *
 *     bridge picture.png [training steps]
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POINTS = 6000,
    MOVED = 1500,
    DRAWN_PATHS = 120,
    TIMES = 65,
    PANEL = 320
};

static double moons[POINTS + MOVED][2], clusters[POINTS][2], paths[MOVED][TIMES][2];

/* The moons after the first POINTS are new to the plan. */
static void make_points(sbdm_context_t *context) {
    const sbdm_output_t first = sbdm_output_f64(moons[0], POINTS + MOVED, 2),
                        second = sbdm_output_f64(clusters[0], POINTS, 2);
    check(context, sbdm_noise_normal(context, NULL, &first));
    check(context,
          sbdm_noise_normal(
              context, &(sbdm_noise_options_t){.size = sizeof(sbdm_noise_options_t), .seed = 1},
              &second));
    for (int i = 0; i < POINTS + MOVED; i++) {
        const double angle = M_PI * fmod(i * M_SQRT2, 1), side = i % 2 ? 1 : -1;
        moons[i][0] = 0.07 * moons[i][0] + side * (cos(angle) - 0.5);
        moons[i][1] = 0.07 * moons[i][1] + side * (sin(angle) - 0.25);
    }
    for (int i = 0; i < POINTS; i++) {
        clusters[i][0] = 0.2 * clusters[i][0] + 3 * cos(i * M_PI / 3);
        clusters[i][1] = 0.2 * clusters[i][1] + 3 * sin(i * M_PI / 3);
    }
}

/* The panels show the data, some paths, and the moved points at three times. */
static void write_picture(const char *path) {
    const picture_t picture = picture_new(3 * PANEL, PANEL);
    plot_t plots[3];
    for (int panel = 0; panel < 3; panel++)
        plots[panel] = (plot_t){picture, (panel + 0.5) * PANEL, 0.5 * PANEL, PANEL / 7.8};
    for (int i = 0; i < DRAWN_PATHS; i++)
        for (int k = 1; k < TIMES; k++)
            plot_line(plots[1], paths[i][k - 1], paths[i][k], 0x404040, 0.4);
    for (int i = 0; i < MOVED; i++) {
        plot_dot(plots[0], moons[i], 0x0b3d91);
        plot_dot(plots[0], clusters[i], 0xd9480f);
        plot_dot(plots[2], paths[i][TIMES / 2], 0x999999);
        plot_dot(plots[2], paths[i][0], 0x0b3d91);
        plot_dot(plots[2], paths[i][TIMES - 1], 0xd9480f);
    }
    picture_finish(picture, path);
    printf("The data, some paths, and new points at times 0, 1/2 and 1: %s\n", path);
}

int main(int count, char **words) {
    if (count < 2) {
        (void)fputs("usage: bridge picture.png [training steps]\n", stderr);
        return EXIT_FAILURE;
    }
    sbdm_context_t *context = start_context();
    make_points(context);
    const sbdm_input_t source = sbdm_input_f64(moons[0], POINTS, 2),
                       target = sbdm_input_f64(clusters[0], POINTS, 2);
    sbdm_training_options_t training;
    sbdm_training_options_init(&training, sizeof training);
    if (count > 2)
        training.steps = strtoll(words[2], NULL, 10);
    dfm_plan_t *plan;
    check(context, dfm_plan_create(context, NULL, &plan));
    check(context, dfm_plan_fit(context, plan, &source, &target, NULL, NULL, &training));

    double times[TIMES];
    for (int k = 0; k < TIMES; k++)
        times[k] = k / (TIMES - 1.0);
    dfm_transport_options_t options;
    dfm_transport_options_init(&options, sizeof options);
    options.times = times;
    options.time_count = TIMES;
    options.keep = SBDM_KEEP_PATH;
    const sbdm_input_t fresh = sbdm_input_f64(moons[POINTS], MOVED, 2);
    const sbdm_output_t moved = sbdm_output_f64(paths[0][0], (int64_t)MOVED * TIMES, 2);
    check(context, dfm_plan_transport(context, plan, &fresh, &options, &moved));

    dfm_report_t report = {.size = sizeof report};
    check(context, dfm_plan_report(context, plan, &report));
    printf("Learned a bridge at sigma %.2f. Distance to held-out points: %.3f (a Gaussian bridge: "
           "%.3f)\n",
           report.sigma, report.target_distance, report.gaussian_distance);
    write_picture(words[1]);
    dfm_plan_destroy(plan);
    sbdm_context_destroy(context);
    return EXIT_SUCCESS;
}
