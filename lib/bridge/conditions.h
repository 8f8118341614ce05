/* What a drift is conditioned on: a label, and a row of numbers. An approximator sees the label
 * one-hot, and then ramps of the numbers, whose sums are any piecewise-linear response. */
#ifndef SBI_BRIDGE_CONDITIONS_H
#define SBI_BRIDGE_CONDITIONS_H

#include "data/conditions.h"

enum {
    SBI_MOST_LABELS = 1024
};

/* A number, held between two knots, less `middle` and times `slope`. */
typedef struct {
    double number; /* its place among the encoder's */
    double low;
    double high;
    double middle;
    double slope;
} sbi_ramp_t;

typedef struct {
    int64_t label_count;
    double *labels;      /* rising */
    sbi_table_t encoder; /* of the numbers; it has no columns if there are none */
    int64_t columns;     /* the ramps */
    sbi_ramp_t *ramps;
} sbi_conditioning_t;

/* Those of some points. Either is NULL if the plan has none. */
typedef struct {
    int32_t *labels; /* places among the plan's */
    float *numbers;  /* their ramps */
} sbi_conditions_t;

static inline int64_t sbi_feature_count(const sbi_conditioning_t *c) {
    return c->label_count + c->columns;
}

/* As the report on quality counts them: the numbers, and then the label. */
static inline int64_t sbi_given_columns(const sbi_conditioning_t *c) {
    return c->encoder.dimension + (c->label_count > 0);
}

/* Points without labels all have one. */
static inline int64_t sbi_stratum_count(const sbi_conditioning_t *c) {
    return sbi_max(1, c->label_count);
}

static inline int32_t sbi_label_of(sbi_conditions_t conditions, int64_t point) {
    return conditions.labels ? conditions.labels[point] : 0;
}

/* Whether one is the other, rounded to float32. */
static inline bool sbi_same_float(double a, double b) {
    float narrow[2];
    sbi_narrow(2, (const double[]){a, b}, narrow);
    return narrow[0] == b || narrow[1] == a;
}

/* Lists the distinct values of a checked vector in rising order, or refuses more than `most`. */
sbdm_status_t sbi_distinct_values(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                  const sbdm_input_t *vector, int64_t most, double **values,
                                  int64_t *count);

/* From checked views, either of which may be NULL, whose rows are those of that many snapshots.
 * With 0 for those, each number has one straight ramp. Takes scratch. */
sbdm_status_t sbi_conditioning_fit(sbdm_context_t *context, sbi_arena_t *memory,
                                   const sbdm_input_t *labels, const sbdm_input_t *numbers,
                                   int64_t snapshots, sbi_conditioning_t *conditioning);

/* The place of a label among the plan's, or a refusal that names its argument and row. */
sbdm_status_t sbi_find_label(sbdm_context_t *context, const sbi_conditioning_t *conditioning,
                             const char *name, int64_t row, double label, int32_t *place);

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

/* Of a point's numbers, under that label. */
void sbi_write_features(const sbi_conditioning_t *conditioning, int64_t label,
                        sbi_conditions_t conditions, int64_t point, float *features);

#endif
