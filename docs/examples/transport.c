/* Matches a ring of points to a wave at three values of ε, and draws pairs from each plan.
 *
 *     transport picture.png
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POINTS = 1500,
    PAIRS = 400,
    PANEL = 300,
    PANELS = 3
};

static double ring[POINTS][2], wave[POINTS][2];

static void make_clouds(sbdm_context_t *context) {
    const sbdm_output_t jitter = sbdm_output_f64(ring[0], POINTS, 2);
    check(context, sbdm_noise_normal(context, NULL, &jitter));
    for (int i = 0; i < POINTS; i++) {
        const double share = (i + 0.5) / POINTS, angle = 2 * M_PI * share;
        wave[i][0] = 1.3 * share - 0.65;
        wave[i][1] = 0.3 * sin(angle) + 0.03 * ring[i][1];
        ring[i][1] = (0.88 + 0.025 * ring[i][0]) * sin(angle);
        ring[i][0] = (0.88 + 0.025 * ring[i][0]) * cos(angle);
    }
}

int main(int count, char **words) {
    if (count != 2) {
        (void)fputs("usage: transport picture.png\n", stderr);
        return EXIT_FAILURE;
    }
    sbdm_context_t *context = start_context();
    make_clouds(context);
    const sbdm_input_t source = sbdm_input_f64(ring[0], POINTS, 2),
                       target = sbdm_input_f64(wave[0], POINTS, 2);
    const picture_t picture = picture_new(PANELS * PANEL, PANEL);
    sinkhorn_t *solver;
    check(context, sinkhorn_create(context, &solver));

    for (int panel = 0; panel < PANELS; panel++) {
        const double epsilon = pow(30, -panel) * 0.3;
        sinkhorn_result_t result = {.size = sizeof result};
        int64_t from[PAIRS], to[PAIRS];
        check(context,
              sinkhorn_solve_points(context, solver, &source, &target, NULL, NULL, epsilon, NULL));
        check(context, sinkhorn_result(context, solver, &result));
        check(context, sinkhorn_draw_pairs(context, solver, 0, PAIRS, from, to));
        printf("epsilon %-8.2g cost %.5f  marginal error %.1e  iterations %d\n", epsilon,
               result.transport_cost, result.marginal_error, (int)result.iterations);

        const plot_t plot = {picture, (panel + 0.5) * PANEL, 0.5 * PANEL, 0.5 * PANEL};
        for (int k = 0; k < PAIRS; k++)
            plot_line(plot, ring[from[k]], wave[to[k]], 0x505050, 0.25);
        for (int i = 0; i < POINTS; i++) {
            plot_dot(plot, ring[i], 0x0b3d91);
            plot_dot(plot, wave[i], 0xd9480f);
        }
    }
    picture_finish(picture, words[1]);
    sinkhorn_destroy(solver);
    sbdm_context_destroy(context);
    return EXIT_SUCCESS;
}
