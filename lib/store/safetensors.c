#include "store/safetensors.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are stored as little-endian");

static const char METADATA[] = "__metadata__", FORMAT[] = "sbdm";

/* cJSON keeps numbers as doubles, which hold every integer up to this. */
static const double MAX_SIZE = 0x1p53;

/* In the order of the reference writer. The widest come first, which aligns every tensor. */
static const struct {
    sbi_dtype_t type;
    const char *name;
    int64_t size;
} TYPES[] = {{SBI_I64, "I64", 8}, {SBI_F64, "F64", 8}, {SBI_F32, "F32", 4}, {SBI_U8, "U8", 1}};

enum {
    TYPE_COUNT = sizeof TYPES / sizeof *TYPES
};

static int type_index(sbi_dtype_t type) {
    int index = 0;
    while (index < TYPE_COUNT - 1 && TYPES[index].type != type)
        index++;
    return index;
}

sbi_tensor_t sbi_tensor(const char *prefix, const char *name, sbi_dtype_t type, int64_t rows,
                        int64_t columns) {
    sbi_tensor_t tensor = {"", type == SBI_ANY_F64 ? SBI_F64 : type, rows, columns, 0, 0};
    tensor.bytes = sbi_size_product(sbi_size_product(rows, columns == SBI_VECTOR ? 1 : columns),
                                    TYPES[type_index(tensor.type)].size);
    (void)snprintf(tensor.name, sizeof tensor.name, "%s%s", prefix, name);
    return tensor;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const sbi_tensor_t *)a)->name, ((const sbi_tensor_t *)b)->name);
}

static int by_offset(const void *a, const void *b) {
    const sbi_tensor_t *x = a, *y = b;
    return (x->offset > y->offset) - (x->offset < y->offset);
}

static void sort_tensors(sbi_archive_t *archive, int (*order)(const void *, const void *)) {
    qsort(archive->tensors, (size_t)archive->tensor_count, sizeof *archive->tensors, order);
}

const char *sbi_find_tensor(const sbi_archive_t *archive, const sbi_tensor_t *wanted) {
    const sbi_tensor_t *t =
        bsearch(wanted, archive->tensors, (size_t)archive->tensor_count, sizeof *t, by_name);
    return t && t->type == wanted->type && t->rows == wanted->rows && t->columns == wanted->columns
               ? archive->data + t->offset
               : NULL;
}

/* Where a tensor lies counts for nothing, so another program may lay the file out again. */
static uLong add_tensor(uLong sum, const sbi_tensor_t *t, const char *data) {
    const char *type = TYPES[type_index(t->type)].name;
    const int64_t axes = t->columns == SBI_VECTOR ? 1 : 2, shape[] = {axes, t->rows, t->columns};
    sum = crc32_z(sum, (const Bytef *)t->name, strlen(t->name) + 1);
    sum = crc32_z(sum, (const Bytef *)type, strlen(type) + 1);
    sum = crc32_z(sum, (const Bytef *)shape, (size_t)(1 + axes) * sizeof *shape);
    return crc32_z(sum, (const Bytef *)data + t->offset, (size_t)t->bytes);
}

void sbi_checksum(const sbi_archive_t *archive, char text[SBI_CHECKSUM_BYTES]) {
    uLong sum = 0;
    if (archive->version == 1)
        sum = crc32_z(sum, (const Bytef *)archive->data, (size_t)archive->data_bytes);
    else
        for (int64_t i = 0; i < archive->tensor_count; i++)
            sum = add_tensor(sum, &archive->tensors[i], archive->data);
    (void)snprintf(text, SBI_CHECKSUM_BYTES, "%08" PRIx32, (uint32_t)sum);
}

/* NULL if the key is absent or repeated: readers disagree on which of two counts. */
static const cJSON *member(const cJSON *object, const char *key) {
    const cJSON *found = NULL;
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item;
         item = item->next) {
        if (strcmp(item->string, key) != 0)
            continue;
        if (found)
            return NULL;
        found = item;
    }
    return found;
}

static const char *text_of(const cJSON *object, const char *key) {
    const cJSON *item = member(object, key);
    return item && cJSON_IsString(item) ? item->valuestring : "";
}

/* Reads an array of up to two sizes. Gives their number, or 0 for anything else. */
static int read_sizes(const cJSON *array, int64_t sizes[2]) {
    int count = 0;
    for (const cJSON *item = array && cJSON_IsArray(array) ? array->child : NULL; item;
         item = item->next) {
        const double value = item->valuedouble;
        if (count == 2 || !cJSON_IsNumber(item) || value < 0 || value > MAX_SIZE ||
            (double)(int64_t)value != value)
            return 0;
        sizes[count++] = (int64_t)value;
    }
    return count;
}

