/* The table of vector loops. There is one for each instruction set, all from the same source. */
#ifndef SBI_KERNELS_KERNELS_H
#define SBI_KERNELS_KERNELS_H

#include "core/base.h"

#include <sbdm/context.h>

/* Columns come in panels of 16, a cache line of floats, on every instruction set. */
enum {
    SBI_PANEL = 16
};

/* Element (i, j) lies at i·row + (j / 16)·panel + j % 16. With panel = 16 that is row-major. */
typedef struct {
    int64_t row;
    int64_t panel;
} sbi_strides_t;

/* C = start + A·B. Each element adds its terms in order of depth, whatever the shape. */
typedef struct {
    bool in_double;     /* the elements are float64, not float32 */
    bool low_precision; /* A and B may be rounded to bfloat16 */
    int64_t rows;
    int64_t depth;
    int64_t panels;
    const void *a; /* element (i, k) is at i·a_row + k·a_depth; one of the two strides is 1 */
    int64_t a_row;
    int64_t a_depth;
    const void *b;
    sbi_strides_t b_strides;
    bool b_transposed; /* `b` holds Bᵀ, padded to whole panels both ways; float32 only */
    /* NULL for zero, C itself, or one row for all with a row stride of 0, which may be C's last */
    const void *start;
    sbi_strides_t start_strides;
    void *c;
    sbi_strides_t c_strides;
} sbi_product_t;

/* Rows that are padded with zeros to whole panels, and lie `stride` elements apart. */
typedef struct {
    int64_t rows;
    int64_t columns;
    int64_t stride;
} sbi_rows_t;

typedef struct {
    float first_decay;
    float second_decay;
    float step_size; /* the rate, with both bias corrections */
    float epsilon;
    float shrink;        /* 1 − rate × weight decay */
    float average_share; /* of the new weights in the average */
} sbi_adam_t;

/* A rectangle of a matrix of parameters, and a value for each of them. */
typedef struct {
    int64_t rows;
    int64_t panels;
    sbi_strides_t strides;
    float *values;
    sbi_strides_t value_strides;
} sbi_patch_t;

/* Row i, columns 4b to 4b + 3 come from the Philox counter (b, tag, first_row + i) and key seed. */
typedef struct {
    uint64_t seed;
    uint64_t first_row;
    uint32_t tag;
} sbi_counter_t;

enum {
    SBI_GIBBS_ROWS = 4,
    SBI_MAX_FUSED_DEPTH = 8,
    /* Exponents are raised to these, so that no product with a weight is subnormal. */
    SBI_FLOOR_F32 = -80,
    SBI_FLOOR_F64 = -800,
};

/* How two points give an affinity: by their dot product, or as minus their distance. */
typedef enum {
    SBI_FORM_DOT,
    SBI_FORM_EUCLIDEAN,
    SBI_FORM_MANHATTAN
} sbi_form_t;

/* A few rows of 2^z, with z_ij = bias_j + shift_i + scale · A_ij. */
typedef struct {
    int count;
    int depth; /* 0 if `rows` hold A; otherwise they are points */
    sbi_form_t form;
    int64_t length; /* in whole panels */
    double scale;
    const void *bias;
    const void *columns; /* depth × length */
    sbi_strides_t column_strides;
    const void *rows[SBI_GIBBS_ROWS];
    double shifts[SBI_GIBBS_ROWS];
    void *weights;
    int64_t weight_stride;
    double totals[SBI_GIBBS_ROWS];
    double moments[SBI_GIBBS_ROWS];
} sbi_gibbs_t;

/* A box of points around a Gibbs row's own. */
typedef struct {
    double radii[SBI_MAX_FUSED_DEPTH];
    double partner[SBI_MAX_FUSED_DEPTH];
} sbi_box_t;

enum {
    SBI_MAX_NODE_DEPTH = 3,
    SBI_MAX_NODE_ORDER = 16,
    SBI_NODE_CHUNK = 16, /* vectors of columns whose factors stay in L1 */
};

/* A tensor grid of order^depth nodes in a box, the last axis fastest. */
typedef struct {
    int order;           /* a multiple of 4 */
    const double *nodes; /* on one axis, from −1 to 1 */
    int64_t channels;
    const void *values; /* a row for each channel but the first, whose values are 1 */
    int64_t value_stride;
    void *work;   /* cache lines: one for each sum, and (3 · order + 1) · SBI_NODE_CHUNK */
    double *sums; /* channels × nodes */
} sbi_nodes_t;

typedef void sbi_product_fn(const sbi_product_t *product);

/* scales = 1 / rms(x), and y = x / rms(x) unless it is NULL. */
typedef void sbi_normalize_fn(sbi_rows_t shape, const float *x, float *y, float *scales);

/* dx += the gradient through that normalisation. */
typedef void sbi_normalize_back_fn(sbi_rows_t shape, const float *y, const float *scales,
                                   const float *dy, float *dx);

/* x ← x·tanh(x/2) if `even`, and otherwise x·sigmoid(x). `slopes` gets the derivative, or is NULL.
 */
typedef void sbi_activate_fn(sbi_rows_t shape, bool even, float *x, float *slopes);

/* x ← x · factors, by element. */
typedef void sbi_multiply_fn(sbi_rows_t shape, float *x, const float *factors);

/* Takes the patch's values, a gradient, into the moments, and replaces them with a direction. */
typedef void sbi_adam_fn(const sbi_adam_t *step, sbi_patch_t patch, float *first, float *second);

/* Moves the weights against that direction, and the average after them. */
typedef void sbi_descend_fn(const sbi_adam_t *step, sbi_patch_t patch, float *weights,
                            float *average);

