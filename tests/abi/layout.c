/* Where every public field lies. Bindings mirror these numbers, so none may change. A struct that
 * starts with its size may gain fields at its end. The fields leave no gaps. */
#include <sbdm/sbdm.h>

#define FIELD(type, name, offset, bytes)                                                           \
    _Static_assert(offsetof(type, name) == (offset) &&                                             \
                       sizeof(__typeof__(((type *)0)->name)) == (bytes),                           \
                   #type "." #name " has moved")
#define SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " has another size")

FIELD(sbdm_shape_t, size, 0, 8);
FIELD(sbdm_shape_t, inputs, 8, 8);
FIELD(sbdm_shape_t, conditions, 16, 8);
FIELD(sbdm_shape_t, outputs, 24, 8);
FIELD(sbdm_shape_t, batch_rows, 32, 8);
FIELD(sbdm_shape_t, training_rows, 40, 8);
FIELD(sbdm_shape_t, seed, 48, 8);
FIELD(sbdm_shape_t, indicators, 56, 8);
FIELD(sbdm_shape_t, steps, 64, 8);
FIELD(sbdm_shape_t, weights, 72, 8);
FIELD(sbdm_shape_t, rank, 80, 8);
SIZE(sbdm_shape_t, 88);

FIELD(sbdm_batch_t, size, 0, 8);
FIELD(sbdm_batch_t, rows, 8, 8);
FIELD(sbdm_batch_t, input_columns, 16, 8);
FIELD(sbdm_batch_t, condition_columns, 24, 8);
FIELD(sbdm_batch_t, output_columns, 32, 8);
FIELD(sbdm_batch_t, times, 40, 8);
FIELD(sbdm_batch_t, inputs, 48, 8);
FIELD(sbdm_batch_t, conditions, 56, 8);
FIELD(sbdm_batch_t, outputs, 64, 8);
FIELD(sbdm_batch_t, scratch, 72, 8);
FIELD(sbdm_batch_t, targets, 80, 8);
FIELD(sbdm_batch_t, weights, 88, 8);
FIELD(sbdm_batch_t, weight_columns, 96, 8);
FIELD(sbdm_batch_t, budget_spent, 104, 8);
FIELD(sbdm_batch_t, cotangents, 112, 8);
FIELD(sbdm_batch_t, input_gradients, 120, 8);
FIELD(sbdm_batch_t, row_loss, 128, 8);
FIELD(sbdm_batch_t, loss_user, 136, 8);
FIELD(sbdm_batch_t, context, 144, 8);
FIELD(sbdm_batch_t, rough, 152, 8);
FIELD(sbdm_batch_t, same_inputs, 160, 8);
SIZE(sbdm_batch_t, 168);

FIELD(sbdm_approximator_t, size, 0, 8);
FIELD(sbdm_approximator_t, user, 8, 8);
FIELD(sbdm_approximator_t, concurrent, 16, 4);
FIELD(sbdm_approximator_t, reserved, 20, 4);
FIELD(sbdm_approximator_t, evaluate, 24, 8);
FIELD(sbdm_approximator_t, create, 32, 8);
FIELD(sbdm_approximator_t, destroy, 40, 8);
FIELD(sbdm_approximator_t, scratch_size, 48, 8);
FIELD(sbdm_approximator_t, train_step, 56, 8);
FIELD(sbdm_approximator_t, input_gradient, 64, 8);
FIELD(sbdm_approximator_t, state_size, 72, 8);
FIELD(sbdm_approximator_t, save, 80, 8);
FIELD(sbdm_approximator_t, load, 88, 8);
FIELD(sbdm_approximator_t, abilities, 96, 8);
SIZE(sbdm_approximator_t, 104);

FIELD(sbdm_budget_options_t, size, 0, 8);
FIELD(sbdm_budget_options_t, seed, 8, 8);
FIELD(sbdm_budget_options_t, draws, 16, 8);
FIELD(sbdm_budget_options_t, reference, 24, 8);
FIELD(sbdm_budget_options_t, score_error, 32, 8);
FIELD(sbdm_budget_options_t, explicit_zeros, 40, 8);
FIELD(sbdm_budget_options_t, sampling, 48, 8);
FIELD(sbdm_budget_options_t, reference_form, 56, 4);
FIELD(sbdm_budget_options_t, reserved, 60, 4);
SIZE(sbdm_budget_options_t, 64);

FIELD(sbdm_budget_t, size, 0, 8);
FIELD(sbdm_budget_t, basis, 8, 4);
FIELD(sbdm_budget_t, reserved, 12, 4);
FIELD(sbdm_budget_t, steps, 16, 8);
FIELD(sbdm_budget_t, horizon, 24, 8);
FIELD(sbdm_budget_t, end_time, 32, 8);
FIELD(sbdm_budget_t, entropy, 40, 8);
FIELD(sbdm_budget_t, fisher_information, 48, 8);
FIELD(sbdm_budget_t, start_term, 56, 8);
FIELD(sbdm_budget_t, score_term, 64, 8);
FIELD(sbdm_budget_t, steps_term, 72, 8);
FIELD(sbdm_budget_t, known_total, 80, 8);
FIELD(sbdm_budget_t, standard_error, 88, 8);
FIELD(sbdm_budget_t, total, 96, 8);
FIELD(sbdm_budget_t, default_steps, 104, 8);
FIELD(sbdm_budget_t, default_error, 112, 8);
SIZE(sbdm_budget_t, 120);

FIELD(sbdm_context_options_t, size, 0, 8);
FIELD(sbdm_context_options_t, threads, 8, 4);
FIELD(sbdm_context_options_t, isa, 12, 4);
FIELD(sbdm_context_options_t, allocate, 16, 8);
FIELD(sbdm_context_options_t, release, 24, 8);
FIELD(sbdm_context_options_t, allocator_data, 32, 8);
SIZE(sbdm_context_options_t, 40);

FIELD(sbdm_progress_t, size, 0, 8);
FIELD(sbdm_progress_t, stage, 8, 4);
FIELD(sbdm_progress_t, reserved, 12, 4);
FIELD(sbdm_progress_t, done, 16, 8);
FIELD(sbdm_progress_t, fraction, 24, 8);
FIELD(sbdm_progress_t, error, 32, 8);
SIZE(sbdm_progress_t, 40);

FIELD(sbdm_potential_batch_t, size, 0, 8);
FIELD(sbdm_potential_batch_t, first_row, 8, 8);
FIELD(sbdm_potential_batch_t, rows, 16, 8);
FIELD(sbdm_potential_batch_t, columns, 24, 8);
FIELD(sbdm_potential_batch_t, points, 32, 8);
FIELD(sbdm_potential_batch_t, potentials, 40, 8);
FIELD(sbdm_potential_batch_t, gradients, 48, 8);
SIZE(sbdm_potential_batch_t, 56);

FIELD(sbdm_potential_t, size, 0, 8);
FIELD(sbdm_potential_t, evaluate, 8, 8);
FIELD(sbdm_potential_t, user, 16, 8);
FIELD(sbdm_potential_t, concurrent, 24, 4);
FIELD(sbdm_potential_t, reserved, 28, 4);
SIZE(sbdm_potential_t, 32);

FIELD(sbdm_langevin_options_t, size, 0, 8);
FIELD(sbdm_langevin_options_t, seed, 8, 8);
FIELD(sbdm_langevin_options_t, first_sample, 16, 8);
FIELD(sbdm_langevin_options_t, warm_up, 24, 8);
FIELD(sbdm_langevin_options_t, thinning, 32, 8);
FIELD(sbdm_langevin_options_t, step_size, 40, 8);
FIELD(sbdm_langevin_options_t, acceptance, 48, 8);
FIELD(sbdm_langevin_options_t, unadjusted, 56, 4);
FIELD(sbdm_langevin_options_t, reserved, 60, 4);
FIELD(sbdm_langevin_options_t, explicit_zeros, 64, 8);
SIZE(sbdm_langevin_options_t, 72);

FIELD(sbdm_langevin_report_t, size, 0, 8);
FIELD(sbdm_langevin_report_t, step_size, 8, 8);
FIELD(sbdm_langevin_report_t, acceptance, 16, 8);
FIELD(sbdm_langevin_report_t, r_hat, 24, 8);
FIELD(sbdm_langevin_report_t, impossible_moves, 32, 8);
SIZE(sbdm_langevin_report_t, 40);

FIELD(sbdm_flow_options_t, size, 0, 8);
FIELD(sbdm_flow_options_t, seed, 8, 8);
FIELD(sbdm_flow_options_t, first_sample, 16, 8);
FIELD(sbdm_flow_options_t, tolerance, 24, 8);
FIELD(sbdm_flow_options_t, probes, 32, 8);
SIZE(sbdm_flow_options_t, 40);

FIELD(sbdm_input_t, data, 0, 8);
FIELD(sbdm_input_t, rows, 8, 8);
FIELD(sbdm_input_t, columns, 16, 8);
FIELD(sbdm_input_t, stride, 24, 8);
FIELD(sbdm_input_t, type, 32, 4);
FIELD(sbdm_input_t, order, 36, 4);
SIZE(sbdm_input_t, 40);

FIELD(sbdm_output_t, data, 0, 8);
FIELD(sbdm_output_t, rows, 8, 8);
FIELD(sbdm_output_t, columns, 16, 8);
FIELD(sbdm_output_t, stride, 24, 8);
FIELD(sbdm_output_t, type, 32, 4);
FIELD(sbdm_output_t, order, 36, 4);
SIZE(sbdm_output_t, 40);

FIELD(sbdm_mixture_options_t, size, 0, 8);
FIELD(sbdm_mixture_options_t, seed, 8, 8);
FIELD(sbdm_mixture_options_t, components, 16, 8);
FIELD(sbdm_mixture_options_t, max_iterations, 24, 8);
FIELD(sbdm_mixture_options_t, tolerance, 32, 8);
FIELD(sbdm_mixture_options_t, explicit_zeros, 40, 8);
SIZE(sbdm_mixture_options_t, 48);

FIELD(sbdm_domain_t, lower, 0, 8);
FIELD(sbdm_domain_t, upper, 8, 8);
FIELD(sbdm_domain_t, integer, 16, 4);
FIELD(sbdm_domain_t, reserved, 20, 4);
SIZE(sbdm_domain_t, 24);

FIELD(sbdm_model_options_t, size, 0, 8);
FIELD(sbdm_model_options_t, network, 8, 8);
FIELD(sbdm_model_options_t, approximator, 16, 8);
FIELD(sbdm_model_options_t, form, 24, 4);
FIELD(sbdm_model_options_t, scaling, 28, 4);
FIELD(sbdm_model_options_t, horizon, 32, 8);
FIELD(sbdm_model_options_t, last_time, 40, 8);
FIELD(sbdm_model_options_t, time_draw, 48, 4);
FIELD(sbdm_model_options_t, reserved, 52, 4);
FIELD(sbdm_model_options_t, training_times, 56, 8);
FIELD(sbdm_model_options_t, training_time_count, 64, 8);
FIELD(sbdm_model_options_t, domains, 72, 8);
FIELD(sbdm_model_options_t, domain_count, 80, 8);
FIELD(sbdm_model_options_t, columns, 88, 8);
FIELD(sbdm_model_options_t, column_count, 96, 8);
FIELD(sbdm_model_options_t, condition_columns, 104, 8);
FIELD(sbdm_model_options_t, condition_column_count, 112, 8);
FIELD(sbdm_model_options_t, least_people, 120, 8);
FIELD(sbdm_model_options_t, rules, 128, 8);
FIELD(sbdm_model_options_t, rule_count, 136, 8);
SIZE(sbdm_model_options_t, 144);

FIELD(sbdm_sample_options_t, size, 0, 8);
FIELD(sbdm_sample_options_t, seed, 8, 8);
FIELD(sbdm_sample_options_t, first_sample, 16, 8);
FIELD(sbdm_sample_options_t, steps, 24, 8);
FIELD(sbdm_sample_options_t, scheme, 32, 4);
FIELD(sbdm_sample_options_t, grid, 36, 4);
FIELD(sbdm_sample_options_t, times, 40, 8);
FIELD(sbdm_sample_options_t, keep, 48, 4);
FIELD(sbdm_sample_options_t, reserved, 52, 4);
FIELD(sbdm_sample_options_t, explicit_zeros, 56, 8);
FIELD(sbdm_sample_options_t, time_count, 64, 8);
FIELD(sbdm_sample_options_t, start, 72, 8);
FIELD(sbdm_sample_options_t, best_of, 80, 8);
SIZE(sbdm_sample_options_t, 88);

FIELD(sbdm_network_options_t, size, 0, 8);
FIELD(sbdm_network_options_t, width, 8, 4);
FIELD(sbdm_network_options_t, blocks, 12, 4);
FIELD(sbdm_network_options_t, learning_rate, 16, 8);
FIELD(sbdm_network_options_t, weight_decay, 24, 8);
FIELD(sbdm_network_options_t, averaging, 32, 8);
FIELD(sbdm_network_options_t, explicit_zeros, 40, 8);
FIELD(sbdm_network_options_t, optimizer, 48, 4);
FIELD(sbdm_network_options_t, activation, 52, 4);
SIZE(sbdm_network_options_t, 56);

FIELD(dfm_plan_options_t, size, 0, 8);
FIELD(dfm_plan_options_t, sigma, 8, 8);
FIELD(dfm_plan_options_t, network, 16, 8);
FIELD(dfm_plan_options_t, approximator, 24, 8);
FIELD(dfm_plan_options_t, sinkhorn, 32, 8);
FIELD(dfm_plan_options_t, method, 40, 4);
FIELD(dfm_plan_options_t, coupling, 44, 4);
FIELD(dfm_plan_options_t, both_directions, 48, 4);
FIELD(dfm_plan_options_t, save_points, 52, 4);
FIELD(dfm_plan_options_t, growth, 56, 4);
FIELD(dfm_plan_options_t, keep_pairs, 60, 4);
FIELD(dfm_plan_options_t, growth_penalty, 64, 8);
SIZE(dfm_plan_options_t, 72);

FIELD(dfm_course_t, size, 0, 8);
FIELD(dfm_course_t, points, 8, 8);
FIELD(dfm_course_t, times, 16, 8);
FIELD(dfm_course_t, labels, 24, 8);
FIELD(dfm_course_t, conditions, 32, 8);
FIELD(dfm_course_t, totals, 40, 8);
FIELD(dfm_course_t, growth_rates, 48, 8);
FIELD(dfm_course_t, parents, 56, 8);
SIZE(dfm_course_t, 64);

FIELD(dfm_fates_t, size, 0, 8);
FIELD(dfm_fates_t, ends, 8, 8);
FIELD(dfm_fates_t, states, 16, 8);
FIELD(dfm_fates_t, types, 24, 8);
FIELD(dfm_fates_t, draws, 32, 8);
FIELD(dfm_fates_t, probabilities, 40, 8);
FIELD(dfm_fates_t, transitions, 48, 8);
FIELD(dfm_fates_t, ancestors, 56, 8);
SIZE(dfm_fates_t, 64);

FIELD(sbdm_place_t, size, 0, 8);
FIELD(sbdm_place_t, argument, 8, 8);
FIELD(sbdm_place_t, row, 16, 8);
FIELD(sbdm_place_t, column, 24, 8);
FIELD(sbdm_place_t, system_error, 32, 8);
SIZE(sbdm_place_t, 40);

FIELD(sbdm_tempering_options_t, size, 0, 8);
FIELD(sbdm_tempering_options_t, seed, 8, 8);
FIELD(sbdm_tempering_options_t, reference, 16, 8);
FIELD(sbdm_tempering_options_t, explicit_zeros, 24, 8);
SIZE(sbdm_tempering_options_t, 32);

FIELD(sbdm_tempering_report_t, size, 0, 8);
FIELD(sbdm_tempering_report_t, log_evidence, 8, 8);
FIELD(sbdm_tempering_report_t, effective_size, 16, 8);
FIELD(sbdm_tempering_report_t, temperatures, 24, 8);
FIELD(sbdm_tempering_report_t, evaluations, 32, 8);
SIZE(sbdm_tempering_report_t, 40);

FIELD(sbdm_posterior_options_t, size, 0, 8);
FIELD(sbdm_posterior_options_t, model, 8, 8);
FIELD(sbdm_posterior_options_t, prior, 16, 8);
FIELD(sbdm_posterior_options_t, route, 24, 4);
FIELD(sbdm_posterior_options_t, reserved, 28, 4);
SIZE(sbdm_posterior_options_t, 32);

FIELD(sbdm_posterior_report_t, size, 0, 8);
FIELD(sbdm_posterior_report_t, route, 8, 4);
FIELD(sbdm_posterior_report_t, reason, 12, 4);
FIELD(sbdm_posterior_report_t, gain, 16, 8);
FIELD(sbdm_posterior_report_t, gain_error, 24, 8);
FIELD(sbdm_posterior_report_t, simulations, 32, 8);
FIELD(sbdm_posterior_report_t, failed, 40, 8);
FIELD(sbdm_posterior_report_t, prior_components, 48, 8);
FIELD(sbdm_posterior_report_t, likelihood_components, 56, 8);
SIZE(sbdm_posterior_report_t, 64);

FIELD(sbdm_inference_options_t, size, 0, 8);
FIELD(sbdm_inference_options_t, seed, 8, 8);
FIELD(sbdm_inference_options_t, first_sample, 16, 8);
FIELD(sbdm_inference_options_t, trials, 24, 8);
FIELD(sbdm_inference_options_t, particles, 32, 8);
FIELD(sbdm_inference_options_t, proposal, 40, 4);
FIELD(sbdm_inference_options_t, accept_outliers, 44, 4);
FIELD(sbdm_inference_options_t, log_evidence, 48, 8);
FIELD(sbdm_inference_options_t, explicit_zeros, 56, 8);
SIZE(sbdm_inference_options_t, 64);

FIELD(dfm_report_t, size, 0, 8);
FIELD(dfm_report_t, columns, 8, 8);
FIELD(dfm_report_t, rounds, 16, 8);
FIELD(dfm_report_t, has_backward, 24, 4);
FIELD(dfm_report_t, sigma_origin, 28, 4);
FIELD(dfm_report_t, sigma, 32, 8);
FIELD(dfm_report_t, coupling_error, 40, 8);
FIELD(dfm_report_t, partners, 48, 8);
FIELD(dfm_report_t, target_distance, 56, 8);
FIELD(dfm_report_t, gaussian_distance, 64, 8);
FIELD(dfm_report_t, times, 72, 8);
FIELD(dfm_report_t, worst_segment, 80, 8);
FIELD(dfm_report_t, labels, 88, 8);
FIELD(dfm_report_t, condition_columns, 96, 8);
FIELD(dfm_report_t, wild_rows, 104, 8);
FIELD(dfm_report_t, growth_penalty, 112, 8);
FIELD(dfm_report_t, effective_share, 120, 8);
SIZE(dfm_report_t, 128);

FIELD(dfm_round_report_t, size, 0, 8);
FIELD(dfm_round_report_t, coupling_change, 8, 8);
FIELD(dfm_round_report_t, marginal_change, 16, 8);
FIELD(dfm_round_report_t, target_distance, 24, 8);
FIELD(dfm_round_report_t, source_distance, 32, 8);
SIZE(dfm_round_report_t, 40);

FIELD(dfm_transport_options_t, size, 0, 8);
FIELD(dfm_transport_options_t, seed, 8, 8);
FIELD(dfm_transport_options_t, first_sample, 16, 8);
FIELD(dfm_transport_options_t, draws, 24, 8);
FIELD(dfm_transport_options_t, steps, 32, 8);
FIELD(dfm_transport_options_t, times, 40, 8);
FIELD(dfm_transport_options_t, time_count, 48, 8);
FIELD(dfm_transport_options_t, keep, 56, 4);
FIELD(dfm_transport_options_t, deterministic, 60, 4);
FIELD(dfm_transport_options_t, energy, 64, 8);
FIELD(dfm_transport_options_t, explicit_zeros, 72, 8);
FIELD(dfm_transport_options_t, labels, 80, 8);
FIELD(dfm_transport_options_t, conditions, 88, 8);
FIELD(dfm_transport_options_t, weights, 96, 8);
FIELD(dfm_transport_options_t, growth_rates, 104, 8);
SIZE(dfm_transport_options_t, 112);

FIELD(sbdm_process_options_t, size, 0, 8);
FIELD(sbdm_process_options_t, seed, 8, 8);
FIELD(sbdm_process_options_t, first_sample, 16, 8);
FIELD(sbdm_process_options_t, transition, 24, 4);
FIELD(sbdm_process_options_t, keep, 28, 4);
FIELD(sbdm_process_options_t, explicit_zeros, 32, 8);
SIZE(sbdm_process_options_t, 40);

FIELD(sbdm_noise_options_t, size, 0, 8);
FIELD(sbdm_noise_options_t, seed, 8, 8);
FIELD(sbdm_noise_options_t, first_sample, 16, 8);
FIELD(sbdm_noise_options_t, stream, 24, 4);
FIELD(sbdm_noise_options_t, step, 28, 4);
FIELD(sbdm_noise_options_t, explicit_zeros, 32, 8);
SIZE(sbdm_noise_options_t, 40);

FIELD(sbdm_step_t, time, 0, 8);
FIELD(sbdm_step_t, state, 8, 8);
FIELD(sbdm_step_t, field, 16, 8);
FIELD(sbdm_step_t, previous_field, 24, 8);
FIELD(sbdm_step_t, noise, 32, 8);
SIZE(sbdm_step_t, 40);

FIELD(sbdm_field_batch_t, size, 0, 8);
FIELD(sbdm_field_batch_t, first_row, 8, 8);
FIELD(sbdm_field_batch_t, rows, 16, 8);
FIELD(sbdm_field_batch_t, columns, 24, 8);
FIELD(sbdm_field_batch_t, time, 32, 8);
FIELD(sbdm_field_batch_t, points, 40, 8);
FIELD(sbdm_field_batch_t, values, 48, 8);
SIZE(sbdm_field_batch_t, 56);

FIELD(sbdm_field_t, size, 0, 8);
FIELD(sbdm_field_t, evaluate, 8, 8);
FIELD(sbdm_field_t, user, 16, 8);
FIELD(sbdm_field_t, concurrent, 24, 4);
FIELD(sbdm_field_t, reserved, 28, 4);
SIZE(sbdm_field_t, 32);

FIELD(sbdm_sampler_options_t, size, 0, 8);
FIELD(sbdm_sampler_options_t, seed, 8, 8);
FIELD(sbdm_sampler_options_t, first_sample, 16, 8);
FIELD(sbdm_sampler_options_t, keep, 24, 4);
FIELD(sbdm_sampler_options_t, reserved, 28, 4);
FIELD(sbdm_sampler_options_t, explicit_zeros, 32, 8);
SIZE(sbdm_sampler_options_t, 40);

FIELD(sinkhorn_options_t, size, 0, 8);
FIELD(sinkhorn_options_t, tolerance, 8, 8);
FIELD(sinkhorn_options_t, max_iterations, 16, 8);
FIELD(sinkhorn_options_t, source_penalty, 24, 8);
FIELD(sinkhorn_options_t, target_penalty, 32, 8);
FIELD(sinkhorn_options_t, memory_bytes, 40, 8);
FIELD(sinkhorn_options_t, method, 48, 4);
FIELD(sinkhorn_options_t, relative_epsilon, 52, 4);
FIELD(sinkhorn_options_t, warm_start, 56, 4);
FIELD(sinkhorn_options_t, metric, 60, 4);
FIELD(sinkhorn_options_t, initial_target_potential, 64, 8);
FIELD(sinkhorn_options_t, explicit_zeros, 72, 8);
FIELD(sinkhorn_options_t, cost, 80, 8);
FIELD(sinkhorn_options_t, gap, 88, 8);
FIELD(sinkhorn_options_t, mass, 96, 8);
SIZE(sinkhorn_options_t, 104);

FIELD(sinkhorn_align_options_t, size, 0, 8);
FIELD(sinkhorn_align_options_t, source_features, 8, 8);
FIELD(sinkhorn_align_options_t, target_features, 16, 8);
FIELD(sinkhorn_align_options_t, alpha, 24, 8);
FIELD(sinkhorn_align_options_t, least_gain, 32, 8);
FIELD(sinkhorn_align_options_t, max_steps, 40, 8);
FIELD(sinkhorn_align_options_t, explicit_zeros, 48, 8);
SIZE(sinkhorn_align_options_t, 56);

FIELD(sinkhorn_batch_t, size, 0, 8);
FIELD(sinkhorn_batch_t, count, 8, 8);
FIELD(sinkhorn_batch_t, sources, 16, 8);
FIELD(sinkhorn_batch_t, targets, 24, 8);
FIELD(sinkhorn_batch_t, source_weights, 32, 8);
FIELD(sinkhorn_batch_t, target_weights, 40, 8);
FIELD(sinkhorn_batch_t, solvers, 48, 8);
SIZE(sinkhorn_batch_t, 56);

FIELD(sinkhorn_cost_t, size, 0, 8);
FIELD(sinkhorn_cost_t, tile, 8, 8);
FIELD(sinkhorn_cost_t, gradient, 16, 8);
FIELD(sinkhorn_cost_t, user, 24, 8);
FIELD(sinkhorn_cost_t, concurrent, 32, 4);
FIELD(sinkhorn_cost_t, reserved, 36, 4);
SIZE(sinkhorn_cost_t, 40);

FIELD(sinkhorn_grid_t, size, 0, 8);
FIELD(sinkhorn_grid_t, axes, 8, 8);
FIELD(sinkhorn_grid_t, cells, 16, 24);
FIELD(sinkhorn_grid_t, spacings, 40, 24);
SIZE(sinkhorn_grid_t, 64);

FIELD(sinkhorn_barycentre_options_t, size, 0, 8);
FIELD(sinkhorn_barycentre_options_t, weights, 8, 8);
FIELD(sinkhorn_barycentre_options_t, tolerance, 16, 8);
FIELD(sinkhorn_barycentre_options_t, max_iterations, 24, 8);
FIELD(sinkhorn_barycentre_options_t, debias, 32, 4);
FIELD(sinkhorn_barycentre_options_t, reserved, 36, 4);
SIZE(sinkhorn_barycentre_options_t, 40);

FIELD(sinkhorn_result_t, size, 0, 8);
FIELD(sinkhorn_result_t, source_count, 8, 8);
FIELD(sinkhorn_result_t, target_count, 16, 8);
FIELD(sinkhorn_result_t, columns, 24, 8);
FIELD(sinkhorn_result_t, iterations, 32, 8);
FIELD(sinkhorn_result_t, epsilon, 40, 8);
FIELD(sinkhorn_result_t, tolerance, 48, 8);
FIELD(sinkhorn_result_t, marginal_error, 56, 8);
FIELD(sinkhorn_result_t, transport_cost, 64, 8);
FIELD(sinkhorn_result_t, objective, 72, 8);
FIELD(sinkhorn_result_t, mass, 80, 8);
FIELD(sinkhorn_result_t, lower_bound, 88, 8);
FIELD(sinkhorn_result_t, upper_bound, 96, 8);
FIELD(sinkhorn_result_t, distortion, 104, 8);
SIZE(sinkhorn_result_t, 112);

FIELD(sbdm_training_options_t, size, 0, 8);
FIELD(sbdm_training_options_t, seed, 8, 8);
FIELD(sbdm_training_options_t, steps, 16, 8);
FIELD(sbdm_training_options_t, seconds, 24, 8);
FIELD(sbdm_training_options_t, batch_rows, 32, 8);
FIELD(sbdm_training_options_t, validation_share, 40, 8);
FIELD(sbdm_training_options_t, patience, 48, 8);
FIELD(sbdm_training_options_t, explicit_zeros, 56, 8);
FIELD(sbdm_training_options_t, rows, 64, 8);
SIZE(sbdm_training_options_t, 72);

FIELD(sbdm_training_report_t, size, 0, 8);
FIELD(sbdm_training_report_t, stop, 8, 4);
FIELD(sbdm_training_report_t, reserved, 12, 4);
FIELD(sbdm_training_report_t, steps, 16, 8);
FIELD(sbdm_training_report_t, best_step, 24, 8);
FIELD(sbdm_training_report_t, checkpoints, 32, 8);
FIELD(sbdm_training_report_t, training_rows, 40, 8);
FIELD(sbdm_training_report_t, validation_rows, 48, 8);
FIELD(sbdm_training_report_t, first_loss, 56, 8);
FIELD(sbdm_training_report_t, best_loss, 64, 8);
FIELD(sbdm_training_report_t, seconds, 72, 8);
SIZE(sbdm_training_report_t, 80);

FIELD(sbdm_column_t, size, 0, 8);
FIELD(sbdm_column_t, index, 8, 8);
FIELD(sbdm_column_t, kind, 16, 4);
FIELD(sbdm_column_t, gaps, 20, 4);
FIELD(sbdm_column_t, lower, 24, 8);
FIELD(sbdm_column_t, upper, 32, 8);
SIZE(sbdm_column_t, 40);

FIELD(sbdm_rows_t, size, 0, 8);
FIELD(sbdm_rows_t, count, 8, 8);
FIELD(sbdm_rows_t, weights, 16, 8);
FIELD(sbdm_rows_t, groups, 24, 8);
FIELD(sbdm_rows_t, held_out, 32, 8);
SIZE(sbdm_rows_t, 40);

FIELD(sbdm_quality_t, size, 0, 8);
FIELD(sbdm_quality_t, rows, 8, 8);
FIELD(sbdm_quality_t, worst_column, 16, 8);
FIELD(sbdm_quality_t, worst_distance, 24, 8);
FIELD(sbdm_quality_t, real_worst_distance, 32, 8);
FIELD(sbdm_quality_t, dependence_error, 40, 8);
FIELD(sbdm_quality_t, real_dependence_error, 48, 8);
FIELD(sbdm_quality_t, independent_dependence_error, 56, 8);
FIELD(sbdm_quality_t, near_copies, 64, 8);
FIELD(sbdm_quality_t, real_near_copies, 72, 8);
FIELD(sbdm_quality_t, learned_nothing, 80, 4);
FIELD(sbdm_quality_t, still_improving, 84, 4);
FIELD(sbdm_quality_t, membership_auc, 88, 8);
FIELD(sbdm_quality_t, groups, 96, 8);
FIELD(sbdm_quality_t, detection_auc, 104, 8);
FIELD(sbdm_quality_t, clue, 112, 4);
FIELD(sbdm_quality_t, reserved, 116, 4);
FIELD(sbdm_quality_t, clue_column, 120, 8);
FIELD(sbdm_quality_t, clue_other, 128, 8);
SIZE(sbdm_quality_t, 136);

FIELD(sbdm_column_report_t, size, 0, 8);
FIELD(sbdm_column_report_t, kind, 8, 4);
FIELD(sbdm_column_report_t, gaps, 12, 4);
FIELD(sbdm_column_report_t, levels, 16, 8);
FIELD(sbdm_column_report_t, modes, 24, 8);
FIELD(sbdm_column_report_t, lower, 32, 8);
FIELD(sbdm_column_report_t, upper, 40, 8);
FIELD(sbdm_column_report_t, step, 48, 8);
FIELD(sbdm_column_report_t, distance, 56, 8);
FIELD(sbdm_column_report_t, pooled_code, 64, 8);
SIZE(sbdm_column_report_t, 72);

FIELD(sbdm_calibration_t, size, 0, 8);
FIELD(sbdm_calibration_t, worst_column, 8, 8);
FIELD(sbdm_calibration_t, worst_distance, 16, 8);
FIELD(sbdm_calibration_t, p_value, 24, 8);
FIELD(sbdm_calibration_t, coverage_50, 32, 8);
FIELD(sbdm_calibration_t, coverage_90, 40, 8);
FIELD(sbdm_calibration_t, explained, 48, 8);
SIZE(sbdm_calibration_t, 56);

FIELD(sbdm_heading_t, size, 0, 8);
FIELD(sbdm_heading_t, name, 8, 8);
FIELD(sbdm_heading_t, type, 16, 8);
FIELD(sbdm_heading_t, labels, 24, 8);
FIELD(sbdm_heading_t, label_count, 32, 8);
SIZE(sbdm_heading_t, 40);

FIELD(sbdm_term_t, column, 0, 8);
FIELD(sbdm_term_t, factor, 8, 8);
FIELD(sbdm_term_t, part, 16, 4);
FIELD(sbdm_term_t, reserved, 20, 4);
SIZE(sbdm_term_t, 24);

FIELD(sbdm_rule_t, size, 0, 8);
FIELD(sbdm_rule_t, kind, 8, 4);
FIELD(sbdm_rule_t, forbidden, 12, 4);
FIELD(sbdm_rule_t, column, 16, 8);
FIELD(sbdm_rule_t, terms, 24, 8);
FIELD(sbdm_rule_t, term_count, 32, 8);
FIELD(sbdm_rule_t, exceptions, 40, 8);
SIZE(sbdm_rule_t, 48);
