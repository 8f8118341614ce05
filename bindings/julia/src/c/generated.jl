# Generated from the public headers by bindings/generate/run.py. Do not edit.

const SBDM_SEED_NEXT = 0x5eed5eed5eed5eed

primitive type sbdm_status_t <: Choice 32 end
choices(::Type{sbdm_status_t}) = (
    :ok => 0,
    :invalid_argument => 1,
    :out_of_memory => 2,
    :not_converged => 3,
    :cancelled => 4,
    :not_finite => 5,
    :callback_failed => 6,
    :unsupported => 7,
    :not_ready => 8,
    :system_error => 9,
    :infeasible => 10,
    :bad_file => 11,
)

primitive type sbdm_isa_t <: Choice 32 end
choices(::Type{sbdm_isa_t}) = (
    :best => 0,
    :portable => 1,
    :avx2 => 2,
    :avx512 => 3,
    :neon => 4,
    :avx512_bf16 => 5,
)

primitive type sbdm_stage_t <: Choice 32 end
choices(::Type{sbdm_stage_t}) = (
    :training => 1,
    :sampling => 2,
    :sinkhorn => 3,
    :plan => 4,
    :distance => 5,
    :table => 6,
)

primitive type sbdm_ability_t <: Choice 32 end
choices(::Type{sbdm_ability_t}) = (
    :any_shape => 1,
    :row_loss => 2,
    :same_inputs => 4,
    :second_order => 8,
)

primitive type sbdm_optimizer_t <: Choice 32 end
choices(::Type{sbdm_optimizer_t}) = (
    :default => 0,
    :soap => 1,
    :adamw => 2,
)

primitive type sbdm_activation_t <: Choice 32 end
choices(::Type{sbdm_activation_t}) = (
    :even => 0,
    :silu => 1,
)

primitive type sbdm_type_t <: Choice 32 end
choices(::Type{sbdm_type_t}) = (
    :float32 => 1,
    :float64 => 2,
)

primitive type sbdm_order_t <: Choice 32 end
choices(::Type{sbdm_order_t}) = (
    :row_major => 0,
    :column_major => 1,
)

primitive type sbdm_transition_t <: Choice 32 end
choices(::Type{sbdm_transition_t}) = (
    :exact => 0,
    :euler_maruyama => 1,
)

primitive type sbdm_keep_t <: Choice 32 end
choices(::Type{sbdm_keep_t}) = (
    :end => 0,
    :path => 1,
)

primitive type sbdm_grid_t <: Choice 32 end
choices(::Type{sbdm_grid_t}) = (
    :default => 0,
    :noise_level => 1,
    :uniform => 2,
)

primitive type sbdm_scheme_t <: Choice 32 end
choices(::Type{sbdm_scheme_t}) = (
    :second_order_sde => 5,
    :second_order_ode => 1,
    :exponential => 2,
    :euler_maruyama => 3,
    :default => 4,
)

primitive type sbdm_column_kind_t <: Choice 32 end
choices(::Type{sbdm_column_kind_t}) = (
    :found => 0,
    :continuous => 1,
    :integer => 2,
    :category => 3,
    :date => 8,
    :constant => 4,
    :few_valued => 5,
    :mixed => 6,
    :derived => 7,
)

primitive type sbdm_rule_kind_t <: Choice 32 end
choices(::Type{sbdm_rule_kind_t}) = (
    :sum => 0,
    :product => 1,
    :lookup => 2,
    :order => 3,
    :one_hot => 4,
)

primitive type sbdm_part_t <: Choice 32 end
choices(::Type{sbdm_part_t}) = (
    :value => 0,
    :year => 1,
    :month => 2,
    :day => 3,
    :weekday => 4,
    :hour => 5,
    :minute => 6,
)

primitive type sbdm_clue_t <: Choice 32 end
choices(::Type{sbdm_clue_t}) = (
    :none => 0,
    :value => 1,
    :last_digits => 2,
    :day => 3,
    :weekday => 4,
    :hour => 5,
    :minute => 6,
    :difference => 7,
    :sum => 8,
    :product => 9,
    :ratio => 10,
)

primitive type sbdm_stop_t <: Choice 32 end
choices(::Type{sbdm_stop_t}) = (
    :nothing_to_learn => 0,
    :steps => 1,
    :seconds => 2,
    :no_improvement => 3,
    :cancelled => 4,
)

primitive type sbdm_form_t <: Choice 32 end
choices(::Type{sbdm_form_t}) = (
    :default => 0,
    :velocity => 1,
    :denoised => 2,
    :noise => 3,
    :score => 4,
    :relative_score => 5,
)

primitive type sbdm_scaling_t <: Choice 32 end
choices(::Type{sbdm_scaling_t}) = (
    :default => 0,
    :whiten => 1,
    :columns => 2,
    :none => 3,
)

primitive type sbdm_time_draw_t <: Choice 32 end
choices(::Type{sbdm_time_draw_t}) = (
    :adaptive => 0,
    :uniform => 1,
)

primitive type sbdm_basis_t <: Choice 32 end
choices(::Type{sbdm_basis_t}) = (
    :model => 1,
    :given_error => 2,
    :reference => 3,
    :density => 4,
)

primitive type sinkhorn_side_t <: Choice 32 end
choices(::Type{sinkhorn_side_t}) = (
    :source => 0,
    :target => 1,
)

primitive type sinkhorn_method_t <: Choice 32 end
choices(::Type{sinkhorn_method_t}) = (
    :accelerated => 0,
    :plain_exact_source => 1,
    :plain_exact_target => 2,
)

primitive type sinkhorn_metric_t <: Choice 32 end
choices(::Type{sinkhorn_metric_t}) = (
    :squared => 0,
    :euclidean => 1,
    :manhattan => 2,
    :cosine => 3,
)

primitive type dfm_method_t <: Choice 32 end
choices(::Type{dfm_method_t}) = (
    :matching => 0,
    :gaussian => 1,
    :potentials => 2,
)

primitive type dfm_coupling_t <: Choice 32 end
choices(::Type{dfm_coupling_t}) = (
    :entropic => 0,
    :independent => 1,
    :paired => 2,
)

primitive type dfm_direction_t <: Choice 32 end
choices(::Type{dfm_direction_t}) = (
    :forward => 0,
    :backward => 1,
)

primitive type dfm_sigma_origin_t <: Choice 32 end
choices(::Type{dfm_sigma_origin_t}) = (
    :assumed => 0,
    :given => 1,
    :estimated => 2,
)

primitive type dfm_round_t <: Choice 32 end
choices(::Type{dfm_round_t}) = (
    :alternating => 0,
    :forward_only => 1,
)

