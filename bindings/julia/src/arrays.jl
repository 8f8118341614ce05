# Julia's arrays as the library's views. A column here is a row there.

const Float = Union{Float32,Float64}

type_code(::Type{Float32}) = 1
type_code(::Type{Float64}) = 2

"The address of a view of `array`, valid until the call ends. `nothing` is NULL."
function view_of(call::Call, array::StridedVecOrMat{T}) where {T<:Float}
    width, count, spacing = layout(array)
    return borrow(call, View(borrow(call, array), count, width, spacing, type_code(T), 0))
end

view_of(call::Call, array::Array{<:Float,3}) = view_of(call, flatten_points(array))
view_of(call::Call, array::Array{<:Float,4}) = view_of(call, flatten_points(array))
view_of(::Call, ::Nothing) = C_NULL

function view_of(::Call, array)
    throw(ArgumentError("expected a dense array of Float32 or Float64, not $(typeof(array))"))
end

flatten_points(array) = reshape(array, size(array, 1), prod(size(array)[2:end]))

# A vector is n points of one coordinate.
layout(vector::AbstractVector) = (1, length(vector), stride(vector, 1))

function layout(matrix::AbstractMatrix)
    if stride(matrix, 1) != 1 && size(matrix, 1) > 1
        throw(ArgumentError("the elements of a column must be adjacent in memory"))
    end
    return (size(matrix)..., stride(matrix, 2))
end

point_count(points::AbstractVecOrMat) = size(points, ndims(points))
point_width(points::AbstractVecOrMat) = ndims(points) == 1 ? 1 : size(points, 1)

"Converts a short list of options, such as times, to a vector that C can read."
vector_of(::Type{T}, values) where {T} = T[value for value in values]
vector_of(::Type, ::Nothing) = nothing

count_of(values) = isnothing(values) ? 0 : length(values)
