# Drawing from a model.

# What 0 steps mean for a path, which is allocated before the call.
const PATH_STEPS = 64

function sample_options(call::Call, model::Model; times = nothing, start = nothing, options...)
    settings = configure(C.sbdm_sample_options_t, options)
    settings.start = input(call, "start", model_points(call, model, start))
    if !isnothing(times)
        haskey(options, :steps) && throw(ArgumentError("give `steps` or `times`, not both"))
        settings.times = borrow(call, vector_of(Float64, times))
        settings.time_count = length(times)
        settings.steps = max(length(times) - 1, 0)
    elseif settings.steps == 0 && Symbol(settings.keep) == :path
        settings.steps = PATH_STEPS
    end
    check_count("steps", settings.steps)
    return settings
end

"Samples into the array that `allocate(settings)` returns."
function sample_into(
    allocate, model::Model;
    condition = nothing, context = default_context(), progress = nothing, options...,
)
    reading(context, model, progress) do call
        settings = sample_options(call, model; options...)
        samples = allocate(settings)
        call(
            C.sbdm_model_sample, model, condition_input(call, model, condition), settings,
            output(call, samples, width(model)),
        )
        samples
    end
end

"""
    sample([rng,] [T = Float64,] model, n; condition, times, start, options...)

Draws a `d × n` matrix, or with `keep = :path` a `d × (steps + 1) × n` array. The points of
`condition` share the samples equally, each in one run. The options are those of
`sbdm_sample_options_t`. A coordinate that was declared with gaps may hold NaN.
"""
function sample(T::Type{<:Float}, model::Model, count::Integer; options...)
    check_count("the number of samples", count)
    sample_into(model; options...) do settings
        Array{T}(undef, width(model), path_axis(settings, settings.steps + 1)..., count)
    end
end

sample(model::Model, count::Integer; options...) = sample(Float64, model, count; options...)
sample(rng::AbstractRNG, arguments...; options...) = sample(arguments...; rng, options...)

"""
    sample!(samples, model; options...) -> samples

As [`sample`](@ref), into an array that the caller owns.
"""
sample!(samples, model::Model; options...) = sample_into(Returns(samples), model; options...)

"""
    impute(model, points; mask, draws, condition, options...)

Draws the unknown cells of `points` given the others, with a model from [`fit_imputer!`](@ref),
which also explains `mask`. The result is `d × n`, or `d × draws × n` if `draws` is given. With
`best_of = 20`, a cell is the median of so many. The other options are those of [`sample`](@ref).
"""
function impute(
    model::Model, given;
    mask = nothing, draws = nothing, condition = nothing, context = default_context(),
    progress = nothing, options...,
)
    reading(context, model, progress) do call
        points = model_points(call, model, given)
        repeats = isnothing(draws) ? () : (check_count("draws", draws, 1),)
        filled = for_each(points, width(points), repeats...)
        call(
            C.sbdm_model_impute, model, input(call, "rows", points), mask_bytes(mask, points),
            condition_input(call, model, condition), sample_options(call, model; options...),
            output(call, filled),
        )
        shaped(filled, points)
    end
end

"""
    calibration(model, truths; condition, draws = 100, options...)

Ranks each true point among `draws` samples for its condition. Returns a named tuple of
`sbdm_calibration_t`, with the `d × n` `ranks` as shares from 0 to 1. They are uniform for a right
model. The options are those of [`sample`](@ref).
"""
function calibration(
    model::Model, truths;
    condition = nothing, draws = 100, context = default_context(), progress = nothing, options...,
)
    reading(context, model, progress) do call
        points = model_points(call, model, truths)
        ranks = for_each(points, width(points))
        record = fetch_record(
            call, C.sbdm_calibration_t, C.sbdm_model_calibration, model,
            input(call, "truths", points), condition_input(call, model, condition), draws,
            sample_options(call, model; options...), output(call, ranks),
        )
        (; named_tuple(record)..., ranks)
    end
end