primitive type sbdm_route_t <: Choice 32 end
choices(::Type{sbdm_route_t}) = (
    :chosen => 0,
    :diffusion => 1,
    :likelihood => 2,
)

primitive type sbdm_route_reason_t <: Choice 32 end
choices(::Type{sbdm_route_reason_t}) = (
    :held_out => 0,
    :asked => 1,
    :not_comparable => 2,
    :no_likelihood => 3,
)

primitive type sbdm_file_kind_t <: Choice 32 end
choices(::Type{sbdm_file_kind_t}) = (
    :model => 1,
    :plan => 2,
    :posterior => 3,
)

mutable struct sbdm_context_options_t <: Struct
    size::Csize_t
    threads::Int32
    isa::sbdm_isa_t
    allocate::Ptr{Cvoid}
    release::Ptr{Cvoid}
    allocator_data::Ptr{Cvoid}
    sbdm_context_options_t() = initialised(new(), sbdm_context_options_init)
end

mutable struct sbdm_place_t <: Struct
    size::Csize_t
    argument::Cstring
    row::Int64
    column::Int64
    system_error::Int64
    sbdm_place_t() = zeroed(new())
end

mutable struct sbdm_progress_t <: Struct
    size::Csize_t
    stage::sbdm_stage_t
    reserved::Int32
    done::Int64
    fraction::Float64
    error::Float64
    sbdm_progress_t() = zeroed(new())
end

mutable struct sbdm_shape_t <: Struct
    size::Csize_t
    inputs::Int64
    conditions::Int64
    outputs::Int64
    batch_rows::Int64
    training_rows::Int64
    seed::UInt64
    indicators::Int64
    steps::Int64
    weights::Int64
    rank::Int64
    sbdm_shape_t() = initialised(new(), sbdm_shape_init)
end

mutable struct sbdm_batch_t <: Struct
    size::Csize_t
    rows::Int64
    input_columns::Int64
    condition_columns::Int64
    output_columns::Int64
    times::Ptr{Float32}
    inputs::Ptr{Float32}
    conditions::Ptr{Float32}
    outputs::Ptr{Float32}
    scratch::Ptr{Cvoid}
    targets::Ptr{Float32}
    weights::Ptr{Float32}
    weight_columns::Int64
    budget_spent::Float64
    cotangents::Ptr{Float32}
    input_gradients::Ptr{Float32}
    row_loss::Ptr{Cvoid}
    loss_user::Ptr{Cvoid}
    context::Ptr{Cvoid}
    rough::Int64
    same_inputs::Int64
    sbdm_batch_t() = initialised(new(), sbdm_batch_init)
end

mutable struct sbdm_approximator_t <: Struct
    size::Csize_t
    user::Ptr{Cvoid}
    concurrent::Int32
    reserved::Int32
    evaluate::Ptr{Cvoid}
    create::Ptr{Cvoid}
    destroy::Ptr{Cvoid}
    scratch_size::Ptr{Cvoid}
    train_step::Ptr{Cvoid}
    input_gradient::Ptr{Cvoid}
    state_size::Ptr{Cvoid}
    save::Ptr{Cvoid}
    load::Ptr{Cvoid}
    abilities::Int64
    sbdm_approximator_t() = initialised(new(), sbdm_approximator_init)
end

mutable struct sbdm_network_options_t <: Struct
    size::Csize_t
    width::Int32
    blocks::Int32
    learning_rate::Float64
    weight_decay::Float64
    averaging::Float64
    explicit_zeros::Int64
    optimizer::sbdm_optimizer_t
    activation::sbdm_activation_t
    sbdm_network_options_t() = initialised(new(), sbdm_network_options_init)
end

mutable struct sbdm_input_t <: Struct
    data::Ptr{Cvoid}
    rows::Int64
    columns::Int64
    stride::Int64
    type::sbdm_type_t
    order::Int32
    sbdm_input_t() = zeroed(new())
end

mutable struct sbdm_output_t <: Struct
    data::Ptr{Cvoid}
    rows::Int64
    columns::Int64
    stride::Int64
    type::sbdm_type_t
    order::Int32
    sbdm_output_t() = zeroed(new())
end

mutable struct sbdm_process_options_t <: Struct
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    transition::sbdm_transition_t
    keep::sbdm_keep_t
    explicit_zeros::Int64
    sbdm_process_options_t() = initialised(new(), sbdm_process_options_init)
end

mutable struct sbdm_step_t <: Struct
    time::Float64
    state::Float64
    field::Float64
    previous_field::Float64
    noise::Float64
    sbdm_step_t() = zeroed(new())
end

mutable struct sbdm_field_batch_t <: Struct
    size::Csize_t
    first_row::Int64
    rows::Int64
    columns::Int64
    time::Float64
    points::Ptr{Float32}
    values::Ptr{Float32}
    sbdm_field_batch_t() = zeroed(new())
end

mutable struct sbdm_field_t <: Struct
    size::Csize_t
    evaluate::Ptr{Cvoid}
    user::Ptr{Cvoid}
    concurrent::Int32
    reserved::Int32
    sbdm_field_t() = initialised(new(), sbdm_field_init)
end

mutable struct sbdm_sampler_options_t <: Struct
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    keep::sbdm_keep_t
    reserved::Int32
    explicit_zeros::Int64
    sbdm_sampler_options_t() = initialised(new(), sbdm_sampler_options_init)
end

mutable struct sbdm_column_t <: Struct
    size::Csize_t
    index::Int64
    kind::sbdm_column_kind_t
    gaps::Int32
    lower::Float64
    upper::Float64
    sbdm_column_t() = initialised(new(), sbdm_column_init)
end

mutable struct sbdm_heading_t <: Struct
    size::Csize_t
    name::Cstring
    type::Cstring
    labels::Cstring
    label_count::Int64
    sbdm_heading_t() = zeroed(new())
end

mutable struct sbdm_term_t <: Struct
    column::Int64
    factor::Float64
    part::sbdm_part_t
    reserved::Int32
    sbdm_term_t() = zeroed(new())
end

mutable struct sbdm_rule_t <: Struct
    size::Csize_t
    kind::sbdm_rule_kind_t
    forbidden::Int32
    column::Int64
    terms::Ptr{sbdm_term_t}
    term_count::Int64
    exceptions::Float64
    sbdm_rule_t() = zeroed(new())
end

mutable struct sbdm_rows_t <: Struct
    size::Csize_t
    count::Int64
    weights::Ptr{sbdm_input_t}
    groups::Ptr{Int64}
    held_out::Ptr{UInt8}
    sbdm_rows_t() = initialised(new(), sbdm_rows_init)
