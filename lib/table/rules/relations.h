/* The columns that are nearly linear in others. */
#ifndef SBI_TABLE_RULES_RELATIONS_H
#define SBI_TABLE_RULES_RELATIONS_H

#include "table/rules/search.h"

/* Each relation says that Σ coefficient · (value / spread) over `columns` hardly varies. */
typedef struct {
    int64_t order;
    const int64_t *columns;
    int64_t count;
    double *coefficients; /* count × order */
    int64_t *targets;     /* each one's place that has 1 in it, and 0 in every other relation */
    double *residuals;    /* the deviation that each leaves */
    double *deviations;   /* of the columns, in their spreads */
} sbi_relations_t;

/* Fills all but the first two, in scratch, from the rows of the extract that are listed. */
sbdm_status_t sbi_find_relations(const sbi_search_t *search, const int64_t *rows, int64_t row_count,
                                 sbi_relations_t *relations);

#endif
