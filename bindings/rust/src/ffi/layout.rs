// Generated from include/sbdm by bindings/generate/run.py. Do not edit.

#![cfg(target_pointer_width = "64")]

use super::types::*;
use std::mem::size_of_val;

/// The offset and the size of a field.
fn place<S, F>(whole: &S, field: &F) -> (usize, usize) {
    (field as *const F as usize - whole as *const S as usize, size_of_val(field))
}

#[test]
fn sbdm_context_options_t_is_as_in_c() {
    let raw = sbdm_context_options_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.threads), (8, 4));
    assert_eq!(place(&raw, &raw.isa), (12, 4));
    assert_eq!(place(&raw, &raw.allocate), (16, 8));
    assert_eq!(place(&raw, &raw.release), (24, 8));
    assert_eq!(place(&raw, &raw.allocator_data), (32, 8));
}

#[test]
fn sbdm_place_t_is_as_in_c() {
    let raw = sbdm_place_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.argument), (8, 8));
    assert_eq!(place(&raw, &raw.row), (16, 8));
    assert_eq!(place(&raw, &raw.column), (24, 8));
    assert_eq!(place(&raw, &raw.system_error), (32, 8));
}

#[test]
fn sbdm_progress_t_is_as_in_c() {
    let raw = sbdm_progress_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.stage), (8, 4));
    assert_eq!(place(&raw, &raw.reserved), (12, 4));
    assert_eq!(place(&raw, &raw.done), (16, 8));
    assert_eq!(place(&raw, &raw.fraction), (24, 8));
    assert_eq!(place(&raw, &raw.error), (32, 8));
}

#[test]
fn sbdm_shape_t_is_as_in_c() {
    let raw = sbdm_shape_t::default();
    assert_eq!(size_of_val(&raw), 88);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.inputs), (8, 8));
    assert_eq!(place(&raw, &raw.conditions), (16, 8));
    assert_eq!(place(&raw, &raw.outputs), (24, 8));
    assert_eq!(place(&raw, &raw.batch_rows), (32, 8));
    assert_eq!(place(&raw, &raw.training_rows), (40, 8));
    assert_eq!(place(&raw, &raw.seed), (48, 8));
    assert_eq!(place(&raw, &raw.indicators), (56, 8));
    assert_eq!(place(&raw, &raw.steps), (64, 8));
    assert_eq!(place(&raw, &raw.weights), (72, 8));
    assert_eq!(place(&raw, &raw.rank), (80, 8));
}

#[test]
fn sbdm_batch_t_is_as_in_c() {
    let raw = sbdm_batch_t::default();
    assert_eq!(size_of_val(&raw), 168);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.rows), (8, 8));
    assert_eq!(place(&raw, &raw.input_columns), (16, 8));
    assert_eq!(place(&raw, &raw.condition_columns), (24, 8));
    assert_eq!(place(&raw, &raw.output_columns), (32, 8));
    assert_eq!(place(&raw, &raw.times), (40, 8));
    assert_eq!(place(&raw, &raw.inputs), (48, 8));
    assert_eq!(place(&raw, &raw.conditions), (56, 8));
    assert_eq!(place(&raw, &raw.outputs), (64, 8));
    assert_eq!(place(&raw, &raw.scratch), (72, 8));
    assert_eq!(place(&raw, &raw.targets), (80, 8));
    assert_eq!(place(&raw, &raw.weights), (88, 8));
    assert_eq!(place(&raw, &raw.weight_columns), (96, 8));
    assert_eq!(place(&raw, &raw.budget_spent), (104, 8));
    assert_eq!(place(&raw, &raw.cotangents), (112, 8));
    assert_eq!(place(&raw, &raw.input_gradients), (120, 8));
    assert_eq!(place(&raw, &raw.row_loss), (128, 8));
    assert_eq!(place(&raw, &raw.loss_user), (136, 8));
    assert_eq!(place(&raw, &raw.context), (144, 8));
    assert_eq!(place(&raw, &raw.rough), (152, 8));
    assert_eq!(place(&raw, &raw.same_inputs), (160, 8));
}

