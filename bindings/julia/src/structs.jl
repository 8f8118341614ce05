# Mirrors of the C enums and structs, with the headers' names.

"A C enum whose values count from 0 in the order of `names`. It converts from a symbol."
struct Choice{names}
    value::Int32
end

function Base.convert(::Type{Choice{names}}, name::Symbol) where {names}
    index = findfirst(==(name), names)
    isnothing(index) && throw(ArgumentError("$(repr(name)) is not one of $names"))
    return Choice{names}(index - 1)
end

Base.Symbol(choice::Choice{names}) where {names} = get(names, choice.value + 1, :unknown)

const Status = Choice{(
    :ok, :invalid_argument, :out_of_memory, :not_converged, :cancelled, :not_finite,
    :callback_failed, :unsupported, :not_ready, :system_error, :infeasible, :bad_file,
)}
const Isa = Choice{(:best, :portable, :avx2, :avx512, :neon, :avx512_bf16)}
const Form = Choice{(:default, :velocity, :denoised, :noise, :score, :relative_score)}
const Scaling = Choice{(:default, :whiten, :columns, :none)}
const ColumnKind = Choice{(
    :found, :continuous, :integer, :category, :constant, :few_valued, :mixed, :derived,
)}
const TimeDraw = Choice{(:adaptive, :uniform)}
const Scheme = Choice{(
    :second_order_sde, :second_order_ode, :exponential, :euler_maruyama, :default,
)}
const Optimizer = Choice{(:default, :soap, :adamw)}
const Activation = Choice{(:even, :silu)}
const Grid = Choice{(:default, :noise_level, :uniform)}
const Keep = Choice{(:end, :path)}
const Stop = Choice{(:nothing_to_learn, :steps, :seconds, :no_improvement, :cancelled)}
const PlanMethod = Choice{(:matching, :gaussian, :potentials)}
const Coupling = Choice{(:entropic, :independent, :paired)}
const Direction = Choice{(:forward, :backward)}
const Round = Choice{(:alternating, :forward_only)}
const Side = Choice{(:source, :target)}
const Metric = Choice{(:squared, :euclidean, :manhattan, :cosine)}
const SinkhornMethod = Choice{(:accelerated, :plain_exact_source, :plain_exact_target)}

const SEED_NEXT = 0x5eed5eed5eed5eed

"Both `sbdm_input_t` and `sbdm_output_t`."
mutable struct View
    data::Ptr{Cvoid}
    rows::Int64
    columns::Int64
    stride::Int64
    type::Int32
    order::Int32
end

"""
    Domain(; lower = -Inf, upper = Inf, integer = false)

The values that a coordinate can hold, for a [`Model`](@ref)'s `domains`: a short form of
[`Column`](@ref).
"""
struct Domain
    lower::Float64
    upper::Float64
    integer::Int32
    reserved::Int32
end

Domain(; lower = -Inf, upper = Inf, integer::Bool = false) = Domain(lower, upper, integer, 0)

"""
    Column(index, kind = :found; lower = -Inf, upper = Inf, gaps = false)

Declares the table's column `index`, which is the coordinate `data[index, :]`, for a
[`Model`](@ref)'s `columns` or `conditions`. `kind` is `:found`, `:continuous`, `:integer` or
`:category`. Data outside the bounds is refused, but both at 0 is no bounds. With `gaps`, NaN is a
gap, which is learned and generated.
"""
struct Column
    size::Csize_t
    index::Int64
    kind::ColumnKind
    gaps::Int32
    lower::Float64
    upper::Float64

    function Column(index::Integer, kind = :found; lower = -Inf, upper = Inf, gaps::Bool = false)
        index >= 1 || throw(ArgumentError("a column's index starts at 1, but is $index"))
        return new(sizeof(Column), index - 1, kind, gaps, lower, upper)
    end
end

struct Progress
    size::Csize_t
    stage::Int32
    reserved::Int32
    done::Int64
    fraction::Float64
    error::Float64
end

struct Batch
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
end

"A struct that starts with its size, and that the library fills."
abstract type Sized end

mutable struct ContextOptions <: Sized
    size::Csize_t
    threads::Int32
    isa::Isa
    allocate::Ptr{Cvoid}
    release::Ptr{Cvoid}
    allocator_data::Ptr{Cvoid}
    ContextOptions() = new(sizeof(ContextOptions))
end

mutable struct Approximator <: Sized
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
    Approximator() = new(sizeof(Approximator))
end

mutable struct NetworkOptions <: Sized
    size::Csize_t
    width::Int32
    blocks::Int32
    learning_rate::Float64
    weight_decay::Float64
    averaging::Float64
    explicit_zeros::Int64
    optimizer::Optimizer
    activation::Activation
    NetworkOptions() = new(sizeof(NetworkOptions))
end

mutable struct Rows <: Sized
    size::Csize_t
    count::Int64
    weights::Ptr{Cvoid}
    groups::Ptr{Cvoid}
    held_out::Ptr{Cvoid}
    Rows() = new(sizeof(Rows))
end

