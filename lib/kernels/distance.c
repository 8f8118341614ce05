/* Sums of Euclidean distances. They come from differences, which do not cancel as dot products do.
 */
#include "kernels/variant.h"
#include "kernels/vector.h"

enum {
    TILE_ROWS = 4
};

INLINE double sum_for(int rows, const float *points, int64_t depth, const float *panels,
                      int64_t count) {
    static const float lanes[SBI_PANEL] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    double total = 0;
    for (int64_t first = 0; first < count; first += SBI_PANEL, panels += depth * SBI_PANEL) {
        vec_t squares[TILE_ROWS][PANEL_VECTORS] = {0}, sum = {0};
        for (int64_t k = 0; k < depth; k++) {
            UNROLL
            for (int i = 0; i < rows; i++) {
                UNROLL
                for (int64_t v = 0; v < PANEL_VECTORS; v++) {
                    const vec_t gap =
                        vec_load(panels + k * SBI_PANEL + v * LANES) - points[i * depth + k];
                    squares[i][v] = vec_fma(gap, gap, squares[i][v]);
                }
            }
        }
        UNROLL
        for (int64_t v = 0; v < PANEL_VECTORS; v++) {
            const bits_t present =
                (bits_t)(vec_load(lanes + v * LANES) < (float)sbi_min(count - first, SBI_PANEL));
            UNROLL
            for (int i = 0; i < rows; i++)
                sum += (vec_t)(present & (bits_t)vec_sqrt(squares[i][v]));
        }
        total += vec_sum(sum);
    }
    return total;
}

double KERNEL(distance_sum)(int64_t rows, const float *points, int64_t depth, const float *panels,
                            int64_t count) {
    double total = 0;
    for (; rows >= TILE_ROWS; rows -= TILE_ROWS, points += TILE_ROWS * depth)
        total += sum_for(TILE_ROWS, points, depth, panels, count);
    for (; rows > 0; rows--, points += depth)
        total += sum_for(1, points, depth, panels, count);
    return total;
}
