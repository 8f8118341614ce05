"""
    Domain(; lower = -Inf, upper = Inf, integer = false)

The values that a coordinate can hold, for a [`Model`](@ref)'s `domains`: a short form of
[`Column`](@ref).
"""
Base.@kwdef struct Domain
    lower::Float64 = -Inf
    upper::Float64 = Inf
    integer::Bool = false
end

"""
    Column(index, kind = :found; lower = -Inf, upper = Inf, gaps = false)

Declares the table's column `index`, which is the coordinate `data[index, :]`, for a
[`Model`](@ref)'s `columns` or `conditions`. `kind` is `:found`, `:continuous`, `:integer`,
`:category` or `:date`, which is seconds from 1970. Data outside the bounds is refused, but both at 0
is no bounds. With `gaps`, NaN or `missing` is a gap, which is learned and generated.
"""
struct Column
    index::Int
    kind::Symbol
    lower::Float64
    upper::Float64
    gaps::Bool

    function Column(index::Integer, kind = :found; lower = -Inf, upper = Inf, gaps::Bool = false)
        index >= 1 || throw(ArgumentError("a column's index starts at 1, but is $index"))
        return new(index, Symbol(convert(C.sbdm_column_kind_t, kind)), lower, upper, gaps)
    end
end

function declaration(::Call, (; lower, upper, integer)::Domain)
    return configure(C.sbdm_domain_t, (; lower, upper, integer))
end

function declaration(::Call, (; index, kind, lower, upper, gaps)::Column)
    return configure(C.sbdm_column_t, (; index = index - 1, kind, lower, upper, gaps))
end

"The address and the length of the C array for a list of `T`, for one, or for `nothing`."
function declare(call::Call, T, list)
    list isa T && return declare(call, T, [list])
    count_of(list) == 0 && return C_NULL, 0
    structs = [declaration(call, item) for item in vector_of(T, list)]
    return borrow_structs(call, structs), length(list)
end

function declared_columns(address::Ptr{C.sbdm_column_t}, count)
    map(1:count) do position
        (; index, kind, lower, upper, gaps) =
            unsafe_load(address + (position - 1) * unsafe_load(address).size)
        Column(index + 1, Symbol(kind); lower, upper, gaps = gaps != 0)
    end
end

"A byte for each cell of `points`. C cannot check its size."
function mask_bytes(mask, points::Points)
    by_name = is_table(mask) && points.form == :table
    cells = as_points(by_name ? select_columns(mask, points.names) : mask, width(points)).matrix
    if size(cells) != size(points.matrix)
        throw(DimensionMismatch("mask has size $(size(cells)), but needs $(size(points.matrix))"))
    end
    return Matrix{UInt8}(.!iszero.(cells))
end

mask_bytes(::Nothing, points::Points) = Matrix{UInt8}(isnan.(points.matrix))
