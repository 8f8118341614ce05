# Generated from the public headers by bindings/generate/run.py. Do not edit.
"""cffi against the layouts that the C compiler gives."""

from sbdm._library import ffi, lib


def test_sbdm_context_options_t():
    assert ffi.sizeof("sbdm_context_options_t") == 40
    assert ffi.offsetof("sbdm_context_options_t", "size") == 0
    assert ffi.offsetof("sbdm_context_options_t", "threads") == 8
    assert ffi.offsetof("sbdm_context_options_t", "isa") == 12
    assert ffi.offsetof("sbdm_context_options_t", "allocate") == 16
    assert ffi.offsetof("sbdm_context_options_t", "release") == 24
    assert ffi.offsetof("sbdm_context_options_t", "allocator_data") == 32


def test_sbdm_place_t():
    assert ffi.sizeof("sbdm_place_t") == 40
    assert ffi.offsetof("sbdm_place_t", "size") == 0
    assert ffi.offsetof("sbdm_place_t", "argument") == 8
    assert ffi.offsetof("sbdm_place_t", "row") == 16
    assert ffi.offsetof("sbdm_place_t", "column") == 24
    assert ffi.offsetof("sbdm_place_t", "system_error") == 32


def test_sbdm_progress_t():
    assert ffi.sizeof("sbdm_progress_t") == 40
    assert ffi.offsetof("sbdm_progress_t", "size") == 0
    assert ffi.offsetof("sbdm_progress_t", "stage") == 8
    assert ffi.offsetof("sbdm_progress_t", "reserved") == 12
    assert ffi.offsetof("sbdm_progress_t", "done") == 16
    assert ffi.offsetof("sbdm_progress_t", "fraction") == 24
    assert ffi.offsetof("sbdm_progress_t", "error") == 32


def test_sbdm_shape_t():
    assert ffi.sizeof("sbdm_shape_t") == 88
    assert ffi.offsetof("sbdm_shape_t", "size") == 0
    assert ffi.offsetof("sbdm_shape_t", "inputs") == 8
    assert ffi.offsetof("sbdm_shape_t", "conditions") == 16
    assert ffi.offsetof("sbdm_shape_t", "outputs") == 24
    assert ffi.offsetof("sbdm_shape_t", "batch_rows") == 32
    assert ffi.offsetof("sbdm_shape_t", "training_rows") == 40
    assert ffi.offsetof("sbdm_shape_t", "seed") == 48
    assert ffi.offsetof("sbdm_shape_t", "indicators") == 56
    assert ffi.offsetof("sbdm_shape_t", "steps") == 64
    assert ffi.offsetof("sbdm_shape_t", "weights") == 72
    assert ffi.offsetof("sbdm_shape_t", "rank") == 80


def test_sbdm_batch_t():
    assert ffi.sizeof("sbdm_batch_t") == 168
    assert ffi.offsetof("sbdm_batch_t", "size") == 0
    assert ffi.offsetof("sbdm_batch_t", "rows") == 8
    assert ffi.offsetof("sbdm_batch_t", "input_columns") == 16
    assert ffi.offsetof("sbdm_batch_t", "condition_columns") == 24
    assert ffi.offsetof("sbdm_batch_t", "output_columns") == 32
    assert ffi.offsetof("sbdm_batch_t", "times") == 40
    assert ffi.offsetof("sbdm_batch_t", "inputs") == 48
    assert ffi.offsetof("sbdm_batch_t", "conditions") == 56
    assert ffi.offsetof("sbdm_batch_t", "outputs") == 64
    assert ffi.offsetof("sbdm_batch_t", "scratch") == 72
    assert ffi.offsetof("sbdm_batch_t", "targets") == 80
    assert ffi.offsetof("sbdm_batch_t", "weights") == 88
    assert ffi.offsetof("sbdm_batch_t", "weight_columns") == 96
    assert ffi.offsetof("sbdm_batch_t", "budget_spent") == 104
    assert ffi.offsetof("sbdm_batch_t", "cotangents") == 112
    assert ffi.offsetof("sbdm_batch_t", "input_gradients") == 120
    assert ffi.offsetof("sbdm_batch_t", "row_loss") == 128
    assert ffi.offsetof("sbdm_batch_t", "loss_user") == 136
    assert ffi.offsetof("sbdm_batch_t", "context") == 144
    assert ffi.offsetof("sbdm_batch_t", "rough") == 152
    assert ffi.offsetof("sbdm_batch_t", "same_inputs") == 160


def test_sbdm_approximator_t():
    assert ffi.sizeof("sbdm_approximator_t") == 104
    assert ffi.offsetof("sbdm_approximator_t", "size") == 0
    assert ffi.offsetof("sbdm_approximator_t", "user") == 8
    assert ffi.offsetof("sbdm_approximator_t", "concurrent") == 16
    assert ffi.offsetof("sbdm_approximator_t", "reserved") == 20
    assert ffi.offsetof("sbdm_approximator_t", "evaluate") == 24
    assert ffi.offsetof("sbdm_approximator_t", "create") == 32
    assert ffi.offsetof("sbdm_approximator_t", "destroy") == 40
    assert ffi.offsetof("sbdm_approximator_t", "scratch_size") == 48
    assert ffi.offsetof("sbdm_approximator_t", "train_step") == 56
    assert ffi.offsetof("sbdm_approximator_t", "input_gradient") == 64
    assert ffi.offsetof("sbdm_approximator_t", "state_size") == 72
    assert ffi.offsetof("sbdm_approximator_t", "save") == 80
    assert ffi.offsetof("sbdm_approximator_t", "load") == 88
    assert ffi.offsetof("sbdm_approximator_t", "abilities") == 96


