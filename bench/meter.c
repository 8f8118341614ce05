#include "meter.h"

#include <stdlib.h>

/* It lies just before the memory that is handed out. */
typedef struct {
    void *block;
    size_t bytes;
} label_t;

static void *allocate(void *data, size_t bytes, size_t alignment) {
    meter_t *meter = data;
    char *block = malloc(sizeof(label_t) + alignment + bytes);
    if (!block)
        return NULL;
    char *least = block + sizeof(label_t);
    label_t *memory = (label_t *)(least + -(uintptr_t)least % alignment);
    memory[-1] = (label_t){block, bytes};
    meter->held += bytes;
    meter->most = meter->held > meter->most ? meter->held : meter->most;
    return memory;
}

static void release(void *data, void *memory) {
    const label_t label = ((const label_t *)memory)[-1];
    ((meter_t *)data)->held -= label.bytes;
    free(label.block);
}

void meter_attach(meter_t *meter, sbdm_context_options_t *options) {
    options->allocate = allocate;
    options->release = release;
    options->allocator_data = meter;
}