static bool read_tensor(const cJSON *entry, sbi_tensor_t *tensor) {
    int index = 0;
    while (index < TYPE_COUNT && strcmp(TYPES[index].name, text_of(entry, "dtype")) != 0)
        index++;
    int64_t shape[2] = {0, SBI_VECTOR}, range[2];
    if (index == TYPE_COUNT || strlen(entry->string) >= SBI_NAME_BYTES ||
        read_sizes(member(entry, "shape"), shape) == 0 ||
        read_sizes(member(entry, "data_offsets"), range) != 2)
        return false;
    *tensor = sbi_tensor("", entry->string, TYPES[index].type, shape[0], shape[1]);
    tensor->offset = range[0];
    return tensor->bytes > 0 && tensor->bytes == range[1] - range[0];
}

static sbdm_status_t read_metadata(sbi_archive_t *archive, const cJSON *metadata) {
    char *end;
    const long version = strtol(text_of(metadata, "version"), &end, 10);
    if (strcmp(text_of(metadata, "format"), FORMAT) != 0 || version < 1 || *end)
        return SBI_BAD_FILE(archive->context, "the file is safetensors, but libsbdm did not write "
                                              "it, or its metadata has been dropped");
    if (version > SBI_FORMAT_VERSION)
        return SBI_BAD_FILE(
            archive->context,
            "the file has format version %ld, newer than the %d that libsbdm %s reads", version,
            SBI_FORMAT_VERSION, sbdm_version());
    archive->version = (int)version;
    (void)snprintf(archive->kind, sizeof archive->kind, "%s", text_of(metadata, "kind"));
    if (strlen(text_of(metadata, "crc32")) == SBI_CHECKSUM_BYTES - 1)
        memcpy(archive->checksum, text_of(metadata, "crc32"), SBI_CHECKSUM_BYTES);
    return SBDM_OK;
}

static sbdm_status_t read_entries(sbi_archive_t *archive, const cJSON *header) {
    const cJSON *metadata = member(header, METADATA);
    SBI_TRY(read_metadata(archive, metadata));
    archive->tensors =
        sbi_scratch(archive->context, cJSON_GetArraySize(header), sizeof *archive->tensors);
    if (!archive->tensors)
        return SBDM_OUT_OF_MEMORY;
    for (const cJSON *entry = header->child; entry; entry = entry->next)
        if (entry != metadata && !read_tensor(entry, &archive->tensors[archive->tensor_count++]))
            return SBI_BAD_FILE(archive->context,
                                "the file is corrupt: entry %" PRId64
                                " of its header has an invalid name, type, shape or range",
                                archive->tensor_count);
    return SBDM_OK;
}

static sbdm_status_t check_ranges(sbi_archive_t *archive) {
    sort_tensors(archive, by_offset);
    int64_t covered = 0;
    for (int64_t i = 0; i < archive->tensor_count; covered += archive->tensors[i++].bytes)
        if (archive->tensors[i].offset != covered)
            return SBI_BAD_FILE(archive->context,
                                "the file is corrupt: its tensors overlap or leave a gap");
    if (covered != archive->data_bytes)
        return SBI_BAD_FILE(
            archive->context,
            "the file is %s: its header lists %" PRId64 " bytes of data, but it has %" PRId64,
            covered > archive->data_bytes ? "truncated" : "too long", covered, archive->data_bytes);
    return SBDM_OK;
}

static sbdm_status_t index_by_name(sbi_archive_t *archive) {
    sort_tensors(archive, by_name);
    for (int64_t i = 1; i < archive->tensor_count; i++)
        if (by_name(&archive->tensors[i - 1], &archive->tensors[i]) == 0)
            return SBI_BAD_FILE(archive->context, "the file is corrupt: two tensors share a name");
    return SBDM_OK;
}

static sbdm_status_t read_header(sbi_archive_t *archive, const char *text, size_t length) {
    const char *end = text;
    cJSON *header = cJSON_ParseWithLengthOpts(text, length, &end, false);
    while (header && end < text + length && *end && strchr(" \t\r\n", *end))
        end++;
    const sbdm_status_t status =
        header && end == text + length
            ? read_entries(archive, header)
            : SBI_BAD_FILE(archive->context,
                           "the file is corrupt: its header is not valid JSON, at byte %d",
                           (int)(end - text));
    cJSON_Delete(header);
    return status;
}

sbdm_status_t sbi_parse_header(sbi_archive_t *archive, const char *start, int64_t total) {
    sbdm_context_t *context = archive->context;
    uint64_t length;
    if (total <= SBI_LENGTH_BYTES)
        return SBI_BAD_FILE(context, "the file is truncated: it has only %" PRId64 " bytes", total);
    memcpy(&length, start, sizeof length);
    if (start[SBI_LENGTH_BYTES] != '{')
        return SBI_BAD_FILE(context, "the file is not in the safetensors format");
    if (length > SBI_MAX_HEADER)
        return SBI_BAD_FILE(context, "the file's header is larger than the limit of 1 MiB");
    archive->data_bytes = total - SBI_LENGTH_BYTES - (int64_t)length;
    if (archive->data_bytes < 0)
        return SBI_BAD_FILE(context, "the file is truncated within its header");
    SBI_TRY(read_header(archive, start + SBI_LENGTH_BYTES, length));
    SBI_TRY(check_ranges(archive));
    return index_by_name(archive);
}

