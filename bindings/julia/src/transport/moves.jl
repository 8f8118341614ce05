# Moving points along a fitted plan.

"""
    transport(plan, points; times, labels, conditions, energy, weights, growth_rates, options...)

Moves `d × n` points through `times`, by default from the plan's first to its last. Falling times go
backward. The result is `d × [times ×] [draws ×] n`: it has the times with `keep = :path`, and the
draws if `draws` is given. `labels` and `conditions` are as in [`fit_course!`](@ref).

Arrays may be given to be filled: `energy` gets ∫|b|² dt for each draw, and `weights` and
`growth_rates` get the mass and the rate of its logarithm for each point of the result. The options
are those of `dfm_transport_options_t`.
"""
function transport(
    plan::Plan, given;
    times = nothing, labels = nothing, conditions = nothing, energy = nothing, weights = nothing,
    growth_rates = nothing, context = default_context(), progress = nothing, options...,
)
    reading(context, plan, progress) do call
        points = as_points(given, figures(call, plan).columns)
        settings = transport_options(call, points, times, labels, conditions, options)
        settings.energy = values_output(call, energy)
        settings.weights = values_output(call, weights)
        settings.growth_rates = values_output(call, growth_rates)
        path = path_axis(settings, isnothing(times) ? 2 : length(times))
        draws = haskey(options, :draws) ? (check_count("draws", settings.draws, 1),) : ()
        moved = for_each(points, width(points), path..., draws...)
        call(
            C.dfm_plan_transport, plan, input(call, "points", points), settings,
            output(call, moved),
        )
        shaped(moved, points)
    end
end

function transport_options(call::Call, points::Points, times, labels, conditions, options)
    settings = configure(C.dfm_transport_options_t, options)
    settings.times = borrow(call, vector_of(Float64, times))
    settings.time_count = count_of(times)
    settings.labels = input(call, "labels", labels)
    settings.conditions = plan_conditions(call, conditions, points)
    return settings
end

"The distinct values, sorted, and each value's place among them from 0."
function codes_of(values)
    distinct = sort!(unique(values))
    return distinct, Float64[searchsortedfirst(distinct, value) - 1 for value in values]
end

"""
    fates(plan, points, ends, states; types, draws = 100, times, labels, conditions, options...)

Draws paths as [`transport`](@ref) does, and gives each the state of the nearest of `ends`. The
result has the distinct `states` and `types`, and three tables with a row for each state:
`probabilities` and `transitions` have the share of each point's or type's mass that ends there, and
`ancestors` the share of the state's mass that comes from each point.
"""
function fates(
    plan::Plan, given, ends, states;
    types = nothing, draws = 0, times = nothing, labels = nothing, conditions = nothing,
    context = default_context(), progress = nothing, options...,
)
    reading(context, plan, progress) do call
        d, wanted = figures(call, plan).columns, C.dfm_fates_t()
        points = as_points(given, d)
        names, state_codes = codes_of(states)
        kinds, type_codes = codes_of(something(types, ones(Int, length(points))))
        probabilities, ancestors = (zeros(length(names), length(points)) for _ in 1:2)
        transitions = zeros(length(names), length(kinds))
        wanted.ends, wanted.draws = input(call, "ends", ordered_like(ends, given), d), draws
        wanted.states = input(call, "states", state_codes)
        wanted.types = input(call, "types", type_codes)
        wanted.probabilities = output(call, probabilities)
        wanted.ancestors = output(call, ancestors)
        wanted.transitions = output(call, transitions)
        settings = transport_options(call, points, times, labels, conditions, options)
        call(C.dfm_plan_fates, plan, input(call, "points", points), settings, wanted)
        (; states = names, probabilities, ancestors, types = kinds, transitions)
    end
end

"For one point, a vector is its one condition."
function plan_conditions(call::Call, conditions, points::Points)
    is_single = length(points) == 1 && conditions isa AbstractVector
    return input(call, "conditions", conditions, is_single ? length(conditions) : 1)
end

function read_field(
    plan::Plan, time, given, wants_rates::Bool;
    direction = :forward, labels = nothing, conditions = nothing, context = default_context(),
    progress = nothing,
)
    reading(context, plan, progress) do call
        points = as_points(given, figures(call, plan).columns)
        drifts, rates = for_each(points, width(points)), wants_rates ? for_each(points) : nothing
        call(
            C.dfm_plan_field, plan, direction, time, input(call, "points", points),
            input(call, "labels", labels), plan_conditions(call, conditions, points),
            output(call, drifts), output(call, rates),
        )
        wants_rates ? shaped(rates, points) : shaped_alike(drifts, points)
    end
end

"""
    drift(plan, time, points; direction = :forward, labels, conditions)

The drift at each point. The `:backward` one acts as time falls.
"""
function drift(plan::Plan, time::Real, points; options...)
    return read_field(plan, time, points, false; options...)
end

"""
    growth_rate(plan, time, points; direction = :forward, labels, conditions)

The rate of the logarithm of mass at each point, which is 0 for a plan without `growth`.
"""
growth_rate(plan::Plan, time::Real, points; options...) =
    read_field(plan, time, points, true; options...)
