// Generated from include/sbdm by bindings/generate/run.py. Do not edit.

pub const SBDM_SEED_NEXT: u64 = 0x5eed5eed5eed5eed;

#[repr(C)]
pub struct sbdm_context_t([u8; 0]);

#[repr(C)]
pub struct sbdm_model_t([u8; 0]);

#[repr(C)]
pub struct sinkhorn_t([u8; 0]);

#[repr(C)]
pub struct dfm_plan_t([u8; 0]);

#[repr(C)]
pub struct sbdm_posterior_t([u8; 0]);

#[repr(C)]
pub struct sbdm_mixture_t([u8; 0]);

pub type sbdm_status_t = i32;
pub const SBDM_OK: sbdm_status_t = 0;
pub const SBDM_INVALID_ARGUMENT: sbdm_status_t = 1;
pub const SBDM_OUT_OF_MEMORY: sbdm_status_t = 2;
pub const SBDM_NOT_CONVERGED: sbdm_status_t = 3;
pub const SBDM_CANCELLED: sbdm_status_t = 4;
pub const SBDM_NOT_FINITE: sbdm_status_t = 5;
pub const SBDM_CALLBACK_FAILED: sbdm_status_t = 6;
pub const SBDM_UNSUPPORTED: sbdm_status_t = 7;
pub const SBDM_NOT_READY: sbdm_status_t = 8;
pub const SBDM_SYSTEM_ERROR: sbdm_status_t = 9;
pub const SBDM_INFEASIBLE: sbdm_status_t = 10;
pub const SBDM_BAD_FILE: sbdm_status_t = 11;

pub type sbdm_isa_t = i32;
pub const SBDM_ISA_BEST: sbdm_isa_t = 0;
pub const SBDM_ISA_PORTABLE: sbdm_isa_t = 1;
pub const SBDM_ISA_AVX2: sbdm_isa_t = 2;
pub const SBDM_ISA_AVX512: sbdm_isa_t = 3;
pub const SBDM_ISA_NEON: sbdm_isa_t = 4;
pub const SBDM_ISA_AVX512_BF16: sbdm_isa_t = 5;

pub type sbdm_stage_t = i32;
pub const SBDM_STAGE_TRAINING: sbdm_stage_t = 1;
pub const SBDM_STAGE_SAMPLING: sbdm_stage_t = 2;
pub const SBDM_STAGE_SINKHORN: sbdm_stage_t = 3;
pub const SBDM_STAGE_PLAN: sbdm_stage_t = 4;
pub const SBDM_STAGE_DISTANCE: sbdm_stage_t = 5;
pub const SBDM_STAGE_TABLE: sbdm_stage_t = 6;

pub type sbdm_ability_t = i32;
pub const SBDM_ABILITY_ANY_SHAPE: sbdm_ability_t = 1;
pub const SBDM_ABILITY_ROW_LOSS: sbdm_ability_t = 2;
pub const SBDM_ABILITY_SAME_INPUTS: sbdm_ability_t = 4;
pub const SBDM_ABILITY_SECOND_ORDER: sbdm_ability_t = 8;

pub type sbdm_optimizer_t = i32;
pub const SBDM_OPTIMIZER_DEFAULT: sbdm_optimizer_t = 0;
pub const SBDM_OPTIMIZER_SOAP: sbdm_optimizer_t = 1;
pub const SBDM_OPTIMIZER_ADAMW: sbdm_optimizer_t = 2;

pub type sbdm_activation_t = i32;
pub const SBDM_ACTIVATION_EVEN: sbdm_activation_t = 0;
pub const SBDM_ACTIVATION_SILU: sbdm_activation_t = 1;

pub type sbdm_type_t = i32;
pub const SBDM_FLOAT32: sbdm_type_t = 1;
pub const SBDM_FLOAT64: sbdm_type_t = 2;

pub type sbdm_order_t = i32;
pub const SBDM_ROW_MAJOR: sbdm_order_t = 0;
pub const SBDM_COLUMN_MAJOR: sbdm_order_t = 1;

pub type sbdm_transition_t = i32;
pub const SBDM_TRANSITION_EXACT: sbdm_transition_t = 0;
pub const SBDM_TRANSITION_EULER_MARUYAMA: sbdm_transition_t = 1;

pub type sbdm_keep_t = i32;
pub const SBDM_KEEP_END: sbdm_keep_t = 0;
pub const SBDM_KEEP_PATH: sbdm_keep_t = 1;

