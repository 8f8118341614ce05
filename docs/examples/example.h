/* What the examples share: errors, a progress bar, and a picture to draw in. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <sbdm/sbdm.h>

/* A context on every core, which shows a progress bar on a terminal. */
sbdm_context_t *start_context(void);

/* Ends the program with the context's message, unless the status is SBDM_OK. */
void check(const sbdm_context_t *context, sbdm_status_t status);

/* Zeroed memory, or else the program ends. */
void *allocate(size_t count, size_t size);

/* Starts white. A colour is 0xRRGGBB. */
typedef struct {
    int width;
    int height;
    uint8_t *pixels;
} picture_t;

picture_t picture_new(int width, int height);

/* Reads a PNG file. The caller frees the pixels. */
picture_t picture_read(const char *path);

/* Lays a colour over one pixel, with an opacity from 0 to 1. */
void picture_blend(picture_t picture, int x, int y, uint32_t colour, double opacity);

/* A part of a picture with coordinates of its own: the pixel of its origin, and pixels a unit. */
typedef struct {
    picture_t picture;
    double x;
    double y;
    double scale;
} plot_t;

void plot_dot(plot_t plot, const double point[2], uint32_t colour);
void plot_line(plot_t plot, const double from[2], const double to[2], uint32_t colour,
               double opacity);

/* Writes a PNG file, and frees the picture. */
void picture_finish(picture_t picture, const char *path);

#endif
