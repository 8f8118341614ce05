#include "core/sized.h"

#include <string.h>

enum {
    MAX_SIZE = 4096
};

static size_t size_of(const void *sized) {
    return *(const size_t *)sized;
}

static bool is_size(size_t size) {
    return size >= sizeof size && size <= MAX_SIZE && size % sizeof size == 0;
}

static sbdm_status_t check_size(sbdm_context_t *context, const char *name, size_t size) {
    if (is_size(size))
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

/* Of the first byte that is set and that `own` lacks, or else 0. */
static size_t unknown_offset(const void *given, const void *own) {
    for (size_t i = size_of(own); i < size_of(given); i++)
        if (((const char *)given)[i] != 0)
            return i;
    return 0;
}

bool sbi_sized_copy(const void *given, void *own) {
    if (!is_size(size_of(given)) || unknown_offset(given, own) > 0)
        return false;
    const size_t size = size_of(given), known = size_of(own);
    memcpy(own, given, size < known ? size : known);
    memcpy(own, &known, sizeof known);
    return true;
}

sbdm_status_t sbi_sized_read(sbdm_context_t *context, const char *name, const void *given,
                             void *own) {
    if (!context)
        return SBDM_INVALID_ARGUMENT;
    if (!given || sbi_sized_copy(given, own))
        return SBDM_OK;
    SBI_TRY(check_size(context, name, size_of(given)));
    return SBI_REFUSE(context, "%s sets a field, at byte %zu, that libsbdm %s does not have", name,
                      unknown_offset(given, own), sbdm_version());
}

sbdm_status_t sbi_read_options(sbdm_context_t *context, const char *name, const void *given,
                               const void *defaults, void *own, int64_t *explicit_zeros) {
    static const char zero[sizeof(int64_t)];
    memcpy(own, defaults, size_of(defaults));
    SBI_TRY(sbi_sized_read(context, name, given, own));
    if (*explicit_zeros)
        return SBDM_OK;
    for (size_t at = 0; at < size_of(defaults); at += sizeof zero)
        if (memcmp((char *)own + at, zero, sizeof zero) == 0)
            memcpy((char *)own + at, (const char *)defaults + at, sizeof zero);
    return SBDM_OK;
}

sbdm_status_t sbi_check_reserved(sbdm_context_t *context, const char *name, int64_t reserved) {
    if (reserved == 0)
        return SBDM_OK;
    return SBI_REFUSE(context, "%s sets a reserved field, which libsbdm %s needs to be 0", name,
                      sbdm_version());
}

sbdm_status_t sbi_sized_write(sbdm_context_t *context, const char *name, const void *own,
                              void *target) {
    SBI_TRY(sbi_require(context, name, target));
    SBI_TRY(check_size(context, name, size_of(target)));
    sbi_sized_init(target, size_of(target), own, size_of(own));
    if (size_of(target) > size_of(own))
        memcpy(target, own, sizeof(size_t));
    return SBDM_OK;
}