pub type sbdm_grid_t = i32;
pub const SBDM_GRID_DEFAULT: sbdm_grid_t = 0;
pub const SBDM_GRID_NOISE_LEVEL: sbdm_grid_t = 1;
pub const SBDM_GRID_UNIFORM: sbdm_grid_t = 2;

pub type sbdm_scheme_t = i32;
pub const SBDM_SCHEME_SECOND_ORDER_SDE: sbdm_scheme_t = 5;
pub const SBDM_SCHEME_SECOND_ORDER_ODE: sbdm_scheme_t = 1;
pub const SBDM_SCHEME_EXPONENTIAL: sbdm_scheme_t = 2;
pub const SBDM_SCHEME_EULER_MARUYAMA: sbdm_scheme_t = 3;
pub const SBDM_SCHEME_DEFAULT: sbdm_scheme_t = 4;

pub type sbdm_column_kind_t = i32;
pub const SBDM_COLUMN_FOUND: sbdm_column_kind_t = 0;
pub const SBDM_COLUMN_CONTINUOUS: sbdm_column_kind_t = 1;
pub const SBDM_COLUMN_INTEGER: sbdm_column_kind_t = 2;
pub const SBDM_COLUMN_CATEGORY: sbdm_column_kind_t = 3;
pub const SBDM_COLUMN_DATE: sbdm_column_kind_t = 8;
pub const SBDM_COLUMN_CONSTANT: sbdm_column_kind_t = 4;
pub const SBDM_COLUMN_FEW_VALUED: sbdm_column_kind_t = 5;
pub const SBDM_COLUMN_MIXED: sbdm_column_kind_t = 6;
pub const SBDM_COLUMN_DERIVED: sbdm_column_kind_t = 7;

pub type sbdm_rule_kind_t = i32;
pub const SBDM_RULE_SUM: sbdm_rule_kind_t = 0;
pub const SBDM_RULE_PRODUCT: sbdm_rule_kind_t = 1;
pub const SBDM_RULE_LOOKUP: sbdm_rule_kind_t = 2;
pub const SBDM_RULE_ORDER: sbdm_rule_kind_t = 3;
pub const SBDM_RULE_ONE_HOT: sbdm_rule_kind_t = 4;

pub type sbdm_part_t = i32;
pub const SBDM_PART_VALUE: sbdm_part_t = 0;
pub const SBDM_PART_YEAR: sbdm_part_t = 1;
pub const SBDM_PART_MONTH: sbdm_part_t = 2;
pub const SBDM_PART_DAY: sbdm_part_t = 3;
pub const SBDM_PART_WEEKDAY: sbdm_part_t = 4;
pub const SBDM_PART_HOUR: sbdm_part_t = 5;
pub const SBDM_PART_MINUTE: sbdm_part_t = 6;

pub type sbdm_clue_t = i32;
pub const SBDM_CLUE_NONE: sbdm_clue_t = 0;
pub const SBDM_CLUE_VALUE: sbdm_clue_t = 1;
pub const SBDM_CLUE_LAST_DIGITS: sbdm_clue_t = 2;
pub const SBDM_CLUE_DAY: sbdm_clue_t = 3;
pub const SBDM_CLUE_WEEKDAY: sbdm_clue_t = 4;
pub const SBDM_CLUE_HOUR: sbdm_clue_t = 5;
pub const SBDM_CLUE_MINUTE: sbdm_clue_t = 6;
pub const SBDM_CLUE_DIFFERENCE: sbdm_clue_t = 7;
pub const SBDM_CLUE_SUM: sbdm_clue_t = 8;
pub const SBDM_CLUE_PRODUCT: sbdm_clue_t = 9;
pub const SBDM_CLUE_RATIO: sbdm_clue_t = 10;

pub type sbdm_stop_t = i32;
pub const SBDM_STOP_NOTHING_TO_LEARN: sbdm_stop_t = 0;
pub const SBDM_STOP_STEPS: sbdm_stop_t = 1;
pub const SBDM_STOP_SECONDS: sbdm_stop_t = 2;
pub const SBDM_STOP_NO_IMPROVEMENT: sbdm_stop_t = 3;
pub const SBDM_STOP_CANCELLED: sbdm_stop_t = 4;

