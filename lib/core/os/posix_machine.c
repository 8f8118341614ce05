#include "core/os/machine.h"

#include "core/os/cgroup.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20
};

void *sbi_aligned_allocate(size_t bytes, size_t alignment) {
    const bool huge = bytes >= 2 * (size_t)HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : alignment, bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    /* Faulting in small pages can cost more than the first pass over a large array. */
    if (huge)
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void sbi_aligned_release(void *memory) {
    free(memory);
}

int sbi_usable_cores(void) {
    int64_t cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
    cores = sbi_min(cores, sbi_cgroup_cores("/proc/self/cgroup", "/proc/self/mountinfo"));
#endif
    return (int)sbi_max(1, cores);
}

double sbi_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
