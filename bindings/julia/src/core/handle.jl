# Ownership of the C handles, and the library's rule of many readers or one writer.

const WRITING = -1

"Owns one C handle. Destroying it touches no other object, so finalizers may run in any order."
mutable struct Resource
    pointer::Ptr{Cvoid}
    const destroy::Any
    const borrowed::Any # what the C handle points to
    @atomic readers::Int # or WRITING

    function Resource(pointer, @nospecialize(destroy), @nospecialize(borrowed = nothing))
        return finalizer(new(pointer, destroy, borrowed, 0)) do resource
            # Finalizers also run at exit, when another task may be in a call.
            (@atomic resource.readers) == 0 && destroy!(resource)
        end
    end
end

function destroy!(resource::Resource)
    resource.pointer == C_NULL || resource.destroy(resource.pointer)
    resource.pointer = C_NULL
    return
end

Base.unsafe_convert(::Type{Ptr{Cvoid}}, resource::Resource) = resource.pointer

"Takes the resource, alone if the caller `changes` it. It throws rather than wait."
function acquire(resource::Resource, changes::Bool)
    while true
        readers = @atomic resource.readers
        if readers == WRITING || (changes && readers > 0)
            throw(ConcurrencyViolationError("another call is using the handle"))
        end
        wanted = changes ? WRITING : readers + 1
        (@atomicreplace resource.readers readers => wanted).success && return
    end
end

release(resource::Resource, changes::Bool) = @atomic resource.readers -= changes ? WRITING : 1

"Runs `body` between `acquire` and `release`."
function claim(@nospecialize(body), resource::Resource, changes::Bool)
    acquire(resource, changes)
    try
        return body()
    finally
        release(resource, changes)
    end
end

"An object whose memory is the library's. `close` frees it early."
abstract type Handle end

Base.cconvert(::Type{Ptr{Cvoid}}, handle::Handle) = handle.resource
Base.close(handle::Handle) = claim(() -> destroy!(handle.resource), handle.resource, true)
Base.isopen(handle::Handle) = handle.resource.pointer != C_NULL
