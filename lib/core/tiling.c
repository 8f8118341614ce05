#include "core/tiling.h"

enum {
    CONCURRENT_TILE_ROWS = 96, /* enough to pay for reading the weights, few enough to stay in L2 */
    LEAST_TILE_ROWS = 6,
    SERIAL_TILE_ROWS = 1024,
};

sbi_tiling_t sbi_tiling(const sbdm_context_t *context, bool concurrent, int64_t total_rows) {
    const int threads = concurrent ? context->threads : 1;
    const int64_t most = concurrent ? CONCURRENT_TILE_ROWS : SERIAL_TILE_ROWS;
    /* Every thread gets as many tiles, all of about one size. */
    const int64_t tiles = sbi_round_up(sbi_divide_up(total_rows, most), threads);
    const int64_t even = sbi_round_up(sbi_divide_up(total_rows, tiles), 2);
    const int64_t rows = sbi_min(sbi_max(even, LEAST_TILE_ROWS), total_rows);
    const int64_t count = sbi_divide_up(total_rows, rows);
    return (sbi_tiling_t){concurrent, (int)sbi_min(count, threads), rows, count};
}
