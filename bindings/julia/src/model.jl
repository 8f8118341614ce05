"""
    Model(; network = (;), domains, training_times, options...)

An empty score-based diffusion model, for [`fit!`](@ref). `network` is a named tuple of
`sbdm_network_options_t`, `domains` has a [`Domain`](@ref) for each coordinate, and the other
options are those of `sbdm_model_options_t`.

    Model(evaluate!, columns; condition_columns = 0, options...)

A model that is ready to sample, around a function that knows the score of points with `columns`
coordinates. `evaluate!(outputs, times, inputs, conditions)` fills `outputs` with what `form` names,
by default the relative score. Its `Float32` arrays have a column for each point, and **must not be
kept** after it returns; `conditions` is `nothing` if there are none. It runs on the calling task,
and what it throws is thrown from the running call.
"""
struct Model <: Handle
    resource::Resource
end

Model(pointer::Ptr{Cvoid}, evaluator) = Model(Resource(pointer, :sbdm_model_destroy, evaluator))

function model_options(call; network = (;), domains = nothing, training_times = nothing, options...)
    settings = configure(ModelOptions; options...)
    settings.network = options_of(call, NetworkOptions, network)
    settings.domains = borrow(call, vector_of(Domain, domains))
    settings.domain_count = count_of(domains)
    settings.training_times = borrow(call, vector_of(Float64, training_times))
    settings.training_time_count = count_of(training_times)
    return borrow(call, settings)
end

function Model(; context = default_context(), options...)
    calling(context) do call
        created = Ref(C_NULL)
        @checked call sbdm_model_create(model_options(call; options...), borrow(call, created))
        Model(created[], nothing)
    end
end

function Model(
    evaluate!, columns::Integer; condition_columns = 0, context = default_context(), options...,
)
    calling(context) do call
        created, evaluator = Ref(C_NULL), Evaluator(evaluate!)
        @checked call sbdm_model_create_pretrained(
            approximator_table(call, evaluator), columns::Int64, condition_columns::Int64,
            model_options(call; options...), borrow(call, created),
        )
        Model(created[], evaluator)
    end
end

"""
    fit!(model, data; condition, options...) -> model

Learns the law of the columns of `data`, given those of `condition`. The options are those of
`sbdm_training_options_t`. After a cancellation the model holds its best checkpoint so far.
"""
function fit!(
    model::Model, data;
    condition = nothing, context = default_context(), progress = nothing, options...,
)
    calling(context, model; changes = true, progress) do call
        @checked call sbdm_model_fit(
            model, view_of(call, data), view_of(call, condition),
            options_of(call, TrainingOptions, options),
        )
    end
    return model
end

"""
    resume!(model, data; condition, options...) -> model

As [`fit!`](@ref), but from the weights and in the units of a fitted or loaded model.
"""
function resume!(
    model::Model, data;
    condition = nothing, context = default_context(), progress = nothing, options...,
)
    calling(context, model; changes = true, progress) do call
        @checked call sbdm_model_resume(
            model, view_of(call, data), C_NULL, view_of(call, condition),
            options_of(call, TrainingOptions, options),
        )
    end
    return model
end

function sample_options(; times = nothing, options...)
    settings = configure(SampleOptions; options...)
    if !isnothing(times)
        haskey(options, :steps) && throw(ArgumentError("give `steps` or `times`, not both"))
        settings.steps = length(times) - 1
    end
    return settings
end

"Samples into the array that `allocate(settings)` returns."
function sample_into(
    allocate, model::Model;
    condition = nothing, times = nothing, context = default_context(), progress = nothing,
    options...,
)
    calling(context, model; progress) do call
        settings = sample_options(; times, options...)
        settings.times = borrow(call, vector_of(Float64, times))
        samples = allocate(settings)
        @checked call sbdm_model_sample(
            model, view_of(call, condition), borrow(call, settings), view_of(call, samples),
        )
        samples
    end
end

"""
    sample([T = Float64,] model, n; condition, times, options...)

Draws a `d × n` matrix, or with `keep = :path` a `d × (steps + 1) × n` array. `condition` has a
column for each sample, or one for all. The options are those of `sbdm_sample_options_t`.
"""
function sample(::Type{T}, model::Model, count::Integer; options...) where {T<:Float}
    sample_into(model; options...) do settings
        columns = @ccall $(c_function(:sbdm_model_columns))(model::Ptr{Cvoid})::Int64
        path = Symbol(settings.keep) == :path ? (settings.steps + 1,) : ()
        Array{T}(undef, columns, path..., count)
    end
end

sample(model::Model, count::Integer; options...) = sample(Float64, model, count; options...)

"""
    sample!(samples, model; options...) -> samples

As [`sample`](@ref), into an array that the caller owns.
"""
sample!(samples, model::Model; options...) = sample_into(Returns(samples), model; options...)

"""
    log_density(model, points; condition, standard_error, options...) -> Vector{Float64}

The log-density of each column. A vector given as `standard_error` gets that of the random probes.
The options are those of `sbdm_flow_options_t`.
"""
function log_density(
    model::Model, points;
    condition = nothing, standard_error = nothing, context = default_context(), progress = nothing,
    options...,
)
    calling(context, model; progress) do call
        densities = Vector{Float64}(undef, point_count(points))
        @checked call sbdm_model_log_density(
            model, view_of(call, points), view_of(call, condition),
            options_of(call, FlowOptions, options), view_of(call, densities),
            view_of(call, standard_error),
        )
        densities
    end
end

function read_training_report(call::Call, model::Model)
    record = TrainingReport()
    @checked call sbdm_model_training_report(model, borrow(call, record))
    return named_tuple(record)
end

"""
    training_report(model)
    training_report(plan; direction = :forward)

The record of the last fit: a named tuple of `sbdm_training_report_t`.
"""
function training_report(model::Model; context = default_context())
    return calling(call -> read_training_report(call, model), context, model)
end

"""
    loss_curve(model)
    loss_curve(plan; direction = :forward)

A column for each checkpoint: its step, its training loss and its validation loss.
"""
function loss_curve(model::Model; context = default_context())
    calling(context, model) do call
        curve = Matrix{Float64}(undef, 3, read_training_report(call, model).checkpoints)
        @checked call sbdm_model_loss_curve(model, view_of(call, curve))
        curve
    end
end
