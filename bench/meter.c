#include "meter.h"

#include <stdlib.h>

/* It lies just before the memory that is handed out. */
typedef struct {
    void *block;
    size_t bytes;
} label_t;

static void *allocate(void *data, size_t bytes, size_t alignment) {
    meter_t *meter = data;
    const size_t lead = alignment > sizeof(label_t) ? alignment : sizeof(label_t);
    void *block;
    if (posix_memalign(&block, lead, lead + bytes) != 0)
        return NULL;
    label_t *memory = (label_t *)((char *)block + lead);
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
