/* Structs that start with their size, so that programs and the library may differ in age. */
#ifndef SBI_CORE_SIZED_H
#define SBI_CORE_SIZED_H

#include "core/context_private.h"

/* The body of an _init call: as many of the defaults as fit, and zeros after them. */
void sbi_sized_init(void *target, size_t size, const void *defaults, size_t defaults_size);

/* Lays the caller's struct, which may be NULL, over `own`, which holds the defaults. */
sbdm_status_t sbi_sized_read(sbdm_context_t *context, const char *name, const void *given,
                             void *own);

/* Reads options in which 0 can be a choice. Unless `explicit_zeros`, a field of `own`, ends up set,
 * every 0 gives way to its default. `defaults` sets it, and its other fields that are not 0 are all
 * 8 bytes wide. */
sbdm_status_t sbi_read_options(sbdm_context_t *context, const char *name, const void *given,
                               const void *defaults, void *own, int64_t *explicit_zeros);

/* Refuses a struct whose reserved field is set, so that a later version can give it a meaning. */
sbdm_status_t sbi_check_reserved(sbdm_context_t *context, const char *name, int64_t reserved);

/* As sbi_sized_read with no context, for a struct that is not NULL. Returns whether it was
 * accepted. */
bool sbi_sized_copy(const void *given, void *own);

/* Fills the caller's struct from `own`, up to the size that the caller has set. A longer one gets
 * zeros for the rest, and its size becomes that of `own`, to say how much was filled. */
sbdm_status_t sbi_sized_write(sbdm_context_t *context, const char *name, const void *own,
                              void *target);

#endif
