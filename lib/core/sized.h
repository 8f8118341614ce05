/* Structs that start with their size, so that programs and the library may differ in age. */
#ifndef SBI_CORE_SIZED_H
#define SBI_CORE_SIZED_H

#include "core/context_private.h"

/* The body of an _init call: as many of the defaults as fit, and zeros after them. */
void sbi_sized_init(void *target, size_t size, const void *defaults, size_t defaults_size);

/* Lays the caller's struct, which may be NULL, over `own`, which holds the defaults. */
sbdm_status_t sbi_sized_read(sbdm_context_t *context, const char *name, const void *given,
                             void *own);

/* The same with no context, for a struct that is not NULL. Returns whether it was accepted. */
bool sbi_sized_copy(const void *given, void *own);

/* Fills the caller's struct from `own`, up to the size that the caller has set. */
sbdm_status_t sbi_sized_write(sbdm_context_t *context, const char *name, const void *own,
                              void *target);

#endif