#[test]
fn sbdm_approximator_t_is_as_in_c() {
    let raw = sbdm_approximator_t::default();
    assert_eq!(size_of_val(&raw), 104);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.user), (8, 8));
    assert_eq!(place(&raw, &raw.concurrent), (16, 4));
    assert_eq!(place(&raw, &raw.reserved), (20, 4));
    assert_eq!(place(&raw, &raw.evaluate), (24, 8));
    assert_eq!(place(&raw, &raw.create), (32, 8));
    assert_eq!(place(&raw, &raw.destroy), (40, 8));
    assert_eq!(place(&raw, &raw.scratch_size), (48, 8));
    assert_eq!(place(&raw, &raw.train_step), (56, 8));
    assert_eq!(place(&raw, &raw.input_gradient), (64, 8));
    assert_eq!(place(&raw, &raw.state_size), (72, 8));
    assert_eq!(place(&raw, &raw.save), (80, 8));
    assert_eq!(place(&raw, &raw.load), (88, 8));
    assert_eq!(place(&raw, &raw.abilities), (96, 8));
}

#[test]
fn sbdm_network_options_t_is_as_in_c() {
    let raw = sbdm_network_options_t::default();
    assert_eq!(size_of_val(&raw), 56);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.width), (8, 4));
    assert_eq!(place(&raw, &raw.blocks), (12, 4));
    assert_eq!(place(&raw, &raw.learning_rate), (16, 8));
    assert_eq!(place(&raw, &raw.weight_decay), (24, 8));
    assert_eq!(place(&raw, &raw.averaging), (32, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (40, 8));
    assert_eq!(place(&raw, &raw.optimizer), (48, 4));
    assert_eq!(place(&raw, &raw.activation), (52, 4));
}

#[test]
fn sbdm_input_t_is_as_in_c() {
    let raw = sbdm_input_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.data), (0, 8));
    assert_eq!(place(&raw, &raw.rows), (8, 8));
    assert_eq!(place(&raw, &raw.columns), (16, 8));
    assert_eq!(place(&raw, &raw.stride), (24, 8));
    assert_eq!(place(&raw, &raw.r#type), (32, 4));
    assert_eq!(place(&raw, &raw.order), (36, 4));
}

#[test]
fn sbdm_output_t_is_as_in_c() {
    let raw = sbdm_output_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.data), (0, 8));
    assert_eq!(place(&raw, &raw.rows), (8, 8));
    assert_eq!(place(&raw, &raw.columns), (16, 8));
    assert_eq!(place(&raw, &raw.stride), (24, 8));
    assert_eq!(place(&raw, &raw.r#type), (32, 4));
    assert_eq!(place(&raw, &raw.order), (36, 4));
}

#[test]
fn sbdm_process_options_t_is_as_in_c() {
    let raw = sbdm_process_options_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.first_sample), (16, 8));
    assert_eq!(place(&raw, &raw.transition), (24, 4));
    assert_eq!(place(&raw, &raw.keep), (28, 4));
    assert_eq!(place(&raw, &raw.explicit_zeros), (32, 8));
}

#[test]
fn sbdm_step_t_is_as_in_c() {
    let raw = sbdm_step_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.time), (0, 8));
    assert_eq!(place(&raw, &raw.state), (8, 8));
    assert_eq!(place(&raw, &raw.field), (16, 8));
    assert_eq!(place(&raw, &raw.previous_field), (24, 8));
    assert_eq!(place(&raw, &raw.noise), (32, 8));
}

#[test]
fn sbdm_field_batch_t_is_as_in_c() {
    let raw = sbdm_field_batch_t::default();
    assert_eq!(size_of_val(&raw), 56);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.first_row), (8, 8));
    assert_eq!(place(&raw, &raw.rows), (16, 8));
    assert_eq!(place(&raw, &raw.columns), (24, 8));
    assert_eq!(place(&raw, &raw.time), (32, 8));
    assert_eq!(place(&raw, &raw.points), (40, 8));
    assert_eq!(place(&raw, &raw.values), (48, 8));
}

#[test]
fn sbdm_field_t_is_as_in_c() {
    let raw = sbdm_field_t::default();
    assert_eq!(size_of_val(&raw), 32);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.evaluate), (8, 8));
    assert_eq!(place(&raw, &raw.user), (16, 8));
    assert_eq!(place(&raw, &raw.concurrent), (24, 4));
    assert_eq!(place(&raw, &raw.reserved), (28, 4));
}

#[test]
fn sbdm_sampler_options_t_is_as_in_c() {
    let raw = sbdm_sampler_options_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.first_sample), (16, 8));
    assert_eq!(place(&raw, &raw.keep), (24, 4));
    assert_eq!(place(&raw, &raw.reserved), (28, 4));
    assert_eq!(place(&raw, &raw.explicit_zeros), (32, 8));
}

