/* The safetensors layout: the header's length in 8 bytes, a JSON header, and then the data. */
#ifndef SBI_STORE_SAFETENSORS_H
#define SBI_STORE_SAFETENSORS_H

#include "store/archive.h"

enum {
    SBI_FORMAT_VERSION = 3,
    SBI_LENGTH_BYTES = 8,
    SBI_MAX_HEADER = 1 << 20,
    SBI_NAME_BYTES = 96,
};

struct sbi_tensor {
    char name[SBI_NAME_BYTES];
    sbi_dtype_t type; /* never SBI_ANY_F64, which is a rule for reading */
    int64_t rows;
    int64_t columns;
    int64_t bytes;
    int64_t offset; /* into the archive's data */
};

struct sbi_chunk {
    sbi_chunk_t *previous;
    sbi_tensor_t tensor;
    char data[];
};

#define SBI_BAD_FILE(context, ...) SBI_FAIL(context, SBDM_BAD_FILE, __VA_ARGS__)

sbi_tensor_t sbi_tensor(const char *prefix, const char *name, sbi_dtype_t type, int64_t rows,
                        int64_t columns);

/* The bytes of the file's tensor with this very name, type and shape, or NULL. */
const char *sbi_find_tensor(const sbi_archive_t *archive, const sbi_tensor_t *wanted);

/* Checks the header of a file of `total` bytes, from as many of its first bytes as a header can
 * take. Fills in all of the archive but its data, in scratch. */
sbdm_status_t sbi_parse_header(sbi_archive_t *archive, const char *start, int64_t total);

/* What the archive's version takes as the checksum of its tensors and data. */
void sbi_checksum(const sbi_archive_t *archive, char text[SBI_CHECKSUM_BYTES]);

/* Lays all that was written out as a file, in scratch. */
sbdm_status_t sbi_assemble(sbi_archive_t *archive, char **file, int64_t *bytes);

#endif