/* Both write contiguous rows. */
typedef void sbi_random_bits_fn(sbi_counter_t at, int64_t rows, int64_t columns, uint32_t *bits);
typedef void sbi_normals_fn(sbi_counter_t at, int64_t rows, int64_t columns, float *normals);

/* The sum of the distances from each of those contiguous rows to each of `count` points, which lie
 * panel by panel. */
typedef double sbi_distance_sum_fn(int64_t rows, const float *points, int64_t depth,
                                   const float *panels, int64_t count);

enum {
    SBI_PROBES = 4
};

/* With g the gap between a probe and a point in each column, but at most 1: the sum of g², or of
 * log₂(g + floor) to within 0.1 a column if there are floors. */
typedef struct {
    int64_t depth;
    int64_t count; /* of points, in whole panels */
    const float *panels;
    const float *probes; /* SBI_PROBES contiguous rows */
    const float *floors; /* likewise, and positive; or NULL */
    float *distances;    /* SBI_PROBES × count */
} sbi_likeness_t;

typedef void sbi_likeness_fn(const sbi_likeness_t *likeness);

enum {
    SBI_MOST_ANGLES = 64,
    SBI_MOST_OCTAVES = 4
};

typedef struct {
    int64_t count;
    int64_t octaves;
    float gains[SBI_MOST_OCTAVES];
    float angles[SBI_MOST_ANGLES]; /* these two are read in whole panels */
    float heights[SBI_MOST_ANGLES];
} sbi_sinusoids_t;

/* For each octave k, gain_k · height · sin(2^k angle) for every angle, and then the cosines. It may
 * write a panel past them. */
typedef void sbi_sinusoids_fn(const sbi_sinusoids_t *sinusoids, float *features);

typedef void sbi_gibbs_fn(sbi_gibbs_t *rows);

/* For one row in the dot form: weights_j = z_j + scale · Σ_k radii_k |column_jk − partner_k|, and
 * its total is their largest. */
typedef void sbi_bound_fn(sbi_gibbs_t *row, const sbi_box_t *box);

/* For one row in the dot form, and each node t: Σ_j value_j 2^(z_j + scale · Σ_k radii_k t_k
 * (column_jk − partner_k)). The row's bounds must be below 2^30, and values at most 1. */
typedef void sbi_node_sums_fn(const sbi_gibbs_t *row, const sbi_box_t *box,
                              const sbi_nodes_t *nodes);

/* As a product with no start, but C_ij is minus the distance from A's row to B's column. */
typedef void sbi_distances_fn(sbi_form_t form, const sbi_product_t *product);

/* For one row of any depth, in a form of distance: Σ_j weights_j · the gradient of its distance to
 * column j, which is 0 where they meet. `work` has a cache line for each coordinate. */
typedef void sbi_pull_fn(const sbi_gibbs_t *row, void *work, double *pull);

/* Lists the j at which values_j ≥ least + factor · floors_j, and counts them. `floors` may be NULL.
 */
typedef int64_t sbi_select_fn(int64_t length, const void *values, double least, const void *floors,
                              double factor, int32_t *places);

/* A j with the largest a_j + b_j, which are not NaN, or −1 if that is not above `least`. Of
 * several, it is the next from `first` on, which starts a panel. */
typedef int64_t sbi_best_sum_fn(int64_t length, const double *a, const double *b, double least,
                                int64_t first);

/* In place. */
typedef void sbi_map_fn(int64_t length, void *values);

/* sum += Σ_i factors_i · row_i. Here and below, lengths are in whole panels. */
typedef void sbi_add_rows_fn(sbi_rows_t shape, const void *rows, const double *factors, void *sum);
typedef double sbi_dot_fn(int64_t length, const void *a, const void *b);

/* out_j = row_j · factor · factors_j, or 0 if that is not above 1e-18. */
typedef void sbi_rescale_fn(int64_t length, const void *row, double factor, const void *factors,
                            float *out);

/* The kernels that come in both precisions. */
typedef struct {
    sbi_product_fn *product; /* NULL where products go through CBLAS */
    sbi_gibbs_fn *peaks;     /* totals = max_j z */
    sbi_gibbs_fn *score;     /* the same, and weights = z */
    sbi_gibbs_fn *weigh;     /* weights = 2^z, from the floor up to 2^100, and totals = Σ_j 2^z */
    sbi_gibbs_fn
        *weigh_exactly; /* the same with 0 at the floor, and moments = Σ_j 2^z · scale · A */
    sbi_bound_fn *bound;
    sbi_node_sums_fn *node_sums;
    sbi_distances_fn *distances;
    sbi_select_fn *select;
    sbi_map_fn *logs; /* log₂ x, of 0 or a normal number */
    sbi_add_rows_fn *add_rows;
    sbi_dot_fn *dot;
    sbi_rescale_fn *rescale;
} sbi_typed_kernels_t;

typedef struct {
    sbi_typed_kernels_t f32;
    sbi_typed_kernels_t f64;
    sbi_product_fn *product_bf16; /* for a depth of whole panels; NULL on most CPUs */
    sbi_normalize_fn *normalize;
    sbi_normalize_back_fn *normalize_back;
    sbi_activate_fn *activate;
    sbi_multiply_fn *multiply;
    sbi_adam_fn *adam;
    sbi_descend_fn *descend;
    sbi_random_bits_fn *random_bits;
    sbi_normals_fn *normals;
    sbi_distance_sum_fn *distance_sum;
    sbi_likeness_fn *likeness;
    sbi_sinusoids_fn *sinusoids;

    /* In float64 only. */
    sbi_pull_fn *pull;
    sbi_best_sum_fn *best_sum;
    sbi_map_fn *powers; /* 2^x, from the floor up to 2^100 */
} sbi_kernels_t;

const sbi_kernels_t *sbi_kernels(sbdm_isa_t isa);

#endif
