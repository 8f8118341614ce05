/* Moves an archive's bytes to and from a path or memory. */
#include "core/cpu.h"
#include "store/safetensors.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sbdm_status_t system_error(sbdm_context_t *context, const char *action, const char *path) {
    return SBI_FAIL(context, SBDM_SYSTEM_ERROR, "cannot %s %.200s: %s", action, path,
                    strerror(errno));
}

static bool transfer(int file, char *bytes, int64_t count, bool writing) {
    while (count > 0) {
        const ssize_t done =
            writing ? write(file, bytes, (size_t)count) : read(file, bytes, (size_t)count);
        if (done == 0)
            errno = EIO; /* the file has shrunk since it was measured */
        if (done <= 0 && errno != EINTR)
            return false;
        bytes += sbi_max(done, 0);
        count -= sbi_max(done, 0);
    }
    return true;
}

/* Writes beside the path, and renames once the disk has it all. mkstemp would ignore the umask. */
static sbdm_status_t replace_file(sbdm_context_t *context, const char *path, char *bytes,
                                  int64_t count) {
    const size_t room = strlen(path) + 64;
    char *temporary = sbi_scratch(context, (int64_t)room, 1);
    if (!temporary)
        return SBDM_OUT_OF_MEMORY;
    (void)snprintf(temporary, room, "%s.%d-%" PRIx64 ".part", path, (int)getpid(),
                   (uint64_t)(1e9 * sbi_seconds()) ^ (uintptr_t)context);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return SBI_FAIL(context, SBDM_SYSTEM_ERROR,
                        "cannot replace %.200s: it is not a regular file", path);
    const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          exists ? old.st_mode & 0777 : 0666);
    if (file < 0)
        return system_error(context, "write", path);
    sbdm_status_t status = transfer(file, bytes, count, true) && fsync(file) == 0
                               ? SBDM_OK
                               : system_error(context, "write", path);
    if ((close(file) != 0 || (status == SBDM_OK && rename(temporary, path) != 0)) &&
        status == SBDM_OK)
        status = system_error(context, "write", path);
    if (status != SBDM_OK)
        unlink(temporary);
    return status;
}

static sbdm_status_t deliver(sbi_archive_t *archive, const char *kind, sbi_place_t place) {
    char *file;
    int64_t bytes;
    SBI_TRY(archive->status);
    SBI_TRY(sbi_assemble(archive, kind, &file, &bytes));
    if (place.by_path)
        return replace_file(archive->context, place.path, file, bytes);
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
    sbi_archive_t archive = {context, .version = SBI_FORMAT_VERSION, .header = json_object()};
    sbi_mark_t mark = sbi_scratch_begin(context);
    describe(&archive, object);
    const sbdm_status_t status = deliver(&archive, kind, place);
    json_decref(archive.header);
    return sbi_scratch_end(context, mark, status);
}

/* The header is checked against the file's size before the rest is read. */
static sbdm_status_t read_file(sbi_archive_t *archive, const char *kind, const char *path,
                               int file) {
    sbdm_context_t *context = archive->context;
    struct stat about;
    if (fstat(file, &about) != 0)
        return system_error(context, "read", path);
    if (!S_ISREG(about.st_mode))
        return SBI_FAIL(context, SBDM_SYSTEM_ERROR, "cannot read %.200s: it is not a regular file",
                        path);
    const int64_t first = sbi_min(about.st_size, SBI_LENGTH_BYTES + SBI_MAX_HEADER);
    char *start = sbi_scratch(context, first, 1);
    if (!start)
        return SBDM_OUT_OF_MEMORY;
    if (!transfer(file, start, first, false))
        return system_error(context, "read", path);
    SBI_TRY(sbi_parse_header(archive, kind, start, about.st_size));
    char *data = sbi_take_uncleared(context, &context->scratch, archive->data_bytes, 1);
    if (!data)
        return SBDM_OUT_OF_MEMORY;
    archive->data = data;
    if (lseek(file, about.st_size - archive->data_bytes, SEEK_SET) < 0 ||
        !transfer(file, data, archive->data_bytes, false))
        return system_error(context, "read", path);
    return SBDM_OK;
}

static sbdm_status_t fetch(sbi_archive_t *archive, const char *kind, sbi_place_t place) {
    if (place.by_path) {
        const int file = open(place.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (file < 0)
            return system_error(archive->context, "open", place.path);
        const sbdm_status_t status = read_file(archive, kind, place.path, file);
        close(file);
        return status;
    }
    if (place.capacity > INT64_MAX)
        return SBI_REFUSE(archive->context, "bytes is too large");
    SBI_TRY(sbi_parse_header(archive, kind, place.buffer, (int64_t)place.capacity));
    archive->data = (const char *)place.buffer + (int64_t)place.capacity - archive->data_bytes;
    return SBDM_OK;
}

sbdm_status_t sbi_archive_read(sbdm_context_t *context, const char *kind, sbi_place_t place,
                               sbi_describe_fn describe, void *object) {
    SBI_TRY(place.by_path ? sbi_require(context, "path", place.path)
                          : sbi_require(context, "buffer", place.buffer));
    sbi_archive_t archive = {context, .reading = true};
    sbi_mark_t mark = sbi_scratch_begin(context);
    archive.status = fetch(&archive, kind, place);
    if (archive.status == SBDM_OK)
        archive.status = sbi_verify_checksum(&archive);
    if (archive.status == SBDM_OK)
        describe(&archive, object);
    json_decref(archive.header);
    return sbi_scratch_end(context, mark, archive.status);
}
