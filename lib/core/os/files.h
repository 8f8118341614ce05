/* Files, by a path that is UTF-8 on Windows. A failure is SBDM_SYSTEM_ERROR, with its message. */
#ifndef SBI_CORE_OS_FILES_H
#define SBI_CORE_OS_FILES_H

#include "core/context_private.h"

typedef struct {
    const char *path; /* borrowed */
    int64_t bytes;
    union {
        int descriptor;
        void *handle;
    };
} sbi_file_t;

/* Opens a regular file for reading. It may take scratch. */
sbdm_status_t sbi_file_open(sbdm_context_t *context, const char *path, sbi_file_t *file);
sbdm_status_t sbi_file_read(sbdm_context_t *context, const sbi_file_t *file, int64_t offset,
                            int64_t count, char *bytes);
void sbi_file_close(const sbi_file_t *file);

/* Gives the file that `path` leads to these bytes, all at once and durably. Links to it stay links,
 * and it keeps its permissions. It takes scratch. */
sbdm_status_t sbi_file_replace(sbdm_context_t *context, const char *path, const char *bytes,
                               int64_t count);

#endif