#[test]
fn sbdm_column_t_is_as_in_c() {
    let raw = sbdm_column_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.index), (8, 8));
    assert_eq!(place(&raw, &raw.kind), (16, 4));
    assert_eq!(place(&raw, &raw.gaps), (20, 4));
    assert_eq!(place(&raw, &raw.lower), (24, 8));
    assert_eq!(place(&raw, &raw.upper), (32, 8));
}

#[test]
fn sbdm_heading_t_is_as_in_c() {
    let raw = sbdm_heading_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.name), (8, 8));
    assert_eq!(place(&raw, &raw.r#type), (16, 8));
    assert_eq!(place(&raw, &raw.labels), (24, 8));
    assert_eq!(place(&raw, &raw.label_count), (32, 8));
}

#[test]
fn sbdm_term_t_is_as_in_c() {
    let raw = sbdm_term_t::default();
    assert_eq!(size_of_val(&raw), 24);
    assert_eq!(place(&raw, &raw.column), (0, 8));
    assert_eq!(place(&raw, &raw.factor), (8, 8));
    assert_eq!(place(&raw, &raw.part), (16, 4));
    assert_eq!(place(&raw, &raw.reserved), (20, 4));
}

#[test]
fn sbdm_rule_t_is_as_in_c() {
    let raw = sbdm_rule_t::default();
    assert_eq!(size_of_val(&raw), 48);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.kind), (8, 4));
    assert_eq!(place(&raw, &raw.forbidden), (12, 4));
    assert_eq!(place(&raw, &raw.column), (16, 8));
    assert_eq!(place(&raw, &raw.terms), (24, 8));
    assert_eq!(place(&raw, &raw.term_count), (32, 8));
    assert_eq!(place(&raw, &raw.exceptions), (40, 8));
}

#[test]
fn sbdm_rows_t_is_as_in_c() {
    let raw = sbdm_rows_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.count), (8, 8));
    assert_eq!(place(&raw, &raw.weights), (16, 8));
    assert_eq!(place(&raw, &raw.groups), (24, 8));
    assert_eq!(place(&raw, &raw.held_out), (32, 8));
}

#[test]
fn sbdm_quality_t_is_as_in_c() {
    let raw = sbdm_quality_t::default();
    assert_eq!(size_of_val(&raw), 136);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.rows), (8, 8));
    assert_eq!(place(&raw, &raw.worst_column), (16, 8));
    assert_eq!(place(&raw, &raw.worst_distance), (24, 8));
    assert_eq!(place(&raw, &raw.real_worst_distance), (32, 8));
    assert_eq!(place(&raw, &raw.dependence_error), (40, 8));
    assert_eq!(place(&raw, &raw.real_dependence_error), (48, 8));
    assert_eq!(place(&raw, &raw.independent_dependence_error), (56, 8));
    assert_eq!(place(&raw, &raw.near_copies), (64, 8));
    assert_eq!(place(&raw, &raw.real_near_copies), (72, 8));
    assert_eq!(place(&raw, &raw.learned_nothing), (80, 4));
    assert_eq!(place(&raw, &raw.still_improving), (84, 4));
    assert_eq!(place(&raw, &raw.membership_auc), (88, 8));
    assert_eq!(place(&raw, &raw.groups), (96, 8));
    assert_eq!(place(&raw, &raw.detection_auc), (104, 8));
    assert_eq!(place(&raw, &raw.clue), (112, 4));
    assert_eq!(place(&raw, &raw.reserved), (116, 4));
    assert_eq!(place(&raw, &raw.clue_column), (120, 8));
    assert_eq!(place(&raw, &raw.clue_other), (128, 8));
}

#[test]
fn sbdm_column_report_t_is_as_in_c() {
    let raw = sbdm_column_report_t::default();
    assert_eq!(size_of_val(&raw), 72);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.kind), (8, 4));
    assert_eq!(place(&raw, &raw.gaps), (12, 4));
    assert_eq!(place(&raw, &raw.levels), (16, 8));
    assert_eq!(place(&raw, &raw.modes), (24, 8));
    assert_eq!(place(&raw, &raw.lower), (32, 8));
    assert_eq!(place(&raw, &raw.upper), (40, 8));
    assert_eq!(place(&raw, &raw.step), (48, 8));
    assert_eq!(place(&raw, &raw.distance), (56, 8));
    assert_eq!(place(&raw, &raw.pooled_code), (64, 8));
}

