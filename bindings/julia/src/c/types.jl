# What the generated enums and structs have in common.

"A C enum. It converts from a symbol, and `Symbol` gives `:unknown` for a later library's value."
abstract type Choice end

"The pairs of an enum's symbols and values."
function choices end

function Base.convert(::Type{T}, name::Symbol) where {T<:Choice}
    for (known, value) in choices(T)
        known == name && return reinterpret(T, Int32(value))
    end
    throw(ArgumentError("$(repr(name)) is not one of $(first.(choices(T)))"))
end

function Base.Symbol(choice::Choice)
    for (name, value) in choices(typeof(choice))
        value == reinterpret(Int32, choice) && return name
    end
    return :unknown
end

"A C struct. A new one has the library's defaults, or else zeros and its size."
abstract type Struct end

Base.unsafe_convert(::Type{Ptr{T}}, value::T) where {T<:Struct} = Ptr{T}(pointer_from_objref(value))

function zeroed(value::Struct)
    GC.@preserve value for offset in 1:sizeof(value)
        unsafe_store!(Ptr{UInt8}(pointer_from_objref(value)), 0, offset)
    end
    hasfield(typeof(value), :size) && (value.size = sizeof(value))
    return value
end

function initialised(value::Struct, initialise)
    initialise(value, sizeof(value))
    return value
end
