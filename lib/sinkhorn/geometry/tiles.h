/* Reads a cost that writes its own tiles, a block of one side's points at a time. */
#ifndef SBI_SINKHORN_GEOMETRY_TILES_H
#define SBI_SINKHORN_GEOMETRY_TILES_H

#include "sinkhorn/geometry/cost.h"

typedef struct {
    /* The caller sets these. */
    sbdm_context_t *context;
    const sbi_problem_t *problem;
    sinkhorn_side_t side;           /* of the rows */
    const sbdm_input_t *new_points; /* the rows, in place of that side's own; or NULL */
    sbi_list_t columns;
    int64_t block_rows;

    bool concurrent; /* whether tasks may read */
    double *column_points;
    sbi_per_worker_t blocks;
} sbi_tile_reader_t;

sbdm_status_t sbi_tile_reader_init(sbi_arena_t *memory, sbi_tile_reader_t *reader);

/* A tile for those rows, with its points but not its costs. It lasts until the worker's next. */
sbi_cost_tile_t sbi_lay_tile(const sbi_tile_reader_t *reader, int worker, sbi_list_t rows);

/* The same with its costs. */
sbdm_status_t sbi_read_tile(const sbi_tile_reader_t *reader, int worker, sbi_list_t rows,
                            sbi_cost_tile_t *tile);

/* The `split` of such a cost. The offsets are its row minima, and then the column minima of what is
 * left. Where the problem allows, points that can reach no weight leave the weighted lists. */
sbdm_status_t sbi_split_by_minima(sbdm_context_t *context, sbi_arena_t *memory,
                                  sbi_problem_t *problem);

#endif
