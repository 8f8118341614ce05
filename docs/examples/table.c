/* Makes a synthetic copy of a raw table, prints how good it is, and draws each real column beside
 * its generated twin. The table has codes, counts, gaps, many zeros, long tails, and a total.
 *
 *     table health.txt picture.png [training steps]
 */
#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ROWS = 4096,
    COLUMNS = 10,
    BINS = 24,
    BAR = 4, /* pixels */
    MARGIN = 12,
    PANEL_WIDTH = BINS * 2 * BAR + 2 * MARGIN,
    PANEL_HEIGHT = 130,
    ACROSS = 5,
};

static const char *const NAMES[COLUMNS] = {"site",      "female",  "age",        "income",
                                           "health",    "visits",  "outpatient", "drugs",
                                           "inpatient", "spending"};

static double real[MOST_ROWS][COLUMNS], made[MOST_ROWS][COLUMNS];
static int64_t people[MOST_ROWS];

static int read_table(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    int count = 0;
    for (char line[256]; count < MOST_ROWS && fgets(line, sizeof line, file);) {
        if (line[0] == '#')
            continue;
        char *next;
        people[count] = strtoll(line, &next, 10);
        for (int j = 0; j < COLUMNS; j++)
            real[count][j] = strtod(next, &next);
        count++;
    }
    (void)fclose(file);
    return count;
}

static void print_report(sbdm_context_t *context, const sbdm_model_t *model) {
    printf("%-11s %-11s %8s   and three of the new rows\n", "column", "kind", "distance");
    for (int j = 0; j < COLUMNS; j++) {
        sbdm_column_report_t column = {.size = sizeof column};
        check(context, sbdm_model_column_report(context, model, j, &column));
        printf("%-11s %-11s %8.3f %9g %9g %9g\n", NAMES[j], sbdm_column_kind_name(column.kind),
               column.distance, made[0][j], made[1][j], made[2][j]);
    }
    sbdm_quality_t q = {.size = sizeof q};
    check(context, sbdm_model_quality(context, model, &q));
    printf("\nAgainst %d held-out rows   generated   real\n", (int)q.rows);
    printf("worst column's distance %13.3f %6.3f\n", q.worst_distance, q.real_worst_distance);
    printf("error in dependence %17.3f %6.3f\n", q.dependence_error, q.real_dependence_error);
    printf("share of near-copies %16.3f %6.3f\n\n", q.near_copies, q.real_near_copies);
}

/* Counts and dollars are on a log scale. A gap goes in the last bin. */
static int bin_of(double value, int column, double most) {
    if (isnan(value))
        return BINS - 1;
    const double place = column >= 5 ? log1p(value) / log1p(most) : value / most;
    return (int)(fmin(place, 1) * (BINS - 3) + 0.5);
}

/* Bars rise as the root of their counts, so that rare values show. */
static void draw_column(picture_t picture, int column, int rows) {
    static const uint32_t colours[] = {0x505050, 0x2f7ed8};
    double most = 0, counts[BINS][2] = {0}, tallest = 0;
    for (int i = 0; i < rows; i++)
        most = fmax(most, real[i][column]);
    for (int i = 0; i < rows; i++)
        for (int side = 0; side < 2; side++)
            tallest = fmax(tallest,
                           ++counts[bin_of((side ? made : real)[i][column], column, most)][side]);
    const int left = column % ACROSS * PANEL_WIDTH + MARGIN,
              bottom = (column / ACROSS + 1) * PANEL_HEIGHT - MARGIN;
    for (int x = 0; x < BINS * 2 * BAR; x++) {
        const double height =
            (PANEL_HEIGHT - 2 * MARGIN) * sqrt(counts[x / BAR / 2][x / BAR % 2] / tallest);
        picture_blend(picture, left + x, bottom + 1, 0xb0b0b0, 1);
        for (int y = 0; y < height && x % (2 * BAR) < 2 * BAR - 1; y++)
            picture_blend(picture, left + x, bottom - y, colours[x / BAR % 2], height - y);
    }
}

int main(int count, char **words) {
    const int rows = count < 3 ? 0 : read_table(words[1]);
    if (rows == 0) {
        (void)fputs("usage: table health.txt picture.png [training steps]\n", stderr);
        return EXIT_FAILURE;
    }
    /* All else about the columns is found. */
    const sbdm_column_t declared[] = {{sizeof *declared, .index = 0, .kind = SBDM_COLUMN_CATEGORY},
                                      {sizeof *declared, .index = 4, .gaps = 1}};
    const sbdm_model_options_t options = {sizeof options, .columns = declared, .column_count = 2};
    const sbdm_rows_t about = {sizeof about, rows, .groups = people};
    const sbdm_training_options_t training = {sizeof training, .rows = &about,
                                              .steps = count > 3 ? strtoll(words[3], NULL, 10) : 0};
    const sbdm_input_t data = sbdm_input_f64(real[0], rows, COLUMNS);
    const sbdm_output_t samples = sbdm_output_f64(made[0], rows, COLUMNS);

    sbdm_context_t *context = start_context();
    sbdm_model_t *model;
    check(context, sbdm_model_create(context, &options, &model));
    check(context, sbdm_model_fit(context, model, &data, NULL, &training));
    check(context, sbdm_model_sample(context, model, NULL, NULL, &samples));
    printf("Learned %d years of people's health care.\n\n", rows);
    print_report(context, model);

    const picture_t picture = picture_new(ACROSS * PANEL_WIDTH, COLUMNS / ACROSS * PANEL_HEIGHT);
    for (int j = 0; j < COLUMNS; j++)
        draw_column(picture, j, rows);
    picture_finish(picture, words[2]);
    printf("Real columns (grey) beside generated ones (blue): %s\n\n", words[2]);
    sbdm_model_destroy(model);
    sbdm_context_destroy(context);
    return EXIT_SUCCESS;
}
