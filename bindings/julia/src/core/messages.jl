# The library's messages in Julia's axes and counting. There a point is a row, counted from 0.

# Other messages may quote a path, which must stay as it is.
const ABOUT_ARRAYS = (:invalid_argument, :not_finite, :infeasible, :unsupported)
const CELL = r"at row (\d+), column (\d+)"
const COUNTED = r"\b(row |column |point |pair |histogram |covariance |chain |times\[|steps\[)(\d+)"

from_one(digits) = parse(Int, digits) + 1

function in_julia_terms(message::String, status::Symbol, inputs)
    status in ABOUT_ARRAYS || return message
    subject = get(inputs, first(split(message, (' ', ','))), nothing)
    return replace(
        message,
        " (counting from 0)" => "",
        CELL => text -> "at " * cell_name(subject, from_one.(match(CELL, text).captures)...),
        COUNTED => text -> counted_name(match(COUNTED, text).captures...),
        r"(?<=\d |two |its )rows\b" => "points",
        r"(?<=\d )columns\b" => "coordinates",
        "that column" => "that coordinate",
        "every row" => "every point",
        "is NULL" => "is not given",
    )
end

function cell_name(subject, point, coordinate)
    form = isnothing(subject) ? :matrix : subject.form
    form == :vector && return "[$point]"
    form == :point && return "[$coordinate]"
    form == :table && return "$(get(subject.names, coordinate, coordinate))[$point]"
    return "[$coordinate, $point]"
end

function counted_name(noun, digits)
    name = noun == "row " ? "point " : noun == "column " ? "coordinate " : noun
    return string(name, from_one(digits))
end
