# A model's density and score, and its map to noise.

"""
    log_density(model, points; condition, standard_error, options...)

The log-density of each point. A vector given as `standard_error` gets that of the random probes.
An impossible point gets `-Inf`. The options are those of `sbdm_flow_options_t`.
"""
function log_density(
    model::Model, given;
    condition = nothing, standard_error = nothing, context = default_context(), progress = nothing,
    options...,
)
    reading(context, model, progress) do call
        points = model_points(call, model, given)
        densities = Vector{Float64}(undef, length(points))
        call(
            C.sbdm_model_log_density, model, input(call, "points", points),
            condition_input(call, model, condition), configure(C.sbdm_flow_options_t, options),
            output(call, densities), values_output(call, standard_error),
        )
        shaped(densities, points)
    end
end

"Calls a C function that maps points of width `from(model)` to points of width `to(model)`."
function map_points(
    c_function, model, (name, given), (from, to), setting, condition, context, progress,
)
    reading(context, model, progress) do call
        points = from === width ? model_points(call, model, given) : as_points(given, from(model))
        mapped = for_each(points, to(model))
        call(
            c_function, model, input(call, name, points), condition_input(call, model, condition),
            setting, output(call, mapped),
        )
        shaped_alike(mapped, points)
    end
end

"""
    score(model, points; time = 0, condition)

The gradient of the log-density of the data noised to `time`, at each point.
"""
function score(
    model::Model, points;
    time = 0, condition = nothing, context = default_context(), progress = nothing,
)
    return map_points(
        C.sbdm_model_score, model, "points" => points, width => width, time, condition, context,
        progress,
    )
end

"""
    encode(model, points; condition, options...)

Maps points to standard normal noise, which has a coordinate for each free number and each state.
The options are those of `sbdm_flow_options_t`.
"""
function encode(
    model::Model, points;
    condition = nothing, context = default_context(), progress = nothing, options...,
)
    return map_points(
        C.sbdm_model_encode, model, "points" => points, width => C.sbdm_model_dimension,
        configure(C.sbdm_flow_options_t, options), condition, context, progress,
    )
end

"""
    decode(model, noise; condition, options...)

The inverse of [`encode`](@ref).
"""
function decode(
    model::Model, noise;
    condition = nothing, context = default_context(), progress = nothing, options...,
)
    return map_points(
        C.sbdm_model_decode, model, "noise" => noise, C.sbdm_model_dimension => width,
        configure(C.sbdm_flow_options_t, options), condition, context, progress,
    )
end
