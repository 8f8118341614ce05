#include "core/arena.h"

#include "core/os/machine.h"

/* The payload starts SBI_ALIGNMENT bytes after this header. */
struct sbi_block {
    sbi_block_t *next;
    size_t bytes;
};

static void *default_allocate(void *data, size_t bytes, size_t alignment) {
    (void)data;
    return sbi_aligned_allocate(bytes, alignment);
}

static void default_release(void *data, void *memory) {
    (void)data;
    sbi_aligned_release(memory);
}

sbi_allocator_t sbi_default_allocator(void) {
    return (sbi_allocator_t){default_allocate, default_release, NULL};
}

static sbi_block_t **link_above(sbi_arena_t *arena, sbi_mark_t mark) {
    return mark ? &mark->next : &arena->first;
}

static void drop(const sbi_allocator_t *allocator, sbi_block_t **link) {
    sbi_block_t *block = *link;
    *link = block->next;
    allocator->release(allocator->data, block);
}

void *sbi_arena_take(sbi_arena_t *arena, size_t bytes) {
    sbi_block_t **link = link_above(arena, arena->top);
    if (!*link || (*link)->bytes < bytes) {
        if (*link)
            drop(&arena->allocator, link);
        sbi_block_t *block =
            arena->allocator.allocate(arena->allocator.data, SBI_ALIGNMENT + bytes, SBI_ALIGNMENT);
        if (!block)
            return NULL;
        *block = (sbi_block_t){*link, bytes};
        *link = block;
    }
    arena->top = *link;
    return (char *)arena->top + SBI_ALIGNMENT;
}

void sbi_arena_rewind(sbi_arena_t *arena, sbi_mark_t mark, size_t keep_bytes) {
    arena->top = mark;
    for (sbi_block_t **link = link_above(arena, mark); *link;) {
        if ((*link)->bytes > keep_bytes)
            drop(&arena->allocator, link);
        else
            link = &(*link)->next;
    }
}

void sbi_arena_free(sbi_arena_t *arena) {
    sbi_arena_t copy = *arena;
    arena->first = arena->top = NULL;
    while (copy.first)
        drop(&copy.allocator, &copy.first);
}