#[test]
fn sbdm_training_options_t_is_as_in_c() {
    let raw = sbdm_training_options_t::default();
    assert_eq!(size_of_val(&raw), 72);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.steps), (16, 8));
    assert_eq!(place(&raw, &raw.seconds), (24, 8));
    assert_eq!(place(&raw, &raw.batch_rows), (32, 8));
    assert_eq!(place(&raw, &raw.validation_share), (40, 8));
    assert_eq!(place(&raw, &raw.patience), (48, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (56, 8));
    assert_eq!(place(&raw, &raw.rows), (64, 8));
}

#[test]
fn sbdm_training_report_t_is_as_in_c() {
    let raw = sbdm_training_report_t::default();
    assert_eq!(size_of_val(&raw), 80);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.stop), (8, 4));
    assert_eq!(place(&raw, &raw.reserved), (12, 4));
    assert_eq!(place(&raw, &raw.steps), (16, 8));
    assert_eq!(place(&raw, &raw.best_step), (24, 8));
    assert_eq!(place(&raw, &raw.checkpoints), (32, 8));
    assert_eq!(place(&raw, &raw.training_rows), (40, 8));
    assert_eq!(place(&raw, &raw.validation_rows), (48, 8));
    assert_eq!(place(&raw, &raw.first_loss), (56, 8));
    assert_eq!(place(&raw, &raw.best_loss), (64, 8));
    assert_eq!(place(&raw, &raw.seconds), (72, 8));
}

#[test]
fn sbdm_domain_t_is_as_in_c() {
    let raw = sbdm_domain_t::default();
    assert_eq!(size_of_val(&raw), 24);
    assert_eq!(place(&raw, &raw.lower), (0, 8));
    assert_eq!(place(&raw, &raw.upper), (8, 8));
    assert_eq!(place(&raw, &raw.integer), (16, 4));
    assert_eq!(place(&raw, &raw.reserved), (20, 4));
}

#[test]
fn sbdm_model_options_t_is_as_in_c() {
    let raw = sbdm_model_options_t::default();
    assert_eq!(size_of_val(&raw), 144);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.network), (8, 8));
    assert_eq!(place(&raw, &raw.approximator), (16, 8));
    assert_eq!(place(&raw, &raw.form), (24, 4));
    assert_eq!(place(&raw, &raw.scaling), (28, 4));
    assert_eq!(place(&raw, &raw.horizon), (32, 8));
    assert_eq!(place(&raw, &raw.last_time), (40, 8));
    assert_eq!(place(&raw, &raw.time_draw), (48, 4));
    assert_eq!(place(&raw, &raw.reserved), (52, 4));
    assert_eq!(place(&raw, &raw.training_times), (56, 8));
    assert_eq!(place(&raw, &raw.training_time_count), (64, 8));
    assert_eq!(place(&raw, &raw.domains), (72, 8));
    assert_eq!(place(&raw, &raw.domain_count), (80, 8));
    assert_eq!(place(&raw, &raw.columns), (88, 8));
    assert_eq!(place(&raw, &raw.column_count), (96, 8));
    assert_eq!(place(&raw, &raw.condition_columns), (104, 8));
    assert_eq!(place(&raw, &raw.condition_column_count), (112, 8));
    assert_eq!(place(&raw, &raw.least_people), (120, 8));
    assert_eq!(place(&raw, &raw.rules), (128, 8));
    assert_eq!(place(&raw, &raw.rule_count), (136, 8));
}

#[test]
fn sbdm_sample_options_t_is_as_in_c() {
    let raw = sbdm_sample_options_t::default();
    assert_eq!(size_of_val(&raw), 88);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.first_sample), (16, 8));
    assert_eq!(place(&raw, &raw.steps), (24, 8));
    assert_eq!(place(&raw, &raw.scheme), (32, 4));
    assert_eq!(place(&raw, &raw.grid), (36, 4));
    assert_eq!(place(&raw, &raw.times), (40, 8));
    assert_eq!(place(&raw, &raw.keep), (48, 4));
    assert_eq!(place(&raw, &raw.reserved), (52, 4));
    assert_eq!(place(&raw, &raw.explicit_zeros), (56, 8));
    assert_eq!(place(&raw, &raw.time_count), (64, 8));
    assert_eq!(place(&raw, &raw.start), (72, 8));
    assert_eq!(place(&raw, &raw.best_of), (80, 8));
}