def test_sbdm_network_options_t():
    assert ffi.sizeof("sbdm_network_options_t") == 56
    assert ffi.offsetof("sbdm_network_options_t", "size") == 0
    assert ffi.offsetof("sbdm_network_options_t", "width") == 8
    assert ffi.offsetof("sbdm_network_options_t", "blocks") == 12
    assert ffi.offsetof("sbdm_network_options_t", "learning_rate") == 16
    assert ffi.offsetof("sbdm_network_options_t", "weight_decay") == 24
    assert ffi.offsetof("sbdm_network_options_t", "averaging") == 32
    assert ffi.offsetof("sbdm_network_options_t", "explicit_zeros") == 40
    assert ffi.offsetof("sbdm_network_options_t", "optimizer") == 48
    assert ffi.offsetof("sbdm_network_options_t", "activation") == 52


def test_sbdm_input_t():
    assert ffi.sizeof("sbdm_input_t") == 40
    assert ffi.offsetof("sbdm_input_t", "data") == 0
    assert ffi.offsetof("sbdm_input_t", "rows") == 8
    assert ffi.offsetof("sbdm_input_t", "columns") == 16
    assert ffi.offsetof("sbdm_input_t", "stride") == 24
    assert ffi.offsetof("sbdm_input_t", "type") == 32
    assert ffi.offsetof("sbdm_input_t", "order") == 36


def test_sbdm_output_t():
    assert ffi.sizeof("sbdm_output_t") == 40
    assert ffi.offsetof("sbdm_output_t", "data") == 0
    assert ffi.offsetof("sbdm_output_t", "rows") == 8
    assert ffi.offsetof("sbdm_output_t", "columns") == 16
    assert ffi.offsetof("sbdm_output_t", "stride") == 24
    assert ffi.offsetof("sbdm_output_t", "type") == 32
    assert ffi.offsetof("sbdm_output_t", "order") == 36


def test_sbdm_process_options_t():
    assert ffi.sizeof("sbdm_process_options_t") == 40
    assert ffi.offsetof("sbdm_process_options_t", "size") == 0
    assert ffi.offsetof("sbdm_process_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_process_options_t", "first_sample") == 16
    assert ffi.offsetof("sbdm_process_options_t", "transition") == 24
    assert ffi.offsetof("sbdm_process_options_t", "keep") == 28
    assert ffi.offsetof("sbdm_process_options_t", "explicit_zeros") == 32


def test_sbdm_step_t():
    assert ffi.sizeof("sbdm_step_t") == 40
    assert ffi.offsetof("sbdm_step_t", "time") == 0
    assert ffi.offsetof("sbdm_step_t", "state") == 8
    assert ffi.offsetof("sbdm_step_t", "field") == 16
    assert ffi.offsetof("sbdm_step_t", "previous_field") == 24
    assert ffi.offsetof("sbdm_step_t", "noise") == 32


def test_sbdm_field_batch_t():
    assert ffi.sizeof("sbdm_field_batch_t") == 56
    assert ffi.offsetof("sbdm_field_batch_t", "size") == 0
    assert ffi.offsetof("sbdm_field_batch_t", "first_row") == 8
    assert ffi.offsetof("sbdm_field_batch_t", "rows") == 16
    assert ffi.offsetof("sbdm_field_batch_t", "columns") == 24
    assert ffi.offsetof("sbdm_field_batch_t", "time") == 32
    assert ffi.offsetof("sbdm_field_batch_t", "points") == 40
    assert ffi.offsetof("sbdm_field_batch_t", "values") == 48


def test_sbdm_field_t():
    assert ffi.sizeof("sbdm_field_t") == 32
    assert ffi.offsetof("sbdm_field_t", "size") == 0
    assert ffi.offsetof("sbdm_field_t", "evaluate") == 8
    assert ffi.offsetof("sbdm_field_t", "user") == 16
    assert ffi.offsetof("sbdm_field_t", "concurrent") == 24
    assert ffi.offsetof("sbdm_field_t", "reserved") == 28


def test_sbdm_sampler_options_t():
    assert ffi.sizeof("sbdm_sampler_options_t") == 40
    assert ffi.offsetof("sbdm_sampler_options_t", "size") == 0
    assert ffi.offsetof("sbdm_sampler_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_sampler_options_t", "first_sample") == 16
    assert ffi.offsetof("sbdm_sampler_options_t", "keep") == 24
    assert ffi.offsetof("sbdm_sampler_options_t", "reserved") == 28
    assert ffi.offsetof("sbdm_sampler_options_t", "explicit_zeros") == 32


def test_sbdm_column_t():
    assert ffi.sizeof("sbdm_column_t") == 40
    assert ffi.offsetof("sbdm_column_t", "size") == 0
    assert ffi.offsetof("sbdm_column_t", "index") == 8
    assert ffi.offsetof("sbdm_column_t", "kind") == 16
    assert ffi.offsetof("sbdm_column_t", "gaps") == 20
    assert ffi.offsetof("sbdm_column_t", "lower") == 24
    assert ffi.offsetof("sbdm_column_t", "upper") == 32


def test_sbdm_heading_t():
    assert ffi.sizeof("sbdm_heading_t") == 40
    assert ffi.offsetof("sbdm_heading_t", "size") == 0
    assert ffi.offsetof("sbdm_heading_t", "name") == 8
    assert ffi.offsetof("sbdm_heading_t", "type") == 16
    assert ffi.offsetof("sbdm_heading_t", "labels") == 24
    assert ffi.offsetof("sbdm_heading_t", "label_count") == 32


def test_sbdm_term_t():
    assert ffi.sizeof("sbdm_term_t") == 24
    assert ffi.offsetof("sbdm_term_t", "column") == 0
    assert ffi.offsetof("sbdm_term_t", "factor") == 8
    assert ffi.offsetof("sbdm_term_t", "part") == 16
    assert ffi.offsetof("sbdm_term_t", "reserved") == 20


def test_sbdm_rule_t():
    assert ffi.sizeof("sbdm_rule_t") == 48
    assert ffi.offsetof("sbdm_rule_t", "size") == 0
    assert ffi.offsetof("sbdm_rule_t", "kind") == 8
    assert ffi.offsetof("sbdm_rule_t", "forbidden") == 12
    assert ffi.offsetof("sbdm_rule_t", "column") == 16
    assert ffi.offsetof("sbdm_rule_t", "terms") == 24
    assert ffi.offsetof("sbdm_rule_t", "term_count") == 32
    assert ffi.offsetof("sbdm_rule_t", "exceptions") == 40


