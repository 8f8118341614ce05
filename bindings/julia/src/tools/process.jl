# The reference processes.

"Calls a simulator, with the arguments that `between(call)` gives between its start and its times."
function simulate(
    between, c_function, start, times; context = default_context(), progress = nothing, options...,
)
    calling(context, progress) do call
        points, settings = as_points(start), configure(C.sbdm_process_options_t, options)
        grid = vector_of(Float64, times)
        result = for_each(points, width(points), path_axis(settings, length(grid))...)
        call(
            c_function, input(call, "start", points), between(call)..., grid, length(grid),
            settings, output(call, result),
        )
        result
    end
end

"""
    simulate_ou(start, times; options...)

Runs dX = −X dt + √2 dB through increasing `times`. The result is `d × n`, or with `keep = :path` it
is `d × length(times) × n`. The options are those of `sbdm_process_options_t`.
"""
simulate_ou(start, times; options...) =
    simulate(Returns(()), C.sbdm_ou_simulate, start, times; options...)

"""
    simulate_bridge(start, finish, sigma, times; options...)

As [`simulate_ou`](@ref), for the Brownian bridges that reach `finish` at time 1.
"""
function simulate_bridge(start, finish, sigma::Real, times; options...)
    between = call -> (input(call, "end", ordered_like(finish, start)), sigma)
    return simulate(between, C.sbdm_brownian_bridge_simulate, start, times; options...)
end

"""
    interpolant(source, target, sigma, times; options...) -> (; points, drifts)

Draws (1 − t) x + t y + σ√(t(1 − t)) Z for each pair, with the drift that flow matching regresses.
`times` has a t for each pair, or is one number. `drifts = false` leaves those out, and allows
t = 1.
"""
function interpolant(
    source, target, sigma::Real, times;
    drifts::Bool = true, context = default_context(), options...,
)
    calling(context) do call
        starts = as_points(source)
        points = for_each(starts, width(starts))
        slopes = drifts ? similar(points) : nothing
        call(
            C.sbdm_interpolant, input(call, "source", starts),
            input(call, "target", ordered_like(target, source)), sigma,
            input(call, "times", times), configure(C.sbdm_process_options_t, options),
            output(call, points), output(call, slopes),
        )
        (; points, drifts = slopes)
    end
end