pub type sbdm_form_t = i32;
pub const SBDM_FORM_DEFAULT: sbdm_form_t = 0;
pub const SBDM_FORM_VELOCITY: sbdm_form_t = 1;
pub const SBDM_FORM_DENOISED: sbdm_form_t = 2;
pub const SBDM_FORM_NOISE: sbdm_form_t = 3;
pub const SBDM_FORM_SCORE: sbdm_form_t = 4;
pub const SBDM_FORM_RELATIVE_SCORE: sbdm_form_t = 5;

pub type sbdm_scaling_t = i32;
pub const SBDM_SCALING_DEFAULT: sbdm_scaling_t = 0;
pub const SBDM_SCALING_WHITEN: sbdm_scaling_t = 1;
pub const SBDM_SCALING_COLUMNS: sbdm_scaling_t = 2;
pub const SBDM_SCALING_NONE: sbdm_scaling_t = 3;

pub type sbdm_time_draw_t = i32;
pub const SBDM_TIME_DRAW_ADAPTIVE: sbdm_time_draw_t = 0;
pub const SBDM_TIME_DRAW_UNIFORM: sbdm_time_draw_t = 1;

pub type sbdm_basis_t = i32;
pub const SBDM_BASIS_MODEL: sbdm_basis_t = 1;
pub const SBDM_BASIS_GIVEN_ERROR: sbdm_basis_t = 2;
pub const SBDM_BASIS_REFERENCE: sbdm_basis_t = 3;
pub const SBDM_BASIS_DENSITY: sbdm_basis_t = 4;

pub type sinkhorn_side_t = i32;
pub const SINKHORN_SOURCE: sinkhorn_side_t = 0;
pub const SINKHORN_TARGET: sinkhorn_side_t = 1;

pub type sinkhorn_method_t = i32;
pub const SINKHORN_METHOD_ACCELERATED: sinkhorn_method_t = 0;
pub const SINKHORN_METHOD_PLAIN_EXACT_SOURCE: sinkhorn_method_t = 1;
pub const SINKHORN_METHOD_PLAIN_EXACT_TARGET: sinkhorn_method_t = 2;

pub type sinkhorn_metric_t = i32;
pub const SINKHORN_METRIC_SQUARED: sinkhorn_metric_t = 0;
pub const SINKHORN_METRIC_EUCLIDEAN: sinkhorn_metric_t = 1;
pub const SINKHORN_METRIC_MANHATTAN: sinkhorn_metric_t = 2;
pub const SINKHORN_METRIC_COSINE: sinkhorn_metric_t = 3;

pub type dfm_method_t = i32;
pub const DFM_METHOD_MATCHING: dfm_method_t = 0;
pub const DFM_METHOD_GAUSSIAN: dfm_method_t = 1;
pub const DFM_METHOD_POTENTIALS: dfm_method_t = 2;

pub type dfm_coupling_t = i32;
pub const DFM_COUPLING_ENTROPIC: dfm_coupling_t = 0;
pub const DFM_COUPLING_INDEPENDENT: dfm_coupling_t = 1;
pub const DFM_COUPLING_PAIRED: dfm_coupling_t = 2;

pub type dfm_direction_t = i32;
pub const DFM_FORWARD: dfm_direction_t = 0;
pub const DFM_BACKWARD: dfm_direction_t = 1;

pub type dfm_sigma_origin_t = i32;
pub const DFM_SIGMA_ASSUMED: dfm_sigma_origin_t = 0;
pub const DFM_SIGMA_GIVEN: dfm_sigma_origin_t = 1;
pub const DFM_SIGMA_ESTIMATED: dfm_sigma_origin_t = 2;

pub type dfm_round_t = i32;
pub const DFM_ROUND_ALTERNATING: dfm_round_t = 0;
pub const DFM_ROUND_FORWARD_ONLY: dfm_round_t = 1;

pub type sbdm_route_t = i32;
pub const SBDM_ROUTE_CHOSEN: sbdm_route_t = 0;
pub const SBDM_ROUTE_DIFFUSION: sbdm_route_t = 1;
pub const SBDM_ROUTE_LIKELIHOOD: sbdm_route_t = 2;

pub type sbdm_route_reason_t = i32;
pub const SBDM_REASON_HELD_OUT: sbdm_route_reason_t = 0;
pub const SBDM_REASON_ASKED: sbdm_route_reason_t = 1;
pub const SBDM_REASON_NOT_COMPARABLE: sbdm_route_reason_t = 2;
pub const SBDM_REASON_NO_LIKELIHOOD: sbdm_route_reason_t = 3;

