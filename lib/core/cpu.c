#include "core/cpu.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* The build undoes the flags that it can. This stops the others, and other builds. */
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || FLT_EVAL_METHOD == 2 ||                      \
    (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0)
#error "libsbdm needs IEEE arithmetic: build it without -ffast-math, -mfpmath=387 or their kind"
#endif

bool sbi_cpu_runs(sbdm_isa_t isa) {
#if defined(__x86_64__)
    if (isa == SBDM_ISA_AVX512_BF16 && !__builtin_cpu_supports("avx512bf16"))
        return false;
    if (isa == SBDM_ISA_AVX512 || isa == SBDM_ISA_AVX512_BF16)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    if (isa == SBDM_ISA_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#elif defined(__aarch64__)
    if (isa == SBDM_ISA_NEON)
        return true;
#endif
    return isa == SBDM_ISA_PORTABLE;
}

sbdm_isa_t sbi_cpu_best_isa(void) {
#if defined(__x86_64__)
    /* Zen does twice the multiply-adds in bfloat16. No gain has been measured on other CPUs. */
    if (__builtin_cpu_is("amd") && sbi_cpu_runs(SBDM_ISA_AVX512_BF16))
        return SBDM_ISA_AVX512_BF16;
#endif
    static const sbdm_isa_t fastest_first[] = {SBDM_ISA_AVX512, SBDM_ISA_AVX2, SBDM_ISA_NEON};
    for (size_t i = 0; i < sizeof fastest_first / sizeof *fastest_first; i++)
        if (sbi_cpu_runs(fastest_first[i]))
            return fastest_first[i];
    return SBDM_ISA_PORTABLE;
}

const char *sbdm_isa_name(sbdm_isa_t isa) {
    switch (isa) {
    case SBDM_ISA_BEST:
        return "best";
    case SBDM_ISA_PORTABLE:
        return "portable";
    case SBDM_ISA_AVX2:
        return "avx2";
    case SBDM_ISA_AVX512:
        return "avx512";
    case SBDM_ISA_NEON:
        return "neon";
    case SBDM_ISA_AVX512_BF16:
        return "avx512-bf16";
    }
    return "unknown";
}

/* Schedulers and process pools share out a machine by this variable. In a list, the first number
 * is for the outermost loops. */
int sbi_cpu_count(void) {
    const int cores = sbi_usable_cores();
    const char *text = getenv("OMP_NUM_THREADS");
    if (!text)
        return cores;
    char *end;
    const int64_t asked = strtoll(text, &end, 10);
    end += strspn(end, " \t");
    return asked > 0 && (*end == '\0' || *end == ',') ? (int)sbi_min(asked, cores) : cores;
}
