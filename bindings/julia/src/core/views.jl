# Julia's arrays as the library's views. A column here is a row there.

type_name(T) = T == Float32 ? :float32 : :float64

function describe!(view::C.Struct, call::Call, matrix::AbstractMatrix)
    stored = matrix isa Transposed ? parent(matrix) : matrix
    order = matrix isa Transposed ? :column_major : :row_major
    view.data = borrow(call, stored)
    view.columns, view.rows = size(matrix)
    view.stride = stride(stored, 2)
    view.type = type_name(eltype(matrix))
    view.order = reinterpret(Int32, convert(C.sbdm_order_t, order))
    return borrow(call, view)
end

"""
The address of a view of `as_points(given, width)`, valid until the call ends. `name` is what the
library's messages call it.
"""
Base.@nospecializeinfer function input(call::Call, name::String, @nospecialize(given), width = 1)
    isnothing(given) && return C_NULL
    points = call.inputs[name] = as_points(given, width)
    return describe!(C.sbdm_input_t(), call, points.matrix)::Ptr{Cvoid}
end

"The same for an array to fill in place. Its first axis is a point's, unless it has no other."
Base.@nospecializeinfer function output(call::Call, @nospecialize(array), width = 1)
    isnothing(array) && return C_NULL
    matrix = array isa AbstractArray ? flatten_points(array, width) : array
    if array isa StridedVector{<:Float} && width <= 1 && stride(array, 1) > 1
        return strided_output(call, array)
    elseif !is_viewable(matrix)
        wanted = "a Float32 or Float64 array whose columns or rows are adjacent in memory"
        throw(ArgumentError("an output must be $wanted, but is a $(typeof(array))"))
    end
    return describe!(C.sbdm_output_t(), call, matrix)::Ptr{Cvoid}
end

function strided_output(call::Call, vector::StridedVector{T}) where {T}
    view = C.sbdm_output_t()
    view.data, view.stride = borrow(call, vector), stride(vector, 1)
    view.columns, view.rows, view.type = 1, length(vector), type_name(T)
    return borrow(call, view)
end

flatten_points(matrix::AbstractMatrix, _) = matrix
flatten_points(array::AbstractArray, _) = reshape(array, size(array, 1), prod(size(array)[2:end]))
flatten_points(vector::AbstractVector, width) =
    width > 1 ? reshape(vector, :, 1) : reshape(vector, 1, :)

"As `output`, for an array of any shape that gets one number for each point."
values_output(call::Call, array) = output(call, isnothing(array) ? nothing : vec(array))
