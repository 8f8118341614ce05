/* Every table of kernels that can run here. */
#ifndef TESTS_VARIANTS_H
#define TESTS_VARIANTS_H

#include "core/cpu.h"
#include "kernels/kernels.h"

extern const sbi_kernels_t sbi_table_bf16_emulated;

/* Gives NULL after the last. */
static inline const sbi_kernels_t *variant(int index) {
    for (sbdm_isa_t isa = SBDM_ISA_PORTABLE; isa <= SBDM_ISA_AVX512_BF16; isa++)
        if (sbi_cpu_runs(isa) && index-- == 0)
            return sbi_kernels(isa);
#ifdef WITH_EMULATED_AVX512
    if (index == 0)
        return &sbi_table_bf16_emulated;
#endif
    return NULL;
}

#endif
