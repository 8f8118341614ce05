/* Draws barycentres between a ring and a cross: plain ones above, and debiased ones below.
 *
 *     shapes picture.png
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 64,
    CELLS = SIDE * SIDE,
    ZOOM = 2,
    PANEL = ZOOM * SIDE,
    STEPS = 7
};

static const double EPSILON = 0.002;

static double shapes[2][CELLS], barycentre[CELLS];

static void make_shapes(void) {
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            const double x = fabs((column + 0.5) / SIDE - 0.5), y = fabs((row + 0.5) / SIDE - 0.5);
            shapes[0][row * SIDE + column] = fabs(hypot(x, y) - 0.32) < 0.06;
            shapes[1][row * SIDE + column] = fmin(x, y) < 0.07 && fmax(x, y) < 0.4;
        }
    }
}

static void draw(picture_t picture, int left, int top) {
    double peak = 0;
    for (int cell = 0; cell < CELLS; cell++)
        peak = fmax(peak, barycentre[cell]);
    for (int y = 0; y < PANEL; y++)
        for (int x = 0; x < PANEL; x++)
            picture_blend(picture, left + x, top + y, 0x0b3d91,
                          barycentre[y / ZOOM * SIDE + x / ZOOM] / peak);
}

int main(int count, char **words) {
    if (count != 2) {
        (void)fputs("usage: shapes picture.png\n", stderr);
        return EXIT_FAILURE;
    }
    make_shapes();
    sbdm_context_t *context = start_context();
    const picture_t picture = picture_new(STEPS * PANEL, 2 * PANEL);
    const sinkhorn_grid_t grid = {.size = sizeof grid, .axes = 2, .cells = {SIDE, SIDE}};
    const sbdm_input_t histograms = sbdm_input_f64(shapes[0], 2, CELLS);
    const sbdm_output_t result = sbdm_output_f64(barycentre, CELLS, 1);
    for (int debias = 0; debias < 2; debias++) {
        for (int step = 0; step < STEPS; step++) {
            const double shares[] = {STEPS - 1 - step, step};
            const sbdm_input_t weights = sbdm_input_f64(shares, 2, 1);
            const sinkhorn_barycentre_options_t options = {
                .size = sizeof options, .weights = &weights, .debias = debias};
            check(context, sinkhorn_barycentre(context, &grid, NULL, &histograms, EPSILON, &options,
                                               &result));
            draw(picture, step * PANEL, debias * PANEL);
        }
    }
    picture_finish(picture, words[1]);
    sbdm_context_destroy(context);
    return EXIT_SUCCESS;
}
