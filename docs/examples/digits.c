/* Learns handwritten digits, given their labels, and draws new ones.
 *
 *     digits digits.txt picture.png [training steps]
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    IMAGES = 1797,
    SIDE = 8,
    PIXELS = SIDE * SIDE,
    FULL_INK = 16,
    LABELS = 10,
    PER_LABEL = 10,
    DRAWS = LABELS * PER_LABEL,
    ZOOM = 4,
    CELL = (SIDE + 1) * ZOOM,
};

static float images[IMAGES][PIXELS], labels[IMAGES];
static float drawn[DRAWS][PIXELS], wanted[DRAWS];

static int read_digits(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    int count = 0;
    for (char line[256]; count < IMAGES && fgets(line, sizeof line, file);) {
        if (line[0] < '0' || line[0] > '9')
            continue;
        labels[count] = (float)(line[0] - '0');
        for (int j = 0; j < PIXELS; j++)
            images[count][j] = (float)strtol((char[]){line[2 + j], 0}, NULL, FULL_INK + 1);
        count++;
    }
    (void)fclose(file);
    return count;
}

/* Sample i has the label i % LABELS, so each row of the terminal reads from 0 to 9. */
static void print_digits(int first) {
    static const char *const shades[] = {" ", "░", "▒", "▓", "█"};
    for (int y = 0; y < SIDE; y++) {
        for (int label = 0; label < LABELS; label++)
            for (int x = 0; x < SIDE; x++) {
                const double ink = drawn[first + label][y * SIDE + x] / FULL_INK;
                printf("%s", shades[lround(4 * fmin(1, fmax(0, ink)))]);
            }
        printf("\n");
    }
    printf("\n");
}

static void paint(picture_t picture, int column, int row, const float *image, uint32_t colour) {
    for (int y = 0; y < SIDE * ZOOM; y++)
        for (int x = 0; x < SIDE * ZOOM; x++)
            picture_blend(picture, column * CELL + x + ZOOM / 2, row * CELL + y + ZOOM / 2, colour,
                          image[y / ZOOM * SIDE + x / ZOOM] / FULL_INK);
}

static void write_picture(const char *path) {
    const picture_t picture = picture_new((2 * LABELS + 1) * CELL, PER_LABEL * CELL);
    for (int label = 0; label < LABELS; label++)
        for (int i = 0, row = 0; i < IMAGES && row < PER_LABEL; i += 7)
            if (labels[i] == (float)label)
                paint(picture, label, row++, images[i], 0x202020);
    for (int i = 0; i < DRAWS; i++)
        paint(picture, LABELS + 1 + i % LABELS, i / LABELS, drawn[i], 0x0b3d91);
    picture_finish(picture, path);
    printf("Real digits (left) beside generated ones (right): %s\n", path);
}

int main(int count, char **words) {
    if (count < 3 || read_digits(words[1]) != IMAGES) {
        (void)fputs("usage: digits digits.txt picture.png [training steps]\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 0; i < DRAWS; i++)
        wanted[i] = (float)(i % LABELS);
    const sbdm_input_t data = sbdm_input_f32(images[0], IMAGES, PIXELS);
    const sbdm_input_t condition = sbdm_input_f32(labels, IMAGES, 1);
    const sbdm_input_t given = sbdm_input_f32(wanted, DRAWS, 1);
    const sbdm_output_t samples = sbdm_output_f32(drawn[0], DRAWS, PIXELS);
    const sbdm_column_t category = {sizeof category, .kind = SBDM_COLUMN_CATEGORY};
    const sbdm_model_options_t declared = {sizeof declared, .condition_columns = &category,
                                           .condition_column_count = 1};
    sbdm_training_options_t options;
    sbdm_training_options_init(&options, sizeof options);
    if (count > 3)
        options.steps = strtoll(words[3], NULL, 10);

    sbdm_context_t *context = start_context();
    sbdm_model_t *model;
    check(context, sbdm_model_create(context, &declared, &model));
    check(context, sbdm_model_fit(context, model, &data, &condition, &options));
    check(context, sbdm_model_sample(context, model, &given, NULL, &samples));

    sbdm_training_report_t report = {.size = sizeof report};
    check(context, sbdm_model_training_report(context, model, &report));
    printf("Learned %d digits in %.1f s (%d threads, %s). These are new:\n\n", IMAGES,
           report.seconds, sbdm_context_threads(context), sbdm_isa_name(sbdm_context_isa(context)));
    print_digits(0);
    print_digits(LABELS);
    write_picture(words[2]);
    sbdm_model_destroy(model);
    sbdm_context_destroy(context);
    return EXIT_SUCCESS;
}
