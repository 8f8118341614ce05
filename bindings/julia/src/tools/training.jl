# The options of a fit, and the record that it leaves.

"The options of a fit on `points`, with what the user says of each."
function training_options(
    call::Call, points; weights = nothing, groups = nothing, held_out = nothing, options...,
)
    settings = configure(C.sbdm_training_options_t, options)
    all(isnothing, (weights, groups, held_out)) && return settings
    rows = C.sbdm_rows_t()
    rows.count = length(points)
    rows.weights = input(call, "weights", weights)
    rows.groups = one_for_each(call, "groups", group_numbers(groups), points)
    rows.held_out = one_for_each(call, "held_out", vector_of(Bool, held_out), points)
    settings.rows = borrow(call, rows)
    return settings
end

"The address of a value for each point. C cannot check their number."
function one_for_each(call::Call, name, values, points::Points)
    if !isnothing(values) && length(values) != length(points)
        cause = "has $(length(values)) values, but there are $(length(points)) points"
        throw(DimensionMismatch("`$name` $cause"))
    end
    return borrow(call, values)
end

function group_numbers(labels::AbstractArray)
    numbers = Dict{eltype(labels),Int64}()
    return Int64[get!(numbers, label, length(numbers)) for label in labels]
end

group_numbers(labels) = group_numbers(collect(labels)) # to find their type
group_numbers(::Nothing) = nothing

"""
    training_report(model)
    training_report(plan; direction = :forward)

The record of the last fit: a named tuple of `sbdm_training_report_t`.
"""
function training_report end

"""
    loss_curve(model)
    loss_curve(plan; direction = :forward)

A column for each checkpoint: its step, its training loss and its validation loss.
"""
function loss_curve end
