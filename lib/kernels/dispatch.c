#include "kernels/kernels.h"

extern const sbi_kernels_t sbi_table_portable, sbi_table_avx2, sbi_table_avx512, sbi_table_neon,
    sbi_table_bf16_avx512;

const sbi_kernels_t *sbi_kernels(sbdm_isa_t isa) {
    switch (isa) {
#if defined(__x86_64__)
    case SBDM_ISA_AVX512_BF16:
        return &sbi_table_bf16_avx512;
    case SBDM_ISA_AVX512:
        return &sbi_table_avx512;
    case SBDM_ISA_AVX2:
        return &sbi_table_avx2;
#elif defined(__aarch64__)
    case SBDM_ISA_NEON:
        return &sbi_table_neon;
#endif
    default:
        return &sbi_table_portable;
    }
}