end

mutable struct sbdm_quality_t <: Struct
    size::Csize_t
    rows::Int64
    worst_column::Int64
    worst_distance::Float64
    real_worst_distance::Float64
    dependence_error::Float64
    real_dependence_error::Float64
    independent_dependence_error::Float64
    near_copies::Float64
    real_near_copies::Float64
    learned_nothing::Int32
    still_improving::Int32
    membership_auc::Float64
    groups::Int64
    detection_auc::Float64
    clue::sbdm_clue_t
    reserved::Int32
    clue_column::Int64
    clue_other::Int64
    sbdm_quality_t() = zeroed(new())
end

mutable struct sbdm_column_report_t <: Struct
    size::Csize_t
    kind::sbdm_column_kind_t
    gaps::Int32
    levels::Int64
    modes::Int64
    lower::Float64
    upper::Float64
    step::Float64
    distance::Float64
    pooled_code::Float64
    sbdm_column_report_t() = zeroed(new())
end

mutable struct sbdm_training_options_t <: Struct
    size::Csize_t
    seed::UInt64
    steps::Int64
    seconds::Float64
    batch_rows::Int64
    validation_share::Float64
    patience::Float64
    explicit_zeros::Int64
    rows::Ptr{sbdm_rows_t}
    sbdm_training_options_t() = initialised(new(), sbdm_training_options_init)
end

mutable struct sbdm_training_report_t <: Struct
    size::Csize_t
    stop::sbdm_stop_t
    reserved::Int32
    steps::Int64
    best_step::Int64
    checkpoints::Int64
    training_rows::Int64
    validation_rows::Int64
    first_loss::Float64
    best_loss::Float64
    seconds::Float64
    sbdm_training_report_t() = zeroed(new())
end

mutable struct sbdm_domain_t <: Struct
    lower::Float64
    upper::Float64
    integer::Int32
    reserved::Int32
    sbdm_domain_t() = zeroed(new())
end

mutable struct sbdm_model_options_t <: Struct
    size::Csize_t
    network::Ptr{sbdm_network_options_t}
    approximator::Ptr{sbdm_approximator_t}
    form::sbdm_form_t
    scaling::sbdm_scaling_t
    horizon::Float64
    last_time::Float64
    time_draw::sbdm_time_draw_t
    reserved::Int32
    training_times::Ptr{Float64}
    training_time_count::Int64
    domains::Ptr{sbdm_domain_t}
    domain_count::Int64
    columns::Ptr{sbdm_column_t}
    column_count::Int64
    condition_columns::Ptr{sbdm_column_t}
    condition_column_count::Int64
    least_people::Int64
    rules::Ptr{sbdm_rule_t}
    rule_count::Int64
    sbdm_model_options_t() = initialised(new(), sbdm_model_options_init)
end

mutable struct sbdm_sample_options_t <: Struct
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    steps::Int64
    scheme::sbdm_scheme_t
    grid::sbdm_grid_t
    times::Ptr{Float64}
    keep::sbdm_keep_t
    reserved::Int32
    explicit_zeros::Int64
    time_count::Int64
    start::Ptr{sbdm_input_t}
    best_of::Int64
    sbdm_sample_options_t() = initialised(new(), sbdm_sample_options_init)
end

mutable struct sbdm_budget_options_t <: Struct
    size::Csize_t
    seed::UInt64
    draws::Int64
    reference::Ptr{sbdm_approximator_t}
    score_error::Float64
    explicit_zeros::Int64
    sampling::Ptr{sbdm_sample_options_t}
    reference_form::sbdm_form_t
    reserved::Int32
    sbdm_budget_options_t() = initialised(new(), sbdm_budget_options_init)
end

mutable struct sbdm_budget_t <: Struct
    size::Csize_t
    basis::sbdm_basis_t
    reserved::Int32
    steps::Int64
    horizon::Float64
    end_time::Float64
    entropy::Float64
    fisher_information::Float64
    start_term::Float64
    score_term::Float64
    steps_term::Float64
    known_total::Float64
    standard_error::Float64
    total::Float64
    default_steps::Int64
    default_error::Float64
    sbdm_budget_t() = zeroed(new())
end

mutable struct sbdm_calibration_t <: Struct
    size::Csize_t
    worst_column::Int64
    worst_distance::Float64
    p_value::Float64
    coverage_50::Float64
    coverage_90::Float64
    explained::Float64
    sbdm_calibration_t() = zeroed(new())
end

mutable struct sinkhorn_cost_t <: Struct
    size::Csize_t
    tile::Ptr{Cvoid}
    gradient::Ptr{Cvoid}
    user::Ptr{Cvoid}
    concurrent::Int32
    reserved::Int32
    sinkhorn_cost_t() = zeroed(new())
end

mutable struct sinkhorn_options_t <: Struct
    size::Csize_t
    tolerance::Float64
    max_iterations::Int64
    source_penalty::Float64
    target_penalty::Float64
    memory_bytes::Int64
    method::sinkhorn_method_t
    relative_epsilon::Int32
    warm_start::Int32
    metric::sinkhorn_metric_t
    initial_target_potential::Ptr{sbdm_input_t}
    explicit_zeros::Int64
    cost::Ptr{sinkhorn_cost_t}
    gap::Float64
    mass::Float64
    sinkhorn_options_t() = initialised(new(), sinkhorn_options_init)
end

mutable struct sinkhorn_grid_t <: Struct
    size::Csize_t
    axes::Int64
    cells::NTuple{3,Int64}
    spacings::NTuple{3,Float64}
    sinkhorn_grid_t() = zeroed(new())
end

mutable struct sinkhorn_align_options_t <: Struct
    size::Csize_t
    source_features::Ptr{sbdm_input_t}
    target_features::Ptr{sbdm_input_t}
    alpha::Float64
    least_gain::Float64
    max_steps::Int64
    explicit_zeros::Int64
    sinkhorn_align_options_t() = initialised(new(), sinkhorn_align_options_init)
end

mutable struct sinkhorn_result_t <: Struct
    size::Csize_t
    source_count::Int64
    target_count::Int64
    columns::Int64
    iterations::Int64
    epsilon::Float64
    tolerance::Float64
    marginal_error::Float64
    transport_cost::Float64
    objective::Float64
    mass::Float64
    lower_bound::Float64
    upper_bound::Float64
    distortion::Float64
    sinkhorn_result_t() = zeroed(new())
end

