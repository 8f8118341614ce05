#include "core/os/files.h"

#include "core/os/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

enum {
    MOST_LINKS = 40,          /* as many as Linux follows */
    MOST_AT_ONCE = 1 << 30,   /* macOS refuses a transfer of 2 GiB */
    MOST_ACL_BYTES = 1 << 16, /* Linux's limit on an attribute */
};

typedef struct {
    char target[PATH_MAX]; /* where the path's links end */
    char part[PATH_MAX];
    bool exists;
    struct stat old;
    char acl[MOST_ACL_BYTES];
} replacement_t;

static sbdm_status_t system_error(sbdm_context_t *context, const char *action, const char *path) {
    const int code = errno;
    return SBI_FAIL_AT(context, SBDM_SYSTEM_ERROR, (sbi_fault_t){.system_error = code},
                       "cannot %s %.*s: %s", action, sbi_whole_characters(path, SBI_QUOTED_BYTES),
                       path, strerror(code));
}

static sbdm_status_t irregular(sbdm_context_t *context, const char *action, const char *path) {
    return SBI_FAIL(context, SBDM_SYSTEM_ERROR, "cannot %s %.*s: it is not a regular file", action,
                    sbi_whole_characters(path, SBI_QUOTED_BYTES), path);
}

sbdm_status_t sbi_file_open(sbdm_context_t *context, const char *path, sbi_file_t *file) {
    /* Opening a pipe would otherwise wait for its writer. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return system_error(context, "open", path);
    struct stat about;
    const sbdm_status_t status = fstat(descriptor, &about) != 0
                                     ? system_error(context, "read", path)
                                 : !S_ISREG(about.st_mode) ? irregular(context, "read", path)
                                                           : SBDM_OK;
    if (status == SBDM_OK)
        *file = (sbi_file_t){path, about.st_size, .descriptor = descriptor};
    else
        close(descriptor);
    return status;
}

static bool transfer(int file, int64_t offset, int64_t count, char *bytes, bool writing) {
    for (int64_t done = 0; done < count;) {
        const size_t asked = (size_t)sbi_min(count - done, MOST_AT_ONCE);
        const ssize_t moved = writing ? pwrite(file, bytes + done, asked, offset + done)
                                      : pread(file, bytes + done, asked, offset + done);
        if (moved == 0)
            errno = EIO; /* the file has shrunk since it was measured */
        if (moved <= 0 && errno != EINTR)
            return false;
        done += sbi_max(moved, 0);
    }
    return true;
}

sbdm_status_t sbi_file_read(sbdm_context_t *context, const sbi_file_t *file, int64_t offset,
                            int64_t count, char *bytes) {
    return transfer(file->descriptor, offset, count, bytes, false)
               ? SBDM_OK
               : system_error(context, "read", file->path);
}

void sbi_file_close(const sbi_file_t *file) {
    close(file->descriptor);
}

/* Writes the path that `name` means in the folder of `path`, which may be `result` itself. */
static bool beside(const char *path, const char *name, char result[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    const size_t kept = slash && *name != '/' ? (size_t)(slash + 1 - path) : 0;
    memmove(result, path, kept);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(result + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

/* realpath cannot follow a link to a file that is yet to be made. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    char link[PATH_MAX];
    bool fits = beside("", path, target);
    for (int links = 0; fits && links <= MOST_LINKS; links++) {
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        link[length] = '\0';
        fits = beside(target, link, target);
    }
    errno = fits ? ELOOP : ENAMETOOLONG;
    return false;
}

/* With an access list, the mode's group bits are its mask, and alone would admit the group. */
static bool copy_access_list(replacement_t *r, int file) {
#ifdef __linux__
    static const char name[] = "system.posix_acl_access";
    const ssize_t bytes = getxattr(r->target, name, r->acl, sizeof r->acl);
    if (bytes >= 0)
        return fsetxattr(file, name, r->acl, (size_t)bytes, 0) == 0;
    (void)fremovexattr(file, name); /* that the folder may have passed on */
#else
    (void)r, (void)file;
#endif
    return true;
}

/* Only root may give a file away, and some file systems have no owners or modes, so this keeps
 * what it can. It never lets in more people than the old file did. */
static void copy_permissions(replacement_t *r, int file) {
    const bool same_group = fchown(file, r->old.st_uid, r->old.st_gid) == 0 ||
                            fchown(file, (uid_t)-1, r->old.st_gid) == 0;
    const mode_t group = same_group && copy_access_list(r, file) ? S_IRWXG : 0;
    (void)fchmod(file, r->old.st_mode & (S_IRWXU | group | S_IRWXO));
}

static bool flush(int file) {
#ifdef F_FULLFSYNC
    if (fcntl(file, F_FULLFSYNC) == 0) /* fsync on macOS stops at the drive's cache */
        return true;
#endif
    return fsync(file) == 0;
}

/* Keeps the errno of a failure before the close. */
static bool close_after(int file, bool succeeded) {
    const int cause = errno;
    const bool closed = close(file) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

/* A rename lasts once its folder is flushed. That takes the right to read the folder, and a file
 * system that can do it; without them there is nothing more to do. */
static bool flush_folder(replacement_t *r) {
    const int folder =
        beside(r->target, ".", r->part) ? open(r->part, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder < 0)
        return errno == EACCES;
    return close_after(folder, flush(folder) || errno == EINVAL);
}

/* The part's name does not grow with the target's. mkstemp would ignore the umask. */
static int create_part(replacement_t *r) {
    char name[64];
    (void)snprintf(name, sizeof name, "sbdm-%d-%" PRIx64 ".part", (int)getpid(),
                   (uint64_t)(1e9 * sbi_seconds()) ^ (uintptr_t)r);
    if (!beside(r->target, name, r->part))
        return -1;
    return open(r->part, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, r->exists ? 0600 : 0666);
}

sbdm_status_t sbi_file_replace(sbdm_context_t *context, const char *path, const char *bytes,
                               int64_t count) {
    replacement_t *r = sbi_scratch(context, 1, sizeof *r);
    if (!r)
        return SBDM_OUT_OF_MEMORY;
    /* The system follows the links first, so that its rules on whose links to trust apply. */
    r->exists = stat(path, &r->old) == 0;
    if (r->exists && !S_ISREG(r->old.st_mode))
        return irregular(context, "replace", path);
    const int file =
        (r->exists || errno == ENOENT) && follow_links(path, r->target) ? create_part(r) : -1;
    if (file < 0)
        return system_error(context, "write", path);
    if (r->exists)
        copy_permissions(r, file);
    if (close_after(file, transfer(file, 0, count, (char *)bytes, true) && flush(file)) &&
        rename(r->part, r->target) == 0)
        return flush_folder(r) ? SBDM_OK : system_error(context, "flush the folder of", path);
    const sbdm_status_t status = system_error(context, "write", path);
    unlink(r->part);
    return status;
}
