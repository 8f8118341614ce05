//! The C structs. Enums are `i32`, and slots that the crate leaves NULL are plain pointers.

use std::ffi::c_void;

pub type sbdm_status_t = i32;
pub const SBDM_OK: sbdm_status_t = 0;
pub const SBDM_FLOAT32: i32 = 1;
pub const SBDM_FLOAT64: i32 = 2;
pub const SBDM_ROW_MAJOR: i32 = 0;

pub type ProgressFn = unsafe extern "C" fn(*mut c_void, &sbdm_progress_t) -> i32;
type BatchFn = unsafe extern "C" fn(*const c_void, &sbdm_batch_t) -> sbdm_status_t;
type CreateFn = unsafe extern "C" fn(
    *mut sbdm_context_t,
    *mut c_void,
    &sbdm_shape_t,
    *mut *mut c_void,
) -> sbdm_status_t;
type DestroyFn = unsafe extern "C" fn(*mut c_void);
type TrainStepFn = unsafe extern "C" fn(
    *mut sbdm_context_t,
    *mut c_void,
    &sbdm_batch_t,
    *mut f64,
) -> sbdm_status_t;
type StateSizeFn = unsafe extern "C" fn(*const c_void, *mut usize) -> sbdm_status_t;
type SaveFn = unsafe extern "C" fn(*const c_void, *mut c_void, usize) -> sbdm_status_t;
type LoadFn = unsafe extern "C" fn(*mut c_void, *const c_void, usize) -> sbdm_status_t;

macro_rules! opaque_structs {
    ($($name:ident),*) => {$(
        #[repr(C)]
        pub struct $name([u8; 0]);
    )*};
}

opaque_structs!(sbdm_context_t, sbdm_model_t, dfm_plan_t, sinkhorn_t);

/// Declares the structs, and lists their layouts so that none escapes the test.
macro_rules! c_structs {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy)]
            pub struct $name {
                $(pub $field: $type,)*
            }

            impl Default for $name {
                fn default() -> Self {
                    // SAFETY: every field is a number or a pointer that may be NULL.
                    unsafe { std::mem::zeroed() }
                }
            }
        )*

        #[cfg(test)]
        pub fn layouts() -> Vec<super::layout::Layout> {
            vec![$({
                let value = $name::default();
                super::layout::Layout::of(stringify!($name), &value)
                    $(.field(stringify!($field), &value.$field))*
            }),*]
        }
    };
}