def test_sbdm_rows_t():
    assert ffi.sizeof("sbdm_rows_t") == 40
    assert ffi.offsetof("sbdm_rows_t", "size") == 0
    assert ffi.offsetof("sbdm_rows_t", "count") == 8
    assert ffi.offsetof("sbdm_rows_t", "weights") == 16
    assert ffi.offsetof("sbdm_rows_t", "groups") == 24
    assert ffi.offsetof("sbdm_rows_t", "held_out") == 32


def test_sbdm_quality_t():
    assert ffi.sizeof("sbdm_quality_t") == 136
    assert ffi.offsetof("sbdm_quality_t", "size") == 0
    assert ffi.offsetof("sbdm_quality_t", "rows") == 8
    assert ffi.offsetof("sbdm_quality_t", "worst_column") == 16
    assert ffi.offsetof("sbdm_quality_t", "worst_distance") == 24
    assert ffi.offsetof("sbdm_quality_t", "real_worst_distance") == 32
    assert ffi.offsetof("sbdm_quality_t", "dependence_error") == 40
    assert ffi.offsetof("sbdm_quality_t", "real_dependence_error") == 48
    assert ffi.offsetof("sbdm_quality_t", "independent_dependence_error") == 56
    assert ffi.offsetof("sbdm_quality_t", "near_copies") == 64
    assert ffi.offsetof("sbdm_quality_t", "real_near_copies") == 72
    assert ffi.offsetof("sbdm_quality_t", "learned_nothing") == 80
    assert ffi.offsetof("sbdm_quality_t", "still_improving") == 84
    assert ffi.offsetof("sbdm_quality_t", "membership_auc") == 88
    assert ffi.offsetof("sbdm_quality_t", "groups") == 96
    assert ffi.offsetof("sbdm_quality_t", "detection_auc") == 104
    assert ffi.offsetof("sbdm_quality_t", "clue") == 112
    assert ffi.offsetof("sbdm_quality_t", "reserved") == 116
    assert ffi.offsetof("sbdm_quality_t", "clue_column") == 120
    assert ffi.offsetof("sbdm_quality_t", "clue_other") == 128


def test_sbdm_column_report_t():
    assert ffi.sizeof("sbdm_column_report_t") == 72
    assert ffi.offsetof("sbdm_column_report_t", "size") == 0
    assert ffi.offsetof("sbdm_column_report_t", "kind") == 8
    assert ffi.offsetof("sbdm_column_report_t", "gaps") == 12
    assert ffi.offsetof("sbdm_column_report_t", "levels") == 16
    assert ffi.offsetof("sbdm_column_report_t", "modes") == 24
    assert ffi.offsetof("sbdm_column_report_t", "lower") == 32
    assert ffi.offsetof("sbdm_column_report_t", "upper") == 40
    assert ffi.offsetof("sbdm_column_report_t", "step") == 48
    assert ffi.offsetof("sbdm_column_report_t", "distance") == 56
    assert ffi.offsetof("sbdm_column_report_t", "pooled_code") == 64


def test_sbdm_training_options_t():
    assert ffi.sizeof("sbdm_training_options_t") == 72
    assert ffi.offsetof("sbdm_training_options_t", "size") == 0
    assert ffi.offsetof("sbdm_training_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_training_options_t", "steps") == 16
    assert ffi.offsetof("sbdm_training_options_t", "seconds") == 24
    assert ffi.offsetof("sbdm_training_options_t", "batch_rows") == 32
    assert ffi.offsetof("sbdm_training_options_t", "validation_share") == 40
    assert ffi.offsetof("sbdm_training_options_t", "patience") == 48
    assert ffi.offsetof("sbdm_training_options_t", "explicit_zeros") == 56
    assert ffi.offsetof("sbdm_training_options_t", "rows") == 64


def test_sbdm_training_report_t():
    assert ffi.sizeof("sbdm_training_report_t") == 80
    assert ffi.offsetof("sbdm_training_report_t", "size") == 0
    assert ffi.offsetof("sbdm_training_report_t", "stop") == 8
    assert ffi.offsetof("sbdm_training_report_t", "reserved") == 12
    assert ffi.offsetof("sbdm_training_report_t", "steps") == 16
    assert ffi.offsetof("sbdm_training_report_t", "best_step") == 24
    assert ffi.offsetof("sbdm_training_report_t", "checkpoints") == 32
    assert ffi.offsetof("sbdm_training_report_t", "training_rows") == 40
    assert ffi.offsetof("sbdm_training_report_t", "validation_rows") == 48
    assert ffi.offsetof("sbdm_training_report_t", "first_loss") == 56
    assert ffi.offsetof("sbdm_training_report_t", "best_loss") == 64
    assert ffi.offsetof("sbdm_training_report_t", "seconds") == 72


def test_sbdm_domain_t():
    assert ffi.sizeof("sbdm_domain_t") == 24
    assert ffi.offsetof("sbdm_domain_t", "lower") == 0
    assert ffi.offsetof("sbdm_domain_t", "upper") == 8
    assert ffi.offsetof("sbdm_domain_t", "integer") == 16
    assert ffi.offsetof("sbdm_domain_t", "reserved") == 20