mutable struct Quality <: Sized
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
    Quality() = new(sizeof(Quality))
end

mutable struct ColumnReport <: Sized
    size::Csize_t
    kind::ColumnKind
    gaps::Int32
    levels::Int64
    modes::Int64
    lower::Float64
    upper::Float64
    step::Float64
    distance::Float64
    ColumnReport() = new(sizeof(ColumnReport))
end

mutable struct TrainingOptions <: Sized
    size::Csize_t
    seed::UInt64
    steps::Int64
    seconds::Float64
    batch_rows::Int64
    validation_share::Float64
    patience::Float64
    explicit_zeros::Int64
    rows::Ptr{Cvoid}
    TrainingOptions() = new(sizeof(TrainingOptions))
end

mutable struct TrainingReport <: Sized
    size::Csize_t
    stop::Stop
    reserved::Int32
    steps::Int64
    best_step::Int64
    checkpoints::Int64
    training_rows::Int64
    validation_rows::Int64
    first_loss::Float64
    best_loss::Float64
    seconds::Float64
    TrainingReport() = new(sizeof(TrainingReport))
end

mutable struct ModelOptions <: Sized
    size::Csize_t
    network::Ptr{Cvoid}
    approximator::Ptr{Cvoid}
    form::Form
    scaling::Scaling
    horizon::Float64
    last_time::Float64
    time_draw::TimeDraw
    reserved::Int32
    training_times::Ptr{Cvoid}
    training_time_count::Int64
    domains::Ptr{Cvoid}
    domain_count::Int64
    columns::Ptr{Cvoid}
    column_count::Int64
    condition_columns::Ptr{Cvoid}
    condition_column_count::Int64
    ModelOptions() = new(sizeof(ModelOptions))
end

mutable struct SampleOptions <: Sized
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    steps::Int64
    scheme::Scheme
    grid::Grid
    times::Ptr{Cvoid}
    keep::Keep
    reserved::Int32
    explicit_zeros::Int64
    time_count::Int64
    start::Ptr{Cvoid}
    SampleOptions() = new(sizeof(SampleOptions))
end

mutable struct FlowOptions <: Sized
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    tolerance::Float64
    probes::Int64
    FlowOptions() = new(sizeof(FlowOptions))
end

mutable struct PlanOptions <: Sized
    size::Csize_t
    sigma::Ptr{Cvoid}
    network::Ptr{Cvoid}
    approximator::Ptr{Cvoid}
    sinkhorn::Ptr{Cvoid}
    method::PlanMethod
    coupling::Coupling
    both_directions::Int32
    save_points::Int32
    growth::Int32
    keep_pairs::Int32
    growth_penalty::Float64
    PlanOptions() = new(sizeof(PlanOptions))
end

mutable struct PlanReport <: Sized
    size::Csize_t
    columns::Int64
    rounds::Int64
    has_backward::Int32
    reserved::Int32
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
    PlanReport() = new(sizeof(PlanReport))
end

mutable struct RoundReport <: Sized
    size::Csize_t
    coupling_change::Float64
    marginal_change::Float64
    target_distance::Float64
    source_distance::Float64
    RoundReport() = new(sizeof(RoundReport))
end

mutable struct TransportOptions <: Sized
    size::Csize_t
    seed::UInt64
    first_sample::Int64
    draws::Int64
    steps::Int64
    times::Ptr{Cvoid}
    time_count::Int64
    keep::Keep
    deterministic::Int32
    energy::Ptr{Cvoid}
    explicit_zeros::Int64
    labels::Ptr{Cvoid}
    conditions::Ptr{Cvoid}
    weights::Ptr{Cvoid}
    growth_rates::Ptr{Cvoid}
    TransportOptions() = new(sizeof(TransportOptions))
end

mutable struct SinkhornOptions <: Sized
    size::Csize_t
    tolerance::Float64
    max_iterations::Int64
    source_penalty::Float64
    target_penalty::Float64
    memory_bytes::Int64
    method::SinkhornMethod
    relative_epsilon::Int32
    warm_start::Int32
    metric::Metric
    initial_target_potential::Ptr{Cvoid}
    explicit_zeros::Int64
    cost::Ptr{Cvoid}
    gap::Float64
    SinkhornOptions() = new(sizeof(SinkhornOptions))
end

mutable struct SinkhornResult <: Sized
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
    SinkhornResult() = new(sizeof(SinkhornResult))
end

const INITIALISERS = Dict{DataType,Symbol}(
    ContextOptions => :sbdm_context_options_init,
    Approximator => :sbdm_approximator_init,
    NetworkOptions => :sbdm_network_options_init,
    Rows => :sbdm_rows_init,
    TrainingOptions => :sbdm_training_options_init,
    ModelOptions => :sbdm_model_options_init,
    SampleOptions => :sbdm_sample_options_init,
    FlowOptions => :sbdm_flow_options_init,
    PlanOptions => :dfm_plan_options_init,
    TransportOptions => :dfm_transport_options_init,
    SinkhornOptions => :sinkhorn_options_init,
)
