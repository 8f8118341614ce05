"""
    Model(; network = (;), columns, conditions, domains, training_times, options...)

An empty score-based diffusion model, for [`fit!`](@ref). `network` is a named tuple of
`sbdm_network_options_t`. `columns` and `conditions` list a [`Column`](@ref) for any coordinates of
the data and of the condition. In place of `columns`, `domains` has a [`Domain`](@ref) for each. The
other options are those of `sbdm_model_options_t`.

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

column_count(model::Model) = @ccall $(c_function(:sbdm_model_columns))(model::Ptr{Cvoid})::Int64

function model_options(
    call;
    network = (;), columns = nothing, conditions = nothing, domains = nothing,
    training_times = nothing, options...,
)
    settings = configure(ModelOptions; options...)
    settings.network = options_of(call, NetworkOptions, network)
    settings.columns = borrow(call, vector_of(Column, columns))
    settings.column_count = count_of(columns)
    settings.condition_columns = borrow(call, vector_of(Column, conditions))
    settings.condition_column_count = count_of(conditions)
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

function training_options(call; weights = nothing, groups = nothing, options...)
    settings = configure(TrainingOptions; options...)
    if !isnothing(weights) || !isnothing(groups)
        # The library reads `count` groups, once it has checked that against the data.
        rows = configure(Rows; count = length(something(groups, weights)))
        rows.weights = view_of(call, vector_of(Float64, weights))
        rows.groups = borrow(call, group_numbers(groups))
        settings.rows = borrow(call, rows)
    end
    return borrow(call, settings)
end

function group_numbers(labels)
    numbers = Dict{eltype(labels),Int64}()
    return Int64[get!(numbers, label, length(numbers)) for label in labels]
end

group_numbers(::Nothing) = nothing

"""
    fit!(model, data; condition, weights, groups, options...) -> model

Learns the law of the points in `data`, given those in `condition`. `weights` has a number for each
point, at any scale, and 0 leaves it out. `groups` has a label of any type for each, and points with
one label stay on one side of the validation split. The options are those of
`sbdm_training_options_t`. After a cancellation the model holds its best checkpoint so far, or is as
it was if training had not begun.
"""
function fit!(
    model::Model, data;
    condition = nothing, context = default_context(), progress = nothing, options...,
)
    calling(context, model; changes = true, progress) do call
        @checked call sbdm_model_fit(
            model, view_of(call, data), view_of(call, condition),
            training_options(call; options...),
        )
    end
    return model
end

"""
    resume!(model, data; condition, weights, groups, options...) -> model

As [`fit!`](@ref), but from the weights and in the units of a fitted or loaded model.
"""
function resume!(
    model::Model, data;
    condition = nothing, context = default_context(), progress = nothing, options...,
)
    calling(context, model; changes = true, progress) do call
        @checked call sbdm_model_resume(
            model, view_of(call, data), C_NULL, view_of(call, condition),
            training_options(call; options...),
        )
    end
    return model
end

# What 0 steps mean for a path, which is allocated before the call.
const PATH_STEPS = 64

function sample_options(; times = nothing, options...)
    settings = configure(SampleOptions; options...)
    if !isnothing(times)
        haskey(options, :steps) && throw(ArgumentError("give `steps` or `times`, not both"))
        settings.time_count = length(times)
        settings.steps = max(length(times) - 1, 0)
    elseif settings.steps == 0 && Symbol(settings.keep) == :path
        settings.steps = PATH_STEPS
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

Draws a `d × n` matrix, or with `keep = :path` a `d × (steps + 1) × n` array. The columns of
`condition` share the samples equally, each in one run. The options are those of `sbdm_sample_options_t`. A
coordinate that was declared with gaps may hold NaN.
"""
function sample(::Type{T}, model::Model, count::Integer; options...) where {T<:Float}
    sample_into(model; options...) do settings
        path = Symbol(settings.keep) == :path ? (settings.steps + 1,) : ()
        Array{T}(undef, column_count(model), path..., count)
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
An impossible point gets `-Inf`. The options are those of `sbdm_flow_options_t`.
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

"""
    quality(model)

How generated points compare with the last fit's held-out ones: a named tuple of `sbdm_quality_t`.
"""
function quality(model::Model; context = default_context())
    calling(context, model) do call
        record = Quality()
        @checked call sbdm_model_quality(model, borrow(call, record))
        (;
            named_tuple(record)..., worst_column = record.worst_column + 1,
            learned_nothing = record.learned_nothing != 0,
            still_improving = record.still_improving != 0,
        )
    end
end

"""
    column_report(model, index)

What the last fit made of `data[index, :]`: a named tuple of `sbdm_column_report_t`.
"""
function column_report(model::Model, index::Integer; context = default_context())
    calling(context, model) do call
        # Checked here, since the library's message would count from 0.
        width = column_count(model)
        width == 0 || index in 1:width || throw(ArgumentError("column $index is not in 1:$width"))
        record = ColumnReport()
        @checked call sbdm_model_column_report(model, (index - 1)::Int64, borrow(call, record))
        (; named_tuple(record)..., gaps = record.gaps != 0)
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