def test_sbdm_model_options_t():
    assert ffi.sizeof("sbdm_model_options_t") == 144
    assert ffi.offsetof("sbdm_model_options_t", "size") == 0
    assert ffi.offsetof("sbdm_model_options_t", "network") == 8
    assert ffi.offsetof("sbdm_model_options_t", "approximator") == 16
    assert ffi.offsetof("sbdm_model_options_t", "form") == 24
    assert ffi.offsetof("sbdm_model_options_t", "scaling") == 28
    assert ffi.offsetof("sbdm_model_options_t", "horizon") == 32
    assert ffi.offsetof("sbdm_model_options_t", "last_time") == 40
    assert ffi.offsetof("sbdm_model_options_t", "time_draw") == 48
    assert ffi.offsetof("sbdm_model_options_t", "reserved") == 52
    assert ffi.offsetof("sbdm_model_options_t", "training_times") == 56
    assert ffi.offsetof("sbdm_model_options_t", "training_time_count") == 64
    assert ffi.offsetof("sbdm_model_options_t", "domains") == 72
    assert ffi.offsetof("sbdm_model_options_t", "domain_count") == 80
    assert ffi.offsetof("sbdm_model_options_t", "columns") == 88
    assert ffi.offsetof("sbdm_model_options_t", "column_count") == 96
    assert ffi.offsetof("sbdm_model_options_t", "condition_columns") == 104
    assert ffi.offsetof("sbdm_model_options_t", "condition_column_count") == 112
    assert ffi.offsetof("sbdm_model_options_t", "least_people") == 120
    assert ffi.offsetof("sbdm_model_options_t", "rules") == 128
    assert ffi.offsetof("sbdm_model_options_t", "rule_count") == 136


def test_sbdm_sample_options_t():
    assert ffi.sizeof("sbdm_sample_options_t") == 88
    assert ffi.offsetof("sbdm_sample_options_t", "size") == 0
    assert ffi.offsetof("sbdm_sample_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_sample_options_t", "first_sample") == 16
    assert ffi.offsetof("sbdm_sample_options_t", "steps") == 24
    assert ffi.offsetof("sbdm_sample_options_t", "scheme") == 32
    assert ffi.offsetof("sbdm_sample_options_t", "grid") == 36
    assert ffi.offsetof("sbdm_sample_options_t", "times") == 40
    assert ffi.offsetof("sbdm_sample_options_t", "keep") == 48
    assert ffi.offsetof("sbdm_sample_options_t", "reserved") == 52
    assert ffi.offsetof("sbdm_sample_options_t", "explicit_zeros") == 56
    assert ffi.offsetof("sbdm_sample_options_t", "time_count") == 64
    assert ffi.offsetof("sbdm_sample_options_t", "start") == 72
    assert ffi.offsetof("sbdm_sample_options_t", "best_of") == 80


def test_sbdm_budget_options_t():
    assert ffi.sizeof("sbdm_budget_options_t") == 64
    assert ffi.offsetof("sbdm_budget_options_t", "size") == 0
    assert ffi.offsetof("sbdm_budget_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_budget_options_t", "draws") == 16
    assert ffi.offsetof("sbdm_budget_options_t", "reference") == 24
    assert ffi.offsetof("sbdm_budget_options_t", "score_error") == 32
    assert ffi.offsetof("sbdm_budget_options_t", "explicit_zeros") == 40
    assert ffi.offsetof("sbdm_budget_options_t", "sampling") == 48
    assert ffi.offsetof("sbdm_budget_options_t", "reference_form") == 56
    assert ffi.offsetof("sbdm_budget_options_t", "reserved") == 60


def test_sbdm_budget_t():
    assert ffi.sizeof("sbdm_budget_t") == 120
    assert ffi.offsetof("sbdm_budget_t", "size") == 0
    assert ffi.offsetof("sbdm_budget_t", "basis") == 8
    assert ffi.offsetof("sbdm_budget_t", "reserved") == 12
    assert ffi.offsetof("sbdm_budget_t", "steps") == 16
    assert ffi.offsetof("sbdm_budget_t", "horizon") == 24
    assert ffi.offsetof("sbdm_budget_t", "end_time") == 32
    assert ffi.offsetof("sbdm_budget_t", "entropy") == 40
    assert ffi.offsetof("sbdm_budget_t", "fisher_information") == 48
    assert ffi.offsetof("sbdm_budget_t", "start_term") == 56
    assert ffi.offsetof("sbdm_budget_t", "score_term") == 64
    assert ffi.offsetof("sbdm_budget_t", "steps_term") == 72
    assert ffi.offsetof("sbdm_budget_t", "known_total") == 80
    assert ffi.offsetof("sbdm_budget_t", "standard_error") == 88
    assert ffi.offsetof("sbdm_budget_t", "total") == 96
    assert ffi.offsetof("sbdm_budget_t", "default_steps") == 104
    assert ffi.offsetof("sbdm_budget_t", "default_error") == 112


def test_sbdm_calibration_t():
    assert ffi.sizeof("sbdm_calibration_t") == 56
    assert ffi.offsetof("sbdm_calibration_t", "size") == 0
    assert ffi.offsetof("sbdm_calibration_t", "worst_column") == 8
    assert ffi.offsetof("sbdm_calibration_t", "worst_distance") == 16
    assert ffi.offsetof("sbdm_calibration_t", "p_value") == 24
    assert ffi.offsetof("sbdm_calibration_t", "coverage_50") == 32
    assert ffi.offsetof("sbdm_calibration_t", "coverage_90") == 40
    assert ffi.offsetof("sbdm_calibration_t", "explained") == 48


def test_sinkhorn_cost_t():
    assert ffi.sizeof("sinkhorn_cost_t") == 40
    assert ffi.offsetof("sinkhorn_cost_t", "size") == 0
    assert ffi.offsetof("sinkhorn_cost_t", "tile") == 8
    assert ffi.offsetof("sinkhorn_cost_t", "gradient") == 16
    assert ffi.offsetof("sinkhorn_cost_t", "user") == 24
    assert ffi.offsetof("sinkhorn_cost_t", "concurrent") == 32
    assert ffi.offsetof("sinkhorn_cost_t", "reserved") == 36


def test_sinkhorn_options_t():
    assert ffi.sizeof("sinkhorn_options_t") == 104
    assert ffi.offsetof("sinkhorn_options_t", "size") == 0
    assert ffi.offsetof("sinkhorn_options_t", "tolerance") == 8
    assert ffi.offsetof("sinkhorn_options_t", "max_iterations") == 16
    assert ffi.offsetof("sinkhorn_options_t", "source_penalty") == 24
    assert ffi.offsetof("sinkhorn_options_t", "target_penalty") == 32
    assert ffi.offsetof("sinkhorn_options_t", "memory_bytes") == 40
    assert ffi.offsetof("sinkhorn_options_t", "method") == 48
    assert ffi.offsetof("sinkhorn_options_t", "relative_epsilon") == 52
    assert ffi.offsetof("sinkhorn_options_t", "warm_start") == 56
    assert ffi.offsetof("sinkhorn_options_t", "metric") == 60
    assert ffi.offsetof("sinkhorn_options_t", "initial_target_potential") == 64
    assert ffi.offsetof("sinkhorn_options_t", "explicit_zeros") == 72
    assert ffi.offsetof("sinkhorn_options_t", "cost") == 80
    assert ffi.offsetof("sinkhorn_options_t", "gap") == 88
    assert ffi.offsetof("sinkhorn_options_t", "mass") == 96


