/* The safetensors layout: the header's length in 8 bytes, a JSON header, and then the data. */
#ifndef SBI_STORE_SAFETENSORS_H
#define SBI_STORE_SAFETENSORS_H

#include "store/archive.h"

#include <jansson.h>

enum {
    SBI_FORMAT_VERSION = 2,
    SBI_LENGTH_BYTES = 8,
    SBI_MAX_HEADER = 1 << 20,
};

struct sbi_chunk {
    sbi_chunk_t *previous;
    int64_t offset;
    int64_t bytes;
    char data[];
};

#define SBI_BAD_FILE(context, ...) SBI_FAIL(context, SBDM_BAD_FILE, __VA_ARGS__)

/* Parses and checks the header of a file of `total` bytes, from as many of its first bytes as a
 * header can take. The caller releases archive->header. */
sbdm_status_t sbi_parse_header(sbi_archive_t *archive, const char *kind, const char *start,
                               int64_t total);

/* Once archive->data is set. */
sbdm_status_t sbi_verify_checksum(const sbi_archive_t *archive);

/* Lays all that was written out as a file, in scratch. */
sbdm_status_t sbi_assemble(sbi_archive_t *archive, const char *kind, char **file, int64_t *bytes);

#endif