pub type sbdm_file_kind_t = i32;
pub const SBDM_FILE_MODEL: sbdm_file_kind_t = 1;
pub const SBDM_FILE_PLAN: sbdm_file_kind_t = 2;
pub const SBDM_FILE_POSTERIOR: sbdm_file_kind_t = 3;

pub type sbdm_reduce_fn = Option<unsafe extern "C" fn(*mut std::ffi::c_void, *mut f64, i64) -> sbdm_status_t>;

pub type sbdm_progress_fn = Option<unsafe extern "C" fn(*mut std::ffi::c_void, *const sbdm_progress_t) -> i32>;

pub type sinkhorn_tile_fn = Option<unsafe extern "C" fn(*mut std::ffi::c_void, *const sbdm_input_t, *const sbdm_input_t, *const sbdm_output_t) -> sbdm_status_t>;

pub type sinkhorn_tile_gradient_fn = Option<unsafe extern "C" fn(*mut std::ffi::c_void, sinkhorn_side_t, *const sbdm_input_t, *const sbdm_input_t, *const sbdm_input_t, *const sbdm_output_t) -> sbdm_status_t>;

pub type dfm_draw_fn = Option<unsafe extern "C" fn(*mut std::ffi::c_void, i64, *const sbdm_output_t, *const sbdm_output_t) -> sbdm_status_t>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_context_options_t {
    pub size: usize,
    pub threads: i32,
    pub isa: sbdm_isa_t,
    pub allocate: Option<unsafe extern "C" fn(*mut std::ffi::c_void, usize, usize) -> *mut std::ffi::c_void>,
    pub release: Option<unsafe extern "C" fn(*mut std::ffi::c_void, *mut std::ffi::c_void)>,
    pub allocator_data: *mut std::ffi::c_void,
}

impl Default for sbdm_context_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_place_t {
    pub size: usize,
    pub argument: *const std::os::raw::c_char,
    pub row: i64,
    pub column: i64,
    pub system_error: i64,
}

impl Default for sbdm_place_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_progress_t {
    pub size: usize,
    pub stage: sbdm_stage_t,
    pub reserved: i32,
    pub done: i64,
    pub fraction: f64,
    pub error: f64,
}

impl Default for sbdm_progress_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_shape_t {
    pub size: usize,
    pub inputs: i64,
    pub conditions: i64,
    pub outputs: i64,
    pub batch_rows: i64,
    pub training_rows: i64,
    pub seed: u64,
    pub indicators: i64,
    pub steps: i64,
    pub weights: i64,
    pub rank: i64,
}

impl Default for sbdm_shape_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_batch_t {
    pub size: usize,
    pub rows: i64,
    pub input_columns: i64,
    pub condition_columns: i64,
    pub output_columns: i64,
    pub times: *const f32,
    pub inputs: *const f32,
    pub conditions: *const f32,
    pub outputs: *mut f32,
    pub scratch: *mut std::ffi::c_void,
    pub targets: *const f32,
    pub weights: *const f32,
    pub weight_columns: i64,
    pub budget_spent: f64,
    pub cotangents: *const f32,
    pub input_gradients: *mut f32,
    pub row_loss: Option<unsafe extern "C" fn(*const std::ffi::c_void, *const f32, *const f32, *mut f32) -> f32>,
    pub loss_user: *const std::ffi::c_void,
    pub context: *mut sbdm_context_t,
    pub rough: i64,
    pub same_inputs: i64,
}

