# The scope in which C is called: it holds the context, keeps memory alive and raises failures.

const INTERRUPT_SECONDS = 0.05 # between looks for Ctrl-C, which is too short to notice

mutable struct Call
    const context::Context
    const borrowed::Vector{Any}
    const inputs::Dict{String,Points} # by their names in the library's messages
    status::Symbol # of the last C function
end

"Runs `body(call)` once this task has the context to itself, and preserves what the call borrows."
Base.@nospecializeinfer function calling(
    @nospecialize(body), context::Context, @nospecialize(progress = nothing),
)
    @lock context.turn begin
        refuse_callback(context)
        isopen(context) || throw(ArgumentError("the context is closed"))
        call, task = Call(context, [], Dict{String,Points}(), :none), current_task()
        was_sticky = task.sticky
        GC.@preserve call try
            context.running, context.progress = true, progress
            C.sbdm_context_set_progress_interval(
                context.pointer, isnothing(progress) ? INTERRUPT_SECONDS : 0.0,
            )
            task.sticky = true # a callback may yield, and C must resume on the thread it left
            return body(call)
        finally
            task.sticky = was_sticky
            context.running, context.progress = false, nothing
        end
    end
end

"As `calling`, with a handle that other calls may read too."
Base.@nospecializeinfer function reading(
    @nospecialize(body), context::Context, handle::Handle, @nospecialize(progress = nothing),
)
    return calling(Claim(body, handle, false), context, progress)
end

"As `calling`, with a handle alone."
Base.@nospecializeinfer function changing(
    @nospecialize(body), context::Context, handle::Handle, @nospecialize(progress = nothing),
)
    return calling(Claim(body, handle, true), context, progress)
end

# A closure would be compiled again for each body.
struct Claim
    body::Any
    handle::Handle
    changes::Bool
end

function (wanted::Claim)(call::Call)
    claim(wanted.handle.resource, wanted.changes) do
        isopen(wanted.handle) ||
            throw(ArgumentError("the $(nameof(typeof(wanted.handle))) is closed"))
        return wanted.body(call)
    end
end

"The address of an array or a mutable struct, valid until the call ends. `nothing` is NULL."
function borrow(call::Call, object)
    push!(call.borrowed, object)
    return object isa AbstractArray ? Ptr{Cvoid}(pointer(object)) : pointer_from_objref(object)
end

borrow(::Call, ::Nothing) = C_NULL

"The address of a C array of `structs`, valid until the call ends."
function borrow_structs(call::Call, structs::Vector{T}) where {T<:C.Struct}
    address = Ptr{T}(borrow(call, Vector{UInt64}(undef, cld(sizeof(T) * length(structs), 8))))
    for (index, value) in enumerate(structs)
        unsafe_store!(address + (index - 1) * sizeof(T), value)
    end
    return address
end

"""
    call(c_function, arguments...)

Calls a C function that takes a context first and returns a status. `nothing` is NULL. Ctrl-C waits
for a callback or the return, so that it does not unwind through C.
"""
Base.@nospecializeinfer function (call::Call)(
    @nospecialize(c_function), @nospecialize(arguments...),
)
    values = Any[call.context.pointer]
    for argument in arguments
        push!(values, isnothing(argument) ? C_NULL : argument)
    end
    callee = Boxed(c_function)
    return disable_sigint(() -> check(call, callee.value(values...)))
end

function check(call::Call, status::C.sbdm_status_t)
    call.status = Symbol(status)
    throw_callback_failure()
    call.status == :ok && return
    message = unsafe_string(C.sbdm_context_message(call.context.pointer))
    place = C.sbdm_place_t()
    C.sbdm_context_place(call.context.pointer, place)
    message = in_julia_terms(message, call.status, place, call.inputs)
    counted = (index < 0 ? nothing : index + 1 for index in (place.row, place.column))
    name = unsafe_string(place.argument)
    argument = isempty(name) ? nothing : Symbol(name)
    errno = place.system_error == 0 ? nothing : place.system_error
    throw(SBDMError(call.status, message, counted..., argument, errno))
end

"Calls a C function whose last argument receives a new handle, and returns that."
function create(call::Call, c_function, arguments...)
    created = Ref(C_NULL)
    call(c_function, arguments..., created)
    return created[]
end

"Calls a C function whose last argument is the struct `T` to fill, and returns that."
function fetch_record(call::Call, T::Type{<:C.Struct}, c_function, arguments...)
    record = T()
    call(c_function, arguments..., record)
    return record
end
