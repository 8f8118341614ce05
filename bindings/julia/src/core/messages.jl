# The library's messages in Julia's axes and counting. There a point is a row, counted from 0.

# Other messages may quote a path, which must stay as it is.
const ABOUT_ARRAYS = (:invalid_argument, :not_finite, :infeasible, :unsupported, :not_converged)
const COUNTED = r"(?<=\brow\s|column\s|point\s|pair\s|histogram\s|covariance\s|chain\s|problem\s
                  |observation\s|times\[|steps\[)\d+"x
const TERMS = (
    r" \(counting from 0\)|, counting from 0" => "",
    r"(?<=at \()\d+, \d+(?=\))" => cell -> join(reverse(from_one.(split(cell, ", "))), ", "),
    r"(?<= 1 )columns\b" => "coordinate",
    r"(?<= 1 )rows\b" => "point",
    r"\brow(?=s?\b)" => "point",
    r"\bcolumn(?=s?\b)(?!s declares|s, which can)" => "coordinate", # but not the keyword
    "is NULL" => "is not given",
    "must be NULL" => "must not be given",
    "domain_count is" => "domains has",
    "sbdm_model_fit_imputer" => "fit_imputer!",
)

from_one(digits) = parse(Int, digits) + 1

function in_julia_terms(message::String, status::Symbol, (; argument, row, column), inputs)
    status in ABOUT_ARRAYS || return message
    subject = get(inputs, unsafe_string(argument), nothing)
    return replace(
        message,
        "at row $row, column $column" => "at " * cell_name(subject, row + 1, column + 1),
        COUNTED => from_one,
        TERMS...,
    )
end

function cell_name(subject, point, coordinate)
    form = isnothing(subject) ? :matrix : subject.form
    form == :vector && return "[$point]"
    form == :point && return "[$coordinate]"
    form == :table && return "$(get(subject.names, coordinate, coordinate))[$point]"
    return "[$coordinate, $point]"
end