impl Default for sbdm_batch_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_approximator_t {
    pub size: usize,
    pub user: *mut std::ffi::c_void,
    pub concurrent: i32,
    pub reserved: i32,
    pub evaluate: Option<unsafe extern "C" fn(*const std::ffi::c_void, *const sbdm_batch_t) -> sbdm_status_t>,
    pub create: Option<unsafe extern "C" fn(*mut sbdm_context_t, *mut std::ffi::c_void, *const sbdm_shape_t, *mut *mut std::ffi::c_void) -> sbdm_status_t>,
    pub destroy: Option<unsafe extern "C" fn(*mut std::ffi::c_void)>,
    pub scratch_size: Option<unsafe extern "C" fn(*const std::ffi::c_void, i64, *mut usize) -> sbdm_status_t>,
    pub train_step: Option<unsafe extern "C" fn(*mut sbdm_context_t, *mut std::ffi::c_void, *const sbdm_batch_t, *mut f64) -> sbdm_status_t>,
    pub input_gradient: Option<unsafe extern "C" fn(*const std::ffi::c_void, *const sbdm_batch_t) -> sbdm_status_t>,
    pub state_size: Option<unsafe extern "C" fn(*const std::ffi::c_void, *mut usize) -> sbdm_status_t>,
    pub save: Option<unsafe extern "C" fn(*const std::ffi::c_void, *mut std::ffi::c_void, usize) -> sbdm_status_t>,
    pub load: Option<unsafe extern "C" fn(*mut std::ffi::c_void, *const std::ffi::c_void, usize) -> sbdm_status_t>,
    pub abilities: i64,
}

impl Default for sbdm_approximator_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_network_options_t {
    pub size: usize,
    pub width: i32,
    pub blocks: i32,
    pub learning_rate: f64,
    pub weight_decay: f64,
    pub averaging: f64,
    pub explicit_zeros: i64,
    pub optimizer: sbdm_optimizer_t,
    pub activation: sbdm_activation_t,
}

impl Default for sbdm_network_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_input_t {
    pub data: *const std::ffi::c_void,
    pub rows: i64,
    pub columns: i64,
    pub stride: i64,
    pub r#type: sbdm_type_t,
    pub order: i32,
}

impl Default for sbdm_input_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        zeroed
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_output_t {
    pub data: *mut std::ffi::c_void,
    pub rows: i64,
    pub columns: i64,
    pub stride: i64,
    pub r#type: sbdm_type_t,
    pub order: i32,
}

impl Default for sbdm_output_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        zeroed
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_process_options_t {
    pub size: usize,
    pub seed: u64,
    pub first_sample: i64,
    pub transition: sbdm_transition_t,
    pub keep: sbdm_keep_t,
    pub explicit_zeros: i64,
}

impl Default for sbdm_process_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_step_t {
    pub time: f64,
    pub state: f64,
    pub field: f64,
    pub previous_field: f64,
    pub noise: f64,
}

impl Default for sbdm_step_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        zeroed
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_field_batch_t {
    pub size: usize,
    pub first_row: i64,
    pub rows: i64,
    pub columns: i64,
    pub time: f64,
    pub points: *const f32,
    pub values: *mut f32,
}

impl Default for sbdm_field_batch_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_field_t {
    pub size: usize,
    pub evaluate: Option<unsafe extern "C" fn(*mut std::ffi::c_void, *const sbdm_field_batch_t) -> sbdm_status_t>,
    pub user: *mut std::ffi::c_void,
    pub concurrent: i32,
    pub reserved: i32,
}

impl Default for sbdm_field_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_sampler_options_t {
    pub size: usize,
    pub seed: u64,
    pub first_sample: i64,
    pub keep: sbdm_keep_t,
    pub reserved: i32,
    pub explicit_zeros: i64,
}

impl Default for sbdm_sampler_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_column_t {
    pub size: usize,
    pub index: i64,
    pub kind: sbdm_column_kind_t,
    pub gaps: i32,
    pub lower: f64,
    pub upper: f64,
}

impl Default for sbdm_column_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_heading_t {
    pub size: usize,
    pub name: *const std::os::raw::c_char,
    pub r#type: *const std::os::raw::c_char,
    pub labels: *const std::os::raw::c_char,
    pub label_count: i64,
}

impl Default for sbdm_heading_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_term_t {
    pub column: i64,
    pub factor: f64,
    pub part: sbdm_part_t,
    pub reserved: i32,
}

impl Default for sbdm_term_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        zeroed
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_rule_t {
    pub size: usize,
    pub kind: sbdm_rule_kind_t,
    pub forbidden: i32,
    pub column: i64,
    pub terms: *const sbdm_term_t,
    pub term_count: i64,
    pub exceptions: f64,
}

impl Default for sbdm_rule_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_rows_t {
    pub size: usize,
    pub count: i64,
    pub weights: *const sbdm_input_t,
    pub groups: *const i64,
    pub held_out: *const u8,
}

