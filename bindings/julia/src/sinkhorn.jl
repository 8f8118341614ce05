"""
    Sinkhorn()

A solver of entropic optimal transport, for [`solve!`](@ref) or [`solve_cost!`](@ref). Costs and
plans have a column for each source point, so they are indexed `[target, source]`.
"""
struct Sinkhorn <: Handle
    resource::Resource
end

function Sinkhorn(; context = default_context())
    calling(context) do call
        created = Ref(C_NULL)
        @checked call sinkhorn_create(borrow(call, created))
        Sinkhorn(Resource(created[], :sinkhorn_destroy))
    end
end

function sinkhorn_options(call::Call; initial_target_potential = nothing, options...)
    settings = configure(SinkhornOptions; options...)
    settings.initial_target_potential = view_of(call, initial_target_potential)
    return borrow(call, settings)
end

"""
    solve!(solver, source, target, epsilon; source_weights, target_weights, options...) -> solver

Solves between two sets of columns, at the squared distance. The options are those of
`sinkhorn_options_t`. After `:not_converged` or `:cancelled`, the last iterate is readable.
"""
function solve!(
    solver::Sinkhorn, source, target, epsilon::Real;
    source_weights = nothing, target_weights = nothing, context = default_context(),
    progress = nothing, options...,
)
    calling(context, solver; changes = true, progress) do call
        @checked call sinkhorn_solve_points(
            solver, view_of(call, source), view_of(call, target), view_of(call, source_weights),
            view_of(call, target_weights), epsilon::Float64, sinkhorn_options(call; options...),
        )
    end
    return solver
end

"""
    solve_cost!(solver, cost, epsilon; source_weights, target_weights, options...) -> solver

As [`solve!`](@ref), for a matrix `cost[target, source]`. Costs may be negative or `Inf`.
"""
function solve_cost!(
    solver::Sinkhorn, cost, epsilon::Real;
    source_weights = nothing, target_weights = nothing, context = default_context(),
    progress = nothing, options...,
)
    calling(context, solver; changes = true, progress) do call
        @checked call sinkhorn_solve_cost(
            solver, view_of(call, cost), view_of(call, source_weights),
            view_of(call, target_weights), epsilon::Float64, sinkhorn_options(call; options...),
        )
    end
    return solver
end

function read_result(call::Call, solver::Sinkhorn)
    result = SinkhornResult()
    @checked call sinkhorn_result(solver, borrow(call, result))
    return result
end

side_code(side) = convert(Side, side).value
side_count(result, side) = side == :source ? result.source_count : result.target_count

"""
    report(solver)

A named tuple of `sinkhorn_result_t`, with `transport_cost`, `objective` and `marginal_error`.
"""
function report(solver::Sinkhorn; context = default_context())
    return calling(call -> named_tuple(read_result(call, solver)), context, solver)
end

"""
    potentials(solver) -> (; source, target)

The dual potentials f and g.
"""
function potentials(solver::Sinkhorn; context = default_context())
    calling(context, solver) do call
        result = read_result(call, solver)
        map((source = :source, target = :target)) do side
            values = Vector{Float64}(undef, side_count(result, side))
            @checked call sinkhorn_potential(solver, side_code(side)::Int32, view_of(call, values))
            values
        end
    end
end

"""
    plan_matrix(solver[, sources])

The plan as `P[target, source]`, for all source points or a range of them.
"""
function plan_matrix(
    solver::Sinkhorn, sources::Union{AbstractUnitRange,Nothing} = nothing;
    context = default_context(), progress = nothing,
)
    calling(context, solver; progress) do call
        result = read_result(call, solver)
        wanted = something(sources, 1:result.source_count)
        checkbounds(1:result.source_count, wanted)
        block = Matrix{Float64}(undef, result.target_count, length(wanted))
        @checked call sinkhorn_plan(solver, (first(wanted) - 1)::Int64, view_of(call, block))
        block
    end
end

"""
    apply_plan(solver, values; side = :source)

For each point of `side`, the sum of the other side's `values` weighted by the plan, which is never
formed. `values` is a vector, or has a column for each point.
"""
function apply_plan(
    solver::Sinkhorn, values; side = :source, context = default_context(), progress = nothing,
)
    calling(context, solver; progress) do call
        count = side_count(read_result(call, solver), side)
        sums = similar(values, size(values)[1:end-1]..., count)
        @checked call sinkhorn_apply(
            solver, side_code(side)::Int32, view_of(call, values), view_of(call, sums),
        )
        sums
    end
end

"""
    draw_pairs(solver, n; seed) -> (; source, target)

The indices of `n` independent pairs from the plan. Without a seed, it takes the context's next.
"""
function draw_pairs(
    solver::Sinkhorn, count::Integer;
    seed = SEED_NEXT, context = default_context(), progress = nothing,
)
    calling(context, solver; progress) do call
        source, target = Vector{Int64}(undef, count), Vector{Int64}(undef, count)
        @checked call sinkhorn_draw_pairs(
            solver, seed::UInt64, count::Int64, borrow(call, source), borrow(call, target),
        )
        (source = source .+= 1, target = target .+= 1)
    end
end

function gradient_arrays(call::Call, solver::Sinkhorn, side)
    result = read_result(call, solver)
    count = side_count(result, side)
    points = result.columns == 0 ? nothing : Matrix{Float64}(undef, result.columns, count)
    return (; points, weights = Vector{Float64}(undef, count))
end

"""
    gradient(solver; side = :source) -> (; points, weights)

The objective's gradient in one side's points and weights. After a cost matrix, `points` is
`nothing`.
"""
function gradient(solver::Sinkhorn; side = :source, context = default_context(), progress = nothing)
    calling(context, solver; progress) do call
        (; points, weights) = gradient_arrays(call, solver, side)
        @checked call sinkhorn_gradient(
            solver, side_code(side)::Int32, view_of(call, points), view_of(call, weights),
        )
        (; points, weights)
    end
end

"""
    divergence(solver)

The Sinkhorn divergence between the solved sets of points. It keeps two more solves in the solver,
and so needs it alone.
"""
function divergence(solver::Sinkhorn; context = default_context(), progress = nothing)
    calling(context, solver; changes = true, progress) do call
        value = Ref(0.0)
        @checked call sinkhorn_divergence(solver, borrow(call, value))
        value[]
    end
end

"""
    divergence_gradient(solver; side = :source) -> (; points, weights)

As [`gradient`](@ref), for the [`divergence`](@ref).
"""
function divergence_gradient(
    solver::Sinkhorn; side = :source, context = default_context(), progress = nothing,
)
    calling(context, solver; changes = true, progress) do call
        (; points, weights) = gradient_arrays(call, solver, side)
        @checked call sinkhorn_divergence_gradient(
            solver, side_code(side)::Int32, view_of(call, points), view_of(call, weights),
        )
        (; points, weights)
    end
end
