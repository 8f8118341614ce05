/* Moves an archive's bytes to and from a path or memory. */
#include "core/os/files.h"
#include "store/safetensors.h"

#include <string.h>

static sbdm_status_t deliver(sbi_archive_t *archive, sbi_place_t place) {
    char *file;
    int64_t bytes;
    SBI_TRY(archive->status);
    SBI_TRY(sbi_assemble(archive, &file, &bytes));
    if (place.by_path)
        return sbi_file_replace(archive->context, place.path, file, bytes);
    *place.bytes = (size_t)bytes;
    if (place.buffer && place.capacity < *place.bytes)
        return SBI_REFUSE(archive->context, "the buffer has room for %zu bytes, but needs %zu",
                          place.capacity, *place.bytes);
    if (place.buffer)
        memcpy(place.buffer, file, *place.bytes);
    return SBDM_OK;
}

sbdm_status_t sbi_archive_write(sbdm_context_t *context, const char *kind, sbi_place_t place,
                                sbi_describe_fn describe, void *object) {
    SBI_TRY(place.by_path ? sbi_require(context, "path", place.path)
                          : sbi_require(context, "bytes", place.bytes));
    sbi_archive_t archive = {context, .version = SBI_FORMAT_VERSION};
    (void)snprintf(archive.kind, sizeof archive.kind, "%s", kind);
    sbi_mark_t mark = sbi_scratch_begin(context);
    describe(&archive, object);
    return sbi_scratch_end(context, mark, deliver(&archive, place));
}

static sbdm_status_t check_header(sbi_archive_t *archive, const char *kind, const char *start,
                                  int64_t total) {
    SBI_TRY(sbi_parse_header(archive, start, total));
    if (kind && strcmp(archive->kind, kind) != 0)
        return SBI_BAD_FILE(archive->context, "the file does not hold a %s", kind);
    return SBDM_OK;
}

static sbdm_status_t read_part(sbdm_context_t *context, const sbi_file_t *file, int64_t offset,
                               int64_t count, const char **part) {
    char *bytes = sbi_take_uncleared(context, &context->scratch, count, 1);
    *part = bytes;
    return bytes ? sbi_file_read(context, file, offset, count, bytes) : SBDM_OUT_OF_MEMORY;
}

/* The header is checked against the file's size before the rest is read. */
static sbdm_status_t read_file(sbi_archive_t *archive, const char *kind, const sbi_file_t *file) {
    const char *start;
    SBI_TRY(read_part(archive->context, file, 0,
                      sbi_min(file->bytes, SBI_LENGTH_BYTES + SBI_MAX_HEADER), &start));
    SBI_TRY(check_header(archive, kind, start, file->bytes));
    return kind ? read_part(archive->context, file, file->bytes - archive->data_bytes,
                            archive->data_bytes, &archive->data)
                : SBDM_OK;
}

/* Without a kind to expect, only the header is wanted. */
static sbdm_status_t fetch(sbi_archive_t *archive, const char *kind, sbi_place_t place) {
    sbdm_context_t *context = archive->context;
    if (place.by_path) {
        sbi_file_t file;
        SBI_TRY(sbi_require(context, "path", place.path));
        SBI_TRY(sbi_file_open(context, place.path, &file));
        const sbdm_status_t status = read_file(archive, kind, &file);
        sbi_file_close(&file);
        return status;
    }
    SBI_TRY(sbi_require(context, "buffer", place.buffer));
    if (place.capacity > INT64_MAX)
        return SBI_REFUSE(context, "bytes is too large");
    SBI_TRY(check_header(archive, kind, place.buffer, (int64_t)place.capacity));
    archive->data = (const char *)place.buffer + (int64_t)place.capacity - archive->data_bytes;
    return SBDM_OK;
}

static sbdm_status_t verify(const sbi_archive_t *archive) {
    char checksum[SBI_CHECKSUM_BYTES];
    sbi_checksum(archive, checksum);
    if (strcmp(checksum, archive->checksum) != 0)
        return SBI_BAD_FILE(archive->context,
                            "the file is corrupt: its tensors do not match its checksum");
    return SBDM_OK;
}

sbdm_status_t sbi_archive_read(sbdm_context_t *context, const char *kind, sbi_place_t place,
                               sbi_describe_fn describe, void *object) {
    SBI_TRY(sbi_require(context, "kind", kind));
    sbi_archive_t archive = {context, .reading = true};
    sbi_mark_t mark = sbi_scratch_begin(context);
    archive.status = fetch(&archive, kind, place);
    if (archive.status == SBDM_OK)
        archive.status = verify(&archive);
    if (archive.status == SBDM_OK)
        describe(&archive, object);
    return sbi_scratch_end(context, mark, archive.status);
}

/* From the header alone. */
static sbdm_status_t read_kind(sbdm_context_t *context, sbi_place_t place, sbdm_file_kind_t *kind) {
    SBI_TRY(sbi_require(context, "kind", kind));
    sbi_archive_t archive = {context, .reading = true};
    sbi_mark_t mark = sbi_scratch_begin(context);
    SBI_TRY(sbi_scratch_end(context, mark, fetch(&archive, NULL, place)));
    if (strcmp(archive.kind, "model") == 0)
        *kind = SBDM_FILE_MODEL;
    else if (strcmp(archive.kind, "plan") == 0)
        *kind = SBDM_FILE_PLAN;
    else if (strcmp(archive.kind, "posterior") == 0)
        *kind = SBDM_FILE_POSTERIOR;
    else
        return SBI_BAD_FILE(context, "the file holds no model, plan or posterior");
    return SBDM_OK;
}

sbdm_status_t sbdm_file_kind(sbdm_context_t *context, const char *path, sbdm_file_kind_t *kind) {
    return read_kind(context, (sbi_place_t){.by_path = true, .path = path}, kind);
}

sbdm_status_t sbdm_serialized_kind(sbdm_context_t *context, const void *buffer, size_t bytes,
                                   sbdm_file_kind_t *kind) {
    return read_kind(context, (sbi_place_t){.buffer = (void *)buffer, .capacity = bytes}, kind);
}
