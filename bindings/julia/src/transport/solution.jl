# What is read from a Sinkhorn solution.

function figures(call::Call, solver::Sinkhorn)
    return fetch_record(call, C.sinkhorn_result_t, C.sinkhorn_result, solver)
end

function side_count(call::Call, solver::Sinkhorn, side)
    (; source_count, target_count) = figures(call, solver)
    return side == :source ? source_count : target_count
end

"Turns coordinates between Julia's order of a grid's axes and the library's, which is the reverse."
function turn_axes(solver::Sinkhorn, matrix)
    return problem_of(solver).on_grid ? reverse(matrix; dims = 1) : matrix
end

turn_axes(::Sinkhorn, ::Nothing) = nothing

"""
    report(solver)

A named tuple of `sinkhorn_result_t`, with `transport_cost`, `objective` and `marginal_error`.
"""
function report(solver::Sinkhorn; context = default_context())
    return reading(call -> named_tuple(figures(call, solver)), context, solver)
end

"""
    potentials(solver) -> (; source, target)

The dual potentials f and g.
"""
function potentials(solver::Sinkhorn; context = default_context())
    reading(context, solver) do call
        map((source = :source, target = :target)) do side
            values = Vector{Float64}(undef, side_count(call, solver, side))
            call(C.sinkhorn_potential, solver, side, output(call, values))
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
    reading(context, solver, progress) do call
        (; source_count, target_count) = figures(call, solver)
        wanted = something(sources, 1:source_count)
        checkbounds(1:source_count, wanted)
        block = Matrix{Float64}(undef, target_count, length(wanted))
        call(C.sinkhorn_plan, solver, first(wanted) - 1, output(call, block))
        block
    end
end

"""
    plan_entries(solver; share = 0) -> (; target, source, mass)

The entries that hold at least `share` of their source point's mass, in the order that
`SparseArrays.sparse` takes. Outside the exact limit, a share of 0 lists nearly every pair.
"""
function plan_entries(solver::Sinkhorn; share = 0, context = default_context(), progress = nothing)
    reading(context, solver, progress) do call
        count = Ref{Int64}(0)
        call(C.sinkhorn_entries, solver, share, 0, nothing, nothing, nothing, count)
        source, target, mass = zeros(Int64, count[]), zeros(Int64, count[]), zeros(count[])
        call(C.sinkhorn_entries, solver, share, length(mass), source, target, mass, count)
        (; target = target .+= 1, source = source .+= 1, mass)
    end
end

function partner_array(call::Call, solver::Sinkhorn, side, count)
    return Matrix{Int64}(undef, check_count("k", count, 1), side_count(call, solver, side))
end

"""
    best_partners(solver, k = 1; side = :source) -> (; partners, shares)

A column for each point of `side`: the `k` partners that get most from it, best first, and their
shares of its mass. Where there are no more, both are 0.
"""
function best_partners(
    solver::Sinkhorn, count::Integer = 1;
    side = :source, context = default_context(), progress = nothing,
)
    reading(context, solver, progress) do call
        partners = partner_array(call, solver, side, count)
        shares = similar(partners, Float64)
        call(C.sinkhorn_best_partners, solver, side, count, partners, output(call, shares))
        (; partners = partners .+= 1, shares)
    end
end

"""
    draw_partners(solver, k = 1; side = :source, seed)

A column of `k` independent partners for each point of `side`. A point that has none gets 0.
"""
function draw_partners(
    solver::Sinkhorn, count::Integer = 1;
    side = :source, seed = nothing, rng = nothing, context = default_context(), progress = nothing,
)
    reading(context, solver, progress) do call
        partners = partner_array(call, solver, side, count)
        call(C.sinkhorn_draw_partners, solver, side, choose_seed(seed, rng), count, partners)
        partners .+= 1
    end
end

"""
    draw_pairs(solver, n; seed) -> (; source, target)

The indices of `n` independent pairs from the plan.
"""
function draw_pairs(
    solver::Sinkhorn, count::Integer;
    seed = nothing, rng = nothing, context = default_context(), progress = nothing,
)
    reading(context, solver, progress) do call
        source = Vector{Int64}(undef, check_count("n", count))
        target = similar(source)
        call(C.sinkhorn_draw_pairs, solver, choose_seed(seed, rng), count, source, target)
        (source = source .+= 1, target = target .+= 1)
    end
end

"""
    apply_plan(solver, values; side = :source)

For each point of `side`, the sum of the other side's `values` weighted by the plan, which is never
formed. `values` is a vector, or has a column for each point.
"""
function apply_plan(
    solver::Sinkhorn, given; side = :source, context = default_context(), progress = nothing,
)
    reading(context, solver, progress) do call
        values = as_points(given)
        sums = Matrix{eltype(values.matrix)}(undef, width(values), side_count(call, solver, side))
        call(C.sinkhorn_apply, solver, side, input(call, "values", values), output(call, sums))
        values.form == :vector ? vec(sums) : sums
    end
end

"""
    extend(solver[, points]; side = :source) -> (; potential, mapped)

Treats `points` as weightless members of `side`, by default its own. Gives their potential, and the
mean of their partners, which is the barycentric map.
"""
function extend(
    solver::Sinkhorn, given = nothing;
    side = :source, context = default_context(), progress = nothing,
)
    reading(context, solver, progress) do call
        (; columns) = figures(call, solver)
        points = as_points(given, columns)
        count = isnothing(points) ? side_count(call, solver, side) : length(points)
        potential, mapped = zeros(count), zeros(columns, count)
        is_turned = !isnothing(points) && problem_of(solver).on_grid
        turned = is_turned ? turn_axes(solver, points.matrix) : points
        call(
            C.sinkhorn_extend, solver, side, input(call, "points", turned), output(call, potential),
            output(call, mapped),
        )
        mapped = turn_axes(solver, mapped)
        isnothing(points) && return (; potential, mapped)
        (; potential = shaped(potential, points), mapped = shaped_alike(mapped, points))
    end
end

function read_gradient(call::Call, c_function, solver::Sinkhorn, side)
    (; columns), count = figures(call, solver), side_count(call, solver, side)
    (; lacks_gradient, is_partial) = problem_of(solver)
    points = columns > 0 && !lacks_gradient ? zeros(columns, count) : nothing
    # With neither to give, asking has the library say why.
    weights = is_partial && !isnothing(points) ? nothing : zeros(count)
    call(c_function, solver, side, output(call, points), output(call, weights))
    return (; points = turn_axes(solver, points), weights)
end

"""
    gradient(solver; side = :source) -> (; points, weights)

The objective's gradient in one side's points and weights. After a cost matrix, or a `cost` with no
`cost_gradient`, `points` is `nothing`. So is `weights` after partial transport.
"""
function gradient(solver::Sinkhorn; side = :source, context = default_context(), progress = nothing)
    reading(context, solver, progress) do call
        read_gradient(call, C.sinkhorn_gradient, solver, side)
    end
end

"""
    divergence(solver)

The Sinkhorn divergence between the solved sets of points. It keeps two more solves in the solver,
and so needs it alone.
"""
function divergence(solver::Sinkhorn; context = default_context(), progress = nothing)
    changing(context, solver, progress) do call
        value = Ref(0.0)
        call(C.sinkhorn_divergence, solver, value)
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
    changing(context, solver, progress) do call
        read_gradient(call, C.sinkhorn_divergence_gradient, solver, side)
    end
end
