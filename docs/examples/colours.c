/* Moves every pixel of one photograph to the colours of another, and draws all three.
 *
 *     colours photograph.png palette.png picture.png
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double EPSILON = 0.01; /* colours run from 0 to 1, so the plan blurs them by 0.07 */

/* A point for each pixel. The caller frees them. */
static float *colours_of(picture_t picture) {
    const size_t count = 3 * (size_t)picture.width * (size_t)picture.height;
    float *colours = allocate(count, sizeof *colours);
    for (size_t i = 0; i < count; i++)
        colours[i] = (float)picture.pixels[i] / 255;
    return colours;
}

static void paste(picture_t picture, int left, picture_t shape, const float *colours) {
    for (int y = 0; y < shape.height; y++) {
        for (int x = 0; x < shape.width; x++) {
            uint32_t colour = 0;
            for (int channel = 0; channel < 3; channel++)
                colour = colour << 8 | (uint32_t)lroundf(255 * *colours++);
            picture_blend(picture, left + x, y, colour, 1);
        }
    }
}

int main(int count, char **words) {
    if (count != 4) {
        (void)fputs("usage: colours photograph.png palette.png picture.png\n", stderr);
        return EXIT_FAILURE;
    }
    const picture_t photograph = picture_read(words[1]), palette = picture_read(words[2]);
    const picture_t picture = picture_new(2 * photograph.width + palette.width, photograph.height);
    float *own = colours_of(photograph), *wanted = colours_of(palette);
    paste(picture, 0, photograph, own);
    paste(picture, photograph.width, palette, wanted);

    const sbdm_input_t source =
                           sbdm_input_f32(own, (int64_t)photograph.width * photograph.height, 3),
                       target = sbdm_input_f32(wanted, (int64_t)palette.width * palette.height, 3);
    const sbdm_output_t moved = sbdm_output_f32(own, source.rows, 3);
    const sinkhorn_options_t options = {.size = sizeof options, .tolerance = 1e-3};
    sbdm_context_t *context = start_context();
    sinkhorn_t *solver;
    check(context, sinkhorn_create(context, &solver));
    check(context,
          sinkhorn_solve_points(context, solver, &source, &target, NULL, NULL, EPSILON, &options));
    check(context, sinkhorn_extend(context, solver, SINKHORN_SOURCE, NULL, NULL, &moved));

    paste(picture, photograph.width + palette.width, photograph, own);
    picture_finish(picture, words[3]);
    sinkhorn_destroy(solver);
    sbdm_context_destroy(context);
    free(own);
    free(wanted);
    free(photograph.pixels);
    free(palette.pixels);
    return EXIT_SUCCESS;
}
