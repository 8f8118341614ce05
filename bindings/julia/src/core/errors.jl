"""
    SBDMError

A failure in the library. `status` is a symbol such as `:invalid_argument`, `:not_converged` or
`:cancelled`, and `message` gives the cause, in Julia's axes and counting. `argument`, `point` and
`coordinate` are at fault, and `errno` is the system's code for a failure with a file. Each of those
four is `nothing` where it does not apply.
"""
struct SBDMError <: Exception
    status::Symbol
    message::String
    point::Union{Int,Nothing}
    coordinate::Union{Int,Nothing}
    argument::Union{Symbol,Nothing}
    errno::Union{Int,Nothing}
end

SBDMError(status, message) = SBDMError(status, message, nothing, nothing, nothing, nothing)

function Base.showerror(io::IO, failure::SBDMError)
    print(io, "SBDMError (", failure.status, "): ", failure.message)
end
