// Generated from include/sbdm by bindings/generate/run.py. Do not edit.

use super::types::*;

extern "C" {
    pub fn sbdm_status_string(
        status: sbdm_status_t,
    ) -> *const std::os::raw::c_char;
    pub fn sbdm_version() -> *const std::os::raw::c_char;
    pub fn sbdm_blas_name() -> *const std::os::raw::c_char;
    pub fn sbdm_context_options_init(
        options: *mut sbdm_context_options_t,
        size: usize,
    );
    pub fn sbdm_context_create(
        options: *const sbdm_context_options_t,
        context: *mut *mut sbdm_context_t,
    ) -> sbdm_status_t;
    pub fn sbdm_context_destroy(
        context: *mut sbdm_context_t,
    );
    pub fn sbdm_context_message(
        context: *const sbdm_context_t,
    ) -> *const std::os::raw::c_char;
    pub fn sbdm_context_place(
        context: *const sbdm_context_t,
        place: *mut sbdm_place_t,
    ) -> sbdm_status_t;
    pub fn sbdm_context_fail(
        context: *mut sbdm_context_t,
        status: sbdm_status_t,
        message: *const std::os::raw::c_char,
    ) -> sbdm_status_t;
    pub fn sbdm_context_threads(
        context: *const sbdm_context_t,
    ) -> i32;
    pub fn sbdm_context_isa(
        context: *const sbdm_context_t,
    ) -> sbdm_isa_t;
    pub fn sbdm_isa_name(
        isa: sbdm_isa_t,
    ) -> *const std::os::raw::c_char;
    pub fn sbdm_context_set_ranks(
        context: *mut sbdm_context_t,
        rank: i32,
        ranks: i32,
        reduce: sbdm_reduce_fn,
        user: *mut std::ffi::c_void,
    ) -> sbdm_status_t;
    pub fn sbdm_stage_name(
        stage: sbdm_stage_t,
    ) -> *const std::os::raw::c_char;
    pub fn sbdm_context_set_progress(
        context: *mut sbdm_context_t,
        callback: sbdm_progress_fn,
        user: *mut std::ffi::c_void,
    );
    pub fn sbdm_context_set_progress_interval(
        context: *mut sbdm_context_t,
        seconds: f64,
    );
    pub fn sbdm_shape_init(
        shape: *mut sbdm_shape_t,
        size: usize,
    );
    pub fn sbdm_batch_init(
        batch: *mut sbdm_batch_t,
        size: usize,
    );
    pub fn sbdm_approximator_init(
        approximator: *mut sbdm_approximator_t,
        size: usize,
    );
    pub fn sbdm_network_options_init(
        options: *mut sbdm_network_options_t,
        size: usize,
    );
    pub fn sbdm_network_approximator(
        context: *mut sbdm_context_t,
        options: *const sbdm_network_options_t,
        approximator: *mut sbdm_approximator_t,
    ) -> sbdm_status_t;
    pub fn sbdm_input_f32(
        data: *const f32,
        rows: i64,
        columns: i64,
    ) -> sbdm_input_t;
    pub fn sbdm_input_f64(
        data: *const f64,
        rows: i64,
        columns: i64,
    ) -> sbdm_input_t;
    pub fn sbdm_output_f32(
        data: *mut f32,
        rows: i64,
        columns: i64,
    ) -> sbdm_output_t;
    pub fn sbdm_output_f64(
        data: *mut f64,
        rows: i64,
        columns: i64,
    ) -> sbdm_output_t;
    pub fn sbdm_input_column_major(
        data: *const std::ffi::c_void,
        rows: i64,
        columns: i64,
        r#type: sbdm_type_t,
    ) -> sbdm_input_t;
    pub fn sbdm_output_column_major(
        data: *mut std::ffi::c_void,
        rows: i64,
        columns: i64,
        r#type: sbdm_type_t,
    ) -> sbdm_output_t;
    pub fn sbdm_process_options_init(
        options: *mut sbdm_process_options_t,
        size: usize,
    );
    pub fn sbdm_ou_simulate(
        context: *mut sbdm_context_t,
        start: *const sbdm_input_t,
        times: *const f64,
        time_count: i64,
        options: *const sbdm_process_options_t,
        result: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_brownian_bridge_simulate(
        context: *mut sbdm_context_t,
        start: *const sbdm_input_t,
        end: *const sbdm_input_t,
        sigma: f64,
        times: *const f64,
        time_count: i64,
        options: *const sbdm_process_options_t,
        result: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_interpolant(
        context: *mut sbdm_context_t,
        source: *const sbdm_input_t,
        target: *const sbdm_input_t,
        sigma: f64,
        times: *const sbdm_input_t,
        options: *const sbdm_process_options_t,
        points: *const sbdm_output_t,
        drifts: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_time_grid(
        context: *mut sbdm_context_t,
        grid: sbdm_grid_t,
        horizon: f64,
        last_time: f64,
        step_count: i64,
        times: *mut f64,
    ) -> sbdm_status_t;
    pub fn sbdm_score_steps(
        context: *mut sbdm_context_t,
        scheme: sbdm_scheme_t,
        times: *const f64,
        time_count: i64,
        steps: *mut sbdm_step_t,
    ) -> sbdm_status_t;
    pub fn sbdm_drift_steps(
        context: *mut sbdm_context_t,
        sigma: f64,
        times: *const f64,
        time_count: i64,
        steps: *mut sbdm_step_t,
    ) -> sbdm_status_t;
    pub fn sbdm_field_init(
        field: *mut sbdm_field_t,
        size: usize,
    );
    pub fn sbdm_sampler_options_init(
        options: *mut sbdm_sampler_options_t,
        size: usize,
    );
    pub fn sbdm_sampler_run(
        context: *mut sbdm_context_t,
        field: *const sbdm_field_t,
        steps: *const sbdm_step_t,
        step_count: i64,
        start: *const sbdm_input_t,
        options: *const sbdm_sampler_options_t,
        result: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_column_kind_name(
        kind: sbdm_column_kind_t,
    ) -> *const std::os::raw::c_char;
    pub fn sbdm_column_init(
        column: *mut sbdm_column_t,
        size: usize,
    );
    pub fn sbdm_rows_init(
        rows: *mut sbdm_rows_t,
        size: usize,
    );
    pub fn sbdm_training_options_init(
        options: *mut sbdm_training_options_t,
        size: usize,
    );
    pub fn sbdm_stop_string(
        stop: sbdm_stop_t,
    ) -> *const std::os::raw::c_char;
    pub fn sbdm_model_options_init(
        options: *mut sbdm_model_options_t,
        size: usize,
    );
    pub fn sbdm_model_create(
        context: *mut sbdm_context_t,
        options: *const sbdm_model_options_t,
        model: *mut *mut sbdm_model_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_create_pretrained(
        context: *mut sbdm_context_t,
        approximator: *const sbdm_approximator_t,
        columns: i64,
        condition_columns: i64,
        options: *const sbdm_model_options_t,
        model: *mut *mut sbdm_model_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_get_options(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        options: *mut sbdm_model_options_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_destroy(
        model: *mut sbdm_model_t,
    );
    pub fn sbdm_model_fit(
        context: *mut sbdm_context_t,
        model: *mut sbdm_model_t,
        data: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        options: *const sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_fit_imputer(
        context: *mut sbdm_context_t,
        model: *mut sbdm_model_t,
        data: *const sbdm_input_t,
        missing: *const u8,
        condition: *const sbdm_input_t,
        options: *const sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_resume(
        context: *mut sbdm_context_t,
        model: *mut sbdm_model_t,
        data: *const sbdm_input_t,
        missing: *const u8,
        condition: *const sbdm_input_t,
        options: *const sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn sbdm_sample_options_init(
        options: *mut sbdm_sample_options_t,
        size: usize,
    );
    pub fn sbdm_model_sample(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        condition: *const sbdm_input_t,
        options: *const sbdm_sample_options_t,
        samples: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_impute(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        rows: *const sbdm_input_t,
        missing: *const u8,
        condition: *const sbdm_input_t,
        options: *const sbdm_sample_options_t,
        filled: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_columns(
        model: *const sbdm_model_t,
    ) -> i64;
    pub fn sbdm_model_condition_columns(
        model: *const sbdm_model_t,
    ) -> i64;
    pub fn sbdm_model_default_steps(
        model: *const sbdm_model_t,
    ) -> i64;
    pub fn sbdm_model_quality(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        quality: *mut sbdm_quality_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_column_report(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        column: i64,
        report: *mut sbdm_column_report_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_rule_count(
        model: *const sbdm_model_t,
    ) -> i64;
    pub fn sbdm_model_rule(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        index: i64,
        rule: *mut sbdm_rule_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_rule_text(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        index: i64,
        text: *mut std::os::raw::c_char,
        capacity: usize,
        length: *mut usize,
    ) -> sbdm_status_t;
    pub fn sbdm_model_set_headings(
        context: *mut sbdm_context_t,
        model: *mut sbdm_model_t,
        headings: *const sbdm_heading_t,
        count: i64,
    ) -> sbdm_status_t;
    pub fn sbdm_model_heading(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        column: i64,
        heading: *mut sbdm_heading_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_training_report(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        report: *mut sbdm_training_report_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_loss_curve(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        curve: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_budget_options_init(
        options: *mut sbdm_budget_options_t,
        size: usize,
    );
    pub fn sbdm_model_error_budget(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        data: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        times: *const f64,
        time_count: i64,
        options: *const sbdm_budget_options_t,
        energies: *const sbdm_output_t,
        budget: *mut sbdm_budget_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_energy_grid(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        data: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        step_count: i64,
        options: *const sbdm_budget_options_t,
        times: *mut f64,
    ) -> sbdm_status_t;
    pub fn sbdm_model_plan_grid(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        data: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        target_kl: f64,
        max_steps: i64,
        options: *const sbdm_budget_options_t,
        times: *mut f64,
        budget: *mut sbdm_budget_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_calibration(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        truths: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        draws: i64,
        options: *const sbdm_sample_options_t,
        ranks: *const sbdm_output_t,
        calibration: *mut sbdm_calibration_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_options_init(
        options: *mut sinkhorn_options_t,
        size: usize,
    );
    pub fn sinkhorn_create(
        context: *mut sbdm_context_t,
        solver: *mut *mut sinkhorn_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_destroy(
        solver: *mut sinkhorn_t,
    );
    pub fn sinkhorn_solve_points(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        source: *const sbdm_input_t,
        target: *const sbdm_input_t,
        source_weights: *const sbdm_input_t,
        target_weights: *const sbdm_input_t,
        epsilon: f64,
        options: *const sinkhorn_options_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_solve_cost(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        cost: *const sbdm_input_t,
        source_weights: *const sbdm_input_t,
        target_weights: *const sbdm_input_t,
        epsilon: f64,
        options: *const sinkhorn_options_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_solve_grid(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        grid: *const sinkhorn_grid_t,
        source_weights: *const sbdm_input_t,
        target_weights: *const sbdm_input_t,
        epsilon: f64,
        options: *const sinkhorn_options_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_align_options_init(
        options: *mut sinkhorn_align_options_t,
        size: usize,
    );
    pub fn sinkhorn_align_points(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        source: *const sbdm_input_t,
        target: *const sbdm_input_t,
        source_weights: *const sbdm_input_t,
        target_weights: *const sbdm_input_t,
        epsilon: f64,
        options: *const sinkhorn_options_t,
        align_options: *const sinkhorn_align_options_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_align_costs(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        source: *const sbdm_input_t,
        target: *const sbdm_input_t,
        source_weights: *const sbdm_input_t,
        target_weights: *const sbdm_input_t,
        epsilon: f64,
        options: *const sinkhorn_options_t,
        align_options: *const sinkhorn_align_options_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_result(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        result: *mut sinkhorn_result_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_solve_many(
        context: *mut sbdm_context_t,
        batch: *const sinkhorn_batch_t,
        epsilon: f64,
        options: *const sinkhorn_options_t,
        results: *mut sinkhorn_result_t,
        divergences: *mut f64,
    ) -> sbdm_status_t;
    pub fn sinkhorn_potential(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: sinkhorn_side_t,
        potential: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_plan(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        first_row: i64,
        rows: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_entries(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        share: f64,
        capacity: i64,
        source_indices: *mut i64,
        target_indices: *mut i64,
        masses: *mut f64,
        count: *mut i64,
    ) -> sbdm_status_t;
    pub fn sinkhorn_best_partners(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: sinkhorn_side_t,
        per_point: i64,
        partners: *mut i64,
        shares: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_apply(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: sinkhorn_side_t,
        values: *const sbdm_input_t,
        result: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_draw_pairs(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        seed: u64,
        count: i64,
        source_indices: *mut i64,
        target_indices: *mut i64,
    ) -> sbdm_status_t;
    pub fn sinkhorn_draw_partners(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: sinkhorn_side_t,
        seed: u64,
        per_point: i64,
        partners: *mut i64,
    ) -> sbdm_status_t;
    pub fn sinkhorn_extend(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: sinkhorn_side_t,
        points: *const sbdm_input_t,
        potential: *const sbdm_output_t,
        mapped: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_gradient(
        context: *mut sbdm_context_t,
        solver: *const sinkhorn_t,
        side: sinkhorn_side_t,
        in_points: *const sbdm_output_t,
        in_weights: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_divergence(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        divergence: *mut f64,
    ) -> sbdm_status_t;
    pub fn sinkhorn_divergence_gradient(
        context: *mut sbdm_context_t,
        solver: *mut sinkhorn_t,
        side: sinkhorn_side_t,
        in_points: *const sbdm_output_t,
        in_weights: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sinkhorn_barycentre_options_init(
        options: *mut sinkhorn_barycentre_options_t,
        size: usize,
    );
    pub fn sinkhorn_barycentre(
        context: *mut sbdm_context_t,
        grid: *const sinkhorn_grid_t,
        cost: *const sbdm_input_t,
        histograms: *const sbdm_input_t,
        epsilon: f64,
        options: *const sinkhorn_barycentre_options_t,
        barycentre: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_options_init(
        options: *mut dfm_plan_options_t,
        size: usize,
    );
    pub fn dfm_plan_create(
        context: *mut sbdm_context_t,
        options: *const dfm_plan_options_t,
        plan: *mut *mut dfm_plan_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_destroy(
        plan: *mut dfm_plan_t,
    );
    pub fn dfm_plan_get_options(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        options: *mut dfm_plan_options_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_fit(
        context: *mut sbdm_context_t,
        plan: *mut dfm_plan_t,
        source: *const sbdm_input_t,
        target: *const sbdm_input_t,
        source_weights: *const sbdm_input_t,
        target_weights: *const sbdm_input_t,
        options: *const sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_fit_course(
        context: *mut sbdm_context_t,
        plan: *mut dfm_plan_t,
        course: *const dfm_course_t,
        options: *const sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_fit_drawn(
        context: *mut sbdm_context_t,
        plan: *mut dfm_plan_t,
        columns: i64,
        draw: dfm_draw_fn,
        user: *mut std::ffi::c_void,
        options: *const sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_report(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        report: *mut dfm_report_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_times(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        times: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_quality(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        segment: i64,
        quality: *mut sbdm_quality_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_training_report(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        direction: dfm_direction_t,
        report: *mut sbdm_training_report_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_loss_curve(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        direction: dfm_direction_t,
        curve: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_refine(
        context: *mut sbdm_context_t,
        plan: *mut dfm_plan_t,
        round: dfm_round_t,
        options: *const sbdm_training_options_t,
        report: *mut dfm_round_report_t,
    ) -> sbdm_status_t;
    pub fn dfm_transport_options_init(
        options: *mut dfm_transport_options_t,
        size: usize,
    );
    pub fn dfm_plan_transport(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        points: *const sbdm_input_t,
        options: *const dfm_transport_options_t,
        result: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_fates(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        points: *const sbdm_input_t,
        options: *const dfm_transport_options_t,
        fates: *const dfm_fates_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_drift(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        direction: dfm_direction_t,
        time: f64,
        points: *const sbdm_input_t,
        drift: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_field(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        direction: dfm_direction_t,
        time: f64,
        points: *const sbdm_input_t,
        labels: *const sbdm_input_t,
        conditions: *const sbdm_input_t,
        drift: *const sbdm_output_t,
        growth_rates: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_potential_init(
        potential: *mut sbdm_potential_t,
        size: usize,
    );
    pub fn sbdm_langevin_options_init(
        options: *mut sbdm_langevin_options_t,
        size: usize,
    );
    pub fn sbdm_langevin_run(
        context: *mut sbdm_context_t,
        potential: *const sbdm_potential_t,
        start: *const sbdm_input_t,
        options: *const sbdm_langevin_options_t,
        draws: *const sbdm_output_t,
        report: *mut sbdm_langevin_report_t,
    ) -> sbdm_status_t;
    pub fn sbdm_tempering_options_init(
        options: *mut sbdm_tempering_options_t,
        size: usize,
    );
    pub fn sbdm_tempering_run(
        context: *mut sbdm_context_t,
        potential: *const sbdm_potential_t,
        start: *const sbdm_input_t,
        options: *const sbdm_tempering_options_t,
        draws: *const sbdm_output_t,
        report: *mut sbdm_tempering_report_t,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_options_init(
        options: *mut sbdm_posterior_options_t,
        size: usize,
    );
    pub fn sbdm_posterior_create(
        context: *mut sbdm_context_t,
        options: *const sbdm_posterior_options_t,
        posterior: *mut *mut sbdm_posterior_t,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_destroy(
        posterior: *mut sbdm_posterior_t,
    );
    pub fn sbdm_posterior_fit(
        context: *mut sbdm_context_t,
        posterior: *mut sbdm_posterior_t,
        parameters: *const sbdm_input_t,
        outputs: *const sbdm_input_t,
        prior_rows: i64,
        options: *const sbdm_training_options_t,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_report(
        context: *mut sbdm_context_t,
        posterior: *const sbdm_posterior_t,
        report: *mut sbdm_posterior_report_t,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_model(
        posterior: *const sbdm_posterior_t,
    ) -> *mut sbdm_model_t;
    pub fn sbdm_inference_options_init(
        options: *mut sbdm_inference_options_t,
        size: usize,
    );
    pub fn sbdm_posterior_sample(
        context: *mut sbdm_context_t,
        posterior: *const sbdm_posterior_t,
        observations: *const sbdm_input_t,
        options: *const sbdm_inference_options_t,
        samples: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_log_density(
        context: *mut sbdm_context_t,
        posterior: *const sbdm_posterior_t,
        parameters: *const sbdm_input_t,
        observations: *const sbdm_input_t,
        options: *const sbdm_inference_options_t,
        log_density: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_calibration(
        context: *mut sbdm_context_t,
        posterior: *const sbdm_posterior_t,
        truths: *const sbdm_input_t,
        observations: *const sbdm_input_t,
        draws: i64,
        options: *const sbdm_inference_options_t,
        ranks: *const sbdm_output_t,
        calibration: *mut sbdm_calibration_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_save(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        path: *const std::os::raw::c_char,
    ) -> sbdm_status_t;
    pub fn dfm_plan_save(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        path: *const std::os::raw::c_char,
    ) -> sbdm_status_t;
    pub fn sbdm_model_load(
        context: *mut sbdm_context_t,
        path: *const std::os::raw::c_char,
        approximator: *const sbdm_approximator_t,
        model: *mut *mut sbdm_model_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_load(
        context: *mut sbdm_context_t,
        path: *const std::os::raw::c_char,
        approximator: *const sbdm_approximator_t,
        plan: *mut *mut dfm_plan_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_serialize(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        buffer: *mut std::ffi::c_void,
        capacity: usize,
        bytes: *mut usize,
    ) -> sbdm_status_t;
    pub fn dfm_plan_serialize(
        context: *mut sbdm_context_t,
        plan: *const dfm_plan_t,
        buffer: *mut std::ffi::c_void,
        capacity: usize,
        bytes: *mut usize,
    ) -> sbdm_status_t;
    pub fn sbdm_model_deserialize(
        context: *mut sbdm_context_t,
        buffer: *const std::ffi::c_void,
        bytes: usize,
        approximator: *const sbdm_approximator_t,
        model: *mut *mut sbdm_model_t,
    ) -> sbdm_status_t;
    pub fn dfm_plan_deserialize(
        context: *mut sbdm_context_t,
        buffer: *const std::ffi::c_void,
        bytes: usize,
        approximator: *const sbdm_approximator_t,
        plan: *mut *mut dfm_plan_t,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_save(
        context: *mut sbdm_context_t,
        posterior: *const sbdm_posterior_t,
        path: *const std::os::raw::c_char,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_load(
        context: *mut sbdm_context_t,
        path: *const std::os::raw::c_char,
        approximator: *const sbdm_approximator_t,
        prior: *const sbdm_potential_t,
        posterior: *mut *mut sbdm_posterior_t,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_serialize(
        context: *mut sbdm_context_t,
        posterior: *const sbdm_posterior_t,
        buffer: *mut std::ffi::c_void,
        capacity: usize,
        bytes: *mut usize,
    ) -> sbdm_status_t;
    pub fn sbdm_posterior_deserialize(
        context: *mut sbdm_context_t,
        buffer: *const std::ffi::c_void,
        bytes: usize,
        approximator: *const sbdm_approximator_t,
        prior: *const sbdm_potential_t,
        posterior: *mut *mut sbdm_posterior_t,
    ) -> sbdm_status_t;
    pub fn sbdm_file_kind(
        context: *mut sbdm_context_t,
        path: *const std::os::raw::c_char,
        kind: *mut sbdm_file_kind_t,
    ) -> sbdm_status_t;
    pub fn sbdm_serialized_kind(
        context: *mut sbdm_context_t,
        buffer: *const std::ffi::c_void,
        bytes: usize,
        kind: *mut sbdm_file_kind_t,
    ) -> sbdm_status_t;
    pub fn sbdm_flow_options_init(
        options: *mut sbdm_flow_options_t,
        size: usize,
    );
    pub fn sbdm_model_log_density(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        points: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        options: *const sbdm_flow_options_t,
        log_density: *const sbdm_output_t,
        standard_error: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_score(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        points: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        time: f64,
        scores: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_dimension(
        model: *const sbdm_model_t,
    ) -> i64;
    pub fn sbdm_model_encode(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        points: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        options: *const sbdm_flow_options_t,
        noise: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_model_decode(
        context: *mut sbdm_context_t,
        model: *const sbdm_model_t,
        noise: *const sbdm_input_t,
        condition: *const sbdm_input_t,
        options: *const sbdm_flow_options_t,
        points: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_energy_distance(
        context: *mut sbdm_context_t,
        x: *const sbdm_input_t,
        y: *const sbdm_input_t,
        distance: *mut f64,
    ) -> sbdm_status_t;
    pub fn sbdm_sliced_wasserstein(
        context: *mut sbdm_context_t,
        x: *const sbdm_input_t,
        y: *const sbdm_input_t,
        directions: i64,
        seed: u64,
        distance: *mut f64,
    ) -> sbdm_status_t;
    pub fn sbdm_compare(
        context: *mut sbdm_context_t,
        real: *const sbdm_input_t,
        synthetic: *const sbdm_input_t,
        columns: *const sbdm_column_t,
        column_count: i64,
        quality: *mut sbdm_quality_t,
    ) -> sbdm_status_t;
    pub fn sbdm_mixture_create(
        context: *mut sbdm_context_t,
        weights: *const sbdm_input_t,
        means: *const sbdm_input_t,
        covariances: *const sbdm_input_t,
        mixture: *mut *mut sbdm_mixture_t,
    ) -> sbdm_status_t;
    pub fn sbdm_mixture_options_init(
        options: *mut sbdm_mixture_options_t,
        size: usize,
    );
    pub fn sbdm_mixture_fit(
        context: *mut sbdm_context_t,
        data: *const sbdm_input_t,
        options: *const sbdm_mixture_options_t,
        mixture: *mut *mut sbdm_mixture_t,
    ) -> sbdm_status_t;
    pub fn sbdm_mixture_components(
        mixture: *const sbdm_mixture_t,
    ) -> i64;
    pub fn sbdm_mixture_columns(
        mixture: *const sbdm_mixture_t,
    ) -> i64;
    pub fn sbdm_mixture_parameters(
        context: *mut sbdm_context_t,
        mixture: *const sbdm_mixture_t,
        weights: *const sbdm_output_t,
        means: *const sbdm_output_t,
        covariances: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_mixture_destroy(
        mixture: *mut sbdm_mixture_t,
    );
    pub fn sbdm_mixture_approximator(
        context: *mut sbdm_context_t,
        mixture: *const sbdm_mixture_t,
        approximator: *mut sbdm_approximator_t,
    ) -> sbdm_status_t;
    pub fn sbdm_mixture_log_density(
        context: *mut sbdm_context_t,
        mixture: *const sbdm_mixture_t,
        points: *const sbdm_input_t,
        log_density: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_noise_options_init(
        options: *mut sbdm_noise_options_t,
        size: usize,
    );
    pub fn sbdm_noise_normal(
        context: *mut sbdm_context_t,
        options: *const sbdm_noise_options_t,
        noise: *const sbdm_output_t,
    ) -> sbdm_status_t;
    pub fn sbdm_noise_uniform(
        context: *mut sbdm_context_t,
        options: *const sbdm_noise_options_t,
        noise: *const sbdm_output_t,
    ) -> sbdm_status_t;
}
