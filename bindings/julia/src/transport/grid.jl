# Transport between histograms, which are arrays of one to three axes.

"The library counts cells with the last axis fastest, so it gets Julia's axes in reverse."
function grid_of(cells::Dims, spacings)
    grid, axes = C.sinkhorn_grid_t(), length(cells)
    most = length(grid.cells)
    axes in 1:most || throw(ArgumentError("a grid has 1 to $most axes, but this has $axes"))
    steps = spacings isa Real ? fill(spacings, axes) : collect(spacings)
    length(steps) == axes ||
        throw(DimensionMismatch("`spacings` needs a number for each of $axes axes"))
    reversed(values) = ntuple(axis -> axis <= axes ? values[axes+1-axis] : 0, most)
    grid.axes, grid.cells, grid.spacings = axes, reversed(cells), reversed(steps)
    return grid
end

function common_size(histograms)
    sizes = unique(size(histogram) for histogram in histograms)
    length(sizes) == 1 && return only(sizes)
    throw(DimensionMismatch("the histograms must have one size, but have $sizes"))
end

"""
    solve_grid!(solver, source, target, epsilon; spacings, options...) -> solver

As [`solve!`](@ref), between two arrays of weights on evenly spaced cells. The first cell lies at
the origin. `spacings` is a number, or one for each axis; by default each axis runs from 0 to 1. The
points of the solution are the cells, by their linear indices.
"""
function solve_grid!(
    solver::Sinkhorn, source::AbstractArray, target::AbstractArray, epsilon::Real;
    spacings = 0, options...,
)
    grid = grid_of(common_size((source, target)), spacings)
    return run_solve!(
        Returns((grid,)), C.sinkhorn_solve_grid, solver, epsilon;
        options..., source_weights = vec(source), target_weights = vec(target),
    )
end

"""
    barycentre(histograms, epsilon; weights, spacings, cost, options...)

The entropic barycentre of a vector of arrays, which sums to 1. Their bins are the cells of a grid,
as in [`solve_grid!`](@ref), unless `cost[barycentre bin, bin]` is given. The options are those of
`sinkhorn_barycentre_options_t`.
"""
function barycentre(histograms, epsilon::Real; cost = nothing, options...)
    result = zeros(isnothing(cost) ? common_size(histograms) : size(cost, 1))
    return barycentre!(result, histograms, epsilon; cost, options...)
end

"""
    barycentre!(result, histograms, epsilon; options...) -> result

As [`barycentre`](@ref). `result` also gets the last iterate after `:not_converged` or `:cancelled`.
"""
function barycentre!(
    result::AbstractArray, histograms, epsilon::Real;
    weights = nothing, spacings = 0, cost = nothing, context = default_context(),
    progress = nothing, options...,
)
    if !all(histogram -> histogram isa AbstractArray, histograms)
        throw(ArgumentError("`histograms` must be a list of arrays, such as `eachcol(matrix)`"))
    end
    cells = common_size(histograms)
    if isnothing(cost) && size(result) != cells
        throw(DimensionMismatch("the result has size $(size(result)), but needs $cells"))
    end
    calling(context, progress) do call
        settings = configure(C.sinkhorn_barycentre_options_t, options)
        settings.weights = input(call, "weights", weights)
        call(
            C.sinkhorn_barycentre, isnothing(cost) ? grid_of(cells, spacings) : nothing,
            input(call, "cost", cost), input(call, "histograms", stack(vec, histograms)), epsilon,
            settings, values_output(call, result),
        )
    end
    return result
end
