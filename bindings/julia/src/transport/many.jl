# Many problems in one call.

"The address of a C array with a view of each of `count` arrays. `nothing` is NULL."
function input_list(call::Call, name::String, arrays, count)
    isnothing(arrays) && return C_NULL
    length(arrays) == count ||
        throw(ArgumentError("there are $count sources, but $(length(arrays)) $name"))
    addresses = Ptr{C.sbdm_input_t}[input(call, name, array) for array in arrays]
    return borrow_structs(call, C.sbdm_input_t[unsafe_load(address) for address in addresses])
end

"Runs `body()` with each of the solvers alone."
function claim_all(@nospecialize(body), solvers::Vector{Sinkhorn})
    allunique(solvers) || throw(ArgumentError("each problem needs a solver of its own"))
    taken = 0
    try
        for solver in solvers
            acquire(solver.resource, true)
            taken += 1
            isopen(solver) || throw(ArgumentError("the Sinkhorn is closed"))
        end
        return body()
    finally
        foreach(solver -> release(solver.resource, true), solvers[1:taken])
    end
end

function run_many!(
    solvers::Vector{Sinkhorn}, sources, targets, epsilon;
    source_weights = nothing, target_weights = nothing, divergence::Bool = false,
    context = default_context(), progress = nothing, options...,
)
    calling(context, progress) do call
        batch, count = C.sinkhorn_batch_t(), length(sources)
        matched = length(targets) == count ? map(ordered_like, targets, sources) : targets
        batch.count = count
        batch.sources = input_list(call, "sources", sources, count)
        batch.targets = input_list(call, "targets", matched, count)
        batch.source_weights = input_list(call, "source_weights", source_weights, count)
        batch.target_weights = input_list(call, "target_weights", target_weights, count)
        settings, functions = solve_options(call, false; options...)
        solve_batch!(call, solvers, batch, epsilon, settings, functions, divergence)
    end
end

function solve_batch!(call::Call, solvers, batch, epsilon::Real, settings, functions, divergence)
    blanks = C.sinkhorn_result_t[C.sinkhorn_result_t() for _ in 1:batch.count]
    results = borrow_structs(call, blanks)
    divergences = divergence ? zeros(batch.count) : nothing
    claim_all(solvers) do
        pointers = [solver.resource.pointer for solver in solvers]
        batch.solvers = borrow(call, isempty(solvers) ? nothing : pointers)
        try
            call(C.sinkhorn_solve_many, batch, epsilon, settings, results, divergences)
        finally
            for (index, solver) in enumerate(solvers)
                is_new = unsafe_load(results, index).source_count > 0
                note_solve!(call, solver, is_new, settings, functions, false)
            end
        end
    end
    return map(1:batch.count) do index
        result = named_tuple(unsafe_load(results, index))
        divergence ? (; result..., divergence = divergences[index]) : result
    end
end

"""
    solve_many(sources, targets, epsilon; source_weights, target_weights, divergence, options...)

The [`report`](@ref) of [`solve!`](@ref) for each pair of clouds, which may differ in size. With
`divergence = true`, each also has its [`divergence`](@ref). The problems are spread over the
threads, unless `cost` is a function.
"""
function solve_many(sources, targets, epsilon::Real; options...)
    return run_many!(Sinkhorn[], sources, targets, epsilon; options...)
end

"""
    solve_many!(solvers, sources, targets, epsilon; options...)

As [`solve_many`](@ref), and leaves each solution in its own [`Sinkhorn`](@ref), from which
`warm_start` begins. After `:not_converged`, all of them are readable.
"""
function solve_many!(solvers, sources, targets, epsilon::Real; options...)
    length(solvers) == length(sources) ||
        throw(ArgumentError("there are $(length(sources)) sources, but $(length(solvers)) solvers"))
    return run_many!(vector_of(Sinkhorn, solvers), sources, targets, epsilon; options...)
end
