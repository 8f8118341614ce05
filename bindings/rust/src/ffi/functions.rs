//! The C functions. A reference stands for a pointer that the call does not keep.

use super::types::*;
use std::os::raw::{c_char, c_void};

extern "C" {
    pub fn sbdm_context_options_init(options: &mut sbdm_context_options_t, size: usize);
    pub fn sbdm_network_options_init(options: &mut sbdm_network_options_t, size: usize);
    pub fn sbdm_training_options_init(options: &mut sbdm_training_options_t, size: usize);
    pub fn sbdm_model_options_init(options: &mut sbdm_model_options_t, size: usize);
    pub fn sbdm_sample_options_init(options: &mut sbdm_sample_options_t, size: usize);
    pub fn sbdm_flow_options_init(options: &mut sbdm_flow_options_t, size: usize);
    pub fn dfm_plan_options_init(options: &mut dfm_plan_options_t, size: usize);
    pub fn dfm_transport_options_init(options: &mut dfm_transport_options_t, size: usize);
    pub fn sinkhorn_options_init(options: &mut sinkhorn_options_t, size: usize);

    pub fn sbdm_context_create(
        options: &sbdm_context_options_t,
        context: &mut *mut sbdm_context_t,
    ) -> sbdm_status_t;
    pub fn sbdm_context_destroy(context: *mut sbdm_context_t);
    pub fn sbdm_context_message(context: *const sbdm_context_t) -> *const c_char;
    pub fn sbdm_context_threads(context: *const sbdm_context_t) -> i32;
    pub fn sbdm_context_isa(context: *const sbdm_context_t) -> i32;
    pub fn sbdm_context_set_progress(
        context: *mut sbdm_context_t,
        callback: Option<ProgressFn>,
        user: *mut c_void,
    );
    pub fn sbdm_status_string(status: sbdm_status_t) -> *const c_char;

    pub fn sbdm_model_create(
        context: *mut sbdm_context_t,
        options: &sbdm_model_options_t,
        model: &mut *mut sbdm_model_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_create_pretrained(
        context: *mut sbdm_context_t,
        approximator: &sbdm_approximator_t,
        columns: i64,
        condition_columns: i64,
        options: &sbdm_model_options_t,
        model: &mut *mut sbdm_model_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_destroy(model: *mut sbdm_model_t);
    pub fn sbdm_model_fit(
        context: *mut sbdm_context_t,
        model: *mut sbdm_model_t,
        data: &sbdm_input_t,
        condition: Option<&sbdm_input_t>,
        options: &sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_resume(
        context: *mut sbdm_context_t,
        model: *mut sbdm_model_t,
        data: &sbdm_input_t,
        missing: *const u8,
        condition: Option<&sbdm_input_t>,
        options: &sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_sample(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        condition: Option<&sbdm_input_t>,
        options: &sbdm_sample_options_t,
        samples: &sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_log_density(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        points: &sbdm_input_t,
        condition: Option<&sbdm_input_t>,
        options: &sbdm_flow_options_t,
        log_density: &sbdm_output_t,
        standard_error: Option<&sbdm_output_t>,
    ) -> sbdm_status_t;
    pub fn sbdm_model_columns(model: *const sbdm_model_t) -> i64;
    pub fn sbdm_model_condition_columns(model: *const sbdm_model_t) -> i64;
    pub fn sbdm_model_quality(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        quality: &mut sbdm_quality_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_column_report(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        column: i64,
        report: &mut sbdm_column_report_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_training_report(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        report: &mut sbdm_training_report_t,
    ) -> sbdm_status_t;

    pub fn dfm_plan_create(
        context: *mut sbdm_context_t,
        options: &dfm_plan_options_t,
        plan: &mut *mut dfm_plan_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_destroy(plan: *mut dfm_plan_t);
    pub fn dfm_plan_fit(
        context: *mut sbdm_context_t,
        plan: *mut dfm_plan_t,
        source: &sbdm_input_t,
        target: &sbdm_input_t,
        source_weights: Option<&sbdm_input_t>,
        target_weights: Option<&sbdm_input_t>,
        options: &sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_refine(
        context: *mut sbdm_context_t,
        plan: *mut dfm_plan_t,
        round: i32,
        options: &sbdm_training_options_t,
        report: &mut dfm_round_report_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_report(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        report: &mut dfm_report_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_training_report(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        direction: i32,
        report: &mut sbdm_training_report_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_transport(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        points: &sbdm_input_t,
        options: &dfm_transport_options_t,
        result: &sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_drift(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        direction: i32,
        time: f64,
        points: &sbdm_input_t,
        drift: &sbdm_output_t,
    ) -> sbdm_status_t;

    pub fn sbdm_model_save(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        path: *const c_char,
    ) -> sbdm_status_t;
    pub fn sbdm_model_load(
        context: *mut sbdm_context_t,
        path: *const c_char,
        approximator: Option<&sbdm_approximator_t>,
        model: &mut *mut sbdm_model_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_serialize(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        buffer: *mut c_void,
        capacity: usize,
        bytes: &mut usize,
    ) -> sbdm_status_t;
    pub fn sbdm_model_deserialize(
        context: *mut sbdm_context_t,
        buffer: *const c_void,
        bytes: usize,
        approximator: Option<&sbdm_approximator_t>,
        model: &mut *mut sbdm_model_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_save(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        path: *const c_char,
    ) -> sbdm_status_t;
    pub fn dfm_plan_load(
        context: *mut sbdm_context_t,
        path: *const c_char,
        approximator: Option<&sbdm_approximator_t>,
        plan: &mut *mut dfm_plan_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_serialize(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        buffer: *mut c_void,
        capacity: usize,
        bytes: &mut usize,
    ) -> sbdm_status_t;
    pub fn dfm_plan_deserialize(
        context: *mut sbdm_context_t,
        buffer: *const c_void,
        bytes: usize,
        approximator: Option<&sbdm_approximator_t>,
        plan: &mut *mut dfm_plan_t,
    ) -> sbdm_status_t;

    pub fn sinkhorn_create(
        context: *mut sbdm_context_t,
        solver: &mut *mut sinkhorn_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_destroy(solver: *mut sinkhorn_t);
    pub fn sinkhorn_solve_points(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        source: &sbdm_input_t,
        target: &sbdm_input_t,
        source_weights: Option<&sbdm_input_t>,
        target_weights: Option<&sbdm_input_t>,
        epsilon: f64,
        options: &sinkhorn_options_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_solve_cost(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        cost: &sbdm_input_t,
        source_weights: Option<&sbdm_input_t>,
        target_weights: Option<&sbdm_input_t>,
        epsilon: f64,
        options: &sinkhorn_options_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_result(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        result: &mut sinkhorn_result_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_potential(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: i32,
        potential: &sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_plan(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        first_row: i64,
        rows: &sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_apply(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: i32,
        values: &sbdm_input_t,
        result: &sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_draw_pairs(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        seed: u64,
        count: i64,
        source_indices: *mut i64,
        target_indices: *mut i64,
    ) -> sbdm_status_t;
    pub fn sinkhorn_gradient(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: i32,
        in_points: Option<&sbdm_output_t>,
        in_weights: Option<&sbdm_output_t>,
    ) -> sbdm_status_t;
    pub fn sinkhorn_divergence(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        divergence: &mut f64,
    ) -> sbdm_status_t;
    pub fn sinkhorn_divergence_gradient(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        side: i32,
        in_points: Option<&sbdm_output_t>,
        in_weights: Option<&sbdm_output_t>,
    ) -> sbdm_status_t;
}
