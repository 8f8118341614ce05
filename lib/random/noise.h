/* The library's own streams of noise. */
#ifndef SBI_RANDOM_NOISE_H
#define SBI_RANDOM_NOISE_H

#include "core/context_private.h"
#include "kernels/kernels.h"

enum {
    SBI_MAX_STEPS = (1 << 24) - 1
};

/* Streams below 128 are the user's. The numbers are part of what a seed means. */
typedef enum {
    SBI_STREAM_START = 128,
    SBI_STREAM_SAMPLER = 129,
    SBI_STREAM_PROCESS = 130,
    SBI_STREAM_WEIGHTS = 131,
    SBI_STREAM_TRAINING = 133,
    SBI_STREAM_VALIDATION = 134,
    SBI_STREAM_PLAN = 135,
    SBI_STREAM_COUPLING = 136,
    SBI_STREAM_DIRECTIONS = 137,
    SBI_STREAM_METROPOLIS = 138,
    SBI_STREAM_TIES = 139
} sbi_stream_t;

static inline sbi_counter_t sbi_counter(uint64_t seed, sbi_stream_t stream, int64_t first_row,
                                        int64_t step) {
    return (sbi_counter_t){seed, (uint64_t)first_row, (uint32_t)stream << 24 | (uint32_t)step};
}

/* The finaliser of SplitMix64, which is one to one, and keeps 0. */
static inline uint64_t sbi_mix(uint64_t x) {
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

/* A seed for one of several uses of a stream within a job. */
static inline uint64_t sbi_derive_seed(uint64_t seed, uint64_t use) {
    return sbi_mix(seed) + use;
}

/* Leaves room for any number of rows after the first. */
static inline sbdm_status_t sbi_check_first_sample(sbdm_context_t *context, int64_t first_sample) {
    return sbi_check_integer(context, "first_sample", first_sample, 0, INT64_MAX / 2);
}

/* Uniform on (0, 1). */
static inline double sbi_uniform(uint32_t bits) {
    return (bits + 0.5) * 0x1p-32;
}

/* The same, as a fixed function of a key, where no seed has a say. */
static inline double sbi_hashed_uniform(uint64_t key) {
    return sbi_uniform((uint32_t)sbi_mix(key));
}

/* Uniform from two words, and to full precision. */
static inline double sbi_fine_uniform(const uint32_t bits[2]) {
    return ((double)((uint64_t)bits[0] << 20 | bits[1] >> 12) + 0.5) * 0x1p-52;
}

/* Uniform below `count`, from two words. */
static inline int64_t sbi_uniform_index(const uint32_t bits[2], int64_t count) {
    return sbi_min((int64_t)(sbi_fine_uniform(bits) * (double)count), count - 1);
}

/* Turns weights into their running sums. */
void sbi_accumulate(int64_t count, double *weights);

/* An index drawn by those weights, from two words. It never has weight 0, unless all do. */
int64_t sbi_pick(const double *cumulative, int64_t count, const uint32_t bits[2]);

/* Whether one of a key's events happens, given its chance over 2^64. */
static inline bool sbi_happens(uint64_t key, int64_t event, uint64_t chance) {
    return sbi_mix(key + (uint64_t)event + 1) < chance;
}

#endif
