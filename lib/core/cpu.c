#include "core/cpu.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

bool sbi_cpu_runs(sbdm_isa_t isa) {
#if defined(__x86_64__)
    if (isa == SBDM_ISA_AVX512)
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
    }
    return "unknown";
}

int sbi_cpu_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sbi_max(1, sysconf(_SC_NPROCESSORS_ONLN));
}

double sbi_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
