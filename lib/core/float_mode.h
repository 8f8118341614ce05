/* A thread's floating-point mode: its rounding, its traps, and whether it flushes to zero. */
#ifndef SBI_CORE_FLOAT_MODE_H
#define SBI_CORE_FLOAT_MODE_H

#ifdef __x86_64__
#include <stdint.h>

/* The two control registers. fesetenv moves far more, and yet in MinGW leaves out the first. */
typedef struct {
    uint32_t sse;
    uint16_t x87;
} sbi_float_mode_t;

static inline void sbi_float_mode_get(sbi_float_mode_t *mode) {
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(mode->sse), "=m"(mode->x87));
}

/* An old x87 flag would fire as soon as its trap was enabled, so those are cleared. */
static inline void sbi_float_mode_set(const sbi_float_mode_t *mode) {
    __asm__ volatile("ldmxcsr %0; fnclex; fldcw %1" : : "m"(mode->sse), "m"(mode->x87) : "memory");
}
#else
#include <fenv.h>

typedef fenv_t sbi_float_mode_t;

static inline void sbi_float_mode_get(sbi_float_mode_t *mode) {
    fegetenv(mode);
}

static inline void sbi_float_mode_set(const sbi_float_mode_t *mode) {
    fesetenv(mode);
}
#endif

#endif
