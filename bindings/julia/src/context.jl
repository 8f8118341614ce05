"""
    Context(; threads = 0, isa = :best)

A pool of threads and scratch memory; `threads = 0` is every core allowed. Tasks that share a
context take turns, so give each its own to run them at once. `close` frees it early, and handles
that were made with it stay valid.

A call's `progress` is a function of the named tuple `(; stage, done, fraction, error)`. If it
returns `false`, the call ends with an [`SBDMError`](@ref) whose status is `:cancelled`. It must
neither use the call's context nor wait for a task that does.
"""
mutable struct Context
    pointer::Ptr{Cvoid}
    const turn::ReentrantLock
    running::Bool # tells a callback from the call that holds the lock

    function Context(; options...)
        settings = configure(ContextOptions; options...)
        created = Ref(C_NULL)
        create = c_function(:sbdm_context_create)
        status = @ccall $create(settings::Ref{ContextOptions}, created::Ref{Ptr{Cvoid}})::Int32
        if status != 0
            cause = "cannot create a context with $(NamedTuple(options))"
            throw(SBDMError(Symbol(Status(status)), cause))
        end
        return finalizer(destroy!, new(created[], ReentrantLock(), false))
    end
end

"The [`Context`](@ref) of calls that are given none. Any task may use it."
const default_context = OncePerProcess{Context}(() -> Context())

function destroy!(context::Context)
    context.running && return # finalizers also run at exit, when another task may be in a call
    @ccall $(c_function(:sbdm_context_destroy))(context.pointer::Ptr{Cvoid})::Cvoid
    context.pointer = C_NULL
    return
end

function refuse_callback(context::Context)
    context.running || return
    throw(ConcurrencyViolationError("a callback cannot use the context of its own call"))
end

function Base.close(context::Context)
    @lock context.turn begin
        refuse_callback(context)
        destroy!(context)
    end
end

Base.isopen(context::Context) = context.pointer != C_NULL

"Runs `body` once this task has the context to itself."
function take_turn(body, context::Context)
    @lock context.turn begin
        refuse_callback(context)
        isopen(context) || throw(ArgumentError("the context is closed"))
        task = current_task()
        was_sticky = task.sticky
        try
            context.running = true
            task.sticky = true # a callback may yield, and C must resume on the thread it left
            return body()
        finally
            task.sticky = was_sticky
            context.running = false
        end
    end
end
