/* Transforms in files. */
#ifndef SBI_TRANSFORM_DESCRIBE_H
#define SBI_TRANSFORM_DESCRIBE_H

#include "store/archive.h"
#include "table/transform.h"

/* All but the domains. Reading starts from a zeroed transform, and takes its arrays from `memory`.
 */
void sbi_describe_transform(sbi_archive_t *archive, sbi_arena_t *memory, const char *section,
                            int64_t condition_dimension, sbi_transform_t *transform);

#endif
