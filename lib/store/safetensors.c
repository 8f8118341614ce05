#include "store/safetensors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are stored as little-endian");

static const char METADATA[] = "__metadata__", FORMAT[] = "sbdm";

typedef struct {
    json_int_t begin;
    json_int_t end;
} range_t;

static int compare(const void *a, const void *b) {
    const range_t *x = a, *y = b;
    return (x->begin > y->begin) - (x->begin < y->begin);
}

static const char *metadata(const sbi_archive_t *archive, const char *key) {
    const char *value =
        json_string_value(json_object_get(json_object_get(archive->header, METADATA), key));
    return value ? value : "";
}

static sbdm_status_t check_metadata(sbi_archive_t *archive, const char *kind) {
    char *end;
    const long version = strtol(metadata(archive, "version"), &end, 10);
    if (strcmp(metadata(archive, "format"), FORMAT) != 0 || version < 1 || *end)
        return SBI_BAD_FILE(archive->context,
                            "the file is safetensors, but libsbdm did not write it");
    if (version > SBI_FORMAT_VERSION)
        return SBI_BAD_FILE(
            archive->context,
            "the file has format version %ld, newer than the %d that libsbdm %s reads", version,
            SBI_FORMAT_VERSION, sbdm_version());
    if (strcmp(metadata(archive, "kind"), kind) != 0)
        return SBI_BAD_FILE(archive->context, "the file does not hold a %s", kind);
    archive->version = (int)version;
    return SBDM_OK;
}

static sbdm_status_t check_ranges(const sbi_archive_t *archive) {
    range_t *ranges =
        sbi_scratch(archive->context, (int64_t)json_object_size(archive->header), sizeof *ranges);
    if (!ranges)
        return SBDM_OUT_OF_MEMORY;
    size_t count = 0;
    const char *name;
    json_t *entry;
    json_object_foreach((json_t *)archive->header, name, entry) {
        if (strcmp(name, METADATA) == 0)
            continue;
        const json_t *offsets = json_object_get(entry, "data_offsets");
        ranges[count++] = (range_t){json_integer_value(json_array_get(offsets, 0)),
                                    json_integer_value(json_array_get(offsets, 1))};
    }
    qsort(ranges, count, sizeof *ranges, compare);
    json_int_t covered = 0;
    for (size_t i = 0; i < count; covered = ranges[i++].end)
        if (ranges[i].begin != covered || ranges[i].end <= covered)
            return SBI_BAD_FILE(archive->context,
                                "the file is corrupt: its tensors overlap or leave a gap");
    if (covered != archive->data_bytes)
        return SBI_BAD_FILE(
            archive->context,
            "the file is %s: its header lists %lld bytes of data, but it has %" PRId64,
            covered > archive->data_bytes ? "truncated" : "too long", covered, archive->data_bytes);
    return SBDM_OK;
}

sbdm_status_t sbi_parse_header(sbi_archive_t *archive, const char *kind, const char *start,
                               int64_t total) {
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
    json_error_t error;
    archive->header = json_loadb(start + SBI_LENGTH_BYTES, length, JSON_REJECT_DUPLICATES, &error);
    if (!archive->header)
        return SBI_BAD_FILE(context,
                            "the file is corrupt: its header is not valid JSON, at byte %d",
                            error.position);
    SBI_TRY(check_metadata(archive, kind));
    return check_ranges(archive);
}

static void write_checksum(const char *data, int64_t bytes, char text[9]) {
    (void)snprintf(text, 9, "%08" PRIx32, (uint32_t)crc32_z(0, (const Bytef *)data, (size_t)bytes));
}

sbdm_status_t sbi_verify_checksum(const sbi_archive_t *archive) {
    char checksum[9];
    write_checksum(archive->data, archive->data_bytes, checksum);
    if (strcmp(checksum, metadata(archive, "crc32")) != 0)
        return SBI_BAD_FILE(archive->context,
                            "the file is corrupt: its data does not match its checksum");
    return SBDM_OK;
}

static bool set_metadata(sbi_archive_t *archive, const char *kind, const char *checksum) {
    return json_object_set_new(archive->header, METADATA,
                               json_pack("{s:s, s:s, s:o, s:s}", "format", FORMAT, "kind", kind,
                                         "version", json_sprintf("%d", SBI_FORMAT_VERSION), "crc32",
                                         checksum)) == 0;
}

/* The header is measured with a stand-in for the checksum, which has the same length. */
sbdm_status_t sbi_assemble(sbi_archive_t *archive, const char *kind, char **file, int64_t *bytes) {
    char checksum[9] = "00000000";
    const size_t text_bytes = set_metadata(archive, kind, checksum)
                                  ? json_dumpb(archive->header, NULL, 0, JSON_COMPACT)
                                  : 0;
    const int64_t length = sbi_round_up((int64_t)text_bytes, SBI_LENGTH_BYTES);
    *bytes = SBI_LENGTH_BYTES + length + archive->data_bytes;
    *file = sbi_scratch(archive->context, *bytes, 1);
    if (!*file)
        return SBDM_OUT_OF_MEMORY;
    char *header = *file + SBI_LENGTH_BYTES, *data = header + length;
    memcpy(*file, &length, sizeof length);
    memset(header, ' ', (size_t)length);
    for (const sbi_chunk_t *chunk = archive->last_chunk; chunk; chunk = chunk->previous)
        memcpy(data + chunk->offset, chunk->data, (size_t)chunk->bytes);
    write_checksum(data, archive->data_bytes, checksum);
    if (text_bytes == 0 || !set_metadata(archive, kind, checksum) ||
        json_dumpb(archive->header, header, text_bytes, JSON_COMPACT) != text_bytes)
        return SBI_FAIL(archive->context, SBDM_OUT_OF_MEMORY, "cannot allocate the file's header");
    return SBDM_OK;
}
