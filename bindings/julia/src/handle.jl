# Ownership of the C handles, and the library's rule of many readers or one writer.

const WRITING = -1

"Owns one C handle. Destroying it touches no other object, so finalizers may run in any order."
mutable struct Resource
    pointer::Ptr{Cvoid}
    const destroy::Ptr{Cvoid}
    const borrowed::Any # what the C handle points to
    @atomic readers::Int # or WRITING

    function Resource(pointer, destructor::Symbol, borrowed = nothing)
        return finalizer(new(pointer, c_function(destructor), borrowed, 0)) do resource
            # Finalizers also run at exit, when another task may be in a call.
            (@atomic resource.readers) == 0 && destroy!(resource)
        end
    end
end

function destroy!(resource::Resource)
    @ccall $(resource.destroy)(resource.pointer::Ptr{Cvoid})::Cvoid
    resource.pointer = C_NULL
    return
end

Base.unsafe_convert(::Type{Ptr{Cvoid}}, resource::Resource) = resource.pointer

"Runs `body` with the resource, alone if it `changes`. It throws rather than wait."
function claim(body, resource::Resource, changes::Bool)
    while true
        readers = @atomic resource.readers
        if readers == WRITING || (changes && readers > 0)
            throw(ConcurrencyViolationError("another call is using the handle"))
        end
        wanted = changes ? WRITING : readers + 1
        (@atomicreplace resource.readers readers => wanted).success && break
    end
    try
        return body()
    finally
        @atomic resource.readers -= changes ? WRITING : 1
    end
end

"A [`Model`](@ref), [`Plan`](@ref) or [`Sinkhorn`](@ref). `close` frees its memory early."
abstract type Handle end

Base.cconvert(::Type{Ptr{Cvoid}}, handle::Handle) = handle.resource
Base.close(handle::Handle) = claim(() -> destroy!(handle.resource), handle.resource, true)
Base.isopen(handle::Handle) = handle.resource.pointer != C_NULL

function Base.show(io::IO, handle::Union{Handle,Context})
    print(io, nameof(typeof(handle)), isopen(handle) ? "(…)" : "(closed)")
end
