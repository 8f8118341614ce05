#include "example.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 40
};

static void fail(const char *cause) {
    (void)fprintf(stderr, "error: %s\n", cause);
    exit(EXIT_FAILURE);
}

static int32_t show_bar(void *user, const sbdm_progress_t *progress) {
    int *shown = user;
    const int filled = (int)(progress->fraction * BAR_WIDTH);
    if (filled != *shown) {
        char bar[BAR_WIDTH + 1] = {0};
        memset(bar, '#', (size_t)filled);
        (void)fprintf(stderr, "%-9s [%-*s] %3.0f%%\033[K\r", sbdm_stage_name(progress->stage),
                      BAR_WIDTH, bar, 100 * progress->fraction);
        *shown = filled;
    }
    return 0;
}

sbdm_context_t *start_context(void) {
    static int shown = -1;
    sbdm_context_t *context;
    const sbdm_status_t status = sbdm_context_create(NULL, &context);
    if (status != SBDM_OK)
        fail(sbdm_status_string(status));
    if (isatty(STDERR_FILENO))
        sbdm_context_set_progress(context, show_bar, &shown);
    return context;
}

void check(const sbdm_context_t *context, sbdm_status_t status) {
    if (isatty(STDERR_FILENO))
        (void)fputs("\033[K", stderr); /* clears the bar */
    if (status != SBDM_OK)
        fail(sbdm_context_message(context));
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

picture_t picture_new(int width, int height) {
    const size_t bytes = 3 * (size_t)width * (size_t)height;
    return (picture_t){width, height, memset(allocate(bytes, 1), 255, bytes)};
}

picture_t picture_read(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        fail(image.message);
    image.format = PNG_FORMAT_RGB;
    const picture_t picture = picture_new((int)image.width, (int)image.height);
    if (!png_image_finish_read(&image, NULL, picture.pixels, 0, NULL))
        fail(image.message);
    return picture;
}

void picture_blend(picture_t picture, int x, int y, uint32_t colour, double opacity) {
    if (x < 0 || y < 0 || x >= picture.width || y >= picture.height)
        return;
    uint8_t *pixel = picture.pixels + 3 * ((size_t)y * picture.width + x);
    opacity = fmin(1, fmax(0, opacity));
    for (int channel = 0; channel < 3; channel++) {
        const double ink = colour >> (16 - 8 * channel) & 255;
        pixel[channel] = (uint8_t)lround(pixel[channel] + opacity * (ink - pixel[channel]));
    }
}

/* Shares the ink among the four nearest pixels. */
static void splat(plot_t plot, double across, double up, uint32_t colour, double ink) {
    const double x = plot.x + plot.scale * across, y = plot.y - plot.scale * up;
    for (int row = (int)floor(y); row <= (int)floor(y) + 1; row++)
        for (int column = (int)floor(x); column <= (int)floor(x) + 1; column++)
            picture_blend(plot.picture, column, row, colour,
                          ink * (1 - fabs(x - column)) * (1 - fabs(y - row)));
}

void plot_dot(plot_t plot, const double point[2], uint32_t colour) {
    splat(plot, point[0], point[1], colour, 2.5);
}

void plot_line(plot_t plot, const double from[2], const double to[2], uint32_t colour,
               double opacity) {
    const double across = to[0] - from[0], up = to[1] - from[1],
                 length = plot.scale * hypot(across, up);
    const int steps = (int)ceil(length);
    for (int k = 0; k < steps; k++)
        splat(plot, from[0] + across * k / steps, from[1] + up * k / steps, colour,
              opacity * length / steps);
}

void picture_finish(picture_t picture, const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture.width,
                       .height = (png_uint_32)picture.height,
                       .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_file(&image, path, 0, picture.pixels, 0, NULL))
        fail(image.message);
    free(picture.pixels);
}