/* Lists the chunks' tensors by name, and places them by type and then by name. */
static sbdm_status_t lay_out(sbi_archive_t *archive) {
    sbi_tensor_t *tensor = sbi_scratch(archive->context, archive->tensor_count, sizeof *tensor);
    if (!tensor)
        return SBDM_OUT_OF_MEMORY;
    archive->tensors = tensor;
    for (const sbi_chunk_t *chunk = archive->last_chunk; chunk; chunk = chunk->previous)
        *tensor++ = chunk->tensor;
    int64_t offset = 0;
    SBI_TRY(index_by_name(archive));
    for (int index = 0; index < TYPE_COUNT; index++) {
        for (sbi_tensor_t *t = archive->tensors; t < tensor; t++) {
            if (t->type == TYPES[index].type) {
                t->offset = offset;
                offset += t->bytes;
            }
        }
    }
    return SBDM_OK;
}

static bool add_sizes(cJSON *entry, const char *key, int64_t first, int64_t second) {
    const double sizes[] = {(double)first, (double)second};
    return entry && cJSON_AddItemToObjectCS(
                        entry, key, cJSON_CreateDoubleArray(sizes, second == SBI_VECTOR ? 1 : 2));
}

static bool write_entries(const sbi_archive_t *archive, cJSON *header) {
    char version[16];
    (void)snprintf(version, sizeof version, "%d", archive->version);
    cJSON *metadata = cJSON_AddObjectToObject(header, METADATA);
    bool written = cJSON_AddStringToObject(metadata, "format", FORMAT) &&
                   cJSON_AddStringToObject(metadata, "kind", archive->kind) &&
                   cJSON_AddStringToObject(metadata, "version", version) &&
                   cJSON_AddStringToObject(metadata, "crc32", archive->checksum);
    for (int index = 0; index < TYPE_COUNT; index++) {
        for (int64_t i = 0; written && i < archive->tensor_count; i++) {
            const sbi_tensor_t *t = &archive->tensors[i];
            if (t->type != TYPES[index].type)
                continue;
            cJSON *entry = cJSON_AddObjectToObject(header, t->name);
            written = cJSON_AddStringToObject(entry, "dtype", TYPES[index].name) &&
                      add_sizes(entry, "shape", t->rows, t->columns) &&
                      add_sizes(entry, "data_offsets", t->offset, t->offset + t->bytes);
        }
    }
    return written;
}

/* Puts the header, and before it its length, just before `data`. Gives where they start. */
static sbdm_status_t put_header(sbdm_context_t *context, const char *text, char *data,
                                char **file) {
    if (!text)
        return SBI_FAIL(context, SBDM_OUT_OF_MEMORY, "cannot allocate the file's header");
    const int64_t used = (int64_t)strlen(text), length = sbi_round_up(used, SBI_LENGTH_BYTES);
    if (length > SBI_MAX_HEADER)
        return SBI_FAIL(context, SBDM_UNSUPPORTED,
                        "the file's header would be larger than the limit of 1 MiB");
    for (int64_t i = 0; i < length; i++)
        data[i - length] = (char)(i < used ? text[i] : ' ');
    *file = memcpy(data - length - SBI_LENGTH_BYTES, &length, sizeof length);
    return SBDM_OK;
}

/* The header holds the data's checksum, so the data goes first, after room for any header. */
sbdm_status_t sbi_assemble(sbi_archive_t *archive, char **file, int64_t *bytes) {
    sbdm_context_t *context = archive->context;
    SBI_TRY(lay_out(archive));
    const int64_t room = SBI_LENGTH_BYTES + SBI_MAX_HEADER;
    char *block = sbi_take_uncleared(context, &context->scratch, room + archive->data_bytes, 1);
    if (!block)
        return SBDM_OUT_OF_MEMORY;
    char *data = block + room;
    archive->data = data;
    for (const sbi_chunk_t *chunk = archive->last_chunk; chunk; chunk = chunk->previous)
        memcpy(data + (sbi_find_tensor(archive, &chunk->tensor) - data), chunk->data,
               (size_t)chunk->tensor.bytes);
    sbi_checksum(archive, archive->checksum);
    cJSON *header = cJSON_CreateObject();
    char *text = write_entries(archive, header) ? cJSON_PrintUnformatted(header) : NULL;
    cJSON_Delete(header);
    const sbdm_status_t status = put_header(context, text, data, file);
    cJSON_free(text);
    SBI_TRY(status);
    *bytes = data + archive->data_bytes - *file;
    return SBDM_OK;
}
