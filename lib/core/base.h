/* Small helpers that every floor uses. */
#ifndef SBI_CORE_BASE_H
#define SBI_CORE_BASE_H

#include <math.h>
#include <sbdm/status.h>
#include <stdbool.h>
#include <string.h>

_Static_assert(sizeof(size_t) == 8, "libsbdm needs a 64-bit target");

#define SBI_PI 3.14159265358979323846

/* Passes a failure up. Memory comes from arenas, so an early return leaks nothing. */
#define SBI_TRY(call)                                                                              \
    do {                                                                                           \
        const sbdm_status_t tried = (call);                                                        \
        if (tried != SBDM_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

/* Unlike GCC, Clang assumes that nobody traps exceptions: it computes a guarded quotient before its
 * guard, and divides in lanes that hold nothing. At the top of a block, this stops it. It also
 * stops vectorisation, so it is not on everywhere. */
#if defined(__clang__) && defined(__x86_64__)
#define SBI_NO_SPECULATION _Pragma("clang fp exceptions(maytrap)")
#else
#define SBI_NO_SPECULATION
#endif

static inline int64_t sbi_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t sbi_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t sbi_clamp(int64_t value, int64_t least, int64_t most) {
    return sbi_min(sbi_max(value, least), most);
}

static inline int64_t sbi_divide_up(int64_t count, int64_t unit) {
    return count / unit + (count % unit > 0);
}

static inline int64_t sbi_round_up(int64_t count, int64_t unit) {
    return sbi_divide_up(count, unit) * unit;
}

/* A product of sizes that saturates, so that an allocation of it fails instead of wrapping. */
static inline int64_t sbi_size_product(int64_t a, int64_t b) {
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

/* 2^64 over the golden ratio. Its multiples spread evenly, and never repeat. */
static const uint64_t SBI_GOLDEN = UINT64_C(0x9e3779b97f4a7c15);

/* Row `index` of a sample of `count` among `rows`, which is all of them if the counts are equal.
 * Golden-ratio steps spread evenly, and fall in step with no period in the data. */
static inline int64_t sbi_scattered_row(int64_t index, int64_t count, int64_t rows) {
    const double share = (double)((uint64_t)index * SBI_GOLDEN >> 12) * 0x1p-52;
    return count == rows ? index : (int64_t)(share * (double)rows);
}

/* Exchanges two entries of an array, each of that many bytes. */
static inline void sbi_swap_entries(void *array, size_t bytes, int64_t i, int64_t j) {
    unsigned char *first = (unsigned char *)array + (size_t)i * bytes,
                  *second = (unsigned char *)array + (size_t)j * bytes;
    for (size_t k = 0; k < bytes; k++) {
        const unsigned char kept = first[k];
        first[k] = second[k];
        second[k] = kept;
    }
}

/* For a weight or a sum that may be 0: gives −∞ there, without the exception that log raises. */
static inline double sbi_log(double x) {
    SBI_NO_SPECULATION
    return x == 0 ? -INFINITY : log(x);
}

static inline uint64_t sbi_bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double sbi_square(double x) {
    return x * x;
}

#endif
