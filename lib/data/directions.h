/* Projection pursuit (Friedman and Tukey 1974). A network is slow to find the few directions, among
 * many, in which points have a shape: by then it has learned them by heart. So they are looked for
 * first, and it gets Fourier features along each. */
#ifndef SBI_DATA_DIRECTIONS_H
#define SBI_DATA_DIRECTIONS_H

#include "approx/fourier.h"

/* The most rows that a search in that many dimensions has use for. */
int64_t sbi_direction_rows(int64_t dimension);

typedef struct {
    int64_t rows; /* of equal weight */
    int64_t dimension;
    double *points;      /* which the search centres and reorders */
    double copies;       /* rows for each independent one */
    double least_spread; /* along a unit vector; any less has no shape that matters */
    double least_departure;
    bool deflates; /* a direction must keep a shape once the earlier ones are regressed out */
} sbi_direction_search_t;

/* The most marked come first. */
typedef struct {
    int64_t count;
    double *vectors; /* one a row, scaled so that the points have a variance of 1 along it */
    /* From a normal law: the squared distance between the characteristic functions at 1, 2 and 3.
     * It is about 0.1 for a uniform law, and 0.8 for two well separated modes. */
    double departures[SBI_MOST_PROJECTIONS];
} sbi_directions_t;

/* The vectors are in scratch. */
sbdm_status_t sbi_find_directions(sbdm_context_t *context, const sbi_direction_search_t *search,
                                  sbi_directions_t *found);

#endif
