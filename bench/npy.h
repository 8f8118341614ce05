/* NumPy's .npy files, for vectors and matrices. */
#ifndef BENCH_NPY_H
#define BENCH_NPY_H

#include <sbdm/matrix.h>
#include <stdbool.h>
#include <stdio.h>

/* Gives contiguous rows in the machine's byte order; a vector becomes one column. Booleans,
 * integers and float16 become the narrower of float32 and float64 that holds their type. Returns
 * NULL, and then the caller frees array->data, or else what is wrong with the file. */
const char *npy_read(FILE *file, sbdm_output_t *array);

/* Writes contiguous rows, with shape (n,) if `as_vector`. */
bool npy_write(FILE *file, const sbdm_output_t *array, bool as_vector);

size_t npy_element_size(sbdm_type_t type);

#endif
