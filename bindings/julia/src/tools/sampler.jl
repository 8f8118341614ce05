# Integrators over any field.

"`X ← state · X + field · v + previous_field · v′ + noise · Z`, with the field taken at `time`."
const Step = NamedTuple{fieldnames(C.sbdm_step_t),NTuple{fieldcount(C.sbdm_step_t),Float64}}

"""
    time_grid(steps; horizon, last_time, grid = :default)

The `steps + 1` noising times from `horizon` down to 0.
"""
function time_grid(steps::Integer; horizon, last_time, grid = :default, context = default_context())
    times = Vector{Float64}(undef, check_count("steps", steps, 1) + 1)
    calling(call -> call(C.sbdm_time_grid, grid, horizon, last_time, steps, times), context)
    return times
end

function make_steps(c_function, setting, times::Vector{Float64}, context)
    steps = Vector{Step}(undef, max(length(times) - 1, 0))
    calling(call -> call(c_function, setting, times, length(times), borrow(call, steps)), context)
    return steps
end

"""
    score_steps(times; scheme = :default)

The steps that undo the noising through decreasing `times`, for [`run_sampler`](@ref). Its field is
then the relative score.
"""
function score_steps(times; scheme = :default, context = default_context())
    return make_steps(C.sbdm_score_steps, scheme, vector_of(Float64, times), context)
end

"""
    drift_steps(times, sigma)

The Euler–Maruyama steps of dX = v dt + σ dB through increasing `times`, for [`run_sampler`](@ref).
"""
function drift_steps(times, sigma::Real; context = default_context())
    return make_steps(C.sbdm_drift_steps, sigma, vector_of(Float64, times), context)
end

function field_slot(user, address)
    guarded() do
        (; first_row, rows, columns, time, points, values) = unsafe_load(address)
        indices = first_row .+ (1:rows)
        unbox(user)(wrap(values, columns, rows), time, wrap(points, columns, rows), indices)
    end
end

"""
    run_sampler(field!, steps, start; options...)
    run_sampler(field!, steps, d, n; options...)

Takes the steps from each point of `start`, or from `d × n` standard normal noise. Each step is a
named tuple of `sbdm_step_t`. `field!(values, time, points)` fills a `Float32` column for each
point, and must not keep the arrays. The result is `d × n`, or with `keep = :path` it is
`d × (length(steps) + 1) × n`. With `indexed = true`, `field!` also gets the range of the samples
that its points belong to. The options are those of `sbdm_sampler_options_t`.
"""
function run_sampler(field!, steps, start; options...)
    points = as_points(start)
    return integrate(field!, steps, points, width(points), length(points); options...)
end

function run_sampler(field!, steps, d::Integer, n::Integer; options...)
    return integrate(field!, steps, nothing, check_count("d", d), check_count("n", n); options...)
end

function integrate(
    field!, steps, start, d, n;
    indexed::Bool = false, context = default_context(), progress = nothing, options...,
)
    calling(context, progress) do call
        field, settings = C.sbdm_field_t(), configure(C.sbdm_sampler_options_t, options)
        field.user = borrow(call, Boxed(indexed ? field! : Unindexed(field!)))
        field.evaluate = @callback(field_slot, Ptr{Cvoid}, Ptr{C.sbdm_field_batch_t})
        table = Step[Step(step) for step in steps]
        T = isnothing(start) ? Float64 : eltype(start.matrix)
        result = Array{T}(undef, d, path_axis(settings, length(table) + 1)..., n)
        call(
            C.sbdm_sampler_run, field, borrow(call, table), length(table),
            input(call, "start", start), settings, output(call, result),
        )
        result
    end
end
