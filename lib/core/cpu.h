/* What the machine offers. sbi_seconds comes with it. */
#ifndef SBI_CORE_CPU_H
#define SBI_CORE_CPU_H

#include "core/os/machine.h"

#include <sbdm/context.h>

bool sbi_cpu_runs(sbdm_isa_t isa);
sbdm_isa_t sbi_cpu_best_isa(void);

/* The default number of threads: the usable cores, or OMP_NUM_THREADS if that is fewer. */
int sbi_cpu_count(void);

#endif
