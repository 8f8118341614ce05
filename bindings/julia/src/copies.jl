# `deepcopy` and `serialize`. Left to Julia, one would share the C pointer and the other drop it.

const Copyable = Union{Storable,Mixture}

"Plain Julia values from which `rebuild` makes an equal handle."
contents(handle::Copyable) = with_own_context(context -> contents(handle, context))
contents(mixture::Mixture, context) = parameters(mixture; context)
contents(handle::Storable, context) =
    (to_bytes(handle; context), original(handle.resource.borrowed))

function contents(posterior::Posterior, context)
    adopted, potential = posterior.resource.borrowed
    prior = isnothing(potential) ? nothing : potential.value.value
    return (to_bytes(posterior; context), original(adopted), prior)
end

function rebuild(::Type{Posterior}, (bytes, approximator, prior), context)
    return load(Posterior, bytes; approximator, prior, context)
end

rebuild(T, values) = with_own_context(context -> rebuild(T, values, context))
rebuild(T::Type{<:Storable}, (bytes, approximator), context) = load(T, bytes; approximator, context)

function rebuild(::Type{Mixture}, (; weights, means, covariances), context)
    return Mixture(means, covariances; weights, context)
end

function Base.deepcopy_internal(handle::Copyable, copies::IdDict)
    haskey(copies, handle) && return copies[handle]
    values = Base.deepcopy_internal(contents(handle), copies)
    return copies[handle] = rebuild(typeof(handle), values)
end

function Serialization.serialize(stream::AbstractSerializer, handle::Copyable)
    values = contents(handle)
    Serialization.serialize_type(stream, typeof(handle))
    serialize(stream, values)
end

function Serialization.deserialize(
    stream::AbstractSerializer, T::Union{Type{Model},Type{Plan},Type{Posterior},Type{Mixture}},
)
    return rebuild(T, deserialize(stream))
end

const Uncopyable = Union{Sinkhorn,Network,Context,Resource}

function refuse_copy(object::Uncopyable)
    throw(ArgumentError("a $(nameof(typeof(object))) cannot be copied or serialized; make another"))
end

Base.deepcopy_internal(object::Uncopyable, ::IdDict) = refuse_copy(object)
Serialization.serialize(::AbstractSerializer, object::Uncopyable) = refuse_copy(object)