#[test]
fn sbdm_budget_options_t_is_as_in_c() {
    let raw = sbdm_budget_options_t::default();
    assert_eq!(size_of_val(&raw), 64);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.draws), (16, 8));
    assert_eq!(place(&raw, &raw.reference), (24, 8));
    assert_eq!(place(&raw, &raw.score_error), (32, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (40, 8));
    assert_eq!(place(&raw, &raw.sampling), (48, 8));
    assert_eq!(place(&raw, &raw.reference_form), (56, 4));
    assert_eq!(place(&raw, &raw.reserved), (60, 4));
}

#[test]
fn sbdm_budget_t_is_as_in_c() {
    let raw = sbdm_budget_t::default();
    assert_eq!(size_of_val(&raw), 120);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.basis), (8, 4));
    assert_eq!(place(&raw, &raw.reserved), (12, 4));
    assert_eq!(place(&raw, &raw.steps), (16, 8));
    assert_eq!(place(&raw, &raw.horizon), (24, 8));
    assert_eq!(place(&raw, &raw.end_time), (32, 8));
    assert_eq!(place(&raw, &raw.entropy), (40, 8));
    assert_eq!(place(&raw, &raw.fisher_information), (48, 8));
    assert_eq!(place(&raw, &raw.start_term), (56, 8));
    assert_eq!(place(&raw, &raw.score_term), (64, 8));
    assert_eq!(place(&raw, &raw.steps_term), (72, 8));
    assert_eq!(place(&raw, &raw.known_total), (80, 8));
    assert_eq!(place(&raw, &raw.standard_error), (88, 8));
    assert_eq!(place(&raw, &raw.total), (96, 8));
    assert_eq!(place(&raw, &raw.default_steps), (104, 8));
    assert_eq!(place(&raw, &raw.default_error), (112, 8));
}

#[test]
fn sbdm_calibration_t_is_as_in_c() {
    let raw = sbdm_calibration_t::default();
    assert_eq!(size_of_val(&raw), 56);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.worst_column), (8, 8));
    assert_eq!(place(&raw, &raw.worst_distance), (16, 8));
    assert_eq!(place(&raw, &raw.p_value), (24, 8));
    assert_eq!(place(&raw, &raw.coverage_50), (32, 8));
    assert_eq!(place(&raw, &raw.coverage_90), (40, 8));
    assert_eq!(place(&raw, &raw.explained), (48, 8));
}

#[test]
fn sinkhorn_cost_t_is_as_in_c() {
    let raw = sinkhorn_cost_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.tile), (8, 8));
    assert_eq!(place(&raw, &raw.gradient), (16, 8));
    assert_eq!(place(&raw, &raw.user), (24, 8));
    assert_eq!(place(&raw, &raw.concurrent), (32, 4));
    assert_eq!(place(&raw, &raw.reserved), (36, 4));
}

#[test]
fn sinkhorn_options_t_is_as_in_c() {
    let raw = sinkhorn_options_t::default();
    assert_eq!(size_of_val(&raw), 104);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.tolerance), (8, 8));
    assert_eq!(place(&raw, &raw.max_iterations), (16, 8));
    assert_eq!(place(&raw, &raw.source_penalty), (24, 8));
    assert_eq!(place(&raw, &raw.target_penalty), (32, 8));
    assert_eq!(place(&raw, &raw.memory_bytes), (40, 8));
    assert_eq!(place(&raw, &raw.method), (48, 4));
    assert_eq!(place(&raw, &raw.relative_epsilon), (52, 4));
    assert_eq!(place(&raw, &raw.warm_start), (56, 4));
    assert_eq!(place(&raw, &raw.metric), (60, 4));
    assert_eq!(place(&raw, &raw.initial_target_potential), (64, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (72, 8));
    assert_eq!(place(&raw, &raw.cost), (80, 8));
    assert_eq!(place(&raw, &raw.gap), (88, 8));
    assert_eq!(place(&raw, &raw.mass), (96, 8));
}

#[test]
fn sinkhorn_grid_t_is_as_in_c() {
    let raw = sinkhorn_grid_t::default();
    assert_eq!(size_of_val(&raw), 64);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.axes), (8, 8));
    assert_eq!(place(&raw, &raw.cells), (16, 24));
    assert_eq!(place(&raw, &raw.spacings), (40, 24));
}

