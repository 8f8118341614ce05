/* Rows as points, for telling how alike they are. A number is in units of about three deviations of
 * its column's bulk. Different categories, and a gap and a number, are at least 1 apart. */
#ifndef SBI_TABLE_EMBEDDING_H
#define SBI_TABLE_EMBEDDING_H

#include "kernels/kernels.h"
#include "table/columns/cells.h"

/* Data with its condition beside it, which may have no view. */
typedef struct {
    sbi_cells_t cells[2];
    sbi_declarations_t declarations[2];
} sbi_joined_t;

static inline int64_t sbi_joined_columns(const sbi_joined_t *j) {
    return j->cells[0].view->columns + (j->cells[1].view ? j->cells[1].view->columns : 0);
}

static inline double sbi_joined_at(const sbi_joined_t *j, int64_t row, int64_t column) {
    const int64_t first = j->cells[0].view->columns;
    return column < first ? sbi_cell_at(&j->cells[0], row, column)
                          : sbi_cell_at(&j->cells[1], row, column - first);
}

static inline sbdm_column_kind_t sbi_joined_kind(const sbi_joined_t *j, int64_t column) {
    const int64_t first = j->cells[0].view->columns;
    return sbi_declared(&j->declarations[column >= first], column < first ? column : column - first)
        .kind;
}

/* Some of a table's rows. */
typedef struct {
    const sbi_joined_t *table;
    const int64_t *rows; /* NULL for the first `count` */
    int64_t count;
} sbi_row_set_t;

static inline double sbi_set_at(sbi_row_set_t set, int64_t index, int64_t column) {
    return sbi_joined_at(set.table, set.rows ? set.rows[index] : index, column);
}

typedef struct {
    bool is_category;
    double centre;
    double unit;
    float least_gap;
    int64_t sample_count;
    double *sample; /* sorted, without gaps */
    double gap_share;
} sbi_column_scale_t;

typedef struct {
    int64_t depth;
    sbi_column_scale_t *axes;
    int64_t count; /* of points, padded to whole panels */
    float *panels;
} sbi_embedding_t;

static inline float sbi_embedded(const sbi_embedding_t *e, int64_t point, int64_t column) {
    return e->panels[(point / SBI_PANEL * e->depth + column) * SBI_PANEL + point % SBI_PANEL];
}

/* Embeds the first `columns` columns of the set, in scratch. Past 16,384, the rest are left out. */
sbdm_status_t sbi_embed(sbdm_context_t *context, sbi_row_set_t set, int64_t columns,
                        sbi_embedding_t *embedding);

/* Writes a row of any set as a point. Unless it is NULL, `floors` gets how close in each column a
 * stranger comes with ease: the step of its values, or the share of a common one. A zero, and a
 * value at either end such as a −999, could be anybody's. */
void sbi_embed_row(const sbi_embedding_t *embedding, sbi_row_set_t set, int64_t index, float *point,
                   float *floors);

#endif