c_structs! {
    sbdm_input_t {
        data: *const c_void,
        rows: i64,
        columns: i64,
        stride: i64,
        r#type: i32,
        order: i32,
    }
    sbdm_output_t {
        data: *mut c_void,
        rows: i64,
        columns: i64,
        stride: i64,
        r#type: i32,
        order: i32,
    }
    sbdm_context_options_t {
        size: usize,
        threads: i32,
        isa: i32,
        allocate: *const c_void,
        release: *const c_void,
        allocator_data: *mut c_void,
    }
    sbdm_progress_t {
        size: usize,
        stage: i32,
        reserved: i32,
        done: i64,
        fraction: f64,
        error: f64,
    }
    sbdm_shape_t {
        size: usize,
        inputs: i64,
        conditions: i64,
        outputs: i64,
        batch_rows: i64,
        training_rows: i64,
        seed: u64,
        indicators: i64,
        steps: i64,
    }
    sbdm_batch_t {
        size: usize,
        rows: i64,
        input_columns: i64,
        condition_columns: i64,
        output_columns: i64,
        times: *const f32,
        inputs: *const f32,
        conditions: *const f32,
        outputs: *mut f32,
        scratch: *mut c_void,
        targets: *const f32,
        weights: *const f32,
        weight_columns: i64,
        budget_spent: f64,
        cotangents: *const f32,
        input_gradients: *mut f32,
        row_loss: *const c_void,
        loss_user: *const c_void,
        context: *mut sbdm_context_t,
        rough: i64,
    }
    sbdm_approximator_t {
        size: usize,
        user: *mut c_void,
        concurrent: i32,
        reserved: i32,
        evaluate: Option<BatchFn>,
        create: Option<CreateFn>,
        destroy: Option<DestroyFn>,
        scratch_size: *const c_void,
        train_step: Option<TrainStepFn>,
        input_gradient: Option<BatchFn>,
        state_size: Option<StateSizeFn>,
        save: Option<SaveFn>,
        load: Option<LoadFn>,
    }
    sbdm_network_options_t {
        size: usize,
        width: i32,
        blocks: i32,
        learning_rate: f64,
        weight_decay: f64,
        averaging: f64,
        explicit_zeros: i64,
        optimizer: i32,
        activation: i32,
    }
    sbdm_column_t {
        size: usize,
        index: i64,
        kind: i32,
        gaps: i32,
        lower: f64,
        upper: f64,
    }
    sbdm_rows_t {
        size: usize,
        count: i64,
        weights: *const sbdm_input_t,
        groups: *const i64,
        held_out: *const u8,
    }
    sbdm_quality_t {
        size: usize,
        rows: i64,
        worst_column: i64,
        worst_distance: f64,
        real_worst_distance: f64,
        dependence_error: f64,
        real_dependence_error: f64,
        independent_dependence_error: f64,
        near_copies: f64,
        real_near_copies: f64,
        learned_nothing: i32,
        still_improving: i32,
    }
    sbdm_column_report_t {
        size: usize,
        kind: i32,
        gaps: i32,
        levels: i64,
        modes: i64,
        lower: f64,
        upper: f64,
        step: f64,
        distance: f64,
    }
    sbdm_training_options_t {
        size: usize,
        seed: u64,
        steps: i64,
        seconds: f64,
        batch_rows: i64,
        validation_share: f64,
        patience: f64,
        explicit_zeros: i64,
        rows: *const sbdm_rows_t,
    }
    sbdm_training_report_t {
        size: usize,
        stop: i32,
        reserved: i32,
        steps: i64,
        best_step: i64,
        checkpoints: i64,
        training_rows: i64,
        validation_rows: i64,
        first_loss: f64,
        best_loss: f64,
        seconds: f64,
    }
    sbdm_domain_t {
        lower: f64,
        upper: f64,
        integer: i32,
        reserved: i32,
    }
    sbdm_model_options_t {
        size: usize,
        network: *const sbdm_network_options_t,
        approximator: *const sbdm_approximator_t,
        form: i32,
        scaling: i32,
        horizon: f64,
        last_time: f64,
        time_draw: i32,
        reserved: i32,
        training_times: *const f64,
        training_time_count: i64,
        domains: *const sbdm_domain_t,
        domain_count: i64,
        columns: *const sbdm_column_t,
        column_count: i64,
        condition_columns: *const sbdm_column_t,
        condition_column_count: i64,
    }
    sbdm_sample_options_t {
        size: usize,
        seed: u64,
        first_sample: i64,
        steps: i64,
        scheme: i32,
        grid: i32,
        times: *const f64,
        keep: i32,
        reserved: i32,
        explicit_zeros: i64,
        time_count: i64,
        start: *const sbdm_input_t,
    }
    sbdm_flow_options_t {
        size: usize,
        seed: u64,
        first_sample: i64,
        tolerance: f64,
        probes: i64,
    }
    dfm_plan_options_t {
        size: usize,
        sigma: *const f64,
        network: *const sbdm_network_options_t,
        approximator: *const sbdm_approximator_t,
        sinkhorn: *const sinkhorn_options_t,
        method: i32,
        coupling: i32,
        both_directions: i32,
        save_points: i32,
        growth: i32,
        keep_pairs: i32,
        growth_penalty: f64,
    }
    dfm_report_t {
        size: usize,
        columns: i64,
        rounds: i64,
        has_backward: i32,
        reserved: i32,
        sigma: f64,
        coupling_error: f64,
        partners: f64,
        target_distance: f64,
        gaussian_distance: f64,
        times: i64,
        worst_segment: i64,
        labels: i64,
        condition_columns: i64,
        wild_rows: i64,
        growth_penalty: f64,
    }
    dfm_round_report_t {
        size: usize,
        coupling_change: f64,
        marginal_change: f64,
        target_distance: f64,
        source_distance: f64,
    }
    dfm_transport_options_t {
        size: usize,
        seed: u64,
        first_sample: i64,
        draws: i64,
        steps: i64,
        times: *const f64,
        time_count: i64,
        keep: i32,
        deterministic: i32,
        energy: *const sbdm_output_t,
        explicit_zeros: i64,
        labels: *const sbdm_input_t,
        conditions: *const sbdm_input_t,
        weights: *const sbdm_output_t,
        growth_rates: *const sbdm_output_t,
    }
    sinkhorn_options_t {
        size: usize,
        tolerance: f64,
        max_iterations: i64,
        source_penalty: f64,
        target_penalty: f64,
        memory_bytes: i64,
        method: i32,
        relative_epsilon: i32,
        warm_start: i32,
        metric: i32,
        initial_target_potential: *const sbdm_input_t,
        explicit_zeros: i64,
        cost: *const c_void,
        gap: f64,
    }
    sinkhorn_result_t {
        size: usize,
        source_count: i64,
        target_count: i64,
        columns: i64,
        iterations: i64,
        epsilon: f64,
        tolerance: f64,
        marginal_error: f64,
        transport_cost: f64,
        objective: f64,
        mass: f64,
        lower_bound: f64,
        upper_bound: f64,
    }
}
