/* Chooses where a model gets Fourier features: along the numbers that were recorded, and along the
 * directions in which the rows have a shape. */
#include "data/directions.h"
#include "linalg/product.h"
#include "model/fit/stages.h"

/* Each projection adds eight inputs, and many more would drown the rest. */
enum {
    MOST_AXES = 32,
    MOST_DIRECTIONS = 8,
};

/* Skew and heavy tails stay below this, and are learned without help. */
static const double LEAST_DEPARTURE = 0.08;

/* In normal scores. */
static const double LEAST_SPREAD = 1e-4;

/* A number on a grid, or with values that have a mass of their own, has more fine structure. */
static bool is_recorded(const sbi_column_t *column) {
    return column->level_count > 0 || sbi_lattice_spacing(&column->support.lattice) > 0;
}

static void choose_axes(const sbi_table_t *t, sbi_fourier_t *f) {
    for (int64_t k = 0; k < t->dimension && f->axis_count <= MOST_AXES; k++)
        if (is_recorded(&t->maps[sbi_slot_of(t, k)]))
            f->axes[f->axis_count++] = k;
    f->axis_count = f->axis_count <= MOST_AXES ? f->axis_count : 0;
}

/* The leading dimensions, which every row has. */
static int64_t common_dimensions(const sbi_table_t *t) {
    int64_t k = 0;
    while (k < t->dimension && sbi_always_has_number(&t->maps[sbi_slot_of(t, k)]))
        k++;
    return k;
}

/* The search is among the numbers before they were whitened, whose principal axes are good guesses.
 */
sbdm_status_t sbi_choose_features(const sbi_training_set_t *set) {
    sbi_fit_t *fit = set->model->fit;
    const sbi_table_t *t = &fit->data;
    if (t->scaling == SBI_IDENTITY || !sbi_takes_any_shape(set->model->options.approximator))
        return SBDM_OK;
    choose_axes(t, &fit->diffusion.fourier);
    const int64_t d = common_dimensions(t);
    if (d < 2)
        return SBDM_OK;
    const sbi_subset_t *training = &set->split.training;
    const int64_t rows = sbi_min(training->count, sbi_direction_rows(d));
    double *latent = sbi_scratch(set->context, (2 * rows + MOST_DIRECTIONS) * d, sizeof *latent);
    float *directions =
        sbi_scratch(set->context, MOST_DIRECTIONS * t->dimension, sizeof *directions);
    if (!latent || !directions)
        return SBDM_OUT_OF_MEMORY;
    const double *colour = t->whitening.colour;
    double *points = colour ? latent + rows * d : latent, *turned = latent + 2 * rows * d;
    for (int64_t i = 0; i < rows; i++)
        sbi_widen(d, set->data.latent + sbi_row_among(training, i, rows) * t->dimension,
                  latent + i * d);
    if (colour)
        sbi_dgemm(SBI_PLAIN, SBI_PLAIN, rows, d, d, latent, colour, points);
    sbi_directions_t found;
    SBI_TRY(sbi_find_directions(
        set->context,
        &(sbi_direction_search_t){
            rows, d, points, fmax(1, set->split.copies * (double)rows / (double)training->count),
            LEAST_SPREAD, .least_departure = LEAST_DEPARTURE},
        &found));
    const int64_t count = sbi_min(found.count, MOST_DIRECTIONS);
    if (colour)
        sbi_dgemm(SBI_PLAIN, SBI_TRANSPOSED, MOST_DIRECTIONS, d, d, found.vectors, colour, turned);
    for (int64_t p = 0; p < count; p++)
        sbi_narrow(d, (colour ? turned : found.vectors) + p * d, directions + p * t->dimension);
    sbi_fourier_t *fourier = &fit->diffusion.fourier;
    SBI_TRY(sbi_fourier_set_directions(set->context, &fit->tables, directions, count, fourier));
    /* Or a few features would be lost among many numbers. */
    fourier->height = fmaxf(fourier->height, sbi_balanced_height(fourier));
    return SBDM_OK;
}
