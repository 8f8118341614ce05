/* What the tests of time courses share. */
#ifndef TESTS_COURSES_H
#define TESTS_COURSES_H

#include "bridges.h"

/* One label or condition for all the points. */
static inline const sbdm_input_t *constant(int64_t rows, double value) {
    double *values = doubles(rows);
    for (int64_t i = 0; i < rows; i++)
        values[i] = value;
    return in64(values, rows, 1);
}

#endif
