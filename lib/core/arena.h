/* A stack of memory blocks that are freed together.
 *
 * Blocks above a rewound mark stay cached, so repeating a sequence of takes allocates nothing. */
#ifndef SBI_CORE_ARENA_H
#define SBI_CORE_ARENA_H

#include "core/base.h"

enum {
    SBI_ALIGNMENT = 64
};

typedef struct {
    void *(*allocate)(void *data, size_t bytes, size_t alignment);
    void (*release)(void *data, void *memory);
    void *data;
} sbi_allocator_t;

typedef struct sbi_block sbi_block_t;

typedef struct {
    sbi_allocator_t allocator;
    sbi_block_t *first;
    sbi_block_t *top; /* the last block in use, or NULL */
} sbi_arena_t;

/* The state of `top`, to go back to. NULL is the empty arena. */
typedef sbi_block_t *sbi_mark_t;

sbi_allocator_t sbi_default_allocator(void);

/* Uninitialised memory, aligned to SBI_ALIGNMENT, or NULL. */
void *sbi_arena_take(sbi_arena_t *arena, size_t bytes);

/* Gives back all that was taken after the mark, and frees the blocks larger than `keep_bytes`. */
void sbi_arena_rewind(sbi_arena_t *arena, sbi_mark_t mark, size_t keep_bytes);

/* The arena may lie inside one of its own blocks. */
void sbi_arena_free(sbi_arena_t *arena);

#endif
