"""
    Plan(; sigma, network = (;), approximator, sinkhorn = (;), options...)

An empty bridge, for [`fit!`](@ref), [`fit_course!`](@ref) or [`fit_drawn!`](@ref). `network` and
`sinkhorn` are named tuples of `sbdm_network_options_t` and `sinkhorn_options_t`, and an
[`Approximator`](@ref) replaces the network. The other options are those of `dfm_plan_options_t`.
"""
struct Plan <: Handle
    resource::Resource
end

own(::Type{Plan}, pointer, adopted) = Plan(Resource(pointer, C.dfm_plan_destroy, adopted))

function Plan(;
    sigma = nothing, network = (;), approximator = nothing, sinkhorn = (;),
    context = default_context(), options...,
)
    adopted = adopt(approximator)
    calling(context) do call
        settings = configure(C.dfm_plan_options_t, options)
        set_learner!(settings, call, network, adopted)
        settings.sigma = isnothing(sigma) ? C_NULL : borrow(call, Float64[sigma])
        settings.sinkhorn = borrow(call, configure(C.sinkhorn_options_t, sinkhorn))
        own(Plan, create(call, C.dfm_plan_create, settings), adopted)
    end
end

function options(plan::Plan; context = default_context())
    reading(context, plan) do call
        made = fetch_record(call, C.dfm_plan_options_t, C.dfm_plan_get_options, plan)
        (;
            named_tuple(made)..., sigma = made.sigma == C_NULL ? nothing : unsafe_load(made.sigma),
            network = something(named_tuple(made.network), (;)),
            sinkhorn = something(named_tuple(made.sinkhorn), (;)),
        )
    end
end

"""
    fit!(plan, source, target; source_weights, target_weights, options...) -> plan

Fits a bridge from the points `source` at time 0 to `target` at time 1. The options are those of
`sbdm_training_options_t`. A plan keeps no names, so later tables need the order of `source`.
"""
function fit!(
    plan::Plan, source, target;
    source_weights = nothing, target_weights = nothing, context = default_context(),
    progress = nothing, options...,
)
    changing(context, plan, progress) do call
        call(
            C.dfm_plan_fit, plan, input(call, "source", source),
            input(call, "target", ordered_like(target, source)),
            input(call, "source_weights", source_weights),
            input(call, "target_weights", target_weights),
            configure(C.sbdm_training_options_t, options),
        )
    end
    return plan
end

"""
    fit_course!(plan, points, times; labels, parents, conditions, totals, growth_rates, options...)

Fits a bridge between each distinct time and the next. `times` has one for each point. Points are
coupled only within a number in `labels`, and with points whose `conditions` are alike. `parents`
has pairs `label => parent`, for labels that are first seen late. For a plan with `growth`, `totals`
is the population's size at each distinct time, and `growth_rates` a guess for each point. The
options are those of a model's [`fit!`](@ref), with `weights`, `groups` and `held_out`.
"""
function fit_course!(
    plan::Plan, given, times;
    labels = nothing, parents = (), conditions = nothing, totals = nothing, growth_rates = nothing,
    context = default_context(), progress = nothing, options...,
)
    changing(context, plan, progress) do call
        course, points = C.dfm_course_t(), as_points(given)
        course.points = input(call, "points", points)
        course.times = input(call, "times", times)
        course.labels = input(call, "labels", labels)
        course.conditions = input(call, "conditions", conditions)
        course.totals = input(call, "totals", totals)
        course.growth_rates = input(call, "growth_rates", growth_rates)
        course.parents = input(call, "parents", isempty(parents) ? nothing : stack(collect, parents))
        call(C.dfm_plan_fit_course, plan, course, training_options(call, points; options...))
    end
    return plan
end

draw_slot(user, first, source, target) =
    guarded(() -> unbox(user)(wrap(source), wrap(target), first + 1))

"""
    fit_drawn!(draw!, plan, d; options...) -> plan

As [`fit!`](@ref), with a coupling that is sampled throughout. `draw!(source, target, first)` fills
two matrices of `d` rows with the pairs from number `first` on, and must not keep them.
"""
function fit_drawn!(
    draw!, plan::Plan, d::Integer; context = default_context(), progress = nothing, options...,
)
    changing(context, plan, progress) do call
        slot = @callback(draw_slot, Ptr{Cvoid}, Int64, OutputPointer, OutputPointer)
        settings = configure(C.sbdm_training_options_t, options)
        call(C.dfm_plan_fit_drawn, plan, d, slot, borrow(call, Boxed(draw!)), settings)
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
    changing(context, plan, progress) do call
        settings = configure(C.sbdm_training_options_t, options)
        record = fetch_record(call, C.dfm_round_report_t, C.dfm_plan_refine, plan, round, settings)
        named_tuple(record)
    end
end
