# One line about each handle. Showing never throws, and never waits for a running call.

counted(count, noun) = "$count $noun$(count == 1 ? "" : "s")"
rounded(value) = round(value; sigdigits = 4)

function facts(call::Call, model::Model)
    width(model) == 0 && return ["not fitted"]
    conditions = C.sbdm_model_condition_columns(model)
    shape = counted(width(model), "coordinate") * (conditions == 0 ? "" : " given $conditions")
    record = C.sbdm_training_report_t()
    status = C.sbdm_model_training_report(call.context.pointer, model, record)
    Symbol(status) == :ok || return [shape, "pretrained"]
    return [shape, counted(record.steps, "step"), unsafe_string(C.sbdm_stop_string(record.stop))]
end

function facts(call::Call, plan::Plan)
    (; columns, times, sigma) = figures(call, plan)
    return [counted(columns, "coordinate"), counted(times, "time"), "σ = $(rounded(sigma))"]
end

function facts(call::Call, posterior::Posterior)
    (; simulations, route) = figures(call, posterior)
    return [counted(simulations, "simulation"), "by the $(Symbol(route))"]
end

function facts(call::Call, solver::Sinkhorn)
    (; source_count, target_count, epsilon, transport_cost, marginal_error) = figures(call, solver)
    return [
        "$source_count → $target_count points", "ε = $(rounded(epsilon))",
        "cost $(rounded(transport_cost))", "marginal error $(rounded(marginal_error))",
    ]
end

function facts(::Call, mixture::Mixture)
    components = C.sbdm_mixture_components(mixture)
    return [counted(width(mixture), "coordinate"), counted(components, "component")]
end

function facts(::Call, (; shape)::Network)
    return [counted(shape.inputs, "input"), counted(shape.outputs, "output")]
end

function facts(handle::Handle)
    try
        return with_own_context(context -> reading(call -> facts(call, handle), context, handle))
    catch failure
        failure isa ConcurrencyViolationError && return ["busy"]
        failure isa SBDMError && failure.status == :not_ready || rethrow()
        return [handle isa Sinkhorn ? "not solved" : "not fitted"]
    end
end

function facts(context::Context)
    trylock(context.turn) || return ["busy"]
    try
        isa_name = unsafe_string(C.sbdm_isa_name(C.sbdm_context_isa(context.pointer)))
        return [counted(C.sbdm_context_threads(context.pointer), "thread"), isa_name]
    finally
        unlock(context.turn)
    end
end

function Base.show(io::IO, object::Union{Handle,Context})
    summary = isopen(object) ? join(facts(object), ", ") : "closed"
    print(io, nameof(typeof(object)), "(", summary, ")")
end

function Base.show(io::IO, (; index, kind, lower, upper, gaps)::Column)
    print(io, "Column($index, $(repr(kind)); lower = $lower, upper = $upper, gaps = $gaps)")
end
