#include "train/examples.h"

enum {
    CHOICE_STEP,
    NOISE_STEP
};

void sbi_draw_antithetic(const sbi_kernels_t *kernels, uint64_t seed, sbi_stream_t stream,
                         int64_t first_pair, int64_t columns, const sbi_examples_t *examples) {
    kernels->normals(sbi_counter(seed, stream, first_pair, NOISE_STEP),
                     sbi_divide_up(examples->rows, 2), columns, examples->targets);
    for (int64_t i = 0; i < examples->rows; i++) {
        const float sign = i % 2 ? -1 : 1, *noise = examples->targets + i / 2 * columns;
        for (int64_t j = 0; j < columns; j++)
            examples->inputs[i * columns + j] = sign * noise[j];
    }
}

void sbi_choose_pairs(const sbi_kernels_t *kernels, uint64_t seed, int64_t first_pair,
                      int64_t population, sbi_choice_t choices[SBI_DRAW_ROWS / 2]) {
    uint32_t bits[SBI_DRAW_ROWS / 2][3];
    kernels->random_bits(sbi_counter(seed, SBI_STREAM_TRAINING, first_pair, CHOICE_STEP),
                         SBI_DRAW_ROWS / 2, 3, bits[0]);
    for (int i = 0; i < SBI_DRAW_ROWS / 2; i++)
        choices[i] =
            (sbi_choice_t){sbi_uniform_index(bits[i], population), sbi_uniform(bits[i][2])};
}