impl Default for sbdm_rows_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_quality_t {
    pub size: usize,
    pub rows: i64,
    pub worst_column: i64,
    pub worst_distance: f64,
    pub real_worst_distance: f64,
    pub dependence_error: f64,
    pub real_dependence_error: f64,
    pub independent_dependence_error: f64,
    pub near_copies: f64,
    pub real_near_copies: f64,
    pub learned_nothing: i32,
    pub still_improving: i32,
    pub membership_auc: f64,
    pub groups: i64,
    pub detection_auc: f64,
    pub clue: sbdm_clue_t,
    pub reserved: i32,
    pub clue_column: i64,
    pub clue_other: i64,
}

impl Default for sbdm_quality_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_column_report_t {
    pub size: usize,
    pub kind: sbdm_column_kind_t,
    pub gaps: i32,
    pub levels: i64,
    pub modes: i64,
    pub lower: f64,
    pub upper: f64,
    pub step: f64,
    pub distance: f64,
    pub pooled_code: f64,
}

impl Default for sbdm_column_report_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_training_options_t {
    pub size: usize,
    pub seed: u64,
    pub steps: i64,
    pub seconds: f64,
    pub batch_rows: i64,
    pub validation_share: f64,
    pub patience: f64,
    pub explicit_zeros: i64,
    pub rows: *const sbdm_rows_t,
}

impl Default for sbdm_training_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_training_report_t {
    pub size: usize,
    pub stop: sbdm_stop_t,
    pub reserved: i32,
    pub steps: i64,
    pub best_step: i64,
    pub checkpoints: i64,
    pub training_rows: i64,
    pub validation_rows: i64,
    pub first_loss: f64,
    pub best_loss: f64,
    pub seconds: f64,
}

impl Default for sbdm_training_report_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_domain_t {
    pub lower: f64,
    pub upper: f64,
    pub integer: i32,
    pub reserved: i32,
}

impl Default for sbdm_domain_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        zeroed
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_model_options_t {
    pub size: usize,
    pub network: *const sbdm_network_options_t,
    pub approximator: *const sbdm_approximator_t,
    pub form: sbdm_form_t,
    pub scaling: sbdm_scaling_t,
    pub horizon: f64,
    pub last_time: f64,
    pub time_draw: sbdm_time_draw_t,
    pub reserved: i32,
    pub training_times: *const f64,
    pub training_time_count: i64,
    pub domains: *const sbdm_domain_t,
    pub domain_count: i64,
    pub columns: *const sbdm_column_t,
    pub column_count: i64,
    pub condition_columns: *const sbdm_column_t,
    pub condition_column_count: i64,
    pub least_people: i64,
    pub rules: *const sbdm_rule_t,
    pub rule_count: i64,
}

impl Default for sbdm_model_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_sample_options_t {
    pub size: usize,
    pub seed: u64,
    pub first_sample: i64,
    pub steps: i64,
    pub scheme: sbdm_scheme_t,
    pub grid: sbdm_grid_t,
    pub times: *const f64,
    pub keep: sbdm_keep_t,
    pub reserved: i32,
    pub explicit_zeros: i64,
    pub time_count: i64,
    pub start: *const sbdm_input_t,
    pub best_of: i64,
}

impl Default for sbdm_sample_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_budget_options_t {
    pub size: usize,
    pub seed: u64,
    pub draws: i64,
    pub reference: *const sbdm_approximator_t,
    pub score_error: f64,
    pub explicit_zeros: i64,
    pub sampling: *mut sbdm_sample_options_t,
    pub reference_form: sbdm_form_t,
    pub reserved: i32,
}

impl Default for sbdm_budget_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_budget_t {
    pub size: usize,
    pub basis: sbdm_basis_t,
    pub reserved: i32,
    pub steps: i64,
    pub horizon: f64,
    pub end_time: f64,
    pub entropy: f64,
    pub fisher_information: f64,
    pub start_term: f64,
    pub score_term: f64,
    pub steps_term: f64,
    pub known_total: f64,
    pub standard_error: f64,
    pub total: f64,
    pub default_steps: i64,
    pub default_error: f64,
}

impl Default for sbdm_budget_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_calibration_t {
    pub size: usize,
    pub worst_column: i64,
    pub worst_distance: f64,
    pub p_value: f64,
    pub coverage_50: f64,
    pub coverage_90: f64,
    pub explained: f64,
}

