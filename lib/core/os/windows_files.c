#include "core/os/files.h"

#include "core/os/machine.h"

#include <stdio.h>
#include <wchar.h>
#include <windows.h>

enum {
    MOST_PATH = 1 << 15, /* UTF-16 units, in a path that starts with \\?\ */
    MOST_PART_NAME = 64,
    MOST_AT_ONCE = 1 << 30,        /* a transfer's size has 32 bits */
    MOST_SECURITY_BYTES = 1 << 16, /* NTFS's limit on a security descriptor */
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
};

typedef struct {
    char security[MOST_SECURITY_BYTES];
    wchar_t target[MOST_PATH]; /* where the path's links end */
    wchar_t part[MOST_PATH + MOST_PART_NAME];
} replacement_t;

static sbdm_status_t system_error(sbdm_context_t *context, const char *action, const char *path) {
    const DWORD code = GetLastError();
    wchar_t wide[128] = L"";
    char cause[3 * 128] = "";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, code, 0, wide, ARRAYSIZE(wide), NULL);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, cause, sizeof cause, NULL, NULL);
    return SBI_FAIL_AT(context, SBDM_SYSTEM_ERROR, (sbi_fault_t){.system_error = code},
                       "cannot %s %.*s: %s(error %lu)", action,
                       sbi_whole_characters(path, SBI_QUOTED_BYTES), path, cause, code);
}

/* Gives the path in its absolute form with \\?\, which lifts the limit of 260 characters. */
static sbdm_status_t widen(sbdm_context_t *context, const char *path, wchar_t result[MOST_PATH]) {
    wchar_t *given = sbi_scratch(context, 2, MOST_PATH * sizeof *given);
    if (!given)
        return SBDM_OUT_OF_MEMORY;
    wchar_t *full = given + MOST_PATH;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, MOST_PATH) ||
        !GetFullPathNameW(given, MOST_PATH - MOST_PART_NAME, full, NULL))
        return system_error(context, "use the path", path);
    const bool on_drive = full[0] != L'\\', on_share = !on_drive && !wcschr(L"?.", full[2]);
    (void)swprintf(result, MOST_PATH, L"%ls%ls",
                   on_drive   ? L"\\\\?\\"
                   : on_share ? L"\\\\?\\UNC"
                              : L"",
                   full + on_share);
    return SBDM_OK;
}

/* With this flag a folder opens too, so that it can be refused for what it is. */
static HANDLE open_existing(const wchar_t *path, DWORD access) {
    return CreateFileW(path, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

static sbdm_status_t measure(sbdm_context_t *context, const char *action, sbi_file_t *file) {
    FILE_STANDARD_INFO about;
    if (GetFileType(file->handle) != FILE_TYPE_DISK ||
        !GetFileInformationByHandleEx(file->handle, FileStandardInfo, &about, sizeof about) ||
        about.Directory)
        return SBI_FAIL(context, SBDM_SYSTEM_ERROR, "cannot %s %.*s: it is not a regular file",
                        action, sbi_whole_characters(file->path, SBI_QUOTED_BYTES), file->path);
    file->bytes = about.EndOfFile.QuadPart;
    return SBDM_OK;
}

sbdm_status_t sbi_file_open(sbdm_context_t *context, const char *path, sbi_file_t *file) {
    wchar_t *wide = sbi_scratch(context, MOST_PATH, sizeof *wide);
    if (!wide)
        return SBDM_OUT_OF_MEMORY;
    SBI_TRY(widen(context, path, wide));
    *file = (sbi_file_t){path, .handle = open_existing(wide, GENERIC_READ)};
    if (file->handle == INVALID_HANDLE_VALUE)
        return system_error(context, "open", path);
    const sbdm_status_t status = measure(context, "read", file);
    if (status != SBDM_OK)
        sbi_file_close(file);
    return status;
}

static bool transfer(HANDLE file, int64_t offset, int64_t count, char *bytes, bool writing) {
    for (int64_t done = 0; done < count;) {
        OVERLAPPED place = {.Offset = (DWORD)(offset + done),
                            .OffsetHigh = (DWORD)((offset + done) >> 32)};
        DWORD asked = (DWORD)sbi_min(count - done, MOST_AT_ONCE), moved = 0;
        if (!(writing ? WriteFile(file, bytes + done, asked, &moved, &place)
                      : ReadFile(file, bytes + done, asked, &moved, &place)) ||
            moved == 0)
            return false;
        done += moved;
    }
    return true;
}

sbdm_status_t sbi_file_read(sbdm_context_t *context, const sbi_file_t *file, int64_t offset,
                            int64_t count, char *bytes) {
    return transfer(file->handle, offset, count, bytes, false)
               ? SBDM_OK
               : system_error(context, "read", file->path);
}

void sbi_file_close(const sbi_file_t *file) {
    CloseHandle(file->handle);
}

/* If there is an old file, makes it the target, and takes its access list for the new one. */
static sbdm_status_t find_old(sbdm_context_t *context, const char *path, replacement_t *r,
                              SECURITY_ATTRIBUTES *security) {
    sbi_file_t old = {path, .handle = open_existing(r->target, READ_CONTROL)};
    if (old.handle == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? SBDM_OK
                                                      : system_error(context, "write", path);
    sbdm_status_t status = measure(context, "replace", &old);
    const bool is_link = GetFileAttributesW(r->target) & FILE_ATTRIBUTE_REPARSE_POINT;
    if (status == SBDM_OK && is_link &&
        !GetFinalPathNameByHandleW(old.handle, r->target, MOST_PATH, 0))
        status = system_error(context, "write", path);
    DWORD bytes;
    if (GetKernelObjectSecurity(old.handle, DACL_SECURITY_INFORMATION, r->security,
                                sizeof r->security, &bytes))
        security->lpSecurityDescriptor = r->security;
    sbi_file_close(&old);
    return status;
}

static HANDLE create_part(replacement_t *r, SECURITY_ATTRIBUTES *security) {
    const int folder = (int)(wcsrchr(r->target, L'\\') - r->target);
    (void)swprintf(r->part, ARRAYSIZE(r->part), L"%.*ls\\sbdm-%lu-%llx.part", folder, r->target,
                   GetCurrentProcessId(), (uint64_t)(1e9 * sbi_seconds()) ^ (uintptr_t)r);
    return CreateFileW(r->part, GENERIC_WRITE, 0, security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL,
                       NULL);
}

sbdm_status_t sbi_file_replace(sbdm_context_t *context, const char *path, const char *bytes,
                               int64_t count) {
    replacement_t *r = sbi_scratch(context, 1, sizeof *r);
    if (!r)
        return SBDM_OUT_OF_MEMORY;
    SECURITY_ATTRIBUTES security = {sizeof security, NULL, FALSE};
    SBI_TRY(widen(context, path, r->target));
    SBI_TRY(find_old(context, path, r, &security));
    HANDLE file = create_part(r, &security);
    if (file == INVALID_HANDLE_VALUE)
        return system_error(context, "write", path);
    sbdm_status_t status = transfer(file, 0, count, (char *)bytes, true) && FlushFileBuffers(file)
                               ? SBDM_OK
                               : system_error(context, "write", path);
    CloseHandle(file);
    if (status == SBDM_OK &&
        !MoveFileExW(r->part, r->target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        status = system_error(context, "write", path);
    if (status != SBDM_OK)
        DeleteFileW(r->part);
    return status;
}