#[test]
fn sinkhorn_align_options_t_is_as_in_c() {
    let raw = sinkhorn_align_options_t::default();
    assert_eq!(size_of_val(&raw), 56);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.source_features), (8, 8));
    assert_eq!(place(&raw, &raw.target_features), (16, 8));
    assert_eq!(place(&raw, &raw.alpha), (24, 8));
    assert_eq!(place(&raw, &raw.least_gain), (32, 8));
    assert_eq!(place(&raw, &raw.max_steps), (40, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (48, 8));
}

#[test]
fn sinkhorn_result_t_is_as_in_c() {
    let raw = sinkhorn_result_t::default();
    assert_eq!(size_of_val(&raw), 112);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.source_count), (8, 8));
    assert_eq!(place(&raw, &raw.target_count), (16, 8));
    assert_eq!(place(&raw, &raw.columns), (24, 8));
    assert_eq!(place(&raw, &raw.iterations), (32, 8));
    assert_eq!(place(&raw, &raw.epsilon), (40, 8));
    assert_eq!(place(&raw, &raw.tolerance), (48, 8));
    assert_eq!(place(&raw, &raw.marginal_error), (56, 8));
    assert_eq!(place(&raw, &raw.transport_cost), (64, 8));
    assert_eq!(place(&raw, &raw.objective), (72, 8));
    assert_eq!(place(&raw, &raw.mass), (80, 8));
    assert_eq!(place(&raw, &raw.lower_bound), (88, 8));
    assert_eq!(place(&raw, &raw.upper_bound), (96, 8));
    assert_eq!(place(&raw, &raw.distortion), (104, 8));
}

#[test]
fn sinkhorn_batch_t_is_as_in_c() {
    let raw = sinkhorn_batch_t::default();
    assert_eq!(size_of_val(&raw), 56);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.count), (8, 8));
    assert_eq!(place(&raw, &raw.sources), (16, 8));
    assert_eq!(place(&raw, &raw.targets), (24, 8));
    assert_eq!(place(&raw, &raw.source_weights), (32, 8));
    assert_eq!(place(&raw, &raw.target_weights), (40, 8));
    assert_eq!(place(&raw, &raw.solvers), (48, 8));
}

#[test]
fn sinkhorn_barycentre_options_t_is_as_in_c() {
    let raw = sinkhorn_barycentre_options_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.weights), (8, 8));
    assert_eq!(place(&raw, &raw.tolerance), (16, 8));
    assert_eq!(place(&raw, &raw.max_iterations), (24, 8));
    assert_eq!(place(&raw, &raw.debias), (32, 4));
    assert_eq!(place(&raw, &raw.reserved), (36, 4));
}

#[test]
fn dfm_plan_options_t_is_as_in_c() {
    let raw = dfm_plan_options_t::default();
    assert_eq!(size_of_val(&raw), 72);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.sigma), (8, 8));
    assert_eq!(place(&raw, &raw.network), (16, 8));
    assert_eq!(place(&raw, &raw.approximator), (24, 8));
    assert_eq!(place(&raw, &raw.sinkhorn), (32, 8));
    assert_eq!(place(&raw, &raw.method), (40, 4));
    assert_eq!(place(&raw, &raw.coupling), (44, 4));
    assert_eq!(place(&raw, &raw.both_directions), (48, 4));
    assert_eq!(place(&raw, &raw.save_points), (52, 4));
    assert_eq!(place(&raw, &raw.growth), (56, 4));
    assert_eq!(place(&raw, &raw.keep_pairs), (60, 4));
    assert_eq!(place(&raw, &raw.growth_penalty), (64, 8));
}

#[test]
fn dfm_course_t_is_as_in_c() {
    let raw = dfm_course_t::default();
    assert_eq!(size_of_val(&raw), 64);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.points), (8, 8));
    assert_eq!(place(&raw, &raw.times), (16, 8));
    assert_eq!(place(&raw, &raw.labels), (24, 8));
    assert_eq!(place(&raw, &raw.conditions), (32, 8));
    assert_eq!(place(&raw, &raw.totals), (40, 8));
    assert_eq!(place(&raw, &raw.growth_rates), (48, 8));
    assert_eq!(place(&raw, &raw.parents), (56, 8));
}