def test_sinkhorn_grid_t():
    assert ffi.sizeof("sinkhorn_grid_t") == 64
    assert ffi.offsetof("sinkhorn_grid_t", "size") == 0
    assert ffi.offsetof("sinkhorn_grid_t", "axes") == 8
    assert ffi.offsetof("sinkhorn_grid_t", "cells") == 16
    assert ffi.offsetof("sinkhorn_grid_t", "spacings") == 40


def test_sinkhorn_align_options_t():
    assert ffi.sizeof("sinkhorn_align_options_t") == 56
    assert ffi.offsetof("sinkhorn_align_options_t", "size") == 0
    assert ffi.offsetof("sinkhorn_align_options_t", "source_features") == 8
    assert ffi.offsetof("sinkhorn_align_options_t", "target_features") == 16
    assert ffi.offsetof("sinkhorn_align_options_t", "alpha") == 24
    assert ffi.offsetof("sinkhorn_align_options_t", "least_gain") == 32
    assert ffi.offsetof("sinkhorn_align_options_t", "max_steps") == 40
    assert ffi.offsetof("sinkhorn_align_options_t", "explicit_zeros") == 48


def test_sinkhorn_result_t():
    assert ffi.sizeof("sinkhorn_result_t") == 112
    assert ffi.offsetof("sinkhorn_result_t", "size") == 0
    assert ffi.offsetof("sinkhorn_result_t", "source_count") == 8
    assert ffi.offsetof("sinkhorn_result_t", "target_count") == 16
    assert ffi.offsetof("sinkhorn_result_t", "columns") == 24
    assert ffi.offsetof("sinkhorn_result_t", "iterations") == 32
    assert ffi.offsetof("sinkhorn_result_t", "epsilon") == 40
    assert ffi.offsetof("sinkhorn_result_t", "tolerance") == 48
    assert ffi.offsetof("sinkhorn_result_t", "marginal_error") == 56
    assert ffi.offsetof("sinkhorn_result_t", "transport_cost") == 64
    assert ffi.offsetof("sinkhorn_result_t", "objective") == 72
    assert ffi.offsetof("sinkhorn_result_t", "mass") == 80
    assert ffi.offsetof("sinkhorn_result_t", "lower_bound") == 88
    assert ffi.offsetof("sinkhorn_result_t", "upper_bound") == 96
    assert ffi.offsetof("sinkhorn_result_t", "distortion") == 104


def test_sinkhorn_batch_t():
    assert ffi.sizeof("sinkhorn_batch_t") == 56
    assert ffi.offsetof("sinkhorn_batch_t", "size") == 0
    assert ffi.offsetof("sinkhorn_batch_t", "count") == 8
    assert ffi.offsetof("sinkhorn_batch_t", "sources") == 16
    assert ffi.offsetof("sinkhorn_batch_t", "targets") == 24
    assert ffi.offsetof("sinkhorn_batch_t", "source_weights") == 32
    assert ffi.offsetof("sinkhorn_batch_t", "target_weights") == 40
    assert ffi.offsetof("sinkhorn_batch_t", "solvers") == 48


def test_sinkhorn_barycentre_options_t():
    assert ffi.sizeof("sinkhorn_barycentre_options_t") == 40
    assert ffi.offsetof("sinkhorn_barycentre_options_t", "size") == 0
    assert ffi.offsetof("sinkhorn_barycentre_options_t", "weights") == 8
    assert ffi.offsetof("sinkhorn_barycentre_options_t", "tolerance") == 16
    assert ffi.offsetof("sinkhorn_barycentre_options_t", "max_iterations") == 24
    assert ffi.offsetof("sinkhorn_barycentre_options_t", "debias") == 32
    assert ffi.offsetof("sinkhorn_barycentre_options_t", "reserved") == 36


def test_dfm_plan_options_t():
    assert ffi.sizeof("dfm_plan_options_t") == 72
    assert ffi.offsetof("dfm_plan_options_t", "size") == 0
    assert ffi.offsetof("dfm_plan_options_t", "sigma") == 8
    assert ffi.offsetof("dfm_plan_options_t", "network") == 16
    assert ffi.offsetof("dfm_plan_options_t", "approximator") == 24
    assert ffi.offsetof("dfm_plan_options_t", "sinkhorn") == 32
    assert ffi.offsetof("dfm_plan_options_t", "method") == 40
    assert ffi.offsetof("dfm_plan_options_t", "coupling") == 44
    assert ffi.offsetof("dfm_plan_options_t", "both_directions") == 48
    assert ffi.offsetof("dfm_plan_options_t", "save_points") == 52
    assert ffi.offsetof("dfm_plan_options_t", "growth") == 56
    assert ffi.offsetof("dfm_plan_options_t", "keep_pairs") == 60
    assert ffi.offsetof("dfm_plan_options_t", "growth_penalty") == 64


def test_dfm_course_t():
    assert ffi.sizeof("dfm_course_t") == 64
    assert ffi.offsetof("dfm_course_t", "size") == 0
    assert ffi.offsetof("dfm_course_t", "points") == 8
    assert ffi.offsetof("dfm_course_t", "times") == 16
    assert ffi.offsetof("dfm_course_t", "labels") == 24
    assert ffi.offsetof("dfm_course_t", "conditions") == 32
    assert ffi.offsetof("dfm_course_t", "totals") == 40
    assert ffi.offsetof("dfm_course_t", "growth_rates") == 48
    assert ffi.offsetof("dfm_course_t", "parents") == 56


