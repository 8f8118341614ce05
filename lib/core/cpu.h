/* What the machine offers. */
#ifndef SBI_CORE_CPU_H
#define SBI_CORE_CPU_H

#include "core/base.h"

#include <sbdm/context.h>

bool sbi_cpu_runs(sbdm_isa_t isa);
sbdm_isa_t sbi_cpu_best_isa(void);

/* The cores that this process may run on. */
int sbi_cpu_count(void);

/* A monotonic clock. */
double sbi_seconds(void);

#endif
