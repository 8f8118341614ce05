/* The names, types and labels that a user gives a fitted model's columns. */
#ifndef SBI_MODEL_HEADINGS_H
#define SBI_MODEL_HEADINGS_H

#include "model/model_private.h"

/* The fit has its tables. */
void sbi_describe_headings(sbi_archive_t *archive, sbi_fit_t *fit);

#endif
