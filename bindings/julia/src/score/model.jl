"""
    Model(; network = (;), approximator, columns, conditions, domains, rules, options...)

An empty score-based diffusion model, for [`fit!`](@ref). `network` is a named tuple of
`sbdm_network_options_t`, and an [`Approximator`](@ref) replaces it. `columns` and `conditions` list
a [`Column`](@ref) for any coordinates of the data and of the condition. In place of `columns`,
`domains` has a [`Domain`](@ref) for each. `rules` lists each [`Rule`](@ref) to keep or to forbid.
The other options are those of `sbdm_model_options_t`.

    Model(evaluate!, columns; condition_columns = 0, options...)
    Model(mixture; options...)

A model that is ready to sample, around a [`Mixture`](@ref), or around a function or an
`Approximator` that knows the score of points with `columns` coordinates.
`evaluate!(outputs, times, inputs, conditions)` fills `outputs` with what `form` names, by default
the relative score. Its `Float32` arrays have a column for each point, and **must not be kept**
after it returns; `conditions` is `nothing` if there are none. It runs on the calling task, and what
it throws is thrown from the running call.
"""
struct Model <: Handle
    resource::Resource
end

own(::Type{Model}, pointer, adopted) = Model(Resource(pointer, C.sbdm_model_destroy, adopted))

width(model::Model) = C.sbdm_model_columns(model)

condition_indices(model::Model) = width(model) .+ (1:C.sbdm_model_condition_columns(model))

function condition_input(call::Call, model::Model, condition)
    return input(call, "condition", model_points(call, model, condition, condition_indices(model)))
end

function model_options(
    call::Call, adopted;
    network = (;), columns = nothing, conditions = nothing, domains = nothing,
    rules = nothing, training_times = nothing, options...,
)
    settings = configure(C.sbdm_model_options_t, options)
    set_learner!(settings, call, network, adopted)
    settings.columns, settings.column_count = declare(call, Column, columns)
    settings.condition_columns, settings.condition_column_count = declare(call, Column, conditions)
    settings.domains, settings.domain_count = declare(call, Domain, domains)
    settings.rules, settings.rule_count = declare(call, Rule, rules)
    settings.training_times = borrow(call, vector_of(Float64, training_times))
    settings.training_time_count = count_of(training_times)
    return settings
end

function Model(; approximator = nothing, context = default_context(), options...)
    adopted = adopt(approximator)
    calling(context) do call
        settings = model_options(call, adopted; options...)
        own(Model, create(call, C.sbdm_model_create, settings), adopted)
    end
end

function Model(
    approximator, columns::Integer; condition_columns = 0, context = default_context(), options...,
)
    adopted = adopt(approximator)
    calling(context) do call
        pointer = create(
            call, C.sbdm_model_create_pretrained, approximator_table(call, adopted), columns,
            condition_columns, model_options(call, nothing; options...),
        )
        own(Model, pointer, adopted)
    end
end

function Model(mixture::Mixture; context = default_context(), options...)
    return Model(mixture, reading(_ -> width(mixture), context, mixture); context, options...)
end

"""
    SBDM.options(model_or_plan_or_context)

The options that it was made or saved with, as a named tuple of its constructor's keywords.
"""
function options(model::Model; context = default_context())
    reading(context, model) do call
        made = fetch_record(call, C.sbdm_model_options_t, C.sbdm_model_get_options, model)
        times = wrap(made.training_times, made.training_time_count)
        (;
            named_tuple(made)..., network = something(named_tuple(made.network), (;)),
            columns = declared_columns(made.columns, made.column_count),
            conditions = declared_columns(made.condition_columns, made.condition_column_count),
            rules = [Rule(unsafe_load(made.rules + (k - 1) * unsafe_load(made.rules).size))
                     for k in 1:made.rule_count],
            training_times = isnothing(times) ? nothing : copy(times),
        )
    end
end

"Runs one of the three fits. `masks(call, points)` gives its arguments between data and condition."
function train!(
    masks, c_function, model::Model, data;
    condition = nothing, context = default_context(), progress = nothing, options...,
)
    changing(context, model, progress) do call
        resumes = c_function === C.sbdm_model_resume
        points = resumes ? model_points(call, model, data) : as_points(data)
        given = resumes ? condition_input(call, model, condition) :
            input(call, "condition", condition)
        arguments = Any[
            model, input(call, "data", points), masks(call, points)..., given,
            training_options(call, points; options...),
        ]
        named = resumes ? () : ("data", "condition")
        naming(() -> call(c_function, arguments...), call, model, named)
    end
    return model
end

"""
    fit!(model, data; condition, weights, groups, held_out, options...) -> model

Learns the law of the points in `data`, given those in `condition`. `weights` has a number for each
point, at any scale, and 0 leaves it out. `groups` has a label of any type for each, and points with
one label stay on one side of the validation split. `held_out` has a `Bool` for each, and makes that
split itself. The options are those of `sbdm_training_options_t`. After a cancellation the model
holds its best checkpoint so far, or is as it was if training had not begun.
"""
function fit!(model::Model, data; options...)
    return train!(Returns(()), C.sbdm_model_fit, model, data; options...)
end

"""
    fit_imputer!(model, data; mask, options...) -> model

As [`fit!`](@ref), for a model that can also [`impute`](@ref). `mask` is like `data`, and `true` at
the unknown cells. By default those are the ones that are `missing` or NaN, even in a coordinate
that was declared with gaps; to learn those as gaps, give a `mask` that leaves them out.
"""
function fit_imputer!(model::Model, data; mask = nothing, options...)
    masks = (_, points) -> (mask_bytes(mask, points),)
    return train!(masks, C.sbdm_model_fit_imputer, model, data; options...)
end

"""
    resume!(model, data; mask, options...) -> model

As [`fit!`](@ref), but from the weights and in the units of a fitted or loaded model. For an
imputer, `mask` is as in [`fit_imputer!`](@ref), but by default a cell is a gap, and not unknown,
where the fit has learned gaps.
"""
function resume!(model::Model, data; mask = nothing, options...)
    return train!(C.sbdm_model_resume, model, data; options...) do call, points
        (isnothing(mask) ? unknown_cells(call, model, points) : mask_bytes(mask, points),)
    end
end

"The mask of the NaN that are no gaps, or `nothing`, since only an imputer takes a mask."
function unknown_cells(call::Call, model::Model, points::Points)
    width(points) == width(model) || return nothing # the library says what is wrong
    mask = mask_bytes(nothing, points)
    for (index, cells) in enumerate(eachrow(mask))
        iszero(cells) || column_record(call, model, index).gaps == 0 || fill!(cells, 0)
    end
    return iszero(mask) ? nothing : mask
end
