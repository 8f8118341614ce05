/* Tensors by name. */
#include "store/safetensors.h"

#include <math.h>
#include <string.h>

bool sbi_archive_expect(sbi_archive_t *archive, bool holds, const char *name) {
    if (archive->status == SBDM_OK && !holds)
        archive->status =
            SBI_BAD_FILE(archive->context, "the file is corrupt: %s%s is missing or invalid",
                         archive->prefix, name);
    return archive->status == SBDM_OK;
}

bool sbi_archive_check(sbi_archive_t *archive, sbdm_status_t status) {
    if (archive->status == SBDM_OK)
        archive->status =
            archive->reading && status == SBDM_INVALID_ARGUMENT ? SBDM_BAD_FILE : status;
    return archive->status == SBDM_OK;
}

void sbi_archive_enter(sbi_archive_t *archive, const char *section, const char *part) {
    (void)snprintf(archive->prefix, sizeof archive->prefix, "%s.%s%s", section, part ? part : "",
                   part ? "." : "");
}

static sbdm_status_t append(sbi_archive_t *archive, const sbi_tensor_t *t, const void *values) {
    sbi_chunk_t *chunk = sbi_scratch(archive->context, (int64_t)sizeof *chunk + t->bytes, 1);
    if (!chunk)
        return SBDM_OUT_OF_MEMORY;
    *chunk = (sbi_chunk_t){archive->last_chunk, *t};
    memcpy(chunk->data, values, (size_t)t->bytes);
    archive->last_chunk = chunk;
    archive->tensor_count++;
    archive->data_bytes += t->bytes;
    return SBDM_OK;
}

static bool all_finite(sbi_dtype_t type, const void *values, int64_t bytes) {
    bool finite = true;
    for (int64_t i = 0; type == SBI_F32 && i < bytes / 4; i++)
        finite &= isfinite(((const float *)values)[i]) != 0;
    for (int64_t i = 0; type == SBI_F64 && i < bytes / 8; i++)
        finite &= isfinite(((const double *)values)[i]) != 0;
    return finite;
}

void sbi_archive_field(sbi_archive_t *archive, const char *name, sbi_dtype_t type, int64_t rows,
                       int64_t columns, void *values) {
    const sbi_tensor_t tensor = sbi_tensor(archive->prefix, name, type, rows, columns);
    if (archive->status != SBDM_OK || tensor.bytes == 0)
        return;
    if (!archive->reading) {
        archive->status = append(archive, &tensor, values);
        return;
    }
    const char *stored = sbi_find_tensor(archive, &tensor);
    if (stored)
        memcpy(values, stored, (size_t)tensor.bytes);
    sbi_archive_expect(archive, stored && all_finite(type, values, tensor.bytes), name);
}

void *sbi_archive_array(sbi_archive_t *archive, sbi_arena_t *memory, const char *name,
                        sbi_dtype_t type, int64_t rows, int64_t columns, const void *values) {
    const sbi_tensor_t tensor = sbi_tensor(archive->prefix, name, type, rows, columns);
    void *array = (void *)values;
    if (archive->reading) {
        if (!sbi_archive_expect(archive, tensor.bytes == 0 || sbi_find_tensor(archive, &tensor),
                                name))
            return NULL;
        array = sbi_take_uncleared(archive->context, memory, tensor.bytes, 1);
        if (!sbi_archive_check_memory(archive, array))
            return NULL;
    }
    sbi_archive_field(archive, name, type, rows, columns, array);
    return archive->status == SBDM_OK ? array : NULL;
}

int64_t sbi_archive_integer(sbi_archive_t *archive, const char *name, int64_t value, int64_t least,
                            int64_t most) {
    sbi_archive_field(archive, name, SBI_I64, 1, SBI_VECTOR, &value);
    return sbi_archive_expect(archive, value >= least && value <= most, name) ? value : least;
}

double sbi_archive_real(sbi_archive_t *archive, const char *name, sbi_dtype_t type, double value) {
    sbi_archive_field(archive, name, type, 1, SBI_VECTOR, &value);
    return value;
}

void *sbi_archive_take(sbi_archive_t *a, sbi_arena_t *memory, int64_t count, size_t size) {
    /* Whatever is counted has at least 8 bytes in the file. */
    if (!sbi_archive_expect(a, count >= 0 && (!a->reading || count <= a->data_bytes / 8),
                            "a count"))
        return NULL;
    void *array = sbi_take(a->context, memory, count, size);
    return sbi_archive_check_memory(a, array) ? array : NULL;
}
