/* Named tensors, on their way into or out of a safetensors file.
 *
 * One function describes an object in both directions, so the two cannot drift apart. The first
 * failure sticks, and later calls do nothing; check `status` before relying on what was read. */
#ifndef SBI_STORE_ARCHIVE_H
#define SBI_STORE_ARCHIVE_H

#include "core/context_private.h"

#include <sbdm/files.h>
#include <stdio.h> /* describers format their names */

enum {
    SBI_VECTOR = -1
}; /* as a number of columns */

/* Reading refuses a float that is not finite, except in SBI_ANY_F64. */
typedef enum {
    SBI_F32,
    SBI_F64,
    SBI_ANY_F64,
    SBI_I64,
    SBI_U8
} sbi_dtype_t;

enum {
    SBI_CHECKSUM_BYTES = 9 /* eight hex digits, as a string */
};

typedef struct sbi_tensor sbi_tensor_t;
typedef struct sbi_chunk sbi_chunk_t;

typedef struct {
    sbdm_context_t *context;
    bool reading;
    int version; /* of the format: the file's when reading, and the current one when writing */
    sbdm_status_t status;
    char prefix[32]; /* of every name */
    char kind[16];
    char checksum[SBI_CHECKSUM_BYTES];
    sbi_tensor_t *tensors; /* in the order of their names */
    int64_t tensor_count;
    const char *data;
    int64_t data_bytes;
    sbi_chunk_t *last_chunk; /* what has been written, in scratch */
} sbi_archive_t;

/* Copies a tensor out of `values`, or into it. An empty one is not stored. */
void sbi_archive_field(sbi_archive_t *archive, const char *name, sbi_dtype_t type, int64_t rows,
                       int64_t columns, void *values);

/* The same for an array that reading takes from `memory`, once the file is known to hold it. Gives
 * the array, or NULL after a failure. */
void *sbi_archive_array(sbi_archive_t *archive, sbi_arena_t *memory, const char *name,
                        sbi_dtype_t type, int64_t rows, int64_t columns, const void *values);

/* Zeroed memory, or NULL after a failure, now or before. */
void *sbi_archive_take(sbi_archive_t *archive, sbi_arena_t *memory, int64_t count, size_t size);

/* Each writes its value, or gives the one that it reads. A failed integer is `least`. */
int64_t sbi_archive_integer(sbi_archive_t *archive, const char *name, int64_t value, int64_t least,
                            int64_t most);
double sbi_archive_real(sbi_archive_t *archive, const char *name, sbi_dtype_t type, double value);

/* Fails the archive as a bad file unless this holds. Gives whether all is still well. */
bool sbi_archive_expect(sbi_archive_t *archive, bool holds, const char *name);

/* Takes in another call's status. While reading, a refused argument means a bad file. */
bool sbi_archive_check(sbi_archive_t *archive, sbdm_status_t status);

/* The same for an allocation, which is NULL if it has failed. */
static inline bool sbi_archive_check_memory(sbi_archive_t *archive, const void *memory) {
    return sbi_archive_check(archive, memory ? SBDM_OK : SBDM_OUT_OF_MEMORY) && memory;
}

/* Sets the prefix to "section.part.", or to "section." without a part. */
void sbi_archive_enter(sbi_archive_t *archive, const char *section, const char *part);

/* Where a file goes or comes from: a path, or else memory. */
typedef struct {
    bool by_path;
    const char *path;
    void *buffer;
    size_t capacity;
    size_t *bytes; /* that writing needs */
} sbi_place_t;

typedef void (*sbi_describe_fn)(sbi_archive_t *archive, void *object);

sbdm_status_t sbi_archive_write(sbdm_context_t *context, const char *kind, sbi_place_t place,
                                sbi_describe_fn describe, void *object);
sbdm_status_t sbi_archive_read(sbdm_context_t *context, const char *kind, sbi_place_t place,
                               sbi_describe_fn describe, void *object);

#endif
