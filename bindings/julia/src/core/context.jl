"""
    Context(; threads = 0, isa = :best)

A pool of threads and scratch memory; `threads = 0` is every core allowed. Tasks that share a
context take turns, so give each its own to run them at once. `close` frees it early, and handles
that were made with it stay valid.

A call's `progress` is a function of the named tuple `(; stage, done, fraction, error)`. If it
returns `:cancel`, the call ends with an [`SBDMError`](@ref) whose status is `:cancelled`. Any other
result is ignored. It must neither use the call's context nor wait for a task that does.
"""
mutable struct Context
    pointer::Ptr{Cvoid}
    const turn::ReentrantLock
    running::Bool # tells a callback from the call that holds the lock
    progress::Any # of the running call
    reduce!::Any

    function Context(; options...)
        created = Ref(C_NULL)
        status = C.sbdm_context_create(configure(C.sbdm_context_options_t, options), created)
        if Symbol(status) != :ok
            cause = unsafe_string(C.sbdm_status_string(status))
            message = "cannot create a context with $(NamedTuple(options)): $cause"
            throw(SBDMError(Symbol(status), message))
        end
        context = finalizer(destroy!, new(created[], ReentrantLock(), false, nothing, nothing))
        listen(context)
        return context
    end
end

function report_progress(user::Ptr{Cvoid}, address::Ptr{C.sbdm_progress_t})::Int32
    progress, cancelled = (unsafe_pointer_to_objref(user)::Context).progress, Ref(false)
    status = guarded() do
        isnothing(progress) && return
        (; stage, done, fraction, error) = unsafe_load(address)
        cancelled[] = progress((; stage = Symbol(stage), done, fraction, error)) === :cancel
    end
    return cancelled[] || Symbol(status) != :ok
end

"Turns reports on for good, since they are where Ctrl-C ends a call."
function listen(context::Context)
    callback = @cfunction(report_progress, Int32, (Ptr{Cvoid}, Ptr{C.sbdm_progress_t}))
    C.sbdm_context_set_progress(context.pointer, callback, pointer_from_objref(context))
end

function options(context::Context)
    calling(context) do _
        isa = Symbol(C.sbdm_context_isa(context.pointer))
        (; threads = Int(C.sbdm_context_threads(context.pointer)), isa)
    end
end

const DEFAULT_CONTEXT = Ref{Union{Context,Nothing}}(nothing)
const CHOOSING_DEFAULT = ReentrantLock()

"The [`Context`](@ref) of calls that are given none. Any task may use it."
function default_context()
    @lock CHOOSING_DEFAULT begin
        context = DEFAULT_CONTEXT[]
        isnothing(context) || !isopen(context) ? (DEFAULT_CONTEXT[] = Context()) : context
    end
end

"For calls that cannot be given a context, since the default one may be inside a callback."
function with_own_context(body)
    context = Context(threads = 1)
    try
        return body(context)
    finally
        close(context)
    end
end

function destroy!(context::Context)
    context.running && return # finalizers also run at exit, when another task may be in a call
    C.sbdm_context_destroy(context.pointer)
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
