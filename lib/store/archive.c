/* Tensors by name. */
#include "store/safetensors.h"

#include <math.h>
#include <string.h>

enum {
    NAME_BYTES = 96
};

static const struct {
    const char *name;
    int64_t size;
} TYPES[] = {[SBI_F32] = {"F32", 4},
             [SBI_F64] = {"F64", 8},
             [SBI_ANY_F64] = {"F64", 8},
             [SBI_I64] = {"I64", 8},
             [SBI_U8] = {"U8", 1}};

typedef struct {
    char name[NAME_BYTES];
    sbi_dtype_t type;
    int64_t rows;
    int64_t columns;
    int64_t bytes;
} tensor_t;

static tensor_t tensor_of(const sbi_archive_t *archive, const char *name, sbi_dtype_t type,
                          int64_t rows, int64_t columns) {
    tensor_t tensor = {"", type, rows, columns,
                       sbi_size_product(sbi_size_product(rows, columns == SBI_VECTOR ? 1 : columns),
                                        TYPES[type].size)};
    (void)snprintf(tensor.name, sizeof tensor.name, "%s%s", archive->prefix, name);
    return tensor;
}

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

static sbdm_status_t append(sbi_archive_t *archive, const tensor_t *t, const void *values) {
    sbi_chunk_t *chunk = sbi_scratch(archive->context, (int64_t)sizeof *chunk + t->bytes, 1);
    if (!chunk)
        return SBDM_OUT_OF_MEMORY;
    *chunk = (sbi_chunk_t){archive->last_chunk, archive->data_bytes, t->bytes};
    memcpy(chunk->data, values, (size_t)t->bytes);
    archive->last_chunk = chunk;
    archive->data_bytes += t->bytes;
    json_t *shape = t->columns == SBI_VECTOR
                        ? json_pack("[I]", (json_int_t)t->rows)
                        : json_pack("[I, I]", (json_int_t)t->rows, (json_int_t)t->columns);
    json_t *entry =
        json_pack("{s:s, s:o, s:[I, I]}", "dtype", TYPES[t->type].name, "shape", shape,
                  "data_offsets", (json_int_t)chunk->offset, (json_int_t)archive->data_bytes);
    if (json_object_set_new(archive->header, t->name, entry) != 0)
        return SBI_FAIL(archive->context, SBDM_OUT_OF_MEMORY, "cannot allocate the file's header");
    return SBDM_OK;
}

/* The tensor's bytes, or NULL unless the file has it with this very type and shape. */
static const char *find(const sbi_archive_t *archive, const tensor_t *t) {
    const char *type;
    json_int_t rows, columns = SBI_VECTOR, begin, end;
    json_t *entry = json_object_get(archive->header, t->name), *shape;
    if (!entry ||
        json_unpack(entry, "{s:s, s:o, s:[I, I!]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &begin, &end) != 0 ||
        (t->columns == SBI_VECTOR ? json_unpack(shape, "[I!]", &rows)
                                  : json_unpack(shape, "[I, I!]", &rows, &columns)) != 0)
        return NULL;
    const bool matches = strcmp(type, TYPES[t->type].name) == 0 && rows == t->rows &&
                         columns == t->columns && end - begin == t->bytes;
    return matches ? archive->data + begin : NULL;
}

static bool all_finite(const tensor_t *t, const void *values) {
    bool finite = true;
    for (int64_t i = 0; t->type == SBI_F32 && i < t->bytes / 4; i++)
        finite &= isfinite(((const float *)values)[i]) != 0;
    for (int64_t i = 0; t->type == SBI_F64 && i < t->bytes / 8; i++)
        finite &= isfinite(((const double *)values)[i]) != 0;
    return finite;
}

void sbi_archive_field(sbi_archive_t *archive, const char *name, sbi_dtype_t type, int64_t rows,
                       int64_t columns, void *values) {
    const tensor_t tensor = tensor_of(archive, name, type, rows, columns);
    if (archive->status != SBDM_OK || tensor.bytes == 0)
        return;
    if (!archive->reading) {
        archive->status = append(archive, &tensor, values);
        return;
    }
    const char *stored = find(archive, &tensor);
    sbi_archive_expect(
        archive, stored && all_finite(&tensor, memcpy(values, stored, (size_t)tensor.bytes)), name);
}

void *sbi_archive_array(sbi_archive_t *archive, sbi_arena_t *memory, const char *name,
                        sbi_dtype_t type, int64_t rows, int64_t columns, const void *values) {
    const tensor_t tensor = tensor_of(archive, name, type, rows, columns);
    void *array = (void *)values;
    if (archive->reading) {
        if (!sbi_archive_expect(archive, tensor.bytes == 0 || find(archive, &tensor), name))
            return NULL;
        array = sbi_take_uncleared(archive->context, memory, tensor.bytes, 1);
        if (!array) {
            archive->status = SBDM_OUT_OF_MEMORY;
            return NULL;
        }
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