mutable struct sinkhorn_batch_t <: Struct
    size::Csize_t
    count::Int64
    sources::Ptr{sbdm_input_t}
    targets::Ptr{sbdm_input_t}
    source_weights::Ptr{sbdm_input_t}
    target_weights::Ptr{sbdm_input_t}
    solvers::Ptr{Ptr{Cvoid}}
    sinkhorn_batch_t() = zeroed(new())
end

mutable struct sinkhorn_barycentre_options_t <: Struct
    size::Csize_t
    weights::Ptr{sbdm_input_t}
    tolerance::Float64
    max_iterations::Int64
    debias::Int32
    reserved::Int32
    sinkhorn_barycentre_options_t() = initialised(new(), sinkhorn_barycentre_options_init)
end

mutable struct dfm_plan_options_t <: Struct
    size::Csize_t
    sigma::Ptr{Float64}
    network::Ptr{sbdm_network_options_t}
    approximator::Ptr{sbdm_approximator_t}
    sinkhorn::Ptr{sinkhorn_options_t}
    method::dfm_method_t
    coupling::dfm_coupling_t
    both_directions::Int32
    save_points::Int32
    growth::Int32
    keep_pairs::Int32
    growth_penalty::Float64
    dfm_plan_options_t() = initialised(new(), dfm_plan_options_init)
end

mutable struct dfm_course_t <: Struct
    size::Csize_t
    points::Ptr{sbdm_input_t}
    times::Ptr{sbdm_input_t}
    labels::Ptr{sbdm_input_t}
    conditions::Ptr{sbdm_input_t}
    totals::Ptr{sbdm_input_t}
    growth_rates::Ptr{sbdm_input_t}
    parents::Ptr{sbdm_input_t}
    dfm_course_t() = zeroed(new())
end

mutable struct dfm_report_t <: Struct
    size::Csize_t
    columns::Int64
    rounds::Int64
    has_backward::Int32
    sigma_origin::dfm_sigma_origin_t
    sigma::Float64
    coupling_error::Float64
    partners::Float64
    target_distance::Float64
    gaussian_distance::Float64
    times::Int64
    worst_segment::Int64
    labels::Int64
    condition_columns::Int64
    wild_rows::Int64
    growth_penalty::Float64
    effective_share::Float64
    dfm_report_t() = zeroed(new())
end

mutable struct dfm_round_report_t <: Struct
    size::Csize_t
    coupling_change::Float64
    marginal_change::Float64
    target_distance::Float64
    source_distance::Float64
    dfm_round_report_t() = zeroed(new())
end

mutable struct dfm_transport_options_t <: Struct
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    draws::Int64
    steps::Int64
    times::Ptr{Float64}
    time_count::Int64
    keep::sbdm_keep_t
    deterministic::Int32
    energy::Ptr{sbdm_output_t}
    explicit_zeros::Int64
    labels::Ptr{sbdm_input_t}
    conditions::Ptr{sbdm_input_t}
    weights::Ptr{sbdm_output_t}
    growth_rates::Ptr{sbdm_output_t}
    dfm_transport_options_t() = initialised(new(), dfm_transport_options_init)
end

mutable struct dfm_fates_t <: Struct
    size::Csize_t
    ends::Ptr{sbdm_input_t}
    states::Ptr{sbdm_input_t}
    types::Ptr{sbdm_input_t}
    draws::Int64
    probabilities::Ptr{sbdm_output_t}
    transitions::Ptr{sbdm_output_t}
    ancestors::Ptr{sbdm_output_t}
    dfm_fates_t() = zeroed(new())
end

mutable struct sbdm_potential_batch_t <: Struct
    size::Csize_t
    first_row::Int64
    rows::Int64
    columns::Int64
    points::Ptr{Float64}
    potentials::Ptr{Float64}
    gradients::Ptr{Float64}
    sbdm_potential_batch_t() = zeroed(new())
end

mutable struct sbdm_potential_t <: Struct
    size::Csize_t
    evaluate::Ptr{Cvoid}
    user::Ptr{Cvoid}
    concurrent::Int32
    reserved::Int32
    sbdm_potential_t() = initialised(new(), sbdm_potential_init)
end

mutable struct sbdm_langevin_options_t <: Struct
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    warm_up::Int64
    thinning::Int64
    step_size::Float64
    acceptance::Float64
    unadjusted::Int32
    reserved::Int32
    explicit_zeros::Int64
    sbdm_langevin_options_t() = initialised(new(), sbdm_langevin_options_init)
end

mutable struct sbdm_langevin_report_t <: Struct
    size::Csize_t
    step_size::Float64
    acceptance::Float64
    r_hat::Float64
    impossible_moves::Int64
    sbdm_langevin_report_t() = zeroed(new())
end

mutable struct sbdm_tempering_options_t <: Struct
    size::Csize_t
    seed::UInt64
    reference::Ptr{sbdm_potential_t}
    explicit_zeros::Int64
    sbdm_tempering_options_t() = initialised(new(), sbdm_tempering_options_init)
end

mutable struct sbdm_tempering_report_t <: Struct
    size::Csize_t
    log_evidence::Float64
    effective_size::Float64
    temperatures::Int64
    evaluations::Int64
    sbdm_tempering_report_t() = zeroed(new())
end

mutable struct sbdm_posterior_options_t <: Struct
    size::Csize_t
    model::Ptr{sbdm_model_options_t}
    prior::Ptr{sbdm_potential_t}
    route::sbdm_route_t
    reserved::Int32
    sbdm_posterior_options_t() = initialised(new(), sbdm_posterior_options_init)
end

mutable struct sbdm_posterior_report_t <: Struct
    size::Csize_t
    route::sbdm_route_t
    reason::sbdm_route_reason_t
    gain::Float64
    gain_error::Float64
    simulations::Int64
    failed::Int64
    prior_components::Int64
    likelihood_components::Int64
    sbdm_posterior_report_t() = zeroed(new())
end

mutable struct sbdm_inference_options_t <: Struct
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    trials::Int64
    particles::Int64
    proposal::Int32
    accept_outliers::Int32
    log_evidence::Ptr{sbdm_output_t}
    explicit_zeros::Int64
    sbdm_inference_options_t() = initialised(new(), sbdm_inference_options_init)
end

mutable struct sbdm_flow_options_t <: Struct
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    tolerance::Float64
    probes::Int64
    sbdm_flow_options_t() = initialised(new(), sbdm_flow_options_init)
end

mutable struct sbdm_mixture_options_t <: Struct
    size::Csize_t
    seed::UInt64
    components::Int64
    max_iterations::Int64
    tolerance::Float64
    explicit_zeros::Int64
    sbdm_mixture_options_t() = initialised(new(), sbdm_mixture_options_init)
end

