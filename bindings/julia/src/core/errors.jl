"""
    SBDMError

A failure in the library. `status` is a symbol such as `:invalid_argument`, `:not_converged` or
`:cancelled`, and `message` gives the cause. `point` and `coordinate` are at fault, or are `nothing`.
"""
struct SBDMError <: Exception
    status::Symbol
    message::String
    point::Union{Int,Nothing}
    coordinate::Union{Int,Nothing}
end

SBDMError(status, message) = SBDMError(status, message, nothing, nothing)

function Base.showerror(io::IO, failure::SBDMError)
    print(io, "SBDMError (", failure.status, "): ", failure.message)
end
