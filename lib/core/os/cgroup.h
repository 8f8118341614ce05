/* The quota of CPU time that Linux's control groups, in either version, put on a process. */
#ifndef SBI_CORE_OS_CGROUP_H
#define SBI_CORE_OS_CGROUP_H

#include "core/base.h"

/* The tightest quota of the process's group and those above it, in cores and rounded up, or
 * INT64_MAX. It reads the process's `cgroup` and `mountinfo` files from these paths. */
int64_t sbi_cgroup_cores(const char *groups_path, const char *mounts_path);

#endif
