# What a plan says of its fit.

figures(call::Call, plan::Plan) = fetch_record(call, C.dfm_report_t, C.dfm_plan_report, plan)

"""
    report(plan)

A named tuple of `dfm_report_t`.
"""
function report(plan::Plan; context = default_context())
    return reading(call -> named_tuple(figures(call, plan)), context, plan)
end

"""
    course_times(plan)

The times of the populations that it was fitted on, in rising order.
"""
function course_times(plan::Plan; context = default_context())
    reading(context, plan) do call
        times = Vector{Float64}(undef, figures(call, plan).times)
        call(C.dfm_plan_times, plan, output(call, times))
        times
    end
end

"""
    quality(plan[, segment])

The same for held-out points that were moved over one segment, by default the worst.
"""
function quality(plan::Plan, segment::Union{Integer,Nothing} = nothing; context = default_context())
    reading(context, plan) do call
        (; times, worst_segment) = figures(call, plan)
        index = isnothing(segment) ? worst_segment : index_from_zero("segment", segment, times - 1)
        named_tuple(fetch_record(call, C.sbdm_quality_t, C.dfm_plan_quality, plan, index))
    end
end

function training_record(call::Call, plan::Plan, direction)
    return fetch_record(call, C.sbdm_training_report_t, C.dfm_plan_training_report, plan, direction)
end

function training_report(plan::Plan; direction = :forward, context = default_context())
    return reading(call -> named_tuple(training_record(call, plan, direction)), context, plan)
end

function loss_curve(plan::Plan; direction = :forward, context = default_context())
    reading(context, plan) do call
        curve = Matrix{Float64}(undef, 3, training_record(call, plan, direction).checkpoints)
        call(C.dfm_plan_loss_curve, plan, direction, output(call, curve))
        curve
    end
end
