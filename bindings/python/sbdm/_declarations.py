# Generated from the public headers by bindings/generate/run.py. Do not edit.

DECLARATIONS = """
#define SBDM_SEED_NEXT 0x5eed5eed5eed5eed
typedef struct sbdm_context_t sbdm_context_t;
typedef struct sbdm_model_t sbdm_model_t;
typedef struct sinkhorn_t sinkhorn_t;
typedef struct dfm_plan_t dfm_plan_t;
typedef struct sbdm_posterior_t sbdm_posterior_t;
typedef struct sbdm_mixture_t sbdm_mixture_t;
typedef struct sbdm_context_options_t sbdm_context_options_t;
typedef struct sbdm_place_t sbdm_place_t;
typedef struct sbdm_progress_t sbdm_progress_t;
typedef struct sbdm_shape_t sbdm_shape_t;
typedef struct sbdm_batch_t sbdm_batch_t;
typedef struct sbdm_approximator_t sbdm_approximator_t;
typedef struct sbdm_network_options_t sbdm_network_options_t;
typedef struct sbdm_input_t sbdm_input_t;
typedef struct sbdm_output_t sbdm_output_t;
typedef struct sbdm_process_options_t sbdm_process_options_t;
typedef struct sbdm_step_t sbdm_step_t;
typedef struct sbdm_field_batch_t sbdm_field_batch_t;
typedef struct sbdm_field_t sbdm_field_t;
typedef struct sbdm_sampler_options_t sbdm_sampler_options_t;
typedef struct sbdm_column_t sbdm_column_t;
typedef struct sbdm_heading_t sbdm_heading_t;
typedef struct sbdm_term_t sbdm_term_t;
typedef struct sbdm_rule_t sbdm_rule_t;
typedef struct sbdm_rows_t sbdm_rows_t;
typedef struct sbdm_quality_t sbdm_quality_t;
typedef struct sbdm_column_report_t sbdm_column_report_t;
typedef struct sbdm_training_options_t sbdm_training_options_t;
typedef struct sbdm_training_report_t sbdm_training_report_t;
typedef struct sbdm_domain_t sbdm_domain_t;
typedef struct sbdm_model_options_t sbdm_model_options_t;
typedef struct sbdm_sample_options_t sbdm_sample_options_t;
typedef struct sbdm_budget_options_t sbdm_budget_options_t;
typedef struct sbdm_budget_t sbdm_budget_t;
typedef struct sbdm_calibration_t sbdm_calibration_t;
typedef struct sinkhorn_cost_t sinkhorn_cost_t;
typedef struct sinkhorn_options_t sinkhorn_options_t;
typedef struct sinkhorn_grid_t sinkhorn_grid_t;
typedef struct sinkhorn_align_options_t sinkhorn_align_options_t;
typedef struct sinkhorn_result_t sinkhorn_result_t;
typedef struct sinkhorn_batch_t sinkhorn_batch_t;
typedef struct sinkhorn_barycentre_options_t sinkhorn_barycentre_options_t;
typedef struct dfm_plan_options_t dfm_plan_options_t;
typedef struct dfm_course_t dfm_course_t;
typedef struct dfm_report_t dfm_report_t;
typedef struct dfm_round_report_t dfm_round_report_t;
typedef struct dfm_transport_options_t dfm_transport_options_t;
typedef struct dfm_fates_t dfm_fates_t;
typedef struct sbdm_potential_batch_t sbdm_potential_batch_t;
typedef struct sbdm_potential_t sbdm_potential_t;
typedef struct sbdm_langevin_options_t sbdm_langevin_options_t;
typedef struct sbdm_langevin_report_t sbdm_langevin_report_t;
typedef struct sbdm_tempering_options_t sbdm_tempering_options_t;
typedef struct sbdm_tempering_report_t sbdm_tempering_report_t;
typedef struct sbdm_posterior_options_t sbdm_posterior_options_t;
typedef struct sbdm_posterior_report_t sbdm_posterior_report_t;
typedef struct sbdm_inference_options_t sbdm_inference_options_t;
typedef struct sbdm_flow_options_t sbdm_flow_options_t;
typedef struct sbdm_mixture_options_t sbdm_mixture_options_t;
typedef struct sbdm_noise_options_t sbdm_noise_options_t;
typedef enum {
    SBDM_OK = 0,
    SBDM_INVALID_ARGUMENT = 1,
    SBDM_OUT_OF_MEMORY = 2,
    SBDM_NOT_CONVERGED = 3,
    SBDM_CANCELLED = 4,
    SBDM_NOT_FINITE = 5,
    SBDM_CALLBACK_FAILED = 6,
    SBDM_UNSUPPORTED = 7,
    SBDM_NOT_READY = 8,
    SBDM_SYSTEM_ERROR = 9,
    SBDM_INFEASIBLE = 10,
    SBDM_BAD_FILE = 11,
} sbdm_status_t;
typedef enum {
    SBDM_ISA_BEST = 0,
    SBDM_ISA_PORTABLE = 1,
    SBDM_ISA_AVX2 = 2,
    SBDM_ISA_AVX512 = 3,
    SBDM_ISA_NEON = 4,
    SBDM_ISA_AVX512_BF16 = 5,
} sbdm_isa_t;
typedef enum {
    SBDM_STAGE_TRAINING = 1,
    SBDM_STAGE_SAMPLING = 2,
    SBDM_STAGE_SINKHORN = 3,
    SBDM_STAGE_PLAN = 4,
    SBDM_STAGE_DISTANCE = 5,
    SBDM_STAGE_TABLE = 6,
} sbdm_stage_t;
typedef enum {
    SBDM_ABILITY_ANY_SHAPE = 1,
    SBDM_ABILITY_ROW_LOSS = 2,
    SBDM_ABILITY_SAME_INPUTS = 4,
    SBDM_ABILITY_SECOND_ORDER = 8,
} sbdm_ability_t;
typedef enum {
    SBDM_OPTIMIZER_DEFAULT = 0,
    SBDM_OPTIMIZER_SOAP = 1,
    SBDM_OPTIMIZER_ADAMW = 2,
} sbdm_optimizer_t;
typedef enum {
    SBDM_ACTIVATION_EVEN = 0,
    SBDM_ACTIVATION_SILU = 1,
} sbdm_activation_t;
typedef enum {
    SBDM_FLOAT32 = 1,
    SBDM_FLOAT64 = 2,
} sbdm_type_t;
typedef enum {
    SBDM_ROW_MAJOR = 0,
    SBDM_COLUMN_MAJOR = 1,
} sbdm_order_t;
typedef enum {
    SBDM_TRANSITION_EXACT = 0,
    SBDM_TRANSITION_EULER_MARUYAMA = 1,
} sbdm_transition_t;
typedef enum {
    SBDM_KEEP_END = 0,
    SBDM_KEEP_PATH = 1,
} sbdm_keep_t;
typedef enum {
    SBDM_GRID_DEFAULT = 0,
    SBDM_GRID_NOISE_LEVEL = 1,
    SBDM_GRID_UNIFORM = 2,
} sbdm_grid_t;
typedef enum {
    SBDM_SCHEME_SECOND_ORDER_SDE = 5,
    SBDM_SCHEME_SECOND_ORDER_ODE = 1,
    SBDM_SCHEME_EXPONENTIAL = 2,
    SBDM_SCHEME_EULER_MARUYAMA = 3,
    SBDM_SCHEME_DEFAULT = 4,
} sbdm_scheme_t;
typedef enum {
    SBDM_COLUMN_FOUND = 0,
    SBDM_COLUMN_CONTINUOUS = 1,
    SBDM_COLUMN_INTEGER = 2,
    SBDM_COLUMN_CATEGORY = 3,
    SBDM_COLUMN_DATE = 8,
    SBDM_COLUMN_CONSTANT = 4,
    SBDM_COLUMN_FEW_VALUED = 5,
    SBDM_COLUMN_MIXED = 6,
    SBDM_COLUMN_DERIVED = 7,
} sbdm_column_kind_t;
typedef enum {
    SBDM_RULE_SUM = 0,
    SBDM_RULE_PRODUCT = 1,
    SBDM_RULE_LOOKUP = 2,
    SBDM_RULE_ORDER = 3,
    SBDM_RULE_ONE_HOT = 4,
} sbdm_rule_kind_t;
typedef enum {
    SBDM_PART_VALUE = 0,
    SBDM_PART_YEAR = 1,
    SBDM_PART_MONTH = 2,
    SBDM_PART_DAY = 3,
    SBDM_PART_WEEKDAY = 4,
    SBDM_PART_HOUR = 5,
    SBDM_PART_MINUTE = 6,
} sbdm_part_t;
typedef enum {
    SBDM_CLUE_NONE = 0,
    SBDM_CLUE_VALUE = 1,
    SBDM_CLUE_LAST_DIGITS = 2,
    SBDM_CLUE_DAY = 3,
    SBDM_CLUE_WEEKDAY = 4,
    SBDM_CLUE_HOUR = 5,
    SBDM_CLUE_MINUTE = 6,
    SBDM_CLUE_DIFFERENCE = 7,
    SBDM_CLUE_SUM = 8,
    SBDM_CLUE_PRODUCT = 9,
    SBDM_CLUE_RATIO = 10,
} sbdm_clue_t;
typedef enum {
    SBDM_STOP_NOTHING_TO_LEARN = 0,
    SBDM_STOP_STEPS = 1,
    SBDM_STOP_SECONDS = 2,
    SBDM_STOP_NO_IMPROVEMENT = 3,
    SBDM_STOP_CANCELLED = 4,
} sbdm_stop_t;
typedef enum {
    SBDM_FORM_DEFAULT = 0,
    SBDM_FORM_VELOCITY = 1,
    SBDM_FORM_DENOISED = 2,
    SBDM_FORM_NOISE = 3,
    SBDM_FORM_SCORE = 4,
    SBDM_FORM_RELATIVE_SCORE = 5,
} sbdm_form_t;
typedef enum {
    SBDM_SCALING_DEFAULT = 0,
    SBDM_SCALING_WHITEN = 1,
    SBDM_SCALING_COLUMNS = 2,
    SBDM_SCALING_NONE = 3,
} sbdm_scaling_t;
typedef enum {
    SBDM_TIME_DRAW_ADAPTIVE = 0,
    SBDM_TIME_DRAW_UNIFORM = 1,
} sbdm_time_draw_t;
typedef enum {
    SBDM_BASIS_MODEL = 1,
    SBDM_BASIS_GIVEN_ERROR = 2,
    SBDM_BASIS_REFERENCE = 3,
    SBDM_BASIS_DENSITY = 4,
} sbdm_basis_t;
typedef enum {
    SINKHORN_SOURCE = 0,
    SINKHORN_TARGET = 1,
} sinkhorn_side_t;
typedef enum {
    SINKHORN_METHOD_ACCELERATED = 0,
    SINKHORN_METHOD_PLAIN_EXACT_SOURCE = 1,
    SINKHORN_METHOD_PLAIN_EXACT_TARGET = 2,
} sinkhorn_method_t;
typedef enum {
    SINKHORN_METRIC_SQUARED = 0,
    SINKHORN_METRIC_EUCLIDEAN = 1,
    SINKHORN_METRIC_MANHATTAN = 2,
    SINKHORN_METRIC_COSINE = 3,
} sinkhorn_metric_t;
typedef enum {
    DFM_METHOD_MATCHING = 0,
    DFM_METHOD_GAUSSIAN = 1,
    DFM_METHOD_POTENTIALS = 2,
} dfm_method_t;
typedef enum {
    DFM_COUPLING_ENTROPIC = 0,
    DFM_COUPLING_INDEPENDENT = 1,
    DFM_COUPLING_PAIRED = 2,
} dfm_coupling_t;
typedef enum {
    DFM_FORWARD = 0,
    DFM_BACKWARD = 1,
} dfm_direction_t;
typedef enum {
    DFM_SIGMA_ASSUMED = 0,
    DFM_SIGMA_GIVEN = 1,
    DFM_SIGMA_ESTIMATED = 2,
} dfm_sigma_origin_t;
typedef enum {
    DFM_ROUND_ALTERNATING = 0,
    DFM_ROUND_FORWARD_ONLY = 1,
} dfm_round_t;
typedef enum {
    SBDM_ROUTE_CHOSEN = 0,
    SBDM_ROUTE_DIFFUSION = 1,
    SBDM_ROUTE_LIKELIHOOD = 2,
} sbdm_route_t;
typedef enum {
    SBDM_REASON_HELD_OUT = 0,
    SBDM_REASON_ASKED = 1,
    SBDM_REASON_NOT_COMPARABLE = 2,
    SBDM_REASON_NO_LIKELIHOOD = 3,
} sbdm_route_reason_t;
typedef enum {
    SBDM_FILE_MODEL = 1,
    SBDM_FILE_PLAN = 2,
    SBDM_FILE_POSTERIOR = 3,
} sbdm_file_kind_t;
typedef sbdm_status_t (*sbdm_reduce_fn)(void *, double *, int64_t);
typedef int32_t (*sbdm_progress_fn)(void *, const sbdm_progress_t *);
typedef sbdm_status_t (*sinkhorn_tile_fn)(void *, const sbdm_input_t *, const sbdm_input_t *, const sbdm_output_t *);
typedef sbdm_status_t (*sinkhorn_tile_gradient_fn)(void *, sinkhorn_side_t, const sbdm_input_t *, const sbdm_input_t *, const sbdm_input_t *, const sbdm_output_t *);
typedef sbdm_status_t (*dfm_draw_fn)(void *, int64_t, const sbdm_output_t *, const sbdm_output_t *);
struct sbdm_context_options_t {
    size_t size;
    int32_t threads;
    sbdm_isa_t isa;
    void *(*allocate)(void *, size_t, size_t);
    void (*release)(void *, void *);
    void *allocator_data;
};
struct sbdm_place_t {
    size_t size;
    const char *argument;
    int64_t row;
    int64_t column;
    int64_t system_error;
};
struct sbdm_progress_t {
    size_t size;
    sbdm_stage_t stage;
    int32_t reserved;
    int64_t done;
    double fraction;
    double error;
};
struct sbdm_shape_t {
    size_t size;
    int64_t inputs;
    int64_t conditions;
    int64_t outputs;
    int64_t batch_rows;
    int64_t training_rows;
    uint64_t seed;
    int64_t indicators;
    int64_t steps;
    int64_t weights;
    int64_t rank;
};
struct sbdm_batch_t {
    size_t size;
    int64_t rows;
    int64_t input_columns;
    int64_t condition_columns;
    int64_t output_columns;
    const float *times;
    const float *inputs;
    const float *conditions;
    float *outputs;
    void *scratch;
    const float *targets;
    const float *weights;
    int64_t weight_columns;
    double budget_spent;
    const float *cotangents;
    float *input_gradients;
    float (*row_loss)(const void *, const float *, const float *, float *);
    const void *loss_user;
    sbdm_context_t *context;
    int64_t rough;
    int64_t same_inputs;
};
struct sbdm_approximator_t {
    size_t size;
    void *user;
    int32_t concurrent;
    int32_t reserved;
    sbdm_status_t (*evaluate)(const void *, const sbdm_batch_t *);
    sbdm_status_t (*create)(sbdm_context_t *, void *, const sbdm_shape_t *, void **);
    void (*destroy)(void *);
    sbdm_status_t (*scratch_size)(const void *, int64_t, size_t *);
    sbdm_status_t (*train_step)(sbdm_context_t *, void *, const sbdm_batch_t *, double *);
    sbdm_status_t (*input_gradient)(const void *, const sbdm_batch_t *);
    sbdm_status_t (*state_size)(const void *, size_t *);
    sbdm_status_t (*save)(const void *, void *, size_t);
    sbdm_status_t (*load)(void *, const void *, size_t);
    int64_t abilities;
};
struct sbdm_network_options_t {
    size_t size;
    int32_t width;
    int32_t blocks;
    double learning_rate;
    double weight_decay;
    double averaging;
    int64_t explicit_zeros;
    sbdm_optimizer_t optimizer;
    sbdm_activation_t activation;
};
struct sbdm_input_t {
    const void *data;
    int64_t rows;
    int64_t columns;
    int64_t stride;
    sbdm_type_t type;
    int32_t order;
};
struct sbdm_output_t {
    void *data;
    int64_t rows;
    int64_t columns;
    int64_t stride;
    sbdm_type_t type;
    int32_t order;
};
struct sbdm_process_options_t {
    size_t size;
    uint64_t seed;
    int64_t first_sample;
    sbdm_transition_t transition;
    sbdm_keep_t keep;
    int64_t explicit_zeros;
};
struct sbdm_step_t {
    double time;
    double state;
    double field;
    double previous_field;
    double noise;
};
struct sbdm_field_batch_t {
    size_t size;
    int64_t first_row;
    int64_t rows;
    int64_t columns;
    double time;
    const float *points;
    float *values;
};
struct sbdm_field_t {
    size_t size;
    sbdm_status_t (*evaluate)(void *, const sbdm_field_batch_t *);
    void *user;
    int32_t concurrent;
    int32_t reserved;
};
struct sbdm_sampler_options_t {
    size_t size;
    uint64_t seed;
    int64_t first_sample;
    sbdm_keep_t keep;
    int32_t reserved;
    int64_t explicit_zeros;
};
struct sbdm_column_t {
    size_t size;
    int64_t index;
    sbdm_column_kind_t kind;
    int32_t gaps;
    double lower;
    double upper;
};
struct sbdm_heading_t {
    size_t size;
    const char *name;
    const char *type;
    const char *labels;
    int64_t label_count;
};
struct sbdm_term_t {
    int64_t column;
    double factor;
    sbdm_part_t part;
    int32_t reserved;
};
struct sbdm_rule_t {
    size_t size;
    sbdm_rule_kind_t kind;
    int32_t forbidden;
    int64_t column;
    const sbdm_term_t *terms;
    int64_t term_count;
    double exceptions;
};
struct sbdm_rows_t {
    size_t size;
    int64_t count;
    const sbdm_input_t *weights;
    const int64_t *groups;
    const uint8_t *held_out;
};
struct sbdm_quality_t {
    size_t size;
    int64_t rows;
    int64_t worst_column;
    double worst_distance;
    double real_worst_distance;
    double dependence_error;
    double real_dependence_error;
    double independent_dependence_error;
    double near_copies;
    double real_near_copies;
    int32_t learned_nothing;
    int32_t still_improving;
    double membership_auc;
    int64_t groups;
    double detection_auc;
    sbdm_clue_t clue;
    int32_t reserved;
    int64_t clue_column;
    int64_t clue_other;
};
struct sbdm_column_report_t {
    size_t size;
    sbdm_column_kind_t kind;
    int32_t gaps;
    int64_t levels;
    int64_t modes;
    double lower;
    double upper;
    double step;
    double distance;
    double pooled_code;
};
struct sbdm_training_options_t {
    size_t size;
    uint64_t seed;
    int64_t steps;
    double seconds;
    int64_t batch_rows;
    double validation_share;
    double patience;
    int64_t explicit_zeros;
    const sbdm_rows_t *rows;
};
struct sbdm_training_report_t {
    size_t size;
    sbdm_stop_t stop;
    int32_t reserved;
    int64_t steps;
    int64_t best_step;
    int64_t checkpoints;
    int64_t training_rows;
    int64_t validation_rows;
    double first_loss;
    double best_loss;
    double seconds;
};
struct sbdm_domain_t {
    double lower;
    double upper;
    int32_t integer;
    int32_t reserved;
};
struct sbdm_model_options_t {
    size_t size;
    const sbdm_network_options_t *network;
    const sbdm_approximator_t *approximator;
    sbdm_form_t form;
    sbdm_scaling_t scaling;
    double horizon;
    double last_time;
    sbdm_time_draw_t time_draw;
    int32_t reserved;
    const double *training_times;
    int64_t training_time_count;
    const sbdm_domain_t *domains;
    int64_t domain_count;
    const sbdm_column_t *columns;
    int64_t column_count;
    const sbdm_column_t *condition_columns;
    int64_t condition_column_count;
    int64_t least_people;
    const sbdm_rule_t *rules;
    int64_t rule_count;
};
struct sbdm_sample_options_t {
    size_t size;
    uint64_t seed;
    int64_t first_sample;
    int64_t steps;
    sbdm_scheme_t scheme;
    sbdm_grid_t grid;
    const double *times;
    sbdm_keep_t keep;
    int32_t reserved;
    int64_t explicit_zeros;
    int64_t time_count;
    const sbdm_input_t *start;
    int64_t best_of;
};
struct sbdm_budget_options_t {
    size_t size;
    uint64_t seed;
    int64_t draws;
    const sbdm_approximator_t *reference;
    double score_error;
    int64_t explicit_zeros;
    sbdm_sample_options_t *sampling;
    sbdm_form_t reference_form;
    int32_t reserved;
};
struct sbdm_budget_t {
    size_t size;
    sbdm_basis_t basis;
    int32_t reserved;
    int64_t steps;
    double horizon;
    double end_time;
    double entropy;
    double fisher_information;
    double start_term;
    double score_term;
    double steps_term;
    double known_total;
    double standard_error;
    double total;
    int64_t default_steps;
    double default_error;
};
struct sbdm_calibration_t {
    size_t size;
    int64_t worst_column;
    double worst_distance;
    double p_value;
    double coverage_50;
    double coverage_90;
    double explained;
};
struct sinkhorn_cost_t {
    size_t size;
    sinkhorn_tile_fn tile;
    sinkhorn_tile_gradient_fn gradient;
    void *user;
    int32_t concurrent;
    int32_t reserved;
};
struct sinkhorn_options_t {
    size_t size;
    double tolerance;
    int64_t max_iterations;
    double source_penalty;
    double target_penalty;
    int64_t memory_bytes;
    sinkhorn_method_t method;
    int32_t relative_epsilon;
    int32_t warm_start;
    sinkhorn_metric_t metric;
    const sbdm_input_t *initial_target_potential;
    int64_t explicit_zeros;
    const sinkhorn_cost_t *cost;
    double gap;
    double mass;
};
struct sinkhorn_grid_t {
    size_t size;
    int64_t axes;
    int64_t cells[3];
    double spacings[3];
};
struct sinkhorn_align_options_t {
    size_t size;
    const sbdm_input_t *source_features;
    const sbdm_input_t *target_features;
    double alpha;
    double least_gain;
    int64_t max_steps;
    int64_t explicit_zeros;
};
struct sinkhorn_result_t {
    size_t size;
    int64_t source_count;
    int64_t target_count;
    int64_t columns;
    int64_t iterations;
    double epsilon;
    double tolerance;
    double marginal_error;
    double transport_cost;
    double objective;
    double mass;
    double lower_bound;
    double upper_bound;
    double distortion;
};
struct sinkhorn_batch_t {
    size_t size;
    int64_t count;
    const sbdm_input_t *sources;
    const sbdm_input_t *targets;
    const sbdm_input_t *source_weights;
    const sbdm_input_t *target_weights;
    sinkhorn_t **solvers;
};
struct sinkhorn_barycentre_options_t {
    size_t size;
    const sbdm_input_t *weights;
    double tolerance;
    int64_t max_iterations;
    int32_t debias;
    int32_t reserved;
};
struct dfm_plan_options_t {
    size_t size;
    const double *sigma;
    const sbdm_network_options_t *network;
    const sbdm_approximator_t *approximator;
    const sinkhorn_options_t *sinkhorn;
    dfm_method_t method;
    dfm_coupling_t coupling;
    int32_t both_directions;
    int32_t save_points;
    int32_t growth;
    int32_t keep_pairs;
    double growth_penalty;
};
struct dfm_course_t {
    size_t size;
    const sbdm_input_t *points;
    const sbdm_input_t *times;
    const sbdm_input_t *labels;
    const sbdm_input_t *conditions;
    const sbdm_input_t *totals;
    const sbdm_input_t *growth_rates;
    const sbdm_input_t *parents;
};
struct dfm_report_t {
    size_t size;
    int64_t columns;
    int64_t rounds;
    int32_t has_backward;
    dfm_sigma_origin_t sigma_origin;
    double sigma;
    double coupling_error;
    double partners;
    double target_distance;
    double gaussian_distance;
    int64_t times;
    int64_t worst_segment;
    int64_t labels;
    int64_t condition_columns;
    int64_t wild_rows;
    double growth_penalty;
    double effective_share;
};
struct dfm_round_report_t {
    size_t size;
    double coupling_change;
    double marginal_change;
    double target_distance;
    double source_distance;
};
struct dfm_transport_options_t {
    size_t size;
    uint64_t seed;
    int64_t first_sample;
    int64_t draws;
    int64_t steps;
    const double *times;
    int64_t time_count;
    sbdm_keep_t keep;
    int32_t deterministic;
    const sbdm_output_t *energy;
    int64_t explicit_zeros;
    const sbdm_input_t *labels;
    const sbdm_input_t *conditions;
    const sbdm_output_t *weights;
    const sbdm_output_t *growth_rates;
};
struct dfm_fates_t {
    size_t size;
    const sbdm_input_t *ends;
    const sbdm_input_t *states;
    const sbdm_input_t *types;
    int64_t draws;
    const sbdm_output_t *probabilities;
    const sbdm_output_t *transitions;
    const sbdm_output_t *ancestors;
};
struct sbdm_potential_batch_t {
    size_t size;
    int64_t first_row;
    int64_t rows;
    int64_t columns;
    const double *points;
    double *potentials;
    double *gradients;
};
struct sbdm_potential_t {
    size_t size;
    sbdm_status_t (*evaluate)(void *, const sbdm_potential_batch_t *);
    void *user;
    int32_t concurrent;
    int32_t reserved;
};
struct sbdm_langevin_options_t {
    size_t size;
    uint64_t seed;
    int64_t first_sample;
    int64_t warm_up;
    int64_t thinning;
    double step_size;
    double acceptance;
    int32_t unadjusted;
    int32_t reserved;
    int64_t explicit_zeros;
};
struct sbdm_langevin_report_t {
    size_t size;
    double step_size;
    double acceptance;
    double r_hat;
    int64_t impossible_moves;
};
struct sbdm_tempering_options_t {
    size_t size;
    uint64_t seed;
    const sbdm_potential_t *reference;
    int64_t explicit_zeros;
};
struct sbdm_tempering_report_t {
    size_t size;
    double log_evidence;
    double effective_size;
    int64_t temperatures;
    int64_t evaluations;
};
struct sbdm_posterior_options_t {
    size_t size;
    const sbdm_model_options_t *model;
    const sbdm_potential_t *prior;
    sbdm_route_t route;
    int32_t reserved;
};
struct sbdm_posterior_report_t {
    size_t size;
    sbdm_route_t route;
    sbdm_route_reason_t reason;
    double gain;
    double gain_error;
    int64_t simulations;
    int64_t failed;
    int64_t prior_components;
    int64_t likelihood_components;
};
struct sbdm_inference_options_t {
    size_t size;
    uint64_t seed;
    int64_t first_sample;
    int64_t trials;
    int64_t particles;
    int32_t proposal;
    int32_t accept_outliers;
    const sbdm_output_t *log_evidence;
    int64_t explicit_zeros;
};
struct sbdm_flow_options_t {
    size_t size;
    uint64_t seed;
    int64_t first_sample;
    double tolerance;
    int64_t probes;
};
struct sbdm_mixture_options_t {
    size_t size;
    uint64_t seed;
    int64_t components;
    int64_t max_iterations;
    double tolerance;
    int64_t explicit_zeros;
};
struct sbdm_noise_options_t {
    size_t size;
    uint64_t seed;
    int64_t first_sample;
    int32_t stream;
    int32_t step;
    int64_t explicit_zeros;
};
const char *sbdm_status_string(sbdm_status_t status);
const char *sbdm_version(void);
const char *sbdm_blas_name(void);
void sbdm_context_options_init(sbdm_context_options_t *options, size_t size);
sbdm_status_t sbdm_context_create(const sbdm_context_options_t *options, sbdm_context_t **context);
void sbdm_context_destroy(sbdm_context_t *context);
const char *sbdm_context_message(const sbdm_context_t *context);
sbdm_status_t sbdm_context_place(const sbdm_context_t *context, sbdm_place_t *place);
sbdm_status_t sbdm_context_fail(sbdm_context_t *context, sbdm_status_t status, const char *message);
int32_t sbdm_context_threads(const sbdm_context_t *context);
sbdm_isa_t sbdm_context_isa(const sbdm_context_t *context);
const char *sbdm_isa_name(sbdm_isa_t isa);
sbdm_status_t sbdm_context_set_ranks(sbdm_context_t *context, int32_t rank, int32_t ranks, sbdm_reduce_fn reduce, void *user);
const char *sbdm_stage_name(sbdm_stage_t stage);
void sbdm_context_set_progress(sbdm_context_t *context, sbdm_progress_fn callback, void *user);
void sbdm_context_set_progress_interval(sbdm_context_t *context, double seconds);
void sbdm_shape_init(sbdm_shape_t *shape, size_t size);
void sbdm_batch_init(sbdm_batch_t *batch, size_t size);
void sbdm_approximator_init(sbdm_approximator_t *approximator, size_t size);
void sbdm_network_options_init(sbdm_network_options_t *options, size_t size);
sbdm_status_t sbdm_network_approximator(sbdm_context_t *context, const sbdm_network_options_t *options, sbdm_approximator_t *approximator);
sbdm_input_t sbdm_input_f32(const float *data, int64_t rows, int64_t columns);
sbdm_input_t sbdm_input_f64(const double *data, int64_t rows, int64_t columns);
sbdm_output_t sbdm_output_f32(float *data, int64_t rows, int64_t columns);
sbdm_output_t sbdm_output_f64(double *data, int64_t rows, int64_t columns);
sbdm_input_t sbdm_input_column_major(const void *data, int64_t rows, int64_t columns, sbdm_type_t type);
sbdm_output_t sbdm_output_column_major(void *data, int64_t rows, int64_t columns, sbdm_type_t type);
void sbdm_process_options_init(sbdm_process_options_t *options, size_t size);
sbdm_status_t sbdm_ou_simulate(sbdm_context_t *context, const sbdm_input_t *start, const double *times, int64_t time_count, const sbdm_process_options_t *options, const sbdm_output_t *result);
sbdm_status_t sbdm_brownian_bridge_simulate(sbdm_context_t *context, const sbdm_input_t *start, const sbdm_input_t *end, double sigma, const double *times, int64_t time_count, const sbdm_process_options_t *options, const sbdm_output_t *result);
sbdm_status_t sbdm_interpolant(sbdm_context_t *context, const sbdm_input_t *source, const sbdm_input_t *target, double sigma, const sbdm_input_t *times, const sbdm_process_options_t *options, const sbdm_output_t *points, const sbdm_output_t *drifts);
sbdm_status_t sbdm_time_grid(sbdm_context_t *context, sbdm_grid_t grid, double horizon, double last_time, int64_t step_count, double *times);
sbdm_status_t sbdm_score_steps(sbdm_context_t *context, sbdm_scheme_t scheme, const double *times, int64_t time_count, sbdm_step_t *steps);
sbdm_status_t sbdm_drift_steps(sbdm_context_t *context, double sigma, const double *times, int64_t time_count, sbdm_step_t *steps);
void sbdm_field_init(sbdm_field_t *field, size_t size);
void sbdm_sampler_options_init(sbdm_sampler_options_t *options, size_t size);
sbdm_status_t sbdm_sampler_run(sbdm_context_t *context, const sbdm_field_t *field, const sbdm_step_t *steps, int64_t step_count, const sbdm_input_t *start, const sbdm_sampler_options_t *options, const sbdm_output_t *result);
const char *sbdm_column_kind_name(sbdm_column_kind_t kind);
void sbdm_column_init(sbdm_column_t *column, size_t size);
void sbdm_rows_init(sbdm_rows_t *rows, size_t size);
void sbdm_training_options_init(sbdm_training_options_t *options, size_t size);
const char *sbdm_stop_string(sbdm_stop_t stop);
void sbdm_model_options_init(sbdm_model_options_t *options, size_t size);
sbdm_status_t sbdm_model_create(sbdm_context_t *context, const sbdm_model_options_t *options, sbdm_model_t **model);
sbdm_status_t sbdm_model_create_pretrained(sbdm_context_t *context, const sbdm_approximator_t *approximator, int64_t columns, int64_t condition_columns, const sbdm_model_options_t *options, sbdm_model_t **model);
sbdm_status_t sbdm_model_get_options(sbdm_context_t *context, const sbdm_model_t *model, sbdm_model_options_t *options);
void sbdm_model_destroy(sbdm_model_t *model);
sbdm_status_t sbdm_model_fit(sbdm_context_t *context, sbdm_model_t *model, const sbdm_input_t *data, const sbdm_input_t *condition, const sbdm_training_options_t *options);
sbdm_status_t sbdm_model_fit_imputer(sbdm_context_t *context, sbdm_model_t *model, const sbdm_input_t *data, const uint8_t *missing, const sbdm_input_t *condition, const sbdm_training_options_t *options);
sbdm_status_t sbdm_model_resume(sbdm_context_t *context, sbdm_model_t *model, const sbdm_input_t *data, const uint8_t *missing, const sbdm_input_t *condition, const sbdm_training_options_t *options);
void sbdm_sample_options_init(sbdm_sample_options_t *options, size_t size);
sbdm_status_t sbdm_model_sample(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *condition, const sbdm_sample_options_t *options, const sbdm_output_t *samples);
sbdm_status_t sbdm_model_impute(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *rows, const uint8_t *missing, const sbdm_input_t *condition, const sbdm_sample_options_t *options, const sbdm_output_t *filled);
int64_t sbdm_model_columns(const sbdm_model_t *model);
int64_t sbdm_model_condition_columns(const sbdm_model_t *model);
int64_t sbdm_model_default_steps(const sbdm_model_t *model);
sbdm_status_t sbdm_model_quality(sbdm_context_t *context, const sbdm_model_t *model, sbdm_quality_t *quality);
sbdm_status_t sbdm_model_column_report(sbdm_context_t *context, const sbdm_model_t *model, int64_t column, sbdm_column_report_t *report);
int64_t sbdm_model_rule_count(const sbdm_model_t *model);
sbdm_status_t sbdm_model_rule(sbdm_context_t *context, const sbdm_model_t *model, int64_t index, sbdm_rule_t *rule);
sbdm_status_t sbdm_model_rule_text(sbdm_context_t *context, const sbdm_model_t *model, int64_t index, char *text, size_t capacity, size_t *length);
sbdm_status_t sbdm_model_set_headings(sbdm_context_t *context, sbdm_model_t *model, const sbdm_heading_t *headings, int64_t count);
sbdm_status_t sbdm_model_heading(sbdm_context_t *context, const sbdm_model_t *model, int64_t column, sbdm_heading_t *heading);
sbdm_status_t sbdm_model_training_report(sbdm_context_t *context, const sbdm_model_t *model, sbdm_training_report_t *report);
sbdm_status_t sbdm_model_loss_curve(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_output_t *curve);
void sbdm_budget_options_init(sbdm_budget_options_t *options, size_t size);
sbdm_status_t sbdm_model_error_budget(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *data, const sbdm_input_t *condition, const double *times, int64_t time_count, const sbdm_budget_options_t *options, const sbdm_output_t *energies, sbdm_budget_t *budget);
sbdm_status_t sbdm_model_energy_grid(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *data, const sbdm_input_t *condition, int64_t step_count, const sbdm_budget_options_t *options, double *times);
sbdm_status_t sbdm_model_plan_grid(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *data, const sbdm_input_t *condition, double target_kl, int64_t max_steps, const sbdm_budget_options_t *options, double *times, sbdm_budget_t *budget);
sbdm_status_t sbdm_model_calibration(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *truths, const sbdm_input_t *condition, int64_t draws, const sbdm_sample_options_t *options, const sbdm_output_t *ranks, sbdm_calibration_t *calibration);
void sinkhorn_options_init(sinkhorn_options_t *options, size_t size);
sbdm_status_t sinkhorn_create(sbdm_context_t *context, sinkhorn_t **solver);
void sinkhorn_destroy(sinkhorn_t *solver);
sbdm_status_t sinkhorn_solve_points(sbdm_context_t *context, sinkhorn_t *solver, const sbdm_input_t *source, const sbdm_input_t *target, const sbdm_input_t *source_weights, const sbdm_input_t *target_weights, double epsilon, const sinkhorn_options_t *options);
sbdm_status_t sinkhorn_solve_cost(sbdm_context_t *context, sinkhorn_t *solver, const sbdm_input_t *cost, const sbdm_input_t *source_weights, const sbdm_input_t *target_weights, double epsilon, const sinkhorn_options_t *options);
sbdm_status_t sinkhorn_solve_grid(sbdm_context_t *context, sinkhorn_t *solver, const sinkhorn_grid_t *grid, const sbdm_input_t *source_weights, const sbdm_input_t *target_weights, double epsilon, const sinkhorn_options_t *options);
void sinkhorn_align_options_init(sinkhorn_align_options_t *options, size_t size);
sbdm_status_t sinkhorn_align_points(sbdm_context_t *context, sinkhorn_t *solver, const sbdm_input_t *source, const sbdm_input_t *target, const sbdm_input_t *source_weights, const sbdm_input_t *target_weights, double epsilon, const sinkhorn_options_t *options, const sinkhorn_align_options_t *align_options);
sbdm_status_t sinkhorn_align_costs(sbdm_context_t *context, sinkhorn_t *solver, const sbdm_input_t *source, const sbdm_input_t *target, const sbdm_input_t *source_weights, const sbdm_input_t *target_weights, double epsilon, const sinkhorn_options_t *options, const sinkhorn_align_options_t *align_options);
sbdm_status_t sinkhorn_result(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_result_t *result);
sbdm_status_t sinkhorn_solve_many(sbdm_context_t *context, const sinkhorn_batch_t *batch, double epsilon, const sinkhorn_options_t *options, sinkhorn_result_t *results, double *divergences);
sbdm_status_t sinkhorn_potential(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side, const sbdm_output_t *potential);
sbdm_status_t sinkhorn_plan(sbdm_context_t *context, const sinkhorn_t *solver, int64_t first_row, const sbdm_output_t *rows);
sbdm_status_t sinkhorn_entries(sbdm_context_t *context, const sinkhorn_t *solver, double share, int64_t capacity, int64_t *source_indices, int64_t *target_indices, double *masses, int64_t *count);
sbdm_status_t sinkhorn_best_partners(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side, int64_t per_point, int64_t *partners, const sbdm_output_t *shares);
sbdm_status_t sinkhorn_apply(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side, const sbdm_input_t *values, const sbdm_output_t *result);
sbdm_status_t sinkhorn_draw_pairs(sbdm_context_t *context, const sinkhorn_t *solver, uint64_t seed, int64_t count, int64_t *source_indices, int64_t *target_indices);
sbdm_status_t sinkhorn_draw_partners(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side, uint64_t seed, int64_t per_point, int64_t *partners);
sbdm_status_t sinkhorn_extend(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side, const sbdm_input_t *points, const sbdm_output_t *potential, const sbdm_output_t *mapped);
sbdm_status_t sinkhorn_gradient(sbdm_context_t *context, const sinkhorn_t *solver, sinkhorn_side_t side, const sbdm_output_t *in_points, const sbdm_output_t *in_weights);
sbdm_status_t sinkhorn_divergence(sbdm_context_t *context, sinkhorn_t *solver, double *divergence);
sbdm_status_t sinkhorn_divergence_gradient(sbdm_context_t *context, sinkhorn_t *solver, sinkhorn_side_t side, const sbdm_output_t *in_points, const sbdm_output_t *in_weights);
void sinkhorn_barycentre_options_init(sinkhorn_barycentre_options_t *options, size_t size);
sbdm_status_t sinkhorn_barycentre(sbdm_context_t *context, const sinkhorn_grid_t *grid, const sbdm_input_t *cost, const sbdm_input_t *histograms, double epsilon, const sinkhorn_barycentre_options_t *options, const sbdm_output_t *barycentre);
void dfm_plan_options_init(dfm_plan_options_t *options, size_t size);
sbdm_status_t dfm_plan_create(sbdm_context_t *context, const dfm_plan_options_t *options, dfm_plan_t **plan);
void dfm_plan_destroy(dfm_plan_t *plan);
sbdm_status_t dfm_plan_get_options(sbdm_context_t *context, const dfm_plan_t *plan, dfm_plan_options_t *options);
sbdm_status_t dfm_plan_fit(sbdm_context_t *context, dfm_plan_t *plan, const sbdm_input_t *source, const sbdm_input_t *target, const sbdm_input_t *source_weights, const sbdm_input_t *target_weights, const sbdm_training_options_t *options);
sbdm_status_t dfm_plan_fit_course(sbdm_context_t *context, dfm_plan_t *plan, const dfm_course_t *course, const sbdm_training_options_t *options);
sbdm_status_t dfm_plan_fit_drawn(sbdm_context_t *context, dfm_plan_t *plan, int64_t columns, dfm_draw_fn draw, void *user, const sbdm_training_options_t *options);
sbdm_status_t dfm_plan_report(sbdm_context_t *context, const dfm_plan_t *plan, dfm_report_t *report);
sbdm_status_t dfm_plan_times(sbdm_context_t *context, const dfm_plan_t *plan, const sbdm_output_t *times);
sbdm_status_t dfm_plan_quality(sbdm_context_t *context, const dfm_plan_t *plan, int64_t segment, sbdm_quality_t *quality);
sbdm_status_t dfm_plan_training_report(sbdm_context_t *context, const dfm_plan_t *plan, dfm_direction_t direction, sbdm_training_report_t *report);
sbdm_status_t dfm_plan_loss_curve(sbdm_context_t *context, const dfm_plan_t *plan, dfm_direction_t direction, const sbdm_output_t *curve);
sbdm_status_t dfm_plan_refine(sbdm_context_t *context, dfm_plan_t *plan, dfm_round_t round, const sbdm_training_options_t *options, dfm_round_report_t *report);
void dfm_transport_options_init(dfm_transport_options_t *options, size_t size);
sbdm_status_t dfm_plan_transport(sbdm_context_t *context, const dfm_plan_t *plan, const sbdm_input_t *points, const dfm_transport_options_t *options, const sbdm_output_t *result);
sbdm_status_t dfm_plan_fates(sbdm_context_t *context, const dfm_plan_t *plan, const sbdm_input_t *points, const dfm_transport_options_t *options, const dfm_fates_t *fates);
sbdm_status_t dfm_plan_drift(sbdm_context_t *context, const dfm_plan_t *plan, dfm_direction_t direction, double time, const sbdm_input_t *points, const sbdm_output_t *drift);
sbdm_status_t dfm_plan_field(sbdm_context_t *context, const dfm_plan_t *plan, dfm_direction_t direction, double time, const sbdm_input_t *points, const sbdm_input_t *labels, const sbdm_input_t *conditions, const sbdm_output_t *drift, const sbdm_output_t *growth_rates);
void sbdm_potential_init(sbdm_potential_t *potential, size_t size);
void sbdm_langevin_options_init(sbdm_langevin_options_t *options, size_t size);
sbdm_status_t sbdm_langevin_run(sbdm_context_t *context, const sbdm_potential_t *potential, const sbdm_input_t *start, const sbdm_langevin_options_t *options, const sbdm_output_t *draws, sbdm_langevin_report_t *report);
void sbdm_tempering_options_init(sbdm_tempering_options_t *options, size_t size);
sbdm_status_t sbdm_tempering_run(sbdm_context_t *context, const sbdm_potential_t *potential, const sbdm_input_t *start, const sbdm_tempering_options_t *options, const sbdm_output_t *draws, sbdm_tempering_report_t *report);
void sbdm_posterior_options_init(sbdm_posterior_options_t *options, size_t size);
sbdm_status_t sbdm_posterior_create(sbdm_context_t *context, const sbdm_posterior_options_t *options, sbdm_posterior_t **posterior);
void sbdm_posterior_destroy(sbdm_posterior_t *posterior);
sbdm_status_t sbdm_posterior_fit(sbdm_context_t *context, sbdm_posterior_t *posterior, const sbdm_input_t *parameters, const sbdm_input_t *outputs, int64_t prior_rows, const sbdm_training_options_t *options);
sbdm_status_t sbdm_posterior_report(sbdm_context_t *context, const sbdm_posterior_t *posterior, sbdm_posterior_report_t *report);
sbdm_model_t *sbdm_posterior_model(const sbdm_posterior_t *posterior);
void sbdm_inference_options_init(sbdm_inference_options_t *options, size_t size);
sbdm_status_t sbdm_posterior_sample(sbdm_context_t *context, const sbdm_posterior_t *posterior, const sbdm_input_t *observations, const sbdm_inference_options_t *options, const sbdm_output_t *samples);
sbdm_status_t sbdm_posterior_log_density(sbdm_context_t *context, const sbdm_posterior_t *posterior, const sbdm_input_t *parameters, const sbdm_input_t *observations, const sbdm_inference_options_t *options, const sbdm_output_t *log_density);
sbdm_status_t sbdm_posterior_calibration(sbdm_context_t *context, const sbdm_posterior_t *posterior, const sbdm_input_t *truths, const sbdm_input_t *observations, int64_t draws, const sbdm_inference_options_t *options, const sbdm_output_t *ranks, sbdm_calibration_t *calibration);
sbdm_status_t sbdm_model_save(sbdm_context_t *context, const sbdm_model_t *model, const char *path);
sbdm_status_t dfm_plan_save(sbdm_context_t *context, const dfm_plan_t *plan, const char *path);
sbdm_status_t sbdm_model_load(sbdm_context_t *context, const char *path, const sbdm_approximator_t *approximator, sbdm_model_t **model);
sbdm_status_t dfm_plan_load(sbdm_context_t *context, const char *path, const sbdm_approximator_t *approximator, dfm_plan_t **plan);
sbdm_status_t sbdm_model_serialize(sbdm_context_t *context, const sbdm_model_t *model, void *buffer, size_t capacity, size_t *bytes);
sbdm_status_t dfm_plan_serialize(sbdm_context_t *context, const dfm_plan_t *plan, void *buffer, size_t capacity, size_t *bytes);
sbdm_status_t sbdm_model_deserialize(sbdm_context_t *context, const void *buffer, size_t bytes, const sbdm_approximator_t *approximator, sbdm_model_t **model);
sbdm_status_t dfm_plan_deserialize(sbdm_context_t *context, const void *buffer, size_t bytes, const sbdm_approximator_t *approximator, dfm_plan_t **plan);
sbdm_status_t sbdm_posterior_save(sbdm_context_t *context, const sbdm_posterior_t *posterior, const char *path);
sbdm_status_t sbdm_posterior_load(sbdm_context_t *context, const char *path, const sbdm_approximator_t *approximator, const sbdm_potential_t *prior, sbdm_posterior_t **posterior);
sbdm_status_t sbdm_posterior_serialize(sbdm_context_t *context, const sbdm_posterior_t *posterior, void *buffer, size_t capacity, size_t *bytes);
sbdm_status_t sbdm_posterior_deserialize(sbdm_context_t *context, const void *buffer, size_t bytes, const sbdm_approximator_t *approximator, const sbdm_potential_t *prior, sbdm_posterior_t **posterior);
sbdm_status_t sbdm_file_kind(sbdm_context_t *context, const char *path, sbdm_file_kind_t *kind);
sbdm_status_t sbdm_serialized_kind(sbdm_context_t *context, const void *buffer, size_t bytes, sbdm_file_kind_t *kind);
void sbdm_flow_options_init(sbdm_flow_options_t *options, size_t size);
sbdm_status_t sbdm_model_log_density(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *points, const sbdm_input_t *condition, const sbdm_flow_options_t *options, const sbdm_output_t *log_density, const sbdm_output_t *standard_error);
sbdm_status_t sbdm_model_score(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *points, const sbdm_input_t *condition, double time, const sbdm_output_t *scores);
int64_t sbdm_model_dimension(const sbdm_model_t *model);
sbdm_status_t sbdm_model_encode(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *points, const sbdm_input_t *condition, const sbdm_flow_options_t *options, const sbdm_output_t *noise);
sbdm_status_t sbdm_model_decode(sbdm_context_t *context, const sbdm_model_t *model, const sbdm_input_t *noise, const sbdm_input_t *condition, const sbdm_flow_options_t *options, const sbdm_output_t *points);
sbdm_status_t sbdm_energy_distance(sbdm_context_t *context, const sbdm_input_t *x, const sbdm_input_t *y, double *distance);
sbdm_status_t sbdm_sliced_wasserstein(sbdm_context_t *context, const sbdm_input_t *x, const sbdm_input_t *y, int64_t directions, uint64_t seed, double *distance);
sbdm_status_t sbdm_compare(sbdm_context_t *context, const sbdm_input_t *real, const sbdm_input_t *synthetic, const sbdm_column_t *columns, int64_t column_count, sbdm_quality_t *quality);
sbdm_status_t sbdm_mixture_create(sbdm_context_t *context, const sbdm_input_t *weights, const sbdm_input_t *means, const sbdm_input_t *covariances, sbdm_mixture_t **mixture);
void sbdm_mixture_options_init(sbdm_mixture_options_t *options, size_t size);
sbdm_status_t sbdm_mixture_fit(sbdm_context_t *context, const sbdm_input_t *data, const sbdm_mixture_options_t *options, sbdm_mixture_t **mixture);
int64_t sbdm_mixture_components(const sbdm_mixture_t *mixture);
int64_t sbdm_mixture_columns(const sbdm_mixture_t *mixture);
sbdm_status_t sbdm_mixture_parameters(sbdm_context_t *context, const sbdm_mixture_t *mixture, const sbdm_output_t *weights, const sbdm_output_t *means, const sbdm_output_t *covariances);
void sbdm_mixture_destroy(sbdm_mixture_t *mixture);
sbdm_status_t sbdm_mixture_approximator(sbdm_context_t *context, const sbdm_mixture_t *mixture, sbdm_approximator_t *approximator);
sbdm_status_t sbdm_mixture_log_density(sbdm_context_t *context, const sbdm_mixture_t *mixture, const sbdm_input_t *points, const sbdm_output_t *log_density);
void sbdm_noise_options_init(sbdm_noise_options_t *options, size_t size);
sbdm_status_t sbdm_noise_normal(sbdm_context_t *context, const sbdm_noise_options_t *options, const sbdm_output_t *noise);
sbdm_status_t sbdm_noise_uniform(sbdm_context_t *context, const sbdm_noise_options_t *options, const sbdm_output_t *noise);
"""