def test_dfm_report_t():
    assert ffi.sizeof("dfm_report_t") == 128
    assert ffi.offsetof("dfm_report_t", "size") == 0
    assert ffi.offsetof("dfm_report_t", "columns") == 8
    assert ffi.offsetof("dfm_report_t", "rounds") == 16
    assert ffi.offsetof("dfm_report_t", "has_backward") == 24
    assert ffi.offsetof("dfm_report_t", "sigma_origin") == 28
    assert ffi.offsetof("dfm_report_t", "sigma") == 32
    assert ffi.offsetof("dfm_report_t", "coupling_error") == 40
    assert ffi.offsetof("dfm_report_t", "partners") == 48
    assert ffi.offsetof("dfm_report_t", "target_distance") == 56
    assert ffi.offsetof("dfm_report_t", "gaussian_distance") == 64
    assert ffi.offsetof("dfm_report_t", "times") == 72
    assert ffi.offsetof("dfm_report_t", "worst_segment") == 80
    assert ffi.offsetof("dfm_report_t", "labels") == 88
    assert ffi.offsetof("dfm_report_t", "condition_columns") == 96
    assert ffi.offsetof("dfm_report_t", "wild_rows") == 104
    assert ffi.offsetof("dfm_report_t", "growth_penalty") == 112
    assert ffi.offsetof("dfm_report_t", "effective_share") == 120


def test_dfm_round_report_t():
    assert ffi.sizeof("dfm_round_report_t") == 40
    assert ffi.offsetof("dfm_round_report_t", "size") == 0
    assert ffi.offsetof("dfm_round_report_t", "coupling_change") == 8
    assert ffi.offsetof("dfm_round_report_t", "marginal_change") == 16
    assert ffi.offsetof("dfm_round_report_t", "target_distance") == 24
    assert ffi.offsetof("dfm_round_report_t", "source_distance") == 32


def test_dfm_transport_options_t():
    assert ffi.sizeof("dfm_transport_options_t") == 112
    assert ffi.offsetof("dfm_transport_options_t", "size") == 0
    assert ffi.offsetof("dfm_transport_options_t", "seed") == 8
    assert ffi.offsetof("dfm_transport_options_t", "first_sample") == 16
    assert ffi.offsetof("dfm_transport_options_t", "draws") == 24
    assert ffi.offsetof("dfm_transport_options_t", "steps") == 32
    assert ffi.offsetof("dfm_transport_options_t", "times") == 40
    assert ffi.offsetof("dfm_transport_options_t", "time_count") == 48
    assert ffi.offsetof("dfm_transport_options_t", "keep") == 56
    assert ffi.offsetof("dfm_transport_options_t", "deterministic") == 60
    assert ffi.offsetof("dfm_transport_options_t", "energy") == 64
    assert ffi.offsetof("dfm_transport_options_t", "explicit_zeros") == 72
    assert ffi.offsetof("dfm_transport_options_t", "labels") == 80
    assert ffi.offsetof("dfm_transport_options_t", "conditions") == 88
    assert ffi.offsetof("dfm_transport_options_t", "weights") == 96
    assert ffi.offsetof("dfm_transport_options_t", "growth_rates") == 104


def test_dfm_fates_t():
    assert ffi.sizeof("dfm_fates_t") == 64
    assert ffi.offsetof("dfm_fates_t", "size") == 0
    assert ffi.offsetof("dfm_fates_t", "ends") == 8
    assert ffi.offsetof("dfm_fates_t", "states") == 16
    assert ffi.offsetof("dfm_fates_t", "types") == 24
    assert ffi.offsetof("dfm_fates_t", "draws") == 32
    assert ffi.offsetof("dfm_fates_t", "probabilities") == 40
    assert ffi.offsetof("dfm_fates_t", "transitions") == 48
    assert ffi.offsetof("dfm_fates_t", "ancestors") == 56


def test_sbdm_potential_batch_t():
    assert ffi.sizeof("sbdm_potential_batch_t") == 56
    assert ffi.offsetof("sbdm_potential_batch_t", "size") == 0
    assert ffi.offsetof("sbdm_potential_batch_t", "first_row") == 8
    assert ffi.offsetof("sbdm_potential_batch_t", "rows") == 16
    assert ffi.offsetof("sbdm_potential_batch_t", "columns") == 24
    assert ffi.offsetof("sbdm_potential_batch_t", "points") == 32
    assert ffi.offsetof("sbdm_potential_batch_t", "potentials") == 40
    assert ffi.offsetof("sbdm_potential_batch_t", "gradients") == 48


def test_sbdm_potential_t():
    assert ffi.sizeof("sbdm_potential_t") == 32
    assert ffi.offsetof("sbdm_potential_t", "size") == 0
    assert ffi.offsetof("sbdm_potential_t", "evaluate") == 8
    assert ffi.offsetof("sbdm_potential_t", "user") == 16
    assert ffi.offsetof("sbdm_potential_t", "concurrent") == 24
    assert ffi.offsetof("sbdm_potential_t", "reserved") == 28


def test_sbdm_langevin_options_t():
    assert ffi.sizeof("sbdm_langevin_options_t") == 72
    assert ffi.offsetof("sbdm_langevin_options_t", "size") == 0
    assert ffi.offsetof("sbdm_langevin_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_langevin_options_t", "first_sample") == 16
    assert ffi.offsetof("sbdm_langevin_options_t", "warm_up") == 24
    assert ffi.offsetof("sbdm_langevin_options_t", "thinning") == 32
    assert ffi.offsetof("sbdm_langevin_options_t", "step_size") == 40
    assert ffi.offsetof("sbdm_langevin_options_t", "acceptance") == 48
    assert ffi.offsetof("sbdm_langevin_options_t", "unadjusted") == 56
    assert ffi.offsetof("sbdm_langevin_options_t", "reserved") == 60
    assert ffi.offsetof("sbdm_langevin_options_t", "explicit_zeros") == 64


