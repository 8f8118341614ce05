function reduce_slot(user, values, count)
    return guarded(() -> (unsafe_pointer_to_objref(user)::Context).reduce!(wrap(values, count)))
end

"""
    set_ranks!(reduce!, context, rank, ranks) -> context

Makes the context one of `ranks` that share the work of each Sinkhorn solve. `rank` counts from 0,
as MPI does. `reduce!(values)` replaces each value with its sum over the ranks, as `MPI.Allreduce!`
does. Every rank then makes the same calls with the same data. With `nothing` for `reduce!`, the
context works alone again.
"""
function set_ranks!(reduce!, context::Context, rank::Integer, ranks::Integer)
    calling(context) do call
        slot = isnothing(reduce!) ? C_NULL : @callback(reduce_slot, Ptr{Cvoid}, Ptr{Float64}, Int64)
        call(C.sbdm_context_set_ranks, rank, ranks, slot, pointer_from_objref(context))
        context.reduce! = reduce!
    end
    return context
end
