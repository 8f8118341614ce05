# A Julia function as the cost between two points.

function fill_costs!(costs, cost, source, target)
    for (i, x) in enumerate(eachcol(source)), (j, y) in enumerate(eachcol(target))
        costs[j, i] = cost(x, y)
    end
end

function fill_gradient!(gradient, cost_gradient, side, source, target, plan)
    fill!(gradient, 0)
    for (i, x) in enumerate(eachcol(source)), (j, y) in enumerate(eachcol(target))
        iszero(plan[j, i]) && continue # the cost may be infinite there
        in_x, in_y = cost_gradient(x, y)
        index, slope = side == :source ? (i, in_x) : (j, in_y)
        @views gradient[:, index] .+= plan[j, i] .* slope
    end
end

# The library has a grid's axes in the reverse of Julia's order.
tile_points(view, on_grid) = on_grid ? reverse(wrap(view); dims = 1) : wrap(view)

function tile_slot(user, source, target, costs)
    guarded() do
        (; cost, on_grid) = unbox(user)
        fill_costs!(wrap(costs), cost, tile_points(source, on_grid), tile_points(target, on_grid))
    end
end

function tile_gradient_slot(user, side, source, target, plan, gradient)
    guarded() do
        (; cost_gradient, on_grid) = unbox(user)
        arrays = (tile_points(source, on_grid), tile_points(target, on_grid), wrap(plan))
        fill_gradient!(wrap(gradient), cost_gradient, Symbol(side), arrays...)
        on_grid && reverse!(wrap(gradient); dims = 1)
    end
end

const InputPointer = Ptr{C.sbdm_input_t}
const OutputPointer = Ptr{C.sbdm_output_t}

"The C table for a box of `(; cost, cost_gradient, on_grid)`, which must outlive the solution."
function cost_table(functions::Boxed)
    table = C.sinkhorn_cost_t()
    table.user = pointer_from_objref(functions)
    table.tile = @callback(tile_slot, Ptr{Cvoid}, InputPointer, InputPointer, OutputPointer)
    isnothing(functions.value.cost_gradient) && return table
    table.gradient = @callback(
        tile_gradient_slot, Ptr{Cvoid}, C.sinkhorn_side_t, InputPointer, InputPointer, InputPointer,
        OutputPointer,
    )
    return table
end
