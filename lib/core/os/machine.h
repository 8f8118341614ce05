/* Memory, cores and time. */
#ifndef SBI_CORE_OS_MACHINE_H
#define SBI_CORE_OS_MACHINE_H

#include "core/base.h"

/* `alignment` is a power of two, and at least a pointer's. Gives NULL if there is no memory. */
void *sbi_aligned_allocate(size_t bytes, size_t alignment);
void sbi_aligned_release(void *memory);

/* How many cores this process can keep busy, under its affinity and any quota of CPU time. */
int sbi_usable_cores(void);

/* A monotonic clock. */
double sbi_seconds(void);

#endif
