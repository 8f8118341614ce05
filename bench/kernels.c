/* Times each kernel on one core, as a share of that core's measured limit: its multiply-add peak,
 * or for the kernels that stream, the speed of a copy in place. It reaches past the public API. */
#include "core/cpu.h"
#include "linalg/product.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGE = 1 << 24, /* floats, beyond any cache */
    ROWS = 96,
    LENGTH = 4096,
};

typedef double spin_fn(int64_t repeats, float *result);
spin_fn sbi_spin_portable, sbi_spin_avx2, sbi_spin_avx512, sbi_spin_neon;

typedef struct {
    const sbi_kernels_t *kernels;
    spin_fn *spin;
    float *arrays[5];
    int64_t size; /* what a case varies */
} bench_t;

/* Each case returns the operations or bytes that it got through. */
typedef double case_fn(const bench_t *b);

static double spin(const bench_t *b) {
    return b->spin(1 << 20, &(float){1});
}

static double copy(const bench_t *b) {
    memmove(b->arrays[0], b->arrays[0] + SBI_PANEL, (size_t)LARGE * sizeof(float));
    return 2.0 * LARGE * sizeof(float);
}

static double multiply(const bench_t *b, bool transposed) {
    const int64_t n = b->size, stride = sbi_spread_stride(n);
    const sbi_product_t product = {.rows = ROWS,
                                   .depth = n,
                                   .panels = n / SBI_PANEL,
                                   .a = b->arrays[0],
                                   .a_row = stride,
                                   .a_depth = 1,
                                   .b = b->arrays[1],
                                   .b_strides = sbi_packed_strides(b->kernels, n, n),
                                   .b_transposed = transposed,
                                   .c = b->arrays[4],
                                   .c_strides = {stride, SBI_PANEL}};
    sbi_product(b->kernels, &product);
    return 2.0 * ROWS * (double)(n * n);
}

static double product(const bench_t *b) {
    return multiply(b, false);
}

static double product_back(const bench_t *b) {
    return multiply(b, true);
}

/* A pair takes a multiply-add for each coordinate, five for 2^x, and seven single operations. */
static double gibbs(const bench_t *b) {
    const int depth = (int)b->size;
    const int64_t rows = depth ? 64 : LARGE / LENGTH;
    sbi_gibbs_t g = {.count = SBI_GIBBS_ROWS,
                     .depth = depth,
                     .length = LENGTH,
                     .scale = 1,
                     .bias = b->arrays[1],
                     .columns = b->arrays[2],
                     .column_strides = sbi_packed_strides(b->kernels, depth, LENGTH),
                     .weights = b->arrays[4],
                     .weight_stride = LENGTH + SBI_PANEL};
    for (int64_t row = 0; row < rows; row += SBI_GIBBS_ROWS) {
        for (int i = 0; i < SBI_GIBBS_ROWS; i++)
            g.rows[i] = b->arrays[0] + (row + i) * LENGTH;
        b->kernels->f32.weigh(&g);
    }
    return (double)(rows * LENGTH) * (depth ? 2 * (depth + 5) + 7 : (int)sizeof(float));
}

/* A coordinate takes a subtraction and a multiply-add. */
static double distances(const bench_t *b) {
    b->kernels->distance_sum(64, b->arrays[0], b->size, b->arrays[1], 512);
    return 3.0 * 64 * 512 * (double)b->size;
}

static double adamw(const bench_t *b) {
    const sbi_adam_t step = {0.9f, 0.99f, 1e-6f, 1e-8f, 1, 0.01f};
    const sbi_strides_t strides = {SBI_PANEL, LARGE};
    const sbi_patch_t patch = {LARGE / SBI_PANEL, 1, strides, b->arrays[0], strides};
    b->kernels->adam(&step, patch, b->arrays[1], b->arrays[2]);
    b->kernels->descend(&step, patch, b->arrays[3], b->arrays[4]);
    return 11.0 * LARGE * sizeof(float);
}

static double rate(case_fn *run, bench_t b, int64_t size) {
    b.size = size;
    double best = 0;
    for (int repeat = 0; repeat < 5; repeat++) {
        const double start = sbi_seconds();
        double work = 0;
        while (sbi_seconds() - start < 0.04)
            work += run(&b);
        best = fmax(best, 1e-9 * work / (sbi_seconds() - start));
    }
    return best;
}

static spin_fn *spin_for(sbdm_isa_t isa) {
#if defined(__x86_64__)
    return isa >= SBDM_ISA_AVX512 ? sbi_spin_avx512
           : isa == SBDM_ISA_AVX2 ? sbi_spin_avx2
                                  : sbi_spin_portable;
#elif defined(__aarch64__)
    return isa == SBDM_ISA_NEON ? sbi_spin_neon : sbi_spin_portable;
#else
    (void)isa;
    return sbi_spin_portable;
#endif
}

int main(void) {
    static const struct {
        const char *name;
        case_fn *run;
        int64_t size;
        bool streams;
    } cases[] = {{"product, 96 x 64 x 64", product, 64, false},
                 {"product, 96 x 256 x 256", product, 256, false},
                 {"product, 96 x 1024 x 1024", product, 1024, false},
                 {"transposed, 96 x 256 x 256", product_back, 256, false},
                 {"Gibbs rows, 3-D points", gibbs, 3, false},
                 {"distances, 50-D", distances, 50, false},
                 {"Gibbs rows, cached costs", gibbs, 0, true},
                 {"AdamW", adamw, 0, true}};
    const sbdm_isa_t isa = sbi_cpu_best_isa();
    bench_t b = {sbi_kernels(isa), .spin = spin_for(isa)};
    float *memory = aligned_alloc(64, 5 * (LARGE + (size_t)LENGTH) * sizeof *memory);
    if (!memory)
        return EXIT_FAILURE;
    for (int64_t i = 0; i < 5 * (LARGE + (int64_t)LENGTH); i++)
        memory[i] = 0.01f * (float)(1 + i % 7);
    for (int64_t i = 0; i < 5; i++)
        b.arrays[i] = memory + i * (LARGE + 17 * SBI_PANEL);
    const double limits[2] = {rate(spin, b, 0), rate(copy, b, 0)};
    printf("One core with %s: %.0f GFLOP/s of multiply-adds, and %.1f GB/s read and written\n\n",
           sbdm_isa_name(isa), limits[0], limits[1]);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double value = rate(cases[i].run, b, cases[i].size);
        printf("%-28s %6.1f %-8s %3.0f%%\n", cases[i].name, value,
               cases[i].streams ? "GB/s" : "GFLOP/s", 100 * value / limits[cases[i].streams]);
    }
    free(memory);
    return EXIT_SUCCESS;
}
