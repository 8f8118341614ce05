"""
    Sinkhorn()

A solver of entropic optimal transport, for [`solve!`](@ref), [`solve_cost!`](@ref) or
[`solve_grid!`](@ref). Costs and plans have a column for each source point, so they are indexed
`[target, source]`.
"""
struct Sinkhorn <: Handle
    resource::Resource
end

"What the package knows of a solver's problem."
mutable struct Problem
    const costs::Vector{Boxed} # all that a solution may still call
    on_grid::Bool
    lacks_gradient::Bool # its cost is a function with no `cost_gradient`
    is_partial::Bool
end

problem_of(solver::Sinkhorn) = solver.resource.borrowed::Problem

function Sinkhorn(; context = default_context())
    calling(context) do call
        pointer = create(call, C.sinkhorn_create)
        Sinkhorn(Resource(pointer, C.sinkhorn_destroy, Problem(Boxed[], false, false, false)))
    end
end

"The C options, and the box of any cost function, which must outlive the solution."
function solve_options(
    call::Call, on_grid::Bool;
    initial_target_potential = nothing, cost = nothing, cost_gradient = nothing, options...,
)
    if isnothing(cost) && !isnothing(cost_gradient)
        throw(ArgumentError("`cost_gradient` needs `cost`"))
    end
    settings = configure(C.sinkhorn_options_t, options)
    settings.initial_target_potential =
        input(call, "initial_target_potential", initial_target_potential)
    isnothing(cost) && return settings, nothing
    functions = Boxed((; cost, cost_gradient, on_grid))
    push!(call.borrowed, functions)
    settings.cost = borrow(call, cost_table(functions))
    return settings, functions
end

"Notes what a solve has left in the solver, given whether it has a new solution."
function note_solve!(call::Call, solver::Sinkhorn, is_new::Bool, settings, functions, on_grid)
    problem = problem_of(solver)
    call.status == :ok && empty!(problem.costs)
    isnothing(functions) || push!(problem.costs, functions)
    is_new || return
    problem.on_grid, problem.is_partial = on_grid, settings.mass != 0
    problem.lacks_gradient = !isnothing(functions) && isnothing(functions.value.cost_gradient)
    return
end

"Runs one of the three solves. `geometry(call)` gives its arguments before the weights."
function run_solve!(
    geometry, c_function, solver::Sinkhorn, epsilon;
    source_weights = nothing, target_weights = nothing, context = default_context(),
    progress = nothing, options...,
)
    changing(context, solver, progress) do call
        on_grid = c_function === C.sinkhorn_solve_grid
        settings, functions = solve_options(call, on_grid; options...)
        try
            call(
                c_function, solver, geometry(call)...,
                input(call, "source_weights", source_weights),
                input(call, "target_weights", target_weights), epsilon, settings,
            )
        finally
            has_iterate = epsilon > 0 && call.status in (:not_converged, :cancelled)
            is_new = call.status == :ok || has_iterate
            note_solve!(call, solver, is_new, settings, functions, on_grid)
        end
    end
    return solver
end

"""
    solve!(solver, source, target, epsilon; source_weights, target_weights, options...) -> solver

Solves between two sets of points, at the `metric`, which is `:squared` by default. In its place,
`cost(x, y)` may give the cost between two vectors, which it must not keep, and
`cost_gradient(x, y)` the pair of its gradients in each. An `epsilon` of 0 with a `gap` asks for the
exact limit. The other options are those of `sinkhorn_options_t`. After `:not_converged` or
`:cancelled`, the last iterate is readable.
"""
function solve!(solver::Sinkhorn, source, target, epsilon::Real; options...)
    run_solve!(C.sinkhorn_solve_points, solver, epsilon; options...) do call
        from, to = as_points(source), as_points(ordered_like(target, source))
        (input(call, "source", source isa AbstractVector ? as_points(source, width(to)) : from),
         input(call, "target", target isa AbstractVector ? as_points(target, width(from)) : to))
    end
end

"""
    solve_cost!(solver, cost, epsilon; source_weights, target_weights, options...) -> solver

As [`solve!`](@ref), for a matrix `cost[target, source]`. Costs may be negative or `Inf`.
"""
function solve_cost!(solver::Sinkhorn, cost, epsilon::Real; options...)
    geometry = call -> (input(call, "cost", cost),)
    return run_solve!(geometry, C.sinkhorn_solve_cost, solver, epsilon; options...)
end

function run_align!(
    c_function, solver::Sinkhorn, source, target, epsilon;
    source_weights = nothing, target_weights = nothing, features = (nothing, nothing),
    context = default_context(), progress = nothing, options...,
)
    is_own((name, _)) = hasfield(C.sinkhorn_align_options_t, name)
    changing(context, solver, progress) do call
        own = configure(C.sinkhorn_align_options_t, filter(is_own, Dict(options)))
        own.source_features = input(call, "source_features", features[1])
        own.target_features = input(call, "target_features", ordered_like(features[2], features[1]))
        call(
            c_function, solver, input(call, "source", source), input(call, "target", target),
            input(call, "source_weights", source_weights),
            input(call, "target_weights", target_weights), epsilon,
            configure(C.sinkhorn_options_t, filter(!is_own, Dict(options))), own,
        )
    end
    return solver
end

"""
    align!(solver, source, target, epsilon; features = (u, v), alpha, options...) -> solver

Gromov–Wasserstein: seeks the plan that best keeps the squared distances within two sets of points,
which need not share a space. `epsilon` may be 0. It takes weights as [`solve!`](@ref) does, and the
options of `sinkhorn_options_t` and `sinkhorn_align_options_t`.
"""
align!(solver::Sinkhorn, source, target, epsilon::Real; options...) =
    run_align!(C.sinkhorn_align_points, solver, source, target, epsilon; options...)

"""
    align_costs!(solver, source, target, epsilon; options...) -> solver

As [`align!`](@ref), for any two symmetric matrices.
"""
align_costs!(solver::Sinkhorn, source, target, epsilon::Real; options...) =
    run_align!(C.sinkhorn_align_costs, solver, source, target, epsilon; options...)