impl Default for sbdm_calibration_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sinkhorn_cost_t {
    pub size: usize,
    pub tile: sinkhorn_tile_fn,
    pub gradient: sinkhorn_tile_gradient_fn,
    pub user: *mut std::ffi::c_void,
    pub concurrent: i32,
    pub reserved: i32,
}

impl Default for sinkhorn_cost_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sinkhorn_options_t {
    pub size: usize,
    pub tolerance: f64,
    pub max_iterations: i64,
    pub source_penalty: f64,
    pub target_penalty: f64,
    pub memory_bytes: i64,
    pub method: sinkhorn_method_t,
    pub relative_epsilon: i32,
    pub warm_start: i32,
    pub metric: sinkhorn_metric_t,
    pub initial_target_potential: *const sbdm_input_t,
    pub explicit_zeros: i64,
    pub cost: *const sinkhorn_cost_t,
    pub gap: f64,
    pub mass: f64,
}

impl Default for sinkhorn_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sinkhorn_grid_t {
    pub size: usize,
    pub axes: i64,
    pub cells: [i64; 3],
    pub spacings: [f64; 3],
}

impl Default for sinkhorn_grid_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sinkhorn_align_options_t {
    pub size: usize,
    pub source_features: *const sbdm_input_t,
    pub target_features: *const sbdm_input_t,
    pub alpha: f64,
    pub least_gain: f64,
    pub max_steps: i64,
    pub explicit_zeros: i64,
}

impl Default for sinkhorn_align_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sinkhorn_result_t {
    pub size: usize,
    pub source_count: i64,
    pub target_count: i64,
    pub columns: i64,
    pub iterations: i64,
    pub epsilon: f64,
    pub tolerance: f64,
    pub marginal_error: f64,
    pub transport_cost: f64,
    pub objective: f64,
    pub mass: f64,
    pub lower_bound: f64,
    pub upper_bound: f64,
    pub distortion: f64,
}

impl Default for sinkhorn_result_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sinkhorn_batch_t {
    pub size: usize,
    pub count: i64,
    pub sources: *const sbdm_input_t,
    pub targets: *const sbdm_input_t,
    pub source_weights: *const sbdm_input_t,
    pub target_weights: *const sbdm_input_t,
    pub solvers: *mut *mut sinkhorn_t,
}

impl Default for sinkhorn_batch_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sinkhorn_barycentre_options_t {
    pub size: usize,
    pub weights: *const sbdm_input_t,
    pub tolerance: f64,
    pub max_iterations: i64,
    pub debias: i32,
    pub reserved: i32,
}

impl Default for sinkhorn_barycentre_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct dfm_plan_options_t {
    pub size: usize,
    pub sigma: *const f64,
    pub network: *const sbdm_network_options_t,
    pub approximator: *const sbdm_approximator_t,
    pub sinkhorn: *const sinkhorn_options_t,
    pub method: dfm_method_t,
    pub coupling: dfm_coupling_t,
    pub both_directions: i32,
    pub save_points: i32,
    pub growth: i32,
    pub keep_pairs: i32,
    pub growth_penalty: f64,
}

impl Default for dfm_plan_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct dfm_course_t {
    pub size: usize,
    pub points: *const sbdm_input_t,
    pub times: *const sbdm_input_t,
    pub labels: *const sbdm_input_t,
    pub conditions: *const sbdm_input_t,
    pub totals: *const sbdm_input_t,
    pub growth_rates: *const sbdm_input_t,
    pub parents: *const sbdm_input_t,
}

impl Default for dfm_course_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct dfm_report_t {
    pub size: usize,
    pub columns: i64,
    pub rounds: i64,
    pub has_backward: i32,
    pub sigma_origin: dfm_sigma_origin_t,
    pub sigma: f64,
    pub coupling_error: f64,
    pub partners: f64,
    pub target_distance: f64,
    pub gaussian_distance: f64,
    pub times: i64,
    pub worst_segment: i64,
    pub labels: i64,
    pub condition_columns: i64,
    pub wild_rows: i64,
    pub growth_penalty: f64,
    pub effective_share: f64,
}

impl Default for dfm_report_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct dfm_round_report_t {
    pub size: usize,
    pub coupling_change: f64,
    pub marginal_change: f64,
    pub target_distance: f64,
    pub source_distance: f64,
}

