# Keywords to option structs, and result structs to named tuples.

# The binding fills pointers and their counts itself, so that they always agree.
const HIDDEN = (
    :size, :reserved, :explicit_zeros, :concurrent, :training_time_count, :domain_count,
    :time_count, :column_count, :condition_column_count,
)

is_keyword(T, name) = hasfield(T, name) && name ∉ HIDDEN && !(fieldtype(T, name) <: Ptr)

"The library's defaults for the struct `T`, with the keywords in place of those fields."
function configure(::Type{T}; keywords...) where {T<:Sized}
    options = T()
    @ccall $(c_function(INITIALISERS[T]))(options::Ref{T}, sizeof(T)::Csize_t)::Cvoid
    for (name, value) in keywords
        is_keyword(T, name) || throw(ArgumentError("there is no option `$name` in $(nameof(T))"))
        if name == :first_sample
            value >= 1 || throw(ArgumentError("first_sample starts at 1, but is $value"))
            value -= 1
        end
        setproperty!(options, name, value)
    end
    return options
end

"The address of `configure(T; keywords...)`, valid until the call ends."
options_of(call::Call, T, keywords) = borrow(call, configure(T; keywords...))

function named_tuple(result::T) where {T<:Sized}
    names = filter(∉(HIDDEN), fieldnames(T))
    values = map(name -> getfield(result, name), names)
    return NamedTuple{names}(map(value -> value isa Choice ? Symbol(value) : value, values))
end