def test_sbdm_langevin_report_t():
    assert ffi.sizeof("sbdm_langevin_report_t") == 40
    assert ffi.offsetof("sbdm_langevin_report_t", "size") == 0
    assert ffi.offsetof("sbdm_langevin_report_t", "step_size") == 8
    assert ffi.offsetof("sbdm_langevin_report_t", "acceptance") == 16
    assert ffi.offsetof("sbdm_langevin_report_t", "r_hat") == 24
    assert ffi.offsetof("sbdm_langevin_report_t", "impossible_moves") == 32


def test_sbdm_tempering_options_t():
    assert ffi.sizeof("sbdm_tempering_options_t") == 32
    assert ffi.offsetof("sbdm_tempering_options_t", "size") == 0
    assert ffi.offsetof("sbdm_tempering_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_tempering_options_t", "reference") == 16
    assert ffi.offsetof("sbdm_tempering_options_t", "explicit_zeros") == 24


def test_sbdm_tempering_report_t():
    assert ffi.sizeof("sbdm_tempering_report_t") == 40
    assert ffi.offsetof("sbdm_tempering_report_t", "size") == 0
    assert ffi.offsetof("sbdm_tempering_report_t", "log_evidence") == 8
    assert ffi.offsetof("sbdm_tempering_report_t", "effective_size") == 16
    assert ffi.offsetof("sbdm_tempering_report_t", "temperatures") == 24
    assert ffi.offsetof("sbdm_tempering_report_t", "evaluations") == 32


def test_sbdm_posterior_options_t():
    assert ffi.sizeof("sbdm_posterior_options_t") == 32
    assert ffi.offsetof("sbdm_posterior_options_t", "size") == 0
    assert ffi.offsetof("sbdm_posterior_options_t", "model") == 8
    assert ffi.offsetof("sbdm_posterior_options_t", "prior") == 16
    assert ffi.offsetof("sbdm_posterior_options_t", "route") == 24
    assert ffi.offsetof("sbdm_posterior_options_t", "reserved") == 28


def test_sbdm_posterior_report_t():
    assert ffi.sizeof("sbdm_posterior_report_t") == 64
    assert ffi.offsetof("sbdm_posterior_report_t", "size") == 0
    assert ffi.offsetof("sbdm_posterior_report_t", "route") == 8
    assert ffi.offsetof("sbdm_posterior_report_t", "reason") == 12
    assert ffi.offsetof("sbdm_posterior_report_t", "gain") == 16
    assert ffi.offsetof("sbdm_posterior_report_t", "gain_error") == 24
    assert ffi.offsetof("sbdm_posterior_report_t", "simulations") == 32
    assert ffi.offsetof("sbdm_posterior_report_t", "failed") == 40
    assert ffi.offsetof("sbdm_posterior_report_t", "prior_components") == 48
    assert ffi.offsetof("sbdm_posterior_report_t", "likelihood_components") == 56


def test_sbdm_inference_options_t():
    assert ffi.sizeof("sbdm_inference_options_t") == 64
    assert ffi.offsetof("sbdm_inference_options_t", "size") == 0
    assert ffi.offsetof("sbdm_inference_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_inference_options_t", "first_sample") == 16
    assert ffi.offsetof("sbdm_inference_options_t", "trials") == 24
    assert ffi.offsetof("sbdm_inference_options_t", "particles") == 32
    assert ffi.offsetof("sbdm_inference_options_t", "proposal") == 40
    assert ffi.offsetof("sbdm_inference_options_t", "accept_outliers") == 44
    assert ffi.offsetof("sbdm_inference_options_t", "log_evidence") == 48
    assert ffi.offsetof("sbdm_inference_options_t", "explicit_zeros") == 56


def test_sbdm_flow_options_t():
    assert ffi.sizeof("sbdm_flow_options_t") == 40
    assert ffi.offsetof("sbdm_flow_options_t", "size") == 0
    assert ffi.offsetof("sbdm_flow_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_flow_options_t", "first_sample") == 16
    assert ffi.offsetof("sbdm_flow_options_t", "tolerance") == 24
    assert ffi.offsetof("sbdm_flow_options_t", "probes") == 32


def test_sbdm_mixture_options_t():
    assert ffi.sizeof("sbdm_mixture_options_t") == 48
    assert ffi.offsetof("sbdm_mixture_options_t", "size") == 0
    assert ffi.offsetof("sbdm_mixture_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_mixture_options_t", "components") == 16
    assert ffi.offsetof("sbdm_mixture_options_t", "max_iterations") == 24
    assert ffi.offsetof("sbdm_mixture_options_t", "tolerance") == 32
    assert ffi.offsetof("sbdm_mixture_options_t", "explicit_zeros") == 40


def test_sbdm_noise_options_t():
    assert ffi.sizeof("sbdm_noise_options_t") == 40
    assert ffi.offsetof("sbdm_noise_options_t", "size") == 0
    assert ffi.offsetof("sbdm_noise_options_t", "seed") == 8
    assert ffi.offsetof("sbdm_noise_options_t", "first_sample") == 16
    assert ffi.offsetof("sbdm_noise_options_t", "stream") == 24
    assert ffi.offsetof("sbdm_noise_options_t", "step") == 28
    assert ffi.offsetof("sbdm_noise_options_t", "explicit_zeros") == 32


