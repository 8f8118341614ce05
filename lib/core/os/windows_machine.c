#include "core/os/machine.h"

#include <malloc.h>
#include <windows.h>

void *sbi_aligned_allocate(size_t bytes, size_t alignment) {
    return _aligned_malloc(bytes, alignment);
}

void sbi_aligned_release(void *memory) {
    _aligned_free(memory);
}

/* The mask is empty for a process that spans processor groups. */
int sbi_usable_cores(void) {
    DWORD_PTR allowed, present;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed)
        return __builtin_popcountll(allowed);
    return (int)sbi_max(1, GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

double sbi_seconds(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}
