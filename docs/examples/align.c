/* Aligns a flat spiral with one that is turned, mirrored and lifted into space, knowing only the
 * distances within each. Every point of the second takes the colour of its best partner.
 *
 *     align picture.png
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POINTS = 3000,
    PANEL = 350
};

static double flat[POINTS][2], lifted[POINTS][3];

static void make_spirals(sbdm_context_t *context) {
    const sbdm_output_t noises[] = {sbdm_output_f64(flat[0], POINTS, 2),
                                    sbdm_output_f64(lifted[0], POINTS, 3)};
    check(context, sbdm_noise_normal(context, NULL, &noises[0]));
    check(context, sbdm_noise_normal(context, NULL, &noises[1]));
    for (int i = 0; i < POINTS; i++) {
        const double radius = 0.85 * sqrt((i + 0.5) / POINTS), angle = 13 * radius;
        flat[i][0] = 0.02 * flat[i][0] + radius * cos(angle);
        flat[i][1] = 0.02 * flat[i][1] + radius * sin(angle);
        lifted[i][0] = 0.02 * lifted[i][0] + radius * cos(2 - angle);
        lifted[i][1] = 0.02 * lifted[i][1] + 0.7 * radius * sin(2 - angle) + 0.2 * radius;
        lifted[i][2] = 0.02 * lifted[i][2] + 0.7 * radius * sin(2 - angle) - 0.2 * radius;
    }
}

/* From blue to orange along the flat spiral. */
static uint32_t colour_of(int64_t point) {
    const double t = (double)point / POINTS;
    return (uint32_t)(11 + 230 * t) << 16 | (uint32_t)(61 + 100 * sin(3 * t)) << 8 |
           (uint32_t)(175 - 160 * t);
}

int main(int count, char **words) {
    if (count != 2) {
        (void)fputs("usage: align picture.png\n", stderr);
        return EXIT_FAILURE;
    }
    sbdm_context_t *context = start_context();
    make_spirals(context);
    const sbdm_input_t source = sbdm_input_f64(flat[0], POINTS, 2),
                       target = sbdm_input_f64(lifted[0], POINTS, 3);
    static int64_t partners[POINTS];
    sinkhorn_t *solver;
    sinkhorn_result_t result = {.size = sizeof result};
    check(context, sinkhorn_create(context, &solver));
    check(context,
          sinkhorn_align_points(context, solver, &source, &target, NULL, NULL, 0, NULL, NULL));
    check(context, sinkhorn_result(context, solver, &result));
    check(context, sinkhorn_best_partners(context, solver, SINKHORN_TARGET, 1, partners, NULL));
    printf("distortion %.4f\n", result.distortion);

    const picture_t picture = picture_new(2 * PANEL, PANEL);
    const plot_t left = {picture, 0.5 * PANEL, 0.5 * PANEL, 0.5 * PANEL},
                 right = {picture, 1.5 * PANEL, 0.5 * PANEL, 0.5 * PANEL};
    for (int i = 0; i < POINTS; i++) {
        plot_dot(left, flat[i], colour_of(i));
        plot_dot(right, lifted[i], colour_of(partners[i]));
    }
    picture_finish(picture, words[1]);
    sinkhorn_destroy(solver);
    sbdm_context_destroy(context);
    return EXIT_SUCCESS;
}