#[test]
fn dfm_report_t_is_as_in_c() {
    let raw = dfm_report_t::default();
    assert_eq!(size_of_val(&raw), 128);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.columns), (8, 8));
    assert_eq!(place(&raw, &raw.rounds), (16, 8));
    assert_eq!(place(&raw, &raw.has_backward), (24, 4));
    assert_eq!(place(&raw, &raw.sigma_origin), (28, 4));
    assert_eq!(place(&raw, &raw.sigma), (32, 8));
    assert_eq!(place(&raw, &raw.coupling_error), (40, 8));
    assert_eq!(place(&raw, &raw.partners), (48, 8));
    assert_eq!(place(&raw, &raw.target_distance), (56, 8));
    assert_eq!(place(&raw, &raw.gaussian_distance), (64, 8));
    assert_eq!(place(&raw, &raw.times), (72, 8));
    assert_eq!(place(&raw, &raw.worst_segment), (80, 8));
    assert_eq!(place(&raw, &raw.labels), (88, 8));
    assert_eq!(place(&raw, &raw.condition_columns), (96, 8));
    assert_eq!(place(&raw, &raw.wild_rows), (104, 8));
    assert_eq!(place(&raw, &raw.growth_penalty), (112, 8));
    assert_eq!(place(&raw, &raw.effective_share), (120, 8));
}

#[test]
fn dfm_round_report_t_is_as_in_c() {
    let raw = dfm_round_report_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.coupling_change), (8, 8));
    assert_eq!(place(&raw, &raw.marginal_change), (16, 8));
    assert_eq!(place(&raw, &raw.target_distance), (24, 8));
    assert_eq!(place(&raw, &raw.source_distance), (32, 8));
}

#[test]
fn dfm_transport_options_t_is_as_in_c() {
    let raw = dfm_transport_options_t::default();
    assert_eq!(size_of_val(&raw), 112);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.first_sample), (16, 8));
    assert_eq!(place(&raw, &raw.draws), (24, 8));
    assert_eq!(place(&raw, &raw.steps), (32, 8));
    assert_eq!(place(&raw, &raw.times), (40, 8));
    assert_eq!(place(&raw, &raw.time_count), (48, 8));
    assert_eq!(place(&raw, &raw.keep), (56, 4));
    assert_eq!(place(&raw, &raw.deterministic), (60, 4));
    assert_eq!(place(&raw, &raw.energy), (64, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (72, 8));
    assert_eq!(place(&raw, &raw.labels), (80, 8));
    assert_eq!(place(&raw, &raw.conditions), (88, 8));
    assert_eq!(place(&raw, &raw.weights), (96, 8));
    assert_eq!(place(&raw, &raw.growth_rates), (104, 8));
}

#[test]
fn dfm_fates_t_is_as_in_c() {
    let raw = dfm_fates_t::default();
    assert_eq!(size_of_val(&raw), 64);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.ends), (8, 8));
    assert_eq!(place(&raw, &raw.states), (16, 8));
    assert_eq!(place(&raw, &raw.types), (24, 8));
    assert_eq!(place(&raw, &raw.draws), (32, 8));
    assert_eq!(place(&raw, &raw.probabilities), (40, 8));
    assert_eq!(place(&raw, &raw.transitions), (48, 8));
    assert_eq!(place(&raw, &raw.ancestors), (56, 8));
}

#[test]
fn sbdm_potential_batch_t_is_as_in_c() {
    let raw = sbdm_potential_batch_t::default();
    assert_eq!(size_of_val(&raw), 56);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.first_row), (8, 8));
    assert_eq!(place(&raw, &raw.rows), (16, 8));
    assert_eq!(place(&raw, &raw.columns), (24, 8));
    assert_eq!(place(&raw, &raw.points), (32, 8));
    assert_eq!(place(&raw, &raw.potentials), (40, 8));
    assert_eq!(place(&raw, &raw.gradients), (48, 8));
}

#[test]
fn sbdm_potential_t_is_as_in_c() {
    let raw = sbdm_potential_t::default();
    assert_eq!(size_of_val(&raw), 32);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.evaluate), (8, 8));
    assert_eq!(place(&raw, &raw.user), (16, 8));
    assert_eq!(place(&raw, &raw.concurrent), (24, 4));
    assert_eq!(place(&raw, &raw.reserved), (28, 4));
}

#[test]
fn sbdm_langevin_options_t_is_as_in_c() {
    let raw = sbdm_langevin_options_t::default();
    assert_eq!(size_of_val(&raw), 72);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.first_sample), (16, 8));
    assert_eq!(place(&raw, &raw.warm_up), (24, 8));
    assert_eq!(place(&raw, &raw.thinning), (32, 8));
    assert_eq!(place(&raw, &raw.step_size), (40, 8));
    assert_eq!(place(&raw, &raw.acceptance), (48, 8));
    assert_eq!(place(&raw, &raw.unadjusted), (56, 4));
    assert_eq!(place(&raw, &raw.reserved), (60, 4));
    assert_eq!(place(&raw, &raw.explicit_zeros), (64, 8));
}

