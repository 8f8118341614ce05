#include "core/sized.h"

#include <string.h>

enum {
    MAX_SIZE = 4096
};

static size_t size_of(const void *sized) {
    return *(const size_t *)sized;
}

static sbdm_status_t check_size(sbdm_context_t *context, const char *name, size_t size) {
    if (size >= sizeof size && size <= MAX_SIZE && size % sizeof size == 0)
        return SBDM_OK;
    return SBI_REFUSE(context, "%s has size %zu; set its `size` to sizeof, as _init does", name,
                      size);
}

void sbi_sized_init(void *target, size_t size, const void *defaults, size_t defaults_size) {
    if (!target || size < sizeof size)
        return;
    memset(target, 0, size);
    if (defaults)
        memcpy(target, defaults, size < defaults_size ? size : defaults_size);
    memcpy(target, &size, sizeof size);
}

sbdm_status_t sbi_sized_read(sbdm_context_t *context, const char *name, const void *given,
                             void *own) {
    if (!context)
        return SBDM_INVALID_ARGUMENT;
    if (!given)
        return SBDM_OK;
    const size_t size = size_of(given), known = size_of(own);
    SBI_TRY(check_size(context, name, size));
    for (size_t i = known; i < size; i++)
        if (((const char *)given)[i] != 0)
            return SBI_REFUSE(context,
                              "%s sets a field, at byte %zu, that libsbdm %s does not have", name,
                              i, sbdm_version());
    memcpy(own, given, size < known ? size : known);
    memcpy(own, &known, sizeof known);
    return SBDM_OK;
}

sbdm_status_t sbi_sized_write(sbdm_context_t *context, const char *name, const void *own,
                              void *target) {
    SBI_TRY(sbi_require(context, name, target));
    SBI_TRY(check_size(context, name, size_of(target)));
    sbi_sized_init(target, size_of(target), own, size_of(own));
    return SBDM_OK;
}