impl Default for dfm_round_report_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct dfm_transport_options_t {
    pub size: usize,
    pub seed: u64,
    pub first_sample: i64,
    pub draws: i64,
    pub steps: i64,
    pub times: *const f64,
    pub time_count: i64,
    pub keep: sbdm_keep_t,
    pub deterministic: i32,
    pub energy: *const sbdm_output_t,
    pub explicit_zeros: i64,
    pub labels: *const sbdm_input_t,
    pub conditions: *const sbdm_input_t,
    pub weights: *const sbdm_output_t,
    pub growth_rates: *const sbdm_output_t,
}

impl Default for dfm_transport_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct dfm_fates_t {
    pub size: usize,
    pub ends: *const sbdm_input_t,
    pub states: *const sbdm_input_t,
    pub types: *const sbdm_input_t,
    pub draws: i64,
    pub probabilities: *const sbdm_output_t,
    pub transitions: *const sbdm_output_t,
    pub ancestors: *const sbdm_output_t,
}

impl Default for dfm_fates_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_potential_batch_t {
    pub size: usize,
    pub first_row: i64,
    pub rows: i64,
    pub columns: i64,
    pub points: *const f64,
    pub potentials: *mut f64,
    pub gradients: *mut f64,
}

impl Default for sbdm_potential_batch_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_potential_t {
    pub size: usize,
    pub evaluate: Option<unsafe extern "C" fn(*mut std::ffi::c_void, *const sbdm_potential_batch_t) -> sbdm_status_t>,
    pub user: *mut std::ffi::c_void,
    pub concurrent: i32,
    pub reserved: i32,
}

impl Default for sbdm_potential_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_langevin_options_t {
    pub size: usize,
    pub seed: u64,
    pub first_sample: i64,
    pub warm_up: i64,
    pub thinning: i64,
    pub step_size: f64,
    pub acceptance: f64,
    pub unadjusted: i32,
    pub reserved: i32,
    pub explicit_zeros: i64,
}

impl Default for sbdm_langevin_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_langevin_report_t {
    pub size: usize,
    pub step_size: f64,
    pub acceptance: f64,
    pub r_hat: f64,
    pub impossible_moves: i64,
}

impl Default for sbdm_langevin_report_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_tempering_options_t {
    pub size: usize,
    pub seed: u64,
    pub reference: *const sbdm_potential_t,
    pub explicit_zeros: i64,
}

impl Default for sbdm_tempering_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_tempering_report_t {
    pub size: usize,
    pub log_evidence: f64,
    pub effective_size: f64,
    pub temperatures: i64,
    pub evaluations: i64,
}

impl Default for sbdm_tempering_report_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_posterior_options_t {
    pub size: usize,
    pub model: *const sbdm_model_options_t,
    pub prior: *const sbdm_potential_t,
    pub route: sbdm_route_t,
    pub reserved: i32,
}

impl Default for sbdm_posterior_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_posterior_report_t {
    pub size: usize,
    pub route: sbdm_route_t,
    pub reason: sbdm_route_reason_t,
    pub gain: f64,
    pub gain_error: f64,
    pub simulations: i64,
    pub failed: i64,
    pub prior_components: i64,
    pub likelihood_components: i64,
}

impl Default for sbdm_posterior_report_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_inference_options_t {
    pub size: usize,
    pub seed: u64,
    pub first_sample: i64,
    pub trials: i64,
    pub particles: i64,
    pub proposal: i32,
    pub accept_outliers: i32,
    pub log_evidence: *const sbdm_output_t,
    pub explicit_zeros: i64,
}

impl Default for sbdm_inference_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_flow_options_t {
    pub size: usize,
    pub seed: u64,
    pub first_sample: i64,
    pub tolerance: f64,
    pub probes: i64,
}

impl Default for sbdm_flow_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_mixture_options_t {
    pub size: usize,
    pub seed: u64,
    pub components: i64,
    pub max_iterations: i64,
    pub tolerance: f64,
    pub explicit_zeros: i64,
}

impl Default for sbdm_mixture_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct sbdm_noise_options_t {
    pub size: usize,
    pub seed: u64,
    pub first_sample: i64,
    pub stream: i32,
    pub step: i32,
    pub explicit_zeros: i64,
}

impl Default for sbdm_noise_options_t {
    fn default() -> Self {
        // SAFETY: every field is a number, a pointer or an optional function.
        let zeroed: Self = unsafe { std::mem::zeroed() };
        Self { size: std::mem::size_of::<Self>(), ..zeroed }
    }
}
