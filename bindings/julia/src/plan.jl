"""
    Plan(; sigma, network = (;), sinkhorn = (;), options...)

An empty bridge from a source at time 0 to a target at time 1, for [`fit!`](@ref). `network` and
`sinkhorn` are named tuples of `sbdm_network_options_t` and `sinkhorn_options_t`. The other options
are those of `dfm_plan_options_t`.
"""
struct Plan <: Handle
    resource::Resource
end

Plan(pointer::Ptr{Cvoid}) = Plan(Resource(pointer, :dfm_plan_destroy))

function Plan(;
    sigma = nothing, network = (;), sinkhorn = (;), context = default_context(), options...,
)
    calling(context) do call
        created, settings = Ref(C_NULL), configure(PlanOptions; options...)
        settings.sigma = isnothing(sigma) ? C_NULL : borrow(call, Ref{Float64}(sigma))
        settings.network = options_of(call, NetworkOptions, network)
        settings.sinkhorn = options_of(call, SinkhornOptions, sinkhorn)
        @checked call dfm_plan_create(borrow(call, settings), borrow(call, created))
        Plan(created[])
    end
end

"""
    fit!(plan, source, target; source_weights, target_weights, options...) -> plan

Fits a bridge between two sets of columns. The options are those of `sbdm_training_options_t`.
"""
function fit!(
    plan::Plan, source, target;
    source_weights = nothing, target_weights = nothing, context = default_context(),
    progress = nothing, options...,
)
    calling(context, plan; changes = true, progress) do call
        @checked call dfm_plan_fit(
            plan, view_of(call, source), view_of(call, target), view_of(call, source_weights),
            view_of(call, target_weights), options_of(call, TrainingOptions, options),
        )
    end
    return plan
end

"""
    refine!(plan; round = :alternating, options...)

Runs one round of bridge matching, and returns a named tuple of `dfm_round_report_t`. The options
are those of `sbdm_training_options_t`. After any failure the plan is as it was.
"""
function refine!(
    plan::Plan; round = :alternating, context = default_context(), progress = nothing, options...,
)
    calling(context, plan; changes = true, progress) do call
        record = RoundReport()
        @checked call dfm_plan_refine(
            plan, convert(Round, round).value::Int32, options_of(call, TrainingOptions, options),
            borrow(call, record),
        )
        named_tuple(record)
    end
end

"""
    transport(plan, points; times = (0, 1), energy, options...)

Moves `d × n` points from the first time to the last, so `times = (1, 0)` goes backward. The result
is `d × [times ×] [draws ×] n`: it has the times with `keep = :path`, and the draws if `draws` is
given. A vector given as `energy` gets ∫|b|² dt for each draw. The options are those of
`dfm_transport_options_t`.
"""
function transport(
    plan::Plan, points;
    times = (0, 1), energy = nothing, context = default_context(), progress = nothing, options...,
)
    calling(context, plan; progress) do call
        settings = configure(TransportOptions; options...)
        settings.times = borrow(call, vector_of(Float64, times))
        settings.time_count = length(times)
        settings.energy = view_of(call, energy)
        path = Symbol(settings.keep) == :path ? (length(times),) : ()
        draws = haskey(options, :draws) ? (settings.draws,) : ()
        moved = similar(points, point_width(points), path..., draws..., point_count(points))
        @checked call dfm_plan_transport(
            plan, view_of(call, points), borrow(call, settings), view_of(call, moved),
        )
        moved
    end
end

"""
    drift(plan, time, points; direction = :forward)

The drift at each column. The `:backward` one acts as time falls.
"""
function drift(
    plan::Plan, time::Real, points;
    direction = :forward, context = default_context(), progress = nothing,
)
    calling(context, plan; progress) do call
        drifts = similar(points)
        @checked call dfm_plan_drift(
            plan, convert(Direction, direction).value::Int32, time::Float64, view_of(call, points),
            view_of(call, drifts),
        )
        drifts
    end
end

"""
    report(plan)

A named tuple of `dfm_report_t`.
"""
function report(plan::Plan; context = default_context())
    calling(context, plan) do call
        record = PlanReport()
        @checked call dfm_plan_report(plan, borrow(call, record))
        (; named_tuple(record)..., has_backward = record.has_backward != 0)
    end
end

function read_training_report(call::Call, plan::Plan, direction)
    record = TrainingReport()
    @checked call dfm_plan_training_report(
        plan, convert(Direction, direction).value::Int32, borrow(call, record),
    )
    return named_tuple(record)
end

function training_report(plan::Plan; direction = :forward, context = default_context())
    return calling(call -> read_training_report(call, plan, direction), context, plan)
end

function loss_curve(plan::Plan; direction = :forward, context = default_context())
    calling(context, plan) do call
        curve = Matrix{Float64}(undef, 3, read_training_report(call, plan, direction).checkpoints)
        @checked call dfm_plan_loss_curve(
            plan, convert(Direction, direction).value::Int32, view_of(call, curve),
        )
        curve
    end
end
