/* The map between the user's units and the model's. All of it is in double precision.
 *
 *     offsets     v = (x − origin) / unit
 *     relations   a column that others predict almost exactly becomes its residual
 *     columns     each column that still varies is standardised, through asinh if heavy-tailed
 *     whitening   the trend in the condition is taken out, and the rest is decorrelated
 */
#ifndef SBI_TRANSFORM_TRANSFORM_H
#define SBI_TRANSFORM_TRANSFORM_H

#include "core/matrix.h"
#include "table/column.h"
#include "table/domain.h"

typedef enum {
    SBI_IDENTITY,
    SBI_BY_COLUMN,
    SBI_WHITEN
} sbi_scaling_t;

typedef struct {
    int64_t count;
    int64_t *columns;
} sbi_column_set_t;

typedef struct {
    sbi_scaling_t scaling;
    int64_t columns;              /* of the user's rows */
    int64_t dimension;            /* of the model's; 0 if nothing varies */
    const sbdm_domain_t *domains; /* borrowed; or NULL */
    bool jitters; /* during a fit, whole numbers are spread over their unit interval */
    double *origin;
    double *unit;

    sbi_column_set_t base;
    sbi_column_set_t related;
    double *relations; /* related × base */

    sbi_column_set_t varying;
    sbi_column_map_t *maps; /* one for each varying column */

    int64_t trend_rows;
    double *trend;          /* trend_rows × varying */
    double *whiten;         /* varying × dimension */
    double *colour;         /* dimension × varying */
    double log_determinant; /* of the whitening */
} sbi_transform_t;

/* Rows of a condition, in its own model units. */
typedef struct {
    const float *rows;
    int64_t columns;
} sbi_features_t;

static inline const float *sbi_feature_row(sbi_features_t features, int64_t row) {
    return features.columns ? features.rows + row * features.columns : NULL;
}

void sbi_transform_identity(sbi_transform_t *transform, int64_t columns,
                            const sbdm_domain_t *domains);

/* The transform starts as an identity. Its arrays come from `memory`.
 * Takes scratch, which the caller gives back. */
sbdm_status_t sbi_transform_fit(sbdm_context_t *context, sbi_arena_t *memory, const char *name,
                                const sbdm_input_t *data, sbi_features_t condition,
                                sbi_scaling_t scaling, sbi_transform_t *transform);

/* How many doubles of `work` the calls below need. Tasks may make them. Decoding snaps values to
 * their domains, for storing in `type`, unless that is 0. */
static inline int64_t sbi_transform_work(const sbi_transform_t *transform) {
    return 2 * transform->columns;
}

void sbi_transform_encode(const sbi_transform_t *transform, const sbdm_input_t *data, int64_t row,
                          const float *condition, float *latent, double *work);
void sbi_transform_decode(const sbi_transform_t *transform, const float *latent,
                          const float *condition, sbdm_type_t type, double *values, double *work);

/* The log-determinant of the encoding at a row, over the directions that it keeps. */
double sbi_transform_log_slope(const sbi_transform_t *transform, const sbdm_input_t *data,
                               int64_t row, double *work);

/* Encodes every row into scratch, and refuses a value that float32 cannot hold. */
sbdm_status_t sbi_transform_encode_all(sbdm_context_t *context, const sbi_transform_t *transform,
                                       const char *name, const sbdm_input_t *data,
                                       sbi_features_t condition, float **latent);

#endif
