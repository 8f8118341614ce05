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
end

problem_of(solver::Sinkhorn) = solver.resource.borrowed::Problem

function Sinkhorn(; context = default_context())
    calling(context) do call
        pointer = create(call, C.sinkhorn_create)
        Sinkhorn(Resource(pointer, C.sinkhorn_destroy, Problem(Boxed[], false, false)))
    end
end

"Runs one of the three solves. `geometry(call)` gives its arguments before the weights."
function run_solve!(
    geometry, c_function, solver::Sinkhorn, epsilon;
    source_weights = nothing, target_weights = nothing, initial_target_potential = nothing,
    cost = nothing, cost_gradient = nothing, context = default_context(), progress = nothing,
    options...,
)
    if isnothing(cost) && !isnothing(cost_gradient)
        throw(ArgumentError("`cost_gradient` needs `cost`"))
    end
    changing(context, solver, progress) do call
        problem, settings = problem_of(solver), configure(C.sinkhorn_options_t, options)
        settings.initial_target_potential =
            input(call, "initial_target_potential", initial_target_potential)
        earlier, on_grid = 1:length(problem.costs), c_function === C.sinkhorn_solve_grid
        if !isnothing(cost)
            push!(problem.costs, Boxed((; cost, cost_gradient, on_grid)))
            settings.cost = borrow(call, cost_table(last(problem.costs)))
        end
        try
            call(
                c_function, solver, geometry(call)...,
                input(call, "source_weights", source_weights),
                input(call, "target_weights", target_weights), epsilon, settings,
            )
            deleteat!(problem.costs, earlier)
        finally
            has_iterate = epsilon > 0 && call.status in (:not_converged, :cancelled)
            if call.status == :ok || has_iterate
                problem.on_grid = on_grid
                problem.lacks_gradient = !isnothing(cost) && isnothing(cost_gradient)
            end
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

"""
    solve_many(sources, targets, epsilon; source_weights, target_weights, options...)

The [`report`](@ref) of [`solve!`](@ref) for each pair of clouds, which may differ in size. The
problems are spread over the threads.
"""
function solve_many(
    sources, targets, epsilon::Real; source_weights = nothing, target_weights = nothing,
    context = default_context(), progress = nothing, options...,
)
    calling(context, progress) do call
        batch = C.sinkhorn_batch_t()
        batch.count = length(sources)
        for (name, arrays) in pairs((; sources, targets, source_weights, target_weights))
            isnothing(arrays) && continue
            length(arrays) == batch.count ||
                throw(ArgumentError("there are $(batch.count) sources, but $(length(arrays)) $name"))
            views = C.sbdm_input_t[
                unsafe_load(Ptr{C.sbdm_input_t}(input(call, String(name), one))) for one in arrays
            ]
            setfield!(batch, name, borrow_structs(call, views))
        end
        results = borrow_structs(call, C.sinkhorn_result_t[C.sinkhorn_result_t() for _ in sources])
        settings = configure(C.sinkhorn_options_t, options)
        call(C.sinkhorn_solve_many, batch, epsilon, settings, results, nothing)
        [named_tuple(results + (k - 1) * sizeof(C.sinkhorn_result_t)) for k in 1:batch.count]
    end
end
