/* What a drift is conditioned on: a label, and a row of numbers. An approximator sees the label
 * one-hot, and then the numbers. */
#ifndef SBI_BRIDGE_CONDITIONS_H
#define SBI_BRIDGE_CONDITIONS_H

#include "data/conditions.h"

enum {
    SBI_MOST_LABELS = 1024
};

typedef struct {
    int64_t label_count;
    double *labels;      /* rising */
    sbi_table_t encoder; /* of the numbers; it has no columns if there are none */
    int64_t columns;     /* that it gives */
} sbi_conditioning_t;

/* Those of some points. Either is NULL if the plan has none. */
typedef struct {
    int32_t *labels; /* places among the plan's */
    float *numbers;  /* encoded */
} sbi_conditions_t;

static inline int64_t sbi_feature_count(const sbi_conditioning_t *c) {
    return c->label_count + c->columns;
}

/* Points without labels all have one. */
static inline int64_t sbi_stratum_count(const sbi_conditioning_t *c) {
    return sbi_max(1, c->label_count);
}

static inline int32_t sbi_label_of(sbi_conditions_t conditions, int64_t point) {
    return conditions.labels ? conditions.labels[point] : 0;
}

/* Lists the distinct values of a checked vector in rising order, or refuses more than `most`. */
sbdm_status_t sbi_distinct_values(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                  const sbdm_input_t *vector, int64_t most, double **values,
                                  int64_t *count);

/* From checked views, either of which may be NULL. Takes scratch. */
sbdm_status_t sbi_conditioning_fit(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sbdm_input_t *labels, const sbdm_input_t *numbers,
                                   sbi_conditioning_t *conditioning);

/* Room for those of `count` points. */
sbdm_status_t sbi_conditions_init(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_conditioning_t *conditioning, int64_t count,
                                  sbi_conditions_t *conditions);

/* Checks a user's views against the plan's conditioning, and converts them. Takes scratch. */
sbdm_status_t sbi_read_conditions(sbdm_context_t *context, sbi_arena_t *memory,
                                  const sbi_conditioning_t *conditioning, int64_t count,
                                  const sbdm_input_t *labels, const sbdm_input_t *numbers,
                                  sbi_conditions_t *conditions);

void sbi_copy_condition(const sbi_conditioning_t *conditioning, sbi_conditions_t from,
                        int64_t point, sbi_conditions_t to, int64_t place);

void sbi_write_features(const sbi_conditioning_t *conditioning, sbi_conditions_t conditions,
                        int64_t point, float *features);

#endif