mutable struct sbdm_noise_options_t <: Struct
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    stream::Int32
    step::Int32
    explicit_zeros::Int64
    sbdm_noise_options_t() = initialised(new(), sbdm_noise_options_init)
end

@foreign sbdm_status_string(
    status::sbdm_status_t,
)::Cstring

@foreign sbdm_version()::Cstring

@foreign sbdm_blas_name()::Cstring

@foreign sbdm_context_options_init(
    options::Ptr{sbdm_context_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_context_create(
    options::Ptr{sbdm_context_options_t},
    context::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_context_destroy(
    context::Ptr{Cvoid},
)::Cvoid

@foreign sbdm_context_message(
    context::Ptr{Cvoid},
)::Cstring

@foreign sbdm_context_place(
    context::Ptr{Cvoid},
    place::Ptr{sbdm_place_t},
)::sbdm_status_t

@foreign sbdm_context_fail(
    context::Ptr{Cvoid},
    status::sbdm_status_t,
    message::Cstring,
)::sbdm_status_t

@foreign sbdm_context_threads(
    context::Ptr{Cvoid},
)::Int32

@foreign sbdm_context_isa(
    context::Ptr{Cvoid},
)::sbdm_isa_t

@foreign sbdm_isa_name(
    isa::sbdm_isa_t,
)::Cstring

@foreign sbdm_context_set_ranks(
    context::Ptr{Cvoid},
    rank::Int32,
    ranks::Int32,
    reduce::Ptr{Cvoid},
    user::Ptr{Cvoid},
)::sbdm_status_t

@foreign sbdm_stage_name(
    stage::sbdm_stage_t,
)::Cstring

@foreign sbdm_context_set_progress(
    context::Ptr{Cvoid},
    callback::Ptr{Cvoid},
    user::Ptr{Cvoid},
)::Cvoid

@foreign sbdm_context_set_progress_interval(
    context::Ptr{Cvoid},
    seconds::Float64,
)::Cvoid

@foreign sbdm_shape_init(
    shape::Ptr{sbdm_shape_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_batch_init(
    batch::Ptr{sbdm_batch_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_approximator_init(
    approximator::Ptr{sbdm_approximator_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_network_options_init(
    options::Ptr{sbdm_network_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_network_approximator(
    context::Ptr{Cvoid},
    options::Ptr{sbdm_network_options_t},
    approximator::Ptr{sbdm_approximator_t},
)::sbdm_status_t

@foreign sbdm_input_f32(
    data::Ptr{Float32},
    rows::Int64,
    columns::Int64,
)::sbdm_input_t

@foreign sbdm_input_f64(
    data::Ptr{Float64},
    rows::Int64,
    columns::Int64,
)::sbdm_input_t

@foreign sbdm_output_f32(
    data::Ptr{Float32},
    rows::Int64,
    columns::Int64,
)::sbdm_output_t

@foreign sbdm_output_f64(
    data::Ptr{Float64},
    rows::Int64,
    columns::Int64,
)::sbdm_output_t

@foreign sbdm_input_column_major(
    data::Ptr{Cvoid},
    rows::Int64,
    columns::Int64,
    type::sbdm_type_t,
)::sbdm_input_t

@foreign sbdm_output_column_major(
    data::Ptr{Cvoid},
    rows::Int64,
    columns::Int64,
    type::sbdm_type_t,
)::sbdm_output_t

@foreign sbdm_process_options_init(
    options::Ptr{sbdm_process_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_ou_simulate(
    context::Ptr{Cvoid},
    start::Ptr{sbdm_input_t},
    times::Ptr{Float64},
    time_count::Int64,
    options::Ptr{sbdm_process_options_t},
    result::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_brownian_bridge_simulate(
    context::Ptr{Cvoid},
    start::Ptr{sbdm_input_t},
    end_::Ptr{sbdm_input_t},
    sigma::Float64,
    times::Ptr{Float64},
    time_count::Int64,
    options::Ptr{sbdm_process_options_t},
    result::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_interpolant(
    context::Ptr{Cvoid},
    source::Ptr{sbdm_input_t},
    target::Ptr{sbdm_input_t},
    sigma::Float64,
    times::Ptr{sbdm_input_t},
    options::Ptr{sbdm_process_options_t},
    points::Ptr{sbdm_output_t},
    drifts::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_time_grid(
    context::Ptr{Cvoid},
    grid::sbdm_grid_t,
    horizon::Float64,
    last_time::Float64,
    step_count::Int64,
    times::Ptr{Float64},
)::sbdm_status_t

@foreign sbdm_score_steps(
    context::Ptr{Cvoid},
    scheme::sbdm_scheme_t,
    times::Ptr{Float64},
    time_count::Int64,
    steps::Ptr{sbdm_step_t},
)::sbdm_status_t

@foreign sbdm_drift_steps(
    context::Ptr{Cvoid},
    sigma::Float64,
    times::Ptr{Float64},
    time_count::Int64,
    steps::Ptr{sbdm_step_t},
)::sbdm_status_t

@foreign sbdm_field_init(
    field::Ptr{sbdm_field_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_sampler_options_init(
    options::Ptr{sbdm_sampler_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_sampler_run(
    context::Ptr{Cvoid},
    field::Ptr{sbdm_field_t},
    steps::Ptr{sbdm_step_t},
    step_count::Int64,
    start::Ptr{sbdm_input_t},
    options::Ptr{sbdm_sampler_options_t},
    result::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_column_kind_name(
    kind::sbdm_column_kind_t,
)::Cstring

@foreign sbdm_column_init(
    column::Ptr{sbdm_column_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_rows_init(
    rows::Ptr{sbdm_rows_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_training_options_init(
    options::Ptr{sbdm_training_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_stop_string(
    stop::sbdm_stop_t,
)::Cstring

@foreign sbdm_model_options_init(
    options::Ptr{sbdm_model_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_model_create(
    context::Ptr{Cvoid},
    options::Ptr{sbdm_model_options_t},
    model::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_model_create_pretrained(
    context::Ptr{Cvoid},
    approximator::Ptr{sbdm_approximator_t},
    columns::Int64,
    condition_columns::Int64,
    options::Ptr{sbdm_model_options_t},
    model::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_model_get_options(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    options::Ptr{sbdm_model_options_t},
)::sbdm_status_t

@foreign sbdm_model_destroy(
    model::Ptr{Cvoid},
)::Cvoid

@foreign sbdm_model_fit(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    data::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    options::Ptr{sbdm_training_options_t},
)::sbdm_status_t

@foreign sbdm_model_fit_imputer(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    data::Ptr{sbdm_input_t},
    missing::Ptr{UInt8},
    condition::Ptr{sbdm_input_t},
    options::Ptr{sbdm_training_options_t},
)::sbdm_status_t

@foreign sbdm_model_resume(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    data::Ptr{sbdm_input_t},
    missing::Ptr{UInt8},
    condition::Ptr{sbdm_input_t},
    options::Ptr{sbdm_training_options_t},
)::sbdm_status_t

@foreign sbdm_sample_options_init(
    options::Ptr{sbdm_sample_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_model_sample(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    condition::Ptr{sbdm_input_t},
    options::Ptr{sbdm_sample_options_t},
    samples::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_model_impute(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    rows::Ptr{sbdm_input_t},
    missing::Ptr{UInt8},
    condition::Ptr{sbdm_input_t},
    options::Ptr{sbdm_sample_options_t},
    filled::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_model_columns(
    model::Ptr{Cvoid},
)::Int64

@foreign sbdm_model_condition_columns(
    model::Ptr{Cvoid},
)::Int64

@foreign sbdm_model_default_steps(
    model::Ptr{Cvoid},
)::Int64

@foreign sbdm_model_quality(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    quality::Ptr{sbdm_quality_t},
)::sbdm_status_t

@foreign sbdm_model_column_report(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    column::Int64,
    report::Ptr{sbdm_column_report_t},
)::sbdm_status_t

@foreign sbdm_model_rule_count(
    model::Ptr{Cvoid},
)::Int64

@foreign sbdm_model_rule(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    index::Int64,
    rule::Ptr{sbdm_rule_t},
)::sbdm_status_t

@foreign sbdm_model_rule_text(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    index::Int64,
    text::Ptr{Cchar},
    capacity::Csize_t,
    length::Ptr{Csize_t},
)::sbdm_status_t

@foreign sbdm_model_set_headings(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    headings::Ptr{sbdm_heading_t},
    count::Int64,
)::sbdm_status_t

@foreign sbdm_model_heading(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    column::Int64,
    heading::Ptr{sbdm_heading_t},
)::sbdm_status_t

@foreign sbdm_model_training_report(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    report::Ptr{sbdm_training_report_t},
)::sbdm_status_t

@foreign sbdm_model_loss_curve(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    curve::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_budget_options_init(
    options::Ptr{sbdm_budget_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_model_error_budget(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    data::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    times::Ptr{Float64},
    time_count::Int64,
    options::Ptr{sbdm_budget_options_t},
    energies::Ptr{sbdm_output_t},
    budget::Ptr{sbdm_budget_t},
)::sbdm_status_t

@foreign sbdm_model_energy_grid(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    data::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    step_count::Int64,
    options::Ptr{sbdm_budget_options_t},
    times::Ptr{Float64},
)::sbdm_status_t

@foreign sbdm_model_plan_grid(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    data::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    target_kl::Float64,
    max_steps::Int64,
    options::Ptr{sbdm_budget_options_t},
    times::Ptr{Float64},
    budget::Ptr{sbdm_budget_t},
)::sbdm_status_t

@foreign sbdm_model_calibration(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    truths::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    draws::Int64,
    options::Ptr{sbdm_sample_options_t},
    ranks::Ptr{sbdm_output_t},
    calibration::Ptr{sbdm_calibration_t},
)::sbdm_status_t

@foreign sinkhorn_options_init(
    options::Ptr{sinkhorn_options_t},
    size::Csize_t,
)::Cvoid

@foreign sinkhorn_create(
    context::Ptr{Cvoid},
    solver::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sinkhorn_destroy(
    solver::Ptr{Cvoid},
)::Cvoid

@foreign sinkhorn_solve_points(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    source::Ptr{sbdm_input_t},
    target::Ptr{sbdm_input_t},
    source_weights::Ptr{sbdm_input_t},
    target_weights::Ptr{sbdm_input_t},
    epsilon::Float64,
    options::Ptr{sinkhorn_options_t},
)::sbdm_status_t

@foreign sinkhorn_solve_cost(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    cost::Ptr{sbdm_input_t},
    source_weights::Ptr{sbdm_input_t},
    target_weights::Ptr{sbdm_input_t},
    epsilon::Float64,
    options::Ptr{sinkhorn_options_t},
)::sbdm_status_t

@foreign sinkhorn_solve_grid(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    grid::Ptr{sinkhorn_grid_t},
    source_weights::Ptr{sbdm_input_t},
    target_weights::Ptr{sbdm_input_t},
    epsilon::Float64,
    options::Ptr{sinkhorn_options_t},
)::sbdm_status_t

@foreign sinkhorn_align_options_init(
    options::Ptr{sinkhorn_align_options_t},
    size::Csize_t,
)::Cvoid

@foreign sinkhorn_align_points(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    source::Ptr{sbdm_input_t},
    target::Ptr{sbdm_input_t},
    source_weights::Ptr{sbdm_input_t},
    target_weights::Ptr{sbdm_input_t},
    epsilon::Float64,
    options::Ptr{sinkhorn_options_t},
    align_options::Ptr{sinkhorn_align_options_t},
)::sbdm_status_t

@foreign sinkhorn_align_costs(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    source::Ptr{sbdm_input_t},
    target::Ptr{sbdm_input_t},
    source_weights::Ptr{sbdm_input_t},
    target_weights::Ptr{sbdm_input_t},
    epsilon::Float64,
    options::Ptr{sinkhorn_options_t},
    align_options::Ptr{sinkhorn_align_options_t},
)::sbdm_status_t

@foreign sinkhorn_result(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    result::Ptr{sinkhorn_result_t},
)::sbdm_status_t

@foreign sinkhorn_solve_many(
    context::Ptr{Cvoid},
    batch::Ptr{sinkhorn_batch_t},
    epsilon::Float64,
    options::Ptr{sinkhorn_options_t},
    results::Ptr{sinkhorn_result_t},
    divergences::Ptr{Float64},
)::sbdm_status_t

@foreign sinkhorn_potential(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    side::sinkhorn_side_t,
    potential::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sinkhorn_plan(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    first_row::Int64,
    rows::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sinkhorn_entries(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    share::Float64,
    capacity::Int64,
    source_indices::Ptr{Int64},
    target_indices::Ptr{Int64},
    masses::Ptr{Float64},
    count::Ptr{Int64},
)::sbdm_status_t

@foreign sinkhorn_best_partners(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    side::sinkhorn_side_t,
    per_point::Int64,
    partners::Ptr{Int64},
    shares::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sinkhorn_apply(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    side::sinkhorn_side_t,
    values::Ptr{sbdm_input_t},
    result::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sinkhorn_draw_pairs(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    seed::UInt64,
    count::Int64,
    source_indices::Ptr{Int64},
    target_indices::Ptr{Int64},
)::sbdm_status_t

@foreign sinkhorn_draw_partners(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    side::sinkhorn_side_t,
    seed::UInt64,
    per_point::Int64,
    partners::Ptr{Int64},
)::sbdm_status_t

@foreign sinkhorn_extend(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    side::sinkhorn_side_t,
    points::Ptr{sbdm_input_t},
    potential::Ptr{sbdm_output_t},
    mapped::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sinkhorn_gradient(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    side::sinkhorn_side_t,
    in_points::Ptr{sbdm_output_t},
    in_weights::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sinkhorn_divergence(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    divergence::Ptr{Float64},
)::sbdm_status_t

@foreign sinkhorn_divergence_gradient(
    context::Ptr{Cvoid},
    solver::Ptr{Cvoid},
    side::sinkhorn_side_t,
    in_points::Ptr{sbdm_output_t},
    in_weights::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sinkhorn_barycentre_options_init(
    options::Ptr{sinkhorn_barycentre_options_t},
    size::Csize_t,
)::Cvoid

@foreign sinkhorn_barycentre(
    context::Ptr{Cvoid},
    grid::Ptr{sinkhorn_grid_t},
    cost::Ptr{sbdm_input_t},
    histograms::Ptr{sbdm_input_t},
    epsilon::Float64,
    options::Ptr{sinkhorn_barycentre_options_t},
    barycentre::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign dfm_plan_options_init(
    options::Ptr{dfm_plan_options_t},
    size::Csize_t,
)::Cvoid

@foreign dfm_plan_create(
    context::Ptr{Cvoid},
    options::Ptr{dfm_plan_options_t},
    plan::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign dfm_plan_destroy(
    plan::Ptr{Cvoid},
)::Cvoid

@foreign dfm_plan_get_options(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    options::Ptr{dfm_plan_options_t},
)::sbdm_status_t

@foreign dfm_plan_fit(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    source::Ptr{sbdm_input_t},
    target::Ptr{sbdm_input_t},
    source_weights::Ptr{sbdm_input_t},
    target_weights::Ptr{sbdm_input_t},
    options::Ptr{sbdm_training_options_t},
)::sbdm_status_t

@foreign dfm_plan_fit_course(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    course::Ptr{dfm_course_t},
    options::Ptr{sbdm_training_options_t},
)::sbdm_status_t

@foreign dfm_plan_fit_drawn(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    columns::Int64,
    draw::Ptr{Cvoid},
    user::Ptr{Cvoid},
    options::Ptr{sbdm_training_options_t},
)::sbdm_status_t

@foreign dfm_plan_report(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    report::Ptr{dfm_report_t},
)::sbdm_status_t

@foreign dfm_plan_times(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    times::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign dfm_plan_quality(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    segment::Int64,
    quality::Ptr{sbdm_quality_t},
)::sbdm_status_t

@foreign dfm_plan_training_report(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    direction::dfm_direction_t,
    report::Ptr{sbdm_training_report_t},
)::sbdm_status_t

@foreign dfm_plan_loss_curve(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    direction::dfm_direction_t,
    curve::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign dfm_plan_refine(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    round::dfm_round_t,
    options::Ptr{sbdm_training_options_t},
    report::Ptr{dfm_round_report_t},
)::sbdm_status_t

@foreign dfm_transport_options_init(
    options::Ptr{dfm_transport_options_t},
    size::Csize_t,
)::Cvoid

@foreign dfm_plan_transport(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    points::Ptr{sbdm_input_t},
    options::Ptr{dfm_transport_options_t},
    result::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign dfm_plan_fates(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    points::Ptr{sbdm_input_t},
    options::Ptr{dfm_transport_options_t},
    fates::Ptr{dfm_fates_t},
)::sbdm_status_t

@foreign dfm_plan_drift(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    direction::dfm_direction_t,
    time::Float64,
    points::Ptr{sbdm_input_t},
    drift::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign dfm_plan_field(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    direction::dfm_direction_t,
    time::Float64,
    points::Ptr{sbdm_input_t},
    labels::Ptr{sbdm_input_t},
    conditions::Ptr{sbdm_input_t},
    drift::Ptr{sbdm_output_t},
    growth_rates::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_potential_init(
    potential::Ptr{sbdm_potential_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_langevin_options_init(
    options::Ptr{sbdm_langevin_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_langevin_run(
    context::Ptr{Cvoid},
    potential::Ptr{sbdm_potential_t},
    start::Ptr{sbdm_input_t},
    options::Ptr{sbdm_langevin_options_t},
    draws::Ptr{sbdm_output_t},
    report::Ptr{sbdm_langevin_report_t},
)::sbdm_status_t

@foreign sbdm_tempering_options_init(
    options::Ptr{sbdm_tempering_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_tempering_run(
    context::Ptr{Cvoid},
    potential::Ptr{sbdm_potential_t},
    start::Ptr{sbdm_input_t},
    options::Ptr{sbdm_tempering_options_t},
    draws::Ptr{sbdm_output_t},
    report::Ptr{sbdm_tempering_report_t},
)::sbdm_status_t

@foreign sbdm_posterior_options_init(
    options::Ptr{sbdm_posterior_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_posterior_create(
    context::Ptr{Cvoid},
    options::Ptr{sbdm_posterior_options_t},
    posterior::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_posterior_destroy(
    posterior::Ptr{Cvoid},
)::Cvoid

@foreign sbdm_posterior_fit(
    context::Ptr{Cvoid},
    posterior::Ptr{Cvoid},
    parameters::Ptr{sbdm_input_t},
    outputs::Ptr{sbdm_input_t},
    prior_rows::Int64,
    options::Ptr{sbdm_training_options_t},
)::sbdm_status_t

@foreign sbdm_posterior_report(
    context::Ptr{Cvoid},
    posterior::Ptr{Cvoid},
    report::Ptr{sbdm_posterior_report_t},
)::sbdm_status_t

@foreign sbdm_posterior_model(
    posterior::Ptr{Cvoid},
)::Ptr{Cvoid}

@foreign sbdm_inference_options_init(
    options::Ptr{sbdm_inference_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_posterior_sample(
    context::Ptr{Cvoid},
    posterior::Ptr{Cvoid},
    observations::Ptr{sbdm_input_t},
    options::Ptr{sbdm_inference_options_t},
    samples::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_posterior_log_density(
    context::Ptr{Cvoid},
    posterior::Ptr{Cvoid},
    parameters::Ptr{sbdm_input_t},
    observations::Ptr{sbdm_input_t},
    options::Ptr{sbdm_inference_options_t},
    log_density::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_posterior_calibration(
    context::Ptr{Cvoid},
    posterior::Ptr{Cvoid},
    truths::Ptr{sbdm_input_t},
    observations::Ptr{sbdm_input_t},
    draws::Int64,
    options::Ptr{sbdm_inference_options_t},
    ranks::Ptr{sbdm_output_t},
    calibration::Ptr{sbdm_calibration_t},
)::sbdm_status_t

@foreign sbdm_model_save(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    path::Cstring,
)::sbdm_status_t

@foreign dfm_plan_save(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    path::Cstring,
)::sbdm_status_t

@foreign sbdm_model_load(
    context::Ptr{Cvoid},
    path::Cstring,
    approximator::Ptr{sbdm_approximator_t},
    model::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign dfm_plan_load(
    context::Ptr{Cvoid},
    path::Cstring,
    approximator::Ptr{sbdm_approximator_t},
    plan::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_model_serialize(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    buffer::Ptr{Cvoid},
    capacity::Csize_t,
    bytes::Ptr{Csize_t},
)::sbdm_status_t

@foreign dfm_plan_serialize(
    context::Ptr{Cvoid},
    plan::Ptr{Cvoid},
    buffer::Ptr{Cvoid},
    capacity::Csize_t,
    bytes::Ptr{Csize_t},
)::sbdm_status_t

@foreign sbdm_model_deserialize(
    context::Ptr{Cvoid},
    buffer::Ptr{Cvoid},
    bytes::Csize_t,
    approximator::Ptr{sbdm_approximator_t},
    model::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign dfm_plan_deserialize(
    context::Ptr{Cvoid},
    buffer::Ptr{Cvoid},
    bytes::Csize_t,
    approximator::Ptr{sbdm_approximator_t},
    plan::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_posterior_save(
    context::Ptr{Cvoid},
    posterior::Ptr{Cvoid},
    path::Cstring,
)::sbdm_status_t

@foreign sbdm_posterior_load(
    context::Ptr{Cvoid},
    path::Cstring,
    approximator::Ptr{sbdm_approximator_t},
    prior::Ptr{sbdm_potential_t},
    posterior::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_posterior_serialize(
    context::Ptr{Cvoid},
    posterior::Ptr{Cvoid},
    buffer::Ptr{Cvoid},
    capacity::Csize_t,
    bytes::Ptr{Csize_t},
)::sbdm_status_t

@foreign sbdm_posterior_deserialize(
    context::Ptr{Cvoid},
    buffer::Ptr{Cvoid},
    bytes::Csize_t,
    approximator::Ptr{sbdm_approximator_t},
    prior::Ptr{sbdm_potential_t},
    posterior::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_file_kind(
    context::Ptr{Cvoid},
    path::Cstring,
    kind::Ptr{sbdm_file_kind_t},
)::sbdm_status_t

@foreign sbdm_serialized_kind(
    context::Ptr{Cvoid},
    buffer::Ptr{Cvoid},
    bytes::Csize_t,
    kind::Ptr{sbdm_file_kind_t},
)::sbdm_status_t

@foreign sbdm_flow_options_init(
    options::Ptr{sbdm_flow_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_model_log_density(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    points::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    options::Ptr{sbdm_flow_options_t},
    log_density::Ptr{sbdm_output_t},
    standard_error::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_model_score(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    points::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    time::Float64,
    scores::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_model_dimension(
    model::Ptr{Cvoid},
)::Int64

@foreign sbdm_model_encode(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    points::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    options::Ptr{sbdm_flow_options_t},
    noise::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_model_decode(
    context::Ptr{Cvoid},
    model::Ptr{Cvoid},
    noise::Ptr{sbdm_input_t},
    condition::Ptr{sbdm_input_t},
    options::Ptr{sbdm_flow_options_t},
    points::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_energy_distance(
    context::Ptr{Cvoid},
    x::Ptr{sbdm_input_t},
    y::Ptr{sbdm_input_t},
    distance::Ptr{Float64},
)::sbdm_status_t

@foreign sbdm_sliced_wasserstein(
    context::Ptr{Cvoid},
    x::Ptr{sbdm_input_t},
    y::Ptr{sbdm_input_t},
    directions::Int64,
    seed::UInt64,
    distance::Ptr{Float64},
)::sbdm_status_t

@foreign sbdm_compare(
    context::Ptr{Cvoid},
    real::Ptr{sbdm_input_t},
    synthetic::Ptr{sbdm_input_t},
    columns::Ptr{sbdm_column_t},
    column_count::Int64,
    quality::Ptr{sbdm_quality_t},
)::sbdm_status_t

@foreign sbdm_mixture_create(
    context::Ptr{Cvoid},
    weights::Ptr{sbdm_input_t},
    means::Ptr{sbdm_input_t},
    covariances::Ptr{sbdm_input_t},
    mixture::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_mixture_options_init(
    options::Ptr{sbdm_mixture_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_mixture_fit(
    context::Ptr{Cvoid},
    data::Ptr{sbdm_input_t},
    options::Ptr{sbdm_mixture_options_t},
    mixture::Ptr{Ptr{Cvoid}},
)::sbdm_status_t

@foreign sbdm_mixture_components(
    mixture::Ptr{Cvoid},
)::Int64

@foreign sbdm_mixture_columns(
    mixture::Ptr{Cvoid},
)::Int64

@foreign sbdm_mixture_parameters(
    context::Ptr{Cvoid},
    mixture::Ptr{Cvoid},
    weights::Ptr{sbdm_output_t},
    means::Ptr{sbdm_output_t},
    covariances::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_mixture_destroy(
    mixture::Ptr{Cvoid},
)::Cvoid

@foreign sbdm_mixture_approximator(
    context::Ptr{Cvoid},
    mixture::Ptr{Cvoid},
    approximator::Ptr{sbdm_approximator_t},
)::sbdm_status_t

@foreign sbdm_mixture_log_density(
    context::Ptr{Cvoid},
    mixture::Ptr{Cvoid},
    points::Ptr{sbdm_input_t},
    log_density::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_noise_options_init(
    options::Ptr{sbdm_noise_options_t},
    size::Csize_t,
)::Cvoid

@foreign sbdm_noise_normal(
    context::Ptr{Cvoid},
    options::Ptr{sbdm_noise_options_t},
    noise::Ptr{sbdm_output_t},
)::sbdm_status_t

@foreign sbdm_noise_uniform(
    context::Ptr{Cvoid},
    options::Ptr{sbdm_noise_options_t},
    noise::Ptr{sbdm_output_t},
)::sbdm_status_t
