# What a user may give as points, brought to one form: a float matrix with a column for each.

const Float = Union{Float32,Float64}
const Strided = StridedMatrix{<:Float}
const Transposed = Union{Adjoint{T,<:StridedMatrix},Transpose{T,<:StridedMatrix}} where {T<:Float}

struct Points
    matrix::AbstractMatrix
    form::Symbol # how they were given: :matrix, :vector, :point or :table
    names::Vector{Symbol} # of a table's columns
end

Points(matrix, form) = Points(matrix, form, Symbol[])

width(points::Points)::Int = size(points.matrix, 1)
Base.length(points::Points)::Int = size(points.matrix, 2)

"Whether the library can use the matrix where it is."
is_viewable(matrix::Strided) = stride(matrix, 1) == 1 && stride(matrix, 2) >= size(matrix, 1)
is_viewable(matrix::Transposed) = is_viewable(parent(matrix))
is_viewable(_) = false

as_float(value::Real) = Float64(value)
as_float(::Missing) = NaN

function as_float(value)
    is_point = value isa Union{AbstractVector,Tuple}
    hint = is_point ? "`stack` the points into a matrix" : "give a category as a code"
    throw(ArgumentError("expected a real number, not $(repr(value)); $hint"))
end

function float_matrix(matrix::AbstractMatrix)
    Base.require_one_based_indexing(matrix)
    is_viewable(matrix) && return matrix
    copied = Matrix{eltype(matrix) == Float32 ? Float32 : Float64}(undef, size(matrix))
    return map!(as_float, copied, matrix)
end

"""
    as_points(given, width = 1)

A vector is one point if points are known to have a `width` above 1, and otherwise a point for each
of its values. A table is anything whose properties are vectors.
"""
as_points(matrix::AbstractMatrix, _ = 1) = Points(float_matrix(matrix), :matrix)
as_points(value::Real, _ = 1) = Points(fill(Float64(value), 1, 1), :point)
as_points(values::Tuple, width = 1) = as_points(collect(values), width)
as_points(points::Points, _ = 1) = points
as_points(::Nothing, _ = 1) = nothing

function as_points(vector::AbstractVector, width = 1)
    width > 1 && return Points(float_matrix(reshape(vector, :, 1)), :point)
    return Points(float_matrix(reshape(vector, 1, :)), :vector)
end

function as_points(table, _ = 1)
    names = table isa AbstractArray ? Symbol[] : collect(Symbol, propertynames(table))
    columns = Any[getproperty(table, name) for name in names]
    has_columns = !isempty(names) && all(column -> column isa AbstractVector, columns)
    if table isa AbstractDict || !has_columns
        throw(ArgumentError("expected a vector, a matrix or a column table, not $(typeof(table))"))
    end
    by_column = Matrix{Float64}(undef, length(first(columns)), length(columns))
    for (index, name) in enumerate(names)
        copy_column!(view(by_column, :, index), columns[index], name)
    end
    return Points(transpose(by_column), :table, names)
end

is_table(given) = !(given isa Union{AbstractArray,AbstractDict,Real,Tuple,Nothing,Points})

function select_columns(table, names)
    absent = setdiff(names, propertynames(table))
    isempty(absent) || throw(ArgumentError("the table has no column `$(join(absent, "`, `"))`"))
    return (; (name => getproperty(table, name) for name in names)...)
end

"`given`, with its columns in the order of `other`'s if the two are tables with the same names."
Base.@nospecializeinfer function ordered_like(@nospecialize(given), @nospecialize(other))
    is_table(given) && is_table(other) || return given
    names = propertynames(other)
    return issetequal(names, propertynames(given)) ? select_columns(given, names) : given
end

function copy_column!(copied, column, name)
    if length(column) != length(copied)
        cause = "has $(length(column)) values, but the first has $(length(copied))"
        throw(DimensionMismatch("column `$name` $cause"))
    end
    for (index, value) in enumerate(column)
        if !(value isa Union{Real,Missing})
            throw(ArgumentError("column `$name` holds $(repr(value)); give a category as a code"))
        end
        copied[index] = as_float(value)
    end
end

"An array of the points' element type, with the `leading` axes and then one for the points."
function for_each(points::Points, leading...)
    return Array{eltype(points.matrix)}(undef, leading..., length(points))
end

"The result for `points`, without its last axis if they were given as one point."
function shaped(result::Array, points::Points)
    points.form == :point || return result
    return ndims(result) == 1 ? only(result) : reshape(result, size(result)[1:end-1])
end

"As `shaped`, for a result that holds one point for each."
shaped_alike(result::Matrix, points::Points) =
    points.form == :vector && size(result, 1) == 1 ? vec(result) : shaped(result, points)

"Converts a short list of options, such as times, to a vector that C can read."
vector_of(::Type{T}, values) where {T} = T[value for value in values]
vector_of(::Type, ::Nothing) = nothing

count_of(values) = isnothing(values) ? 0 : length(values)
