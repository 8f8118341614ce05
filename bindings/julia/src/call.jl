# The scope in which C is called: it holds the context, keeps memory alive and raises failures.

mutable struct Call
    const context::Context
    const progress::Any
    const borrowed::Vector{Any}
end

"Runs `body(call)` with the context alone, and preserves all that the call borrows."
function calling(body, context::Context; progress = nothing)
    take_turn(context) do
        call = Call(context, progress, [])
        GC.@preserve call try
            isnothing(progress) || set_progress(context, call)
            return body(call)
        finally
            isnothing(progress) || set_progress(context, nothing)
        end
    end
end

function calling(body, context::Context, handle::Handle; changes = false, progress = nothing)
    calling(context; progress) do call
        claim(handle.resource, changes) do
            isopen(handle) || throw(ArgumentError("the $(nameof(typeof(handle))) is closed"))
            return body(call)
        end
    end
end

"The address of an array or a mutable struct, valid until the call ends. `nothing` is NULL."
function borrow(call::Call, object)
    push!(call.borrowed, object)
    return object isa AbstractArray ? Ptr{Cvoid}(pointer(object)) : pointer_from_objref(object)
end

borrow(::Call, ::Nothing) = C_NULL

function check(call::Call, status::Int32)
    throw_callback_failure()
    status == 0 && return
    message = @ccall $(c_function(:sbdm_context_message))(call.context.pointer::Ptr{Cvoid})::Cstring
    throw(SBDMError(Symbol(Status(status)), unsafe_string(message)))
end

"""
    @checked call name(arguments...)

Calls a C function that takes a context first and returns a status. An argument without a type is a
pointer. Other threads can collect garbage in the meantime. Ctrl-C waits for a callback or the
return, so that it does not unwind through C.
"""
macro checked(call, invocation)
    name, arguments... = invocation.args
    typed = [Meta.isexpr(given, :(::)) ? given : :($given::Ptr{Cvoid}) for given in arguments]
    address = Expr(:$, :(c_function($(QuoteNode(name)))))
    signature = :($address($call.context.pointer::Ptr{Cvoid}, $(typed...))::Int32)
    return esc(:(disable_sigint(() -> check($call, @ccall gc_safe = true $signature))))
end