#[test]
fn sbdm_langevin_report_t_is_as_in_c() {
    let raw = sbdm_langevin_report_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.step_size), (8, 8));
    assert_eq!(place(&raw, &raw.acceptance), (16, 8));
    assert_eq!(place(&raw, &raw.r_hat), (24, 8));
    assert_eq!(place(&raw, &raw.impossible_moves), (32, 8));
}

#[test]
fn sbdm_tempering_options_t_is_as_in_c() {
    let raw = sbdm_tempering_options_t::default();
    assert_eq!(size_of_val(&raw), 32);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.reference), (16, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (24, 8));
}

#[test]
fn sbdm_tempering_report_t_is_as_in_c() {
    let raw = sbdm_tempering_report_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.log_evidence), (8, 8));
    assert_eq!(place(&raw, &raw.effective_size), (16, 8));
    assert_eq!(place(&raw, &raw.temperatures), (24, 8));
    assert_eq!(place(&raw, &raw.evaluations), (32, 8));
}

#[test]
fn sbdm_posterior_options_t_is_as_in_c() {
    let raw = sbdm_posterior_options_t::default();
    assert_eq!(size_of_val(&raw), 32);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.model), (8, 8));
    assert_eq!(place(&raw, &raw.prior), (16, 8));
    assert_eq!(place(&raw, &raw.route), (24, 4));
    assert_eq!(place(&raw, &raw.reserved), (28, 4));
}

#[test]
fn sbdm_posterior_report_t_is_as_in_c() {
    let raw = sbdm_posterior_report_t::default();
    assert_eq!(size_of_val(&raw), 64);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.route), (8, 4));
    assert_eq!(place(&raw, &raw.reason), (12, 4));
    assert_eq!(place(&raw, &raw.gain), (16, 8));
    assert_eq!(place(&raw, &raw.gain_error), (24, 8));
    assert_eq!(place(&raw, &raw.simulations), (32, 8));
    assert_eq!(place(&raw, &raw.failed), (40, 8));
    assert_eq!(place(&raw, &raw.prior_components), (48, 8));
    assert_eq!(place(&raw, &raw.likelihood_components), (56, 8));
}

#[test]
fn sbdm_inference_options_t_is_as_in_c() {
    let raw = sbdm_inference_options_t::default();
    assert_eq!(size_of_val(&raw), 64);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.first_sample), (16, 8));
    assert_eq!(place(&raw, &raw.trials), (24, 8));
    assert_eq!(place(&raw, &raw.particles), (32, 8));
    assert_eq!(place(&raw, &raw.proposal), (40, 4));
    assert_eq!(place(&raw, &raw.accept_outliers), (44, 4));
    assert_eq!(place(&raw, &raw.log_evidence), (48, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (56, 8));
}

#[test]
fn sbdm_flow_options_t_is_as_in_c() {
    let raw = sbdm_flow_options_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.first_sample), (16, 8));
    assert_eq!(place(&raw, &raw.tolerance), (24, 8));
    assert_eq!(place(&raw, &raw.probes), (32, 8));
}

#[test]
fn sbdm_mixture_options_t_is_as_in_c() {
    let raw = sbdm_mixture_options_t::default();
    assert_eq!(size_of_val(&raw), 48);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.components), (16, 8));
    assert_eq!(place(&raw, &raw.max_iterations), (24, 8));
    assert_eq!(place(&raw, &raw.tolerance), (32, 8));
    assert_eq!(place(&raw, &raw.explicit_zeros), (40, 8));
}

#[test]
fn sbdm_noise_options_t_is_as_in_c() {
    let raw = sbdm_noise_options_t::default();
    assert_eq!(size_of_val(&raw), 40);
    assert_eq!(place(&raw, &raw.size), (0, 8));
    assert_eq!(place(&raw, &raw.seed), (8, 8));
    assert_eq!(place(&raw, &raw.first_sample), (16, 8));
    assert_eq!(place(&raw, &raw.stream), (24, 4));
    assert_eq!(place(&raw, &raw.step), (28, 4));
    assert_eq!(place(&raw, &raw.explicit_zeros), (32, 8));
}
