# The options of a fit, and the record that it leaves.

function training_options(
    call::Call; weights = nothing, groups = nothing, held_out = nothing, options...,
)
    settings = configure(C.sbdm_training_options_t, options)
    all(isnothing, (weights, groups, held_out)) && return settings
    if !isnothing(groups) && !isnothing(held_out) && length(groups) != length(held_out)
        throw(DimensionMismatch("`groups` and `held_out` differ in length"))
    end
    # The library reads `count` of each, once it has checked that against the data.
    rows = C.sbdm_rows_t()
    rows.count = length(something(groups, held_out, weights))
    rows.weights = input(call, "weights", weights)
    rows.groups = borrow(call, group_numbers(groups))
    rows.held_out = borrow(call, vector_of(Bool, held_out))
    settings.rows = borrow(call, rows)
    return settings
end

function group_numbers(labels)
    numbers = Dict{eltype(labels),Int64}()
    return Int64[get!(numbers, label, length(numbers)) for label in labels]
end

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
