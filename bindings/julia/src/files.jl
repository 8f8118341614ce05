# Fits as safetensors files, on disk or in memory.

const Storable = Union{Model,Plan,Posterior}

storage(::Type{Model}) = (
    save = C.sbdm_model_save, load = C.sbdm_model_load,
    serialize = C.sbdm_model_serialize, deserialize = C.sbdm_model_deserialize,
)
storage(::Type{Plan}) = (
    save = C.dfm_plan_save, load = C.dfm_plan_load,
    serialize = C.dfm_plan_serialize, deserialize = C.dfm_plan_deserialize,
)
storage(::Type{Posterior}) = (
    save = C.sbdm_posterior_save, load = C.sbdm_posterior_load,
    serialize = C.sbdm_posterior_serialize, deserialize = C.sbdm_posterior_deserialize,
)

"""
    SBDM.save(path, fit)

Writes a safetensors file, atomically. A plan's file holds the points that it was fitted on only if
it has `save_points = true`, which [`refine!`](@ref) needs after loading, or `method = :potentials`.
"""
function save(path::AbstractString, handle::Storable; context = default_context())
    return reading(call -> call(storage(typeof(handle)).save, handle, path), context, handle)
end

"""
    SBDM.to_bytes(fit) -> Vector{UInt8}

The bytes that [`save`](@ref) would write. For a [`Network`](@ref), its state.
"""
function to_bytes(handle::Storable; context = default_context())
    reading(context, handle) do call
        write_bytes, count = storage(typeof(handle)).serialize, Ref{Csize_t}(0)
        call(write_bytes, handle, nothing, 0, count)
        bytes = Vector{UInt8}(undef, count[])
        call(write_bytes, handle, bytes, length(bytes), count)
        bytes
    end
end

const Source = Union{AbstractString,Vector{UInt8}}

source_arguments(path::AbstractString) = (path,)
source_arguments(bytes::Vector{UInt8}) = (bytes, length(bytes))

"""
    SBDM.file_kind(path_or_bytes)

`:model`, `:plan` or `:posterior`, from the header alone.
"""
function file_kind(source::Source; context = default_context())
    kind = Ref{C.sbdm_file_kind_t}()
    read_kind = source isa AbstractString ? C.sbdm_file_kind : C.sbdm_serialized_kind
    calling(call -> call(read_kind, source_arguments(source)..., kind), context)
    return Symbol(kind[])
end

"""
    SBDM.load([Model, Plan or Posterior,] path_or_bytes; approximator, prior)

Reads what [`save`](@ref) or [`to_bytes`](@ref) wrote. One that was made around a function, an
[`Approximator`](@ref) or a [`Mixture`](@ref) needs it back as `approximator`, and a posterior
needs any `prior`.
"""
function load(
    T::Type{<:Storable}, source::Source;
    approximator = nothing, prior = nothing, context = default_context(),
)
    isnothing(prior) || T == Posterior || throw(ArgumentError("only a posterior has a prior"))
    adopted, potential = adopt(approximator), pointwise(prior, -1)
    read_handle = source isa AbstractString ? storage(T).load : storage(T).deserialize
    calling(context) do call
        given = source_arguments(source)..., approximator_table(call, adopted)
        T == Posterior || return own(T, create(call, read_handle, given...), adopted)
        pointer = create(call, read_handle, given..., potential_table(call, potential))
        own(T, pointer, (adopted, potential))
    end
end

function load(source::Source; context = default_context(), options...)
    T = (model = Model, plan = Plan, posterior = Posterior)[file_kind(source; context)]
    return load(T, source; context, options...)
end
