<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libsbdm.so.0'>
  <elf-function-symbols>
    <elf-symbol name='dfm_plan_create' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_deserialize' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_destroy' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_drift' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_fates' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_field' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_fit' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_fit_course' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_fit_drawn' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_get_options' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_load' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_loss_curve' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_quality' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_refine' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_report' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_save' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_serialize' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_times' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_training_report' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_plan_transport' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='dfm_transport_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_approximator_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_batch_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_blas_name' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_brownian_bridge_simulate' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_budget_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_column_init' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_column_kind_name' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_compare' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_create' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_destroy' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_fail' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_isa' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_message' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_place' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_set_progress' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_set_progress_interval' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_set_ranks' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_context_threads' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_drift_steps' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_energy_distance' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_field_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_file_kind' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_flow_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_inference_options_init' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_input_column_major' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_input_f32' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_input_f64' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_interpolant' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_isa_name' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_langevin_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_langevin_run' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_approximator' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_columns' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_components' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_create' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_destroy' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_fit' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_log_density' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_mixture_parameters' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_calibration' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_column_report' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_columns' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_condition_columns' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_create' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_create_pretrained' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_decode' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_default_steps' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_deserialize' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_destroy' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_dimension' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_encode' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_energy_grid' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_error_budget' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_fit' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_fit_imputer' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_get_options' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_heading' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_impute' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_load' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_log_density' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_loss_curve' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_plan_grid' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_quality' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_resume' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_rule' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_rule_count' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_rule_text' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_sample' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_save' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_score' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_serialize' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_set_headings' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_model_training_report' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_network_approximator' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_network_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_noise_normal' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_noise_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_noise_uniform' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_ou_simulate' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_output_column_major' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_output_f32' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_output_f64' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_calibration' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_create' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_deserialize' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_destroy' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_fit' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_load' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_log_density' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_model' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_options_init' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_report' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_sample' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_save' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_posterior_serialize' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_potential_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_process_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_rows_init' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_sample_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_sampler_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_sampler_run' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_score_steps' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_serialized_kind' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_shape_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_sliced_wasserstein' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_stage_name' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_status_string' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_stop_string' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_tempering_options_init' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_tempering_run' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_time_grid' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_training_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sbdm_version' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_align_costs' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_align_options_init' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_align_points' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_apply' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_barycentre' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_barycentre_options_init' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_best_partners' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_create' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_destroy' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_divergence' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_divergence_gradient' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_draw_pairs' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_draw_partners' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_entries' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_extend' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_gradient' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_options_init' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_plan' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_potential' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_result' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_solve_cost' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_solve_grid' version='SBDM_0.2' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_solve_many' version='SBDM_0.3' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='sinkhorn_solve_points' version='SBDM_0.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='instance.c' language='LANG_C11'>
    <class-decl name='sbdm_shape' size-in-bits='704' is-struct='yes' visibility='default' id='0a724f91'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='inputs' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='conditions' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='outputs' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='batch_rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='training_rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='indicators' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='weights' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='rank' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_shape_t' type-id='0a724f91' id='0c77364b'/>
    <pointer-type-def type-id='0c77364b' size-in-bits='64' id='462f5848'/>
    <function-decl name='sbdm_shape_init' mangled-name='sbdm_shape_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_shape_init@@SBDM_0.1'>
      <parameter type-id='462f5848' name='shape'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='network.c' language='LANG_C11'>
    <enum-decl name='sbdm_activation' id='b7a16e03'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_ACTIVATION_EVEN' value='0'/>
      <enumerator name='SBDM_ACTIVATION_SILU' value='1'/>
    </enum-decl>
    <enum-decl name='sbdm_optimizer' id='1bc52faa'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_OPTIMIZER_DEFAULT' value='0'/>
      <enumerator name='SBDM_OPTIMIZER_SOAP' value='1'/>
      <enumerator name='SBDM_OPTIMIZER_ADAMW' value='2'/>
    </enum-decl>
    <class-decl name='sbdm_network_options' size-in-bits='448' is-struct='yes' visibility='default' id='da49a5a3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='width' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='blocks' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='learning_rate' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='weight_decay' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='averaging' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='optimizer' type-id='cc17a645' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='activation' type-id='b25686a4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_activation_t' type-id='b7a16e03' id='b25686a4'/>
    <typedef-decl name='sbdm_network_options_t' type-id='da49a5a3' id='6a2bd905'/>
    <typedef-decl name='sbdm_optimizer_t' type-id='1bc52faa' id='cc17a645'/>
    <pointer-type-def type-id='6a2bd905' size-in-bits='64' id='c62e6146'/>
    <function-decl name='sbdm_network_options_init' mangled-name='sbdm_network_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_network_options_init@@SBDM_0.1'>
      <parameter type-id='c62e6146' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='network_class.c' language='LANG_C11'>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <class-decl name='sbdm_approximator' size-in-bits='832' is-struct='yes' visibility='default' id='8b59bd8e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='concurrent' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='evaluate' type-id='bf22ffdd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='create' type-id='28d70a2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='destroy' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='scratch_size' type-id='14bef933' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='train_step' type-id='2d38b0a9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='input_gradient' type-id='bf22ffdd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='state_size' type-id='12ed4abe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='save' type-id='d164f790' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='load' type-id='d164f790' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='abilities' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_batch' size-in-bits='1344' is-struct='yes' visibility='default' id='086ee744'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='input_columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='condition_columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='output_columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='times' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='inputs' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='conditions' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='outputs' type-id='361f7a7d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='scratch' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='targets' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='weights' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='weight_columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='budget_spent' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='cotangents' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='input_gradients' type-id='361f7a7d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='row_loss' type-id='1f786f88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='loss_user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='context' type-id='9cd6a6ba' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='rough' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='same_inputs' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_approximator_t' type-id='8b59bd8e' id='5b63d0a6'/>
    <typedef-decl name='sbdm_batch_t' type-id='086ee744' id='ed33f3f2'/>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' size-in-bits='64' id='bc47ccdc'/>
    <qualified-type-def type-id='ed33f3f2' const='yes' id='35b0c9e2'/>
    <pointer-type-def type-id='35b0c9e2' size-in-bits='64' id='4d4da5d8'/>
    <qualified-type-def type-id='6a2bd905' const='yes' id='a4016cf5'/>
    <pointer-type-def type-id='a4016cf5' size-in-bits='64' id='0d3e630d'/>
    <qualified-type-def type-id='0c77364b' const='yes' id='30ae049b'/>
    <pointer-type-def type-id='30ae049b' size-in-bits='64' id='52f162a3'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='2048774e' size-in-bits='64' id='1f786f88'/>
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
    <pointer-type-def type-id='5b63d0a6' size-in-bits='64' id='2ed200b5'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='fd98f035' size-in-bits='64' id='2d38b0a9'/>
    <pointer-type-def type-id='43de30a3' size-in-bits='64' id='28d70a2f'/>
    <pointer-type-def type-id='daefd339' size-in-bits='64' id='bf22ffdd'/>
    <pointer-type-def type-id='53e03eb4' size-in-bits='64' id='12ed4abe'/>
    <pointer-type-def type-id='1ba5273f' size-in-bits='64' id='14bef933'/>
    <pointer-type-def type-id='13631f76' size-in-bits='64' id='d164f790'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <function-decl name='sbdm_network_approximator' mangled-name='sbdm_network_approximator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_network_approximator@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='0d3e630d' name='options'/>
      <parameter type-id='2ed200b5' name='approximator'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-type size-in-bits='64' id='fd98f035'>
      <parameter type-id='9cd6a6ba'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='4d4da5d8'/>
      <parameter type-id='7408d286'/>
      <return type-id='d091987a'/>
    </function-type>
    <function-type size-in-bits='64' id='43de30a3'>
      <parameter type-id='9cd6a6ba'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='52f162a3'/>
      <parameter type-id='63e171df'/>
      <return type-id='d091987a'/>
    </function-type>
    <function-type size-in-bits='64' id='daefd339'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='4d4da5d8'/>
      <return type-id='d091987a'/>
    </function-type>
    <function-type size-in-bits='64' id='1ba5273f'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='78c01427'/>
      <return type-id='d091987a'/>
    </function-type>
    <function-type size-in-bits='64' id='53e03eb4'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='78c01427'/>
      <return type-id='d091987a'/>
    </function-type>
    <function-type size-in-bits='64' id='13631f76'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d091987a'/>
    </function-type>
    <function-type size-in-bits='64' id='2048774e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='361f7a7d'/>
      <return type-id='a6c45d85'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='file.c' language='LANG_C11'>
    <typedef-decl name='dfm_plan_t' type-id='84ffa8fc' id='c036606e'/>
    <qualified-type-def type-id='c036606e' const='yes' id='5c5d203e'/>
    <pointer-type-def type-id='5c5d203e' size-in-bits='64' id='7a997f7c'/>
    <qualified-type-def type-id='5b63d0a6' const='yes' id='56f28b56'/>
    <pointer-type-def type-id='56f28b56' size-in-bits='64' id='5bd19434'/>
    <pointer-type-def type-id='c036606e' size-in-bits='64' id='beb8f7cf'/>
    <pointer-type-def type-id='beb8f7cf' size-in-bits='64' id='222e3d7f'/>
    <function-decl name='dfm_plan_save' mangled-name='dfm_plan_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_save@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_serialize' mangled-name='dfm_plan_serialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_serialize@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_load' mangled-name='dfm_plan_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_load@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='5bd19434' name='approximator'/>
      <parameter type-id='222e3d7f' name='plan'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_deserialize' mangled-name='dfm_plan_deserialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_deserialize@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='5bd19434' name='approximator'/>
      <parameter type-id='222e3d7f' name='plan'/>
      <return type-id='d091987a'/>
    </function-decl>
    <class-decl name='dfm_plan' is-struct='yes' visibility='default' is-declaration-only='yes' id='84ffa8fc'/>
  </abi-instr>
  <abi-instr address-size='64' path='fit.c' language='LANG_C11'>
    <class-decl name='dfm_course' size-in-bits='512' is-struct='yes' visibility='default' id='0f399d56'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='points' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='times' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='labels' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='conditions' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='totals' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='growth_rates' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='parents' type-id='245d433c' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='dfm_course_t' type-id='0f399d56' id='6b206a90'/>
    <typedef-decl name='dfm_draw_fn' type-id='3710661f' id='f667ace5'/>
    <qualified-type-def type-id='6b206a90' const='yes' id='61f19120'/>
    <pointer-type-def type-id='61f19120' size-in-bits='64' id='394752be'/>
    <pointer-type-def type-id='b8503e0b' size-in-bits='64' id='3710661f'/>
    <function-decl name='dfm_plan_fit' mangled-name='dfm_plan_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_fit@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='beb8f7cf' name='plan'/>
      <parameter type-id='245d433c' name='source'/>
      <parameter type-id='245d433c' name='target'/>
      <parameter type-id='245d433c' name='source_weights'/>
      <parameter type-id='245d433c' name='target_weights'/>
      <parameter type-id='b5d51937' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_fit_drawn' mangled-name='dfm_plan_fit_drawn' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_fit_drawn@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='beb8f7cf' name='plan'/>
      <parameter type-id='9da381c4' name='columns'/>
      <parameter type-id='f667ace5' name='draw'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <parameter type-id='b5d51937' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_fit_course' mangled-name='dfm_plan_fit_course' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_fit_course@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='beb8f7cf' name='plan'/>
      <parameter type-id='394752be' name='course'/>
      <parameter type-id='b5d51937' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-type size-in-bits='64' id='b8503e0b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='5db10381'/>
      <parameter type-id='5db10381'/>
      <return type-id='d091987a'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='refine.c' language='LANG_C11'>
    <enum-decl name='dfm_round' id='2fe597a2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='DFM_ROUND_ALTERNATING' value='0'/>
      <enumerator name='DFM_ROUND_FORWARD_ONLY' value='1'/>
    </enum-decl>
    <class-decl name='dfm_round_report' size-in-bits='320' is-struct='yes' visibility='default' id='6b7b3e18'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='coupling_change' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='marginal_change' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='target_distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='source_distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='dfm_round_report_t' type-id='6b7b3e18' id='95ff612e'/>
    <typedef-decl name='dfm_round_t' type-id='2fe597a2' id='94ec1b7d'/>
    <pointer-type-def type-id='95ff612e' size-in-bits='64' id='7bd85073'/>
    <function-decl name='dfm_plan_refine' mangled-name='dfm_plan_refine' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_refine@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='beb8f7cf' name='plan'/>
      <parameter type-id='94ec1b7d' name='round'/>
      <parameter type-id='b5d51937' name='options'/>
      <parameter type-id='7bd85073' name='report'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='fates.c' language='LANG_C11'>
    <enum-decl name='sbdm_keep' id='a6e8e82a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_KEEP_END' value='0'/>
      <enumerator name='SBDM_KEEP_PATH' value='1'/>
    </enum-decl>
    <class-decl name='dfm_fates' size-in-bits='512' is-struct='yes' visibility='default' id='86996bca'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ends' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='states' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='types' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='draws' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='probabilities' type-id='5db10381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='transitions' type-id='5db10381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ancestors' type-id='5db10381' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dfm_transport_options' size-in-bits='896' is-struct='yes' visibility='default' id='5640ac05'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_sample' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='draws' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='times' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='time_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='keep' type-id='b0debc8d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='deterministic' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='energy' type-id='5db10381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='labels' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='conditions' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='weights' type-id='5db10381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='growth_rates' type-id='5db10381' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='dfm_fates_t' type-id='86996bca' id='e1dd539a'/>
    <typedef-decl name='dfm_transport_options_t' type-id='5640ac05' id='bc914849'/>
    <typedef-decl name='sbdm_keep_t' type-id='a6e8e82a' id='b0debc8d'/>
    <qualified-type-def type-id='e1dd539a' const='yes' id='c46112ea'/>
    <pointer-type-def type-id='c46112ea' size-in-bits='64' id='e4d08440'/>
    <qualified-type-def type-id='bc914849' const='yes' id='1cc1ba99'/>
    <pointer-type-def type-id='1cc1ba99' size-in-bits='64' id='f7f8e7c9'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <function-decl name='dfm_plan_fates' mangled-name='dfm_plan_fates' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_fates@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='f7f8e7c9' name='options'/>
      <parameter type-id='e4d08440' name='fates'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='transport.c' language='LANG_C11'>
    <enum-decl name='dfm_direction' id='15e23ab7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='DFM_FORWARD' value='0'/>
      <enumerator name='DFM_BACKWARD' value='1'/>
    </enum-decl>
    <typedef-decl name='dfm_direction_t' type-id='15e23ab7' id='39502320'/>
    <pointer-type-def type-id='bc914849' size-in-bits='64' id='105deb94'/>
    <function-decl name='dfm_transport_options_init' mangled-name='dfm_transport_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_transport_options_init@@SBDM_0.1'>
      <parameter type-id='105deb94' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dfm_plan_transport' mangled-name='dfm_plan_transport' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_transport@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='f7f8e7c9' name='options'/>
      <parameter type-id='5db10381' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_field' mangled-name='dfm_plan_field' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_field@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='39502320' name='direction'/>
      <parameter type-id='a0eb0f08' name='time'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='245d433c' name='labels'/>
      <parameter type-id='245d433c' name='conditions'/>
      <parameter type-id='5db10381' name='drift'/>
      <parameter type-id='5db10381' name='growth_rates'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_drift' mangled-name='dfm_plan_drift' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_drift@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='39502320' name='direction'/>
      <parameter type-id='a0eb0f08' name='time'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='5db10381' name='drift'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='plan.c' language='LANG_C11'>
    <enum-decl name='dfm_coupling' id='f2827849'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='DFM_COUPLING_ENTROPIC' value='0'/>
      <enumerator name='DFM_COUPLING_INDEPENDENT' value='1'/>
      <enumerator name='DFM_COUPLING_PAIRED' value='2'/>
    </enum-decl>
    <enum-decl name='dfm_method' id='da84ed3f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='DFM_METHOD_MATCHING' value='0'/>
      <enumerator name='DFM_METHOD_GAUSSIAN' value='1'/>
      <enumerator name='DFM_METHOD_POTENTIALS' value='2'/>
    </enum-decl>
    <enum-decl name='dfm_sigma_origin' id='a9a66cf4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='DFM_SIGMA_ASSUMED' value='0'/>
      <enumerator name='DFM_SIGMA_GIVEN' value='1'/>
      <enumerator name='DFM_SIGMA_ESTIMATED' value='2'/>
    </enum-decl>
    <enum-decl name='sbdm_stop' id='bb3b9d93'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_STOP_NOTHING_TO_LEARN' value='0'/>
      <enumerator name='SBDM_STOP_STEPS' value='1'/>
      <enumerator name='SBDM_STOP_SECONDS' value='2'/>
      <enumerator name='SBDM_STOP_NO_IMPROVEMENT' value='3'/>
      <enumerator name='SBDM_STOP_CANCELLED' value='4'/>
    </enum-decl>
    <enum-decl name='sinkhorn_method' id='1d92771e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SINKHORN_METHOD_ACCELERATED' value='0'/>
      <enumerator name='SINKHORN_METHOD_PLAIN_EXACT_SOURCE' value='1'/>
      <enumerator name='SINKHORN_METHOD_PLAIN_EXACT_TARGET' value='2'/>
    </enum-decl>
    <enum-decl name='sinkhorn_metric' id='f8d1a43b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SINKHORN_METRIC_SQUARED' value='0'/>
      <enumerator name='SINKHORN_METRIC_EUCLIDEAN' value='1'/>
      <enumerator name='SINKHORN_METRIC_MANHATTAN' value='2'/>
      <enumerator name='SINKHORN_METRIC_COSINE' value='3'/>
    </enum-decl>
    <enum-decl name='sinkhorn_side' id='d3fb888c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SINKHORN_SOURCE' value='0'/>
      <enumerator name='SINKHORN_TARGET' value='1'/>
    </enum-decl>
    <class-decl name='dfm_plan_options' size-in-bits='576' is-struct='yes' visibility='default' id='506df0e1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sigma' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='network' type-id='0d3e630d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='approximator' type-id='5bd19434' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='sinkhorn' type-id='bc5e1642' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='method' type-id='8af3e790' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='coupling' type-id='26b50ec6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='both_directions' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='save_points' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='growth' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='keep_pairs' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='growth_penalty' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='dfm_report' size-in-bits='1024' is-struct='yes' visibility='default' id='690c7d3d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rounds' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='has_backward' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='sigma_origin' type-id='c1fd707b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='sigma' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='coupling_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='partners' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='target_distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='gaussian_distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='times' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='worst_segment' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='labels' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='condition_columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='wild_rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='growth_penalty' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='effective_share' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_training_report' size-in-bits='640' is-struct='yes' visibility='default' id='12cff571'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stop' type-id='58bf1c1c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='best_step' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='checkpoints' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='training_rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='validation_rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='first_loss' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='best_loss' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sinkhorn_cost' size-in-bits='320' is-struct='yes' visibility='default' id='34299f25'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tile' type-id='58424114' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='gradient' type-id='c2db56dd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='concurrent' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sinkhorn_options' size-in-bits='832' is-struct='yes' visibility='default' id='c776aece'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_iterations' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='source_penalty' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='target_penalty' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='memory_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='method' type-id='44c74381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='relative_epsilon' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='warm_start' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='metric' type-id='42e93b24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='initial_target_potential' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='cost' type-id='fcd40f59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='gap' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='mass' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='dfm_coupling_t' type-id='f2827849' id='26b50ec6'/>
    <typedef-decl name='dfm_method_t' type-id='da84ed3f' id='8af3e790'/>
    <typedef-decl name='dfm_plan_options_t' type-id='506df0e1' id='3e06a79b'/>
    <typedef-decl name='dfm_report_t' type-id='690c7d3d' id='3f3a9aa7'/>
    <typedef-decl name='dfm_sigma_origin_t' type-id='a9a66cf4' id='c1fd707b'/>
    <typedef-decl name='sbdm_stop_t' type-id='bb3b9d93' id='58bf1c1c'/>
    <typedef-decl name='sbdm_training_report_t' type-id='12cff571' id='b7ea7113'/>
    <typedef-decl name='sinkhorn_cost_t' type-id='34299f25' id='524ab7f9'/>
    <typedef-decl name='sinkhorn_method_t' type-id='1d92771e' id='44c74381'/>
    <typedef-decl name='sinkhorn_metric_t' type-id='f8d1a43b' id='42e93b24'/>
    <typedef-decl name='sinkhorn_options_t' type-id='c776aece' id='57446b8c'/>
    <typedef-decl name='sinkhorn_side_t' type-id='d3fb888c' id='ceedaceb'/>
    <typedef-decl name='sinkhorn_tile_fn' type-id='2a80f8ba' id='58424114'/>
    <typedef-decl name='sinkhorn_tile_gradient_fn' type-id='f4a2a1cc' id='c2db56dd'/>
    <qualified-type-def type-id='3e06a79b' const='yes' id='7d94be6b'/>
    <pointer-type-def type-id='7d94be6b' size-in-bits='64' id='f2278053'/>
    <qualified-type-def type-id='524ab7f9' const='yes' id='2fb4eec9'/>
    <pointer-type-def type-id='2fb4eec9' size-in-bits='64' id='fcd40f59'/>
    <qualified-type-def type-id='57446b8c' const='yes' id='451901dc'/>
    <pointer-type-def type-id='451901dc' size-in-bits='64' id='bc5e1642'/>
    <pointer-type-def type-id='3e06a79b' size-in-bits='64' id='6147ba78'/>
    <pointer-type-def type-id='3f3a9aa7' size-in-bits='64' id='719e95cc'/>
    <pointer-type-def type-id='b7ea7113' size-in-bits='64' id='3e65ea38'/>
    <pointer-type-def type-id='15af58d0' size-in-bits='64' id='2a80f8ba'/>
    <pointer-type-def type-id='b041e89a' size-in-bits='64' id='f4a2a1cc'/>
    <function-decl name='dfm_plan_options_init' mangled-name='dfm_plan_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_options_init@@SBDM_0.1'>
      <parameter type-id='6147ba78' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dfm_plan_create' mangled-name='dfm_plan_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_create@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='f2278053' name='options'/>
      <parameter type-id='222e3d7f' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_get_options' mangled-name='dfm_plan_get_options' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_get_options@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='6147ba78' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_destroy' mangled-name='dfm_plan_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_destroy@@SBDM_0.1'>
      <parameter type-id='beb8f7cf' name='plan'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='dfm_plan_report' mangled-name='dfm_plan_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_report@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='719e95cc' name='report'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_times' mangled-name='dfm_plan_times' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_times@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='5db10381' name='times'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_quality' mangled-name='dfm_plan_quality' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_quality@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='9da381c4' name='segment'/>
      <parameter type-id='07b6f68c' name='quality'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_training_report' mangled-name='dfm_plan_training_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_training_report@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='39502320' name='direction'/>
      <parameter type-id='3e65ea38' name='report'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='dfm_plan_loss_curve' mangled-name='dfm_plan_loss_curve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='dfm_plan_loss_curve@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='7a997f7c' name='plan'/>
      <parameter type-id='39502320' name='direction'/>
      <parameter type-id='5db10381' name='curve'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-type size-in-bits='64' id='15af58d0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='245d433c'/>
      <parameter type-id='245d433c'/>
      <parameter type-id='5db10381'/>
      <return type-id='d091987a'/>
    </function-type>
    <function-type size-in-bits='64' id='b041e89a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='ceedaceb'/>
      <parameter type-id='245d433c'/>
      <parameter type-id='245d433c'/>
      <parameter type-id='245d433c'/>
      <parameter type-id='5db10381'/>
      <return type-id='d091987a'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='context.c' language='LANG_C11'>
    <enum-decl name='sbdm_isa' id='15406b7a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_ISA_BEST' value='0'/>
      <enumerator name='SBDM_ISA_PORTABLE' value='1'/>
      <enumerator name='SBDM_ISA_AVX2' value='2'/>
      <enumerator name='SBDM_ISA_AVX512' value='3'/>
      <enumerator name='SBDM_ISA_NEON' value='4'/>
      <enumerator name='SBDM_ISA_AVX512_BF16' value='5'/>
    </enum-decl>
    <enum-decl name='sbdm_stage' id='1386fdd7'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_STAGE_TRAINING' value='1'/>
      <enumerator name='SBDM_STAGE_SAMPLING' value='2'/>
      <enumerator name='SBDM_STAGE_SINKHORN' value='3'/>
      <enumerator name='SBDM_STAGE_PLAN' value='4'/>
      <enumerator name='SBDM_STAGE_DISTANCE' value='5'/>
      <enumerator name='SBDM_STAGE_TABLE' value='6'/>
    </enum-decl>
    <class-decl name='sbdm_place' size-in-bits='320' is-struct='yes' visibility='default' id='09987c37'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='argument' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='row' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='column' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='system_error' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_progress' size-in-bits='320' is-struct='yes' visibility='default' id='bb7b0e97'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stage' type-id='13c2e9e0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='done' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fraction' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_isa_t' type-id='15406b7a' id='cfb85755'/>
    <typedef-decl name='sbdm_place_t' type-id='09987c37' id='baf3b9cd'/>
    <typedef-decl name='sbdm_progress_fn' type-id='0612a8af' id='ba859cf5'/>
    <typedef-decl name='sbdm_progress_t' type-id='bb7b0e97' id='d8e33243'/>
    <typedef-decl name='sbdm_reduce_fn' type-id='c51cbf96' id='9dbf6696'/>
    <typedef-decl name='sbdm_stage_t' type-id='1386fdd7' id='13c2e9e0'/>
    <qualified-type-def type-id='1a73d795' const='yes' id='6e367685'/>
    <pointer-type-def type-id='6e367685' size-in-bits='64' id='2ebcd57d'/>
    <qualified-type-def type-id='d8e33243' const='yes' id='96326d53'/>
    <pointer-type-def type-id='96326d53' size-in-bits='64' id='ea62557b'/>
    <pointer-type-def type-id='baf3b9cd' size-in-bits='64' id='3f4be7a2'/>
    <pointer-type-def type-id='43e04e93' size-in-bits='64' id='0612a8af'/>
    <pointer-type-def type-id='d2a4c20c' size-in-bits='64' id='c51cbf96'/>
    <function-decl name='sbdm_context_message' mangled-name='sbdm_context_message' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_message@@SBDM_0.1'>
      <parameter type-id='2ebcd57d' name='context'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='sbdm_context_place' mangled-name='sbdm_context_place' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_place@@SBDM_0.3'>
      <parameter type-id='2ebcd57d' name='context'/>
      <parameter type-id='3f4be7a2' name='place'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_context_threads' mangled-name='sbdm_context_threads' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_threads@@SBDM_0.1'>
      <parameter type-id='2ebcd57d' name='context'/>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='sbdm_context_isa' mangled-name='sbdm_context_isa' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_isa@@SBDM_0.1'>
      <parameter type-id='2ebcd57d' name='context'/>
      <return type-id='cfb85755'/>
    </function-decl>
    <function-decl name='sbdm_context_set_ranks' mangled-name='sbdm_context_set_ranks' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_set_ranks@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='3ff5601b' name='rank'/>
      <parameter type-id='3ff5601b' name='ranks'/>
      <parameter type-id='9dbf6696' name='reduce'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_context_set_progress' mangled-name='sbdm_context_set_progress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_set_progress@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='ba859cf5' name='callback'/>
      <parameter type-id='eaa32e2f' name='user'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_context_set_progress_interval' mangled-name='sbdm_context_set_progress_interval' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_set_progress_interval@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='a0eb0f08' name='seconds'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_context_fail' mangled-name='sbdm_context_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_fail@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='d091987a' name='status'/>
      <parameter type-id='80f4b756' name='message'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-type size-in-bits='64' id='d2a4c20c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='9da381c4'/>
      <return type-id='d091987a'/>
    </function-type>
    <function-type size-in-bits='64' id='43e04e93'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='ea62557b'/>
      <return type-id='3ff5601b'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='cpu.c' language='LANG_C11'>
    <function-decl name='sbdm_isa_name' mangled-name='sbdm_isa_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_isa_name@@SBDM_0.1'>
      <parameter type-id='cfb85755' name='isa'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='create.c' language='LANG_C11'>
    <class-decl name='sbdm_context_options' size-in-bits='320' is-struct='yes' visibility='default' id='b182b7fe'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='threads' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='isa' type-id='cfb85755' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='allocate' type-id='71b26e6e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='release' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='allocator_data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_context_options_t' type-id='b182b7fe' id='d064d344'/>
    <qualified-type-def type-id='d064d344' const='yes' id='1f0ad5f4'/>
    <pointer-type-def type-id='1f0ad5f4' size-in-bits='64' id='bc0eac7a'/>
    <pointer-type-def type-id='d064d344' size-in-bits='64' id='97dd4165'/>
    <pointer-type-def type-id='9cd6a6ba' size-in-bits='64' id='75e834b0'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <pointer-type-def type-id='372c10fc' size-in-bits='64' id='71b26e6e'/>
    <function-decl name='sbdm_context_options_init' mangled-name='sbdm_context_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_options_init@@SBDM_0.1'>
      <parameter type-id='97dd4165' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_context_create' mangled-name='sbdm_context_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_create@@SBDM_0.1'>
      <parameter type-id='bc0eac7a' name='given'/>
      <parameter type-id='75e834b0' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_context_destroy' mangled-name='sbdm_context_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_context_destroy@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='372c10fc'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='matrix.c' language='LANG_C11'>
    <function-decl name='sbdm_input_f32' mangled-name='sbdm_input_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_input_f32@@SBDM_0.1'>
      <parameter type-id='bc47ccdc' name='data'/>
      <parameter type-id='9da381c4' name='rows'/>
      <parameter type-id='9da381c4' name='columns'/>
      <return type-id='a702b4ce'/>
    </function-decl>
    <function-decl name='sbdm_input_f64' mangled-name='sbdm_input_f64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_input_f64@@SBDM_0.1'>
      <parameter type-id='a6370261' name='data'/>
      <parameter type-id='9da381c4' name='rows'/>
      <parameter type-id='9da381c4' name='columns'/>
      <return type-id='a702b4ce'/>
    </function-decl>
    <function-decl name='sbdm_output_f32' mangled-name='sbdm_output_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_output_f32@@SBDM_0.1'>
      <parameter type-id='361f7a7d' name='data'/>
      <parameter type-id='9da381c4' name='rows'/>
      <parameter type-id='9da381c4' name='columns'/>
      <return type-id='3ecfdbe1'/>
    </function-decl>
    <function-decl name='sbdm_output_f64' mangled-name='sbdm_output_f64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_output_f64@@SBDM_0.1'>
      <parameter type-id='7408d286' name='data'/>
      <parameter type-id='9da381c4' name='rows'/>
      <parameter type-id='9da381c4' name='columns'/>
      <return type-id='3ecfdbe1'/>
    </function-decl>
    <function-decl name='sbdm_input_column_major' mangled-name='sbdm_input_column_major' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_input_column_major@@SBDM_0.2'>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='9da381c4' name='rows'/>
      <parameter type-id='9da381c4' name='columns'/>
      <parameter type-id='3b52f49c' name='type'/>
      <return type-id='a702b4ce'/>
    </function-decl>
    <function-decl name='sbdm_output_column_major' mangled-name='sbdm_output_column_major' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_output_column_major@@SBDM_0.2'>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='9da381c4' name='rows'/>
      <parameter type-id='9da381c4' name='columns'/>
      <parameter type-id='3b52f49c' name='type'/>
      <return type-id='3ecfdbe1'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='status.c' language='LANG_C11'>
    <function-decl name='sbdm_status_string' mangled-name='sbdm_status_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_status_string@@SBDM_0.1'>
      <parameter type-id='d091987a' name='status'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='sbdm_stage_name' mangled-name='sbdm_stage_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_stage_name@@SBDM_0.1'>
      <parameter type-id='13c2e9e0' name='stage'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='sbdm_version' mangled-name='sbdm_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_version@@SBDM_0.1'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='sbdm_blas_name' mangled-name='sbdm_blas_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_blas_name@@SBDM_0.1'>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='dataset.c' language='LANG_C11'>
    <pointer-type-def type-id='6707da79' size-in-bits='64' id='a3c83fb8'/>
    <function-decl name='sbdm_rows_init' mangled-name='sbdm_rows_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_rows_init@@SBDM_0.2'>
      <parameter type-id='a3c83fb8' name='rows'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='compare.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='sbdm_clue' id='784d13da'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_CLUE_NONE' value='0'/>
      <enumerator name='SBDM_CLUE_VALUE' value='1'/>
      <enumerator name='SBDM_CLUE_LAST_DIGITS' value='2'/>
      <enumerator name='SBDM_CLUE_DAY' value='3'/>
      <enumerator name='SBDM_CLUE_WEEKDAY' value='4'/>
      <enumerator name='SBDM_CLUE_HOUR' value='5'/>
      <enumerator name='SBDM_CLUE_MINUTE' value='6'/>
      <enumerator name='SBDM_CLUE_DIFFERENCE' value='7'/>
      <enumerator name='SBDM_CLUE_SUM' value='8'/>
      <enumerator name='SBDM_CLUE_PRODUCT' value='9'/>
      <enumerator name='SBDM_CLUE_RATIO' value='10'/>
    </enum-decl>
    <enum-decl name='sbdm_column_kind' id='deb8689c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_COLUMN_FOUND' value='0'/>
      <enumerator name='SBDM_COLUMN_CONTINUOUS' value='1'/>
      <enumerator name='SBDM_COLUMN_INTEGER' value='2'/>
      <enumerator name='SBDM_COLUMN_CATEGORY' value='3'/>
      <enumerator name='SBDM_COLUMN_DATE' value='8'/>
      <enumerator name='SBDM_COLUMN_CONSTANT' value='4'/>
      <enumerator name='SBDM_COLUMN_FEW_VALUED' value='5'/>
      <enumerator name='SBDM_COLUMN_MIXED' value='6'/>
      <enumerator name='SBDM_COLUMN_DERIVED' value='7'/>
    </enum-decl>
    <enum-decl name='sbdm_status' id='e99e338d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_OK' value='0'/>
      <enumerator name='SBDM_INVALID_ARGUMENT' value='1'/>
      <enumerator name='SBDM_OUT_OF_MEMORY' value='2'/>
      <enumerator name='SBDM_NOT_CONVERGED' value='3'/>
      <enumerator name='SBDM_CANCELLED' value='4'/>
      <enumerator name='SBDM_NOT_FINITE' value='5'/>
      <enumerator name='SBDM_CALLBACK_FAILED' value='6'/>
      <enumerator name='SBDM_UNSUPPORTED' value='7'/>
      <enumerator name='SBDM_NOT_READY' value='8'/>
      <enumerator name='SBDM_SYSTEM_ERROR' value='9'/>
      <enumerator name='SBDM_INFEASIBLE' value='10'/>
      <enumerator name='SBDM_BAD_FILE' value='11'/>
    </enum-decl>
    <enum-decl name='sbdm_type' id='5bf5fde3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_FLOAT32' value='1'/>
      <enumerator name='SBDM_FLOAT64' value='2'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='sbdm_column' size-in-bits='320' is-struct='yes' visibility='default' id='d8e5be2e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='index' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kind' type-id='2a65ae6b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='gaps' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='lower' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='upper' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_input' size-in-bits='320' is-struct='yes' visibility='default' id='21e93d10'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stride' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='type' type-id='3b52f49c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='order' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_quality' size-in-bits='1088' is-struct='yes' visibility='default' id='844cc0bd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='worst_column' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='worst_distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='real_worst_distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='dependence_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='real_dependence_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='independent_dependence_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='near_copies' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='real_near_copies' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='learned_nothing' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='still_improving' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='membership_auc' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='groups' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='detection_auc' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='clue' type-id='4d482605' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='clue_column' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='clue_other' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='sbdm_clue_t' type-id='784d13da' id='4d482605'/>
    <typedef-decl name='sbdm_column_kind_t' type-id='deb8689c' id='2a65ae6b'/>
    <typedef-decl name='sbdm_column_t' type-id='d8e5be2e' id='f673677e'/>
    <typedef-decl name='sbdm_context_t' type-id='1de154ff' id='1a73d795'/>
    <typedef-decl name='sbdm_input_t' type-id='21e93d10' id='a702b4ce'/>
    <typedef-decl name='sbdm_quality_t' type-id='844cc0bd' id='43375dc7'/>
    <typedef-decl name='sbdm_status_t' type-id='e99e338d' id='d091987a'/>
    <typedef-decl name='sbdm_type_t' type-id='5bf5fde3' id='3b52f49c'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <qualified-type-def type-id='f673677e' const='yes' id='9189af8e'/>
    <pointer-type-def type-id='9189af8e' size-in-bits='64' id='bfbf7f2c'/>
    <qualified-type-def type-id='a702b4ce' const='yes' id='2ee3a57e'/>
    <pointer-type-def type-id='2ee3a57e' size-in-bits='64' id='245d433c'/>
    <pointer-type-def type-id='1a73d795' size-in-bits='64' id='9cd6a6ba'/>
    <pointer-type-def type-id='43375dc7' size-in-bits='64' id='07b6f68c'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <class-decl name='sbdm_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='1de154ff'/>
    <function-decl name='sbdm_compare' mangled-name='sbdm_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_compare@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='245d433c' name='real'/>
      <parameter type-id='245d433c' name='synthetic'/>
      <parameter type-id='bfbf7f2c' name='columns'/>
      <parameter type-id='9da381c4' name='column_count'/>
      <parameter type-id='07b6f68c' name='quality'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='energy.c' language='LANG_C11'>
    <function-decl name='sbdm_energy_distance' mangled-name='sbdm_energy_distance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_energy_distance@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='245d433c' name='x'/>
      <parameter type-id='245d433c' name='y'/>
      <parameter type-id='7408d286' name='distance'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sliced.c' language='LANG_C11'>
    <function-decl name='sbdm_sliced_wasserstein' mangled-name='sbdm_sliced_wasserstein' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_sliced_wasserstein@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='245d433c' name='x'/>
      <parameter type-id='245d433c' name='y'/>
      <parameter type-id='9da381c4' name='directions'/>
      <parameter type-id='9c313c2d' name='seed'/>
      <parameter type-id='7408d286' name='distance'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='density.c' language='LANG_C11'>
    <typedef-decl name='sbdm_mixture_t' type-id='70b75010' id='5267628e'/>
    <qualified-type-def type-id='5267628e' const='yes' id='2037e31e'/>
    <pointer-type-def type-id='2037e31e' size-in-bits='64' id='ebfaaadc'/>
    <function-decl name='sbdm_mixture_log_density' mangled-name='sbdm_mixture_log_density' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_log_density@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='ebfaaadc' name='mixture'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='5db10381' name='log_density'/>
      <return type-id='d091987a'/>
    </function-decl>
    <class-decl name='sbdm_mixture' is-struct='yes' visibility='default' is-declaration-only='yes' id='70b75010'/>
  </abi-instr>
  <abi-instr address-size='64' path='fit.c' language='LANG_C11'>
    <class-decl name='sbdm_mixture_options' size-in-bits='384' is-struct='yes' visibility='default' id='297218ad'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='components' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_iterations' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_mixture_options_t' type-id='297218ad' id='03c3d9fb'/>
    <qualified-type-def type-id='03c3d9fb' const='yes' id='517d1b8b'/>
    <pointer-type-def type-id='517d1b8b' size-in-bits='64' id='e8f27e73'/>
    <pointer-type-def type-id='03c3d9fb' size-in-bits='64' id='94f71bec'/>
    <pointer-type-def type-id='5267628e' size-in-bits='64' id='58a9f16b'/>
    <pointer-type-def type-id='58a9f16b' size-in-bits='64' id='d486c953'/>
    <function-decl name='sbdm_mixture_options_init' mangled-name='sbdm_mixture_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_options_init@@SBDM_0.1'>
      <parameter type-id='94f71bec' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_mixture_fit' mangled-name='sbdm_mixture_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_fit@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='245d433c' name='data'/>
      <parameter type-id='e8f27e73' name='options'/>
      <parameter type-id='d486c953' name='mixture'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='mixture.c' language='LANG_C11'>
    <function-decl name='sbdm_mixture_create' mangled-name='sbdm_mixture_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_create@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='245d433c' name='weights'/>
      <parameter type-id='245d433c' name='means'/>
      <parameter type-id='245d433c' name='covariances'/>
      <parameter type-id='d486c953' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_mixture_destroy' mangled-name='sbdm_mixture_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_destroy@@SBDM_0.1'>
      <parameter type-id='58a9f16b' name='mixture'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_mixture_components' mangled-name='sbdm_mixture_components' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_components@@SBDM_0.1'>
      <parameter type-id='ebfaaadc' name='mixture'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='sbdm_mixture_columns' mangled-name='sbdm_mixture_columns' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_columns@@SBDM_0.1'>
      <parameter type-id='ebfaaadc' name='mixture'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='sbdm_mixture_parameters' mangled-name='sbdm_mixture_parameters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_parameters@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='ebfaaadc' name='mixture'/>
      <parameter type-id='5db10381' name='weights'/>
      <parameter type-id='5db10381' name='means'/>
      <parameter type-id='5db10381' name='covariances'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='score.c' language='LANG_C11'>
    <function-decl name='sbdm_mixture_approximator' mangled-name='sbdm_mixture_approximator' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_mixture_approximator@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='ebfaaadc' name='mixture'/>
      <parameter type-id='2ed200b5' name='approximator'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='budget.c' language='LANG_C11'>
    <enum-decl name='sbdm_basis' id='fdad0c9b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_BASIS_MODEL' value='1'/>
      <enumerator name='SBDM_BASIS_GIVEN_ERROR' value='2'/>
      <enumerator name='SBDM_BASIS_REFERENCE' value='3'/>
      <enumerator name='SBDM_BASIS_DENSITY' value='4'/>
    </enum-decl>
    <enum-decl name='sbdm_form' id='6c770909'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_FORM_DEFAULT' value='0'/>
      <enumerator name='SBDM_FORM_VELOCITY' value='1'/>
      <enumerator name='SBDM_FORM_DENOISED' value='2'/>
      <enumerator name='SBDM_FORM_NOISE' value='3'/>
      <enumerator name='SBDM_FORM_SCORE' value='4'/>
      <enumerator name='SBDM_FORM_RELATIVE_SCORE' value='5'/>
    </enum-decl>
    <enum-decl name='sbdm_grid' id='60e9021f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_GRID_DEFAULT' value='0'/>
      <enumerator name='SBDM_GRID_NOISE_LEVEL' value='1'/>
      <enumerator name='SBDM_GRID_UNIFORM' value='2'/>
    </enum-decl>
    <enum-decl name='sbdm_scheme' id='3fa14fc0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_SCHEME_SECOND_ORDER_SDE' value='5'/>
      <enumerator name='SBDM_SCHEME_SECOND_ORDER_ODE' value='1'/>
      <enumerator name='SBDM_SCHEME_EXPONENTIAL' value='2'/>
      <enumerator name='SBDM_SCHEME_EULER_MARUYAMA' value='3'/>
      <enumerator name='SBDM_SCHEME_DEFAULT' value='4'/>
    </enum-decl>
    <class-decl name='sbdm_budget' size-in-bits='960' is-struct='yes' visibility='default' id='78114a55'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='basis' type-id='64bd730c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='horizon' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='end_time' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='entropy' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='fisher_information' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='start_term' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='score_term' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='steps_term' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='known_total' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='standard_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='total' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='default_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='default_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_budget_options' size-in-bits='512' is-struct='yes' visibility='default' id='93748bf0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='draws' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reference' type-id='5bd19434' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='score_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='sampling' type-id='cc743c6a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reference_form' type-id='23940d26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_sample_options' size-in-bits='704' is-struct='yes' visibility='default' id='5019083f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_sample' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='scheme' type-id='098a05df' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='grid' type-id='5e452b38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='times' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='keep' type-id='b0debc8d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='time_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='start' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='best_of' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_basis_t' type-id='fdad0c9b' id='64bd730c'/>
    <typedef-decl name='sbdm_budget_options_t' type-id='93748bf0' id='c30e5108'/>
    <typedef-decl name='sbdm_budget_t' type-id='78114a55' id='2247c9b1'/>
    <typedef-decl name='sbdm_form_t' type-id='6c770909' id='23940d26'/>
    <typedef-decl name='sbdm_grid_t' type-id='60e9021f' id='5e452b38'/>
    <typedef-decl name='sbdm_model_t' type-id='5eb5c029' id='7780748f'/>
    <typedef-decl name='sbdm_sample_options_t' type-id='5019083f' id='d9c3a84b'/>
    <typedef-decl name='sbdm_scheme_t' type-id='3fa14fc0' id='098a05df'/>
    <qualified-type-def type-id='c30e5108' const='yes' id='7d042cb8'/>
    <pointer-type-def type-id='7d042cb8' size-in-bits='64' id='5f9229d6'/>
    <qualified-type-def type-id='7780748f' const='yes' id='aafb97df'/>
    <pointer-type-def type-id='aafb97df' size-in-bits='64' id='1f1036af'/>
    <pointer-type-def type-id='c30e5108' size-in-bits='64' id='ea1d36bb'/>
    <pointer-type-def type-id='2247c9b1' size-in-bits='64' id='a5de9df4'/>
    <pointer-type-def type-id='d9c3a84b' size-in-bits='64' id='cc743c6a'/>
    <function-decl name='sbdm_budget_options_init' mangled-name='sbdm_budget_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_budget_options_init@@SBDM_0.1'>
      <parameter type-id='ea1d36bb' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_model_error_budget' mangled-name='sbdm_model_error_budget' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_error_budget@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='data'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='a6370261' name='times'/>
      <parameter type-id='9da381c4' name='time_count'/>
      <parameter type-id='5f9229d6' name='options'/>
      <parameter type-id='5db10381' name='energies'/>
      <parameter type-id='a5de9df4' name='budget'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_energy_grid' mangled-name='sbdm_model_energy_grid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_energy_grid@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='data'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='9da381c4' name='step_count'/>
      <parameter type-id='5f9229d6' name='options'/>
      <parameter type-id='7408d286' name='times'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_plan_grid' mangled-name='sbdm_model_plan_grid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_plan_grid@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='data'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='a0eb0f08' name='target_kl'/>
      <parameter type-id='9da381c4' name='max_steps'/>
      <parameter type-id='5f9229d6' name='options'/>
      <parameter type-id='7408d286' name='times'/>
      <parameter type-id='a5de9df4' name='budget'/>
      <return type-id='d091987a'/>
    </function-decl>
    <class-decl name='sbdm_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='5eb5c029'/>
  </abi-instr>
  <abi-instr address-size='64' path='calibration.c' language='LANG_C11'>
    <qualified-type-def type-id='d9c3a84b' const='yes' id='00f767bb'/>
    <pointer-type-def type-id='00f767bb' size-in-bits='64' id='16780943'/>
    <function-decl name='sbdm_model_calibration' mangled-name='sbdm_model_calibration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_calibration@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='truths'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='9da381c4' name='draws'/>
      <parameter type-id='16780943' name='options'/>
      <parameter type-id='5db10381' name='ranks'/>
      <parameter type-id='e26410d3' name='calibration'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='file.c' language='LANG_C11'>
    <pointer-type-def type-id='7780748f' size-in-bits='64' id='f8e99db0'/>
    <pointer-type-def type-id='f8e99db0' size-in-bits='64' id='71c3196e'/>
    <function-decl name='sbdm_model_save' mangled-name='sbdm_model_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_save@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_serialize' mangled-name='sbdm_model_serialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_serialize@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_load' mangled-name='sbdm_model_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_load@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='5bd19434' name='approximator'/>
      <parameter type-id='71c3196e' name='model'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_deserialize' mangled-name='sbdm_model_deserialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_deserialize@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='5bd19434' name='approximator'/>
      <parameter type-id='71c3196e' name='model'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='fit.c' language='LANG_C11'>
    <function-decl name='sbdm_model_fit' mangled-name='sbdm_model_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_fit@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='f8e99db0' name='model'/>
      <parameter type-id='245d433c' name='data'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='b5d51937' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_fit_imputer' mangled-name='sbdm_model_fit_imputer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_fit_imputer@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='f8e99db0' name='model'/>
      <parameter type-id='245d433c' name='data'/>
      <parameter type-id='9f7200cf' name='missing'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='b5d51937' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_resume' mangled-name='sbdm_model_resume' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_resume@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='f8e99db0' name='model'/>
      <parameter type-id='245d433c' name='data'/>
      <parameter type-id='9f7200cf' name='missing'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='b5d51937' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='headings.c' language='LANG_C11'>
    <class-decl name='sbdm_heading' size-in-bits='320' is-struct='yes' visibility='default' id='1de913d2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='labels' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='label_count' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_heading_t' type-id='1de913d2' id='509265c0'/>
    <qualified-type-def type-id='509265c0' const='yes' id='503a7190'/>
    <pointer-type-def type-id='503a7190' size-in-bits='64' id='060107ce'/>
    <pointer-type-def type-id='509265c0' size-in-bits='64' id='0a24f881'/>
    <function-decl name='sbdm_model_set_headings' mangled-name='sbdm_model_set_headings' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_set_headings@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='f8e99db0' name='model'/>
      <parameter type-id='060107ce' name='given'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_heading' mangled-name='sbdm_model_heading' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_heading@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='9da381c4' name='column'/>
      <parameter type-id='0a24f881' name='heading'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='likelihood.c' language='LANG_C11'>
    <class-decl name='sbdm_flow_options' size-in-bits='320' is-struct='yes' visibility='default' id='e8b175c9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_sample' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='probes' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_flow_options_t' type-id='e8b175c9' id='a27e0801'/>
    <qualified-type-def type-id='a27e0801' const='yes' id='51d14691'/>
    <pointer-type-def type-id='51d14691' size-in-bits='64' id='87725861'/>
    <function-decl name='sbdm_model_log_density' mangled-name='sbdm_model_log_density' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_log_density@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='87725861' name='options'/>
      <parameter type-id='5db10381' name='log_density'/>
      <parameter type-id='5db10381' name='standard_error'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_score' mangled-name='sbdm_model_score' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_score@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='a0eb0f08' name='time'/>
      <parameter type-id='5db10381' name='scores'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_encode' mangled-name='sbdm_model_encode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_encode@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='87725861' name='options'/>
      <parameter type-id='5db10381' name='noise'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_decode' mangled-name='sbdm_model_decode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_decode@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='noise'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='87725861' name='options'/>
      <parameter type-id='5db10381' name='points'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_dimension' mangled-name='sbdm_model_dimension' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_dimension@@SBDM_0.1'>
      <parameter type-id='1f1036af' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='model.c' language='LANG_C11'>
    <enum-decl name='sbdm_part' id='2a1cefb6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_PART_VALUE' value='0'/>
      <enumerator name='SBDM_PART_YEAR' value='1'/>
      <enumerator name='SBDM_PART_MONTH' value='2'/>
      <enumerator name='SBDM_PART_DAY' value='3'/>
      <enumerator name='SBDM_PART_WEEKDAY' value='4'/>
      <enumerator name='SBDM_PART_HOUR' value='5'/>
      <enumerator name='SBDM_PART_MINUTE' value='6'/>
    </enum-decl>
    <enum-decl name='sbdm_rule_kind' id='dfeb8020'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_RULE_SUM' value='0'/>
      <enumerator name='SBDM_RULE_PRODUCT' value='1'/>
      <enumerator name='SBDM_RULE_LOOKUP' value='2'/>
      <enumerator name='SBDM_RULE_ORDER' value='3'/>
      <enumerator name='SBDM_RULE_ONE_HOT' value='4'/>
    </enum-decl>
    <enum-decl name='sbdm_scaling' id='7596b5d4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_SCALING_DEFAULT' value='0'/>
      <enumerator name='SBDM_SCALING_WHITEN' value='1'/>
      <enumerator name='SBDM_SCALING_COLUMNS' value='2'/>
      <enumerator name='SBDM_SCALING_NONE' value='3'/>
    </enum-decl>
    <enum-decl name='sbdm_time_draw' id='7fa76355'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_TIME_DRAW_ADAPTIVE' value='0'/>
      <enumerator name='SBDM_TIME_DRAW_UNIFORM' value='1'/>
    </enum-decl>
    <class-decl name='sbdm_column_report' size-in-bits='576' is-struct='yes' visibility='default' id='4779ccdd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='2a65ae6b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='gaps' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='levels' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='modes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='lower' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='upper' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='step' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='pooled_code' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_domain' size-in-bits='192' is-struct='yes' visibility='default' id='e935da88'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='lower' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='upper' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='integer' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_model_options' size-in-bits='1152' is-struct='yes' visibility='default' id='0131124c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='network' type-id='0d3e630d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='approximator' type-id='5bd19434' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='form' type-id='23940d26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='scaling' type-id='36b11e6b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='horizon' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='last_time' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='time_draw' type-id='e7ad1eb2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='training_times' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='training_time_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='domains' type-id='0d9e1946' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='domain_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='columns' type-id='bfbf7f2c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='column_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='condition_columns' type-id='bfbf7f2c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='condition_column_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='least_people' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='rules' type-id='4cec28b8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='rule_count' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_rule' size-in-bits='384' is-struct='yes' visibility='default' id='d1516c22'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='cb73aa4f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='forbidden' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='column' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='terms' type-id='9894a7e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='term_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='exceptions' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_term' size-in-bits='192' is-struct='yes' visibility='default' id='8ebc1186'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='column' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='factor' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='part' type-id='88fe43d1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_column_report_t' type-id='4779ccdd' id='924bab87'/>
    <typedef-decl name='sbdm_domain_t' type-id='e935da88' id='d0d7ff98'/>
    <typedef-decl name='sbdm_model_options_t' type-id='0131124c' id='defd7dd2'/>
    <typedef-decl name='sbdm_part_t' type-id='2a1cefb6' id='88fe43d1'/>
    <typedef-decl name='sbdm_rule_kind_t' type-id='dfeb8020' id='cb73aa4f'/>
    <typedef-decl name='sbdm_rule_t' type-id='d1516c22' id='a2aff812'/>
    <typedef-decl name='sbdm_scaling_t' type-id='7596b5d4' id='36b11e6b'/>
    <typedef-decl name='sbdm_term_t' type-id='8ebc1186' id='1da20876'/>
    <typedef-decl name='sbdm_time_draw_t' type-id='7fa76355' id='e7ad1eb2'/>
    <qualified-type-def type-id='d0d7ff98' const='yes' id='2217e548'/>
    <pointer-type-def type-id='2217e548' size-in-bits='64' id='0d9e1946'/>
    <qualified-type-def type-id='defd7dd2' const='yes' id='ce187d22'/>
    <pointer-type-def type-id='ce187d22' size-in-bits='64' id='788cd398'/>
    <qualified-type-def type-id='a2aff812' const='yes' id='35ed8742'/>
    <pointer-type-def type-id='35ed8742' size-in-bits='64' id='4cec28b8'/>
    <qualified-type-def type-id='1da20876' const='yes' id='618a3726'/>
    <pointer-type-def type-id='618a3726' size-in-bits='64' id='9894a7e4'/>
    <pointer-type-def type-id='924bab87' size-in-bits='64' id='a33e7f1c'/>
    <pointer-type-def type-id='defd7dd2' size-in-bits='64' id='7b41de1f'/>
    <function-decl name='sbdm_model_options_init' mangled-name='sbdm_model_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_options_init@@SBDM_0.1'>
      <parameter type-id='7b41de1f' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_model_create' mangled-name='sbdm_model_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_create@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='788cd398' name='options'/>
      <parameter type-id='71c3196e' name='model'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_create_pretrained' mangled-name='sbdm_model_create_pretrained' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_create_pretrained@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='5bd19434' name='approximator'/>
      <parameter type-id='9da381c4' name='columns'/>
      <parameter type-id='9da381c4' name='condition_columns'/>
      <parameter type-id='788cd398' name='options'/>
      <parameter type-id='71c3196e' name='model'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_destroy' mangled-name='sbdm_model_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_destroy@@SBDM_0.1'>
      <parameter type-id='f8e99db0' name='model'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_model_columns' mangled-name='sbdm_model_columns' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_columns@@SBDM_0.1'>
      <parameter type-id='1f1036af' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='sbdm_model_condition_columns' mangled-name='sbdm_model_condition_columns' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_condition_columns@@SBDM_0.1'>
      <parameter type-id='1f1036af' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='sbdm_model_get_options' mangled-name='sbdm_model_get_options' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_get_options@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='7b41de1f' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_quality' mangled-name='sbdm_model_quality' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_quality@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='07b6f68c' name='quality'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_column_report' mangled-name='sbdm_model_column_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_column_report@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='9da381c4' name='column'/>
      <parameter type-id='a33e7f1c' name='report'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_training_report' mangled-name='sbdm_model_training_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_training_report@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='3e65ea38' name='report'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_loss_curve' mangled-name='sbdm_model_loss_curve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_loss_curve@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='5db10381' name='curve'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='rules.c' language='LANG_C11'>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <pointer-type-def type-id='a2aff812' size-in-bits='64' id='ee1f5e21'/>
    <function-decl name='sbdm_model_rule_count' mangled-name='sbdm_model_rule_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_rule_count@@SBDM_0.3'>
      <parameter type-id='1f1036af' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='sbdm_model_rule' mangled-name='sbdm_model_rule' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_rule@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='9da381c4' name='index'/>
      <parameter type-id='ee1f5e21' name='rule'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_rule_text' mangled-name='sbdm_model_rule_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_rule_text@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='9da381c4' name='index'/>
      <parameter type-id='26a90f95' name='text'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='78c01427' name='length'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sample.c' language='LANG_C11'>
    <function-decl name='sbdm_sample_options_init' mangled-name='sbdm_sample_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_sample_options_init@@SBDM_0.1'>
      <parameter type-id='cc743c6a' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_model_default_steps' mangled-name='sbdm_model_default_steps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_default_steps@@SBDM_0.2'>
      <parameter type-id='1f1036af' name='model'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='sbdm_model_sample' mangled-name='sbdm_model_sample' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_sample@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='16780943' name='given'/>
      <parameter type-id='5db10381' name='samples'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_model_impute' mangled-name='sbdm_model_impute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_model_impute@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1f1036af' name='model'/>
      <parameter type-id='245d433c' name='rows'/>
      <parameter type-id='9f7200cf' name='missing'/>
      <parameter type-id='245d433c' name='condition'/>
      <parameter type-id='16780943' name='given'/>
      <parameter type-id='5db10381' name='filled'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='file.c' language='LANG_C11'>
    <class-decl name='sbdm_potential' size-in-bits='256' is-struct='yes' visibility='default' id='0e8c4172'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='evaluate' type-id='a32e7f5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='concurrent' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_potential_batch' size-in-bits='448' is-struct='yes' visibility='default' id='587afea9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='first_row' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='points' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='potentials' type-id='7408d286' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='gradients' type-id='7408d286' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_potential_batch_t' type-id='587afea9' id='7ecd18bf'/>
    <typedef-decl name='sbdm_potential_t' type-id='0e8c4172' id='36859f08'/>
    <qualified-type-def type-id='7ecd18bf' const='yes' id='87c9146f'/>
    <pointer-type-def type-id='87c9146f' size-in-bits='64' id='068ae89f'/>
    <qualified-type-def type-id='36859f08' const='yes' id='b722df38'/>
    <pointer-type-def type-id='b722df38' size-in-bits='64' id='5de52956'/>
    <pointer-type-def type-id='6c878ee4' size-in-bits='64' id='a765ce4a'/>
    <pointer-type-def type-id='17e6e73c' size-in-bits='64' id='a32e7f5e'/>
    <function-decl name='sbdm_posterior_save' mangled-name='sbdm_posterior_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_save@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1d56ea7b' name='posterior'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_posterior_serialize' mangled-name='sbdm_posterior_serialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_serialize@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1d56ea7b' name='posterior'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_posterior_load' mangled-name='sbdm_posterior_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_load@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='5bd19434' name='approximator'/>
      <parameter type-id='5de52956' name='prior'/>
      <parameter type-id='a765ce4a' name='posterior'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_posterior_deserialize' mangled-name='sbdm_posterior_deserialize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_deserialize@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='5bd19434' name='approximator'/>
      <parameter type-id='5de52956' name='prior'/>
      <parameter type-id='a765ce4a' name='posterior'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-type size-in-bits='64' id='17e6e73c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='068ae89f'/>
      <return type-id='d091987a'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='fit.c' language='LANG_C11'>
    <class-decl name='sbdm_rows' size-in-bits='320' is-struct='yes' visibility='default' id='bbc7dad1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='weights' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='groups' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='held_out' type-id='9f7200cf' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_training_options' size-in-bits='576' is-struct='yes' visibility='default' id='06214ccb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='batch_rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='validation_share' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='patience' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='rows' type-id='99042d99' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='sbdm_posterior_t' type-id='316d4ae5' id='029d9823'/>
    <typedef-decl name='sbdm_rows_t' type-id='bbc7dad1' id='6707da79'/>
    <typedef-decl name='sbdm_training_options_t' type-id='06214ccb' id='7b566937'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='6707da79' const='yes' id='37e03f89'/>
    <pointer-type-def type-id='37e03f89' size-in-bits='64' id='99042d99'/>
    <qualified-type-def type-id='7b566937' const='yes' id='733ce067'/>
    <pointer-type-def type-id='733ce067' size-in-bits='64' id='b5d51937'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <pointer-type-def type-id='029d9823' size-in-bits='64' id='6c878ee4'/>
    <function-decl name='sbdm_posterior_fit' mangled-name='sbdm_posterior_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_fit@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='6c878ee4' name='posterior'/>
      <parameter type-id='245d433c' name='parameters'/>
      <parameter type-id='245d433c' name='outputs'/>
      <parameter type-id='9da381c4' name='prior_rows'/>
      <parameter type-id='b5d51937' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <class-decl name='sbdm_posterior' is-struct='yes' visibility='default' is-declaration-only='yes' id='316d4ae5'/>
  </abi-instr>
  <abi-instr address-size='64' path='infer.c' language='LANG_C11'>
    <class-decl name='sbdm_calibration' size-in-bits='448' is-struct='yes' visibility='default' id='77e23068'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='worst_column' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='worst_distance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='p_value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='coverage_50' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='coverage_90' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='explained' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_inference_options' size-in-bits='512' is-struct='yes' visibility='default' id='446981a2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_sample' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='trials' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='particles' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='proposal' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='accept_outliers' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='log_evidence' type-id='5db10381' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_output' size-in-bits='320' is-struct='yes' visibility='default' id='12442091'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stride' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='type' type-id='3b52f49c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='order' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_calibration_t' type-id='77e23068' id='fc9ca40a'/>
    <typedef-decl name='sbdm_inference_options_t' type-id='446981a2' id='5f74eb1c'/>
    <typedef-decl name='sbdm_output_t' type-id='12442091' id='3ecfdbe1'/>
    <qualified-type-def type-id='5f74eb1c' const='yes' id='494a548c'/>
    <pointer-type-def type-id='494a548c' size-in-bits='64' id='06034152'/>
    <qualified-type-def type-id='3ecfdbe1' const='yes' id='96b76331'/>
    <pointer-type-def type-id='96b76331' size-in-bits='64' id='5db10381'/>
    <qualified-type-def type-id='029d9823' const='yes' id='33dca453'/>
    <pointer-type-def type-id='33dca453' size-in-bits='64' id='1d56ea7b'/>
    <pointer-type-def type-id='fc9ca40a' size-in-bits='64' id='e26410d3'/>
    <pointer-type-def type-id='5f74eb1c' size-in-bits='64' id='89ad3d81'/>
    <function-decl name='sbdm_inference_options_init' mangled-name='sbdm_inference_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_inference_options_init@@SBDM_0.3'>
      <parameter type-id='89ad3d81' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_posterior_sample' mangled-name='sbdm_posterior_sample' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_sample@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1d56ea7b' name='posterior'/>
      <parameter type-id='245d433c' name='observations'/>
      <parameter type-id='06034152' name='options'/>
      <parameter type-id='5db10381' name='samples'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_posterior_log_density' mangled-name='sbdm_posterior_log_density' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_log_density@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1d56ea7b' name='posterior'/>
      <parameter type-id='245d433c' name='parameters'/>
      <parameter type-id='245d433c' name='observations'/>
      <parameter type-id='06034152' name='options'/>
      <parameter type-id='5db10381' name='log_density'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_posterior_calibration' mangled-name='sbdm_posterior_calibration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_calibration@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1d56ea7b' name='posterior'/>
      <parameter type-id='245d433c' name='truths'/>
      <parameter type-id='245d433c' name='observations'/>
      <parameter type-id='9da381c4' name='draws'/>
      <parameter type-id='06034152' name='options'/>
      <parameter type-id='5db10381' name='ranks'/>
      <parameter type-id='e26410d3' name='calibration'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='posterior.c' language='LANG_C11'>
    <enum-decl name='sbdm_route' id='8ac079e8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_ROUTE_CHOSEN' value='0'/>
      <enumerator name='SBDM_ROUTE_DIFFUSION' value='1'/>
      <enumerator name='SBDM_ROUTE_LIKELIHOOD' value='2'/>
    </enum-decl>
    <enum-decl name='sbdm_route_reason' id='ad7b2229'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_REASON_HELD_OUT' value='0'/>
      <enumerator name='SBDM_REASON_ASKED' value='1'/>
      <enumerator name='SBDM_REASON_NOT_COMPARABLE' value='2'/>
      <enumerator name='SBDM_REASON_NO_LIKELIHOOD' value='3'/>
    </enum-decl>
    <class-decl name='sbdm_posterior_figures' size-in-bits='512' is-struct='yes' visibility='default' id='9990be5b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='route' type-id='f9eaa987' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reason' type-id='7e7df09e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='gain' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='gain_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='simulations' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='failed' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='prior_components' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='likelihood_components' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_posterior_options' size-in-bits='256' is-struct='yes' visibility='default' id='5c439740'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='model' type-id='788cd398' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='prior' type-id='5de52956' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='route' type-id='f9eaa987' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_posterior_options_t' type-id='5c439740' id='bc4aab0e'/>
    <typedef-decl name='sbdm_posterior_report_t' type-id='9990be5b' id='34d7cf78'/>
    <typedef-decl name='sbdm_route_reason_t' type-id='ad7b2229' id='7e7df09e'/>
    <typedef-decl name='sbdm_route_t' type-id='8ac079e8' id='f9eaa987'/>
    <qualified-type-def type-id='bc4aab0e' const='yes' id='1777b37e'/>
    <pointer-type-def type-id='1777b37e' size-in-bits='64' id='456f4d3c'/>
    <pointer-type-def type-id='bc4aab0e' size-in-bits='64' id='9017cceb'/>
    <pointer-type-def type-id='34d7cf78' size-in-bits='64' id='cb94cf0f'/>
    <function-decl name='sbdm_posterior_options_init' mangled-name='sbdm_posterior_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_options_init@@SBDM_0.3'>
      <parameter type-id='9017cceb' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_posterior_create' mangled-name='sbdm_posterior_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_create@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='456f4d3c' name='options'/>
      <parameter type-id='a765ce4a' name='posterior'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_posterior_destroy' mangled-name='sbdm_posterior_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_destroy@@SBDM_0.3'>
      <parameter type-id='6c878ee4' name='posterior'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_posterior_report' mangled-name='sbdm_posterior_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_report@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='1d56ea7b' name='posterior'/>
      <parameter type-id='cb94cf0f' name='report'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_posterior_model' mangled-name='sbdm_posterior_model' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_posterior_model@@SBDM_0.3'>
      <parameter type-id='1d56ea7b' name='posterior'/>
      <return type-id='f8e99db0'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='brownian_bridge.c' language='LANG_C11'>
    <enum-decl name='sbdm_transition' id='bf107e14'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_TRANSITION_EXACT' value='0'/>
      <enumerator name='SBDM_TRANSITION_EULER_MARUYAMA' value='1'/>
    </enum-decl>
    <class-decl name='sbdm_process_options' size-in-bits='320' is-struct='yes' visibility='default' id='603f3404'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_sample' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='transition' type-id='5e64cdd3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='keep' type-id='b0debc8d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_process_options_t' type-id='603f3404' id='e9fd33e2'/>
    <typedef-decl name='sbdm_transition_t' type-id='bf107e14' id='5e64cdd3'/>
    <qualified-type-def type-id='e9fd33e2' const='yes' id='f7788bf2'/>
    <pointer-type-def type-id='f7788bf2' size-in-bits='64' id='6ac42508'/>
    <function-decl name='sbdm_brownian_bridge_simulate' mangled-name='sbdm_brownian_bridge_simulate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_brownian_bridge_simulate@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='245d433c' name='start'/>
      <parameter type-id='245d433c' name='end'/>
      <parameter type-id='a0eb0f08' name='sigma'/>
      <parameter type-id='a6370261' name='times'/>
      <parameter type-id='9da381c4' name='time_count'/>
      <parameter type-id='6ac42508' name='options'/>
      <parameter type-id='5db10381' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_interpolant' mangled-name='sbdm_interpolant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_interpolant@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='245d433c' name='source'/>
      <parameter type-id='245d433c' name='target'/>
      <parameter type-id='a0eb0f08' name='sigma'/>
      <parameter type-id='245d433c' name='times'/>
      <parameter type-id='6ac42508' name='given'/>
      <parameter type-id='5db10381' name='points'/>
      <parameter type-id='5db10381' name='drifts'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='ou.c' language='LANG_C11'>
    <function-decl name='sbdm_ou_simulate' mangled-name='sbdm_ou_simulate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_ou_simulate@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='245d433c' name='start'/>
      <parameter type-id='a6370261' name='times'/>
      <parameter type-id='9da381c4' name='time_count'/>
      <parameter type-id='6ac42508' name='options'/>
      <parameter type-id='5db10381' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='simulate.c' language='LANG_C11'>
    <pointer-type-def type-id='e9fd33e2' size-in-bits='64' id='7bde0247'/>
    <function-decl name='sbdm_process_options_init' mangled-name='sbdm_process_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_process_options_init@@SBDM_0.1'>
      <parameter type-id='7bde0247' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='noise.c' language='LANG_C11'>
    <class-decl name='sbdm_noise_options' size-in-bits='320' is-struct='yes' visibility='default' id='190a2c17'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_sample' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stream' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='step' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_noise_options_t' type-id='190a2c17' id='6b238951'/>
    <qualified-type-def type-id='6b238951' const='yes' id='398c1841'/>
    <pointer-type-def type-id='398c1841' size-in-bits='64' id='028a7071'/>
    <pointer-type-def type-id='6b238951' size-in-bits='64' id='bc3b1dd2'/>
    <function-decl name='sbdm_noise_options_init' mangled-name='sbdm_noise_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_noise_options_init@@SBDM_0.1'>
      <parameter type-id='bc3b1dd2' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_noise_normal' mangled-name='sbdm_noise_normal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_noise_normal@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='028a7071' name='options'/>
      <parameter type-id='5db10381' name='noise'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_noise_uniform' mangled-name='sbdm_noise_uniform' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_noise_uniform@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='028a7071' name='options'/>
      <parameter type-id='5db10381' name='noise'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='grid.c' language='LANG_C11'>
    <function-decl name='sbdm_time_grid' mangled-name='sbdm_time_grid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_time_grid@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='5e452b38' name='grid'/>
      <parameter type-id='a0eb0f08' name='horizon'/>
      <parameter type-id='a0eb0f08' name='last_time'/>
      <parameter type-id='9da381c4' name='step_count'/>
      <parameter type-id='7408d286' name='times'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='langevin.c' language='LANG_C11'>
    <class-decl name='sbdm_langevin_options' size-in-bits='576' is-struct='yes' visibility='default' id='0e93d2b5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_sample' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='warm_up' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='thinning' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='step_size' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='acceptance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='unadjusted' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_langevin_report' size-in-bits='320' is-struct='yes' visibility='default' id='7f80713b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='step_size' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='acceptance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='r_hat' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='impossible_moves' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_langevin_options_t' type-id='0e93d2b5' id='56dc30b5'/>
    <typedef-decl name='sbdm_langevin_report_t' type-id='7f80713b' id='36ede8a1'/>
    <qualified-type-def type-id='56dc30b5' const='yes' id='825d1885'/>
    <pointer-type-def type-id='825d1885' size-in-bits='64' id='e78ddb7d'/>
    <pointer-type-def type-id='56dc30b5' size-in-bits='64' id='14991c44'/>
    <pointer-type-def type-id='36ede8a1' size-in-bits='64' id='5f416c6e'/>
    <pointer-type-def type-id='36859f08' size-in-bits='64' id='7ba14b91'/>
    <function-decl name='sbdm_potential_init' mangled-name='sbdm_potential_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_potential_init@@SBDM_0.1'>
      <parameter type-id='7ba14b91' name='potential'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_langevin_options_init' mangled-name='sbdm_langevin_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_langevin_options_init@@SBDM_0.1'>
      <parameter type-id='14991c44' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_langevin_run' mangled-name='sbdm_langevin_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_langevin_run@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='5de52956' name='potential'/>
      <parameter type-id='245d433c' name='start'/>
      <parameter type-id='e78ddb7d' name='options'/>
      <parameter type-id='5db10381' name='draws'/>
      <parameter type-id='5f416c6e' name='report'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sampler.c' language='LANG_C11'>
    <class-decl name='sbdm_field' size-in-bits='256' is-struct='yes' visibility='default' id='6dd236a0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='evaluate' type-id='86617a54' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='concurrent' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_field_batch' size-in-bits='448' is-struct='yes' visibility='default' id='b6baa8e3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='first_row' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rows' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='time' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='points' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='values' type-id='361f7a7d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_sampler_options' size-in-bits='320' is-struct='yes' visibility='default' id='bfd19801'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='first_sample' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='keep' type-id='b0debc8d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_step' size-in-bits='320' is-struct='yes' visibility='default' id='164f33ce'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='time' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='state' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='field' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='previous_field' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='noise' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_field_batch_t' type-id='b6baa8e3' id='c9b7bf65'/>
    <typedef-decl name='sbdm_field_t' type-id='6dd236a0' id='d749a432'/>
    <typedef-decl name='sbdm_sampler_options_t' type-id='bfd19801' id='270a015b'/>
    <typedef-decl name='sbdm_step_t' type-id='164f33ce' id='680cbc1e'/>
    <qualified-type-def type-id='c9b7bf65' const='yes' id='4972d735'/>
    <pointer-type-def type-id='4972d735' size-in-bits='64' id='bec8a5cd'/>
    <qualified-type-def type-id='d749a432' const='yes' id='0bbcc382'/>
    <pointer-type-def type-id='0bbcc382' size-in-bits='64' id='22280178'/>
    <qualified-type-def type-id='270a015b' const='yes' id='8956d60b'/>
    <pointer-type-def type-id='8956d60b' size-in-bits='64' id='54b315f3'/>
    <qualified-type-def type-id='680cbc1e' const='yes' id='46bd5e6e'/>
    <pointer-type-def type-id='46bd5e6e' size-in-bits='64' id='a01b650c'/>
    <pointer-type-def type-id='d749a432' size-in-bits='64' id='721ae2eb'/>
    <pointer-type-def type-id='270a015b' size-in-bits='64' id='10a93318'/>
    <pointer-type-def type-id='7d4f39f2' size-in-bits='64' id='86617a54'/>
    <function-decl name='sbdm_field_init' mangled-name='sbdm_field_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_field_init@@SBDM_0.1'>
      <parameter type-id='721ae2eb' name='field'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_sampler_options_init' mangled-name='sbdm_sampler_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_sampler_options_init@@SBDM_0.1'>
      <parameter type-id='10a93318' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_sampler_run' mangled-name='sbdm_sampler_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_sampler_run@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='22280178' name='field'/>
      <parameter type-id='a01b650c' name='steps'/>
      <parameter type-id='9da381c4' name='step_count'/>
      <parameter type-id='245d433c' name='start'/>
      <parameter type-id='54b315f3' name='given'/>
      <parameter type-id='5db10381' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-type size-in-bits='64' id='7d4f39f2'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='bec8a5cd'/>
      <return type-id='d091987a'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='scheme.c' language='LANG_C11'>
    <pointer-type-def type-id='680cbc1e' size-in-bits='64' id='748a4825'/>
    <function-decl name='sbdm_score_steps' mangled-name='sbdm_score_steps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_score_steps@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='098a05df' name='scheme'/>
      <parameter type-id='a6370261' name='times'/>
      <parameter type-id='9da381c4' name='time_count'/>
      <parameter type-id='748a4825' name='steps'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_drift_steps' mangled-name='sbdm_drift_steps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_drift_steps@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='a0eb0f08' name='sigma'/>
      <parameter type-id='a6370261' name='times'/>
      <parameter type-id='9da381c4' name='time_count'/>
      <parameter type-id='748a4825' name='steps'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='tempering.c' language='LANG_C11'>
    <class-decl name='sbdm_tempering_options' size-in-bits='256' is-struct='yes' visibility='default' id='b4a2520a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reference' type-id='5de52956' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sbdm_tempering_report' size-in-bits='320' is-struct='yes' visibility='default' id='54972f56'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='log_evidence' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='effective_size' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='temperatures' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='evaluations' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sbdm_tempering_options_t' type-id='b4a2520a' id='c75e755c'/>
    <typedef-decl name='sbdm_tempering_report_t' type-id='54972f56' id='4d9cefce'/>
    <qualified-type-def type-id='c75e755c' const='yes' id='4f6528cc'/>
    <pointer-type-def type-id='4f6528cc' size-in-bits='64' id='e23f6212'/>
    <pointer-type-def type-id='c75e755c' size-in-bits='64' id='eb8e3d19'/>
    <pointer-type-def type-id='4d9cefce' size-in-bits='64' id='0309f4cd'/>
    <function-decl name='sbdm_tempering_options_init' mangled-name='sbdm_tempering_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_tempering_options_init@@SBDM_0.3'>
      <parameter type-id='eb8e3d19' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_tempering_run' mangled-name='sbdm_tempering_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_tempering_run@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='5de52956' name='potential'/>
      <parameter type-id='245d433c' name='start'/>
      <parameter type-id='e23f6212' name='options'/>
      <parameter type-id='5db10381' name='draws'/>
      <parameter type-id='0309f4cd' name='report'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='flow.c' language='LANG_C11'>
    <pointer-type-def type-id='a27e0801' size-in-bits='64' id='9da77e00'/>
    <function-decl name='sbdm_flow_options_init' mangled-name='sbdm_flow_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_flow_options_init@@SBDM_0.1'>
      <parameter type-id='9da77e00' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='barycentre.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='192' id='ea00fd49'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='192' id='e9ef7fc0'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <class-decl name='sinkhorn_barycentre_options' size-in-bits='320' is-struct='yes' visibility='default' id='c13ed3e6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='weights' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_iterations' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='debias' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reserved' type-id='3ff5601b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sinkhorn_grid' size-in-bits='512' is-struct='yes' visibility='default' id='cd23e3e0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='axes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cells' type-id='e9ef7fc0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='spacings' type-id='ea00fd49' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sinkhorn_barycentre_options_t' type-id='c13ed3e6' id='ff0b37a2'/>
    <typedef-decl name='sinkhorn_grid_t' type-id='cd23e3e0' id='34b9236c'/>
    <qualified-type-def type-id='ff0b37a2' const='yes' id='08c1f032'/>
    <pointer-type-def type-id='08c1f032' size-in-bits='64' id='e14cf5c8'/>
    <qualified-type-def type-id='34b9236c' const='yes' id='a6413c9c'/>
    <pointer-type-def type-id='a6413c9c' size-in-bits='64' id='6eb29282'/>
    <pointer-type-def type-id='ff0b37a2' size-in-bits='64' id='cb56484d'/>
    <function-decl name='sinkhorn_barycentre_options_init' mangled-name='sinkhorn_barycentre_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_barycentre_options_init@@SBDM_0.2'>
      <parameter type-id='cb56484d' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sinkhorn_barycentre' mangled-name='sinkhorn_barycentre' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_barycentre@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='6eb29282' name='grid'/>
      <parameter type-id='245d433c' name='cost'/>
      <parameter type-id='245d433c' name='histograms'/>
      <parameter type-id='a0eb0f08' name='epsilon'/>
      <parameter type-id='e14cf5c8' name='options'/>
      <parameter type-id='5db10381' name='barycentre'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='align.c' language='LANG_C11'>
    <class-decl name='sinkhorn_align_options' size-in-bits='448' is-struct='yes' visibility='default' id='d2322b28'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='source_features' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='target_features' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='alpha' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='least_gain' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='max_steps' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='explicit_zeros' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sinkhorn_align_options_t' type-id='d2322b28' id='f22ec1c6'/>
    <typedef-decl name='sinkhorn_t' type-id='415d5c8f' id='049d4d8d'/>
    <qualified-type-def type-id='f22ec1c6' const='yes' id='e0cfe976'/>
    <pointer-type-def type-id='e0cfe976' size-in-bits='64' id='434c5bd4'/>
    <pointer-type-def type-id='f22ec1c6' size-in-bits='64' id='6dbb0773'/>
    <pointer-type-def type-id='049d4d8d' size-in-bits='64' id='9a7d987a'/>
    <function-decl name='sinkhorn_align_options_init' mangled-name='sinkhorn_align_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_align_options_init@@SBDM_0.3'>
      <parameter type-id='6dbb0773' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sinkhorn_align_points' mangled-name='sinkhorn_align_points' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_align_points@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='9a7d987a' name='solver'/>
      <parameter type-id='245d433c' name='source'/>
      <parameter type-id='245d433c' name='target'/>
      <parameter type-id='245d433c' name='source_weights'/>
      <parameter type-id='245d433c' name='target_weights'/>
      <parameter type-id='a0eb0f08' name='epsilon'/>
      <parameter type-id='bc5e1642' name='options'/>
      <parameter type-id='434c5bd4' name='align_options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_align_costs' mangled-name='sinkhorn_align_costs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_align_costs@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='9a7d987a' name='solver'/>
      <parameter type-id='245d433c' name='source'/>
      <parameter type-id='245d433c' name='target'/>
      <parameter type-id='245d433c' name='source_weights'/>
      <parameter type-id='245d433c' name='target_weights'/>
      <parameter type-id='a0eb0f08' name='epsilon'/>
      <parameter type-id='bc5e1642' name='options'/>
      <parameter type-id='434c5bd4' name='align_options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <class-decl name='sinkhorn' is-struct='yes' visibility='default' is-declaration-only='yes' id='415d5c8f'/>
  </abi-instr>
  <abi-instr address-size='64' path='many.c' language='LANG_C11'>
    <class-decl name='sinkhorn_batch' size-in-bits='448' is-struct='yes' visibility='default' id='35688748'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='sources' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='targets' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='source_weights' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='target_weights' type-id='245d433c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='solvers' type-id='1f624e3d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='sinkhorn_figures' size-in-bits='896' is-struct='yes' visibility='default' id='5a4d0a49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='source_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='target_count' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='columns' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='iterations' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='epsilon' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='tolerance' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='marginal_error' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='transport_cost' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='objective' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='mass' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='lower_bound' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='upper_bound' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='distortion' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='sinkhorn_batch_t' type-id='35688748' id='1ef9c396'/>
    <typedef-decl name='sinkhorn_result_t' type-id='5a4d0a49' id='d74b2929'/>
    <qualified-type-def type-id='1ef9c396' const='yes' id='609b7566'/>
    <pointer-type-def type-id='609b7566' size-in-bits='64' id='60b9a6a4'/>
    <pointer-type-def type-id='d74b2929' size-in-bits='64' id='56df4470'/>
    <qualified-type-def type-id='9a7d987a' const='yes' id='6b7992c5'/>
    <pointer-type-def type-id='6b7992c5' size-in-bits='64' id='1f624e3d'/>
    <function-decl name='sinkhorn_solve_many' mangled-name='sinkhorn_solve_many' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_solve_many@@SBDM_0.3'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='60b9a6a4' name='batch'/>
      <parameter type-id='a0eb0f08' name='epsilon'/>
      <parameter type-id='bc5e1642' name='options'/>
      <parameter type-id='56df4470' name='results'/>
      <parameter type-id='7408d286' name='divergences'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='divergence.c' language='LANG_C11'>
    <function-decl name='sinkhorn_divergence' mangled-name='sinkhorn_divergence' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_divergence@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='9a7d987a' name='solver'/>
      <parameter type-id='7408d286' name='divergence'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_divergence_gradient' mangled-name='sinkhorn_divergence_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_divergence_gradient@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='9a7d987a' name='solver'/>
      <parameter type-id='ceedaceb' name='side'/>
      <parameter type-id='5db10381' name='in_points'/>
      <parameter type-id='5db10381' name='in_weights'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='draw.c' language='LANG_C11'>
    <qualified-type-def type-id='049d4d8d' const='yes' id='c6c0185d'/>
    <pointer-type-def type-id='c6c0185d' size-in-bits='64' id='57668355'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <function-decl name='sinkhorn_draw_partners' mangled-name='sinkhorn_draw_partners' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_draw_partners@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='ceedaceb' name='side'/>
      <parameter type-id='9c313c2d' name='seed'/>
      <parameter type-id='9da381c4' name='per_point'/>
      <parameter type-id='cb785ebf' name='partners'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_draw_pairs' mangled-name='sinkhorn_draw_pairs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_draw_pairs@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='9c313c2d' name='seed'/>
      <parameter type-id='9da381c4' name='count'/>
      <parameter type-id='cb785ebf' name='source_indices'/>
      <parameter type-id='cb785ebf' name='target_indices'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='entries.c' language='LANG_C11'>
    <function-decl name='sinkhorn_plan' mangled-name='sinkhorn_plan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_plan@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='9da381c4' name='first_row'/>
      <parameter type-id='5db10381' name='rows'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_entries' mangled-name='sinkhorn_entries' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_entries@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='a0eb0f08' name='share'/>
      <parameter type-id='9da381c4' name='capacity'/>
      <parameter type-id='cb785ebf' name='source_indices'/>
      <parameter type-id='cb785ebf' name='target_indices'/>
      <parameter type-id='7408d286' name='masses'/>
      <parameter type-id='cb785ebf' name='count'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_best_partners' mangled-name='sinkhorn_best_partners' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_best_partners@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='ceedaceb' name='side'/>
      <parameter type-id='9da381c4' name='per_point'/>
      <parameter type-id='cb785ebf' name='partners'/>
      <parameter type-id='5db10381' name='shares'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='gradient.c' language='LANG_C11'>
    <function-decl name='sinkhorn_gradient' mangled-name='sinkhorn_gradient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_gradient@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='ceedaceb' name='side'/>
      <parameter type-id='5db10381' name='in_points'/>
      <parameter type-id='5db10381' name='in_weights'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='products.c' language='LANG_C11'>
    <function-decl name='sinkhorn_apply' mangled-name='sinkhorn_apply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_apply@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='ceedaceb' name='side'/>
      <parameter type-id='245d433c' name='values'/>
      <parameter type-id='5db10381' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_extend' mangled-name='sinkhorn_extend' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_extend@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='ceedaceb' name='side'/>
      <parameter type-id='245d433c' name='points'/>
      <parameter type-id='5db10381' name='potential'/>
      <parameter type-id='5db10381' name='mapped'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sinkhorn.c' language='LANG_C11'>
    <pointer-type-def type-id='57446b8c' size-in-bits='64' id='7fba1e25'/>
    <pointer-type-def type-id='9a7d987a' size-in-bits='64' id='83b6c5f0'/>
    <function-decl name='sinkhorn_options_init' mangled-name='sinkhorn_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_options_init@@SBDM_0.1'>
      <parameter type-id='7fba1e25' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sinkhorn_create' mangled-name='sinkhorn_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_create@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='83b6c5f0' name='solver'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_destroy' mangled-name='sinkhorn_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_destroy@@SBDM_0.1'>
      <parameter type-id='9a7d987a' name='solver'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sinkhorn_solve_points' mangled-name='sinkhorn_solve_points' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_solve_points@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='9a7d987a' name='solver'/>
      <parameter type-id='245d433c' name='source'/>
      <parameter type-id='245d433c' name='target'/>
      <parameter type-id='245d433c' name='source_weights'/>
      <parameter type-id='245d433c' name='target_weights'/>
      <parameter type-id='a0eb0f08' name='epsilon'/>
      <parameter type-id='bc5e1642' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_solve_cost' mangled-name='sinkhorn_solve_cost' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_solve_cost@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='9a7d987a' name='solver'/>
      <parameter type-id='245d433c' name='cost'/>
      <parameter type-id='245d433c' name='source_weights'/>
      <parameter type-id='245d433c' name='target_weights'/>
      <parameter type-id='a0eb0f08' name='epsilon'/>
      <parameter type-id='bc5e1642' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_solve_grid' mangled-name='sinkhorn_solve_grid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_solve_grid@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='9a7d987a' name='solver'/>
      <parameter type-id='6eb29282' name='grid'/>
      <parameter type-id='245d433c' name='source_weights'/>
      <parameter type-id='245d433c' name='target_weights'/>
      <parameter type-id='a0eb0f08' name='epsilon'/>
      <parameter type-id='bc5e1642' name='options'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_result' mangled-name='sinkhorn_result' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_result@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='56df4470' name='result'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sinkhorn_potential' mangled-name='sinkhorn_potential' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sinkhorn_potential@@SBDM_0.1'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='57668355' name='solver'/>
      <parameter type-id='ceedaceb' name='side'/>
      <parameter type-id='5db10381' name='potential'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='place.c' language='LANG_C11'>
    <enum-decl name='sbdm_file_kind' id='caf787f0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='SBDM_FILE_MODEL' value='1'/>
      <enumerator name='SBDM_FILE_PLAN' value='2'/>
      <enumerator name='SBDM_FILE_POSTERIOR' value='3'/>
    </enum-decl>
    <typedef-decl name='sbdm_file_kind_t' type-id='caf787f0' id='6381cecf'/>
    <pointer-type-def type-id='6381cecf' size-in-bits='64' id='f8e11694'/>
    <function-decl name='sbdm_file_kind' mangled-name='sbdm_file_kind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_file_kind@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='f8e11694' name='kind'/>
      <return type-id='d091987a'/>
    </function-decl>
    <function-decl name='sbdm_serialized_kind' mangled-name='sbdm_serialized_kind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_serialized_kind@@SBDM_0.2'>
      <parameter type-id='9cd6a6ba' name='context'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='f8e11694' name='kind'/>
      <return type-id='d091987a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='cells.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='f673677e' size-in-bits='64' id='07e21c45'/>
    <function-decl name='sbdm_column_init' mangled-name='sbdm_column_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_column_init@@SBDM_0.2'>
      <parameter type-id='07e21c45' name='column'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_column_kind_name' mangled-name='sbdm_column_kind_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_column_kind_name@@SBDM_0.2'>
      <parameter type-id='2a65ae6b' name='kind'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='record.c' language='LANG_C11'>
    <pointer-type-def type-id='7b566937' size-in-bits='64' id='0e72fd3e'/>
    <function-decl name='sbdm_training_options_init' mangled-name='sbdm_training_options_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_training_options_init@@SBDM_0.1'>
      <parameter type-id='0e72fd3e' name='options'/>
      <parameter type-id='b59d7dce' name='size'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='sbdm_stop_string' mangled-name='sbdm_stop_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='sbdm_stop_string@@SBDM_0.1'>
      <parameter type-id='58bf1c1c' name='stop'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
