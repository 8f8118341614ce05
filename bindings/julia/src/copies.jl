# `deepcopy` and `serialize`. Left to Julia, one would share the C pointer and the other drop it.

function to_bytes(handle::Union{Model,Plan})
    with_own_context() do context
        calling(context, handle) do call
            count = Ref{Csize_t}(0)
            write_bytes(call, handle, nothing, count)
            bytes = Vector{UInt8}(undef, count[])
            write_bytes(call, handle, bytes, count)
            bytes
        end
    end
end

function write_bytes(call::Call, model::Model, bytes, count)
    @checked call sbdm_model_serialize(
        model, borrow(call, bytes), count_of(bytes)::Csize_t, borrow(call, count),
    )
end

function write_bytes(call::Call, plan::Plan, bytes, count)
    @checked call dfm_plan_serialize(
        plan, borrow(call, bytes), count_of(bytes)::Csize_t, borrow(call, count),
    )
end

function from_bytes(::Type{T}, bytes, evaluator) where {T}
    with_own_context(context -> calling(call -> read_bytes(call, T, bytes, evaluator), context))
end

function read_bytes(call::Call, ::Type{Model}, bytes, evaluator)
    loaded = Ref(C_NULL)
    @checked call sbdm_model_deserialize(
        borrow(call, bytes), length(bytes)::Csize_t, approximator_table(call, evaluator),
        borrow(call, loaded),
    )
    return Model(loaded[], evaluator)
end

function read_bytes(call::Call, ::Type{Plan}, bytes, ::Nothing)
    loaded = Ref(C_NULL)
    @checked call dfm_plan_deserialize(
        borrow(call, bytes), length(bytes)::Csize_t, C_NULL, borrow(call, loaded),
    )
    return Plan(loaded[])
end

# These calls cannot be given a context, and the default one may be in the middle of a callback.
function with_own_context(body)
    context = Context(threads = 1)
    try
        return body(context)
    finally
        close(context)
    end
end

function Base.deepcopy_internal(handle::Union{Model,Plan}, copies::IdDict)
    haskey(copies, handle) && return copies[handle]
    bytes = to_bytes(handle)
    evaluator = Base.deepcopy_internal(handle.resource.borrowed, copies)
    return copies[handle] = from_bytes(typeof(handle), bytes, evaluator)
end

function Serialization.serialize(stream::AbstractSerializer, handle::Union{Model,Plan})
    bytes = to_bytes(handle)
    Serialization.serialize_type(stream, typeof(handle))
    serialize(stream, (bytes, handle.resource.borrowed))
end

function Serialization.deserialize(stream::AbstractSerializer, T::Union{Type{Model},Type{Plan}})
    return from_bytes(T, deserialize(stream)...)
end

const Uncopyable = Union{Sinkhorn,Context,Resource}

function refuse_copy(object::Uncopyable)
    throw(ArgumentError("a $(nameof(typeof(object))) cannot be copied or serialized; make another"))
end

Base.deepcopy_internal(object::Uncopyable, ::IdDict) = refuse_copy(object)
Serialization.serialize(::AbstractSerializer, object::Uncopyable) = refuse_copy(object)