def test_every_function_is_exported():
    assert lib.sbdm_status_string
    assert lib.sbdm_version
    assert lib.sbdm_blas_name
    assert lib.sbdm_context_options_init
    assert lib.sbdm_context_create
    assert lib.sbdm_context_destroy
    assert lib.sbdm_context_message
    assert lib.sbdm_context_place
    assert lib.sbdm_context_fail
    assert lib.sbdm_context_threads
    assert lib.sbdm_context_isa
    assert lib.sbdm_isa_name
    assert lib.sbdm_context_set_ranks
    assert lib.sbdm_stage_name
    assert lib.sbdm_context_set_progress
    assert lib.sbdm_context_set_progress_interval
    assert lib.sbdm_shape_init
    assert lib.sbdm_batch_init
    assert lib.sbdm_approximator_init
    assert lib.sbdm_network_options_init
    assert lib.sbdm_network_approximator
    assert lib.sbdm_input_f32
    assert lib.sbdm_input_f64
    assert lib.sbdm_output_f32
    assert lib.sbdm_output_f64
    assert lib.sbdm_input_column_major
    assert lib.sbdm_output_column_major
    assert lib.sbdm_process_options_init
    assert lib.sbdm_ou_simulate
    assert lib.sbdm_brownian_bridge_simulate
    assert lib.sbdm_interpolant
    assert lib.sbdm_time_grid
    assert lib.sbdm_score_steps
    assert lib.sbdm_drift_steps
    assert lib.sbdm_field_init
    assert lib.sbdm_sampler_options_init
    assert lib.sbdm_sampler_run
    assert lib.sbdm_column_kind_name
    assert lib.sbdm_column_init
    assert lib.sbdm_rows_init
    assert lib.sbdm_training_options_init
    assert lib.sbdm_stop_string
    assert lib.sbdm_model_options_init
    assert lib.sbdm_model_create
    assert lib.sbdm_model_create_pretrained
    assert lib.sbdm_model_get_options
    assert lib.sbdm_model_destroy
    assert lib.sbdm_model_fit
    assert lib.sbdm_model_fit_imputer
    assert lib.sbdm_model_resume
    assert lib.sbdm_sample_options_init
    assert lib.sbdm_model_sample
    assert lib.sbdm_model_impute
    assert lib.sbdm_model_columns
    assert lib.sbdm_model_condition_columns
    assert lib.sbdm_model_default_steps
    assert lib.sbdm_model_quality
    assert lib.sbdm_model_column_report
    assert lib.sbdm_model_rule_count
    assert lib.sbdm_model_rule
    assert lib.sbdm_model_rule_text
    assert lib.sbdm_model_set_headings
    assert lib.sbdm_model_heading
    assert lib.sbdm_model_training_report
    assert lib.sbdm_model_loss_curve
    assert lib.sbdm_budget_options_init
    assert lib.sbdm_model_error_budget
    assert lib.sbdm_model_energy_grid
    assert lib.sbdm_model_plan_grid
    assert lib.sbdm_model_calibration
    assert lib.sinkhorn_options_init
    assert lib.sinkhorn_create
    assert lib.sinkhorn_destroy
    assert lib.sinkhorn_solve_points
    assert lib.sinkhorn_solve_cost
    assert lib.sinkhorn_solve_grid
    assert lib.sinkhorn_align_options_init
    assert lib.sinkhorn_align_points
    assert lib.sinkhorn_align_costs
    assert lib.sinkhorn_result
    assert lib.sinkhorn_solve_many
    assert lib.sinkhorn_potential
    assert lib.sinkhorn_plan
    assert lib.sinkhorn_entries
    assert lib.sinkhorn_best_partners
    assert lib.sinkhorn_apply
    assert lib.sinkhorn_draw_pairs
    assert lib.sinkhorn_draw_partners
    assert lib.sinkhorn_extend
    assert lib.sinkhorn_gradient
    assert lib.sinkhorn_divergence
    assert lib.sinkhorn_divergence_gradient
    assert lib.sinkhorn_barycentre_options_init
    assert lib.sinkhorn_barycentre
    assert lib.dfm_plan_options_init
    assert lib.dfm_plan_create
    assert lib.dfm_plan_destroy
    assert lib.dfm_plan_get_options
    assert lib.dfm_plan_fit
    assert lib.dfm_plan_fit_course
    assert lib.dfm_plan_fit_drawn
    assert lib.dfm_plan_report
    assert lib.dfm_plan_times
    assert lib.dfm_plan_quality
    assert lib.dfm_plan_training_report
    assert lib.dfm_plan_loss_curve
    assert lib.dfm_plan_refine
    assert lib.dfm_transport_options_init
    assert lib.dfm_plan_transport
    assert lib.dfm_plan_fates
    assert lib.dfm_plan_drift
    assert lib.dfm_plan_field
    assert lib.sbdm_potential_init
    assert lib.sbdm_langevin_options_init
    assert lib.sbdm_langevin_run
    assert lib.sbdm_tempering_options_init
    assert lib.sbdm_tempering_run
    assert lib.sbdm_posterior_options_init
    assert lib.sbdm_posterior_create
    assert lib.sbdm_posterior_destroy
    assert lib.sbdm_posterior_fit
    assert lib.sbdm_posterior_report
    assert lib.sbdm_posterior_model
    assert lib.sbdm_inference_options_init
    assert lib.sbdm_posterior_sample
    assert lib.sbdm_posterior_log_density
    assert lib.sbdm_posterior_calibration
    assert lib.sbdm_model_save
    assert lib.dfm_plan_save
    assert lib.sbdm_model_load
    assert lib.dfm_plan_load
    assert lib.sbdm_model_serialize
    assert lib.dfm_plan_serialize
    assert lib.sbdm_model_deserialize
    assert lib.dfm_plan_deserialize
    assert lib.sbdm_posterior_save
    assert lib.sbdm_posterior_load
    assert lib.sbdm_posterior_serialize
    assert lib.sbdm_posterior_deserialize
    assert lib.sbdm_file_kind
    assert lib.sbdm_serialized_kind
    assert lib.sbdm_flow_options_init
    assert lib.sbdm_model_log_density
    assert lib.sbdm_model_score
    assert lib.sbdm_model_dimension
    assert lib.sbdm_model_encode
    assert lib.sbdm_model_decode
    assert lib.sbdm_energy_distance
    assert lib.sbdm_sliced_wasserstein
    assert lib.sbdm_compare
    assert lib.sbdm_mixture_create
    assert lib.sbdm_mixture_options_init
    assert lib.sbdm_mixture_fit
    assert lib.sbdm_mixture_components
    assert lib.sbdm_mixture_columns
    assert lib.sbdm_mixture_parameters
    assert lib.sbdm_mixture_destroy
    assert lib.sbdm_mixture_approximator
    assert lib.sbdm_mixture_log_density
    assert lib.sbdm_noise_options_init
    assert lib.sbdm_noise_normal
    assert lib.sbdm_noise_uniform
