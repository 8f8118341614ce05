/* An allocator for a context that keeps count of the bytes held. */
#ifndef BENCH_METER_H
#define BENCH_METER_H

#include <sbdm/context.h>

typedef struct {
    size_t held;
    size_t most;
} meter_t;

/* The meter must outlive the context and its handles. */
void meter_attach(meter_t *meter, sbdm_context_options_t *options);

#endif
